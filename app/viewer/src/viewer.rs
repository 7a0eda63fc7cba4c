//! One frame: take the session's snapshot and the worker's reports, then draw one of the windows.

use std::sync::mpsc::Receiver;

use egui::{Context, Ui, ViewportCommand, ViewportId};
use mindle_session::{Error, Snapshot, Summons, WindowState};

use crate::Launch;
use crate::actions::Action;
use crate::desk::DeskKeeper;
use crate::input::Pacer;
use crate::look::{Theme, install_fonts};
use crate::shared::Shared;
use crate::window::Window;
use crate::worker::{Report, Worker, wake};

pub struct Viewer {
    pub shared: Shared,
    /// Never empty. The first is the root viewport.
    pub windows: Vec<Window>,
    /// The one that last had the keyboard, where files open.
    front: ViewportId,
    reports: Receiver<Report>,
    seen: Seen,
    is_quitting: bool,
}

/// What has been acted on of the session's snapshots.
#[derive(Default)]
struct Seen {
    raises: u64,
    summons: Summons,
    folders: usize,
}

impl Viewer {
    /// To be called before the first frame.
    pub fn prepare(ctx: &Context) {
        install_fonts(ctx);
        ctx.add_plugin(Pacer::default());
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
    }

    pub fn new(ctx: &Context, Launch { session, home, user, desk, problems }: Launch) -> Self {
        let redraw = |ctx: Context| move || wake(&ctx);
        session.attach_window(redraw(ctx.clone()));
        let (worker, reports) = Worker::start(session.clone(), redraw(ctx.clone()));
        let (settings, snapshot) = (session.settings(), session.snapshot());
        let theme = Theme::chosen(settings.theme, ctx);
        theme.apply(ctx);
        let keeper = DeskKeeper::start(session.clone(), desk.clone());
        let shared = Shared {
            session,
            worker,
            settings,
            user,
            home,
            serving: Default::default(),
            links_to_hosts: Default::default(),
            agents: Vec::new(),
            reviews: Vec::new(),
            receipts: Default::default(),
            theme,
            keeper,
        };

        let mut windows: Vec<_> =
            desk.windows.iter().map(|state| Window::restored(state, &snapshot, &shared)).collect();
        if windows.is_empty() {
            windows.push(Window::new(&WindowState::default()));
        }
        (windows[0].id, windows[0].problems) = (ViewportId::ROOT, problems);
        let folders = windows.iter().filter(|window| window.state().folder.is_some()).count();
        let seen = Seen { raises: snapshot.raises, folders, ..Seen::default() };
        Self { shared, windows, front: ViewportId::ROOT, reports, seen, is_quitting: false }
    }

    /// Runs while the window is hidden too.
    pub fn catch_up(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().focused == Some(true)) {
            self.front = ctx.viewport_id();
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.is_quitting {
            self.close_window(ctx);
        }
        #[cfg(target_os = "macos")]
        match crate::macos::waiting() {
            Some(Action::Quit) => self.perform(ctx, Action::Quit),
            Some(_) => raise(ctx, self.front),
            None => {}
        }
        // Reports are taken first, so that the snapshot holds whatever they say was stored.
        let reports: Vec<_> = self.reports.try_iter().collect();
        let snapshot = self.shared.session.snapshot();
        self.deal_tabs(ctx, &snapshot);
        (self.shared.agents, self.shared.reviews, self.shared.receipts) =
            (snapshot.agents, snapshot.reviews, snapshot.receipts);
        (self.shared.serving, self.shared.links_to_hosts) = (snapshot.serving, snapshot.links_to_hosts);
        reports.into_iter().for_each(|report| self.hear(report));
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let settings = self.shared.settings.clone();
        let cleared = std::mem::replace(&mut self.shared.theme, Theme::chosen(settings.theme, ui));
        // The window has been cleared to the page's colour already, unless that has just changed.
        if cleared.page != self.shared.theme.page {
            ui.painter().rect_filled(ui.max_rect(), 0.0, self.shared.theme.page);
        }
        self.shared.theme.apply(ui);
        let Some(window) = self.windows.iter_mut().find(|window| window.id == ui.viewport_id()) else { return };
        #[cfg(target_os = "macos")]
        if window.id == self.front {
            crate::macos::deliver(ui, window, &mut self.shared);
        }
        window.show(ui, &mut self.shared);
        if window.id == self.front {
            self.shared.session.set_typing(ui.text_edit_focused());
            window.active.inspect(|&serial| self.shared.session.activate(serial));
        }
        for action in std::mem::take(&mut window.for_the_app) {
            self.perform(ui, action);
        }
        self.shared.keeper.follow(&self.windows, self.front);
        if self.shared.settings != settings {
            wake(ui);
        }
    }

