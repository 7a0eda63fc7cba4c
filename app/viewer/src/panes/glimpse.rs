//! A long file while it is being read. It can be scrolled, and its tab then takes over at that place.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Frame, Rect, Ui};
use mindle_review::ReviewFile;
use mindle_session::Glimpse;
use mindle_typeset::links::Base;
use mindle_typeset::look::Face;

use super::page::{Aim, Page};
use crate::shared::Shared;
use crate::widgets::{bottom_bar, wrapped};

/// A bar that came and went sooner would only flicker.
const TIME_UNTIL_BAR: Duration = Duration::from_millis(500);

pub struct GlimpsePane {
    since: Instant,
    pub glimpse: Arc<Glimpse>,
    page: Page,
    /// As it was in the first frame.
    first_place: Option<(usize, f32)>,
}

impl GlimpsePane {
    pub fn new(glimpse: Arc<Glimpse>, shared: &Shared) -> Self {
        let visit = shared.layout.visits.iter().find(|visit| visit.path == glimpse.path);
        let mut page = Page::read_only(ReviewFile::of_text(&glimpse.path, glimpse.text.document.clone()), shared);
        page.files.all[0].base = Some(Base::of_file(&glimpse.path, glimpse.text.pdf.clone()));
        page.size.own_percent = visit.and_then(|visit| visit.text_percent);
        if let Some((number, top)) = visit.and_then(|visit| visit.bookmark.as_ref()?.on_paper) {
            page.aim_at(0, Aim::OnPaper(number, top, 0.0));
        }
        Self { since: Instant::now(), glimpse, page, first_place: None }
    }

    /// Puts its tab where the person has scrolled to, if they have.
    pub fn hand_over(&self, page: &mut Page) {
        match self.page.place_on_paper() {
            Some(place) if Some(place) != self.first_place => page.aim_at(0, Aim::OnPaper(place.0, place.1, 0.0)),
            None if let Some(bookmark) = self.page.bookmark() => page.return_to(0, Some(&bookmark)),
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
        self.page.show(ui, shared, &mut Vec::new());
        let place = self.page.place_on_paper();
        self.first_place = self.first_place.or(place);
        if place
            .and_then(|(first, _)| self.page.file()?.body()?.flow()?.papers.get(&first))
            .is_some_and(|slot| slot.has_texture())
        {
            self.glimpse.set_drawn();
        }
    }
}
