//! `mindle mcp install` and `mindle mcp check`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::*;

const SUPPORT: &str = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };

#[test]
fn each_client_keeps_its_other_settings_and_comments() {
    let json = |section: &str| {
        format!("{{\r\n  // mine\r\n  \"{section}\": {{\r\n    \"other\": {{\"command\": \"x\"}}\r\n  }}\r\n}}\r\n")
    };
    let clients = [
        ("claude-code", ".claude.json".to_owned(), json("mcpServers")),
        ("claude-desktop", format!("{SUPPORT}/Claude/claude_desktop_config.json"), json("mcpServers")),
        ("cursor", ".cursor/mcp.json".into(), format!("\u{FEFF}{}", json("mcpServers"))),
        ("gemini", ".gemini/settings.json".into(), json("mcpServers")),
        ("vscode", format!("{SUPPORT}/Code/User/mcp.json"), json("servers")),
        ("zed", ".config/zed/settings.json".into(), json("context_servers")),
        ("opencode", ".config/opencode/opencode.jsonc".into(), json("mcp")),
        (
            "codex",
            ".codex/config.toml".into(),
            "# mine\nmodel = 'a'\n\n[mcp_servers.other]\ncommand = 'x' # too\n".into(),
        ),
    ];
    let home = Home::new();
    home.run(&["mcp", "add", "team"]);
    for (client, name, original) in clients {
        let path = home.write(&format!("../{name}"), &original);
        let mcp = |arguments: &[&str]| {
            home.mindle().env("PATH", "").arg("mcp").args(arguments).arg(client).output().unwrap().status.success()
        };
        let stored = || fs::read_to_string(&path).unwrap();

        assert!(mcp(&["install", "--print"]) && stored() == original, "{client}");
        assert!(mcp(&["install"]) && mcp(&["install"]) && !mcp(&["install", "--connection", "team"]), "{client}");
        assert_says(&stored(), &[env!("CARGO_BIN_EXE_mindle-mcp"), "mine", "other"]);
        assert!(mcp(&["install", "--connection", "team", "--replace"]) && stored().contains("launch"), "{client}");
        assert!(mcp(&["uninstall"]));
        assert_eq!(stored(), original);

        fs::write(&path, "{ = broken").unwrap();
        assert!(!mcp(&["install", "--replace"]) && stored() == "{ = broken", "{client}");
    }
}

#[test]
fn check_names_each_link_that_is_broken() {
    let (home, _, app) = Home::serving();
    let broken = |program: &std::path::Path| {
        let output = home.program(program).args(["mcp", "check", "--json"]).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let names: Vec<_> = report["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["ok"] == false)
            .map(|check| check["name"].as_str().unwrap())
            .collect();
        assert_eq!(output.status.code(), Some(i32::from(!names.is_empty())));
        names.join(", ")
    };
    let mindle = env!("CARGO_BIN_EXE_mindle").as_ref();
    home.run(&["mcp", "add", "team"]);
    home.run(&["mcp", "install", "cursor", "--connection", "team"]);
    assert_eq!(broken(mindle), "");

    let beside = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = beside.path().join("mindle");
    let helper = beside.path().join("mindle-mcp");
    fs::hard_link(mindle, &alone).unwrap();
    assert_eq!(broken(&alone), "helper");
    fs::write(&helper, concat!("#!/bin/sh\necho mindle-mcp ", env!("CARGO_PKG_VERSION"))).unwrap();
    fs::set_permissions(&helper, PermissionsExt::from_mode(0o755)).unwrap();
    eventually("the helper can be run", || broken(&alone) == "handshake");

    home.run(&["mcp", "rm", "team"]);
    home.write("../.gemini/settings.json", r#"{"mcpServers": {"mindle": {"command": "/moved/mindle-mcp"}}}"#);
    home.run(&["mcp", "add", "host", "--url", "http://127.0.0.1:1/mcp", "--secret", "UNSET"]);
    drop(app);
    assert_eq!(broken(mindle), "socket, client cursor, client gemini, connection host");
}
