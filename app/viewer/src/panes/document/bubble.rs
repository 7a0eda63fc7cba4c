//! The small bar that offers what can be done with a selection.

use egui::{Align2, Area, Rect, Ui, pos2};
use lucide_icons::Icon;
use mindle_notes::Place;
use mindle_sidecar::Id;
use mindle_typeset::look::Theme;

use super::Reading;
use crate::actions::UiAction;
use crate::widgets::{Button, IconButton, floating};

type Choice = (UiAction, &'static str, Icon);

const NOTE: Choice = (UiAction::Note, "Note", Icon::MessageSquarePlus);
const COPY: Choice = (UiAction::Copy, "Copy", Icon::Copy);

pub fn show(ui: &Ui, reading: &Reading, focused_note: Option<Id>) -> Option<UiAction> {
    let Reading { view, page, .. } = reading;
    if reading.is_selecting() {
        return None;
    }
    let heights = ui.max_rect().y_range();
    if let Some((_, range)) = reading.removed_selection() {
        return offer(ui, &page.removed.rects(&range, heights).collect::<Vec<_>>(), &[NOTE, COPY]);
    }
    let selection = reading.selection()?;
    let (document, start) = (&view.document, selection.start);
    let mut choices = Vec::new();
    let open_note = focused_note.and_then(|id| view.note(id)).filter(|note| note.annotation.is_open());
    match open_note.map(|note| note.place) {
        Some(Place::Orphaned) => choices.push((UiAction::Reattach, "Reattach", Icon::Link)),
        Some(Place::Passage { is_edited: true, .. }) => {
            choices.push((UiAction::Reattach, "Move note here", Icon::Link))
        }
        _ => {}
    }
    choices.push((UiAction::Highlight, "Highlight", Icon::Highlighter));
    choices.extend([NOTE, (UiAction::Suggest, "Suggest", Icon::Replace)]);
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

/// `rects` are the selection's.
fn offer(ui: &Ui, rects: &[Rect], choices: &[Choice]) -> Option<UiAction> {
    let (theme, viewport) = (Theme::of(ui), ui.max_rect());
    let (first, last) = (rects.first()?, rects.last()?);
    let (pivot, position) = match first.top() - viewport.top() {
        48.0.. => (Align2::CENTER_BOTTOM, pos2(first.center().x, first.top() - 6.0)),
        _ => (Align2::CENTER_TOP, pos2(last.center().x, last.bottom() + 6.0)),
    };
    let mut chosen = None;
    let names: Vec<_> = choices.iter().map(|(_, name, _)| name).collect();
    let area = Area::new(ui.scope_id().with(("bubble", names))).pivot(pivot).fixed_pos(position);
    area.constrain_to(viewport.shrink(6.0)).show(ui, |ui| {
        floating(theme, 3).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                for &(action, name, icon) in choices {
                    // In a narrow page, the icons must do.
                    let is_roomy = viewport.width() > 86.0 * choices.len() as f32;
                    let button = if is_roomy {
                        ui.add(Button::quiet(name).icon(icon).color(theme.text))
                            .on_hover_text(action.keys().unwrap_or_default())
                    } else {
                        ui.add(IconButton::new(icon, name).keys(action.keys()))
                    };
                    if button.clicked() {
                        chosen = Some(action);
                    }
                }
            });
        });
    });
    chosen
}
