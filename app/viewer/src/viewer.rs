//! One frame: take the session's snapshot and the worker's reports, then draw.

use std::sync::mpsc::Receiver;

use egui::{Context, Ui, ViewportCommand};
use mindle_session::Error;

use crate::Launch;
use crate::input::Pacer;
use crate::look::{Theme, install_fonts};
use crate::shared::Shared;
use crate::window::Window;
use crate::worker::{Report, Worker};

pub struct Viewer {
    pub shared: Shared,
    pub window: Window,
    reports: Receiver<Report>,
    raises: u64,
}

impl Viewer {
    /// To be called before the first frame.
    pub fn prepare(ctx: &Context) {
        install_fonts(ctx);
        ctx.add_plugin(Pacer::default());
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
    }

    pub fn new(ctx: &Context, Launch { session, user, problems }: Launch) -> Self {
        let redraw = |ctx: Context| move || ctx.request_repaint();
        session.attach_window(redraw(ctx.clone()));
        let (worker, reports) = Worker::start(session.clone(), redraw(ctx.clone()));
        let (settings, raises) = (session.settings(), session.snapshot().raises);
        let theme = Theme::chosen(settings.theme, ctx);
        theme.apply(ctx);
        let shared = Shared { session, worker, settings, user, agents: Vec::new(), theme };
        Self { shared, window: Window::new(problems), reports, raises }
    }

    /// Runs while the window is hidden too.
    pub fn catch_up(&mut self, ctx: &Context) {
        // Reports are taken first, so that the snapshot holds whatever they say was stored.
        let reports: Vec<_> = self.reports.try_iter().collect();
        let snapshot = self.shared.session.snapshot();
        self.window.catch_up(&snapshot, &self.shared);
        self.shared.agents = snapshot.agents;
        reports.into_iter().for_each(|report| self.hear(report));
        if std::mem::replace(&mut self.raises, snapshot.raises) != snapshot.raises {
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.shared.theme = Theme::chosen(self.shared.settings.theme, ui);
        self.shared.theme.apply(ui);
        self.window.show(ui, &mut self.shared);
        self.shared.session.set_typing(ui.text_edit_focused());
    }

    fn hear(&mut self, report: Report) {
        match report {
            Report::Committed { serial, draft, result } => match self.window.tab_mut(Some(serial)) {
                Some(tab) => {
                    tab.is_read_only |= result.as_ref().is_err_and(Error::is_read_only_folder);
                    tab.board.drafts.settle(draft, result);
                    tab.board.drafts.save(&tab.view, &self.shared);
                }
                None => self.window.problems.extend(result.err().map(|error| error.to_string())),
            },
            Report::Retraced { serial, note } => {
                if let Some(tab) = self.window.tab_mut(Some(serial)).filter(|tab| tab.view.note(note).is_some()) {
                    tab.board.go_to(&tab.view, note);
                }
            }
            Report::Failed { error: error @ (Error::NothingTo(_) | Error::Overtaken), .. } => {
                self.window.say(error.to_string())
            }
            Report::Failed { serial, error } => {
                match self.window.tab_mut(serial).filter(|_| error.is_read_only_folder()) {
                    Some(tab) => tab.is_read_only = true,
                    None => {
                        self.window.problems.retain(|known| *known != error.to_string());
                        self.window.problems.push(error.to_string());
                    }
                }
            }
        }
    }
}

impl eframe::App for Viewer {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.catch_up(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        self.shared.theme.page.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.shared.worker.finish();
    }
}
