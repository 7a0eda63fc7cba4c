//! One client on the socket, or one request over HTTP.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::turns;
use interprocess::local_socket::tokio::Stream;
use mindle_agents::GLANCE;
use mindle_agents::{ConnectionId, EventId, Wait, agent_tag};
use mindle_mcp_shim::registry::Registry;
use mindle_mcp_shim::tools::{self as definitions, Tool};
use mindle_mcp_shim::{Arguments, Caller, Grant, LineTransport, MAX_MESSAGE_BYTES, wait_time, while_wanted};
use mindle_notes::Agent;
use mindle_session::Session;
use mindle_sidecar::Id;
use mindle_turns::Route;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult, ErrorCode,
    InitializeRequestParams, InitializeResult, ListToolsResult, PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::blocking::blocking;
use crate::gate::{self, Bearer, Gate};
use crate::http::{self, ClientNames};
use crate::private::{Judgement, Request};
use crate::{report, tools};

/// `mindle watch` has no client to time out, so it asks again only rarely.
const WATCH_TIME: Duration = Duration::from_secs(3600);

/// The app behind the socket.
#[derive(Clone)]
pub struct Host {
    pub session: Arc<Session>,
    pub registry: Registry,
    pub has_window: bool,
    pub max_wait_seconds: u32,
}

pub struct Connection {
    pub host: Host,
    pub id: ConnectionId,
    pub closed: CancellationToken,
    /// Present over HTTP.
    pub names: Option<ClientNames>,
    pub repositories: Repositories,
    /// What its agent was last given a note or a verdict on, which may lie outside its workspace.
    pub last_sent_to: parking_lot::Mutex<Option<PathBuf>>,
}

/// That of each workspace that a client has named.
pub type Repositories = parking_lot::Mutex<HashMap<PathBuf, Option<PathBuf>>>;

pub async fn serve(stream: Stream, host: Host, id: ConnectionId) {
    let (input, output) = tokio::io::split(stream);
    let closed = CancellationToken::new();
    let session = host.session.clone();
    let transport = LineTransport::new(input, output, MAX_MESSAGE_BYTES, closed.clone());
    if let Ok(service) = (Connection {
        host,
        id,
        closed,
        names: None,
        repositories: Repositories::default(),
        last_sent_to: Default::default(),
    })
    .serve(transport)
    .await
        && service.waiting().await.is_err()
    {
        tracing::error!("a connection ended abnormally");
    }
    session.agents.forget(id, |_, _| true);
}

