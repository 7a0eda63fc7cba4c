//! Slow work that is the window's own, and no request to the session: dialogs, links, grants and exports.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use egui::Context;
use mindle_library::{Error, FileView, Queues};
use mindle_notes::Import;
use mindle_session::Request;
use mindle_typeset::controls::wake;

use crate::shared::{Destination, FollowUp};

/// What the window must hear of a job.
pub enum Report {
    Submit(Box<Request>, Option<FollowUp>),
    /// A link leads there.
    GoTo(PathBuf, Destination),
    /// The person must type the path.
    NoDialog(Errand),
    /// Its notification was clicked.
    ShowItem(Box<mindle_session::Item>),
    Found(Box<Found>),
    Said(String),
    Failed(String),
}

/// The comments in a file that has come back. Nothing has been stored.
pub struct Found {
    pub view: Arc<FileView>,
    pub path: PathBuf,
    pub import: Import,
}

/// What a file is asked for.
#[derive(Clone)]
pub struct Errand {
    pub kind: Kind,
    pub folder: PathBuf,
    pub with_path: Arc<WithPath>,
    /// A path that was typed to save to, where there is a file already.
    pub taken: Option<PathBuf>,
}

type WithPath = dyn Fn(PathBuf, &Worker) + Send + Sync;

#[derive(Clone)]
pub enum Kind {
    OpenFiles,
    OpenFolders,
    Import,
    /// Each filter is a format's name and its extension.
    Save {
        name: String,
        filters: &'static [(&'static str, &'static str)],
    },
}

/// Jobs in one lane run in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lane {
    Links,
    Grants,
    Exports,
    History,
    Search,
    Agents,
    Parsing,
}

#[derive(Clone)]
pub struct Worker {
    queues: Arc<Queues<Lane>>,
    reporter: Reporter,
    file_dialogs: Arc<AtomicUsize>,
}

#[derive(Clone)]
struct Reporter {
    reports: Sender<Report>,
    ctx: Context,
}

impl Reporter {
    fn report(&self, report: Report) {
        if self.reports.send(report).is_ok() {
            wake(&self.ctx);
        }
    }
}

/// What a dialog waits for from another thread.
pub struct Awaited<T>(Receiver<T>);

impl<T> Awaited<T> {
    pub fn take(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}

impl Worker {
    /// For work that waits on another program. If its dialog has been closed, what it came to goes to `unseen`.
    pub fn awaiting<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        unseen: fn(T) -> Option<Report>,
    ) -> Awaited<T> {
        let (sender, result) = mpsc::channel();
        self.apart(move |worker| {
            if let Some(report) = sender.send(work()).err().and_then(|failed| unseen(failed.0)) {
                worker.report(report);
            }
            wake(&worker.reporter.ctx);
        });
        Awaited(result)
    }
    pub fn new(ctx: &Context) -> (Self, Receiver<Report>) {
        let (sender, reports) = mpsc::channel();
        let reporter = Reporter { reports: sender, ctx: ctx.clone() };
        let on_panic = reporter.clone();
        let queues = Queues::new(move || on_panic.report(Report::Failed(Error::Panicked.to_string())));
        (Self { queues: Arc::new(queues), reporter, file_dialogs: Arc::default() }, reports)
    }

    pub fn run(&self, lane: Lane, job: impl FnOnce() -> Option<Report> + Send + 'static) {
        let reporter = self.reporter.clone();
        self.queues.push(lane, move || {
            if let Some(report) = job() {
                reporter.report(report);
            }
        });
    }

    /// For what waits on the person or on another program. Quitting does not wait for it.
    pub fn apart(&self, work: impl FnOnce(&Self) + Send + 'static) {
        let worker = self.clone();
        std::thread::spawn(move || work(&worker));
    }

    /// The same for one of the system's file dialogs.
    pub fn ask(&self, dialog: impl FnOnce(&Self) + Send + 'static) {
        self.file_dialogs.fetch_add(1, Ordering::Relaxed);
        self.apart(move |worker| {
            dialog(worker);
            worker.file_dialogs.fetch_sub(1, Ordering::Relaxed);
            wake(&worker.reporter.ctx);
        });
    }

    pub fn has_file_dialog(&self) -> bool {
        self.file_dialogs.load(Ordering::Relaxed) > 0
    }

    pub fn report(&self, report: Report) {
        self.reporter.report(report);
    }

    /// Returns once every job given so far is done.
    pub fn finish(&self) {
        self.queues.wait_until_idle();
    }
}
