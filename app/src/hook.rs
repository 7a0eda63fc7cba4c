//! What clients' hooks tell Mindle: a plan to review, a plan that was answered elsewhere, and the steps of a turn.

use std::path::Path;

use anyhow::Result;
use mindle_agents::Decision;
use mindle_connections::Client;
use mindle_server::private::{Judgement, Request};
use mindle_sources::Speaker;
use serde_json::{Value, json};

use crate::documents::read_stdin;
use crate::launch::App;
use crate::{last, recording, terminal};

/// Claude Code cuts a hook's output at 10,000 characters.
const MAX_MESSAGE_BYTES: usize = 9000;

/// Printing nothing leaves things to the client.
pub fn run(app: &App, client: Client) -> Result<()> {
    let payload = read_stdin().ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok()).unwrap_or_default();
    if payload["tool_name"] != "ExitPlanMode" {
        recording::record(app, client, &payload);
    }
    anyhow::ensure!(
        payload.is_object(),
        "This command reads the JSON of a client's hook on stdin. Set it up with `mindle connect`."
    );
    let session = payload["session_id"].as_str().unwrap_or_default().to_owned();
    let speaker = Speaker { tag: client.name().to_owned(), session };
    let project = payload["cwd"].as_str().map(Path::new);
    let reply = payload["last_assistant_message"].as_str().or(payload["prompt_response"].as_str());
    if payload["tool_name"] != "ExitPlanMode" {
        if let Some((project, reply)) = project.zip(reply.filter(|reply| !reply.trim().is_empty())) {
            last::keep(&app.host.session.library.data, project, speaker, reply)?;
        }
        Ok(())
    } else if payload["hook_event_name"] == "PostToolUse" {
        withdraw_plan(app, &speaker)
    } else {
        review_plan(app, &speaker, project, payload["tool_input"].clone())
    }
}

/// After Yes in the terminal, the hook that asked is left running.
fn withdraw_plan(app: &App, speaker: &Speaker) -> Result<()> {
    if let (Some(path), Ok(client)) = (app.host.session.copies.plan_of(&speaker.session), app.connect()) {
        app.send(&client, &Request::Withdraw { path })?;
    }
    Ok(())
}

fn review_plan(app: &App, speaker: &Speaker, project: Option<&Path>, mut input: Value) -> Result<()> {
    let (Some(plan), Ok(client)) = (input["plan"].as_str(), app.connect()) else { return Ok(()) };
    let path = app.host.session.copies.of_plan(speaker, plan, project)?;
    let request = Request::Review {
        id: mindle_sidecar::Id::random(),
        path: path.clone(),
        ends: Default::default(),
        name: speaker.tag.clone(),
        is_plan: true,
        is_own: false,
        message: String::new(),
    };
    let judgement = app.await_verdict(client, &request);
    let judgement =
        judgement.inspect_err(|error| terminal::tell(&format!("{error:#}"))).unwrap_or(Judgement::dismissed());
    let Judgement { decision, message, notes, text, .. } = judgement;
    recording::record_verdict(
        app,
        project,
        recording::speaker_of_hook(&speaker.tag, &speaker.session),
        decision,
        &message,
    );
    let words: Vec<_> = [message].into_iter().chain(notes).filter(|part| !part.is_empty()).collect();
    let edited = text.filter(|text| text != plan);
    let decision = match decision {
        Decision::Dismissed => return Ok(()),
        Decision::ChangesRequested => json!({"behavior": "deny", "message": refusal(words, &path, edited.is_some())}),
        Decision::Approved => {
            input["plan"] = with_words(edited.as_deref().unwrap_or(plan), &words).into();
            json!({"behavior": "allow", "updatedInput": input})
        }
    };
    terminal::print_json(&json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}))
}

/// The plan is the only part of an approval that the model reads.
fn with_words(plan: &str, words: &[String]) -> String {
    if words.is_empty() {
        return plan.to_owned();
    }
    let heading = "# The person's notes\n\nThey approved the plan above with these. Follow them as you carry it out.";
    format!("{}\n\n---\n\n{heading}\n\n{}\n", plan.trim_end(), words.join("\n\n"))
}

fn refusal(words: Vec<String>, path: &Path, is_edited: bool) -> String {
    let path = shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
    let mut parts = vec!["The person asks for changes. Revise the plan, then present it again.".to_owned()];
    parts.extend(is_edited.then(|| format!("They have edited the plan. Start from their version, in {path}")));
    parts.extend(words);
    let whole = parts.join("\n\n");
    if whole.len() <= MAX_MESSAGE_BYTES {
        return whole;
    }
    // It comes first, so that it is there wherever the client cuts.
    let advice = format!(
        "Their notes do not all fit here. Before you revise the plan, read the rest: call Mindle's get_annotations \
     with the path {path}, or run: mindle export {path}"
    );
    format!("{advice}\n\n{}…", &whole[..whole.floor_char_boundary(MAX_MESSAGE_BYTES.saturating_sub(advice.len()))])
}

pub fn install(client: Client) -> Result<()> {
    anyhow::ensure!(client == Client::ClaudeCode, "Only Claude Code has plans to review. Run `mindle connect`.");
    let path = mindle_connections::install_plan_hooks()?;
    terminal::tell(&format!(
        "Claude Code's plans will open in Mindle while it runs. The hook is in {}.",
        path.display()
    ));
    Ok(())
}
