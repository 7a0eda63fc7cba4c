//! The files of a review in one scroll, with the place in them, the current change and the search.

mod caret;
mod cursor;
mod drawing;
mod editing;
pub mod files;
mod find;
mod find_bar;
mod goal;
mod losses;
mod order;
mod passes;
mod scrollbar;
mod set_texts;
mod text_size;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;
use mindle_document::Document;
use mindle_review::{ReviewFile, SetView};
use mindle_session::Bookmark;
use mindle_sidecar::Author;
use mindle_typeset::page::Scroll;

use self::cursor::Cursor;
use self::files::{Files, Reload};
use self::find::Find;
use self::goal::Goal;
pub use self::goal::{Aim, Jump};
use self::scrollbar::Ticks;
use self::set_texts::SetTexts;
use self::text_size::TextSize;
use self::walk::{Key, OVERVIEW};
use super::file::body::Body;
use super::file::header;
use super::file::items::Item;
use super::file::style::Style;
use super::file::zoom::Zoom;
use super::overview::Overview;
use crate::shared::Shared;

const BOOKMARK_BYTES: usize = 48;
const LONGEST_REWRITE: Duration = Duration::from_secs(5);

pub struct Page {
    pub files: Files,
    pub scroll: Scroll<Key>,
    pub cursor: Cursor,
    pub find: Find,
    pub size: TextSize,
    pub zoom: Option<Zoom>,
    pub set_texts: SetTexts,
    /// An earlier version, or a file that is still being read.
    pub is_read_only: bool,
    /// As [`Style::open_group`].
    pub open_group: Option<u64>,
    pub overview: Overview,
    /// A click opens the source of its block.
    pub is_editing: bool,
    /// The file whose edit opens again once it is saved.
    saving: Option<usize>,
    /// The arrows move a caret.
    pub has_caret: bool,
    /// The person has gone nowhere yet, so an overview that comes later is shown.
    is_at_start: bool,
    goal: Option<Goal>,
    /// How far down the view the current file's header is to stay, while files above it are loaded and grow.
    header_depth: Option<f32>,
    style: Style,
    ticks: Option<Ticks>,
    /// Where the reader was when the file was cut short, as `command > file` does for a moment, and when that was.
    lost_place: Option<(Bookmark, Instant)>,
}

impl Page {
    /// With no `set`, it has one file.
    pub fn new(rows: &[ReviewFile], set: Option<&Arc<SetView>>, shared: &Shared) -> Self {
        Self {
            files: Files::new(rows, set),
            scroll: Scroll::new((0, Item::Header)),
            cursor: Cursor::default(),
            find: Find::default(),
            size: TextSize::default(),
            zoom: None,
            set_texts: SetTexts::default(),
            is_read_only: false,
            open_group: None,
            overview: Overview::default(),
            is_editing: false,
            saving: None,
            has_caret: false,
            is_at_start: set.is_some(),
            goal: None,
            header_depth: None,
            style: Style::new(shared, set.is_none(), 0.0, shared.settings().text_percent, 1.0),
            ticks: None,
            lost_place: None,
        }
    }

    pub fn read_only(file: ReviewFile, shared: &Shared) -> Self {
        Self { is_read_only: true, ..Self::new(&[file], None, shared) }
    }

    /// Takes a newer picture of the files, and keeps the line at the top of the view where it is.
    pub fn catch_up(&mut self, rows: &[ReviewFile], set: Option<&Arc<SetView>>, me: &Author) -> Vec<Reload> {
        let (top_path, place, bookmark) = (self.top_path(), self.place(), self.bookmark());
        let old_shape = self.top_body().map(|body| body.shape.clone());
        let old_set = self.files.set.clone();
        let (old_top, old_current) = (self.scroll.top.0, self.current_file());
        let reloads = self.files.catch_up(rows, set, &self.style, me);
        self.ticks = None;
        self.overview.outdate();
        self.scroll.slots.clear();
        if let Some((old, new)) = old_set.zip(set) {
            if !set_texts::are_same(&old, new) {
                self.set_texts.outdate();
                self.find.forget_counts();
            }
            if old.listing.ends != new.listing.ends {
                (self.scroll, self.cursor, self.goal) = (Scroll::new((0, Item::Header)), Cursor::default(), None);
                self.is_at_start = true;
                self.files.set_order(Default::default());
                return reloads;
            }
        }
        self.take_the_place_of(old_current);
        if self.scroll.top == OVERVIEW {
            return reloads;
        }

        let Some(top) = self.files.index_of(&top_path) else {
            self.scroll.go_to((old_top.min(self.files.all.len().saturating_sub(1)), Item::Header), 0.0);
            return reloads;
        };
        self.scroll.top.0 = top;
        let is_reshaped = old_shape.zip(self.top_body()).is_some_and(|(old, body)| !old.is_like(&body.shape));
        if let Some((offset, y)) = place.filter(|_| is_reshaped && self.goal.is_none()) {
            self.aim_at(top, Aim::Pin(offset, y));
        }
        for reload in &reloads {
            if let Some(goal) = self.goal.as_mut().filter(|goal| self.files.index_of(&goal.path) == Some(reload.index))
            {
                goal.aim.carry(&reload.positions);
            }
        }
        if let Some(reload) = reloads.iter().find(|reload| reload.index == top) {
            self.outlast_rewrite(top, &reload.old.document, bookmark);
        }
        reloads
    }

