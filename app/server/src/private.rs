//! What the command line asks of the app. These are not tools, and the helper does not relay them.

use std::path::PathBuf;

use mindle_notes::{Actor, Showing};
use mindle_session::{Access, Action, Command, Decision, Error, FileView, Requester, Review, export};
use mindle_sidecar::Id;
use mindle_sources::Remote;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::connection::Host;
use crate::report;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "method", content = "params")]
pub enum Request {
    #[serde(rename = "mindle/open")]
    Open { paths: Vec<PathBuf>, remotes: Vec<Remote> },
    #[serde(rename = "mindle/list")]
    List { path: PathBuf, status: String },
    #[serde(rename = "mindle/run")]
    Run { path: PathBuf, user: String, action: Box<Action> },
    #[serde(rename = "mindle/watch")]
    Watch { since: Option<u64> },
    #[serde(rename = "mindle/export")]
    Export { path: PathBuf, status: String },
    /// Answered with a [`Judgement`], once there is one.
    #[serde(rename = "mindle/review")]
    Review { id: Id, path: PathBuf, requester: Requester, message: String },
}

#[derive(Serialize, Deserialize)]
pub struct Judgement {
    pub decision: Decision,
    pub message: String,
    /// The open notes, in Markdown.
    pub notes: Vec<String>,
}

impl Judgement {
    pub fn dismissed() -> Self {
        Self { decision: Decision::Dismissed, message: String::new(), notes: Vec::new() }
    }

    pub(crate) fn of(review: &Review) -> Self {
        let Some(verdict) = review.verdict.clone() else { return Self::dismissed() };
        let view = review.view.as_ref().map(FileView::for_agents);
        let notes = view.map(|view| export::sections(view, view.notes().filter(|note| note.annotation.is_open())));
        Self { decision: verdict.decision, message: verdict.message, notes: notes.unwrap_or_default() }
    }
}

impl Request {
    /// With no app running, the command line calls this itself on a session of its own.
    pub fn answer(self, host: &Host) -> Result<Value, String> {
        let session = &host.session;
        match self {
            Self::Open { .. } | Self::Review { .. } if !host.has_window => Err(explain(Error::NoWindow)),
            Self::Review { id, path, requester, message } => {
                session.request_review(id, &path, requester, message).map_err(explain)?;
                session.load_reviewed_files();
                session.raise_window();
                Ok(json!({}))
            }
            Self::Open { paths, remotes } => {
                let failures = session.open_all(&paths, &remotes);
                session.raise_window();
                if failures.is_empty() { Ok(json!({})) } else { Err(failures.join("\n")) }
            }
            Self::List { ref path, ref status } | Self::Export { ref path, ref status } => {
                let showing = Showing::of_status(status).map_err(|error| error.to_string())?;
                let view = session.read(path, Access::Person).map_err(explain)?;
                let notes = view.notes().filter(|note| showing.admits(*note));
                let is_list = matches!(self, Self::List { .. });
                let result = if is_list {
                    export::list(&view, notes)
                } else {
                    json!({"markdown": export::markdown(&view, notes)})
                };
                Ok(report::with_notices(result, &view))
            }
            Self::Run { path, user, action } => {
                let outcome =
                    session.run(&Command { path, actor: Actor::Shell(user), action: *action }).map_err(explain)?;
                Ok(report::with_notices(json!({}), &outcome.view))
            }
            Self::Watch { .. } => Err("Events come from the running app. Open Mindle, or run `mindle serve`.".into()),
        }
    }
}

fn explain(error: Error) -> String {
    let offer = " Or keep this file's notes in the data folder, with `mindle keep FILE`.";
    format!("{error}{}", if error.is_read_only_folder() { offer } else { "" })
}
