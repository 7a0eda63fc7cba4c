//! The hooks through which clients run `mindle hook`.

use std::path::PathBuf;

use anyhow::Result;
use mindle_mcp_shim::Home;
use serde_json::{Value, json};

use crate::config_file::JsonFile;
use crate::launcher::WAKE;
use crate::settings::Settings;
use crate::{Client, Launcher, own_program};

/// Claude Code gives up on a hook after ten minutes unless told otherwise.
const REVIEW_SECONDS: u32 = 4 * 24 * 3600;
const ASKS: &str = "PermissionRequest";
const HAS_GONE_ON: &str = "PostToolUse";

/// `mindle`, as a shell is to run it.
pub struct OwnCommand(Launcher);

impl OwnCommand {
    pub fn new(home: &Home) -> Result<Self> {
        Ok(Self(Launcher { command: own_program("mindle")?, ..Launcher::new(home, None)? }))
    }

    pub fn line(&self, arguments: &[&str]) -> Result<String> {
        let setting = self.0.home.as_ref().map(|home| format!("MINDLE_HOME={home}"));
        let start = setting.iter().flat_map(|setting| ["env", setting]);
        Ok(shlex::try_join(start.chain(self.0.words()).chain(arguments.iter().copied()))?)
    }

    pub fn on_turn(&self, client: Client) -> Result<Value> {
        Ok(json!({"hooks": [{"type": "command", "command": self.line(&["hook", client.name()])?}]}))
    }

    /// After each shell command, and no other tool.
    pub fn on_command(&self, client: Client) -> Result<Value> {
        let mut entry = self.on_turn(client)?;
        entry["matcher"] = if client == Client::Gemini { "run_shell_command" } else { "Bash" }.into();
        Ok(entry)
    }

    fn on_plan(&self) -> Result<Value> {
        let command = self.line(&["hook", Client::ClaudeCode.name()])?;
        Ok(
            json!({"matcher": "ExitPlanMode", "hooks": [{"type": "command", "command": command, "timeout": REVIEW_SECONDS}]}),
        )
    }

    /// `grant` are the arguments that name the connection which it listens under, if any.
    pub fn of_plugin(&self, grant: &[&str]) -> Result<Value> {
        let command = self.line(&[&["hook", Client::ClaudeCode.name(), WAKE], grant].concat())?;
        let waking =
            json!({"hooks": [{"type": "command", "command": command, "asyncRewake": true, "timeout": REVIEW_SECONDS}]});
        let (on_turn, on_command) = (self.on_turn(Client::ClaudeCode)?, self.on_command(Client::ClaudeCode)?);
        let mut hooks = json!({
            "SessionStart": [waking],
            "UserPromptSubmit": [on_turn],
            HAS_GONE_ON: [self.on_plan()?, on_command],
            "PostToolUseFailure": [on_command],
            "Stop": [on_turn, waking],
            "SessionEnd": [on_turn],
        });
        // Claude Code would run both, and each plan would be asked about twice.
        let installed = Settings::open(&settings_path()?)?.get(&["hooks", ASKS]).unwrap_or_default();
        if !installed.as_array().is_some_and(|hooks| hooks.iter().any(is_ours)) {
            hooks[ASKS] = json!([self.on_plan()?]);
        }
        Ok(json!({"hooks": hooks}))
    }
}

/// Plan review alone, without the plugin. Returns the file that has it.
pub fn install_plan_hooks() -> Result<PathBuf> {
    let own = Launcher { command: own_program("mindle")?, arguments: Vec::new(), home: None, variables: Vec::new() };
    let entry = OwnCommand(own).on_plan()?;
    let file = JsonFile::open(settings_path()?)?;
    for event in [ASKS, HAS_GONE_ON] {
        file.put_in_list("hooks", event, &entry, is_ours)?;
    }
    file.save()?;
    Ok(file.path().to_owned())
}

fn settings_path() -> Result<PathBuf> {
    Ok(Client::ClaudeCode.folder()?.join("settings.json"))
}

fn is_ours(entry: &Value) -> bool {
    client_of_hook(entry) == Some(Client::ClaudeCode.name())
}

/// The client that an entry runs `mindle hook` for, wherever that `mindle` is.
pub fn client_of_hook(entry: &Value) -> Option<&str> {
    let (program, client) = entry["hooks"][0]["command"].as_str()?.rsplit_once(" hook ")?;
    (entry["hooks"][1].is_null() && program.trim_end_matches(['\'', '"']).ends_with("mindle")).then_some(client)
}
