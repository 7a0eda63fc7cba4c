//! The actions on a file's focused note.

use std::ops::Range;

use mindle_library::{DocumentEdit, FileView};
use mindle_notes::Change;

use super::{FileNotes, annotating};
use crate::actions::UiAction;
use crate::cards::{FileContext, acceptance, acceptances, ask_or_stop, choose};
use crate::panes::Advice;
use crate::shared::Shared;

pub fn is_for_a_note(action: UiAction) -> bool {
    use UiAction::*;
    matches!(action, Reply | AskAgent | Resolve | Reattach | DeleteNote | AcceptSuggestion | AcceptAll)
}

/// A digit with nothing selected.
pub fn choose_answer(index: usize, view: &FileView, notes: &FileNotes, shared: &Shared) {
    if let Some(note) = notes.attention.focused.and_then(|id| view.note(id)) {
        choose(FileContext { view, shared }, note.annotation, index, notes.cards.drafts.is_holding);
    }
}

pub fn perform(
    action: UiAction,
    view: &FileView,
    selection: Result<Range<usize>, Advice>,
    notes: &mut FileNotes,
    shared: &Shared,
) -> Result<(), Advice> {
    let focused = notes.attention.focused.and_then(|id| view.note(id));
    let note = focused.map(|note| note.annotation).ok_or("Choose a note first.");
    match action {
        UiAction::Reply => notes.type_in(note?.id),
        UiAction::AskAgent => ask_or_stop(FileContext { view, shared }, note?)?,
        UiAction::Resolve if note?.is_open() => shared.change(view, note?.id, Change::Resolve { on_behalf_of: None }),
        UiAction::Resolve => shared.change(view, note?.id, Change::Reopen),
        UiAction::Reattach => {
            let target = annotating::target(view, selection?);
            shared.change(view, note?.id, Change::Reattach(target));
        }
        UiAction::DeleteNote => shared.change(view, note?.id, Change::Delete { message: None }),
        UiAction::AcceptSuggestion => {
            let acceptance = acceptance(view, note?).ok_or("This note has no suggestion to accept.")?;
            shared.edit_document(view, DocumentEdit::Accept(vec![acceptance]));
        }
        UiAction::AcceptAll => match acceptances(view) {
            none if none.is_empty() => return Err("No suggestion is waiting on a passage that is as it was."),
            all => shared.edit_document(view, DocumentEdit::Accept(all)),
        },
        _ => {}
    }
    Ok(())
}
