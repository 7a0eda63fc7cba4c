//! The cards of all the files in view, in one margin.

use egui::{Align, Layout, Rect, Ui, vec2};
use lucide_icons::Icon;
use mindle_sidecar::Id;

use super::file::FilePane;
use super::files::{Files, Noted};
use super::header;
use super::items::Item;
use super::scroll::Scroll;
use crate::actions::UiAction;
use crate::cards::FileContext;
use crate::intent::Intent;
use crate::panes::notes::{HEADER_HEIGHT, Margin, NotesIntent, Wanted};
use crate::shared::Shared;
use crate::widgets::{Button, IconButton, region, row};

/// The card of a passage this far from the view cannot reach into it.
const REACH: f32 = 1500.0;

#[derive(Default)]
pub struct SetMargin {
    margin: Margin,
    /// New notes are held back from agents.
    pub is_holding: bool,
    pub shows_resolved: bool,
}

impl SetMargin {
    /// `viewport` is the text's. Returns what the cards ask of the pane.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        (files, scroll): (&mut Files, &mut Scroll),
        viewport: Rect,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Vec<NotesIntent> {
        let (top, rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + HEADER_HEIGHT);
        let header = &mut region(ui, "header", top.shrink2(vec2(8.0, 0.0)), Layout::top_down(Align::Min));
        let mut asked = Vec::from_iter(self.show_header(header, files, shared, intents).map(NotesIntent::ShowPassage));

        let places = places_of_cards(files, scroll, viewport);
        let focused = files.focused();
        let is_empty = files.views().all(|view| view.open_count() == 0) && places.is_empty();
        let mut columns = Vec::new();
        let mut cards = Vec::new();
        let mut views = Vec::new();
        for Noted { file, view, notes } in files.noted() {
            notes.cards.drafts.is_holding = self.is_holding;
            let own = places.iter().filter(|(owner, ..)| *owner == file);
            if file.is_some() && own.clone().next().is_none() {
                continue;
            }
            cards.extend(own.map(|&(_, id, y)| Wanted { column: columns.len(), id, y }));
            columns.push(notes.column(FileContext { view, shared }, rest.height()));
            views.push(view);
        }
        cards.sort_by(|one, other| one.y.total_cmp(&other.y));
        let ui = &mut region(ui, "cards", rest, Layout::top_down(Align::Min));
        if is_empty {
            columns[0].show_empty_state(ui);
        }
        scroll.scroll_by(self.margin.show(ui, &mut columns, &cards, viewport));
        for (column, view) in columns.iter_mut().zip(views) {
            for intent in column.intents.drain(..) {
                match intent {
                    NotesIntent::FollowLink(link) => intents.push(Intent::FollowLinkOf(view.clone(), link)),
                    other => asked.push(other),
                }
            }
        }
        let newly_focused = files.panels().filter_map(|notes| notes.attention.focused).find(|&id| Some(id) != focused);
        if newly_focused.is_some() {
            files.unfocus_all_but(newly_focused);
            ui.request_repaint();
        }
        asked
    }

    /// Returns a note to go to.
    fn show_header(
        &mut self,
        ui: &mut Ui,
        files: &mut Files,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Option<Id> {
        let theme = shared.theme;
        let held: usize = files.views().map(|view| view.held_count()).sum();
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let resolved = ui.add(IconButton::new(Icon::CheckCheck, "Show resolved notes").on(self.shows_resolved));
            let pause = IconButton::new(Icon::Pause, "Hold notes, to send them together");
            let hold = match held {
                0 => ui.add(pause.keys(UiAction::HoldNotes.keys()).on(self.is_holding)),
                held => ui.add(Button::primary(&format!("Send {held}")).icon(Icon::Send)),
            };
            let note = ui.add(
                IconButton::new(Icon::MessageSquarePlus, "Note on the whole set").keys(UiAction::NoteOnSet.keys()),
            );
            [resolved.clicked(), hold.clicked(), note.clicked()]
        };
        let mut first_unread = None;
        let mut steps = false;
        let [toggles_resolved, holds, adds] = row(ui, HEADER_HEIGHT, buttons, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let open: usize = files.views().map(|view| view.open_count()).sum();
            steps = ui.add(Button::quiet(&format!("Open {open}")).color(theme.text)).clicked();
            let unread: Vec<_> = files.panels().flat_map(|notes| &notes.attention.unread).collect();
            if !unread.is_empty()
                && ui.add(Button::quiet(&format!("{} new", unread.len())).color(theme.accent)).clicked()
            {
                first_unread = Some(*unread[0]);
            }
        });
        for (is_clicked, action) in
            [(holds, UiAction::HoldNotes), (adds, UiAction::NoteOnSet), (steps, UiAction::NextNote)]
        {
            if is_clicked {
                intents.push(Intent::Act(action));
            }
        }
        self.shows_resolved ^= toggles_resolved;
        files.whole.attention.admit_closed(self.shows_resolved);
        for file in &mut files.all {
            if file.notes.attention.admit_closed(self.shows_resolved) {
                file.outdate();
            }
        }
        first_unread
    }
}

/// Each card that may be in view, with its file and the height of what it is about.
fn places_of_cards(files: &Files, scroll: &Scroll, viewport: Rect) -> Vec<(Option<usize>, Id, f32)> {
    let mut places = Vec::new();
    let view = &files.set.whole;
    let is_near = |y: f32| viewport.y_range().expand(REACH).contains(y);
    let start = if files.all.is_empty() { viewport.top() } else { scroll.y_of(0, 0) } + 10.0;
    for id in files.whole.ids_of_cards(view) {
        // One that is still a draft is typed where the reader is.
        let y = if view.note(id).is_some() { start } else { viewport.top() + 10.0 };
        if is_near(y) || files.whole.cards.keyboard.concerns(id) {
            places.push((None, id, y));
        }
    }
    let near = scroll.slots.first().zip(scroll.slots.last()).map_or(0..0, |(first, last)| first.file..last.file + 1);
    for (index, file) in files.all.iter().enumerate() {
        let keyboard = &file.notes.cards.keyboard;
        let is_busy = keyboard.held_by.or(keyboard.wanted_by).is_some();
        let Some(view) = file.row.view().filter(|_| near.contains(&index) || is_busy) else { continue };
        let passages = file.passages();
        for id in file.notes.ids_of_cards(view) {
            let passage = passages.iter().find(|passage| passage.id == id).filter(|_| !file.is_folded());
            let y = match passage {
                Some(passage) => {
                    y_of_passage(file, passage).unwrap_or_else(|item| scroll.y_of(index, item.index_in(&file.items)))
                }
                None if view.note(id).is_none() => scroll.y_of(index, 0).max(viewport.top()) + header::HEIGHT / 2.0,
                None => scroll.y_of(index, 0) + 10.0,
            };
            if is_near(y) || keyboard.concerns(id) {
                places.push((Some(index), id, y));
            }
        }
    }
    places
}

/// The top of its first line, if that is on screen, or else its item.
fn y_of_passage(file: &FilePane, passage: &super::passages::Passage) -> Result<f32, Item> {
    let body = &file.text.as_ref().ok_or(Item::Header)?.body;
    let first = body.sheets[passage.side].rects(&passage.range, egui::Rangef::EVERYTHING).next();
    first.map(|rect| rect.top()).ok_or(Item::Unit(body.units_of(passage.side, &passage.range).start))
}
