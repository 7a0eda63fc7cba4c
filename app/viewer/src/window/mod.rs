//! A window: its tabs, its bar and its panels.

mod address;
mod appearance;
mod availability;
mod bar;
mod clipboard;
mod commands;
mod commit;
mod connect;
mod dialog;
mod export;
mod file_dialog;
mod frame;
mod import;
mod letters;
mod links;
mod lists;
mod menus;
mod messages;

mod name_search;
mod palette;
mod panels;
mod parts;
mod post;
mod pull_request;
mod search;
mod settings;
mod sidebar;
mod tabs;
mod trail;

use std::path::{Path, PathBuf};

use egui::{Align, Context, Event, Key, Layout, Modifiers, PointerButton, Rect, Ui};
use mindle_agents::Awaiting;
use mindle_library::DocumentId;
use mindle_session::{Error, Item, Outcome, Panels, Request, RequestId, SidebarPage, Snapshot, WindowState};
use mindle_typeset::media::Media;

use self::bar::Bar;
use self::clipboard::ClipboardWait;
use self::dialog::Dialog;
use self::file_dialog::PathDialog;
pub use self::frame::{SystemFrame, builder_of};
use self::lists::{ListIntent, Lists};
use self::messages::Messages;
use self::parts::{Part, Parts};
use self::sidebar::Sidebar;
use self::tabs::Tabs;
use self::trail::Trail;
use crate::actions::UiAction;
use crate::cards::is_picture;
use crate::desktop::MenuState;
use crate::intent::Intent;
use crate::shared::{Destination, FollowUp, Shared};
use crate::widgets::{bottom_bar, region};
use crate::worker::{Errand, Found};

pub const BAR_HEIGHT: f32 = 38.0;

pub struct Window {
    pub frame: SystemFrame,
    pub tabs: Tabs,
    pub messages: Messages,
    /// It was dragged to that point on the screen, which may be in another window.
    pub dropped_tab: Option<(DocumentId, egui::Pos2)>,
    panels: Panels,
    /// In the last frame.
    width: f32,
    sidebar: Sidebar,
    pub lists: Lists,
    trail: Trail,
    dialog: Option<Dialog>,
    parts: Parts,
    clipboard: ClipboardWait,
}

impl Window {
    /// With those of its tabs and folders that the session has open.
    pub fn new(state: &WindowState, shared: &Shared) -> Self {
        let Snapshot { folders: open, arriving, .. } = &shared.snapshot;
        let folders = state.all_folders().filter(|folder| open.contains(folder) || arriving.contains(folder));
        Self {
            frame: SystemFrame::new(state),
            tabs: Tabs::restored(state, shared),
            messages: Messages::default(),
            dropped_tab: None,
            panels: state.panels,
            width: 0.0,
            sidebar: Sidebar::new(folders.cloned().collect()),
            lists: Lists::default(),
            trail: Trail::default(),
            dialog: None,
            parts: Parts::default(),
            clipboard: ClipboardWait::default(),
        }
    }

    /// A window like this one and a little to the side of it.
    pub fn new_beside(&mut self, takes_tab: bool, shared: &Shared) -> Self {
        let position = self.frame.position.map(|[x, y]| [x + 28.0, y + 28.0]);
        self.new_at(position, takes_tab, shared)
    }

    pub fn new_at(&mut self, position: Option<[f32; 2]>, takes_tab: bool, shared: &Shared) -> Self {
        let state = WindowState { position, size: self.frame.size, panels: self.panels, ..WindowState::default() };
        let mut window = Self::new(&state, shared);
        if takes_tab && let Some(pane) = self.tabs.take_active() {
            window.tabs.add(pane);
        }
        window
    }

    pub fn state(&self) -> WindowState {
        // JSON cannot hold a name that is not UTF-8.
        let stored = |path: &PathBuf| path.to_str().map(PathBuf::from);
        let mut folders = self.sidebar.folders().iter().filter_map(stored);
        WindowState {
            tabs: self.tabs.paths().into_iter().filter_map(stored).collect(),
            active: self.tabs.path_in_front().and_then(stored),
            folder: folders.next(),
            more_folders: folders.collect(),
            position: self.frame.position,
            size: self.frame.size,
            panels: self.panels,
        }
    }

    pub fn close(mut self, shared: &Shared) {
        self.tabs.close_all(shared);
        for folder in self.sidebar.folders() {
            shared.submit(Request::CloseFolder(folder.clone()));
        }
    }

