//! The thread that keeps an open set in step with the disk, and counts its files' lines.

use std::path::{Path, PathBuf};
use std::sync::Weak;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use mindle_library::guarded;

use crate::error::Error;

/// After this long with no save, the whole set is listed again. git's own files are looked at as often.
const QUIET: Duration = Duration::from_secs(1);
/// For more than this, looking at each path gains nothing.
const MAX_PATHS_AT_ONCE: usize = 50;
/// Each holds a copy of git's index until the whole set is listed again.
const MAX_PARTIAL_LISTINGS: usize = 20;

pub enum Signal {
    Paths(Vec<PathBuf>),
    Notes(PathBuf),
    /// There may be lines to count, or files to survey.
    Wake,
}

pub enum Task<'a> {
    ListAll,
    /// Answered with whether that has found a change.
    ListOnly(&'a [PathBuf]),
    RefreshNotes(&'a Path),
    /// Answered with whether there are more.
    CountSome,
    /// Answered with whether one is due, which this has then reserved.
    ReserveSurvey,
    Survey,
    Report(Error),
}

/// The set, as its thread sees it.
pub trait Followed: Send + Sync {
    fn is_open(&self) -> bool;
    fn has_git_moved(&self) -> bool;
    fn carry_out(&self, task: Task<'_>) -> bool;
}

pub struct Follower {
    pub set: Weak<dyn Followed>,
    pub folder: PathBuf,
    pub signals: Receiver<Signal>,
    /// Since the last whole one.
    pub partial_listings: usize,
}

impl Follower {
    pub fn run(mut self) {
        let mut has_more_to_count = true;
        loop {
            let first = match self.signals.recv_timeout(if has_more_to_count { Duration::ZERO } else { QUIET }) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let Some(set) = self.set.upgrade().filter(|set| set.is_open()) else { return };
            let is_quiet = first.is_none() && !has_more_to_count;
            let signals = first.into_iter().chain(self.signals.try_iter()).collect();
            has_more_to_count = guarded(|| self.handle(&*set, signals, is_quiet)).unwrap_or_else(|panicked| {
                set.carry_out(Task::Report(panicked.into()));
                false
            });
            // On a thread of its own, so that a save does not wait for it.
            if !has_more_to_count && set.carry_out(Task::ReserveSurvey) {
                std::thread::spawn(move || set.carry_out(Task::Survey));
            }
        }
    }

    /// Returns whether there are more lines to count.
    fn handle(&mut self, set: &dyn Followed, signals: Vec<Signal>, is_quiet: bool) -> bool {
        let mut paths = Vec::new();
        for signal in signals {
            match signal {
                Signal::Paths(more) => paths.extend(more),
                Signal::Notes(path) => {
                    set.carry_out(Task::RefreshNotes(&path));
                }
                Signal::Wake => {}
            }
        }
        let is_too_much = paths.len() > MAX_PATHS_AT_ONCE || self.partial_listings >= MAX_PARTIAL_LISTINGS;
        if is_too_much
            || paths.contains(&self.folder)
            || (is_quiet && (self.partial_listings > 0 || set.has_git_moved()))
        {
            self.partial_listings = 0;
            set.carry_out(Task::ListAll);
        } else if !paths.is_empty() && set.carry_out(Task::ListOnly(&paths)) {
            self.partial_listings += 1;
        }
        set.carry_out(Task::CountSome)
    }
}
