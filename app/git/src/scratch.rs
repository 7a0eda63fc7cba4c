//! Objects and indexes of our own, in a private folder, beside those of a repository.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_files::Stamp;
use mindle_storage::{DataFolder, ScratchFolder};
use parking_lot::Mutex;
use tempfile::TempDir;

use crate::changed_path::{Conflict, Side};
use crate::command::Git;
use crate::error::Error;
use crate::repository::{ObjectId, Repository};

/// Each save of a file leaves an object behind. After this many bytes of them, a fresh folder is cheaper.
const MAX_LEFT_BEHIND: u64 = 256 << 20;

/// One serves many listings, so that a file is hashed only when it has changed.
pub struct Scratch {
    folder: ScratchFolder,
    /// The other folders of objects that git reads.
    alternates: BTreeSet<PathBuf>,
    files: Mutex<Files>,
    /// The last that was made, with the tree that it is from and the base that it was carried onto.
    pub carried: Mutex<Option<([ObjectId; 2], Carried)>>,
}

#[derive(Default)]
struct Files {
    /// By path from the repository's root. The side is known once the stamp can be trusted.
    hashed: HashMap<PathBuf, (Stamp, Option<Side>)>,
    left_behind: u64,
}

/// An earlier state of a branch's work, on a later base.
#[derive(Clone)]
pub struct Carried {
    pub tree: ObjectId,
    pub conflicts: Arc<std::collections::BTreeMap<PathBuf, Conflict>>,
}

/// It is removed when it is dropped.
pub struct Index {
    scratch: Arc<Scratch>,
    folder: TempDir,
}

impl Scratch {
    /// It is `earlier`, if that will do.
    pub fn reading(
        data: &DataFolder,
        repository: &Repository,
        kept: &[PathBuf],
        earlier: Option<&Arc<Self>>,
    ) -> Result<Arc<Self>, Error> {
        let alternates: BTreeSet<_> =
            kept.iter().filter(|folder| folder.is_dir()).chain([&repository.objects]).cloned().collect();
        if let Some(earlier) = earlier
            && earlier.alternates == alternates
            && earlier.files.lock().left_behind < MAX_LEFT_BEHIND
        {
            return Ok(earlier.clone());
        }
        let folder = ScratchFolder::new(data)?;
        for name in ["objects/info", "objects/pack"] {
            fs::create_dir_all(folder.path().join(name))?;
        }
        let lines: Vec<_> = alternates.iter().map(|folder| folder.as_os_str().as_bytes()).collect();
        fs::write(folder.path().join("objects/info/alternates"), lines.join(&b'\n'))?;
        Ok(Arc::new(Self { folder, alternates, files: Mutex::default(), carried: Mutex::default() }))
    }

    pub fn git(&self, repository: &Repository, name: &'static str) -> Git {
        let mut git = repository.git(name);
        git.command.env("GIT_OBJECT_DIRECTORY", self.folder.path().join("objects"));
        git
    }

    pub fn temporary_folder(&self) -> io::Result<TempDir> {
        tempfile::tempdir_in(self.folder.path())
    }

    /// What a file came to when it last had that stamp.
    pub fn side_of(&self, path: &Path, stamp: Stamp) -> Option<Side> {
        self.files.lock().hashed.get(path).filter(|(known, _)| *known == stamp)?.1.clone()
    }

    pub fn remember(&self, path: &Path, stamp: Stamp, side: &Side) {
        let mut files = self.files.lock();
        let earlier = files.hashed.insert(path.to_owned(), (stamp, stamp.is_settled.then(|| side.clone())));
        files.left_behind += earlier.filter(|(old, _)| old.changed != stamp.changed).map_or(0, |(old, _)| old.length);
    }
}

impl Index {
    pub fn empty(scratch: &Arc<Scratch>) -> Result<Self, Error> {
        Ok(Self { folder: scratch.temporary_folder()?, scratch: scratch.clone() })
    }

    pub fn of_tree(scratch: &Arc<Scratch>, repository: &Repository, tree: &ObjectId) -> Result<Self, Error> {
        let index = Self::empty(scratch)?;
        index.git(repository, "read-tree").with([tree.as_str()]).bytes()?;
        Ok(index)
    }

    /// A copy of the repository's own.
    pub fn staged(scratch: &Arc<Scratch>, repository: &Repository) -> Result<Self, Error> {
        let index = Self::empty(scratch)?;
        if repository.index().exists() {
            let mut original = File::open(repository.index())?;
            let mut copy = File::create(index.file())?;
            io::copy(&mut original, &mut copy)?;
            // By the index's time, git knows which files it cannot tell apart by theirs.
            copy.set_modified(original.metadata()?.modified()?)?;
        }
        Ok(index)
    }

    pub fn git(&self, repository: &Repository, name: &'static str) -> Git {
        let mut git = self.scratch.git(repository, name);
        git.command.env("GIT_INDEX_FILE", self.file());
        git
    }

    /// Each path is from the repository's root, and one with no side is taken out.
    pub fn set(&self, repository: &Repository, entries: &[(&Path, Option<&Side>)]) -> Result<(), Error> {
        self.set_with(self.git(repository, "update-index"), repository, entries)
    }

    /// Through an `update-index` that is given.
    pub fn set_with(
        &self,
        mut update: Git,
        repository: &Repository,
        entries: &[(&Path, Option<&Side>)],
    ) -> Result<(), Error> {
        if entries.is_empty() {
            return Ok(());
        }
        // git wants an id even for what is taken out, and any will do.
        let any_id = match entries.iter().find_map(|(_, side)| *side) {
            Some(side) => side.id.clone(),
            None => repository.empty_tree()?,
        };
        let mut lines = Vec::new();
        for (path, side) in entries {
            let (mode, id) = side.map_or(("0", &any_id), |side| (side.kind.mode(), &side.id));
            lines.extend(
                [mode.as_bytes(), b" ", id.as_str().as_bytes(), b"\t", path.as_os_str().as_bytes(), b"\0"].concat(),
            );
        }
        update.command.env("GIT_INDEX_FILE", self.file());
        update.with(["-z", "--index-info"]).reading(&lines)?.bytes().map(drop)
    }

    pub fn write_tree(&self, repository: &Repository) -> Result<ObjectId, Error> {
        Ok(ObjectId(self.git(repository, "write-tree").with(["--missing-ok"]).text()?))
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("index")
    }
}
