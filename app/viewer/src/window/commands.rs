//! Carries out what a window's parts and keys ask for, each by handing it to the part that does it.

use egui::{Context, ViewportCommand};
use mindle_exchange::Format;
use mindle_library::FileView;
use mindle_notes::Showing;
use mindle_session::{Request, Side};

use super::address::AddressDialog;
use super::dialog::Dialog;
use super::links::{self, Link};
use super::lists::MatchList;
use super::palette::Palette;
use super::settings::SettingsSheet;
use super::{Tab, Window, appearance, export, file_dialog, import, panels};
use crate::actions::UiAction;
use crate::help;
use crate::intent::Intent;
use crate::shared::{Destination, FollowUp, Shared, folder_for_dialogs, link_to};
use crate::welcome::welcome_request;
use crate::worker::{Errand, Kind, Report, Worker};

impl Window {
    pub(super) fn carry_out(
        &mut self,
        ctx: &Context,
        intents: Vec<Intent>,
        shared: &mut Shared,
        for_the_app: &mut Vec<UiAction>,
    ) {
        for intent in intents {
            if let Intent::Act(action @ (UiAction::Quit | UiAction::NewWindow | UiAction::MoveTabToWindow)) = intent {
                for_the_app.push(action);
            } else {
                self.follow_intent(ctx, intent, shared);
            }
            ctx.request_repaint();
        }
    }

    fn follow_intent(&mut self, ctx: &Context, intent: Intent, shared: &mut Shared) {
        match intent {
            Intent::Act(action) => self.perform(ctx, action, shared),
            Intent::ShowTab(document) => self.tabs.activate(document),
            Intent::CloseTab(document) => self.tabs.close(document, shared),
            Intent::Open(path) => shared.open(path),
            Intent::Visit(path) => {
                self.trail.leave(self.tabs.active());
                shared.open(path);
            }
            Intent::GoTo(path, destination) => {
                self.trail.leave(self.tabs.active());
                self.panels.shows_notes |= matches!(destination, Destination::Note(_));
                self.tabs.go_to(&path, destination, shared);
            }
            Intent::FindInProject(query) => self.lists.matches = Some(MatchList::new(query, shared)),
            Intent::CloseFolder(folder) => {
                shared.submit(Request::CloseFolder(folder));
            }
            Intent::GoToHeading(block) => {
                self.trail.leave(self.tabs.active());
                if let Some(pane) = self.tabs.active_mut() {
                    pane.history.past = None;
                    pane.reading.page.go_to_block(block);
                }
            }
            Intent::GoToPaper(target) => {
                self.trail.leave(self.tabs.active());
                if let Some(pane) = self.tabs.active_mut() {
                    pane.history.past = None;
                    pane.reading.page.go_to_paper(target.page, target.top.unwrap_or(0.0));
                }
            }
            Intent::FollowLink(link) => {
                if let Some(view) = self.tabs.active().map(|pane| pane.view().clone()) {
                    self.follow_link(ctx, &view, &link, shared);
                }
            }
            Intent::FollowLinkOf(view, link) => self.follow_link(ctx, &view, &link, shared),
            Intent::Connect(origin) => self.dialog = Some(Dialog::Address(AddressDialog::connecting(&origin, shared))),
            Intent::MoveTab(document, index) => self.tabs.move_to(document, index),
            Intent::DropTab(document, point) => self.dropped_tab = Some((document, point)),
            Intent::ShowNotes => self.panels.shows_notes = true,
            Intent::Say(text) => self.messages.say(text),
        }
    }

