//! The text as it is being read: its page, the place in it, and the selection.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Response, Ui};
use mindle_document::{Document, Passage, SourceByte};
use mindle_library::FileView;
use mindle_session::Bookmark;
use mindle_typeset::flow::{Gesture, Selector, TextStyle, Typography};
use mindle_typeset::links::Base;
use mindle_typeset::page::Page;

use super::regions::RegionSelector;
use super::text_size::TextSize;
use crate::panes::text_menu::TextMenu;
use crate::position_map::PositionMap;
use crate::shared::Shared;
use crate::style::text_style;

const BOOKMARK_BYTES: usize = 48;
const LONGEST_REWRITE: Duration = Duration::from_secs(5);

pub struct Reading {
    pub view: Arc<FileView>,
    pub page: Page,
    pub selector: Selector,
    pub region: RegionSelector,
    pub size: TextSize,
    /// In the text that the changes are from. Only one of the two has a selection.
    removed_selector: Selector,
    /// Where the reader was when the file was cut short, as `command > file` does for a moment, and when that was.
    lost_place: Option<(Bookmark, Instant)>,
}

impl Reading {
    pub fn new(view: Arc<FileView>, typography: Typography) -> Self {
        let page = Page::new(view.document.clone(), Base::of(&view), typography);
        Self {
            view,
            page,
            selector: Selector::default(),
            region: RegionSelector::default(),
            size: TextSize::default(),
            removed_selector: Selector::default(),
            lost_place: None,
        }
    }

    pub fn catch_up(&mut self, view: &Arc<FileView>, positions: &PositionMap) {
        let old = self.view.document.source();
        let new = view.document.source();
        self.lost_place.take_if(|(_, since)| since.elapsed() > LONGEST_REWRITE);
        let is_growing_back = new.len() > old.len();
        if self.lost_place.is_none() && new.len() < old.len() && old.starts_with(new) {
            self.lost_place = self.bookmark().map(|bookmark| (bookmark, Instant::now()));
        }
        // Relative links and images start from wherever the file has moved to.
        if !Arc::ptr_eq(&self.view.document, &view.document) || self.view.path != view.path {
            self.page.replace(view.document.clone(), Base::of(view), |offset| positions.offset(offset));
            self.selector.carry(|range| positions.passage(range));
            self.region = RegionSelector::default();
        }
        let earlier = |view: &FileView| view.changes().map(|changes| Arc::as_ptr(&changes.before));
        if earlier(&self.view) != earlier(view) {
            self.removed_selector = Selector::default();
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

    /// Selects some source that starts on a line, or that line if the file has changed since.
    pub fn go_to_source(&mut self, line: usize, source: &str) {
        let document = &self.view.document;
        let lines = document.lines(line, line + source.matches('\n').count());
        let Some(at) = document.source_text(&lines).find(source) else {
            self.go_to_lines([line, line]);
            return;
        };
        let range = document.reading_range(&Passage::source(SourceByte(lines.start.0 + at).spanning(source)));
        self.selector.set(document.trimmed(range.clone()));
        self.page.reveal(range);
    }

    pub fn arrange(&mut self, ui: &Ui, shared: &Shared) {
        let viewport = ui.max_rect();
        let zoom = f32::from(self.size.percent(shared.settings())) / 100.0;
        let style = TextStyle { zoom, ..text_style(shared.settings()) };
        let form = self.view.document.form();
        let typography = Typography::of_page(style, shared.theme, form, viewport.width(), ui.pixels_per_point());
        let changes = if shared.settings().hides_changes { None } else { self.view.changes() };
        self.page.arrange(ui, viewport, typography, changes);
    }

    pub fn selection(&self) -> Option<Range<usize>> {
        let range = self.view.document.trimmed(self.selector.range.clone());
        if range.is_empty() { None } else { Some(range) }
    }

    /// Follows the pointer in the text, or in the removed text if it was pressed on that.
    pub fn track_pointer(&mut self, ui: &Ui, response: &Response) -> Option<Gesture> {
        let is_over_removed = response.hover_pos().is_some_and(|pointer| self.page.removed.hit(pointer).1.is_some());
        let is_in_removed = self.removed_selector.is_held() || (is_over_removed && !self.selector.is_held());
        let Some(changes) = self.view.changes().cloned().filter(|_| is_in_removed) else {
            let gesture = self.selector.track(ui, response, &self.view.document, &self.page.sheet);
            if self.region.track(ui, response, &self.view, &self.page) {
                self.selector.clear();
                return None;
            }
            if gesture.is_some() {
                self.removed_selector.clear();
            }
            return gesture;
        };
        let gesture = self.removed_selector.track(ui, response, &changes.before, &self.page.removed);
        // The earlier text between two deletions is not on the page.
        let deletions = changes.hunks().iter().flat_map(|hunk| &hunk.deletions).map(|deletion| &deletion.text);
        self.removed_selector.confine_to_one_of(deletions);
        if gesture.is_some() {
            self.selector.clear();
        }
        gesture.map(|gesture| if matches!(gesture, Gesture::Clicked(_)) { Gesture::Clicked(None) } else { gesture })
    }

    pub(super) fn text_menu(&self) -> TextMenu<'_> {
        if let Some((document, range)) = self.removed_selection() {
            return TextMenu { view: None, document, sheet: &self.page.removed, selection: Some(range) };
        }
        let document = &*self.view.document;
        let sheet = &self.page.sheet;
        TextMenu { view: Some(&self.view), document, sheet, selection: self.selection() }
    }

    pub fn is_selecting(&self) -> bool {
        self.selector.is_held() || self.removed_selector.is_held()
    }

    /// With the earlier text that it is in.
    pub fn removed_selection(&self) -> Option<(&Arc<Document>, Range<usize>)> {
        let earlier = &self.view.changes().filter(|_| self.selector.range.is_empty())?.before;
        let range = earlier.trimmed(self.removed_selector.range.clone());
        if range.is_empty() { None } else { Some((earlier, range)) }
    }

    pub fn selected_text(&self) -> Cow<'_, str> {
        match self.removed_selection() {
            Some((earlier, range)) => earlier.reading()[range].into(),
            None => self.view.document.quoted_words(self.selector.range.clone()),
        }
    }

    pub fn has_selection(&self) -> bool {
        !self.selector.range.is_empty() || self.removed_selection().is_some()
    }

    pub fn clear_selection(&mut self) {
        self.region = RegionSelector::default();
        self.selector.clear();
        self.removed_selector.clear();
    }

    pub fn top_offset(&self) -> usize {
        self.page.place().map_or(0, |(offset, _)| offset)
    }

    pub fn bookmark(&self) -> Option<Bookmark> {
        bookmark_on(&self.page)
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

pub fn bookmark_on(page: &Page) -> Option<Bookmark> {
    let (offset, y) = page.place()?;
    let rest = page.flow.document.reading().get(offset..)?;
    let words = rest[..rest.floor_char_boundary(BOOKMARK_BYTES)].to_owned();
    Some(Bookmark { offset, y, words, on_paper: page.place_on_paper() })
}
