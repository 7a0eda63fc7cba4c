//! A window: its tabs, its bar and its panels.

mod address;
mod appearance;
mod bar;
mod clipboard;
mod commands;
mod export;
mod menus;
mod messages;
mod name_dialog;
mod navigation;
mod palette;
mod presence;
mod settings;
mod sidebar;
mod tabs;

use egui::{Align, CursorIcon, Key, Layout, Modifiers, Rangef, Rect, Sense, Ui, ViewportBuilder, ViewportId};
use mindle_library::DocumentId;
use mindle_session::{Panels, Request};
use mindle_typeset::flow::Typography;
use mindle_typeset::media::Media;

use self::address::AddressDialog;
use self::messages::Toast;
pub use self::messages::{Tone, empty_state, notice};
use self::navigation::History;
use self::palette::Palette;
pub use self::presence::how_to_connect;
use self::settings::SettingsSheet;
use self::sidebar::Sidebar;
use crate::actions::UiAction;
use crate::panes::document::Tab;
use crate::shared::Shared;
use crate::widgets::{Button, region};

pub const BAR_HEIGHT: f32 = 42.0;
const NOTES_WIDTHS: Rangef = Rangef { min: 250.0, max: 640.0 };
const SIDEBAR_WIDTHS: Rangef = Rangef { min: 170.0, max: 480.0 };
/// The panels give way before the page gets narrower than this.
const MIN_PAGE_WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct Window {
    pub id: ViewportId,
    /// How the system's window was asked for.
    pub frame: ViewportBuilder,
    pub tabs: Vec<Tab>,
    pub active: Option<DocumentId>,
    /// What went wrong outside any one file. Each stays until it is dismissed.
    pub problems: Vec<String>,
    /// Actions that concern more than this window.
    pub for_the_app: Vec<UiAction>,
    position: Option<[f32; 2]>,
    size: Option<[f32; 2]>,
    panels: Panels,
    sidebar: Sidebar,
    history: History,
    palette: Option<Palette>,
    address: Option<AddressDialog>,
    /// How many more frames may bring the clipboard's text, if it has been asked for.
    clipboard_wait: Option<u8>,
    settings: Option<SettingsSheet>,
    toast: Option<Toast>,
    typed_name: Option<String>,
    /// Chosen with the pointer in this frame, and performed at its end.
    chosen: Vec<UiAction>,
    title: String,
}

