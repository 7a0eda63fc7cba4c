//! The bar along the top: menus, tabs, who is listening, and a few buttons.

use egui::accesskit::Role;
use egui::scroll_area::ScrollBarVisibility;
use egui::{
    Color32, CursorIcon, Frame, Margin, PointerButton, Rect, Response, ScrollArea, Sense, Ui, UiBuilder,
    ViewportCommand, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use mindle_library::DocumentId;
use mindle_session::{Panels, SidebarPage};
use mindle_typeset::look::Face;

use super::{BAR_HEIGHT, Window, appearance, menus};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::review::ReviewPane;
use crate::presence;
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, MenuItem, context_menu, menu, paint_focus, row};

/// Room for the window's own buttons, which macOS draws over the content.
const TRAFFIC_LIGHTS: i8 = if cfg!(target_os = "macos") { 80 } else { 8 };

/// What the bar shows of its window.
pub struct Bar<'a> {
    pub window: &'a Window,
    pub panels: Panels,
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
            Frame::new().inner_margin(9).show(ui, |ui| appearance::show(ui, self.window.tabs.front(), shared));
        });
    }

    /// Returns the button for the appearance.
    fn right_end(&self, ui: &mut Ui, is_narrow: bool, shared: &Shared, intents: &mut Vec<Intent>) -> Response {
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_shown =
            |pane: &ReviewPane| !pane.has_no_notes() && (pane.notes.is_list || !super::panels::is_narrow(ui));
        let is_on = self.panels.shows_notes && self.window.tabs.front().is_some_and(is_shown);
        let notes = IconButton::new(Icon::PanelRight, "Notes panel").on(is_on);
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
        if !shared.desktop.is_mac() {
            menus::show_all(ui, self.window, shared, intents);
        }
        let toggle = match self.panels.side() {
            SidebarPage::Files => UiAction::ToggleFiles,
            SidebarPage::Outline => UiAction::ToggleOutline,
            SidebarPage::History => UiAction::ToggleHistory,
        };
        let sidebar = IconButton::new(Icon::PanelLeft, "Files and outline").on(self.panels.shows_sidebar);
        intents.extend(action_button(ui, sidebar, toggle, true));
        if self.window.trail.can_go_back() || self.window.trail.can_go_forward() {
            let back = IconButton::new(Icon::ChevronLeft, "Back");
            intents.extend(action_button(ui, back, UiAction::Back, self.window.trail.can_go_back()));
            let forward = IconButton::new(Icon::ChevronRight, "Forward");
            intents.extend(action_button(ui, forward, UiAction::Forward, self.window.trail.can_go_forward()));
        }
        ui.add_space(4.0);
        ui.style_mut().always_scroll_the_only_direction = true;
        let key = ui.scope_id().with("tabs overflow");
        let overflows = ui.data(|data| data.get_temp(key)).unwrap_or(false);
        let room = ui.available_width();
        let strip = ScrollArea::horizontal().max_width(room - if overflows { 32.0 } else { 0.0 });
        let strip = strip.scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
            let mut responses = Vec::new();
            for pane in self.window.tabs.iter() {
                responses.push((pane.id(), self.tab(ui, pane, shared, intents)));
            }
            intents.extend(follow_drag(ui, &responses));
            if ui.input(|input| input.pointer.has_pointer()) {
                shared
                    .desktop
                    .keep_windows_still(responses.iter().any(|(_, tab)| tab.contains_pointer() || tab.dragged()));
            }
        });
        if overflows != (strip.content_size.x > room) {
            ui.data_mut(|data| data.insert_temp(key, !overflows));
            ui.request_repaint();
        }
        if overflows {
            menu(&ui.add(IconButton::new(Icon::ChevronsRight, "All tabs")), 320.0, |ui| {
                for pane in self.window.tabs.iter() {
                    let name = self.window.tabs.name_of(pane);
                    let item = MenuItem::new(&name).checked(self.window.tabs.active_id() == Some(pane.id()));
                    intents.extend(item.chosen(ui).then_some(Intent::ShowTab(pane.id())));
                }
            });
        }
    }

    fn tab(&self, ui: &mut Ui, pane: &ReviewPane, shared: &Shared, intents: &mut Vec<Intent>) -> Response {
        let theme = shared.theme;
        let name = self.window.tabs.name_of(pane);
        let is_active = self.window.tabs.active_id() == Some(pane.id());
        let mut job = Face::UI.weight(500.0).job(&name, Color32::PLACEHOLDER);
        job.wrap = egui::text::TextWrapping::truncate_at_width(if pane.set().is_some() { 280.0 } else { 200.0 });
        let galley = ui.painter().layout_job(job);
        let is_asked = shared.reviews_of(pane.view()).next().is_some();
        let has_news = pane.news().next().is_some() || (is_asked && !is_active);
        let lead = if has_news { 23.0 } else { 11.0 };
        let progress = pane.view().document.progress().map(|progress| progress.to_string());
        let tasks = progress.as_ref().map(|text| ui.painter().layout_job(Face::SMALL.job(text, theme.muted)));
        let width = galley.size().x + tasks.as_ref().map_or(0.0, |tasks| tasks.size().x + 6.0);
        let rect = ui.allocate_space(vec2(lead + width + 29.0, 28.0)).1;
        let response = ui.interact(rect, ui.scope_id().with(pane.id()), Sense::click_and_drag());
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
        if let Some((tasks, progress)) = tasks.zip(progress) {
            let place = Rect::from_min_size(
                pos2(corner.x + width - tasks.size().x, rect.center().y - tasks.size().y / 2.0),
                tasks.size(),
            );
            let label = ui.interact(place, response.id.with("tasks"), Sense::hover());
            label.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{progress} tasks done")));
            ui.painter().galley(place.min, tasks, theme.muted);
        }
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
        let response = response.on_hover_text(
            pane.set().map(|set| format!("{}\n", set.name)).unwrap_or_default() + &pane.view().address(),
        );
        if close.clicked() || response.clicked_by(PointerButton::Middle) {
            intents.push(Intent::CloseTab(pane.id()));
        } else if response.clicked() || response.drag_started() {
            intents.push(Intent::ShowTab(pane.id()));
        }
        let items = |ui: &mut Ui| menus::of_tab(ui, pane, self.window, shared, intents);
        context_menu(&response, response.secondary_clicked(), 200.0, items);
        response
    }
}

/// A dragged tab goes past each one whose middle the pointer has passed.
fn follow_drag(ui: &Ui, tabs: &[(DocumentId, Response)]) -> Option<Intent> {
    let index = tabs.iter().position(|(_, tab)| tab.dragged_by(PointerButton::Primary) || tab.drag_stopped())?;
    let (document, dragged) = &tabs[index];
    let pointer = dragged.interact_pointer_pos()?;
    if dragged.drag_stopped() {
        // Wayland tells no window where it is.
        let corner = ui.input(|input| input.viewport().inner_rect)?.min;
        return Some(Intent::DropTab(*document, corner + pointer.to_vec2()));
    }
    ui.set_cursor_icon(CursorIcon::Grabbing);
    let place = tabs.iter().filter(|(other, tab)| other != document && tab.rect.center().x < pointer.x).count();
    let is_in_bar = (0.0..2.0 * BAR_HEIGHT).contains(&pointer.y);
    (is_in_bar && place != index).then_some(Intent::MoveTab(*document, place))
}

fn action_button(ui: &mut Ui, button: IconButton<'_>, action: UiAction, is_enabled: bool) -> Option<Intent> {
    ui.add_enabled(is_enabled, button.keys(action.keys())).clicked().then_some(Intent::Act(action))
}
