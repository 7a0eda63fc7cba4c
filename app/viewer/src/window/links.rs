//! Where a link leads.

use mindle_library::{FileView, first_document};
use mindle_session::Request;
use mindle_sources::{LinkTarget, Origin};
use mindle_typeset::links::{fragment, locate, scheme, web_url};

use super::messages::Messages;
use crate::shared::{Destination, FollowUp, Shared};
use crate::worker::{Lane, Report};

pub enum Link {
    Within(Destination),
    File,
    OnHost(Origin),
    /// For the browser or the mail program.
    Outside(String),
    ToMindle,
    Refused,
}

impl Link {
    /// A document must not be able to start other programs, so only three schemes leave the app.
    pub fn of(view: &FileView, link: &str) -> Self {
        match (mindle_exchange::base_of(view).elsewhere(link), scheme(link).as_deref()) {
            (_, Some("mindle")) => Self::ToMindle,
            (Some(Origin::Web(url)), _) => Self::Outside(url.into()),
            (Some(remote), _) => Self::OnHost(remote),
            (None, Some("http" | "https" | "mailto")) => Self::Outside(web_url(link)),
            (None, None) if link.starts_with('#') => Self::Within(Destination::Fragment(fragment(link))),
            (None, Some("file") | None) => Self::File,
            (None, Some(_)) => Self::Refused,
        }
    }
}

pub fn open_file(from: &FileView, link: &str, shared: &Shared) {
    let folder = from.link_folder().to_owned();
    let link = link.to_owned();
    shared.worker.run(Lane::Links, move || {
        // Opening a folder would let agents into it, which a link must not do.
        let path = locate(&folder, &link);
        let file = first_document(&path).ok().flatten().unwrap_or(path);
        Some(Report::GoTo(file.canonicalize().unwrap_or(file), Destination::Fragment(fragment(&link))))
    });
}

/// It opens no folder, which would let agents in, and reaches no other machine before the person has agreed.
pub fn follow_app_link(link: mindle_sources::Link, messages: &mut Messages, shared: &Shared) {
    let destination = match link.note {
        Some(note) => Destination::Note(note),
        None => Destination::Fragment(link.line.map(|line| format!("L{line}"))),
    };
    match link.target {
        LinkTarget::File(path) => {
            shared.submit_then(Request::OpenFile(path), FollowUp::Arrive(destination));
        }
        LinkTarget::Elsewhere(origin) => messages.ask_to_open(origin, destination),
    }
}
