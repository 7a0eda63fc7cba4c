//! Turns a request into what is done at once, in memory, and a job that may touch the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{Action, DocumentHandle, DocumentId};
use mindle_notes::Actor;
use mindle_review::{OpenChangeSet, SetAction};
use mindle_storage::log;

use crate::change_sets;
use crate::error::Error;
use crate::notice::Notice;
use crate::opener::{self, Showing};
use crate::request::{Outcome, Request, Subject};
use crate::session::{Access, Session};
use crate::verdicts::{self, Judgement};

/// Jobs in one lane run in the order that they were submitted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Lane {
    Document(DocumentId),
    /// Typed text is stored even while that document's sidecar is held by another program.
    Drafts(DocumentId),
    Path(PathBuf),
    Transfer(String),
    Settings,
    Refresh,
    Inbox,
    Other,
}

pub struct Job {
    pub lane: Lane,
    pub run: Work,
}

type Work = Box<dyn FnOnce(&Session) -> Result<Outcome, Error> + Send>;

fn job<T: Into<Outcome>>(lane: Lane, run: impl FnOnce(&Session) -> Result<T, Error> + Send + 'static) -> Option<Job> {
    Some(Job { lane, run: Box::new(|session| run(session).map(Into::into)) })
}

impl From<()> for Outcome {
    fn from((): ()) -> Self {
        Self::default()
    }
}

/// It never blocks.
pub fn begin(session: &Session, actor: Actor, request: Request) -> Result<Option<Job>, Error> {
    let is_for_agents = matches!(
        request,
        Request::OpenFile(_)
            | Request::RaiseWindow
            | Request::Refresh
            | Request::Act(..)
            | Request::AskForReview { .. }
    );
    if matches!(actor, Actor::Agent(_)) && !is_for_agents {
        return Err(Error::NotForAgents);
    }
    let tab = |id| session.open.lock().tab(id).ok_or(Error::TabClosed);
    let set = |id| session.open.lock().set(id).ok_or(Error::TabClosed);
    Ok(match request {
        Request::OpenChanges(path) => job(Lane::Path(path.clone()), move |session| {
            change_sets::open(session, &change_sets::folder_around(session, &path)?, None, Showing::InFront)
        }),
        Request::ActOnSet(..) | Request::Act(Subject::InSet(..), _) if !matches!(actor, Actor::Window(_)) => {
            return Err(mindle_library::Error::NotTheWindow.into());
        }
        Request::ActOnSet(id, action) => {
            let set = set(id)?;
            // Scrolling does not wait for git.
            let lane = if matches!(action, SetAction::Want(_)) { Lane::Drafts(id) } else { Lane::Document(id) };
            job(lane, move |session| Ok(set.act(&actor, &session.edit_context(&actor), action)?))
        }
        Request::Act(Subject::InSet(id, path), action) => {
            let set = set(id)?;
            job(Lane::Document(id), move |session| {
                act(session, &actor, &session.library.load(&path)?, &action, Some(&set))
            })
        }
        Request::OpenFile(path) => job(Lane::Path(path.clone()), move |session| open_file(session, &actor, &path)),
        Request::Open(path) => job(Lane::Path(path.clone()), move |session| {
            Ok(Outcome { view: opener::open_any(session, &path)?, note: None })
        }),
        Request::OpenOrigin(origin, progress) => {
            // The window's own dialog shows its progress.
            let arrival = matches!(actor, Actor::Shell(_)).then(|| session.expect_arrival(origin.to_string().as_ref()));
            job(Lane::Transfer(origin.to_string()), move |session| {
                let _arrival = arrival;
                opener::open_origin(session, &origin, &progress)
            })
        }
        Request::OpenPasted(bytes) => {
            job(Lane::Other, move |session| open_file(session, &actor, &session.copies.of_pasted(&bytes)?))
        }
        Request::OpenOwnPage { name, text } => {
            job(Lane::Other, move |session| open_file(session, &actor, &session.copies.of_own_page(name, &text)?))
        }
        Request::OpenManual(pages, name) => {
            job(Lane::Other, move |session| open_file(session, &actor, &session.copies.of_manual(&pages)?.join(name)))
        }
        Request::FollowLink(link) => {
            session.outbox.post(Notice::FollowLink(link));
            None
        }
        Request::Welcome => {
            if session.layout.is_first() {
                session.outbox.post(Notice::Welcome);
            }
            None
        }
        Request::OpenLog => job(Lane::Other, move |session| open_file(session, &actor, &log::path(&session.data))),
        Request::Restore => job(Lane::Other, |session| {
            crate::restore::restore(session);
            Ok(())
        }),
        Request::Drawn(path) => job(Lane::Path(path.clone()), move |session| {
            session.crash_guard.leave(&path);
            Ok(())
        }),
        Request::CloseTab(id) => {
            let Some(closed) = opener::remove_tab(session, id) else { return Ok(None) };
            job(Lane::Document(id), move |session| opener::let_go(session, closed))
        }
        Request::CloseFolder(folder) => {
            opener::close_folder(session, &folder);
            None
        }
        Request::Close(path) => job(Lane::Path(path.clone()), move |session| opener::close_any(session, &path)),
        Request::Focus(focus) => {
            session.open.lock().focus = focus;
            None
        }
        Request::RaiseWindow => {
            session.outbox.post(Notice::RaiseWindow);
            None
        }
        Request::Refresh => job(Lane::Refresh, move |session| {
            session.library.refresh_followed();
            if matches!(actor, Actor::Window(_)) {
                session.library.rescan_unwatched();
                let folders = session.open.lock().folders.clone();
                session.look_at_seen(&folders);
            }
            let sets = session.open.lock().sets.clone();
            for set in sets.iter().filter(|_| !matches!(actor, Actor::Agent(_))) {
                set.list_again();
            }
            Ok(())
        }),
        Request::Act(Subject::Tab(id), action) => {
            let document = tab(id)?;
            job(Lane::Document(id), move |session| act(session, &actor, &document, &action, None))
        }
        Request::Act(_, Action::ForgetHistory) if matches!(actor, Actor::Agent(_)) => return Err(Error::NotForAgents),
        Request::Act(Subject::Path(path), Action::ForgetHistory) => {
            job(Lane::Path(path.clone()), move |session| forget_from_shell(session, &actor, &path))
        }
        Request::Act(Subject::Path(path), action) => job(Lane::Path(path.clone()), move |session| {
            let real = session.reachable_path(&path, Access::of(&actor))?;
            act(session, &actor, &session.library.load_to_keep(&real)?, &action, None)
        }),
        Request::SaveDrafts(Subject::InSet(id, path), drafts) => {
            let set = set(id)?;
            job(Lane::Drafts(id), move |session| change_sets::save_drafts(session, &set, &path, drafts))
        }
        Request::SaveDrafts(Subject::Path(_), _) => return Err(Error::TabClosed),
        Request::SaveDrafts(Subject::Tab(id), drafts) => {
            let document = tab(id)?;
            job(Lane::Drafts(id), move |_| {
                document.set_drafts(drafts);
                Ok(())
            })
        }
        Request::AskForReview { id, path, ends, requester, message } => {
            job(Lane::Path(path.clone()), move |session| verdicts::ask(session, id, &path, ends, requester, message))
        }
        Request::WithdrawReview(path) => {
            job(Lane::Path(path.clone()), move |session| verdicts::withdraw(session, &path))
        }
        Request::SendNote { path, note } => job(Lane::Path(path.clone()), move |session| {
            if !session.agents.sent.send(&path, note, None) {
                return Err(mindle_library::Error::NothingTo("send").into());
            }
            session.save_sendings();
            Ok(())
        }),
        Request::GiveVerdict { document: id, reviews, shown, decision, message } => {
            let document = tab(id)?;
            let judgement = Judgement { reviews, shown, decision, message };
            job(Lane::Document(id), move |session| verdicts::give(session, &actor, &document, judgement))
        }
        Request::ChangeSettings(settings) => {
            session.settings.set(settings);
            session.outbox.announce();
            job(Lane::Settings, |session| session.settings.save(&session.outbox))
        }
        Request::SaveLayout(layout) => {
            if session.inbox.set_seen(&layout.visits) {
                session.outbox.announce();
            }
            session.layout.set(layout);
            None
        }
    })
}

