//! Sending notes by hand, handing them over, and keeping all that on disk.

use std::path::Path;
use std::sync::Arc;

use mindle_library::FileView;
use mindle_notes::unanswered;
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::{DataFolder, Error, Keep};
use parking_lot::Mutex;

use crate::hub::Hub;
use crate::sending::{Sending, Sendings, Taker};

/// A note that has waited longer must be sent again.
const MAX_AGE_DAYS: i64 = 30;

pub struct Sent {
    hub: Arc<Hub>,
    /// It has a file for each note, so that commands need not take turns. It is locked while they are written.
    folder: Mutex<DataFolder>,
}

/// While there is one, nobody is woken.
pub struct Pause<'a>(&'a Hub);

impl Sent {
    pub(crate) fn new(hub: Arc<Hub>, data: &DataFolder) -> Self {
        Self { hub, folder: Mutex::new(data.child("sent")) }
    }

    pub fn all(&self) -> Sendings {
        self.hub.state().sent.all.clone()
    }

    /// Takes up what the last run has left, or a command that ran while this one was starting.
    pub fn load(&self) {
        let folder = self.folder.lock();
        let mut found = Vec::new();
        for name in folder.names() {
            let Ok(note) = name.parse::<Id>() else { continue };
            let is_recent = |sending: &Sending| (Timestamp::now().utc() - sending.at.utc()).num_days() < MAX_AGE_DAYS;
            match folder.read_cache::<Sending>(&name).filter(is_recent) {
                Some(sending) => found.push((note, sending)),
                None => folder.discard(&name),
            }
        }
        self.hub.change(|state| {
            for (note, mut sending) in found {
                if state.sent.unsaved.contains(&note)
                    || state.sent.all.get(note).is_some_and(|known| known.id == sending.id)
                {
                    continue;
                }
                if let Some(Taker::Started { is_running }) = &mut sending.taker {
                    *is_running = false;
                } else if sending.taker.is_some() {
                    state.add_receipt(note, sending.tag.clone());
                }
                if let Some(path) = state.awaited_verdict_of(&sending) {
                    Arc::make_mut(&mut state.waiting).insert(note, path);
                }
                state.sent.set(note, Some(sending));
                state.sent.unsaved.remove(&note);
            }
        });
    }

    pub fn save(&self) -> Result<(), Error> {
        let folder = self.folder.lock();
        let unsaved = std::mem::take(&mut self.hub.state().sent.unsaved);
        let all = self.all();
        for note in unsaved {
            match all.get(note) {
                Some(sending) => folder.write_json(&note.to_string(), sending, Keep::AsCache)?,
                None => folder.remove(&note.to_string())?,
            }
        }
        Ok(())
    }

    /// Sends a note as it stands, whoever wrote it. Returns whether it awaits an answer, as it must.
    ///
    /// With `starting`, it is for the agent of that name, which is being started.
    pub fn send(&self, path: &Path, id: Id, starting: Option<&str>) -> bool {
        self.hub.change(|state| {
            let Some(document) = state.documents.get(path).cloned() else { return false };
            let Some(note) = document.annotation(id) else { return false };
            let Some(request) = unanswered(&document.sent, note) else { return false };
            state.sent.send(path, note);
            Arc::make_mut(&mut state.receipts).remove(&id);
            Arc::make_mut(&mut state.waiting).remove(&id);
            match starting {
                Some(name) => state.sent.give(id, Taker::Started { is_running: true }, Some(name.to_owned())),
                None => state.log.append(path, vec![request]),
            }
            true
        })
    }

    /// It awaits the answer of an agent that is running for it.
    pub fn is_with_started(&self, note: Id) -> bool {
        let state = self.hub.state();
        state.sent.all.get(note).is_some_and(|sending| sending.taker == Some(Taker::Started { is_running: true }))
    }

    /// The agent that was started for a note has ended. Returns whether it has left that sending unanswered.
    pub fn hand_back(&self, note: Id) -> bool {
        let is_unanswered = self.is_with_started(note);
        if is_unanswered {
            self.hub.change(|state| state.sent.give(note, Taker::Started { is_running: false }, None));
        }
        is_unanswered
    }

    /// For while a verdict is given, whose notes would otherwise each wake an agent first.
    pub fn pause(&self) -> Pause<'_> {
        self.hub.state().pauses += 1;
        Pause(&self.hub)
    }

    /// The open notes of these documents have gone to the agent with that tag.
    pub fn went_with_verdict(&self, views: &[Arc<FileView>], tag: Option<&str>, is_on_plan: bool) {
        self.hub.change(|state| {
            for view in views {
                let Some(document) = state.documents.get(&view.path).cloned() else { continue };
                let own = document.sent.annotations.iter().filter(|note| view.rank(note.id).is_some());
                for note in own.filter(|note| note.is_open() && !note.is_plain_highlight()) {
                    Arc::make_mut(&mut state.waiting).remove(&note.id);
                    state.sent.send(&view.path, note);
                    state.sent.give(note.id, Taker::Verdict { is_on_plan }, tag.map(str::to_owned));
                    state.with_verdict.push((view.path.clone(), note.id, tag.map(str::to_owned)));
                }
            }
        });
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.change(|state| state.pauses -= 1);
    }
}
