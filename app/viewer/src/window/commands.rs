//! The actions that concern the window, and the way to the tab for the rest.

use egui::{Context, OpenUrl, ViewportCommand};
use mindle_session::{Settings, ThemeChoice};

use super::Window;
use crate::actions::Action;
use crate::shared::Shared;

const TEXT_PERCENTS: [u16; 9] = [75, 85, 92, 100, 110, 120, 132, 145, 160];

impl Window {
    pub fn perform(&mut self, ctx: &Context, action: Action, shared: &mut Shared) {
        match action {
            Action::Open => self.choose_files(shared),
            Action::CloseTab => match self.active {
                Some(serial) => self.close_tab(serial, shared),
                None => ctx.send_viewport_cmd(ViewportCommand::Close),
            },
            Action::NextTab => self.step_tab(1, shared),
            Action::PreviousTab => self.step_tab(self.tabs.len().saturating_sub(1), shared),
            Action::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Action::ToggleNotes => self.shows_notes ^= true,
            Action::NextTheme => {
                let next = if shared.theme.is_dark { ThemeChoice::Sepia } else { ThemeChoice::Dark };
                let next = if shared.settings.theme == ThemeChoice::Sepia { ThemeChoice::Light } else { next };
                shared.change_settings(|settings| settings.theme = next);
            }
            Action::LargerText => shared.change_settings(|settings| step_text(settings, true)),
            Action::SmallerText => shared.change_settings(|settings| step_text(settings, false)),
            Action::NormalText => shared.change_settings(|settings| settings.text_percent = 100),
            Action::Column(column) => shared.change_settings(|settings| settings.column = column),
            _ => {
                let needs_panel =
                    [Action::Note, Action::Reply, Action::NextNote, Action::PreviousNote, Action::ToggleList];
                self.shows_notes |= needs_panel.contains(&action);
                if let Some(Err(advice)) = self.tab_mut(self.active).map(|tab| tab.perform(ctx, action, shared)) {
                    self.say(advice);
                }
            }
        }
        ctx.request_repaint();
    }

    pub(super) fn activate(&mut self, serial: u64, shared: &Shared) {
        self.active = Some(serial);
        shared.session.activate(serial);
    }

    /// It goes through the worker, so that the tab's drafts are saved first.
    pub(super) fn close_tab(&mut self, serial: u64, shared: &Shared) {
        shared.worker.run(move |session| {
            session.close(serial);
            None
        });
    }

    fn step_tab(&mut self, step: usize, shared: &Shared) {
        if let Some(at) = self.tabs.iter().position(|tab| Some(tab.serial()) == self.active) {
            self.activate(self.tabs[(at + step) % self.tabs.len()].serial(), shared);
        }
    }

    fn choose_files(&mut self, shared: &Shared) {
        let folder = self.tab_mut(self.active).and_then(|tab| Some(tab.view.path.parent()?.to_owned()));
        let worker = shared.worker.clone();
        std::thread::spawn(move || {
            let dialog = rfd::FileDialog::new().set_directory(folder.or_else(std::env::home_dir).unwrap_or_default());
            for path in dialog.pick_files().unwrap_or_default() {
                worker.attempt(move |session| session.open_path(&path));
            }
        });
    }

    pub(super) fn open_dropped_files(&self, ctx: &Context, shared: &Shared) {
        let paths: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        paths.into_iter().for_each(|path| shared.worker.attempt(move |session| session.open_path(&path)));
    }

    /// A document must not be able to start other programs, so only these schemes leave the app.
    pub(super) fn follow_link(&mut self, ctx: &Context, link: &str) {
        let scheme = link.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        match scheme.as_deref() {
            Some("http" | "https" | "mailto") => ctx.open_url(OpenUrl::new_tab(link)),
            _ => self.say("Mindle opens only web and mail links."),
        }
    }
}

fn step_text(settings: &mut Settings, is_larger: bool) {
    let (now, mut steps) = (settings.text_percent, TEXT_PERCENTS.into_iter());
    settings.text_percent =
        if is_larger { steps.find(|&step| step > now) } else { steps.rfind(|&step| step < now) }.unwrap_or(now);
}
