//! `mindle inbox`.

use std::path::Path;

use anyhow::Result;
use mindle_server::private::Request;
use serde_json::Value;

use crate::launch::{App, absolute_path};
use crate::notes::{items, text};
use crate::terminal;

pub fn run(app: &App, folder: Option<&Path>, as_json: bool) -> Result<()> {
    let inbox = app.ask(Request::Inbox { folder: folder.map(absolute_path).transpose()? })?;
    if as_json {
        return terminal::print_json(&inbox);
    }
    let mut lines = Vec::new();
    for (who, title) in [("person", "Waiting on you"), ("agent", "Waiting on an agent")] {
        let own: Vec<_> = items(&inbox["items"]).filter(|item| item["waits_on"] == who).map(describe).collect();
        if !own.is_empty() {
            lines.push(format!("{title}: {}", own.len()));
            lines.extend(own);
        }
    }
    if lines.is_empty() {
        terminal::tell(if folder.is_some() {
            "Nothing waits there."
        } else {
            "Nothing waits in what is open. Name a folder to look in another."
        });
        return Ok(());
    }
    terminal::print(&lines.join("\n"))
}

fn describe(item: &Value) -> String {
    let facts = ["path", "annotation_id", "by", "text", "error"].map(|name| text(&item[name]));
    let facts: Vec<_> = facts.into_iter().filter(|fact| !fact.is_empty()).collect();
    format!("  {:<10}  {}", text(&item["kind"]), facts.join("  ").replace('\n', " "))
}
