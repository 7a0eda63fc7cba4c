//! The files of a review in order, and the notes of them all.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::FileView;
use mindle_review::{Ends, Fate, ReviewFile, SetView, Viewed};
use mindle_session::Visit;
use mindle_sidecar::{Annotation, Author, Id, Timestamp};
use mindle_survey::Standing;

use super::losses::Losses;
use super::order::Order;
use crate::panes::file::header::name_in;
use crate::panes::file::style::Style;
use crate::panes::file::{FilePane, Vanished};
use crate::panes::notes::FileNotes;
use crate::panes::overview::notes::is_accepted;
use crate::position_map::PositionMap;

pub struct Files {
    /// `None` for a review of one file.
    pub set: Option<Arc<SetView>>,
    /// In their `order`.
    pub all: Vec<FilePane>,
    pub order: Order,
    /// Their indexes, by path.
    by_path: Vec<usize>,
    /// The notes on the whole set.
    pub whole: FileNotes,
    /// What the person had seen of the notes when the review was last open. Each file takes it in as it is first loaded.
    last_visit: Option<(Visit, HashSet<PathBuf>)>,
    losses: Losses,
    has_notes: bool,
    has_cleared_notes: bool,
    /// As [`Files::seen_until`], with the files that have left the set or been unloaded.
    seen_earlier: Option<Timestamp>,
}

/// The notes of a file, or those on the whole set.
pub struct Noted<'a> {
    pub file: Option<usize>,
    pub view: &'a Arc<FileView>,
    pub notes: &'a mut FileNotes,
}

/// A file that has a newer view.
pub struct Reload {
    pub index: usize,
    pub old: Arc<FileView>,
    pub positions: PositionMap,
}

impl Files {
    pub fn new(rows: &[ReviewFile], set: Option<&Arc<SetView>>) -> Self {
        let mut files = Self {
            all: rows.iter().map(|row| FilePane::new(row, set.is_none())).collect(),
            order: Order::default(),
            by_path: (0..rows.len()).collect(),
            whole: set.map(|set| FileNotes::new(&set.whole)).unwrap_or_default(),
            set: set.cloned(),
            last_visit: None,
            losses: Losses::default(),
            has_notes: false,
            has_cleared_notes: false,
            seen_earlier: None,
        };
        files.take_as_seen();
        files.survey_notes();
        files
    }

    /// It is a review of one file.
    pub fn is_alone(&self) -> bool {
        self.set.is_none()
    }

    /// The folder as a document, or the one file.
    pub fn subject(&self) -> Option<&Arc<FileView>> {
        self.views().next()
    }

    pub fn catch_up(
        &mut self,
        rows: &[ReviewFile],
        set: Option<&Arc<SetView>>,
        style: &Style,
        me: &Author,
    ) -> Vec<Reload> {
        self.seen_earlier = self.seen_until();
        let is_same = |(row, &index): (&ReviewFile, &usize)| Arc::ptr_eq(&self.all[index].row.entry, &row.entry);
        // A file that is alone stays the same one when it is renamed.
        let has_other_list =
            rows.len() != self.all.len() || (set.is_some() && !rows.iter().zip(&self.by_path).all(is_same));
        let switch = self.set.clone().zip(set).filter(|(old, new)| old.review != new.review);
        if set.is_some() && (has_other_list || switch.is_some()) {
            self.losses.note_seen(&self.all);
        }
        if let Some((old, _)) = &switch {
            self.losses.put_aside(old, &mut self.all);
        }
        if has_other_list {
            self.take_list(rows);
        }
        if let Some((_, new)) = switch {
            self.losses.bring_back(new, &mut self.all);
        }
        if let Some(set) = set {
            self.losses.sift(rows, set);
        }
        let mut reloads = Vec::new();
        for (row, &index) in rows.iter().zip(&self.by_path) {
            let old = self.all[index].view().cloned();
            let moved = old.zip(self.all[index].catch_up(row, style, me));
            reloads.extend(moved.map(|(old, positions)| Reload { index, old, positions }));
        }
        if let Some((old, new)) = std::mem::replace(&mut self.set, set.cloned()).zip(set) {
            if !Arc::ptr_eq(&old.whole, &new.whole) {
                self.whole.catch_up(&old.whole, &new.whole, &PositionMap::between(&old.whole, &new.whole), me);
            }
            if old.listing.ends != new.listing.ends {
                self.take_as_seen();
            }
            let is_other_round = old.listing.ends != new.listing.ends || old.rounds.len() != new.rounds.len();
            if old.review == new.review && is_other_round {
                self.forget_what_was_shown();
            }
        }
        self.survey_notes();
        self.resume_loaded(me);
        reloads
    }