impl Window {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        if shared.name().is_some() {
            UiAction::pressed(ui).into_iter().for_each(|action| self.perform(ui, action, shared));
        }
        let is_free = !egui::Popup::is_any_open(ui) && !ui.text_edit_focused() && !self.has_dialog(shared);
        if is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.tab_mut(self.active).map(Tab::escape);
        }
        self.open_dropped_files(ui, shared);
        self.open_clipboard(ui, shared);
        self.follow_system(ui, shared);

        let whole = ui.max_rect();
        let (bar, below) = whole.split_top_bottom_at_y(whole.top() + BAR_HEIGHT);
        self.show_bar(&mut region(ui, "bar", bar, Layout::top_down(Align::Min)), shared);
        let notices = &mut region(ui, "notices", below, Layout::top_down(Align::Min));
        self.show_notices(notices, shared);
        let content = self.show_sidebar(ui, below.with_min_y(notices.cursor().top()), shared);
        self.show_content(ui, content, shared);
        self.show_palette(ui, shared);
        self.show_settings(ui, shared);
        self.show_address_dialog(ui, shared);
        self.show_toast(ui);
        self.ask_name(ui, shared);

        for action in std::mem::take(&mut self.chosen) {
            self.perform(ui, action, shared);
            ui.request_repaint();
        }
        for tab in &mut self.tabs {
            tab.board.drafts.remove_blank_except(tab.board.focused);
            tab.board.drafts.save(&tab.view, shared);
        }
        self.retitle(ui);
    }

    fn has_dialog(&self, shared: &Shared) -> bool {
        shared.name().is_none() || self.palette.is_some() || self.settings.is_some() || self.address.is_some()
    }

    fn follow_system(&mut self, ui: &Ui, shared: &Shared) {
        let (position, size) =
            ui.input(|input| (input.viewport().outer_rect.map(|rect| rect.min), input.viewport_rect().size()));
        if ui.input(|input| input.viewport().fullscreen != Some(true)) {
            (self.position, self.size) = (position.map(Into::into), Some(size.into()));
        }
        // What another program has changed matters when the person comes back from it.
        if ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            Media::of(ui).check_files(ui);
            // A network volume may tell nobody of its changes.
            shared.submit(Request::Refresh);
            self.sidebar.refresh();
        }
        let buttons = [(egui::PointerButton::Extra1, UiAction::Back), (egui::PointerButton::Extra2, UiAction::Forward)];
        self.chosen.extend(
            buttons.into_iter().filter(|it| ui.input(|input| input.pointer.button_pressed(it.0))).map(|it| it.1),
        );
    }

    /// Returns the room that is left.
    fn show_sidebar(&mut self, ui: &mut Ui, area: Rect, shared: &Shared) -> Rect {
        if !self.panels.shows_sidebar {
            return area;
        }
        let others = MIN_PAGE_WIDTH + if self.panels.shows_notes { NOTES_WIDTHS.min } else { 0.0 };
        let width = self.panels.sidebar_width.min(area.width() - others).max(SIDEBAR_WIDTHS.min).round();
        let (sidebar, rest) = area.split_left_right_at_x(area.left() + width);
        self.sidebar_content(&mut region(ui, "sidebar", sidebar, Layout::top_down(Align::Min)), shared);
        if let Some(x) = divider(ui, "sidebar", sidebar.right() - 0.5, sidebar.y_range(), shared) {
            self.panels.sidebar_width = SIDEBAR_WIDTHS.clamp(x - area.left());
        }
        rest.with_min_x(rest.left() + 5.0)
    }

    fn show_notices(&mut self, ui: &mut Ui, shared: &Shared) {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.problems.retain(|problem| notice(ui, Tone::Problem, problem, &["Dismiss"]).is_none());
        if let Some(tab) = self.tab_mut(self.active) {
            tab.show_notices(ui, shared);
        }
        self.show_link_notice(ui, shared);
    }

    fn show_content(&mut self, ui: &mut Ui, area: Rect, shared: &Shared) {
        let Some(tab) = self.tabs.iter_mut().find(|tab| Some(tab.id()) == self.active) else {
            let ui = &mut region(ui, "empty", area, Layout::top_down(Align::Center));
            empty_state(ui, "Nothing is open", "Drop a Markdown file here, or choose one.");
            if ui.add(Button::primary("Open a file…")).clicked() {
                self.chosen.push(UiAction::Open);
            }
            ui.add_space(18.0);
            ui.allocate_ui([320.0, 0.0].into(), |ui| sidebar::recent_files(ui, shared, &[], 5));
            return;
        };
        let area = tab.show_verdict_bar(ui, area, shared, &mut self.chosen);
        // In a narrow window an empty panel would only squeeze the page.
        let is_idle = tab.view.notes().len() + tab.board.drafts.iter().count() == 0 && !tab.board.is_list;
        let shows_notes =
            self.panels.shows_notes && !(is_idle && area.width() < 2.0 * MIN_PAGE_WIDTH + NOTES_WIDTHS.min);
        let notes_width = self.panels.notes_width.min(area.width() - MIN_PAGE_WIDTH).max(NOTES_WIDTHS.min);
        let (page, notes) =
            area.split_left_right_at_x(area.right() - if shows_notes { notes_width.round() } else { 0.0 });
        let ui = &mut region(ui, &tab.id().to_string(), area, Layout::top_down(Align::Min));

        let (typography, focused) = (
            Typography::of_page(
                crate::style::text_style(shared.settings()),
                shared.theme,
                tab.view.document.form(),
                page.width(),
                ui.pixels_per_point(),
            ),
            tab.board.focused,
        );
        self.chosen.extend(tab.show_page(
            &mut region(ui, "page", page, Layout::top_down(Align::Min)),
            shared,
            typography,
        ));
        if shows_notes {
            tab.board.show(
                &mut region(ui, "notes", notes, Layout::top_down(Align::Min)),
                &tab.view,
                shared,
                &mut tab.page,
            );
            if let Some(x) = divider(ui, "notes", notes.left(), notes.y_range(), shared) {
                self.panels.notes_width = NOTES_WIDTHS.clamp(area.right() - x);
            }
        }
        if tab.board.focused != focused || tab.board.to_reveal.is_some() {
            self.panels.shows_notes |= tab.board.focused.is_some();
            ui.request_repaint();
        }
        if let Some(link) = tab.board.to_follow.take() {
            self.follow_link(ui, &link, shared);
        }
    }

    fn retitle(&mut self, ui: &Ui) {
        let title =
            self.tab_mut(self.active).map_or("Mindle".to_owned(), |tab| format!("{} — Mindle", tab.view.name()));
        let title = title.replace(char::is_control, " ");
        if title != self.title {
            ui.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// A hairline between two panels. Returns where it has been dragged to.
fn divider(ui: &Ui, name: &str, x: f32, heights: Rangef, shared: &Shared) -> Option<f32> {
    ui.painter().vline(x, heights, shared.theme.line());
    let grip = ui.interact(
        Rect::from_x_y_ranges(x - 1.0..=x + 5.0, heights),
        ui.scope_id().with(("divider", name)),
        Sense::DRAG,
    );
    grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos().map(|pointer| pointer.x)
}
