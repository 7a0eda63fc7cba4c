//! The top of a set's scroll: what was done, what has come of the person's notes, and what they must not miss.

mod commits;
mod facts;
mod flagged;
pub mod message;
mod notes;
mod rows;

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Align, Layout, Rect, Ui};
use mindle_review::{Ends, Flagged, SetView};
use mindle_survey::Standing;

use self::message::Messages;
use self::notes::Answered;
use self::rows::Section;
use super::file::style::SIDES;
use super::page::files::Files;
use crate::intent::Intent;
use crate::shared::Shared;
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
}
