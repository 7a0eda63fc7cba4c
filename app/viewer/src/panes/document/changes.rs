//! Stepping through what has changed, and keeping or reverting it.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Frame, Rangef, Rect, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;
use mindle_document::{Changes, Hunk};
use mindle_library::{DocumentEdit, FileView};
use mindle_typeset::look::{Face, Theme};

use super::{Advice, Reading};
use crate::actions::UiAction;
use crate::cards::SOURCE_FACE;
use crate::intent::Intent;
use crate::position_map::PositionMap;
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, bottom_bar, row, word_diff, wrapped};

const NO_CHANGES: Advice = "Nothing has changed since you last accepted this file.";

#[derive(Default)]
pub struct ChangeReview {
    /// The index of the change that Keep and Revert act on.
    current: Option<usize>,
}

impl ChangeReview {
    pub fn leave(&mut self) {
        self.current = None;
    }

    pub fn step(&mut self, reading: &mut Reading, is_forward: bool) -> Result<(), Advice> {
        let changes = reading.view.changes.as_ref().ok_or(NO_CHANGES)?;
        let count = changes.hunks().len();
        let ahead = changes.near(&(reading.top_offset()..usize::MAX)).0;
        let index = if is_forward {
            self.current.map_or(ahead, |at| at + 1)
        } else {
            self.current.unwrap_or(ahead) + count - 1
        };
        self.current = Some(index % count);
        reading.page.reveal(changes.hunks()[index % count].reading.clone());
        Ok(())
    }

    pub fn edit_for(&self, action: UiAction, view: &FileView) -> Result<DocumentEdit, Advice> {
        let changes = view.changes.clone().ok_or(NO_CHANGES)?;
        let current = self.current.ok_or("Step to a change first.");
        Ok(match action {
            UiAction::KeepChange => DocumentEdit::Keep { changes, index: Some(current?) },
            UiAction::RevertChange => DocumentEdit::Revert { changes, index: Some(current?) },
            UiAction::RevertAll => DocumentEdit::Revert { changes, index: None },
            _ => DocumentEdit::Keep { changes, index: None },
        })
    }

    /// When the current change has been dealt with, the next takes its turn.
    pub fn catch_up(&mut self, old: &FileView, reading: &mut Reading, positions: &PositionMap) {
        let (Some(index), Some(old), Some(new)) = (self.current.take(), &old.changes, &reading.view.changes) else {
            return;
        };
        if Arc::ptr_eq(old, new) {
            self.current = Some(index);
        } else if new.hunks().len() + 1 == old.hunks().len() {
            let next = index % new.hunks().len();
            self.current = Some(next);
            reading.page.reveal(new.hunks()[next].reading.clone());
        } else {
            let start = positions.offset(old.hunks()[index].reading.start);
            let (first, there) = new.near(&(start..start));
            if !there.is_empty() {
                self.current = Some(first);
            }
        }
    }

