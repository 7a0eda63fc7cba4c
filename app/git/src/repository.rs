//! Where a repository keeps things, and what its revisions are.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::blobs::Blobs;
use crate::command::{Git, both};
use crate::error::Error;
use crate::settings::Settings;

const SHORT_ID: usize = 7;

/// In hexadecimal, as git gave it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ObjectId(pub(crate) String);

impl TryFrom<String> for ObjectId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("not the id of a git object")
    }
}

impl ObjectId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self) -> &str {
        &self.0[..self.0.len().min(SHORT_ID)]
    }

    pub fn parse(text: &str) -> Option<Self> {
        (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| Self(text.to_owned()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub id: ObjectId,
    pub subject: String,
    pub body: String,
}

#[derive(Clone)]
pub struct Repository {
    pub root: PathBuf,
    /// This working tree's own, which for a linked one is not where the objects are.
    git_folder: PathBuf,
    pub(crate) objects: PathBuf,
    pub(crate) is_shallow: bool,
    pub(crate) settings: Settings,
}

impl Repository {
    /// The one whose working tree has that folder.
    pub fn holding(folder: &Path) -> Result<Self, Error> {
        let questions = ["--is-shallow-repository", "--show-toplevel", "--absolute-git-dir", "--git-path", "objects"];
        let (settings, output) =
            both(|| Settings::of(folder), || Git::new(folder, "rev-parse").with(questions).bytes());
        let output = match output {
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
        Ok(Self {
            root: root.into(),
            git_folder: git_folder.into(),
            objects,
            is_shallow: is_shallow == "true",
            settings: settings?,
        })
    }

    pub(crate) fn git(&self, name: &'static str) -> Git {
        Git::new(&self.root, name).with_settings(&self.settings.overrides)
    }

    /// As git wants it. Before 2.46 it takes an absolute path with decomposed accents to be outside the repository.
    pub(crate) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        let relative = path.strip_prefix(&self.root).unwrap_or(path);
        if relative.as_os_str().is_empty() { Path::new(".") } else { relative }
    }

    pub(crate) fn index(&self) -> PathBuf {
        self.git_folder.join("index")
    }

    /// Differs once something has been staged, committed, checked out or begun. It runs no process.
    pub fn last_writes(&self) -> [Option<SystemTime>; 5] {
        ["", "index", "HEAD", "logs/HEAD", "reftable"]
            .map(|name| self.git_folder.join(name).metadata().ok()?.modified().ok())
    }

    /// The newest first, without those that `base` has.
    pub fn commits(&self, head: &ObjectId, base: Option<&ObjectId>, limit: usize) -> Result<Vec<Commit>, Error> {
        // For that order, git first walks all the way to the base, or through the whole history.
        let order = base.map(|_| "--topo-order");
        let options = ["--no-commit-header", "--format=%H%x00%s%x00%b%x00", "--encoding=UTF-8"];
        let list =
            self.git("rev-list").with(order).with(options).with([&format!("--max-count={limit}"), head.as_str()]);
        let output = list.with(base.map(|base| format!("^{}", base.as_str()))).with(["--"]).text()?;
        let fields: Vec<_> = output.split('\0').map(str::trim).collect();
        let commit = |[id, subject, body]: &[&str; 3]| {
            Some(Commit { id: ObjectId::parse(id)?, subject: (*subject).to_owned(), body: (*body).to_owned() })
        };
        Ok(fields.as_chunks().0.iter().filter_map(commit).collect())
    }

    pub(crate) fn is_rebasing(&self) -> bool {
        ["rebase-merge", "rebase-apply"].iter().any(|name| self.git_folder.join(name).exists())
    }

    /// It is not, if either is no commit that the repository has.
    pub(crate) fn is_ancestor(&self, ancestor: &ObjectId, commit: &ObjectId) -> bool {
        self.git("merge-base").with(["--is-ancestor", ancestor.as_str(), commit.as_str()]).bytes().is_ok()
    }

    /// With several `tips`, as if they had been merged.
    pub fn merge_base(&self, other: &ObjectId, tips: &[ObjectId]) -> Result<Option<ObjectId>, Error> {
        Ok(self
            .git("merge-base")
            .with([other.as_str()])
            .with(tips.iter().map(ObjectId::as_str))
            .answer()?
            .map(ObjectId))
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
        Ok(ObjectId(self.git("hash-object").with(["-t", "tree", "--stdin"]).text()?))
    }

    /// When a commit was made. A tree has no time.
    pub fn time_of(&self, id: &ObjectId) -> Result<Option<SystemTime>, Error> {
        let line = self.git("rev-list").with(["--timestamp", "--max-count=1", id.as_str(), "--"]).answer()?;
        let seconds = line.and_then(|line| line.split(' ').next()?.parse().ok());
        Ok(seconds.map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)))
    }

    /// What the file at a real path held in a commit, if it was there.
    pub fn contents_in(&self, commit: &ObjectId, file: &Path) -> Result<Option<Vec<u8>>, Error> {
        let listed = self.git("ls-tree").with(["-z", commit.as_str(), "--"]).with([self.relative(file)]).bytes()?;
        let listed = String::from_utf8_lossy(&listed);
        let fields: Vec<_> = listed.splitn(4, [' ', '\t']).collect();
        let ["100644" | "100755", _, id, _] = fields[..] else { return Ok(None) };
        Blobs::start(self.git("cat-file"))?.read(&ObjectId(id.to_owned())).map(Some)
    }
}
