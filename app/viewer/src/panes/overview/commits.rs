//! The branch's own commits, and stepping from one to the next.

use egui::Ui;
use lucide_icons::Icon;
use mindle_review::{Commit, Ends, ReviewAction};

use super::Drawing;
use super::rows::{self, Click, Row, Section};

impl Drawing<'_> {
    pub(super) fn commits(&mut self, ui: &mut Ui, commits: &[Commit]) {
        let shown = Section::Commits.show_heading(ui, commits.len(), self.opened);
        for (index, commit) in commits.iter().enumerate().take(shown) {
            if self.commit(ui, index, commit, None, &[]).is_some() {
                self.act_on_set(ReviewAction::Compare(Ends::of_commit(commit)));
            }
        }
    }

    /// `branch` has those that the person has come from.
    pub(super) fn one_commit(&mut self, ui: &mut Ui, commit: &Commit, branch: &[Commit]) {
        let index = branch.iter().position(|own| own.id == commit.id);
        let beside = |step: isize| Some(Ends::of_commit(branch.get(index?.checked_add_signed(step)?)?));
        let ways = [("Whole branch", Some(Ends::default())), ("Next", beside(1)), ("Previous", beside(-1))];
        let (names, mut ends): (Vec<_>, Vec<_>) =
            ways.into_iter().filter_map(|(name, ends)| Some((name, ends?))).unzip();
        let rank = index.map(|index| format!("{} of {}", index + 1, branch.len()));
        if let Some(button) = self.commit(ui, 0, commit, rank.as_deref(), &names).and_then(|click| click.button) {
            self.act_on_set(ReviewAction::Compare(ends.swap_remove(button)));
        }
    }

    fn commit(
        &self,
        ui: &mut Ui,
        index: usize,
        commit: &Commit,
        within: Option<&str>,
        buttons: &[&str],
    ) -> Option<Click> {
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
}
