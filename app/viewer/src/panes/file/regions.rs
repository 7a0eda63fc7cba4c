//! Dragging a rectangle over a figure, a table or a scan, and showing those that have notes.

use egui::{CursorIcon, Pos2, Rect, Response, Stroke, StrokeKind, Ui};
use mindle_library::FileView;
use mindle_pdf::Area;
use mindle_sidecar::Id;

use super::body::Body;
use crate::panes::notes::{FileNotes, region_of};
use crate::shared::Shared;

/// A drag that is smaller either way is a slip of the hand.
const MIN_SIDE: f32 = 6.0;

#[derive(Default)]
pub struct RegionSelector {
    /// With its page.
    pub chosen: Option<(usize, Area)>,
    /// Where the button went down, while it is held.
    corner: Option<(usize, [f32; 2])>,
}

impl RegionSelector {
    pub fn is_held(&self) -> bool {
        self.corner.is_some()
    }

    /// Returns whether the pointer is drawing a region, and so selects no text.
    pub fn track(&mut self, ui: &Ui, response: &Response, body: &Body) -> bool {
        let Some(pdf) = body.flow().and_then(|flow| flow.base.pdf.as_ref()) else { return false };
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let under = response.hover_pos().and_then(|position| {
            let paper = body.papers().find(|paper| paper.rect.contains(position))?;
            Some((paper.page, paper.point_at(position)))
        });
        let is_for_region = |(page, point): &(usize, [f32; 2])| {
            modifiers.alt || (!modifiers.shift && !is_at_text(&pdf.pages()[*page], *point))
        };
        let start = under.filter(is_for_region);
        if pointer.primary_pressed() && response.hovered() {
            *self = Self { chosen: None, corner: start };
        }
        if self.is_held() || (start.is_some() && !pointer.any_down()) {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        let Some((index, corner)) = self.corner else { return false };
        if let Some((paper, position)) = body.papers().find(|paper| paper.page == index).zip(pointer.interact_pos()) {
            let rect = Rect::from_two_pos(corner.into(), paper.point_at(position).into());
            let is_meant = rect.size().min_elem() * paper.scale >= MIN_SIDE;
            self.chosen = is_meant.then_some((index, [rect.left(), rect.top(), rect.right(), rect.bottom()]));
        }
        if !pointer.primary_down() {
            self.corner = None;
        }
        self.chosen.is_some()
    }
}

/// On a line, or in the page's margin beside a long one, from where people also start to select.
fn is_at_text(page: &mindle_pdf::Page, [x, y]: [f32; 2]) -> bool {
    // Further in, what lies beside a line is the other column, where a figure may stand.
    let margin =
        page.lines.iter().map(|line| line.area()[0].min(page.size[0] - line.area()[2])).fold(f32::MAX, f32::min);
    let is_in_margin = x < margin || x > page.size[0] - margin;
    page.lines.iter().any(|line| {
        let [across, down] = line.distance_to([x, y, x, y]);
        down <= 3.0 && across <= if is_in_margin && line.letters.len() >= 25 { 50.0 } else { 8.0 }
    })
}

pub fn on_screen(body: &Body, (index, area): (usize, Area)) -> Option<Rect> {
    Some(body.papers().find(|paper| paper.page == index)?.rect_of(area))
}

/// The notes and the drafts whose regions are in view.
fn shown(view: &FileView, body: &Body, notes: &FileNotes) -> Vec<(Id, Rect)> {
    if view.pdf.is_none() {
        return Vec::new();
    }
    let rect_of = |id| Some((id, on_screen(body, region_of(view, &notes.cards.drafts, id)?)?));
    notes.cards(view, false, 0..usize::MAX).into_iter().filter_map(|(id, _)| rect_of(id)).collect()
}

pub fn note_at(view: &FileView, body: &Body, notes: &FileNotes, position: Pos2) -> Option<Id> {
    let covering = shown(view, body, notes).into_iter().filter(|(_, rect)| rect.expand(3.0).contains(position));
    covering.min_by(|(_, one), (_, other)| one.area().total_cmp(&other.area())).map(|(id, _)| id)
}

pub fn paint(ui: &Ui, view: &FileView, body: &Body, chosen: Option<(usize, Area)>, notes: &FileNotes, shared: &Shared) {
    let frame = |rect, color: egui::Color32, width| {
        ui.painter().rect(rect, 3.0, color.gamma_multiply(0.08), Stroke::new(width, color), StrokeKind::Outside);
    };
    for (id, rect) in shown(view, body, notes) {
        let alias = view.note(id).map_or(shared.me().alias, |note| note.annotation.alias().to_owned());
        frame(rect, shared.color_of(view, &alias), if notes.attention.focused == Some(id) { 2.5 } else { 1.5 });
    }
    if let Some(rect) = chosen.and_then(|chosen| on_screen(body, chosen)) {
        frame(rect, shared.theme.on_paper().accent, 1.5);
    }
}

#[cfg(test)]
mod tests {
    use mindle_pdf::{Letter, Line, Page};

    use super::*;

    #[test]
    fn beside_a_line_only_the_pages_margin_starts_a_selection_and_the_other_column_does_not() {
        let letter = |index: u8| Letter {
            start: index.into(),
            left: 72.0 + 5.0 * f32::from(index),
            right: 77.0 + 5.0 * f32::from(index),
        };
        let line = Line { top: 100.0, bottom: 110.0, letters: (0..44).map(letter).collect(), end: 44 };
        let left_column = Page { size: [612.0, 792.0], text: "x".repeat(44), lines: vec![line] };

        assert!(is_at_text(&left_column, [42.0, 105.0]));
        assert!(!is_at_text(&left_column, [322.0, 105.0]));
    }
}
