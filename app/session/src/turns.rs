//! Where agents' turns are recorded, and what a turn that a note or a verdict begins has as its prompt.

use std::path::Path;

use mindle_agents::{Decision, Work};
use mindle_notes::Agent;
use mindle_sidecar::{Annotation, Id};
use mindle_turns::{Cause, Prompt, Recorder, Speaker};

use crate::session::{Access, Session};

impl Session {
    /// For an agent that works in `folder`. `None` if its turns are not to be recorded.
    pub fn recorder_at(&self, folder: &Path) -> Option<Recorder> {
        self.settings().records_turns.then(|| Recorder::at(&self.data, &folder.canonicalize().ok()?))?
    }

    /// That of its workspace, or else of the file that it is `sent_to`. One that only looks on changes no file for a note.
    pub fn recorder_of(&self, agent: &Agent, sent_to: Option<&Path>) -> Option<(Recorder, Speaker)> {
        let mut places = agent.workspace.as_deref().into_iter().chain(sent_to).filter(|_| !agent.is_onlooker);
        let recorder = places.find_map(|place| self.recorder_at(place))?;
        Some((recorder, Speaker { tag: agent.tag.clone(), session: agent.session.clone(), has_hooks: false }))
    }

    /// The person has opened it. If this fails, `mindle turns` says that it is not recorded.
    pub(crate) fn record_turns_in(&self, folder: &Path) {
        let Some(root) = mindle_git::root_of(folder).filter(|_| self.data.inner_path(folder).is_none()) else { return };
        // So that its turns follow it when it is moved.
        let is_remembered = self.library.remember_folder(root).is_ok();
        if mindle_turns::record_in(&self.data, folder).is_err() || !is_remembered {
            tracing::warn!("a project could not be marked for recording");
        }
    }

    pub fn prompt_of_work(&self, work: &[Work]) -> Prompt {
        if let Some(review) =
            work.iter().filter(|work| work.note.is_none()).find_map(|work| self.agents.reviews.get(work.id))
            && let Some(verdict) = &review.verdict
        {
            return prompt_of_verdict(verdict.decision, &verdict.message, Some(review.id));
        }
        self.prompt_of_notes_at(work.iter().filter_map(|work| Some((&*work.path, work.note?))))
    }

    pub fn prompt_of_notes_at<'a>(&self, notes: impl Iterator<Item = (&'a Path, Id)>) -> Prompt {
        let read = |(path, id)| self.read(path, Access::Person).ok()?.for_agents().sidecar.annotation(id).cloned();
        prompt_of_notes(notes.filter_map(read).collect::<Vec<_>>().iter())
    }
}

/// With the last that a person has said in each.
pub fn prompt_of_notes<'a>(notes: impl Iterator<Item = &'a Annotation>) -> Prompt {
    let (mut words, mut ids) = (Vec::new(), Vec::new());
    for note in notes {
        if !ids.contains(&note.id) {
            let reply = note.thread.iter().rfind(|reply| !reply.author.is_agent());
            words.push(reply.map_or(note.note.trim(), |reply| reply.text.trim()));
            ids.push(note.id);
        }
    }
    Prompt::new(Cause::Note, &words.join("\n"), ids)
}

pub fn prompt_of_verdict(decision: Decision, message: &str, review: Option<Id>) -> Prompt {
    Prompt::new(Cause::Verdict, &format!("{} {message}", decision.headline()), Vec::from_iter(review))
}
