//! Where the page is to go. It gets there in the next frame, or once the file has been loaded.

use std::ops::Range;
use std::path::PathBuf;

use egui::Context;
use mindle_document::Side;
use mindle_sidecar::Id;
use mindle_survey::Standing;

use super::Page;
use super::walk::{Key, OVERVIEW, Walk};
use crate::panes::file::items::Item;
use crate::panes::file::regions;
use crate::panes::file::stops::{Stops, hunk_of};
use crate::panes::notes::region_of;
use crate::position_map::PositionMap;

/// Above a heading that a link has led to.
const HEADING_MARGIN: f32 = 28.0;
/// So many units on each side are unfolded with one that is gone to.
const UNITS_AROUND: usize = 2;

pub struct Goal {
    pub path: PathBuf,
    pub aim: Aim,
}

/// Offsets are of the file's own reading text.
#[derive(Clone)]
pub enum Aim {
    /// The file's start, at the top.
    Top,
    /// So far down the overview.
    Overview(f32),
    /// The file's header, in view.
    Header,
    /// From 0 for the start of the first file to 1 for the end of the last.
    Fraction(f32),
    /// The line with this offset, this far below the top of the view.
    Pin(usize, f32),
    /// The line with this offset, near the top.
    Heading(usize),
    Reveal(Side, Range<usize>),
    /// The same, and the change that is there becomes the current one.
    Change(Side, Range<usize>),
    Select(Range<usize>),
    /// That many of its own points down a PDF's page, this far below the top of the view.
    OnPaper(usize, f32, f32),
    Note(Id),
    Stop(Jump),
    /// The first of its changes that has not been on screen.
    Unshown,
    /// One of the search's matches. Any past the last stands for the last.
    Match(usize),
}

/// Which of a file's changes is to become the current one.
#[derive(Clone, Copy)]
pub enum Jump {
    /// Any past the last stands for the last.
    At(usize),
    /// The first or the last of that standing.
    First(Standing),
    Last(Standing),
    Next(Standing),
    NextAnswering(Id),
}

impl Aim {
    /// With some room above it.
    pub fn on_paper(page: usize, top: f32) -> Self {
        // Right above a page stands the number of the one before it.
        Self::OnPaper(page, top, if top < HEADING_MARGIN { 6.0 } else { HEADING_MARGIN })
    }

    pub(super) fn carry(&mut self, positions: &PositionMap) {
        match self {
            Self::Pin(offset, _) | Self::Heading(offset) => *offset = positions.offset(*offset),
            Self::Reveal(Side::After, range) | Self::Select(range) => {
                *range = positions.offset(range.start)..positions.offset(range.end)
            }
            _ => {}
        }
    }
}

impl Page {
    pub fn aim_at(&mut self, index: usize, aim: Aim) {
        self.goal = self.files.all.get(index).map(|file| Goal { path: file.path().to_owned(), aim });
    }

    /// The same, and keys act on that file from now on.
    pub fn go_to(&mut self, index: usize, aim: Aim) {
        self.set_current_file(index);
        self.aim_at(index, aim);
    }

    /// Places the items that are near the view, and the text in them.
    pub(super) fn fill(&mut self, ctx: &Context) {
        let walk = &mut Walk { ctx, files: &mut self.files.all, style: &self.style, overview: self.overview.height };
        self.scroll.top = walk.enter(self.scroll.top);
        self.scroll.fill(ctx, walk, self.scroll.viewport);
        for (index, file) in self.files.all.iter_mut().enumerate().filter(|(_, file)| file.text.is_some()) {
            let own = self.scroll.slots.iter().filter(|slot| slot.key.0 == index);
            file.place(ctx, &self.style, &own.map(|slot| (slot.key.1, slot.rect)).collect::<Vec<_>>());
        }
    }

    pub(super) fn pursue(&mut self, ctx: &Context, Goal { path, aim }: Goal) {
        let Some(index) = self.files.near(&path) else { return };
        if matches!(aim, Aim::Match(_)) {
            self.leave_typed_match(ctx, index);
        }
        let file = &mut self.files.all[index];
        let needs_text = !matches!(aim, Aim::Top | Aim::Overview(_) | Aim::Header | Aim::Fraction(_));
        if needs_text && file.is_folded() && !matches!(aim, Aim::Stop(_)) {
            file.set_folded(false);
        }
        file.prepare(ctx, &self.style);
        if needs_text && file.body().is_none_or(|body| body.unit_count() == 0) {
            if file.row.detail.is_none() && !file.is_folded() {
                self.goal = Some(Goal { path, aim });
            }
            return self.bring_into_view(ctx, (index, Item::Header), 0.0);
        }
        match aim {
            Aim::Top if self.files.is_alone() => self.scroll.go_to(OVERVIEW, 0.0),
            Aim::Top => self.scroll.go_to((index, Item::Header), 0.0),
            Aim::Overview(depth) => self.scroll.go_to(OVERVIEW, depth),
            Aim::Header => self.bring_into_view(ctx, (index, Item::Header), 0.0),
            Aim::Fraction(fraction) => self.go_to_fraction(ctx, fraction),
            _ => drop(self.pursue_in_text(ctx, index, aim)),
        }
        self.fill(ctx);
    }

