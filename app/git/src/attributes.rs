//! What `.gitattributes` says of files.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::command::Git;
use crate::error::Error;
use crate::repository::Repository;

/// Those of `paths` for which the attribute is set, or has any value but `false`.
pub fn paths_with<'a>(
    check_attr: Git,
    repository: &Repository,
    attribute: &str,
    paths: impl IntoIterator<Item = &'a Path>,
) -> Result<HashSet<PathBuf>, Error> {
    let names = paths.into_iter().map(|path| path.strip_prefix(&repository.root).unwrap_or(path));
    let output = check_attr.with(["-z", "--stdin", attribute]).fed(names)?.bytes()?;
    let fields: Vec<_> = output.split(|&byte| byte == 0).collect();
    let mut found = HashSet::new();
    for [name, _, value] in fields.as_chunks().0 {
        if !matches!(*value, b"unspecified" | b"unset" | b"false") {
            found.insert(repository.root.join(OsStr::from_bytes(name)));
        }
    }
    Ok(found)
}
