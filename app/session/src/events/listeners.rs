//! The agents that are connected, and which of them an event is for.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use mindle_notes::{Agent, NoteEvent};
use mindle_sidecar::{AGENT, Annotation};

use crate::view::FileView;

pub const KNOWN_TAGS: [&str; 6] = ["claude-code", "claude-desktop", "codex", "cursor", "gemini", "vscode"];
const MAX_TAG_CHARS: usize = 32;
/// For this long after a wait, an agent is taken to be acting on what it heard.
const WORKING_TIME: Duration = Duration::from_secs(120);

/// The tag for a client's own name for itself. A tag labels; it grants nothing.
pub fn agent_tag(client_name: &str) -> Option<String> {
    let name = client_name.to_lowercase();
    let words: Vec<_> =
        name.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("-");
    let tag = match name.as_str() {
        "" => return None,
        "claude-ai" => "claude-desktop",
        _ if name.starts_with("local-agent-mode") => "claude-desktop",
        "cursor-vscode" => "cursor",
        "codex-mcp-client" => "codex",
        "gemini-cli-mcp-client" => "gemini",
        "visual-studio-code" => "vscode",
        other => other[..other.len().min(MAX_TAG_CHARS)].trim_end_matches('-'),
    };
    Some(tag.to_owned())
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
}

pub struct Listener {
    agent: Agent,
    connection: u64,
    /// The last event that a wait returned.
    pub place: Option<u64>,
    /// The number of the wait that is pending.
    pub wait: Option<u64>,
    pub last_wait_ended: Option<Instant>,
}

impl Listener {
    fn activity(&self) -> Activity {
        match self.last_wait_ended.map(|ended| ended + WORKING_TIME) {
            _ if self.wait.is_some() => Activity::Listening,
            Some(until) if Instant::now() < until => Activity::Working { until },
            _ => Activity::Idle,
        }
    }

    fn is_at_work_on(&self, path: &Path) -> bool {
        self.activity() != Activity::Idle
            && !self.agent.is_onlooker
            && self.agent.may_see(path)
            && self.agent.workspace.as_ref().is_some_and(|folder| path.starts_with(folder))
    }
}

#[derive(Default)]
pub struct Listeners(BTreeMap<String, Listener>);

impl Listeners {
    /// Returns whether this is news.
    pub fn greet(&mut self, connection: u64, agent: &Agent) -> bool {
        let Some(known) = self.0.get_mut(&agent.instance) else {
            let listener =
                Listener { agent: agent.clone(), connection, place: None, wait: None, last_wait_ended: None };
            self.0.insert(agent.instance.clone(), listener);
            return true;
        };
        known.connection = connection;
        std::mem::replace(&mut known.agent, agent.clone()) != *agent
    }

    /// Returns whether the connection was an agent's.
    pub fn disconnect(&mut self, connection: u64) -> bool {
        self.0.extract_if(.., |_, listener| listener.connection == connection).count() > 0
    }

    /// For clients that have no connection to close.
    pub fn forget(&mut self, connection: u64, is_gone: impl Fn(&str, Activity) -> bool) -> bool {
        self.0.extract_if(.., |instance, it| it.connection == connection && is_gone(instance, it.activity())).count()
            > 0
    }

    pub fn has(&self, instance: &str) -> bool {
        self.0.contains_key(instance)
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.0.values().map(|listener| &listener.agent)
    }

    pub fn get_mut(&mut self, instance: &str) -> Option<&mut Listener> {
        self.0.get_mut(instance)
    }

    pub fn presences(&self) -> Vec<Presence> {
        self.0
            .values()
            .map(|listener| Presence { tag: listener.agent.tag.clone(), activity: listener.activity() })
            .collect()
    }

    pub fn wakes(
        &self,
        agent: &Agent,
        include_agents: bool,
        view: &FileView,
        note: &Annotation,
        happening: &NoteEvent,
    ) -> bool {
        let assignee = view.sidecar.assigned_agent(note);
        let may_have = |agent: &Agent| assignee.is_none_or(|name| name == AGENT || agent.tag.as_deref() == Some(name));
        if happening.by.is_agent() {
            let is_own = match &happening.instance {
                Some(instance) => *instance == agent.instance,
                None => happening.by.tag == agent.tag,
            };
            if is_own || !(include_agents || assignee.is_some()) {
                return false;
            }
        }
        // Agents in two repositories must not both edit the file.
        let mut at_work =
            self.0.values().filter(|other| may_have(&other.agent) && other.is_at_work_on(&view.path)).peekable();
        agent.may_see(&view.path)
            && may_have(agent)
            && (agent.is_onlooker
                || at_work.peek().is_none()
                || at_work.any(|other| other.agent.instance == agent.instance))
    }
}
