//! `search_annotations`. Sidecars alone give the matches; only the documents on a page are read.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use mindle_exchange::without_nulls;
use mindle_mcp_shim::{Arguments, Grant};
use mindle_notes::{Agent, Query};
use mindle_session::{Access, Session, check_workspace};
use mindle_sidecar::Id;
use serde_json::{Value, json};

use crate::filter::query_of;
use crate::gate;
use crate::paging::page;
use crate::tools::{BAD_CURSOR, Result, rank_at};

/// More than any page holds.
const MAX_NOTES_A_PAGE: usize = 100;
const MAX_NOTICES: usize = 5;

#[derive(Default)]
struct Matches {
    notes: BTreeMap<PathBuf, HashSet<Id>>,
    /// Why some sidecars could not be read.
    notices: Vec<String>,
}

/// One entry of the result, with the cursor that leads to it.
struct Hit {
    cursor: String,
    item: Value,
}

pub fn search(session: &Session, agent: &Agent, grant: &Grant, arguments: &Arguments) -> Result<Value> {
    let workspace = arguments.optional_text("workspace_path")?.map(PathBuf::from).or(agent.workspace.clone());
    let workspace = workspace.ok_or("Mindle cannot tell which project you mean. Give its folder as workspace_path.")?;
    let query = query_of(arguments)?;
    let mut matches = Matches::default();
    for folder in gate::searchable(grant, &workspace)? {
        if !folder.is_dir() {
            return Err(format!("{workspace:?} is not a folder. Give the project's folder as workspace_path.").into());
        }
        check_workspace(session, &folder, grant.folders.as_deref().unwrap_or_default())?;
        matches.add_under(&folder, session, agent, &query)?;
    }
    let total: usize = matches.notes.values().map(HashSet::len).sum();
    let mut result = json!({"workspace": workspace.to_string_lossy(), "total": total});
    if !matches.notices.is_empty() {
        matches.notices.sort();
        matches.notices.truncate(MAX_NOTICES);
        result["notices"] = matches.notices.into();
    }

    let cursor = arguments.optional_text("cursor")?;
    let (first_note, first_path) = match &cursor {
        Some(cursor) => cursor.split_once(' ').ok_or(BAD_CURSOR)?,
        None => ("", ""),
    };
    let hits = matches.notes.range(PathBuf::from(first_path)..).flat_map(|(path, ids)| {
        hits_in(session, agent, path, ids, (path == Path::new(first_path)).then_some(first_note))
    });
    let mut cursors = Vec::new();
    let items = hits.map(|hit| {
        cursors.push(hit.cursor);
        hit.item
    });
    let annotations = page(items, &result);
    result["next_cursor"] = cursors.get(annotations.len()).cloned().into();
    result["annotations"] = annotations.into();
    Ok(without_nulls(result))
}

impl Matches {
    fn add_under(&mut self, folder: &Path, session: &Session, agent: &Agent, query: &Query) -> Result<()> {
        for (path, notes) in session.library.notes_under(folder)? {
            if !agent.may_see_notes(&path, notes.linked_to.as_deref()) || session.is_withheld_from(agent, &path) {
                continue;
            }
            self.notices.extend(notes.problem);
            let sent = notes.sidecar.sent();
            let ids: HashSet<_> =
                sent.annotations.iter().filter(|note| query.admits_unplaced(note)).map(|note| note.id).collect();
            if !ids.is_empty() {
                self.notes.insert(path, ids);
            }
        }
        Ok(())
    }
}

/// A document that cannot be read stands as one item that says why.
fn hits_in(session: &Session, agent: &Agent, path: &Path, ids: &HashSet<Id>, from: Option<&str>) -> Vec<Hit> {
    let name = path.to_string_lossy();
    // A workspace need not be open, and has been checked by its own rule.
    let view = match session.read(path, Access::Person).and_then(|view| Access::Agent(agent).admit(&view)) {
        Ok(view) => view,
        Err(error) => {
            return vec![Hit { cursor: format!("0: {name}"), item: json!({"path": name, "error": error.to_string()}) }];
        }
    };
    let first_rank = from.and_then(|cursor| rank_at(&view, cursor).ok()).unwrap_or(0);
    let notes = view.notes().enumerate().skip(first_rank).filter(|(_, note)| ids.contains(&note.annotation.id));
    let mut hits = Vec::new();
    for (rank, note) in notes.take(MAX_NOTES_A_PAGE) {
        let mut item = mindle_exchange::annotation(&view, note);
        item["path"] = json!(name);
        hits.push(Hit { cursor: format!("{rank}:{} {name}", note.annotation.id), item });
    }
    hits
}
