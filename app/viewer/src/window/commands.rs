//! Carries out what a window's parts and keys ask for, each by handing it to the part that does it.

use std::path::PathBuf;

use egui::{Context, ViewportCommand};
use mindle_exchange::Format;
use mindle_library::FileView;
use mindle_notes::Showing;
use mindle_session::{Panels, Request, SidebarPage};

use super::address::AddressDialog;
use super::commit::CommitDialog;
use super::dialog::Dialog;
use super::links::{self, Link};
use super::palette::{LIKELY, Palette};
use super::post::PostDialog;
use super::pull_request::{self, PullRequestDialog};
use super::settings::SettingsSheet;
use super::{Window, appearance, availability, export, file_dialog, import};
use crate::actions::UiAction;
use crate::help;
use crate::intent::Intent;
use crate::shared::{Destination, Shared, folder_for_dialogs, link_to};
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
            if let Intent::Act(action) = intent
                && let Some(reason) = availability::why_not(action, self, shared)
            {
                self.messages.say(reason.into_owned());
            } else if let Intent::Act(action @ (UiAction::Quit | UiAction::NewWindow | UiAction::MoveTabToWindow)) =
                intent
            {
                for_the_app.push(action);
            } else {
                self.follow_intent(ctx, intent, shared);
            }
            ctx.request_repaint();
        }
    }

    pub fn follow_intent(&mut self, ctx: &Context, intent: Intent, shared: &mut Shared) {
        match intent {
            Intent::Act(action) => self.perform(ctx, action, shared),
            Intent::ShowTab(document) => self.tabs.activate(document),
            Intent::CloseTab(document) => self.tabs.close(document, shared),
            Intent::Open(path) if self.tabs.front().is_some_and(|pane| pane.view().path != path && pane.has(&path)) => {
                self.follow_intent(ctx, Intent::GoTo(path, Destination::Fragment(None)), shared);
            }
            Intent::Open(path) => shared.open(path),
            Intent::Visit(path) => {
                self.trail.leave(self.tabs.front());
                shared.open(path);
            }
            Intent::GoTo(path, destination) => {
                self.trail.leave(self.tabs.front());
                self.go_to(&path, destination, shared);
            }
            Intent::FindInProject(query) => self.lists.find(query, shared),
            Intent::ShowName(name) => {
                self.trail.leave(self.tabs.front());
                self.lists.show_name(ctx, name, self.tabs.front(), shared);
            }
            Intent::CloseFolder(folder) => {
                shared.submit(Request::CloseFolder(folder));
            }
            Intent::FollowLink(view, link) => self.follow_link(ctx, &view, &link, shared),
            Intent::Connect(origin) => self.dialog = Some(Dialog::Address(AddressDialog::connecting(&origin, shared))),
            Intent::MoveTab(document, index) => self.tabs.move_to(document, index),
            Intent::DropTab(document, point) => self.dropped_tab = Some((document, point)),
            Intent::ShowNotes => self.panels.shows_notes = true,
            Intent::Say(text) => self.messages.say(text),
        }
    }

    fn perform(&mut self, ctx: &Context, action: UiAction, shared: &mut Shared) {
        if appearance::perform(action, self.tabs.front_mut(), shared) {
            return;
        }
        // Whatever is asked for next takes the place of an open dialog.
        let closed = self.dialog.take();
        match action {
            UiAction::Palette if matches!(closed, Some(Dialog::Palette(_))) => {}
            UiAction::Palette => {
                let possible: Vec<_> =
                    LIKELY.into_iter().filter(|&own| availability::why_not(own, self, shared).is_none()).collect();
                let palette = Palette::new(self.tabs.front().and_then(|pane| pane.file_view()), &possible, shared);
                self.dialog = Some(Dialog::Palette(palette.into()));
            }
            UiAction::GoToPage if let Some(pane) = self.tabs.front() => {
                self.dialog = Some(Dialog::Palette(Palette::for_pages(pane.view(), shared).into()));
            }
            UiAction::Inbox if self.panels.shows_inbox && self.lists.matches.is_none() => self.close_list(),
            UiAction::Inbox => self.show_inbox(None),
            UiAction::FindInProject => self.lists.find(String::new(), shared),
            UiAction::CompactList => shared.change_settings(|settings| settings.has_compact_list ^= true),
            UiAction::ToggleFiles | UiAction::ToggleOutline | UiAction::ToggleHistory if self.has_list() => {
                self.close_list();
                self.set_panels(Panels { shows_sidebar: false, ..self.panels_now() });
                self.perform(ctx, action, shared);
            }
            UiAction::Settings if matches!(closed, Some(Dialog::Settings(_))) => {}
            UiAction::Settings => self.dialog = Some(Dialog::Settings(SettingsSheet::new(shared))),
            UiAction::Connect => self.dialog = Some(Dialog::Connect(super::connect::ConnectDialog::new(shared))),
            UiAction::Agents => self.dialog = Some(Dialog::Settings(SettingsSheet::for_agents(shared))),
            UiAction::OpenUrl => self.dialog = Some(Dialog::Address(AddressDialog::new(false))),
            UiAction::OpenRemote => self.dialog = Some(Dialog::Address(AddressDialog::new(true))),
            UiAction::OpenPullRequest => {
                self.dialog = Some(Dialog::PullRequest(PullRequestDialog::new(self.path_at_hand().cloned())));
            }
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
            UiAction::Back => self.trail.go_back(self.tabs.front(), shared),
            UiAction::Forward => self.trail.go_forward(self.tabs.front(), shared),
            UiAction::ReviewChanges => self.review_changes(shared),
            UiAction::ToggleFiles => self.toggle_sidebar(SidebarPage::Files),
            UiAction::ToggleOutline => self.toggle_sidebar(SidebarPage::Outline),
            UiAction::ToggleHistory => self.toggle_sidebar(SidebarPage::History),
            UiAction::ToggleNotes => self.toggle_notes(ctx),
            UiAction::ShowLetters => self.dialog = Some(Dialog::Letters),
            UiAction::NextTab => self.tabs.step(true),
            UiAction::PreviousTab => self.tabs.step(false),
            UiAction::CloseTab if let Some(document) = self.tabs.active_id() => self.tabs.close(document, shared),
            UiAction::CloseTab if self.tabs.glimpse.is_some() => self.messages.say("It can be closed once it is open."),
            UiAction::CloseTab | UiAction::CloseWindow => ctx.send_viewport_cmd(ViewportCommand::Close),
            UiAction::CloseFolder if let Some(folder) = self.sidebar.folders().first() => {
                shared.submit(Request::CloseFolder(folder.clone()));
            }
            _ => self.perform_on_review(ctx, action, shared),
        }
    }

    fn perform_on_review(&mut self, ctx: &Context, action: UiAction, shared: &mut Shared) {
        use UiAction::*;
        let Some(pane) = self.tabs.front_mut() else { return };
        if matches!(
            action,
            Note | Preset(_)
                | NoteOnFile
                | NoteOnSet
                | Suggest
                | HoldNotes
                | Reply
                | NextNote
                | PreviousNote
                | ToggleList
        ) {
            self.panels.shows_notes = true;
        }
        pane.notes.is_wanted_empty |= action == HoldNotes;
        if matches!(action, NextChange | PreviousChange | FirstChange)
            && pane.set().is_none()
            && shared.settings().hides_changes
        {
            shared.change_settings(|settings| settings.hides_changes = false);
        }
        let intent = match action {
            CopyNotes | CopyNotesAsJson => Some(export::copy_notes(ctx, &pane.review, action == CopyNotesAsJson)),
            ExportPdf | ExportPlainPdf | ExportDocx | ExportHtml => {
                let (format, showing) = match action {
                    ExportDocx => (Format::Docx, Some(Showing::Open)),
                    ExportHtml => (Format::Html, Some(Showing::Open)),
                    ExportPdf => (Format::Pdf, Some(Showing::Open)),
                    _ => (Format::Pdf, None),
                };
                export::save_document(ctx, pane.review.clone(), format, showing, shared);
                None
            }
            ImportComments if let Some(view) = pane.file_view() => {
                import::choose(view.clone(), shared);
                None
            }
            Commit if let Some(set) = shared.session.set_in(pane.id()) => {
                self.dialog = Some(Dialog::Commit(CommitDialog::new(set, pane.agents_account(shared), shared).into()));
                None
            }
            PullThreads => {
                pull_request::pull(pane.view().path.clone(), shared);
                Some(Intent::say("Asking GitHub…"))
            }
            PostReview => {
                self.dialog = Some(Dialog::Post(PostDialog::new(pane.view().path.clone(), shared).into()));
                None
            }
            ExportNotes => {
                export::save_notes(pane.review.clone(), shared);
                None
            }
            _ => pane.perform(ctx, action, shared),
        };
        self.carry_out(ctx, Vec::from_iter(intent), shared, &mut Vec::new());
    }

    fn follow_link(&mut self, ctx: &Context, view: &FileView, link: &str, shared: &mut Shared) {
        let link = &mindle_typeset::links::with_line_as_fragment(link);
        match Link::of(view, link) {
            Link::Outside(url) => ctx.open_url(egui::OpenUrl::new_tab(url)),
            Link::OnHost(origin) => self.follow_intent(ctx, Intent::Connect(origin), shared),
            Link::ToMindle => self.follow_written_link(link, shared),
            Link::Refused => self.messages.say("Mindle opens only files, web links and mail links."),
            Link::Within(destination) => self.follow_intent(ctx, Intent::GoTo(view.path.clone(), destination), shared),
            Link::File => {
                self.trail.leave(self.tabs.front());
                links::open_file(view, link, shared);
            }
        }
    }

    /// That of the tab in front, or else the window's folder.
    fn path_at_hand(&self) -> Option<&PathBuf> {
        let view = self.tabs.front().map(|pane| pane.view()).filter(|view| !view.is_copy);
        view.map(|view| &view.path).or(self.sidebar.folders().first())
    }

    fn review_changes(&mut self, shared: &Shared) {
        if let Some(path) = self.path_at_hand() {
            shared.submit(Request::OpenChanges(path.clone()));
        }
    }

    /// A window with no room for a margin has the list in its place.
    fn toggle_notes(&mut self, ctx: &Context) {
        let Some(pane) = self.tabs.front_mut() else { return self.panels.shows_notes ^= true };
        if super::panels::is_narrow(ctx) {
            self.panels.shows_notes = true;
            return pane.notes.toggle_list(&mut pane.page.files);
        }
        self.panels.shows_notes = !self.panels.shows_notes || pane.has_no_notes();
        pane.notes.is_wanted_empty = self.panels.shows_notes;
    }

    fn toggle_sidebar(&mut self, side: SidebarPage) {
        let mut panels = self.panels_now();
        panels.shows_sidebar = !panels.shows_sidebar || panels.side() != side;
        panels.set_side(side);
        self.set_panels(panels);
        self.sidebar.refresh();
    }

    fn choose_files(&self, is_folder: bool, shared: &Shared) {
        let folder = self.tabs.front().and_then(|pane| folder_for_dialogs(pane.view()));
        let kind = if is_folder { Kind::OpenFolders } else { Kind::OpenFiles };
        let open = |path, worker: &Worker| worker.report(Report::Submit(Request::Open(path).into(), None));
        file_dialog::ask(Errand::new(kind, folder, open), &shared.worker);
    }
}
