//! The row above a set that names what is compared, and offers other scopes.

use egui::{Frame, Ui};
use lucide_icons::Icon;
use mindle_review::{Ends, SetView};

use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::file::header::{COUNT_FACE, counted};
use crate::panes::notes::HEADER_HEIGHT;
use crate::shared::Shared;
use crate::widgets::{Button, Field, IconButton, MenuItem, label, menu, menu_heading, menu_rule, row};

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
        _ => None,
    }
}

impl ScopeBar {
    /// Returns the scope that was chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        set: &SetView,
        is_roomy: bool,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Option<Ends> {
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
            let counts = set.rows.iter().filter_map(|row| row.counts);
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
        });
        chosen
    }

    fn choices(&mut self, ui: &mut Ui, set: &SetView) -> Option<Ends> {
        let mut chosen = None;
        let mut offer = |ui: &mut Ui, item: MenuItem<'_>, ends: Ends| {
            if item.checked(set.listing.ends == ends).chosen(ui) {
                chosen = Some(ends);
            }
        };
        let whole = if set.is_repository {
            "The branch, with the working tree"
        } else {
            "All that Mindle has not seen accepted"
        };
        for (name, action, is_offered) in [
            (whole, UiAction::CompareBranch, true),
            ("Uncommitted", UiAction::CompareUncommitted, set.is_repository),
            ("Staged", UiAction::CompareStaged, set.is_repository),
            ("Since your last verdict", UiAction::CompareWithVerdict, !set.rounds.is_empty()),
        ] {
            if let Some(ends) = ends_for(action).filter(|_| is_offered) {
                offer(ui, MenuItem::new(name), ends);
            }
        }
        if !set.is_repository {
            return chosen;
        }
        menu_rule(ui);
        let field = Field::line(ui.scope_id().with("range"), &mut self.range, "A revision, or a range such as v1..v2");
        let typed = Frame::new().inner_margin(4).show(ui, |ui| field.boxed(ui)).inner;
        if !set.commits.is_empty() {
            menu_heading(ui, "One commit");
        }
        for commit in set.commits.iter() {
            let item = MenuItem::new(&commit.subject).detail(Some(commit.name.clone()));
            offer(ui, item, Ends::from_base(&format!("{}^!", commit.name)));
        }
        if typed.is_submitted && !self.range.trim().is_empty() {
            typed.response.surrender_focus();
            ui.close();
            return Some(Ends::from_base(self.range.trim()));
        }
        chosen
    }
}
