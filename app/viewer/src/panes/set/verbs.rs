//! Viewing, keeping and reverting: what each comes to for a file, as it has been shown.

use mindle_library::{DocumentEdit, Stop};
use mindle_review::{ReviewAction, Status};

use super::file::FilePane;
use crate::panes::Advice;

const NO_CHANGE_SELECTED: Advice = "No change is selected. Click one, or step to it.";

pub enum Deed {
    OnSet(ReviewAction),
    OnFile(DocumentEdit),
}

/// The session refuses whatever is done to a file that no longer holds this.
fn shown(file: &FilePane) -> String {
    file.seen.settled.clone().unwrap_or_default()
}

pub fn mark_viewed(file: &FilePane, is_viewed: bool) -> Result<Deed, Advice> {
    if file.row.entry.status == Status::Unchanged {
        return Err("This file has no changes to view.");
    }
    Ok(Deed::OnSet(ReviewAction::MarkViewed { path: file.path().to_owned(), shown: shown(file), is_viewed }))
}

pub fn keep_change(file: &FilePane) -> Result<Deed, Advice> {
    let text = file.text.as_ref().ok_or(NO_CHANGE_SELECTED)?;
    let index = text.current.ok_or(NO_CHANGE_SELECTED)?;
    if text.stops.len() == 1 {
        return mark_viewed(file, true);
    }
    let comparison = file.row.detail.as_ref().and_then(|detail| detail.comparison.clone()).ok_or(NO_CHANGE_SELECTED)?;
    Ok(Deed::OnFile(DocumentEdit::Keep(comparison, text.stops[index].own.clone())))
}

pub fn revert_change(file: &FilePane) -> Result<Deed, Advice> {
    let text = file.text.as_ref().ok_or(NO_CHANGE_SELECTED)?;
    let index = text.current.ok_or(NO_CHANGE_SELECTED)?;
    if text.body.is_whole {
        return revert_file(file);
    }
    revert(file, Some(text.stops[index].own.clone()))
}

pub fn revert_file(file: &FilePane) -> Result<Deed, Advice> {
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
    let is_only_text = detail.is_narrowed || (*status == Status::Modified && detail.remarks.is_empty());
    match &file.text {
        Some(text) if is_only_text && !text.body.is_whole && detail.is_in_file => revert(file, None),
        _ => Ok(Deed::OnSet(ReviewAction::RevertFile { path: file.path().to_owned(), shown: shown(file) })),
    }
}

fn revert(file: &FilePane, stop: Option<Stop>) -> Result<Deed, Advice> {
    let comparison =
        file.row.detail.as_ref().filter(|detail| detail.is_in_file).and_then(|detail| detail.comparison.clone());
    let comparison =
        comparison.ok_or("This text is not what the file holds now, so a part of it cannot be reverted.")?;
    let stop = stop.unwrap_or_else(|| comparison.whole());
    Ok(Deed::OnFile(DocumentEdit::Revert(comparison, stop)))
}