    /// Those of a set from which a change has gone that the person had seen, or that a review was asked for with.
    pub fn with_losses(&self) -> BTreeSet<&Path> {
        let has_lost = |file: &&FilePane| {
            let is_withdrawn = matches!(file.row.entry.withdrawn, Some(Fate::Changed | Fate::Removed));
            !file.vanished.is_empty() || (is_withdrawn && file.row.is_newer_than_request)
        };
        self.all.iter().filter(has_lost).map(FilePane::path).chain(self.losses.paths()).collect()
    }

    /// Drops the files that have left the set, and adds those that are new to it.
    fn take_list(&mut self, rows: &[ReviewFile]) {
        self.put_by_path();
        let mut earlier = std::mem::take(&mut self.all).into_iter().peekable();
        for row in rows {
            while earlier.next_if(|file| file.path() < row.entry.path).is_some() {}
            let known = earlier.next_if(|file| file.path() == row.entry.path);
            self.all.push(known.unwrap_or_else(|| FilePane::new(row, false)));
        }
        self.put_in_order();
    }

    pub fn set_order(&mut self, order: Order) {
        self.order = order;
        self.put_by_path();
        self.put_in_order();
    }

    fn put_by_path(&mut self) {
        let mut files: Vec<_> = std::mem::take(&mut self.all).into_iter().map(Some).collect();
        self.all = self.by_path.iter().filter_map(|&index| files[index].take()).collect();
    }

    /// They are by path to begin with.
    fn put_in_order(&mut self) {
        let mut files: Vec<_> = std::mem::take(&mut self.all).into_iter().enumerate().collect();
        files.sort_by_cached_key(|(_, file)| self.order.rank_of(file.path()));
        self.by_path = vec![0; files.len()];
        for (index, (rank_by_path, file)) in files.into_iter().enumerate() {
            self.by_path[rank_by_path] = index;
            self.all.push(file);
        }
    }

    pub fn resume(&mut self, visit: &Visit, me: &Author) {
        self.last_visit = Some((visit.clone(), HashSet::new()));
        self.resume_loaded(me);
    }

    fn resume_loaded(&mut self, me: &Author) {
        let Some((visit, mut resumed)) = self.last_visit.take() else { return };
        for Noted { view, notes, .. } in self.noted().filter(|noted| !noted.view.sidecar.annotations.is_empty()) {
            if resumed.insert(view.path.clone()) {
                notes.attention.resume(view, &visit, me);
            }
        }
        self.last_visit = Some((visit, resumed));
    }

    /// The time of the newest note or reply that any of them has had.
    pub fn seen_until(&self) -> Option<Timestamp> {
        let before = self.last_visit.as_ref().and_then(|(visit, _)| visit.seen_until);
        self.notes().map(|notes| notes.attention.seen_until).max().flatten().max(before).max(self.seen_earlier)
    }

    /// As in a set that has just been opened, where only the viewed marks say what has been read.
    pub fn take_as_seen(&mut self) {
        for file in &mut self.all {
            file.seen.settle();
        }
    }

    /// For when all that has been shown so far has been judged, or is no longer what is being compared.
    pub fn forget_what_was_shown(&mut self) {
        self.losses.clear();
        for file in &mut self.all {
            file.swap_vanished(Vanished::default());
        }
    }

