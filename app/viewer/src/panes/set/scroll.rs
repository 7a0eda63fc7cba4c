//! One scroll through all the files. It holds its place as an item of a file, and lays out only what is near the view.

use std::path::PathBuf;

use egui::{Context, Rangef, Rect, Ui};
use mindle_sidecar::Id;
use mindle_typeset::page::{Glide, scrollbar};

use super::body::Style;
use super::file::{FilePane, USUAL_HEIGHT};
use super::files::Files;
use super::header;
use super::items::Item;

const BOTTOM_MARGIN: f32 = 120.0;
/// Items this far above the view are placed too, as their notes' cards may hang into it.
const OVERSCAN: f32 = 300.0;
/// Room for the marks of changes, and for the scrollbar.
pub const SIDES: [f32; 2] = [20.0, 16.0];

pub enum Goal {
    /// The file's header, at the top.
    Top(PathBuf),
    /// In view, unless it is there already.
    Reveal(PathBuf, Item),
    Note(PathBuf, Id),
    Fraction(f32),
}

/// An item that is in or near the view.
#[derive(Clone, Copy)]
pub struct Slot {
    pub file: usize,
    pub index: usize,
    pub item: Item,
    pub rect: Rect,
}

#[derive(Default)]
pub struct Scroll {
    pub slots: Vec<Slot>,
    pub goal: Option<Goal>,
    pub glide: Glide,
    /// The file at the top of the view, which knows its item there.
    path: PathBuf,
    /// How far the top of that item is above the top of the view.
    into: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Position {
    file: usize,
    index: usize,
}

/// The items of all files as one sequence.
struct Walk<'a> {
    ctx: &'a Context,
    files: &'a mut [FilePane],
    style: &'a Style,
}

impl Walk<'_> {
    fn enter(&mut self, file: usize, item: Item) -> Position {
        self.files[file].prepare(self.ctx, self.style);
        Position { file, index: item.index_in(&self.files[file].items) }
    }

    fn height(&mut self, at: Position) -> f32 {
        self.files[at.file].height(self.ctx, self.style, at.index)
    }

    fn next(&mut self, at: Position) -> Option<Position> {
        if at.index + 1 < self.files[at.file].items.len() {
            return Some(Position { index: at.index + 1, ..at });
        }
        (at.file + 1 < self.files.len()).then(|| self.enter(at.file + 1, Item::Header))
    }

    fn previous(&mut self, at: Position) -> Option<Position> {
        match at.index.checked_sub(1) {
            Some(index) => Some(Position { index, ..at }),
            None => Some(self.enter(at.file.checked_sub(1)?, Item::End)),
        }
    }

    /// The item that is `into` below the top of the one `at`, and how far into it that is.
    fn settle(&mut self, mut at: Position, mut into: f32) -> (Position, f32) {
        while into < 0.0 {
            let Some(previous) = self.previous(at) else { return (at, 0.0) };
            at = previous;
            into += self.height(at);
        }
        while into >= self.height(at)
            && let Some(next) = self.next(at)
        {
            into -= self.height(at);
            at = next;
        }
        (at, into)
    }
}

impl Scroll {
    pub fn scroll_by(&mut self, distance: f32) {
        self.into += distance;
    }

    pub fn arrange(&mut self, ctx: &Context, files: &mut Files, style: &Style, viewport: Rect) {
        self.slots.clear();
        let Some(file) = files.near(&self.path) else { return };
        self.into += self.glide.advance(ctx);
        let is_there = files.all[file].path() == self.path;
        let goal = self.goal.take().map(|goal| {
            let file = match &goal {
                Goal::Top(path) | Goal::Reveal(path, _) | Goal::Note(path, _) => files.near(path).unwrap_or(file),
                Goal::Fraction(_) => file,
            };
            (goal, file)
        });
        let walk = &mut Walk { ctx, files: &mut files.all, style };
        walk.files[file].prepare(ctx, style);
        let top = walk.enter(file, if is_there { walk.files[file].top } else { Item::Header });
        self.fill(walk, top, if is_there { self.into } else { 0.0 }, viewport);
        if let Some((goal, file)) = goal {
            let (top, into) = self.pursue(walk, goal, file, viewport);
            self.fill(walk, top, into, viewport);
        }
    }

    fn pursue(&mut self, walk: &mut Walk<'_>, goal: Goal, file: usize, viewport: Rect) -> (Position, f32) {
        self.glide = Glide::default();
        let header = walk.enter(file, Item::Header);
        let item = match goal {
            Goal::Top(_) => return (header, 0.0),
            Goal::Fraction(fraction) => return place_at(walk, fraction, viewport),
            Goal::Reveal(_, item) => item,
            Goal::Note(_, id) => walk.files[file].uncover(walk.ctx, walk.style, id),
        };
        let at = walk.enter(file, item);
        let highest = viewport.top() + if item == Item::Header { -0.5 } else { header::HEIGHT };
        let slot = self.slots.iter().find(|slot| slot.file == file && slot.item == item);
        match slot.map(|slot| slot.rect.top()).filter(|top| (highest..=viewport.bottom() - 90.0).contains(top)) {
            Some(top) => (at, viewport.top() - top),
            None if item == Item::Header => (at, 0.0),
            None => (at, -(viewport.height() * 0.3).round()),
        }
    }

