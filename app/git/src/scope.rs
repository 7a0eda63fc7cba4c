//! The two ends of a change set, from the names that a person gives.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::branch::Branch;
use crate::carry::KeptTree;
use crate::changed_path::Conflict;
use crate::error::Error;
use crate::fork::{Fork, ForkHints, no_common_commit};
use crate::position::Position;
use crate::repository::{ObjectId, Repository};
use crate::scratch::Scratch;

const STAGED: &str = "staged";

/// What is to be compared. By default it is the branch, from where it began to the working tree.
#[derive(Default)]
pub struct Wanted<'a> {
    /// A name is a revision, or one of git's `A..B`, `A...B` and `COMMIT^!`.
    pub base: Option<End<'a>>,
    /// A name is a revision or `staged`.
    pub head: Option<End<'a>>,
    pub hints: ForkHints,
    /// The folders of all the trees that were kept, which may need each other's objects.
    pub kept_objects: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum End<'a> {
    Named(&'a str),
    Kept(&'a KeptTree),
    /// One of the kept trees, which is carried onto nothing.
    Tree(&'a ObjectId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    /// With the files that git does not track yet, unless it ignores them.
    WorkingTree,
    Staged,
    /// A commit, or a tree that was kept.
    Stored(ObjectId),
}

#[derive(Clone)]
pub struct Scope {
    /// A commit or a tree.
    pub base: ObjectId,
    pub head: Head,
    /// For the person, as in `main → working tree`.
    pub name: String,
    /// The branch that is checked out, and its commit.
    pub branch: Option<Branch>,
    pub commit: Option<ObjectId>,
    /// Where the checked-out work began, if that can be told.
    pub fork: Option<Fork>,
    /// The base is a kept tree, carried onto where the head began.
    pub(crate) is_from_kept: bool,
    /// The commit that was checked out when that tree was kept.
    pub(crate) kept_commit: Option<ObjectId>,
    /// The files for which that was a conflict, from the repository's root.
    pub(crate) conflicts: Arc<BTreeMap<PathBuf, Conflict>>,
    pub(crate) operation: Option<&'static str>,
}

struct Named<T> {
    end: T,
    name: String,
}

impl Wanted<'_> {
    /// The name of the head, which a range has of its own.
    fn head(&self) -> Result<Option<End<'_>>, Error> {
        let Some(End::Named(base)) = self.base else { return Ok(self.head) };
        let range_end = base.split_once("...").or(base.split_once("..")).map(|(_, end)| end);
        match (base.strip_suffix("^!").or(range_end.filter(|end| !end.is_empty())), self.head) {
            (Some(_), Some(_)) => Err(Error::RangeWithHead(base.to_owned())),
            (own, given) => Ok(own.map(End::Named).or(given)),
        }
    }

    pub(crate) fn ends_in_working_tree(&self) -> bool {
        matches!(self.head(), Ok(None))
    }
}

