//! What has come of each of the person's notes.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, Ui};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::FileView;
use mindle_notes::Place;
use mindle_review::SetView;
use mindle_sidecar::{Annotation, Id};
use mindle_survey::Kind;
use mindle_typeset::look::Theme;

use super::Drawing;
use super::rows::{Row, Section};
use crate::cards::first_words;
use crate::intent::Intent;
use crate::panes::page::files::Files;
use crate::shared::Destination;

pub struct Answered {
    pub id: Id,
    pub view: Arc<FileView>,
    pub line: Option<usize>,
    pub words: String,
    pub is_open: bool,
    pub outcome: Outcome,
}

/// In the order in which they deserve a look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    ClearedWithoutChange,
    Unanswered,
    Replied,
    Changed(usize),
    Closed,
}

impl Outcome {
    pub fn told(self, theme: &Theme) -> (Icon, Color32, String) {
        let (sign, ink, words) = match self {
            Self::ClearedWithoutChange => (Icon::CircleAlert, theme.alert(Alert::Warning), "cleared with no change"),
            Self::Unanswered => (Icon::Circle, theme.muted, "no answer yet"),
            Self::Replied => (Icon::MessageSquare, theme.accent, "has a reply"),
            Self::Changed(1) => (Icon::Check, theme.accent, "1 change"),
            Self::Changed(count) => return (Icon::Check, theme.accent, format!("{count} changes")),
            Self::Closed => (Icon::Check, theme.muted, "closed"),
        };
        (sign, ink, words.to_owned())
    }
}

/// The notes that are open, or were closed in this scope. Until an agent has answered one there are none, and nor are there for
/// a note that was written since the last verdict, which would move the page under the person who writes it.
pub fn answered_in(files: &Files, set: &SetView) -> Vec<Answered> {
    let mut counts = HashMap::<Id, usize>::new();
    let changes = set.rows.iter().filter_map(|row| row.told.as_ref()).flat_map(|told| &told.changes);
    for tie in changes.filter(|change| !matches!(change.kind, Kind::Left(_))).flat_map(|change| change.all_ties(false))
    {
        *counts.entry(tie.note).or_default() += 1;
    }
    let (cleared, last_verdict) = (files.cleared_without_change(), set.rounds.last().map(|round| round.at));
    let outcome_of = |note: &Annotation| match counts.get(&note.id) {
        Some(&count) => Outcome::Changed(count),
        None if cleared.contains(&note.id) => Outcome::ClearedWithoutChange,
        None if !note.is_open() => Outcome::Closed,
        None if note.thread.last().is_some_and(|last| last.author.is_agent()) => Outcome::Replied,
        None => Outcome::Unanswered,
    };
    let mut all = Vec::new();
    for (view, note) in files.views().flat_map(|view| view.notes().map(move |note| (view, note))) {
        let own = note.annotation;
        let (outcome, is_open) = (outcome_of(own), own.is_open());
        let is_news = is_open || own.resolution.resolved_at >= set.listing.base_time;
        let is_awaited = outcome != Outcome::Unanswered || Some(own.created_at) <= last_verdict;
        if is_news && is_awaited && !own.is_by_agent() && !own.is_plain_highlight() {
            let line = if let Place::Passage { source, .. } = note.place {
                Some(view.document.line_of(source.start))
            } else {
                None
            };
            all.push(Answered { id: own.id, view: view.clone(), line, words: first_words(own), is_open, outcome });
        }
    }
    if all.iter().all(|note| note.outcome == Outcome::Unanswered) && set.has_changed_since_verdict != Some(true) {
        return Vec::new();
    }
    all.sort_by_key(|note| note.outcome.min(Outcome::Changed(0)));
    all
}

impl Drawing<'_> {
    pub(super) fn notes(&mut self, ui: &mut Ui, notes: &[Answered]) {
        let shown = Section::Notes.show_heading(ui, notes.len(), self.opened);
        for (index, note) in notes[..shown].iter().enumerate() {
            let (sign, ink, outcome) = note.outcome.told(self.shared.theme);
            let is_on_set = note.view.path == self.set.folder;
            let place = if is_on_set { "the whole set".to_owned() } else { self.place(&note.view.path, note.line) };
            let row = Row {
                id: (Section::Notes, index),
                sign,
                ink,
                place: &place,
                within: Some(&outcome),
                words: &note.words,
                is_code: false,
            };
            match row.show(ui, if note.is_open { &[] } else { &["Reopen"] }) {
                Some(Some(_)) => self.shared.change(&note.view, note.id, mindle_notes::Change::Reopen),
                Some(None) => self.intents.push(Intent::GoTo(note.view.path.clone(), Destination::Note(note.id))),
                None => {}
            }
        }
    }
}
