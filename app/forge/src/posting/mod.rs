//! One review for a pull request: what it could hold, what the person has chosen of that, and sending it.

mod items;
mod parts;

use std::collections::{HashMap, HashSet};

use mindle_review::RecordStore;
use mindle_sidecar::Id;
use serde_json::json;

pub use self::items::Item;
use self::parts::Part;
use crate::address::RepositoryName;
use crate::error::Error;
use crate::pull_request::{Comment, PullRequest};
use crate::reviewed::Reviewed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReviewEvent {
    Comment,
    Approve,
    RequestChanges,
}

/// Nothing has been sent yet.
#[derive(Clone)]
pub struct Post {
    pub pull: PullRequest,
    /// At first that of the last verdict, if that was given on the very commit that GitHub has.
    pub event: ReviewEvent,
    pub message: String,
    pub items: Vec<Item>,
    repository: RepositoryName,
    /// How the files here differ from the pull request's head.
    difference: Option<String>,
    /// The last verdict here, if that was given on all of the pull request's head.
    verdict: Option<ReviewEvent>,
    /// There has been one, but on something else.
    has_other_verdict: bool,
    /// The places of what has been posted, and edited since at either end.
    reworded: Vec<String>,
}

impl Post {
    /// `own_names` are those that the person's notes may carry.
    pub fn plan(reviewed: &mut Reviewed, own_names: &[String]) -> Result<Self, Error> {
        let (repository, pull) = reviewed.find()?;
        let files = || repository.gh().list(&format!("repos/{repository}/pulls/{}/files", pull.number));
        let views = reviewed.noted()?;
        let items = items::of(reviewed, &views, &pull, own_names, files)?;
        let record = RecordStore::of(&reviewed.session.library, &reviewed.folder)?.load();
        let is_on_head = |round: &&mindle_review::Round| {
            round.snapshot.commit.as_deref() == Some(pull.head_ref_oid.as_str())
                && round.uncommitted == 0
                && !round.is_narrow
        };
        let round = record.last_round().filter(is_on_head);
        let verdict =
            round.map(|round| if round.is_approval { ReviewEvent::Approve } else { ReviewEvent::RequestChanges });
        let is_unposted = |round: &&mindle_review::Round| {
            pull.reviews
                .nodes
                .iter()
                .all(|review| !review.viewer_did_author || !review.body.contains(round.message.trim()))
        };
        // On one's own branch, an earlier verdict's words were for the agent.
        let for_author = record.last_round().filter(|_| reviewed.wanted.is_some()).filter(is_unposted);
        Ok(Self {
            event: verdict.unwrap_or(ReviewEvent::Comment),
            message: round.or(for_author).map(|round| round.message.clone()).unwrap_or_default(),
            difference: difference_of(reviewed, &pull),
            reworded: items::reworded(&views, &pull),
            has_other_verdict: for_author.is_some() && verdict.is_none(),
            pull,
            items,
            repository,
            verdict,
        })
    }

    /// For a plan that takes another's place. An approval of an earlier commit is not kept.
    pub fn keep_choices_of(&mut self, earlier: &Self) {
        self.message.clone_from(&earlier.message);
        if earlier.event != ReviewEvent::Approve || earlier.pull.head_ref_oid == self.pull.head_ref_oid {
            self.event = earlier.event;
        }
        let choices: HashMap<_, _> = earlier.items.iter().map(|item| (item.id, item.is_chosen)).collect();
        for item in &mut self.items {
            item.is_chosen = choices.get(&item.id).copied().unwrap_or(item.is_chosen);
        }
    }

