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
    pub fn take_untold_edits(&self, agent: &Agent, within: Option<&Path>, most: usize) -> Vec<PersonEdit> {
        let within = within.or(agent.workspace.as_deref());
        let snapshot = self.snapshot();
        let views = snapshot.tabs.iter().flat_map(|tab| tab.files()).filter_map(|file| file.view());
        let mut all = Vec::new();
        for view in views.filter(|view| within.is_none_or(|folder| view.path.starts_with(folder))) {
            let edits = view.user_edits();
            if edits.iter().all(Vec::is_empty)
                || Access::Agent(agent).admit(view).is_err()
                || self.is_withheld_from(agent, &view.path)
            {
                continue;
            }
            for (is_revert, changes) in [true, false].into_iter().zip(edits) {
                all.extend(changes.into_iter().map(|change| PersonEdit { path: view.path.clone(), is_revert, change }));
            }
        }
        let mut told = self.told_edits.lock();
        if told.len() > MAX_REMEMBERED {
            told.clear();
        }
        let key = |PersonEdit { path, is_revert, change }: &PersonEdit| {
            hash_of(&format!("{:?}", (&agent.instance, path, is_revert, &change.before, &change.after)))
        };
        all.into_iter().filter(|edit| told.insert(key(edit))).take(most).collect()
    }
}
