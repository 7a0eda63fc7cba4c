//! Where a link leads.

use mindle_library::{FileView, first_document};
use mindle_session::Request;
use mindle_sources::{LinkTarget, Origin};
use mindle_typeset::links::{Base, fragment, locate, scheme, web_url};

use super::messages::Messages;
use crate::panes::document::DocumentPane;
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
        match (Base::of(view).elsewhere(link), scheme(link).as_deref()) {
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
        let arrival = FollowUp::Arrive(Destination::Fragment(fragment(&link)));
        Some(Report::Submit(Request::OpenFile(file).into(), Some(arrival)))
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

/// The first and the last line of `L100` or `L100-L120`.
fn lines_in(fragment: &str) -> Option<[usize; 2]> {
    let number = |part: &str| part.trim_start_matches('L').split('C').next()?.parse::<usize>().ok();
    let (first, last) = fragment.split_once('-').unwrap_or((fragment, fragment));
    let first = number(first).filter(|_| fragment.starts_with('L'))?;
    Some([first, number(last)?.max(first)])
}

pub fn arrive(pane: &mut DocumentPane, destination: &Destination, messages: &mut Messages) {
    let reading = &mut pane.reading;
    match destination {
        Destination::Note(id) if reading.view.note(*id).is_none() => messages.say("That note is no longer here."),
        Destination::Note(id) => {
            reading.clear_selection();
            pane.go_to_note(*id);
        }
        Destination::FirstChange => {
            if let Some(hunk) = reading.view.changes().and_then(|changes| changes.hunks().first()) {
                reading.page.reveal(hunk.reading.clone());
            }
        }
        Destination::Source { line, source } => reading.go_to_source(*line, source),
        Destination::Bookmark(bookmark) => reading.return_to(bookmark.as_ref()),
        Destination::Fragment(None) => {}
        Destination::Fragment(Some(name)) => match reading.view.document.block_named(name) {
            Some(block) => reading.page.go_to_block(block),
            None if let Some(lines) = lines_in(name) => reading.go_to_lines(lines),
            None => messages.say(format!("This document has no heading #{name}.")),
        },
    }
}
