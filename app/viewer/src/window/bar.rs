//! The bar along the top: menus, tabs, who is listening, and a few buttons.

use egui::accesskit::Role;
use egui::{
    Color32, Frame, PointerButton, Rect, ScrollArea, Sense, Ui, UiBuilder, ViewportCommand, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;
use mindle_typeset::look::Face;

use super::{BAR_HEIGHT, Window, presence};
use crate::actions::UiAction;
use crate::shared::Shared;
use crate::widgets::{IconButton, menu, paint_focus, row};

/// Room for the window's own buttons, which macOS draws over the content.
const TRAFFIC_LIGHTS: i8 = if cfg!(target_os = "macos") { 80 } else { 8 };

impl Window {
    pub(super) fn show_bar(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let (theme, rect) = (shared.theme, ui.max_rect());
        ui.painter().rect_filled(rect, 0.0, theme.chrome);
        let ground = ui.interact(rect, ui.scope_id().with("ground"), Sense::CLICK | Sense::DRAG);
        if ground.double_clicked() {
            ui.send_viewport_cmd(ViewportCommand::Maximized(
                ui.input(|input| input.viewport().maximized != Some(true)),
            ));
        } else if ground.drag_started() {
            ui.send_viewport_cmd(ViewportCommand::StartDrag);
        }

        let shows_notes = self.panels.shows_notes;
        // Tabs that run out of room fade into this fill.
        let inset = Frame::new().fill(theme.chrome).inner_margin(egui::Margin {
            left: TRAFFIC_LIGHTS,
            right: 8,
            top: 0,
            bottom: 0,
        });
        let right = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let notes = ui.add(
                IconButton::new(Icon::PanelRight, "Notes panel").keys(UiAction::ToggleNotes.keys()).on(shows_notes),
            );
            let find = ui.add(IconButton::new(Icon::Search, "Find in document").keys(UiAction::Find.keys()));
            let appearance = ui.add(IconButton::new(Icon::ALargeSmall, "Appearance"));
            ui.add_space(6.0);
            presence::show(ui, shared, rect.width() < 720.0);
            (notes, find, appearance)
        };
        let mut chosen = None;
        let left = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            (ui.spacing_mut().scroll.fade.strength, ui.spacing_mut().scroll.fade.size) = (1.0, 36.0);
            if !cfg!(target_os = "macos") {
                chosen = super::menus::show(ui);
            }
            let toggle = if self.panels.is_outline { UiAction::ToggleOutline } else { UiAction::ToggleFiles };
            let sidebar = IconButton::new(Icon::PanelLeft, "Files and outline").on(self.panels.shows_sidebar);
            self.chosen.extend(ui.add(sidebar.keys(toggle.keys())).clicked().then_some(toggle));
            let steps = [
                (&self.history.back, Icon::ChevronLeft, "Back", UiAction::Back),
                (&self.history.forward, Icon::ChevronRight, "Forward", UiAction::Forward),
            ];
            if steps.iter().any(|step| !step.0.is_empty()) {
                for (places, icon, name, action) in steps {
                    let button = ui.add_enabled(!places.is_empty(), IconButton::new(icon, name).keys(action.keys()));
                    self.chosen.extend(button.clicked().then_some(action));
                }
            }
            ui.add_space(4.0);
            let strip =
                ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
            ui.style_mut().always_scroll_the_only_direction = true;
            strip.show(ui, |ui| (0..self.tabs.len()).for_each(|index| self.show_tab(ui, index, shared)));
        };
        let (notes, find, appearance) = inset.show(ui, |ui| row(ui, BAR_HEIGHT, right, left)).inner;
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, theme.line());
        self.chosen.extend(
            [chosen, notes.clicked().then_some(UiAction::ToggleNotes), find.clicked().then_some(UiAction::Find)]
                .into_iter()
                .flatten(),
        );
        menu(&appearance, 360.0, |ui| {
            drop(Frame::new().inner_margin(9).show(ui, |ui| self.show_appearance(ui, shared)))
        });
    }

    fn show_tab(&mut self, ui: &mut Ui, index: usize, shared: &Shared) {
        let (theme, tab, name) = (shared.theme, &self.tabs[index], self.tab_name(index));
        let (document, is_active) = (tab.id(), Some(tab.id()) == self.active);
        let mut job = Face::UI.weight(500.0).job(&name, Color32::PLACEHOLDER);
        job.wrap = egui::text::TextWrapping::truncate_at_width(200.0);
        let galley = ui.painter().layout_job(job);
        let has_news = !tab.board.unread.is_empty() || (!is_active && !tab.awaiting(shared).is_empty());
        let lead = if !has_news { 11.0 } else { 23.0 };
        let rect = ui.allocate_space(vec2(lead + galley.size().x + 29.0, 28.0)).1;
        let response = ui.interact(rect, ui.scope_id().with(document), Sense::click());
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
        let (shown_in, width) = (ui.scope_id().with("shown in"), ui.clip_rect().width());
        let is_resized =
            || ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(shown_in, width), width) != width);
        if is_active && (is_resized() || !self.title.starts_with(&tab.view.name())) {
            response.scroll_to_me(None);
        }

        let room = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), vec2(22.0, 22.0));
        let close_name = format!("Close {name}");
        let close = IconButton::new(Icon::X, &close_name).small().hidden(!is_active && !is_hovered);
        let close = ui.new_child(UiBuilder::new().id_salt(document).max_rect(room)).add(close);
        let response = response.on_hover_text(tab.view.address());
        if close.clicked() || response.clicked_by(PointerButton::Middle) {
            self.close_tab(document, shared);
        } else if response.clicked() {
            self.active = Some(document);
        }
    }

    /// The file's name, with what tells it from another tab of the same name.
    fn tab_name(&self, index: usize) -> String {
        let view = &self.tabs[index].view;
        let twins = self.tabs.iter().filter(|tab| tab.view.path.file_name() == view.path.file_name()).count();
        let folder = view.folder().file_name().unwrap_or_default().to_string_lossy();

        match &view.origin {
            _ if twins == 1 => view.name(),
            Some(origin) => format!("{}: {}", origin.host(), view.name()),
            None if view.is_copy && !view.document.blocks().is_empty() => view.document.title_of(0),
            None => format!("{folder}/{}", view.name()),
        }
    }
}
