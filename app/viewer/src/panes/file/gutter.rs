//! The numbers beside lines of code: they select whole lines, and have a button that starts a note.

use egui::accesskit::Role;
use egui::{CursorIcon, Pos2, Rect, Response, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use mindle_document::Side;
use mindle_typeset::flow::Placed;
use mindle_typeset::look::Theme;

use super::body::{Body, Kind};
use super::text::Text;
use crate::widgets::paint_icon;

const PLUS_SIZE: f32 = 16.0;

fn row_at(body: &Body, pointer: Pos2) -> Option<(Side, &Placed)> {
    let in_sheet = |side: Side| Some((side, body.sheets[side].blocks.iter().find(|own| own.rect.contains(pointer))?));
    Side::BOTH.into_iter().filter(|_| body.flow().is_none()).find_map(in_sheet)
}

pub fn is_on_number(body: &Body, pointer: Pos2) -> bool {
    row_at(body, pointer).is_some_and(|(_, row)| pointer.x < row.rect.left() + row.layout.indent - PLUS_SIZE)
}

/// On the row under the pointer. Returns whether it was clicked, and then that row is selected unless it was in the selection.
pub fn show_plus(ui: &Ui, page: &Response, text: &mut Text) -> bool {
    let pointer =
        ui.input(|input| input.pointer.hover_pos()).filter(|_| page.contains_pointer() && !text.selection.is_held());
    let (Kind::Rows(code), Some((side, row))) = (&text.body.kind, pointer.and_then(|at| row_at(&text.body, at))) else {
        return false;
    };
    let Some(line) = code.rows.get(row.index).cells[side].take().map(|cell| cell.text) else { return false };
    if text.body.document(side).trimmed(line.clone()).is_empty() {
        return false;
    }
    let middle =
        pos2(row.rect.left() + row.layout.indent - PLUS_SIZE / 2.0 - 2.0, row.rect.top() + code.line_height() / 2.0);
    let (theme, rect) = (Theme::of(ui), Rect::from_center_size(middle, vec2(PLUS_SIZE, PLUS_SIZE)));
    let response = ui.interact(rect, page.id.with("plus"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Add a note on this line"));
    ui.painter().rect_filled(rect, 4.0, theme.accent);
    paint_icon(ui.painter(), middle, Icon::Plus, 12.0, theme.page);
    let is_clicked = response.on_hover_cursor(CursorIcon::PointingHand).clicked();
    let is_selected = text
        .selection
        .get(&text.body)
        .is_some_and(|(own, range)| own == side && range.start < line.end && line.start < range.end);
    if is_clicked && !is_selected {
        text.selection.set(side, line);
    }
    is_clicked
}
