use crate::{MAX_DOCUMENT_BYTES, Origin};

/// Goes on from a colon.
pub const CANCELLED: &str = "it was cancelled.";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is not an address that Mindle can open. Give https://host/file, or host:path for a file over SSH.")]
    Address(String),
    #[error("{0:?} is not a link that Mindle can follow. One looks like mindle://open?path=/folder/plan.md&line=12.")]
    Link(String),
    #[error("Cannot open {origin}: {cause}")]
    Transfer { origin: String, cause: String },
    #[error("The pasted text is past the limit of {} MB for a document. Split it.", MAX_DOCUMENT_BYTES >> 20)]
    PastedTooLarge,
    #[error(transparent)]
    Storage(#[from] mindle_storage::Error),
}

impl Error {
    pub(crate) fn transfer(origin: &Origin, cause: impl ToString) -> Self {
        Self::Transfer { origin: origin.to_string(), cause: cause.to_string() }
    }
}
