//! The thread that touches the disk for the window, one job after another.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use egui::Context;
use mindle_session::{Draft, Error, Session};
use mindle_sidecar::Id;
use parking_lot::Mutex;

use crate::window::Destination;

/// What the window must hear of a job.
pub enum Report {
    Committed {
        serial: u64,
        draft: Id,
        result: Result<(), Error>,
    },
    /// A note has come back or changed by undo or redo.
    Retraced {
        serial: u64,
        note: Id,
    },
    /// A file has opened because of a link, or of Back or Forward.
    Arrived {
        serial: u64,
        destination: Destination,
    },
    Said(String),
    Failed {
        serial: Option<u64>,
        error: Error,
    },
}

type Job = Box<dyn FnOnce(&Session) -> Option<Report> + Send>;

#[derive(Clone)]
pub struct Worker {
    jobs: Sender<Job>,
    /// Only the latest drafts of each file are worth writing.
    unsaved: Arc<Mutex<HashMap<u64, Vec<Draft>>>>,
}

impl Worker {
    pub fn start(session: Arc<Session>, redraw: impl Fn() + Send + 'static) -> (Self, Receiver<Report>) {
        let ((jobs, queue), (reporter, reports)) = (mpsc::channel::<Job>(), mpsc::channel());
        std::thread::spawn(move || {
            for report in queue.iter().filter_map(|job| job(&session)) {
                let _ = reporter.send(report);
                redraw();
            }
        });
        (Self { jobs, unsaved: Arc::default() }, reports)
    }

    pub fn run(&self, job: impl FnOnce(&Session) -> Option<Report> + Send + 'static) {
        let _ = self.jobs.send(Box::new(job));
    }

    /// Runs a job whose only news is its failure.
    pub fn attempt<T>(&self, job: impl FnOnce(&Session) -> Result<T, Error> + Send + 'static) {
        self.run(|session| job(session).err().map(|error| Report::Failed { serial: None, error }));
    }

    pub fn save_drafts(&self, serial: u64, drafts: Vec<Draft>) {
        if self.unsaved.lock().insert(serial, drafts).is_none() {
            let unsaved = self.unsaved.clone();
            self.attempt(move |session| {
                let drafts = unsaved.lock().remove(&serial).unwrap_or_default();
                session.save_drafts(serial, &drafts)
            });
        }
    }

    /// Returns once every job given so far is done.
    pub fn finish(&self) {
        let (done, on_done) = mpsc::channel::<()>();
        self.run(move |_| {
            drop(done);
            None
        });
        let _ = on_done.recv();
    }
}

/// Asks for a frame in every window.
pub fn wake(ctx: &Context) {
    let windows: Vec<_> = ctx.input(|input| input.raw.viewports.keys().copied().collect());
    windows.into_iter().for_each(|window| ctx.request_repaint_of(window));
}
