//! Going to a place in a review: a note, a heading, a line, or where the person was before.

use std::ops::Range;
use std::path::Path;

use mindle_document::{Document, Passage, Side, SourceByte};
use mindle_sidecar::Id;

use super::ReviewPane;
use crate::panes::notes::annotating;
use crate::panes::page::Aim;
use crate::panes::page::files::Noted;
use crate::shared::{Destination, Line};

impl ReviewPane {
    /// It is of that path, or shows the file at it.
    pub fn has(&self, path: &Path) -> bool {
        self.review.path == path || (self.set().is_some() && self.page.files.index_of(path).is_some())
    }

    pub fn has_note(&self, id: Id) -> bool {
        self.page.files.views().any(|view| view.note(id).is_some())
    }

    /// Where the person is reading, for Back to return to.
    pub fn place(&self) -> Destination {
        let in_text = || Destination::Bookmark(self.page.top_path(), self.page.bookmark());
        self.page.depth_in_overview().map_or_else(in_text, Destination::Overview)
    }

    /// Focuses a note, and brings its card and its passage into view.
    pub fn go_to_note(&mut self, id: Id) {
        let is_alone = self.set().is_none();
        let Some(Noted { file, view, notes }) = self.page.files.owner_of(id) else { return };
        self.notes.is_list |= is_alone && view.note(id).is_some_and(|note| notes.attention.offset_of(note).is_none());
        self.page.files.focus(Some(id));
        match file {
            Some(index) => self.page.go_to(index, Aim::Note(id)),
            None => self.page.aim_at(0, Aim::Top),
        }
    }

    /// The note next to the focused one, or else to where the person is reading.
    pub(super) fn next_note(&mut self, is_forward: bool) -> Option<Id> {
        let (focused, current) = (self.page.files.focused(), self.page.current_file());
        let top = current.map_or(0, |index| self.page.top_offset(index));
        // The notes on the whole set are at the top of its first file.
        let here = if (current, top) == (Some(0), 0) { (None, 0) } else { (current, top) };
        let mut all = Vec::new();
        for Noted { file, view, notes } in self.page.files.noted() {
            let shown = view.notes().filter(|note| notes.shows(view, *note));
            all.extend(
                shown.map(|note| ((file, notes.attention.offset_of(note).unwrap_or(usize::MAX)), note.annotation.id)),
            );
        }
        let ahead = all.iter().take_while(|(place, _)| *place < here).count();
        let focused = all.iter().position(|(_, id)| Some(*id) == focused);
        let index = if is_forward {
            focused.map_or(ahead, |at| at + 1)
        } else {
            (focused.unwrap_or(ahead) + all.len()).checked_sub(1)?
        };
        Some(all[index.checked_rem(all.len())?].1)
    }

    /// In the file at `path`, now or once that is loaded. Returns why not, if the place is not there.
    pub fn go_to(&mut self, path: &Path, destination: Destination) -> Option<String> {
        self.history.past = None;
        self.page.zoom = None;
        let path = if let Destination::Bookmark(file, _) = &destination { file } else { path }.to_owned();
        match destination {
            Destination::Overview(depth) => {
                self.page.aim_at(0, Aim::Overview(depth));
                return None;
            }
            Destination::Note(id) if self.has_note(id) => {
                self.page.clear_selection();
                self.go_to_note(id);
                return None;
            }
            _ if let Some(index) = self.page.files.index_of(&path).filter(|_| self.set().is_some()) => {
                self.page.files.all[index].set_folded(false);
                self.page.go_to(index, Aim::Top);
            }
            _ => {}
        }
        self.awaited = Some((path, destination));
        self.arrive_if_loaded()
    }

