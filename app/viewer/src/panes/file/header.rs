//! The band above each file: its name, what has happened to it, and what can be done with it.

use egui::accesskit::Role;
use egui::{Align, Color32, Layout, Rect, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mindle_document::Form;
use mindle_review::{ReviewFile, SetView, Status, Viewed};
use mindle_typeset::look::{Face, Theme};

use super::FilePane;
use crate::actions::UiAction;
use crate::widgets::{Button, IconButton, icon, label, region, row};

pub const HEIGHT: f32 = 38.0;
pub const COUNT_FACE: Face = Face::UI.size(12.0);
/// Below this, the buttons show only while the pointer is on it.
const WIDTH_FOR_BUTTONS: f32 = 520.0;

/// `holder` is the function that the line right below it is in.
pub fn show(
    ui: &mut Ui,
    rect: Rect,
    set: &SetView,
    file: &FilePane,
    holder: Option<String>,
    is_current: bool,
) -> Option<UiAction> {
    let theme = Theme::of(ui);
    let name = name_in(set, file.path());
    let ground = ui.interact(rect, ui.scope_id().with("header"), Sense::CLICK | Sense::DRAG);
    let verb = if file.is_folded() { "Unfold" } else { "Fold" };
    ground.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {name}")));
    ui.painter().rect_filled(rect, 0.0, theme.chrome);
    ui.painter().hline(rect.x_range(), rect.top() - 0.5, theme.line());
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, theme.line());
    if is_current {
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, theme.accent);
    }
    let shows_buttons = rect.width() > WIDTH_FOR_BUTTONS || ui.rect_contains_pointer(rect);
    let inner = Rect::from_min_max(rect.min + vec2(12.0, 0.0), rect.max - vec2(16.0, 0.0));
    let ui = &mut region(ui, "title", inner, Layout::top_down(Align::Min));
    let right = |ui: &mut Ui| {
        let chosen = buttons(ui, set, file, shows_buttons);
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.add_space(6.0);
        for (text, ink) in summary(&file.row, theme).into_iter().rev() {
            label(ui, &text, COUNT_FACE, ink);
        }
        chosen
    };
    let chosen = row(ui, HEIGHT, right, |ui| {
        icon(ui, if file.is_folded() { Icon::ChevronRight } else { Icon::ChevronDown }, 14.0, theme.muted);
        let title = match file.row.entry.old_path() {
            Some(old) => format!("{} → {name}", name_in(set, old)),
            None => name.clone(),
        };
        let ink = if file.row.viewed == Viewed::Yes { theme.muted } else { theme.text };
        let face = Face::UI.weight(560.0);
        label(ui, &with_end_kept(ui, &title, face), face, ink);
        if let Some(holder) = holder.filter(|_| ui.available_width() > 40.0) {
            label(ui, &format!("› {holder}"), COUNT_FACE, theme.muted);
        }
    });
    chosen.or(ground.clicked().then_some(UiAction::FoldFile))
}

/// From the set's folder, on one line.
pub fn name_in(set: &SetView, path: &std::path::Path) -> String {
    path.strip_prefix(&set.folder).unwrap_or(path).to_string_lossy().replace(char::is_control, "\u{FFFD}")
}

/// The end of a path tells most, so it is the start that gives way.
fn with_end_kept(ui: &Ui, path: &str, face: Face) -> String {
    let fits =
        |text: &str| ui.painter().layout_job(face.job(text, Color32::PLACEHOLDER)).size().x <= ui.available_width();
    let mut shown = path.to_owned();
    for (at, _) in path.match_indices('/') {
        if fits(&shown) {
            break;
        }
        shown = format!("…{}", &path[at..]);
    }
    shown
}

/// From the right.
fn buttons(ui: &mut Ui, set: &SetView, file: &FilePane, shows_all: bool) -> Option<UiAction> {
    let theme = Theme::of(ui);
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut chosen = None;
    if file.row.entry.status != Status::Unchanged {
        let button = match file.row.viewed {
            Viewed::Yes => Button::quiet("Viewed").icon(Icon::SquareCheck).color(theme.accent),
            Viewed::No | Viewed::InPart => Button::quiet("Viewed").icon(Icon::Square),
        };
        if ui.add(button).on_hover_text(UiAction::ToggleViewed.keys().unwrap_or_default()).clicked() {
            chosen = Some(UiAction::ToggleViewed);
        }
    }
    if file.is_folded() || file.row.detail.is_none() || !shows_all {
        return chosen;
    }
    let is_markdown = file.changes().is_some_and(|changes| *changes.after.form() == Form::Markdown);
    let can_revert =
        set.listing.is_of_working_tree() && !matches!(file.row.entry.status, Status::Unchanged | Status::Unknown);
    for (sign, name, action, is_offered) in [
        (Icon::SquareArrowOutUpRight, "Open in a tab", UiAction::OpenInTab, file.row.entry.is_file()),
        (Icon::Undo2, "Revert this file", UiAction::RevertAll, can_revert),
        (Icon::MessageSquarePlus, "Note on this file", UiAction::NoteOnFile, true),
        (Icon::Code, "Show the source", UiAction::ShowSource, is_markdown),
    ] {
        let is_on = action == UiAction::ShowSource && file.shows_source;
        if is_offered && ui.add(IconButton::new(sign, name).small().keys(action.keys()).on(is_on)).clicked() {
            chosen = Some(action);
        }
    }
    chosen
}

/// Its status, unless that is the usual one, and its counts.
pub fn summary(row: &ReviewFile, theme: &Theme) -> Vec<(String, Color32)> {
    let status = match row.entry.status {
        _ if row.entry.problem.is_some() => Some(("not shown", theme.danger)),
        Status::Deleted => Some(("deleted", theme.danger)),
        _ if row.is_generated => Some(("generated", theme.muted)),
        Status::Added => Some(("new", theme.success)),
        Status::Renamed { .. } => Some(("renamed", theme.muted)),
        Status::Unknown => Some(("no version", theme.muted)),
        Status::Unchanged => Some(match row.entry.withdrawn {
            Some(mindle_review::Fate::Removed) => ("removed", theme.danger),
            Some(mindle_review::Fate::Changed) => ("changed back", theme.danger),
            _ => ("unchanged", theme.muted),
        }),
        Status::Modified => None,
    };
    let mut parts = Vec::from_iter(status.map(|(text, ink)| (text.to_owned(), ink)));
    if let Some(counts) = row.counts.filter(|_| row.entry.status != Status::Unknown) {
        parts.extend(counted(counts.added, counts.removed, theme));
    }
    // A picture or a mode has no lines to count.
    if parts.is_empty() {
        parts.push(("changed".to_owned(), theme.muted));
    }
    parts
}

pub fn counted(added: usize, removed: usize, theme: &Theme) -> Vec<(String, Color32)> {
    let mut parts = Vec::new();
    if added > 0 {
        parts.push((format!("+{added}"), theme.success));
    }
    if removed > 0 {
        parts.push((format!("−{removed}"), theme.danger));
    }
    parts
}
