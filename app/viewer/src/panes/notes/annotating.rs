//! Starting a note, a suggestion or a highlight on the selection.

use std::ops::Range;

use mindle_document::{Passage, with_plain_line_ends};
use mindle_library::{Action, Draft, Purpose};
use mindle_notes::{Change, Note, Target};
use mindle_sidecar::{Anchor, Id};

use crate::cards::Drafts;
use crate::panes::document::Reading;
use crate::shared::Shared;

/// A draft that was put away on the same passage is taken up again.
pub fn start_note(reading: &Reading, drafts: &mut Drafts) -> Id {
    if let Some((earlier, range)) = reading.removed_selection() {
        let hunks = reading.view.changes.iter().flat_map(|changes| changes.hunks());
        let deletion = hunks.flat_map(|hunk| &hunk.deletions).find(|deletion| deletion.text.contains(&range.start));
        let target = Target::Removed { document: earlier.clone(), passage: Passage::reading(range) };
        let id = drafts.add(Draft::new(Purpose::Note(target), String::new()));
        if let (Some(entry), Some(deletion)) = (drafts.get_mut(id), deletion) {
            entry.range = deletion.at..deletion.at;
        }
        return id;
    }
    let selection = reading.selection();
    for entry in drafts.iter().filter(|entry| !entry.is_sending && !entry.draft.is_suggestion) {
        let is_here = match &entry.draft.purpose {
            Purpose::Note(Target::Anchor(anchor)) if anchor.is_whole_document() => selection.is_none(),
            Purpose::Note(_) => selection.as_ref() == Some(&entry.range),
            _ => false,
        };
        if is_here {
            return entry.draft.id;
        }
    }
    let target = selection.map_or(Target::Anchor(Anchor::default()), |range| reading.target(range));
    drafts.add(Draft::new(Purpose::Note(target), String::new()))
}

pub fn start_suggestion(reading: &Reading, range: Range<usize>, drafts: &mut Drafts) -> Id {
    let source = with_plain_line_ends(reading.view.document.source_behind(range.clone()));
    drafts.add(Draft { is_suggestion: true, ..Draft::new(Purpose::Note(reading.target(range)), source) })
}

/// On exactly a highlight of one's own, it takes that highlight away.
pub fn highlight(reading: &Reading, range: Range<usize>, shared: &Shared) {
    let is_same = |note: &Note<'_>| {
        note.reading().as_ref() == Some(&range)
            && note.annotation.is_plain_highlight()
            && note.annotation.written_by() == shared.me()
    };
    let action = match reading.view.notes().find(is_same) {
        Some(note) => Action::change(note.annotation.id, Change::Delete { message: None }),
        None => Action::Annotate { id: Id::random(), target: reading.target(range), note: "".into() },
    };
    shared.run(&reading.view, action);
}
