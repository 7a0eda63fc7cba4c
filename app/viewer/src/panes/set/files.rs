//! The files of a set in order, and the notes of them all.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::FileView;
use mindle_review::{Ends, SetView, Viewed};
use mindle_sidecar::{Author, Id};

use super::file::FilePane;
use crate::panes::notes::NotesPanel;
use crate::position_map::PositionMap;

pub struct Files {
    pub set: Arc<SetView>,
    /// One for each row of the set.
    pub all: Vec<FilePane>,
    /// The notes on the whole set.
    pub whole: NotesPanel,

    has_notes: bool,
    has_cleared_notes: bool,
}

/// The notes of a file, or those on the whole set.
pub struct Noted<'a> {
    pub file: Option<usize>,
    pub view: &'a Arc<FileView>,
    pub notes: &'a mut NotesPanel,
}

impl Files {
    pub fn new(set: Arc<SetView>) -> Self {
        let all = set.rows.iter().map(FilePane::new).collect();
        let mut files =
            Self { whole: NotesPanel::new(&set.whole), set, all, has_notes: false, has_cleared_notes: false };
        files.take_as_seen();
        files.survey_notes();
        files
    }

    pub fn catch_up(&mut self, set: &Arc<SetView>, me: &Author) {
        let old = std::mem::replace(&mut self.set, set.clone());
        if !Arc::ptr_eq(&old.whole, &set.whole) {
            self.whole.catch_up(&old.whole, &set.whole, &PositionMap::between(&old.whole, &set.whole), me);
        }
        let mut earlier = std::mem::take(&mut self.all).into_iter().peekable();
        for row in &set.rows {
            let is_same = |file: &FilePane| Arc::ptr_eq(&file.row.entry, &row.entry);
            while earlier.next_if(|file| !is_same(file) && file.path() < row.entry.path).is_some() {}
            match earlier.next_if(|file| is_same(file) || file.path() == row.entry.path) {
                Some(mut file) => {
                    file.catch_up(row, me);
                    self.all.push(file);
                }
                None => self.all.push(FilePane::new(row)),
            }
        }
        if old.listing.ends != set.listing.ends {
            self.take_as_seen();
        }
        self.survey_notes();
    }

    /// As in a set that has just been opened, where only the viewed marks say what has been read.
    pub fn take_as_seen(&mut self) {
        for file in &mut self.all {
            file.seen.settle();
        }
    }

    fn survey_notes(&mut self) {
        let notes =
            || self.views().flat_map(|view| &view.sidecar.annotations).filter(|note| !note.is_plain_highlight());
        let has_cleared_notes = notes().any(|note| note.resolution.resolved_by_tag.is_some());
        let has_notes = notes().next().is_some();
        self.has_notes = has_notes;
        self.has_cleared_notes = has_cleared_notes;
    }

    /// In a first round no note has asked for anything, and there is no use in saying so.
    pub fn tells_unasked(&self, file: &FilePane) -> bool {
        let is_since_verdict = self.has_notes && self.set.listing.ends == Ends::since_verdict();
        file.is_due() && (is_since_verdict || (self.has_cleared_notes && file.row.viewed == Viewed::InPart))
    }

    /// The notes that an agent has cleared, for which nothing in the set has changed.
    pub fn cleared_without_change(&self) -> Vec<Id> {
        let views = self.all.iter().filter_map(|file| file.row.view());
        views.flat_map(|view| view.comparison.cleared_without_change()).copied().collect()
    }

    /// The index of the file at `path`, or of the one that has taken its place.
    pub fn near(&self, path: &Path) -> Option<usize> {
        let last = self.all.len().checked_sub(1)?;
        Some(self.all.partition_point(|file| file.path() < path).min(last))
    }

    pub fn path_of(&self, index: usize) -> PathBuf {
        self.all[index].path().to_owned()
    }

    /// From the set's folder, on one line.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.set.folder).unwrap_or(path).to_string_lossy().replace(char::is_control, "\u{FFFD}")
    }

    pub fn views(&self) -> impl Iterator<Item = &Arc<FileView>> {
        std::iter::once(&self.set.whole).chain(self.all.iter().filter_map(|file| file.row.view()))
    }

    pub fn panels(&self) -> impl Iterator<Item = &NotesPanel> {
        std::iter::once(&self.whole).chain(self.all.iter().map(|file| &file.notes))
    }

    pub fn noted(&mut self) -> impl Iterator<Item = Noted<'_>> {
        let whole = Noted { file: None, view: &self.set.whole, notes: &mut self.whole };
        let files = self.all.iter_mut().enumerate();
        let files = files.filter_map(|(index, file)| {
            Some(Noted { file: Some(index), view: file.row.view()?, notes: &mut file.notes })
        });
        std::iter::once(whole).chain(files)
    }

    /// What has a note or a draft.
    pub fn owner_of(&mut self, id: Id) -> Option<Noted<'_>> {
        self.noted().find(|noted| noted.view.note(id).is_some() || noted.notes.cards.drafts.get(id).is_some())
    }

    /// Only one card of the set has the focus.
    pub fn unfocus_all_but(&mut self, id: Option<Id>) {
        for Noted { notes, .. } in self.noted() {
            if notes.attention.focused.is_some() && notes.attention.focused != id {
                notes.attention.focus(None);
            }
        }
    }

    pub fn focused(&self) -> Option<Id> {
        self.panels().find_map(|notes| notes.attention.focused)
    }
}
