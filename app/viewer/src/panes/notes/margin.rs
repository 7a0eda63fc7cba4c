//! Cards level with their passages. One card, the pivot, stays level; the others make room around it.

use std::collections::HashMap;

use egui::{Align, Area, Layout, Rect, Ui, pos2, vec2};
use lucide_icons::Icon;
use mindle_sidecar::Id;

use super::CARD_GAP;
use super::column::Column;
use crate::widgets::{Button, region};

/// From a card's top to the line in it that should be level with the passage.
const LEAD: f32 = 8.0;

const POPOVER_WIDTH: f32 = 340.0;
/// How much of its passage a popover leaves in sight: two lines.
const LINE: f32 = 60.0;

/// How far below its passage the focused card may stand.
const SLACK: f32 = 120.0;

/// A card, and the height on screen of what it is about.
pub struct Wanted {
    /// The index of the column that has it.
    pub column: usize,
    pub id: Id,
    pub y: f32,
    /// That is its passage, and not only its file.
    pub is_beside: bool,
}

struct Slot {
    column: usize,
    id: Id,
    is_typed_in: bool,
    is_focused: bool,
    wanted: f32,
    top: f32,
    height: f32,
    is_passage_in_view: bool,
    is_beside: bool,
}

#[derive(Default)]
pub struct Margin {
    /// How far each card stands from its passage.
    displacements: HashMap<Id, f32>,
}

