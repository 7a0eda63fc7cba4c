//! The actions that concern the window, and the way to the tab for the rest.

use egui::{Context, ViewportCommand};
use mindle_session::{Request, Settings, ThemeChoice};

use super::Window;
use super::address::AddressDialog;
use super::settings::SettingsSheet;
use crate::actions::Action;
use crate::shared::{Shared, folder_for_dialogs};
use crate::worker::Report;

const TEXT_PERCENTS: [u16; 9] = [75, 85, 92, 100, 110, 120, 132, 145, 160];

impl Window {
    pub fn perform(&mut self, ctx: &Context, action: Action, shared: &mut Shared) {
        // Whatever is asked for next takes the place of an open dialog.
        let (had_palette, had_settings) = (self.palette.take().is_some(), self.settings.is_some());
        self.settings.take_if(|_| !matches!(action, Action::LargerText | Action::SmallerText | Action::NextTheme));
        self.address = None;
        match action {
            Action::OpenUrl | Action::OpenRemote => {
                self.address = Some(AddressDialog::new(action == Action::OpenRemote))
            }
            Action::OpenClipboard => self.ask_for_clipboard(ctx),
            Action::ExportPdf | Action::ExportPlainPdf => self.export_pdf(ctx, action == Action::ExportPdf, shared),
            Action::EditSource if let Some(reason) = self.active_tab().and_then(|tab| tab.view.why_not_editable()) => {
                self.say(reason)
            }
            Action::Open | Action::OpenFolder => self.choose_files(action == Action::OpenFolder, shared),
            Action::Palette if !had_palette => self.open_palette(shared),
            Action::Settings if !had_settings => self.settings = Some(SettingsSheet::new(shared)),
            Action::Agents => self.settings = Some(SettingsSheet::for_agents(shared)),
            Action::Palette | Action::Settings => {}
            Action::CopyNotes | Action::CopyNotesAsJson => self.copy_notes(ctx, action == Action::CopyNotesAsJson),
            Action::ExportNotes => self.export_notes(shared),
            Action::ToggleChanges => shared.change_settings(|settings| settings.hides_changes ^= true),
            Action::Welcome => drop(shared.submit(crate::welcome_request())),
            Action::Back | Action::Forward => self.retrace(action == Action::Forward, shared),
            Action::ToggleFiles | Action::ToggleOutline => {
                let (panels, is_outline) = (&mut self.panels, action == Action::ToggleOutline);
                (panels.shows_sidebar, panels.is_outline) =
                    (!panels.shows_sidebar || panels.is_outline != is_outline, is_outline);
                self.sidebar.refresh();
            }
            Action::CloseTab => match self.active {
                Some(document) => self.close_tab(document, shared),
                None => ctx.send_viewport_cmd(ViewportCommand::Close),
            },
            Action::NextTab => self.step_tab(1),
            Action::PreviousTab => self.step_tab(self.tabs.len().saturating_sub(1)),
            Action::CloseWindow => ctx.send_viewport_cmd(ViewportCommand::Close),
            Action::Quit | Action::NewWindow | Action::MoveTabToWindow => self.for_the_app.push(action),
            Action::ToggleNotes => self.panels.shows_notes ^= true,
            Action::NextTheme => {
                let next = if shared.theme.is_dark { ThemeChoice::Sepia } else { ThemeChoice::Dark };
                let next = if shared.settings().theme == ThemeChoice::Sepia { ThemeChoice::Light } else { next };
                shared.change_settings(|settings| settings.theme = next);
            }
            Action::LargerText => shared.change_settings(|settings| step_text(settings, true)),
            Action::SmallerText => shared.change_settings(|settings| step_text(settings, false)),
            Action::NormalText => shared.change_settings(|settings| settings.text_percent = 100),
            Action::Column(column) => shared.change_settings(|settings| settings.column = column),
            _ => {
                let needs_panel = [
                    Action::Note,
                    Action::Suggest,
                    Action::HoldNotes,
                    Action::Reply,
                    Action::NextNote,
                    Action::PreviousNote,
                    Action::ToggleList,
                ];
                self.panels.shows_notes |= needs_panel.contains(&action);
                if shared.settings().hides_changes && matches!(action, Action::NextChange | Action::PreviousChange) {
                    shared.change_settings(|settings| settings.hides_changes = false);
                }
                if let Some(Err(advice)) = self.tab_mut(self.active).map(|tab| tab.perform(ctx, action, shared)) {
                    self.say(advice);
                }
            }
        }
        ctx.request_repaint();
    }

    fn step_tab(&mut self, step: usize) {
        if let Some(at) = self.tabs.iter().position(|tab| Some(tab.id()) == self.active) {
            self.active = Some(self.tabs[(at + step) % self.tabs.len()].id());
        }
    }

    fn choose_files(&mut self, is_folder: bool, shared: &Shared) {
        let folder = self.active_tab().and_then(|tab| folder_for_dialogs(&tab.view));
        shared.worker.ask(move |worker| {
            let dialog = rfd::FileDialog::new().set_directory(folder.or_else(std::env::home_dir).unwrap_or_default());
            for path in if is_folder { dialog.pick_folders() } else { dialog.pick_files() }.unwrap_or_default() {
                worker.report(Report::Submit(Request::Open(path).into(), None));
            }
        });
    }

    pub(super) fn open_dropped_files(&self, ctx: &Context, shared: &Shared) {
        let paths: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        paths.into_iter().for_each(|path| shared.open(path));
    }
}

fn step_text(settings: &mut Settings, is_larger: bool) {
    let (now, mut steps) = (settings.text_percent, TEXT_PERCENTS.into_iter());
    settings.text_percent =
        if is_larger { steps.find(|&step| step > now) } else { steps.rfind(|&step| step < now) }.unwrap_or(now);
}