    /// What the person must know first, each in a sentence or two.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let head = self.pull.head_ref_oid.short();
        remarks.extend(self.difference.iter().map(|words| format!("{words} Notes go only on lines that GitHub has.")));
        if self.event == ReviewEvent::Approve && self.verdict != Some(ReviewEvent::Approve) {
            remarks.push(format!(
                "You have not approved {head} in Mindle, so this may approve text that you have not seen."
            ));
        } else if self.has_other_verdict && self.event == ReviewEvent::Comment {
            remarks.push(format!("Your last verdict was not on all of {head}, so only its words are posted. Pull, and review what is new."));
        }
        if !self.reworded.is_empty() {
            remarks.push(format!(
                "GitHub has other words than you have here, at {}. An edit is not posted, so say it in a reply.",
                self.reworded.join(", ")
            ));
        }
        if self.pull.viewer_did_author && self.event != ReviewEvent::Comment {
            remarks.push(
                "GitHub takes no verdict on your own pull request, so this is a comment that says it.".to_owned(),
            );
        }
        remarks.extend(
            (self.pull.state != "OPEN").then(|| format!("The pull request is {}.", self.pull.state.to_lowercase())),
        );
        remarks
    }

    /// Exactly what is to be posted, but for the invisible marks: each place, with its text. None, if nothing is new.
    pub fn preview(&self) -> Vec<(String, String)> {
        self.parts().iter().flat_map(Part::preview).collect()
    }

    /// The preview in one line. `None` if nothing is new.
    pub fn summary(&self) -> Option<String> {
        parts::summary_of(&self.parts())
    }

    /// Whatever GitHub has already is passed over, so it can be called again after any failure.
    pub fn send(&self) -> Result<(), Error> {
        let now = Self { pull: self.repository.pull_request(self.pull.number)?, ..self.clone() };
        if now.pull.head_ref_oid != self.pull.head_ref_oid {
            return Err(Error::Pushed);
        } else if now.pull.reviews.nodes.iter().any(|review| review.viewer_did_author && review.is_pending()) {
            return Err(Error::PendingReview(now.pull.url));
        }
        let parts = now.parts();
        if parts.iter().any(Part::is_too_long) {
            return Err(Error::TooLong);
        }
        for (done, part) in parts.iter().enumerate() {
            match now.send_part(part) {
                Err(cause) if done > 0 || matches!(cause, Error::NoAnswer { .. }) => {
                    return Err(Error::Partly { cause: cause.into(), done, all: parts.len() });
                }
                sent => sent?,
            }
        }
        Ok(())
    }

    fn send_part(&self, part: &Part) -> Result<(), Error> {
        let (gh, commit) = (self.repository.gh(), self.pull.head_ref_oid.as_str());
        let post =
            |to: &str, body| gh.post(&format!("repos/{}/pulls/{}/{to}", self.repository, self.pull.number), &body);
        let answer = match part {
            Part::Review { event, body, comments } => {
                let comments: Vec<_> = comments.iter().map(|(lines, body)| lines.comment(body)).collect();
                post("reviews", json!({"commit_id": commit, "event": event, "body": body, "comments": comments}))
            }
            Part::OnFile { name, body } => {
                post("comments", json!({"commit_id": commit, "path": name, "subject_type": "file", "body": body}))
            }
            Part::Reply { to, body, .. } => post("comments", json!({"in_reply_to": to, "body": body})),
            Part::Resolution { thread, is_resolved, .. } => {
                let verb = if *is_resolved { "resolve" } else { "unresolve" };
                gh.graphql(
                    &format!(
                        "mutation($id: ID!) {{ {verb}ReviewThread(input: {{threadId: $id}}) {{ thread {{ id }} }} }}"
                    ),
                    json!({"id": thread}),
                )
            }
        };
        answer.map(drop)
    }
}

/// The ids of all the notes, replies and verdicts that are there.
fn posted_in(pull: &PullRequest) -> HashSet<Id> {
    pull.comments().filter(|comment| !comment.is_pending()).flat_map(Comment::ids).collect()
}

fn difference_of(reviewed: &Reviewed, pull: &PullRequest) -> Option<String> {
    let (theirs, library) = (pull.head_ref_oid.short(), &reviewed.session.library);
    match &reviewed.head {
        Some(head) if *head != pull.head_ref_oid => {
            Some(format!("The pull request is at {theirs}, and what you have here is at {}.", head.short()))
        }
        _ if reviewed.wanted.is_some() => None,
        _ => {
            let listing =
                mindle_review::Listing::take(library, &reviewed.folder, &mindle_review::Ends::uncommitted()).ok()?;
            listing
                .uncommitted()
                .next()
                .map(|_| format!("The pull request is at {theirs}, and you have uncommitted changes."))
        }
    }
}
