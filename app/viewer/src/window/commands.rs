//! The actions that concern the window, and the way to the tab for the rest.

use egui::{Context, ViewportCommand};
use mindle_session::{Request, Settings, ThemeChoice};

use super::Window;
use super::address::AddressDialog;
use super::settings::SettingsSheet;
use crate::actions::UiAction;
use crate::shared::{Shared, folder_for_dialogs};
use crate::worker::Report;

const TEXT_PERCENTS: [u16; 9] = [75, 85, 92, 100, 110, 120, 132, 145, 160];

impl Window {
    pub fn perform(&mut self, ctx: &Context, action: UiAction, shared: &mut Shared) {
        // Whatever is asked for next takes the place of an open dialog.
        let (had_palette, had_settings) = (self.palette.take().is_some(), self.settings.is_some());
        self.settings
            .take_if(|_| !matches!(action, UiAction::LargerText | UiAction::SmallerText | UiAction::NextTheme));
        self.address = None;
        match action {
            UiAction::OpenUrl | UiAction::OpenRemote => {
                self.address = Some(AddressDialog::new(action == UiAction::OpenRemote))
            }
            UiAction::OpenClipboard => self.ask_for_clipboard(ctx),
            UiAction::ExportPdf | UiAction::ExportPlainPdf => {
                self.export_pdf(ctx, action == UiAction::ExportPdf, shared)
            }
            UiAction::EditSource
                if let Some(reason) = self.active_tab().and_then(|tab| tab.view.why_not_editable()) =>
            {
                self.say(reason)
            }
            UiAction::Open | UiAction::OpenFolder => self.choose_files(action == UiAction::OpenFolder, shared),
            UiAction::Palette if !had_palette => self.open_palette(shared),
            UiAction::Settings if !had_settings => self.settings = Some(SettingsSheet::new(shared)),
            UiAction::Agents => self.settings = Some(SettingsSheet::for_agents(shared)),
            UiAction::Palette | UiAction::Settings => {}
            UiAction::CopyNotes | UiAction::CopyNotesAsJson => {
                self.copy_notes(ctx, action == UiAction::CopyNotesAsJson)
            }
            UiAction::ExportNotes => self.export_notes(shared),
            UiAction::ToggleChanges => shared.change_settings(|settings| settings.hides_changes ^= true),
            UiAction::Welcome => drop(shared.submit(crate::welcome_request())),
            UiAction::Back | UiAction::Forward => self.retrace(action == UiAction::Forward, shared),
            UiAction::ToggleFiles | UiAction::ToggleOutline => {
                let (panels, is_outline) = (&mut self.panels, action == UiAction::ToggleOutline);
                (panels.shows_sidebar, panels.is_outline) =
                    (!panels.shows_sidebar || panels.is_outline != is_outline, is_outline);
                self.sidebar.refresh();
            }
            UiAction::CloseTab => match self.active {
                Some(document) => self.close_tab(document, shared),
                None => ctx.send_viewport_cmd(ViewportCommand::Close),
            },
            UiAction::NextTab => self.step_tab(1),
            UiAction::PreviousTab => self.step_tab(self.tabs.len().saturating_sub(1)),
            UiAction::CloseWindow => ctx.send_viewport_cmd(ViewportCommand::Close),
            UiAction::Quit | UiAction::NewWindow | UiAction::MoveTabToWindow => self.for_the_app.push(action),
            UiAction::ToggleNotes => self.panels.shows_notes ^= true,
            UiAction::NextTheme => {
                let next = if shared.theme.is_dark { ThemeChoice::Sepia } else { ThemeChoice::Dark };
                let next = if shared.settings().theme == ThemeChoice::Sepia { ThemeChoice::Light } else { next };
                shared.change_settings(|settings| settings.theme = next);
            }
            UiAction::LargerText => shared.change_settings(|settings| step_text(settings, true)),
            UiAction::SmallerText => shared.change_settings(|settings| step_text(settings, false)),
            UiAction::NormalText => shared.change_settings(|settings| settings.text_percent = 100),
            UiAction::Column(column) => shared.change_settings(|settings| settings.column = column),
            _ => {
                let needs_panel = [
                    UiAction::Note,
                    UiAction::Suggest,
                    UiAction::HoldNotes,
                    UiAction::Reply,
                    UiAction::NextNote,
                    UiAction::PreviousNote,
                    UiAction::ToggleList,
                ];
                self.panels.shows_notes |= needs_panel.contains(&action);
                if shared.settings().hides_changes && matches!(action, UiAction::NextChange | UiAction::PreviousChange)
                {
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
