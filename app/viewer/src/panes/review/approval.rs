//! Giving a verdict, and what stands in its way: what is approved must be what was shown.

use std::path::Path;

use egui::Context;
use lucide_icons::Icon;
use mindle_agents::{Awaiting, Decision};
use mindle_review::{Omission, ReviewAction, SetView, Shown, ShownFiles, Status};
use mindle_session::Request;
use mindle_sidecar::Extras;

use super::{ReviewPane, count_of_files, some_names};
use crate::panes::Advice;
use crate::panes::page::{Aim, Jump};
use crate::shared::Shared;

pub const NO_BASE: &str = "There is no earlier version to compare with, so no changes are marked.";
/// A key that comes sooner was meant for the tab that was in front before.
const SECONDS_AFTER_COMING_FORWARD: f64 = 1.0;

/// Each is a reason to ask before approving.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Unshown,
    Vanished,
    NeverViewed,
    NotListed,
    NotCommitted,
    HalfTyped,
    NotesGone,
}

impl ReviewPane {
    pub(super) fn give(&mut self, ctx: &Context, decision: Decision, shared: &Shared) -> Result<(), Advice> {
        let now = ctx.input(|input| input.time);
        if self.came_forward_at.is_some_and(|at| now - at < SECONDS_AFTER_COMING_FORWARD) {
            return Err("No verdict was given: this tab has only just come forward.");
        }
        self.notices.drop_refusal();
        let is_approval = decision == Decision::Approved;
        let (covered, wider): (Vec<_>, Vec<_>) =
            self.requests(shared).partition(|request| self.set().is_none_or(|set| set.listing.covers(&request.ends)));
        let rest =
            wider.first().map(|request| Request::ActOnReview(self.id(), ReviewAction::Compare(request.ends.clone())));
        if is_approval && covered.is_empty() && !wider.is_empty() {
            let name = &wider[0].name;
            let reason =
                format!("No verdict was given: {name} asked about more than that scope showed. Here is all of it.");
            self.notices.refuse(reason, None);
        } else if self.refuses_for_changes(is_approval, &covered, shared) || (is_approval && self.asks_first(now)) {
            return Ok(());
        } else {
            let (view, shown) = (self.view().clone(), self.shown(shared));
            self.answered_request = covered.last().map(|request| request.message.clone()).unwrap_or_default();
            self.verdict.give(decision, &view, shown, shared);
        }
        if let Some(rest) = rest {
            shared.submit(rest);
        }
        Ok(())
    }

    /// What the agent has said of its work, as the start of a commit's message.
    pub fn agents_account(&self, shared: &Shared) -> String {
        let asked = self.requests(shared).map(|request| &request.message).find(|message| !message.trim().is_empty());
        asked.unwrap_or(&self.answered_request).trim().to_owned()
    }

