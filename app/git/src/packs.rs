//! Copying a tree into a folder of Mindle's own, where git's pruning cannot reach it.

use std::fs::{self, File};
use std::path::Path;

use crate::command::Git;
use crate::error::Error;
use crate::repository::ObjectId;

/// The folder `objects` gets all of `tree` that is in none of the `known` trees. Each may be a commit.
pub fn write<'a>(
    pack_objects: Git,
    tree: &ObjectId,
    known: impl IntoIterator<Item = &'a ObjectId>,
    objects: &Path,
) -> Result<(), Error> {
    let mut revisions = format!("{}^{{tree}}\n", tree.as_str());
    for known in known {
        revisions += &format!("^{}^{{tree}}\n", known.as_str());
    }
    let packs = objects.join("pack");
    fs::create_dir_all(&packs)?;
    let options = ["--revs", "--quiet", "--window=0", "--compression=1", "--missing=allow-any"];
    pack_objects.with(options).with([packs.join("pack")]).reading(revisions.as_bytes())?.bytes()?;
    for file in packs.read_dir()? {
        File::open(file?.path())?.sync_all()?;
    }
    Ok(())
}
