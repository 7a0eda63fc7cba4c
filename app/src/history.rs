//! `mindle history` and `mindle changes`.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::Result;
use mindle_library::Action;
use mindle_server::private::Request;
use mindle_session::Access;
use serde_json::Value;

use crate::launch::{App, absolute_path};
use crate::notes::{items, text};
use crate::terminal;

impl App {
    pub fn forget(&self, file: &Path, with_quotes: bool) -> Result<()> {
        self.act(file, Action::ForgetHistory)?;
        // A file that is gone, or a folder, has no text to compare the quotes with.
        let Ok(view) = self.host.session.read(&absolute_path(file)?, Access::Person) else { return Ok(()) };
        let ids: Vec<_> = view.notes_quoting_the_past().map(|note| note.id.to_string()).collect();
        if with_quotes {
            self.act(file, Action::ForgetQuotes)?;
        } else if !ids.is_empty() {
            terminal::print(&format!(
                "These notes in {:?} still quote text that has gone: {}. To take those quotes out, run this again with --quotes.",
                view.sidecar_path,
                ids.join(", ")
            ))?;
        }
        Ok(())
    }
    pub fn history(&self, file: &Path, show: Option<String>, as_json: bool) -> Result<()> {
        let answer = self.ask(Request::History { path: absolute_path(file)?, show })?;
        if as_json {
            return terminal::print_json(&answer);
        }
        match answer["text"].as_str() {
            Some(source) if std::io::stdout().is_terminal() => {
                terminal::print(source.trim_end().replace("\r\n", "\n").as_str())
            }
            // A file or a pipe gets the version as it was.
            Some(source) => Ok(std::io::stdout().write_all(source.as_bytes())?),
            None if answer["rounds"].as_array().is_some_and(Vec::is_empty) => {
                terminal::tell(&format!("No verdict has been given on the changes in {}.", file.display()));
                Ok(())
            }
            None if answer["rounds"].is_array() => {
                terminal::print(&items(&answer["rounds"]).map(describe_round).collect::<Vec<_>>().join("\n"))
            }
            None => terminal::print(&items(&answer["versions"]).map(describe_version).collect::<Vec<_>>().join("\n")),
        }
    }

    pub fn changes(&self, file: &Path, base: Option<String>, head: Option<String>, as_json: bool) -> Result<()> {
        let answer = self.ask(Request::Changes { path: absolute_path(file)?, base, head })?;
        if as_json {
            return terminal::print_json(&answer);
        }
        if let Some(scope) = answer["scope"].as_str() {
            return terminal::print(&describe_folder(&file.canonicalize()?, scope, &answer));
        }
        let changes = items(&answer["files"]).flat_map(|file| items(&file["changes"]));
        let mut parts: Vec<_> = changes.map(describe_change).collect();
        if parts.is_empty() {
            terminal::tell(&format!("No changes in {}.", file.display()));
        }
        parts.extend(items(&answer["cleared_without_change"]).map(describe_cleared));
        if parts.is_empty() { Ok(()) } else { terminal::print(&parts.join("\n\n")) }
    }
}

