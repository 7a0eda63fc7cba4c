//! The changes of a file or a folder, for the tool and the command alike.

use std::collections::BTreeSet;
use std::path::Path;

use mindle_exchange::{self as export, without_nulls};
use mindle_mcp_shim::Arguments;
use mindle_review::{ChangedFile, Commit, Ends, Fact, FolderChanges, MAX_COMMITS, NotShown, Unexamined};
use mindle_session::{Access, Error, Session};
use mindle_turns::Turns;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::paging::{BUDGET, cost, page, page_within};
use crate::tools::{BAD_CURSOR, Result};

/// For each list that stands beside the files of a page.
const LIST_BUDGET: usize = 4_000;

const LATEST_COMMITS: usize = 5;
const STALE_CURSOR: &str = "A file has changed since that page. Leave the cursor out to start from the first.";

/// With no pages.
pub fn all_changes(session: &Session, path: &Path, ends: [Option<&str>; 2]) -> std::result::Result<Value, Error> {
    if !path.is_dir() {
        let (view, comparison) = session.compare_file(path, Access::Person, ends)?;
        let changes: Vec<_> = export::changes(&view.path, &comparison).collect();
        return Ok(export::changed_files(&view, &comparison, changes.len(), changes));
    }
    let mut folder = session.changes_in(path, Access::Person, &ends_of(ends), None)?;
    let files: Vec<_> = (0..folder.count()).map(|index| folder.file(index)).collect();
    // To name the function of a change, its file is parsed.
    let files: Vec<_> = files.par_iter().map(|file| file_with(file, changes_of(file).collect())).collect();
    let mut result = heading_of(&folder);
    add_lists(&mut result, &mut folder, usize::MAX, true)?;
    result["files"] = files.into();
    Ok(result)
}

pub fn get_changes(session: &Session, access: Access<'_>, arguments: &Arguments) -> Result<Value> {
    let base = arguments.optional_text("base")?;
    let head = arguments.optional_text("head")?;
    let path = arguments.text("path")?;
    let path = Path::new(&path);
    let names = [base.as_deref(), head.as_deref()];
    if path.is_dir() {
        let cursor = arguments.optional_text("cursor")?;
        let list = |earlier| session.changes_in(path, access, &ends_of(names), earlier);
        let earlier = cursor.as_ref().and_then(|_| session.paging.lock().take());
        let mut folder = list(earlier)?;
        // A prompt or a command may be about any file of the folder that is recorded.
        let Turns { all, root, .. } = folder.turns();
        let recorded: BTreeSet<_> = all.iter().map(|turn| root.join(&turn.folder)).collect();
        let may_hear_of_turns = recorded.iter().all(|recorded| session.reachable_path(recorded, access).is_ok());
        let page = page_of_folder(&mut folder, cursor, may_hear_of_turns)?;
        if page.get("next_cursor").is_some() {
            *session.paging.lock() = Some(folder.paging);
        } else if folder.is_resumed && list(None)?.paging.fingerprint != folder.paging.fingerprint {
            // Only git can tell that another file has joined them.
            return Err(STALE_CURSOR.into());
        }
        return Ok(page);
    }
    let (view, comparison) = session.compare_file(path, access, names)?;
    let ends = format!("{}-{}", comparison.text.versions().before, comparison.text.versions().after);
    let mut skipped = 0;
    if let Some(cursor) = arguments.optional_text("cursor")? {
        let (count, its_ends) = cursor.split_once(':').ok_or(BAD_CURSOR)?;
        skipped = count.parse().map_err(|_| BAD_CURSOR)?;
        if its_ends != ends {
            return Err(STALE_CURSOR.into());
        }
    }
    let total = comparison.told.list(&comparison.text).count();
    let overhead = export::changed_files(&view, &comparison, total, Vec::new());
    let changes = page(export::changes(&view.path, &comparison).skip(skipped), &overhead);
    let next = skipped.saturating_add(changes.len());
    let mut result = export::changed_files(&view, &comparison, total, changes);
    if next < total {
        result["next_cursor"] = format!("{next}:{ends}").into();
    }
    Ok(result)
}

fn ends_of([base, head]: [Option<&str>; 2]) -> Ends {
    Ends { base: base.map(str::to_owned), head: head.map(str::to_owned) }
}

