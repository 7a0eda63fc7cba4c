//! Which tabs a window has, in what order, and which is in front.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use egui::Context;
use mindle_library::DocumentId;
use mindle_session::{Request, RequestId, Snapshot, WindowState};
use mindle_sidecar::Timestamp;

use crate::panes::glimpse::GlimpsePane;
use crate::panes::review::ReviewPane;
use crate::shared::{Destination, FollowUp, Shared};
use crate::worker::Report;

#[derive(Default)]
pub struct Tabs {
    panes: Vec<ReviewPane>,
    active: Option<DocumentId>,
    /// Those of the last run that are still being opened, each with its place.
    awaited: Vec<(usize, PathBuf)>,
    /// It comes to the front, unless the person has chosen another by then.
    awaited_in_front: Option<PathBuf>,
    /// It is shown in place of the tab in front, until its own tab is there or another is chosen.
    pub glimpse: Option<Box<GlimpsePane>>,
}

impl Tabs {
    pub fn restored(state: &WindowState, shared: &Shared) -> Self {
        let view_of = |path: &PathBuf| shared.snapshot.tabs.iter().find(|view| view.path == *path);
        let mut tabs = Self::default();
        for view in state.tabs.iter().filter_map(view_of) {
            if !tabs.has(view.id) {
                tabs.add(ReviewPane::new(view.clone(), shared));
            }
        }
        if let Some(view) = state.active.as_ref().and_then(view_of) {
            tabs.activate(view.id);
        }
        let is_awaited = |path: &PathBuf| shared.snapshot.arriving.contains(path) && view_of(path).is_none();
        tabs.awaited = state.tabs.iter().cloned().enumerate().filter(|(_, path)| is_awaited(path)).collect();
        tabs.awaited_in_front = state.active.clone().filter(is_awaited);
        tabs
    }

    pub fn awaits(&self, path: &Path) -> bool {
        self.awaited.iter().any(|(_, awaited)| awaited == path)
    }

    /// With those that are awaited, so that quitting meanwhile loses none.
    pub fn paths(&self) -> Vec<&PathBuf> {
        let mut paths: Vec<_> = self.iter().map(|pane| &pane.view().path).collect();
        for (place, path) in &self.awaited {
            paths.insert(paths.len().min(*place), path);
        }
        paths
    }

    pub fn path_in_front(&self) -> Option<&PathBuf> {
        self.awaited_in_front.as_ref().or(self.front().map(|pane| &pane.view().path))
    }

    /// Adds a tab that the session has opened, in its old place if it was awaited.
    pub fn arrive(&mut self, pane: ReviewPane, is_typing: bool) {
        let document = pane.id();
        let path = pane.view().path.clone();
        self.add(pane);
        if let Some(index) = self.awaited.iter().position(|(_, awaited)| *awaited == path) {
            let (place, _) = self.awaited.remove(index);
            self.move_to(document, place.saturating_sub(index));
        }
        if let Some(glimpse) = self.glimpse.take_if(|pane| pane.glimpse.path == path) {
            self.activate(document);
            if let Some(pane) = self.front_mut() {
                glimpse.hand_over(&mut pane.page);
            }
        }
        if self.awaited_in_front.take_if(|awaited| *awaited == path).is_some() && !is_typing {
            self.activate(document);
        }
    }

    pub fn move_to(&mut self, document: DocumentId, place: usize) {
        let Some(index) = self.index_of(Some(document)) else { return };
        let pane = self.panes.remove(index);
        self.panes.insert(place.min(self.panes.len()), pane);
    }

    pub fn iter(&self) -> impl Iterator<Item = &ReviewPane> {
        self.panes.iter()
    }

    pub fn note_seen(&mut self, path: &Path, version: mindle_document::VersionId) {
        self.panes.iter_mut().filter(|pane| pane.view().path == path).for_each(|pane| pane.seen = Some(version));
    }

    pub fn has(&self, document: DocumentId) -> bool {
        self.index_of(Some(document)).is_some()
    }

    pub fn at(&self, path: &Path) -> Option<&ReviewPane> {
        self.iter().find(|pane| pane.view().path == path)
    }

    pub fn get_mut(&mut self, document: Option<DocumentId>) -> Option<&mut ReviewPane> {
        self.panes.iter_mut().find(|pane| Some(pane.id()) == document)
    }

    pub fn active_id(&self) -> Option<DocumentId> {
        self.active.filter(|_| self.glimpse.is_none())
    }

    /// `None` also while a glimpse covers it, so that nothing is done to a tab that cannot be seen.
    pub fn front(&self) -> Option<&ReviewPane> {
        self.panes.get(self.index_of(self.active_id())?)
    }

    pub fn front_mut(&mut self) -> Option<&mut ReviewPane> {
        self.get_mut(self.active_id())
    }

    pub fn add(&mut self, pane: ReviewPane) {
        self.active.get_or_insert(pane.id());
        self.panes.push(pane);
    }

    pub fn activate(&mut self, document: DocumentId) {
        if self.has(document) {
            self.active = Some(document);
            self.awaited_in_front = None;
            self.glimpse = None;
        }
    }