    /// `shared` still has the snapshot before this one.
    pub fn catch_up(&mut self, ctx: &Context, snapshot: &Snapshot, shared: &Shared) {
        let newest_unread = self.tabs.newest_unread();
        self.tabs.catch_up(ctx, snapshot, shared);
        self.sidebar.catch_up(snapshot);
        let is_new_here = |review: &Awaiting| {
            shared.snapshot.reviews.iter().all(|known| known.id != review.id) && self.tabs.at(&review.path).is_some()
        };
        if snapshot.reviews.iter().any(is_new_here) || self.tabs.newest_unread() > newest_unread {
            self.frame.ask_for_attention(ctx);
        }
    }

    pub fn has_folder(&self, folder: &Path) -> bool {
        self.sidebar.folders().iter().any(|known| known == folder)
    }

    pub fn show_folder(&mut self, folder: &Path) {
        self.close_list();
        self.sidebar.put_first(folder);
        self.panels.shows_sidebar = true;
        self.panels.set_side(SidebarPage::Files);
    }

    pub fn paths_changed(&mut self, paths: &[PathBuf]) {
        self.sidebar.paths_changed(paths);
    }

    /// With that item shown, or else the first.
    pub fn show_inbox(&mut self, item: Option<Item>) {
        self.panels.shows_inbox = true;
        self.lists.matches = None;
        self.lists.inbox.open(item);
    }

    pub fn go_to(&mut self, path: &Path, destination: Destination, shared: &Shared) {
        self.panels.shows_notes |= matches!(destination, Destination::Note(_));
        self.tabs.go_to(path, destination, shared);
    }

    /// A set has a sidebar of its own, which starts with its files.
    fn panels_now(&self) -> Panels {
        let mut panels = self.panels;
        if let Some((is_shown, side)) = self.tabs.front().filter(|pane| pane.set().is_some()).map(|pane| pane.sidebar) {
            panels.shows_sidebar = is_shown.unwrap_or(self.width >= panels::WIDTH_FOR_PANELS);
            panels.set_side(side);
        }
        panels
    }

    fn set_panels(&mut self, panels: Panels) {
        let (before, own) = (self.panels_now(), std::mem::replace(&mut self.panels, panels));
        if let Some(pane) = self.tabs.front_mut().filter(|pane| pane.set().is_some()) {
            let choice = Some(panels.shows_sidebar).filter(|&is_shown| is_shown != before.shows_sidebar);
            pane.sidebar = (choice.or(pane.sidebar.0), panels.side());
            self.panels.shows_sidebar = own.shows_sidebar;
            self.panels.set_side(own.side());
        }
    }

    fn has_list(&self) -> bool {
        self.panels.shows_inbox || self.lists.matches.is_some()
    }

    fn close_list(&mut self) {
        self.panels.shows_inbox = false;
        self.lists.matches = None;
        self.lists.previews.keep();
    }

    pub fn menu_state(&self, ui: &Ui, shared: &Shared) -> MenuState {
        availability::menu_state(self, ui, shared)
    }

    #[cfg(test)]
    pub fn why_not(&self, action: UiAction, shared: &Shared) -> Option<String> {
        availability::why_not(action, self, shared).map(Into::into)
    }

    pub fn follow_app_link(&mut self, link: mindle_sources::Link, shared: &Shared) {
        self.panels.shows_notes |= link.note.is_some();
        links::follow_app_link(link, &mut self.messages, shared);
    }

    pub fn follow_written_link(&mut self, text: &str, shared: &Shared) {
        match text.parse() {
            Ok(link) => self.follow_app_link(link, shared),
            Err(error) => self.messages.report(error.to_string()),
        }
    }

    pub fn ask_for_path(&mut self, errand: Errand) {
        self.dialog = Some(Dialog::Path(PathDialog::new(errand)));
    }

    pub fn offer_import(&mut self, found: Found) {
        self.dialog = Some(Dialog::Import(found.into()));
    }

    /// Nothing happens unless this window's dialog asked for it.
    pub fn transfer_ended(&mut self, request: RequestId, failure: Option<&Error>) {
        let Some(Dialog::Address(dialog)) = &mut self.dialog else { return };
        if !dialog.awaits(request) {
            return;
        }
        match failure {
            Some(error) => dialog.fail(error.to_string()),
            None => self.dialog = None,
        }
    }

