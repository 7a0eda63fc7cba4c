//! Parts of a document that are folded away under their summary.

use egui::accesskit::Role;
use egui::{CursorIcon, Id, Rect, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mindle_document::{Container, ContainerKind};

use super::{Flow, Placed};
use crate::controls::{paint_focus, paint_icon};
use crate::look::{Face, Family};

impl Flow {
    /// The block itself if it is in view, or else the summary that it is folded under.
    pub fn shown(&self, index: usize) -> usize {
        self.closed_folds(index).last().map_or(index, |fold| fold.blocks.start)
    }

    /// The block that is shown after one that is shown.
    pub fn after(&self, index: usize) -> usize {
        self.closed_folds(index).last().map_or(index + 1, |fold| fold.blocks.end)
    }

    pub fn before(&self, index: usize) -> usize {
        self.shown(index - 1)
    }

    pub fn unfold(&mut self, index: usize) {
        let summaries: Vec<_> = self.closed_folds(index).map(|fold| fold.blocks.start).collect();
        for summary in summaries.into_iter().filter(|&summary| summary != index) {
            self.toggle_fold(summary);
        }
    }

    /// Does nothing unless the block is a summary.
    pub fn toggle_fold(&mut self, index: usize) {
        if self.fold_of(index).is_some() {
            self.has_folded = true;
            if !self.toggled.remove(&index) {
                self.toggled.insert(index);
            }
        }
    }

    fn fold_of(&self, summary: usize) -> Option<(&Container, &'static str)> {
        let container = self.document.containers(self.document.blocks().get(summary)?).next()?;
        let ContainerKind::Fold { title, .. } = container.kind else { return None };
        (container.blocks.start == summary).then_some((container, title))
    }

    fn is_closed(&self, container: &Container) -> bool {
        matches!(container.kind, ContainerKind::Fold { is_open, .. } if is_open == self.toggled.contains(&container.blocks.start))
    }

    fn closed_folds(&self, index: usize) -> impl Iterator<Item = &Container> {
        let containers =
            self.document.blocks().get(index).into_iter().flat_map(|block| self.document.containers(block));
        containers.filter(|container| self.is_closed(container))
    }

    /// The chevron of a summary, with the fold's title if the summary has no words.
    pub(super) fn show_fold_handle(&mut self, ui: &Ui, id: Id, placed: &Placed) {
        let Some((fold, title)) = self.fold_of(placed.index) else { return };
        let theme = self.typography.theme;
        let em = self.typography.body.size;
        let is_closed = self.is_closed(fold);
        let (corner, text) = &placed.layout.texts[0];
        let start = placed.rect.min + *corner + vec2(0.0, text.lines[0].baseline - em * 0.3);
        let mut rect = Rect::from_center_size(start - vec2(em * 0.65, 0.0), vec2(em, em) * 1.2);
        let summary = &self.document.reading()[text.range.clone()];
        if summary.is_empty() {
            let galley =
                ui.painter().layout_job(Face::new(Family::Sans, self.typography.em(0.74)).job(title, theme.muted));
            rect.max.x = start.x + galley.size().x + 6.0;
            ui.painter().galley(start - vec2(0.0, galley.size().y / 2.0), galley, theme.muted);
        }
        let response = ui.interact(rect, id.with(("fold", placed.index)), Sense::click());
        let name = format!(
            "{} {}",
            if is_closed { "Unfold" } else { "Fold" },
            if summary.is_empty() { title } else { summary }
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let sign = if is_closed { Icon::ChevronRight } else { Icon::ChevronDown };
        let color = if response.hovered() { theme.text } else { theme.muted };
        paint_icon(ui.painter(), start - vec2(em * 0.65, 0.0), sign, em * 0.85, color);
        paint_focus(ui, &response, 5.0);
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            self.toggle_fold(placed.index);
            ui.request_repaint();
        }
    }
}
