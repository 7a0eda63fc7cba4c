//! One JSON message a line. Unlike rmcp's own transport, this one tells a client what was wrong
//! with a line, tells the server when the client has gone, and slows down a client that reads no answers.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, mpsc};
use tokio_util::sync::CancellationToken;

use crate::unanswered::Unanswered;

pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

pub struct LineTransport<W> {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Arc<Mutex<W>>,
    unanswered: Arc<Unanswered>,
}

impl<W: AsyncWrite + Send + Unpin + 'static> LineTransport<W> {
    /// `closed` is cancelled when `input` ends.
    pub fn new(
        input: impl AsyncRead + Send + Unpin + 'static,
        output: W,
        max_line_bytes: usize,
        closed: CancellationToken,
    ) -> Self {
        let (sender, incoming) = mpsc::channel(1);
        let output = Arc::new(Mutex::new(output));
        let errors = output.clone();
        let unanswered = Arc::new(Unanswered::new());
        let admission = unanswered.clone();
        tokio::spawn(async move {
            let _closed = closed.drop_guard();
            read_messages(BufReader::new(input), max_line_bytes, &sender, &admission, errors).await
        });
        Self { incoming, output, unanswered }
    }
}

impl<W: AsyncWrite + Send + Unpin + 'static> Transport<RoleServer> for LineTransport<W> {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(response.id.clone()),
            JsonRpcMessage::Error(error) => error.id.clone(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        let place = answered.and_then(|id| self.unanswered.remove(&id));
        let written = write_line(self.output.clone(), message);
        async move {
            let _place = place;
            written.await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.lock().await.shutdown().await
    }
}

/// In a task of its own, so that a cancelled send cannot leave half a line.
async fn write_line<W>(output: Arc<Mutex<W>>, message: impl Serialize) -> io::Result<()>
where
    W: AsyncWrite + Send + Unpin + 'static,
{
    let mut line = serde_json::to_vec(&message)?;
    line.push(b'\n');
    let mut output = output.lock_owned().await;
    tokio::spawn(async move { output.write_all(&line).await.and(output.flush().await) }).await?
}

async fn read_messages<W: AsyncWrite + Send + Unpin + 'static>(
    mut input: impl AsyncBufRead + Unpin,
    max_line_bytes: usize,
    messages: &mpsc::Sender<ClientJsonRpcMessage>,
    unanswered: &Unanswered,
    output: Arc<Mutex<W>>,
) -> io::Result<()> {
    let mut is_skipping = false;
    loop {
        let mut line = Vec::new();
        if (&mut input).take(max_line_bytes as u64 + 1).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        let is_cut = line.len() > max_line_bytes && !line.ends_with(b"\n");
        let is_rest_of_cut_line = is_skipping;
        is_skipping = is_cut;
        if is_rest_of_cut_line || line.trim_ascii().is_empty() {
            continue;
        }
        let parsed = if is_cut { Err((id_in(&line), INVALID_REQUEST, too_large())) } else { parse(&line) };
        match parsed {
            Ok(message) => {
                count(&message, unanswered).await;
                messages.send(message).await.map_err(io::Error::other)?;
            }
            Err((id, code, message)) => {
                let error = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}});
                write_line(output.clone(), error).await?;
            }
        }
    }
}

async fn count(message: &ClientJsonRpcMessage, unanswered: &Unanswered) {
    match message {
        JsonRpcMessage::Request(request) => unanswered.admit(request.id.clone()).await,
        JsonRpcMessage::Notification(notification) => {
            // A request that is cancelled gets no answer.
            if let ClientNotification::CancelledNotification(cancelled) = &notification.notification
                && let Some(id) = &cancelled.params.request_id
            {
                unanswered.remove(id);
            }
        }
        JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
    }
}

pub fn too_large() -> String {
    format!("The message is past the limit of {} MB for the socket. Send less in one call.", MAX_MESSAGE_BYTES >> 20)
}

fn parse(line: &[u8]) -> Result<ClientJsonRpcMessage, (Value, i32, String)> {
    serde_json::from_slice(line).map_err(|error| {
        if error.is_data() {
            let remedy = "Send an object with \"jsonrpc\": \"2.0\", a method and an id.";
            (id_in(line), INVALID_REQUEST, format!("That is JSON, but not a JSON-RPC message. {remedy}"))
        } else {
            (Value::Null, PARSE_ERROR, format!("That is not valid JSON: {error}. Send one JSON-RPC message a line."))
        }
    })
}

/// The id of a message that cannot be read whole, so that its sender is not left waiting.
fn id_in(line: &[u8]) -> Value {
    struct FindId<'a>(&'a mut Value);

    impl<'de> Visitor<'de> for FindId<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
            while members.next_key::<String>()?.is_some_and(|key| key != "id") {
                members.next_value::<IgnoredAny>()?;
            }
            members.next_value().map(|id| *self.0 = id)
        }
    }

    let mut id = Value::Null;
    // It fails on whatever follows the id, which has been taken by then.
    drop(serde_json::Deserializer::from_slice(line).deserialize_map(FindId(&mut id)));
    id
}
