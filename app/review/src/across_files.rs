//! Keeping or reverting one change that lies in several files: a move, or a group of repeated edits.

use std::cell::RefCell;

use mindle_library::{Action, DocumentEdit, Stop};
use mindle_survey::FileEdit;

use crate::acting::Acting;
use crate::error::Error;
use crate::open_set::OpenChangeSet;
use crate::undo::Inverse;

/// Every file is checked before any is written. `parts` gets what takes it back, also if it fails on the way.
pub fn act(
    set: &OpenChangeSet,
    by: Acting<'_>,
    stop: &Stop,
    edits: &[FileEdit],
    is_revert: bool,
    parts: &mut Vec<Inverse>,
) -> Result<(), Error> {
    let has_work =
        |edit: &&FileEdit| !if is_revert { &edit.splices.reverting } else { &edit.splices.keeping }.is_empty();
    let mut files = Vec::new();
    for edit in edits.iter().filter(has_work) {
        let (detail, handle) = set.comparison_for(edit)?;
        if is_revert {
            set.view().listing.check_revertible(&edit.path)?;
            if !detail.is_in_file || handle.is_none() {
                return Err(Error::NotRevertible(
                    "One of its files is deleted or cannot be written, so nothing was changed. Revert each of its files whole.",
                ));
            }
        }
        files.push((edit, detail.comparison.clone().ok_or(Error::Moved)?, handle));
    }
    let (mut result, before) = (Ok(()), set.view());
    // Moved lines are put back before they are taken away, so that a failure between the two loses nothing.
    for (edit, comparison, handle) in files {
        let (shown, stop) = (edit.versions.after, stop.with_edit(edit));
        if let Some(document) = handle.as_ref().filter(|_| is_revert) {
            let steps = RefCell::new(Vec::new());
            let action = Action::EditDocument { shown, edit: DocumentEdit::Revert(comparison, stop) };
            result = document
                .act(by.actor, &action, by.context, &|step| steps.borrow_mut().push(step))
                .map(drop)
                .map_err(Error::from);
            parts.extend(steps.into_inner().into_iter().map(|step| Inverse::Document(document.clone(), step.into())));
            set.hold(&edit.path);
            if result.is_ok() {
                set.take_own_edit(&before, document);
            }
        } else {
            handle.inspect(|document| document.remember_fixes(&comparison));
            result = set.keep(by, &edit.path, shown, &comparison, &stop).map(|kept| parts.extend(kept));
        }
        if result.is_err() {
            break;
        }
    }
    if is_revert || !set.view().is_repository {
        set.list_again_for(&edits.iter().map(|edit| edit.path.clone()).collect::<Vec<_>>());
    }
    result
}
