//! One open document: its page, selection, search and notes.

mod bubble;
mod changes;
mod commands;
mod editor;
mod find;
mod keys;
pub mod notes;
mod notices;
mod reading;
mod verdict;
mod visit;
mod zoom;

use std::sync::Arc;

use egui::Context;
use mindle_library::{DocumentId, FileView};
use mindle_typeset::flow::{Selector, Typography};
use mindle_typeset::links::Base;
use mindle_typeset::media::Media;
use mindle_typeset::page::Page;

use self::find::Find;
use self::zoom::Zoom;
use crate::panes::document::notes::NotesPanel;
use crate::position_map::PositionMap;
use crate::shared::Shared;

pub struct Tab {
    pub view: Arc<FileView>,
    pub page: Page,
    pub board: NotesPanel,
    pub selector: Selector,
    /// A write was refused because the document's folder is read-only.
    pub is_read_only: bool,
    find: Find,
    zoom: Option<Zoom>,
    /// The index of the change that Keep and Revert act on.
    change: Option<usize>,
    editor_wants_keyboard: bool,
    /// What goes with the verdict.
    verdict_message: String,
}

impl Tab {
    pub fn new(view: Arc<FileView>, typography: Typography) -> Self {
        let (page, board) = (Page::new(view.document.clone(), Base::of(&view), typography), NotesPanel::new(&view));
        Self {
            view,
            page,
            board,
            selector: Selector::default(),
            is_read_only: false,
            find: Find::default(),
            zoom: None,
            change: None,
            editor_wants_keyboard: false,
            verdict_message: String::new(),
        }
    }

    pub fn id(&self) -> DocumentId {
        self.view.id
    }

    /// Takes a newer picture of the file, carrying the place, the selection and the drafts into it.
    pub fn catch_up(&mut self, ctx: &Context, view: &Arc<FileView>, shared: &Shared) {
        if Arc::ptr_eq(&self.view, view) {
            return;
        }
        let positions = PositionMap::between(&self.view, view);
        self.board.catch_up(&self.view, view, &positions, &shared.me());
        if !Arc::ptr_eq(&self.view.document, &view.document) || self.view.path != view.path {
            Media::of(ctx).check_files(ctx);
            self.page.replace(view.document.clone(), Base::of(view), |offset| positions.offset(offset));
            self.selector.carry(|range| positions.passage(range));
            self.find.search(&view.document);
        }
        self.is_read_only &= !view.is_kept_in_data_folder && Arc::ptr_eq(&self.view.sidecar, &view.sidecar);
        let old = std::mem::replace(&mut self.view, view.clone());
        self.carry_change(old.changes.as_ref(), &positions);
    }
}
