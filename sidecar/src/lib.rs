//! Annotations as data: their types, the sidecar's bytes, and the one locked way to change them.

mod annotation;
mod contents;
mod error;
mod extras;
mod fingerprint;
mod format;
mod merge;
mod sidecar;
mod store;
#[cfg(test)]
mod tests;
mod values;

pub use annotation::{Anchor, Annotation, Assignment, Message, Reaction, Removed, Resolution, Stamp, Suggestion};
pub use contents::Contents;
pub use error::{Error, FormatError};
pub use extras::{Extras, Region};
pub use fingerprint::fingerprint;
pub use merge::{merge, revert};
pub use sidecar::{Collaborator, Sidecar};
pub use store::{MAX_SIDECAR_BYTES, Store, document_of, path_beside};
pub use values::{AGENT, Author, Id, LABELS, List, ReactionKind, Status, Timestamp, USER};
