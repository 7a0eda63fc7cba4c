//! A window: its tabs, its bar and its panels.

mod appearance;
mod bar;
mod commands;
mod menus;
mod messages;
mod name_dialog;
mod presence;

use egui::{Align, CursorIcon, Key, Layout, Modifiers, Rangef, Rect, Sense, Ui};
use mindle_session::{ColumnWidth, Snapshot};

use self::messages::Toast;
pub use self::messages::{Tone, empty_state, notice};
use crate::actions::Action;
use crate::flow::Typography;
use crate::look::{Face, Family};
use crate::shared::Shared;
use crate::tab::Tab;
use crate::widgets::{Button, region};

const BAR_HEIGHT: f32 = 42.0;
const NOTES_WIDTHS: Rangef = Rangef { min: 250.0, max: 640.0 };
/// The panel gives way before the page gets narrower than this.
const MIN_PAGE_WIDTH: f32 = 340.0;

pub struct Window {
    pub tabs: Vec<Tab>,
    pub active: Option<u64>,
    /// What went wrong outside any one file. Each stays until it is dismissed.
    pub problems: Vec<String>,
    shows_notes: bool,
    notes_width: f32,
    toast: Option<Toast>,
    typed_name: Option<String>,
    /// Chosen with the pointer in this frame, and performed at its end.
    chosen: Vec<Action>,
    title: String,
}

impl Window {
    pub fn new(problems: Vec<String>) -> Self {
        let (tabs, active, toast, typed_name, chosen, title) = Default::default();
        Self { tabs, active, problems, shows_notes: true, notes_width: 340.0, toast, typed_name, chosen, title }
    }

    pub fn catch_up(&mut self, snapshot: &Snapshot, shared: &Shared) {
        let mut known = std::mem::take(&mut self.tabs);
        for view in &snapshot.tabs {
            let tab = known.iter().position(|tab| tab.serial() == view.serial).map(|at| known.swap_remove(at));
            let mut tab = tab.unwrap_or_else(|| Tab::new(view.clone(), typography(shared, 0.0, 1.0)));
            tab.catch_up(view, shared);
            self.tabs.push(tab);
        }
        self.active = snapshot.active;
    }

    pub fn tab_mut(&mut self, serial: Option<u64>) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| Some(tab.serial()) == serial)
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        if shared.name().is_some() {
            Action::pressed(ui).into_iter().for_each(|action| self.perform(ui, action, shared));
        }
        let is_free = !egui::Popup::is_any_open(ui) && !ui.text_edit_focused() && shared.name().is_some();
        if is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.tab_mut(self.active).map(Tab::escape);
        }
        self.open_dropped_files(ui, shared);

        let whole = ui.max_rect();
        ui.painter().rect_filled(whole, 0.0, shared.theme.page);
        let (bar, below) = whole.split_top_bottom_at_y(whole.top() + BAR_HEIGHT);
        self.show_bar(&mut region(ui, "bar", bar, Layout::top_down(Align::Min)), shared);
        let notices = &mut region(ui, "notices", below, Layout::top_down(Align::Min));
        self.show_notices(notices, shared);
        self.show_content(ui, below.with_min_y(notices.cursor().top()), shared);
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

    fn show_notices(&mut self, ui: &mut Ui, shared: &Shared) {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.problems.retain(|problem| notice(ui, Tone::Problem, problem, &["Dismiss"]).is_none());
        if let Some(tab) = self.tab_mut(self.active) {
            tab.show_notices(ui, shared);
        }
    }

    fn show_content(&mut self, ui: &mut Ui, area: Rect, shared: &Shared) {
        let Some(tab) = self.tabs.iter_mut().find(|tab| Some(tab.serial()) == self.active) else {
            let ui = &mut region(ui, "empty", area, Layout::top_down(Align::Center));
            empty_state(ui, "Nothing is open", "Drop a Markdown file here, or choose one.");
            if ui.add(Button::primary("Open a file…")).clicked() {
                self.chosen.push(Action::Open);
            }
            return;
        };
        let notes_width = self.notes_width.min(area.width() - MIN_PAGE_WIDTH).max(NOTES_WIDTHS.min);
        let (page, notes) =
            area.split_left_right_at_x(area.right() - if self.shows_notes { notes_width.round() } else { 0.0 });
        let ui = &mut region(ui, &tab.serial().to_string(), area, Layout::top_down(Align::Min));

        let (typography, focused) = (typography(shared, page.width(), ui.pixels_per_point()), tab.board.focused);
        self.chosen.extend(tab.show_page(
            &mut region(ui, "page", page, Layout::top_down(Align::Min)),
            shared,
            typography,
        ));
        if self.shows_notes {
            tab.board.show(
                &mut region(ui, "notes", notes, Layout::top_down(Align::Min)),
                &tab.view,
                shared,
                &mut tab.page,
            );
            if let Some(x) = divider(ui, "notes", notes.left(), notes.y_range(), shared) {
                self.notes_width = NOTES_WIDTHS.clamp(area.right() - x);
            }
        }
        if tab.board.focused != focused || tab.board.to_reveal.is_some() {
            self.shows_notes |= tab.board.focused.is_some();
            ui.request_repaint();
        }
        if let Some(link) = tab.board.to_follow.take() {
            self.follow_link(ui, &link);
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

fn typography(shared: &Shared, page_width: f32, pixels_per_point: f32) -> Typography {
    let column: f32 = match shared.settings.column {
        ColumnWidth::Narrow => 680.0,
        ColumnWidth::Medium => 920.0,
        ColumnWidth::Wide => 1240.0,
    };
    let side = (page_width * 0.06).clamp(22.0, 48.0);
    let width = column.min(page_width - 2.0 * side).max(120.0).floor();
    let body = Face::new(Family::Serif, 18.0 * f32::from(shared.settings.text_percent) / 100.0);
    Typography { theme: shared.theme, body, leading: 1.65, width, pixels_per_point, is_compact: false }
}
