//! One of the files that are examined together.

use std::ops::Range;
use std::path::Path;

use mindle_document::{Side, VersionId};
use mindle_survey::ChangedText;

use crate::fact::{Fact, Kind, Unexamined};

/// They hold words or data, so a `TODO` or a `noqa` in them instructs no tool.
const NOT_CODE: [&str; 16] = [
    "txt", "rst", "adoc", "mdx", "json", "jsonl", "ndjson", "csv", "tsv", "svg", "snap", "golden", "patch", "diff",
    "log", "ipynb",
];

#[derive(Clone, Copy)]
pub struct Examined<'a> {
    pub path: &'a Path,
    /// From the top of its repository, or else of its folder.
    pub name: &'a Path,
    /// `None` if it is no text, or too large.
    pub text: Option<&'a ChangedText>,
    pub is_generated: bool,
}

impl<'a> Examined<'a> {
    /// Its text, if it is source that a person or an agent writes.
    pub(crate) fn code(&self) -> Option<&'a ChangedText> {
        let is_data = self.name.extension().is_some_and(|own| NOT_CODE.iter().any(|other| own == *other));
        self.text.filter(|text| text.prose().is_none() && !is_data && !self.is_generated)
    }

    /// `line` counts from 0. `subject` tells it from the file's other facts of that kind.
    pub(crate) fn fact(&self, kind: Kind, line: Option<(Side, usize)>, subject: &str, text: String) -> Fact {
        let key = VersionId::of(format!("{}\n{}\n{subject}", kind.name(), self.name.display()).as_bytes());
        Fact { kind, path: self.path.to_owned(), line: line.map(|(side, line)| (side, line + 1)), text, key }
    }

    pub(crate) fn unexamined(&self, reason: &'static str) -> Unexamined {
        Unexamined { path: self.path.to_owned(), reason }
    }
}

/// The bytes that each run of changed lines has in one of the texts, with the run's index.
pub fn changed_bytes(text: &ChangedText, side: Side) -> impl Iterator<Item = (usize, Range<usize>)> {
    let lines = text.lines();
    lines.runs.iter().map(move |run| lines.bytes_of(run)[side].clone()).enumerate().filter(|(_, own)| !own.is_empty())
}
