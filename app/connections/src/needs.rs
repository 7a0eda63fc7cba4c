//! What each client needs so that a note reaches it, as edits of its files.

use std::path::PathBuf;

use anyhow::{Result, bail};
use mindle_mcp_shim::Home;
use mindle_mcp_shim::tools::SERVER_NAME;
use serde_json::{Value, json};

use crate::edit::{Change, Edit};
use crate::launcher::WAKE;
use crate::settings::Settings;
use crate::{Client, Launcher, hooks};

/// For a client that cannot be woken, so that watching costs one request an hour.
const LONG_WAIT_SECONDS: u32 = 3540;
/// The person may reword it, and then it is theirs.
pub const SKILL_FILE: &str = "skills/mindle/SKILL.md";
const SKILL: &str = include_str!("../../../assets/skill.md");

/// Some may have been made already.
pub fn of(client: Client, home: &Home) -> Result<Vec<Edit>> {
    let known = client.installed()?;
    let mut edits = entry(client, home, known.as_ref())?;
    let folder = client.folder()?;
    let command = hooks::OwnCommand::new(home)?;
    let hooks_in = |path: PathBuf, [prompt, after_command, stop]: [&str; 3]| -> Result<[Edit; 4]> {
        let (on_turn, on_command) = (command.on_turn(client)?, command.on_command(client)?);
        let entries = [(prompt, &on_turn), (after_command, &on_command), (stop, &on_turn), ("SessionEnd", &on_turn)];
        Ok(entries.map(|(event, item)| Edit {
            path: path.clone(),
            change: Change::Item { keys: keys(&["hooks", event]), item: item.clone() },
            purpose: "Hooks that keep its last reply, and record its prompts, changes and test runs in the projects that you have opened in Mindle",
        }))
    };
    match client {
        Client::ClaudeCode => {
            let change =
                Change::Item { keys: keys(&["permissions", "allow"]), item: format!("mcp__{SERVER_NAME}").into() };
            edits.push(Edit {
                path: folder.join("settings.json"),
                change,
                purpose: "Permission for Mindle’s own tools",
            });
            edits.extend(plugin(&command, known.as_ref().and_then(Launcher::connection))?);
        }
        Client::Codex => {
            edits.extend(hooks_in(folder.join("hooks.json"), ["UserPromptSubmit", "PostToolUse", "Stop"])?)
        }
        Client::Gemini => edits.extend(hooks_in(client.settings_path()?, ["BeforeAgent", "AfterTool", "AfterAgent"])?),
        Client::Opencode => {
            let path = client.settings_path()?;
            let keys = keys(&["permission", "mindle_*"]);
            let settings = Settings::open(&path)?;
            // One word for all tools, or a rule for these, is the person's own choice.
            if settings.get(&keys[..1]).is_none_or(|rules| rules.is_object()) && settings.get(&keys).is_none() {
                let change = Change::Value { keys, value: "allow".into() };
                edits.push(Edit { path, change, purpose: "Permission for Mindle’s own tools" });
            }
        }
        _ => {}
    }
    Ok(edits)
}

fn keys(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// An entry that is there keeps its grant, and whatever else the person has set in it.
fn entry(client: Client, home: &Home, known: Option<&Launcher>) -> Result<Vec<Edit>> {
    let mut launcher = Launcher::new(home, None)?;
    match known {
        Some(known) if known.program() == "mindle" && known.connection().is_some() => launcher = known.clone(),
        Some(known) if known.program() == "mindle-mcp" && known.home == launcher.home => {
            launcher = Launcher { command: launcher.command, ..known.clone() };
        }
        Some(known) => bail!(
            "It has another entry named {SERVER_NAME}, which runs {:?} or has another MINDLE_HOME. \
            Remove that with `mindle mcp uninstall {}`, then run this again.",
            known.words().join(" "),
            client.name()
        ),
        None => {}
    }
    if matches!(client, Client::Codex | Client::Gemini | Client::Opencode) && launcher.max_wait().is_none() {
        launcher = launcher.waiting(LONG_WAIT_SECONDS);
    }
    if client == Client::Codex && !launcher.arguments.iter().any(|word| word == WAKE || word == "proxy") {
        launcher.arguments.push(WAKE.to_owned());
        // `codex queue` finds the session there.
        launcher.variables.extend(
            ["CODEX_HOME".to_owned()]
                .into_iter()
                .filter(|name| known.is_none_or(|launcher| !launcher.variables.contains(name))),
        );
    }
    if matches!(client, Client::ClaudeCode | Client::Codex | Client::Gemini | Client::Opencode) {
        launcher = launcher.approved();
    }
    let mut value = client.entry(&launcher);
    let purpose = match client {
        Client::Codex => {
            value["default_tools_approval_mode"] = "approve".into();
            "Mindle’s server, with waking and permission for its tools"
        }
        Client::Gemini => {
            value["trust"] = true.into();
            "Mindle’s server, with long waits and permission for its tools"
        }
        Client::Opencode => "Mindle’s server, with long waits",
        _ => "Mindle’s server",
    };
    let path = client.settings_path()?;
    let keys = client.entry_keys();
    let Some(old) = Settings::open(&path)?.get(&keys) else {
        let change = if client == Client::ClaudeCode {
            Change::ClaudeEntry { keys, value }
        } else {
            Change::Value { keys, value }
        };
        return Ok(vec![Edit { path, change, purpose }]);
    };
    let mut edits = Vec::new();
    for (name, value) in value.as_object().into_iter().flatten() {
        let is_ours_to_change = matches!(name.as_str(), "command" | "args" | "env_vars");
        if is_ours_to_change || (old.get(name).is_none() && name != "type") {
            let change = Change::Value { keys: [&keys[..], std::slice::from_ref(name)].concat(), value: value.clone() };
            edits.push(Edit { path: path.clone(), change, purpose });
        }
    }
    Ok(edits)
}

/// Claude Code loads a plugin from among the skills. It has no server of its own, so the tools keep their names.
fn plugin(command: &hooks::OwnCommand, connection: Option<&str>) -> Result<Vec<Edit>> {
    let grant: Vec<_> = connection.into_iter().flat_map(|name| ["--connection", name]).collect();
    let watch = [&["watch", WAKE, "--tag", Client::ClaudeCode.name()], &grant[..]].concat();
    let about = "Answers the notes that you leave in Mindle";
    let manifest = json!({"name": SERVER_NAME, "version": env!("CARGO_PKG_VERSION"), "description": about});
    let monitors =
        json!([{"name": "mindle-notes", "command": command.line(&watch)?, "description": "Notes from Mindle"}]);
    let text = |value: Value| format!("{value:#}\n");
    let files = [
        (".claude-plugin/plugin.json", text(manifest), "A plugin"),
        ("monitors/monitors.json", text(monitors), "Its monitor, which wakes a session for a note"),
        (
            "hooks/hooks.json",
            text(command.of_plugin(&grant)?),
            "Its hooks, which open plans for review, keep the last reply, wake a session in an editor, and record its prompts, changes and test runs in the projects that you have opened in Mindle",
        ),
        (SKILL_FILE, SKILL.to_owned(), "Its skill, which says how to answer"),
    ];
    let folder = Client::ClaudeCode.folder()?.join("skills").join(SERVER_NAME);
    Ok(files
        .map(|(name, text, purpose)| Edit { path: folder.join(name), change: Change::File { text }, purpose })
        .into())
}
