//! One turn, as it is stored.

use std::path::{Path, PathBuf};

use mindle_document::shortened;
use mindle_git::{Moment, ObjectId};
use mindle_sidecar::{Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::runs::Outcome;

const MAX_PROMPT_BYTES: usize = 4_000;
const TITLE_BYTES: usize = 160;

/// What began a turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// The person has typed it to the agent, so they have asked for what comes of it.
    Prompt,
    Note,
    Verdict,
    /// The client has gone on by itself, as when a command of its own has ended.
    Background,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub cause: Cause,
    pub words: String,
    /// The notes and reviews that it hands over. One can reach an agent by two routes, and begins one turn.
    pub delivers: Vec<Id>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Speaker {
    /// As `claude-code`.
    pub tag: Option<String>,
    /// Its client's name for the conversation.
    pub session: Option<String>,
    /// A hook has told of it, so another will tell when it stops.
    pub has_hooks: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// From 1, in its working tree.
    pub id: u64,
    pub speaker: Speaker,
    pub prompt: Prompt,
    /// The opened folder that it covers, from the top of the working tree.
    pub folder: PathBuf,
    pub started_at: Timestamp,
    /// An agent that waits for a note has ended its turn, though it may yet go on with it.
    pub ended_at: Option<Timestamp>,
    pub start: Option<Moment>,
    pub end: Option<Moment>,
    /// What the end is compared with: the start, with all that a pull or a checkout has brought since.
    pub before: Option<ObjectId>,
    /// By path.
    pub files: Vec<TurnFile>,
    /// The oldest first.
    pub runs: Vec<Run>,
    /// It never stopped, and was ended by what came next.
    pub is_interrupted: bool,
    /// The agent was not at work for all of it.
    pub has_idle_time: bool,
    /// What was pulled conflicted with earlier work, which then reads as this turn's.
    pub has_conflicts: bool,
    /// The turns of other agents that were under way during it.
    pub overlaps: Vec<u64>,
    /// Why what it changed is not known.
    pub gap: Option<String>,
}

/// Its paths are from the top of the working tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnFile {
    pub path: PathBuf,
    pub old_path: Option<PathBuf>,
    pub before: Option<ObjectId>,
    pub after: Option<ObjectId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub command: String,
    pub at: Timestamp,
    pub outcome: Outcome,
    pub summary: String,
    /// It was given a filter, or was run in a folder inside the project.
    pub is_subset: bool,
    /// The files that it ran on, if those are known.
    pub tree: Option<ObjectId>,
    pub end_of_output: String,
}

impl Prompt {
    pub fn new(cause: Cause, words: &str, delivers: Vec<Id>) -> Self {
        Self { cause, words: shortened(words.trim(), MAX_PROMPT_BYTES), delivers }
    }
}

impl Turn {
    pub(crate) fn new(id: u64, speaker: Speaker, prompt: Prompt, folder: PathBuf) -> Self {
        Self {
            id,
            speaker,
            prompt,
            folder,
            started_at: Timestamp::now(),
            ended_at: None,
            start: None,
            end: None,
            before: None,
            files: Vec::new(),
            runs: Vec::new(),
            is_interrupted: false,
            has_idle_time: false,
            has_conflicts: false,
            overlaps: Vec::new(),
            gap: None,
        }
    }

    pub fn agent(&self) -> &str {
        self.speaker.tag.as_deref().unwrap_or(mindle_sidecar::AGENT)
    }

    /// The start of its prompt, on one line.
    pub fn title(&self) -> String {
        let start = shortened(&self.prompt.words, TITLE_BYTES);
        let lines = start.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        // Each note has a line of its own.
        let between = if self.prompt.cause == Cause::Note { " · " } else { " " };
        let words = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(between);
        match self.prompt.cause {
            Cause::Note if words.is_empty() => "A note".to_owned(),
            Cause::Background if words.is_empty() => "It went on by itself".to_owned(),
            _ => words,
        }
    }

    /// It has changed a file or run a test, or may have.
    pub fn has_done_anything(&self) -> bool {
        !self.files.is_empty() || !self.runs.is_empty() || self.ended_at.is_none() || self.gap.is_some()
    }

    /// `name` is from the top of the working tree.
    pub fn file(&self, name: &Path) -> Option<&TurnFile> {
        Some(&self.files[self.files.binary_search_by(|file| file.path.as_path().cmp(name)).ok()?])
    }

    /// What a reader must know before they take its changes for the agent's, in a sentence.
    pub fn caveat(&self) -> Option<String> {
        let others: Vec<_> = self.overlaps.iter().map(u64::to_string).collect();
        Some(match &self.gap {
            Some(gap) => format!("What it changed was not recorded. {gap}"),
            None if !others.is_empty() => format!(
                "It overlaps {} {} of another agent, so who changed what is not known.",
                if others.len() == 1 { "turn" } else { "turns" },
                others.join(", ")
            ),
            None if self.is_interrupted => "It was interrupted, so it may hold others’ edits.".to_owned(),
            None if self.has_idle_time => "The agent waited during it, so it may hold others’ edits.".to_owned(),
            None if self.has_conflicts => "What it pulled conflicted, so it may hold earlier work too.".to_owned(),
            None => return None,
        })
    }
}
