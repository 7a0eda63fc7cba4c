//! The headings, with the one that is being read lit and kept in view.

use egui::{Rect, ScrollArea, Ui, vec2};
use mindle_document::BlockKind;
use mindle_typeset::look::Face;

use crate::shared::Shared;
use crate::widgets::{ITEM_HEIGHT, MenuItem, wrapped};
use crate::window::Window;

/// A heading counts as reached once it is this near the top of the view.
const READING_LINE: f32 = 90.0;

impl Window {
    pub(super) fn show_outline(&mut self, ui: &mut Ui, shared: &Shared) {
        let Some(tab) = self.active_tab().filter(|tab| !tab.view.document.headings().is_empty()) else {
            ui.add_space(12.0);
            ui.vertical_centered(|ui| wrapped(ui, "Headings will be listed here.", Face::UI, shared.theme.muted));
            return;
        };
        let (document, page, id) = (tab.view.document.clone(), &tab.page, tab.id());
        let (headings, line) = (document.headings(), page.viewport.top() + READING_LINE);
        let reached =
            page.sheet.blocks.iter().rfind(|placed| placed.body().top() < line).map_or(0, |placed| placed.index);
        let current = headings.partition_point(|&block| block <= reached).saturating_sub(1);
        let level =
            |block: usize| if let BlockKind::Heading(level) = document.blocks()[block].kind { level } else { 1 };
        let top_level = headings.iter().take(200).map(|&block| level(block)).min().unwrap_or(1);

        let mut chosen = None;
        ScrollArea::vertical().id_salt(id).auto_shrink(false).show_rows(ui, ITEM_HEIGHT, headings.len(), |ui, rows| {
            if self.sidebar.followed.replace((id, current)) != Some((id, current)) {
                let corner = ui.cursor().min + vec2(0.0, (current as f32 - rows.start as f32) * ITEM_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ITEM_HEIGHT)).expand2(vec2(0.0, 40.0)), None);
            }
            for index in rows {
                let (block, is_current) = (headings[index], index == current);
                let (text, depth) = (document.title_of(block), level(block).saturating_sub(top_level));
                let item = MenuItem::new(&text).depth(depth.into()).lit(is_current);
                let item = item.color(if is_current || depth == 0 { shared.theme.text } else { shared.theme.muted });
                if ui.push_id(block, |ui| ui.add(item)).inner.clicked() {
                    chosen = Some(block);
                }
            }
        });
        if let Some(block) = chosen {
            self.go_to_heading(block);
        }
    }

    pub(in crate::window) fn go_to_heading(&mut self, block: usize) {
        self.leave_trail();
        if let Some(tab) = self.tab_mut(self.active) {
            tab.page.go_to_block(block);
        }
    }
}
