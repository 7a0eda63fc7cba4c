//! The agent's turns, each with the changes that only its prompt accounts for, and stepping from one to the next.

use egui::{Frame, Margin, Ui};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_review::{Ends, ReviewAction, SetView, TurnScope};
use mindle_turns::{Cause, Gap, Outcome, Turn};

use super::rows::{self, Click, Row, Section};
use super::{Drawing, Lists};
use crate::cards::age;
use crate::panes::review::count_of_files;

/// Of one turn, until the section is opened.
const FIRST_CHANGES: usize = 3;

/// Those that are worth a row, the latest first.
pub fn listed(set: &SetView) -> impl Iterator<Item = &Turn> {
    set.listing.turns.of_branch().rev().filter(|turn| turn.has_done_anything())
}

/// One from before the last verdict has been seen.
pub fn gaps(set: &SetView) -> impl Iterator<Item = &Gap> {
    set.listing.turns.gaps.iter().filter(|gap| set.rounds.last().is_none_or(|round| round.at <= gap.at))
}

impl Drawing<'_> {
    pub(super) fn turns(&mut self, ui: &mut Ui, set: &SetView, lists: &Lists) {
        let (turns, gaps): (Vec<_>, Vec<_>) = (listed(set).collect(), gaps(set).collect());
        let count = turns.len() + gaps.len() + lists.prompted.len();
        let shown = Section::Turns.show_heading(ui, count, self.opened);
        let most = if self.opened.contains(&Section::Turns) || shown == count { shown } else { FIRST_CHANGES };
        for (index, Gap { at, reason }) in gaps.into_iter().enumerate() {
            let (id, ink, when) = ((Section::Gaps, index), self.shared.theme.alert(Alert::Warning), age(*at));
            let row = Row {
                id,
                sign: Icon::CircleDashed,
                ink,
                place: "Not recorded",
                within: Some(&when),
                words: reason,
                is_code: false,
            };
            row.show_as(ui, reason, &[]);
        }
        for (rank, turn) in turns.into_iter().enumerate() {
            let has_changes = lists.prompted.iter().any(|&index| self.findings.flagged[index].turn == Some(turn.id));
            if rank >= shown && !has_changes {
                continue;
            }
            let buttons: &[_] =
                if turn.files.is_empty() || set.taken_back.contains(&turn.id) { &[] } else { &["Take back…"] };
            if let Some(Click { button, .. }) = self.turn(ui, turn, buttons) {
                let scope = if button.is_some() { TurnScope::Without } else { TurnScope::Of };
                self.act_on_set(ReviewAction::Compare(Ends::of_turn(scope(turn.id))));
            }
            self.prompted_by(ui, Some(turn.id), lists, most);
        }
        if lists.prompted.iter().any(|&index| self.findings.flagged[index].turn.is_none()) {
            rows::show_body(ui, "From turns that overlap:");
            self.prompted_by(ui, None, lists, most);
        }
    }

    /// With all of its prompt, and its test runs.
    pub(super) fn one_turn(&mut self, ui: &mut Ui, set: &SetView, turn: &Turn) {
        let others = || set.listing.turns.with_changes().map(|other| other.id);
        let of = |id| Ends::of_turn(TurnScope::Of(id));
        let ways = [
            ("All turns", Some(set.usual_ends.clone())),
            ("Next", others().find(|id| *id > turn.id).map(of)),
            ("Previous", others().rfind(|id| *id < turn.id).map(of)),
            ("Take back…", (!turn.files.is_empty()).then(|| Ends::of_turn(TurnScope::Without(turn.id)))),
        ];
        let offered = ways.into_iter().filter(|_| !set.listing.is_preview());
        let (names, mut ends): (Vec<_>, Vec<_>) = offered.filter_map(|(name, ends)| Some((name, ends?))).unzip();
        let click = self.turn(ui, turn, &names);
        if let Some(button) = click.and_then(|click| click.button) {
            self.act_on_set(ReviewAction::Compare(ends.swap_remove(button)));
        }
        if turn.prompt.words.contains('\n') || turn.prompt.words.len() > 50 {
            rows::show_body(ui, &turn.prompt.words);
        }
        for run in turn.runs.iter().filter(|_| !set.listing.is_preview()) {
            let subset = if run.is_subset { ", a subset" } else { "" };
            let command = run.command.lines().last().unwrap_or_default();
            rows::show_body(ui, &format!("{command}  →  {}{subset}: {}", name_of(run.outcome), run.summary));
        }
    }

    fn turn(&self, ui: &mut Ui, turn: &Turn, buttons: &[&str]) -> Option<Click> {
        let sign = match turn.prompt.cause {
            Cause::Prompt => Icon::SquareTerminal,
            Cause::Note => Icon::MessageSquareText,
            Cause::Verdict => Icon::Gavel,
            Cause::Background => Icon::Cog,
        };
        let state = match turn.ended_at {
            None => "under way".to_owned(),
            Some(_) if turn.gap.is_some() => "not recorded".to_owned(),
            Some(_) if self.files.set.as_ref().is_some_and(|set| set.taken_back.contains(&turn.id)) => {
                "taken back".to_owned()
            }
            Some(_) => count_of_files(turn.files.len()),
        };
        let tests = turn
            .runs
            .last()
            .map(|run| format!(" · {} {}", if run.is_subset { "some tests" } else { "tests" }, name_of(run.outcome)))
            .unwrap_or_default();
        let (place, within, words) = (format!("Turn {}", turn.id), format!("{state}{tests}"), turn.title());
        let (id, ink) = ((Section::Turns, turn.id as usize), self.shared.theme.muted);
        let click = Row { id, sign, ink, place: &place, within: Some(&within), words: &words, is_code: false }
            .show(ui, buttons);
        rows::show_body(ui, &turn.caveat().unwrap_or_default());
        click
    }

    fn prompted_by(&mut self, ui: &mut Ui, turn: Option<u64>, lists: &Lists, most: usize) {
        let own: Vec<_> =
            lists.prompted.iter().copied().filter(|&index| self.findings.flagged[index].turn == turn).collect();
        if own.is_empty() {
            return;
        }
        let shown = &own[..own.len().min(most)];
        Frame::new()
            .inner_margin(Margin { left: 21, ..Margin::ZERO })
            .show(ui, |ui| self.changes(ui, Section::Prompted, shown));
        if shown.len() < own.len() {
            rows::show_body(ui, &format!("and {} more", own.len() - shown.len()));
        }
    }
}

fn name_of(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "passed",
        Outcome::Failed => "failed",
        Outcome::Unknown => "unknown",
    }
}
