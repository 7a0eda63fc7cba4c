//! What can be done with a document's selection.

use egui::Ui;
use lucide_icons::Icon;
use mindle_notes::Place;
use mindle_sidecar::Id;

use super::Reading;
use crate::actions::UiAction;
use crate::panes::bubble::{COPY, HIGHLIGHT, NOTE, SUGGEST, offer};

pub fn show(ui: &Ui, reading: &Reading, focused_note: Option<Id>) -> Option<UiAction> {
    let Reading { view, page, .. } = reading;
    if reading.is_selecting() {
        return None;
    }
    let heights = ui.max_rect().y_range();
    if let Some((_, range)) = reading.removed_selection() {
        return offer(ui, &page.removed.rects(&range, heights).collect::<Vec<_>>(), &[NOTE, COPY]);
    }
    if let Some(chosen) = reading.region.chosen.filter(|_| !reading.has_selection()) {
        let rect = super::regions::on_screen(page, chosen).filter(|rect| ui.is_rect_visible(*rect))?;
        return offer(ui, &[rect], &[NOTE]);
    }
    let selection = reading.selection()?;
    let document = &view.document;
    let start = selection.start;
    let mut choices = Vec::new();
    let open_note = focused_note.and_then(|id| view.note(id)).filter(|note| note.annotation.is_open());
    match open_note.map(|note| note.place) {
        Some(Place::Orphaned) => choices.push((UiAction::Reattach, "Reattach", Icon::Link)),
        Some(Place::Passage { is_edited: true, .. }) => {
            choices.push((UiAction::Reattach, "Move note here", Icon::Link))
        }
        _ => {}
    }
    choices.push(HIGHLIGHT);
    choices.extend([NOTE, SUGGEST]);
    if view.why_not_editable().is_none() {
        choices.push((UiAction::EditSource, "Edit", Icon::Pencil));
    }
    let figure = page.sheet.figure_at(document, start).filter(|_| document.link_at(start).is_none());
    if figure.is_some_and(|figure| figure.can_zoom() && document.trimmed(figure.text.clone()) == selection) {
        choices.push((UiAction::OpenSelection, "Zoom", Icon::Maximize2));
    }
    choices.push(COPY);
    offer(ui, &page.sheet.rects(&selection, heights).collect::<Vec<_>>(), &choices)
}
