//! The small bar that offers what can be done with a selection.

use egui::{Align2, Area, Ui, pos2};
use lucide_icons::Icon;
use mindle_notes::Place;
use mindle_sidecar::Id;
use mindle_typeset::look::Theme;

use super::Reading;
use crate::actions::UiAction;
use crate::widgets::{Button, floating};

pub fn show(ui: &Ui, reading: &Reading, focused_note: Option<Id>) -> Option<UiAction> {
    let Reading { view, page, selector, .. } = reading;
    if selector.is_held() {
        return None;
    }
    let selection = reading.selection()?;
    let theme = Theme::of(ui);
    let viewport = ui.max_rect();
    let rects: Vec<_> = page.sheet.rects(&selection, viewport.y_range()).collect();
    let (first, last) = (rects.first()?, rects.last()?);
    let (pivot, position) = match first.top() - viewport.top() {
        48.0.. => (Align2::CENTER_BOTTOM, pos2(first.center().x, first.top() - 6.0)),
        _ => (Align2::CENTER_TOP, pos2(last.center().x, last.bottom() + 6.0)),
    };
    let is_orphan_focused =
        focused_note.and_then(|id| view.note(id)).is_some_and(|note| *note.place == Place::Orphaned);
    let (document, start) = (&view.document, selection.start);
    let figure = page.sheet.figure_at(document, start).filter(|_| document.link_at(start).is_none());
    let can_zoom = figure.is_some_and(|figure| figure.can_zoom() && document.trimmed(figure.text.clone()) == selection);
    let choices = [
        is_orphan_focused.then_some((UiAction::Reattach, "Reattach", Icon::Link)),
        Some((UiAction::Highlight, "Highlight", Icon::Highlighter)),
        Some((UiAction::Note, "Note", Icon::MessageSquarePlus)),
        Some((UiAction::Suggest, "Suggest", Icon::Replace)),
        can_zoom.then_some((UiAction::OpenSelection, "Zoom", Icon::Maximize2)),
        Some((UiAction::Copy, "Copy", Icon::Copy)),
    ];

    let mut chosen = None;
    let area = Area::new(ui.scope_id().with(("bubble", is_orphan_focused, can_zoom))).pivot(pivot).fixed_pos(position);
    area.constrain_to(viewport.shrink(6.0)).show(ui, |ui| {
        floating(theme, 3).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                for (action, name, icon) in choices.into_iter().flatten() {
                    let button = ui.add(Button::quiet(name).icon(icon).color(theme.text));
                    if button.on_hover_text(action.keys().unwrap_or_default()).clicked() {
                        chosen = Some(action);
                    }
                }
            });
        });
    });
    chosen
}
