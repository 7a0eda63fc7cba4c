//! Following links, and going back and forward again.

use std::path::PathBuf;

use egui::{Context, OpenUrl};
use mindle_library::{DocumentId, first_document};
use mindle_session::{Bookmark, Request};
use mindle_sources::Origin;
use mindle_typeset::links;

use super::Window;
use crate::shared::{Destination, FollowUp, Shared};
use crate::worker::{Lane, Report};

const MAX_STEPS: usize = 100;

#[derive(Default)]
pub struct History {
    pub back: Vec<(PathBuf, Option<Bookmark>)>,
    pub forward: Vec<(PathBuf, Option<Bookmark>)>,
}

impl Window {
    /// A document must not be able to start other programs, so only three schemes leave the app.
    pub(super) fn follow_link(&mut self, ctx: &Context, link: &str, shared: &Shared) {
        let Some(base) = self.active_tab().map(|tab| links::Base::of(&tab.view)) else { return };
        match base.elsewhere(link) {
            Some(Origin::Web(url)) => return ctx.open_url(OpenUrl::new_tab(url)),
            Some(remote) => return self.connect(&remote, shared),
            None => {}
        }
        let destination = Destination::Fragment(links::fragment(link));
        match links::scheme(link).as_deref() {
            Some("http" | "https" | "mailto") => return ctx.open_url(OpenUrl::new_tab(links::web_url(link))),
            Some("file") | None => self.leave_trail(),
            Some(_) => return self.say("Mindle opens only files, web links and mail links."),
        }
        ctx.request_repaint();
        if link.starts_with('#') {
            return self.arrive(self.active, &destination);
        }
        let link = link.to_owned();
        travel(shared, destination, move || {
            // Opening a folder would let agents into it, which a link must not do.
            let path = links::locate(&base.folder, &link);
            first_document(&path).ok().flatten().unwrap_or(path)
        });
    }

    /// Makes the place that is being left one that Back returns to.
    pub(super) fn leave_trail(&mut self) {
        let here = self.here();
        self.history.forward.clear();
        self.history.back.extend(here);
        self.history.back.drain(..self.history.back.len().saturating_sub(MAX_STEPS));
    }

    pub(super) fn retrace(&mut self, is_forward: bool, shared: &Shared) {
        let (here, History { back, forward }) = (self.here(), &mut self.history);
        let (from, to) = if is_forward { (forward, back) } else { (back, forward) };
        if let Some((path, bookmark)) = from.pop() {
            to.extend(here);
            travel(shared, Destination::Bookmark(bookmark), move || path);
        }
    }

    pub fn arrive(&mut self, document: Option<DocumentId>, destination: &Destination) {
        let Some(tab) = self.tab_mut(document) else { return };
        match destination {
            Destination::Bookmark(bookmark) => tab.return_to(bookmark.as_ref()),
            Destination::Fragment(None) => {}
            Destination::Fragment(Some(name)) => match tab.view.document.block_named(name) {
                Some(block) => tab.page.go_to_block(block),
                None => self.say(format!("This document has no heading #{name}.")),
            },
        }
    }

    fn here(&self) -> Option<(PathBuf, Option<Bookmark>)> {
        self.active_tab().map(|tab| (tab.view.path.clone(), tab.bookmark()))
    }
}

fn travel(shared: &Shared, destination: Destination, path: impl FnOnce() -> PathBuf + Send + 'static) {
    let follow_up = Some(FollowUp::Arrive(destination));
    shared.worker.run(Lane::Links, move || Some(Report::Submit(Request::OpenFile(path()).into(), follow_up)));
}
