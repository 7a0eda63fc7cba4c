//! One file's changes between two of its versions or git revisions.

use std::sync::Arc;

use mindle_document::{Document, Form, decode};
use mindle_git::{Fork, ForkHints, Repository};
use mindle_library::{DocumentHandle, FileView, Point, Timeline, Traced};
use mindle_sidecar::Timestamp;
use mindle_storage::DataFolder;

use crate::error::Error;

pub fn compare_file(view: &FileView, mut timeline: Timeline, [base, head]: [Option<&str>; 2]) -> Result<Traced, Error> {
    let base = base.map_or(Ok(Point::Accepted), |name| point(&mut timeline, view, name))?;
    let head = head.map_or(Ok(timeline.latest()), |name| point(&mut timeline, view, name))?;
    Ok(timeline.trace(&*timeline.compare(view, base, head)?, [base, head]))
}

/// Mindle's own names come first. A revision that lacks the file gives an empty text.
fn point(timeline: &mut Timeline, view: &FileView, name: &str) -> Result<Point, Error> {
    let unknown = match timeline.point(name) {
        Err(unknown @ mindle_library::Error::NoSuchVersion(_)) => unknown,
        result => return Ok(result?),
    };
    let found = Repository::holding(view.folder()).and_then(|repository| Ok((repository.commit(name)?, repository)));
    let (commit, repository) = match found {
        Err(mindle_git::Error::NoRepository(_) | mindle_git::Error::NoSuchRevision(_)) => return Err(unknown.into()),
        Err(mindle_git::Error::NoGit(_)) if name.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            return Err(unknown.into());
        }
        result => result?,
    };
    let stored = repository.contents_in(&commit, &view.path)?.unwrap_or_default();
    let text = checked_out(&view.document, &stored).ok_or(Error::RevisionNotText { revision: name.to_owned() })?;
    Ok(timeline.add_foreign(text, repository.time_of(&commit)?.map(Timestamp::from)))
}

/// `None` if either is no text.
fn checked_out(current: &Document, stored: &[u8]) -> Option<Arc<Document>> {
    let decoded = decode(stored).filter(|_| *current.form() != Form::Pages)?;
    Some(crate::texts::checked_out(current, &decoded.text))
}

/// So that a review of a file that Mindle has never seen change shows what its branch did to it.
pub fn start_from_git(data: &DataFolder, document: &DocumentHandle) -> Result<(), Error> {
    let view = document.view();
    if view.has_past || view.is_copy || view.verdict_count() > 0 {
        return Ok(());
    }
    let repository = match Repository::holding(view.folder()) {
        Err(mindle_git::Error::NoRepository(_) | mindle_git::Error::NoGit(_)) => return Ok(()),
        result => result?,
    };
    let base = Fork::of(&repository, &ForkHints::default())?.commit;
    let Some(stored) = repository.contents_in(&base, &view.path)? else { return Ok(()) };
    repository.refuse_filtered(data, &base, &view.path)?;
    if let Some(text) = checked_out(&view.document, &stored) {
        document.start_from_commit(text, repository.time_of(&base)?.map_or_else(Timestamp::now, Timestamp::from));
    }
    Ok(())
}
