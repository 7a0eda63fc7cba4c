//! An earlier version on the page, compared with another.

use std::sync::Arc;

use egui::{Context, Frame, Rect, Sense, Ui};
use lucide_icons::Icon;
use mindle_library::{DocumentEdit, Entry, FileView, Maker};
use mindle_typeset::flow::{Gesture, Mark, Typography};
use mindle_typeset::look::Face;

use super::{Pending, name_of, title_of, work_out};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::document::changes::{ChangeReview, steps};
use crate::panes::document::find::Find;
use crate::panes::document::{Advice, Reading, keys};
use crate::panes::wheel;
use crate::shared::Shared;
use crate::widgets::{Button, MenuItem, bottom_bar, empty_state, icon, label, menu, menu_heading, row};

pub struct PastVersion {
    pub entry: Entry,
    /// What it is compared with.
    base: Option<Entry>,
    asked: Pending<(Arc<FileView>, Vec<Maker>)>,
    loaded: Option<Result<Loaded, String>>,

    typography: Typography,
}

struct Loaded {
    reading: Reading,
    changes: ChangeReview,
    makers: Vec<Maker>,
    find: Find,
}

impl PastVersion {
    pub fn open(ctx: &Context, now: &Reading, entry: Entry, base: Option<Entry>, shared: &Shared) -> Self {
        let asked = Pending::default();
        let names = [base.as_ref().unwrap_or(&entry), &entry].map(|entry| entry.id.to_string());
        work_out(ctx, &now.view, shared, &asked, move |view, timeline| {
            let traced = timeline.compare(view, timeline.point(&names[0])?, timeline.point(&names[1])?)?;
            traced.comparison.prepare();
            Ok((Arc::new(view.with_only(traced.comparison)), traced.makers))
        });
        Self { entry, base, asked, loaded: None, typography: now.page.flow.typography }
    }

    fn loaded(&mut self) -> Option<&mut Loaded> {
        if let Some(result) = self.asked.lock().take() {
            self.loaded = Some(result.map(|(view, makers)| {
                let mut reading = Reading::new(view, self.typography);
                // The reader has come to see what this version changed.
                if let Some(first) =
                    reading.view.changes().and_then(|changes| Some(changes.hunks().first()?.reading.clone()))
                {
                    reading.page.reveal(first);
                }
                Loaded { reading, changes: ChangeReview::default(), makers, find: Find::default() }
            }));
        }
        self.loaded.as_mut()?.as_mut().ok()
    }

    #[cfg(test)]
    pub fn reading(&self) -> Option<&Reading> {
        Some(&self.loaded.as_ref()?.as_ref().ok()?.reading)
    }

    /// Returns whether there was something to put away, short of the version itself.
    pub fn escape(&mut self) -> bool {
        self.loaded().is_some_and(|loaded| std::mem::take(&mut loaded.find.is_open))
    }

    pub fn perform(&mut self, ctx: &Context, action: UiAction) -> Result<(), Advice> {
        const ONLY_READ: Advice = "This is an earlier version. Press Escape to go back to the file as it is.";
        let Loaded { reading, changes, find, .. } = self.loaded().ok_or(ONLY_READ)?;
        match action {
            UiAction::NextChange | UiAction::PreviousChange => changes.step(reading, action == UiAction::NextChange)?,
            UiAction::Copy if !reading.has_selection() => {}
            UiAction::Copy => ctx.copy_text(reading.selected_text().into_owned()),
            UiAction::SelectAll => reading.selector.set(0..reading.view.document.reading().len()),
            UiAction::Find => find.open(reading),
            UiAction::FindNext | UiAction::FindPrevious => find.step(reading, action == UiAction::FindNext),
            _ => return Err(ONLY_READ),
        }
        Ok(())
    }

