//! Requests to a Mindle's HTTP endpoint, which keeps no sessions and answers in plain JSON.

use http_body_util::{BodyExt, Limited};
use hyper::header::{ACCEPT, CONTENT_TYPE, HeaderMap};
use hyper::{Request, StatusCode, Uri};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::{Value, json};

use crate::client::PROTOCOL_VERSION;
use crate::registry::{Registry, RegistryError, Remote};
use crate::{CallError, MAX_MESSAGE_BYTES};

pub struct HttpClient {
    /// As it is stored, so that messages show no secret.
    name: String,
    url: Uri,
    headers: HeaderMap,
}

impl HttpClient {
    pub fn new(remote: &Remote, registry: &Registry) -> Result<Self, RegistryError> {
        remote.resolve(registry).map(|(url, headers)| Self { name: remote.url.clone(), url, headers })
    }

    /// Each has a connection of its own, so dropping the future cancels it.
    pub async fn request(&self, method: &str, params: Value) -> Result<Value, CallError> {
        let request = Request::post(&self.url)
            .header(CONTENT_TYPE, "application/json")
            .header("mcp-protocol-version", PROTOCOL_VERSION);
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let request = request.header(ACCEPT, "application/json, text/event-stream").body(body);
        let mut request = request.map_err(|error| CallError::Refused(error.to_string()))?;
        request.headers_mut().extend(self.headers.clone());

        let response = Client::builder(TokioExecutor::new()).build_http().request(request).await.map_err(|error| {
            let advice = "Turn HTTP on in that Mindle, and check the tunnel if there is one.";
            if error.is_connect() {
                CallError::Unreachable(format!("Nothing answers at {}. {advice}", self.name))
            } else {
                CallError::Disconnected
            }
        })?;
        let status = response.status();
        let body = Limited::new(response.into_body(), MAX_MESSAGE_BYTES).collect().await;
        let mut reply: Value =
            serde_json::from_slice(&body.map_err(|_| CallError::Disconnected)?.to_bytes()).unwrap_or_default();
        let advice = match (status, reply["error"]["message"].as_str()) {
            (StatusCode::OK, None) if reply["result"].is_object() => return Ok(reply["result"].take()),
            (StatusCode::UNAUTHORIZED, _) => {
                "The token is wrong or was revoked. Make a new one there with `mindle mcp rotate`."
            }
            (StatusCode::FORBIDDEN, _) => {
                "Mindle answers only to a loopback name. Add the connection with --header Host=127.0.0.1."
            }
            (_, Some(message)) => message,
            (_, None) => "That is not Mindle's MCP address, which ends in /mcp.",
        };
        Err(CallError::Refused(format!("{} answered {status}. {advice}", self.name)))
    }
}
