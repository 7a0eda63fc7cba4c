//! Answers that are one key or one click, which an agent offers with its question.

use egui::accesskit::Role;
use egui::{Align, CursorIcon, Layout, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2};
use mindle_notes::{Change, MessageBody, open_choices};
use mindle_sidecar::Annotation;
use mindle_typeset::look::{Face, Theme};

use super::FileContext;
use crate::widgets::{label, paint_focus, wrapped};

pub fn show(ui: &mut Ui, file: FileContext<'_>, note: &Annotation, is_held: bool) {
    if let Some(index) = offer(ui, &open_choices(note)) {
        choose(file, note, index, is_held);
    }
}

/// Returns whether the note has such a choice.
pub fn choose(file: FileContext<'_>, note: &Annotation, index: usize, is_held: bool) -> bool {
    let Some(&choice) = open_choices(note).get(index) else { return false };
    // By the question's id, so that a second click before the first is stored adds nothing.
    let message = note.thread.last().map_or(note.id, |question| question.id).derived();
    file.change(note.id, Change::Reply { message, text: MessageBody { is_held, ..choice.into() } });
    true
}

/// Each with its digit. Returns the one that was clicked.
fn offer(ui: &mut Ui, choices: &[&str]) -> Option<usize> {
    let theme = Theme::of(ui);
    let mut clicked = None;
    for (index, choice) in choices.iter().enumerate() {
        let ground = ui.painter().add(egui::Shape::Noop);
        let inner = ui.available_rect_before_wrap().shrink2(vec2(9.0, 0.0)).translate(vec2(0.0, 4.0));
        let inside = &mut ui.new_child(UiBuilder::new().max_rect(inner).layout(Layout::left_to_right(Align::Min)));
        label(inside, &(index + 1).to_string(), Face::STRONG.size(13.0), theme.accent);
        inside.vertical(|ui| wrapped(ui, choice, Face::UI, theme.text));
        let size = vec2(ui.available_width(), inside.min_rect().height() + 8.0);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Answer {choice}")));
        let fill = if response.hovered() { theme.wash } else { theme.raised };
        ui.painter().set(ground, egui::epaint::RectShape::new(rect, 6.0, fill, theme.line(), StrokeKind::Inside));
        paint_focus(ui, &response, 6.0);
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            clicked = Some(index);
        }
    }
    clicked
}
