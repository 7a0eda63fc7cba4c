//! All the notes as one scrolling list.

use egui::{Frame, Rect, ScrollArea, Ui, pos2, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::Theme;

use super::CARD_GAP;
use super::column::Column;
use crate::widgets::{Field, icon};

pub fn show(ui: &mut Ui, column: &mut Column<'_>) {
    search_field(ui, &mut column.attention.filter.words);
    let cards = column.cards(0..usize::MAX);
    if cards.is_empty() {
        column.show_empty_state(ui);
        return;
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let area = ui.max_rect();
        let target = column.attention.to_scroll_to.take();
        let mut y = area.top() + 4.0;
        for (id, _) in cards {
            let room = |height| Rect::from_min_size(pos2(area.left() + 12.0, y), vec2(area.width() - 24.0, height));
            let rect = room(column.height_of(id));
            if ui.is_rect_visible(rect) || [target, column.memory.keyboard.held_by].contains(&Some(id)) {
                column.show_card(ui, id, rect);
            }
            if target == Some(id) {
                ui.scroll_to_rect(room(column.height_of(id)).expand(8.0), None);
            }
            y += column.height_of(id) + CARD_GAP;
        }
        ui.allocate_space(vec2(area.width(), y - area.top()));
    });
}

fn search_field(ui: &mut Ui, words: &mut String) {
    let theme = Theme::of(ui);
    let outer = egui::Margin { left: 12, right: 12, top: 0, bottom: 2 };
    Frame::new().fill(theme.wash).corner_radius(7).inner_margin([8, 5]).outer_margin(outer).show(ui, |ui| {
        ui.horizontal(|ui| {
            icon(ui, Icon::Search, 13.0, theme.muted);
            let typed = Field::line(ui.scope_id().with("query"), words, "Search notes").show(ui);
            if typed.is_escaped {
                words.clear();
                typed.response.surrender_focus();
            }
        });
    });
}
