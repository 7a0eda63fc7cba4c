//! How a change shows on the page: what is tinted, what is struck out, and what only the source can tell.

use std::ops::Range;

use super::Hunk;
use crate::block::{BlockKind, ObjectKind};
use crate::diff::word_differences;
use crate::document::{Document, Layer, Passage};
use crate::source_map::SourceByte;
use crate::tasks::Task;

#[derive(Debug, PartialEq)]
pub struct Deletion {
    /// In the new reading text.
    pub at: usize,
    /// In the old one.
    pub text: Range<usize>,
    /// It was blocks of its own, which are shown above the first block that starts at or after `at`.
    pub is_whole: bool,
}

pub fn mark(hunk: &mut Hunk, before: &Document, after: &Document) {
    let old = reading_of(before, &hunk.source.before);
    let new = reading_of(after, &hunk.source.after);
    hunk.earlier = before.trimmed(old.clone());
    hunk.reading = if after.trimmed(new.clone()).is_empty() { new.start..new.start } else { after.trimmed(new) };
    // Source with no words is shown with the words that follow it on its line, as a task's box is.
    if hunk.reading.is_empty() && hunk.earlier.is_empty() {
        let at = reading_of(after, &super::grouping::to_line_end(after, &hunk.source.after)).start;
        hunk.reading = at..at;
    }
    if hunk.moved.is_none() && !after.blocks().is_empty() {
        hunk.task = task_of(hunk, before, after);
        if hunk.is_spacing {
            mark_indented_code(hunk, after);
        }
    }
    if hunk.moved.is_some() || hunk.is_spacing || hunk.task.is_some() {
        return;
    }
    hunk.earlier = with_formula(before, &hunk.earlier);
    hunk.reading = with_formula(after, &hunk.reading);
    let old = hunk.earlier.clone();
    let new = hunk.reading.clone();
    let pictures = picture_around(before, &old).zip(picture_around(after, &new));
    let paragraphs = hunk.is_rewrite.then(|| (block_around(before, &old), block_around(after, &new)));
    hunk.shows_source = pictures.is_some() || links_differ([(before, &old), (after, &new)]);
    if let Some((old, new)) = pictures.or(paragraphs) {
        hunk.deletions.push(Deletion { at: block_around(after, &new).start, text: old.clone(), is_whole: true });
        hunk.insertions.push(new.clone());
        hunk.earlier = old;
        hunk.reading = new;
    } else {
        mark_words(hunk, before, after);
        hunk.shows_source |= hunk.insertions.is_empty() && hunk.deletions.is_empty();
    }
    hunk.reading.start = hunk.deletions.iter().map(|deletion| deletion.at).fold(hunk.reading.start, usize::min);
    hunk.reading.end = hunk.deletions.iter().map(|deletion| deletion.at).fold(hunk.reading.end, usize::max);
}

fn task_of(hunk: &Hunk, before: &Document, after: &Document) -> Option<Task> {
    let task = match (&before.source()[hunk.source.before.clone()], &after.source()[hunk.source.after.clone()]) {
        (" ", "x" | "X") => Task::Done,
        ("x" | "X", " ") => Task::Reopened,
        _ => return None,
    };
    after.is_task_box(&hunk.source.after, after.block_at(hunk.reading.start)).then_some(task)
}

/// In code, indentation has a meaning, so the lines that have another are marked like new words.
fn mark_indented_code(hunk: &mut Hunk, after: &Document) {
    let [start, end] = [hunk.source.after.start, hunk.source.after.end].map(SourceByte);
    let lines = after.lines(after.line_of(start), after.line_of(end));
    let reading = after.trimmed(after.reading_range(&Passage::source(lines)));
    let is_code = |at: usize| matches!(after.blocks()[after.block_at(at)].kind, BlockKind::Code(_));
    if !reading.is_empty() && is_code(reading.start) && is_code(reading.end - 1) {
        hunk.insertions.push(reading.clone());
        hunk.reading = reading;
    }
}

fn mark_words(hunk: &mut Hunk, before: &Document, after: &Document) {
    let old = hunk.earlier.clone();
    let new = hunk.reading.clone();
    let texts = [&before.reading()[old.clone()], &after.reading()[new.clone()]];
    if texts[0].split_whitespace().eq(texts[1].split_whitespace()) {
        return;
    }
    // A comment maps to its source only as a whole, so there the words that differ are yet to be found.
    let is_in_comment =
        after.objects(&new).iter().any(|object| object.text == new && matches!(object.kind, ObjectKind::Hidden(_)));
    let mut pairs = vec![(old.clone(), new.clone())];
    if is_in_comment {
        let within = |part: Range<usize>, whole: &Range<usize>| whole.start + part.start..whole.start + part.end;
        let words = word_differences(texts[0], texts[1]).into_iter();
        pairs = words.map(|words| (within(words.before, &old), within(words.after, &new))).collect();
    }
    for (deleted, inserted) in pairs {
        if !deleted.is_empty() {
            hunk.deletions.extend(deletions(before, after, deleted, &inserted));
        }
        if !inserted.is_empty() {
            hunk.insertions.push(inserted);
        }
    }
}