    pub fn finish(&self) {
        self.shared.worker.finish();
        let _ = self.shared.session.save_desk(&self.shared.keeper.desk);
    }

    fn deal_tabs(&mut self, ctx: &Context, snapshot: &Snapshot) {
        self.windows.iter_mut().for_each(|window| window.catch_up(ctx, snapshot, &self.shared));
        for view in &snapshot.tabs {
            let at = self.index_of(Some(view.serial));
            self.windows[at].take_in(view, &self.shared);
        }
        for folder in &snapshot.folders
            [std::mem::replace(&mut self.seen.folders, snapshot.folders.len()).min(snapshot.folders.len())..]
        {
            let at = self.index_of(None);
            self.windows[at].show_folder(folder);
            self.shared.keeper.desk.note_folder(folder);
        }
        let mut raised = None;
        if std::mem::replace(&mut self.seen.summons, snapshot.summons) != snapshot.summons {
            let at = self.index_of(snapshot.summons.serial);
            self.windows[at].activate(snapshot.summons.serial);
            // Opening a file that another window has brings that window forward, but only from inside the app.
            let is_inside = ctx.input(|input| input.raw.viewports.values().any(|window| window.focused == Some(true)));
            raised = Some(self.windows[at].id).filter(|&id| id != self.front && is_inside);
        }
        if std::mem::replace(&mut self.seen.raises, snapshot.raises) != snapshot.raises {
            raised = Some(self.windows[self.index_of(snapshot.active)].id);
        }
        if let Some(id) = raised {
            raise(ctx, id);
        }
    }

    /// The window that has a tab, or else the one in front.
    fn index_of(&self, serial: Option<u64>) -> usize {
        let owner = self.windows.iter().position(|window| window.tabs.iter().any(|tab| Some(tab.serial()) == serial));
        owner.or_else(|| self.windows.iter().position(|window| window.id == self.front)).unwrap_or(0)
    }

    fn perform(&mut self, ctx: &Context, action: Action) {
        if action == Action::Quit {
            self.is_quitting = true;
            return ctx.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::Close);
        }
        let Some(from) = self.windows.iter_mut().find(|window| window.id == ctx.viewport_id()) else { return };
        let window = from.offspring(action == Action::MoveTabToWindow);
        self.front = window.id;
        self.windows.push(window);
        wake(ctx);
    }

    /// Closing the last window quits, and its tabs come back at the next launch.
    fn close_window(&mut self, ctx: &Context) {
        let at = self.windows.iter().position(|window| window.id == ctx.viewport_id());
        let Some(at) = at.filter(|_| self.windows.len() > 1) else { return self.is_quitting = at.is_some() };
        let closed = self.windows.swap_remove(at);
        closed.tabs.iter().for_each(|tab| self.shared.close(tab.serial()));
        if at == 0 {
            // The root viewport lives as long as the app, so it takes the place of another window.
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.windows[0].move_into_root(ctx);
        }
        wake(ctx);
    }

    fn hear(&mut self, report: Report) {
        let serial = match &report {
            Report::Committed { serial, .. } | Report::Retraced { serial, .. } | Report::Arrived { serial, .. } => {
                Some(*serial)
            }
            Report::Failed { serial, .. } => *serial,
            Report::Said(_) => None,
        };
        let at = self.index_of(serial);
        let window = &mut self.windows[at];
        match (report, window.tab_mut(serial)) {
            (Report::Committed { draft, result, .. }, Some(tab)) => {
                tab.is_read_only |= result.as_ref().is_err_and(Error::is_read_only_folder);
                tab.board.drafts.settle(draft, result);
                tab.board.drafts.save(&tab.view, &self.shared);
            }
            (Report::Retraced { note, .. }, Some(tab)) if tab.view.note(note).is_some() => {
                tab.board.go_to(&tab.view, note)
            }
            (Report::Said(text), _) => window.say(text),
            (Report::Arrived { destination, .. }, Some(_)) => window.arrive(serial, &destination),
            (
                Report::Failed {
                    error: error @ (Error::NothingTo(_) | Error::Overtaken | Error::Moved | Error::NotEditable(_)),
                    ..
                },
                _,
            ) => window.say(error.to_string()),
            (Report::Failed { error, .. }, Some(tab)) if error.is_read_only_folder() => tab.is_read_only = true,
            (Report::Failed { error, .. } | Report::Committed { result: Err(error), .. }, _) => {
                window.problems.retain(|known| *known != error.to_string());
                window.problems.push(error.to_string());
            }
            _ => {}
        }
    }
}

fn raise(ctx: &Context, window: ViewportId) {
    ctx.send_viewport_cmd_to(window, ViewportCommand::Minimized(false));
    ctx.send_viewport_cmd_to(window, ViewportCommand::Focus);
}
