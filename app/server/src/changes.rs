//! A file's changes between two of its versions, for the tool and the command alike.

use std::path::Path;
use std::sync::Arc;

use mindle_exchange as export;
use mindle_library::{Comparison, FileView, Point};
use mindle_mcp_shim::Arguments;
use mindle_session::{Access, Error, Session};
use serde_json::Value;

use crate::paging::page;
use crate::tools::{BAD_CURSOR, Result};

const STALE_CURSOR: &str = "The file has changed since that page. Leave the cursor out to start from the first.";

pub fn compare(
    session: &Session,
    access: Access<'_>,
    path: &Path,
    [base, head]: [Option<&str>; 2],
) -> std::result::Result<(Arc<FileView>, Comparison), Error> {
    let (view, timeline) = session.read_history(path, access)?;
    let base = base.map_or(Ok(Point::Accepted), |name| timeline.point(name))?;
    let head = head.map_or(Ok(timeline.latest()), |name| timeline.point(name))?;
    let comparison = timeline.compare(&view, base, head)?;
    Ok((view, comparison))
}

pub fn get_changes(session: &Session, access: Access<'_>, arguments: &Arguments) -> Result<Value> {
    let (base, head) = (arguments.optional_text("base")?, arguments.optional_text("head")?);
    let path = arguments.text("path")?;
    let (view, comparison) = compare(session, access, path.as_ref(), [base.as_deref(), head.as_deref()])?;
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
