//! Turns a request into what is done at once, in memory, and a job that may touch the disk.

use std::path::Path;
use std::sync::Arc;

use mindle_library::{Action, guarded};
use mindle_notes::Actor;
use mindle_review::{FetchedBranch, ReviewAction};
use mindle_storage::log::{self, variant_of};

use crate::acting::{act, act_on_review, forget_from_shell, import_into_review};
use crate::error::Error;
use crate::notice::Notice;
use crate::opener::{self, Showing};
use crate::opening_guard::OpeningGuard;
use crate::request::{Outcome, Recipient, Request, RequestId};
use crate::session::{Access, Lane, Session};
use crate::verdicts::{self, Judgement};
use crate::{change_sets, closing};

impl Session {
    /// Carries a request out on this thread, and returns once its effects are on disk.
    pub fn handle(&self, actor: Actor, request: Request) -> Result<Outcome, Error> {
        let name = request.name();
        match logged(name, || begin(self, actor, request))? {
            Some(job) => logged(name, || (job.run)(self)),
            None => Ok(Outcome::default()),
        }
    }

    /// Queues a request behind those for the same document, and returns at once.
    ///
    /// [`Notice::Done`] tells how it ended, unless it had nothing to do but in memory and has done that.
    pub fn submit(self: &Arc<Self>, actor: Actor, request: Request) -> RequestId {
        let id = RequestId::next();
        let name = request.name();
        match logged(name, || begin(self, actor, request)) {
            Ok(None) => {}
            Ok(Some(job)) => {
                let session = self.clone();
                self.queues.push(job.lane, move || {
                    let result = logged(name, || (job.run)(&session));
                    session.outbox.post(Notice::Done { request: id, result });
                });
            }
            Err(error) => self.outbox.post(Notice::Done { request: id, result: Err(error) }),
        }
        id
    }
}

/// A panic in `work` becomes an error like any other.
fn logged<T>(request: &'static str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let result = guarded(work).unwrap_or_else(|panicked| Err(panicked.into()));
    if let Err(error) = &result {
        tracing::warn!(request, error = variant_of(error), "failed");
    }
    result
}

