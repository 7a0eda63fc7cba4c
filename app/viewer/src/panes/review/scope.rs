//! The row above a set that names what is compared, and offers other scopes.

use egui::{Frame, Ui};
use lucide_icons::Icon;
use mindle_review::{Ends, Omission, ReviewAction, SetView, TurnScope};
use mindle_typeset::look::Face;

use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::file::header::{COUNT_FACE, counted};
use crate::panes::notes::HEADER_HEIGHT;
use crate::shared::Shared;
use crate::widgets::{Button, Field, IconButton, MenuItem, label, menu, menu_heading, menu_rule, row};

/// The latest so many can be chosen from the menu. Any can be typed.
const TURNS_IN_MENU: usize = 5;
const ROUNDS_IN_MENU: usize = 4;

#[derive(Default)]
pub struct ScopeBar {
    /// A revision or a range, as it is being typed.
    range: String,
}

/// The scope that an action stands for.
pub fn ends_for(action: UiAction) -> Option<Ends> {
    match action {
        UiAction::CompareBranch => Some(Ends::default()),
        UiAction::CompareUncommitted => Some(Ends::from_base("HEAD")),
        UiAction::CompareStaged => Some(Ends::staged()),
        UiAction::CompareWithVerdict => Some(Ends::since_verdict()),
        UiAction::CompareLastTurn => Some(Ends::of_turn(TurnScope::Last)),
        _ => None,
    }
}

impl ScopeBar {
    /// Returns the scope or the base that was chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        set: &SetView,
        is_roomy: bool,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Option<ReviewAction> {
        let theme = shared.theme;
        let settings = shared.settings();
        let right = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (sign, name, action, is_on, is_enabled) in [
                (Icon::Columns2, "Side by side", UiAction::SideBySide, settings.is_side_by_side, is_roomy),
                (
                    Icon::Space,
                    "Fold changes of white space",
                    UiAction::FoldWhiteSpace,
                    settings.folds_white_space,
                    true,
                ),
            ] {
                if ui
                    .add_enabled(is_enabled, IconButton::new(sign, name).keys(action.keys()).on(is_on && is_enabled))
                    .clicked()
                {
                    intents.push(Intent::Act(action));
                }
            }
            ui.add_space(6.0);
            ui.spacing_mut().item_spacing.x = 5.0;
            let counts = set.rows.iter().filter_map(|row| row.all_counts);
            let added = counts.clone().map(|count| count.added).sum();
            let removed = counts.map(|count| count.removed).sum();
            for (text, ink) in counted(added, removed, theme).into_iter().rev() {
                label(ui, &text, COUNT_FACE, ink);
            }
        };
        let mut chosen = None;
        row(ui, HEADER_HEIGHT, right, |ui| {
            let button = Button::quiet(&set.listing.scope).icon(Icon::GitCompareArrows).trailing(Icon::ChevronDown);
            menu(&ui.add(button.color(theme.text)), 340.0, |ui| chosen = self.choices(ui, set));
            if let Some(fork) =
                set.listing.fork().filter(|fork| !fork.choices.is_empty() && set.listing.fetched.is_none())
            {
                let button = ui.add(Button::quiet("Base").trailing(Icon::ChevronDown));
                menu(&button, 280.0, |ui| chosen = choose_base(ui, set, &fork.choices));
            }
            let (facts, hint) = facts_of(set);
            label(ui, &facts, Face::UI.size(12.5), theme.muted).on_hover_text(hint);
        });
        chosen
    }

    fn choices(&mut self, ui: &mut Ui, set: &SetView) -> Option<ReviewAction> {
        let mut chosen = None;
        let mut offer = |ui: &mut Ui, item: MenuItem<'_>, ends: Ends| {
            if item.checked(set.listing.ends == ends).chosen(ui) {
                chosen = Some(ReviewAction::Compare(ends));
            }
        };
        let is_checked_out = set.is_repository && set.listing.fetched.is_none();
        let whole = if set.listing.fetched.is_some() {
            "The whole pull request"
        } else if set.is_repository {
            "The branch, with the working tree"
        } else {
            "All that Mindle has not seen accepted"
        };
        for (name, action, is_offered) in [
            (whole, UiAction::CompareBranch, true),
            ("Uncommitted", UiAction::CompareUncommitted, is_checked_out),
            ("Staged", UiAction::CompareStaged, is_checked_out),
            ("Since your last verdict", UiAction::CompareWithVerdict, !set.rounds.is_empty()),
            ("The last turn", UiAction::CompareLastTurn, set.listing.turns.with_changes().next().is_some()),
        ] {
            if let Some(ends) = ends_for(action).filter(|_| is_offered) {
                offer(ui, MenuItem::new(name), ends);
            }
        }
        if !set.is_repository {
            return chosen;
        }
        for (index, turn) in set.listing.turns.with_changes().rev().take(TURNS_IN_MENU).enumerate() {
            if index == 0 {
                menu_heading(ui, "One turn");
            }
            let title = turn.title();
            offer(
                ui,
                MenuItem::new(&title).detail(Some(format!("turn {}", turn.id))),
                Ends::of_turn(TurnScope::Of(turn.id)),
            );
        }
        let rounds: Vec<_> = (1..)
            .zip(set.rounds.iter())
            .filter(|(_, round)| round.snapshot.tree.is_some())
            .map(|(number, _)| number)
            .collect();
        let latest = &rounds[rounds.len().saturating_sub(ROUNDS_IN_MENU)..];
        if latest.len() > 1 {
            menu_heading(ui, "Rounds");
        }
        for (index, &earlier) in latest.iter().enumerate().rev().skip(1) {
            offer(ui, MenuItem::new(&format!("Since round {earlier}")), Ends::between_rounds(earlier, None));
            for &later in &latest[index + 1..] {
                offer(
                    ui,
                    MenuItem::new(&format!("From round {earlier} to round {later}")),
                    Ends::between_rounds(earlier, Some(later)),
                );
            }
        }
        menu_rule(ui);
        let field = Field::line(ui.scope_id().with("range"), &mut self.range, "A revision, or a range such as v1..v2");
        let typed = Frame::new().inner_margin(4).show(ui, |ui| field.boxed(ui)).inner;
        if !set.commits.is_empty() {
            menu_heading(ui, "One commit");
        }
        for commit in set.commits.iter() {
            let item = MenuItem::new(&commit.subject).detail(Some(commit.id.short().to_owned()));
            offer(ui, item, Ends::of_commit(commit));
        }
        if typed.is_submitted && !self.range.trim().is_empty() {
            typed.response.surrender_focus();
            ui.close();
            return Some(ReviewAction::Compare(Ends::from_base(self.range.trim())));
        }
        chosen
    }
}

