use std::ops::Range;

use egui::accesskit::Role;
use egui::{Color32, Popup, PopupCloseBehavior, Response, Sense, Ui, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::text::Look;

use super::labels::cut_to_fit;
use super::{label, paint_focus, paint_icon};

pub const ITEM_HEIGHT: f32 = 26.0;

/// The menu that `button` opens. It stays open until an item calls `ui.close()`.
pub fn menu(button: &Response, width: f32, items: impl FnOnce(&mut Ui)) {
    show(Popup::menu(button).gap(4.0), width, items);
}

/// The same, for an owner that must know whether it is the one that is open.
pub fn menu_with_id(button: &Response, id: egui::Id, width: f32, items: impl FnOnce(&mut Ui)) {
    show(Popup::menu(button).id(id).gap(4.0), width, items);
}

/// The same at the pointer, from the frame in which it `opens`.
pub fn context_menu(owner: &Response, opens: bool, width: f32, items: impl FnOnce(&mut Ui)) {
    let popup = Popup::context_menu(owner).id(owner.id.with("context menu"));
    show(popup.open_memory(opens.then_some(egui::SetOpenCommand::Bool(true))), width, items);
}

fn show(popup: Popup<'_>, width: f32, items: impl FnOnce(&mut Ui)) {
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.content_rect().height() - 80.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, items);
    });
}

pub fn menu_heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.add_space(8.0);
        label(ui, text, Face::SMALL.weight(560.0), Theme::of(ui).muted);
    });
    ui.add_space(3.0);
}

pub fn menu_rule(ui: &mut Ui) {
    let rect = ui.allocate_space(vec2(ui.available_width(), 9.0)).1;
    ui.painter().hline(rect.x_range().shrink(6.0), rect.center().y, Theme::of(ui).line());
}

/// A count at an item's right, with a sign that tells it from the others.
pub struct Tally {
    pub count: usize,
    pub icon: Icon,
    pub color: Color32,
    /// What it counts, as it reads after the number.
    pub meaning: &'static str,
}

pub struct MenuItem<'a> {
    text: &'a str,
    icon: Option<Icon>,
    detail: Option<String>,
    tallies: Vec<Tally>,
    is_checked: Option<bool>,
    has_room_for_tick: bool,
    is_lit: bool,
    bold: Range<usize>,
    depth: usize,
    color: Option<Color32>,
}

impl<'a> MenuItem<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            icon: None,
            detail: None,
            tallies: Vec::new(),
            is_checked: None,
            has_room_for_tick: false,
            is_lit: false,
            bold: 0..0,
            depth: 0,
            color: None,
        }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Grey text at the right, such as its keys.
    pub fn detail(self, detail: Option<String>) -> Self {
        Self { detail, ..self }
    }

    /// Those of nothing are left out.
    pub fn tallies(self, tallies: impl IntoIterator<Item = Tally>) -> Self {
        Self { tallies: tallies.into_iter().filter(|tally| tally.count > 0).collect(), ..self }
    }

    pub fn checked(self, is_checked: bool) -> Self {
        Self { is_checked: Some(is_checked), icon: is_checked.then_some(Icon::Check), ..self }
    }

    /// So that it lines up with those that can be ticked.
    pub fn aligned(self) -> Self {
        Self { has_room_for_tick: true, ..self }
    }

    pub fn lit(self, is_lit: bool) -> Self {
        Self { is_lit, ..self }
    }

    /// The first place that has these letters, in either case, is set in bold.
    pub fn matching(self, letters: &str) -> Self {
        let start = self.text.to_ascii_lowercase().find(&letters.to_ascii_lowercase());
        Self { bold: start.map_or(0..0, |start| start..start + letters.len()), ..self }
    }

    /// Its level in a tree.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Adds the item, and closes the menu if it was chosen.
    pub fn chosen(self, ui: &mut Ui) -> bool {
        let is_chosen = ui.add(self).clicked();
        if is_chosen {
            ui.close();
        }
        is_chosen
    }
}

impl Widget for MenuItem<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let theme = Theme::of(ui);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ITEM_HEIGHT), Sense::click());
        let counted = || {
            self.tallies.iter().map(|tally| format!("{} {}", tally.count, tally.meaning)).collect::<Vec<_>>().join(", ")
        };
        response.widget_info(|| match self.is_checked {
            Some(is_checked) => WidgetInfo::selected(Role::MenuItemCheckBox, ui.is_enabled(), is_checked, self.text),
            None if self.tallies.is_empty() => WidgetInfo::labeled(Role::MenuItem, ui.is_enabled(), self.text),
            None => WidgetInfo::labeled(Role::MenuItem, true, format!("{}: {}", self.text, counted())),
        });
        if response.hovered() || self.is_lit {
            ui.painter().rect_filled(rect, 5.0, theme.wash);
        }
        let middle = rect.center().y;
        let mut left = rect.left() + 8.0 + 13.0 * self.depth as f32;
        let mut right = rect.right() - 8.0;
        if let Some(icon) = self.icon {
            paint_icon(ui.painter(), pos2(left + 7.0, middle), icon, 14.0, self.color.unwrap_or(theme.muted));
        }
        if self.icon.is_some() || self.is_checked.is_some() || self.has_room_for_tick {
            left += 22.0;
        }
        let fitted = |text: &str, face: Face, width: f32| {
            let mut job = face.job(text, Color32::PLACEHOLDER);
            job.wrap = egui::text::TextWrapping::truncate_at_width(width);
            ui.painter().layout_job(job)
        };
        if let Some(detail) = &self.detail {
            let galley = fitted(detail, Face::UI.size(12.0), rect.width() * 0.42);
            right -= galley.size().x;
            ui.painter().galley(pos2(right, middle - galley.size().y / 2.0), galley, theme.muted);
        }
        for tally in self.tallies.iter().rev() {
            let galley = fitted(&tally.count.to_string(), Face::UI.size(11.5).weight(520.0), 60.0);
            right -= galley.size().x;
            ui.painter().galley(pos2(right, middle - galley.size().y / 2.0), galley, tally.color);
            paint_icon(ui.painter(), pos2(right - 7.5, middle), tally.icon, 11.0, tally.color);
            right -= 20.0;
        }
        let color = self.color.unwrap_or(theme.text);
        if self.text.chars().all(|letter| letter < '\u{590}' || ('\u{2010}'..='\u{2027}').contains(&letter)) {
            let mut job = Face::UI.job(&self.text[..self.bold.start], Color32::PLACEHOLDER);
            job.append(&self.text[self.bold.clone()], 0.0, Face::UI.weight(680.0).format(Color32::PLACEHOLDER));
            job.append(&self.text[self.bold.end..], 0.0, Face::UI.format(Color32::PLACEHOLDER));
            job.wrap = egui::text::TextWrapping::truncate_at_width(right - left - 6.0);
            let galley = ui.painter().layout_job(job);
            ui.painter().galley(pos2(left, middle - galley.size().y / 2.0), galley, color);
        } else {
            // egui would reverse the order of right-to-left words.
            let (shown, line) = cut_to_fit(ui, self.text, Look::plain(Face::UI, color), right - left - 6.0, 1);
            line.paint(ui.painter(), pos2(left, middle - line.size.y / 2.0), &shown);
        }
        paint_focus(ui, &response, 5.0);
        if self.tallies.is_empty() { response } else { response.on_hover_text(counted()) }
    }
}
