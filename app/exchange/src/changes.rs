//! Versions and changes as the JSON that agents and scripts read.

use std::path::Path;

use mindle_document::{Side, Task};
use mindle_library::{ChangeRecord, Entry, FileView, Maker, Traced};
use mindle_survey::{Kind, Listed, Move};
use serde_json::{Value, json};

use crate::json::without_nulls;

/// Enough of a change to know it by.
const OPENING_BYTES: usize = 120;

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

/// `path` is that of their file.
pub fn changes<'a>(path: &'a Path, traced: &'a Traced) -> impl Iterator<Item = Value> {
    traced.told.list(&traced.text).enumerate().map(move |(index, listed)| {
        let maker = traced.makers.as_ref().map_or(&Maker::Outside, |makers| &makers[index]);
        listed_change(path, traced, &listed, maker)
    })
}

/// The changes that no note accounts for, each with its `path` and its first words.
pub fn unasked<'a>(path: &'a Path, traced: &'a Traced) -> impl Iterator<Item = Value> {
    traced.unasked().map(move |listed| {
        let [first, last] = listed.lines(&traced.text, Side::After);
        let words = listed.words().map(|side| side[..side.floor_char_boundary(OPENING_BYTES)].to_owned());
        without_nulls(json!({
            "path": path.to_string_lossy(),
            "kind": listed.kind(),
            "start_line": first,
            "end_line": last,
            "within": traced.text.within(&listed.source),
            "before": words.before,
            "after": words.after,
        }))
    })
}

fn listed_change(path: &Path, traced: &Traced, listed: &Listed<'_>, maker: &Maker) -> Value {
    let (ties, words) = (listed.ties(), listed.words());
    let record = ChangeRecord {
        kind: listed.kind().to_owned(),
        before: words.before.to_owned(),
        after: words.after.to_owned(),
        lines: listed.lines(&traced.text, Side::After),
        notes: ties.iter().map(|tie| tie.note).collect(),
    };
    let place = |path: &Path, [first, last]: [usize; 2]| json!({"path": path.to_string_lossy(), "start_line": first, "end_line": last});
    let end_of = |moved: &Move, side: Side| {
        let path = if moved.is_within_file() { path } else { &moved.paths[side] };
        place(path, [moved.lines[side].start + 1, moved.lines[side].end])
    };
    let [from, to] = match &listed.change.kind {
        Kind::MovedHunk => Side::BOTH.map(|side| Some(place(path, listed.lines(&traced.text, side)))),
        Kind::Arrived(moved) => {
            [Some(end_of(moved, Side::Before)), moved.is_within_file().then(|| end_of(moved, Side::After))]
        }
        Kind::Left(moved) => [None, Some(end_of(moved, Side::After))],
        Kind::Edit | Kind::InMove(..) => [None, None],
    };
    let more = json!({
        "tied_by": ties.first().map(|tie| tie.reason.name()),
        "unasked": traced.is_flagged(listed),
        "turn": listed.author.turn,
        "prompted": listed.author.is_prompted.then_some(true),
        "from": from,
        "to": to,
        "repeat": listed.change.repeat.as_ref().map(|repeat| repeat.group.number),
        "task": listed.change.task.map(|task| if task == Task::Done { "done" } else { "reopened" }),
        "within": traced.text.within(&listed.source),
    });
    let mut value = change(&record, Some(maker));
    if let (Value::Object(fields), Value::Object(more)) = (&mut value, without_nulls(more)) {
        fields.extend(more);
    }
    value
}

/// `changes` are some or all of the `total` that the comparison has.
pub fn changed_files(view: &FileView, traced: &Traced, total: usize, changes: Vec<Value>) -> Value {
    let cleared = &traced.told.cleared_without_change;
    let mut files = Vec::new();
    if total > 0 {
        let path = view.path.to_string_lossy();
        files.push(json!({"path": path, "status": "modified", "changes": changes, "cleared_without_change": cleared}));
    }
    json!({
        "base": traced.text.versions().before,
        "head": traced.text.versions().after,
        "total": total,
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
