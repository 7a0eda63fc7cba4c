//! The versions of documents.

mod error;
mod queues;
pub mod scan;
pub mod versions;

pub use error::Error;
pub use queues::{Queues, guarded};