impl Connection {
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Host) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let host = self.host.clone();
        blocking(move || work(&host)).await
    }

    async fn grant(&self, context: &RequestContext<RoleServer>) -> Result<(Grant, Option<String>), String> {
        self.gate(context)?.grant().await
    }

    fn gate(&self, context: &RequestContext<RoleServer>) -> Result<Gate, String> {
        let caller =
            context.meta.get(Caller::META_KEY).map(|caller| serde_json::from_value(caller.clone())).transpose();
        let caller = caller
            .map_err(|error| format!("The helper's message was not understood ({error}). Update both programs."))?;
        let bearer =
            context.extensions.get::<hyper::http::request::Parts>().and_then(|parts| parts.extensions.get::<Bearer>());
        if self.names.is_some() && bearer.is_none() {
            return Err("This request has no token. Send Authorization: Bearer TOKEN.".into());
        }
        Ok(Gate { registry: self.host.registry.clone(), caller: caller.unwrap_or_default(), bearer: bearer.cloned() })
    }

    async fn repository_of(&self, workspace: Option<PathBuf>) -> Option<PathBuf> {
        let workspace = workspace?;
        if let Some(known) = self.repositories.lock().get(&workspace) {
            return known.clone();
        }
        let folder = workspace.clone();
        let found = blocking(move || Ok(mindle_git::repository_of(&folder))).await.ok()?;
        self.repositories.lock().insert(workspace, found.clone());
        found
    }

    async fn identify(
        &self,
        context: &RequestContext<RoleServer>,
        gate: &Gate,
        grant: &Grant,
        connection: Option<String>,
    ) -> Agent {
        let Caller { instance, client_name, workspace, session, is_approved, .. } = gate.caller.clone();
        let (instance, name) = match (&self.names, connection) {
            (Some(names), Some(connection)) => {
                let stated = client_name.or_else(|| context.meta.client_info().map(|client| client.name));
                let name = stated.or_else(|| names.lock().get(&connection).cloned()).unwrap_or(connection.clone());
                (http::instance(&connection, instance.as_deref()), Some(name))
            }
            _ => (
                instance.unwrap_or_else(|| format!("{:?}", self.id)),
                client_name.or_else(|| context.client_info().map(|client| client.name)),
            ),
        };
        let is_onlooker =
            ![Tool::CommentOnAnnotation, Tool::ClearAnnotation].iter().any(|&tool| grant.allows_tool(tool));
        Agent {
            instance,
            tag: name.as_deref().and_then(agent_tag),
            repository: self.repository_of(workspace.clone()).await,
            workspace,
            session,
            folders: grant.folders.clone(),
            is_onlooker,
            is_approved,
        }
    }

    async fn call(
        &self,
        tool: Tool,
        mut arguments: Arguments,
        context: &RequestContext<RoleServer>,
    ) -> Result<Value, String> {
        let gate = self.gate(context)?;
        let (grant, connection) = gate.grant().await?;
        let agent = self.identify(context, &gate, &grant, connection).await;
        self.host.session.agents.greet(self.id, &agent);
        if tool == Tool::WaitForAnnotationEvent {
            gate::admit(&grant, tool, &mut arguments)?;
            let wait = self.wait(agent, &arguments, &gate.caller);
            return while_wanted(context, &self.closed, gate.while_granted(&grant, wait)).await;
        }
        let run = move |host: &Host| {
            gate::admit(&grant, tool, &mut arguments)?;
            tools::call(host, agent, &grant, tool, &arguments).map_err(|error| error.to_string())
        };
        self.blocking(run).await
    }

    async fn wait(&self, agent: Agent, arguments: &Arguments, caller: &Caller) -> Result<Value, String> {
        let deadline = Instant::now() + wait_time(arguments, caller.max_wait_seconds.max(self.host.max_wait_seconds))?;
        let since = arguments.number("since_event_id")?.map(|id| EventId(id as u64));
        let mut wait = self.begin_wait(Some(agent.clone()), since, arguments.flag("include_agents")?).await?;
        wait.is_in_background = caller.is_in_background;
        // The agent goes on beside a wait in the background, and hears of its result only when that wakes it.
        if !caller.is_in_background && deadline > Instant::now() + GLANCE {
            let place = self.last_sent_to.lock().clone();
            let pause = move |session: &Session, agent: &Agent| {
                session.recorder_of(agent, place.as_deref()).inspect(|(recorder, speaker)| recorder.pause(speaker));
            };
            self.blocking_with(&agent, pause).await?;
        }
        let delivery = Arc::new(wait.delivery(deadline).await);
        if let Some(prompt) = turns::prompt_of(&delivery) {
            let route = if caller.is_in_background { Route::Wake } else { Route::Wait };
            let place = turns::place_of(&delivery).map(PathBuf::from);
            self.last_sent_to.lock().clone_from(&place);
            let deliver = move |session: &Session, agent: &Agent| {
                turns::deliver(session, agent, place.as_deref(), route, || Some(prompt))
            };
            self.blocking_with(&agent, deliver).await?;
        }
        let (result, verdict_count, last_event_id) = if report::needs_disk(&delivery) {
            let (delivery, agent) = (delivery.clone(), agent.clone());
            self.blocking(move |host| Ok(report::delivery(&host.session, &agent, &delivery))).await?
        } else {
            report::delivery(&self.host.session, &agent, &delivery)
        };
        if wait.finish(&delivery, verdict_count, last_event_id) {
            let save = |host: &Host| {
                save_reviews(&host.session);
                Ok(())
            };
            self.blocking(save).await?;
        }
        // No model reads a wait in the background, and a verdict has its own list.
        let is_read = !caller.is_in_background && verdict_count == 0;
        Ok(if is_read { report::with_person_edits(result, &self.host.session, &agent, None) } else { result })
    }

    async fn blocking_with<T: Send + 'static>(
        &self,
        agent: &Agent,
        work: impl FnOnce(&Session, &Agent) -> T + Send + 'static,
    ) -> Result<T, String> {
        let agent = agent.clone();
        self.blocking(move |host| Ok(work(&host.session, &agent))).await
    }

    async fn begin_wait(
        &self,
        agent: Option<Agent>,
        since: Option<EventId>,
        include_agents: bool,
    ) -> Result<Wait, String> {
        let begin = move |host: &Host| {
            host.session.library.glance();
            Ok(host.session.agents.begin_wait(agent, since, include_agents))
        };
        self.blocking(begin).await
    }

    async fn review(&self, id: Id, request: Request) -> Result<Value, String> {
        self.blocking(move |host| request.answer(host)).await?;
        let review = self.host.session.agents.reviews.verdict(id).await.ok_or("The review was withdrawn.")?;
        let judge = move |host: &Host| {
            save_reviews(&host.session);
            serde_json::to_value(Judgement::of(&host.session, &review)?).map_err(|error| error.to_string())
        };
        self.blocking(judge).await
    }

    async fn wake(&self, caller: Caller, context: &RequestContext<RoleServer>) -> Result<Value, String> {
        let gate = Gate { registry: self.host.registry.clone(), caller, bearer: None };
        let (grant, connection) = gate.grant().await?;
        let agent = self.identify(context, &gate, &grant, connection).await;
        let wakers = &self.host.session.agents.wakers;
        wakers.join(self.id, &agent);
        // That it asks again shows that the last work has reached it.
        let save = |host: &Host| {
            host.session.save_sendings();
            host.session.library.glance();
            Ok(())
        };
        self.blocking(save).await?;
        let work = gate.while_granted(&grant, async { Ok(wakers.work_for(&agent).await) }).await?;
        let deliver = move |session: &Session, agent: &Agent| {
            turns::deliver(session, agent, None, Route::Wake, || Some(session.prompt_of_work(&work)));
            report::work(&work)
        };
        self.blocking_with(&agent, deliver).await
    }

    async fn watch(&self, since: Option<EventId>) -> Result<Value, String> {
        let delivery = self.begin_wait(None, since, true).await?.delivery(Instant::now() + WATCH_TIME).await;
        self.blocking(move |host| Ok(report::all_events(&host.session, &delivery))).await
    }
}

