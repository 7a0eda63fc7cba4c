//! Starting notes in a set, and going from one to the next.

use std::ops::Range;

use mindle_sidecar::Id;
use mindle_typeset::code::BEFORE;

use super::file::FilePane;
use super::files::{Files, Noted};
use crate::actions::UiAction;
use crate::panes::Advice;
use crate::panes::notes::annotating;
use crate::shared::Shared;

/// On the selection, or else on the current change, or else on the whole file. Returns the draft, if there is one.
pub fn start(action: UiAction, file: &mut FilePane, shared: &Shared) -> Result<Option<Id>, Advice> {
    let view = file.row.view().ok_or("This cannot take notes. Add one to the whole set instead.")?;
    let drafts = &mut file.notes.cards.drafts;
    let is_folded = file.items.len() <= 1;
    let text = file.text.as_mut().filter(|_| action != UiAction::NoteOnFile && !is_folded);
    let Some((text, (side, range))) = text.and_then(|text| text.passage().map(|passage| (text, passage))) else {
        if matches!(action, UiAction::Suggest | UiAction::Highlight) {
            return Err("Select some text first.");
        }
        return Ok(Some(annotating::start_note(view, None, drafts)));
    };
    let document = text.body.in_file(side);
    let range = document.trimmed(text.body.as_in_file(side, range));
    if range.is_empty() {
        return Err("The page does not show this part of the source. Select some of the text around it too.");
    }
    text.selection.clear();
    Ok(Some(match action {
        UiAction::Highlight if side == BEFORE => return Err("Removed text cannot be highlighted. Add a note instead."),
        UiAction::Highlight => {
            annotating::highlight(view, range, shared);
            return Ok(None);
        }
        _ if side == BEFORE => {
            annotating::start_on_removed(view, (document, range), action == UiAction::Suggest, drafts)
        }
        UiAction::Suggest => annotating::start_suggestion(view, range, drafts),
        _ => annotating::start_note(view, Some(range), drafts),
    }))
}

/// In the file's own reading text.
pub fn selection_of(file: &FilePane) -> Option<Range<usize>> {
    let text = file.text.as_ref()?;
    let (side, range) = text.selection.get(&text.body).filter(|(side, _)| *side != BEFORE)?;
    Some(text.body.as_in_file(side, range))
}

/// The note next to the focused one, or else the first from the file `from` on.
pub fn next_note(files: &mut Files, from: Option<usize>, is_forward: bool) -> Option<Id> {
    let focused = files.focused();
    let mut all = Vec::new();
    for Noted { file, view, notes } in files.noted() {
        all.extend(view.notes().filter(|note| notes.shows(view, *note)).map(|note| (file, note.annotation.id)));
    }
    let ahead = all.partition_point(|(file, _)| *file < from && from != Some(0));
    let focused = all.iter().position(|(_, id)| Some(*id) == focused);
    let index = if is_forward {
        focused.map_or(ahead, |at| at + 1)
    } else {
        (focused.unwrap_or(ahead) + all.len()).checked_sub(1)?
    };
    Some(all[index.checked_rem(all.len())?].1)
}
