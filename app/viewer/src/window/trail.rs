//! The places that Back and Forward lead to.

use std::path::PathBuf;

use mindle_session::{Bookmark, Request};

use crate::panes::document::DocumentPane;
use crate::shared::{Destination, FollowUp, Shared};

const MAX_STEPS: usize = 100;

struct Place {
    path: PathBuf,
    bookmark: Option<Bookmark>,
}

impl Place {
    fn of(pane: &DocumentPane) -> Self {
        Self { path: pane.view().path.clone(), bookmark: pane.reading.bookmark() }
    }

    fn go(self, shared: &Shared) {
        shared.submit_then(Request::OpenFile(self.path), FollowUp::Arrive(Destination::Bookmark(self.bookmark)));
    }
}

#[derive(Default)]
pub struct Trail {
    back: Vec<Place>,
    forward: Vec<Place>,
}

impl Trail {
    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }

    pub fn can_go_forward(&self) -> bool {
        !self.forward.is_empty()
    }

    /// Makes the place that is being left one that Back returns to.
    pub fn leave(&mut self, here: Option<&DocumentPane>) {
        self.forward.clear();
        self.back.extend(here.map(Place::of));
        self.back.drain(..self.back.len().saturating_sub(MAX_STEPS));
    }

    pub fn go_back(&mut self, here: Option<&DocumentPane>, shared: &Shared) {
        if let Some(place) = self.back.pop() {
            self.forward.extend(here.map(Place::of));
            place.go(shared);
        }
    }

    pub fn go_forward(&mut self, here: Option<&DocumentPane>, shared: &Shared) {
        if let Some(place) = self.forward.pop() {
            self.back.extend(here.map(Place::of));
            place.go(shared);
        }
    }
}
