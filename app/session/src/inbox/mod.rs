//! What waits on the person and on agents, kept up as notes and files change.

mod item;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_agents::{Awaiting, WaitingNotes};
use mindle_document::{Progress, VersionId};
use mindle_library::{Library, StoredNotes};
use mindle_notes::{opening_words, posts};
use mindle_sidecar::Id;
use parking_lot::Mutex;

pub use self::item::{Counts, Inbox, Item, Kind, Place};
use crate::layout::Visit;

/// A note that has some words in it.
#[derive(Clone)]
pub struct FoundNote {
    pub path: PathBuf,
    pub id: Id,
    pub words: String,
    pub is_open: bool,
}

/// Its lock is taken after all others.
#[derive(Default)]
pub struct Tracker(Mutex<State>);

#[derive(Default)]
struct State {
    /// Of every open file that has any.
    notes: BTreeMap<PathBuf, (StoredNotes, Vec<Item>)>,
    /// The text that the person last had in front of them.
    seen: HashMap<PathBuf, VersionId>,
    /// What those files hold now, while they are open, with the item that they are if that differs.
    present: HashMap<PathBuf, (VersionId, Item)>,
    /// What the person has seen of the notes of each file and review, without their places in them.
    visits: Vec<Visit>,
    /// Of the paths whose review has been asked for.
    places: HashMap<PathBuf, Option<Place>>,
    reviews: Vec<(Id, PathBuf, bool)>,
    with_verdict: Arc<WaitingNotes>,
    inbox: Option<Arc<Inbox>>,
}

impl Tracker {
    /// `None` if the file is no longer open, or has no sidecar.
    pub(crate) fn set_notes(&self, path: &Path, notes: Option<&StoredNotes>) {
        let is_same = |(old, new): (&(StoredNotes, _), &StoredNotes)| {
            Arc::ptr_eq(&old.0.sidecar, &new.sidecar) && old.0.problem == new.problem
        };
        if self.0.lock().notes.get(path).zip(notes).is_some_and(is_same) {
            return;
        }
        let with_items = notes.map(|notes| (notes.clone(), Item::of_notes(path, notes)));
        let mut state = self.0.lock();
        match with_items {
            Some(with_items) => state.notes.insert(path.to_owned(), with_items),
            None => state.notes.remove(path),
        };
        state.inbox = None;
    }

    /// To be called before a request for the review of `path` is listed. It looks at the disk.
    pub(crate) fn locate(&self, path: &Path) {
        let place = Place::of(path);
        self.0.lock().places.insert(path.to_owned(), place);
    }

    pub(crate) fn set_present(&self, path: &Path, present: Option<(VersionId, Option<Progress>)>) {
        let mut state = self.0.lock();
        if state.present.get(path).map(|(known, _)| *known) == present.map(|(version, _)| version) {
            return;
        }
        match present {
            Some((version, progress)) => {
                state.present.insert(path.to_owned(), (version, Item { progress, ..Item::of_change(path) }))
            }
            None => state.present.remove(path),
        };
        state.inbox = None;
    }

    /// Returns whether that changes anything.
    pub(crate) fn set_seen(&self, visits: &[Visit]) -> bool {
        let mut state = self.0.lock();
        let seen = visits.iter().filter_map(|visit| Some((&visit.path, visit.seen?)));
        let has_same_notes = |(old, new): (&Visit, &Visit)| {
            (&old.path, &old.unread, old.seen_until) == (&new.path, &new.unread, new.seen_until)
        };
        if seen.clone().all(|(path, version)| state.seen.get(path) == Some(&version))
            && state.visits.len() == visits.len()
            && state.visits.iter().zip(visits).all(has_same_notes)
        {
            return false;
        }
        state.visits = visits.iter().map(|visit| Visit { bookmark: None, ..visit.clone() }).collect();
        state.seen = seen.map(|(path, version)| (path.clone(), version)).collect();
        state.inbox = None;
        true
    }

    /// Those at or under any of these paths that the person has looked at.
    pub(crate) fn seen_among(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let state = self.0.lock();
        state.seen.keys().filter(|seen| paths.iter().any(|path| seen.starts_with(path))).cloned().collect()
    }

    pub(crate) fn keep_only(&self, is_open: impl Fn(&Path) -> bool) {
        let mut state = self.0.lock();
        state.notes.retain(|path, _| is_open(path));
        state.present.retain(|path, _| is_open(path));
        state.inbox = None;
    }

    pub(crate) fn inbox(&self, reviews: &[Awaiting], with_verdict: &Arc<WaitingNotes>) -> Arc<Inbox> {
        let mut state = self.0.lock();
        let asked: Vec<_> =
            reviews.iter().map(|review| (review.id, review.path.clone(), review.needs_allowing)).collect();
        if let Some(inbox) =
            state.inbox.clone().filter(|_| state.reviews == asked && state.with_verdict == *with_verdict)
        {
            return inbox;
        }
        let of_review = |review: &Awaiting| Item::of_review(review, state.places.get(&review.path).cloned().flatten());
        let mut items: Vec<_> = reviews.iter().map(of_review).collect();
        let of_notes = state.notes.values().flat_map(|(_, items)| items);
        items.extend(of_notes.filter(|item| item.waits(&state.visits, with_verdict)).cloned());
        for (path, (version, item)) in &state.present {
            // A request for its review says as much.
            if state.seen.get(path).is_some_and(|seen| seen != version)
                && reviews.iter().all(|review| review.path != *path)
            {
                items.push(item.clone());
            }
        }
        for item in items.iter_mut().filter(|item| item.kind == Kind::Review) {
            item.progress = state.present.get(&item.path).and_then(|(_, changed)| changed.progress);
        }
        (state.reviews, state.with_verdict) = (asked, with_verdict.clone());
        state.inbox.insert(Arc::new(Inbox::new(items))).clone()
    }

    /// In what was written, in any open file. Open notes come first.
    pub fn notes_with(&self, words: &str) -> Vec<FoundNote> {
        let sidecars: Vec<_> =
            self.0.lock().notes.iter().map(|(path, notes)| (path.clone(), notes.0.sidecar.clone())).collect();
        let mut found = Vec::new();
        for (path, sidecar) in sidecars {
            for note in &sidecar.annotations {
                if let Some(post) = posts(note).find(|post| mindle_document::contains_words(post.text, words)) {
                    let words = opening_words(post.text);
                    found.push(FoundNote { path: path.clone(), id: note.id, words, is_open: note.is_open() });
                }
            }
        }
        found.sort_by_key(|note| !note.is_open);
        found
    }
}

/// A file's text and how far its tasks have got. `None` if it is gone, or cannot be read.
pub fn present_of(library: &Library, path: &Path) -> Option<(VersionId, Option<Progress>)> {
    let view = library.load(path).ok()?.view();
    view.document_problem.is_none().then(|| (view.document.version(), view.document.progress()))
}
