//! `search_annotations`. Sidecars alone give the matches; only the documents on a page are read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mindle_mcp_shim::{Arguments, Grant};
use mindle_notes::Agent;
use mindle_session::export::{self, without_nulls};
use mindle_session::{Access, Error, Session};
use mindle_sidecar::Id;
use serde_json::{Value, json};

use crate::filter::query_of;
use crate::gate;
use crate::paging::page;
use crate::tools::{BAD_CURSOR, Result, rank_at};

/// More than any page holds.
const MAX_NOTES_A_PAGE: usize = 100;
const MAX_NOTICES: usize = 5;

pub fn search(session: &Session, agent: &Agent, grant: &Grant, arguments: &Arguments) -> Result<Value> {
    let workspace = arguments.optional_text("workspace_path")?.map(PathBuf::from).or(agent.workspace.clone());
    let workspace = workspace.ok_or("Mindle cannot tell which project you mean. Give its folder as workspace_path.")?;
    let (filter, mut found, mut notices) = (query_of(arguments)?, Vec::new(), Vec::new());
    for folder in gate::searchable(grant, &workspace)? {
        if !folder.is_dir() {
            return Err(format!("{workspace:?} is not a folder. Give the project's folder as workspace_path.").into());
        }
        session.check_workspace(&folder, grant.folders.as_deref().unwrap_or_default())?;
        for (path, sidecar) in session.sidecars_under(&folder)? {
            let notes = sidecar.map_err(|error| notices.push(error.to_string())).unwrap_or_default().annotations;
            let ids: HashSet<_> = notes.iter().filter(|it| filter.admits_unplaced(it)).map(|it| it.id).collect();
            found.extend((!ids.is_empty()).then_some((path, ids)));
        }
    }
    found.sort_by(|one, other| one.0.cmp(&other.0));
    notices.sort();
    notices.truncate(MAX_NOTICES);
    let total: usize = found.iter().map(|(_, ids)| ids.len()).sum();
    let mut result = json!({"workspace": workspace.to_string_lossy(), "total": total, "notices": (!notices.is_empty()).then_some(notices)});

    let cursor = arguments.optional_text("cursor")?;
    let cursor = cursor.as_ref().map(|cursor| cursor.split_once(' ').ok_or(BAD_CURSOR)).transpose()?;
    let rest = found.iter().filter(|(path, _)| cursor.is_none_or(|(_, first)| path.as_path() >= Path::new(first)));
    let mut cursors = Vec::new();
    let items = rest.flat_map(|(path, ids)| {
        notes_in(session, path, ids, cursor.filter(|it| Path::new(it.1) == path).map(|it| it.0))
    });
    let items = items.map(|(cursor, item)| {
        cursors.push(cursor);
        item
    });
    let annotations = page(items, &result);
    (result["next_cursor"], result["annotations"]) =
        (cursors.get(annotations.len()).cloned().into(), annotations.into());
    Ok(without_nulls(result))
}

/// Each with the cursor that leads to it. A document that cannot be read stands as one item that says why.
fn notes_in(session: &Session, path: &Path, ids: &HashSet<Id>, from: Option<&str>) -> Vec<(String, Value)> {
    let (name, view): (_, std::result::Result<_, Error>) = (path.to_string_lossy(), session.read(path, Access::Person));
    let view = match &view {
        Ok(view) => view.for_agents(),
        Err(error) => return vec![(format!("0: {name}"), json!({"path": name, "error": error.to_string()}))],
    };
    let notes = view.notes().enumerate().skip(from.and_then(|cursor| rank_at(view, cursor).ok()).unwrap_or(0));
    let items =
        notes.filter(|(_, note)| ids.contains(&note.annotation.id)).take(MAX_NOTES_A_PAGE).map(|(rank, note)| {
            let mut annotation = export::annotation(view, note);
            annotation["path"] = json!(name);
            (format!("{rank}:{} {name}", note.annotation.id), annotation)
        });
    items.collect()
}
