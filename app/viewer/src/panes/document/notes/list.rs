//! All the notes as one scrolling list, and what the panel says when it has none.

use egui::{Align, Frame, Layout, Rect, ScrollArea, Ui, pos2, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::Face;

use super::{CARD_GAP, Panel};
use crate::actions::UiAction;
use crate::widgets::{Field, icon, wrapped};

impl Panel<'_> {
    pub(super) fn list(&mut self, ui: &mut Ui) {
        self.search_field(ui);
        let cards = self.cards(0..usize::MAX);
        if cards.is_empty() {
            return self.empty_state(ui);
        }
        self.max_height = f32::INFINITY;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let (area, target) = (ui.max_rect(), self.board.to_scroll_to.take());
            let mut y = area.top() + 4.0;
            for (id, _) in cards {
                let room = |height| Rect::from_min_size(pos2(area.left() + 12.0, y), vec2(area.width() - 24.0, height));
                let rect = room(self.board.height_of(id));
                if ui.is_rect_visible(rect) || [target, self.board.typing_in].contains(&Some(id)) {
                    self.card(ui, id, rect);
                }
                if target == Some(id) {
                    ui.scroll_to_rect(room(self.board.height_of(id)).expand(8.0), None);
                }
                y += self.board.height_of(id) + CARD_GAP;
            }
            ui.allocate_space(vec2(area.width(), y - area.top()));
        });
    }

    fn search_field(&mut self, ui: &mut Ui) {
        let theme = self.shared.theme;
        let outer = egui::Margin { left: 12, right: 12, top: 0, bottom: 2 };
        Frame::new().fill(theme.wash).corner_radius(7).inner_margin([8, 5]).outer_margin(outer).show(ui, |ui| {
            ui.horizontal(|ui| {
                icon(ui, Icon::Search, 13.0, theme.muted);
                let typed =
                    Field::line(ui.scope_id().with("query"), &mut self.board.filter.words, "Search notes").show(ui);
                if typed.is_escaped {
                    self.board.filter.words.clear();
                    typed.response.surrender_focus();
                }
            });
        });
    }

    pub(super) fn empty_state(&self, ui: &mut Ui) {
        let (theme, keys) = (self.shared.theme, UiAction::Note.keys().unwrap_or_default());
        let (title, advice) = if !self.board.filter.is_default() {
            ("No notes match", "Choose another filter above.".to_owned())
        } else if self.view.sidecar.annotations.is_empty() {
            ("No notes yet", format!("Select a passage and press {keys} to ask about it."))
        } else {
            ("Nothing is waiting", format!("Select a passage and press {keys} to add a note."))
        };
        let area = ui.available_rect_before_wrap();
        let area =
            Rect::from_center_size(area.center() - vec2(0.0, 40.0), vec2((area.width() - 40.0).min(210.0), 130.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center)));
        icon(ui, Icon::MessageSquareText, 24.0, theme.muted.gamma_multiply(0.6));
        wrapped(ui, title, Face::STRONG, theme.muted);
        wrapped(ui, &advice, Face::UI.size(12.5), theme.muted);
    }
}
