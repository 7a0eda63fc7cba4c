//! Telling what was done between two moments from what a pull, a rebase or a checkout has brought.
//!
//! The trunk's position cannot tell: an agent that commits on it moves it too. The reflog knows which commits were made here.

use std::collections::HashSet;

use mindle_storage::DataFolder;

use super::{Moment, MomentStore};
use crate::branch::reflog;
use crate::carry::Merge;
use crate::error::Error;
use crate::packs;
use crate::repository::ObjectId;
use crate::scratch::Scratch;

/// How the reflog's entry starts when a commit has been made, and what it holds when one has been made again.
const MAKING: [&str; 4] = ["commit", "cherry-pick", "revert", "am"];
const REMAKING: [&str; 6] = ["(pick)", "(reword)", "(edit)", "(squash)", "(fixup)", "(continue)"];

/// An earlier moment's files, with all that has been brought in since.
pub struct Pulled {
    pub tree: ObjectId,
    /// Where they conflicted, the tree has what was brought.
    pub has_conflicts: bool,
}

impl MomentStore {
    /// `None` if nothing was brought in. `started` is the second of `start`, since 1970.
    pub fn pulled(&self, data: &DataFolder, [start, end]: [&Moment; 2], started: i64) -> Result<Option<Pulled>, Error> {
        let Some((from, to)) = start
            .commit
            .as_ref()
            .zip(end.commit.as_ref())
            .filter(|(from, to)| from != to || start.merging != end.merging)
        else {
            return Ok(None);
        };
        let repository = &self.repository;
        let brought = self.newest_brought([from, to], started, start.reflog_length)?;
        // What a merge brings is in the files before it is committed.
        let brought = end.merging.clone().or(brought).filter(|brought| start.merging.as_ref() != Some(brought));
        let had: Vec<_> = [from].into_iter().chain(&start.merging).cloned().collect();
        let has_left_branch = start.branch != end.branch
            && start.branch.is_some()
            && end.branch.is_some()
            && !repository.is_ancestor(from, to);
        let shared_with = |other: &ObjectId| repository.merge_base(other, &had);
        let (earlier, onto) = match brought {
            // Only what was not committed goes along to another branch.
            Some(brought) if has_left_branch => (Some(from.clone()), Some(brought)),
            None if has_left_branch => (Some(from.clone()), shared_with(to)?),
            Some(brought) => (shared_with(&brought)?, Some(brought)),
            None => return Ok(None),
        };
        let Some((earlier, onto)) = earlier.zip(onto) else { return Ok(None) };
        let objects = Self::objects_in(&self.folder);
        let scratch = Scratch::reading(data, repository, std::slice::from_ref(&objects), None)?;
        let carried = Merge { repository, scratch: &scratch }.of(&earlier, &onto, &start.tree)?;
        packs::write(scratch.git(repository, "pack-objects"), &carried.tree, [&onto], &objects)?;
        Ok(Some(Pulled { tree: carried.tree, has_conflicts: !carried.conflicts.is_empty() }))
    }

    /// Of the commits that `to` has and `from` does not. With no reflog, all count as made here, which hides nothing.
    fn newest_brought(
        &self,
        [from, to]: [&ObjectId; 2],
        started: i64,
        older_entries: usize,
    ) -> Result<Option<ObjectId>, Error> {
        let entries = reflog(&self.repository.root, "HEAD");
        let is_new = |index: usize, at: i64| at > started || (at == started && index + older_entries < entries.len());
        let since = entries.iter().enumerate().take_while(|(index, entry)| is_new(*index, entry.at));
        let made: HashSet<_> = since
            .map(|(_, entry)| entry)
            .filter(|entry| makes_a_commit(&entry.message))
            .map(|entry| &*entry.commit)
            .collect();
        let range =
            ["--topo-order", &format!("--max-count={}", made.len() + 1), to.as_str(), "--not", from.as_str(), "--"];
        let new = self.repository.git("rev-list").with(range).text()?;
        Ok(new.lines().find(|commit| !made.contains(commit)).filter(|_| !entries.is_empty()).and_then(ObjectId::parse))
    }
}

fn makes_a_commit(message: &str) -> bool {
    let (action, subject) = message.split_once(": ").unwrap_or((message, ""));
    MAKING.iter().any(|start| action.starts_with(start))
        || REMAKING.iter().any(|step| action.ends_with(step))
        || subject.starts_with("Merge made by")
}
