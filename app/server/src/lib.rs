//! MCP on the Unix socket and over HTTP: parse a call, check its grant, ask the session, format the result.

mod accounting;
mod blocking;
mod changes;
mod connection;
mod filter;
mod gate;
mod http;
mod paging;
pub mod private;
mod project;
mod report;
mod search;
mod socket;
mod tools;
mod turns;
mod verdict;

pub use connection::Host;
pub use http::Http;
pub use socket::{BindError, Socket};
