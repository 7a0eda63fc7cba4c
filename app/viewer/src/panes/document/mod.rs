//! One open document: its page, selection, search and notes.

mod bubble;
mod changes;
mod commands;
mod editor;
mod find;
mod history;
mod keys;
mod marks;
mod paper_links;
mod pointer;
mod reading;
mod regions;
mod text_size;
mod zoom;

use std::sync::Arc;

use egui::{Context, Rect, Sense, Ui};
use lucide_icons::Icon;
use mindle_document::VersionId;
use mindle_library::{DocumentId, FileView, Purpose};
use mindle_session::{Error, Visit};
use mindle_sidecar::Id;
use mindle_typeset::flow::{FigureIntent, Gesture, Typography};
use mindle_typeset::media::Media;

use self::changes::{BarIntent, ChangeBar, ChangeReview};
use self::editor::SourceEditor;
use self::find::Find;
use self::history::History;
use self::paper_links::PaperLinks;
pub use self::reading::{Reading, bookmark_on};
use self::zoom::Zoom;
use super::Advice;
use super::notices::Notices;
use super::verdict::VerdictBar;
use crate::actions::UiAction;
use crate::cards::{FileContext, next_suggestion};
use crate::intent::Intent;
use crate::panes::notes::{NotesIntent, NotesPanel, region_of};
use crate::position_map::PositionMap;
use crate::shared::Shared;
use crate::style::text_style;
use crate::widgets::empty_state;

const NO_BASE: &str = "There is no earlier version to compare with, so no changes are marked.";

pub struct DocumentPane {
    pub reading: Reading,
    pub notes: NotesPanel,
    verdict: VerdictBar,
    notices: Notices,
    changes: ChangeReview,
    pub history: History,
    editor: SourceEditor,
    find: Find,
    zoom: Option<Zoom>,
    paper_links: PaperLinks,
    /// The text that the person last had in front of them.
    seen: Option<VersionId>,
}

impl DocumentPane {
    pub fn new(view: Arc<FileView>, shared: &Shared) -> Self {
        let typography =
            Typography::of_page(text_style(shared.settings()), shared.theme, view.document.form(), 0.0, 1.0);
        let mut notes = NotesPanel::new(&view);
        let mut reading = Reading::new(view, typography);
        let visit = shared.layout.visits.iter().find(|visit| visit.path == reading.view.path);
        if let Some(visit) = visit {
            reading.size.own_percent = visit.text_percent;
            reading.return_to(visit.bookmark.as_ref());
            notes.attention.resume(&reading.view, visit, &shared.me());
        }
        Self {
            reading,
            notes,
            verdict: VerdictBar::default(),
            notices: Notices::default(),
            changes: ChangeReview::default(),
            history: History::default(),
            editor: SourceEditor::default(),
            find: Find::default(),
            zoom: None,
            paper_links: PaperLinks::default(),
            seen: visit.and_then(|visit| visit.seen),
        }
    }

    pub fn id(&self) -> DocumentId {
        self.reading.view.id
    }

    pub fn view(&self) -> &Arc<FileView> {
        &self.reading.view
    }

    /// What is remembered of it when it is not open.
    pub fn visit(&self) -> Visit {
        let attention = &self.notes.attention;
        Visit {
            path: self.view().path.clone(),
            bookmark: self.reading.bookmark(),
            unread: attention.unread.iter().copied().collect(),
            seen_until: attention.seen_until,
            seen: self.seen,
            text_percent: self.reading.size.own_percent,
        }
    }

    /// Takes a newer picture of the file, carrying the place, the selection and the drafts into it.
    pub fn catch_up(&mut self, ctx: &Context, view: &Arc<FileView>, shared: &Shared) {
        if Arc::ptr_eq(self.view(), view) {
            return;
        }
        let old = self.view().clone();
        let positions = PositionMap::between(&old, view);
        self.notes.catch_up(&old, view, &positions, &shared.me());
        self.reading.catch_up(view, &positions);
        self.notices.catch_up(&old, view);
        self.changes.catch_up(&old, &mut self.reading, &positions);
        if let Some(next) = next_suggestion(&old, view, &shared.me()) {
            self.go_to_note(next);
        }
        if !Arc::ptr_eq(&old.document, &view.document) {
            Media::of(ctx).check_files(ctx);
            self.find.search(&view.document);
            self.paper_links = PaperLinks::default();
        }
    }

