//! The top of a set's scroll: what was done, what has come of the person's notes, and what they must not miss.

pub mod message;
mod notes;
mod rows;

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Align, Layout, Rect, Ui};
use lucide_icons::Icon;
use mindle_document::{Alert, Side};
use mindle_review::{Commit, Ends, Fact, Flagged, ReviewAction, SetView, Viewed};
use mindle_survey::Standing;

use self::message::Messages;
use self::notes::Answered;
use self::rows::{Row, Section};
use super::file::style::SIDES;
use super::page::files::Files;
use crate::intent::Intent;
use crate::shared::{Destination, Line, Shared};
use crate::widgets::region;

const MAX_WIDTH: f32 = 900.0;
const PADDING: f32 = 10.0;
/// Until it has been drawn.
const FIRST_HEIGHT: f32 = 60.0;

#[derive(Default)]
pub struct Overview {
    /// `None` if it has nothing to say.
    pub height: Option<f32>,
    /// `None` if they must be gathered again.
    lists: Option<Lists>,
    messages: Messages,
    /// The sections of which the person wants to see all.
    opened: HashSet<Section>,
    /// The last that had several commits, among which the person steps while one is shown alone.
    of_branch: Arc<mindle_review::Overview>,
}

/// Each has indexes into the set's own [`mindle_review::Overview`].
struct Lists {
    unasked: Vec<usize>,
    claimed: Vec<usize>,
    facts: Vec<usize>,
    dismissed: Vec<usize>,
    notes: Vec<Answered>,
}

/// What the sections are drawn from, and what they ask for.
struct Drawing<'a> {
    files: &'a Files,
    set: &'a SetView,
    shared: &'a Shared,
    opened: &'a mut HashSet<Section>,
    intents: &'a mut Vec<Intent>,
}

impl Lists {
    fn of(files: &Files, set: &SetView) -> Self {
        let mindle_review::Overview { flagged, facts, .. } = &*set.overview;
        let standing_so = |standing: Standing| {
            let is_told = |own: &Flagged| {
                own.standing == standing
                    && files.index_of(&own.path).is_some_and(|at| files.tells_unasked(&files.all[at]))
            };
            (0..flagged.len()).filter(|&index| is_told(&flagged[index])).collect()
        };
        let (dismissed, facts) =
            (0..facts.all.len()).partition(|&index| set.dismissed_facts.contains(&facts.all[index].key));
        let (unasked, claimed) = (standing_so(Standing::Unasked), standing_so(Standing::Claimed));
        Self { unasked, claimed, facts, dismissed, notes: notes::answered_in(files, set) }
    }
}

impl Overview {
    pub fn outdate(&mut self) {
        self.lists = None;
    }

    /// To be called in each frame before its height is used.
    pub fn prepare(&mut self, files: &Files, shared: &Shared) {
        let Some(set) = &files.set else { return };
        let Lists { unasked, claimed, notes, .. } = self.lists.get_or_insert_with(|| Lists::of(files, set));
        let own = &set.overview;
        if own.commits.len() > 1 {
            self.of_branch = own.clone();
        }
        let counts = [
            unasked.len(),
            claimed.len(),
            notes.len(),
            own.facts.all.len(),
            own.facts.unexamined.len(),
            own.commits.len(),
        ];
        let has_any = counts.iter().any(|count| *count > 0) || message::requests(set, shared).next().is_some();
        self.height = has_any.then(|| self.height.unwrap_or(FIRST_HEIGHT));
    }

    pub fn selected_text(&self) -> Option<&str> {
        self.messages.selected_text()
    }

    pub fn show(&mut self, ui: &mut Ui, room: Rect, files: &Files, shared: &Shared, intents: &mut Vec<Intent>) {
        let Some((set, lists)) = files.set.as_ref().zip(self.lists.as_ref()) else { return };
        let left = room.left() + SIDES[0];
        let right = (room.right() - SIDES[1] - PADDING).min(left + MAX_WIDTH).max(left);
        let top = room.top() + PADDING;
        let ui = &mut region(
            ui,
            "overview",
            Rect::from_x_y_ranges(left..=right, top..=room.bottom()),
            Layout::top_down(Align::Min),
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        self.messages.show(ui, files, set, shared, intents);
        let mut drawing = Drawing { files, set, shared, opened: &mut self.opened, intents };
        drawing.flagged(ui, Section::Unasked, &lists.unasked);
        drawing.flagged(ui, Section::Claimed, &lists.claimed);
        drawing.facts(ui, lists);
        drawing.notes(ui, &lists.notes);
        match &set.overview.commits[..] {
            [commit] if set.listing.ends == Ends::of_commit(commit) => {
                drawing.one_commit(ui, commit, &self.of_branch.commits)
            }
            commits => drawing.commits(ui, commits),
        }
        let needed = (ui.cursor().top() - top + 2.0 * PADDING).round();
        if self.height.replace(needed) != Some(needed) {
            ui.request_discard("the overview has another height");
        }
    }
}

impl Drawing<'_> {
    fn place(&self, path: &std::path::Path, line: Option<usize>) -> String {
        let name = self.files.name_of(path);
        line.map_or(name.clone(), |line| format!("{name}:{line}"))
    }

