//! Claude Code's plan mode, through its `PermissionRequest` hook.

use std::path::Path;

use anyhow::{Context, Result};
use mindle_agents::Decision;
use mindle_connections::{JsonFile, home_folder, own_program};
use mindle_server::private::{Asker, Judgement};
use serde_json::{Value, json};

use crate::documents::read_stdin;
use crate::launch::App;
use crate::terminal;

/// Claude Code cuts a hook's output at 10,000 characters.
const MAX_MESSAGE_BYTES: usize = 9000;
/// It gives up on a hook after ten minutes unless told otherwise.
const TIMEOUT_SECONDS: u32 = 4 * 24 * 3600;
const ARGUMENTS: &str = "hook claude-code";

impl App {
    /// Printing nothing leaves the question to Claude Code.
    pub fn review_plan(&self) -> Result<()> {
        let mut payload: Value = serde_json::from_slice(&read_stdin()?)
            .context("This command reads the JSON of a Claude Code hook on stdin. Set it up with --install")?;
        let mut input = payload.get_mut("tool_input").map(Value::take).unwrap_or_default();
        let plan = input["plan"].as_str().filter(|_| payload["tool_name"] == "ExitPlanMode");
        let (Some(plan), Ok(client)) = (plan, self.connect()) else { return Ok(()) };

        let conversation = payload["session_id"].as_str().unwrap_or_default();
        let speaker = mindle_sources::Speaker { tag: "claude-code".into(), session: conversation.into() };
        let path = self.host.session.copies.of_plan(&speaker, plan, payload["cwd"].as_str().map(Path::new))?;
        let requester = Asker::Command { name: "claude-code".into(), is_plan: true };
        let judgement = self.await_verdict(client, path.clone(), Default::default(), requester, String::new());
        let judgement =
            judgement.inspect_err(|error| terminal::tell(&format!("{error:#}"))).unwrap_or(Judgement::dismissed());
        let edited = judgement.text.clone().filter(|text| text != plan);
        let decision = match judgement.decision {
            Decision::Dismissed => return Ok(()),
            Decision::ChangesRequested => {
                json!({"behavior": "deny", "message": feedback(judgement, &path, edited.is_some())})
            }
            Decision::Approved => {
                input["plan"] = edited.map_or(input["plan"].clone(), Value::from);
                json!({"behavior": "allow", "updatedInput": input})
            }
        };
        terminal::print_json(
            &json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}),
        )
    }
}

fn feedback(Judgement { message, notes, .. }: Judgement, path: &Path, is_edited: bool) -> String {
    let path = shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
    let mut parts = vec!["The person asks for changes. Revise the plan, then present it again.".to_owned()];
    parts.extend(is_edited.then(|| format!("They have edited the plan. Start from their version, in {path}")));
    parts.extend([message].into_iter().chain(notes).filter(|part| !part.is_empty()));
    let whole = parts.join("\n\n");
    if whole.len() <= MAX_MESSAGE_BYTES {
        return whole;
    }
    let start = &whole[..whole.floor_char_boundary(MAX_MESSAGE_BYTES - path.len().min(2000) - 100)];
    format!("{start}…\n\nThis was cut short. For all the notes, run: mindle export {path}")
}

pub fn install() -> Result<()> {
    let folder = std::env::var_os("CLAUDE_CONFIG_DIR")
        .map_or_else(|| home_folder().map(|home| home.join(".claude")), |it| Ok(it.into()))?;
    let command = format!("{} {ARGUMENTS}", shlex::try_quote(&own_program("mindle")?)?);
    let entry = json!({"matcher": "ExitPlanMode", "hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]});
    let is_ours = |entry: &Value| {
        let command = entry["hooks"][0]["command"].as_str().unwrap_or_default();
        entry["hooks"][1].is_null() && command.contains("mindle") && command.ends_with(ARGUMENTS)
    };
    let file = JsonFile::open(folder.join("settings.json"))?;
    file.put_in_list("hooks", "PermissionRequest", &entry, is_ours)?;
    file.save()?;
    terminal::tell(&format!(
        "Claude Code's plans will open in Mindle while it runs. The hook is in {}.",
        file.path().display()
    ));
    Ok(())
}
