//! A folder's changes: the list of its files, one scroll through them all, their notes, and one verdict.

mod body;
mod change_bar;
mod commands;
mod cursor;
mod file;
mod files;
mod header;
mod items;
mod list;
mod margin;
mod noting;
mod page;
mod passages;
mod preamble;
mod scope;
mod scroll;
mod seen;
mod selection;
mod stops;
mod text;
mod verbs;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Context, Layout, Rect, Ui, vec2};
use lucide_icons::Icon;
use mindle_library::FileView;
use mindle_review::{Ends, Listing, ReviewAction, SetView};
use mindle_session::{Error, Request, Snapshot};
use mindle_sidecar::Id;

use self::change_bar::BarIntent;
use self::cursor::Cursor;
use self::files::{Files, Noted};
use self::margin::SetMargin;
use self::page::SetPage;
use self::scope::ScopeBar;
use self::scroll::{Goal, Scroll};
use self::seen::Seen;
use super::notes::{HEADER_HEIGHT, NotesIntent};
use super::notices::Notices;
use super::verdict::VerdictBar;
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::{Tone, empty_state, notice, region};

pub struct SetPane {
    pub files: Files,
    /// Whether the list of files is shown, if the person has chosen.
    pub list_choice: Option<bool>,
    scroll: Scroll,
    cursor: Cursor,
    margin: SetMargin,
    scope: ScopeBar,
    verdict: VerdictBar,
    notices: Notices,
    listing: Seen<Arc<Listing>>,
    /// The files that the session was last asked to load.
    wanted: BTreeSet<PathBuf>,
    viewport: Rect,
}

impl SetPane {
    pub fn new(set: Arc<SetView>) -> Self {
        let files = Files::new(set);
        let mut margin = SetMargin::default();
        margin.is_holding = files.views().any(|view| view.held_count() > 0);
        Self {
            listing: Seen::new(files.set.listing.clone()),
            files,
            list_choice: None,
            scroll: Scroll::default(),
            cursor: Cursor::default(),
            margin,
            scope: ScopeBar::default(),
            verdict: VerdictBar::default(),
            notices: Notices::default(),
            wanted: BTreeSet::new(),
            viewport: Rect::NOTHING,
        }
    }

    /// Its folder as a document.
    pub fn view(&self) -> &Arc<FileView> {
        &self.files.set.whole
    }

    /// `shared` still has the snapshot before this one.
    pub fn catch_up(&mut self, set: &Arc<SetView>, snapshot: &Snapshot, shared: &Shared) {
        let old = self.files.set.clone();
        if !Arc::ptr_eq(&old, set) {
            self.files.catch_up(set, &shared.me());
        }
        if !Arc::ptr_eq(&old.listing, &set.listing) && !old.listing.is_like(&set.listing) {
            self.listing.replace(set.listing.clone());
        }
        if old.listing.ends != set.listing.ends {
            self.scroll = Scroll::default();
            self.cursor = Cursor::default();
        }
        if set.rounds.len() > old.rounds.len() {
            for Noted { notes, .. } in self.files.noted() {
                notes.attention.read_all();
            }
        }
        // What an agent did before it asked is what it asks about, and no surprise.
        let mut own = snapshot.reviews.iter().filter(|review| review.path == set.whole.path);
        if own.any(|review| shared.snapshot.reviews.iter().all(|known| known.id != review.id)) {
            self.files.take_as_seen();
        }
    }

    fn act(&self, action: ReviewAction, shared: &Shared) {
        shared.act_on_review(self.view().id, action);
    }

    /// Focuses a note, and brings its card and its passage into view.
    pub fn go_to_note(&mut self, id: Id) {
        self.files.unfocus_all_but(Some(id));
        let Some(Noted { file, notes, .. }) = self.files.owner_of(id) else { return };
        notes.attention.focus(Some(id));
        let Some(index) = file else {
            self.scroll.goal = Some(Goal::Fraction(0.0));
            return;
        };
        self.files.all[index].set_folded(false);
        self.cursor.set(&mut self.files, index);
        self.scroll.goal = Some(Goal::Note(self.files.path_of(index), id));
    }

    /// Returns the error, unless the pane shows it.
    pub fn action_ended(&mut self, failure: Option<Error>) -> Option<Error> {
        if failure.is_some() {
            self.cursor.dealt_with = None;
        }
        self.notices.action_ended(failure)
    }

    /// A draft that was refused gets the keyboard back, so that Return sends it again.
    pub fn draft_ended(&mut self, ctx: &Context, id: Id, failure: Option<Error>, shared: &Shared) {
        let Some(Noted { view, notes, .. }) =
            self.files.noted().find(|noted| noted.notes.cards.drafts.get(id).is_some())
        else {
            return;
        };
        let Some(error) = failure else {
            notes.cards.drafts.remove(id);
            notes.save_drafts(view, shared);
            return;
        };
        notes.cards.drafts.refuse(id, error);
        if !ctx.text_edit_focused() {
            notes.type_in(notes.cards.drafts.get(id).and_then(|entry| entry.draft.note()).unwrap_or(id));
        }
    }

    pub fn save_drafts(&mut self, shared: &Shared) {
        for Noted { view, notes, .. } in self.files.noted() {
            notes.save_drafts(view, shared);
        }
    }