    fn flagged(&mut self, ui: &mut Ui, section: Section, indexes: &[usize]) {
        let sign = if section == Section::Unasked { Icon::CircleQuestionMark } else { Icon::CircleDotDashed };
        let ink = self.shared.theme.alert(Alert::Warning);
        let shown = section.show_heading(ui, indexes.len(), self.opened);
        for &index in &indexes[..shown] {
            let own = &self.set.overview.flagged[index];
            let (place, words) = (self.place(&own.path, Some(own.line.1)), words_of(own));
            let row = Row {
                id: (section, index),
                sign,
                ink,
                place: &place,
                within: own.within.as_deref(),
                words: &words,
                is_code: true,
            };
            if row.show(ui, &[]).is_some() {
                let line = Line { at: Some(own.line), is_of_base: false, note: None };
                self.intents.push(Intent::GoTo(own.path.clone(), Destination::Line(line)));
            }
        }
    }

    fn facts(&mut self, ui: &mut Ui, lists: &Lists) {
        let (theme, facts) = (self.shared.theme, &self.set.overview.facts);
        for (section, indexes) in [(Section::Facts, &lists.facts), (Section::Dismissed, &lists.dismissed)] {
            let unexamined = if section == Section::Facts { &facts.unexamined[..] } else { &[] };
            let shown = section.show_heading(ui, indexes.len() + unexamined.len(), self.opened);
            for &index in indexes.iter().take(shown) {
                self.fact(ui, (section, index), &facts.all[index]);
            }
            for (index, file) in unexamined.iter().enumerate().take(shown.saturating_sub(indexes.len())) {
                let (id, place) = ((section, facts.all.len() + index), self.place(&file.path, None));
                let row = Row {
                    id,
                    sign: Icon::CircleDashed,
                    ink: theme.muted,
                    place: &place,
                    within: None,
                    words: file.reason,
                    is_code: false,
                };
                if row.show(ui, &[]).is_some() {
                    self.intents.push(Intent::GoTo(file.path.clone(), Destination::Fragment(None)));
                }
            }
        }
    }

    fn fact(&mut self, ui: &mut Ui, id: (Section, usize), fact: &Fact) {
        let (tab, is_dismissed) = (self.set.whole.id, id.0 == Section::Dismissed);
        let place = self.place(&fact.path, fact.line.map(|(_, line)| line));
        let row = Row {
            id,
            sign: Icon::Info,
            ink: self.shared.theme.muted,
            place: &place,
            within: None,
            words: &fact.text,
            is_code: false,
        };
        let note = match row.show(ui, if is_dismissed { &["Restore"] } else { &["Dismiss", "Note"] }) {
            None => return,
            Some(Some(0)) => {
                return self
                    .shared
                    .act_on_review(tab, ReviewAction::DismissFact { key: fact.key, is_dismissed: !is_dismissed });
            }
            Some(button) => button.map(|_| fact.text.clone()),
        };
        let is_narrowed =
            self.files.index_of(&fact.path).is_some_and(|at| self.files.all[at].row.viewed == Viewed::InPart);
        if is_narrowed && matches!(fact.line, Some((Side::Before, _))) {
            self.shared.act_on_review(tab, ReviewAction::ShowAll { path: fact.path.clone(), shows_all: true });
        }
        self.intents
            .push(Intent::GoTo(fact.path.clone(), Destination::Line(Line { at: fact.line, is_of_base: true, note })));
    }

    fn notes(&mut self, ui: &mut Ui, notes: &[Answered]) {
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

    fn commits(&mut self, ui: &mut Ui, commits: &[Commit]) {
        let shown = Section::Commits.show_heading(ui, commits.len(), self.opened);
        for (index, commit) in commits.iter().enumerate().take(shown) {
            if self.commit(ui, index, commit, None, &[]).is_some() {
                self.compare(Ends::of_commit(commit));
            }
        }
    }

    /// `branch` has those that the person has come from.
    fn one_commit(&mut self, ui: &mut Ui, commit: &Commit, branch: &[Commit]) {
        let index = branch.iter().position(|own| own.id == commit.id);
        let beside = |step: isize| Some(Ends::of_commit(branch.get(index?.checked_add_signed(step)?)?));
        let ways = [("Whole branch", Some(Ends::default())), ("Next", beside(1)), ("Previous", beside(-1))];
        let (names, mut ends): (Vec<_>, Vec<_>) =
            ways.into_iter().filter_map(|(name, ends)| Some((name, ends?))).unzip();
        let rank = index.map(|index| format!("{} of {}", index + 1, branch.len()));
        if let Some(Some(button)) = self.commit(ui, 0, commit, rank.as_deref(), &names) {
            self.compare(ends.swap_remove(button));
        }
    }

    fn commit(
        &self,
        ui: &mut Ui,
        index: usize,
        commit: &Commit,
        within: Option<&str>,
        buttons: &[&str],
    ) -> Option<Option<usize>> {
        let (id, ink) = ((Section::Commits, index), self.shared.theme.muted);
        let row = Row {
            id,
            sign: Icon::GitCommitHorizontal,
            ink,
            place: commit.id.short(),
            within,
            words: &commit.subject,
            is_code: false,
        };
        let clicked = row.show(ui, buttons);
        rows::show_body(ui, &commit.body);
        clicked
    }

    fn compare(&self, ends: Ends) {
        self.shared.act_on_review(self.set.whole.id, ReviewAction::Compare(ends));
    }
}

fn words_of(Flagged { words, is_move, count, .. }: &Flagged) -> String {
    let words = match (words.before.is_empty(), words.after.is_empty()) {
        (true, true) => "only white space".to_owned(),
        (_, false) if *is_move => format!("moved: {}", words.after),
        _ if *is_move => format!("moved: {}", words.before),
        (true, false) => format!("+ {}", words.after),
        (false, true) => format!("− {}", words.before),
        (false, false) => format!("{} → {}", words.before, words.after),
    };
    if *count > 1 { format!("in {count} places: {words}") } else { words }
}
