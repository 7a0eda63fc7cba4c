//! What an open set's own thread does for it: counting its files' changes, and surveying them together.

use std::sync::Arc;

use mindle_library::guarded;

use super::{OpenChangeSet, SetEvent};
use crate::detail::Compared;
use crate::entry::Reader;
use crate::file::Summary;
use crate::follower::{Followed, Task};
use crate::viewed::FileMarks;

/// So that a save is not kept waiting by the counting.
const COUNTED_AT_ONCE: usize = 60;

impl Followed for OpenChangeSet {
    fn is_open(&self) -> bool {
        !self.is_closed()
    }

    fn has_git_moved(&self) -> bool {
        let state = self.state.lock();
        state.has_git_moved() || state.has_new_turns() || state.is_gone()
    }

    fn carry_out(&self, task: Task<'_>) -> bool {
        match task {
            Task::ListAll => self.list_again(),
            Task::ListOnly(paths) => return self.list_again_for(paths),
            Task::RefreshNotes(path) => self.change(|state| state.refresh_notes(path)),
            Task::CountSome => return self.count_some(),
            Task::ReserveSurvey => return self.reserve_survey(),
            Task::Survey => self.survey(),
            Task::Report(error) => self.report(error),
        }
        false
    }
}

impl OpenChangeSet {
    /// Returns whether there are more.
    fn count_some(&self) -> bool {
        let listing = self.view().listing.clone();
        let mut jobs = Vec::new();
        let state = self.state.lock();
        let review = state.files.record.id;
        for file in state.files.by_path.values().filter(|file| file.summary.is_none()).take(COUNTED_AT_ONCE) {
            jobs.push((file.entry.clone(), state.files.record.marks.get(&file.entry.path).cloned(), file.shows_all));
        }
        drop(state);
        let mut reader = Reader::default();
        let mut counted = Vec::new();
        for (entry, mark, shows_all) in jobs {
            let marks = FileMarks { library: &self.library, review, path: &entry.path, mark: mark.as_ref() };
            let compared = Compared::of(&entry, &marks, &listing, &mut reader);
            counted.push((entry, mark, Summary::of(&compared, shows_all)));
        }
        if counted.is_empty() {
            return false;
        }
        self.change(|state| {
            for (entry, mark, summary) in counted {
                let file = state.files.by_path.get_mut(&entry.path);
                if let Some(file) = file.filter(|file| {
                    Arc::ptr_eq(&file.entry, &entry) && state.files.record.marks.get(&entry.path) == mark.as_ref()
                }) {
                    file.summary.get_or_insert(summary);
                }
            }
            state.files.limit_texts();
        });
        true
    }

    fn reserve_survey(&self) -> bool {
        let mut state = self.state.lock();
        let is_counted = state.files.by_path.values().all(|file| file.summary.is_some());
        let is_due = is_counted && !state.survey.is_running && state.is_survey_due();
        state.survey.is_running |= is_due;
        is_due
    }

    /// After a panic it stays reserved, since another try would end the same way.
    fn survey(&self) {
        let mut state = self.state.lock();
        state.survey.is_outdated = false;
        let (survey, whole) = (state.files.begin_survey(), state.files.whole_files());
        drop(state);
        // Keep and Revert wait for the ties, so those are not held back for the overview.
        let overview = guarded(|| survey.run()).and_then(|findings| {
            self.change(|state| {
                state.files.take_in(&findings);
                state.survey.is_noted_on_base = findings.is_noted_on_base;
            });
            guarded(|| whole.overview(&findings))
        });
        match overview {
            Ok(overview) => {
                self.change(|state| {
                    if state.files.listing.ends == whole.listing.ends {
                        state.survey.overview = Arc::new(overview);
                    }
                    state.survey.is_running = false;
                });
                (self.on_change)(SetEvent::Surveyed(self.view()));
            }
            Err(panicked) => self.report(panicked.into()),
        }
    }
}
