//! The requests that carry the chosen items. The preview is read from these, so it cannot differ from what is sent.

use mindle_sidecar::Id;

use super::items::{Destination, Lines};
use super::{Post, ReviewEvent, posted_in};
use crate::marks::{with_mark, without_marks};

const MAX_CHARS: usize = 65_536;

pub enum Part {
    Review { event: &'static str, body: String, comments: Vec<(Lines, String)> },
    OnFile { name: String, body: String },
    Reply { to: u64, place: String, body: String },
    Resolution { thread: String, place: String, is_resolved: bool },
}

impl Post {
    /// The review first, since it is all or nothing. A note's chosen replies go with it, in one comment.
    pub(super) fn parts(&self) -> Vec<Part> {
        let posted = posted_in(&self.pull);
        let chosen: Vec<_> = self.items.iter().filter(|item| item.is_chosen && !posted.contains(&item.id)).collect();
        let (mut sections, mut comments, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for items in chosen.chunk_by(|one, next| one.note == next.note && one.destination == next.destination) {
            let body = items.iter().map(|item| with_mark(&item.words, item.id)).collect::<Vec<_>>().join("\n\n");
            let place = items[0].place.clone();
            match items[0].destination.clone() {
                Destination::Lines(lines) => comments.push((lines, body)),
                Destination::Body(heading) => sections.push(format!("{heading}\n\n{body}").trim_start().to_owned()),
                Destination::File(name) => others.push(Part::OnFile { name, body }),
                Destination::Reply(to) => others.push(Part::Reply { to, place, body }),
                Destination::Resolution { thread, is_resolved } => {
                    let is_due = self
                        .pull
                        .review_threads
                        .nodes
                        .iter()
                        .any(|own| own.id == thread && own.is_resolved != is_resolved);
                    others.extend(is_due.then_some(Part::Resolution { thread, place, is_resolved }));
                }
            }
        }
        let (event, verdict) = self
            .verdict()
            .filter(|(id, ..)| !self.is_standing(*id))
            .map_or(("COMMENT", None), |(id, event, words)| (event, Some(with_mark(&words, id))));
        let sections: Vec<_> = verdict.into_iter().chain(sections).collect();
        if sections.is_empty() && comments.is_empty() {
            return others;
        }
        // GitHub wants a text for a review that comments.
        let body = if sections.is_empty() { with_mark("", Id::random()) } else { sections.join("\n\n---\n\n") };
        [Part::Review { event, body, comments }].into_iter().chain(others).collect()
    }

    /// With its id and GitHub's name for it. `None` for a comment with no message.
    fn verdict(&self) -> Option<(Id, &'static str, String)> {
        let message = self.message.trim();
        let (event, said) = match (self.event, self.pull.viewer_did_author) {
            (ReviewEvent::Comment, _) if message.is_empty() => return None,
            (ReviewEvent::Comment, _) => ("COMMENT", ""),
            (ReviewEvent::Approve, false) => ("APPROVE", ""),
            (ReviewEvent::Approve, true) => ("COMMENT", "Approved.\n\n"),
            (ReviewEvent::RequestChanges, false) => ("REQUEST_CHANGES", ""),
            (ReviewEvent::RequestChanges, true) => ("COMMENT", "Changes requested.\n\n"),
        };
        let id = Id::of_words(&format!("{:?} {} {message}", self.event, self.pull.head_ref_oid.as_str()));
        Some((id, event, format!("{said}{message}").trim().to_owned()))
    }

    /// It has been posted, and no other verdict of the person's has taken its place.
    fn is_standing(&self, verdict: Id) -> bool {
        let own =
            self.pull.reviews.nodes.iter().filter(|review| review.viewer_did_author && review.state != "DISMISSED");
        let latest = own.rev().find(|review| {
            review.ids().contains(&verdict)
                || (self.event != ReviewEvent::Comment && !matches!(&*review.state, "COMMENTED" | "PENDING"))
        });
        latest.is_some_and(|review| review.ids().contains(&verdict))
    }
}

impl Part {
    pub fn is_too_long(&self) -> bool {
        let is_too_long = |body: &String| body.chars().count() > MAX_CHARS;
        match self {
            Self::Review { body, comments, .. } => {
                is_too_long(body) || comments.iter().any(|(_, body)| is_too_long(body))
            }
            Self::OnFile { body, .. } | Self::Reply { body, .. } => is_too_long(body),
            Self::Resolution { .. } => false,
        }
    }

    pub fn preview(&self) -> Vec<(String, String)> {
        match self {
            Self::Review { event, body, comments } => {
                let own = (format!("A review: {}", in_words(event)), without_marks(body));
                [own]
                    .into_iter()
                    .chain(comments.iter().map(|(lines, body)| (format!("On {}", lines.place()), without_marks(body))))
                    .collect()
            }
            Self::OnFile { name, body } => vec![(format!("On the file {name}"), without_marks(body))],
            Self::Reply { place, body, .. } => vec![(format!("A reply at {place}"), without_marks(body))],
            Self::Resolution { place, is_resolved, .. } => {
                vec![(
                    format!("{} the thread at {place}", if *is_resolved { "Resolve" } else { "Reopen" }),
                    String::new(),
                )]
            }
        }
    }
}

pub fn summary_of(parts: &[Part]) -> Option<String> {
    let (mut review, mut comments, mut replies, mut resolved, mut reopened) = (None, 0, 0, 0, 0);
    for part in parts {
        match part {
            Part::Review { event, comments: on_lines, .. } => {
                review = Some(format!("a review ({})", in_words(event)));
                comments += on_lines.len();
            }
            Part::OnFile { .. } => comments += 1,
            Part::Reply { .. } => replies += 1,
            Part::Resolution { is_resolved: true, .. } => resolved += 1,
            Part::Resolution { .. } => reopened += 1,
        }
    }
    let counts = [
        (comments, "comment", "comments"),
        (replies, "reply", "replies"),
        (resolved, "thread resolved", "threads resolved"),
        (reopened, "thread reopened", "threads reopened"),
    ];
    let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
    let counts = counts.map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }));
    (!parts.is_empty()).then(|| review.into_iter().chain(counts).collect::<Vec<_>>().join(", "))
}

fn in_words(event: &str) -> String {
    event.to_lowercase().replace('_', " ")
}
