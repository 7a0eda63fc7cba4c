//! `mindle connect` and `mindle disconnect`. No client is on the path, so only their files are touched.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::support::*;

fn mindle(home: &Home, arguments: &[&str]) -> Command {
    let mut command = home.with_bin(home.mindle());
    command.args(arguments);
    command
}

fn answering(mut command: Command, answer: &str) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(answer.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn run(home: &Home, arguments: &[&str]) -> String {
    let output = mindle(home, arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// All that the home holds, but for Mindle's own folder. A folder has no text.
fn files(home: &Home) -> BTreeMap<PathBuf, Option<String>> {
    let mut files = BTreeMap::new();
    let mut folders = vec![home.data().with_file_name("")];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| *path != home.data())
        {
            folders.extend(path.is_dir().then(|| path.clone()));
            files.insert(path.clone(), fs::read_to_string(path).ok());
        }
    }
    files
}

fn json_at(home: &Home, name: &str) -> Value {
    serde_json::from_slice(&fs::read(home.path(&format!("../{name}"))).unwrap()).unwrap()
}

fn home_with_clients() -> Home {
    let home = Home::new();
    home.write("../.claude.json", "{\n  \"numStartups\": 3\n}\n");
    home.write("../.claude/settings.json", "{\n  \"permissions\": {\n    \"allow\": [\"Bash(ls)\"]\n  }\n}\n");
    home.write("../.codex/config.toml", "# mine\r\nmodel = 'a'\r\n\r\n[mcp_servers.other]\r\ncommand = 'x' # too\r\n");
    home.write("../.gemini/settings.json", "\u{FEFF}{\n  // mine\n  \"theme\": \"dark\"\n}\n");
    fs::create_dir_all(home.path("../.config/opencode")).unwrap();
    home
}

#[test]
fn it_lists_each_file_asks_once_is_the_same_twice_and_is_taken_out_to_the_byte() {
    let home = home_with_clients();
    let before = files(&home);

    for refusal in ["n\n", ""] {
        assert!(!answering(mindle(&home, &["connect"]), refusal).status.success() && files(&home) == before);
    }
    let output = answering(mindle(&home, &["connect"]), "y\n");

    let connected = files(&home);
    let listed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(String::from_utf8(output.stderr).unwrap().matches("[y/N]").count(), 1);
    assert_says(&listed, &["Claude Code is", "Codex is", "Gemini CLI is", "opencode is"]);
    for (path, _) in connected.iter().filter(|(path, text)| text.is_some() && before.get(*path) != Some(text)) {
        assert_says(&listed, &[path.to_str().unwrap()]);
    }
    assert!(!listed.contains("Cursor"));
    assert_eq!(run(&home, &["connect"]).matches("connected already").count(), 4);
    assert_eq!(files(&home), connected);
    run(&home, &["disconnect"]);
    assert_eq!(files(&home), before);
}

#[test]
fn the_plugins_monitor_and_hook_run_as_they_are_written_and_it_has_no_server() {
    let (home, plan, _app) = Home::serving();
    run(&home, &["connect", "claude-code", "--yes"]);
    let plugin = |name: &str| json_at(&home, &format!(".claude/skills/mindle/{name}"));
    let shell = |line: &Value| {
        let mut shell = home.program("sh");
        shell.env_remove("MINDLE_HOME").args(["-c", &format!("exec {}", line.as_str().unwrap())]);
        shell
    };

    let monitor = Monitor::of(&mut shell(&plugin("monitors/monitors.json")[0]["command"]));
    let id = home.annotate(&plan, "Redis", "Why?");
    let stop = json!({"session_id": "one", "cwd": home.path(""), "last_assistant_message": "It is **done**."});
    let hook =
        answering(shell(&plugin("hooks/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"]), &stop.to_string());

    assert_says(&monitor.line(), &[&id]);
    assert!(hook.status.success() && hook.stdout.is_empty() && home.data().join("last").exists());
    assert_eq!(json_at(&home, ".claude/settings.json"), json!({"permissions": {"allow": ["mcp__mindle"]}}));
    assert_eq!(json_at(&home, ".claude.json")["mcpServers"]["mindle"]["command"], env!("CARGO_BIN_EXE_mindle-mcp"));
    assert!(plugin(".claude-plugin/plugin.json").get("mcpServers").is_none());
}

#[test]
fn what_was_there_before_or_has_been_added_since_stays() {
    let home = home_with_clients();
    run(&home, &["mcp", "add", "docs", "--read-only"]);
    run(&home, &["mcp", "install", "claude-code", "--connection", "docs"]);
    run(&home, &["mcp", "install", "codex"]);
    run(&home, &["hook", "claude-code", "--install"]);
    let mut expected = files(&home);

    run(&home, &["connect", "--yes"]);
    run(&home, &["mcp", "install", "codex"]);

    assert_eq!(
        json_at(&home, ".claude.json")["mcpServers"]["mindle"]["args"],
        json!(["mcp", "launch", "docs", "--approved"])
    );
    assert_says(&json_at(&home, ".claude/skills/mindle/monitors/monitors.json").to_string(), &["--connection docs"]);
    assert!(json_at(&home, ".claude/skills/mindle/hooks/hooks.json")["hooks"].get("PermissionRequest").is_none());
    let config = home.data().with_file_name(".codex/config.toml");
    assert_says(&fs::read_to_string(&config).unwrap(), &["--wake", "tool_timeout_sec = 3600", "CODEX_HOME"]);

    let addition = "\r\n[tui]\r\nquiet = true\r\n";
    fs::write(&config, fs::read_to_string(&config).unwrap() + addition).unwrap();
    run(&home, &["disconnect"]);

    *expected.get_mut(&config).unwrap().as_mut().unwrap() += addition;
    assert_eq!(files(&home), expected);
}

#[test]
fn a_client_that_cannot_be_connected_is_named_and_left_alone_and_the_others_are_connected() {
    let home = home_with_clients();
    home.write("../.gemini/settings.json", "{ broken");
    home.write("../.codex/config.toml", "[mcp_servers.mindle]\ncommand = 'swift-mindle'\n");
    home.write("../.claude/skills/mindle/skills/mindle/SKILL.md", "My own");
    let mut before = files(&home);

    let output = mindle(&home, &["connect", "--yes"]).output().unwrap();

    let problems = String::from_utf8(output.stderr).unwrap();
    assert_says(
        &problems,
        &["cannot be understood", "swift-mindle", "SKILL.md", "Not connected: Claude Code, Codex, Gemini CLI."],
    );
    let written = home.data().with_file_name(".config/opencode/opencode.json");
    before.insert(written.clone(), Some(fs::read_to_string(written).unwrap()));
    assert!(!output.status.success() && files(&home) == before);
}

#[test]
fn gemini_is_found_under_its_own_variable_and_a_wait_is_as_long_as_was_asked() {
    let home = Home::new();

    let mut install = mindle(&home, &["mcp", "install", "gemini", "--max-wait", "900"]);
    assert!(install.env("GEMINI_CLI_HOME", home.path("../other")).status().unwrap().success());

    let entry = json_at(&home, "other/.gemini/settings.json")["mcpServers"]["mindle"].take();
    assert_eq!((&entry["args"], &entry["timeout"]), (&json!(["--max-wait", "900"]), &json!(960_000)));
}

#[test]
fn check_finds_an_entry_that_was_overwritten_and_a_variable_that_codex_keeps_back() {
    let (home, _, _app) = Home::serving();
    let problem_of = |link: &str| {
        let output = mindle(&home, &["mcp", "check", "--json"]).env("TOKEN", "x").output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let check = report["checks"].as_array().unwrap().iter().find(|check| check["name"] == link).unwrap();
        (check["ok"] == false).then(|| check["detail"].as_str().unwrap().to_owned())
    };
    run(&home, &["connect", "cursor", "--yes"]);
    run(&home, &["mcp", "add", "laptop", "--url", "http://127.0.0.1:1/mcp", "--secret", "TOKEN"]);
    run(&home, &["mcp", "install", "codex", "--connection", "laptop"]);
    assert_eq!([problem_of("setup cursor"), problem_of("client codex")], [None, None]);

    home.write("../.cursor/mcp.json", "{}");
    let config = home.path("../.codex/config.toml");
    fs::write(&config, fs::read_to_string(&config).unwrap().replace("env_vars", "# env_vars")).unwrap();

    assert_says(&problem_of("setup cursor").unwrap(), &["mindle connect cursor"]);
    assert_says(&problem_of("client codex").unwrap(), &["TOKEN", "env_vars"]);
}

#[test]
fn a_setting_that_turns_the_server_off_is_named_and_nothing_is_written() {
    let cases = [
        ("codex", ".codex/config.toml", "[mcp_servers.mindle]\ncommand = 'mindle-mcp'\nenabled = false\n", "enabled"),
        (
            "codex",
            ".codex/config.toml",
            "[mcp_servers.mindle]\nenabled_tools = ['get_annotations']\n",
            "comment_on_annotation",
        ),
        ("gemini", ".gemini/settings.json", r#"{"mcp": {"allowed": ["other"]}}"#, "mcp.allowed"),
        ("gemini", ".gemini/mcp-server-enablement.json", r#"{"mindle": {"enabled": false}}"#, "mindle.enabled"),
        ("claude-code", ".claude/settings.json", r#"{"permissions": {"deny": ["mcp__mindle"]}}"#, "permissions.deny"),
        ("opencode", ".config/opencode/opencode.json", r#"{"tools": {"mindle_*": false}}"#, "tools.mindle_*"),
        ("cursor", ".cursor/mcp.json", r#"{"mcpServers": {"one": {}}, "mcpServers": {"two": {}}}"#, "twice"),
    ];
    for (client, file, text, cause) in cases {
        let home = Home::new();
        home.write(&format!("../{file}"), text);
        let before = files(&home);

        let output = mindle(&home, &["connect", client, "--yes"]).output().unwrap();

        assert_says(&String::from_utf8_lossy(&output.stderr), &[cause, file]);
        assert!(!output.status.success() && output.stdout.is_empty() && files(&home) == before, "{cause}");
    }
}

#[test]
fn a_setting_that_keeps_a_note_from_waking_it_is_said_by_connect_and_by_check() {
    let home = Home::new();
    home.write("../.claude/settings.json", r#"{"disableAllHooks": true}"#);

    assert_says(&run(&home, &["connect", "claude-code", "--yes"]), &["No note will wake it", "disableAllHooks"]);
    let checked = mindle(&home, &["mcp", "check"]).output().unwrap();
    assert_says(&String::from_utf8_lossy(&checked.stdout), &["BROKEN setup claude-code: No note will wake it"]);
}

#[test]
fn another_machines_hook_a_link_and_an_edited_skill_all_outlast_connecting_and_disconnecting() {
    let home = Home::new();
    let foreign = json!({"hooks": [{"type": "command", "command": "/opt/tools/mindle hook gemini"}]});
    home.write("../.gemini/settings.json", json!({"hooks": {"AfterAgent": [foreign]}}).to_string());
    let (link, target) = (home.write("../.cursor/mcp.json", ""), home.path("dotfile.json"));
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let connect = ["connect", "gemini", "cursor", "claude-code", "--yes"];

    run(&home, &connect);
    let skill = home.write("../.claude/skills/mindle/skills/mindle/SKILL.md", "My own words");
    run(&home, &connect);
    let hooks = json_at(&home, ".gemini/settings.json")["hooks"]["AfterAgent"].take();
    assert!(hooks.as_array().unwrap().len() == 1 && hooks[0] != foreign && target.exists());

    assert_says(&run(&home, &["disconnect"]), &["SKILL.md", "stays"]);
    assert_eq!(json_at(&home, ".gemini/settings.json"), json!({"hooks": {"AfterAgent": [foreign]}}));
    assert!(link.is_symlink() && !target.exists());
    assert_eq!(fs::read_to_string(skill).unwrap(), "My own words");
}

#[test]
#[cfg(target_os = "linux")]
fn the_build_of_vs_code_that_is_there_gets_the_entry() {
    let home = Home::new();
    home.write("../.config/Code - Insiders/User/mcp.json", "{}\n");

    run(&home, &["connect", "--yes"]);

    assert!(json_at(&home, ".config/Code - Insiders/User/mcp.json")["servers"]["mindle"].is_object());
}
