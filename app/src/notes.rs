//! The subcommands that read and change notes: annotate, reply, list and the rest.

use std::path::Path;

use anyhow::{Result, bail};
use mindle_library::Action;
use mindle_mcp_shim::CallError;
use mindle_notes::{Change, Target};
use mindle_server::private::Request;
use mindle_sidecar::{Id, USER};
use serde_json::Value;

use crate::arguments::NoteArguments;
use crate::launch::{App, absolute_path};
use crate::terminal;

impl App {
    pub fn annotate(&self, file: &Path, target: Target, note: String) -> Result<()> {
        let id = Id::random();
        self.act(file, Action::Annotate { id, target, note: note.into() })?;
        terminal::print(&id.to_string())
    }

    pub fn reply(&self, note: &NoteArguments, text: String) -> Result<()> {
        let message = Id::random();
        self.change(note, Change::Reply { message, text: text.into() })?;
        terminal::print(&message.to_string())
    }

    pub fn change(&self, note: &NoteArguments, change: Change) -> Result<()> {
        let id = note.id.parse().map_err(|_| mindle_notes::Error::UnknownNote(note.id.clone()))?;
        self.act(&note.file, Action::change(id, change))
    }

    pub fn act(&self, file: &Path, action: Action) -> Result<()> {
        let user = self.user.clone().or_else(|| self.host.session.settings().name).unwrap_or_else(|| USER.to_owned());
        self.ask(Request::Run { path: absolute_path(file)?, user, action: Box::new(action) }).map(drop)
    }

    pub fn list(&self, file: &Path, status: String, as_json: bool) -> Result<()> {
        let list = self.ask(Request::List { path: absolute_path(file)?, status: status.clone() })?;
        if as_json {
            return terminal::print_json(&list);
        }
        let notes: Vec<_> = items(&list["annotations"]).map(describe).collect();
        if notes.is_empty() {
            let kind = if status == "all" { String::new() } else { format!("{status} ") };
            terminal::tell(&format!("No {kind}notes on {}.", file.display()));
            return Ok(());
        }
        terminal::print(&notes.join("\n\n"))
    }

    pub fn watch(&self) -> Result<()> {
        let client = self.connect()?;
        let mut since = None;
        loop {
            let delivery = match self.send(&client, &Request::Watch { since }) {
                Err(CallError::Disconnected) => bail!("Mindle has quit. Open it, then run `mindle watch` again."),
                delivery => delivery?,
            };
            items(&delivery["events"]).try_for_each(terminal::print_json)?;
            since = delivery["last_event_id"].as_u64().map(mindle_agents::EventId);
        }
    }
}

fn describe(note: &Value) -> String {
    let location = &note["location"];
    let start = location.get("page").map_or(format!("line {}", location["start_line"]), |page| format!("page {page}"));
    let place = match text(&location["state"]) {
        "document" => "whole document".to_owned(),
        "orphaned" => "orphaned".to_owned(),
        "removed" => format!("removed from {start}"),
        "edited" => format!("{start}, edited"),
        _ => start,
    };
    let mut facts = vec![text(&note["id"]).to_owned(), place, text(&note["status"]).to_owned()];
    facts.extend(note["path"].as_str().map(str::to_owned));
    facts.extend(items(&note["labels"]).map(|label| text(label).to_owned()));
    facts.extend(note["assignee"].as_str().map(|name| format!("assigned to {name}")));

    let mut lines = vec![facts.join("  ").replace('\n', " ")];
    lines.extend(location["source"].as_str().unwrap_or(text(&note["text"])).lines().map(|line| format!("  > {line}")));
    for (message, field) in std::iter::once((note, "note")).chain(items(&note["thread"]).map(|reply| (reply, "text"))) {
        let chip = message["agent_tag"].as_str().map(|tag| format!(" [{tag}]")).unwrap_or_default();
        let line = format!("  {}{chip}: {}", text(&message["author"]), text(&message[field]));
        lines.extend((message[field] != "").then(|| line.lines().collect::<Vec<_>>().join("\n    ")));
        lines.extend(text(&message["suggestion"]).lines().map(|line| format!("  + {line}")));
    }
    lines.join("\n")
}

pub fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

pub fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}
