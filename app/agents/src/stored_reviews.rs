//! The reviews on disk: those that someone has yet to hear the verdict of.

use std::path::PathBuf;

use mindle_document::VersionId;
use mindle_notes::Agent;
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::{Damaged, DataFolder, Error, Keep};
use serde::{Deserialize, Serialize};

use crate::review::{Decision, Requester, Review, Verdict};

const FILE: &str = "reviews.json";

#[derive(Serialize, Deserialize)]
struct StoredReview {
    id: Id,
    path: PathBuf,
    requester: StoredRequester,
    message: String,
    at: Option<Timestamp>,
    verdict: Option<StoredVerdict>,
}

#[derive(Serialize, Deserialize)]
enum StoredRequester {
    Agent { instance: String, tag: Option<String>, workspace: Option<PathBuf>, session: Option<String> },
    Command { name: String, is_plan: bool },
}

#[derive(Serialize, Deserialize)]
struct StoredVerdict {
    decision: Decision,
    message: String,
    at: Timestamp,
    version: Option<VersionId>,
}

pub fn load(data: &DataFolder) -> Result<Vec<Review>, Damaged> {
    let mut reviews = Vec::new();
    for stored in data.read_json::<Vec<StoredReview>>(FILE)?.unwrap_or_default() {
        let requester = match stored.requester {
            StoredRequester::Agent { instance, tag, workspace, session } => {
                Requester::Agent(Agent { instance, tag, workspace, session, ..Agent::default() })
            }
            StoredRequester::Command { name, is_plan } => Requester::Command { name, is_plan },
        };
        let mut review = Review::new(stored.id, stored.path, requester, stored.message);
        review.at = stored.at.unwrap_or(review.at);
        if let Some(StoredVerdict { decision, message, at, version }) = stored.verdict {
            review.verdict = Some(Verdict { decision, message, at, version });
        }
        reviews.push(review);
    }
    Ok(reviews)
}

pub fn save(data: &DataFolder, reviews: Vec<Review>) -> Result<(), Error> {
    let mut stored = Vec::new();
    for review in reviews.into_iter().filter(|review| !review.is_delivered) {
        let requester = match review.requester {
            Requester::Agent(Agent { instance, tag, workspace, session, .. }) => {
                StoredRequester::Agent { instance, tag, workspace, session }
            }
            // A command asks again by itself after a restart.
            Requester::Command { .. } if review.verdict.is_none() => continue,
            Requester::Command { name, is_plan } => StoredRequester::Command { name, is_plan },
        };
        let verdict = review.verdict.map(|Verdict { decision, message, at, version }| StoredVerdict {
            decision,
            message,
            at,
            version,
        });
        stored.push(StoredReview {
            id: review.id,
            path: review.path,
            requester,
            message: review.message,
            at: Some(review.at),
            verdict,
        });
    }
    data.write_json(FILE, &stored, Keep::Durably)
}
