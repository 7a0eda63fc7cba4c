//! The bar along the top: menus, tabs, who is listening, and a few buttons.

use egui::accesskit::Role;
use egui::scroll_area::ScrollBarVisibility;
use egui::{
    Color32, Frame, Margin, PointerButton, Rect, Response, ScrollArea, Sense, Ui, UiBuilder, ViewportCommand,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use mindle_session::{Panels, Side};
use mindle_typeset::look::Face;

use super::tab::Tab;
use super::tabs::Tabs;
use super::trail::Trail;
use super::{BAR_HEIGHT, appearance, menus};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::presence;
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, menu, paint_focus, row};

/// Room for the window's own buttons, which macOS draws over the content.
const TRAFFIC_LIGHTS: i8 = if cfg!(target_os = "macos") { 80 } else { 8 };

/// What the bar shows of its window.
pub struct Bar<'a> {
    pub tabs: &'a Tabs,
    pub panels: Panels,
    pub trail: &'a Trail,
}

impl Bar<'_> {
    pub fn show(&self, ui: &mut Ui, shared: &mut Shared, intents: &mut Vec<Intent>) {
        let theme = shared.theme;
        let rect = ui.max_rect();
        ui.painter().rect_filled(rect, 0.0, theme.chrome);
        let ground = ui.interact(rect, ui.scope_id().with("ground"), Sense::CLICK | Sense::DRAG);
        if ground.double_clicked() {
            let is_maximized = ui.input(|input| input.viewport().maximized == Some(true));
            ui.send_viewport_cmd(ViewportCommand::Maximized(!is_maximized));
        } else if ground.drag_started() {
            ui.send_viewport_cmd(ViewportCommand::StartDrag);
        }

        // Tabs that run out of room fade into this fill.
        let inset =
            Frame::new().fill(theme.chrome).inner_margin(Margin { left: TRAFFIC_LIGHTS, right: 8, ..Margin::ZERO });
        let mut from_left = Vec::new();
        let right = |ui: &mut Ui| self.right_end(ui, rect.width() < 720.0, shared, intents);
        let left = |ui: &mut Ui| self.left_end(ui, shared, &mut from_left);
        let appearance_button = inset.show(ui, |ui| row(ui, BAR_HEIGHT, right, left)).inner;
        intents.append(&mut from_left);
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, theme.line());
        menu(&appearance_button, 360.0, |ui| {
            Frame::new().inner_margin(9).show(ui, |ui| appearance::show(ui, self.tabs.active(), shared));
        });
    }

    /// Returns the button for the appearance.
    fn right_end(&self, ui: &mut Ui, is_narrow: bool, shared: &Shared, intents: &mut Vec<Intent>) -> Response {
        ui.spacing_mut().item_spacing.x = 2.0;
        let notes = IconButton::new(Icon::PanelRight, "Notes panel").on(self.panels.shows_notes);
        intents.extend(action_button(ui, notes, UiAction::ToggleNotes, true));
        intents.extend(action_button(ui, IconButton::new(Icon::Search, "Find in document"), UiAction::Find, true));
        let appearance = ui.add(IconButton::new(Icon::ALargeSmall, "Appearance"));
        let count = shared.snapshot.inbox.count_on_person();
        if count == 0 {
            let inbox = IconButton::new(Icon::Inbox, "Inbox").on(self.panels.shows_inbox);
            intents.extend(action_button(ui, inbox, UiAction::Inbox, true));
        } else {
            let button = ui.add(Button::quiet(&count.to_string()).icon(Icon::Inbox).color(shared.theme.accent));
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Inbox, {count} waiting on you")));
            let hint = format!("Waiting on you  {}", UiAction::Inbox.keys().unwrap_or_default());
            intents.extend(button.on_hover_text(hint).clicked().then_some(Intent::Act(UiAction::Inbox)));
        }
        ui.add_space(6.0);
        presence::show(ui, shared, is_narrow);
        appearance
    }

    fn left_end(&self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().scroll.fade.strength = 1.0;
        ui.spacing_mut().scroll.fade.size = 36.0;
        if !cfg!(target_os = "macos") {
            intents.extend(menus::show(ui).map(Intent::Act));
        }
        let toggle = match self.panels.side() {
            Side::Files => UiAction::ToggleFiles,
            Side::Outline => UiAction::ToggleOutline,
            Side::History => UiAction::ToggleHistory,
        };
        let sidebar = IconButton::new(Icon::PanelLeft, "Files and outline").on(self.panels.shows_sidebar);
        intents.extend(action_button(ui, sidebar, toggle, true));
        if self.trail.can_go_back() || self.trail.can_go_forward() {
            let back = IconButton::new(Icon::ChevronLeft, "Back");
            intents.extend(action_button(ui, back, UiAction::Back, self.trail.can_go_back()));
            let forward = IconButton::new(Icon::ChevronRight, "Forward");
            intents.extend(action_button(ui, forward, UiAction::Forward, self.trail.can_go_forward()));
        }
        ui.add_space(4.0);
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
            for pane in self.tabs.iter() {
                intents.extend(self.tab(ui, pane, shared));
            }
        });
    }

    fn tab(&self, ui: &mut Ui, pane: &Tab, shared: &Shared) -> Option<Intent> {
        let theme = shared.theme;
        let name = self.tabs.name_of(pane);
        let is_active = self.tabs.active_id() == Some(pane.id());
        let mut job = Face::UI.weight(500.0).job(&name, Color32::PLACEHOLDER);
        job.wrap = egui::text::TextWrapping::truncate_at_width(200.0);
        let galley = ui.painter().layout_job(job);
        let is_asked = shared.reviews_of(pane.view()).next().is_some();
        let has_news = !pane.news().is_empty() || (is_asked && !is_active);
        let lead = if has_news { 23.0 } else { 11.0 };
        let rect = ui.allocate_space(vec2(lead + galley.size().x + 29.0, 28.0)).1;
        let response = ui.interact(rect, ui.scope_id().with(pane.id()), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_active, &name));

        let is_hovered = ui.rect_contains_pointer(rect);
        if is_active || is_hovered {
            ui.painter().rect_filled(rect, 7.0, theme.wash.gamma_multiply(if is_active { 1.0 } else { 0.55 }));
        }
        if has_news {
            ui.painter().circle_filled(pos2(rect.left() + 13.0, rect.center().y), 3.5, theme.accent);
        }
        let corner = pos2(rect.left() + lead, rect.center().y - galley.size().y / 2.0);
        ui.painter().galley(corner, galley, if is_active { theme.text } else { theme.muted });
        paint_focus(ui, &response, 7.0);
        if is_active {
            // Only when it comes to the front or its room changes, so that the strip can be scrolled away from it.
            let key = ui.scope_id().with("scrolled to");
            let now = (pane.id(), ui.clip_rect().width());
            if ui.data(|data| data.get_temp(key)) != Some(now) {
                ui.data_mut(|data| data.insert_temp(key, now));
                response.scroll_to_me(None);
            }
        }

        let room = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), vec2(22.0, 22.0));
        let close_name = format!("Close {name}");
        let close = IconButton::new(Icon::X, &close_name).small().hidden(!is_active && !is_hovered);
        let close = ui.new_child(UiBuilder::new().id_salt(pane.id()).max_rect(room)).add(close);
        let response = response.on_hover_text(pane.view().address());
        if close.clicked() || response.clicked_by(PointerButton::Middle) {
            return Some(Intent::CloseTab(pane.id()));
        }
        response.clicked().then_some(Intent::ShowTab(pane.id()))
    }
}

fn action_button(ui: &mut Ui, button: IconButton<'_>, action: UiAction, is_enabled: bool) -> Option<Intent> {
    ui.add_enabled(is_enabled, button.keys(action.keys())).clicked().then_some(Intent::Act(action))
}
