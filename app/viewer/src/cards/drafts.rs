//! What is being typed. It stays here, and on disk, until the session says that it has been stored.

use std::ops::Range;

use mindle_document::Passage;
use mindle_library::{Draft, FileView, Purpose};
use mindle_notes::Target;
use mindle_session::{Error, Request};
use mindle_sidecar::{Anchor, Id};

use super::pictures::Arriving;
use crate::position_map::PositionMap;
use crate::shared::{Shared, recipient_of};

pub struct Entry {
    pub draft: Draft,
    /// Where a new note's passage is now. The draft keeps the text in which it was selected.
    pub range: Range<usize>,
    pub is_sending: bool,
    pub failure: Option<Error>,
    pub(super) pictures: Vec<Arriving>,
}

#[derive(Default)]
pub struct Drafts {
    entries: Vec<Entry>,
    is_unsaved: bool,
    /// What is committed is held back from agents.
    pub is_holding: bool,
}

impl Drafts {
    pub fn restored(view: &FileView) -> Self {
        let mut drafts = Self { is_holding: view.is_holding(), ..Self::default() };
        for draft in view.drafts.iter() {
            let id = drafts.add(draft.clone());
            if let (Purpose::Source { start: Some(start), original, .. }, Some(entry)) =
                (&draft.purpose, drafts.get_mut(id))
            {
                entry.range = view.document.reading_range(&Passage::source(start.spanning(original)));
                // The file may have changed since, so the old offsets may fall inside a character.
                let [start, end] =
                    [entry.range.start, entry.range.end].map(|at| view.document.reading().floor_char_boundary(at));
                entry.range = start..end;
            }
        }
        drafts.rehome(view, view);
        drafts.is_unsaved = false;
        drafts
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    pub fn get(&self, id: Id) -> Option<&Entry> {
        self.iter().find(|entry| entry.draft.id == id)
    }

    pub fn belongs_to(&self, note: Id) -> bool {
        self.iter().any(|entry| entry.draft.note() == Some(note))
    }

    /// The reply that is being written to `note`.
    pub fn reply_to(&self, note: Id) -> Option<&Entry> {
        self.iter()
            .find(|entry| !entry.is_sending && matches!(entry.draft.purpose, Purpose::Reply { note: id } if id == note))
    }

    pub fn edit_of(&self, note: Id, message: Option<Id>) -> Option<&Entry> {
        let wanted = (note, message);
        self.iter()
            .find(|entry| matches!(entry.draft.purpose, Purpose::Edit { note, message } if (note, message) == wanted))
    }

    /// The edit of the document that is being typed.
    pub fn source_edit(&self) -> Option<&Entry> {
        self.iter().find(|entry| !entry.is_sending && matches!(entry.draft.purpose, Purpose::Source { .. }))
    }

    pub fn add(&mut self, draft: Draft) -> Id {
        let range = match &draft.purpose {
            Purpose::Note(Target::Selection { range, .. }) => range.clone(),
            _ => 0..0,
        };
        let id = draft.id;
        self.entries.push(Entry { draft, range, is_sending: false, failure: None, pictures: Vec::new() });
        self.is_unsaved = true;
        id
    }

    pub fn set_text(&mut self, id: Id, text: String) {
        if let Some(entry) = self.get_mut(id) {
            entry.draft.text = text;
        }
        self.is_unsaved = true;
    }

    /// Adds to its text the pictures that have been stored. Returns whether there were any.
    pub(super) fn take_in_pictures(&mut self, id: Id) -> bool {
        let Some(entry) = self.get_mut(id) else { return false };
        let mut has_changed = false;
        while let Some(path) = entry.pictures.first().and_then(|picture| picture.path().transpose()) {
            entry.pictures.remove(0);
            if let Ok(path) = path {
                entry.draft.text = mindle_notes::with_picture(&entry.draft.text, &path);
                has_changed = true;
            }
        }
        self.is_unsaved |= has_changed;
        has_changed
    }

    pub fn remove(&mut self, id: Id) {
        self.entries.retain(|entry| entry.draft.id != id);
        self.is_unsaved = true;
    }

    pub fn remove_blank_except(&mut self, kept: Option<Id>) {
        let is_kept = |draft: &Draft| {
            Some(draft.note().unwrap_or(draft.id)) == kept || matches!(draft.purpose, Purpose::Source { .. })
        };
        self.entries.retain(|entry| entry.is_sending || is_kept(&entry.draft) || !entry.draft.text.trim().is_empty());
    }

    pub fn commit(&mut self, id: Id, view: &FileView, shared: &Shared) {
        let is_held = self.is_holding;
        if let Some(entry) = self.get_mut(id).filter(|entry| !entry.is_sending) {
            entry.is_sending = shared.send_draft(view, &entry.draft, is_held);
            entry.failure = None;
        }
    }

    /// Sends again whatever a read-only folder refused.
    pub fn retry_refused(&mut self, view: &FileView, shared: &Shared) {
        let refused = self.iter().filter(|entry| entry.failure.as_ref().is_some_and(Error::is_read_only_folder));
        for id in refused.map(|entry| entry.draft.id).collect::<Vec<_>>() {
            self.commit(id, view, shared);
        }
    }

    /// A draft that could not be stored is back in its field, with the cause.
    pub fn refuse(&mut self, id: Id, error: Error) {
        if let Some(entry) = self.get_mut(id) {
            entry.is_sending = false;
            entry.failure = Some(error);
        }
    }

    pub fn save(&mut self, view: &FileView, shared: &Shared) {
        if std::mem::take(&mut self.is_unsaved) {
            shared.submit(Request::SaveDrafts(
                recipient_of(view),
                self.iter().map(|entry| entry.draft.clone()).collect(),
            ));
        }
    }

    pub fn catch_up(&mut self, old: &FileView, new: &FileView, positions: &PositionMap) {
        for entry in &mut self.entries {
            entry.range = match entry.draft.purpose {
                // Its field needs a place, whatever has become of the words.
                Purpose::Source { .. } => positions.offset(entry.range.start)..positions.offset(entry.range.end),
                _ => positions.passage(entry.range.clone()),
            };
        }
        self.rehome(old, new);
    }

    /// Text for a note or message that has been deleted becomes a note or reply of its own.
    fn rehome(&mut self, old: &FileView, new: &FileView) {
        // Notes that are on offer may yet come back.
        if new.offer.is_some() {
            return;
        }
        for entry in &mut self.entries {
            let Some(id) = entry.draft.note() else { continue };
            match (new.note(id), &entry.draft.purpose) {
                (None, _) => {
                    let anchor = old.note(id).map_or_else(Anchor::default, |note| note.annotation.anchor.clone());
                    entry.draft.purpose = Purpose::Note(Target::Anchor(anchor));
                    let is_same_text = std::sync::Arc::ptr_eq(&old.document, &new.document);
                    entry.range = old.note(id).and_then(|note| note.reading()).filter(|_| is_same_text).unwrap_or(0..0);
                }
                (Some(note), Purpose::Edit { message: Some(message), .. })
                    if note.annotation.message(*message).is_none() =>
                {
                    entry.draft.purpose = Purpose::Reply { note: id };
                }
                _ => continue,
            }
            self.is_unsaved = true;
        }
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.draft.id == id)
    }
}