/// The end of a block, whole blocks, and the start of a block: any of the three may be there.
fn deletions(before: &Document, after: &Document, deleted: Range<usize>, inserted: &Range<usize>) -> Vec<Deletion> {
    let old = before.reading();
    let new = after.reading();
    let blocks = before.blocks();
    let first = before.trimmed(blocks[before.block_at(deleted.start)].text.clone());
    let last = before.trimmed(blocks[before.block_at(deleted.end - 1)].text.clone());
    let spacing = &old[old[..deleted.start].trim_end().len()..deleted.start];
    let is_in_one_cell = spacing.contains('\t') || old[deleted.end..].starts_with('\t');
    // An item or a heading that was replaced is shown in its place, however little of it is left.
    let is_replaced = first == last && !inserted.is_empty() && !new[inserted.clone()].contains(['\n', '\t']);
    if is_replaced && !old[deleted.clone()].contains('\t') && picture_around(before, &deleted).is_none() {
        return vec![Deletion { at: inserted.start, text: deleted, is_whole: false }];
    }

    let mut found = Vec::new();
    let mut whole = deleted.clone();
    if first.start < deleted.start {
        whole.start = deleted.end.min(first.end);
        let (at, start) = match (inserted.is_empty(), spacing.contains('\t')) {
            (false, _) => (inserted.start, deleted.start),
            (true, true) => (inserted.start + usize::from(new[inserted.start..].starts_with('\t')), deleted.start),
            (true, false) => (new[..inserted.start].trim_end().len(), deleted.start - spacing.len()),
        };
        found.push(Deletion { at, text: start..whole.start, is_whole: false });
    }
    let has_tail = whole.start < whole.end && deleted.end < last.end;
    let tail = whole.start.max(last.start)..whole.end;
    if has_tail {
        whole.end = tail.start;
    }
    if !old[whole.clone()].trim().is_empty() {
        found.push(Deletion { at: inserted.start, text: before.trimmed(whole), is_whole: true });
    }
    if has_tail {
        let next_word = new.len() - new[inserted.start..].trim_start_matches(['\n', ' ']).len();
        let line_end = usize::from(!is_in_one_cell && inserted.is_empty() && old[tail.end..].starts_with('\n'));
        found.push(Deletion { at: next_word, text: tail.start..tail.end + line_end, is_whole: false });
    }
    found
}

/// A formula is drawn whole, so a change inside one is a change of it all.
fn with_formula(document: &Document, range: &Range<usize>) -> Range<usize> {
    match document.objects(range) {
        [object] if matches!(object.kind, ObjectKind::Math { .. }) => {
            object.text.start.min(range.start)..object.text.end.max(range.end)
        }
        _ => range.clone(),
    }
}

fn block_around(document: &Document, range: &Range<usize>) -> Range<usize> {
    document.blocks()[document.block_at(range.start)].text.clone()
}

/// The block of the one diagram, image or displayed formula that a range lies in.
fn picture_around(document: &Document, range: &Range<usize>) -> Option<Range<usize>> {
    let block = document.blocks().get(document.block_at(range.start)).filter(|block| range.end <= block.text.end)?;
    let is_picture = match block.kind {
        BlockKind::Code(listing) => document.listing(listing).is_picture(),
        _ => document.objects(range).iter().any(|object| object.is_picture() && object.text == *range),
    };
    is_picture.then(|| block.text.clone())
}

/// Both have links, and these lead to different places.
fn links_differ(sides: [(&Document, &Range<usize>); 2]) -> bool {
    let [old, new] = sides.map(|(document, range)| {
        let links = document.runs(range).iter().filter_map(|run| run.link);
        links.map(|link| &document.links[link as usize]).collect::<Vec<_>>()
    });
    !old.is_empty() && new.iter().any(|target| !old.contains(target))
}

pub fn reading_of(document: &Document, source: &Range<usize>) -> Range<usize> {
    let range = document.reading_range(&Passage { layer: Layer::Source, range: source.clone() });
    let is_in_an_object = document.objects(&range).iter().any(|object| object.text == range);
    if source.is_empty() && !is_in_an_object { range.start..range.start } else { range }
}
