//! One frame: take the session's notices and snapshot, then draw one of the windows.

use std::collections::HashSet;
use std::sync::mpsc::Receiver;

use std::sync::Arc;

use egui::{Context, Pos2, Ui, Vec2, ViewportCommand, ViewportId};
use mindle_library::DocumentId;
use mindle_session::{Error, Focus, Notice, Outcome, Request, RequestId, Snapshot, WindowState};
use mindle_typeset::controls::wake;
use mindle_typeset::look::{GlyphAtlas, install_fonts};
use mindle_typeset::media::Media;

use crate::Launch;
use crate::actions::UiAction;
use crate::desktop::Desktop;
use crate::input::Pacer;
use crate::notifier::Notifier;
use crate::panes::glimpse::GlimpsePane;
use crate::panes::review::ReviewPane;
use crate::shared::{FollowUp, Shared};
use crate::style::theme_of;
use crate::surroundings::{Call, Surroundings};
use crate::welcome::welcome_request;
use crate::window::Window;
use crate::worker::{Report, Worker};

/// Where the first tab is in a window, so that one which is dropped stays under the pointer.
const TAB_GRIP: Vec2 = Vec2::new(140.0, 20.0);

pub struct Viewer {
    pub shared: Shared,
    /// Never empty. The first is the root viewport.
    pub windows: Vec<Window>,
    /// The one that last had the keyboard, where files open.
    front: ViewportId,
    /// As it was last reported.
    focus: Focus,
    /// The tabs that have been in a finished frame.
    drawn: HashSet<DocumentId>,
    reports: Receiver<Report>,
    notifier: Notifier,
    surroundings: Surroundings,
    is_quitting: bool,
}

impl Viewer {
    /// To be called before the first frame.
    /// If every screen `is_dense`, a letter starts on a whole pixel. It is then drawn and stored once, and not four times.
    pub fn prepare(ctx: &Context, is_dense: bool) {
        ctx.all_styles_mut(|style| style.visuals.text_options.subpixel_binning = !is_dense);
        install_fonts(ctx);
        ctx.add_plugin(GlyphAtlas::default());
        ctx.add_plugin(Pacer::default());
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
    }

    pub fn new(
        ctx: &Context,
        Launch { session, runner, home, user, problems }: Launch,
        desktop: Arc<dyn Desktop>,
    ) -> Self {
        let woken = ctx.clone();
        runner.board.listen(move || wake(&woken));
        let woken = ctx.clone();
        session.listen(move || wake(&woken));
        session.library.prepare_for_window();
        let (worker, reports) = Worker::new(ctx);
        // The first frame takes the glimpses in.
        let snapshot = Snapshot { glimpses: Vec::new(), ..session.snapshot() };
        let theme = theme_of(&snapshot.settings, None, ctx);
        theme.apply(ctx);
        let shared = Shared {
            layout: session.saved_layout().unwrap_or_default(),
            session,
            snapshot,
            runner,
            worker,
            desktop,
            asked: Default::default(),
            user,
            guessed_name: Default::default(),
            home,
            theme,
            shown: Default::default(),
            follow_ups: Default::default(),
        };

        let mut windows: Vec<_> = shared.layout.windows.iter().map(|state| Window::new(state, &shared)).collect();
        if windows.is_empty() {
            windows.push(Window::new(&WindowState::default(), &shared));
        }
        windows[0].frame.id = ViewportId::ROOT;
        for problem in problems {
            windows[0].messages.report(problem);
        }
        let drawn = HashSet::new();
        let notifier = Notifier::new(&shared.snapshot.inbox);
        Self {
            notifier,
            surroundings: Surroundings::default(),
            shared,
            windows,
            front: ViewportId::ROOT,
            focus: Focus::default(),
            drawn,
            reports,
            is_quitting: false,
        }
    }

