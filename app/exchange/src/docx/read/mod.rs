//! The comments and tracked changes of a Word file. Its text serves only to quote from.

mod text;
mod xml;

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::ops::Range;

use mindle_notes::{Comment, Returned, ReturnedThread};
use zip::ZipArchive;
use zip::result::ZipError;

use self::text::{Change, Text, signature};
use self::xml::{Event, walk};

const MAX_UNPACKED_BYTES: u64 = 100 << 20;
/// How Word's older format starts, in which an encrypted file of the newer one is wrapped too.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

/// Each goes on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("is encrypted with a password. Save a copy without one, and import that")]
    Encrypted,
    #[error("is in Word's old .doc format. Save it as .docx, and import that")]
    OldFormat,
    #[error("is damaged, or is no Word file or PDF. Save or download it again, as .docx or .pdf")]
    Damaged,
    #[error("is past the limit of {} MB for its text when unpacked. Split it", MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
}

struct Parts<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    bytes_left: u64,
}

struct Entry {
    id: String,
    comment: Comment,
    /// The ids of its paragraphs.
    paragraphs: Vec<String>,
}

pub fn read(bytes: &[u8], name: &str) -> Result<Returned, ReadError> {
    if bytes.starts_with(COMPOUND_FILE) {
        let stream: Vec<_> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let is_encrypted = memchr::memmem::find(bytes, &stream).is_some();
        return Err(if is_encrypted { ReadError::Encrypted } else { ReadError::OldFormat });
    }
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| ReadError::Damaged)?;
    let mut parts = Parts { archive, bytes_left: MAX_UNPACKED_BYTES };
    let main = parts.related("")?.remove("officeDocument").unwrap_or("word/document.xml".into());
    let related = parts.related(&main)?;
    let body = parts.read(&main)?.filter(|xml| xml.contains("wordprocessingml")).ok_or(ReadError::Damaged)?;
    let mut part = |kind: &str| {
        let path = related.get(kind).cloned().unwrap_or(format!("word/{kind}.xml"));
        parts.read(&path).map(Option::unwrap_or_default)
    };

    let mut text = Text::default();
    for xml in [body, part("footnotes")?, part("endnotes")?] {
        walk(&xml, |event| text.take(&event))?;
    }
    let mut threads = threads(&text, entries(&part("comments")?)?, &part("commentsExtended")?)?;
    let are_one = |one: &Change, next: &Change| {
        one.by.author == next.by.author && ReturnedThread::would_overlap(&text.original, &one.range, &next.range)
    };
    for changes in text.changes.chunk_by(are_one) {
        let edits: Vec<_> = changes.iter().map(|change| (change.range.clone(), change.inserted.clone())).collect();
        let thread = ReturnedThread {
            comments: vec![changes[0].by.clone()],
            ..ReturnedThread::of_edits(&text.original, &edits)
        };
        // An empty paragraph that came or went changes no words.
        if thread.quote.as_ref().map_or("", |quote| &quote.text)
            != thread.edit.as_ref().map_or("", |edit| &edit.replacement)
        {
            threads.push(thread);
        }
    }
    Ok(Returned { name: name.to_owned(), text: text.original, threads })
}

impl Parts<'_> {
    fn read(&mut self, path: &str) -> Result<Option<String>, ReadError> {
        let file = match self.archive.by_name(path) {
            Ok(file) => file,
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => return Err(ReadError::Encrypted),
            Err(_) => return Err(ReadError::Damaged),
        };
        if file.size() > self.bytes_left {
            return Err(ReadError::TooLarge);
        }
        // The size that it claims may be false.
        let mut bytes = Vec::new();
        file.take(self.bytes_left + 1).read_to_end(&mut bytes).map_err(|_| ReadError::Damaged)?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or(ReadError::TooLarge)?;
        Ok(Some(mindle_document::decode(&bytes).ok_or(ReadError::Damaged)?.text.into_owned()))
    }

    /// The paths of the parts that one refers to, by the last word of their types.
    fn related(&mut self, part: &str) -> Result<HashMap<String, String>, ReadError> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let mut related = HashMap::new();
        walk(&self.read(&format!("{folder}_rels/{name}.rels"))?.unwrap_or_default(), |event| {
            let Event::Open(element) = event else { return };
            let target = element.get("Target");
            let path = target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned);
            related.insert(element.get("Type").rsplit('/').next().unwrap_or_default().to_owned(), path);
        })?;
        Ok(related)
    }
}

fn entries(xml: &str) -> Result<Vec<Entry>, ReadError> {
    let mut entries = Vec::<Entry>::new();
    let mut text = Text::default();
    walk(xml, |event| match (&event, entries.last_mut()) {
        (Event::Open(element), _) if element.name == "comment" => {
            entries.push(Entry { id: element.get("id"), comment: signature(element), paragraphs: Vec::new() });
        }
        (Event::Open(element), Some(entry)) if element.name == "p" => entry.paragraphs.push(element.get("paraId")),
        (Event::Close("comment"), Some(entry)) => {
            let words = std::mem::take(&mut text).revised();
            entry.comment.text = words.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n\n");
        }
        _ => text.take(&event),
    })?;
    entries.retain(|entry| !entry.comment.text.is_empty());
    Ok(entries)
}

fn threads(text: &Text, entries: Vec<Entry>, states: &str) -> Result<Vec<ReturnedThread>, ReadError> {
    // By a paragraph's id: that of the comment which it answers, and whether it is resolved.
    let mut known = HashMap::new();
    walk(states, |event| {
        if let Event::Open(element) = event
            && element.name == "commentEx"
        {
            let is_done = matches!(element.get("done").as_str(), "1" | "true");
            known.insert(element.get("paraId"), (element.get("paraIdParent"), is_done));
        }
    })?;
    let has_threads = known.values().any(|(parent, _)| !parent.is_empty());
    let parent_of = |entry: &Entry| entry.paragraphs.iter().find_map(|id| known.get(id)).cloned().unwrap_or_default();
    let (mut entries, replies): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| parent_of(entry).0.is_empty());
    // One at a point may be listed before the comment that it answers.
    entries.sort_by_key(|entry| text.ranges.get(&entry.id).is_none_or(Range::is_empty));
    entries.extend(replies);

    let mut threads = Vec::<ReturnedThread>::new();
    let mut by_paragraph = HashMap::<String, usize>::new();
    let mut by_end = HashMap::<usize, (Range<usize>, usize)>::new();
    for entry in entries {
        let range = text.ranges.get(&entry.id).cloned().unwrap_or(0..0);
        let (parent, is_resolved) = parent_of(&entry);
        // LibreOffice keeps no links between comments. It puts a reply on the same words, or at their end.
        let is_beside = |(first, _): &&(Range<usize>, usize)| !has_threads && (*first == range || range.is_empty());
        let beside = by_end.get(&range.end).filter(is_beside).map(|(_, index)| index);
        let index = by_paragraph.get(&parent).or(beside).copied().unwrap_or(threads.len());
        if index == threads.len() {
            let placed = if range == (0..0) {
                ReturnedThread::default()
            } else {
                ReturnedThread::at(&text.original, range.clone())
            };
            threads.push(ReturnedThread { is_resolved, ..placed });
            by_end.insert(range.end, (range, index));
        }
        by_paragraph.extend(entry.paragraphs.into_iter().filter(|id| !id.is_empty()).map(|id| (id, index)));
        threads[index].comments.push(entry.comment);
    }
    Ok(threads)
}
