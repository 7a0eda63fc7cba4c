//! One client on the socket.

use std::sync::Arc;
use std::time::{Duration, Instant};

use interprocess::local_socket::tokio::Stream;
use mindle_mcp_shim::tools::{self as definitions, Tool};
use mindle_mcp_shim::{Arguments, Caller, LineTransport, MAX_MESSAGE_BYTES, wait_time, while_wanted};
use mindle_session::{Agent, Session, agent_tag};
use mindle_sidecar::Id;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult, ErrorCode, ListToolsResult,
    PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::private::{Judgement, Request};
use crate::{report, tools};

/// `mindle watch` has no client to time out, so it asks again only rarely.
const WATCH_TIME: Duration = Duration::from_secs(3600);

/// The app behind the socket.
#[derive(Clone)]
pub struct Host {
    pub session: Arc<Session>,
    pub has_window: bool,
    pub max_wait_seconds: u32,
}

struct Connection {
    host: Host,
    number: u64,
    closed: CancellationToken,
}

pub async fn serve(stream: Stream, host: Host, number: u64) {
    let ((input, output), closed, session) = (tokio::io::split(stream), CancellationToken::new(), host.session.clone());
    let transport = LineTransport::new(input, output, MAX_MESSAGE_BYTES, closed.clone());
    if let Ok(service) = (Connection { host, number, closed }).serve(transport).await {
        let _ = service.waiting().await;
    }
    session.disconnect(number);
}

impl Connection {
    /// Also catches a panic, which rmcp would leave unanswered.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Host) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let host = self.host.clone();
        let done = tokio::task::spawn_blocking(move || work(&host)).await;
        done.unwrap_or_else(|error| Err(format!("Mindle failed while handling this call ({error}). Please report it.")))
    }

    fn identify(&self, context: &RequestContext<RoleServer>) -> (Agent, u32) {
        let caller = context.meta.get(Caller::META_KEY).and_then(|caller| serde_json::from_value(caller.clone()).ok());
        let Caller { instance, client_name, workspace, max_wait_seconds } = caller.unwrap_or_default();
        let name = client_name.or_else(|| context.client_info().map(|client| client.name));
        let instance = instance.unwrap_or_else(|| format!("connection {}", self.number));
        let agent = Agent { instance, tag: name.as_deref().and_then(agent_tag), workspace };
        (agent, max_wait_seconds.max(self.host.max_wait_seconds))
    }

    async fn wait(&self, agent: Agent, arguments: &Arguments, max_seconds: u32) -> Result<Value, String> {
        let deadline = Instant::now() + wait_time(arguments, max_seconds)?;
        let since = arguments.number("since_event_id")?.map(|id| id as u64);
        let include_agents = arguments.flag("include_agents")?;
        let mut wait =
            self.blocking(move |host| Ok(host.session.begin_wait(Some(agent), since, include_agents))).await?;
        let delivery = wait.delivery(deadline).await;
        let (result, last_event_id) = report::delivery(&delivery);
        wait.finish(&delivery, last_event_id);
        Ok(result)
    }

    async fn review(&self, id: Id, request: Request) -> Result<Value, String> {
        self.blocking(move |host| request.answer(host)).await?;
        let review = self.host.session.verdict(id).await.ok_or("The review was withdrawn.")?;
        serde_json::to_value(Judgement::of(&review)).map_err(|error| error.to_string())
    }

    async fn watch(&self, since: Option<u64>) -> Result<Value, String> {
        let mut wait = self.blocking(move |host| Ok(host.session.begin_wait(None, since, true))).await?;
        let delivery = wait.delivery(Instant::now() + WATCH_TIME).await;
        Ok(
            json!({"events": delivery.events.iter().map(report::event).collect::<Value>(), "last_event_id": delivery.last_event_id}),
        )
    }
}

impl ServerHandler for Connection {
    fn get_info(&self) -> ServerConfig {
        definitions::server_config()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(definitions::list())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, arguments) = Tool::called_by(request)?;
        let (agent, max_wait_seconds) = self.identify(&context);
        self.host.session.greet(self.number, &agent);
        let result = match tool {
            Tool::WaitForAnnotationEvent => {
                while_wanted(&context, &self.closed, self.wait(agent, &arguments, max_wait_seconds)).await
            }
            _ => {
                self.blocking(move |host| tools::call(host, agent, tool, &arguments).map_err(|error| error.to_string()))
                    .await
            }
        };
        Ok(result.map_or_else(definitions::failure, CallToolResult::structured).into())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let Ok(private) = serde_json::from_value(json!({"method": request.method, "params": request.params})) else {
            let message = format!("Mindle has no method {:?} with these parameters. See tools/list.", request.method);
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None));
        };
        let result = match private {
            Request::Watch { since } => while_wanted(&context, &self.closed, self.watch(since)).await,
            Request::Review { id, .. } => while_wanted(&context, &self.closed, self.review(id, private)).await,
            other => self.blocking(move |host| other.answer(host)).await,
        };
        result.map(CustomResult).map_err(|message| ErrorData::invalid_params(message, None))
    }
}
