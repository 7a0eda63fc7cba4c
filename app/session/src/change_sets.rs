//! Opening a folder's changes in a tab, and acting on the files in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{Action, DocumentHandle, FileView};
use mindle_notes::{Target, find_removed};
use mindle_review::{Ends, OpenChangeSet, RecordStore, Review, SetEvent, SetView};

use crate::error::Error;
use crate::notice::Notice;
use crate::open::is_in_a_worktree_of;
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
    let me = session.me.clone();
    let on_change = move |event: SetEvent| match event {
        SetEvent::NewView => outbox.announce(),
        SetEvent::Surveyed(set) => me.upgrade().map_or((), |session| session.follow_moves_in(&set)),
        SetEvent::Failed(error) => outbox.post(Notice::Failed(error.to_string())),
    };
    let ends = ends.or((showing != Showing::Restored).then(Ends::default));
    let set = OpenChangeSet::open(&session.library, folder, ends.as_ref(), on_change)?;
    opener::add_tab(session, Review::of_folder(set.clone()), showing);
    session.library.open_project(folder);
    session.record_turns_in(folder);
    session.layout.note_folder(folder);
    tracing::info!(path = ?folder, "opened");
    let asked =
        session.agents.reviews.pending().into_iter().filter(|review| review.path == folder && review.needs_allowing);
    let ids: Vec<_> = asked.map(|review| review.id).collect();
    if let Some(last) = ids.last() {
        set.note_request(*last);
        session.agents.reviews.allow(&ids, set.view().review)?;
    }
    Ok(set.whole.view())
}

/// The working tree that holds `path`, or else its own folder.
pub fn folder_around(session: &Session, path: &Path) -> Result<PathBuf, Error> {
    let real = session.real_path(path)?;
    if real.is_dir() {
        return Ok(real);
    }
    let top = mindle_git::root_of(&real);
    Ok(top.or(real.parent()).unwrap_or(&real).to_owned())
}

/// With whether the person has opened it, now or lately, or another worktree of its repository.
pub fn folder_to_review(session: &Session, path: &Path, access: Access) -> Result<(PathBuf, bool), Error> {
    match session.reachable_path(path, access) {
        Err(Error::NotOpen { path }) => {
            let (real, recent) = (session.real_path(&path)?, session.layout.recent_folders());
            let is_known = recent.iter().any(|known| real.starts_with(known)) || is_in_a_worktree_of(&real, &recent);
            Ok((real, is_known))
        }
        result => Ok((result?, true)),
    }
}

/// After a verdict on all of a branch, the next request for it shows only what is new.
pub fn open_for_review(session: &Session, folder: &Path, ends: &Ends, showing: Showing) -> Result<(), Error> {
    let known = session.open.lock().tab_at(folder).and_then(|tab| Some(tab.set.as_ref()?.view()));
    let waits_for_more = |view: &Arc<SetView>| {
        let is_wider = |request: &mindle_agents::Review| {
            request.path == folder && request.ends != *ends && view.listing.covers(&request.ends)
        };
        view.listing.covers(ends) && session.agents.reviews.pending().iter().any(is_wider)
    };
    if known.as_ref().is_some_and(waits_for_more) {
        return open(session, folder, None, showing).map(drop);
    }
    let record = RecordStore::of(&session.library, folder)?.load();
    if *ends == Ends::default() && record.last_round().is_some_and(|round| !round.is_narrow) {
        match open(session, folder, Some(Ends::since_verdict()), showing) {
            // The whole branch hides nothing.
            Err(Error::Set(error)) if error.lacks_round() => {}
            result => return result.map(drop),
        }
    }
    open(session, folder, Some(ends.clone()), showing).map(drop)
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
