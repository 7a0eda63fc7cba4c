//! Viewing, keeping and reverting: what each comes to for a file, as it has been shown.

use egui::{Align2, Area, Rangef, Ui, pos2};
use mindle_library::{DocumentEdit, Stop};
use mindle_review::{ReviewAction, Status};

use super::FilePane;
use super::text::Text;
use crate::actions::UiAction;
use crate::panes::Advice;
use crate::widgets::{Button, floating};

const BUTTONS_HEIGHT: f32 = 30.0;
/// With less beside the text, the buttons stand above the change.
const ROOM_BESIDE: f32 = 140.0;

pub const NO_CHANGES: Advice = "Nothing has changed since the text that this page is compared with.";

pub enum FileCommand {
    OnReview(ReviewAction),
    OnText(DocumentEdit),
}

/// Keep and Revert, beside the current change as far as that is within `heights`.
pub fn offer(ui: &Ui, Text { stops, body, .. }: &Text, heights: Rangef, can_revert: bool) -> Option<UiAction> {
    let change = stops.rect_of_current(body, heights)?;
    let right =
        body.sheets.iter().flat_map(|sheet| &sheet.blocks).map(|placed| placed.rect.right()).reduce(f32::max)?;
    let (pivot, x, top) = if ui.max_rect().right() - right >= ROOM_BESIDE {
        (Align2::LEFT_TOP, right + 12.0, change.top() - 2.0)
    } else if change.top() - BUTTONS_HEIGHT >= heights.min {
        (Align2::RIGHT_TOP, right, change.top() - BUTTONS_HEIGHT)
    } else {
        (Align2::RIGHT_TOP, right, change.bottom())
    };
    let corner = pos2(x, top.min(heights.max - BUTTONS_HEIGHT).max(heights.min));
    let mut verbs = vec![("Keep", UiAction::KeepChange)];
    verbs.extend(can_revert.then_some(("Revert", UiAction::RevertChange)));
    let (theme, group) = (mindle_typeset::look::Theme::of(ui), stops.group_of(stops.current?));
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut chosen = None;
        for (verb, action) in verbs {
            let name = group.map_or(verb.to_owned(), |group| format!("{verb} {}", group.count));
            let button =
                ui.add(Button::quiet(&name).color(theme.text)).on_hover_text(action.keys().unwrap_or_default());
            chosen = chosen.or(button.clicked().then_some(action));
        }
        chosen
    };
    let frame = floating(theme, 0).shadow(egui::Shadow::NONE).corner_radius(7);
    let area = Area::new(egui::Id::unique(("verbs", group.map(|group| group.count), can_revert)));
    let area = area.pivot(pivot).fixed_pos(corner).constrain_to(ui.max_rect()).fade_in(false);
    area.show(ui, |ui| frame.show(ui, |ui| ui.horizontal(buttons).inner).inner).inner
}

pub fn mark_viewed(file: &FilePane, is_viewed: bool) -> Result<FileCommand, Advice> {
    if file.row.entry.status == Status::Unchanged {
        return Err("This file has no changes to view.");
    }
    Ok(FileCommand::OnReview(ReviewAction::MarkViewed { path: file.path().to_owned(), shown: shown(file), is_viewed }))
}

/// With `is_all`, every change of the file, and otherwise the current one.
pub fn keep(file: &FilePane, is_all: bool, is_alone: bool) -> Result<FileCommand, Advice> {
    let stop = if is_all { None } else { Some(current(file)?) };
    if let Some(command) = stop.as_ref().and_then(|stop| in_several_places(file, stop, false)) {
        return Ok(command);
    }
    // The last change takes with it whatever else has happened to the file.
    if !is_alone
        && (is_all || file.view().is_none() || file.text.as_ref().is_some_and(|text| text.stops.all.len() == 1))
    {
        return mark_viewed(file, true);
    }
    let comparison = file.row.comparison().filter(|_| file.changes().is_some()).ok_or(NO_CHANGES)?;
    Ok(FileCommand::OnText(DocumentEdit::Keep(comparison.clone(), stop.unwrap_or_else(|| comparison.whole()))))
}

pub fn revert(file: &FilePane, is_all: bool) -> Result<FileCommand, Advice> {
    let stop = if is_all { None } else { Some(current(file)?) };
    let detail = file
        .row
        .detail
        .as_ref()
        .filter(|_| !file.is_folded())
        .ok_or("Unfold this file first, to see what would go.")?;
    let status = &file.row.entry.status;
    if *status == Status::Unchanged {
        return Err("This file has no changes to revert.");
    }
    if let Some(command) = stop.as_ref().and_then(|stop| in_several_places(file, stop, true)) {
        return Ok(command);
    }
    let is_whole = file.body().is_none_or(|body| body.shape.is_whole);
    let is_only_text = detail.is_narrowed || (*status == Status::Modified && detail.remarks.is_empty());
    if is_whole || (is_all && !(is_only_text && detail.is_in_file)) {
        return Ok(FileCommand::OnReview(ReviewAction::RevertFile {
            path: file.path().to_owned(),
            shown: shown(file),
        }));
    } else if !detail.is_in_file {
        return Err("This text is not what the file holds now, so a part of it cannot be reverted.");
    }
    let comparison = file.row.comparison().filter(|_| file.changes().is_some()).ok_or(NO_CHANGES)?;
    Ok(FileCommand::OnText(DocumentEdit::Revert(comparison.clone(), stop.unwrap_or_else(|| comparison.whole()))))
}

/// For the current change, if it is a move of lines, an edit inside one, or a group that is closed.
fn in_several_places(file: &FilePane, stop: &Stop, is_revert: bool) -> Option<FileCommand> {
    let stops = &file.shown_text()?.stops;
    let edits = stops.group_of(stops.current?).map(|group| group.edits.clone()).or_else(|| stop.change()?.edits())?;
    // A file that was surveyed alone has no path.
    if let [edit] = &edits[..]
        && edit.path != file.path()
    {
        let edit_of = if is_revert { DocumentEdit::Revert } else { DocumentEdit::Keep };
        return Some(FileCommand::OnText(edit_of(file.row.comparison()?.clone(), stop.with_edit(edit))));
    }
    Some(FileCommand::OnReview(ReviewAction::ActAcrossFiles {
        stop: Box::new(stop.clone()),
        shown_in: (file.path().to_owned(), shown(file)),
        edits,
        is_revert,
    }))
}

fn current(file: &FilePane) -> Result<Stop, Advice> {
    file.changes().ok_or(NO_CHANGES)?;
    let stops = file.shown_text().map(|text| &text.stops);
    stops
        .and_then(|stops| Some(stops.all[stops.current?].clone()))
        .ok_or("No change is selected. Click one, or step to it.")
}

/// The session refuses whatever is done to a file that no longer holds this.
fn shown(file: &FilePane) -> String {
    file.seen.settled.clone().unwrap_or_default()
}
