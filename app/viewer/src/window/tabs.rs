//! Which tabs a window has, and how it is stored and restored.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Context, ViewportCommand, ViewportId};
use mindle_agents::Awaiting;
use mindle_library::{DocumentId, FileView};
use mindle_session::{Error, Outcome, Request, Snapshot, WindowState};
use mindle_typeset::flow::Typography;

use super::Window;
use crate::app::frame_of;
use crate::panes::document::Tab;
use crate::shared::{FollowUp, Shared};

impl Window {
    pub fn new(state: &WindowState) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = ViewportId::from_hash_of(COUNT.fetch_add(1, Ordering::Relaxed));
        let WindowState { position, size, panels, .. } = *state;
        Self { id, frame: frame_of(state), position, size, panels, ..Self::default() }
    }

    pub fn restored(state: &WindowState, shared: &Shared) -> Self {
        let snapshot = &shared.snapshot;
        let mut window = Self::new(state);
        window.sidebar.folders =
            state.all_folders().filter(|folder| snapshot.folders.contains(folder)).cloned().collect();
        let view_of = |path: &PathBuf| snapshot.tabs.iter().find(|view| view.path == *path);
        state.tabs.iter().filter_map(view_of).for_each(|view| window.take_in(view, shared));
        window.activate(state.active.as_ref().and_then(view_of).map(|view| view.id));
        window
    }

    pub fn state(&self) -> WindowState {
        // JSON cannot hold a name that is not UTF-8.
        let stored = |path: &PathBuf| path.to_str().map(PathBuf::from);
        WindowState {
            tabs: self.tabs.iter().filter_map(|tab| stored(&tab.view.path)).collect(),
            active: self.active_tab().and_then(|tab| stored(&tab.view.path)),
            folder: self.sidebar.folders.first().and_then(stored),
            more_folders: self.sidebar.folders.iter().skip(1).filter_map(stored).collect(),
            position: self.position,
            size: self.size,
            panels: self.panels,
        }
    }

    /// A window like this one and a little to the side of it.
    pub fn new_beside(&mut self, takes_tab: bool) -> Self {
        let position = self.position.map(|position| position.map(|at| at + 28.0));
        let mut window = Self::new(&WindowState { position, ..self.state() });
        if let Some(at) = self.tabs.iter().position(|tab| takes_tab && Some(tab.id()) == self.active) {
            (window.active, window.tabs) = (self.active, vec![self.remove_tab(at)]);
        }
        window
    }

    pub fn move_into_root(&mut self, ctx: &Context) {
        (self.id, self.title) = (ViewportId::ROOT, String::new());
        let position = self.position.map(|position| ViewportCommand::OuterPosition(position.into()));
        let size = self.size.map(|size| ViewportCommand::InnerSize(size.into()));
        position.into_iter().chain(size).for_each(|command| ctx.send_viewport_cmd_to(ViewportId::ROOT, command));
    }

    pub fn catch_up(&mut self, ctx: &Context, snapshot: &Snapshot, shared: &Shared) {
        let news =
            |tabs: &[Tab]| tabs.iter().filter(|tab| !tab.board.unread.is_empty()).map(|tab| tab.board.seen_until).max();
        let is_new = |review: &&Awaiting| shared.snapshot.reviews.iter().all(|known| known.id != review.id);
        let is_asked = snapshot
            .reviews
            .iter()
            .filter(is_new)
            .any(|review| self.tabs.iter().any(|tab| tab.view.path == review.path));
        let old_news = news(&self.tabs);
        self.sidebar.folders.retain(|folder| snapshot.folders.contains(folder));
        for at in (0..self.tabs.len()).rev() {
            match snapshot.tabs.iter().find(|view| view.id == self.tabs[at].id()) {
                Some(view) => self.tabs[at].catch_up(ctx, view, shared),
                None => drop(self.remove_tab(at)),
            }
        }
        let is_focused =
            ctx.input(|input| input.raw.viewports.get(&self.id).is_some_and(|it| it.focused == Some(true)));
        if (is_asked || news(&self.tabs) > old_news) && !is_focused {
            ctx.send_viewport_cmd_to(
                self.id,
                ViewportCommand::RequestUserAttention(egui::UserAttentionType::Informational),
            );
        }
    }

    /// Gives a file a tab, unless it has one here.
    pub fn take_in(&mut self, view: &Arc<FileView>, shared: &Shared) {
        if self.tab_mut(Some(view.id)).is_none() {
            let mut tab = Tab::new(
                view.clone(),
                Typography::of_page(
                    crate::style::text_style(shared.settings()),
                    shared.theme,
                    view.document.form(),
                    0.0,
                    1.0,
                ),
            );
            if let Some(visit) = shared.layout.visits.iter().find(|visit| visit.path == view.path) {
                tab.resume(visit, &shared.me());
            }
            self.tabs.push(tab);
            self.active.get_or_insert(view.id);
            self.sidebar.refresh();
        }
    }

    pub fn show_folder(&mut self, folder: &Path) {
        self.sidebar.folders.retain(|known| known != folder);
        self.sidebar.folders.insert(0, folder.to_owned());
        (self.panels.shows_sidebar, self.panels.is_outline) = (true, false);
    }

    pub fn has_folder(&self, folder: &Path) -> bool {
        self.sidebar.folders.iter().any(|known| known == folder)
    }

    pub fn close_tab(&mut self, document: DocumentId, shared: &Shared) {
        if let Some(tab) = self.tab_mut(Some(document)) {
            tab.board.drafts.save(&tab.view, shared);
        }
        shared.submit(Request::CloseTab(document));
    }

    pub fn close_everything(mut self, shared: &Shared) {
        for document in self.tabs.iter().map(Tab::id).collect::<Vec<_>>() {
            self.close_tab(document, shared);
        }
        for folder in self.sidebar.folders {
            shared.submit(Request::CloseFolder(folder));
        }
    }

    pub fn report_problem(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub fn follow_up(
        &mut self,
        document: Option<DocumentId>,
        follow_up: Option<FollowUp>,
        result: Result<Outcome, Error>,
        shared: &Shared,
    ) {
        match (follow_up, result, self.tab_mut(document)) {
            (Some(FollowUp::DraftSent(_, draft)), result, Some(tab)) => {
                tab.is_read_only |= result.as_ref().is_err_and(Error::is_read_only_folder);
                tab.board.drafts.settle(draft, result.map(drop));
                tab.board.drafts.save(&tab.view, shared);
            }
            (Some(FollowUp::RevealNote(_)), Ok(Outcome { note: Some(note), .. }), Some(tab)) => {
                if tab.view.note(note).is_some() {
                    tab.board.go_to(&tab.view, note);
                }
            }
            (Some(FollowUp::Arrive(destination)), Ok(_), _) => self.arrive(document, &destination),
            (_, Ok(_), _) => {}
            (_, Err(error), _) if error.is_remark() || error.is_moved() => self.say(error.to_string()),
            (_, Err(error), Some(tab)) if error.is_read_only_folder() => tab.is_read_only = true,
            (_, Err(error), _) => self.report_problem(error.to_string()),
        }
    }

    pub fn activate(&mut self, document: Option<DocumentId>) {
        if self.tab_mut(document).is_some() {
            self.active = document;
        }
    }

    pub fn active_tab(&self) -> Option<&Tab> {
        self.tabs.iter().find(|tab| Some(tab.id()) == self.active)
    }

    pub fn tab_mut(&mut self, document: Option<DocumentId>) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| Some(tab.id()) == document)
    }

    fn remove_tab(&mut self, at: usize) -> Tab {
        let tab = self.tabs.remove(at);
        if self.active == Some(tab.id()) {
            self.active = self.tabs.get(at).or(self.tabs.last()).map(Tab::id);
        }
        self.sidebar.refresh();
        tab
    }
}
