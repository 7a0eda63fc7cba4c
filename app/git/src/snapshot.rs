//! The working tree as git would stage it, in an index and objects of our own.
//!
//! That is how renames are found among files that were never staged.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use mindle_sidecar::document_of;
use mindle_storage::{DataFolder, ScratchFolder};

use crate::blobs::MAX_BLOB_BYTES;
use crate::command::Git;
use crate::error::Error;
use crate::repository::{ObjectId, Repository};

pub struct Snapshot {
    scratch: ScratchFolder,
    /// The paths that have changed and could not be taken, from the repository's root.
    pub left_out: BTreeMap<PathBuf, LeftOut>,
}

pub struct LeftOut {
    pub is_untracked: bool,
    pub reason: String,
}

impl Snapshot {
    pub fn of_index(repository: &Repository, data: &DataFolder) -> Result<Self, Error> {
        let snapshot = Self { scratch: ScratchFolder::new(data)?, left_out: BTreeMap::new() };
        snapshot.start_from(repository)?;
        Ok(snapshot)
    }

    /// Outside the files and folders that it is `within`, it has what is staged.
    pub fn take(repository: &Repository, data: &DataFolder, within: &[&Path]) -> Result<Self, Error> {
        let mut snapshot = Self::of_index(repository, data)?;

        // Unlike `git diff`, this leaves the index as it is.
        let options = ["--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"];
        let status = repository.git("status").with(options).with(["--no-ahead-behind", "--"]).with(within).bytes()?;
        let mut names = Vec::new();
        for dirty in status.split(|&byte| byte == 0).filter_map(Dirty::parse) {
            if let Some(reason) = dirty.obstacle(&repository.root) {
                let path = dirty.path.components().collect();
                snapshot.left_out.insert(path, LeftOut { is_untracked: dirty.is_untracked, reason });
            } else if document_of(dirty.path).is_none() {
                names.push(dirty.path);
            }
        }
        let update = snapshot.git(repository, "update-index").fed(names)?;
        update.with(["--add", "--remove", "--replace", "-z", "--stdin"]).bytes()?;
        Ok(snapshot)
    }

    /// Makes a tree of it, and copies into `objects` what the repository lacks of that.
    pub fn keep(&self, repository: &Repository, objects: &Path) -> Result<ObjectId, Error> {
        let tree = self.git(repository, "write-tree").with(["--missing-ok"]).bytes()?;
        for group in self.scratch.path().join("objects").read_dir()? {
            let group = group?;
            if group.file_name() == "info" {
                continue;
            }
            let destination = objects.join(group.file_name());
            fs::create_dir_all(&destination)?;
            for object in group.path().read_dir()? {
                let object = object?;
                let copy = destination.join(object.file_name());
                if !copy.exists() {
                    fs::copy(object.path(), copy)?;
                }
            }
        }
        Ok(ObjectId(String::from_utf8_lossy(&tree).trim_end().to_owned()))
    }

    fn start_from(&self, repository: &Repository) -> io::Result<()> {
        let info = self.scratch.path().join("objects/info");
        fs::create_dir_all(&info)?;
        fs::write(info.join("alternates"), repository.objects.as_os_str().as_bytes())?;
        if !repository.index().exists() {
            return Ok(());
        }
        let mut index = File::open(repository.index())?;
        let mut copy = File::create(self.scratch.path().join("index"))?;
        io::copy(&mut index, &mut copy)?;
        // By the index's time, git knows which files it cannot tell apart by theirs.
        copy.set_modified(index.metadata()?.modified()?)
    }

    pub fn git(&self, repository: &Repository, name: &'static str) -> Git {
        let mut git = repository.git(name);
        git.command.env("GIT_INDEX_FILE", self.scratch.path().join("index"));
        git.command.env("GIT_OBJECT_DIRECTORY", self.scratch.path().join("objects"));
        git
    }
}

/// A path at which the working tree differs from the index.
struct Dirty<'a> {
    path: &'a Path,
    is_untracked: bool,
    is_submodule_with_edits: bool,
}

impl<'a> Dirty<'a> {
    fn parse(record: &'a [u8]) -> Option<Self> {
        let field_count = match record.first()? {
            b'?' => 2,
            b'1' => 9,
            b'u' => 11,
            _ => return None,
        };
        let fields: Vec<_> = record.splitn(field_count, |&byte| byte == b' ').collect();
        let path = Path::new(OsStr::from_bytes(fields.last()?));
        match fields[..] {
            [_, _] => Some(Self { path, is_untracked: true, is_submodule_with_edits: false }),
            [_, [_, b'.'], ..] => None,
            [_, _, submodule, ..] => {
                let is_submodule_with_edits = matches!(submodule, [b'S', _, b'M', _] | [b'S', _, _, b'U']);
                Some(Self { path, is_untracked: false, is_submodule_with_edits })
            }
            _ => None,
        }
    }

    /// What would make git give up on all the files, or take very long.
    fn obstacle(&self, root: &Path) -> Option<String> {
        let path = root.join(self.path);
        let metadata = path.symlink_metadata().ok()?;
        if self.is_submodule_with_edits {
            return Some(
                "This submodule has changes that are not committed. Review its folder to see them.".to_owned(),
            );
        } else if metadata.is_dir() {
            return self.is_untracked.then(|| "It is a repository of its own. Review its folder to see it.".to_owned());
        } else if metadata.is_symlink() {
            return None;
        } else if !metadata.is_file() {
            return Some("It is no longer an ordinary file.".to_owned());
        } else if metadata.len() > MAX_BLOB_BYTES {
            return Some(Error::TooLarge.to_string());
        }
        File::open(path).err().map(|cause| format!("It cannot be read: {cause}."))
    }
}
