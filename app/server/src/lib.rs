//! MCP on the Unix socket: parse a call, ask the session, format the result.

mod connection;
mod filter;
mod paging;
pub mod private;
mod report;
mod socket;
mod tools;

pub use connection::Host;
pub use socket::{BindError, Socket};
