//! What the command line asks of the app. These are not tools, and the helper does not relay them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_agents::{Decision, EventId, Requester, Review};
use mindle_library::{Action, FileView};
use mindle_mcp_shim::Caller;
use mindle_notes::{Actor, Showing};
pub use mindle_review::Ends;
use mindle_session::{self as session, Access, Error, Recipient, Session};
use mindle_sidecar::{Id, USER};
use mindle_sources::{Link, Origin, Remote};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::connection::Host;
use crate::verdict::Carried;
use crate::{changes, project, report};

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "method", content = "params")]
pub enum Request {
    #[serde(rename = "mindle/open")]
    Open(Documents),
    /// A command has started the app with nothing to open.
    #[serde(rename = "mindle/welcome")]
    Welcome {},
    /// Answered with whether the app's window is still being made.
    #[serde(rename = "mindle/awaits-window")]
    AwaitsWindow {},
    #[serde(rename = "mindle/close")]
    Close { path: PathBuf },
    #[serde(rename = "mindle/list")]
    List { path: PathBuf, status: String },
    #[serde(rename = "mindle/inbox")]
    Inbox { folder: Option<PathBuf> },
    #[serde(rename = "mindle/run")]
    Run { path: PathBuf, user: String, action: Box<Action> },
    #[serde(rename = "mindle/import-into-review")]
    ImportIntoReview { files: Vec<(PathBuf, mindle_notes::Additions)> },
    #[serde(rename = "mindle/watch")]
    Watch { since: Option<EventId> },
    /// Answered with the work that there is for an idle agent, once there is some.
    #[serde(rename = "mindle/wake")]
    Wake(Caller),
    /// A command has done the app's work itself, and has then found one starting.
    #[serde(rename = "mindle/sent")]
    LoadSendings {},
    /// Closes the review of a plan that has been answered elsewhere.
    #[serde(rename = "mindle/withdraw")]
    Withdraw { path: PathBuf },
    #[serde(rename = "mindle/export")]
    Export { path: PathBuf, status: String },
    /// With `show`, that version's text.
    #[serde(rename = "mindle/history")]
    History { path: PathBuf, show: Option<String> },
    #[serde(rename = "mindle/turns")]
    Turns { folder: PathBuf },
    #[serde(rename = "mindle/changes")]
    Changes { path: PathBuf, base: Option<String>, head: Option<String> },
    /// Answered with a [`Judgement`], once there is one.
    #[serde(rename = "mindle/review")]
    Review {
        id: Id,
        path: PathBuf,
        ends: Ends,
        /// Of the command, or of the agent whose plan it is.
        name: String,
        is_plan: bool,
        /// The person has started it at a terminal.
        is_own: bool,
        message: String,
    },
}

/// What the command line named.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Documents {
    pub paths: Vec<PathBuf>,
    /// The app connects to these itself, since it keeps them in step.
    pub remotes: Vec<Remote>,
    pub links: Vec<Link>,
}

#[derive(Serialize, Deserialize)]
pub struct Judgement {
    pub decision: Decision,
    pub message: String,
    /// The branch, the commit, and what was uncommitted or not viewed, in Markdown.
    pub standing: Option<String>,
    /// The open notes, and what the person reverted and wrote, in Markdown.
    pub notes: Vec<String>,
    /// For a plan, the text that was on screen.
    pub text: Option<String>,
}

impl Documents {
    pub fn count(&self) -> usize {
        self.paths.len() + self.remotes.len() + self.links.len()
    }

    /// Returns a message for each that failed.
    pub fn open(&self, session: &Session) -> Vec<String> {
        let here = self.paths.iter().map(|path| session::Request::Open(path.clone()));
        let origins = self.remotes.iter().map(|remote| Origin::Remote(remote.clone()));
        let there = origins.map(|origin| session::Request::OpenOrigin(origin, Arc::default()));
        let links = self.links.iter().map(|link| session::Request::FollowLink(link.clone()));
        here.chain(there).chain(links).filter_map(|request| ask(session, request).err()).collect()
    }
}

impl Judgement {
    pub fn dismissed() -> Self {
        Self { decision: Decision::Dismissed, message: String::new(), standing: None, notes: Vec::new(), text: None }
    }