    fn perform(&mut self, ctx: &Context, action: UiAction, shared: &mut Shared) {
        if appearance::perform(action, self.tabs.active_mut(), shared) {
            return;
        }
        // Whatever is asked for next takes the place of an open dialog.
        let closed = self.dialog.take();
        match action {
            UiAction::Palette if matches!(closed, Some(Dialog::Palette(_))) => {}
            UiAction::Palette => {
                let palette = Palette::new(self.tabs.active().map(|pane| pane.view()), shared);
                self.dialog = Some(Dialog::Palette(palette.into()));
            }
            UiAction::GoToPage => match self.tabs.active().and_then(|pane| pane.view().pdf.clone()) {
                Some(pdf) => self.dialog = Some(Dialog::Palette(Palette::for_pages(pdf, shared).into())),
                None => self.messages.say("Only a PDF has pages."),
            },
            UiAction::Inbox if self.panels.shows_inbox && self.lists.matches.is_none() => self.close_list(),
            UiAction::Inbox => self.show_inbox(None),
            UiAction::FindInProject => self.lists.matches = Some(MatchList::new(String::new(), shared)),
            UiAction::CompactList => shared.change_settings(|settings| settings.has_compact_list ^= true),
            UiAction::ToggleFiles | UiAction::ToggleOutline | UiAction::ToggleHistory if self.has_list() => {
                self.close_list();
                self.panels.shows_sidebar = false;
                self.perform(ctx, action, shared);
            }
            UiAction::Settings if matches!(closed, Some(Dialog::Settings(_))) => {}
            UiAction::Settings => self.dialog = Some(Dialog::Settings(SettingsSheet::new(shared))),
            UiAction::Connect => self.dialog = Some(Dialog::Connect(super::connect::ConnectDialog::new(shared))),
            UiAction::Agents => self.dialog = Some(Dialog::Settings(SettingsSheet::for_agents(shared))),
            UiAction::OpenUrl => self.dialog = Some(Dialog::Address(AddressDialog::new(false))),
            UiAction::OpenRemote => self.dialog = Some(Dialog::Address(AddressDialog::new(true))),
            UiAction::OpenClipboard => self.clipboard.ask(ctx),
            UiAction::Open | UiAction::OpenFolder => self.choose_files(action == UiAction::OpenFolder, shared),
            UiAction::Welcome => {
                shared.submit(welcome_request());
            }
            UiAction::Help | UiAction::ShowKeys => {
                shared.submit(help::request(if action == UiAction::Help { help::CONTENTS } else { "keys.md" }));
            }
            UiAction::InstallCommands => {
                let desktop = shared.desktop.clone();
                shared.worker.apart(move |worker| {
                    worker.report(desktop.install_commands().map_or_else(Report::Failed, Report::Said));
                });
            }
            UiAction::RevealFile if let Some(tab) = self.tabs.front() => shared.reveal(tab.view().path.clone()),
            UiAction::CopyLink if let Some(tab) = self.tabs.front() => {
                ctx.copy_text(link_to(tab.view()).to_string());
                self.messages.say("The link is on the clipboard.");
            }
            UiAction::ShowLog => {
                shared.submit(Request::OpenLog);
            }
            UiAction::Back => self.trail.go_back(self.tabs.active(), shared),
            UiAction::Forward => self.trail.go_forward(self.tabs.active(), shared),
            UiAction::ReviewChanges => self.review_changes(shared),
            UiAction::ToggleFiles | UiAction::ToggleOutline | UiAction::ToggleHistory
                if let Some(Tab::Set(pane)) = self.tabs.front_mut() =>
            {
                pane.list_choice = Some(!panels::shows_list(pane, ctx.content_rect().width()));
            }
            UiAction::ToggleFiles => self.toggle_sidebar(Side::Files),
            UiAction::ToggleOutline => self.toggle_sidebar(Side::Outline),
            UiAction::ToggleHistory => self.toggle_sidebar(Side::History),
            UiAction::ToggleNotes => self.panels.shows_notes = !self.panels.shows_notes,
            UiAction::NextTab => self.tabs.step(true),
            UiAction::PreviousTab => self.tabs.step(false),
            UiAction::CloseTab if let Some(document) = self.tabs.active_id() => self.tabs.close(document, shared),
            UiAction::CloseTab if self.tabs.glimpse.is_some() => self.messages.say("It can be closed once it is open."),
            UiAction::CloseTab | UiAction::CloseWindow => ctx.send_viewport_cmd(ViewportCommand::Close),
            UiAction::CloseFolder => self.close_first_folder(shared),
            _ => self.perform_on_document(ctx, action, shared),
        }
    }

