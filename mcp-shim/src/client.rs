//! A connection to the running app, shared by any number of calls at once.
//!
//! Results are passed on as the JSON that they are. rmcp's client would take each for the first of its own result types
//! that fits, and the command line's results are none of those.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::{GenericFilePath, ToFsName};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};

use crate::tools::SERVER_NAME;
use crate::transport::{MAX_MESSAGE_BYTES, too_large};

pub const PROTOCOL_VERSION: &str = "2025-06-18";
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error(
        "Mindle is not running: nothing answers at {socket:?} ({cause}). Open Mindle, or run `mindle serve`, then try again."
    )]
    NotRunning { socket: PathBuf, cause: io::Error },
    #[error(
        "This program is not allowed to connect to {socket:?} ({cause}), though Mindle may be running. \
         If it is in a sandbox, allow that socket there, or run it outside."
    )]
    Denied { socket: PathBuf, cause: io::Error },
    #[error(
        "The program at {socket:?} does not answer as this Mindle does. Quit it and open Mindle, \
         or give both programs another socket with --socket."
    )]
    Stranger { socket: PathBuf },
}

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The request may or may not have been carried out.
    #[error("Mindle quit before it answered.")]
    Disconnected,
    /// The request was not sent.
    #[error("{0}")]
    Unreachable(String),
    #[error("{0}")]
    Refused(String),
}

/// `None` once the connection has ended.
type Pending = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<Value>>>>>;

pub struct Client {
    outgoing: mpsc::UnboundedSender<String>,
    pending: Pending,
    next_id: AtomicU64,
}

/// The parameters of a client's first request.
pub(crate) fn hello(name: &str) -> Value {
    json!({"protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": {"name": name, "version": ""}})
}

pub fn is_same_user(stream: &Stream) -> bool {
    stream.peer_creds().is_ok_and(|peer| peer.euid() == Some(rustix::process::geteuid().as_raw()))
}

impl Client {
    pub async fn connect(socket: &Path) -> Result<Self, ConnectError> {
        let connecting = async { Stream::connect(socket.to_fs_name::<GenericFilePath>()?).await };
        let not_running = |cause| ConnectError::NotRunning { socket: socket.to_owned(), cause };
        let stream = connecting.await.map_err(|cause: io::Error| match cause.kind() {
            io::ErrorKind::PermissionDenied => ConnectError::Denied { socket: socket.to_owned(), cause },
            _ => not_running(cause),
        })?;
        let stranger = || ConnectError::Stranger { socket: socket.to_owned() };
        if !is_same_user(&stream) {
            return Err(stranger());
        }

        let (input, output) = tokio::io::split(stream);
        // The name goes with each call instead, since a stateless client gives it only then.
        Self::greet(input, output, "").await.map_err(|error| match error {
            CallError::Disconnected => not_running(io::ErrorKind::ConnectionReset.into()),
            _ => stranger(),
        })
    }

    /// On any pair of streams that leads to Mindle, as the helper's stdio does.
    pub async fn greet(
        input: impl AsyncRead + Unpin + Send + 'static,
        output: impl AsyncWrite + Unpin + Send + 'static,
        name: &str,
    ) -> Result<Self, CallError> {
        let (outgoing, lines) = mpsc::unbounded_channel();
        let client = Self { outgoing, pending: Arc::new(Mutex::new(Some(HashMap::new()))), next_id: AtomicU64::new(1) };
        let pending = client.pending.clone();
        tokio::spawn(async move {
            tokio::select! {
                () = write_lines(output, lines) => {}
                () = read_replies(input, &pending) => {}
            }
            pending.lock().take();
        });

        match tokio::time::timeout(HANDSHAKE_TIME, client.request("initialize", hello(name))).await {
            Ok(Ok(welcome)) if welcome["serverInfo"]["name"] == SERVER_NAME => {
                client.notify("notifications/initialized", json!({}));
                Ok(client)
            }
            Ok(Err(error)) => Err(error),
            _ => Err(CallError::Refused("It does not answer as Mindle does.".to_owned())),
        }
    }

    pub fn is_connected(&self) -> bool {
        self.pending.lock().is_some()
    }

    /// Dropping the future cancels the request.
    pub async fn request(&self, method: &str, params: Value) -> Result<Value, CallError> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let line = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string();
        if line.len() > MAX_MESSAGE_BYTES {
            return Err(CallError::Refused(too_large()));
        }
        let (sender, reply) = oneshot::channel();
        self.pending.lock().as_mut().ok_or(CallError::Disconnected)?.insert(id, sender);
        let _cancel = CancelOnDrop { client: self, id };
        self.outgoing.send(line).map_err(|_| CallError::Disconnected)?;
        let mut reply = reply.await.map_err(|_| CallError::Disconnected)?;
        match reply["error"]["message"].as_str() {
            Some(message) => Err(CallError::Refused(message.to_owned())),
            None => Ok(reply["result"].take()),
        }
    }

    fn notify(&self, method: &str, params: Value) {
        #[expect(clippy::let_underscore_must_use, reason = "an app that has gone needs no telling")]
        let _ = self.outgoing.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }
}

struct CancelOnDrop<'a> {
    client: &'a Client,
    id: u64,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if self.client.pending.lock().as_mut().and_then(|pending| pending.remove(&self.id)).is_some() {
            self.client.notify("notifications/cancelled", json!({"requestId": self.id}));
        }
    }
}

async fn write_lines(mut output: impl AsyncWrite + Unpin, mut lines: mpsc::UnboundedReceiver<String>) {
    while let Some(line) = lines.recv().await
        && output.write_all((line + "\n").as_bytes()).await.is_ok()
    {}
}

async fn read_replies(input: impl AsyncRead + Unpin, pending: &Pending) {
    let mut lines = BufReader::new(input).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let reply: Value = serde_json::from_str(&line).unwrap_or_default();
        if let Some(waiting) = reply["id"].as_u64().and_then(|id| pending.lock().as_mut()?.remove(&id)) {
            #[expect(clippy::let_underscore_must_use, reason = "the request may have been cancelled just now")]
            let _ = waiting.send(reply);
        }
    }
}