    pub fn request_ended(
        &mut self,
        ctx: &Context,
        document: Option<DocumentId>,
        follow_up: Option<FollowUp>,
        result: Result<Outcome, Error>,
        shared: &Shared,
    ) {
        let (note, mut failure) = match result {
            Ok(outcome) => (outcome.note, None),
            Err(error) => (None, Some(error)),
        };
        let is_link = matches!(follow_up, Some(FollowUp::Arrive(_)));
        if let Some((follow_up, pane)) = follow_up.zip(self.tabs.get_mut(document)) {
            match follow_up {
                FollowUp::DraftSent(_, draft) => pane.draft_ended(ctx, draft, failure.take(), shared),
                FollowUp::Arrive(destination) => {
                    if let Some(problem) = pane.go_to(&pane.view().path.clone(), destination) {
                        self.messages.say(problem);
                    }
                }
                FollowUp::RevealNote(_) if let Some(note) = note => pane.go_to_note(note),
                _ => failure = pane.action_ended(failure),
            }
        }
        match failure {
            Some(error) if error.is_remark() || is_link => self.messages.say(error.to_string()),
            Some(error) => self.messages.report(error.to_string()),
            None => {}
        }
    }

    /// Returns the actions that concern more than this window. `chosen` were chosen outside it, as in a menu bar.
    pub fn show(&mut self, ui: &mut Ui, mut chosen: Vec<UiAction>, shared: &mut Shared) -> Vec<UiAction> {
        let mut for_the_app = Vec::new();
        self.width = ui.max_rect().width();
        chosen.extend(UiAction::pressed(ui));
        let is_for_parts = |action: &mut UiAction| matches!(action, UiAction::NextPart | UiAction::PreviousPart);
        let step = chosen.extract_if(.., is_for_parts).last();
        self.parts.begin_frame(ui, step.map(|action| action == UiAction::NextPart));
        chosen.extend(self.follow_plain_keys(ui, shared));
        let by_keys = chosen.into_iter().map(|action| unless_typing(ui, action)).collect();
        self.carry_out(ui, by_keys, shared, &mut for_the_app);
        let mut intents = self.follow_system(ui, shared);

        let whole = ui.max_rect();
        let (top, below) = whole.split_top_bottom_at_y(whole.top() + BAR_HEIGHT);
        let bar = Bar { window: self, panels: self.panels_now() };
        bar.show(&mut region(ui, "bar", top, Layout::top_down(Align::Min)), shared, &mut intents);

        self.show_panes(ui, below, shared, &mut intents);
        if let Some(dialog) = &mut self.dialog
            && !dialog.show(ui, shared, &mut intents)
        {
            self.dialog = None;
            ui.request_repaint();
        }

        intents.extend(shared.asked.take().into_iter().map(Intent::Act));
        self.carry_out(ui, intents, shared, &mut for_the_app);
        self.tabs.save_drafts(shared);
        if shared.follow_ups.borrow().values().any(|own| matches!(own, FollowUp::DraftSent(..))) {
            shared.keep_guessed_name();
        }
        let glimpsed = self.tabs.glimpse.as_ref().map(|pane| pane.name());
        self.frame.set_title(ui, glimpsed.or(self.tabs.front().map(|pane| pane.name())));
        for_the_app
    }