    fn survey_notes(&mut self) {
        let bears = |note: &Annotation| self.set.as_ref().is_none_or(|set| set.listing.may_answer(note));
        let notes =
            || self.views().flat_map(|view| &view.sidecar.annotations).filter(|note| !note.is_plain_highlight());
        (self.has_notes, self.has_cleared_notes) =
            (notes().any(bears), notes().any(|note| note.resolution.resolved_by_tag.is_some()));
    }

    /// Before any note, and in a set's first round, there is no use in saying that no note asked for a change.
    pub fn tells_unasked(&self, file: &FilePane) -> bool {
        let Some(set) = &self.set else { return self.has_notes };
        let is_since_verdict = self.has_notes && set.listing.ends == Ends::since_verdict();
        let is_later_round =
            is_since_verdict || set.is_noted_on_base || (self.has_cleared_notes && file.row.viewed == Viewed::InPart);
        file.is_due() && is_later_round && !set.listing.is_preview() && !file.row.awaits_survey
    }

    /// It has a change that is flagged so.
    pub fn has_flagged(&self, file: &FilePane, standing: Standing) -> bool {
        file.standings.contains(&standing) && self.tells_unasked(file)
    }

    /// The notes that an agent has cleared, for which nothing has changed, until the person has accepted that.
    pub fn cleared_without_change(&self) -> Vec<Id> {
        let views = self.all.iter().filter_map(FilePane::view);
        let notes =
            views.flat_map(|view| view.comparison.cleared_without_change().iter().filter_map(|&id| view.note(id)));
        notes.filter(|note| !is_accepted(note.annotation)).map(|note| note.annotation.id).collect()
    }

    /// The index of the file at `path`, or of the next by name.
    pub fn near(&self, path: &Path) -> Option<usize> {
        let next = self.by_path.partition_point(|&index| self.all[index].path() < path);
        self.by_path.get(next).or(self.by_path.last()).copied()
    }

    /// A file that is alone answers to its earlier names too.
    pub fn index_of(&self, path: &Path) -> Option<usize> {
        self.near(path).filter(|&index| self.is_alone() || self.all[index].path() == path)
    }

    /// From the set's folder, on one line.
    pub fn name_of(&self, path: &Path) -> String {
        self.set
            .as_ref()
            .map_or_else(|| path.file_name().unwrap_or_default().display().to_string(), |set| name_in(set, path))
    }

    pub fn views(&self) -> impl Iterator<Item = &Arc<FileView>> {
        self.set.iter().map(|set| &set.whole).chain(self.all.iter().filter_map(FilePane::view))
    }

    pub fn notes(&self) -> impl Iterator<Item = &FileNotes> {
        std::iter::once(&self.whole).chain(self.all.iter().map(|file| &file.notes))
    }

    pub fn noted(&mut self) -> impl Iterator<Item = Noted<'_>> {
        let whole = self.set.as_ref().map(|set| Noted { file: None, view: &set.whole, notes: &mut self.whole });
        let files = self.all.iter_mut().enumerate();
        whole.into_iter().chain(files.filter_map(|(index, file)| {
            Some(Noted { file: Some(index), view: file.row.view()?, notes: &mut file.notes })
        }))
    }

    /// What has a note or a draft.
    pub fn owner_of(&mut self, id: Id) -> Option<Noted<'_>> {
        self.noted().find(|noted| noted.view.note(id).is_some() || noted.notes.cards.drafts.get(id).is_some())
    }

    /// Only one card of a review has the focus.
    pub fn focus(&mut self, id: Option<Id>) {
        self.unfocus_all_but(id);
        if let Some(Noted { notes, .. }) = id.and_then(|id| self.owner_of(id)) {
            notes.attention.focus(id);
        }
    }

    pub fn unfocus_all_but(&mut self, id: Option<Id>) {
        for Noted { notes, .. } in self.noted() {
            if notes.attention.focused.is_some() && notes.attention.focused != id {
                notes.attention.focus(None);
            }
        }
    }

    pub fn focused(&self) -> Option<Id> {
        self.notes().find_map(|notes| notes.attention.focused)
    }
}
