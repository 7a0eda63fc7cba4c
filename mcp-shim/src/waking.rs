//! Asking the app for work on behalf of an idle agent, through any number of restarts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mindle_sidecar::Id;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{CallError, Caller, Client};

const RETRY_INTERVAL: Duration = Duration::from_millis(250);
/// After a refusal, which only an update or another grant will end.
const LONG_INTERVAL: Duration = Duration::from_secs(5);
/// Clients cut a longer line.
const MAX_LINE_BYTES: usize = 390;

/// One piece of work. Its line has none of a note's words, which the agent reads with a tool.
#[derive(Serialize, Deserialize)]
pub struct Waking {
    id: Id,
    pub line: String,
}

impl Waking {
    /// With no `note`, it is for a verdict.
    pub fn new(id: Id, path: &Path, note: Option<Id>) -> Self {
        let (subject, advice) = match note {
            Some(note) => (
                format!("note {note}"),
                "The person sent it. Read it with Mindle's get_annotations (path, id); then reply with \
                 comment_on_annotation, or edit the file and call clear_annotation.",
            ),
            None => (
                "the verdict".to_owned(),
                "The person has reviewed it. Get that with Mindle's wait_for_annotation_event (timeout_seconds 1).",
            ),
        };
        let sentence = |path: &str| format!("Mindle: {subject} on {} waits for you.", Value::from(path));
        let path = path.to_string_lossy();
        let name = &path[path.ceil_char_boundary(path.len().saturating_sub(40))..];
        let lines = [format!("{} {advice}", sentence(&path)), sentence(&path)];
        let line = lines.into_iter().find(|line| line.len() <= MAX_LINE_BYTES);
        Self {
            id, line: line.unwrap_or_else(|| format!("{} See search_annotations.", sentence(&format!("…{name}"))))
        }
    }

    /// The path and the note of each such line in a text, which may be a client's wrapping around them.
    pub fn all_in(text: &str) -> Vec<(PathBuf, Option<Id>)> {
        let read = |line: &str| {
            let (subject, rest) = line.split_once(" on ")?;
            let path = serde_json::from_str(rest.split_once(" waits for you.")?.0).ok()?;
            match subject.strip_prefix("note ") {
                Some(id) => Some((path, Some(id.parse().ok()?))),
                None => (subject == "the verdict").then_some((path, None)),
            }
        };
        text.split("Mindle: ").skip(1).filter_map(read).collect()
    }
}

/// The connection on which an agent counts as listening.
pub struct Sleeper<'a> {
    socket: &'a Path,
    caller: Caller,
    client: Option<Client>,
    /// An app that is killed may not have stored that it has told of these.
    told: HashSet<Id>,
    refusal: Option<String>,
}

impl<'a> Sleeper<'a> {
    pub fn new(socket: &'a Path, caller: Caller) -> Self {
        Self { socket, caller, client: None, told: HashSet::new(), refusal: None }
    }

    /// Waits for work, and returns a line for each piece.
    pub async fn lines(&mut self) -> Vec<String> {
        loop {
            match self.ask().await {
                Ok(work) => {
                    let new = work.into_iter().filter(|waking| self.told.insert(waking.id));
                    return new.map(|waking| waking.line).collect();
                }
                Err(CallError::Refused(reason)) => {
                    if self.refusal.replace(reason.clone()).as_ref() != Some(&reason) {
                        eprintln!("mindle: No note can wake this agent. {reason}");
                    }
                    tokio::time::sleep(LONG_INTERVAL).await;
                }
                Err(CallError::Disconnected | CallError::Unreachable(_)) => tokio::time::sleep(RETRY_INTERVAL).await,
            }
        }
    }

    async fn ask(&mut self) -> Result<Vec<Waking>, CallError> {
        let client = match self.client.take() {
            Some(client) => client,
            None => Client::connect(self.socket).await.map_err(|error| CallError::Unreachable(error.to_string()))?,
        };
        let mut answer = client.request("mindle/wake", json!(self.caller)).await?;
        self.client = Some(client);
        serde_json::from_value(answer["work"].take())
            .map_err(|error| CallError::Refused(format!("Mindle's answer was not understood ({error}). Update it.")))
    }
}
