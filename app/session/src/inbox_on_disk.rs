//! The inbox as the files have it now, for a command, which may run with no app.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mindle_document::VersionId;

use crate::error::Error;
use crate::inbox::{Inbox, Item, Place, present_of};
use crate::session::Session;

/// Of a real folder, or else of all that is open, or that was when the app last quit.
pub fn read_inbox(session: &Session, folder: Option<&Path>) -> Result<Inbox, Error> {
    let layout = session.layout.saved().unwrap_or_default();
    let snapshot = session.snapshot();
    let mut open: Vec<PathBuf> = snapshot.tabs.iter().map(|view| view.path.clone()).chain(snapshot.folders).collect();
    let mut reviews = snapshot.reviews;
    if !session.is_the_app() {
        open.extend(layout.windows.iter().flat_map(|window| window.tabs.iter().chain(window.all_folders())).cloned());
        reviews = session.agents.reviews.stored();
    }
    if let Some(folder) = folder {
        open.retain(|path| path.starts_with(folder));
        open.push(folder.to_owned());
        reviews.retain(|review| review.path.starts_with(folder));
    }

    let mut notes = BTreeMap::new();
    for path in &open {
        let is_inside_another = open.iter().any(|other| other != path && path.starts_with(other));
        if path.is_dir() && (!is_inside_another || mindle_git::is_inner_worktree(path)) {
            notes.extend(session.library.notes_under(path)?);
        }
        notes.insert(path.clone(), session.library.stored_notes(path));
    }
    let mut items: Vec<_> = reviews.iter().map(|review| Item::of_review(review, Place::of(&review.path))).collect();
    let of_notes = notes.iter().flat_map(|(path, notes)| Item::of_notes(path, notes));
    items.extend(of_notes.filter(|item| item.waits(&layout.visits, &snapshot.waiting_notes)));

    let mut seen: BTreeMap<_, _> =
        layout.visits.iter().filter_map(|visit| Some((visit.path.clone(), visit.seen?))).collect();
    // With no window, to open a file is the nearest thing to looking at it.
    for view in snapshot.tabs.iter().filter(|view| !view.is_blank) {
        if let Some(accepted) = session.library.baseline_of(&view.path, false).ok().flatten() {
            seen.entry(view.path.clone()).or_insert(VersionId::of(accepted.as_bytes()));
        }
    }
    for (path, version) in seen {
        let is_listed =
            open.iter().any(|open| path.starts_with(open)) && reviews.iter().all(|review| review.path != path);
        if is_listed && present_of(&session.library, &path).is_some_and(|(present, _)| present != version) {
            items.push(Item::of_change(&path));
        }
    }
    Ok(Inbox::new(items))
}
