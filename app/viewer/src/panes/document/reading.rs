//! The text as it is being read: its page, the place in it, and the selection.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Ui;
use mindle_document::Passage;
use mindle_library::FileView;
use mindle_notes::Target;
use mindle_session::Bookmark;
use mindle_typeset::flow::{Selector, Typography};
use mindle_typeset::links::Base;
use mindle_typeset::page::Page;

use crate::position_map::PositionMap;
use crate::shared::Shared;
use crate::style::text_style;

const BOOKMARK_BYTES: usize = 48;
const LONGEST_REWRITE: Duration = Duration::from_secs(5);

pub struct Reading {
    pub view: Arc<FileView>,
    pub page: Page,
    pub selector: Selector,
    /// Where the reader was when the file was cut short, as `command > file` does for a moment, and when that was.
    lost_place: Option<(Bookmark, Instant)>,
}

impl Reading {
    pub fn new(view: Arc<FileView>, typography: Typography) -> Self {
        let page = Page::new(view.document.clone(), Base::of(&view), typography);
        Self { view, page, selector: Selector::default(), lost_place: None }
    }

    pub fn catch_up(&mut self, view: &Arc<FileView>, positions: &PositionMap) {
        let (old, new) = (self.view.document.source(), view.document.source());
        self.lost_place.take_if(|(_, since)| since.elapsed() > LONGEST_REWRITE);
        let is_growing_back = new.len() > old.len();
        if self.lost_place.is_none() && new.len() < old.len() && old.starts_with(new) {
            self.lost_place = self.bookmark().map(|bookmark| (bookmark, Instant::now()));
        }
        // Relative links and images start from wherever the file has moved to.
        if !Arc::ptr_eq(&self.view.document, &view.document) || self.view.path != view.path {
            self.page.replace(view.document.clone(), Base::of(view), |offset| positions.offset(offset));
            self.selector.carry(|range| positions.passage(range));
        }
        self.view = view.clone();
        if is_growing_back && let Some((bookmark, _)) = self.lost_place.clone() {
            self.return_to(Some(&bookmark));
        }
    }

    /// Selects these lines of the source, counted from 1, and brings them into view.
    pub fn go_to_lines(&mut self, [first, last]: [usize; 2]) {
        let document = &self.view.document;
        let range = document.reading_range(&Passage::source(document.lines(first, last)));
        self.selector.set(document.trimmed(range.clone()));
        self.page.reveal(range);
    }

    pub fn arrange(&mut self, ui: &Ui, shared: &Shared) {
        let viewport = ui.max_rect();
        let style = text_style(shared.settings());
        let form = self.view.document.form();
        let typography = Typography::of_page(style, shared.theme, form, viewport.width(), ui.pixels_per_point());
        let changes = if shared.settings().hides_changes { None } else { self.view.changes.as_ref() };
        self.page.arrange(ui, viewport, typography, changes);
    }

    pub fn selection(&self) -> Option<Range<usize>> {
        let range = self.view.document.trimmed(self.selector.range.clone());
        if range.is_empty() { None } else { Some(range) }
    }

    pub fn top_offset(&self) -> usize {
        self.page.place().map_or(0, |(offset, _)| offset)
    }

    pub fn target(&self, range: Range<usize>) -> Target {
        Target::Selection { document: self.view.document.clone(), range }
    }

    pub fn bookmark(&self) -> Option<Bookmark> {
        let (offset, y) = self.page.place()?;
        let rest = self.view.document.reading().get(offset..)?;
        Some(Bookmark { offset, y, words: rest[..rest.floor_char_boundary(BOOKMARK_BYTES)].to_owned() })
    }

    pub fn return_to(&mut self, bookmark: Option<&Bookmark>) {
        let document = &self.view.document;
        let place = bookmark.map(|bookmark| {
            let found = document.nearest(&bookmark.words, bookmark.offset);
            (found.unwrap_or(document.reading().floor_char_boundary(bookmark.offset)), bookmark.y)
        });
        self.page.return_to(place);
    }
}
