//! The two ends of a change set, from the names that a person gives.

use crate::error::Error;
use crate::repository::{ObjectId, Repository};

/// In the order that they are tried. A repository that was never cloned lacks the first.
const TRUNKS: [&str; 3] = ["origin/HEAD", "main", "master"];
const STAGED: &str = "staged";

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    /// With the files that git does not track yet, unless it ignores them.
    WorkingTree,
    Staged,
    Commit(ObjectId),
}

#[derive(Clone, Debug)]
pub struct Scope {
    /// A commit, or the empty tree.
    pub base: ObjectId,
    pub head: Head,
    /// For the person, as in `main → working tree`.
    pub name: String,
}

struct Named<T> {
    end: T,
    name: String,
}

impl Scope {
    /// The head is a revision or `staged`, and with none it is the working tree.
    ///
    /// The base is a revision, or one of git's `A..B`, `A...B` and `COMMIT^!`. With none it is where the head left the
    /// trunk.
    pub fn named(repository: &Repository, base: Option<&str>, head: Option<&str>) -> Result<Self, Error> {
        let Some(base) = base else {
            let head = head_named(repository, head)?;
            let base =
                if head.end == Head::Staged { last_commit(repository)? } else { branch_point(repository, &head)? };
            return Ok(Self::between(base, head));
        };
        let range = base.split_once("...").or(base.split_once(".."));
        let commit = base.strip_suffix("^!");
        let own_head = commit.or(range.map(|(_, end)| end).filter(|end| !end.is_empty()));
        if own_head.is_some() && head.is_some() {
            return Err(Error::RangeWithHead(base.to_owned()));
        }
        let head = head_named(repository, own_head.or(head))?;
        let base = match (commit, range) {
            (Some(commit), _) => parent_of(repository, commit)?,
            (None, Some((start, _))) if base.contains("...") => merge_base(repository, start, &head)?,
            (None, Some((start, _))) => revision(repository, start)?,
            (None, None) if base == "HEAD" => last_commit(repository)?,
            (None, None) => revision(repository, base)?,
        };
        Ok(Self::between(base, head))
    }

    pub(crate) fn from_tree(repository: &Repository, tree: ObjectId, name: &str) -> Result<Self, Error> {
        Ok(Self::between(Named { end: tree, name: name.to_owned() }, head_named(repository, None)?))
    }

    fn between(base: Named<ObjectId>, head: Named<Head>) -> Self {
        Self { name: format!("{} → {}", base.name, head.name), base: base.end, head: head.end }
    }
}

fn head_named(repository: &Repository, name: Option<&str>) -> Result<Named<Head>, Error> {
    let end = match name {
        None => Head::WorkingTree,
        Some(STAGED) => Head::Staged,
        Some(name) => Head::Commit(repository.commit(name)?),
    };
    if !matches!(end, Head::Commit(_))
        && let Some(operation) = repository.operation_in_progress()
    {
        return Err(Error::InProgress(operation));
    }
    Ok(Named { end, name: name.unwrap_or("working tree").to_owned() })
}

fn revision(repository: &Repository, name: &str) -> Result<Named<ObjectId>, Error> {
    Ok(Named { end: repository.commit(name)?, name: name.to_owned() })
}

fn nothing(repository: &Repository) -> Result<Named<ObjectId>, Error> {
    Ok(Named { end: repository.empty_tree()?, name: "before the first commit".to_owned() })
}

fn last_commit(repository: &Repository) -> Result<Named<ObjectId>, Error> {
    match repository.find_commit("HEAD")? {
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

fn branch_point(repository: &Repository, head: &Named<Head>) -> Result<Named<ObjectId>, Error> {
    if head.end == Head::WorkingTree && repository.find_commit("HEAD")?.is_none() {
        return nothing(repository);
    }
    for trunk in TRUNKS {
        if repository.find_commit(trunk)?.is_some() {
            let name = repository.git("rev-parse").with(["--abbrev-ref", trunk]).answer()?;
            return merge_base(repository, name.as_deref().filter(|name| !name.is_empty()).unwrap_or(trunk), head);
        }
    }
    Ok(Named { end: repository.commit("HEAD")?, name: "HEAD (there is no main or master)".to_owned() })
}

fn merge_base(repository: &Repository, other: &str, head: &Named<Head>) -> Result<Named<ObjectId>, Error> {
    let (own, own_name) = match &head.end {
        Head::Commit(id) => (id.clone(), head.name.as_str()),
        Head::WorkingTree | Head::Staged => (repository.commit("HEAD")?, "HEAD"),
    };
    match repository.git("merge-base").with([repository.commit(other)?.as_str(), own.as_str()]).answer()? {
        Some(id) => Ok(Named { end: ObjectId(id), name: other.to_owned() }),
        None if repository.is_shallow => Err(Error::Shallow(format!("where {own_name} left {other}"))),
        None => Err(Error::Unrelated(other.to_owned(), own_name.to_owned())),
    }
}
