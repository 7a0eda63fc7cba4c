//! All the notes as one scrolling list, of cards or of a line each.

use egui::accesskit::Role;
use egui::{Align, Frame, Layout, Rect, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use mindle_notes::{Note, Waiting, opening_words};
use mindle_sidecar::Id;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::text::Look;

use super::column::Column;
use super::{CARD_GAP, NotesIntent};
use crate::cards::age;
use crate::widgets::{Field, IconButton, excerpt, icon, label, paint_focus, region, row};

const LINE_HEIGHT: f32 = 28.0;

/// The cards of one file.
pub struct Section<'a> {
    /// `None` if it is the only file.
    pub title: Option<String>,
    pub column: Column<'a>,
    pub cards: Vec<Id>,
}

pub fn show(ui: &mut Ui, sections: &mut [Section<'_>], is_compact: bool) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let area = ui.max_rect();
        let mut y = area.top() + 4.0;
        for section in sections {
            y = show_section(ui, section, y, is_compact);
        }
        ui.allocate_space(vec2(area.width(), y - area.top()));
    });
}

/// From the height `y`. Returns where it ends.
fn show_section(ui: &mut Ui, Section { title, column, cards }: &mut Section<'_>, mut y: f32, is_compact: bool) -> f32 {
    let (area, view) = (ui.max_rect(), column.file.view);
    let room = |y, height| Rect::from_min_size(pos2(area.left() + 12.0, y), vec2(area.width() - 24.0, height));
    if let Some(title) = title {
        let ui = &mut region(ui, title, room(y, LINE_HEIGHT), Layout::left_to_right(Align::Center));
        label(ui, title, Face::SMALL.weight(600.0), Theme::of(ui).muted);
        y += LINE_HEIGHT;
    }
    let target = column.attention.to_scroll_to.take();
    for &mut id in cards {
        let is_busy = column.attention.focused == Some(id) || column.memory.drafts.belongs_to(id);
        if let Some(note) = view.note(id).filter(|_| is_compact && !is_busy) {
            let rect = room(y, LINE_HEIGHT);
            if ui.is_rect_visible(rect) && show_line(ui, rect, column, note) {
                column.intents.push(NotesIntent::ShowPassage(id));
            }
            y += LINE_HEIGHT;
            continue;
        }
        let gap = if is_compact { CARD_GAP / 2.0 } else { 0.0 };
        let rect = room(y + gap, column.height_of(id));
        if ui.is_rect_visible(rect) || [target, column.memory.keyboard.held_by].contains(&Some(id)) {
            column.show_card(ui, id, rect, false);
        }
        if target == Some(id) {
            ui.scroll_to_rect(room(y + gap, column.height_of(id)).expand(8.0), None);
        }
        y += column.height_of(id) + CARD_GAP;
    }
    y
}

/// Returns whether it was clicked.
fn show_line(ui: &mut Ui, rect: Rect, column: &Column<'_>, Note { annotation: note, .. }: Note<'_>) -> bool {
    let theme = Theme::of(ui);
    let words = opening_words(if note.note.is_empty() { &note.anchor.text } else { &note.note });
    let response = ui.interact(rect, ui.scope_id().with(("line", note.id)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, format!("Note: {words}")));
    if response.hovered() {
        ui.painter().rect_filled(rect, 6.0, theme.wash);
    }
    paint_focus(ui, &response, 6.0);
    let (sign, ink) = match Waiting::of(&column.file.view.sidecar, note) {
        _ if !note.is_open() => (Icon::CircleCheck, theme.accent),
        Some((Waiting::Unanswered, _)) => (Icon::Clock, theme.muted),
        Some(_) => (Icon::Inbox, theme.accent),
        None if note.has_held() => (Icon::Pause, theme.muted),
        None if note.is_plain_highlight() => (Icon::Highlighter, theme.muted),
        None => (Icon::MessageSquare, theme.muted),
    };
    let face = if column.attention.unread.contains(&note.id) { Face::STRONG } else { Face::UI };
    let ui = &mut region(ui, &note.id.to_string(), rect.shrink2(vec2(7.0, 0.0)), Layout::top_down(Align::Min));
    let at = note.thread.last().map_or(note.created_at, |reply| reply.created_at);
    row(
        ui,
        LINE_HEIGHT,
        |ui| label(ui, &age(at), Face::SMALL, theme.muted),
        |ui| {
            icon(ui, sign, 13.0, ink);
            excerpt(ui, &words, Look::plain(face, if note.note.is_empty() { theme.muted } else { theme.text }), 1)
        },
    );
    response.clicked()
}

/// Returns whether the other form of the list was asked for.
pub fn search_field(ui: &mut Ui, words: &mut String, is_compact: bool) -> bool {
    let theme = Theme::of(ui);
    let field = |ui: &mut Ui| {
        Frame::new().fill(theme.wash).corner_radius(7).inner_margin([8, 5]).show(ui, |ui| {
            icon(ui, Icon::Search, 13.0, theme.muted);
            let typed = Field::line(ui.scope_id().with("query"), words, "Search notes").show(ui);
            if typed.is_escaped {
                words.clear();
                typed.response.surrender_focus();
            }
        })
    };
    let switch = |ui: &mut Ui| ui.add(IconButton::new(Icon::Rows4, "One line for each note").on(is_compact)).clicked();
    let outer = egui::Margin { left: 12, right: 8, top: 0, bottom: 2 };
    Frame::new().outer_margin(outer).show(ui, |ui| row(ui, 28.0, switch, field)).inner
}
