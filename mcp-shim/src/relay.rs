//! The stdio server that clients start. They start it before the app and never restart it, so it
//! answers the handshake itself and reaches the app only for calls.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult, PaginatedRequestParams, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::registry::{Listed, Registry, RegistryError};
use crate::tools::{self, Tool};
use crate::{
    Arguments, CallError, Client, Grant, Home, HttpClient, LineTransport, MAX_MESSAGE_BYTES, wait_time, while_wanted,
};

const RETRY_INTERVAL: Duration = Duration::from_millis(100);
const ROOTS_TIME: Duration = Duration::from_secs(2);
/// More than the socket takes, so that a call which is too large is refused under its own id.
const MAX_STDIN_LINE_BYTES: usize = 16 * MAX_MESSAGE_BYTES;

/// What the helper tells the app about its client, in each call's `_meta`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Caller {
    pub instance: Option<String>,
    pub client_name: Option<String>,
    pub workspace: Option<PathBuf>,
    pub max_wait_seconds: u32,
    pub connection: Option<String>,
    /// Where the project's connections are looked for.
    pub directory: Option<PathBuf>,
    pub read_only: bool,
}

impl Caller {
    pub const META_KEY: &str = "mindle/caller";

    /// Everything, unless it names a connection or asks for less.
    pub fn grant(&self, registry: &Registry) -> Result<(Grant, Option<Listed>), RegistryError> {
        let listed = self.connection.as_ref().map(|name| registry.find(name, self.directory.as_deref())).transpose()?;
        if let Some(Listed { name, .. }) = listed.as_ref().filter(|it| it.connection.remote.is_some()) {
            return Err(RegistryError::Invalid(format!(
                "{name:?} leads to another Mindle. Start it with `mindle mcp proxy {name}`."
            )));
        }
        let grant = listed.as_ref().map(|it| it.connection.grant.clone()).unwrap_or_default();
        Ok((grant.within(Grant { read_only: self.read_only, ..Grant::default() }), listed))
    }
}

#[derive(Default)]
pub struct RelayOptions {
    pub max_wait_seconds: u32,
    pub connection: Option<String>,
    pub read_only: bool,
    pub workspace: Option<PathBuf>,
    /// Where calls go instead of the socket.
    pub remote: Option<HttpClient>,
}

pub struct Relay {
    home: Home,
    options: RelayOptions,
    instance: String,
    closed: CancellationToken,
    connection: tokio::sync::Mutex<Option<Arc<Client>>>,
    /// The outer `None` until the client has been asked.
    workspace: tokio::sync::Mutex<Option<Option<PathBuf>>>,
    place: Mutex<Place>,
}

/// The last event that the client was actually given. The app cannot know whether a result
/// crossed a cancellation on its way, and forgets on a restart.
#[derive(Default)]
struct Place {
    last_event_id: Option<u64>,
    waits_begun: u64,
}

impl Relay {
    /// Serves stdin and stdout until stdin closes.
    pub fn run(home: Home, options: RelayOptions) -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let closed = CancellationToken::new();
            let transport =
                LineTransport::new(tokio::io::stdin(), tokio::io::stdout(), MAX_STDIN_LINE_BYTES, closed.clone());
            let ((connection, workspace, place), instance) = (Default::default(), uuid::Uuid::new_v4().to_string());
            if let Ok(service) =
                (Self { home, options, instance, closed, connection, workspace, place }).serve(transport).await
                && let Err(error) = service.waiting().await
            {
                eprintln!("mindle-mcp: {error}");
            }
        });
        // A read of stdin may still be blocking one of the runtime's threads.
        runtime.shutdown_background();
        Ok(())
    }

    async fn send(&self, tool: Tool, arguments: &Arguments, caller: &Caller) -> Result<CallToolResult, CallError> {
        let params = json!({"name": tool.name(), "arguments": arguments.0, "_meta": {Caller::META_KEY: caller}});
        let result = match &self.options.remote {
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

    async fn call(&self, tool: Tool, arguments: &Arguments, caller: &Caller) -> Result<CallToolResult, String> {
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
    async fn wait(&self, mut arguments: Arguments, caller: &Caller) -> Result<CallToolResult, String> {
        let deadline = Instant::now() + wait_time(&arguments, self.options.max_wait_seconds)?;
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
                Err(CallError::Refused(reason)) => return Err(reason),
                Err(CallError::Unreachable(reason)) => reason,
                Err(error @ CallError::Disconnected) => format!("{error} Open Mindle, then wait again."),
            };
            tokio::time::sleep(RETRY_INTERVAL).await;
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || self.place.lock().waits_begun != number {
                return Err(failure);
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

    async fn caller(&self, context: &RequestContext<RoleServer>) -> Caller {
        let mut workspace = self.workspace.lock().await;
        if workspace.is_none() {
            let folder =
                root_of(context).await.or(self.options.workspace.clone()).or_else(|| std::env::current_dir().ok());
            *workspace = Some(folder.and_then(|folder| folder.canonicalize().ok()).filter(|it| it.to_str().is_some()));
        }
        Caller {
            instance: Some(self.instance.clone()),
            client_name: context.client_info().map(|client| client.name),
            workspace: workspace.clone().flatten(),
            ..self.own_caller()
        }
    }

    /// What is known without asking the client.
    fn own_caller(&self) -> Caller {
        let RelayOptions { max_wait_seconds, read_only, .. } = self.options;
        let directory = std::env::current_dir().ok().filter(|it| it.to_str().is_some());
        Caller {
            max_wait_seconds,
            read_only,
            connection: self.options.connection.clone(),
            directory,
            ..Caller::default()
        }
    }
}

impl ServerHandler for Relay {
    fn get_info(&self) -> ServerConfig {
        tools::server_config()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let caller = self.own_caller();
        let Some(remote) = &self.options.remote else {
            let grant = caller.grant(&Registry::in_folder(&self.home.data));
            return grant
                .map(|(grant, _)| tools::list(&grant))
                .map_err(|error| ErrorData::invalid_request(error.to_string(), None));
        };
        match remote.request("tools/list", json!({})).await {
            Err(CallError::Refused(reason)) => Err(ErrorData::invalid_request(reason, None)),
            // A client asks only once, perhaps before that Mindle is up. It still refuses what it must.
            answer => {
                let names = answer.ok().and_then(|it| {
                    Some(
                        it["tools"].as_array()?.iter().filter_map(|it| Some(it["name"].as_str()?.to_owned())).collect(),
                    )
                });
                Ok(tools::list(&Grant { tools: names, read_only: caller.read_only, folders: None }))
            }
        }
    }

    crate::serve_manual!();

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, arguments) = Tool::called_by(request)?;
        let caller = self.caller(&context).await;
        let result = match tool {
            Tool::WaitForAnnotationEvent => while_wanted(&context, &self.closed, self.wait(arguments, &caller)).await,
            _ => self.call(tool, &arguments, &caller).await,
        };
        Ok(result.unwrap_or_else(tools::failure).into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.workspace.lock().await.take();
    }
}

#[expect(deprecated, reason = "the clients that still use `initialize` name their project only through roots")]
async fn root_of(context: &RequestContext<RoleServer>) -> Option<PathBuf> {
    context.client_capabilities()?.roots?;
    let roots = tokio::time::timeout(ROOTS_TIME, context.peer.list_roots()).await.ok()?.ok()?.roots;
    let [root] = &roots[..] else { return None };
    url::Url::parse(&root.uri).ok()?.to_file_path().ok()
}