fn open_file(session: &Session, actor: &Actor, path: &Path) -> Result<Outcome, Error> {
    let showing = if matches!(actor, Actor::Agent(_)) { Showing::UnlessTyping } else { Showing::InFront };
    let access = Access::of(actor);
    Ok(access.admit(&opener::open_file(session, path, showing, access)?.view())?.into())
}

fn forget_from_shell(session: &Session, actor: &Actor, path: &Path) -> Result<Outcome, Error> {
    let real = match session.library.real_path(path) {
        Err(mindle_library::Error::Missing { .. }) => {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
            session.layout.forget_place(&folder.join(path.file_name().unwrap_or_default()));
            return Ok(session.library.forget_missing(path)?.into());
        }
        real => real?,
    };
    let document = session.library.load_to_keep(&real)?;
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

/// It is a step to undo in `set`, if it was done there.
fn act(
    session: &Session,
    actor: &Actor,
    document: &DocumentHandle,
    action: &Action,
    set: Option<&Arc<OpenChangeSet>>,
) -> Result<Outcome, Error> {
    let access = Access::of(actor);
    access.admit(&document.view())?;
    if let (Some(set), Action::EditDocument { edit: mindle_library::DocumentEdit::Revert(..), .. }) = (set, action) {
        set.view().listing.refuse_filtered(&document.view().path)?;
    }
    let action = &change_sets::in_terms_of_set(session, document, action)?;
    let note = document.act(actor, action, &session.edit_context(actor))?;
    if matches!(action, Action::ForgetHistory) {
        session.layout.forget_place(&document.view().path);
    }
    if let Action::Change { id, change: mindle_notes::Change::Clear { .. }, .. } = action {
        let reach = |path: &Path| session.library.load(&session.reachable_path(path, access).ok()?).ok();
        for other in mindle_review::tie_other_files(&document.view(), Some(*id), reach) {
            change_sets::take_in(session, &other, action, None);
        }
    }
    session.save_sendings();
    change_sets::take_in(session, document, action, set);
    tracing::info!(document = %document.id(), by = actor.kind(), "{}", action.name());
    Ok(Outcome { view: Some(access.admit(&document.view())?), note })
}
