//! Ties between a note and the changes that an agent made for it in other files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mindle_library::{DocumentHandle, FileView};
use mindle_sidecar::Id;

/// Tells each file that was named in the `edits` of one of `view`'s notes. With no `note`, it does so for all of them.
///
/// `reach` gives the file at a path, if there is one that may be told. Returns those that were.
pub fn tie_other_files(
    view: &FileView,
    note: Option<Id>,
    reach: impl Fn(&Path) -> Option<DocumentHandle>,
) -> Vec<DocumentHandle> {
    let mut named = BTreeMap::<_, (DocumentHandle, Vec<[usize; 2]>)>::new();
    for (answer, place) in view.edits_elsewhere().filter(|(answer, _)| note.is_none_or(|id| id == answer.note)) {
        // An agent names a file from the top of its project, or from the note's own folder.
        let starts = mindle_git::root_of(&view.path).into_iter().chain(view.path.ancestors());
        if let Some(file) = starts.map(|start| start.join(&place.path)).find_map(|path: PathBuf| reach(&path)) {
            named.entry((answer.note, answer.at, file.id())).or_insert((file, Vec::new())).1.push(place.lines);
        }
    }
    let mut told = Vec::new();
    for ((id, at, _), (file, lines)) in named {
        if note.is_some() || file.view().comparison.file_of(id).is_none() {
            file.tie_lines(&lines, &view.path, id, at);
            told.push(file);
        }
    }
    told
}
