use egui::accesskit::Role;
use egui::{Color32, Frame, Label, Response, Sense, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Family, Theme};
use mindle_typeset::text::{Look, Paragraph, TextLayout};

use super::IconButton;

/// One line, cut with an ellipsis if it does not fit.
pub fn label(ui: &mut Ui, text: &str, face: Face, color: Color32) -> Response {
    ui.add(Label::new(face.job(text, color)).truncate())
}

pub fn wrapped(ui: &mut Ui, text: &str, face: Face, color: Color32) -> Response {
    excerpt(ui, text, Look::plain(face, color), usize::MAX)
}

/// Someone's words, in any script, cut with an ellipsis after `max_lines`.
pub fn excerpt(ui: &mut Ui, text: &str, look: Look, max_lines: usize) -> Response {
    let width = ui.available_width();
    let (shown, layout) = cut_to_fit(ui, text, look, width, max_lines);
    let (rect, response) = ui.allocate_exact_size(vec2(width, layout.size.y), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &shown));
    layout.paint(ui.painter(), rect.min, &shown);
    response
}

/// Returns what is left of the text, and its layout.
pub(super) fn cut_to_fit(ui: &Ui, text: &str, look: Look, width: f32, max_lines: usize) -> (String, TextLayout) {
    let line_height = (look.face.size * 1.42).round();
    let align =
        Some(ui.layout().horizontal_align()).filter(|align| *align == egui::Align::Center && ui.layout().is_vertical());
    let lay_out =
        |text: &str| TextLayout::new(ui, &Paragraph { align, ..Paragraph::plain(text, look, line_height) }, width);
    let mut shown = text[..text.floor_char_boundary(max_lines.saturating_mul(400))].to_owned();
    let mut layout = lay_out(&shown);
    if layout.lines.len() > max_lines {
        let last = &layout.lines[max_lines - 1];
        let end = shown[..last.range.end].char_indices().nth_back(1).map_or(0, |(at, _)| at);
        shown = format!("{}…", shown[..end].trim_end());
        layout = lay_out(&shown);
    }
    (shown, layout)
}

/// An agent's tag.
pub fn chip(ui: &mut Ui, tag: &str) -> Response {
    let theme = Theme::of(ui);
    badge(ui, tag, Face::new(Family::Mono, 10.5), [theme.muted, theme.wash], vec2(5.0, 4.0))
}

pub fn pill(ui: &mut Ui, text: &str, ink: Color32) -> Response {
    badge(ui, text, Face::SMALL.weight(520.0), [ink, ink.gamma_multiply(0.11)], vec2(8.0, 9.0))
}

/// `shape` is the padding and the radius.
fn badge(ui: &mut Ui, text: &str, face: Face, [ink, fill]: [Color32; 2], shape: Vec2) -> Response {
    let mut job = face.job(text, ink);
    job.wrap = egui::text::TextWrapping::truncate_at_width(170.0);
    let galley = ui.painter().layout_job(job);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 2.0 * shape.x, 18.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    ui.painter().rect_filled(rect, shape.y, fill);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    response
}

/// Text to be pasted elsewhere, with a button that copies it.
pub fn copyable(ui: &mut Ui, text: &str) {
    let theme = Theme::of(ui);
    let id = ui.scope_id().with("copied");
    Frame::new().fill(theme.wash).corner_radius(6).inner_margin(6).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            let words = |ui: &mut Ui| {
                Frame::new().inner_margin(3).show(ui, |ui| wrapped(ui, text, Face::new(Family::Mono, 11.5), theme.text))
            };
            ui.allocate_ui(vec2(ui.available_width() - 28.0, 0.0), words);
            let is_copied = ui.data(|data| data.get_temp(id)) == Some(id.with(text));
            if ui.add(IconButton::new(if is_copied { Icon::Check } else { Icon::Copy }, "Copy").small()).clicked() {
                ui.copy_text(text.to_owned());
                ui.data_mut(|data| data.insert_temp(id, id.with(text)));
            }
        });
    });
}
