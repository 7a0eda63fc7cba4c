//! One path that differs between two ends, and git's raw list of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::command::{Git, path_from, records};
use crate::error::Error;
use crate::filters::Filter;
use crate::repository::ObjectId;

const OPTIONS: [&str; 5] = ["-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none"];

#[derive(Clone, Debug)]
pub struct ChangedPath {
    pub path: PathBuf,
    pub status: Status,
    pub before: Option<Side>,
    pub after: Option<Side>,
    /// Why its sides do not tell all.
    pub problem: Option<String>,
    /// The working tree has it otherwise than the last commit.
    pub is_uncommitted: bool,
    /// `.gitattributes` marks it as `linguist-generated`, and did so before the change.
    pub is_generated: bool,
    pub filter: Option<Filter>,
    pub conflict: Option<Conflict>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Added,
    Modified,
    Deleted,
    Renamed { from: PathBuf },
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Side {
    pub kind: Kind,
    /// Of a blob, or of a submodule's commit.
    pub id: ObjectId,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Kind {
    File,
    Executable,
    /// Its contents are its target.
    Symlink,
    Submodule,
}

/// An earlier round and a new base have changed the same lines. The earlier side has the base's there.
#[derive(Clone, Debug)]
pub struct Conflict {
    /// The same with the round's lines there, or `None` if the round had no such file.
    pub of_round: Option<Side>,
}

/// By path.
pub type ChangedPaths = BTreeMap<PathBuf, ChangedPath>;

impl ChangedPath {
    pub(crate) fn new(path: PathBuf, status: Status, [before, after]: [Option<Side>; 2]) -> Self {
        let (problem, filter, conflict) = (None, None, None);
        Self { path, status, before, after, problem, is_uncommitted: false, is_generated: false, filter, conflict }
    }

    /// The change that undoes it.
    pub fn reversed(&self) -> Self {
        let status = match &self.status {
            Status::Added => Status::Deleted,
            Status::Deleted => Status::Added,
            Status::Modified => Status::Modified,
            Status::Renamed { .. } => Status::Renamed { from: self.path.clone() },
        };
        Self {
            path: self.earlier_path().to_owned(),
            status,
            before: self.after.clone(),
            after: self.before.clone(),
            ..self.clone()
        }
    }

    /// The path that it had at the earlier end.
    pub fn earlier_path(&self) -> &Path {
        if let Status::Renamed { from } = &self.status { from } else { &self.path }
    }
}

impl Kind {
    pub(crate) fn mode(self) -> &'static str {
        match self {
            Self::File => "100644",
            Self::Executable => "100755",
            Self::Symlink => "120000",
            Self::Submodule => "160000",
        }
    }
}

impl Side {
    pub(crate) fn parse(mode: &str, id: &str) -> Option<Self> {
        let kind = match mode {
            "000000" => return None,
            "100755" => Kind::Executable,
            "120000" => Kind::Symlink,
            "160000" => Kind::Submodule,
            _ => Kind::File,
        };
        Some(Self { kind, id: ObjectId(id.to_owned()) })
    }

    /// From `MODE TYPE ID`, a tab and a path, as git lists a tree. With that path.
    pub(crate) fn parse_in_tree(record: &[u8]) -> Option<(Self, &Path)> {
        let tab = record.iter().position(|&byte| byte == b'\t')?;
        let mut facts = str::from_utf8(&record[..tab]).ok()?.split(' ');
        Some((Self::parse(facts.next()?, facts.nth(1)?)?, path_from(&record[tab + 1..])))
    }

    /// From `MODE ID STAGE`, a tab and a path, as git lists an index. With that stage and that path.
    pub(crate) fn parse_entry(record: &[u8]) -> Option<(Self, u8, &Path)> {
        let tab = record.iter().position(|&byte| byte == b'\t')?;
        let mut facts = str::from_utf8(&record[..tab]).ok()?.split(' ');
        Some((Self::parse(facts.next()?, facts.next()?)?, facts.next()?.parse().ok()?, path_from(&record[tab + 1..])))
    }
}

/// `diff` starts the command with its ends. The paths that it returns are under `root`.
pub fn differences(diff: impl Fn() -> Git, within: &[&Path], root: &Path) -> Result<ChangedPaths, Error> {
    let run = |renames: &[&str]| diff().with(OPTIONS).with(renames).with(["--"]).with(within).bytes();
    // Finding renames reads the files, which a partial clone may lack.
    parse(&run(&["-M", "-l2000"]).or_else(|_| run(&["--no-renames"]))?, root)
}

/// Each record is `:MODE MODE ID ID STATUS`, a path, and for a rename a second path.
fn parse(raw: &[u8], root: &Path) -> Result<ChangedPaths, Error> {
    let malformed = || Error::Failed { command: "diff", message: "its list of files cannot be read.".to_owned() };
    let mut fields = records(raw);
    let mut by_path = BTreeMap::new();
    while let Some(facts) = fields.next().and_then(|facts| facts.strip_prefix(b":")) {
        let mut next_path = || fields.next().map(|name| root.join(path_from(name))).ok_or_else(malformed);
        let facts = String::from_utf8_lossy(facts);
        let [old_mode, new_mode, old_id, new_id, letter] = facts.split(' ').collect::<Vec<_>>()[..] else {
            return Err(malformed());
        };
        let status = match letter {
            "A" => Status::Added,
            "D" => Status::Deleted,
            _ if letter.starts_with('R') => Status::Renamed { from: next_path()? },
            _ => Status::Modified,
        };
        let path = next_path()?;
        let problem = (letter == "U").then(|| "It has a conflict, so nothing of it is staged.".to_owned());
        let sides = [Side::parse(old_mode, old_id), Side::parse(new_mode, new_id)];
        by_path.insert(path.clone(), ChangedPath { problem, ..ChangedPath::new(path, status, sides) });
    }
    Ok(by_path)
}
