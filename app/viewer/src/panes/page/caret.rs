//! A caret that the arrows move through the page, to select with. Without one they scroll.

use egui::{Rangef, Rect, Stroke, Ui, pos2, vec2};
use mindle_typeset::flow::Sheet;
use mindle_typeset::look::Theme;

use super::{Aim, Page};
use crate::panes::keys::{Step, Unit};

impl Page {
    pub fn toggle_caret(&mut self) {
        self.has_caret ^= true;
        if self.has_caret {
            self.place_caret_in_view();
        }
    }

    /// With nothing selected and no click in view, it goes to the current change, or else to the first line in view.
    pub(super) fn place_caret_in_view(&mut self) -> Option<()> {
        let index = self.current_file()?;
        let top = self.top_offset(index);
        let text = self.files.all[index].text.as_mut()?;
        let own_side = text.body.shape.side;
        let top = text.body.as_shown(own_side, top..top).start;
        let (_, range) = text.selection.whole();
        if range.is_empty()
            && !(top.max(usize::from(!self.is_editing))..=text.body.sheet().range().end).contains(&range.start)
        {
            let (side, range) = text.stops.passage(&text.body).unwrap_or((own_side, top..top));
            text.selection.set(side, range.start..range.start);
        }
        Some(())
    }

    /// Moves the selection's free end, and with it the other unless the step extends.
    pub(super) fn take_step(&mut self, step: Step) -> Option<()> {
        if !self.has_caret {
            self.place_caret_in_view();
        }
        let index = self.current_file()?;
        let file = &mut self.files.all[index];
        let text = file.text.as_mut()?;
        let (side, before) = text.selection.whole();
        let from = |offset| match step.unit {
            Unit::Line => on_next_line(&text.body.sheets[side], offset, step.is_forward)
                .unwrap_or_else(|| Step { unit: Unit::Word, ..step }.from(text.body.document(side), offset)),
            _ => step.from(text.body.document(side), offset),
        };
        let mut end = text.selection.extend(&text.body, from);
        if !step.extends {
            // A selection gives way to a caret at the end that the key points to.
            end = if before.is_empty() {
                end
            } else if step.is_forward {
                before.end
            } else {
                before.start
            };
            text.selection.set(side, end..end);
        }
        let (units, end) = (text.body.units_of(side, &text.selection.whole().1), text.body.as_in_file(side, end..end));
        file.open(units);
        self.aim_at(index, Aim::Reveal(side, end));
        Some(())
    }

    pub(super) fn paint_caret(&self, ui: &Ui) -> Option<()> {
        let text = self.file()?.shown_text().filter(|text| self.has_caret && !text.has_selection())?;
        let (side, range) = text.selection.whole();
        let caret = rect_of_caret(&text.body.sheets[side], range.start)?;
        ui.painter().vline(caret.left(), caret.y_range(), Stroke::new(2.0, Theme::of(ui).accent));
        Some(())
    }
}

/// It has no width. At the end of a line it stands after the last letter.
fn rect_of_caret(sheet: &Sheet, offset: usize) -> Option<Rect> {
    let first = |range| sheet.rects(&range, Rangef::EVERYTHING).next();
    let before_letter = first(offset..offset + 1).map(|rect| rect.with_max_x(rect.left()));
    before_letter.or_else(|| first(offset.checked_sub(1)?..offset).map(|rect| rect.with_min_x(rect.right())))
}

/// What stands right above or below a place, across the gap between two blocks too.
fn on_next_line(sheet: &Sheet, offset: usize, is_forward: bool) -> Option<usize> {
    let caret = rect_of_caret(sheet, offset)?;
    let (edge, way) = if is_forward { (caret.bottom(), 1.0) } else { (caret.top(), -1.0) };
    let probes = (1..20u8).map(|step| pos2(caret.left(), edge) + vec2(0.0, way * 8.0 * f32::from(step)));
    probes.map(|probe| (probe, sheet.hit(probe).0)).find_map(|(probe, found)| {
        let line = rect_of_caret(sheet, found)?.y_range();
        (line.contains(probe.y) && !line.contains(caret.center().y)).then_some(found)
    })
}
