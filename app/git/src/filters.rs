//! Files that git stores in another form than they have on disk, as LFS and git-crypt do.
//!
//! A filter is a program, which may write and fetch, so none is run.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_storage::DataFolder;

use crate::attributes::values_of;
use crate::command::path_from;
use crate::error::Error;
use crate::repository::{ObjectId, Repository};
use crate::scratch::{Index, Scratch};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
const MAX_POINTER_BYTES: usize = 1024;
/// The lines that `git ls-files --debug` has after each name.
const DEBUG_LINES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    Lfs,
    Other,
}

pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.len() < MAX_POINTER_BYTES && bytes.starts_with(LFS_POINTER)
}

/// Fails if one of `paths` has a filter now, or had one in `base`.
pub fn refuse_filtered(
    repository: &Repository,
    scratch: &Arc<Scratch>,
    base: &ObjectId,
    paths: &[&Path],
) -> Result<(), Error> {
    // Before git 2.40, the attributes of a commit can be asked only of an index.
    let in_base = Index::of_tree(scratch, repository, base)?;
    for check in [repository.git("check-attr"), in_base.git(repository, "check-attr").with(["--cached"])] {
        let [filtered] = values_of(check, repository, ["filter"], paths.iter().copied())?;
        if let Some(path) = filtered.into_keys().next() {
            return Err(Error::Filtered(path));
        }
    }
    Ok(())
}

/// git compares the contents of a file that is as young as its index, and with no filter those differ. Its time tells better.
///
/// The paths are from the repository's root.
pub fn untouched_among_filtered(repository: &Repository, changed: Vec<&Path>) -> Result<HashSet<PathBuf>, Error> {
    let mut untouched = HashSet::new();
    if changed.is_empty() {
        return Ok(untouched);
    }
    let [filtered] = values_of(repository.git("check-attr"), repository, ["filter"], changed)?;
    for some in filtered.keys().collect::<Vec<_>>().chunks(500) {
        let names = some.iter().map(|path| repository.relative(path));
        let output = repository.git("ls-files").with(["-z", "--debug", "--"]).with(names).bytes()?;
        let mut records = output.split(|&byte| byte == 0);
        let mut name = records.next().unwrap_or_default();
        for record in records {
            let next = record.splitn(DEBUG_LINES + 1, |&byte| byte == b'\n').last().unwrap_or_default();
            let facts = String::from_utf8_lossy(&record[..record.len() - next.len()]);
            let is_as_staged = repository.root.join(path_from(name)).symlink_metadata().is_ok_and(|file| {
                facts.contains(&format!("ctime: {}:{}\n", file.ctime(), file.ctime_nsec()))
                    && facts.contains(&format!("size: {}\t", file.len()))
            });
            untouched.extend(is_as_staged.then(|| path_from(name).to_owned()));
            name = next;
        }
    }
    Ok(untouched)
}

impl Repository {
    /// Fails if what the commit holds of a file may not be its contents.
    pub fn refuse_filtered(&self, data: &DataFolder, commit: &ObjectId, file: &Path) -> Result<(), Error> {
        refuse_filtered(self, &Scratch::reading(data, self, &[], None)?, commit, &[file])
    }

    /// Where LFS has the contents that a pointer stands for, if it has fetched them.
    pub fn lfs_object(&self, pointer: &[u8]) -> Option<PathBuf> {
        let line = str::from_utf8(pointer).ok()?.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
        let id = ObjectId::parse(line)?.0;
        let file = self.objects.with_file_name("lfs").join("objects").join(id.get(..2)?).join(id.get(2..4)?).join(&id);
        file.symlink_metadata().is_ok_and(|file| file.is_file()).then_some(file)
    }
}
