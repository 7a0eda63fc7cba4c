//! The menu of a right-click on a document's text.

use std::ops::Range;

use egui::{Rangef, Response, Ui};
use mindle_document::{Document, Passage};
use mindle_library::FileView;
use mindle_sources::Link;
use mindle_typeset::flow::Sheet;

use crate::actions::UiAction;
use crate::shared::{Shared, link_to};
use crate::widgets::{MenuItem, context_menu, menu_rule};
use crate::worker::Report;

const MAX_LOOK_UP_BYTES: usize = 80;

pub struct TextMenu<'a> {
    /// `None` where the text is not the file's own as it is now.
    pub view: Option<&'a FileView>,
    pub is_in_file: bool,
    pub document: &'a Document,
    pub sheet: &'a Sheet,
    pub selection: Option<Range<usize>>,
}

impl TextMenu<'_> {
    /// Returns the link that is to be followed.
    pub fn show(&self, response: &Response, shared: &Shared) -> Option<String> {
        let mut to_follow = None;
        context_menu(response, response.secondary_clicked(), 270.0, |ui| {
            let Some(selection) = self.selection.clone() else {
                offer(ui, "Add Note on the Whole File", UiAction::NoteOnFile, shared);
                self.offer_link(ui, "Copy Link to This File", None);
                return;
            };
            if let Some(link) = self.document.link_at(selection.start) {
                if MenuItem::new("Open Link").chosen(ui) {
                    to_follow = Some(link.to_string());
                }
                if MenuItem::new("Copy Link Address").chosen(ui) {
                    ui.copy_text(link.into_owned());
                }
                menu_rule(ui);
            }
            self.offer_look_up(ui, &selection, shared);
            offer(ui, "Add Note", UiAction::Note, shared);
            if let Some(view) = self.view {
                offer(ui, "Highlight", UiAction::Highlight, shared);
                offer(ui, "Suggest a Replacement", UiAction::Suggest, shared);
                if self.is_in_file && view.why_not_editable().is_none() {
                    offer(ui, "Edit Source", UiAction::EditSource, shared);
                }
            }
            menu_rule(ui);
            offer(ui, "Copy", UiAction::Copy, shared);
            let line = self.document.line_of(self.document.source_range(&Passage::reading(selection)).start);
            self.offer_link(ui, "Copy Link to This Line", Some(line));
        });
        to_follow
    }

    fn offer_link(&self, ui: &mut Ui, name: &str, line: Option<usize>) {
        if let Some(view) = self.view
            && MenuItem::new(name).chosen(ui)
        {
            ui.copy_text(Link { line, ..link_to(view) }.to_string());
        }
    }

    fn offer_look_up(&self, ui: &mut Ui, selection: &Range<usize>, shared: &Shared) {
        let words = &self.document.reading()[selection.clone()];
        if !shared.desktop.is_mac() || words.len() > MAX_LOOK_UP_BYTES || words.contains('\n') {
            return;
        }
        let Some(rect) = self.sheet.rects(selection, Rangef::EVERYTHING).next() else { return };
        if MenuItem::new(&format!("Look Up “{words}”")).chosen(ui)
            && let Err(problem) = shared.desktop.look_up(words, rect.lerp_inside([0.0, 0.75]))
        {
            shared.worker.report(Report::Said(problem));
        }
        menu_rule(ui);
    }
}

fn offer(ui: &mut Ui, name: &str, action: UiAction, shared: &Shared) {
    if MenuItem::new(name).detail(action.keys()).chosen(ui) {
        shared.asked.borrow_mut().push(action);
    }
}
