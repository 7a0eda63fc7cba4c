//! The helper's way to the app, which may not be running yet, and may be restarted at any time.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::CallToolResult;
use serde_json::json;
use tokio::time::Instant;

use crate::tools::Tool;
use crate::{Arguments, CallError, Caller, Client, Home, HttpClient, wait_time};

const RETRY_INTERVAL: Duration = Duration::from_millis(100);

pub struct Link {
    pub home: Home,
    /// Where calls go instead of the socket.
    pub remote: Option<HttpClient>,
    connection: tokio::sync::Mutex<Option<Arc<Client>>>,
    place: Mutex<Place>,
}

/// The last event that the client was actually given. The app cannot know whether a result
/// crossed a cancellation on its way, and forgets on a restart.
#[derive(Default)]
struct Place {
    last_event_id: Option<u64>,
    waits_begun: u64,
}

pub enum WaitError {
    /// The app was not there at any time before the deadline.
    Unreachable(String),
    Other(String),
}

impl From<String> for WaitError {
    fn from(reason: String) -> Self {
        Self::Other(reason)
    }
}

impl From<WaitError> for String {
    fn from((WaitError::Unreachable(reason) | WaitError::Other(reason)): WaitError) -> Self {
        reason
    }
}

impl Link {
    pub fn new(home: Home, remote: Option<HttpClient>) -> Self {
        Self { home, remote, connection: Default::default(), place: Mutex::default() }
    }

    async fn send(&self, tool: Tool, arguments: &Arguments, caller: &Caller) -> Result<CallToolResult, CallError> {
        let params = json!({"name": tool.name(), "arguments": arguments.0, "_meta": {Caller::META_KEY: caller}});
        let result = match &self.remote {
            Some(remote) => remote.request("tools/call", params).await?,
            None => self.client().await?.request("tools/call", params).await?,
        };
        serde_json::from_value(result).map_err(|error| {
            CallError::Refused(format!("Mindle's answer was not understood ({error}). Update both programs."))
        })
    }

    async fn client(&self) -> Result<Arc<Client>, CallError> {
        let mut connection = self.connection.lock().await;
        if let Some(client) = connection.as_ref().filter(|client| client.is_connected()) {
            return Ok(client.clone());
        }
        let socket = self.home.socket().map_err(|error| CallError::Refused(error.to_string()))?;
        let client = Client::connect(socket).await.map_err(|error| CallError::Unreachable(error.to_string()))?;
        Ok(connection.insert(Arc::new(client)).clone())
    }

    pub async fn call(&self, tool: Tool, arguments: &Arguments, caller: &Caller) -> Result<CallToolResult, String> {
        let mut sent = self.send(tool, arguments, caller).await;
        if matches!(sent, Err(CallError::Disconnected)) && tool.is_read_only() {
            sent = self.send(tool, arguments, caller).await;
        }
        sent.map_err(|error| match error {
            CallError::Refused(reason) | CallError::Unreachable(reason) => reason,
            CallError::Disconnected => format!(
                "{error} The call was not sent again, as it may have been saved. \
                 Open Mindle, and check with get_annotations before you repeat it."
            ),
        })
    }

    /// Keeps trying until the deadline, and so rides out a restart of the app.
    pub async fn wait(&self, mut arguments: Arguments, caller: &Caller) -> Result<CallToolResult, WaitError> {
        let deadline = Instant::now() + wait_time(&arguments, caller.max_wait_seconds)?;
        let (number, place) = {
            let mut place = self.place.lock();
            place.waits_begun += 1;
            (place.waits_begun, place.last_event_id)
        };
        if arguments.number("since_event_id")?.is_none() {
            arguments.0.insert("since_event_id".into(), place.into());
        }
        loop {
            let failure = match self.send(Tool::WaitForAnnotationEvent, &arguments, caller).await {
                Ok(result) => {
                    self.advance(number, &result);
                    return Ok(result);
                }
                Err(CallError::Refused(reason)) => return Err(reason.into()),
                Err(CallError::Unreachable(reason)) => reason,
                Err(error @ CallError::Disconnected) => format!("{error} Open Mindle, then wait again."),
            };
            tokio::time::sleep(RETRY_INTERVAL).await;
            let left = deadline.saturating_duration_since(Instant::now());
            if self.place.lock().waits_begun != number {
                return Err(failure.into());
            } else if left.is_zero() {
                return Err(WaitError::Unreachable(failure));
            }
            arguments.0.insert("timeout_seconds".into(), left.as_secs_f64().into());
        }
    }

    fn advance(&self, wait_number: u64, result: &CallToolResult) {
        let last_event_id = result.structured_content.as_ref().and_then(|result| result["last_event_id"].as_u64());
        let mut place = self.place.lock();
        if place.waits_begun == wait_number {
            place.last_event_id = last_event_id.or(place.last_event_id);
        }
    }
}
