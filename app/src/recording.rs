//! Turning what a client's hooks say into the steps of a turn.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use mindle_agents::Decision;
use mindle_connections::Client;
use mindle_mcp_shim::Waking;
use mindle_session::{Session, prompt_of_verdict};
use mindle_storage::log;
use mindle_turns::{Cause, Prompt, Recorder, Route, Speaker, reads_notes};
use serde_json::Value;

use crate::launch::App;

/// The recorder keeps to shorter times by itself. These are for a lock or a disk that does not answer.
const PATIENCE_AT_PROMPT: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(4);
/// Claude Code's prompt starts so when one of its background tasks has something to say.
const NOTIFICATION: &str = "<task-notification>";

enum Step {
    Prompt(String),
    Command { line: String, output: String, has_failed: bool },
    Stop { has_gone_on: bool },
    SessionEnd,
    Other,
    Unreadable,
}

impl Step {
    fn of(payload: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let is_shell = matches!(payload["tool_name"].as_str(), Some("Bash" | "run_shell_command"));
        match payload["hook_event_name"].as_str() {
            Some("UserPromptSubmit" | "BeforeAgent") => Self::Prompt(text(&payload["prompt"])),
            Some("Stop" | "StopFailure" | "AfterAgent") => {
                Self::Stop { has_gone_on: payload["stop_hook_active"] == true }
            }
            Some("SessionEnd") => Self::SessionEnd,
            Some(event @ ("PostToolUse" | "PostToolUseFailure" | "AfterTool")) if is_shell => {
                let Some(line) = payload["tool_input"]["command"].as_str() else { return Self::Unreadable };
                // Claude Code's two, Codex's, Gemini's, and Claude Code's for a command that has failed.
                let response = &payload["tool_response"];
                let parts =
                    [&response["stdout"], &response["stderr"], response, &response["llmContent"], &payload["error"]];
                let output = parts.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n");
                let has_failed = event == "PostToolUseFailure"
                    || response["interrupted"] == true
                    || (event == "AfterTool"
                        && (output.contains("\nExit Code: ") || output.contains("Command was cancelled")));
                Self::Command { line: line.to_owned(), output, has_failed }
            }
            _ if payload.is_object() => Self::Other,
            _ => Self::Unreadable,
        }
    }
}

pub fn speaker_of_hook(tag: &str, session: &str) -> Speaker {
    Speaker { tag: Some(tag.to_owned()), session: (!session.is_empty()).then(|| session.to_owned()), has_hooks: true }
}

pub fn record(app: &App, client: Client, payload: &Value) {
    let Some((recorder, folder)) = recorder_for(&app.host.session, payload["cwd"].as_str().map(Path::new)) else {
        return;
    };
    let speaker = speaker_of_hook(client.name(), payload["session_id"].as_str().unwrap_or_default());
    let step = Step::of(payload);
    let patience = if matches!(step, Step::Prompt(_)) { PATIENCE_AT_PROMPT } else { PATIENCE };
    in_time(app, recorder, patience, move |session, recorder| match step {
        Step::Prompt(words) => begin(session, recorder, &speaker, &words),
        Step::Command { line, .. } if reads_notes(&line) => {
            recorder.deliver(&speaker, Route::Read, Prompt::new(Cause::Note, &line, Vec::new()))
        }
        Step::Command { line, output, has_failed } => recorder.ran(&speaker, &folder, &line, &output, has_failed),
        Step::Stop { has_gone_on } => recorder.stop(&speaker, has_gone_on),
        Step::SessionEnd => recorder.leave(&speaker),
        Step::Other => {}
        Step::Unreadable => recorder.missed_a_message(),
    });
}

/// A command has been waiting for the verdict, and is about to hand it to the agent that ran it.
pub fn record_verdict(app: &App, folder: Option<&Path>, speaker: Speaker, decision: Decision, message: &str) {
    if let Some((recorder, _)) = recorder_for(&app.host.session, folder).filter(|_| decision != Decision::Dismissed) {
        let prompt = prompt_of_verdict(decision, message, Some(mindle_sidecar::Id::random()));
        in_time(app, recorder, PATIENCE_AT_PROMPT, move |_, recorder| recorder.deliver(&speaker, Route::Read, prompt));
    }
}

/// With the real folder that the agent is in. One that has gone into a submodule or out of its project still works on that.
fn recorder_for(session: &Session, folder: Option<&Path>) -> Option<(Recorder, PathBuf)> {
    let folder = folder.map_or_else(std::env::current_dir, Path::canonicalize).ok()?;
    let of_project = || session.recorder_at(std::env::var_os("CLAUDE_PROJECT_DIR")?.as_ref());
    Some((session.recorder_at(&folder).or_else(of_project)?, folder))
}

/// The line with which Mindle wakes an agent comes back here as a prompt, which the person has not typed.
fn begin(session: &Session, recorder: &Recorder, speaker: &Speaker, words: &str) {
    let woken = Waking::all_in(words);
    let notes = || woken.iter().filter_map(|(path, note)| Some((&**path, (*note)?)));
    if notes().next().is_some() {
        let prompt = Prompt { delivers: notes().map(|(_, id)| id).collect(), ..session.prompt_of_notes_at(notes()) };
        recorder.deliver(speaker, Route::Wake, prompt);
    } else if !woken.is_empty() {
        recorder.deliver(speaker, Route::Wake, Prompt::new(Cause::Verdict, "Your verdict", Vec::new()));
    } else if words.trim_start().starts_with(NOTIFICATION) {
        let summary = words.split_once("<summary>").and_then(|(_, rest)| rest.split_once("</summary>"));
        let prompt = Prompt::new(Cause::Background, summary.map_or("", |(summary, _)| summary), Vec::new());
        recorder.deliver(speaker, Route::Wake, prompt);
    } else {
        recorder.begin(speaker, Prompt::new(Cause::Prompt, words, Vec::new()));
    }
}

/// Work that is not done by then ends with the process.
fn in_time(app: &App, recorder: Recorder, patience: Duration, work: impl FnOnce(&Session, &Recorder) + Send + 'static) {
    let own = recorder.clone();
    let (session, (running, ended)) = (app.host.session.clone(), mpsc::channel::<()>());
    std::thread::spawn(move || {
        log::during(&session.library.data, || work(&session, &own));
        drop(running);
    });
    if ended.recv_timeout(patience) == Err(mpsc::RecvTimeoutError::Timeout) {
        log::during(&app.host.session.library.data, || recorder.missed_a_step());
    }
}
