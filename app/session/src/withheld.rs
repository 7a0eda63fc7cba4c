//! Files that an agent has opened outside its project, with nobody asked. Their text waits for the person's word.

use std::path::Path;

use mindle_notes::Agent;

use crate::open::is_in_a_worktree_of;
use crate::session::Session;
use crate::workspace::holds_everything;

impl Session {
    /// Whether a real path is in the agent's project, in a folder that is open, or in one that it has been granted.
    pub(crate) fn is_business_of(&self, agent: &Agent, real: &Path) -> bool {
        let mut folders = self.open.lock().all_folders();
        folders.extend(agent.workspace.clone().filter(|workspace| !holds_everything(workspace)));
        folders.extend(agent.folders.iter().flatten().cloned());
        folders.iter().any(|folder| real.starts_with(folder)) || is_in_a_worktree_of(real, &folders)
    }

    pub fn is_withheld_from(&self, agent: &Agent, real: &Path) -> bool {
        agent.is_approved && self.layout.is_withheld(real) && !self.is_business_of(agent, real)
    }

    /// To be called before the agent's tab for a file opens.
    pub(crate) fn withhold_if_foreign(&self, agent: &Agent, real: &Path) {
        let has_tab = self.open.lock().tab_at(real).is_some();
        if agent.is_approved && !has_tab && !self.is_business_of(agent, real) {
            self.layout.set_withheld(real, true);
        }
    }

    /// The person has opened the file themselves, or has written a note on it.
    pub(crate) fn release(&self, real: &Path) {
        if self.layout.is_withheld(real) {
            self.layout.set_withheld(real, false);
            let tab = self.open.lock().tab_at(real);
            tab.inspect(|tab| tab.document.announce());
        }
    }
}
