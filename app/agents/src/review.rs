//! A request for a verdict.

use std::path::PathBuf;

use mindle_document::VersionId;
use mindle_notes::Agent;
use mindle_sidecar::{Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::listeners::Listeners;
use crate::log::EventId;

#[derive(Clone)]
pub struct Review {
    pub id: Id,
    pub path: PathBuf,
    pub requester: Requester,
    pub message: String,
    pub at: Timestamp,
    pub verdict: Option<Verdict>,
    pub(crate) event_id: Option<EventId>,
    pub(crate) is_delivered: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Requester {
    Agent(Agent),
    /// A process that blocks until the verdict. Each of a plan's rounds is compared with the one before.
    Command {
        name: String,
        is_plan: bool,
    },
}

impl Requester {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Agent(agent) => agent.tag.as_deref(),
            Self::Command { name, .. } => Some(name),
        }
    }
}

#[derive(Clone)]
pub struct Verdict {
    pub decision: Decision,
    pub message: String,
    pub at: Timestamp,
    /// The text that was on screen. A dismissal has none.
    pub version: Option<VersionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approved,
    ChangesRequested,
    Dismissed,
}

/// A request as the window shows it.
#[derive(Clone)]
pub struct Awaiting {
    pub id: Id,
    pub path: PathBuf,
    pub name: String,
    pub message: String,
    pub at: Timestamp,
    pub is_present: bool,
}

impl Review {
    pub fn new(id: Id, path: PathBuf, requester: Requester, message: String) -> Self {
        Self { id, path, requester, message, at: Timestamp::now(), verdict: None, event_id: None, is_delivered: false }
    }

    pub fn is_plan(&self) -> bool {
        matches!(self.requester, Requester::Command { is_plan: true, .. })
    }

    /// An agent that has been restarted in the same place takes over from the one that asked.
    pub(crate) fn is_for(&self, agent: &Agent, listeners: &Listeners) -> bool {
        let Requester::Agent(asker) = &self.requester else { return false };
        if !agent.may_see(&self.path) || asker.tag != agent.tag {
            return false;
        }
        let is_orphaned = !self.is_delivered && !listeners.has(&asker.instance);
        asker.instance == agent.instance || (is_orphaned && !agent.is_onlooker && asker.workspace == agent.workspace)
    }

    pub(crate) fn awaiting(&self, listeners: &Listeners) -> Awaiting {
        let name = self.requester.name().unwrap_or("An agent").to_owned();
        let is_present = match &self.requester {
            Requester::Agent(_) => listeners.agents().any(|agent| self.is_for(agent, listeners)),
            Requester::Command { .. } => true,
        };
        Awaiting { id: self.id, path: self.path.clone(), name, message: self.message.clone(), at: self.at, is_present }
    }
}
