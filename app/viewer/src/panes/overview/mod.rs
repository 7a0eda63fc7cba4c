//! The top of a review's scroll: what was done, what has come of the person's notes, and what they must not miss.

mod commits;
mod facts;
mod flagged;
pub mod message;
pub mod notes;
mod of_file;
mod rows;
mod turns;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Align, Context, Layout, Rect, Ui};
use lucide_icons::Icon;
use mindle_document::{Alert, VersionId};
use mindle_review::{Ends, Flagged, Overview as Findings};
use mindle_survey::Standing;

use self::message::Messages;
use self::notes::Answered;
use self::of_file::OfFile;
use self::rows::{Row, Section};
use super::file::seen::Seen;
use super::file::style::{SIDES, Style};
use super::page::files::Files;
use super::review::set_notices::never_viewed;
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::region;

const MAX_WIDTH: f32 = 900.0;
const PADDING: f32 = 10.0;
/// Until it has been drawn.
const FIRST_HEIGHT: f32 = 50.0;

#[derive(Default)]
pub struct Overview {
    /// `None` if it has nothing to say.
    pub height: Option<f32>,
    pub messages: Messages,
    /// Of a file by itself.
    pub dismissed_facts: Vec<VersionId>,
    /// The files whose changes can be kept or reverted from the rows in view, once they are loaded.
    pub wanted: Vec<PathBuf>,
    findings: Arc<Findings>,
    /// Whether the rows have stood still for long enough that a click can be meant for them.
    seen: Seen<()>,
    of_file: OfFile,
    /// `None` if they must be gathered again.
    lists: Option<Lists>,
    /// The sections of which the person wants to see all.
    opened: HashSet<Section>,
    /// The last that had several commits, among which the person steps while one is shown alone.
    of_branch: Arc<Findings>,
}

/// Each has indexes into the [`Findings`].
struct Lists {
    unasked: Vec<usize>,
    claimed: Vec<usize>,
    prompted: Vec<usize>,
    facts: Vec<usize>,
    dismissed: Vec<usize>,
    notes: Vec<Answered>,
}

/// What the sections are drawn from, and what they ask for.
struct Drawing<'a> {
    files: &'a Files,
    findings: &'a Findings,
    shared: &'a Shared,
    is_settled: bool,
    opened: &'a mut HashSet<Section>,
    dismissed_facts: &'a mut Vec<VersionId>,
    wanted: &'a mut Vec<PathBuf>,
    intents: &'a mut Vec<Intent>,
}

impl Lists {
    fn of(files: &Files, Findings { flagged, facts, .. }: &Findings, dismissed_here: &[VersionId]) -> Self {
        let standing_so = |standing: Standing| {
            let is_told = |own: &Flagged| {
                own.standing == standing
                    && files.index_of(&own.path).is_some_and(|at| files.tells_unasked(&files.all[at]))
            };
            (0..flagged.len()).filter(|&index| is_told(&flagged[index])).collect()
        };
        let is_dismissed = |key| {
            files.set.as_ref().map_or_else(|| dismissed_here.contains(key), |set| set.dismissed_facts.contains(key))
        };
        let (dismissed, facts) = (0..facts.all.len()).partition(|&index| is_dismissed(&facts.all[index].key));
        let (unasked, claimed) = (standing_so(Standing::Unasked), standing_so(Standing::Claimed));
        let has_rounds = !files.is_alone() || OfFile::is_later_round(files);
        let notes = if has_rounds { notes::answered_in(files) } else { Vec::new() };
        Self { unasked, claimed, prompted: standing_so(Standing::Asked), facts, dismissed, notes }
    }
}

impl Overview {
    pub fn outdate(&mut self) {
        self.lists = None;
    }