    fn show_panes(&mut self, ui: &mut Ui, area: Rect, shared: &Shared, intents: &mut Vec<Intent>) {
        if self.has_list() || self.panels_now().shows_sidebar {
            self.parts.enter(ui, Part::Sidebar);
        }
        let area = if self.has_list() {
            self.show_list(ui, area, shared, intents)
        } else {
            let mut panels = self.panels_now();
            let content = |ui: &mut Ui, side| intents.extend(self.sidebar.show(ui, side, &mut self.tabs, shared));
            let rest = panels::show_sidebar(ui, area, &mut panels, content);
            self.set_panels(panels);
            rest
        };
        let (area, bar) = match &mut self.tabs.glimpse {
            Some(pane) => (pane.show_bar(ui, area, shared), None),
            None => {
                self.tabs.front_mut().map_or((area, None), |pane| pane.make_room_for_bar(ui, area, shared, intents))
            }
        };
        // Below the page, so that the text stays where it is.
        let area = bottom_bar(ui, "notices", area, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            self.messages.show_strips(ui, shared);
            if let Some(pane) = self.tabs.front_mut() {
                intents.extend(crate::welcome::offer_to_connect(ui, pane.view(), shared));
                pane.show_notices(ui, shared, intents);
            }
        });
        self.messages.show_toast(ui, area);
        if let Some(pane) = &mut self.tabs.glimpse {
            return pane.show_page(&mut region(ui, "glimpse", area, Layout::top_down(Align::Min)), shared);
        }
        let Some(pane) = self.tabs.front_mut() else {
            return intents.extend(panels::show_nothing_open(ui, area, shared));
        };
        panels::show_review(ui, area, &mut self.panels, (pane, &mut self.parts), shared, intents);
        if let Some(bar) = bar {
            self.parts.enter(ui, Part::Bar);
            pane.show_bar(ui, bar, shared, intents);
        }
    }

    /// Returns the room that is left.
    fn show_list(&mut self, ui: &mut Ui, area: Rect, shared: &Shared, intents: &mut Vec<Intent>) -> Rect {
        let mut intent = None;
        let rest = panels::show_list(ui, area, |ui| intent = self.lists.show(ui, shared));
        if intent.is_some() {
            ui.request_repaint();
        }
        match intent {
            Some(ListIntent::Show(path, destination)) => {
                self.panels.shows_notes |= matches!(destination, Destination::Note(_));
                self.lists.previews.ask_for(path, destination);
            }
            Some(ListIntent::Reply) if !self.lists.previews.is_busy() => intents.push(Intent::Act(UiAction::Reply)),
            Some(ListIntent::Close) => self.close_list(),
            Some(ListIntent::Reply) | None => {}
        }
        self.lists.previews.follow(&mut self.tabs, shared);
        rest
    }

    /// Escape, digits and letters, while nothing is being typed. Returns the action of a letter.
    fn follow_plain_keys(&mut self, ui: &Ui, shared: &Shared) -> Option<UiAction> {
        if egui::Popup::is_any_open(ui) || ui.text_edit_focused() || self.dialog.is_some() {
            return None;
        }
        // By the character, since on some keyboards a digit takes Shift.
        let (typed, is_repeat) = ui.input_mut(|input| {
            let is_repeat = input.events.iter().any(|event| matches!(event, Event::Key { repeat: true, .. }));
            let is_plain = !input.modifiers.command && !input.modifiers.alt;
            let is_letter = |event: &mut Event| is_plain && matches!(event, Event::Text(text) if text != " ");
            let typed = input.events.extract_if(.., is_letter).last();
            (
                typed.and_then(|event| if let Event::Text(text) = event { text.parse::<char>().ok() } else { None }),
                is_repeat,
            )
        });
        // Whoever has turned editing on means a letter as a letter.
        let typed = typed.filter(|_| self.tabs.front().is_none_or(|pane| !pane.page.is_editing));
        let action = typed.and_then(UiAction::of_letter).filter(|action| !is_repeat || action.only_steps());
        let Some(pane) = self.tabs.front_mut().filter(|_| !self.lists.previews.is_busy()) else { return action };
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            pane.escape();
        }
        if let Some(index) = typed.filter(|_| !is_repeat).and_then(|digit| digit.to_digit(10)?.checked_sub(1)) {
            pane.choose_answer(index as usize, shared);
        }
        action
    }

    fn follow_system(&mut self, ui: &Ui, shared: &Shared) -> Vec<Intent> {
        self.frame.follow(ui);
        // What another program has changed matters when the person comes back from it.
        if ui.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            Media::of(ui).check_files(ui);
            shared.submit(Request::Refresh);
            self.sidebar.refresh();
        }
        let is_typing = ui.text_edit_focused();
        let mut intents = Vec::from_iter(self.clipboard.receive(ui, shared));
        ui.input(|input| {
            // A note that is being typed takes pictures itself.
            for file in input.raw.dropped_files.iter().filter(|file| !(is_typing && is_picture(file.path()))) {
                match self.tabs.front().filter(|pane| pane.set().is_none() && input.raw.dropped_files.len() == 1) {
                    Some(pane) => import::take_dropped(pane.view(), file.path().to_owned(), shared),
                    None => intents.push(Intent::Open(file.path().to_owned())),
                }
            }
            for (button, action) in
                [(PointerButton::Extra1, UiAction::Back), (PointerButton::Extra2, UiAction::Forward)]
            {
                if input.pointer.button_pressed(button) {
                    intents.push(Intent::Act(action));
                }
            }
        });
        intents
    }
}

/// A verdict can be given from its own message. From any other field it would leave what is typed there unsent.
fn unless_typing(ctx: &Context, action: UiAction) -> Intent {
    let is_verdict = matches!(action, UiAction::Approve | UiAction::RequestChanges);
    let is_in_message = ctx.memory(|memory| memory.has_focus(crate::panes::verdict::message_field()));
    if ctx.text_edit_focused() && (action.settles_text() || (is_verdict && !is_in_message)) {
        return Intent::say("Finish what you are typing first, or put it away with Esc.");
    }
    Intent::Act(action)
}
