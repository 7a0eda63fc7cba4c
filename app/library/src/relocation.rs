//! Taking a document's notes, drafts and versions along when its file gets another path.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_sidecar::Store;
use mindle_storage::log::variant_of;

use crate::error::Error;
use crate::events::Event;
use crate::identity;
use crate::loaded::LoadedDocument;
use crate::notes_file::NotesFile;
use crate::registry::Registry;
use crate::reviewed_paths;

/// Catches up with a followed file, also if it has been renamed or its symlink now leads elsewhere.
pub fn catch_up(loaded: &Registry, document: &Arc<LoadedDocument>) {
    let view = document.refresh();
    let link = document.link.lock().clone();
    if let Some(link) = link
        && link.canonicalize().is_ok_and(|target| target != view.path)
    {
        loaded.services.send(Event::Superseded { document: document.id, by: &link });
        return;
    }
    let Some(path) = document.state().file.renamed_to() else { return };
    // If that fails the tab stays, saying that its file is missing.
    if let Err(error) = follow_rename(loaded, document, &view.path, path) {
        tracing::warn!(document = %document.id, error = variant_of(&error), "a rename was not followed");
    }
}

fn follow_rename(loaded: &Registry, document: &Arc<LoadedDocument>, from: &Path, to: PathBuf) -> Result<(), Error> {
    let data = &loaded.services.data;
    let _lock = document.write_lock.lock();
    let (store, mode, is_kept) = {
        let state = document.state();
        (state.notes_file.store.clone(), state.file.mode(), state.notes_file.is_kept_in_data_folder())
    };
    let destination =
        if is_kept { Store::at(data.kept_notes(&to)) } else { data.notes_of(&to, &data.home_of_notes(&to)) };
    data.make_room_for(destination.path())?;
    // Through a linked folder, the old path may lead to the very sidecar that is at the new one.
    if store.path().canonicalize().ok() != destination.path().canonicalize().ok() {
        store.move_to(&destination.as_private_as(mode))?;
    }
    if loaded.get(&to).is_some_and(|other| other.is_followed()) {
        loaded.services.send(Event::Renamed { from, to: &to });
        loaded.services.send(Event::Superseded { document: document.id, by: &to });
        return Ok(());
    }

    let mut history_store = document.history_store();
    let folder = data.of_document(&to);
    folder.take_from(&data.of_document(from))?;
    history_store.move_to(&folder);
    loaded.rekey(document, from, &to);
    {
        let mut state = document.state();
        let notes = state.notes_file.notes.clone();
        state.notes_file = NotesFile::unread(data, &to);
        state.notes_file.notes = notes;
        state.file.move_to(to.clone());
        state.is_view_stale = true;
    }
    drop(history_store);
    loaded.services.send(Event::Renamed { from, to: &to });
    document.refresh();
    loaded.services.rewatch();
    Ok(())
}

pub fn take_along(loaded: &Registry, from: &Path, to: &Path) -> Result<(), Error> {
    if loaded.get(from).is_some_and(|document| document.is_followed()) {
        return Ok(());
    }
    let data = &loaded.services.data;
    let store = data.notes_of(from, &data.home_of_notes(from));
    let destination = match data.notes_of(to, &data.home_of_notes(to)) {
        there if there.path().exists() || store.path() != data.kept_notes(from) => there,
        _ => Store::at(data.kept_notes(to)),
    };
    data.make_room_for(destination.path())?;
    if let Some(document) = loaded.get(from) {
        document.save_all()?;
        loaded.remove(from);
    }
    let mode = to.metadata().map_or(0o600, |metadata| metadata.mode());
    store.move_to(&destination.as_private_as(mode))?;
    reviewed_paths::add(data, to)?;
    if !data.of_document(to).child(crate::versions::FOLDER).path().exists() {
        data.of_document(to).take_from(&data.of_document(from))?;
    }
    loaded.services.send(Event::Renamed { from, to });
    Ok(())
}

/// Gives a file that was renamed while it was closed what the data folder has under its old path.
///
/// Its sidecar lies in the person's own folder, so that is only offered.
pub fn adopt_earlier(loaded: &Registry, path: &Path) -> Result<(), Error> {
    let data = &loaded.services.data;
    let Some(earlier) = identity::earlier_path(data, path) else { return Ok(()) };
    let has_own_history = data.of_document(path).path().exists();
    if has_own_history || loaded.get(&earlier).is_some() {
        return Ok(());
    }
    data.of_document(path).take_from(&data.of_document(&earlier))?;
    loaded.services.send(Event::Renamed { from: &earlier, to: path });
    Ok(())
}
