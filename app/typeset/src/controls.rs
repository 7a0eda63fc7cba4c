//! The controls that stand on a page, and that the window's chrome shares.

use egui::accesskit::Role;
use egui::{Color32, Context, Label, Painter, Pos2, Response, Sense, Stroke, StrokeKind, Ui, Widget, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::look::{Face, Family, Theme};

pub fn paint_icon(painter: &Painter, center: Pos2, icon: Icon, size: f32, color: Color32) {
    let galley = painter.layout_job(Face::new(Family::Icons, size).job(icon.unicode(), color));
    painter.galley(center - galley.size() / 2.0, galley, color);
}

/// The ring that shows where the keyboard is.
pub fn paint_focus(ui: &Ui, response: &Response, radius: f32) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, radius, Stroke::new(1.5, Theme::of(ui).accent), StrokeKind::Inside);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

/// Asks for a frame in every window.
pub fn wake(ctx: &Context) {
    let windows: Vec<_> = ctx.input(|input| input.raw.viewports.keys().copied().collect());
    for window in windows {
        ctx.request_repaint_of(window);
    }
}

pub struct IconButton<'a> {
    icon: Icon,
    name: &'a str,
    keys: Option<String>,
    side: f32,
    is_on: bool,
    is_hidden: bool,
}

impl<'a> IconButton<'a> {
    pub fn new(icon: Icon, name: &'a str) -> Self {
        Self { icon, name, keys: None, side: 28.0, is_on: false, is_hidden: false }
    }

    pub fn small(self) -> Self {
        Self { side: 22.0, ..self }
    }

    pub fn keys(self, keys: Option<String>) -> Self {
        Self { keys, ..self }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    /// It keeps its room, and shows when the keyboard reaches it.
    pub fn hidden(self, is_hidden: bool) -> Self {
        Self { is_hidden, ..self }
    }
}

impl Widget for IconButton<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let theme = Theme::of(ui);
        let (rect, response) = ui.allocate_exact_size(vec2(self.side, self.side), Sense::click());
        let info = || WidgetInfo {
            selected: self.is_on.then_some(true),
            ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.name)
        };
        response.widget_info(info);
        let is_open = egui::Popup::is_id_open(ui, egui::Popup::default_response_id(&response));
        let is_lit = response.hovered() || is_open;
        if is_lit {
            ui.painter().rect_filled(rect, 6.0, theme.wash);
        }
        if !self.is_hidden || is_lit || response.has_focus() {
            let resting = if is_lit { theme.text } else { theme.muted };
            let size = if self.side < 28.0 { 14.0 } else { 16.0 };
            paint_icon(ui.painter(), rect.center(), self.icon, size, if self.is_on { theme.accent } else { resting });
        }
        paint_focus(ui, &response, 6.0);
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.add(Label::new(Face::SMALL.job(self.name, theme.text)).extend());
                if let Some(keys) = &self.keys {
                    ui.add(Label::new(Face::SMALL.job(keys, theme.muted)).truncate());
                }
            });
        })
    }
}

/// With it, whatever would glide jumps.
pub fn set_reduces_motion(ctx: &Context, is_reduced: bool) {
    ctx.data_mut(|data| data.insert_temp(egui::Id::unique("reduces motion"), is_reduced));
    let usual = egui::Style::default();
    ctx.all_styles_mut(|style| {
        style.animation_time = if is_reduced { 0.0 } else { usual.animation_time };
        style.scroll_animation = if is_reduced { egui::style::ScrollAnimation::none() } else { usual.scroll_animation };
    });
}

pub(crate) fn reduces_motion(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(egui::Id::unique("reduces motion"))).unwrap_or(false)
}
