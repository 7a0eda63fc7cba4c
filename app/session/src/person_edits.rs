//! Telling each agent once of what the person has written or reverted. Nobody is woken for it.

use std::path::{Path, PathBuf};

use mindle_document::hash_of;
use mindle_library::ChangeRecord;
use mindle_notes::Agent;

use crate::session::{Access, Session};

/// Past so many, some may be told again.
const MAX_REMEMBERED: usize = 100_000;

pub struct PersonEdit {
    pub path: PathBuf,
    pub is_revert: bool,
    pub change: ChangeRecord,
}

impl Session {
    /// At most `most`, in the open files under `within`, or else in the agent's project. They count as told from now on.
    ///
    /// A file's latest come first. An undo is told as the opposite edit, and words that are gone again are not told.
    pub fn take_untold_edits(&self, agent: &Agent, within: Option<&Path>, most: usize) -> Vec<PersonEdit> {
        let within = within.or(agent.workspace.as_deref());
        let snapshot = self.snapshot();
        let mut all = Vec::new();
        for view in snapshot.loaded_files().filter(|view| within.is_none_or(|folder| view.path.starts_with(folder))) {
            let edits = view.user_edits();
            if (edits.iter().all(Vec::is_empty) && view.undone_edits().next().is_none())
                || Access::Agent(agent).admit(view).is_err()
                || self.is_withheld_from(agent, &view.path)
            {
                continue;
            }
            let key = |is_revert: bool, change: &ChangeRecord| {
                hash_of(&format!("{:?}", (&agent.instance, &view.path, is_revert, &change.before, &change.after)))
            };
            let edit = |is_revert, change| PersonEdit { path: view.path.clone(), is_revert, change };
            let mut told = self.told_edits.lock();
            if told.len() > MAX_REMEMBERED {
                told.clear();
            }
            let undone = view.undone_edits().filter(|(is_revert, change)| told.remove(&key(*is_revert, change)));
            all.extend(undone.take(most - all.len()).map(|(is_revert, change)| edit(!is_revert, change.clone())));
            for (is_revert, changes) in [true, false].into_iter().zip(edits) {
                let is_new = |change: &ChangeRecord| {
                    let now = if is_revert { &change.before } else { &change.after };
                    told.insert(key(is_revert, change)) && view.document.source().contains(now)
                };
                let new = changes.into_iter().rev().filter(is_new);
                all.extend(new.take(most - all.len()).map(|change| edit(is_revert, change)));
            }
        }
        all
    }
}