    pub(super) fn arrive_if_loaded(&mut self) -> Option<String> {
        let files = &self.page.files;
        let (path, destination) = self.awaited.take_if(|(path, destination)| {
            let needs_base =
                matches!(destination, Destination::Line(Line { at: Some((Side::Before, _)), is_of_base: true, .. }));
            let detail = files.index_of(path).map(|index| files.all[index].row.detail.as_ref());
            detail.is_none_or(|detail| detail.is_some_and(|detail| !(needs_base && detail.is_narrowed)))
        })?;
        if let Destination::Note(id) = destination {
            self.go_to_note(id);
            return (!self.has_note(id)).then(|| "That note is no longer here.".to_owned());
        }
        let index = files.index_of(&path)?;
        if let Destination::Line(line) = destination {
            return self.go_to_line(index, line).err().map(str::to_owned);
        }
        let file = &files.all[index];
        let document = file.document()?;
        let aim = match destination {
            Destination::Note(_) | Destination::Line(_) | Destination::Overview(_) | Destination::Fragment(None) => {
                return None;
            }
            Destination::Bookmark(_, bookmark) => {
                self.page.return_to(index, bookmark.as_ref());
                return None;
            }
            Destination::FirstChange => Aim::Reveal(Side::After, file.changes()?.hunks().first()?.reading.clone()),
            Destination::Source { line, source } => Aim::Select(source_on(document, line, &source)),
            Destination::Block(block) => Aim::Heading(document.blocks().get(block)?.text.start),
            Destination::Paper(target) => Aim::on_paper(target.page, target.top.unwrap_or(0.0)),
            Destination::Fragment(Some(name)) => match (document.block_named(&name), lines_in(&name)) {
                (Some(block), _) => Aim::Heading(document.blocks()[block].text.start),
                (None, Some([first, last])) => {
                    Aim::Select(document.reading_range(&Passage::source(document.lines(first, last))))
                }
                (None, None) => return Some(format!("This document has no heading #{name}.")),
            },
        };
        self.page.go_to(index, aim);
        None
    }

    pub(super) fn go_to_line(&mut self, index: usize, line: Line) -> Result<(), crate::panes::Advice> {
        let is_fact = line.words.is_some() && !line.starts_note;
        self.fact = is_fact.then(|| (self.page.files.all[index].path().to_owned(), line.clone()));
        let Line { at, words, starts_note, .. } = line;
        let texts = self.page.files.all[index].row.comparison().map(|comparison| comparison.texts.clone());
        let place = at.zip(texts).map(|((side, line), texts)| {
            let text = texts[side].clone();
            let range = text.trimmed(text.reading_range(&Passage::source(text.lines(line, line))));
            (side, text, range)
        });
        self.page.go_to(index, place.as_ref().map_or(Aim::Top, |(side, _, range)| Aim::Change(*side, range.clone())));
        let Some(words) = words.filter(|_| starts_note) else { return Ok(()) };
        let file = &mut self.page.files.all[index];
        let view = file.row.view().ok_or("This cannot take notes. Add one to the whole set instead.")?;
        let drafts = &mut file.notes.cards.drafts;
        let draft = match place.filter(|(_, _, range)| !range.is_empty()) {
            Some((Side::Before, text, range)) => annotating::start_on_removed(view, (&text, range), false, drafts),
            place => annotating::start_note(view, place.map(|(_, _, range)| range), drafts),
        };
        // Words that were typed on that line before are not lost.
        if drafts.get(draft).is_some_and(|entry| entry.draft.text.is_empty()) {
            drafts.set_text(draft, words);
        }
        self.type_in(draft);
        Ok(())
    }
}

/// Some source that starts on a line, or that line if the file has changed since.
fn source_on(document: &Document, line: usize, source: &str) -> Range<usize> {
    let lines = document.lines(line, line + source.matches('\n').count());
    let found = document.source_text(&lines).find(source).map(|at| SourceByte(lines.start.0 + at).spanning(source));
    document.reading_range(&Passage::source(found.unwrap_or_else(|| document.lines(line, line))))
}

/// The first and the last line of `L100` or `L100-L120`.
fn lines_in(fragment: &str) -> Option<[usize; 2]> {
    let number = |part: &str| part.trim_start_matches('L').split('C').next()?.parse::<usize>().ok();
    let (first, last) = fragment.split_once('-').unwrap_or((fragment, fragment));
    let first = number(first).filter(|_| fragment.starts_with('L'))?;
    Some([first, number(last)?.max(first)])
}
