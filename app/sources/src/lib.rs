//! Documents that have no file of their own here: URLs, files on other hosts, and pasted text. Each is read from a
//! copy in the data folder, like any other file.
//!
//! This is the only code that touches the network, and only the person's own action may lead here.

mod address;
mod copies;
mod error;
mod hosts;
mod link;
mod mirror;
mod progress;
mod sftp;
mod web;

pub use address::{Origin, Remote};
pub use copies::{Copies, Speaker};
pub use error::Error;
pub use hosts::{Hosts, LinkStates};
pub use link::{Link, LinkTarget, path_of_file_url};
pub use progress::Progress;
pub use web::fetch;

pub const MAX_DOCUMENT_BYTES: u64 = 64 << 20;