    /// Runs while the window is hidden too.
    pub fn catch_up(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().focused == Some(true)) {
            self.front = ctx.viewport_id();
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.is_quitting {
            self.close_window(ctx);
        }
        while let Ok(report) = self.reports.try_recv() {
            self.handle_report(ctx, report);
        }
        // Notices are taken first, so that the snapshot holds whatever they tell of.
        let notices = self.shared.session.take_notices();
        self.take_snapshot(ctx);
        let is_in_front = ctx.input(|input| input.raw.viewports.values().any(|window| window.focused != Some(false)));
        self.notifier.catch_up(&self.shared, is_in_front);
        for call in self.surroundings.catch_up(ctx, &self.shared, is_in_front) {
            self.answer(ctx, call);
        }
        for notice in notices {
            self.handle_notice(ctx, notice);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let cleared_to = self.shared.theme.page;
        self.shared.theme = theme_of(self.shared.settings(), self.surroundings.preferences.accent, ui);
        if cleared_to != self.shared.theme.page {
            ui.painter().rect_filled(ui.max_rect(), 0.0, self.shared.theme.page);
        }
        self.shared.theme.apply(ui);
        let Some(window) = self.windows.iter_mut().find(|window| window.frame.id == ui.viewport_id()) else { return };
        let is_front = window.frame.id == self.front;
        let chosen = if is_front { self.surroundings.deliver(ui) } else { Vec::new() };
        self.shared.shown.get_mut().begin_frame(ui);
        let for_the_app = window.show(ui, chosen, &mut self.shared);
        self.shared.shown.get_mut().end_frame(ui);
        let focus = Focus { document: window.tabs.active_id(), is_typing: ui.text_edit_focused() };
        if is_front && self.shared.desktop.is_mac() {
            self.shared.desktop.show_menus(&window.menu_state(ui, &self.shared));
        }
        let dropped_tab = window.dropped_tab.take();
        if is_front && focus != self.focus {
            self.focus = focus;
            self.shared.submit(Request::Focus(focus));
        }
        for action in for_the_app {
            self.perform(ui, action);
        }
        if let Some((document, point)) = dropped_tab {
            self.drop_tab(ui, document, point);
        }
        self.report_drawn();
        self.report_layout();
        Media::of(ui).drop_unwanted();
    }

    /// Returns once all that the window has asked for is on disk.
    pub fn finish(&self) {
        self.shared.worker.finish();
        self.shared.session.flush();
    }

    fn take_snapshot(&mut self, ctx: &Context) {
        let snapshot = self.shared.session.snapshot();
        for window in &mut self.windows {
            window.catch_up(ctx, &snapshot, &self.shared);
        }
        for view in &snapshot.tabs {
            let awaiting = self.windows.iter().position(|window| window.tabs.awaits(&view.path));
            let index = awaiting.unwrap_or(self.window_with(Some(view.id)));
            let tabs = &mut self.windows[index].tabs;
            if !tabs.has(view.id) {
                tabs.arrive(ReviewPane::new(view.clone(), &self.shared), self.focus.is_typing);
            }
        }
        for glimpse in &snapshot.glimpses {
            let is_new = self.shared.snapshot.glimpses.iter().all(|known| !Arc::ptr_eq(known, glimpse));
            if is_new && snapshot.tabs.iter().all(|view| view.path != glimpse.path) {
                let awaiting = self.windows.iter().position(|window| window.tabs.awaits(&glimpse.path));
                let index = awaiting.unwrap_or(self.window_with(None));
                self.windows[index].tabs.glimpse = Some(GlimpsePane::new(glimpse.clone(), &self.shared).into());
            }
        }
        self.shared.shown.get_mut().keep_only_those_of(&snapshot);
        self.shared.snapshot = snapshot;
    }

    fn report_drawn(&mut self) {
        let tabs = &self.shared.snapshot.tabs;
        self.drawn.retain(|&document| tabs.iter().any(|view| view.id == document));
        for view in tabs {
            if self.drawn.insert(view.id) {
                self.shared.submit(Request::Drawn(view.path.clone()));
            }
        }
    }

    fn report_layout(&mut self) {
        let layout = &mut self.shared.layout;
        let states: Vec<_> = self.windows.iter().map(Window::state).collect();
        let mut has_changed = states != layout.windows;
        let in_front = self.windows.iter().find(|window| window.frame.id == self.front);
        let read = in_front.and_then(|window| window.tabs.front()).map(ReviewPane::read_in_set).unwrap_or_default();
        for (path, version) in read {
            has_changed |= layout.note_seen(&path, version);
            self.windows.iter_mut().for_each(|window| window.tabs.note_seen(&path, version));
        }
        layout.windows = states;
        for window in &self.windows {
            for (pane, visit) in window.tabs.iter().map(|pane| (pane, pane.visit())) {
                let is_in_front = window.frame.id == self.front && window.tabs.active_id() == Some(pane.id());
                has_changed |= layout.note_visit(visit, is_in_front);
            }
        }
        if has_changed {
            self.shared.submit(Request::SaveLayout(self.shared.layout.clone()));
        }
    }

    /// The index of the window that has a tab, or else of the one in front.
    fn window_with(&self, document: Option<DocumentId>) -> usize {
        let owner = document.and_then(|document| self.windows.iter().position(|window| window.tabs.has(document)));
        owner.or_else(|| self.windows.iter().position(|window| window.frame.id == self.front)).unwrap_or(0)
    }

    fn perform(&mut self, ctx: &Context, action: UiAction) {
        if action == UiAction::Quit {
            self.is_quitting = true;
            ctx.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::Close);
            return;
        }
        let Some(from) = self.windows.iter_mut().find(|window| window.frame.id == ctx.viewport_id()) else { return };
        let window = from.new_beside(action == UiAction::MoveTabToWindow, &self.shared);
        self.front = window.frame.id;
        self.windows.push(window);
        wake(ctx);
    }

