//! Carrying out an action on a document or a review, and telling the other reviews that have the same file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{Action, DocumentHandle, FileView};
use mindle_notes::{Actor, Additions, Change};
use mindle_review::{
    Acting, FetchedBranch, RecordStore, Review, ReviewAction, forget_reviews, is_under_review, tie_other_files,
};
use rayon::prelude::*;

use mindle_sidecar::Id;

use crate::change_sets::{in_terms_of_set, refresh_sets};
use crate::error::Error;
use crate::notice::Notice;
use crate::request::Outcome;
use crate::session::{Access, Session};

/// It is a step to undo in `review`, if it was done there.
pub fn act(
    session: &Session,
    actor: &Actor,
    document: &DocumentHandle,
    action: &Action,
    review: Option<&Review>,
) -> Result<Outcome, Error> {
    let access = Access::of(actor);
    let before = document.view();
    access.admit(&before)?;
    let action = &addressed(session, actor, &before.path, in_terms_of_set(session, document, action)?);
    if matches!(action, Action::Annotate { .. } | Action::Change { .. } | Action::Import(_))
        && is_in_review(session, &before)
    {
        session.library.set_reviewed(&before.path)?;
    }
    if !matches!(actor, Actor::Agent(_)) && matches!(action, Action::Annotate { .. } | Action::Change { .. }) {
        session.release(&before.path);
    }
    if let Action::Annotate { id, .. } = action {
        keep_for_verdict(session, actor, *id, &before.path, review);
    }
    let context = &session.edit_context(actor);
    let note = match review.filter(|_| matches!(actor, Actor::Window(_))) {
        Some(review) => review.act_on(Acting { actor, context }, document, action)?,
        None => document.act(actor, action, context, &drop)?,
    };
    match action {
        Action::ForgetHistory => forget(session, &before.path)?,
        Action::Change { id, change: Change::Clear { .. }, .. } => {
            let reach = |path: &Path| session.document_at(&session.reachable_path(path, access).ok()?).ok();
            for other in tie_other_files(&document.view(), Some(*id), reach) {
                refresh_sets(session, &other, false);
            }
        }
        _ => {}
    }
    session.save_sendings();
    refresh_sets(session, document, !Arc::ptr_eq(&before.document, &document.view().document));
    tracing::info!(document = %document.id(), by = actor.kind(), "{}", action.name());
    Ok(Outcome { view: Some(access.admit(&document.view())?), note })
}

/// A file that cannot take its notes spoils no other's.
pub fn import_into_review(session: &Session, actor: &Actor, files: Vec<(PathBuf, Additions)>) -> Result<(), Error> {
    let import = |(path, additions): (PathBuf, Additions)| {
        session.library.set_reviewed(&path)?;
        act(session, actor, &session.library.load_for_notes(&path)?, &Action::Import(additions), None).map(drop)
    };
    let paths: Vec<_> = files.iter().map(|(path, _)| path.clone()).collect();
    let outcomes: Vec<_> = files.into_par_iter().map(import).collect();
    if let Some(root) = paths.first().and_then(|path| mindle_git::root_of(path)) {
        list_in_review(session, root, &paths)?;
    }
    outcomes.into_iter().collect()
}

/// A later round has only the files that have changed since, and a thread may be on any other.
fn list_in_review(session: &Session, root: &Path, paths: &[PathBuf]) -> Result<(), Error> {
    let open = session.open.lock().tab_at(root).and_then(|tab| tab.set.clone());
    if let Some(set) = open {
        set.list_also(paths);
        return Ok(());
    }
    let store = RecordStore::of(&session.library, root)?;
    let mut record = store.load();
    record.add_noted(root, paths);
    Ok(store.save(&record)?)
}

/// Words on someone else's branch are for its author, so they wake no agent.
fn addressed(session: &Session, actor: &Actor, path: &Path, mut action: Action) -> Action {
    if matches!(actor, Actor::Agent(_)) || FetchedBranch::around(&session.data, path).is_none() {
        return action;
    }
    match &mut action {
        Action::Annotate { note: words, .. } | Action::Change { change: Change::Reply { text: words, .. }, .. } => {
            words.is_for_people = true;
        }
        Action::Import(additions) => additions.keep_for_people(),
        _ => {}
    }
    action
}

pub fn act_on_review(
    session: &Session,
    actor: &Actor,
    review: &Review,
    action: ReviewAction,
) -> Result<Outcome, Error> {
    let Some((document, note)) = review.act(Acting { actor, context: &session.edit_context(actor) }, action)? else {
        return Ok(Outcome::default());
    };
    session.save_sendings();
    refresh_sets(session, &document, true);
    Ok(Outcome { view: Some(document.view()), note })
}

pub fn forget_from_shell(session: &Session, actor: &Actor, path: &Path) -> Result<Outcome, Error> {
    let real = match session.library.real_path(path) {
        Err(mindle_library::Error::Missing { .. }) => {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
            forget(session, &folder.join(path.file_name().unwrap_or_default()))?;
            session.library.forget_missing(path)?;
            return Ok(Outcome::default());
        }
        real => real?,
    };
    let document =
        if real.is_dir() { session.library.load_for_notes(&real) } else { session.library.load_to_keep(&real) }?;
    let before = document.view();
    let outcome = act(session, actor, &document, &Action::ForgetHistory, None)?;
    // An agent has a shell too, and must not be able to unmark its edits unnoticed.
    if before.changes().is_some() && session.open.lock().tab(document.id()).is_some() {
        session.outbox.post(Notice::Failed(format!(
            "`mindle forget` has removed the history of {:?}, so its changes are no longer marked. \
             Read it whole before you approve it.",
            before.name()
        )));
    }
    Ok(outcome)
}

/// A person's new note in a review goes with the verdict that an agent is waiting for there.
fn keep_for_verdict(session: &Session, actor: &Actor, note: Id, path: &Path, review: Option<&Review>) {
    let reviews: Vec<_> = match (actor, review) {
        (Actor::Agent(_), _) => Vec::new(),
        (_, Some(review)) => vec![review.path()],
        (_, None) => session
            .open
            .lock()
            .tabs
            .iter()
            .filter(|tab| tab.path() == path || tab.lists(path))
            .map(|tab| tab.path())
            .collect(),
    };
    for review in reviews {
        session.agents.reviews.keep_for_verdict(note, &review);
    }
}

/// Where a note on code goes must not depend on which tabs are open.
fn is_in_review(session: &Session, view: &FileView) -> bool {
    let would_get_sidecar = !view.is_prose() && !view.is_copy && !view.sidecar_path.exists();
    session.is_listed(&view.path) || (would_get_sidecar && is_under_review(&session.data, &view.path))
}

/// All that is known of a path's past outside the library.
fn forget(session: &Session, path: &Path) -> Result<(), Error> {
    session.layout.forget_place(path);
    forget_reviews(&session.data, path)?;
    if path.is_dir() {
        mindle_turns::forget(&session.data, path).map_err(mindle_review::Error::from)?;
        let open = session.open.lock().all_folders();
        for folder in open {
            session.record_turns_in(&folder);
        }
    }
    let tabs = session.open.lock().tabs.clone();
    for tab in tabs {
        tab.forget(path);
    }
    Ok(())
}
