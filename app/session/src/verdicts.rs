//! Asking for a review, and answering one.

use std::path::{Path, PathBuf};

use mindle_agents::{Decision, Requester, Review, Taker, Verdict};
use mindle_library::Action;
use mindle_notes::{Actor, Agent, Change, MAX_NOTE_BYTES};
use mindle_review::{Acting, Ends, Shown, start_from_git};
use mindle_sidecar::{Id, Timestamp};

use crate::change_sets;
use crate::closing::{close_any, dismiss};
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
        Requester::Command { .. } => Access::Person,
    };
    let _asking = session.asking.read();
    let path = if path.is_dir() {
        change_sets::open_for_review(session, path, ends, access)?
    } else if ends == Ends::default() {
        let path = open_for_review(session, path, access)?;
        if let Requester::Command { name, is_plan: true } = &requester {
            close_notes_of_last_plan(session, &path, name)?;
        }
        path
    } else {
        return Err(Error::EndsOfFile { path: path.to_owned() });
    };
    session.agents.reviews.add(&Review::new(id, path.clone(), requester, message))?;
    // The tab was there before its review, and may have been closed meanwhile.
    if session.open.lock().tab_at(&path).is_none() {
        dismiss(session, &path)?;
    }
    Ok(())
}

/// Closes the file if it awaits a verdict.
pub fn withdraw(session: &Session, path: &Path) -> Result<(), Error> {
    drop(session.asking.write());
    if session.agents.reviews.pending().iter().any(|review| review.path == path) {
        close_any(session, path)?;
    }
    Ok(())
}

fn open_for_review(session: &Session, path: &Path, access: Access) -> Result<PathBuf, Error> {
    let path = session.read(path, access)?.path.clone();
    let document = opener::open_file(session, &path, Showing::UnlessTyping, Access::Person)?;
    if let Err(error) = start_from_git(&session.data, &document) {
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
    reviews.retain(|review| judgement.reviews.contains(&review.id));
    if reviews.is_empty() {
        return Err(mindle_library::Error::NothingTo("answer").into());
    }
    let record = mindle_library::Verdict {
        reviews: reviews.iter().map(|review| review.id).collect(),
        version: match &judgement.shown {
            Shown::Text(text) => text.document.version(),
            Shown::Files(_) => tab.document.view().document.version(),
        },
        is_approval: judgement.decision == Decision::Approved,
        message: judgement.message.trim().to_owned(),
        at: Timestamp::now(),
        reverted: Vec::new(),
        edited: Vec::new(),
    };
    let context = &session.edit_context(actor);
    let version = matches!(judgement.shown, Shown::Text(_)).then_some(record.version);
    let pause = session.agents.sent.pause();
    let noted = tab.judge(Acting { actor, context }, &judgement.shown, &record, reviews.iter().any(Review::is_plan))?;
    for review in &reviews {
        session.agents.sent.went_with_verdict(&noted, review.requester.name(), review.is_plan());
    }
    session.save_sendings();
    drop(pause);
    let verdict = Verdict { decision: judgement.decision, message: record.message, at: record.at, version };
    Ok(session.agents.reviews.answer(&record.reviews, &verdict)?)
}
