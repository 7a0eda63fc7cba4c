//! What each started agent is doing, for the window to show, and the person's say in it.

use std::path::PathBuf;
use std::sync::Arc;

use mindle_sidecar::Id;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// One agent's work on one note. It is on the board until the note is answered, or it is asked again.
#[derive(Clone)]
pub struct Run {
    pub note: Id,
    pub path: PathBuf,
    pub agent: String,
    pub stage: Stage,
    /// The end of what it has said in this turn.
    pub words: String,
    /// The first is to be answered first.
    pub questions: Vec<Arc<Question>>,
    pub(crate) is_asked_again: bool,
    pub(crate) stop: CancellationToken,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    /// The agent is busy with another note.
    Queued,
    Starting,
    /// With the title of the tool that it is using.
    Working(Option<String>),
    /// With the cause and the remedy.
    Failed(String),
}

/// A request for permission.
pub struct Question {
    pub title: String,
    pub details: Vec<Detail>,
    pub answers: Vec<Answer>,
    pub(crate) reply: mpsc::Sender<usize>,
}

pub struct Answer {
    /// The agent's own words for it, which may be a sentence.
    pub name: String,
    /// One or two words.
    pub kind: &'static str,
    pub allows: bool,
}

#[derive(Debug, PartialEq)]
pub enum Detail {
    Text(String),
    Edit { before: String, after: String },
}

impl Run {
    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Failed(_))
    }

    pub fn is_stopping(&self) -> bool {
        self.stop.is_cancelled() && !self.is_over()
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }
}

impl Question {
    pub fn answer(&self, index: usize) {
        // A second click, or one after the agent has gone, has nothing to answer.
        self.reply.try_send(index).ok();
    }
}

#[derive(Default)]
pub struct Board {
    runs: Mutex<Vec<Run>>,
    on_change: Mutex<Option<Box<dyn Fn() + Send>>>,
}

impl Board {
    /// `on_change` is called from any thread.
    pub fn listen(&self, on_change: impl Fn() + Send + 'static) {
        *self.on_change.lock() = Some(Box::new(on_change));
    }

    /// In the order that they were asked for.
    pub fn runs(&self) -> Vec<Run> {
        self.runs.lock().clone()
    }

    pub fn run_of(&self, note: Id) -> Option<Run> {
        self.runs.lock().iter().find(|run| run.note == note).cloned()
    }

    pub fn remove(&self, note: Id) {
        self.change_all(|runs| runs.retain(|run| run.note != note));
    }

    pub(crate) fn add(&self, run: Run) {
        self.change_all(|runs| {
            runs.retain(|known| known.note != run.note);
            runs.push(run);
        });
    }

    pub(crate) fn change(&self, note: Id, change: impl FnOnce(&mut Run)) {
        self.change_all(|runs| runs.iter_mut().find(|run| run.note == note).map_or((), change));
    }

    fn change_all(&self, change: impl FnOnce(&mut Vec<Run>)) {
        change(&mut self.runs.lock());
        if let Some(on_change) = &*self.on_change.lock() {
            on_change();
        }
    }
}
