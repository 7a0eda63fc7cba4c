//! What an agent says and asks while it works on a note.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol::v1::schema::{
    ContentBlock, ContentChunk, PermissionOptionKind, RequestPermissionOutcome, RequestPermissionRequest,
    SelectedPermissionOutcome, SessionUpdate, ToolCall, ToolCallId, ToolCallStatus, ToolCallUpdate,
};
use mindle_sidecar::Id;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::Instant;

use crate::board::{Answer, Board, Detail, Question, Stage};
use crate::permission;

const KEPT_WORDS_BYTES: usize = 280;
const TURN_FACTOR: u32 = 5;
/// A build or a test run says nothing until it is done.
const TOOL_FACTOR: u32 = 30;

pub struct Turn {
    board: Arc<Board>,
    /// With nobody at a window, only Mindle's own tools are allowed.
    has_person: bool,
    patience: Duration,
    state: Mutex<State>,
}

struct State {
    /// None before the first prompt, while a conversation that is loaded is told again.
    note: Option<Id>,
    last_heard: Instant,
    calls: HashMap<ToolCallId, ToolCall>,
    open_questions: usize,
    refused: Option<String>,
}

impl State {
    fn new(note: Option<Id>) -> Self {
        Self { note, last_heard: Instant::now(), calls: HashMap::new(), open_questions: 0, refused: None }
    }

    fn update(&mut self, update: ToolCallUpdate) -> &ToolCall {
        let id = update.tool_call_id;
        let call = self.calls.entry(id.clone()).or_insert_with(|| ToolCall::new(id, "A tool"));
        call.update(update.fields);
        call
    }

    fn running_call(&self) -> Option<&ToolCall> {
        self.calls.values().find(|call| matches!(call.status, ToolCallStatus::Pending | ToolCallStatus::InProgress))
    }
}

impl Turn {
    pub fn new(board: Arc<Board>, has_person: bool, patience: Duration) -> Self {
        Self { board, has_person, patience, state: Mutex::new(State::new(None)) }
    }

    pub fn begin(&self, note: Id) {
        *self.state.lock() = State::new(Some(note));
        self.board.change(note, |run| run.stage = Stage::Working(None));
    }

    /// What it asked to do, if there was nobody to allow that.
    pub fn refused(&self) -> Option<String> {
        self.state.lock().refused.clone()
    }

    pub fn hear(&self, update: SessionUpdate) {
        let mut state = self.state.lock();
        state.last_heard = Instant::now();
        let Some(note) = state.note else { return };
        let mut said = String::new();
        match update {
            SessionUpdate::AgentMessageChunk(ContentChunk { content: ContentBlock::Text(text), .. }) => {
                said = text.text
            }
            SessionUpdate::ToolCall(call) => {
                state.calls.insert(call.tool_call_id.clone(), call);
            }
            SessionUpdate::ToolCallUpdate(update) => {
                state.update(update);
            }
            _ => return,
        }
        let tool = state.running_call().map(|call| call.title.clone());
        self.board.change(note, |run| {
            if said.is_empty() && !run.words.is_empty() && !run.words.ends_with(' ') {
                run.words.push(' ');
            }
            run.words += &said;
            if run.words.len() > KEPT_WORDS_BYTES {
                let end = &run.words[run.words.ceil_char_boundary(run.words.len() - KEPT_WORDS_BYTES * 2 / 3)..];
                run.words = format!("…{}", end.split_once(' ').map_or(end, |(_, rest)| rest));
            }
            run.stage = Stage::Working(tool);
        });
    }

    pub async fn ask(&self, request: RequestPermissionRequest) -> RequestPermissionOutcome {
        let RequestPermissionRequest { tool_call, mut options, .. } = request;
        let is_own = permission::is_for_mindles_tool(tool_call.meta.as_ref());
        let (call, note) = {
            let mut state = self.state.lock();
            (state.update(tool_call).clone(), state.note)
        };
        let chosen = match note {
            Some(note) if self.has_person && !is_own => {
                let details = permission::details(&call).unwrap_or_else(|| {
                    options.retain(|option| !permission::allows(option));
                    vec![Detail::Text("This is too long to be shown, so it cannot be allowed here.".to_owned())]
                });
                let answers = options.iter().map(permission::answer).collect();
                self.ask_person(note, call.title, details, answers).await.and_then(|index| options.get(index))
            }
            _ if is_own => options.iter().find(|option| option.kind == PermissionOptionKind::AllowOnce),
            _ => {
                self.state.lock().refused = Some(call.title);
                options.iter().find(|option| option.kind == PermissionOptionKind::RejectOnce)
            }
        };
        match chosen {
            Some(option) => {
                RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(option.option_id.clone()))
            }
            None => RequestPermissionOutcome::Cancelled,
        }
    }

    async fn ask_person(&self, note: Id, title: String, details: Vec<Detail>, answers: Vec<Answer>) -> Option<usize> {
        let stop = self.board.run_of(note)?.stop;
        let (reply, mut replies) = mpsc::channel(1);
        let question = Arc::new(Question { title, details, answers, reply });
        self.state.lock().open_questions += 1;
        self.board.change(note, |run| run.questions.push(question.clone()));
        let index = stop.run_until_cancelled(replies.recv()).await.flatten();
        self.board.change(note, |run| run.questions.retain(|other| !Arc::ptr_eq(other, &question)));
        let mut state = self.state.lock();
        state.open_questions = state.open_questions.saturating_sub(1);
        state.last_heard = Instant::now();
        index
    }

    /// Returns once it has been silent for too long, with how long that is. The person may take any time.
    pub async fn silence(&self) -> Duration {
        loop {
            tokio::time::sleep(self.patience.min(Duration::from_secs(1))).await;
            let state = self.state.lock();
            let factor = match (state.note, state.running_call()) {
                (None, _) => 1,
                (Some(_), None) => TURN_FACTOR,
                (Some(_), Some(_)) => TOOL_FACTOR,
            };
            if state.open_questions == 0 && state.last_heard.elapsed() >= self.patience * factor {
                return self.patience * factor;
            }
        }
    }
}