    /// Settles the place within the set's ends, and places the items around it.
    fn fill(&mut self, walk: &mut Walk<'_>, top: Position, into: f32, viewport: Rect) {
        let (mut top, mut into) = walk.settle(top, into);
        let mut next = Some(top);
        let mut missing = viewport.height() - BOTTOM_MARGIN + into;
        while let Some(at) = next.filter(|_| missing > 0.0) {
            missing -= walk.height(at);
            next = walk.next(at);
        }
        if missing > 0.0 {
            (top, into) = walk.settle(top, into - missing);
        }
        let file = &mut walk.files[top.file];
        file.top = file.items[top.index];
        file.path().clone_into(&mut self.path);
        self.into = into;

        let scale = walk.ctx.pixels_per_point();
        let mut first = top;
        let mut y = ((viewport.top() - into) * scale).round() / scale;
        while y > viewport.top() - OVERSCAN
            && let Some(previous) = walk.previous(first)
        {
            first = previous;
            y -= walk.height(first);
        }
        self.slots.clear();
        let sides = Rangef::new(viewport.left() + SIDES[0], viewport.right() - SIDES[1]);
        let mut next = Some(first);
        while let Some(at) = next.filter(|_| y < viewport.bottom()) {
            let rect = Rect::from_x_y_ranges(sides, y..=y + walk.height(at));
            self.slots.push(Slot { file: at.file, index: at.index, item: walk.files[at.file].items[at.index], rect });
            y = rect.bottom();
            next = walk.next(at);
        }
    }

    /// The slot at a height, or the last.
    pub fn slot_at(&self, y: f32) -> Option<&Slot> {
        self.slots.iter().find(|slot| y < slot.rect.bottom()).or(self.slots.last())
    }

    /// The top of an item on screen. It is an estimate if that is not near the view.
    pub fn y_of(&self, file: usize, index: usize) -> f32 {
        let (Some(first), Some(last)) = (self.slots.first(), self.slots.last()) else { return 0.0 };
        let lines_from = |slot: &Slot| if slot.file == file { slot.index.abs_diff(index) as f32 } else { 1000.0 };
        match self.slots.binary_search_by_key(&(file, index), |slot| (slot.file, slot.index)) {
            Ok(at) => self.slots[at].rect.top(),
            Err(0) => first.rect.top() - USUAL_HEIGHT * lines_from(first),
            Err(_) => last.rect.bottom() + USUAL_HEIGHT * lines_from(last),
        }
    }

    pub fn show_scrollbar(&mut self, ui: &Ui, files: &[FilePane], viewport: Rect) {
        let lines_above = |y: f32| {
            let slot = self.slot_at(y)?;
            let within = slot.index as f32 + ((y - slot.rect.top()) / slot.rect.height().max(1.0)).clamp(0.0, 1.0);
            let own = &files[slot.file];
            Some(line_count(&files[..slot.file]) + own.line_count() as f32 * within / own.items.len().max(1) as f32)
        };
        let (Some(above), Some(end)) = (lines_above(viewport.top()), lines_above(viewport.bottom())) else { return };
        let total = line_count(files);
        let out_of_view = above + total - end;
        let share = (viewport.height() / USUAL_HEIGHT / total).min(0.9);
        if out_of_view > 0.01
            && let Some(fraction) = scrollbar::show(ui, viewport, above / out_of_view, share, std::iter::empty())
        {
            self.goal = Some(Goal::Fraction(fraction));
            ui.request_repaint();
        }
    }
}

fn line_count(files: &[FilePane]) -> f32 {
    files.iter().map(FilePane::line_count).sum::<usize>() as f32
}

fn place_at(walk: &mut Walk<'_>, fraction: f32, viewport: Rect) -> (Position, f32) {
    let total = line_count(walk.files);
    let mut lines = fraction * (total - viewport.height() / USUAL_HEIGHT).max(total / 2.0);
    for file in (0..walk.files.len()).filter(|_| fraction < 1.0) {
        let own = walk.files[file].line_count() as f32;
        if lines < own {
            walk.enter(file, Item::Header);
            let index = lines / own * walk.files[file].items.len() as f32;
            let at = Position { file, index: (index as usize).min(walk.files[file].items.len() - 1) };
            return (at, index.fract() * walk.height(at));
        }
        lines -= own;
    }
    (walk.enter(walk.files.len() - 1, Item::End), 0.0)
}