    pub(crate) fn of(session: &Session, review: &Review) -> Result<Self, String> {
        let Some(verdict) = review.verdict.clone() else { return Ok(Self::dismissed()) };
        let mut judgement = Self { decision: verdict.decision, message: verdict.message, ..Self::dismissed() };
        let carried = Carried::by(session, review, Access::Person);
        (judgement.standing, judgement.notes) = (carried.standing(), carried.sections());
        if let Some(version) = verdict.version.filter(|_| review.is_plan()) {
            let document = session.library.load(&review.path).map_err(|error| error.to_string())?;
            judgement.text = Some(document.text_of(version).map_err(|error| error.to_string())?);
        }
        Ok(judgement)
    }
}

impl Request {
    /// With no app running, the command line calls this itself on a session of its own.
    pub fn answer(self, host: &Host) -> Result<Value, String> {
        let session = &host.session;
        match self {
            Self::Open(_) | Self::Review { .. } if !host.has_window => Err(explain(Error::NoWindow)),
            Self::Review { id, path, ends, name, is_plan, is_own, message } => {
                let requester = if is_own { Requester::Person } else { Requester::Command { name, is_plan } };
                ask(session, session::Request::AskForReview { id, path, ends, requester, message })?;
                ask(session, session::Request::RaiseWindow)
            }
            Self::Welcome {} => ask(session, session::Request::Welcome),
            Self::AwaitsWindow {} => Ok((host.has_window && !session.library.has_window()).into()),
            Self::Open(documents) => {
                // A host may take long to answer, and the window shows that it is being waited for.
                if !documents.remotes.is_empty() {
                    ask(session, session::Request::RaiseWindow)?;
                }
                let failures = documents.open(session);
                ask(session, session::Request::RaiseWindow)?;
                if failures.is_empty() { Ok(json!({})) } else { Err(failures.join("\n")) }
            }
            Self::Close { path } => ask(session, session::Request::Close(path)),
            Self::Inbox { folder } => project::inbox(session, folder.as_deref()),
            Self::List { path, status } if path.is_dir() => project::list(session, &path, &status),
            Self::List { path, status } => {
                let (view, showing) = read(session, &path, &status)?;
                let list = mindle_exchange::list(&view, view.notes().filter(|note| showing.admits(*note)));
                Ok(report::with_notices(list, &view))
            }
            Self::Export { path, status } if path.is_dir() => project::export(session, &path, &status),
            Self::Export { path, status } => {
                let (view, showing) = read(session, &path, &status)?;
                let markdown = mindle_exchange::markdown(&view, view.notes().filter(|note| showing.admits(*note)));
                Ok(report::with_notices(json!({"markdown": markdown}), &view))
            }
            Self::History { path, show: None } if path.is_dir() => project::history(session, &path),
            Self::History { path, show } => {
                let (view, timeline) = session.read_history(&path, Access::Person).map_err(explain)?;
                let Some(name) = show else { return Ok(mindle_exchange::history(&view, &timeline.entries)) };
                let text =
                    timeline.point(&name).and_then(|point| timeline.text(point)).map_err(|error| error.to_string())?;
                Ok(json!({"id": text.version(), "text": text.source()}))
            }
            Self::Turns { folder } => crate::turns::list(session, &folder),
            Self::Changes { path, base, head } => {
                changes::all_changes(session, &path, [base.as_deref(), head.as_deref()]).map_err(explain)
            }
            Self::Run { path, user, action } => {
                let request = session::Request::Act(Recipient::Path(path), *action);
                let outcome = session.handle(Actor::Shell(user), request).map_err(explain)?;
                Ok(outcome.view.map_or(json!({}), |view| report::with_notices(json!({}), &view)))
            }
            Self::ImportIntoReview { files } => ask(session, session::Request::ImportIntoReview(files)),
            Self::LoadSendings {} => {
                session.agents.sent.load();
                Ok(json!({}))
            }
            Self::Withdraw { path } => ask(session, session::Request::WithdrawReview(path)),
            Self::Watch { .. } | Self::Wake(_) => {
                Err("Events come from the running app. Open Mindle, or run `mindle serve`.".into())
            }
        }
    }
}

/// For a request that writes nobody's name anywhere.
fn ask(session: &Session, request: session::Request) -> Result<Value, String> {
    session.handle(Actor::Shell(USER.to_owned()), request).map_err(explain)?;
    Ok(json!({}))
}

fn read(session: &Session, path: &Path, status: &str) -> Result<(Arc<FileView>, Showing), String> {
    let showing = Showing::of_status(status).map_err(|error| error.to_string())?;
    Ok((session.read(path, Access::Person).map_err(explain)?, showing))
}

fn explain(error: Error) -> String {
    let offer = " Or keep this file's notes in the data folder, with `mindle keep FILE`.";
    format!("{error}{}", if error.is_read_only_folder() { offer } else { "" })
}
