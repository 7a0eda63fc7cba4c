//! What a click does on the page.

use egui::accesskit::Role;
use egui::{Align2, Context, CursorIcon, Pos2, Response, Sense, StrokeKind, Ui, WidgetInfo, vec2};
use mindle_notes::Note;
use mindle_sidecar::Id;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::media::Source;

use super::{Reading, paper_links, regions};
use crate::intent::Intent;
use crate::panes::notes::NotesPanel;

/// On a PDF's link, or else on a region where no words have a note of their own.
pub fn click_on_paper(at: Pos2, offset: Option<usize>, reading: &Reading, notes: &mut NotesPanel) -> Option<Intent> {
    let view = &reading.view;
    view.pdf.as_ref()?;
    if let Some(intent) = paper_links::click(reading, at) {
        return Some(intent);
    }
    let is_on_words = |note: Note<'_>| note.reading().zip(offset).is_some_and(|(range, at)| range.contains(&at));
    if view.notes().any(|note| is_on_words(note) && view.region_of(note).is_none() && notes.shows(view, note)) {
        return None;
    }
    notes.attention.focus(Some(regions::note_at(reading, notes, at)?));
    Some(Intent::ShowNotes)
}

/// A click on a highlight focuses its card; another goes on to the next note there, or to the link under it.
pub fn click(ctx: &Context, offset: Option<usize>, reading: &mut Reading, notes: &mut NotesPanel) -> Option<Intent> {
    let Reading { view, page, selector, .. } = reading;
    let Some(offset) = offset else {
        notes.attention.focus(None);
        return None;
    };
    let figure = page.sheet.figure_at(&view.document, offset);
    if let Some(figure) = figure.filter(|figure| figure.is_unasked()) {
        figure.slot.fetch(ctx);
        return None;
    }
    page.flow.toggle_hidden(offset);
    let mut covering: Vec<Id> = Vec::new();
    for note in view.notes().rev() {
        let is_here = note.reading().is_some_and(|range| range.contains(&offset)) && view.region_of(note).is_none();
        if is_here && notes.shows(view, note) {
            covering.push(note.annotation.id);
        }
    }
    let next = covering.iter().position(|&id| Some(id) == notes.attention.focused).map_or(0, |index| index + 1);
    if next == covering.len()
        && let Some(link) = view.document.link_at(offset)
    {
        return Some(Intent::FollowLink(link.into_owned()));
    }
    if covering.is_empty() {
        selector.set(figure.map_or(offset..offset, |figure| figure.text.clone()));
        page.flow.toggle_fold(view.document.block_at(offset));
        notes.attention.focus(None);
        return None;
    }
    notes.attention.focus(Some(covering[next % covering.len()]));
    Some(Intent::ShowNotes)
}

/// Returns the block of the task whose box was clicked.
pub fn show_task_boxes(ui: &Ui, Reading { view, page, .. }: &Reading) -> Option<usize> {
    let mut clicked = None;
    for placed in page.sheet.blocks.iter().filter(|placed| ui.is_rect_visible(placed.rect)) {
        let Some((rect, is_checked)) = page.flow.task_box(placed) else { continue };
        let response = ui.interact(rect, ui.scope_id().with(("task", placed.index)), Sense::CLICK);
        let words = &view.document.reading()[view.document.blocks()[placed.index].text.clone()];
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_checked, format!("Done: {words}")));
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = Some(placed.index);
        }
    }
    clicked
}

/// A link's words can claim anything, so its target shows in the corner as it does in a browser.
pub fn show_link_target(ui: &Ui, response: &Response, Reading { view, page, selector, .. }: &Reading) {
    if selector.is_held() {
        return;
    }
    let Some(offset) = response.hover_pos().and_then(|pointer| page.sheet.hit(pointer).1) else { return };
    if page.flow.hidden_at(offset).is_some() {
        ui.set_cursor_icon(CursorIcon::PointingHand);
    }
    let unasked = page.sheet.figure_at(&view.document, offset).filter(|figure| figure.is_unasked());
    let link = match unasked.map(|figure| &figure.slot.source) {
        Some(Source::Web(url)) => Some(format!("Click to load {url}").into()),
        _ => view.document.link_at(offset),
    };
    let Some(link) = link else { return };
    ui.set_cursor_icon(CursorIcon::PointingHand);
    show_address(ui, response, &link);
}

pub fn show_address(ui: &Ui, response: &Response, address: &str) {
    let theme = Theme::of(ui);
    let mut job = Face::SMALL.job(address, theme.muted);
    job.wrap = egui::text::TextWrapping::truncate_at_width(response.rect.width() * 0.7);
    let galley = ui.painter().layout_job(job);
    let rect = Align2::LEFT_BOTTOM.align_size_within_rect(galley.size(), response.rect.shrink(12.0));
    ui.painter().rect(rect.expand2(vec2(7.0, 4.0)), 5.0, theme.raised, theme.line(), StrokeKind::Inside);
    ui.painter().galley(rect.min, galley, theme.muted);
}