    /// To be called in each frame before its height is used.
    pub fn prepare(&mut self, ctx: &Context, files: &Files, shared: &Shared) {
        let findings = match &files.set {
            Some(set) => set.overview.clone(),
            None => self.of_file.findings(ctx, files, shared),
        };
        if !Arc::ptr_eq(&findings, &self.findings) {
            self.lists = None;
            self.seen.replace(());
        }
        if findings.commits.len() > 1 {
            self.of_branch = findings.clone();
        }
        let Lists { unasked, claimed, notes, .. } =
            self.lists.get_or_insert_with(|| Lists::of(files, &findings, &self.dismissed_facts));
        let Findings { facts, commits, .. } = &*findings;
        let counts =
            [unasked.len(), claimed.len(), notes.len(), facts.all.len(), facts.unexamined.len(), commits.len()];
        let leaves_out = files.set.as_ref().is_some_and(|set| !set.never_viewed.is_empty());
        let has_lists = counts.iter().any(|count| *count > 0);
        let has_turns = files.set.as_deref().is_some_and(|set| {
            set.listing.turn.is_some() || turns::listed(set).next().is_some() || turns::gaps(set).next().is_some()
        });
        let has_any = has_lists || has_turns || leaves_out || message::all(files, shared).next().is_some();
        self.height = has_any.then(|| self.height.unwrap_or(FIRST_HEIGHT));
        self.findings = findings;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        room: Rect,
        (files, style): (&Files, &Style),
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) {
        let Some(lists) = &self.lists else { return };
        let (left, width) = match files.all[0].body().filter(|_| files.is_alone()) {
            // The rows' own margin puts their words level with the text.
            Some(body) => (style.left_of(room.center().x, body.width()) - 6.0, body.width() + 12.0),
            None => (room.left() + SIDES[0], (room.width() - SIDES[0] - SIDES[1] - PADDING).max(0.0)),
        };
        let top = room.top() + PADDING;
        let area = Rect::from_x_y_ranges(left..=left + width.min(MAX_WIDTH), top..=room.bottom());
        let ui = &mut region(ui, "overview", area, Layout::top_down(Align::Min));
        ui.spacing_mut().item_spacing.y = 0.0;
        self.seen.shown(ui);
        self.wanted.clear();
        let dismissed_count = self.dismissed_facts.len();
        self.messages.show(ui, files, shared, intents);
        if !files.is_alone() || self.of_file.show_summary(ui, files, lists, shared) {
            let mut drawing = Drawing {
                files,
                findings: &self.findings,
                shared,
                is_settled: self.seen.is_settled(),
                opened: &mut self.opened,
                dismissed_facts: &mut self.dismissed_facts,
                wanted: &mut self.wanted,
                intents,
            };
            drawing.sections(ui, lists, &self.of_branch);
        }
        if dismissed_count != self.dismissed_facts.len() {
            self.outdate();
            ui.request_repaint();
        }
        // A file's own text has room above it.
        let needed = (ui.cursor().top() - room.top() + if files.is_alone() { 0.0 } else { PADDING }).round();
        if self.height.replace(needed) != Some(needed) {
            ui.request_discard("the overview has another height");
        }
    }
}

impl Drawing<'_> {
    fn sections(&mut self, ui: &mut Ui, lists: &Lists, of_branch: &Findings) {
        if let Some(words) = self.files.set.as_deref().and_then(never_viewed) {
            let (sign, ink) = (Icon::EyeOff, self.shared.theme.alert(Alert::Warning));
            let row =
                Row { id: (Section::Summary, 0), sign, ink, place: "", within: None, words: &words, is_code: false };
            let click = row.show_as(ui, "Show the whole branch", &["Show everything"]);
            self.intents.extend(click.map(|_| Intent::Act(UiAction::CompareBranch)));
        }
        let set = self.files.set.as_deref();
        let one_turn = set.and_then(|set| Some((set, set.listing.turns.get(set.listing.turn.as_ref()?.id)?)));
        if let Some((set, turn)) = one_turn {
            self.one_turn(ui, set, turn);
            if set.listing.is_preview() {
                return;
            }
        }
        self.flagged(ui, Section::Unasked, &lists.unasked);
        self.flagged(ui, Section::Claimed, &lists.claimed);
        self.facts(ui, lists);
        self.notes(ui, &lists.notes);
        if let Some(set) = set.filter(|_| one_turn.is_none()) {
            self.turns(ui, set, lists);
        }
        match &self.findings.commits[..] {
            [commit] if self.files.set.as_ref().is_some_and(|set| set.listing.ends == Ends::of_commit(commit)) => {
                self.one_commit(ui, commit, &of_branch.commits)
            }
            commits => self.commits(ui, commits),
        }
    }

    fn place(&self, path: &Path, line: Option<usize>) -> String {
        match line {
            Some(line) if self.files.is_alone() => format!("line {line}"),
            Some(line) => format!("{}:{line}", self.files.name_of(path)),
            None => self.files.name_of(path),
        }
    }
}
