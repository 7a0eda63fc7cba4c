//! The comments and tracked changes of a Word file. Its text serves only to quote from.

mod comments;
mod parts;
mod properties;
mod symbols;
mod text;
mod xml;

use std::collections::HashMap;

use mindle_notes::{Comment, Returned, ReturnedThread};

use self::comments::CommentParts;
use self::parts::Parts;
use self::text::{Change, Text};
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

pub fn read(bytes: &[u8], name: &str) -> Result<Returned, ReadError> {
    if bytes.starts_with(COMPOUND_FILE) {
        let stream: Vec<_> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let is_encrypted = memchr::memmem::find(bytes, &stream).is_some();
        return Err(if is_encrypted { ReadError::Encrypted } else { ReadError::OldFormat });
    }
    let mut parts = Parts::of(bytes)?;
    let main = parts.relations("")?.parts.remove("officeDocument").unwrap_or("word/document.xml".into());
    let related = parts.relations(&main)?.parts;
    let path_of = |kind: &str| related.get(kind).cloned().unwrap_or(format!("word/{kind}.xml"));

    let mut text = Text::default();
    text.styles = style_names(&parts.read(&path_of("styles"))?)?;
    for path in [main.clone(), path_of("footnotes"), path_of("endnotes")] {
        let xml = parts.read(&path)?;
        if path == main && !xml.contains("wordprocessingml") {
            return Err(ReadError::Damaged);
        }
        text.targets = parts.relations(&path)?.links;
        walk(&xml, |event| text.take(&event))?;
    }
    text.shape_breaks();

    let comments = CommentParts {
        comments: parts.read(&path_of("comments"))?,
        links: parts.relations(&path_of("comments"))?.links,
        states: parts.read(&path_of("commentsExtended"))?,
        ids: parts.read(&path_of("commentsIds"))?,
        times: parts.read(&path_of("commentsExtensible"))?,
        is_from_libreoffice: parts.read("docProps/app.xml")?.contains("LibreOffice"),
    };
    let mut threads = comments.threads(&text)?;
    let are_one =
        |one: &Change, next: &Change| ReturnedThread::would_overlap(&text.original, &one.retyping, &next.retyping);
    threads.extend(text.changes.chunk_by(are_one).map(|changes| thread_of(&text.original, changes)));
    let of_formatting =
        |(range, by)| ReturnedThread { comments: vec![by], ..ReturnedThread::at(&text.original, range) };
    threads.extend(text.reformatted.into_iter().map(of_formatting).filter(|thread| thread.quote.is_some()));
    Ok(Returned { name: name.to_owned(), text: text.original, is_editable: true, threads })
}

/// Changes that touch can only be accepted together, whoever made them.
fn thread_of(text: &str, changes: &[Change]) -> ReturnedThread {
    let first = &changes[0].by;
    let mut others: Vec<_> =
        changes.iter().map(|change| change.by.author.as_str()).filter(|name| *name != first.author).collect();
    others.sort_unstable();
    others.dedup();
    let said = if others.is_empty() { String::new() } else { format!("With changes by {}.", others.join(", ")) };
    let edits: Vec<_> = changes.iter().map(|change| change.retyping.clone()).collect();
    ReturnedThread { comments: vec![Comment { text: said, ..first.clone() }], ..ReturnedThread::of_edits(text, &edits) }
}

/// By their ids.
fn style_names(xml: &str) -> Result<HashMap<String, String>, ReadError> {
    let (mut names, mut id) = (HashMap::new(), String::new());
    walk(xml, |event| match event {
        Event::Open(element) if element.name == "style" => id = element.get("styleId"),
        Event::Open(element) if element.name == "name" => {
            drop(names.insert(std::mem::take(&mut id), element.get("val")))
        }
        _ => {}
    })?;
    Ok(names)
}
