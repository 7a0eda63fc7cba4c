//! How far through all the files the view is, and the ticks for notes, changes and matches.

use egui::{Color32, Context, Ui};
use mindle_document::Side;
use mindle_notes::Query;
use mindle_sidecar::Id;
use mindle_typeset::page::{Content, scrollbar};

use super::walk::{OVERVIEW, Walk};
use super::{Aim, Page};
use crate::panes::file::FilePane;
use crate::panes::file::items::Item;

use crate::shared::Shared;

/// More ticks of a kind would paint the whole scrollbar.
const MAX_TICKS: usize = 300;

/// They take a pass over all notes, changes and matches, so they are kept from frame to frame.
pub struct Ticks {
    made_for: Occasion,
    marks: Vec<(f32, Color32)>,
}

#[derive(PartialEq)]
struct Occasion {
    extent: f32,
    search: Option<(String, usize)>,
    filter: Query,
    focused: Option<Id>,
    own_color: Option<String>,
}

impl Page {
    fn extent_above(&self, index: usize) -> f32 {
        self.overview.height.unwrap_or(0.0)
            + self.files.all[..index].iter().map(|file| file.extent(&self.style)).sum::<f32>()
    }

    pub(super) fn go_to_fraction(&mut self, ctx: &Context, fraction: f32) {
        let total = self.extent_above(self.files.all.len());
        let mut left = fraction * (total - self.scroll.viewport.height()).max(total / 2.0);
        let walk = &mut Walk { ctx, files: &mut self.files.all, style: &self.style, overview: self.overview.height };
        if let Some(height) = walk.overview.filter(|_| fraction < 1.0) {
            if left < height {
                return self.scroll.go_to(OVERVIEW, left);
            }
            left -= height;
        }
        for index in (0..walk.files.len()).filter(|_| fraction < 1.0) {
            let own = walk.files[index].extent(walk.style);
            if left < own || left == 0.0 {
                walk.enter((index, Item::Header));
                let (item, share) = walk.files[index].item_at(left / own.max(1.0));
                return self.scroll.go_to((index, item), share * walk.height((index, item)));
            }
            left -= own;
        }
        self.scroll.go_to((walk.files.len() - 1, Item::End), 0.0);
    }

    pub(super) fn show_scrollbar(&mut self, ui: &Ui, shared: &Shared) {
        let viewport = self.scroll.viewport;
        let extent_at = |y: f32| {
            let slot = self.scroll.slot_at(y)?;
            let (index, item) = slot.key;
            let file = &self.files.all[index];
            let share = ((y - slot.rect.top()) / slot.rect.height().max(1.0)).clamp(0.0, 1.0);
            if slot.key == OVERVIEW {
                return Some(share * slot.rect.height());
            }
            Some(self.extent_above(index) + file.extent(&self.style) * file.progress(item, share))
        };
        let Some((above, end)) = extent_at(viewport.top()).zip(extent_at(viewport.bottom())) else { return };
        let total = self.extent_above(self.files.all.len());
        let out_of_view = above + total - end;
        if out_of_view <= 0.5 {
            return;
        }
        let made_for = Occasion {
            extent: total,
            search: self.find.is_open.then(|| (self.find.query.clone(), self.match_counts().sum())),
            filter: self.file().map(|file| file.notes.attention.filter.clone()).unwrap_or_default(),
            focused: self.files.focused(),
            own_color: shared.settings().color.clone(),
        };
        let ticks = self.ticks.take().filter(|ticks| ticks.made_for == made_for);
        let ticks = ticks.unwrap_or_else(|| Ticks { made_for, marks: self.make_ticks(total, shared) });
        if let Some(fraction) =
            scrollbar::show(ui, viewport, above / out_of_view, viewport.height() / total, ticks.marks.iter().copied())
        {
            self.aim_at(0, Aim::Fraction(fraction));
            ui.request_repaint();
        }
        self.ticks = Some(ticks);
    }

    fn make_ticks(&self, total: f32, shared: &Shared) -> Vec<(f32, Color32)> {
        let mut ticks = Vec::new();
        let mut above = self.extent_above(0);
        for (file, count) in self.files.all.iter().zip(self.match_counts()) {
            let extent = file.extent(&self.style);
            let mut own = self.ticks_in(file, shared);
            if self.find.is_open && count > 0 && file.body().is_none() {
                own.push((0, shared.theme.text));
            }
            ticks.extend(
                own.into_iter()
                    .map(|(unit, color)| ((above + extent * file.progress(Item::Unit(unit), 0.0)) / total, color)),
            );
            above += extent;
        }
        ticks
    }

    /// Each with its unit.
    fn ticks_in(&self, file: &FilePane, shared: &Shared) -> Vec<(usize, Color32)> {
        let mut ticks = Vec::new();
        if let Some(view) = file.view() {
            let shown: Vec<_> =
                view.notes().filter(|note| note.reading().is_some() && file.notes.shows(view, *note)).collect();
            for note in thinned(shown.len()).map(|index| shown[index]) {
                let unit = file
                    .body()
                    .zip(note.reading())
                    .map_or(0, |(body, range)| body.unit_at(Side::After, body.as_shown(Side::After, range).start));
                ticks.push((unit, shared.color_of(view, note.annotation.alias())));
            }
        }
        let Some(text) = file.shown_text() else { return ticks };
        // A set is nothing but changes.
        let stops = thinned(if self.files.is_alone() { text.stops.all.len() } else { 0 });
        ticks.extend(stops.map(|stop| (text.stops.units_of(&text.body, stop).start, shared.theme.success)));
        let matches =
            thinned(if self.find.is_open { text.matches().len() } else { 0 }).map(|index| &text.matches()[index]);
        ticks.extend(matches.map(|found| (text.body.unit_at(found.side, found.range.start), shared.theme.text)));
        ticks
    }
}

/// Evenly spread indexes below `count`.
fn thinned(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(MAX_TICKS).max(1))
}
