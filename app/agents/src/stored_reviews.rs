//! The reviews on disk: those that someone has yet to hear the verdict of.

use std::path::PathBuf;

use mindle_document::VersionId;
use mindle_notes::Agent;
use mindle_review::{Ends, Standing};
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
    #[serde(default)]
    ends: Ends,
    record: Option<Id>,
    version: Option<VersionId>,
    #[serde(default)]
    needs_allowing: bool,
}

#[derive(Serialize, Deserialize)]
enum StoredRequester {
    Agent { instance: String, tag: Option<String>, workspace: Option<PathBuf>, session: Option<String> },
    Command { name: String, is_plan: bool },
    Person,
    Nobody,
}

#[derive(Serialize, Deserialize)]
struct StoredVerdict {
    decision: Decision,
    message: String,
    at: Timestamp,
    version: Option<VersionId>,
    standing: Option<Standing>,
}

pub fn load(data: &DataFolder) -> Result<Vec<Review>, Damaged> {
    let mut reviews = Vec::new();
    for stored in data.read_json::<Vec<StoredReview>>(FILE)?.unwrap_or_default() {
        let requester = match stored.requester {
            StoredRequester::Agent { instance, tag, workspace, session } => {
                Requester::Agent(Agent { instance, tag, workspace, session, ..Agent::default() })
            }
            StoredRequester::Command { name, is_plan } => Requester::Command { name, is_plan },
            StoredRequester::Person => Requester::Person,
            StoredRequester::Nobody => Requester::Nobody,
        };
        let mut review = Review::new(stored.id, stored.path, requester, stored.message);
        review.at = stored.at.unwrap_or(review.at);
        review.version = stored.version;
        (review.ends, review.record, review.needs_allowing) = (stored.ends, stored.record, stored.needs_allowing);
        if let Some(StoredVerdict { decision, message, at, version, standing }) = stored.verdict {
            review.verdict = Some(Verdict { decision, message, at, version, standing });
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
            Requester::Command { .. } | Requester::Person if review.verdict.is_none() => continue,
            Requester::Person => StoredRequester::Person,
            Requester::Nobody => StoredRequester::Nobody,
            Requester::Command { name, is_plan } => StoredRequester::Command { name, is_plan },
        };
        let verdict = review.verdict.map(|Verdict { decision, message, at, version, standing }| StoredVerdict {
            standing,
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
            ends: review.ends,
            record: review.record,
            version: review.version,
            needs_allowing: review.needs_allowing,
            verdict,
        });
    }
    data.write_json(FILE, &stored, Keep::Durably)
}
