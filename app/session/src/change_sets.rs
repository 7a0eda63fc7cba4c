//! Opening a folder's changes in a tab, and acting on the files in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{Action, DocumentHandle, FileView};
use mindle_notes::{Target, find_removed};
use mindle_review::{Ends, OpenChangeSet, RecordStore, Review};

use crate::error::Error;
use crate::notice::Notice;
use crate::opener::{self, Showing};
use crate::session::{Access, Session};

/// With no `ends`, a set that is open stays as it is, and another starts with the branch, or as it was left if it is being restored.
pub fn open(session: &Session, folder: &Path, ends: Option<Ends>, showing: Showing) -> Result<Arc<FileView>, Error> {
    let known = session.open.lock().tab_at(folder);
    if let Some((review, set)) = known.and_then(|review| Some((review.clone(), review.set.clone()?))) {
        match ends {
            Some(ends) => set.compare(&ends)?,
            None => set.list_again(),
        }
        opener::add_tab(session, review, showing);
        return Ok(set.whole.view());
    }
    let outbox = session.outbox.clone();
    let on_change = move |failure: Option<mindle_review::Error>| match failure {
        Some(error) => outbox.post(Notice::Failed(error.to_string())),
        None => outbox.announce(),
    };
    let ends = ends.or((showing != Showing::Restored).then(Ends::default));
    let set = OpenChangeSet::open(&session.library, folder, ends.as_ref(), on_change)?;
    opener::add_tab(session, Review::of_folder(set.clone()), showing);
    session.library.open_project(folder);
    session.layout.note_folder(folder);
    tracing::info!(path = ?folder, "opened");
    Ok(set.whole.view())
}

/// The working tree that holds `path`, or else its own folder.
pub fn folder_around(session: &Session, path: &Path) -> Result<PathBuf, Error> {
    let real = session.library.real_path(path)?;
    if real.is_dir() {
        return Ok(real);
    }
    let top = mindle_git::root_of(&real);
    Ok(top.or(real.parent()).unwrap_or(&real).to_owned())
}

/// An agent may ask only for a folder that the person has opened, now or lately, since git runs that repository's filters.
pub fn open_for_review(session: &Session, path: &Path, ends: Ends, access: Access) -> Result<PathBuf, Error> {
    let folder = match session.reachable_path(path, access) {
        Err(Error::NotOpen { path }) => {
            let real = session.library.real_path(&path)?;
            if !session.layout.recent_folders().iter().any(|known| real.starts_with(known)) {
                return Err(Error::FolderNotOpen { path });
            }
            real
        }
        result => result?,
    };
    let record = RecordStore::of(&session.library, &folder)?.load();
    let is_next_round = ends == Ends::default() && record.last_round().is_some_and(|round| !round.is_approval);
    if is_next_round {
        match open(session, &folder, Some(Ends::since_verdict()), Showing::UnlessTyping) {
            // The whole branch hides nothing.
            Err(Error::Set(mindle_review::Error::VerdictGone(_) | mindle_review::Error::NoVerdict)) => {}
            result => return result.map(|_| folder),
        }
    }
    open(session, &folder, Some(ends), Showing::UnlessTyping)?;
    Ok(folder)
}

/// A note on removed text of a set's file is on the text that the set compares it with.
pub fn in_terms_of_set(session: &Session, document: &DocumentHandle, action: &Action) -> Result<Action, Error> {
    let Action::Annotate { id, target: Target::QuoteBefore { text, prefix, suffix }, note } = action else {
        return Ok(action.clone());
    };
    let path = &document.view().path;
    let sets = session.open.lock().sets_around(path);
    let Some(earlier) = sets.iter().find_map(|set| set.earlier_text(path)) else { return Ok(action.clone()) };
    let target = find_removed([&earlier].into_iter(), [prefix, text, suffix])?;
    Ok(Action::Annotate { id: *id, target, note: note.clone() })
}

/// Refreshes the reviews that have a document, after an action on it.
pub fn refresh_sets(session: &Session, document: &DocumentHandle, has_written: bool) {
    let sets = session.open.lock().sets_around(&document.view().path);
    for set in sets {
        set.acted_on(document, has_written);
    }
}