    /// Brings forward the review that is to show a place: the one in front if it has the file, or else a set that has the note.
    fn activate_for(&mut self, path: &Path, destination: &Destination) -> Option<&mut ReviewPane> {
        // A line of the file on disk is not to be looked for in a commit.
        let is_of_disk = |pane: &ReviewPane| pane.set().is_none_or(|set| set.listing.is_of_working_tree());
        let in_front = self
            .front()
            .filter(|pane| pane.has(path) && (is_of_disk(pane) || !matches!(destination, Destination::Source { .. })));
        let has_note =
            |pane: &ReviewPane| matches!(destination, Destination::Note(id) if pane.has(path) && pane.has_note(*id));
        let in_set = || self.iter().find(|pane| pane.set().is_some() && (pane.view().path == path || has_note(pane)));
        self.activate(in_front.or_else(in_set)?.id());
        self.front_mut()
    }

    /// Shows a place in a review of this window, or else opens its file. Returns the request for that.
    pub fn go_to(&mut self, path: &Path, destination: Destination, shared: &Shared) -> Option<RequestId> {
        if let Some(pane) = self.activate_for(path, &destination) {
            if let Some(problem) = pane.go_to(path, destination) {
                shared.worker.report(Report::Said(problem));
            }
            return None;
        }
        let is_set = shared.snapshot.sets().any(|set| set.folder == path);
        let request = if is_set { Request::OpenChanges(path.to_owned()) } else { Request::OpenFile(path.to_owned()) };
        Some(shared.submit_then(request, FollowUp::Arrive(destination)))
    }

    pub fn step(&mut self, is_forward: bool) {
        let Some(index) = self.index_of(self.active) else { return };
        let count = self.panes.len();
        let next = if is_forward { index + 1 } else { index + count - 1 };
        self.activate(self.panes[next % count].id());
    }

    pub fn take_active(&mut self) -> Option<ReviewPane> {
        Some(self.remove(self.index_of(self.active_id())?))
    }

    /// The tab goes when the session's next snapshot lacks it.
    pub fn close(&mut self, document: DocumentId, shared: &Shared) {
        if let Some(pane) = self.get_mut(Some(document)) {
            pane.save_drafts(shared);
            shared.submit(Request::CloseTab(document));
        }
    }

    pub fn close_all(&mut self, shared: &Shared) {
        for index in 0..self.panes.len() {
            self.close(self.panes[index].id(), shared);
        }
    }

    pub fn save_drafts(&mut self, shared: &Shared) {
        for pane in &mut self.panes {
            pane.save_drafts(shared);
        }
    }

    pub fn catch_up(&mut self, ctx: &Context, snapshot: &Snapshot, shared: &Shared) {
        let may_come =
            |path: &PathBuf| snapshot.arriving.contains(path) || snapshot.tabs.iter().any(|tab| tab.path == *path);
        self.awaited.retain(|(_, path)| may_come(path));
        self.awaited_in_front.take_if(|path| !may_come(path));
        let is_offered = |path: &PathBuf| snapshot.glimpses.iter().any(|glimpse| glimpse.path == *path);
        self.glimpse.take_if(|pane| !is_offered(&pane.glimpse.path) && !may_come(&pane.glimpse.path));
        for index in (0..self.panes.len()).rev() {
            if !self.panes[index].catch_up(ctx, snapshot, shared) {
                self.remove(index);
            }
        }
    }

    pub fn newest_unread(&self) -> Option<Timestamp> {
        self.iter().flat_map(ReviewPane::news).filter_map(|attention| attention.seen_until).max()
    }

    /// The file's name, with what tells it from another tab of the same name.
    pub fn name_of(&self, pane: &ReviewPane) -> String {
        let view = pane.view();
        let twins = self.iter().filter(|other| other.view().path.file_name() == view.path.file_name()).count();
        match &view.origin {
            _ if let Some(set) = pane.set() => set.name.short(),
            _ if twins == 1 => pane.name(),
            Some(origin) => format!("{}: {}", origin.host(), view.name()),
            None if view.is_copy && !view.document.blocks().is_empty() => view.document.title_of(0),
            None => {
                // The nearest folder in which it parts from all its twins.
                let others = self.iter().filter(|other| other.id() != pane.id()).map(|other| &other.view().path);
                let others: Vec<_> = others.filter(|other| other.file_name() == view.path.file_name()).collect();
                let is_own = |(depth, name): &(usize, &OsStr)| {
                    others.iter().all(|other| other.iter().nth_back(*depth) != Some(name))
                };
                let folder = view.path.iter().rev().enumerate().skip(1).find(is_own).map(|(_, name)| name);
                format!("{}/{}", folder.or(view.folder().file_name()).unwrap_or_default().display(), view.name())
            }
        }
    }

    fn index_of(&self, document: Option<DocumentId>) -> Option<usize> {
        self.iter().position(|pane| Some(pane.id()) == document)
    }

    fn remove(&mut self, index: usize) -> ReviewPane {
        let pane = self.panes.remove(index);
        if self.active == Some(pane.id()) {
            self.active = self.panes.get(index).or(self.panes.last()).map(ReviewPane::id);
        }
        pane
    }
}