    fn outlast_rewrite(&mut self, index: usize, old: &Document, bookmark: Option<Bookmark>) {
        let Some(view) = self.files.all[index].view().cloned() else { return };
        let (old, new) = (old.source(), view.document.source());
        self.lost_place.take_if(|(_, since)| since.elapsed() > LONGEST_REWRITE);
        if self.lost_place.is_none() && new.len() < old.len() && old.starts_with(new) {
            self.lost_place = bookmark.map(|bookmark| (bookmark, Instant::now()));
        } else if new.len() > old.len()
            && let Some((bookmark, _)) = self.lost_place.clone()
        {
            self.return_to(index, Some(&bookmark));
        }
    }

    /// Takes in the settings, and makes the current file ready to be acted on.
    pub fn prepare(&mut self, ctx: &Context, shared: &Shared) {
        self.follow_order(shared);
        let percent = self.size.percent(shared.settings());
        let width = self.scroll.viewport.width().max(0.0);
        let mut style = Style::new(shared, self.files.is_alone(), width, percent, ctx.pixels_per_point());
        style.open_group = self.open_group;
        if style != self.style {
            self.keep_place();
            self.style = style;
            self.ticks = None;
        }
        if let Some(index) = self.current_file() {
            self.files.all[index].prepare(ctx, &self.style);
        }
    }

    /// To be called before the text is set anew.
    pub fn keep_place(&mut self) {
        if let Some((offset, y)) = self.place().filter(|_| self.goal.is_none()) {
            self.aim_at(self.scroll.top.0, Aim::Pin(offset, y));
        }
    }

    /// Of the file at the top of the view.
    pub fn top_path(&self) -> PathBuf {
        self.files.all.get(self.scroll.top.0).map(|file| file.path().to_owned()).unwrap_or_default()
    }

    /// No file's text is in view yet, or little of it.
    pub fn is_at_overview(&self) -> bool {
        self.scroll.find(OVERVIEW).is_some_and(|slot| slot.rect.bottom() > self.scroll.viewport.center().y)
    }

    pub fn depth_in_overview(&self) -> Option<f32> {
        let slot = self.scroll.find(OVERVIEW).filter(|_| self.scroll.top == OVERVIEW)?;
        Some(self.scroll.viewport.top() - slot.rect.top())
    }

    fn top_body(&self) -> Option<&Body> {
        self.files.all.get(self.scroll.top.0)?.body()
    }

    /// The top of the view, below the header that stays there.
    pub fn top_of_text(&self) -> f32 {
        self.scroll.viewport.top() + if self.files.is_alone() { 0.0 } else { header::HEIGHT }
    }

    /// The top file's first line in view and its distance from the top, or `None` at the top of that file.
    fn place(&self) -> Option<(usize, f32)> {
        match &self.goal {
            Some(Goal { path, aim: Aim::Pin(offset, y) }) if self.files.index_of(path) == Some(self.scroll.top.0) => {
                Some((*offset, *y))
            }
            _ if !matches!(self.scroll.top.1, Item::Unit(_)) => None,
            _ => self.top_body()?.first_line_below(self.scroll.viewport.top()),
        }
    }

    /// Where the person is reading in a file.
    pub fn top_offset(&self, index: usize) -> usize {
        self.place().filter(|_| index == self.scroll.top.0).map_or(0, |(offset, _)| offset)
    }

    /// The PDF's page at the top of the view, and how many of its points are above that.
    pub fn place_on_paper(&self) -> Option<(usize, f32)> {
        let top = self.scroll.viewport.top();
        let paper = self.top_body()?.papers().find(|paper| paper.rect.bottom() > top)?;
        Some((paper.page, (top - paper.rect.top()) / paper.scale))
    }

    /// In the file at the top of the view.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let (offset, y) = self.place()?;
        let rest = self.files.all.get(self.scroll.top.0)?.document()?.reading().get(offset..)?;
        let words = rest[..rest.floor_char_boundary(BOOKMARK_BYTES)].to_owned();
        Some(Bookmark { offset, y, words, on_paper: self.place_on_paper() })
    }

    /// With no bookmark, to the top of the file.
    pub fn return_to(&mut self, index: usize, bookmark: Option<&Bookmark>) {
        let aim = bookmark.zip(self.files.all[index].document()).map_or(Aim::Top, |(bookmark, document)| {
            Aim::Pin(document.nearest(&bookmark.words, bookmark.offset).unwrap_or(bookmark.offset), bookmark.y)
        });
        self.aim_at(index, aim);
    }

    /// Puts away a zoomed picture, else editing, else the find bar, else the selection, else the caret. Returns whether there was any.
    pub fn escape(&mut self) -> bool {
        if self.zoom.take().is_some() || std::mem::take(&mut self.is_editing) || std::mem::take(&mut self.find.is_open)
        {
            return true;
        }
        let text = self.file_mut().and_then(|file| file.text.as_mut());
        text.filter(|text| text.has_selection() || text.region.chosen.is_some())
            .map(|text| text.clear_selection())
            .is_some()
            || std::mem::take(&mut self.has_caret)
    }
}