fn choose_base(ui: &mut Ui, set: &SetView, branches: &[String]) -> Option<ReviewAction> {
    let mut chosen = None;
    menu_heading(ui, "Compare this branch with");
    for branch in [None].into_iter().chain(branches.iter().map(Some)) {
        let item =
            MenuItem::new(branch.map_or("Where it began", String::as_str)).checked(set.chosen_base.as_ref() == branch);
        if item.chosen(ui) {
            chosen = Some(ReviewAction::ChooseBase(branch.cloned()));
        }
    }
    chosen
}

/// What the scope's name does not say, in a few words and at length.
fn facts_of(set: &SetView) -> (String, String) {
    let mut facts = vec![format!("Round {}", set.name.round)];
    let mut hint = set.name.to_string();
    facts.extend((set.name.uncommitted > 0).then(|| format!("{} uncommitted", set.name.uncommitted)));
    if let Some(fork) = set.listing.fork().filter(|fork| fork.unpushed > 0 && set.listing.covers_branch) {
        facts.push(format!(
            "leaves out {} unpushed {}",
            fork.unpushed,
            if fork.unpushed == 1 { "commit" } else { "commits" }
        ));
    }
    let not_shown = set.listing.not_shown();
    let hidden = &not_shown[not_shown.partition_point(|left_out| left_out.why != Omission::SelfIgnoring)..];
    if !hidden.is_empty() {
        let words = format!("hidden from git: {}", super::set_notices::names_of(set, hidden));
        hint += &format!("\nBy their own .gitignore, {words}");
        facts.push(words);
    }
    (facts.join(" · "), hint)
}
