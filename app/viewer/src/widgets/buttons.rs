use egui::accesskit::Role;
use egui::{Color32, Response, Sense, StrokeKind, Ui, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Theme};

use super::{paint_focus, paint_icon};

pub struct Button<'a> {
    text: &'a str,
    icon: Option<Icon>,
    trailing: Option<Icon>,
    weight: Weight,
    color: Option<Color32>,
}

#[derive(PartialEq)]
enum Weight {
    Quiet,
    Outlined,
    Primary,
}

impl<'a> Button<'a> {
    pub fn quiet(text: &'a str) -> Self {
        Self { text, icon: None, trailing: None, weight: Weight::Quiet, color: None }
    }

    pub fn outlined(text: &'a str) -> Self {
        Self { weight: Weight::Outlined, ..Self::quiet(text) }
    }

    pub fn primary(text: &'a str) -> Self {
        Self { weight: Weight::Primary, ..Self::quiet(text) }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// After the words, as for a menu.
    pub fn trailing(self, icon: Icon) -> Self {
        Self { trailing: Some(icon), ..self }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    pub fn width(&self, ui: &Ui) -> f32 {
        self.lead() + self.galley(ui).size().x + self.trail()
    }

    fn lead(&self) -> f32 {
        self.padding() + if self.icon.is_some() { 19.0 } else { 0.0 }
    }

    fn trail(&self) -> f32 {
        self.padding() + if self.trailing.is_some() { 14.0 } else { 0.0 }
    }

    fn padding(&self) -> f32 {
        if self.weight == Weight::Quiet { 7.0 } else { 11.0 }
    }

    fn galley(&self, ui: &Ui) -> std::sync::Arc<egui::Galley> {
        ui.painter().layout_job(Face::UI.size(12.5).weight(510.0).job(self.text, Color32::PLACEHOLDER))
    }
}

impl Widget for Button<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (theme, galley, padding) = (Theme::of(ui), self.galley(ui), self.padding());
        let lead = self.lead();
        let (rect, response) =
            ui.allocate_exact_size(vec2(lead + galley.size().x + self.trail(), 26.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.text));

        let ink = match self.weight {
            Weight::Primary => {
                ui.painter().rect_filled(rect, 6.0, self.color.unwrap_or(theme.accent));
                theme.on_accent
            }
            Weight::Outlined => {
                ui.painter().rect(rect, 6.0, theme.raised, theme.line(), StrokeKind::Inside);
                self.color.unwrap_or(theme.text)
            }
            Weight::Quiet => self.color.unwrap_or(if response.hovered() { theme.text } else { theme.muted }),
        };
        if response.hovered() {
            ui.painter().rect_filled(rect, 6.0, theme.wash);
        }
        if let Some(icon) = self.icon {
            paint_icon(ui.painter(), pos2(rect.left() + padding + 7.0, rect.center().y), icon, 14.0, ink);
        }
        if let Some(icon) = self.trailing {
            paint_icon(ui.painter(), pos2(rect.right() - padding - 5.0, rect.center().y + 0.5), icon, 12.0, ink);
        }
        ui.painter().galley(pos2(rect.left() + lead, rect.center().y - galley.size().y / 2.0), galley, ink);
        let ring = if self.weight == Weight::Primary { rect.expand(3.0) } else { rect };
        paint_focus(ui, &response.clone().with_new_rect(ring), 7.0);
        response
    }
}