    /// Moves it to the window at that point on the screen, or to a new one there.
    fn drop_tab(&mut self, ctx: &Context, document: DocumentId, point: Pos2) {
        let from = self.window_with(Some(document));
        if self.windows[from].frame.contains(point) {
            return;
        }
        let is_only_tab = self.windows[from].tabs.iter().count() == 1;
        self.windows[from].tabs.activate(document);
        match self.windows.iter().position(|window| window.frame.contains(point)) {
            Some(to) if let Some(tab) = self.windows[from].tabs.take_active() => {
                self.windows[to].tabs.add(tab);
                self.windows[to].tabs.activate(document);
                self.raise(ctx, to);
            }
            None if !is_only_tab => {
                let window = self.windows[from].new_at(Some((point - TAB_GRIP).into()), true, &self.shared);
                self.front = window.frame.id;
                self.windows.push(window);
            }
            _ => {}
        }
        wake(ctx);
    }

    fn raise(&mut self, ctx: &Context, index: usize) {
        self.shared.desktop.unhide();
        self.windows[index].frame.raise(ctx);
    }

    fn answer(&mut self, ctx: &Context, call: Call) {
        let front = self.window_with(None);
        match call {
            Call::Quit => self.perform(ctx, UiAction::Quit),
            Call::Raise => {
                if self.windows[front].frame.is_put_away {
                    self.surroundings.forget_new_window();
                }
                self.raise(ctx, front);
            }
            Call::Link(text) => {
                self.windows[front].follow_written_link(&text, &self.shared);
                self.raise(ctx, front);
            }
        }
    }

