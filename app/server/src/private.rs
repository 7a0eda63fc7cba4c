//! What the command line asks of the app. These are not tools, and the helper does not relay them.

use std::path::PathBuf;

use mindle_session::{Access, Action, Actor, Command, Error};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::connection::Host;
use crate::filter::Filter;
use crate::report;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "method", content = "params")]
pub enum Request {
    #[serde(rename = "mindle/open")]
    Open { paths: Vec<PathBuf> },
    #[serde(rename = "mindle/list")]
    List { path: PathBuf, status: String },
    #[serde(rename = "mindle/run")]
    Run { path: PathBuf, user: String, action: Box<Action> },
    #[serde(rename = "mindle/watch")]
    Watch { since: Option<u64> },
}

impl Request {
    /// With no app running, the command line calls this itself on a session of its own.
    pub fn answer(self, host: &Host) -> Result<Value, String> {
        let session = &host.session;
        match self {
            Self::Open { .. } if !host.has_window => {
                Err("`mindle serve` is running, and it has no window. Stop it, then open Mindle again.".into())
            }
            Self::Open { paths } => {
                let failures = paths.iter().filter_map(|path| session.open_path(path).err());
                let failures: Vec<_> = failures.map(|error| error.to_string()).collect();
                session.raise_window();
                if failures.is_empty() { Ok(json!({})) } else { Err(failures.join("\n")) }
            }
            Self::List { path, status } => {
                let (filter, view) =
                    (Filter::with_status(Some(status))?, session.read(&path, Access::Person).map_err(explain)?);
                let notes = view.notes().filter(|note| filter.admits(&view, *note));
                let annotations: Vec<_> = notes.map(|note| report::annotation(&view, note)).collect();
                let list = json!({"path": report::path(&view), "total": annotations.len(), "annotations": annotations});
                Ok(report::with_notices(list, &view))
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
