//! One run of an agent's program: the project's conversation is opened, and each note is a prompt in it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::ConnectionTo;
use agent_client_protocol::v1::schema::{
    CancelNotification, ContentBlock, Implementation, InitializeRequest, LoadSessionRequest, McpServer,
    NewSessionRequest, PromptRequest, RequestPermissionRequest, RequestPermissionResponse, ResumeSessionRequest,
    SessionId, SessionModeState, SessionNotification, SetSessionModeRequest, TextContent,
};
use agent_client_protocol::{
    Agent, ByteStreams, Client, Error, ErrorCode, on_receive_notification, on_receive_request,
};
use mindle_mcp_shim::Waking;
use mindle_session::Session;
use mindle_storage::Keep;
use mindle_turns::{Route, Speaker};
use tokio::process::ChildStdin;
use tokio_util::compat::{TokioAsyncReadCompatExt, TokioAsyncWriteCompatExt};

use crate::board::Run;
use crate::short_lines::ShortLines;
use crate::turn::Turn;

const FILE: &str = "conversation.json";
/// For a turn to end after Stop, before the program is ended.
const CANCEL_TIME: Duration = Duration::from_secs(1);

pub struct Conversation<'a> {
    pub agent: &'a str,
    pub project: &'a Path,
    pub servers: Vec<McpServer>,
    pub session: &'a Arc<Session>,
    pub turn: Arc<Turn>,
}

impl Conversation<'_> {
    /// `next` is given each run whose turn has ended, and returns the one after it.
    pub async fn hold(
        &self,
        (input, output): (ChildStdin, ShortLines),
        first: Run,
        next: impl Fn(&Run) -> Option<Run>,
    ) -> Result<(), Error> {
        let hearer = self.turn.clone();
        let asker = self.turn.clone();
        let client = Client.v1().on_receive_notification(
            async move |notification: SessionNotification, _| {
                hearer.hear(notification.update);
                Ok(())
            },
            on_receive_notification!(),
        );
        let client = client.on_receive_request(
            async move |request: RequestPermissionRequest, responder, connection: ConnectionTo<Agent>| {
                let turn = asker.clone();
                connection
                    .spawn(async move { responder.respond(RequestPermissionResponse::new(turn.ask(request).await)) })
            },
            on_receive_request!(),
        );
        let talk = async |connection: ConnectionTo<Agent>| {
            let Some(session) = first.stop.run_until_cancelled(self.open(&connection)).await.transpose()? else {
                return Ok(());
            };
            let mut current = Some(first.clone());
            while let Some(run) = current {
                self.record_start(&run).await;
                self.prompt(&connection, &session, &run).await?;
                // Whatever it was running goes with the program.
                current = if run.stop.is_cancelled() { None } else { next(&run) };
            }
            Ok(())
        };
        client.connect_with(ByteStreams::new(input.compat_write(), output.compat()), talk).await
    }

    async fn open(&self, connection: &ConnectionTo<Agent>) -> Result<SessionId, Error> {
        let hello = InitializeRequest::new(ProtocolVersion::V1)
            .client_info(Implementation::new("mindle", env!("CARGO_PKG_VERSION")));
        let capabilities = connection.send_request(hello).block_task().await?.agent_capabilities;
        let folder = self
            .session
            .library
            .data
            .of_key("conversations", &[self.agent.as_bytes(), b"\n", self.project.as_os_str().as_bytes()].concat());
        let servers = || self.servers.clone();
        if let Some(id) = folder.read_cache::<SessionId>(FILE) {
            let modes = if capabilities.session_capabilities.resume.is_some() {
                let request = ResumeSessionRequest::new(id.clone(), self.project).mcp_servers(servers());
                connection.send_request(request).block_task().await.map(|resumed| resumed.modes)
            } else if capabilities.load_session {
                let request = LoadSessionRequest::new(id.clone(), self.project).mcp_servers(servers());
                connection.send_request(request).block_task().await.map(|loaded| loaded.modes)
            } else {
                Err(Error::method_not_found())
            };
            match modes {
                Ok(modes) => return make_it_ask(connection, id, modes).await,
                Err(error) if error.code == ErrorCode::AUTH_REQUIRED => return Err(error),
                // The note's thread has all that was said about it.
                Err(_) => {}
            }
        }
        let new =
            connection.send_request(NewSessionRequest::new(self.project).mcp_servers(servers())).block_task().await?;
        folder.write_json(FILE, &new.session_id, Keep::AsCache).map_err(Error::into_internal_error)?;
        make_it_ask(connection, new.session_id, new.modes).await
    }

    async fn record_start(&self, run: &Run) {
        let (session, project, run) = (self.session.clone(), self.project.to_owned(), run.clone());
        let speaker = Speaker { tag: Some(self.agent.to_owned()), ..Speaker::default() };
        let record = move || {
            let recorder = session.recorder_at(&project)?;
            recorder.deliver(&speaker, Route::Wake, session.prompt_of_notes_at([(&*run.path, run.note)].into_iter()));
            Some(())
        };
        // A panic is in the log, and the note is still to be answered.
        tokio::task::spawn_blocking(record).await.ok();
    }

    async fn prompt(&self, connection: &ConnectionTo<Agent>, session: &SessionId, run: &Run) -> Result<(), Error> {
        self.turn.begin(run.note);
        let line = Waking::new(run.note, &run.path, Some(run.note)).line;
        let text = format!(
            "{line}\nThe person sees only what you answer with those tools. Then end your turn; do not wait for more."
        );
        let request = PromptRequest::new(session.clone(), vec![ContentBlock::Text(TextContent::new(text))]);
        let mut response = std::pin::pin!(connection.send_request(request).block_task());
        if let Some(response) = run.stop.run_until_cancelled(&mut response).await {
            return response.map(drop);
        }
        connection.send_notification(CancelNotification::new(session.clone()))?;
        tokio::time::timeout(CANCEL_TIME, response).await.ok();
        Ok(())
    }
}

/// Claude starts in a mode in which a model decides what is allowed. Here the person does.
async fn make_it_ask(
    connection: &ConnectionTo<Agent>,
    session: SessionId,
    modes: Option<SessionModeState>,
) -> Result<SessionId, Error> {
    if let Some(modes) = modes.filter(|modes| &*modes.current_mode_id.0 == "auto")
        && let Some(asking) = modes.available_modes.into_iter().find(|mode| &*mode.id.0 == "default")
    {
        connection.send_request(SetSessionModeRequest::new(session.clone(), asking.id)).block_task().await?;
    }
    Ok(session)
}
