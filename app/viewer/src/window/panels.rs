//! How the room under the bar is shared out.

use egui::{Align, CursorIcon, Frame, Layout, Margin, Rangef, Rect, Sense, Ui};
use mindle_session::{Panels, SidebarPage};
use mindle_typeset::look::Theme;

use super::parts::{Part, Parts};
use super::sidebar::recent_files;

use crate::intent::Intent;

use crate::panes::review::ReviewPane;
use crate::shared::Shared;
use crate::widgets::{empty_state, overlay, region, segments};

const NOTES_WIDTHS: Rangef = Rangef { min: 250.0, max: 640.0 };
const SIDEBAR_WIDTHS: Rangef = Rangef { min: 190.0, max: 480.0 };
/// In a window of half a screen, the text comes first.
const MAX_NOTES_SHARE: f32 = 0.35;
/// The panels give way before the page gets narrower than this.
const MIN_PAGE_WIDTH: f32 = 340.0;

/// In a narrower window the panels lie over the page, cards are popovers, and a change set's sidebar is shown only on request.
pub const WIDTH_FOR_PANELS: f32 = 900.0;

pub fn is_narrow(ctx: &egui::Context) -> bool {
    ctx.content_rect().width() < WIDTH_FOR_PANELS
}

/// Returns the room that is left.
pub fn show_sidebar(ui: &mut Ui, area: Rect, panels: &mut Panels, content: impl FnOnce(&mut Ui, SidebarPage)) -> Rect {
    if !panels.shows_sidebar {
        return area;
    }
    let (sidebar, rest) = area.split_left_right_at_x(area.left() + sidebar_width(area, panels));
    let pages = |ui: &mut Ui| {
        let sides =
            [(SidebarPage::Files, "Files"), (SidebarPage::Outline, "Outline"), (SidebarPage::History, "History")];
        if let Some(side) = segments(ui, panels.side(), &sides) {
            panels.set_side(side);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        content(ui, panels.side());
    };
    let inset = |ui: &mut Ui| drop(Frame::new().inner_margin(Margin { bottom: 0, ..8.into() }).show(ui, pages));
    if is_narrow(ui) {
        overlay(ui, "sidebar", sidebar, Theme::of(ui).chrome, inset);
        panels.shows_sidebar = !(ui.rect_contains_pointer(rest) && ui.input(|input| input.pointer.primary_pressed()));
        return area;
    }
    ui.painter().rect_filled(sidebar, 0.0, Theme::of(ui).chrome);
    inset(&mut region(ui, "sidebar", sidebar, Layout::top_down(Align::Min)));
    resize_sidebar(ui, sidebar, panels);
    rest.with_min_x(rest.left() + 5.0)
}

/// The inbox or a search's matches, in the sidebar's place. Returns the room that is left.
pub fn show_list(ui: &mut Ui, area: Rect, content: impl FnOnce(&mut Ui)) -> Rect {
    let width = (area.width() * 0.28).clamp(SIDEBAR_WIDTHS.min + 40.0, 400.0).round();
    let (list, rest) = area.split_left_right_at_x(area.left() + width);
    let inside = &mut region(ui, "list", list, Layout::top_down(Align::Min));
    inside.painter().rect_filled(list, 0.0, Theme::of(ui).chrome);
    inside.spacing_mut().item_spacing.y = 0.0;
    content(inside);
    ui.painter().vline(list.right() - 0.5, list.y_range(), Theme::of(ui).line());
    rest
}

pub fn show_review(
    ui: &mut Ui,
    area: Rect,
    panels: &mut Panels,
    (pane, parts): (&mut ReviewPane, &mut Parts),
    shared: &Shared,
    intents: &mut Vec<Intent>,
) {
    let ui = &mut region(ui, &pane.id().to_string(), area, Layout::top_down(Align::Min));
    let has_notes = panels.shows_notes && !pane.has_no_notes() && pane.history.past.is_none();
    let width = panels.notes_width.min(area.width() * MAX_NOTES_SHARE).max(NOTES_WIDTHS.min).round();
    let (beside, notes) = area.split_left_right_at_x(area.right() - width);
    let has_margin = has_notes && !is_narrow(ui);
    let page = &mut region(ui, "page", if has_margin { beside } else { area }, Layout::top_down(Align::Min));
    parts.enter(ui, Part::Page);
    pane.show_page(page, shared, intents);
    if has_notes {
        parts.enter(ui, Part::Notes);
    }
    if has_margin {
        pane.show_notes(&mut region(ui, "notes", notes, Layout::top_down(Align::Min)), false, shared, intents);
        if let Some(x) = divider(ui, "notes", notes.left(), notes.y_range()) {
            panels.notes_width = NOTES_WIDTHS.clamp(notes.right() - x);
        }
    } else if has_notes && pane.notes.is_list {
        overlay(ui, "notes", notes, shared.theme.page, |ui| pane.show_notes(ui, false, shared, intents));
    } else if has_notes {
        pane.show_notes(page, true, shared, intents);
    }
}

fn sidebar_width(area: Rect, panels: &Panels) -> f32 {
    let others = MIN_PAGE_WIDTH + if panels.shows_notes { NOTES_WIDTHS.min } else { 0.0 };
    panels.sidebar_width.min(area.width() - others).max(SIDEBAR_WIDTHS.min).round()
}

fn resize_sidebar(ui: &Ui, sidebar: Rect, panels: &mut Panels) {
    if let Some(x) = divider(ui, "sidebar", sidebar.right() - 0.5, sidebar.y_range()) {
        panels.sidebar_width = SIDEBAR_WIDTHS.clamp(x - sidebar.left());
    }
}

pub fn show_nothing_open(ui: &mut Ui, area: Rect, shared: &Shared) -> Option<Intent> {
    let ui = &mut region(ui, "empty", area, Layout::top_down(Align::Center));
    empty_state(ui, "Nothing is open", "Drop a file here, or choose one.");
    let chosen = crate::welcome::show_buttons(ui, shared);
    ui.add_space(18.0);
    let recent = ui.allocate_ui([320.0, 0.0].into(), |ui| recent_files(ui, shared, |_| false, 5)).inner;
    chosen.or(recent)
}

/// A hairline between two panels. Returns where it has been dragged to.
fn divider(ui: &Ui, name: &str, x: f32, heights: Rangef) -> Option<f32> {
    ui.painter().vline(x, heights, Theme::of(ui).line());
    let rect = Rect::from_x_y_ranges(x - 1.0..=x + 5.0, heights);
    let grip = ui.interact(rect, ui.scope_id().with(("divider", name)), Sense::DRAG);
    grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos().map(|pointer| pointer.x)
}
