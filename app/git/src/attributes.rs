//! What `.gitattributes` says of files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::command::{Git, path_from};
use crate::error::Error;
use crate::repository::Repository;

/// For each attribute, those of `paths` for which it is set, or has any value but `false`, with that value.
pub fn values_of<'a, const COUNT: usize>(
    check_attr: Git,
    repository: &Repository,
    attributes: [&str; COUNT],
    paths: impl IntoIterator<Item = &'a Path>,
) -> Result<[HashMap<PathBuf, String>; COUNT], Error> {
    let names = paths.into_iter().map(|path| repository.relative(path));
    let output = check_attr.with(["-z", "--stdin"]).with(attributes).fed(names)?.bytes()?;
    let fields: Vec<_> = output.split(|&byte| byte == 0).collect();
    let is_set = |[_, _, value]: &&[&[u8]; 3]| !matches!(*value, b"unspecified" | b"unset" | b"false");
    Ok(attributes.map(|attribute| {
        let own = fields.as_chunks().0.iter().filter(is_set).filter(|[_, name, _]| *name == attribute.as_bytes());
        own.map(|[path, _, value]| (repository.root.join(path_from(path)), String::from_utf8_lossy(value).into_owned()))
            .collect()
    }))
}
