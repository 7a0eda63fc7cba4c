//! Stepping through what has changed, and keeping or reverting it.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Align2, Area, Rangef, Rect, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mindle_document::{Changes, Hunk};
use mindle_library::DocumentEdit;
use mindle_typeset::look::Face;

use super::commands::Advice;
use super::{PositionMap, Tab};
use crate::actions::UiAction;
use crate::panes::document::notes::SOURCE_FACE;
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, floating, word_diff, wrapped};

const NO_CHANGES: Advice = "Nothing has changed since you last accepted this file.";

impl Tab {
    pub(super) fn step_change(&mut self, is_forward: bool) -> Result<(), Advice> {
        let changes = self.view.changes.clone().ok_or(NO_CHANGES)?;
        let (count, ahead) = (changes.hunks().len(), changes.near(&(self.top_offset()..usize::MAX)).0);
        let index =
            if is_forward { self.change.map_or(ahead, |at| at + 1) } else { self.change.unwrap_or(ahead) + count - 1 };
        self.change = Some(index % count);
        self.page.reveal(changes.hunks()[index % count].reading.clone());
        Ok(())
    }

    pub(super) fn settle_changes(&mut self, action: UiAction, shared: &Shared) -> Result<(), Advice> {
        let changes = self.view.changes.clone().ok_or(NO_CHANGES)?;
        let is_one = matches!(action, UiAction::KeepChange | UiAction::RevertChange);
        let index = is_one.then(|| self.change.ok_or("Step to a change first.")).transpose()?;
        let is_kept = matches!(action, UiAction::KeepChange | UiAction::KeepAll);
        shared.edit_document(
            &self.view,
            if is_kept { DocumentEdit::Keep { changes, index } } else { DocumentEdit::Revert { changes, index } },
        );
        Ok(())
    }

    /// When the current change has been dealt with, the next takes its turn.
    pub(super) fn carry_change(&mut self, old: Option<&Arc<Changes>>, positions: &PositionMap) {
        let (Some(old), Some(new), Some(index)) = (old, &self.view.changes, self.change.take()) else { return };
        let (start, hunks) = (positions.offset(old.hunks()[index].reading.start), new.hunks());
        if Arc::ptr_eq(old, new) {
            self.change = Some(index);
        } else if hunks.len() + 1 == old.hunks().len() {
            self.change = Some(index % hunks.len());
            self.page.reveal(hunks[index % hunks.len()].reading.clone());
        } else {
            self.change = new.near(&(start..start)).1.first().map(|_| new.near(&(start..start)).0);
        }
    }

    /// A bar beside each change, which chooses it.
    pub(super) fn show_change_bars(&mut self, ui: &Ui, shared: &Shared) {
        let (first, hunks) = self.page.flow.hunks_near(&self.page.sheet.range());
        for (index, hunk) in (first..).zip(hunks) {
            let (Some(heights), Some(column)) = (self.heights_of(hunk), self.page.sheet.blocks.first()) else {
                continue;
            };
            let (x, is_current) = (column.rect.left() - 13.0, self.change == Some(index));
            let response = ui.interact(
                Rect::from_x_y_ranges(x - 7.0..=x + 9.0, heights),
                ui.scope_id().with(("change", index)),
                Sense::CLICK,
            );
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Change {}", index + 1)));
            let color = shared.theme.accent.gamma_multiply(if is_current {
                1.0
            } else if response.hovered() {
                0.6
            } else {
                0.3
            });
            ui.painter().rect_filled(Rect::from_x_y_ranges(x..=x + 3.0, heights), 1.5, color);
            if response.on_hover_ui(|ui| self.source_of_change(ui, hunk)).clicked() {
                self.change = Some(index);
            }
        }
    }