    fn pursue_in_text(&mut self, ctx: &Context, index: usize, aim: Aim) -> Option<()> {
        let text = self.files.all[index].text.as_mut()?;
        let own_side = text.body.shape.side;
        let as_shown = |side: Side, range: Range<usize>| {
            let [start, end] =
                [range.start, range.end].map(|at| text.body.shape.texts[side].reading().floor_char_boundary(at));
            text.body.as_shown(side, start..end)
        };
        match aim {
            Aim::Pin(offset, y) => {
                let offset = as_shown(own_side, offset..offset).start;
                self.pin(ctx, index, offset, y)
            }
            Aim::Heading(offset) => {
                let offset = as_shown(own_side, offset..offset).start;
                self.uncover(ctx, index, own_side, &(offset..offset))?;
                self.pin(ctx, index, offset, self.top_of_text() - self.scroll.viewport.top() + HEADING_MARGIN)
            }
            Aim::Reveal(side, range) => {
                let range = as_shown(side, range);
                self.reveal(ctx, index, side, range)
            }
            Aim::Change(side, range) => {
                let range = as_shown(side, range);
                let unit = text.body.units_of(side, &range).start;
                let holding =
                    (0..text.stops.all.len()).filter(|&stop| text.stops.units_of(&text.body, stop).contains(&unit));
                // A paragraph may have several, and a move has its edits.
                let rank =
                    |stop: &usize| (text.stops.all[*stop].standing, text.stops.units_of(&text.body, *stop).len());
                if let Some(stop) = holding.min_by_key(rank) {
                    text.select_stop(stop);
                }
                self.reveal(ctx, index, side, range)
            }
            Aim::Select(range) => {
                let range = as_shown(own_side, range);
                text.selection.set(own_side, text.body.document(own_side).trimmed(range.clone()));
                self.reveal(ctx, index, own_side, range)
            }
            Aim::OnPaper(page, top, y) => {
                self.scroll.go_to((index, Item::Unit(page)), text.body.depth_on_paper(ctx, page, top)? - y);
                Some(())
            }
            Aim::Match(number) => {
                text.search(&self.find.query);
                let found = text.matches().get(number).or(text.matches().last())?.clone();
                text.selection.set(found.side, found.range.clone());
                self.reveal(ctx, index, found.side, found.range)
            }
            Aim::Note(id) => self.reveal_note(ctx, index, id),
            Aim::Stop(jump) => self.reveal_stop(ctx, index, jump),
            Aim::Unshown => {
                let file = &mut self.files.all[index];
                let item = file.on_screen.first_missing(&file.items, file.text.as_ref()).unwrap_or(Item::Header);
                if let Item::Unit(unit) = item {
                    file.open(unit..unit + 1);
                    file.prepare(ctx, &self.style);
                }
                self.bring_into_view(ctx, (index, item), 0.0);
                Some(())
            }
            Aim::Top | Aim::Overview(_) | Aim::Header | Aim::Fraction(_) => None,
        }
    }

    /// `offset` is of the text as it is shown, as are the ranges below.
    fn pin(&mut self, ctx: &Context, index: usize, offset: usize, y: f32) -> Option<()> {
        let file = &mut self.files.all[index];
        let body = &mut file.text.as_mut()?.body;
        let unit = body.unit_at(body.shape.side, offset);
        let item = file.items.nearest(Item::Unit(unit), Some(body));
        let is_in_sight = item == Item::Unit(unit) && file.items.fold_at(unit).is_none();
        let depth = if is_in_sight { body.depth_of(ctx, unit, body.shape.side, offset) } else { 0.0 };
        self.scroll.go_to((index, item), depth - y);
        Some(())
    }

