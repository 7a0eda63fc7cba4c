//! Where a repository keeps things, and what its revisions are.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::blobs::Blobs;
use crate::command::Git;
use crate::error::Error;

/// What git leaves in its folder while each of these is under way.
const OPERATIONS: [(&str, &str); 5] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
];

/// In hexadecimal, as git gave it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(pub(crate) String);

impl ObjectId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn parse(text: &str) -> Option<Self> {
        text.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| Self(text.to_owned()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    /// The start of its id.
    pub name: String,
    pub subject: String,
}

#[derive(Clone)]
pub struct Repository {
    pub root: PathBuf,
    /// This working tree's own, which for a linked one is not where the objects are.
    git_folder: PathBuf,
    pub(crate) objects: PathBuf,
    pub(crate) is_shallow: bool,
}

impl Repository {
    /// The one whose working tree has that folder.
    pub fn holding(folder: &Path) -> Result<Self, Error> {
        let questions = ["--is-shallow-repository", "--show-toplevel", "--absolute-git-dir", "--git-path", "objects"];
        let output = match Git::new(folder, "rev-parse").with(questions).bytes() {
            Err(Error::Failed { message, .. }) if message.contains("not a git repository") => {
                return Err(Error::NoRepository(folder.to_owned()));
            }
            result => result?,
        };
        let lines: Vec<_> = output.split(|&byte| byte == b'\n').map(OsStr::from_bytes).collect();
        let [is_shallow, root, git_folder, objects, _] = lines[..] else {
            let message = "the repository's path has a line break in it. Rename that folder.".to_owned();
            return Err(Error::Failed { command: "rev-parse", message });
        };
        let objects = folder.join(objects);
        Ok(Self { root: root.into(), git_folder: git_folder.into(), objects, is_shallow: is_shallow == "true" })
    }

    pub(crate) fn git(&self, name: &'static str) -> Git {
        Git::new(&self.root, name)
    }

    pub(crate) fn index(&self) -> PathBuf {
        self.git_folder.join("index")
    }

    /// Differs once something has been staged, committed, checked out or begun. It runs no process.
    pub fn last_writes(&self) -> [Option<SystemTime>; 4] {
        ["", "index", "HEAD", "logs/HEAD"].map(|name| self.git_folder.join(name).metadata().ok()?.modified().ok())
    }

    /// The newest first.
    pub fn recent_commits(&self, count: usize) -> Result<Vec<Commit>, Error> {
        let Some(head) = self.find_commit("HEAD")? else { return Ok(Vec::new()) };
        let options = [&format!("--max-count={count}"), "--format=%h %s", "--encoding=UTF-8", head.as_str(), "--"];
        let output = self.git("rev-list").with(options).bytes()?;
        let mut commits = Vec::new();
        // Each has a line of git's own above it.
        for line in String::from_utf8_lossy(&output).lines().skip(1).step_by(2) {
            let (name, subject) = line.split_once(' ').unwrap_or((line, ""));
            commits.push(Commit { name: name.to_owned(), subject: subject.to_owned() });
        }
        Ok(commits)
    }

    pub(crate) fn operation_in_progress(&self) -> Option<&'static str> {
        OPERATIONS.iter().find(|(file, _)| self.git_folder.join(file).exists()).map(|(_, name)| *name)
    }

    pub fn find_commit(&self, revision: &str) -> Result<Option<ObjectId>, Error> {
        // To git, the first is an option and the second is "not this one".
        if revision.starts_with(['-', '^']) {
            return Ok(None);
        }
        let question = self.git("rev-parse").with(["--quiet", "--verify", &format!("{revision}^{{commit}}")]);
        Ok(question.answer()?.map(ObjectId))
    }

    pub fn commit(&self, revision: &str) -> Result<ObjectId, Error> {
        self.find_commit(revision)?.ok_or_else(|| Error::NoSuchRevision(revision.to_owned()))
    }

    /// Its id depends on the repository's hash function.
    pub(crate) fn empty_tree(&self) -> Result<ObjectId, Error> {
        let id = self.git("hash-object").with(["-t", "tree", "--stdin"]).bytes()?;
        Ok(ObjectId(String::from_utf8_lossy(&id).trim_end().to_owned()))
    }

    /// When a commit was made. A tree has no time.
    pub fn time_of(&self, id: &ObjectId) -> Result<Option<SystemTime>, Error> {
        let line = self.git("rev-list").with(["--timestamp", "--max-count=1", id.as_str(), "--"]).answer()?;
        let seconds = line.and_then(|line| line.split(' ').next()?.parse().ok());
        Ok(seconds.map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)))
    }

    /// What the file at a real path held in a commit, if it was there.
    pub fn contents_in(&self, commit: &ObjectId, file: &Path) -> Result<Option<Vec<u8>>, Error> {
        let listed = self.git("ls-tree").with(["-z", commit.as_str(), "--"]).with([file]).bytes()?;
        let listed = String::from_utf8_lossy(&listed);
        let fields: Vec<_> = listed.splitn(4, [' ', '\t']).collect();
        let ["100644" | "100755", _, id, _] = fields[..] else { return Ok(None) };
        Blobs::start(self.git("cat-file"))?.read(&ObjectId(id.to_owned())).map(Some)
    }
}
