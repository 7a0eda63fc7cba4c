//! Comments and scripts: a small mark in the text, until it is opened.

use egui::text::LayoutJob;
use egui::{Context, Painter, StrokeKind, vec2};
use mindle_document::{Object, ObjectKind};

use super::{Flow, Placed};
use crate::look::{Face, Family};
use crate::text::Inset;

impl Flow {
    pub fn hidden_at(&self, offset: usize) -> Option<&Object> {
        self.document
            .objects(&(offset..offset + 1))
            .first()
            .filter(|object| matches!(object.kind, ObjectKind::Hidden(_)))
    }

    /// Does nothing unless `offset` is in something hidden.
    pub fn toggle_hidden(&mut self, offset: usize) {
        let Some(start) = self.hidden_at(offset).map(|object| object.text.start) else { return };
        if !self.opened.remove(&start) {
            self.opened.insert(start);
        }
        self.forget_layouts();
    }

    pub fn open_hidden(&mut self, offset: usize) {
        if self.hidden_at(offset).is_some_and(|object| !self.opened.contains(&object.text.start)) {
            self.toggle_hidden(offset);
        }
    }

    /// `None` if it is open, as it is while something in it has changed.
    pub(super) fn mark_inset(&self, ctx: &Context, object: &Object, name: &str) -> Option<Inset> {
        let has_changed = self.hunks_near(&object.text).1.iter().any(|hunk| {
            hunk.insertions.iter().any(|new| new.start < object.text.end && object.text.start < new.end)
                || hunk.deletions.iter().any(|old| object.text.start < old.at && old.at < object.text.end)
        });
        if has_changed || self.opened.contains(&object.text.start) {
            return None;
        }
        let label = ctx.fonts_mut(|fonts| fonts.layout_job(self.mark_label(name)));
        let size = vec2(label.size().x + self.typography.em(0.8), self.typography.em(0.95));
        Some(Inset { size, depth: self.typography.em(0.18), is_display: false })
    }

    pub(super) fn paint_hidden_marks(&self, painter: &Painter, placed: &Placed) {
        let theme = self.typography.theme;
        if self.document.objects(&self.document.blocks()[placed.index].text).is_empty() {
            return;
        }
        for (origin, text) in placed.texts() {
            for (range, rect) in text.insets() {
                let Some(Object { kind: ObjectKind::Hidden(name), .. }) = self.hidden_at(range.start) else { continue };
                let rect = rect.translate(origin.to_vec2()).shrink2(vec2(1.0, 0.0));
                painter.rect_stroke(rect, 5.0, theme.line(), StrokeKind::Inside);
                let label = painter.layout_job(self.mark_label(name));
                painter.galley(rect.center() - label.size() / 2.0, label, theme.muted);
            }
        }
    }

    fn mark_label(&self, name: &str) -> LayoutJob {
        Face::new(Family::Sans, self.typography.em(0.6)).job(format!("{name}…"), self.typography.theme.muted)
    }
}
