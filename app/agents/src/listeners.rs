//! The agents that are connected, and which of them an event is for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mindle_notes::{Agent, NoteEvent};
use mindle_sidecar::{AGENT, Annotation};

use crate::documents::Document;
use crate::hub::Clock;
use crate::log::EventId;

/// For this long after a wait or a call, an agent is taken to be acting on what it heard.
pub const WORKING_TIME: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConnectionId {
    Socket(u64),
    /// All clients over HTTP, which keep no connection.
    Http,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Listening,
    /// It turns idle by itself at this time.
    Working {
        until: Instant,
    },
    Idle,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Presence {
    pub tag: Option<String>,
    pub activity: Activity,
    pub workspace: Option<PathBuf>,
    /// It is idle until a note is sent in its workspace, and hears of no other.
    pub is_asleep: bool,
}

pub struct Listener {
    agent: Agent,
    connection: ConnectionId,
    last_call: Instant,
    /// The last event that a wait returned.
    pub place: Option<EventId>,
    /// The wait that is pending, known by the id that was issued when it began.
    pub wait: Option<EventId>,
    pub last_wait_ended: Option<Instant>,
    /// Its last wait did wait, and was no mere look at what is ready. So it is likely to begin another.
    pub is_in_a_loop: bool,
}

impl Listener {
    fn activity(&self, now: Instant) -> Activity {
        if self.wait.is_some() {
            return Activity::Listening;
        }
        match self.last_wait_ended.map(|ended| ended + WORKING_TIME) {
            Some(until) if now < until => Activity::Working { until },
            _ => Activity::Idle,
        }
    }

    fn works_in(&self, path: &Path) -> bool {
        let Agent { workspace, is_onlooker, .. } = &self.agent;
        !is_onlooker && self.agent.may_see(path) && workspace.as_ref().is_some_and(|folder| path.starts_with(folder))
    }
}

pub struct Listeners {
    clock: Clock,
    by_instance: BTreeMap<String, Listener>,
}

impl Listeners {
    pub fn new(clock: Clock) -> Self {
        Self { clock, by_instance: BTreeMap::new() }
    }

    /// Returns whether this is news.
    pub fn greet(&mut self, connection: ConnectionId, agent: &Agent) -> bool {
        let last_call = (self.clock)();
        let Some(known) = self.by_instance.get_mut(&agent.instance) else {
            let listener = Listener {
                agent: agent.clone(),
                connection,
                last_call,
                place: None,
                wait: None,
                last_wait_ended: None,
                is_in_a_loop: false,
            };
            self.by_instance.insert(agent.instance.clone(), listener);
            return true;
        };
        let is_news = known.agent != *agent;
        known.agent.clone_from(agent);
        known.connection = connection;
        known.last_call = last_call;
        is_news
    }

    /// Drops the agents of a connection for whose instance and activity `is_gone` holds. Returns whether there were any.
    pub fn forget(&mut self, connection: ConnectionId, is_gone: impl Fn(&str, Activity) -> bool) -> bool {
        let now = (self.clock)();
        let count = self.by_instance.len();
        self.by_instance.retain(|instance, listener| {
            listener.connection != connection || !is_gone(instance, listener.activity(now))
        });
        self.by_instance.len() < count
    }

    pub fn has(&self, instance: &str) -> bool {
        self.by_instance.contains_key(instance)
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.by_instance.values().map(|listener| &listener.agent)
    }

    /// Those that are in a wait, or between two.
    pub fn watching(&self) -> impl Iterator<Item = &Agent> {
        let now = (self.clock)();
        let is_watching = move |listener: &&Listener| {
            listener.wait.is_some() || (listener.is_in_a_loop && listener.activity(now) != Activity::Idle)
        };
        self.by_instance.values().filter(is_watching).map(|listener| &listener.agent)
    }

    pub fn get_mut(&mut self, instance: &str) -> Option<&mut Listener> {
        self.by_instance.get_mut(instance)
    }

    pub fn presences(&self) -> Vec<Presence> {
        let now = (self.clock)();
        let presence = |listener: &Listener| Presence {
            tag: listener.agent.tag.clone(),
            activity: listener.activity(now),
            workspace: listener.agent.workspace.clone(),
            is_asleep: false,
        };
        self.by_instance.values().map(presence).collect()
    }

    /// The agent that was last busy in the project that holds `path`. One that is waiting edits nothing.
    pub fn working_on(&self, path: &Path) -> Option<&Agent> {
        let last_seen =
            |listener: &Listener| listener.last_wait_ended.unwrap_or(listener.last_call).max(listener.last_call);
        let candidates =
            self.by_instance.values().filter(|listener| listener.wait.is_none() && listener.works_in(path));
        let latest = candidates.max_by_key(|listener| last_seen(listener))?;
        ((self.clock)() < last_seen(latest) + WORKING_TIME).then_some(&latest.agent)
    }

    pub fn wakes(
        &self,
        agent: &Agent,
        include_agents: bool,
        document: &Document,
        note: &Annotation,
        event: &NoteEvent,
    ) -> bool {
        let assignee = document.sent.assigned_agent(note);
        let may_have = |agent: &Agent| {
            document.is_visible_to(agent)
                && assignee.is_none_or(|name| name == AGENT || agent.tag.as_deref() == Some(name))
        };
        if !may_have(agent) {
            return false;
        }
        // A tab is the person's way to put a file before any agent.
        let is_in_other_repository =
            agent.repository.is_some() && document.repository.is_some() && agent.repository != document.repository;
        if document.view.is_none() && is_in_other_repository && document.nearness_of(agent).is_none() {
            return false;
        }
        if event.by.is_agent() {
            let is_own = match &event.instance {
                Some(instance) => *instance == agent.instance,
                None => event.by.tag == agent.tag,
            };
            if is_own || !(include_agents || assignee.is_some()) {
                return false;
            }
        }
        if agent.is_onlooker {
            return true;
        }
        // Agents in two repositories must not both edit the file.
        let now = (self.clock)();
        let mut is_taken = false;
        for other in self.by_instance.values() {
            if other.activity(now) != Activity::Idle && other.works_in(&document.path) && may_have(&other.agent) {
                if other.agent.instance == agent.instance {
                    return true;
                }
                is_taken = true;
            }
        }
        !is_taken
    }
}
