//! What both programs need to speak MCP: the tools, the socket's address, a client for it, and
//! the relay that `mindle-mcp` runs.

mod arguments;
mod bridge;
mod caller;
mod client;
mod codex;
mod grant;
mod home;
mod http_client;
mod link;
pub mod manual;
pub mod registry;
mod relay;
mod routing_headers;
mod tasks;
pub mod tools;
mod transport;
mod unanswered;
mod waiting;
mod waking;

pub use arguments::Arguments;
pub use bridge::Bridge;
pub use caller::Caller;
pub use client::{CallError, Client, ConnectError, is_same_user};
pub use grant::Grant;
pub use home::{Home, HomeError};
pub use http_client::HttpClient;
pub use relay::{Relay, RelayOptions};
pub use transport::{LineTransport, MAX_MESSAGE_BYTES};
pub use waiting::{DEFAULT_MAX_WAIT_SECONDS, wait_time, while_wanted};
pub use waking::{Sleeper, Waking};
