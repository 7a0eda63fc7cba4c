//! Drawing the lines of a changed source text, with their numbers and signs.

use std::ops::Range;

use egui::accesskit::Role;
use egui::{Color32, Id, Painter, Sense, Ui, WidgetInfo, pos2};

use mindle_document::Side;

use super::{CodeChanges, DIGIT};
use crate::flow::{Mark, Placed, Sheet};
use crate::look::Theme;

/// How much of its ink a changed line's ground has, and a changed word's.
const LINE_STRENGTH: f32 = 0.09;
const WORD_STRENGTH: f32 = 0.2;

fn ink_of(theme: &Theme, side: Side) -> Color32 {
    if side == Side::Before { theme.danger } else { theme.success }
}

impl CodeChanges {
    /// `sheet` has the lines of one of the texts, and `marks` are ranges of that.
    pub fn show(&self, ui: &Ui, id: Id, side: Side, sheet: &Sheet, marks: &[Mark]) {
        let theme = self.typography.theme;
        let reading = self.documents[side].reading();
        for placed in sheet.blocks.iter().filter(|placed| ui.is_rect_visible(placed.rect)) {
            let row = self.rows.get(placed.index);
            let Some(cell) = &row.cells[side] else { continue };
            let mut sign = "";
            let mut ink = theme.muted.gamma_multiply(0.75);
            let edits = if side == Side::After { self.edits_in(&row) } else { Vec::new() };
            if let Some(run) = row.run {
                sign = if side == Side::Before { "−" } else { "+" };
                ink = if self.is_moved(run) && edits.is_empty() { theme.accent } else { ink_of(theme, side) };
                ui.painter().rect_filled(placed.rect, 0.0, theme.page.lerp_to_gamma(ink, LINE_STRENGTH));
            }
            if !cell.goes_on {
                self.paint_in_gutter(ui.painter(), placed, &cell.line.to_string(), 3.0, ink);
                self.paint_in_gutter(ui.painter(), placed, sign, 1.0, ink);
            }
            let is_near = |range: &Range<usize>| range.start <= cell.text.end && cell.text.start <= range.end;
            let mut own: Vec<_> = marks.iter().filter(|mark| is_near(&mark.range)).cloned().collect();
            // These let a highlight show through, so that a note does not hide what has changed.
            let words = row.run.and_then(|run| self.words.get(&run)).map_or(&[][..], |words| &words[side]);
            for range in words.iter().chain(edits.iter().map(|(range, _)| range)).filter(|range| is_near(range)) {
                own.push(Mark { range: range.clone(), fill: ink.gamma_multiply(WORD_STRENGTH), underline: None });
            }
            placed.paint_text(ui.painter(), reading, &own);
            let response = ui.interact(placed.rect, id.with((side, placed.index)), Sense::hover());
            let spoken = || format!("{}{sign} {}", cell.line, &reading[cell.text.clone()]);
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, spoken()));
            if row.run.is_some_and(|run| !self.is_moved(run)) {
                let what = if side == Side::Before { "Removed" } else { "Added" };
                ui.accesskit_node_builder(response.id, |node| node.set_description(what));
            }
        }
    }

    /// It ends `digits` before the line's text.
    fn paint_in_gutter(&self, painter: &Painter, placed: &Placed, text: &str, digits: f32, ink: Color32) {
        let face = self.face();
        let galley = painter.layout_job(face.job(text, ink));
        let Some(ascent) = galley.rows.first().and_then(|row| row.glyphs.first()).map(|glyph| glyph.pos.y) else {
            return;
        };
        let (corner, line) = &placed.layout.texts[0];
        let origin = placed.rect.min + *corner;
        let left = origin.x - digits * DIGIT * face.size - galley.size().x;
        painter.galley(pos2(left, origin.y + line.lines[0].baseline - ascent), galley, ink);
    }
}
