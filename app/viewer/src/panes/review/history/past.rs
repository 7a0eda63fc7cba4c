//! An earlier version on the page, compared with another.

use std::sync::Arc;

use egui::{Context, Frame, Rect, Ui};
use lucide_icons::Icon;
use mindle_document::Side;
use mindle_library::{Entry, FileView, Maker};
use mindle_review::ReviewFile;
use mindle_typeset::look::Face;

use super::{Pending, Versions, name_of, title_of, work_out};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::page::{Aim, Page};
use crate::panes::review::change_bar::steps;
use crate::shared::Shared;
use crate::widgets::{Button, MenuItem, bottom_bar, empty_state, icon, label, menu, menu_heading, row};

pub struct PastVersion {
    pub entry: Entry,
    /// As it was when this was opened.
    pub file: Arc<FileView>,
    /// What it is compared with.
    base: Option<Entry>,
    asked: Pending<(Arc<FileView>, Vec<Maker>)>,
    /// With the maker of each change.
    loaded: Option<Result<(Page, Vec<Maker>), String>>,
}

impl PastVersion {
    pub fn open(ctx: &Context, file: Arc<FileView>, entry: Entry, base: Option<Entry>, shared: &Shared) -> Self {
        let asked = Pending::default();
        let names = [base.as_ref().unwrap_or(&entry), &entry].map(|entry| entry.id.to_string());
        work_out(ctx, &file, shared, &asked, move |view, timeline| {
            let ends = [timeline.point(&names[0])?, timeline.point(&names[1])?];
            let comparison = timeline.compare(view, ends[0], ends[1])?;
            comparison.prepare();
            let places = comparison.told().changes.iter().map(|change| change.source.after.clone());
            let makers = comparison.changes.as_ref().map(|changes| timeline.makers(changes, ends, places));
            Ok((Arc::new(view.with_only(comparison)), makers.unwrap_or_default()))
        });
        Self { entry, file, base, asked, loaded: None }
    }

    /// `None` until it has been read.
    pub fn page(&self) -> Option<&Page> {
        Some(&self.loaded.as_ref()?.as_ref().ok()?.0)
    }

    pub fn page_mut(&mut self) -> Option<&mut Page> {
        Some(&mut self.loaded.as_mut()?.as_mut().ok()?.0)
    }

    fn catch_up(&mut self, shared: &Shared) {
        let Some(result) = self.asked.lock().take() else { return };
        self.loaded = Some(result.map(|(view, makers)| {
            let first = view.changes().and_then(|changes| Some(changes.hunks().first()?.reading.clone()));
            let mut page = Page::read_only(ReviewFile::of_view(view, false), shared);
            // The reader has come to see what this version changed.
            if let Some(first) = first {
                page.aim_at(0, Aim::Reveal(Side::After, first));
            }
            (page, makers)
        }));
    }

    /// Of the current change, or of its first part.
    fn maker(&self) -> Option<&Maker> {
        let (page, makers) = self.loaded.as_ref()?.as_ref().ok()?;
        let file = page.file()?;
        let stops = &file.shown_text()?.stops;
        let own = stops.all[stops.current?].changes.first();
        let changes = &file.row.comparison()?.told().changes;
        makers.get(changes.iter().position(|change| own.is_none_or(|own| own.source == change.source))?)
    }

    pub fn show_page(&mut self, ui: &mut Ui, shared: &Shared) {
        match &mut self.loaded {
            Some(Ok((page, _))) => page.show(ui, shared, &mut Vec::new()),
            Some(Err(problem)) => empty_state(ui, "This version cannot be shown", problem),
            None => {}
        }
    }

    /// Returns the room above it.
    pub fn show_bar(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        versions: &mut Versions,
        shared: &Shared,
        intents: &mut Vec<Intent>,
    ) -> Rect {
        self.catch_up(shared);
        let entries = versions.of(ui, &self.file, shared).unwrap_or_default();
        let theme = shared.theme;
        bottom_bar(ui, "past", area, |ui| {
            Frame::new().inner_margin([10, 6]).show(ui, |ui| {
                ui.spacing_mut().item_spacing = [4.0, 2.0].into();
                let can_restore = self.page().is_some() && self.entry.id != self.file.document.version();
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
                    let name = if self.file.in_set.is_some() {
                        format!("{} as", self.file.name())
                    } else {
                        "Version".to_owned()
                    };
                    label(ui, &format!("{name} of {}", title_of(&self.entry).0), Face::UI.weight(500.0), theme.text);
                });
                row(ui, 28.0, |_| (), |ui| self.show_comparison(ui, &entries, shared, intents));
            });
        })
    }

    fn show_comparison(&mut self, ui: &mut Ui, entries: &[Entry], shared: &Shared, intents: &mut Vec<Intent>) {
        ui.spacing_mut().item_spacing.x = 1.0;
        intents.extend(self.page().and_then(|page| steps(ui, page)).map(Intent::Act));
        let title = self.base.as_ref().map_or("with no marks".to_owned(), |base| format!("since {}", title_of(base).0));
        let button = ui.add(Button::quiet(&title).trailing(Icon::ChevronDown));
        if let Some(maker) = self.maker() {
            label(ui, &format!("This one is by {}.", name_of(maker)), Face::UI.size(12.5), shared.theme.muted);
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
                *self = Self::open(ui, self.file.clone(), self.entry.clone(), base, shared);
            }
        });
    }
}
