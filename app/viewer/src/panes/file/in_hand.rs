//! The line and the name that the person is at, for their editor and for a search of the project.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use mindle_document::{Document, Form, Passage, Side, word_differences};

use super::FilePane;
use super::body::Kind;

const MAX_NAME_BYTES: usize = 200;
/// In a longer run of changed lines, it is not looked for what a name has replaced.
const MAX_COMPARED_BYTES: usize = 4_000;

/// A name in some code.
#[derive(Clone)]
pub struct Name {
    pub name: String,
    /// What it has replaced there. For a name in removed text, that is itself.
    pub replaced: Option<String>,
    pub path: PathBuf,
    /// The later text of that file.
    pub document: Arc<Document>,
}

fn is_of_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The whole name that starts at, ends at or holds an offset.
fn name_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let near = text.ceil_char_boundary(offset.saturating_sub(MAX_NAME_BYTES))
        ..text.floor_char_boundary(offset + MAX_NAME_BYTES);
    let start = near.start + text.get(near.start..offset)?.trim_end_matches(is_of_a_name).len();
    let end = near.end - text.get(offset..near.end)?.trim_start_matches(is_of_a_name).len();
    text[start..end].starts_with(|first: char| !first.is_numeric()).then_some(start..end)
}

impl FilePane {
    /// At the start of the selection, or where the person has clicked.
    pub fn selected_name(&self) -> Option<Name> {
        let text = self.shown_text()?;
        let (side, selection) = text.selection.get(&text.body).unwrap_or_else(|| text.selection.whole());
        let is_code = matches!(text.body.shape.texts[side].form(), Form::Code { .. });
        let reading = text.body.document(side).reading();
        let range = name_at(reading, selection.start).filter(|_| is_code && selection.end > 0)?;
        let name = reading[range.clone()].to_owned();
        let replaced = if side == Side::Before { Some(name.clone()) } else { self.replaced_by(&range) };
        Some(Name { name, replaced, path: self.path().to_owned(), document: text.body.shape.texts.after.clone() })
    }

    fn replaced_by(&self, name: &Range<usize>) -> Option<String> {
        let Kind::Rows(code) = &self.body()?.kind else { return None };
        let run = code.rows.run_of(code.rows.at(Side::After, name.start))?;
        let (old, new) = (code.text_of_run(Side::Before, run)?, code.text_of_run(Side::After, run)?);
        let [before, after] = [&code.documents.before.reading()[old], &code.documents.after.reading()[new.clone()]];
        if before.len().max(after.len()) > MAX_COMPARED_BYTES {
            return None;
        }
        let own = name.start.checked_sub(new.start)?..name.end - new.start;
        let difference = word_differences(before, after)
            .into_iter()
            .find(|it| it.after.start < own.end && own.start < it.after.end)?;
        // The difference may be a part of the name, or have more words around it.
        let start = difference.before.start + own.start.saturating_sub(difference.after.start);
        let replaced = &before[name_at(before, start).filter(|_| start < difference.before.end)?];
        // A line that differs in more has not only been given a new name.
        let line = after[..own.start].rsplit('\n').next()?.to_owned() + after[own.start..].lines().next()?;
        let as_it_was = line.replace(&after[own.clone()], replaced);
        (*replaced != after[own] && before.lines().any(|old| old.trim() == as_it_was.trim()))
            .then(|| replaced.to_owned())
    }

    /// In the later text, from 1: that of the selection, or else of the current change, or else the one at the offset `top`.
    pub fn line_in_hand(&self, top: usize) -> usize {
        let Some(text) = self.shown_text() else { return 1 };
        let clicked = Some(text.selection.whole()).filter(|(_, range)| range.start > top && range.is_empty());
        let clicked = clicked.map(|(side, range)| (side, text.body.as_in_file(side, range)));
        let offset = match self.subject_of_note().or(clicked) {
            Some((Side::After, range)) => range.start,
            Some((side, range)) => text.body.start_of(text.body.unit_at(side, text.body.as_shown(side, range).start)),
            None => top,
        };
        let document = &text.body.shape.texts.after;
        document.line_of(document.source_range(&Passage::reading(offset..offset)).start)
    }
}
