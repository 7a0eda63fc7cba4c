//! A request for a verdict.

use std::path::PathBuf;

use mindle_document::VersionId;
use mindle_notes::{Agent, Nearness};
use mindle_review::{Ends, Standing};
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
    /// For a folder, the scope that was asked for, and the record of the branch that was checked out.
    pub ends: Ends,
    pub record: Option<Id>,
    /// For a file, what it held.
    pub version: Option<VersionId>,
    /// Its folder is not open, and the person has yet to let it be.
    pub needs_allowing: bool,
    /// It is a verdict that the person has given of their own accord.
    pub is_unasked: bool,
    /// As [`Agent::repository`].
    pub(crate) repository: Option<PathBuf>,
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
    /// The same at a terminal, where it holds up no agent.
    Person,
    /// Until an agent has taken a verdict that it did not ask for.
    Nobody,
}

impl Requester {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Agent(agent) => agent.tag.as_deref(),
            Self::Command { name, .. } => Some(name),
            Self::Person => Some("You"),
            Self::Nobody => None,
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
    /// A dismissal has none.
    pub standing: Option<Standing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approved,
    ChangesRequested,
    Dismissed,
}

impl Decision {
    pub fn headline(self) -> &'static str {
        match self {
            Self::Approved => "Approved.",
            Self::ChangesRequested => "Changes requested.",
            Self::Dismissed => "Dismissed.",
        }
    }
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
    /// The person has started it themselves.
    pub is_own: bool,
    /// As those of [`Review`].
    pub ends: Ends,
    pub record: Option<Id>,
    pub version: Option<VersionId>,
    pub needs_allowing: bool,
}

impl Review {
    /// It looks at the disk.
    pub fn new(id: Id, path: PathBuf, requester: Requester, message: String) -> Self {
        Self {
            id,
            repository: mindle_git::repository_of(&path),
            path,
            is_unasked: requester == Requester::Nobody,
            requester,
            message,
            at: Timestamp::now(),
            verdict: None,
            ends: Ends::default(),
            record: None,
            version: None,
            needs_allowing: false,
            event_id: None,
            is_delivered: false,
        }
    }

    /// As [`Agent::nearness`]. An agent inside a reviewed folder works on it too, and one with no project hears everything.
    pub(crate) fn nearness_of(&self, agent: &Agent) -> Option<Nearness> {
        let has_no_project = agent.workspace.as_ref().is_none_or(|folder| folder.parent().is_none());
        let is_inside = agent.workspace.as_ref().is_some_and(|folder| folder.starts_with(&self.path));
        let nearness = agent.nearness(&self.path, self.repository.as_deref());
        nearness
            .or((is_inside || has_no_project).then_some(Nearness::Above(usize::from(is_inside))))
            .filter(|_| !agent.is_onlooker && agent.may_see(&self.path))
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
            Requester::Command { .. } | Requester::Person | Requester::Nobody => true,
        };
        Awaiting {
            id: self.id,
            path: self.path.clone(),
            name,
            message: self.message.clone(),
            at: self.at,
            is_present,
            is_own: self.requester == Requester::Person,
            ends: self.ends.clone(),
            record: self.record,
            version: self.version,
            needs_allowing: self.needs_allowing,
        }
    }
}
