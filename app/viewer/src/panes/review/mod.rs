//! A tab: the review of one file or of a folder's changes, with its page, its notes and its verdict.

mod answers;
pub mod approval;
mod availability;
mod bar;
mod card_places;
mod change_bar;
mod commands;
mod destinations;
mod file_commands;
mod history;
mod list;
mod notes_panel;
mod reason;
mod scope;
pub mod set_notices;
mod taking_back;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Context, Layout, Ui, vec2};

use mindle_document::VersionId;
use mindle_library::{DocumentId, FileView, Purpose};
use mindle_review::{Listing, ReviewAction, ReviewView, SetView};
use mindle_session::{Error, Request, SidebarPage, Snapshot, Visit};
use mindle_sidecar::Id;
use mindle_typeset::media::Media;

use self::history::History;
use self::notes_panel::NotesPanel;
use self::scope::ScopeBar;
use super::file::seen::Seen;
use super::file::style::has_room_for_two_columns;
use super::notes::{Attention, HEADER_HEIGHT, NotesIntent};
use super::notices::Notices;
use super::page::Page;
use super::page::files::{Noted, Reload};
use super::verdict::Verdict;
use crate::cards::next_suggestion;
use crate::intent::Intent;
use crate::shared::{Destination, Line, Shared};
use crate::widgets::{empty_state, region};

const NAMES_IN_A_SENTENCE: usize = 3;

pub struct ReviewPane {
    pub review: Arc<ReviewView>,
    pub page: Page,
    pub notes: NotesPanel,
    pub history: History,
    /// A set's own sidebar: whether it is shown, if the person has chosen, and what it holds.
    pub sidebar: (Option<bool>, SidebarPage),
    /// When it came to the front without the person's asking.
    pub came_forward_at: Option<f64>,
    list: list::FileList,
    scope: ScopeBar,
    verdict: Verdict,
    /// The message of the request that the last verdict from here has answered.
    answered_request: String,
    notices: Notices,
    /// A place in a file that is being loaded.
    awaited: Option<(PathBuf, Destination)>,
    /// The fact that the person has gone to, whose words a note there starts with.
    fact: Option<(PathBuf, Line)>,
    /// A set's list of files, as the person has had it in front of them.
    listing: Option<Seen<Arc<Listing>>>,
    /// The files of a set that the session was last asked to load.
    wanted: BTreeSet<PathBuf>,
    /// The text of a file that the person last had in front of them.
    pub seen: Option<VersionId>,
}

impl ReviewPane {
    pub fn new(review: Arc<ReviewView>, shared: &Shared) -> Self {
        let mut page = Page::new(review.files(), review.set.as_ref(), shared);
        let visit = shared.layout.visits.iter().find(|visit| visit.path == review.path);
        let mut awaited = None;
        if let Some(visit) = visit {
            page.size.own_percent = visit.text_percent;
            page.overview.dismissed_facts = visit.dismissed_facts.clone();
            page.files.resume(visit, &shared.me());
            match &visit.file {
                None => page.return_to(0, visit.bookmark.as_ref()),
                Some(file)
                    if let Some(index) = page.files.index_of(file).filter(|&at| at > 0 || visit.bookmark.is_some()) =>
                {
                    page.go_to(index, super::page::Aim::Top);
                    awaited = visit
                        .bookmark
                        .clone()
                        .map(|place| (file.clone(), Destination::Bookmark(file.clone(), Some(place))));
                }
                Some(_) => {}
            }
        }
        Self {
            notes: NotesPanel::new(&page.files),
            page,
            history: History::default(),
            answered_request: String::new(),
            sidebar: (None, SidebarPage::Files),
            came_forward_at: None,
            list: list::FileList::default(),
            scope: ScopeBar::default(),
            verdict: Verdict::with_message(visit.map(|visit| visit.verdict_message.clone()).unwrap_or_default()),
            notices: Notices::default(),
            awaited,
            fact: None,
            listing: review.set.as_ref().map(|set| Seen::new(set.listing.clone())),
            wanted: BTreeSet::new(),
            seen: visit.and_then(|visit| visit.seen),
            review,
        }
    }

    pub fn id(&self) -> DocumentId {
        self.review.id
    }

    /// Its file, or its folder as a document.
    pub fn view(&self) -> &Arc<FileView> {
        &self.review.subject
    }

    pub fn set(&self) -> Option<&Arc<SetView>> {
        self.review.set.as_ref()
    }

    /// Of the file that keys act on.
    pub fn file_view(&self) -> Option<&Arc<FileView>> {
        self.page.file()?.view()
    }

    pub fn name(&self) -> String {
        self.set().map_or_else(|| self.review.name(), |set| format!("Changes in {}", set.name))
    }