/// The verdict is on its way either way. If this fails, it may be told once more after a restart.
fn save_reviews(session: &Session) {
    if let Err(error) = session.agents.reviews.save() {
        tracing::warn!(cause = %error.cause.kind(), "a delivered verdict was not recorded");
    }
}

impl ServerHandler for Connection {
    fn get_info(&self) -> ServerConfig {
        definitions::server_config()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let grant = self.grant(&context).await;
        let waits = definitions::Waits::UpTo(self.host.max_wait_seconds);
        grant
            .map(|(grant, _)| definitions::list(&grant, waits))
            .map_err(|message| ErrorData::invalid_request(message, None))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        if let Some(names) = &self.names
            && let Ok((_, Some(connection))) = self.grant(&context).await
        {
            names.lock().insert(connection, request.client_info.name.clone());
        }
        context.peer.set_peer_info(request.clone());
        self.negotiate_initialize(&request)
    }

    mindle_mcp_shim::serve_manual!();

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, arguments) = Tool::called_by(request)?;
        let result = self.call(tool, arguments, &context).await;
        Ok(result.map_or_else(definitions::failure, CallToolResult::structured).into())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let private = serde_json::from_value(json!({"method": request.method, "params": request.params}));
        let Some(private) = private.ok().filter(|_| self.names.is_none()) else {
            let message = format!("Mindle has no method {:?} with these parameters. See tools/list.", request.method);
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None));
        };
        let result = match private {
            Request::Watch { since } => while_wanted(&context, &self.closed, self.watch(since)).await,
            Request::Wake(caller) => while_wanted(&context, &self.closed, self.wake(caller, &context)).await,
            Request::Review { id, .. } => while_wanted(&context, &self.closed, self.review(id, private)).await,
            other => self.blocking(move |host| other.answer(host)).await,
        };
        result.map(CustomResult).map_err(|message| ErrorData::invalid_params(message, None))
    }
}