    pub fn show_page(&mut self, ui: &mut Ui, shared: &Shared) {
        let Some(Loaded { reading, changes, find, .. }) = self.loaded() else {
            if let Some(Err(problem)) = &self.loaded {
                empty_state(ui, "This version cannot be shown", problem);
            }
            return;
        };
        let response = ui.interact(ui.max_rect(), ui.scope_id().with("past"), Sense::CLICK | Sense::DRAG);
        reading.page.scroll_by(wheel::distance(ui, reading.selector.is_held()));
        keys::follow(ui, reading);
        reading.arrange(ui, shared);
        if let (Some(Gesture::Clicked(_)), Some(position)) =
            (reading.track_pointer(ui, &response), response.hover_pos())
        {
            changes.click(reading, position);
        }
        let selected = |range| Mark { range, fill: shared.theme.selection, underline: None };
        let on_removed = Vec::from_iter(reading.removed_selection().map(|(_, range)| selected(range)));
        let page = &mut reading.page;
        page.flow.show(ui, response.id, &page.sheet, &[selected(reading.selector.range.clone())]);
        page.flow.show_removed(ui, response.id, &page.sheet, &page.removed, &on_removed);
        page.show_scrollbar(ui, std::iter::empty());
        changes.show_marks(ui, reading);
        find.show(ui, reading);
    }

    /// Returns the room above it. `entries` are all the versions.
    pub fn show_bar(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        (now, entries): (&Reading, &[Entry]),
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Rect {
        let theme = shared.theme;
        bottom_bar(ui, "past", area, |ui| {
            Frame::new().inner_margin([10, 6]).show(ui, |ui| {
                ui.spacing_mut().item_spacing = [4.0, 2.0].into();
                let can_restore = self.loaded().is_some() && self.entry.id != now.view.document.version();
                let buttons = |ui: &mut Ui| {
                    if ui.add(Button::primary("Back to now")).clicked() {
                        intents.push(Intent::Act(UiAction::BackToNow));
                    }
                    if ui.add_enabled(can_restore, Button::outlined("Restore")).clicked() {
                        intents.push(Intent::Act(UiAction::RestoreVersion));
                    }
                };
                row(ui, 28.0, buttons, |ui| {
                    ui.add_space(6.0);
                    icon(ui, Icon::History, 14.0, theme.accent);
                    label(ui, &format!("Version of {}", title_of(&self.entry).0), Face::UI.weight(500.0), theme.text);
                });
                row(ui, 28.0, |_| (), |ui| self.show_comparison(ui, now, entries, shared, intents));
            });
        })
    }

    fn show_comparison(
        &mut self,
        ui: &mut Ui,
        now: &Reading,
        entries: &[Entry],
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) {
        ui.spacing_mut().item_spacing.x = 1.0;
        let mut maker = None;
        if let Some(Loaded { reading, changes, makers, .. }) = self.loaded() {
            intents.extend(steps(ui, &reading.view, changes.current()).map(Intent::Act));
            maker = changes.current().map(|index| format!("This one is by {}.", name_of(&makers[index])));
        }
        let title = self.base.as_ref().map_or("with no marks".to_owned(), |base| format!("since {}", title_of(base).0));
        let button = ui.add(Button::quiet(&title).trailing(Icon::ChevronDown));
        if let Some(maker) = maker {
            label(ui, &maker, Face::UI.size(12.5), shared.theme.muted);
        }
        menu(&button, 300.0, |ui| {
            menu_heading(ui, "Compare with");
            let others = entries.iter().rev().filter(|other| **other != self.entry);
            let mut chosen = None;
            for base in [None].into_iter().chain(others.map(Some)) {
                let (title, detail) = base.map_or(("Nothing".to_owned(), None), title_of);
                if MenuItem::new(&title).detail(detail.map(Into::into)).checked(base == self.base.as_ref()).chosen(ui) {
                    chosen = Some(base.cloned());
                }
            }
            if let Some(base) = chosen {
                *self = Self::open(ui, now, self.entry.clone(), base, shared);
            }
        });
    }

    /// `None` until it has been shown.
    pub fn restoration(&mut self) -> Option<DocumentEdit> {
        self.loaded()?;
        Some(DocumentEdit::Restore(self.entry.id))
    }
}
