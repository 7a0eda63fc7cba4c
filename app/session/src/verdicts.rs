//! Asking for a review, and answering one.

use std::path::{Path, PathBuf};

use mindle_agents::{Decision, Requester, Review, Taker, Verdict};
use mindle_library::Action;
use mindle_notes::{Actor, Agent, Change, MAX_NOTE_BYTES};
use mindle_review::{Acting, Ends, Shown, start_from_git};
use mindle_sidecar::{Id, Timestamp};

use crate::change_sets;
use crate::closing::{close_any, dismiss, dismiss_requests};
use crate::error::Error;
use crate::notice::Notice;
use crate::opener::{self, Showing};
use crate::session::{Access, Session};

pub fn ask(
    session: &Session,
    id: Id,
    path: &Path,
    ends: Ends,
    requester: Requester,
    message: String,
) -> Result<(), Error> {
    if message.len() > MAX_NOTE_BYTES {
        return Err(mindle_notes::Error::NoteTooLarge.into());
    } else if session.agents.reviews.has(id) {
        return Ok(());
    }
    let access = match &requester {
        Requester::Agent(agent) => Access::Agent(agent),
        _ => Access::Person,
    };
    let showing = if requester == Requester::Person { Showing::InFront } else { Showing::UnlessBusy };
    let _asking = session.asking.read();
    let (path, is_open) = if path.is_dir() {
        change_sets::folder_to_review(session, path, access)?
    } else if ends == Ends::default() {
        (open_for_review(session, path, access, showing)?, true)
    } else {
        return Err(Error::EndsOfFile { path: path.to_owned() });
    };
    session.inbox.locate(&path);
    let mut review = Review::new(id, path.clone(), requester, message);
    (review.ends, review.needs_allowing) = (ends, !is_open);
    if !is_open {
        return Ok(session.agents.reviews.add(&review)?);
    } else if path.is_dir() {
        change_sets::open_for_review(session, &path, &review.ends, showing)?;
        let set = session.open.lock().tab_at(&path).and_then(|tab| tab.set.clone());
        review.record = set.inspect(|set| set.note_request(id)).map(|set| set.view().review);
    } else {
        review.version = Some(session.library.load(&path)?.view().document.version());
    }
    if let Requester::Command { name, is_plan: true } = &review.requester {
        close_notes_of_last_plan(session, &path, name)?;
    }
    session.agents.reviews.add(&review)?;
    // The tab was there before its review, and may have been closed meanwhile.
    if session.open.lock().tab_at(&path).is_none() {
        dismiss(session, &path)?;
    }
    Ok(())
}

/// A request that cannot be opened goes on waiting, so that the person can dismiss it.
pub fn allow(session: &Session, id: Id, is_allowed: bool) -> Result<(), Error> {
    let pending = session.agents.reviews.pending();
    let review = pending.iter().find(|review| review.id == id).ok_or(mindle_library::Error::NothingTo("answer"))?;
    if is_allowed {
        change_sets::open_for_review(session, &review.path, &review.ends, Showing::InFront)
    } else {
        dismiss_requests(session, &[id])
    }
}

/// Closes the file if it awaits a verdict.
pub fn withdraw(session: &Session, path: &Path) -> Result<(), Error> {
    drop(session.asking.write());
    if session.agents.reviews.pending().iter().any(|review| review.path == path) {
        close_any(session, path)?;
    }
    Ok(())
}

fn open_for_review(session: &Session, path: &Path, access: Access, showing: Showing) -> Result<PathBuf, Error> {
    let path = session.read(path, access)?.path.clone();
    let document = opener::open_file(session, &path, showing, Access::Person)?;
    // The agent could read that as a version.
    let may_ask_git = !matches!(access, Access::Agent(agent) if !session.is_business_of(agent, &path));
    if may_ask_git && let Err(error) = start_from_git(&session.data, &document) {
        session.outbox.post(Notice::Failed(format!("{path:?} cannot be compared with git. {error}")));
    }
    document.keep_versions();
    Ok(path)
}

/// The agent has had them with a verdict, and the plan that it now presents is its answer.
fn close_notes_of_last_plan(session: &Session, path: &Path, tag: &str) -> Result<(), Error> {
    let document = session.library.load_to_keep(path)?;
    let sendings = session.agents.sent.all();
    let actor = Actor::Agent(Agent { tag: Some(tag.to_owned()), ..Agent::default() });
    for note in document.view().sidecar.annotations.iter().filter(|note| note.is_open() && !note.has_held()) {
        if sendings.of(path, note).is_some_and(|sending| sending.taker == Some(Taker::Verdict { is_on_plan: true })) {
            let action = Action::change(note.id, Change::Resolve { on_behalf_of: None });
            document.act(&actor, &action, &session.edit_context(&actor), &drop)?;
        }
    }
    session.save_sendings();
    Ok(())
}

pub struct Judgement {
    pub reviews: Vec<Id>,
    pub shown: Shown,
    pub decision: Decision,
    pub message: String,
}

pub fn give(session: &Session, actor: &Actor, tab: &mindle_review::Review, judgement: Judgement) -> Result<(), Error> {
    let mut reviews = session.agents.reviews.pending();
    let is_covered = |review: &Review| match &judgement.shown {
        Shown::Text { .. } => true,
        Shown::Files(files) => {
            files.listing.covers(&review.ends) && review.record.is_none_or(|record| record == files.review)
        }
    };
    reviews.retain(|review| judgement.reviews.contains(&review.id) && is_covered(review));
    let is_for_project = reviews.iter().all(|review| review.requester == Requester::Person);
    let unasked = is_for_project.then(|| Review::new(Id::random(), tab.path(), Requester::Nobody, String::new()));
    let record = mindle_library::Verdict {
        reviews: reviews.iter().chain(&unasked).map(|review| review.id).collect(),
        version: match &judgement.shown {
            Shown::Text { text, .. } => text.document.version(),
            Shown::Files(_) => tab.document.view().document.version(),
        },
        is_approval: judgement.decision == Decision::Approved,
        is_on_file_alone: matches!(judgement.shown, Shown::Text { .. }),
        message: judgement.message.trim().to_owned(),
        at: Timestamp::now(),
        reverted: Vec::new(),
        edited: Vec::new(),
    };
    let context = &session.edit_context(actor);
    let version = record.is_on_file_alone.then_some(record.version);
    let pause = session.agents.sent.pause();
    let accepts = reviews.iter().any(Review::is_plan);
    let judged = tab.judge(Acting { actor, context }, &session.data, &judgement.shown, &record, accepts)?;
    let noted: Vec<_> = judged.noted.iter().filter_map(|path| Some(session.library.load(path).ok()?.view())).collect();
    for review in reviews.iter().filter(|review| review.requester != Requester::Person) {
        session.agents.sent.went_with_verdict(&noted, review.requester.name(), review.is_plan());
    }
    // With no agent there, the notes stay as any others that await one.
    if let Some(agent) = unasked.as_ref().and_then(|review| session.agents.reviews.taker_of(review)) {
        session.agents.sent.went_with_verdict(&noted, agent.tag.as_deref(), false);
    }
    session.save_sendings();
    drop(pause);
    let standing = Some(judged.standing);
    let verdict = Verdict { decision: judgement.decision, message: record.message, at: record.at, version, standing };
    if let Some(mut review) = unasked {
        review.verdict = Some(verdict.clone());
        session.agents.reviews.add(&review)?;
    }
    Ok(session.agents.reviews.answer(&record.reviews, &verdict)?)
}
