//! What the command line asks about a whole folder.

use std::path::Path;

use mindle_exchange::{annotation, without_nulls};
use mindle_notes::{Query, Showing};
use mindle_review::{RecordStore, Round};
use mindle_session::{Item, ItemKind, Session, read_inbox};
use serde_json::{Value, json};

pub fn inbox(session: &Session, folder: Option<&Path>) -> Result<Value, String> {
    let real = folder.map(|folder| session.real_path(folder)).transpose().map_err(|error| error.to_string())?;
    if let Some(path) = real.as_ref().filter(|path| !path.is_dir()) {
        return Err(format!("{path:?} is no folder. For one file's notes, run `mindle list`."));
    }
    let inbox = read_inbox(session, real.as_deref()).map_err(|error| error.to_string())?;
    Ok(json!({"items": inbox.items.iter().map(describe).collect::<Value>()}))
}

fn describe(item: &Item) -> Value {
    let is_problem = item.kind == ItemKind::Problem;
    without_nulls(json!({
        "kind": item.kind.name(),
        "waits_on": if item.kind.waits_on_person() { "person" } else { "agent" },
        "path": item.path.to_string_lossy(),
        "at": item.at,
        "project": item.place.as_ref().map(|place| &place.project),
        "branch": item.place.as_ref().and_then(|place| place.branch.as_ref()),
        "needs_allowing": item.needs_allowing.then_some(true),
        "annotation_id": item.note(),
        "review_id": item.id.filter(|_| item.kind == ItemKind::Review),
        "by": Some(&item.by).filter(|by| !by.is_empty()),
        "text": Some(item.words()).filter(|words| !words.is_empty() && !is_problem),
        "choices": Some(&item.choices).filter(|choices| !choices.is_empty()),
        "error": is_problem.then(|| item.words()),
    }))
}

/// The rounds of what is checked out, and those whose branch cannot be told.
pub fn history(session: &Session, folder: &Path) -> Result<Value, String> {
    let folder = session.real_path(folder).map_err(|error| error.to_string())?;
    let store = RecordStore::of(&session.library, &folder).map_err(|error| error.to_string())?;
    let record = store.load();
    let branch = store.subject.branch().map(|branch| &branch.name);
    let mut rounds: Vec<_> = record
        .rounds
        .iter()
        .map(|round| (round, branch))
        .chain(record.unplaced_rounds.iter().map(|round| (round, None)))
        .collect();
    rounds.sort_by_key(|(round, _)| round.at);
    let describe = |(round, branch): (&Round, Option<&String>)| {
        without_nulls(json!({
        "at": round.at,
        "verdict": if round.is_approval { "approved" } else { "changes_requested" },
        "message": round.message,
        "branch": branch,
        "commit": round.snapshot.commit,
            "uncommitted": round.snapshot.tree.as_ref().map(|_| round.uncommitted),
        "scope": Some(&round.scope).filter(|scope| !scope.is_empty()),
        }))
    };
    Ok(json!({"path": folder.to_string_lossy(), "rounds": rounds.into_iter().map(describe).collect::<Value>()}))
}

pub fn export(session: &Session, folder: &Path, status: &str) -> Result<Value, String> {
    let query = Query { showing: Showing::of_status(status).map_err(|error| error.to_string())?, ..Query::default() };
    let mut views = Vec::new();
    let mut notices = Vec::new();
    for view in session.read_noted(folder, |note| query.admits_unplaced(note)).map_err(|error| error.to_string())? {
        match view {
            Ok(view) => views.push(view),
            Err(error) => notices.push(error.to_string()),
        }
    }
    Ok(json!({"markdown": mindle_exchange::markdown_of_folder(folder, &views, query.showing), "notices": notices}))
}

/// A file that cannot be read is a notice, and hides no other.
pub fn list(session: &Session, folder: &Path, status: &str) -> Result<Value, String> {
    let query = Query { showing: Showing::of_status(status).map_err(|error| error.to_string())?, ..Query::default() };
    let folder = session.real_path(folder).map_err(|error| error.to_string())?;
    let mut annotations = Vec::new();
    let mut notices = Vec::new();
    for view in session.read_noted(&folder, |note| query.admits_unplaced(note)).map_err(|error| error.to_string())? {
        match view {
            Ok(view) => {
                for note in view.notes().filter(|note| query.showing.admits(*note)) {
                    let mut described = annotation(&view, note);
                    described["path"] = view.path.to_string_lossy().into();
                    annotations.push(described);
                }
            }
            Err(error) => notices.push(error.to_string()),
        }
    }
    let notices = Some(notices).filter(|notices| !notices.is_empty());
    Ok(without_nulls(
        json!({"path": folder.to_string_lossy(), "total": annotations.len(), "annotations": annotations, "notices": notices}),
    ))
}
