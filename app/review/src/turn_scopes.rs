//! Listing what one of an agent's turns did, or what taking it back would do.

use std::path::{Path, PathBuf};

use mindle_git::{ChangeSet, End, Wanted};
use mindle_storage::DataFolder;
use mindle_turns::{Turn, Turns};

use crate::ends::TurnScope;
use crate::error::Error;

/// What a listing knows of the turn that it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedTurn {
    pub id: u64,
    /// Its later end is what the files would hold without the turn.
    pub is_preview: bool,
    /// The files in which later work stands in the way of that.
    pub conflicts: Vec<PathBuf>,
}

impl ListedTurn {
    pub(crate) fn scope_name(&self) -> String {
        if self.is_preview { format!("working tree → without turn {}", self.id) } else { format!("turn {}", self.id) }
    }
}

/// `wanted` has no ends yet.
pub fn list(
    data: &DataFolder,
    folder: &Path,
    (turns, scope): (&Turns, TurnScope),
    wanted: &Wanted<'_>,
    earlier: Option<&ChangeSet>,
) -> Result<(ChangeSet, ListedTurn), Error> {
    let between = |base, head| {
        let wanted =
            Wanted { base: Some(base), head, hints: wanted.hints.clone(), kept_objects: wanted.kept_objects.clone() };
        ChangeSet::of(data, folder, &wanted, earlier)
    };
    let listed = |id, is_preview, conflicts| ListedTurn { id, is_preview, conflicts };
    let of = |turn| {
        let (before, after) = trees_of(turn)?;
        Ok::<_, Error>((between(End::Tree(before), after.map(End::Tree))?, listed(turn.id, false, Vec::new())))
    };
    match scope {
        TurnScope::Of(id) => of(turns.get(id).ok_or(Error::NoSuchTurn)?),
        TurnScope::Last => {
            let may_have_changed = |turn: &&Turn| {
                let is_under_way = turn.ended_at.is_none() && turn.start.is_some();
                is_under_way || turn.files.iter().any(|file| turns.root.join(&file.path).starts_with(folder))
            };
            let mut all = turns.of_branch().rev().filter(may_have_changed).map(of);
            all.find(|listed| !listed.as_ref().is_ok_and(|(set, _)| set.paths.is_empty())).ok_or(Error::NoTurn)?
        }
        TurnScope::Without(id) => {
            let (before, after) = trees_of(turns.get(id).ok_or(Error::NoSuchTurn)?)?;
            let after = after.ok_or(Error::NotRevertible(
                "This turn is still under way. Take it back once the agent has stopped.",
            ))?;
            let (set, conflicts) = between(End::Named("HEAD"), None)?.without([before, after], folder)?;
            Ok((set, listed(id, true, conflicts)))
        }
    }
}

/// One that is under way has no later tree.
fn trees_of(turn: &Turn) -> Result<(&mindle_git::ObjectId, Option<&mindle_git::ObjectId>), Error> {
    match (&turn.start, &turn.before, &turn.end) {
        (_, Some(before), Some(end)) => Ok((before, Some(&end.tree))),
        (Some(start), ..) if turn.ended_at.is_none() => Ok((&start.tree, None)),
        _ => Err(Error::TurnNotRecorded(turn.gap.clone().unwrap_or_default())),
    }
}