    /// What is remembered of it when it is not open.
    pub fn visit(&self) -> Visit {
        let files = &self.page.files;
        // JSON cannot hold a name that is not UTF-8.
        let top = || self.page.top_path().to_str().map(PathBuf::from).unwrap_or_default();
        Visit {
            path: self.review.path.clone(),
            file: self.set().map(|_| top()),
            bookmark: self.page.bookmark(),
            unread: self.news().flat_map(|attention| &attention.unread).copied().collect(),
            seen_until: files.seen_until(),
            seen: self.seen,
            text_percent: self.page.size.own_percent,
            dismissed_facts: self.page.overview.dismissed_facts.clone(),
            verdict_message: self.verdict.message.clone(),
        }
    }

    /// The files in view whose text on disk is viewed, or has had all its changes on screen.
    pub fn read_in_set(&self) -> Vec<(PathBuf, VersionId)> {
        let in_view =
            self.page.scroll.slots.chunk_by(|one, next| one.key.0 == next.key.0).filter(|_| self.set().is_some());
        let files = in_view.filter_map(|slots| self.page.files.all.get(slots[0].key.0));
        let read = files.filter(|file| file.row.is_in_file() && !file.is_unshown(false));
        read.filter_map(|file| file.row.view()).map(|view| (view.path.clone(), view.document.version())).collect()
    }

    /// Of each of its files that has notes which are unread.
    pub fn news(&self) -> impl Iterator<Item = &Attention> {
        self.page.files.notes().map(|notes| &notes.attention).filter(|attention| !attention.unread.is_empty())
    }

    pub fn has_drafts(&self) -> bool {
        self.page.files.notes().any(|notes| notes.cards.drafts.iter().next().is_some())
    }

    /// Whether the notes panel would have nothing in it.
    pub fn has_no_notes(&self) -> bool {
        let mut drafts = self.page.files.notes().flat_map(|notes| notes.cards.drafts.iter());
        self.page.files.views().all(|view| view.notes().len() == 0)
            && drafts.all(|entry| matches!(entry.draft.purpose, Purpose::Source { .. }))
            && !self.notes.is_list
            && !self.notes.is_wanted_empty
    }

    /// Returns whether the session still has it. `shared` still has the snapshot before this one.
    pub fn catch_up(&mut self, ctx: &Context, snapshot: &Snapshot, shared: &Shared) -> bool {
        let Some(review) = snapshot.tabs.iter().find(|review| review.id == self.id()) else { return false };
        let old = std::mem::replace(&mut self.review, review.clone());
        if !Arc::ptr_eq(&old, review) {
            self.notices.catch_up(&old, review);
            if review.set.is_none() && review.verdict_count() > old.verdict_count() {
                self.verdict.take_given(Some(review.document.version()));
                self.page.files.forget_what_was_shown();
            } else if !Arc::ptr_eq(&old.document, &review.document) {
                self.verdict.stop_asking();
            }
            for reload in self.page.catch_up(review.files(), review.set.as_ref(), &shared.me()) {
                self.follow_reload(ctx, &reload, shared);
            }
            self.notes.apply_to(&mut self.page.files);
        }
        let Some(((old, set), listing)) = old.set.as_ref().zip(review.set.as_ref()).zip(self.listing.as_mut()) else {
            return true;
        };
        if !Arc::ptr_eq(&old.listing, &set.listing) && !old.listing.is_like(&set.listing) {
            listing.replace(set.listing.clone());
            self.verdict.stop_asking();
        }
        if set.rounds.len() > old.rounds.len() && set.review == old.review {
            self.verdict.take_given(None);
            for Noted { notes, .. } in self.page.files.noted() {
                notes.attention.read_all();
            }
        }
        // What an agent did before it asked is what it asks about, and no surprise.
        let mut requests = snapshot.reviews.iter().filter(|request| request.path == review.path);
        if requests.any(|request| shared.snapshot.reviews.iter().all(|known| known.id != request.id)) {
            self.page.files.take_as_seen();
        }
        true
    }

    fn follow_reload(&mut self, ctx: &Context, Reload { index, old, .. }: &Reload, shared: &Shared) {
        let Some(new) = self.page.files.all[*index].view().cloned() else { return };
        if !Arc::ptr_eq(&old.document, &new.document) {
            Media::of(ctx).check_files(ctx);
        }
        if new.changes().is_none() && self.set().is_none() {
            self.page.leave_changes();
        }
        if let Some(next) = next_suggestion(old, &new, &shared.me()) {
            self.go_to_note(next);
        }
    }

    /// Returns the error, unless the pane shows it.
    pub fn action_ended(&mut self, failure: Option<Error>) -> Option<Error> {
        self.page.cursor.dealt_with.take_if(|_| failure.is_some());
        self.notices.action_ended(failure)
    }