fn describe_folder(folder: &Path, scope: &str, answer: &Value) -> String {
    let files = &answer["files"];
    let name = |path: &Value| {
        let path = Path::new(text(path));
        path.strip_prefix(folder).unwrap_or(path).display().to_string().replace('\n', " ")
    };
    let mut parts = match items(files).count() {
        0 if items(&answer["not_shown"]).next().is_some() => vec![format!("{scope}: no changes that can be shown")],
        0 if answer.get("without_versions").is_some() => vec![format!("{scope}: no changes that Mindle can tell")],
        0 => vec![format!("{scope}: no changes")],
        1 => vec![format!("{scope}: 1 file")],
        count => vec![format!("{scope}: {count} files")],
    };
    if let Some(count) = answer["unpushed_before_base"].as_u64() {
        parts.push(format!("Commits before this base that are not pushed, and are left out: {count}."));
    }
    let offer = |commit: &Value| format!("  --base '{:.10}^!'  {}", text(&commit["id"]), text(&commit["subject"]));
    let latest: Vec<_> = items(&answer["latest_commits"]).map(offer).collect();
    if !latest.is_empty() {
        parts.push(format!("To see one of the latest commits, add:\n{}", latest.join("\n")));
    }
    let stated = |fact: &Value| {
        let line = fact.get("line").map(|line| format!(":{line}")).unwrap_or_default();
        let place = fact.get("path").map(|path| format!("{}{line}  ", name(path))).unwrap_or_default();
        format!("! {place}{}{}", text(&fact["text"]), text(&fact["reason"]))
    };
    let facts = items(&answer["facts"]).filter(|fact| fact["dismissed"] != true).chain(items(&answer["not_examined"]));
    parts.extend(Some(facts.map(stated).collect::<Vec<_>>().join("\n")).filter(|facts| !facts.is_empty()));
    let prompt = |turn: &Value| {
        let caveat = turn.get("caveat").map(|caveat| format!("\n  ! {}", text(caveat))).unwrap_or_default();
        format!("turn {}  {}{caveat}", turn["id"], text(&turn["prompt"]).lines().next().unwrap_or_default())
    };
    parts.extend(
        Some(items(&answer["turns"]).map(prompt).collect::<Vec<_>>().join("\n")).filter(|turns| !turns.is_empty()),
    );
    for file in items(files) {
        let old_name = file.get("old_path").map(|path| format!("{} → ", name(path))).unwrap_or_default();
        let generated = if file["generated"] == true { ", generated" } else { "" };
        let [status, remark] = ["status", "remark"].map(|name| text(&file[name]));
        let title = format!("== {old_name}{}  {status}{generated}  {remark}", name(&file["path"]));
        parts.push(title.trim_end().to_owned());
        parts.extend(items(&file["changes"]).map(describe_change));
        parts.extend(items(&file["cleared_without_change"]).map(describe_cleared));
    }
    for file in items(&answer["not_shown"]) {
        parts.push(format!("== {}  {}", name(&file["path"]), text(&file["reason"])));
    }
    for path in items(&answer["without_versions"]) {
        parts.push(format!("== {}  Mindle has no earlier version of it.", name(path)));
    }
    parts.join("\n\n")
}

fn describe_cleared(note: &Value) -> String {
    format!("Note {} was cleared with no change.", text(note))
}

fn describe_round(round: &Value) -> String {
    let facts = ["at", "branch", "commit", "verdict", "message"].map(|name| text(&round[name]));
    facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join("  ").replace('\n', " ")
}

fn describe_version(version: &Value) -> String {
    let facts = ["id", "at", "by", "verdict", "message"].map(|name| text(&version[name]));
    facts.join("  ").trim_end().replace('\n', " ")
}

fn describe_change(change: &Value) -> String {
    let notes = items(&change["notes"]).map(text).collect::<Vec<_>>().join(", ");
    let reason = match (text(&change["task"]), text(&change["tied_by"])) {
        ("done", _) => "a task is ticked".to_owned(),
        ("reopened", _) => "a task is no longer ticked".to_owned(),
        (_, "agent") => format!("only the agent says that it is for {notes}"),
        _ if !notes.is_empty() => format!("for {notes}"),
        _ if change["by"] == "person" => String::new(),
        _ if change["prompted"] == true => "for your prompt".to_owned(),
        _ => "no note asked for it".to_owned(),
    };
    let end = |way: &str| change.get(way).map(|end| format!(" {way} {}:{}", text(&end["path"]), end["start_line"]));
    let kind = format!("{}{}", text(&change["kind"]), end("from").or_else(|| end("to")).unwrap_or_default());
    let repeat = change.get("repeat").map(|number| format!(", repeat {number}")).unwrap_or_default();
    let by = change
        .get("turn")
        .filter(|_| change["by"] != "person")
        .map_or(format!("by {}", text(&change["by"])), |id| format!("in turn {id}"));
    let facts = format!("line {}  {kind}{repeat}  {by}  {reason}", change["start_line"]);
    let mut lines = vec![facts.trim_end().replace('\n', " ")];
    if change["kind"] == "moved" {
        let first = ["after", "before"].into_iter().find_map(|side| text(&change[side]).lines().next());
        lines.extend(first.map(|line| format!("    {line}")));
    } else {
        lines.extend(text(&change["before"]).lines().map(|line| format!("  - {line}")));
        lines.extend(text(&change["after"]).lines().map(|line| format!("  + {line}")));
    }
    lines.join("\n")
}