impl Margin {
    /// `cards` are from the top, and `viewport` is the text's. Returns how far the wheel has scrolled that.
    pub fn show(&mut self, ui: &mut Ui, columns: &mut [Column<'_>], cards: &[Wanted], viewport: Rect) -> f32 {
        let area = ui.max_rect();
        let slots = arrange(columns, cards, area, viewport);
        let share = 1.0 - (-20.0 * ui.input(|input| input.stable_dt)).exp();
        let earlier = std::mem::take(&mut self.displacements);
        for slot in &slots {
            let goal = slot.top - slot.wanted;
            let is_typed_in = slot.is_typed_in;
            let now = earlier.get(&slot.id).filter(|now| (goal - *now).abs() > 1.0 && !is_typed_in);
            let displacement = now.map_or(goal, |now| now + (goal - now) * share);
            let corner = pos2(area.left() + 12.0, (slot.wanted + displacement).round());
            let rect = Rect::from_min_size(corner, vec2(area.width() - 24.0, slot.height));
            if rect.intersects(area) || is_typed_in {
                columns[slot.column].show_card(ui, slot.id, rect, slot.is_beside);
            }
            if rect.intersects(area.expand(area.height())) {
                self.displacements.insert(slot.id, displacement);
                if displacement != goal {
                    ui.request_repaint();
                }
            }
        }
        point_to_crowded_out(ui, columns, &slots);

        let wheel = ui.input(|input| input.smooth_scroll_delta.y);
        if wheel == 0.0 || !ui.rect_contains_pointer(area) {
            return 0.0;
        }
        ui.request_repaint();
        -wheel
    }
}

/// In a window with no room for a margin: only the card that has the focus, below its passage or else above it.
pub fn show_popover(ui: &Ui, columns: &mut [Column<'_>], cards: &[Wanted], viewport: Rect) {
    let is_wanted = |card: &&Wanted| {
        let Column { attention, memory, .. } = &columns[card.column];
        let is_typed_in = memory.keyboard.wanted_by.or(memory.keyboard.held_by) == Some(card.id);
        is_typed_in || (attention.focused == Some(card.id) && viewport.y_range().expand(LINE).contains(card.y))
    };
    let Some(&Wanted { column, id, y, is_beside }) = cards.iter().find(is_wanted) else { return };
    let size = vec2(POPOVER_WIDTH.min(viewport.width() - 24.0), columns[column].height_of(id));
    let top = if y + LINE + size.y <= viewport.bottom() { y + LINE } else { y - size.y - 6.0 };
    let top = top.min(viewport.bottom() - size.y - 6.0).max(viewport.top() + 6.0).round();
    let rect = Rect::from_min_size(pos2(viewport.right() - size.x - 12.0, top), size);
    Area::new(ui.scope_id().with("popover")).fixed_pos(rect.min).constrain(false).fade_in(false).show(ui, |ui| {
        ui.set_min_size(size);
        columns[column].show_card(ui, id, rect, is_beside);
    });
}

fn arrange(columns: &[Column<'_>], cards: &[Wanted], area: Rect, viewport: Rect) -> Vec<Slot> {
    let mut slots = Vec::new();
    for &Wanted { column, id, y, is_beside } in cards {
        let keyboard = &columns[column].memory.keyboard;
        slots.push(Slot {
            column,
            id,
            is_typed_in: keyboard.wanted_by.or(keyboard.held_by) == Some(id),
            is_focused: columns[column].attention.focused == Some(id),
            is_beside,
            wanted: y - LEAD,
            top: y - LEAD,
            height: columns[column].height_of(id),
            is_passage_in_view: viewport.y_range().contains(y + 10.0),
        });
    }
    let is_held = |slot: &Slot| slot.is_focused && slot.is_passage_in_view;
    let held = slots.iter().position(|slot| slot.is_typed_in).or_else(|| slots.iter().position(is_held));
    let first_in_view = slots.partition_point(|slot| slot.wanted + LEAD + 10.0 < viewport.top());
    let pivot = held.unwrap_or(first_in_view).min(slots.len().saturating_sub(1));

    let mut ceiling = area.top() + 2.0;
    for slot in slots.iter_mut().take(pivot).skip(first_in_view) {
        slot.top = slot.top.max(ceiling);
        ceiling = slot.top + slot.height + CARD_GAP;
    }
    // The cards that the pivot crowds out are pointed to below it.
    let foot = if slots.iter().skip(pivot + 1).any(|slot| slot.is_passage_in_view) { 44.0 } else { 12.0 };
    if let Some(slot) = slots.get_mut(pivot).filter(|slot| held.is_some() || slot.is_passage_in_view) {
        // It gives way a little, rather than push the cards above it out of view.
        let level = slot.top.max(ceiling.min(slot.top + SLACK));
        let lowest = if held.is_some() { area.bottom() - slot.height - foot } else { f32::INFINITY };
        slot.top = level.min(lowest).max(area.top() + 2.0);
    }
    for index in pivot + 1..slots.len() {
        slots[index].top = slots[index].top.max(slots[index - 1].top + slots[index - 1].height + CARD_GAP);
    }
    for index in (0..pivot).rev() {
        slots[index].top = slots[index].top.min(slots[index + 1].top - slots[index].height - CARD_GAP);
    }
    slots
}

/// Points to the cards that have no room although their passages are in view.
fn point_to_crowded_out(ui: &mut Ui, columns: &mut [Column<'_>], slots: &[Slot]) {
    let area = ui.max_rect();
    let in_view = slots.iter().filter(|slot| slot.is_passage_in_view);
    let above: Vec<_> = in_view.clone().rev().filter(|slot| slot.top + slot.height < area.top() + 30.0).collect();
    let below: Vec<_> = in_view.filter(|slot| slot.top > area.bottom() - 30.0).collect();
    let ends =
        [(above, "above", Icon::ArrowUp, area.top() + 4.0), (below, "below", Icon::ArrowDown, area.bottom() - 36.0)];
    for (hidden, side, icon, top) in ends {
        let Some(nearest) = hidden.first() else { continue };
        let ui = &mut region(
            ui,
            side,
            Rect::from_x_y_ranges(area.x_range(), top..=top + 28.0),
            Layout::top_down(Align::Center),
        );
        if ui.add(Button::outlined(&format!("{} more {side}", hidden.len())).icon(icon)).clicked() {
            columns[nearest.column].attention.focus(Some(nearest.id));
        }
    }
}
