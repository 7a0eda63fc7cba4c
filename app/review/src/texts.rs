//! What the two sides of a file hold, and what has happened to it that no change of its text shows.

use std::path::Path;
use std::sync::Arc;

use mindle_document::{Document, Form, Pair, decode, with_line_ends_of, with_plain_line_ends};
use mindle_git::Kind;

use crate::entry::{Entry, Reader, Status};
use crate::error::Error;

const PICTURE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "svg"];

/// Of lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub added: usize,
    pub removed: usize,
}

#[derive(Default)]
pub struct Texts {
    pub form: Form,
    /// With the later one's line ends. `None` if they are no text.
    pub sources: Option<Pair<String>>,
    pub pictures: Pair<Option<Arc<[u8]>>>,
    pub remarks: Vec<String>,
}

impl Texts {
    /// A file that cannot be read says why.
    pub fn of(entry: &Entry, reader: &mut Reader) -> Self {
        let mut texts = Self::default();
        texts.remarks.extend(entry.problem.clone());
        texts.remarks.extend(remark_on_kinds(entry));
        if entry.problem.is_none()
            && let Err(error) = texts.read(entry, reader)
        {
            texts.remarks.push(error.to_string());
        }
        texts
    }

    fn read(&mut self, entry: &Entry, reader: &mut Reader) -> Result<(), Error> {
        let before = reader.read(&entry.before)?;
        let after = reader.read(&entry.after)?;
        self.form = Form::Code { language: String::new() };
        if entry.before.iter().chain(&entry.after).all(|side| matches!(side.kind, Kind::File | Kind::Executable)) {
            self.form = Form::of(&entry.path, if after.is_empty() { &before } else { &after });
            if is_picture(&entry.path) {
                self.pictures = Pair::new(&before, &after).map(|bytes| (!bytes.is_empty()).then(|| bytes[..].into()));
            }
        }
        let Some((old, new)) = decode(&before).zip(decode(&after)).filter(|_| self.form != Form::Pages) else {
            let kind = if is_picture(&entry.path) { "an image" } else { "not text" };
            self.remarks.push(match entry.status {
                Status::Added | Status::Unknown => format!("It is {kind}. It has {} bytes.", after.len()),
                Status::Deleted => format!("It was {kind}. It had {} bytes.", before.len()),
                _ => format!("It is {kind}. It had {} bytes, and has {}.", before.len(), after.len()),
            });
            return Ok(());
        };
        let are_both_there = !before.is_empty() && !after.is_empty();
        let has_other_line_ends = are_both_there && old.text.contains('\r') != new.text.contains('\r');
        let is_lossy = old.is_lossy || new.is_lossy;
        let old = if has_other_line_ends { with_all_line_ends_of(&new.text, &old.text) } else { old.text.into_owned() };
        if has_other_line_ends {
            self.remarks.push("Its line ends have changed.".to_owned());
        } else if old == new.text && before != after {
            self.remarks.push("Only its line ends or its encoding have changed.".to_owned());
        }
        match [&old[..], &new.text].map(|text| text.ends_with(['\r', '\n'])) {
            [true, false] if are_both_there => self.remarks.push("Its last line has lost its line end.".to_owned()),
            [false, true] if are_both_there => self.remarks.push("Its last line has gained a line end.".to_owned()),
            _ => {}
        }
        if is_lossy {
            self.remarks.push("It is not valid UTF-8, so some characters show as \u{FFFD}.".to_owned());
        }
        self.sources = Some(Pair::new(old, new.text.into_owned()));
        Ok(())
    }
}

fn is_picture(path: &Path) -> bool {
    path.extension().is_some_and(|own| PICTURE_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn with_all_line_ends_of(source: &str, text: &str) -> String {
    with_line_ends_of(source, &(0..source.len()), &with_plain_line_ends(text))
}

/// A text from git as another version of `current`, with that one's line ends, since git may store others.
pub fn checked_out(current: &Document, stored: &str) -> Arc<Document> {
    let has_same_ends = current.source().contains('\r') == stored.contains('\r');
    let source = if has_same_ends { stored.to_owned() } else { with_all_line_ends_of(current.source(), stored) };
    Arc::new(current.with_source(source))
}

fn remark_on_kinds(entry: &Entry) -> Option<String> {
    let name = |kind| match kind {
        Kind::File => "a plain file",
        Kind::Executable => "an executable file",
        Kind::Symlink => "a symlink",
        Kind::Submodule => "a submodule",
    };
    match [&entry.before, &entry.after].map(|side| Some(side.as_ref()?.kind)) {
        [Some(old), Some(new)] if old != new => Some(format!("It was {}, and is {}.", name(old), name(new))),
        [_, Some(kind @ (Kind::Symlink | Kind::Submodule))] | [None, Some(kind @ Kind::Executable)] => {
            Some(format!("It is {}.", name(kind)))
        }
        [Some(kind @ (Kind::Symlink | Kind::Submodule)), None] => Some(format!("It was {}.", name(kind))),
        _ => None,
    }
}
