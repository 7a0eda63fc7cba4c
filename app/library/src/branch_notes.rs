//! Notes on code belong to the branch that they were written on. A sidecar beside a file travels with that file instead.

use std::collections::HashSet;
use std::path::Path;

use mindle_git::Branch;
use mindle_sidecar::{Annotation, Extras, Id, Sidecar, Store};
use mindle_storage::DataFolder;

use crate::error::Error;
use crate::reviewed_paths;

/// Of the notes that the data folder has for `path`, those of other branches than the one that is checked out there.
pub fn of_other_branches(path: &Path, sidecar: &Sidecar) -> HashSet<Id> {
    if sidecar.annotations.iter().all(|note| note.unknown.branch().is_none()) {
        return HashSet::new();
    }
    // If git cannot tell, or there is no repository any more, no note is hidden.
    let Some(branch) = mindle_git::root_of(path).and_then(|root| Branch::at(root).ok()) else { return HashSet::new() };
    sidecar.annotations.iter().filter(|note| !is_on(note, branch.as_ref())).map(|note| note.id).collect()
}

/// One that names no branch is on all. A branch that was made from the note's since then has the code that it is about.
fn is_on(note: &Annotation, branch: Option<&Branch>) -> bool {
    let Some(name) = note.unknown.branch() else { return true };
    let Some(branch) = branch else { return false };
    let written = note.unknown.imported_at().unwrap_or(note.created_at).utc().timestamp();
    let born = branch.birth.as_ref().map(|(at, _)| *at);
    if branch.has_had_name(name) {
        // Otherwise the name has been used again.
        return born.is_none_or(|born| born <= written);
    }
    branch.made_from.as_deref() == Some(name) && born.is_some_and(|born| written <= born)
}

/// Moves the notes of what is checked out at `to` from the same file in another worktree.
pub fn take_to_worktree(data: &DataFolder, from: &Path, to: &Path) -> Result<(), Error> {
    let Ok(Some(branch)) = Branch::at(to) else { return Ok(()) };
    let source = Store::at(data.kept_notes(from));
    let mut moving = source.load()?;
    moving.annotations.retain(|note| note.unknown.branch().is_some() && is_on(note, Some(&branch)));
    if moving.annotations.is_empty() {
        return Ok(());
    }
    let destination = match data.notes_of(to, &data.home_of_notes(to)) {
        there if there.path().exists() => there,
        _ => Store::at(data.kept_notes(to)),
    };
    data.make_room_for(destination.path())?;
    reviewed_paths::add(data, to)?;
    destination.update(|sidecar| {
        crate::recovery::restore(&moving, sidecar);
        Ok::<_, Error>(())
    })?;
    source.update(|sidecar| {
        sidecar.annotations.retain(|note| moving.annotation(note.id).is_none());
        Ok::<_, Error>(())
    })?;
    // They have not gone missing there.
    Ok(crate::recovery::save_seen(&data.of_document(from), &source.load()?)?)
}
