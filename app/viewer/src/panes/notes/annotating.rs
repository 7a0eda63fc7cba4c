//! Starting a note, a suggestion or a highlight on the selection.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Document, Passage, with_plain_line_ends};
use mindle_library::{Action, Draft, FileView, Purpose, region_at};
use mindle_notes::{Change, Note, Target};
use mindle_sidecar::{Anchor, Id};

use crate::cards::Drafts;
use crate::shared::Shared;

pub fn target(view: &FileView, range: Range<usize>) -> Target {
    Target::Selection { document: view.document.clone(), range }
}

/// With no selection, on the whole file. A draft that was put away on the same passage is taken up again.
pub fn start_note(view: &FileView, selection: Option<Range<usize>>, drafts: &mut Drafts) -> Id {
    for entry in drafts.iter().filter(|entry| !entry.is_sending && !entry.draft.is_suggestion) {
        let is_here = match &entry.draft.purpose {
            Purpose::Note(Target::Anchor(anchor)) if anchor.is_whole_document() => selection.is_none(),
            Purpose::Note(_) => selection.as_ref() == Some(&entry.range) && entry.draft.region.is_none(),
            _ => false,
        };
        if is_here {
            return entry.draft.id;
        }
    }
    let target = selection.map_or(Target::Anchor(Anchor::default()), |range| target(view, range));
    drafts.add(Draft::new(Purpose::Note(target), String::new()))
}

/// Its quote is the nearest line, by which it is found again, or else the page.
pub fn start_on_region(view: &FileView, (page, area): (usize, mindle_pdf::Area), drafts: &mut Drafts) -> Id {
    let whole = view.document.blocks()[page].text.clone();
    let line = view.pdf.as_ref().and_then(|pdf| pdf.pages()[page].nearest_line(area)).map(mindle_pdf::Line::range);
    let range =
        view.document.trimmed(line.map_or(whole.clone(), |line| whole.start + line.start..whole.start + line.end));
    let region = view.pdf.as_ref().map(|pdf| region_at(pdf, &view.document, range.start, area));
    drafts.add(Draft { region, ..Draft::new(Purpose::Note(target(view, range)), String::new()) })
}

/// On a range of the `earlier` text that the changes are from. A suggestion starts as that text.
pub fn start_on_removed(
    view: &FileView,
    (earlier, range): (&Arc<Document>, Range<usize>),
    is_suggestion: bool,
    drafts: &mut Drafts,
) -> Id {
    let hunks = view.changes().into_iter().flat_map(|changes| changes.hunks());
    let deletion = hunks.flat_map(|hunk| &hunk.deletions).find(|deletion| deletion.text.contains(&range.start));
    let text = if is_suggestion { with_plain_line_ends(earlier.source_behind(range.clone())) } else { String::new() };
    let target = Target::Removed { document: earlier.clone(), passage: Passage::reading(range) };
    let id = drafts.add(Draft { is_suggestion, ..Draft::new(Purpose::Note(target), text) });
    if let (Some(entry), Some(deletion)) = (drafts.get_mut(id), deletion) {
        entry.range = deletion.at..deletion.at;
    }
    id
}

/// Sends a draft as the preset note with that index, if there is one.
pub fn send_preset(index: usize, view: &FileView, drafts: &mut Drafts, draft: Id, shared: &Shared) {
    let Some(preset) = shared.settings().presets.get(index) else { return };
    // Words that were typed on that passage before are not lost.
    let typed = drafts.get(draft).map_or("", |entry| entry.draft.text.trim());
    drafts.set_text(draft, format!("{preset}\n\n{typed}"));
    drafts.commit(draft, view, shared);
}

pub fn start_suggestion(view: &FileView, range: Range<usize>, drafts: &mut Drafts) -> Id {
    let source = with_plain_line_ends(view.document.source_behind(range.clone()));
    drafts.add(Draft { is_suggestion: true, ..Draft::new(Purpose::Note(target(view, range)), source) })
}

/// On exactly a highlight of one's own, it takes that highlight away.
pub fn highlight(view: &FileView, range: Range<usize>, shared: &Shared) {
    let is_same = |note: &Note<'_>| {
        note.reading().as_ref() == Some(&range)
            && note.annotation.is_plain_highlight()
            && note.annotation.written_by() == shared.me()
    };
    let action = match view.notes().find(is_same) {
        Some(note) => Action::change(note.annotation.id, Change::Delete { message: None }),
        None => Action::Annotate { id: Id::random(), target: target(view, range), note: "".into() },
    };
    shared.run(view, action);
}