    fn perform_on_document(&mut self, ctx: &Context, action: UiAction, shared: &mut Shared) {
        use UiAction::*;
        let Some(tab) = self.tabs.front_mut() else { return };
        if matches!(
            action,
            Note | NoteOnFile | NoteOnSet | Suggest | HoldNotes | Reply | NextNote | PreviousNote | ToggleList
        ) {
            self.panels.shows_notes = true;
        }
        let pane = match tab {
            Tab::Document(pane) => pane,
            Tab::Set(pane) => {
                if let Some(intent) = pane.perform(ctx, action, shared) {
                    self.follow_intent(ctx, intent, shared);
                }
                return;
            }
        };
        if matches!(action, NextChange | PreviousChange | FirstChange) && shared.settings().hides_changes {
            shared.change_settings(|settings| settings.hides_changes = false);
        }
        let intent = match action {
            CopyNotes | CopyNotesAsJson => Some(export::copy_notes(ctx, pane.view(), action == CopyNotesAsJson)),
            ExportPlainPdf | ExportDocx | ExportHtml if pane.view().pdf.is_some() => {
                Some(Intent::say(mindle_exchange::ONLY_AS_PDF))
            }
            ExportPdf | ExportPlainPdf | ExportDocx | ExportHtml => {
                let (format, showing) = match action {
                    ExportDocx => (Format::Docx, Some(Showing::All)),
                    ExportHtml => (Format::Html, Some(Showing::All)),
                    ExportPdf => (Format::Pdf, Some(Showing::Open)),
                    _ => (Format::Pdf, None),
                };
                export::save_document(ctx, pane.view().clone(), format, showing, shared);
                None
            }
            ImportComments => {
                import::choose(pane.view().clone(), shared);
                None
            }
            ExportNotes => {
                export::save_notes(pane.view().clone(), shared);
                None
            }
            _ => pane.perform(ctx, action, shared),
        };
        if let Some(intent) = intent {
            self.follow_intent(ctx, intent, shared);
        }
    }

    fn follow_link(&mut self, ctx: &Context, view: &FileView, link: &str, shared: &mut Shared) {
        let link = &mindle_typeset::links::with_line_as_fragment(link);
        match Link::of(view, link) {
            Link::Outside(url) => ctx.open_url(egui::OpenUrl::new_tab(url)),
            Link::OnHost(origin) => self.follow_intent(ctx, Intent::Connect(origin), shared),
            Link::ToMindle => self.follow_written_link(link, shared),
            Link::Refused => self.messages.say("Mindle opens only files, web links and mail links."),
            Link::Within(destination) if let Some(pane) = self.tabs.active_mut() => {
                self.trail.leave(Some(pane));
                links::arrive(pane, &destination, &mut self.messages);
            }
            Link::Within(destination) => {
                shared.submit_then(Request::OpenFile(view.path.clone()), FollowUp::Arrive(destination));
            }
            Link::File => {
                self.trail.leave(self.tabs.active());
                links::open_file(view, link, shared);
            }
        }
    }

    /// Of the repository that the tab in front is in, or else of the window's folder.
    fn review_changes(&mut self, shared: &Shared) {
        let view = self.tabs.front().map(Tab::view).filter(|view| !view.is_copy);
        match view.map(|view| &view.path).or(self.sidebar.folders().first()) {
            Some(path) => {
                shared.submit(Request::OpenChanges(path.clone()));
            }
            None => self.messages.say("Open a folder, or a file in it, first."),
        }
    }

    fn toggle_sidebar(&mut self, side: Side) {
        self.panels.shows_sidebar = !self.panels.shows_sidebar || self.panels.side() != side;
        self.panels.set_side(side);
        self.sidebar.refresh();
    }

    fn close_first_folder(&mut self, shared: &Shared) {
        let Some(folder) = self.sidebar.folders().first() else {
            self.messages.say("No folder is open in this window.");
            return;
        };
        shared.submit(Request::CloseFolder(folder.clone()));
    }

    fn choose_files(&self, is_folder: bool, shared: &Shared) {
        let folder = self.tabs.active().and_then(|pane| folder_for_dialogs(pane.view()));
        let kind = if is_folder { Kind::OpenFolders } else { Kind::OpenFiles };
        let open = |path, worker: &Worker| worker.report(Report::Submit(Request::Open(path).into(), None));
        file_dialog::ask(Errand::new(kind, folder, open), &shared.worker);
    }
}