    /// A draft that was refused gets the keyboard back, so that Return sends it again.
    pub fn draft_ended(&mut self, ctx: &Context, id: Id, failure: Option<Error>, shared: &Shared) {
        let Some(Noted { file, view, notes }) =
            self.page.files.noted().find(|noted| noted.notes.cards.drafts.get(id).is_some())
        else {
            return;
        };
        let Some(error) = failure else {
            notes.cards.drafts.remove(id);
            notes.save_drafts(view, shared);
            return;
        };
        self.notices.draft_failed(&error);
        notes.cards.drafts.refuse(id, error);
        match notes.cards.drafts.get(id).map(|entry| &entry.draft).filter(|_| !ctx.text_edit_focused()) {
            Some(draft) if let (Purpose::Source { .. }, Some(index)) = (&draft.purpose, file) => {
                self.page.files.all[index].editor.take_keyboard()
            }
            Some(draft) => notes.type_in(draft.note().unwrap_or(id)),
            None => {}
        }
    }

    pub fn save_drafts(&mut self, shared: &Shared) {
        for Noted { view, notes, .. } in self.page.files.noted() {
            notes.save_drafts(view, shared);
        }
    }

    pub fn show_notices(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        if let Some(set) = self.set() {
            intents.extend(set_notices::show(ui, set, shared));
            intents.extend(self.show_taking_back(ui, shared));
        }
        intents.extend(self.notices.show(ui, &self.review, &mut self.page.files, shared));
    }

    /// The files of a set.
    pub fn show_list(&mut self, ui: &mut Ui, shared: &Shared) {
        self.page.prepare(ui, shared);
        if self.list.show(ui, &mut self.page, shared) {
            self.history.past = None;
        }
    }

    pub fn show_history(&mut self, ui: &mut Ui, shared: &Shared) {
        self.history.show_list(ui, &self.page, shared);
    }

    pub fn show_page(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        if let Some(past) = &mut self.history.past {
            return past.show_page(ui, shared);
        }
        intents.extend(self.arrive_if_loaded().map(Intent::Say));
        let Some(set) = self.set().cloned() else {
            if self.page.zoom.is_none() && (self.seen.is_none() || ui.input(|input| input.focused)) {
                self.seen = Some(self.review.document.version());
            }
            self.page.show(ui, shared, intents);
            if self.page.file().and_then(|file| file.body()).is_some_and(|body| body.unit_count() == 0) {
                empty_state(
                    ui,
                    "This file has nothing to read yet",
                    "Its text will appear here as soon as it is saved.",
                );
            }
            return;
        };
        let (top, viewport) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + HEADER_HEIGHT);
        let bar = &mut region(ui, "scope", top.shrink2(vec2(6.0, 0.0)), Layout::top_down(Align::Min));
        if let Some(action) = self.scope.show(bar, &set, has_room_for_two_columns(viewport.width()), shared, intents) {
            shared.act_on_review(self.id(), action);
        }
        ui.painter().hline(top.x_range(), top.bottom() - 0.5, shared.theme.line());
        if let Some(listing) = self.listing.as_mut().filter(|_| self.page.zoom.is_none()) {
            listing.shown(ui);
        }
        shared.shown.borrow_mut().painted(&set.whole);
        let ui = &mut region(ui, "files", viewport, Layout::top_down(Align::Min));
        if set.rows.is_empty() {
            set_notices::show_empty(ui, &set, shared);
        }
        self.page.show(ui, shared, intents);
        let mut wanted = self.page.wanted();
        wanted.extend(self.awaited.iter().map(|(path, _)| path.clone()));
        if wanted != self.wanted && self.page.zoom.is_none() {
            shared.submit(Request::ActOnReview(self.id(), ReviewAction::Want(wanted.iter().cloned().collect())));
            self.wanted = wanted;
        }
    }

    pub fn show_notes(&mut self, ui: &mut Ui, is_popover: bool, shared: &Shared, intents: &mut Vec<Intent>) {
        for intent in self.notes.show(ui, &mut self.page, is_popover, shared, intents) {
            match intent {
                NotesIntent::ShowPassage(id) => self.go_to_note(id),
                NotesIntent::ShowChange(id)
                    if let Some(index) = self.page.files.owner_of(id).and_then(|owner| owner.file) =>
                {
                    self.page.step_for(index, id)
                }
                NotesIntent::ShowChange(_) | NotesIntent::FollowLink(_) => {}
            }
            ui.request_repaint();
        }
    }
}

/// The first few, and how many more there are.
pub fn some_names(names: &[String]) -> String {
    match names.split_at_checked(NAMES_IN_A_SENTENCE) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

pub fn count_of_files(count: usize) -> String {
    if count == 1 { "1 file".to_owned() } else { format!("{count} files") }
}
