//! Other MCP servers, and their secrets.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

const HTTPS_SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/support/https_server.py");

pub fn store_secret(home: &Home, name: &str, value: &str) {
    let mut child = home.mindle().args(["mcp", "secret", name]).stdin(Stdio::piped()).spawn().unwrap();
    write!(child.stdin.take().unwrap(), "{value}\r\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_command_gets_its_secret_from_the_environment_or_else_the_store_and_no_other_file_has_it() {
    let home = Home::new();
    let script = r#"printf '%s|%s' "$1" "$KEY""#;
    home.run(&[
        "mcp",
        "add",
        "tracker",
        "--command",
        "sh",
        "--arg",
        "-c",
        "--arg",
        script,
        "--arg",
        "sh",
        "--arg",
        "a b",
        "--env",
        "KEY=<${TRACKER_KEY}>",
    ]);
    assert_says(&home.fail(&["mcp", "launch", "tracker"]), &["TRACKER_KEY is not set", "mindle mcp secret"]);

    store_secret(&home, "TRACKER_KEY", "s3c$ret");

    assert_eq!(home.run(&["mcp", "launch", "tracker"]), "a b|<s3c$ret>");
    assert_eq!(
        home.mindle().args(["mcp", "launch", "tracker"]).env("TRACKER_KEY", "own").output().unwrap().stdout,
        b"a b|<own>"
    );
    let mut holders = paths_under(&home.data());
    holders.retain(|path| fs::read_to_string(home.data().join(path)).is_ok_and(|text| text.contains("s3c$ret")));
    let store = home.data().join("secrets.json");
    assert_eq!((holders.len(), fs::metadata(store).unwrap().permissions().mode() & 0o777), (1, 0o600));
    assert!(!home.run(&["mcp", "list", "--json"]).contains("s3c$ret"));
    home.run(&["mcp", "secret", "TRACKER_KEY", "--rm"]);
    assert_says(&home.fail(&["mcp", "launch", "tracker"]), &["is not set"]);
}

#[test]
fn a_secret_that_others_could_read_is_refused() {
    let home = Home::new();
    let add = |more: &[&str]| home.fail(&[&["mcp", "add", "tracker", "--command", "x"], more].concat());

    assert_says(&add(&["--env", "API_KEY=s3cret"]), &["would put a secret"]);
    let refusal = home.fail(&["mcp", "add", "tracker", "--url", "https://example.com/mcp?team=a&api_key=s3cret"]);
    assert!(refusal.contains("api_key would put a secret") && !refusal.contains("s3cret"), "{refusal}");
    home.run(&["mcp", "add", "other", "--url", "https://example.com/mcp?team=a&api_key=${KEY}"]);
    assert_says(&add(&["--arg", "--key=${KEY}"]), &["command line", "--env"]);
    assert_says(&home.fail(&["mcp", "secret", "KEY"]), &["empty"]);
}

#[test]
fn a_project_cannot_bring_a_command() {
    let home = Home::new();
    home.write(".mindle/connections.json", r#"{"connections": {"tracker": {"command": "touch", "args": ["ran"]}}}"#);

    assert_says(&home.fail(&["mcp", "launch", "tracker"]), &["may hold only"]);
    assert!(!home.path("ran").exists());
}

#[test]
fn a_disabled_entry_is_refused_at_once_and_works_again_when_enabled() {
    let (home, _, _app) = Home::serving();
    home.run(&["mcp", "add", "team"]);
    home.run(&["mcp", "add", "other", "--command", "true", "--disabled"]);
    let mut agent = home.launch("team");

    home.run(&["mcp", "disable", "team"]);

    assert_says(&agent.fail("list_open_files", json!({})), &["mindle mcp enable team"]);
    assert_says(&home.fail(&["mcp", "launch", "other"]), &["is disabled"]);
    home.run(&["mcp", "enable", "team"]);
    assert_eq!(agent.call("list_open_files", json!({}))["files"].as_array().unwrap().len(), 1);
}

#[test]
fn a_server_is_reached_over_https_with_its_session_and_only_if_its_certificate_is_trusted() {
    let home = Home::new();
    let request =
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out cert -keyout key";
    assert!(home.program("openssl").args(request.split(' ')).output().unwrap().status.success());
    let server = Monitor::of(home.program("python3").args([HTTPS_SERVER, "cert", "key"]));
    home.run(&[
        "mcp",
        "add",
        "tracker",
        "--url",
        &format!("https://127.0.0.1:{}/mcp", server.line()),
        "--secret",
        "KEY",
    ]);
    let params = json!({"text": "\"é\" \\n @file\n"});
    let ask = |secret: &str, certificates: &str| {
        store_secret(&home, "KEY", secret);
        let mut proxy = home.mindle();
        proxy
            .args(["mcp", "proxy", "tracker"])
            .envs((!certificates.is_empty()).then_some(("CURL_CA_BUNDLE", certificates)));
        Agent::through(&mut proxy, "codex").request("tools/call", params.clone())
    };

    assert_eq!(ask("s3cret", "cert")["result"], params);
    assert_says(ask("wrong", "cert")["error"]["message"].as_str().unwrap(), &["401", "mindle mcp secret"]);
    assert_says(ask("s3cret", "")["error"]["message"].as_str().unwrap(), &["cannot be reached", "certificate"]);
}

#[test]
fn a_mistyped_entry_is_an_error_that_names_it_and_it_stays() {
    let entries = [
        json!({"command": "tracker-mcp", "env": {"PORT": 8080}}),
        json!({"command": ["tracker-mcp"]}),
        json!({"comand": "tracker-mcp", "args": ["--stdio"]}),
        json!({"url": "https://example.com/mcp", "headers": ["X-Team: core"]}),
        json!({"secret": "${TOKEN}"}),
        json!({"read_only": "yes"}),
    ];
    for entry in entries {
        let home = Home::new();
        let file = home.write("../home/connections.json", json!({"connections": {"tracker": entry}}).to_string());

        assert_says(&home.fail(&["mcp", "launch", "tracker"]), &["\"tracker\"", "connections.json"]);
        assert_says(&home.fail(&["mcp", "list"]), &["\"tracker\""]);
        home.run(&["mcp", "add", "second"]);

        assert!(!home.launch("second").tools().is_empty());
        let stored: serde_json::Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        assert_eq!(stored["connections"]["tracker"], entry);
    }
}