    /// Unfolds whatever hides a passage. Returns its first unit.
    fn uncover(&mut self, ctx: &Context, index: usize, side: Side, range: &Range<usize>) -> Option<usize> {
        let file = &mut self.files.all[index];
        let body = &mut file.text.as_mut()?.body;
        let (units, count) = (body.units_of(side, range), body.unit_count());
        if side == body.shape.side
            && let Some(flow) = body.flow_mut()
        {
            flow.open_hidden(range.start);
        }
        let first = units.start.min(count - 1);
        if file.items.fold_at(first).is_some() {
            file.open(first.saturating_sub(UNITS_AROUND)..count.min(units.end + UNITS_AROUND));
        }
        file.open(first..first + 1);
        file.prepare(ctx, &self.style);
        Some(first)
    }

    fn reveal(&mut self, ctx: &Context, index: usize, side: Side, range: Range<usize>) -> Option<()> {
        let unit = self.uncover(ctx, index, side, &range)?;
        let depth = self.files.all[index].text.as_mut()?.body.depth_of(ctx, unit, side, range.start);
        self.bring_into_view(ctx, (index, Item::Unit(unit)), depth);
        let body = &mut self.files.all[index].text.as_mut()?.body;
        (side == body.shape.side).then(|| body.reveal_sideways(&range))
    }

    fn reveal_note(&mut self, ctx: &Context, index: usize, id: Id) -> Option<()> {
        let file = &self.files.all[index];
        let view = file.view()?;
        if let Some((page, area)) = region_of(view, &file.notes.cards.drafts, id) {
            let is_in_view = regions::on_screen(file.body()?, (page, area))
                .is_some_and(|rect| self.scroll.viewport.contains(rect.left_top()));
            return if is_in_view { None } else { self.pursue_in_text(ctx, index, Aim::on_paper(page, area[1])) };
        }
        let passage = file.passages().find(|passage| passage.id == id);
        match (passage, view.note(id).and_then(|note| file.notes.attention.offset_of(note))) {
            (Some(passage), _) => self.reveal(ctx, index, passage.side, passage.range),
            (None, Some(offset)) if offset > 0 => {
                self.pursue_in_text(ctx, index, Aim::Reveal(Side::After, offset..offset))
            }
            (None, None) if self.files.is_alone() => None,
            (None, _) => {
                self.bring_into_view(ctx, (index, Item::Header), 0.0);
                Some(())
            }
        }
    }

    fn reveal_stop(&mut self, ctx: &Context, index: usize, jump: Jump) -> Option<()> {
        let text = self.files.all[index].text.as_mut()?;
        let Stops { all, current, .. } = &text.stops;
        let mut onwards = (current.map_or(0, |current| current + 1)..).take(all.len()).map(|stop| stop % all.len());
        let order = text.stops.order(false);
        let stands = |stop: &usize, standing: Standing| all[*stop].standing == standing && !text.stops.is_folded(*stop);
        let stop = match jump {
            Jump::At(stop) => order.get(order.partition_point(|&own| own < stop)).or(order.last()).copied(),
            Jump::First(standing) => order.into_iter().find(|stop| stands(stop, standing)),
            Jump::Last(standing) => order.into_iter().rfind(|stop| stands(stop, standing)),
            Jump::Next(standing) => onwards.find(|stop| stands(stop, standing)),
            Jump::NextAnswering(note) => {
                onwards.find(|&stop| all[stop].notes().any(|own| own == note) && !text.stops.is_folded(stop))
            }
        };
        let mut item = Item::Header;
        if let Some(stop) = stop {
            text.select_stop(stop);
            if let Some(range) = hunk_of(&text.body, stop).map(|hunk| hunk.reading.clone()) {
                return self.reveal(ctx, index, Side::After, range);
            } else if !text.body.shape.is_whole {
                item = Item::Unit(text.stops.units_of(&text.body, stop).start);
            }
        } else if self.files.is_alone() {
            return None;
        }
        self.bring_into_view(ctx, (index, item), 0.0);
        Some(())
    }

    /// What is `depth` below the top of an item, unless it is in view already.
    fn bring_into_view(&mut self, ctx: &Context, key: Key, depth: f32) {
        self.fill(ctx);
        let key =
            Walk { ctx, files: &mut self.files.all, style: &self.style, overview: self.overview.height }.enter(key);
        let viewport = self.scroll.viewport;
        // Whatever is to be read must not lie under its file's header.
        let is_start = !matches!(key.1, Item::Unit(_) | Item::Remark(_) | Item::Pictures);
        let highest = if is_start { viewport.top() - 0.5 } else { self.top_of_text() + 8.0 };
        if !self
            .scroll
            .find(key)
            .is_some_and(|slot| (highest..=viewport.bottom() - 90.0).contains(&(slot.rect.top() + depth)))
        {
            self.scroll.go_to(key, if is_start { 0.0 } else { depth - (viewport.height() * 0.3).round() });
            self.fill(ctx);
        }
    }
}
