//! The stdio server that clients start. They start it before the app and never restart it, so it
//! answers the handshake itself and reaches the app only for calls.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig};
use rmcp::model::{CancelTaskParams, GetTaskParams, GetTaskResult, UpdateTaskParams};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::task_manager::TaskManager;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::codex::{CodexWaker, THREAD_KEY};
use crate::link::Link;
use crate::registry::Registry;
use crate::tasks;
use crate::tools::{self, Tool, Waits};
use crate::{CallError, Caller, Grant, Home, HttpClient, LineTransport, MAX_MESSAGE_BYTES, while_wanted};

const ROOTS_TIME: Duration = Duration::from_secs(2);
/// More than the socket takes, so that a call which is too large is refused under its own id.
const MAX_STDIN_LINE_BYTES: usize = 16 * MAX_MESSAGE_BYTES;

#[derive(Default)]
pub struct RelayOptions {
    pub max_wait_seconds: u32,
    pub connection: Option<String>,
    pub read_only: bool,
    /// As [`Caller::is_approved`].
    pub is_approved: bool,
    pub workspace: Option<PathBuf>,
    /// Start a turn in Codex when there is work for it.
    pub wakes: bool,
    /// Where calls go instead of the socket.
    pub remote: Option<HttpClient>,
}

pub struct Relay {
    link: Arc<Link>,
    options: RelayOptions,
    instance: String,
    closed: CancellationToken,
    tasks: TaskManager,
    codex: CodexWaker,
    /// The outer `None` until the client has been asked.
    workspace: tokio::sync::Mutex<Option<Option<PathBuf>>>,
}

impl Relay {
    /// Serves stdin and stdout until stdin closes.
    pub fn run(home: Home, mut options: RelayOptions) -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let closed = CancellationToken::new();
            let transport =
                LineTransport::new(tokio::io::stdin(), tokio::io::stdout(), MAX_STDIN_LINE_BYTES, closed.clone());
            let link = Arc::new(Link::new(home, options.remote.take()));
            let instance = uuid::Uuid::new_v4().to_string();
            let tasks = TaskManager::new();
            let codex = CodexWaker::default();
            let relay = Self { link, options, instance, closed, tasks, codex, workspace: Default::default() };
            if let Ok(service) = relay.serve(transport).await
                && let Err(error) = service.waiting().await
            {
                eprintln!("mindle-mcp: {error}");
            }
        });
        // A read of stdin may still be blocking one of the runtime's threads.
        runtime.shutdown_background();
        Ok(())
    }

    async fn caller(&self, context: &RequestContext<RoleServer>) -> Caller {
        let mut workspace = self.workspace.lock().await;
        if workspace.is_none() {
            let folder =
                root_of(context).await.or(self.options.workspace.clone()).or_else(|| std::env::current_dir().ok());
            *workspace =
                Some(folder.and_then(|folder| folder.canonicalize().ok()).filter(|folder| folder.to_str().is_some()));
        }
        Caller {
            instance: Some(self.instance.clone()),
            client_name: context.client_info().map(|client| client.name),
            workspace: workspace.clone().flatten(),
            session: thread_of(context).map(str::to_owned).or_else(Caller::session_in_environment),
            ..self.own_caller()
        }
    }

    /// What is known without asking the client.
    fn own_caller(&self) -> Caller {
        let RelayOptions { max_wait_seconds, read_only, is_approved, .. } = self.options;
        let directory = std::env::current_dir().ok().filter(|folder| folder.to_str().is_some());
        Caller {
            max_wait_seconds,
            read_only,
            is_approved,
            connection: self.options.connection.clone(),
            directory,
            ..Caller::default()
        }
    }
}

impl ServerHandler for Relay {
    fn get_info(&self) -> ServerConfig {
        let mut config = tools::server_config();
        config
            .capabilities
            .extensions
            .get_or_insert_default()
            .insert(rmcp::model::TASKS_EXTENSION_ID.into(), Default::default());
        config
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let caller = self.own_caller();
        let waits = if has_tasks(&context) { Waits::AsTasks } else { Waits::UpTo(caller.max_wait_seconds) };
        let Some(remote) = &self.link.remote else {
            let grant = caller.grant(&Registry::in_folder(&self.link.home.data));
            return grant
                .map(|(grant, _)| tools::list(&grant, waits))
                .map_err(|error| ErrorData::invalid_request(error.to_string(), None));
        };
        match remote.request("tools/list", json!({})).await {
            Err(CallError::Refused(reason)) => Err(ErrorData::invalid_request(reason, None)),
            // A client asks only once, perhaps before that Mindle is up. It still refuses what it must.
            answer => {
                let names = answer.ok().and_then(|answer| {
                    Some(
                        answer["tools"]
                            .as_array()?
                            .iter()
                            .filter_map(|tool| Some(tool["name"].as_str()?.to_owned()))
                            .collect(),
                    )
                });
                Ok(tools::list(&Grant { tools: names, read_only: caller.read_only, folders: None }, waits))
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
        if self.options.wakes
            && let Some(thread) = thread_of(&context)
            && let Ok(socket) = self.link.home.socket()
        {
            self.codex.follow(socket.to_owned(), &caller, thread);
        }
        let result = if tool != Tool::WaitForAnnotationEvent {
            self.link.call(tool, &arguments, &caller).await.map(Into::into)
        } else if has_tasks(&context) {
            while_wanted(&context, &self.closed, tasks::wait(&self.link, &self.tasks, arguments, caller)).await
        } else {
            while_wanted(&context, &self.closed, async { Ok(self.link.wait(arguments, &caller).await?.into()) }).await
        };
        Ok(result.unwrap_or_else(|message| tools::failure(message).into()))
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        self.tasks.get_task(&request.task_id).map(GetTaskResult::new)
    }

    async fn update_task(&self, request: UpdateTaskParams, _: RequestContext<RoleServer>) -> Result<(), ErrorData> {
        self.tasks.update_task(&request.task_id, request.input_responses)
    }

    async fn cancel_task(&self, request: CancelTaskParams, _: RequestContext<RoleServer>) -> Result<(), ErrorData> {
        self.tasks.cancel_task(&request.task_id)
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.workspace.lock().await.take();
    }
}

fn has_tasks(context: &RequestContext<RoleServer>) -> bool {
    context.client_capabilities().is_some_and(|capabilities| capabilities.supports_tasks())
}

fn thread_of(context: &RequestContext<RoleServer>) -> Option<&str> {
    context.meta.get(THREAD_KEY)?.as_str().filter(|thread| !thread.starts_with('-'))
}

#[expect(deprecated, reason = "the clients that still use `initialize` name their project only through roots")]
async fn root_of(context: &RequestContext<RoleServer>) -> Option<PathBuf> {
    context.client_capabilities()?.roots?;
    let roots = tokio::time::timeout(ROOTS_TIME, context.peer.list_roots()).await.ok()?.ok()?.roots;
    let [root] = &roots[..] else { return None };
    url::Url::parse(&root.uri).ok()?.to_file_path().ok()
}
