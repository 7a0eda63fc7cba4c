//! Which branch is checked out, and what its reflog and that of `HEAD` tell of its past.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;

use crate::command::Git;
use crate::error::Error;
use crate::location::{private_folder_of, root_of};

/// By the top of the working tree. Notes ask for their file's branch at every read, which must start no process.
static KNOWN: Mutex<BTreeMap<PathBuf, (HeadStamp, Option<Branch>)>> = Mutex::new(BTreeMap::new());

/// Differs once another branch has been checked out, or this one renamed.
type HeadStamp = [Option<(Vec<u8>, SystemTime)>; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub name: String,
    /// The second in which it was made and the commit that it was made on, if its reflog goes back that far.
    pub birth: Option<(i64, String)>,
    /// The latest first.
    pub earlier_names: Vec<String>,
    /// The branch or the commit that it was made from, as it was named then.
    pub made_from: Option<String>,
}

/// What has been checked out in a working tree over time.
pub struct Checkouts {
    /// The time of the reflog's first entry.
    known_since: Option<i64>,
    /// The latest first.
    switches: Vec<Switch>,
}

struct Switch {
    at: i64,
    from: Option<String>,
    to: String,
}

pub struct ReflogEntry {
    pub at: i64,
    pub commit: String,
    pub message: String,
}

impl Branch {
    /// The one that is checked out around a path, or is being rebased there. `None` outside a repository, or if `HEAD` is detached.
    pub fn at(path: &Path) -> Result<Option<Self>, Error> {
        let Some(root) = root_of(path) else { return Ok(None) };
        let private = private_folder_of(root);
        let stamp = ["HEAD", "reftable/tables.list"].map(|name| {
            let file = private.join(name);
            let modified = file.metadata().ok().filter(|metadata| metadata.is_file())?.modified().ok()?;
            Some((fs::read(&file).ok()?, modified))
        });
        if let Some((_, known)) = KNOWN.lock().get(root).filter(|(known, _)| *known == stamp) {
            return Ok(known.clone());
        }
        let rebased = || {
            let read = |folder: &str| fs::read_to_string(private.join(folder).join("head-name")).ok();
            read("rebase-merge").or_else(|| read("rebase-apply"))
        };
        let full = Git::new(root, "symbolic-ref").with(["--quiet", "HEAD"]).answer()?.or_else(rebased);
        let branch = full.and_then(|full| Some(Self::named(root, full.trim_end().strip_prefix("refs/heads/")?)));
        KNOWN.lock().insert(root.to_owned(), (stamp, branch.clone()));
        Ok(branch)
    }

    pub(crate) fn named(folder: &Path, name: &str) -> Self {
        let reflog = reflog(folder, &format!("refs/heads/{name}"));
        let first = reflog.last().and_then(|first| Some((first, first.message.strip_prefix("branch: Created from ")?)));
        let earlier_name = |entry: &ReflogEntry| {
            Some(entry.message.strip_prefix("Branch: renamed refs/heads/")?.split_once(' ')?.0.to_owned())
        };
        let mut branch = Self {
            name: name.to_owned(),
            birth: first.map(|(first, _)| (first.at, first.commit.clone())),
            earlier_names: reflog.iter().filter_map(earlier_name).collect(),
            made_from: None,
        };
        branch.made_from = first.and_then(|(first, start)| match start {
            "HEAD" => Checkouts::of(folder).before(&branch).map(str::to_owned).or_else(|| {
                // `git worktree add -b` leaves no word of it in the new worktree.
                let main = Git::new(folder, "rev-parse").with(["--abbrev-ref", "main-worktree/HEAD"]).text().ok()?;
                Some(Checkouts::in_reflog(folder, "main-worktree/HEAD").name_at(first.at).unwrap_or(&main).to_owned())
            }),
            name => Some(name.trim_start_matches("refs/heads/").trim_start_matches("refs/remotes/").to_owned()),
        });
        branch
    }

    pub fn has_had_name(&self, name: &str) -> bool {
        self.name == name || self.earlier_names.iter().any(|earlier| earlier == name)
    }

    /// The commits that were made on it in this repository, as against those that it was given.
    pub(crate) fn own_commits(&self, folder: &Path) -> HashSet<String> {
        let entries = reflog(folder, &format!("refs/heads/{}", self.name)).into_iter();
        entries.filter(|entry| entry.message.starts_with("commit")).map(|entry| entry.commit).collect()
    }
}

impl Checkouts {
    pub fn of(folder: &Path) -> Self {
        Self::in_reflog(folder, "HEAD")
    }

    fn in_reflog(folder: &Path, head: &str) -> Self {
        let reflog = reflog(folder, head);
        let switch = |ReflogEntry { at, message, .. }: &ReflogEntry| {
            if let Some((from, to)) =
                message.strip_prefix("checkout: moving from ").and_then(|rest| rest.split_once(" to "))
            {
                return Some(Switch { at: *at, from: Some(from.to_owned()), to: to.to_owned() });
            }
            let (_, to) = message.strip_prefix("rebase")?.split_once("(finish): returning to refs/heads/")?;
            Some(Switch { at: *at, from: None, to: to.to_owned() })
        };
        Self { known_since: reflog.last().map(|first| first.at), switches: reflog.iter().filter_map(switch).collect() }
    }

    /// Whether what is checked out now, which is `branch` or a detached `HEAD`, was at that second. `None` if that cannot be told.
    pub fn was_on(&self, branch: Option<&Branch>, at: i64) -> Option<bool> {
        if self.known_since? > at || self.switches.iter().any(|switch| switch.at == at) {
            return None;
        }
        let (later, earlier) = self.switches.split_at(self.switches.partition_point(|switch| switch.at > at));
        let Some(next) = later.last() else { return Some(true) };
        let name = next.from.as_ref().or(earlier.first().map(|last| &last.to))?;
        Some(branch.is_some_and(|branch| {
            branch.has_had_name(name) && branch.birth.as_ref().is_none_or(|(born, _)| *born <= at)
        }))
    }

    /// What was left to check the branch out, if that was done as it was made.
    fn before(&self, branch: &Branch) -> Option<&str> {
        let born = branch.birth.as_ref()?.0;
        let first = self.switches.iter().rfind(|switch| branch.has_had_name(&switch.to) && switch.at >= born)?;
        first.from.as_deref()
    }

    /// `None` if nothing else has been checked out since.
    fn name_at(&self, at: i64) -> Option<&str> {
        self.switches.iter().rfind(|switch| switch.at > at)?.from.as_deref()
    }
}

/// The latest first. A branch with no commit yet has none.
pub fn reflog(folder: &Path, name: &str) -> Vec<ReflogEntry> {
    let options = ["--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd%x00%H%x00%gs", name, "--"];
    let output = Git::new(folder, "log").with(options).bytes().unwrap_or_default();
    let entry = |line: &str| {
        let [selector, commit, message] = line.splitn(3, '\0').collect::<Vec<_>>()[..] else { return None };
        let at = selector.rsplit_once("@{")?.1.strip_suffix('}')?.parse().ok()?;
        Some(ReflogEntry { at, commit: commit.to_owned(), message: message.to_owned() })
    };
    String::from_utf8_lossy(&output).lines().filter_map(entry).collect()
}
