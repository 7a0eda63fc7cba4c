//! Which files a commit from a review has, and what each holds: the text that was approved, or that was viewed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_git::{ChangeSet, ChangedPath, Committed, Kind, ObjectId, Side, Status};
use mindle_sidecar::Timestamp;

use crate::entry::Entry;
use crate::error::Error;
use crate::listing::Listing;
use crate::record::{Mark, Record};

/// It holds those texts for as long as it lives, whatever is written meanwhile.
pub struct CommitPlan {
    pub files: Vec<PlannedFile>,
    /// How many other files are uncommitted, and stay so.
    pub left_out: usize,
    /// From the last commit to the working tree.
    set: Arc<ChangeSet>,
}

pub struct PlannedFile {
    change: ChangedPath,
    /// The working tree holds something else by now, which stays uncommitted.
    pub has_changed_since: bool,
    /// It was approved without being on screen.
    pub is_not_viewed: bool,
}

impl PlannedFile {
    pub fn path(&self) -> &Path {
        &self.change.path
    }

    pub fn status(&self) -> &'static str {
        match self.change.status {
            Status::Added => "new",
            Status::Modified => "",
            Status::Deleted => "deleted",
            Status::Renamed { .. } => "renamed",
        }
    }
}

impl CommitPlan {
    /// `uncommitted` is the folder's listing from the last commit.
    pub(crate) fn of_approval(uncommitted: &Listing, record: &Record, folder: &Path) -> Result<Self, Error> {
        let set = uncommitted.git.as_ref().ok_or(Error::NothingToCommit(NO_REPOSITORY))?;
        let round = record.last_round().filter(|round| round.is_approval);
        let tree = round.and_then(|round| ObjectId::parse(round.snapshot.tree.as_deref()?));
        let (round, tree) = round.zip(tree).ok_or(Error::NothingToCommit("Your last verdict here was no approval."))?;
        if round.snapshot.commit.as_deref() != set.scope.commit.as_ref().map(ObjectId::as_str) {
            return Err(mindle_git::Error::HeadMoved.into());
        }
        let mut changes = set.differences_to(&tree, folder)?;
        // A narrow scope has not shown the rest of its tree.
        changes.retain(|change| !round.is_narrow || !round.not_viewed.contains(&change.path));
        Self::of(set, changes, |path| round.not_viewed.contains(path), "All that you approved is committed.")
    }

    /// `ticked` has the [`Entry::content`] of each file that is marked as viewed in the scope that is shown.
    pub(crate) fn of_viewed(
        uncommitted: &Listing,
        record: &Record,
        ticked: &BTreeMap<PathBuf, String>,
    ) -> Result<Self, Error> {
        let set = uncommitted.git.as_ref().ok_or(Error::NothingToCommit(NO_REPOSITORY))?;
        let committed_at = set.repository.time_of(&set.scope.base)?.map(Timestamp::from);
        let mut blobs = set.blobs()?;
        let mut as_viewed = |(change, entry): (&ChangedPath, &Arc<Entry>)| {
            let in_last_round =
                record.last_round().and_then(|round| Some(&round.viewed.as_ref()?.get(&entry.path)?.after));
            let mark = record.marks.get(&entry.path);
            let is_marked = mark.and_then(|mark| mark.whole.as_ref()).is_some_and(|whole| whole.after == entry.content);
            if entry.problem.is_some() {
                return None;
            } else if ticked.get(&entry.path) == Some(&entry.content)
                || is_marked
                || (mark.is_none() && in_last_round == Some(&entry.content))
            {
                return Some(change.clone());
            }
            // A text from before the last commit, or from an earlier commit, would undo what has been committed since.
            let side = mark.filter(|mark| mark.at >= committed_at).and_then(side_of)?;
            let is_usable = !set.was_staged(&side.id) && blobs.read(&side.id).is_ok() && change.after.is_some();
            is_usable.then(|| ChangedPath { after: Some(side), ..change.clone() })
        };
        let changes = set.paths.iter().zip(&uncommitted.entries).filter_map(&mut as_viewed).collect();
        Self::of(set, changes, |_| false, "No uncommitted file is marked as viewed.")
    }

    fn of(
        set: &Arc<ChangeSet>,
        changes: Vec<ChangedPath>,
        is_not_viewed: impl Fn(&Path) -> bool,
        if_empty: &'static str,
    ) -> Result<Self, Error> {
        if changes.is_empty() {
            return Err(Error::NothingToCommit(if_empty));
        }
        let mut now: BTreeMap<_, _> = set.paths.iter().map(|change| (&change.path, &change.after)).collect();
        let planned = |change: ChangedPath| PlannedFile {
            has_changed_since: now.remove(&change.path) != Some(&change.after),
            is_not_viewed: is_not_viewed(&change.path),
            change,
        };
        let files = changes.into_iter().map(planned).collect();
        Ok(Self { files, left_out: now.len(), set: set.clone() })
    }

    /// `None` if `HEAD` is detached.
    pub fn branch(&self) -> Option<&str> {
        Some(&self.set.scope.branch.as_ref()?.name)
    }

    /// It waits for the person's hooks.
    pub fn commit(&self, message: &str) -> Result<Committed, Error> {
        let changes = || self.files.iter().map(|file| &file.change);
        let mut files: BTreeMap<_, _> = changes().map(|change| (change.earlier_path(), None)).collect();
        files.extend(changes().map(|change| (&*change.path, change.after.as_ref())));
        Ok(self.set.commit_files(&Vec::from_iter(files), message)?)
    }
}

const NO_REPOSITORY: &str = "This folder is in no git repository.";

/// What the file held when it was marked.
fn side_of(mark: &Mark) -> Option<Side> {
    let (kind, id) = mark.whole.as_ref()?.after.split_once(' ')?;
    let kind = [Kind::File, Kind::Executable, Kind::Symlink].into_iter().find(|known| format!("{known:?}") == kind)?;
    Some(Side { kind, id: ObjectId::parse(id)? })
}
