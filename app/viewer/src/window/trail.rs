//! The places that Back and Forward lead to.

use std::path::PathBuf;

use mindle_session::Request;

use crate::panes::review::ReviewPane;
use crate::shared::{Destination, FollowUp, Shared};

const MAX_STEPS: usize = 100;

/// In a review that may have been closed since.
struct Place {
    path: PathBuf,
    is_set: bool,
    destination: Destination,
}

impl Place {
    fn of(pane: &ReviewPane) -> Self {
        Self { path: pane.view().path.clone(), is_set: pane.set().is_some(), destination: pane.place() }
    }

    fn go(self, shared: &Shared) {
        let request = if self.is_set { Request::OpenChanges(self.path) } else { Request::OpenFile(self.path) };
        shared.submit_then(request, FollowUp::Arrive(self.destination));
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
    pub fn leave(&mut self, here: Option<&ReviewPane>) {
        self.forward.clear();
        self.back.extend(here.map(Place::of));
        self.back.drain(..self.back.len().saturating_sub(MAX_STEPS));
    }

    pub fn go_back(&mut self, here: Option<&ReviewPane>, shared: &Shared) {
        if let Some(place) = self.back.pop() {
            self.forward.extend(here.map(Place::of));
            place.go(shared);
        }
    }

    pub fn go_forward(&mut self, here: Option<&ReviewPane>, shared: &Shared) {
        if let Some(place) = self.forward.pop() {
            self.back.extend(here.map(Place::of));
            place.go(shared);
        }
    }
}