struct Job {
    lane: Lane,
    run: Work,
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
fn begin(session: &Session, actor: Actor, request: Request) -> Result<Option<Job>, Error> {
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
    Ok(match request {
        Request::OpenChanges(path) => job(Lane::Path(path.clone()), move |session| {
            change_sets::open(session, &change_sets::folder_around(session, &path)?, None, Showing::InFront)
        }),
        Request::ActOnReview(..) | Request::Act(Recipient::InSet(..), _) if !matches!(actor, Actor::Window(_)) => {
            return Err(mindle_library::Error::NotTheWindow.into());
        }
        Request::ActOnReview(id, action) => {
            let review = tab(id)?;
            // Scrolling does not wait for git.
            let lane =
                if matches!(action, ReviewAction::Want(_)) { Lane::Drafts(id) } else { Lane::Path(review.path()) };
            job(lane, move |session| act_on_review(session, &actor, &review, action))
        }
        Request::Act(Recipient::InSet(id, path), action) => {
            let review = tab(id)?;
            job(Lane::Path(review.path()), move |session| {
                act(session, &actor, &session.library.load_for_notes(&path)?, &action, Some(&review))
            })
        }
        Request::OpenFile(path) => job(Lane::Path(path.clone()), move |session| open_file(session, &actor, &path)),
        Request::Open(path) => job(Lane::Path(path.clone()), move |session| {
            if path.is_dir() && FetchedBranch::around(&session.data, &path).is_some() {
                change_sets::open_for_review(session, &path, &Default::default(), Showing::InFront)?;
                return Ok(Outcome { view: None, note: None });
            }
            Ok(Outcome { view: opener::open_any(session, &path)?, note: None })
        }),
        Request::OpenOrigin(origin, progress) => {
            // The window's own dialog shows its progress.
            let guard =
                matches!(actor, Actor::Shell(_)).then(|| OpeningGuard::new(session, origin.to_string().as_ref()));
            job(Lane::Transfer(origin.to_string()), move |session| {
                let _opening = guard;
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
            let Some(closed) = closing::remove_tab(session, id) else { return Ok(None) };
            job(Lane::Path(closed.path()), move |session| closing::let_go(session, closed))
        }
        Request::CloseFolder(folder) => {
            closing::close_folder(session, &folder);
            None
        }
        Request::Close(path) => job(Lane::Path(path.clone()), move |session| closing::close_any(session, &path)),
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
            let sets: Vec<_> = session.open.lock().sets().cloned().collect();
            for set in sets.iter().filter(|_| !matches!(actor, Actor::Agent(_))) {
                set.list_again();
            }
            Ok(())
        }),
        Request::Act(Recipient::Tab(id), action) => {
            let review = tab(id)?;
            job(Lane::Path(review.path()), move |session| {
                act(session, &actor, &review.document, &action, Some(&review))
            })
        }
        Request::Act(_, Action::ForgetHistory | Action::ForgetQuotes) if matches!(actor, Actor::Agent(_)) => {
            return Err(Error::NotForAgents);
        }
        Request::Act(Recipient::Path(path), Action::ForgetHistory) => {
            job(Lane::Path(path.clone()), move |session| forget_from_shell(session, &actor, &path))
        }
        Request::Act(Recipient::Path(path), action) => job(Lane::Path(path.clone()), move |session| {
            let real = session.reachable_path(&path, Access::of(&actor))?;
            let load = |real: &Path| match session.is_listed(real) {
                true => session.library.load_for_notes(real),
                false => session.library.load_to_keep(real),
            };
            let mut document = load(&real)?;
            // An agent knows a note by the file in which it was sent, and may have moved its passage since.
            let view = document.refresh();
            if let Action::Change { id, .. } = &action
                && let Some(later) = view.other_file_of(*id).filter(|_| view.note(*id).is_none())
            {
                document = load(&session.reachable_path(later, Access::of(&actor))?)?;
            }
            act(session, &actor, &document, &action, None)
        }),
        Request::ImportIntoReview(files) => job(Lane::Other, move |session| import_into_review(session, &actor, files)),
        Request::SaveDrafts(Recipient::InSet(id, path), drafts) => {
            let review = tab(id)?;
            job(Lane::Drafts(id), move |session| {
                if let Some(set) = review.set.as_ref().filter(|_| drafts.iter().any(|draft| !draft.text.is_empty())) {
                    set.hold(&path);
                }
                session.library.load_for_notes(&path)?.set_drafts(drafts);
                Ok(())
            })
        }
        Request::SaveDrafts(Recipient::Path(_), _) => return Err(Error::TabClosed),
        Request::SaveDrafts(Recipient::Tab(id), drafts) => {
            let review = tab(id)?;
            job(Lane::Drafts(id), move |_| {
                review.document.set_drafts(drafts);
                Ok(())
            })
        }
        Request::AskForReview { id, path, ends, requester, message } => {
            job(Lane::Path(path.clone()), move |session| verdicts::ask(session, id, &path, ends, requester, message))
        }
        Request::AllowReview { id, is_allowed } => {
            job(Lane::Other, move |session| verdicts::allow(session, id, is_allowed))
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
            let review = tab(id)?;
            let judgement = Judgement { reviews, shown, decision, message };
            job(Lane::Path(review.path()), move |session| verdicts::give(session, &actor, &review, judgement))
        }
        Request::ChangeSettings(settings) => {
            session.settings.set(settings);
            session.outbox.announce();
            job(Lane::Settings, |session| session.settings.save(|problem| session.tell(problem)))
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
    // A note on a deleted file, or on the whole, is to be seen in its review.
    if matches!(actor, Actor::Window(_)) && !path.is_file() && session.library.is_reviewed(path) {
        let folder =
            if path.is_dir() { Some(path) } else { mindle_git::root_of(path).or(path.parent()) }.unwrap_or(path);
        return Ok(change_sets::open(session, folder, None, Showing::InFront)?.into());
    }
    let showing = if matches!(actor, Actor::Agent(_)) { Showing::UnlessBusy } else { Showing::InFront };
    let access = Access::of(actor);
    Ok(access.admit(&opener::open_file(session, path, showing, access)?.view())?.into())
}