    /// Focuses a note, and brings its card and its passage into view.
    pub fn go_to_note(&mut self, id: Id) {
        let Reading { view, page, .. } = &mut self.reading;
        if view.note(id).is_none() && self.notes.cards.drafts.get(id).is_none() {
            return;
        }
        self.notes.go_to(view, id);
        if let Some((index, area)) = region_of(view, &self.notes.cards.drafts, id) {
            if !regions::on_screen(page, (index, area)).is_some_and(|rect| page.viewport.contains(rect.left_top())) {
                page.go_to_paper(index, area[1]);
            }
        } else if let Some(range) = self.notes.range_of(view, id) {
            page.reveal(range);
        }
    }

    /// Returns the error, unless the pane shows it.
    pub fn action_ended(&mut self, failure: Option<Error>) -> Option<Error> {
        self.notices.action_ended(failure)
    }

    /// A draft that was refused gets the keyboard back, so that Return sends it again.
    pub fn draft_ended(&mut self, ctx: &Context, id: Id, failure: Option<Error>, shared: &Shared) {
        let drafts = &mut self.notes.cards.drafts;
        let Some(error) = failure else {
            drafts.remove(id);
            self.save_drafts(shared);
            return;
        };
        self.notices.draft_failed(&error);
        drafts.refuse(id, error);
        let Some(draft) = drafts.get(id).map(|entry| &entry.draft) else { return };
        if ctx.text_edit_focused() {
            return;
        }
        if matches!(draft.purpose, Purpose::Source { .. }) {
            self.editor.take_keyboard();
        } else {
            let card = draft.note().unwrap_or(id);
            self.notes.type_in(card);
        }
    }

    pub fn save_drafts(&mut self, shared: &Shared) {
        self.notes.save_drafts(&self.reading.view, shared);
    }

    /// Whether the notes panel would have nothing in it.
    pub fn has_no_notes(&self) -> bool {
        self.view().notes().len() == 0 && self.notes.cards.drafts.iter().next().is_none() && !self.notes.is_list
    }

    pub fn show_notices(&mut self, ui: &mut Ui, shared: &Shared) -> Option<Intent> {
        self.notices.show(ui, &self.reading.view, &mut self.notes.cards.drafts, shared)
    }

    /// The verdict and the changes, below the page. Returns the room that is left.
    pub fn show_bars(&mut self, ui: &mut Ui, area: Rect, shared: &Shared, intents: &mut Vec<Intent>) -> Rect {
        if let Some(past) = &mut self.history.past {
            let entries = self.history.versions.of(ui, &self.reading.view, shared).unwrap_or_default();
            return past.show_bar(ui, area, (&self.reading, &entries), shared, intents);
        }
        let view = &self.reading.view;
        // A page without marks must not pass for one without changes.
        let caution = (!view.has_past && view.verdict_count() == 0).then_some((Icon::History, NO_BASE));
        let area = self.verdict.show(ui, area, view, caution, shared, intents);
        let mut asked = Vec::new();
        let bar = ChangeBar {
            view: &self.reading.view,
            current: self.changes.current(),
            versions: &mut self.history.versions,
            shared,
        };
        let area = bar.show(ui, area, &mut asked);
        for intent in asked {
            match intent {
                BarIntent::Act(action) => intents.push(Intent::Act(action)),
                BarIntent::ShowNote(id) => {
                    self.go_to_note(id);
                    intents.push(Intent::ShowNotes);
                }
            }
        }
        area
    }