    /// A bar beside each change, which chooses it.
    pub fn show_bars(&mut self, ui: &Ui, reading: &Reading) {
        let page = &reading.page;
        let (Some(changes), Some(column)) = (&reading.view.changes, page.sheet.blocks.first()) else { return };
        let x = column.rect.left() - 13.0;
        let (first, hunks) = page.flow.hunks_near(&page.sheet.range());
        for (index, hunk) in (first..).zip(hunks) {
            let Some(heights) = heights_of(hunk, reading) else { continue };
            let grip = Rect::from_x_y_ranges(x - 7.0..=x + 9.0, heights);
            let response = ui.interact(grip, ui.scope_id().with(("change", index)), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Change {}", index + 1)));
            let resting = if response.hovered() { 0.6 } else { 0.3 };
            let color = Theme::of(ui).accent.gamma_multiply(if self.current == Some(index) { 1.0 } else { resting });
            ui.painter().rect_filled(Rect::from_x_y_ranges(x..=x + 3.0, heights), 1.5, color);
            if response.on_hover_ui(|ui| show_source(ui, changes, hunk)).clicked() {
                self.current = Some(index);
            }
        }
    }

    /// Returns the room above them. Each button keeps its place, so that it can be pressed again and again.
    pub fn show_controls(
        &self,
        ui: &mut Ui,
        area: Rect,
        view: &FileView,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Rect {
        let Some(changes) = &view.changes else { return area };
        let are_hidden = shared.settings().hides_changes;
        let current = if are_hidden { None } else { self.current };
        let title = match (current, changes.hunks().len()) {
            (Some(index), count) => format!("{} of {count}", index + 1),
            (None, 1) => "1 change".to_owned(),
            (None, count) => format!("{count} changes"),
        };
        bottom_bar(ui, "changes", area, |ui| {
            Frame::new().inner_margin([10, 4]).show(ui, |ui| {
                // A changed link would otherwise be kept unseen.
                if let Some(hunk) = current.map(|index| &changes.hunks()[index])
                    && hunk.insertions.is_empty()
                    && hunk.deletions.is_empty()
                {
                    Frame::new().inner_margin(6).show(ui, |ui| show_source(ui, changes, hunk));
                }
                let mut step = None;
                let verbs = |ui: &mut Ui| verbs(ui, current.is_some(), are_hidden);
                let verb = row(ui, 28.0, verbs, |ui| step = steps(ui, &title));
                intents.extend(verb.or(step).map(Intent::Act));
            });
        })
    }
}

fn steps(ui: &mut Ui, title: &str) -> Option<UiAction> {
    ui.spacing_mut().item_spacing.x = 1.0;
    let previous = ui.add(IconButton::new(Icon::ChevronUp, "Previous change").keys(UiAction::PreviousChange.keys()));
    let next = ui.add(IconButton::new(Icon::ChevronDown, "Next change").keys(UiAction::NextChange.keys()));
    let count = ui.add(Button::quiet(title).color(Theme::of(ui).text));
    if previous.clicked() {
        return Some(UiAction::PreviousChange);
    }
    (next.clicked() || count.clicked()).then_some(UiAction::NextChange)
}

/// From the right.
fn verbs(ui: &mut Ui, has_current: bool, are_hidden: bool) -> Option<UiAction> {
    ui.spacing_mut().item_spacing.x = 1.0;
    let (eye, name) = if are_hidden { (Icon::Eye, "Show changes") } else { (Icon::EyeOff, "Hide changes") };
    let toggle = ui.add(IconButton::new(eye, name).keys(UiAction::ToggleChanges.keys()));
    let mut chosen = toggle.clicked().then_some(UiAction::ToggleChanges);
    for (name, action, is_enabled) in [
        ("Revert all", UiAction::RevertAll, !are_hidden),
        ("Keep all", UiAction::KeepAll, !are_hidden),
        ("Revert", UiAction::RevertChange, has_current),
        ("Keep", UiAction::KeepChange, has_current),
    ] {
        if ui.add_enabled(is_enabled, Button::quiet(name)).on_hover_text(action.keys().unwrap_or_default()).clicked() {
            chosen = Some(action);
        }
    }
    chosen
}

fn heights_of(hunk: &Hunk, Reading { view, page, .. }: &Reading) -> Option<Rangef> {
    let blocks = view.document.blocks();
    let mut rects: Vec<_> = page.sheet.rects(&hunk.reading, page.viewport.y_range()).collect();
    for deletion in hunk.deletions.iter().filter(|deletion| deletion.is_whole) {
        let below = blocks.partition_point(|block| block.text.start < deletion.at);
        let Some(placed) = page.sheet.find(below.min(blocks.len().saturating_sub(1))) else { continue };
        for (corner, _, text) in &placed.layout.asides {
            rects.push(Rect::from_min_size(placed.rect.min + *corner, text.size));
        }
    }
    let top = page.y_of(hunk.reading.start);
    let heights = rects.into_iter().reduce(Rect::union).map_or(Rangef::new(top + 4.0, top + 26.0), |all| all.y_range());
    heights.intersects(page.viewport.y_range()).then_some(heights)
}

fn show_source(ui: &mut Ui, changes: &Changes, hunk: &Hunk) {
    let [before, after] = changes.sides(hunk);
    ui.set_width((ui.content_rect().width() - 80.0).min(420.0));
    if before.split_whitespace().eq(after.split_whitespace()) {
        wrapped(ui, "Only spacing or line breaks have changed here.", Face::UI, Theme::of(ui).muted);
    } else {
        let [before, after] = [before, after].map(|side| &side[..side.floor_char_boundary(900)]);
        word_diff(ui, before, after, SOURCE_FACE);
    }
}
