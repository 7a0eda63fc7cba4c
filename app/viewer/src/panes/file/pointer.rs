//! What a click does on the page.

use egui::accesskit::Role;
use egui::{Context, CursorIcon, Pos2, Response, Sense, Ui, WidgetInfo};
use mindle_library::FileView;
use mindle_sidecar::Id;
use mindle_typeset::media::Source;

use super::body::Body;
use super::passages::Passage;
use super::text::Text;
use super::{paper_links, regions};
use crate::intent::Intent;
use crate::panes::notes::FileNotes;
use crate::widgets::show_address;

/// A click on a highlight focuses its card; another goes on to the next note there, or to the link under it.
///
/// Returns the note that has the focus afterwards, and where to go. `offset` is of the character that was clicked.
pub fn click(
    ctx: &Context,
    position: Pos2,
    offset: Option<usize>,
    text: &mut Text,
    (view, notes): (&std::sync::Arc<FileView>, &FileNotes),
    focused: Option<Id>,
) -> (Option<Id>, Option<Intent>) {
    if let Some(intent) = paper_links::click(view, &text.body, position) {
        return (focused, Some(intent));
    }
    let (side, _) = text.selection.whole();
    let is_here = |passage: &&Passage| {
        let is_shown = view.note(passage.id).is_some_and(|note| notes.shows(view, note));
        passage.side == side && offset.is_some_and(|offset| passage.range.contains(&offset)) && is_shown
    };
    let covering: Vec<_> = text.of_notes.iter().rev().filter(is_here).map(|passage| passage.id).collect();
    if covering.is_empty()
        && let Some(id) = regions::note_at(view, &text.body, notes, position)
    {
        return (Some(id), None);
    }
    let next = covering.iter().position(|&id| Some(id) == focused).map_or(0, |index| index + 1);
    let focus = covering.get(next).or(covering.first()).copied();
    let Some(offset) = offset.filter(|_| side == text.body.shape.side) else { return (focus, None) };
    let document = text.body.document(side).clone();
    let figure = text.body.flow().and_then(|_| text.body.sheet().figure_at(&document, offset)).cloned();
    if let Some(figure) = figure.as_ref().filter(|figure| figure.is_unasked()) {
        figure.slot.fetch(ctx);
        return (focused, None);
    }
    if let Some(flow) = text.body.flow_mut() {
        flow.toggle_hidden(offset);
    }
    if next == covering.len()
        && let Some(link) = document.link_at(offset)
    {
        return (focused, Some(Intent::FollowLink(view.clone(), link.into_owned())));
    }
    if covering.is_empty() {
        text.selection.set(side, figure.map_or(offset..offset, |figure| figure.text));
        if let Some(flow) = text.body.flow_mut() {
            flow.toggle_fold(document.block_at(offset));
        }
    }
    (focus, None)
}

/// Returns the block of the task whose box was clicked.
pub fn show_task_boxes(ui: &Ui, body: &Body) -> Option<usize> {
    let flow = body.flow()?;
    let mut clicked = None;
    for placed in body.sheets.after.blocks.iter().filter(|placed| ui.is_rect_visible(placed.rect)) {
        let Some((rect, is_checked)) = flow.task_box(placed) else { continue };
        let response = ui.interact(rect, ui.scope_id().with(("task", placed.index)), Sense::CLICK);
        let words = &flow.document.reading()[flow.document.blocks()[placed.index].text.clone()];
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_checked, format!("Done: {words}")));
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = Some(placed.index);
        }
    }
    clicked
}

/// A link's words can claim anything, so its target shows in the corner as it does in a browser.
pub fn show_link_target(ui: &Ui, response: &Response, Text { body, selection, .. }: &Text) {
    let Some(flow) = body.flow().filter(|_| !selection.is_held()) else { return };
    let Some(offset) = response.hover_pos().and_then(|pointer| body.sheet().hit(pointer).1) else { return };
    if flow.hidden_at(offset).is_some() {
        ui.set_cursor_icon(CursorIcon::PointingHand);
    }
    let unasked = body.sheet().figure_at(&flow.document, offset).filter(|figure| figure.is_unasked());
    let link = match unasked.map(|figure| &figure.slot.source) {
        Some(Source::Web(url)) => Some(format!("Click to load {url}").into()),
        _ => flow.document.link_at(offset),
    };
    let Some(link) = link else { return };
    ui.set_cursor_icon(CursorIcon::PointingHand);
    show_address(ui, response, &link);
}
