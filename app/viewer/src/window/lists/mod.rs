//! The lists that stand beside the page: the inbox, and the matches of a search. What is selected opens on the right.

mod inbox;
mod matches;
mod names;
mod rows;

use std::path::PathBuf;

use egui::Ui;
use mindle_session::RequestId;

pub use self::inbox::InboxList;
use self::matches::MatchList;
use self::names::NameList;
use super::tabs::Tabs;
use crate::panes::file::in_hand::Name;
use crate::panes::review::ReviewPane;
use crate::shared::{Destination, Shared};

/// What a list asks of the window.
pub enum ListIntent {
    Show(PathBuf, Destination),
    /// To type a reply to the note that is shown.
    Reply,
    Close,
}

#[derive(Default)]
pub struct Lists {
    pub inbox: InboxList,
    /// It takes the inbox's place while it is there.
    pub matches: Option<Matches>,
    pub previews: Previews,
}

pub enum Matches {
    OfPhrase(MatchList),
    OfName(NameList),
}

/// The tabs that were opened only to show an item. Each closes when the next is shown.
#[derive(Default)]
pub struct Previews {
    paths: Vec<PathBuf>,
    /// One is opened at a time, so that the last that was asked for ends up in front.
    opening: Option<RequestId>,
    next: Option<(PathBuf, Destination)>,
}

impl Lists {
    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) -> Option<ListIntent> {
        match &mut self.matches {
            Some(Matches::OfPhrase(list)) => list.show(ui, shared),
            Some(Matches::OfName(list)) => list.show(ui, shared),
            None => self.inbox.show(ui, shared),
        }
    }

    pub fn find(&mut self, query: String, shared: &Shared) {
        self.matches = Some(Matches::OfPhrase(MatchList::new(query, shared)));
    }

    pub fn found_of_name(&self) -> (usize, Option<usize>) {
        let Some(Matches::OfName(list)) = &self.matches else { return (0, None) };
        let found = list.search.found();
        (found.definitions.len(), found.is_done.then_some(found.uses.len()))
    }

    /// `pane` has the changes that the references are marked by.
    pub fn show_name(&mut self, ctx: &egui::Context, name: Name, pane: Option<&ReviewPane>, shared: &Shared) {
        self.matches = Some(Matches::OfName(NameList::new(ctx, name, pane, shared)));
    }
}

impl Previews {
    pub fn ask_for(&mut self, path: PathBuf, destination: Destination) {
        self.next = Some((path, destination));
    }

    /// What is on the right is not yet what is selected, so no key may answer it.
    pub fn is_busy(&self) -> bool {
        self.opening.is_some() || self.next.is_some()
    }

    /// To be called in each frame.
    pub fn follow(&mut self, tabs: &mut Tabs, shared: &Shared) {
        if self.opening.is_some_and(|request| shared.follow_ups.borrow().contains_key(&request)) {
            return;
        }
        if self.opening.take().is_some() {
            self.close_those_behind(tabs, shared);
        }
        let Some((path, destination)) = self.next.take() else { return };
        let is_new = shared.snapshot.tabs.iter().all(|view| view.path != path);
        self.opening = tabs.go_to(&path, destination, shared);
        if is_new && self.opening.is_some() {
            self.paths.push(path);
        }
    }

    /// They become tabs like any other.
    pub fn keep(&mut self) {
        *self = Self::default();
    }

    fn close_those_behind(&mut self, tabs: &mut Tabs, shared: &Shared) {
        let in_front = tabs.front().map(|tab| tab.view().path.clone());
        for path in self.paths.extract_if(.., |path| Some(&*path) != in_front.as_ref()) {
            let Some(pane) = tabs.at(&path).filter(|pane| pane.set().is_none()) else { continue };
            // To close it would dismiss a review, or put away what is being typed.
            if shared.reviews_of(pane.view()).next().is_none() && !pane.has_drafts() {
                tabs.close(pane.id(), shared);
            }
        }
    }
}