impl Scope {
    pub(crate) fn of(repository: &Repository, scratch: &Arc<Scratch>, wanted: &Wanted<'_>) -> Result<Self, Error> {
        let position = Position::of(repository)?;
        let head_end = wanted.head()?;
        let head = match head_end {
            None => Named { end: Head::WorkingTree, name: "working tree".to_owned() },
            Some(End::Named(STAGED)) => Named { end: Head::Staged, name: STAGED.to_owned() },
            Some(End::Named(name)) => Named { end: Head::Stored(repository.commit(name)?), name: name.to_owned() },
            Some(End::Tree(tree)) => Named { end: Head::Stored(tree.clone()), name: tree.short().to_owned() },
            Some(End::Kept(kept)) => Named { end: Head::Stored(kept.tree.clone()), name: kept.name.clone() },
        };
        if !matches!(head.end, Head::Stored(_)) && repository.is_rebasing() {
            return Err(Error::InProgress("rebase"));
        }
        let branch = Branch::at(&repository.root)?;
        let fork = match Fork::find(repository, &position.tips(), branch.as_ref(), &wanted.hints) {
            Err(error) if wanted.base.is_none() && head.end == Head::WorkingTree => return Err(error),
            // A base that is given needs none.
            found => found.ok(),
        };
        let mut conflicts = Arc::default();
        let base = match (wanted.base, &head.end, &fork) {
            (Some(End::Named(base)), ..) => base_named(repository, base, &head, &position)?,
            (Some(End::Tree(tree)), ..) => Named { end: tree.clone(), name: tree.short().to_owned() },
            (Some(End::Kept(kept)), ..) => {
                let onto = match head_end {
                    Some(End::Kept(later)) => later.fork.as_ref(),
                    _ => fork.as_ref().map(|fork| &fork.commit),
                };
                let carried =
                    kept.carried(repository, scratch, onto).map_err(|cause| Error::KeptTreeGone(cause.into()))?;
                conflicts = carried.conflicts;
                Named { end: carried.tree, name: kept.name.clone() }
            }
            (None, Head::WorkingTree, Some(fork)) => Named { end: fork.commit.clone(), name: fork.name.clone() },
            (None, Head::Stored(commit), _) => {
                let named = Branch::named(&repository.root, &head.name);
                let fork = Fork::find(repository, std::slice::from_ref(commit), Some(&named), &ForkHints::default())?;
                Named { end: fork.commit, name: fork.name }
            }
            (None, ..) => last_commit(repository, &position)?,
        };
        Ok(Self {
            name: format!("{} → {}", base.name, head.name),
            base: base.end,
            head: head.end,
            branch,
            commit: position.commit,
            fork,
            is_from_kept: matches!(wanted.base, Some(End::Kept(_) | End::Tree(_))),
            kept_commit: if let Some(End::Kept(kept)) = wanted.base { kept.commit.clone() } else { None },
            conflicts,
            operation: position.operation,
        })
    }

    /// What the agent has had no hand in: the base, unless that is an earlier round of its work.
    pub(crate) fn trusted_base(&self) -> &ObjectId {
        self.fork.as_ref().filter(|_| self.is_from_kept).map_or(&self.base, |fork| &fork.commit)
    }
}

impl Fork {
    /// Of what is checked out.
    pub fn of(repository: &Repository, hints: &ForkHints) -> Result<Self, Error> {
        Self::find(repository, &Position::of(repository)?.tips(), Branch::at(&repository.root)?.as_ref(), hints)
    }
}

fn base_named(
    repository: &Repository,
    base: &str,
    head: &Named<Head>,
    position: &Position,
) -> Result<Named<ObjectId>, Error> {
    if let Some(commit) = base.strip_suffix("^!") {
        parent_of(repository, commit)
    } else if let Some((start, _)) = base.split_once("...") {
        let (tips, own_name) = match &head.end {
            Head::Stored(commit) => (vec![commit.clone()], head.name.as_str()),
            Head::WorkingTree | Head::Staged => (position.tips(), "HEAD"),
        };
        let found = repository.merge_base(&repository.commit(start)?, &tips)?;
        Ok(Named { end: found.ok_or_else(|| no_common_commit(repository, start, own_name))?, name: start.to_owned() })
    } else if base == "HEAD" {
        last_commit(repository, position)
    } else {
        let start = base.split_once("..").map_or(base, |(start, _)| start);
        Ok(Named { end: repository.commit(start)?, name: start.to_owned() })
    }
}

fn nothing(repository: &Repository) -> Result<Named<ObjectId>, Error> {
    Fork::before_first_commit(repository).map(|fork| Named { end: fork.commit, name: fork.name })
}

fn last_commit(repository: &Repository, position: &Position) -> Result<Named<ObjectId>, Error> {
    match position.commit.clone() {
        Some(end) => Ok(Named { end, name: "HEAD".to_owned() }),
        None => nothing(repository),
    }
}

fn parent_of(repository: &Repository, commit: &str) -> Result<Named<ObjectId>, Error> {
    let name = format!("{commit}^");
    match repository.find_commit(&name)? {
        Some(end) => Ok(Named { end, name }),
        None if repository.is_shallow => Err(Error::Shallow(name)),
        None => nothing(repository),
    }
}
