//! The items of all files as one sequence, for the scroll.

use egui::Context;
use mindle_typeset::page::Content;

use crate::panes::file::FilePane;
use crate::panes::file::items::Item;
use crate::panes::file::style::Style;

/// The index of a file, and one of its items.
pub type Key = (usize, Item);

/// It stands above the first file.
pub const OVERVIEW: Key = (0, Item::Overview);

pub struct Walk<'a> {
    /// Its height, if there is one.
    pub overview: Option<f32>,
    pub ctx: &'a Context,
    pub files: &'a mut [FilePane],
    pub style: &'a Style,
}

impl Walk<'_> {
    /// The item itself, or the one that has taken its place.
    pub fn enter(&mut self, (index, item): Key) -> Key {
        if (index, item) == OVERVIEW && self.overview.is_some() {
            return OVERVIEW;
        }
        let file = &mut self.files[index];
        file.prepare(self.ctx, self.style);
        (index, file.items.nearest(item, file.body()))
    }
}

impl Content for Walk<'_> {
    type Key = Key;

    fn height(&mut self, (index, item): Key) -> f32 {
        match self.overview.filter(|_| (index, item) == OVERVIEW) {
            Some(height) => height,
            None => self.files[index].height(self.ctx, self.style, item),
        }
    }

    fn next(&mut self, (index, item): Key) -> Option<Key> {
        if (index, item) == OVERVIEW {
            return Some(self.enter((0, Item::Header)));
        }
        let file = &self.files[index];
        match file.items.next(item, file.body()) {
            Some(next) => Some((index, next)),
            None => (index + 1 < self.files.len()).then(|| self.enter((index + 1, Item::Header))),
        }
    }

    fn previous(&mut self, (index, item): Key) -> Option<Key> {
        let file = &self.files[index];
        match file.items.previous(item, file.body()) {
            Some(previous) => Some((index, previous)),
            None if index == 0 => self.overview.filter(|_| item != Item::Overview).map(|_| OVERVIEW),
            None => Some(self.enter((index - 1, Item::End))),
        }
    }
}