/// A file is cut across pages only if it does not fit one by itself.
fn page_of_folder(folder: &mut FolderChanges<'_>, cursor: Option<String>, with_turns: bool) -> Result<Value> {
    let fingerprint = format!("{:x}", folder.paging.fingerprint);
    let mut result = heading_of(folder);
    if cursor.is_none() {
        add_lists(&mut result, folder, LIST_BUDGET, with_turns)?;
    }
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
    let mut room = BUDGET.saturating_sub(cost(&result));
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
    result["files"] = files.into();
    if index < folder.count() {
        result["next_cursor"] = format!("{index}:{skipped}:{fingerprint}").into();
    }
    Ok(result)
}

fn changes_of(file: &ChangedFile) -> impl Iterator<Item = Value> {
    file.comparison.iter().flat_map(|traced| export::changes(&file.path, traced))
}

fn file_with(file: &ChangedFile, changes: Vec<Value>) -> Value {
    let cleared = Vec::from_iter(file.comparison.iter().flat_map(|traced| &traced.told.cleared_without_change));
    let path = file.path.to_string_lossy();
    let mut value = json!({"path": path, "status": file.status, "changes": changes, "cleared_without_change": cleared});
    if let Some(old_path) = &file.old_path {
        value["old_path"] = old_path.to_string_lossy().into();
    }
    if file.is_generated {
        value["generated"] = true.into();
    }
    if !file.remarks.is_empty() {
        value["remark"] = file.remarks.join(" ").into();
    }
    value
}

/// What every page has.
fn heading_of(folder: &FolderChanges<'_>) -> Value {
    let standing = folder.standing();
    without_nulls(json!({
        "scope": folder.scope(),
        "total_files": folder.count(),
        "branch": standing.branch,
        "commit": standing.commit,
        "uncommitted": standing.uncommitted,
        "unpushed_before_base": Some(folder.unpushed_before_base()).filter(|count| *count > 0),
    }))
}

fn fact(fact: &Fact, is_dismissed: bool) -> Value {
    without_nulls(json!({
        "kind": fact.kind.name(),
        "text": fact.text,
        "path": fact.path.to_string_lossy(),
        "line": fact.line.map(|(_, line)| line),
        "side": fact.side_name(),
        "dismissed": is_dismissed.then_some(true),
    }))
}

/// `room` is for each. One that is cut has its total beside it.
fn add_lists(
    result: &mut Value,
    folder: &mut FolderChanges<'_>,
    room: usize,
    with_turns: bool,
) -> std::result::Result<(), Error> {
    let mut add = |name: &str, items: Vec<Value>, has_total: bool| {
        let total = items.len();
        let page = page_within(items.into_iter(), room);
        if has_total || page.len() < total {
            result[format!("total_{name}")] = total.into();
        }
        result[name] = page.into();
    };
    let facts = folder.facts();
    let dismissed = if facts.all.is_empty() { Vec::new() } else { folder.dismissed_facts()? };
    let of_tests = folder.evidence().filter(|_| with_turns).map(|evidence| evidence.facts).unwrap_or_default();
    let of_tests = of_tests.into_iter().map(|(kind, text)| json!({"kind": kind, "text": text}));
    add("facts", of_tests.chain(facts.all.iter().map(|own| fact(own, dismissed.contains(&own.key)))).collect(), false);
    let turns = if with_turns { folder.turns_of_changes() } else { BTreeSet::new() };
    if !turns.is_empty() {
        add(
            "turns",
            turns.iter().filter_map(|id| folder.turns().get(*id)).map(crate::turns::beside_changes).collect(),
            false,
        );
    }
    if !facts.unexamined.is_empty() {
        let file = |Unexamined { path, reason }: &Unexamined| json!({"path": path.to_string_lossy(), "reason": reason});
        add("not_examined", facts.unexamined.iter().map(file).collect(), false);
    }
    let commit = |Commit { id, subject, body }: &Commit| json!({"id": id.as_str(), "subject": subject, "body": body});
    if let Some(commits) = folder.commits(MAX_COMMITS)? {
        add("commits", commits.iter().map(commit).collect(), false);
        let left_out =
            |NotShown { path, why }: &NotShown| json!({"path": path.to_string_lossy(), "reason": why.to_string()});
        add("not_shown", folder.not_shown().iter().map(left_out).collect(), false);
    }
    let latest = folder.latest_commits(LATEST_COMMITS)?;
    if !latest.is_empty() {
        add(
            "latest_commits",
            latest.iter().map(|commit| json!({"id": commit.id.as_str(), "subject": commit.subject})).collect(),
            false,
        );
    }
    let without_versions = &folder.paging.without_versions;
    if !without_versions.is_empty() {
        add("without_versions", without_versions.iter().map(|path| path.to_string_lossy().into()).collect(), true);
    }
    Ok(())
}
