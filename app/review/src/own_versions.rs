//! The changes of a folder that is no repository, against the versions that Mindle has of its files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use mindle_document::{VersionId, decode};
use mindle_git::Kind;
use mindle_library::Library;
use mindle_sidecar::document_of;

use crate::entry::{Entry, Place, Status, StoredSide, name_of_content, read_file};
use crate::error::Error;
use crate::record::Round;

/// Each is read at every look, and stored at a verdict.
const MAX_FILES: usize = 1000;

/// Symlinks and what is ignored are passed over.
pub fn files_under(library: &Library, folder: &Path) -> Result<BTreeSet<PathBuf>, Error> {
    let data = library.data.path().canonicalize().ok();
    let mut walk = WalkBuilder::new(folder);
    walk.hidden(false).require_git(false);
    walk.filter_entry(move |found| found.file_name() != ".git" && Some(found.path()) != data.as_deref());
    let mut files = BTreeSet::new();
    for found in walk.build() {
        let found = found.map_err(|cause| mindle_library::Error::reading(folder, std::io::Error::other(cause)))?;
        if found.file_type().is_some_and(|kind| kind.is_file()) && document_of(found.path()).is_none() {
            files.insert(found.into_path());
        }
        if files.len() > MAX_FILES {
            return Err(Error::TooManyFiles { folder: folder.to_owned(), limit: MAX_FILES });
        }
    }
    Ok(files)
}

pub fn entries(
    library: &Library,
    folder: &Path,
    last: Option<&Round>,
    of_verdict: bool,
) -> Result<Vec<Arc<Entry>>, Error> {
    let present = files_under(library, folder)?;
    let judged = last.map(|round| &round.snapshot.files);
    let mut entries = Vec::new();
    for path in present.iter().chain(judged.iter().flat_map(|files| files.keys())).collect::<BTreeSet<_>>() {
        let then = judged.map(|files| files.get(path));
        let entry = match compare(library, path, present.contains(path), then, of_verdict) {
            Ok(entry) => entry,
            Err(error) => Some(Entry::new(path.clone(), Status::Unknown, [None, None]).with_problem(error.to_string())),
        };
        entries.extend(entry.map(Arc::new));
    }
    Ok(entries)
}

/// `then` is there if the folder has had a verdict, and holds the file's hash at that time if it was there.
fn compare(
    library: &Library,
    path: &Path,
    is_present: bool,
    then: Option<Option<&VersionId>>,
    of_verdict: bool,
) -> Result<Option<Entry>, Error> {
    let stored = library.baseline_of(path, of_verdict)?;
    let side_of = |text: String| StoredSide {
        kind: Kind::File,
        id: VersionId::of(text.as_bytes()).to_string(),
        place: Place::Memory(text),
    };
    if !is_present {
        return Ok(Some(Entry::new(path.to_owned(), Status::Deleted, [stored.map(side_of), None])));
    }
    let bytes = read_file(path)?;
    let hash = VersionId::of(&bytes);
    let (status, before) = match (stored, then) {
        (_, Some(None)) => (Status::Added, None),
        (Some(text), _) if decode(&bytes).is_some_and(|now| now.text == text) => return Ok(None),
        (Some(text), _) if !bytes.starts_with(b"%PDF-") => (Status::Modified, Some(side_of(text))),
        (_, Some(Some(judged))) if *judged == hash => return Ok(None),
        _ => (Status::Unknown, None),
    };
    let after = StoredSide { kind: Kind::File, id: hash.to_string(), place: Place::Disk(path.to_owned()) };
    Ok(Some(Entry::new(path.to_owned(), status, [before, Some(after)])))
}

/// As [`Entry::content`], of a file that does not differ. `None` if it is not there.
pub(crate) fn content_of(path: &Path) -> Option<String> {
    let id = VersionId::of(&read_file(path).ok()?).to_string();
    Some(name_of_content(Some((Kind::File, &id))))
}
