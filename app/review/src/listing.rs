//! Which files under a folder differ between two ends, from git or else from Mindle's own versions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_git::{ChangeSet, Head, ObjectId};
use mindle_library::Library;
use mindle_sidecar::Timestamp;

use crate::ends::{Ends, VERDICT};
use crate::entry::{Entry, Status};
use crate::error::Error;
use crate::own_versions;
use crate::store::{LastRound, RecordStore};

const MAX_FILES: usize = 20_000;
const VERDICT_NAME: &str = "your last verdict";

#[derive(Clone)]
pub struct Listing {
    pub ends: Ends,
    /// For the person, as in `main → working tree`.
    pub scope: String,
    /// Notes that were closed before this answer none of its changes.
    pub base_time: Option<Timestamp>,
    /// By path.
    pub entries: Vec<Arc<Entry>>,
    pub(crate) git: Option<Arc<ChangeSet>>,
}

impl Listing {
    /// `folder` is a real path. In a repository, this runs its clean filters.
    pub fn take(library: &Arc<Library>, folder: &Path, ends: &Ends) -> Result<Self, Error> {
        if ends.base.as_deref() != Some(VERDICT) && mindle_git::root_of(folder).is_some() {
            return Self::take_after(library, folder, ends, None);
        }
        let store = RecordStore::of(library, folder)?;
        let last = store.last_round_of(&store.load());
        Self::take_after(library, folder, ends, last.as_ref())
    }

    /// `last` is the review's last round, with the folder of its objects.
    pub(crate) fn take_after(
        library: &Library,
        folder: &Path,
        ends: &Ends,
        last: Option<&LastRound>,
    ) -> Result<Self, Error> {
        let mut verdict = None;
        if [&ends.base, &ends.head].iter().any(|end| end.as_deref() == Some(VERDICT)) {
            if ends.head.is_some() {
                return Err(Error::VerdictWithHead);
            }
            verdict = Some(last.ok_or(Error::NoVerdict)?);
        }
        let needs_no_git = verdict.is_some() || *ends == Ends::default();
        if needs_no_git && mindle_git::root_of(folder).is_none() {
            let base = if verdict.is_some() { VERDICT_NAME } else { "Mindle’s versions" };
            return Ok(Self {
                ends: ends.clone(),
                scope: format!("{base} → the files"),
                base_time: verdict.map(|(round, _)| round.at),
                entries: own_versions::entries(library, folder, last.map(|(round, _)| round), verdict.is_some())?,
                git: None,
            });
        }
        let set = Arc::new(match verdict {
            Some(verdict) => since(library, folder, verdict)?,
            None => ChangeSet::of(&library.data, folder, ends.base.as_deref(), ends.head.as_deref())?,
        });
        if set.paths.len() > MAX_FILES {
            return Err(Error::TooManyFiles { folder: folder.to_owned(), limit: MAX_FILES });
        }
        let base_time = match verdict {
            Some((round, _)) => Some(round.at),
            None => set.repository.time_of(&set.scope.base)?.map(Timestamp::from),
        };
        let scope = set.scope.name.clone();
        Ok(Self { ends: ends.clone(), scope, base_time, entries: entries_of(&set)?, git: Some(set) })
    }

    /// Its later end is the files themselves.
    pub fn is_of_working_tree(&self) -> bool {
        self.git.as_ref().is_none_or(|set| set.scope.head == Head::WorkingTree)
    }

    /// Sidecars that git has staged or committed here. They are never among the entries.
    pub fn sidecars(&self) -> &[PathBuf] {
        self.git.as_ref().map_or(&[], |set| &set.sidecars)
    }

    /// Fails if a file's earlier side may be the form in which a filter has stored it.
    pub fn refuse_filtered(&self, path: &Path) -> Result<(), Error> {
        let old_path = self.entries.iter().find(|entry| entry.path == path).and_then(|entry| entry.old_path());
        Ok(self.git.as_ref().map_or(Ok(()), |set| set.refuse_filtered(&[path, old_path.unwrap_or(path)]))?)
    }

    /// With only these paths looked at again, which is quick. `None` if that would not do.
    pub(crate) fn again_for(&self, paths: &[PathBuf]) -> Option<Self> {
        let (stale, mut entries): (Vec<_>, Vec<_>) =
            self.entries.iter().cloned().partition(|entry| entry.is_within(paths));
        let mut within: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
        for entry in &stale {
            if let Status::Renamed { from } = &entry.status {
                within.extend([from.as_path(), &entry.path]);
            }
        }
        let part = Arc::new(self.git.as_ref()?.again_for(&within).ok()?);
        entries.extend(entries_of(&part).ok()?);
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Some(Self { entries, ..self.clone() })
    }

    /// It would be shown the same.
    pub fn is_like(&self, other: &Self) -> bool {
        self.ends == other.ends && self.has_same_entries(other)
    }

    pub(crate) fn has_same_entries(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Arc<Entry>, &Arc<Entry>)| Arc::ptr_eq(one, other) || one.key() == other.key();
        self.entries.len() == other.entries.len() && self.entries.iter().zip(&other.entries).all(is_same)
    }
}

fn since(library: &Library, folder: &Path, (round, objects): &LastRound) -> Result<ChangeSet, Error> {
    let tree = round.snapshot.tree.as_deref().and_then(ObjectId::parse).ok_or(Error::NoVerdict)?;
    match ChangeSet::since(&library.data, folder, tree, objects.path(), VERDICT_NAME) {
        Err(cause @ mindle_git::Error::Failed { command: "diff-index", .. }) => Err(Error::VerdictGone(cause)),
        result => Ok(result?),
    }
}

fn entries_of(set: &Arc<ChangeSet>) -> Result<Vec<Arc<Entry>>, Error> {
    if set.paths.is_empty() {
        return Ok(Vec::new());
    }
    let generated = set.generated()?;
    let mut entries = Vec::new();
    for changed in &set.paths {
        entries
            .push(Arc::new(Entry { is_generated: generated.contains(&changed.path), ..Entry::of_git(set, changed) }));
    }
    Ok(entries)
}
