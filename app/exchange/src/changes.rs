//! Versions and changes as the JSON that agents and scripts read.

use mindle_library::{ChangeRecord, Entry, FileView, Maker, Traced};
use serde_json::{Value, json};

use crate::json::without_nulls;

pub fn history(view: &FileView, entries: &[Entry]) -> Value {
    let version = |entry: &Entry| {
        let verdict = entry.verdicts.last();
        without_nulls(json!({
            "id": entry.id,
            "at": entry.at,
            "by": name_of(&entry.by),
            "verdict": verdict.map(|verdict| if verdict.is_approval { "approved" } else { "changes_requested" }),
            "message": verdict.map(|verdict| &verdict.message),
        }))
    };
    json!({"path": view.path.to_string_lossy(), "versions": entries.iter().map(version).collect::<Value>()})
}

pub fn changes(traced: &Traced) -> impl ExactSizeIterator<Item = Value> {
    traced.makers.iter().enumerate().map(|(index, maker)| {
        change(&ChangeRecord::of(&traced.changes, index, &traced.comparison.attribution().notes_of[index]), Some(maker))
    })
}

/// `changes` are some or all of the comparison's.
pub fn changed_files(view: &FileView, traced: &Traced, changes: Vec<Value>) -> Value {
    let cleared = traced.comparison.cleared_without_change();
    let mut files = Vec::new();
    if !traced.makers.is_empty() {
        let path = view.path.to_string_lossy();
        files.push(json!({"path": path, "status": "modified", "changes": changes, "cleared_without_change": cleared}));
    }
    json!({
        "base": traced.changes.before.version(),
        "head": traced.changes.after.version(),
        "total": traced.makers.len(),
        "files": files,
        // A file with no change at all is left out, and its notes must not be.
        "cleared_without_change": cleared,
    })
}

pub fn change(record: &ChangeRecord, by: Option<&Maker>) -> Value {
    without_nulls(json!({
        "kind": record.kind,
        "before": record.before,
        "after": record.after,
        "start_line": record.lines[0],
        "end_line": record.lines[1],
        "by": by.map(name_of),
        "notes": record.notes,
    }))
}

pub fn name_of(maker: &Maker) -> &str {
    match maker {
        Maker::Person => "person",
        Maker::Agent(tag) => tag.as_deref().unwrap_or("agent"),
        Maker::Outside => "outside",
    }
}
