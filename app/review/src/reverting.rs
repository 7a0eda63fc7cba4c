//! What it takes to put a whole file back as it was.

use mindle_document::VersionId;
use mindle_git::Kind;
use mindle_library::{FileKind, FileSwap, WholeFile};

use crate::entry::{Entry, Place, Reader, Status};
use crate::error::Error;
use crate::listing::Listing;
use crate::record::RevertedFile;

/// It starts from the disk, and is refused unless that holds the entry's later side, which is what was shown.
fn swap_for(entry: &Entry) -> Result<FileSwap, Error> {
    if entry.problem.is_some() || entry.before.iter().chain(&entry.after).any(|side| side.kind == Kind::Submodule) {
        return Err(Error::NotRevertible("Mindle has not shown what this holds, so it does not revert it. Use git."));
    }
    let old_path = entry.old_path().unwrap_or(&entry.path);
    let to = match &entry.before {
        None if entry.status == Status::Added => None,
        None => return Err(Error::NotRevertible("There is no earlier version of this file to go back to.")),
        Some(side) => {
            let bytes = match &side.place {
                Place::Git(set, id) if side.kind != Kind::Symlink => set.checked_out(id, old_path)?,
                _ => Reader::default().read(&entry.before)?,
            };
            let kind = match side.kind {
                Kind::Symlink => FileKind::Symlink,
                Kind::Executable => FileKind::Executable,
                Kind::File | Kind::Submodule => FileKind::Plain,
            };
            Some(WholeFile::new(old_path, kind, bytes))
        }
    };
    let from = WholeFile::read(&entry.path)?;
    if let Some(file) = &from
        && !is_later_side(entry, file)?
    {
        return Err(mindle_library::Error::NotShown { path: entry.path.clone() }.into());
    }
    Ok(FileSwap { from, to })
}

pub fn with_record(entry: &Entry, turn: Option<u64>) -> Result<(FileSwap, RevertedFile), Error> {
    let path = entry.path.to_string_lossy().into_owned().into();
    Ok((swap_for(entry)?, RevertedFile { path, status: entry.status.name().to_owned(), turn }))
}

/// What writes the later side of a preview, whose earlier side the disk must still have. Removals make room, so they come first.
pub fn of_preview(listing: &Listing) -> Result<Vec<(FileSwap, RevertedFile)>, Error> {
    let Some((set, turn)) = listing.git.as_ref().zip(listing.turn.as_ref()).filter(|_| listing.is_preview()) else {
        return Err(Error::NotRevertible("Choose a turn to take back first."));
    };
    if !turn.conflicts.is_empty() {
        return Err(Error::NotRevertible("Later work conflicts with taking this turn back, so nothing was written."));
    }
    let swaps = set.paths.iter().map(|changed| with_record(&Entry::of_git(set, &changed.reversed()), Some(turn.id)));
    let mut swaps = swaps.collect::<Result<Vec<_>, _>>()?;
    swaps.sort_by_key(|(swap, _)| swap.to.is_some());
    Ok(swaps)
}

/// git lists an ignored file as deleted once it is no longer tracked, and never looks at one that is assumed unchanged.
fn is_later_side(entry: &Entry, file: &WholeFile) -> Result<bool, Error> {
    let Some(side) = &entry.after else { return Ok(false) };
    let Place::Git(set, id) = &side.place else { return Ok(VersionId::of(&file.bytes).to_string() == side.id) };
    Ok(Reader::default().read(&entry.after)? == file.bytes || {
        set.refuse_filtered(&[&entry.path])?;
        set.stores_as(&file.bytes, &entry.path, id)?
    })
}