    /// Closing the last window quits, and its tabs come back at the next launch. On a Mac the app stays, for its agents.
    fn close_window(&mut self, ctx: &Context) {
        let Some(index) = self.windows.iter().position(|window| window.frame.id == ctx.viewport_id()) else { return };
        if self.windows.len() == 1 && self.shared.desktop.is_mac() {
            self.windows[0].frame.put_away(ctx);
            return;
        }
        if self.windows.len() == 1 {
            self.is_quitting = true;
            return;
        }
        self.windows.swap_remove(index).close(&self.shared);
        if index == 0 {
            // The root viewport lives as long as the app, so it takes the place of another window.
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.windows[0].frame.move_into_root(ctx);
        }
        wake(ctx);
    }

    fn handle_report(&mut self, ctx: &Context, report: Report) {
        let front = self.window_with(None);
        match report {
            Report::Submit(request, None) => {
                self.shared.submit(*request);
            }
            Report::Submit(request, Some(follow_up)) => {
                self.shared.submit_then(*request, follow_up);
            }
            Report::GoTo(path, destination) => self.windows[front].go_to(&path, destination, &self.shared),
            Report::NoDialog(errand) => self.windows[front].ask_for_path(errand),
            Report::Found(found) => {
                let index = self.window_with(Some(found.view.in_set.unwrap_or(found.view.id)));
                self.windows[index].offer_import(*found);
            }
            Report::ShowItem(item) => {
                self.windows[front].show_inbox(Some(*item));
                self.raise(ctx, front);
            }
            Report::Said(text) => self.windows[front].messages.say(text),
            Report::Failed(problem) => self.windows[front].messages.report(problem),
        }
    }

    fn handle_notice(&mut self, ctx: &Context, notice: Notice) {
        let front = self.window_with(None);
        match notice {
            Notice::ShowTab { document, is_unasked } => {
                let index = self.window_with(Some(document));
                if let Some(pane) = self.windows[index].tabs.get_mut(Some(document)) {
                    pane.came_forward_at = is_unasked.then(|| ctx.input(|input| input.time));
                }
                self.windows[index].tabs.activate(document);
                // Opening a file that another window has brings that window forward, but only from inside the app.
                let is_inside =
                    ctx.input(|input| input.raw.viewports.values().any(|viewport| viewport.focused == Some(true)));
                if index != front && is_inside {
                    self.windows[index].frame.raise(ctx);
                }
                // The session has taken this tab to be in front, which holds only if its window comes forward.
                self.focus = Focus { document: Some(document), ..self.focus };
            }
            Notice::ShowFolder(folder) => {
                let owner = self.windows.iter().position(|window| window.has_folder(&folder));
                self.windows[owner.unwrap_or(front)].show_folder(&folder);
            }
            Notice::PathsChanged(paths) => {
                for window in &mut self.windows {
                    window.paths_changed(&paths);
                }
            }
            Notice::RaiseWindow => self.raise(ctx, self.window_with(self.shared.snapshot.active)),
            Notice::FollowLink(link) => self.windows[front].follow_app_link(link, &self.shared),
            Notice::Welcome => {
                self.shared.submit(welcome_request());
            }
            Notice::Done { request, result } => self.follow_up(ctx, request, result),
            Notice::Failed(problem) => self.windows[front].messages.report(problem),
        }
    }

    fn follow_up(&mut self, ctx: &Context, request: RequestId, result: Result<Outcome, Error>) {
        self.shared.shown.get_mut().request_ended(request, result.as_ref().ok());
        let follow_up = self.shared.follow_ups.get_mut().remove(&request);
        let document = match &follow_up {
            Some(FollowUp::Acted(document) | FollowUp::DraftSent(document, _) | FollowUp::RevealNote(document)) => {
                Some(*document)
            }
            Some(FollowUp::Arrive(_)) => {
                result.as_ref().ok().and_then(|outcome| outcome.view.as_ref()).map(|view| view.id)
            }
            Some(FollowUp::Transfer) => {
                for window in &mut self.windows {
                    window.transfer_ended(request, result.as_ref().err());
                }
                return;
            }
            None => None,
        };
        let index = self.window_with(document);
        self.windows[index].request_ended(ctx, document, follow_up, result, &self.shared);
    }
}
