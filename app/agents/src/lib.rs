//! The agents that are connected, the events that they wait for, and the reviews that they ask for.

mod agents;
mod documents;
mod gaps;
mod hub;
mod listeners;
mod log;
mod review;
mod reviews;
mod sending;
mod sent;
mod stored_reviews;
mod tag;
#[cfg(test)]
mod tests;
mod wait;
mod wakers;

pub use agents::Agents;
pub use documents::{Document, Home};
pub use hub::{Clock, Receipts, WaitingNotes};
pub use listeners::{Activity, ConnectionId, Presence};
pub use log::{Event, EventId};
pub use review::{Awaiting, Decision, Requester, Review, Verdict};
pub use reviews::Reviews;
pub use sending::{Sendings, Taker};
pub use sent::Sent;
pub use tag::{KNOWN_TAGS, agent_tag};
pub use wait::{Delivery, Ending, GLANCE, Wait};
pub use wakers::{Wakers, Work};