    pub fn show_page(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        if let Some(past) = &mut self.history.past {
            past.show_page(ui, shared);
            return;
        }
        if let Some(zoom) = &mut self.zoom {
            if zoom.show(ui, shared) {
                return;
            }
            self.zoom = None;
        }
        shared.shown.borrow_mut().painted(self.view());
        if self.seen.is_none() || ui.input(|input| input.focused) {
            self.seen = Some(self.view().document.version());
        }
        let response = ui.interact(ui.max_rect(), ui.scope_id().with("text"), Sense::CLICK | Sense::DRAG);
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Document, ui.is_enabled(), "Document"));
        self.reading.page.scroll_by(super::wheel::distance(ui, self.reading.selector.is_held()));
        keys::follow(ui, &mut self.reading);
        if response.contains_pointer() {
            self.reading.size.pinch(ui.input(|input| input.zoom_delta()), shared.settings());
        }
        self.reading.arrange(ui, shared);
        if self.reading.page.flow.block_count() == 0 {
            empty_state(ui, "This file has nothing to read yet", "Its text will appear here as soon as it is saved.");
        }

        match self.reading.track_pointer(ui, &response) {
            Some(Gesture::Clicked(offset)) => {
                let mut intent = None;
                if let Some(position) = ui.input(|input| input.pointer.interact_pos()) {
                    self.changes.click(&self.reading, position);
                    intent = pointer::click_on_paper(position, offset, &self.reading, &mut self.notes);
                }
                intents.extend(intent.or_else(|| pointer::click(ui, offset, &mut self.reading, &mut self.notes)));
                ui.request_repaint();
            }
            Some(Gesture::Pressed) => ui.memory_mut(|memory| memory.stop_text_input()),
            Some(Gesture::Selected) | None => {}
        }
        let marks = marks::on_page(&self.reading, &self.notes, &self.find, shared);
        let on_removed = marks::on_removed(&self.reading, &self.notes, shared);
        let page = &mut self.reading.page;
        page.describe_unseen(ui, response.id, true);
        page.flow.show(ui, response.id, &page.sheet, &marks);
        let figure_intent = page.flow.show_figure_buttons(ui, response.id, &page.sheet);
        page.flow.show_removed(ui, response.id, &page.sheet, &page.removed, &on_removed);
        page.describe_unseen(ui, response.id, false);
        intents.extend(self.reading.text_menu().show(&response, shared).map(Intent::FollowLink));
        regions::paint(ui, &self.reading, &self.notes, shared);
        pointer::show_link_target(ui, &response, &self.reading);
        self.paper_links.show(ui, &response, &self.reading);
        marks::show_scrollbar(ui, &mut self.reading, &mut self.notes, &self.find, shared);
        self.show_overlays(ui, shared, intents);
        match figure_intent {
            Some(FigureIntent::Zoom(figure)) => self.zoom = Some(Zoom::new(&figure)),
            Some(FigureIntent::Note(figure)) => {
                self.reading.selector.set(figure.text);
                intents.push(Intent::Act(UiAction::Note));
            }
            None => return,
        }
        ui.request_repaint();
    }

    fn show_overlays(&mut self, ui: &Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        self.find.show(ui, &mut self.reading);
        self.changes.show_marks(ui, &self.reading);
        let task = pointer::show_task_boxes(ui, &self.reading);
        if let Some(edit) = task.and_then(|block| editor::toggle_task(self.view(), block)) {
            shared.edit_document(self.view(), edit);
        }
        self.editor.show(ui, &self.reading, &mut self.notes.cards.drafts, shared);
        if self.notes.cards.drafts.source_edit().is_some() {
            return;
        }
        if !self.find.is_open {
            intents.extend(bubble::show(ui, &self.reading, self.notes.attention.focused).map(Intent::Act));
        }
    }

    pub fn show_notes(&mut self, ui: &mut Ui, shared: &Shared, intents: &mut Vec<Intent>) {
        let focused = self.notes.attention.focused;
        let Reading { view, page, .. } = &mut self.reading;
        for intent in self.notes.show(ui, FileContext { view, shared }, page) {
            match intent {
                NotesIntent::ShowPassage(id) => self.go_to_note(id),
                NotesIntent::ShowChange(id) => self.changes.step_for(&mut self.reading, id),
                NotesIntent::FollowLink(link) => intents.push(Intent::FollowLink(link)),
            }
            ui.request_repaint();
        }
        if self.notes.attention.focused != focused {
            ui.request_repaint();
        }
    }
}
