//! `mindle turns`.

use std::path::Path;

use anyhow::Result;
use mindle_server::private::Request;
use serde_json::Value;

use crate::launch::{App, absolute_path};
use crate::notes::{items, text};
use crate::terminal;

const LISTED_FILES: usize = 10;

pub fn run(app: &App, folder: Option<&Path>, as_json: bool) -> Result<()> {
    let answer = app.ask(Request::Turns { folder: absolute_path(folder.unwrap_or(Path::new(".")))? })?;
    if as_json {
        return terminal::print_json(&answer);
    }
    let folder = Path::new(text(&answer["path"]));
    let mut parts: Vec<_> = items(&answer["turns"]).map(|turn| describe(turn, folder)).collect();
    parts.extend(
        items(&answer["gaps"]).map(|gap| format!("Not recorded, at {}: {}", text(&gap["at"]), text(&gap["reason"]))),
    );
    if parts.is_empty() && answer["recorded"] == true {
        terminal::tell(
            "No turn has been recorded here yet. `mindle connect` gives an agent the hooks that record them.",
        );
    }
    if parts.is_empty() { Ok(()) } else { terminal::print(&parts.join("\n\n")) }
}

fn describe(turn: &Value, folder: &Path) -> String {
    let state = if turn["ended_at"].is_null() { "  under way" } else { "" };
    let cause = match text(&turn["begun_by"]) {
        "prompt" => "your prompt",
        "note" => "a note",
        "verdict" => "a verdict",
        _ => "its client",
    };
    let mut lines = vec![format!(
        "turn:{}  {}  {}  begun by {cause}{state}",
        turn["id"],
        text(&turn["started_at"]),
        text(&turn["agent"])
    )];
    lines.extend(text(&turn["prompt"]).lines().take(3).map(|line| format!("  > {line}")));
    lines.extend(turn.get("caveat").map(|caveat| format!("  ! {}", text(caveat))));
    let files: Vec<_> = items(&turn["files"]).map(|path| Path::new(text(path))).collect();
    lines.extend(
        files
            .iter()
            .take(LISTED_FILES)
            .map(|path| format!("  {}", path.strip_prefix(folder).unwrap_or(path).display())),
    );
    lines.extend((files.len() > LISTED_FILES).then(|| format!("  and {} more", files.len() - LISTED_FILES)));
    for run in items(&turn["runs"]) {
        let subset = if run["subset"] == true { ", a subset" } else { "" };
        lines.push(format!("  $ {}", text(&run["command"])));
        lines.push(format!("    {}{subset}: {}", text(&run["result"]), text(&run["summary"])));
    }
    lines.iter().map(|line| line.replace('\n', " ")).collect::<Vec<_>>().join("\n")
}
