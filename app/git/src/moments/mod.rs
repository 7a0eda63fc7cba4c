//! The working tree at one moment, as a git tree that outlives the process.
//!
//! A hook waits for each, so it must cost little more than `git status`. Writing an index takes as long again, and none
//! is used: the files that differ from the last commit are put straight into that commit's tree.

mod files;
mod pulled;
mod tree_editor;

use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

pub use self::files::MAX_COPIED_BYTES;
pub use self::pulled::Pulled;
use self::tree_editor::TreeEditor;
use crate::blobs::Blobs;
use crate::changed_path::{ChangedPath, differences};
use crate::command::{Git, both};
use crate::error::Error;
use crate::fork::{Fork, ForkHints};
use crate::location::private_folder_of;
use crate::packs;
use crate::repository::{ObjectId, Repository};
use crate::snapshot::{MAX_FILES, is_sidecar};
use crate::tree_status::TreeStatus;

/// The commit whose files were last copied.
const PINNED: &str = "pinned.json";
const FOLDERS: &str = "folders.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// Without ignored files, and with sidecars and submodules as the commit has them.
    pub tree: ObjectId,
    /// `None` before the first commit.
    pub commit: Option<ObjectId>,
    /// `None` if `HEAD` is detached.
    pub branch: Option<String>,
    /// How many entries `HEAD`'s reflog had, if that is a file. Its times tell only the second.
    reflog_length: usize,
    /// The other parent of a merge that is not committed yet.
    merging: Option<ObjectId>,
    /// A rebase has stopped half way, so the files lack some of the branch's work.
    pub is_rebasing: bool,
}

/// A private folder with the objects of some moments. It needs the repository's too.
#[derive(Clone)]
pub struct MomentStore {
    repository: Repository,
    folder: DataFolder,
}

impl MomentStore {
    pub fn new(repository: Repository, folder: DataFolder) -> Self {
        Self { repository, folder }
    }

    /// For [`crate::Wanted::kept_objects`].
    pub fn objects_in(folder: &DataFolder) -> PathBuf {
        folder.path().join("objects")
    }

    /// Outside the folder `within`, it has what the last commit does.
    pub fn take(&self, within: &Path) -> Result<Moment, Error> {
        self.folder.child("objects").create()?;
        let (status, editor) = both(
            || TreeStatus::without_index(&self.repository, &[self.repository.relative(within)]),
            || TreeEditor::start(self.reading("cat-file"), self.writing("mktree")),
        );
        let (status, mut editor) = (status?, editor?);
        if status.dirty.len() + status.staged.len() > MAX_FILES {
            return Err(Error::TooManyFiles(within.to_owned()));
        }
        let edits = files::store(self, &status, &mut editor.objects)?;
        editor.known = self.folder.read_cache(FOLDERS).unwrap_or_default();
        let tree = editor.edit(status.commit.as_ref(), &edits)?;
        if editor.made.keys().any(|key| !editor.known.contains_key(key)) {
            self.folder.write_json(FOLDERS, &editor.made, Keep::AsCache)?;
        }
        let read = |name: &str| std::fs::read(private_folder_of(&self.repository.root).join(name)).unwrap_or_default();
        let reflog = read("logs/HEAD");
        let merging = String::from_utf8_lossy(&read("MERGE_HEAD")).lines().next().and_then(ObjectId::parse);
        let is_rebasing = self.repository.is_rebasing();
        let reflog_length = reflog.iter().filter(|&&byte| byte == b'\n').count();
        Ok(Moment { tree, commit: status.commit, branch: status.branch, reflog_length, merging, is_rebasing })
    }

    /// Copies what a moment has from its commit and the trunk does not, so that it outlives an amend and git's pruning.
    pub fn pin(&self, moment: &Moment) -> Result<(), Error> {
        let pinned: Option<ObjectId> = self.folder.read_cache(PINNED);
        let Some(commit) = moment.commit.as_ref().filter(|commit| pinned.as_ref() != Some(commit)) else {
            return Ok(());
        };
        let known = match pinned.filter(|pinned| self.reading("cat-file").with(["-e", pinned.as_str()]).bytes().is_ok())
        {
            Some(pinned) => pinned,
            None => Fork::of(&self.repository, &ForkHints::default())?.commit,
        };
        if known != *commit {
            packs::write(self.reading("pack-objects"), commit, [&known], &Self::objects_in(&self.folder))?;
        }
        Ok(self.folder.write_json(PINNED, commit, Keep::AsCache)?)
    }

    /// Between two trees, by path and without sidecars.
    pub fn differences(&self, [before, after]: [&ObjectId; 2], within: &Path) -> Result<Vec<ChangedPath>, Error> {
        if before == after {
            return Ok(Vec::new());
        }
        let diff = || self.reading("diff-tree").with([before.as_str(), after.as_str()]);
        let all = differences(diff, &[self.repository.relative(within)], &self.repository.root)?;
        Ok(all.into_values().filter(|changed| !is_sidecar(&changed.path)).collect())
    }

    pub fn blobs(&self) -> Result<Blobs, Error> {
        Blobs::start(self.reading("cat-file"))
    }

    /// It does not see the repository's objects. Git would touch one that is there already, and leave it to be pruned.
    fn writing(&self, name: &'static str) -> Git {
        let mut git = self.repository.git(name);
        git.command.env("GIT_OBJECT_DIRECTORY", Self::objects_in(&self.folder));
        git.command.env_remove("GIT_ALTERNATE_OBJECT_DIRECTORIES");
        git
    }

    fn reading(&self, name: &'static str) -> Git {
        // In quotes, since a colon would end it.
        let mut quoted = vec![b'"'];
        for &byte in self.repository.objects.as_os_str().as_bytes() {
            quoted.extend(matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]));
        }
        quoted.push(b'"');
        let mut git = self.writing(name);
        git.command.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", std::ffi::OsString::from_vec(quoted));
        git
    }
}
