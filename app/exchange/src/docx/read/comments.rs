//! A Word file's comments, as threads.

use std::collections::HashMap;
use std::ops::Range;

use mindle_notes::{Comment, ReturnedThread};

use super::ReadError;
use super::properties::{signature, time_of};
use super::text::Text;
use super::xml::{Event, table_of, walk};

/// If all passages together are this many times as long as the text, only the start of each is taken.
const MAX_OVERLAP: usize = 8;
const SHORTENED_PASSAGE_BYTES: usize = 200;

/// The XML of the parts that say something about comments.
pub struct CommentParts {
    pub comments: String,
    pub links: HashMap<String, String>,
    /// Which answers which, and which are resolved.
    pub states: String,
    /// A lasting id for each, and by that its true time.
    pub ids: String,
    pub times: String,
    pub is_from_libreoffice: bool,
}

struct Entry {
    id: String,
    comment: Comment,
    /// The ids of its paragraphs.
    paragraphs: Vec<String>,
}

impl CommentParts {
    fn entries(&self) -> Result<Vec<Entry>, ReadError> {
        let mut entries = Vec::<Entry>::new();
        let mut text = Text::default();
        (text.targets, text.spells_out_links) = (self.links.clone(), true);
        walk(&self.comments, |event| match (&event, entries.last_mut()) {
            (Event::Open(element), _) if element.name == "comment" => {
                entries.push(Entry { id: element.get("id"), comment: signature(element), paragraphs: Vec::new() });
            }
            (Event::Open(element), Some(entry)) if element.name == "p" => entry.paragraphs.push(element.get("paraId")),
            (Event::Close("comment"), Some(entry)) => {
                let words = text.take_revised();
                entry.comment.text =
                    words.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n\n");
            }
            _ => text.take(&event),
        })?;
        entries.retain(|entry| !entry.comment.text.is_empty());
        let ids = table_of(&self.ids, "commentId", "paraId", |element| element.get("durableId"))?;
        let times =
            table_of(&self.times, "commentExtensible", "durableId", |element| time_of(&element.get("dateUtc")))?;
        for Entry { comment, paragraphs, .. } in &mut entries {
            comment.at = paragraphs.iter().find_map(|paragraph| *times.get(ids.get(paragraph)?)?).or(comment.at);
        }
        Ok(entries)
    }

    pub fn threads(&self, text: &Text) -> Result<Vec<ReturnedThread>, ReadError> {
        // By a paragraph's id: that of the comment which it answers, and whether it is resolved.
        let states = table_of(&self.states, "commentEx", "paraId", |element| {
            (element.get("paraIdParent"), matches!(element.get("done").as_str(), "1" | "true"))
        })?;
        let has_threads = states.values().any(|(parent, _)| !parent.is_empty());
        let state_of = |entry: &Entry| entry.paragraphs.iter().find_map(|id| states.get(id));
        let (mut entries, replies): (Vec<_>, Vec<_>) =
            self.entries()?.into_iter().partition(|entry| state_of(entry).is_none_or(|(parent, _)| parent.is_empty()));
        // One at a point may be listed before the comment that it answers.
        entries.sort_by_key(|entry| text.ranges.get(&entry.id).is_none_or(Range::is_empty));
        let quoted: usize = entries.iter().filter_map(|entry| text.ranges.get(&entry.id)).map(Range::len).sum();
        let longest =
            if quoted > MAX_OVERLAP * text.original.len() { SHORTENED_PASSAGE_BYTES } else { text.original.len() };
        entries.extend(replies);

        let mut threads = Vec::<ReturnedThread>::new();
        let mut by_paragraph = HashMap::<String, usize>::new();
        let mut by_end = HashMap::<usize, (Range<usize>, usize)>::new();
        for entry in entries {
            let range = text.ranges.get(&entry.id).cloned().unwrap_or(0..0);
            let (parent, is_resolved) = state_of(&entry).cloned().unwrap_or_default();
            // LibreOffice keeps no links between comments. It puts a reply on the same words, or at their end.
            let may_be_reply =
                !has_threads && (self.is_from_libreoffice || (range.is_empty() && state_of(&entry).is_none()));
            let is_beside = |(first, _): &&(Range<usize>, usize)| may_be_reply && (*first == range || range.is_empty());
            let beside = by_end.get(&range.end).filter(is_beside).map(|(_, index)| index);
            let index = by_paragraph.get(&parent).or(beside).copied().unwrap_or(threads.len());
            if index == threads.len() {
                let passage = shortened(&text.original, range.clone(), longest);
                let placed = if range == (0..0) {
                    ReturnedThread::default()
                } else {
                    ReturnedThread::at(&text.original, passage)
                };
                threads.push(ReturnedThread { is_resolved, ..placed });
                by_end.insert(range.end, (range, index));
            }
            by_paragraph.extend(entry.paragraphs.into_iter().filter(|id| !id.is_empty()).map(|id| (id, index)));
            threads[index].comments.push(entry.comment);
        }
        Ok(threads)
    }
}

fn shortened(text: &str, range: Range<usize>, longest: usize) -> Range<usize> {
    if range.len() <= longest {
        return range;
    }
    let start = &text[range.start..text.floor_char_boundary(range.start + longest)];
    range.start..range.start + start.rfind(' ').unwrap_or(start.len())
}
