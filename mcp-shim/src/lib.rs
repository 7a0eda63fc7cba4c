//! What both programs need to speak MCP: the tools, the socket's address, a client for it, and
//! the relay that `mindle-mcp` runs.

mod arguments;
mod client;
mod home;
mod relay;
pub mod tools;
mod transport;
mod waiting;

pub use arguments::Arguments;
pub use client::{CallError, Client, ConnectError, is_same_user};
pub use home::{Home, HomeError};
pub use relay::{Caller, Relay};
pub use transport::{LineTransport, MAX_MESSAGE_BYTES};
pub use waiting::{DEFAULT_MAX_WAIT_SECONDS, wait_time, while_wanted};
