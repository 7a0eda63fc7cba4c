//! What has come of each of the person's notes.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, Ui};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::FileView;
use mindle_notes::{Change, Place};
use mindle_review::Ends;
use mindle_sidecar::{Annotation, Extras, Id};
use mindle_survey::Kind;
use mindle_typeset::look::Theme;

use super::Drawing;
use super::rows::{Row, Section};
use crate::cards::first_words;
use crate::intent::Intent;
use crate::panes::page::files::Files;
use crate::shared::{Destination, Shared};

pub struct Answered {
    pub id: Id,
    pub view: Arc<FileView>,
    pub line: Option<usize>,
    pub words: String,
    pub is_open: bool,
    pub is_accepted: bool,
    pub outcome: Outcome,
}

impl Answered {
    pub fn can_be_accepted(&self) -> bool {
        !self.is_accepted && self.outcome != Outcome::Unanswered
    }

    /// Its changes are not taken as viewed, since they may not have been shown.
    pub fn accept(&self, shared: &Shared) {
        let change = if self.is_open { Change::Resolve { on_behalf_of: None } } else { Change::AcceptAnswer };
        shared.change(&self.view, self.id, change);
    }
}

/// A person has closed it, or has accepted what an agent closed it with.
pub fn is_accepted(note: &Annotation) -> bool {
    let resolution = &note.resolution;
    !note.is_open() && (resolution.resolved_by_tag.is_none() || note.unknown.accepted() == resolution.resolved_at)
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
    fn told(self, theme: &Theme) -> (Icon, Color32, String) {
        let (sign, ink, words) = match self {
            Self::ClearedWithoutChange => (Icon::CircleAlert, theme.alert(Alert::Warning), "cleared with no change"),
            Self::Unanswered => (Icon::Circle, theme.muted, "no answer yet"),
            Self::Replied => (Icon::MessageSquare, theme.accent, "has a reply"),
            Self::Changed(1) => (Icon::Diff, theme.accent, "1 change"),
            Self::Changed(count) => return (Icon::Diff, theme.accent, format!("{count} changes")),
            Self::Closed => (Icon::CircleDot, theme.muted, "resolved"),
        };
        (sign, ink, words.to_owned())
    }
}

/// The notes that are open, or were closed in this scope. Until an agent has answered one there are none, and nor are there for
/// a note that was written since the last verdict, which would move the page under the person who writes it.
pub fn answered_in(files: &Files) -> Vec<Answered> {
    let (base_time, last_verdict, has_changed) = match (&files.set, files.subject()) {
        // The notes are not on those texts.
        (Some(set), _) if !set.listing.is_of_working_tree() => return Vec::new(),
        (Some(set), _) => (
            set.listing.base_time,
            set.rounds.last().map(|round| round.at),
            set.has_changed_since_verdict == Some(true),
        ),
        (None, Some(view)) => {
            (view.comparison.claims().since, view.comparison.claims().since, view.changes().is_some())
        }
        (None, None) => return Vec::new(),
    };
    let mut counts = HashMap::<Id, usize>::new();
    let told = files
        .all
        .iter()
        .filter_map(|file| if files.is_alone() { Some(file.row.comparison()?.told()) } else { file.row.told.as_ref() });
    // Any other scope also has the work that the notes were written on.
    let has_only_answers =
        files.set.as_ref().is_none_or(|set| set.listing.ends == Ends::since_verdict() || set.is_noted_on_base);
    let changes = told.filter(|_| has_only_answers).flat_map(|told| &told.changes);
    for tie in changes.filter(|change| !matches!(change.kind, Kind::Left(_))).flat_map(|change| change.all_ties(false))
    {
        *counts.entry(tie.note).or_default() += 1;
    }
    let outcome_of = |view: &FileView, note: &Annotation| match counts.get(&note.id) {
        _ if note.resolution.reopened.is_some() && view.is_unanswered(note) => Outcome::Unanswered,
        Some(&count) => Outcome::Changed(count),
        None if view.comparison.cleared_without_change().contains(&note.id) => Outcome::ClearedWithoutChange,
        None if note.resolution.resolved_by_tag.is_some() => Outcome::Closed,
        None if note.thread.last().is_some_and(|last| last.author.is_agent()) => Outcome::Replied,
        None if note.is_open() => Outcome::Unanswered,
        None => Outcome::Closed,
    };
    let mut all = Vec::new();
    for (view, note) in files.views().flat_map(|view| view.notes().map(move |note| (view, note))) {
        let own = note.annotation;
        let (outcome, is_open) = (outcome_of(view, own), own.is_open());
        let is_news = is_open || own.resolution.resolved_at >= base_time;
        let is_among_people =
            own.has_held_import() || own.thread.last().is_some_and(|last| last.unknown.is_for_people());
        let is_awaited = outcome != Outcome::Unanswered || (Some(own.created_at) <= last_verdict && !is_among_people);
        if is_news && is_awaited && !own.is_by_agent() && !own.is_plain_highlight() {
            let line = if let Place::Passage { source, .. } = note.place {
                Some(view.document.line_of(source.start))
            } else {
                None
            };
            all.push(Answered {
                id: own.id,
                view: view.clone(),
                line,
                words: first_words(own),
                is_open,
                is_accepted: is_accepted(own),
                outcome,
            });
        }
    }
    if all.iter().all(|note| note.outcome == Outcome::Unanswered) && !has_changed {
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
            let (sign, ink) =
                if note.is_accepted { (Icon::CircleCheck, self.shared.theme.accent) } else { (sign, ink) };
            let is_on_set = self.files.set.as_ref().is_some_and(|set| note.view.path == set.folder);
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
            let offered = [(!note.is_open).then_some("Reopen"), note.can_be_accepted().then_some("Accept")];
            let buttons: Vec<_> = offered.into_iter().flatten().collect();
            match row.show(ui, &buttons).map(|click| click.button) {
                Some(Some(0)) if !note.is_open => self.shared.change(&note.view, note.id, Change::Reopen),
                Some(Some(_)) => note.accept(self.shared),
                Some(None) => self.intents.push(Intent::GoTo(note.view.path.clone(), Destination::Note(note.id))),
                None => {}
            }
        }
    }
}
