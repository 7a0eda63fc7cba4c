//! Which branch is checked out, and what its reflog and that of `HEAD` tell of its past.

use std::path::Path;

use crate::command::Git;
use crate::error::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub name: String,
    /// The second in which it was made and the commit that it was made on, if its reflog goes back that far.
    pub birth: Option<(i64, String)>,
    /// The latest first.
    pub earlier_names: Vec<String>,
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

struct ReflogEntry {
    at: i64,
    commit: String,
    message: String,
}

impl Branch {
    /// `None` if `HEAD` is detached.
    pub fn name_in(folder: &Path) -> Result<Option<String>, Error> {
        let full = Git::new(folder, "symbolic-ref").with(["--quiet", "HEAD"]).answer()?;
        Ok(full.map(|full| full.strip_prefix("refs/heads/").unwrap_or(&full).to_owned()))
    }

    pub fn checked_out_in(folder: &Path) -> Result<Option<Self>, Error> {
        let Some(name) = Self::name_in(folder)? else { return Ok(None) };
        let reflog = reflog(folder, &format!("refs/heads/{name}"));
        let first = reflog.last().filter(|first| first.message.starts_with("branch: Created"));
        let earlier_name = |entry: &ReflogEntry| {
            Some(entry.message.strip_prefix("Branch: renamed refs/heads/")?.split_once(' ')?.0.to_owned())
        };
        let earlier_names = reflog.iter().filter_map(earlier_name).collect();
        Ok(Some(Self { name, birth: first.map(|first| (first.at, first.commit.clone())), earlier_names }))
    }
}

impl Checkouts {
    pub fn of(folder: &Path) -> Self {
        let reflog = reflog(folder, "HEAD");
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
            (branch.name == *name || branch.earlier_names.contains(name))
                && branch.birth.as_ref().is_none_or(|(born, _)| *born <= at)
        }))
    }

    /// What was checked out just before the branch first was.
    pub fn before(&self, branch: &Branch) -> Option<&str> {
        let born = branch.birth.as_ref()?.0;
        self.switches.iter().rfind(|switch| switch.to == branch.name && switch.at >= born)?.from.as_deref()
    }
}

/// The latest first. A branch with no commit yet has none.
fn reflog(folder: &Path, name: &str) -> Vec<ReflogEntry> {
    let options = ["--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd%x00%H%x00%gs", name, "--"];
    let output = Git::new(folder, "log").with(options).bytes().unwrap_or_default();
    let entry = |line: &str| {
        let [selector, commit, message] = line.splitn(3, '\0').collect::<Vec<_>>()[..] else { return None };
        let at = selector.rsplit_once("@{")?.1.strip_suffix('}')?.parse().ok()?;
        Some(ReflogEntry { at, commit: commit.to_owned(), message: message.to_owned() })
    };
    String::from_utf8_lossy(&output).lines().filter_map(entry).collect()
}