    fn heights_of(&self, hunk: &Hunk) -> Option<Rangef> {
        let (page, document) = (&self.page, &self.view.document);
        let rects = page.sheet.rects(&hunk.reading, page.viewport.y_range());
        let whole = hunk.deletions.iter().filter(|it| it.is_whole).flat_map(|deletion| {
            let above = document.blocks().partition_point(|block| block.text.start < deletion.at);
            let placed = page.sheet.find(above.min(document.blocks().len().saturating_sub(1)));
            placed.into_iter().flat_map(|placed| {
                placed
                    .layout
                    .asides
                    .iter()
                    .map(|(corner, _, text)| Rect::from_min_size(placed.rect.min + *corner, text.size))
            })
        });
        let top = page.y_of(hunk.reading.start);
        let heights =
            rects.chain(whole).reduce(Rect::union).map_or(Rangef::new(top + 4.0, top + 26.0), |rect| rect.y_range());
        heights.intersects(page.viewport.y_range()).then_some(heights)
    }

    fn source_of_change(&self, ui: &mut Ui, hunk: &Hunk) {
        let Some([before, after]) = self.view.changes.as_ref().map(|changes| changes.sides(hunk)) else { return };
        ui.set_width((ui.content_rect().width() - 80.0).min(420.0));
        if before.split_whitespace().eq(after.split_whitespace()) {
            wrapped(
                ui,
                "Only spacing or line breaks have changed here.",
                Face::UI,
                self.page.flow.typography.theme.muted,
            );
        } else {
            word_diff(
                ui,
                &before[..before.floor_char_boundary(900)],
                &after[..after.floor_char_boundary(900)],
                SOURCE_FACE,
            );
        }
    }

    /// It floats, so that the page does not move when the file changes.
    pub(super) fn show_changes_bar(&self, ui: &Ui, shared: &Shared) -> Option<UiAction> {
        let (hunks, viewport, theme) = (self.view.changes.as_ref()?.hunks(), ui.max_rect(), shared.theme);
        let (current, mut chosen) = (self.change.filter(|_| !shared.settings().hides_changes), None);
        let title = match (current, hunks.len()) {
            (Some(index), count) => format!("{} of {count}", index + 1),
            (None, 1) => "1 change".to_owned(),
            (None, count) => format!("{count} changes"),
        };
        let controls = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            let mut add =
                |response: egui::Response, action: UiAction| chosen = response.clicked().then_some(action).or(chosen);
            let icon = |icon, name, action: UiAction| IconButton::new(icon, name).keys(action.keys());
            if shared.settings().hides_changes {
                return add(ui.add(Button::quiet(&title).icon(Icon::Eye)), UiAction::ToggleChanges);
            }
            add(ui.add(Button::quiet(&title).color(theme.text)), UiAction::NextChange);
            add(ui.add(icon(Icon::ChevronUp, "Previous change", UiAction::PreviousChange)), UiAction::PreviousChange);
            add(ui.add(icon(Icon::ChevronDown, "Next change", UiAction::NextChange)), UiAction::NextChange);
            let buttons = [
                ("Keep", UiAction::KeepChange),
                ("Revert", UiAction::RevertChange),
                ("Keep all", UiAction::KeepAll),
                ("Revert all", UiAction::RevertAll),
            ];
            for (name, action) in &buttons[if current.is_none() {
                2..4
            } else if viewport.width() < 460.0 {
                0..2
            } else {
                0..4
            }] {
                add(ui.add(Button::quiet(name)).on_hover_text(action.keys().unwrap_or_default()), *action);
            }
            add(ui.add(icon(Icon::EyeOff, "Hide changes", UiAction::ToggleChanges)), UiAction::ToggleChanges);
        };
        let float = |name: &str, lift: f32| {
            let area = Area::new(ui.scope_id().with((name, current.is_some(), shared.settings().hides_changes)));
            area.pivot(Align2::CENTER_BOTTOM).fixed_pos(viewport.center_bottom() - vec2(0.0, lift)).fade_in(false)
        };
        float("changes", 14.0).show(ui, |ui| floating(theme, 3).show(ui, |ui| ui.horizontal(controls)));
        // A changed link or comment would otherwise be kept unseen.
        if let Some(hunk) =
            current.map(|index| &hunks[index]).filter(|it| it.insertions.is_empty() && it.deletions.is_empty())
        {
            float("source", 58.0).show(ui, |ui| floating(theme, 10).show(ui, |ui| self.source_of_change(ui, hunk)));
        }
        chosen
    }
}