    /// Without those that were made for another branch.
    fn requests<'a>(&self, shared: &'a Shared) -> impl Iterator<Item = &'a Awaiting> + use<'a> {
        let (path, record) = (self.review.path.clone(), self.set().map(|set| set.review));
        shared
            .snapshot
            .reviews
            .iter()
            .filter(move |request| request.path == path && (request.record.is_none() || request.record == record))
    }

    /// `None` in a tab's first frame, when no key can have been meant for it.
    fn shown(&self, shared: &Shared) -> Option<Shown> {
        let Some((set, listing)) = self.set().zip(self.listing.as_ref()) else {
            return Some(Shown::Text {
                text: shared.shown_text(self.view())?,
                has_changes_not_viewed: self.unshown().next().is_some(),
            });
        };
        let complete = self.page.files.all.iter().filter(|file| file.on_screen.is_complete);
        let on_screen = complete.map(|file| file.path().to_owned()).collect();
        Some(Shown::Files(ShownFiles { review: set.review, listing: listing.settled.clone(), on_screen }))
    }

    fn unshown(&self) -> impl Iterator<Item = usize> {
        let files = &self.page.files;
        (0..files.all.len()).filter(|&index| files.all[index].is_unshown(files.is_alone()))
    }

    /// No second press passes text that has changed under the person, or since the request. The page goes there.
    fn refuses_for_changes(&mut self, is_approval: bool, requests: &[&Awaiting], shared: &Shared) -> bool {
        let files = &self.page.files;
        let is_newer = |index: &usize| match self.set() {
            Some(_) => files.all[*index].row.is_newer_than_request && !requests.is_empty(),
            None => requests
                .iter()
                .any(|request| request.version.is_some_and(|asked| asked != self.review.document.version())),
        };
        let is_unseen = |index: &usize| !files.is_alone() && files.all[*index].is_unseen();
        let is_unshown =
            |index: &usize| is_approval && files.all[*index].is_unshown(files.is_alone()) && is_newer(index);
        let changed: Vec<_> = (0..files.all.len()).filter(|index| is_unseen(index) || is_unshown(index)).collect();
        let [first, others @ ..] = &changed[..] else { return false };
        let others = match others.len() {
            0 => String::new(),
            1 => " One more file has too.".to_owned(),
            count => format!(" {count} more files have too."),
        };
        let name = files.name_of(files.all[*first].path());
        let (since, aim) = if files.all[*first].is_unshown(files.is_alone()) {
            ("the review was asked for", Aim::Unshown)
        } else {
            ("you saw it", Aim::Stop(Jump::At(0)))
        };
        let since = if is_unseen(first) { "you saw it" } else { since };
        let advice = if files.is_alone() && shared.settings().hides_changes { " Show its changes first." } else { "" };
        let reason = format!("No verdict was given: {name}, shown here, has changed since {since}.{others}{advice}");
        self.notices.refuse(reason, Some(files.all[*first].path().to_owned()));
        self.page.zoom = None;
        self.page.go_to(*first, aim);
        true
    }

    /// Shows what is missing, unless it has been shown and this is the press that confirms.
    fn asks_first(&mut self, now: f64) -> bool {
        let doubts = self.doubts();
        if doubts.is_empty() || self.verdict.is_confirmed(&doubts, now) {
            return false;
        }
        self.verdict.ask(doubts, now);
        let first = self.unshown().next();
        if let Some(index) = first {
            self.page.zoom = None;
            self.page.go_to(index, Aim::Unshown);
        }
        true
    }

    /// Each with its words.
    fn doubts(&self) -> Vec<(Doubt, String)> {
        let files = &self.page.files;
        let mut doubts = Vec::new();
        let mut add = |doubt, what: &str, names: Vec<String>| {
            doubts.extend((!names.is_empty()).then(|| (doubt, format!("{what}: {}.", some_names(&names)))))
        };
        let what = if files.is_alone() {
            "Some changes have not been on screen"
        } else {
            "Neither marked as viewed nor all on screen"
        };
        add(Doubt::Unshown, what, self.unshown().map(|index| files.name_of(files.all[index].path())).collect());
        match files.all.first().filter(|_| files.is_alone()) {
            Some(file) => add(Doubt::Vanished, "Changes that you saw have been undone", file.vanished.openings()),
            None => {
                let names = files.with_losses().into_iter().map(|path| files.name_of(path)).collect();
                add(Doubt::Vanished, "Changes have been undone in", names);
            }
        }
        if let Some(set) = self.set() {
            add(
                Doubt::NeverViewed,
                "Never viewed, from before your last verdict",
                set.never_viewed.iter().map(|path| files.name_of(path)).collect(),
            );
            let is_own = |path: &Path| {
                set.reverted.iter().any(|own| own == path)
                    || files.index_of(path).is_some_and(|index| files.all[index].row.is_edited_over_commit)
            };
            let grave = set.listing.not_shown().iter().filter(|left_out| left_out.why.is_grave());
            let (reverted, grave): (Vec<_>, Vec<_>) =
                grave.partition(|left_out| left_out.why == Omission::Committed && is_own(&left_out.path));
            let edited =
                set.rows.iter().filter(|row| row.is_edited_over_commit && row.entry.status != Status::Unchanged);
            let edited = edited.map(|row| &row.entry.path).chain(reverted.iter().map(|left_out| &left_out.path));
            add(
                Doubt::NotCommitted,
                "The last commit still has what you reverted or edited in",
                edited.map(|path| files.name_of(path)).collect(),
            );
            add(
                Doubt::NotListed,
                "Changed in git or on disk, and not shown",
                grave.iter().map(|left_out| files.name_of(&left_out.path)).collect(),
            );
        }
        let with_drafts = files.all.iter().filter(|file| file.notes.has_typed()).map(|file| files.name_of(file.path()));
        add(
            Doubt::HalfTyped,
            "Typed and not sent",
            with_drafts.chain(files.whole.has_typed().then(|| "a note on the whole set".to_owned())).collect(),
        );
        let with_offers = files.views().filter(|view| view.offer.is_some());
        add(Doubt::NotesGone, "Notes have gone missing", with_offers.map(|view| files.name_of(&view.path)).collect());
        doubts
    }

    /// A page without marks must not pass for one without changes.
    pub(super) fn lacks_base(&self) -> bool {
        self.set().is_none() && !self.review.has_past && self.review.verdict_count() == 0
    }

    /// What goes with a verdict and what the person should know first, or else what they are asked to confirm.
    pub(super) fn remarks(&self) -> Vec<(Icon, String)> {
        if self.verdict.is_asking() {
            return self.doubts().into_iter().map(|(_, words)| (Icon::TriangleAlert, words)).collect();
        }
        let notes = self.page.files.views().flat_map(|view| view.notes()).map(|note| note.annotation);
        let sent = match notes
            .filter(|note| note.is_open() && !note.is_plain_highlight() && !note.unknown.is_for_people())
            .filter(|note| !(note.held && note.has_held_import() || note.is_reopened_by_import()))
            .count()
        {
            _ if self.set().is_some_and(|set| set.listing.fetched.is_some()) => {
                "Nothing goes to GitHub until you post".to_owned()
            }
            0 => "No open note goes with it".to_owned(),
            1 => "1 open note goes with it".to_owned(),
            count => format!("{count} open notes go with it"),
        };
        [(Icon::MessageSquare, sent)].into_iter().chain(self.cautions()).collect()
    }

    fn cautions(&self) -> Vec<(Icon, String)> {
        let Some(set) = self.set() else { return Vec::new() };
        let files = &self.page.files;
        let is_only_earlier =
            |path: &&std::path::PathBuf| files.index_of(path).is_none_or(|index| !files.all[index].is_unshown(false));
        let due = self.unshown().count() + set.never_viewed.iter().filter(is_only_earlier).count();
        let mut cautions =
            Vec::from_iter((due > 0).then(|| (Icon::EyeOff, format!("{} not yet seen in full", count_of_files(due)))));
        let uncommitted: Vec<_> = set.listing.uncommitted().map(|path| files.name_of(path)).collect();
        if let Some(commit) = set.listing.commit().filter(|_| !uncommitted.is_empty()) {
            cautions.push((
                Icon::GitCommitHorizontal,
                format!("Different from commit {commit}: {}", some_names(&uncommitted)),
            ));
        }
        cautions
    }
}

/// The last verdict on a set, with what it was on.
pub fn outcome_of(set: &SetView) -> Option<(Decision, String)> {
    let round = set.rounds.last()?;
    let commit = round.snapshot.commit.as_ref().map(|commit| format!(" at {commit:.7}")).unwrap_or_default();
    let is_committed_since = set.name.uncommitted == 0 && set.has_changed_since_verdict == Some(false);
    let uncommitted = if let Some(now) = set.listing.commit().filter(|_| round.uncommitted > 0 && is_committed_since) {
        format!(", and committed as {now}")
    } else if round.uncommitted > 0 {
        format!(", with {} uncommitted", count_of_files(round.uncommitted))
    } else {
        String::new()
    };
    let part = if round.is_narrow { format!(", in the scope {}", round.scope) } else { String::new() };
    let since = if set.has_changed_since_verdict == Some(true) { " Files have changed since." } else { "" };
    let (decision, verb) = if round.is_approval {
        (Decision::Approved, "Approved")
    } else {
        (Decision::ChangesRequested, "Changes requested")
    };
    (round.is_approval || set.has_changed_since_verdict == Some(false))
        .then(|| (decision, format!("{verb}{commit}{uncommitted}{part}.{since}")))
}
