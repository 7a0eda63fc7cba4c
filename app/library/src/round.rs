//! What has happened between verdicts that the texts do not tell: how notes were answered, and what the person did.

use std::sync::Arc;

use mindle_document::Document;
use mindle_notes::{Answer, Since};
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::{DataFolder, Keep};
use mindle_survey::{Claims, Remembered, Told};
use serde::{Deserialize, Serialize};

use crate::baseline::Basis;

use crate::user_edit::{ChangeRecord, UserEdit, UserEditStep};
use crate::versions::{History, Verdict};

pub const FILE: &str = "round.json";
const MAX_ANSWERS: usize = 1000;
const MAX_REMEMBERED: usize = 2000;
const MAX_USER_EDITS: usize = 500;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The oldest first.
    pub answers: Vec<Answer>,
    /// Since the last verdict.
    #[serde(rename = "deeds")]
    pub user_edits: Vec<UserEdit>,
    /// Those that have been undone since Mindle started, for an agent that was told of them.
    #[serde(skip)]
    pub undone_edits: Vec<UserEdit>,
    /// The oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<NamedLines>,
    /// What the fixes showed that the person has kept or viewed since, the oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remembered: Vec<Remembered>,
    /// The notes that have gone to another file with their passage, or have come from one, each with that file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moved_notes: Vec<(Id, std::path::PathBuf)>,
}

/// Lines of this file that an agent named as `edits` when it cleared a note of another `file`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedLines {
    pub file: std::path::PathBuf,
    pub answer: Answer,
}

impl Round {
    /// Without it, a change is tied to a note by its passage alone, so a damaged file is passed over.
    pub(crate) fn load(data: &DataFolder) -> Arc<Self> {
        Arc::new(data.read_cache(FILE).unwrap_or_default())
    }

    pub(crate) fn save(&self, data: &DataFolder) -> Result<(), mindle_storage::Error> {
        if *self == Self::default() { data.remove(FILE) } else { data.write_json(FILE, self, Keep::AsCache) }
    }

    pub(crate) fn add_answer(&mut self, answer: Answer) {
        self.answers.retain(|earlier| earlier.note != answer.note);
        self.answers.push(answer);
        self.answers.drain(..self.answers.len().saturating_sub(MAX_ANSWERS));
    }

    pub(crate) fn add_named(&mut self, named: NamedLines) {
        self.named.retain(|earlier| earlier.answer.note != named.answer.note);
        self.named.push(named);
        self.named.drain(..self.named.len().saturating_sub(MAX_ANSWERS));
    }

    pub(crate) fn other_file_of(&self, note: Id) -> Option<&std::path::Path> {
        self.moved_notes.iter().find(|(own, _)| *own == note).map(|(_, file)| &**file)
    }

    pub(crate) fn add_moved_note(&mut self, note: Id, other_file: &std::path::Path) {
        self.moved_notes.retain(|(own, _)| *own != note);
        self.moved_notes.push((note, other_file.to_owned()));
        self.moved_notes.drain(..self.moved_notes.len().saturating_sub(MAX_ANSWERS));
    }

    pub(crate) fn remember(&mut self, claims: &Claims, told: &Told) {
        let now = Timestamp::now();
        let closed: std::collections::HashMap<_, _> =
            claims.notes.iter().map(|claim| (claim.note, claim.closed_at)).collect();
        let clues = &told.clues;
        let new: std::collections::HashSet<_> = clues.iter().map(|(note, clue)| (*note, clue)).collect();
        self.remembered.retain(|known| !new.contains(&(known.note, &known.clue)));
        for (note, clue) in clues.iter().cloned() {
            self.remembered.push(Remembered { note, at: closed.get(&note).copied().flatten().unwrap_or(now), clue });
        }
        self.remembered.drain(..self.remembered.len().saturating_sub(MAX_REMEMBERED));
    }

    pub(crate) fn take_step(&mut self, step: &UserEditStep) {
        self.user_edits.retain(|edit| !step.removed.contains(edit));
        self.user_edits.extend(step.added.iter().cloned());
        self.user_edits.truncate(MAX_USER_EDITS);
        self.undone_edits.retain(|edit| !step.added.contains(edit));
        self.undone_edits.extend(step.removed.iter().cloned());
        self.undone_edits.drain(..self.undone_edits.len().saturating_sub(MAX_USER_EDITS));
    }

    /// What the person has reverted and what they have written, as they stand in `document`.
    pub(crate) fn user_edits_in(&self, document: &Document) -> [Vec<ChangeRecord>; 2] {
        [true, false].map(|is_revert| {
            let user_edits = self.user_edits.iter().filter(|edit| edit.is_revert == is_revert);
            user_edits.map(|edit| edit.placed_in(document)).collect()
        })
    }
}

/// When each baseline was last replaced whole.
#[derive(Clone, Copy, Default)]
pub struct Milestones {
    verdict: Since,
    approval: Since,
    pub(crate) chosen: Since,
}

impl Milestones {
    pub(crate) fn of(history: &History) -> Self {
        let mut milestones = Self::default();
        for verdict in &history.verdicts {
            milestones.add(verdict);
        }
        milestones
    }

    pub(crate) fn add(&mut self, verdict: &Verdict) {
        self.verdict = Since { round: self.verdict.round + 1, at: Some(verdict.at) };
        if verdict.is_approval {
            self.approval = self.verdict;
        }
    }

    pub fn verdicts(&self) -> usize {
        self.verdict.round
    }

    pub(crate) fn since(&self, basis: Basis) -> Since {
        match basis {
            Basis::Accepted => self.approval,
            Basis::Verdict => self.verdict,
            Basis::Chosen => self.chosen,
        }
    }
}
