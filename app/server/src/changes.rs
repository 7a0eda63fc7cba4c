//! The changes of a file or a folder, for the tool and the command alike.

use std::path::Path;

use mindle_exchange as export;
use mindle_mcp_shim::Arguments;
use mindle_review::{ChangedFile, Ends, FolderChanges};
use mindle_session::{Access, Error, Session};
use serde_json::{Value, json};

use crate::paging::{BUDGET, cost, page, page_within};
use crate::tools::{BAD_CURSOR, Result};

const UNKNOWN_FILES_BUDGET: usize = 6_000;
const STALE_CURSOR: &str = "A file has changed since that page. Leave the cursor out to start from the first.";

/// With no pages.
pub fn all_changes(session: &Session, path: &Path, ends: [Option<&str>; 2]) -> std::result::Result<Value, Error> {
    if !path.is_dir() {
        let (view, comparison) = session.compare_file(path, Access::Person, ends)?;
        return Ok(export::changed_files(&view, &comparison, export::changes(&comparison).collect()));
    }
    let mut folder = session.changes_in(path, Access::Person, &ends_of(ends))?;
    let mut files = Vec::new();
    for index in 0..folder.count() {
        let file = folder.file(index);
        files.push(file_with(&file, changes_of(&file).collect()));
    }
    Ok(folder_with(&folder, files, usize::MAX))
}

pub fn get_changes(session: &Session, access: Access<'_>, arguments: &Arguments) -> Result<Value> {
    let base = arguments.optional_text("base")?;
    let head = arguments.optional_text("head")?;
    let path = arguments.text("path")?;
    let path = Path::new(&path);
    let names = [base.as_deref(), head.as_deref()];
    if path.is_dir() {
        let folder = session.changes_in(path, access, &ends_of(names))?;
        return page_of_folder(folder, arguments.optional_text("cursor")?);
    }
    let (view, comparison) = session.compare_file(path, access, names)?;
    let ends = format!("{}-{}", comparison.changes.before.version(), comparison.changes.after.version());
    let mut skipped = 0;
    if let Some(cursor) = arguments.optional_text("cursor")? {
        let (count, its_ends) = cursor.split_once(':').ok_or(BAD_CURSOR)?;
        skipped = count.parse().map_err(|_| BAD_CURSOR)?;
        if its_ends != ends {
            return Err(STALE_CURSOR.into());
        }
    }
    let overhead = export::changed_files(&view, &comparison, Vec::new());
    let changes = page(export::changes(&comparison).skip(skipped), &overhead);
    let next = skipped.saturating_add(changes.len());
    let mut result = export::changed_files(&view, &comparison, changes);
    if next < comparison.makers.len() {
        result["next_cursor"] = format!("{next}:{ends}").into();
    }
    Ok(result)
}

fn ends_of([base, head]: [Option<&str>; 2]) -> Ends {
    Ends { base: base.map(str::to_owned), head: head.map(str::to_owned) }
}

/// A file is cut across pages only if it does not fit one by itself.
fn page_of_folder(mut folder: FolderChanges<'_>, cursor: Option<String>) -> Result<Value> {
    let fingerprint = format!("{:x}", folder.fingerprint());
    let mut index = 0;
    let mut skipped = 0;
    if let Some(cursor) = cursor {
        let [file, change, its_fingerprint] = cursor.split(':').collect::<Vec<_>>()[..] else {
            return Err(BAD_CURSOR.into());
        };
        if its_fingerprint != fingerprint {
            return Err(STALE_CURSOR.into());
        }
        index = file.parse().map_err(|_| BAD_CURSOR)?;
        skipped = change.parse().map_err(|_| BAD_CURSOR)?;
    }
    let mut room = BUDGET.saturating_sub(cost(&folder_with(&folder, Vec::new(), UNKNOWN_FILES_BUDGET)));
    let mut files = Vec::new();
    while index < folder.count() {
        let file = folder.file(index);
        let rest: Vec<_> = changes_of(&file).skip(skipped).collect();
        let header = cost(&file_with(&file, Vec::new()));
        let whole = header + rest.iter().map(cost).sum::<usize>();
        if whole > room && !files.is_empty() {
            break;
        }
        let left = rest.len();
        let taken = page_within(rest.into_iter(), room.saturating_sub(header));
        let count = taken.len();
        files.push(file_with(&file, taken));
        if count < left {
            skipped += count;
            break;
        }
        room = room.saturating_sub(whole);
        index += 1;
        skipped = 0;
    }
    let mut result = folder_with(&folder, files, UNKNOWN_FILES_BUDGET);
    if index < folder.count() {
        result["next_cursor"] = format!("{index}:{skipped}:{fingerprint}").into();
    }
    Ok(result)
}

fn changes_of(file: &ChangedFile) -> impl Iterator<Item = Value> {
    file.comparison.iter().flat_map(export::changes)
}

fn file_with(file: &ChangedFile, changes: Vec<Value>) -> Value {
    let cleared = Vec::from_iter(file.comparison.iter().flat_map(|traced| traced.comparison.cleared_without_change()));
    let path = file.path.to_string_lossy();
    let mut value = json!({"path": path, "status": file.status, "changes": changes, "cleared_without_change": cleared});
    if let Some(old_path) = &file.old_path {
        value["old_path"] = old_path.to_string_lossy().into();
    }
    if !file.remarks.is_empty() {
        value["remark"] = file.remarks.join(" ").into();
    }
    value
}

/// `room` is for the names of the files that have no versions.
fn folder_with(folder: &FolderChanges<'_>, files: Vec<Value>, room: usize) -> Value {
    let mut result = json!({"scope": folder.scope(), "total_files": folder.count(), "files": files});
    if !folder.sidecars().is_empty() {
        let reason = "It holds Mindle's notes, and git has it staged or committed.";
        let paths = folder.sidecars().iter().map(|path| json!({"path": path.to_string_lossy(), "reason": reason}));
        result["not_shown"] = page_within(paths, room).into();
    }
    if !folder.without_versions.is_empty() {
        let paths = folder.without_versions.iter().map(|path| path.to_string_lossy().into());
        result["without_versions"] = page_within(paths, room).into();
        result["total_without_versions"] = folder.without_versions.len().into();
    }
    result
}
