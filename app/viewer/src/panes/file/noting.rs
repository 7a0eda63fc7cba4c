//! Starting a note, a suggestion or a highlight in a file.

use mindle_document::Side;
use mindle_sidecar::Id;

use super::FilePane;
use crate::actions::UiAction;
use crate::panes::Advice;
use crate::panes::notes::annotating;
use crate::shared::Shared;

/// On [`FilePane::subject_of_note`], or else on a region, or else on the whole file. Returns the draft, if there is one.
pub fn start(action: UiAction, file: &mut FilePane, shared: &Shared) -> Result<Option<Id>, Advice> {
    let view = &file.view().cloned().ok_or("This cannot take notes. Add one to the whole set instead.")?;
    let subject = file.subject_of_note().filter(|_| action != UiAction::NoteOnFile);
    let region = file.text.as_ref().and_then(|text| text.region.chosen).filter(|_| action == UiAction::Note);
    let drafts = &mut file.notes.cards.drafts;
    let draft = match (action, subject) {
        (_, Some((_, range))) if range.is_empty() => {
            return Err("The page does not show this part of the source. Select some of the text around it too.");
        }
        (UiAction::Highlight, Some((Side::Before, _))) => {
            return Err("Removed text cannot be highlighted. Add a note instead.");
        }
        (UiAction::Highlight, Some((_, range))) => {
            annotating::highlight(view, range, shared);
            None
        }
        (_, Some((Side::Before, range))) => Some(annotating::start_on_removed(
            view,
            (&view.comparison.texts.before, range),
            action == UiAction::Suggest,
            drafts,
        )),
        (UiAction::Suggest, Some((_, range))) => Some(annotating::start_suggestion(view, range, drafts)),
        (UiAction::Suggest | UiAction::Highlight, None) => return Err("Select some text first."),
        (_, None) if let Some(region) = region => Some(annotating::start_on_region(view, region, drafts)),
        (_, subject) => Some(annotating::start_note(view, subject.map(|(_, range)| range), drafts)),
    };
    if let Some(text) = &mut file.text {
        text.clear_selection();
    }
    Ok(draft)
}
