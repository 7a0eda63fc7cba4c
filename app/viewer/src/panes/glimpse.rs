//! A long file while it is being read. It can be scrolled, and its tab then takes over at that place.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Frame, Rect, Ui};
use mindle_session::Glimpse;
use mindle_typeset::flow::{TextStyle, Typography};
use mindle_typeset::links::Base;
use mindle_typeset::look::Face;
use mindle_typeset::page::Page;

use super::document::{Reading, bookmark_on};
use super::keys::Presses;
use crate::shared::Shared;
use crate::style::text_style;
use crate::widgets::{bottom_bar, wrapped};

/// A bar that came and went sooner would only flicker.
const TIME_UNTIL_BAR: Duration = Duration::from_millis(500);

pub struct GlimpsePane {
    since: Instant,
    pub glimpse: Arc<Glimpse>,
    page: Page,
    style: TextStyle,
    /// As it was in the first frame.
    first_place: Option<(usize, f32)>,
}

impl GlimpsePane {
    pub fn new(glimpse: Arc<Glimpse>, shared: &Shared) -> Self {
        let visit = shared.layout.visits.iter().find(|visit| visit.path == glimpse.path);
        let mut style = text_style(shared.settings());
        if let Some(percent) = visit.and_then(|visit| visit.text_percent) {
            style.zoom = f32::from(percent) / 100.0;
        }
        let document = glimpse.text.document.clone();
        let typography = Typography::of_page(style, shared.theme, document.form(), 0.0, 1.0);
        let mut page = Page::new(document, Base::of_file(&glimpse.path, glimpse.text.pdf.clone()), typography);
        if let Some(place) = visit.and_then(|visit| visit.bookmark.as_ref()?.on_paper) {
            page.return_to_paper(place);
        }
        Self { since: Instant::now(), glimpse, page, style, first_place: None }
    }

    /// Puts its tab where the person has scrolled to, if they have.
    pub fn hand_over(&self, reading: &mut Reading) {
        match self.page.place_on_paper() {
            Some(place) if Some(place) != self.first_place => reading.page.return_to_paper(place),
            None if let Some(bookmark) = bookmark_on(&self.page) => reading.return_to(Some(&bookmark)),
            _ => {}
        }
    }

    pub fn name(&self) -> String {
        self.glimpse.path.file_name().unwrap_or_default().display().to_string()
    }

    fn advice(&self) -> String {
        format!("Reading the text of {}. Selecting, search and notes will work once that is done.", self.name())
    }

    /// Returns the room that is left.
    pub fn show_bar(&self, ui: &mut Ui, area: Rect, shared: &Shared) -> Rect {
        if let Some(time_left) = TIME_UNTIL_BAR.checked_sub(self.since.elapsed()) {
            ui.request_repaint_after(time_left);
            return area;
        }
        bottom_bar(ui, "reading", area, |ui| {
            let text = |ui: &mut Ui| wrapped(ui, &self.advice(), Face::UI, shared.theme.muted);
            Frame::new().inner_margin([16, 9]).show(ui, |ui| ui.vertical_centered(text));
        })
    }

    pub fn show_page(&mut self, ui: &mut Ui, shared: &Shared) {
        let page = &mut self.page;
        let presses = Presses::take(ui);
        let viewport = ui.max_rect();
        if let Some(fraction) = presses.fraction {
            page.go_to_fraction(fraction);
        }
        page.glide_by(presses.down);
        page.scroll_by(super::wheel::distance(ui, false));
        let form = self.glimpse.text.document.form();
        let typography = Typography::of_page(self.style, shared.theme, form, viewport.width(), ui.pixels_per_point());
        page.arrange(ui, viewport, typography, None);
        page.flow.show(ui, ui.scope_id().with("pages"), &page.sheet, &[]);
        page.show_scrollbar(ui, std::iter::empty());
        let place = page.place_on_paper();
        self.first_place = self.first_place.or(place);
        if place.and_then(|(first, _)| page.flow.papers.get(&first)).is_some_and(|slot| slot.has_texture()) {
            self.glimpse.set_drawn();
        }
    }
}