    /// Whether the margin would have nothing in it.
    pub fn has_no_notes(&self) -> bool {
        self.files.views().all(|view| view.notes().len() == 0) && self.files.focused().is_none()
    }

    pub fn show_notices(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        let set = &self.files.set;
        if let Some(problem) = &set.problem {
            notice(ui, Tone::Problem, &format!("This is the last list that could be made. {problem}"), &[]);
        }
        if set.left_out_not_viewed > 0 {
            let text = format!(
                "This leaves out {} that you had not viewed at your last verdict.",
                count_of_files(set.left_out_not_viewed)
            );
            if notice(ui, Tone::Information, &text, &["Show everything"]).is_some() {
                intents.push(Intent::Act(UiAction::CompareBranch));
            }
        }
        intents.extend(self.notices.show(ui, &set.whole, &mut self.files.whole.cards.drafts, shared));
    }

    /// The verdict and the changes, below the page. Returns the room that is left.
    pub fn show_bars(&mut self, ui: &mut Ui, area: Rect, shared: &Shared, intents: &mut Vec<Intent>) -> Rect {
        let due = self.files.all.iter().filter(|file| file.is_due()).count() + self.files.set.left_out_not_viewed;
        let caution = format!("{} not viewed", count_of_files(due));
        let caution = (due > 0).then_some((Icon::EyeOff, caution.as_str()));
        let area = self.verdict.show(ui, area, &self.files.set.whole, caution, shared, intents);
        let mut intent = None;
        let area = change_bar::show(ui, area, &self.files, self.cursor.file(&self.files), &mut intent);
        match intent {
            Some(BarIntent::Act(action)) => intents.push(Intent::Act(action)),
            Some(BarIntent::ShowNote(id)) => {
                self.go_to_note(id);
                intents.push(Intent::ShowNotes);
            }
            None => {}
        }
        area
    }

    pub fn show_list(&mut self, ui: &mut Ui) {
        if let Some(index) = list::show(ui, &self.files, self.cursor.file(&self.files)) {
            self.cursor.go_to_file(&mut self.files, &mut self.scroll, index);
        }
    }

    pub fn show_page(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        let (top, viewport) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + HEADER_HEIGHT);
        self.viewport = viewport;
        let bar = &mut region(ui, "scope", top.shrink2(vec2(6.0, 0.0)), Layout::top_down(Align::Min));
        if let Some(ends) =
            self.scope.show(bar, &self.files.set, page::has_room_for_two_columns(viewport), shared, intents)
        {
            self.act(ReviewAction::Compare(ends), shared);
        }
        ui.painter().hline(top.x_range(), top.bottom() - 0.5, shared.theme.line());
        self.listing.shown(ui);
        shared.shown.borrow_mut().painted(self.view());
        let ui = &mut region(ui, "files", viewport, Layout::top_down(Align::Min));
        if self.files.all.is_empty() {
            let is_narrow_scope = self.files.set.listing.ends != Ends::default();
            let advice = if is_narrow_scope {
                "Choose another scope above to see more."
            } else {
                "Changes will appear here as they are saved."
            };
            empty_state(ui, "No file differs", advice);
        }
        let (row_before, Self { files, scroll, cursor, .. }) = (self.current(), &mut *self);
        SetPage { files, scroll, cursor, shared, intents }.show(ui);
        // The list and the bar were drawn before the page had moved.
        if row_before != self.current() {
            ui.request_repaint();
        }
        let wanted = page::wanted(&self.files, &self.scroll, &self.cursor);
        if wanted != self.wanted {
            shared.submit(Request::ActOnReview(self.view().id, ReviewAction::Want(wanted.iter().cloned().collect())));
            self.wanted = wanted;
        }
    }

    /// The file that keys act on, and the change in it.
    pub fn current(&self) -> Option<(usize, Option<usize>)> {
        let index = self.cursor.file(&self.files)?;
        Some((index, self.files.all[index].text.as_ref().and_then(|text| text.current)))
    }

    pub fn shows(&self, source: &str) -> bool {
        let mut texts = self.scroll.slots.iter().filter_map(|slot| self.files.all[slot.file].text.as_ref());
        texts.any(|text| text.body.changes.after.source() == source)
    }

    pub fn shows_its_end(&self) -> bool {
        self.scroll
            .slots
            .last()
            .is_some_and(|slot| slot.file + 1 == self.files.all.len() && slot.item == items::Item::End)
    }

    pub fn show_notes(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        for intent in self.margin.show(ui, (&mut self.files, &mut self.scroll), self.viewport, shared, intents) {
            match intent {
                NotesIntent::ShowPassage(id) => self.go_to_note(id),
                NotesIntent::ShowChange(id)
                    if let Some(index) = self.files.owner_of(id).and_then(|owner| owner.file) =>
                {
                    self.cursor.step_for(&mut self.files, index, id);
                }
                NotesIntent::ShowChange(_) | NotesIntent::FollowLink(_) => {}
            }
            ui.request_repaint();
        }
    }
}

fn count_of_files(count: usize) -> String {
    if count == 1 { "1 file".to_owned() } else { format!("{count} files") }
}
