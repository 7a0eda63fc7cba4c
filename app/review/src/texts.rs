//! What the two sides of a file hold.

use std::path::Path;
use std::sync::Arc;

use mindle_document::{Document, Form, Pair, decode, with_line_ends_of, with_plain_line_ends};
use mindle_git::{Filter, Kind, is_lfs_pointer};

use crate::entry::{Entry, Reader, Status};
use crate::error::Error;
use crate::remarks;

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
    /// What the file held is not known, and an empty text stands for it.
    pub lacks_earlier: bool,
}

impl Texts {
    /// A file that cannot be read says why.
    pub fn of(entry: &Entry, reader: &mut Reader) -> Self {
        let mut texts = Self::default();
        texts.remarks.extend(entry.problem.clone());
        texts.remarks.extend(remarks::on_kinds(entry));
        if entry.problem.is_none()
            && let Err(error) = texts.read(entry, reader)
        {
            texts.remarks.push(error.to_string());
        }
        texts
    }

    fn read(&mut self, entry: &Entry, reader: &mut Reader) -> Result<(), Error> {
        let stored = Pair::new(reader.read(&entry.before)?, reader.read(&entry.after)?);
        if let Some(conflict) = &entry.conflict {
            let of_round = conflict.of_round.is_some().then(|| reader.read(&conflict.of_round)).transpose()?;
            self.remarks.extend(remarks::on_conflict(&stored.before, of_round.as_deref()));
        }
        let Some(Pair { before, after }) = self.behind_filter(entry, stored) else { return Ok(()) };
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
            let is_changed_pdf = self.form == Form::Pages && before != after && !is_picture(&entry.path);
            self.remarks.extend(is_changed_pdf.then(|| remarks::on_pages(Pair::new(&before, &after))).flatten());
            return Ok(());
        };
        let are_both_there = !before.is_empty() && !after.is_empty();
        let has_other_line_ends = are_both_there && old.text.contains('\r') != new.text.contains('\r');
        let is_lossy = old.is_lossy || new.is_lossy;
        let old = if has_other_line_ends { with_all_line_ends_of(&new.text, &old.text) } else { old.text.into_owned() };
        let on_marks = remarks::on_byte_order_marks(Pair::new(&before, &after));
        let is_explained = on_marks.is_some();
        self.remarks.extend(on_marks);
        if has_other_line_ends {
            self.remarks.push("Its line ends have changed.".to_owned());
        } else if old == new.text && before != after && !is_explained {
            self.remarks.push("Only its line ends or its encoding have changed.".to_owned());
        }
        match [&old[..], &new.text].map(|text| text.ends_with(['\r', '\n'])) {
            [true, false] if are_both_there => self.remarks.push("Its last line has lost its line end.".to_owned()),
            [false, true] if are_both_there => self.remarks.push("Its last line has gained a line end.".to_owned()),
            _ => {}
        }
        if is_lossy {
            let verb = if new.is_lossy { "is" } else { "was" };
            self.remarks.push(format!("It {verb} not valid UTF-8, so each byte that is no text shows as its value."));
        }
        self.sources = Some(Pair::new(old, new.text.into_owned()));
        Ok(())
    }

    /// As much of the sides' real contents as can be had without running a filter. `None` if the later one cannot be.
    fn behind_filter(&mut self, entry: &Entry, stored: Pair<Vec<u8>>) -> Option<Pair<Vec<u8>>> {
        let is_lfs = entry.filter == Some(Filter::Lfs) || stored.iter().any(|bytes| is_lfs_pointer(bytes));
        if !is_lfs && entry.filter.is_none() {
            return Some(stored);
        }
        let Pair { before, after } = if is_lfs {
            stored.map(|bytes| if is_lfs_pointer(&bytes) { entry.lfs_contents(&bytes) } else { Some(bytes) })
        } else {
            // What is not committed was taken from the disk, and cannot be compared with a stored form.
            Pair::new(
                Some(stored.before).filter(|before| !entry.is_uncommitted || before.is_empty()),
                Some(stored.after),
            )
        };
        let outcome = match (&before, &after) {
            (_, None) => " Its contents are not on this machine, and Mindle fetches nothing.",
            (None, _) => " What it held before cannot be read, so all of it is shown as new.",
            _ if !is_lfs && !entry.is_uncommitted => " Mindle runs none, so this is its stored form.",
            _ => "",
        };
        self.remarks
            .push(format!("git stores it through {}.{outcome}", if is_lfs { "the LFS filter" } else { "a filter" }));
        self.lacks_earlier = before.is_none();
        Some(Pair::new(before.unwrap_or_default(), after?))
    }
}

fn is_picture(path: &Path) -> bool {
    mindle_document::is_picture(path) || path.extension().is_some_and(|own| own.eq_ignore_ascii_case("svg"))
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
