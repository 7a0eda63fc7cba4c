//! The list of a set's files, with what has happened to each and whether it has been viewed.

use egui::accesskit::Role;
use egui::{Align, Color32, Layout, Rect, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_review::{Status, Viewed};
use mindle_survey::Standing;
use mindle_typeset::look::{Face, Theme};

use crate::panes::file::FilePane;
use crate::panes::file::header::{COUNT_FACE, summary};
use crate::panes::page::Page;
use crate::panes::page::files::Files;
use crate::widgets::{icon, label, paint_focus, paint_icon, region, row};

const ROW_HEIGHT: f32 = 28.0;

/// Returns the file that was chosen.
pub fn show(ui: &mut Ui, page: &Page) -> Option<usize> {
    let (files, current) = (&page.files, page.current_file());
    let match_counts: Vec<_> = page.match_counts().filter(|_| page.find.is_open).collect();
    let theme = Theme::of(ui);
    let area = ui.available_rect_before_wrap();
    let (top, rest) = area.split_top_bottom_at_y(area.top() + 34.0);
    let total = files.all.iter().filter(|file| file.row.entry.status != Status::Unchanged).count();
    let viewed = total - files.all.iter().filter(|file| file.is_due()).count();
    let title = &mut region(ui, "title", top.shrink2(vec2(8.0, 0.0)), Layout::left_to_right(Align::Center));
    let text = if total == 0 { "No file differs".to_owned() } else { format!("{viewed} of {total} viewed") };
    label(title, &text, Face::UI.size(12.5).weight(510.0), theme.text);

    let ui = &mut region(ui, "files", rest, Layout::top_down(Align::Min));
    ui.spacing_mut().item_spacing.y = 0.0;
    let id = ui.scope_id().with("scrolled to");
    let has_moved = ui.data(|data| data.get_temp(id)) != Some(current);
    ui.data_mut(|data| data.insert_temp(id, current));
    let mut chosen = None;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, files.all.len(), |ui, rows| {
        if let Some(current) = current.filter(|_| has_moved) {
            let corner = ui.cursor().min + vec2(0.0, (current as f32 - rows.start as f32) * ROW_HEIGHT);
            let rect = Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)).expand2(vec2(0.0, ROW_HEIGHT));
            ui.scroll_to_rect_animation(rect, None, egui::style::ScrollAnimation::none());
        }
        for index in rows {
            if show_row(
                ui,
                files,
                &files.all[index],
                current == Some(index),
                match_counts.get(index).copied().unwrap_or(0),
            ) {
                chosen = Some(index);
            }
        }
    });
    chosen
}

/// Returns whether it was clicked.
fn show_row(ui: &mut Ui, files: &Files, file: &FilePane, is_current: bool, match_count: usize) -> bool {
    let theme = Theme::of(ui);
    let path = files.name_of(file.path());
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let (sign, sign_ink, state) = state_of(files, file, theme);
    let found = (match_count > 0).then(|| format!("{match_count} found"));
    let state = found.as_ref().map_or(state.to_owned(), |found| format!("{state}, {found}"));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_current, format!("{path}, {state}")));
    if is_current || response.hovered() {
        ui.painter().rect_filled(rect, 6.0, theme.wash.gamma_multiply(if is_current { 1.0 } else { 0.55 }));
    }
    paint_icon(ui.painter(), pos2(rect.left() + 15.0, rect.center().y), sign, 13.0, sign_ink);
    paint_focus(ui, &response, 6.0);

    let inner = Rect::from_min_max(rect.min + vec2(29.0, 0.0), rect.max - vec2(8.0, 0.0));
    let ui = &mut region(ui, &path, inner, Layout::top_down(Align::Min));
    ui.spacing_mut().item_spacing.x = 4.0;
    let right = |ui: &mut Ui| {
        let mut parts = found.map_or_else(|| summary(&file.row, theme), |found| vec![(found, theme.accent)]);
        // A status says enough, and the name needs the room.
        if file.row.entry.status != Status::Modified {
            parts.truncate(1);
        }
        for (text, ink) in parts.into_iter().rev() {
            label(ui, &text, COUNT_FACE.size(11.5), ink);
        }
        if file.row.view().is_some_and(|view| view.open_count() > 0) || !file.notes.attention.unread.is_empty() {
            let ink = if file.notes.attention.unread.is_empty() { theme.muted } else { theme.accent };
            icon(ui, Icon::MessageSquare, 11.0, ink);
        }
    };
    row(ui, ROW_HEIGHT, right, |ui| {
        label(ui, name, Face::UI, if file.is_due() { theme.text } else { theme.muted });
        if !folder.is_empty() && ui.available_width() > 30.0 {
            label(ui, &end_that_fits(ui, folder), Face::SMALL, theme.muted.gamma_multiply(0.8));
        }
    });
    response.on_hover_text(format!("{path}\n{state}")).clicked()
}

/// It is the last folders that tell files of one name apart.
fn end_that_fits(ui: &Ui, folder: &str) -> String {
    let ends = folder.match_indices('/').map(|(at, _)| format!("…{}", &folder[at..]));
    let fits =
        |text: &String| ui.painter().layout_job(Face::SMALL.job(text, Color32::BLACK)).size().x <= ui.available_width();
    let last = || folder.rsplit('/').next().unwrap_or(folder).to_owned();
    [folder.to_owned()].into_iter().chain(ends).find(fits).unwrap_or_else(last)
}

fn state_of(files: &Files, file: &FilePane, theme: &Theme) -> (Icon, Color32, &'static str) {
    let faint = theme.muted.gamma_multiply(0.45);
    match file.row.viewed {
        Viewed::Yes => (Icon::Check, theme.accent, "viewed"),
        _ if !file.is_due() => (Icon::Minus, faint, "unchanged"),
        _ if files.has_flagged(file, Standing::Unasked) => {
            (Icon::CircleQuestionMark, theme.alert(Alert::Warning), "with a change that no note asked for")
        }
        _ if files.has_flagged(file, Standing::Claimed) => {
            (Icon::CircleDotDashed, theme.alert(Alert::Warning), "with a change that only the agent ties to a note")
        }
        _ if !file.seen.is_settled() => (Icon::CircleDot, theme.accent, "changed while out of view"),
        Viewed::InPart => (Icon::CircleDashed, theme.accent, "viewed in part"),
        Viewed::No => (Icon::Circle, faint, "not viewed"),
    }
}
