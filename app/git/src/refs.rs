//! A repository's branches, local and of its remotes, and which of them are trunks.

use crate::error::Error;
use crate::repository::{ObjectId, Repository};

pub const TRUNKS: [&str; 3] = ["main", "master", "trunk"];
/// Work is branched off these too, but they may themselves be reviewed against a trunk.
const INTEGRATION_BRANCHES: [&str; 2] = ["develop", "development"];

pub struct Ref {
    /// As `main` or `origin/main`.
    pub name: String,
    pub is_remote: bool,
    pub commit: ObjectId,
}

pub struct Refs {
    pub all: Vec<Ref>,
    /// The names that remotes' `HEAD`s point to, as `origin/main`.
    defaults: Vec<String>,
}

impl Ref {
    /// Without its remote's.
    pub fn own_name(&self) -> &str {
        if self.is_remote { without_remote(&self.name) } else { &self.name }
    }
}

impl Refs {
    pub fn of(repository: &Repository) -> Result<Self, Error> {
        let options = ["--format=%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes"];
        let mut refs = Self { all: Vec::new(), defaults: Vec::new() };
        for line in repository.git("for-each-ref").with(options).text()?.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [_, _, target] => refs.defaults.extend(target.strip_prefix("refs/remotes/").map(str::to_owned)),
                [commit, full] => {
                    let remote = full.strip_prefix("refs/remotes/");
                    let name = remote.or(full.strip_prefix("refs/heads/")).unwrap_or(full).to_owned();
                    refs.all.push(Ref { name, is_remote: remote.is_some(), commit: ObjectId(commit.to_owned()) });
                }
                _ => {}
            }
        }
        Ok(refs)
    }

    pub fn named(&self, name: &str) -> Option<&Ref> {
        self.all.iter().find(|found| found.name == name)
    }

    /// The remotes' copies of a local branch.
    pub fn copies_of(&self, name: &str) -> Vec<&Ref> {
        self.all.iter().filter(|found| found.is_remote && found.own_name() == name).collect()
    }

    /// Whether work lands on the local branch of that name, so that it began from no other.
    pub fn is_trunk(&self, name: &str) -> bool {
        TRUNKS.contains(&name)
            || self.defaults.iter().any(|default| without_remote(default) == name)
            || (INTEGRATION_BRANCHES.contains(&name) && !self.copies_of(name).is_empty())
    }

    /// All that work is usually branched off. Of two that are as near, the first names the base.
    pub fn trunks(&self) -> Vec<&Ref> {
        let is_integration = |found: &Ref| INTEGRATION_BRANCHES.contains(&found.own_name());
        let mut trunks: Vec<_> =
            self.all.iter().filter(|found| is_integration(found) || self.is_trunk(found.own_name())).collect();
        trunks.sort_by_key(|found| (!self.defaults.contains(&found.name), is_integration(found), found.is_remote));
        trunks
    }

    pub fn has_remote(&self) -> bool {
        self.all.iter().any(|found| found.is_remote)
    }
}

fn without_remote(name: &str) -> &str {
    name.split_once('/').map_or(name, |(_, own)| own)
}
