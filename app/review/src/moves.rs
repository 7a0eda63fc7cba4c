//! Keeping a review whole when its project's folder is moved, or its branch is checked out in another worktree.

use std::path::{Path, PathBuf};

use mindle_git::{root_of, shared_folder_of};
use mindle_library::Library;

use crate::error::Error;
use crate::record::Record;
use crate::subject::{reviews_at, reviews_of};
use crate::viewed::name_of_texts;

/// The folders under a project that have been reviewed, from its top. Stored with the project's own review.
const INNER: &str = "inner-folders.json";

fn top_of(path: &Path) -> &Path {
    root_of(path).unwrap_or(path)
}

/// `folder` is being reviewed, so its project is to be known again.
pub fn remember(library: &Library, folder: &Path) -> Result<(), Error> {
    let top = top_of(folder);
    library.remember_folder(top)?;
    let Some(inner) = folder.strip_prefix(top).ok().and_then(Path::to_str).filter(|inner| !inner.is_empty()) else {
        return Ok(());
    };
    let of_top = reviews_of(&library.data, top);
    let mut known: Vec<String> = of_top.read_cache(INNER).unwrap_or_default();
    if !known.iter().any(|known| known == inner) {
        known.push(inner.to_owned());
        of_top.write_json(INNER, &known, mindle_storage::Keep::AsCache)?;
    }
    Ok(())
}

/// If the reviewed project around a real path has been moved, all that is stored of it follows.
pub fn follow_move(library: &Library, path: &Path) -> Result<(), Error> {
    let top = top_of(path);
    let Some(earlier) = top.is_dir().then(|| library.earlier_path_of(top)).flatten() else { return Ok(()) };
    // A linked worktree's reviews go by its repository, which has stayed.
    let old_place = match shared_folder_of(top) {
        Some(shared) => shared.strip_prefix(top).ok().map(|inside| earlier.join(inside)),
        None => Some(earlier.clone()),
    };
    if let Some(old_place) = old_place {
        shared_folder_of(top).map_or(Ok(()), |shared| mindle_turns::follow_move(&library.data, &old_place, &shared))?;
        let inner: Vec<PathBuf> = reviews_at(&library.data, &old_place).read_cache(INNER).unwrap_or_default();
        for inner in inner.into_iter().chain([PathBuf::new()]) {
            reviews_of(&library.data, &top.join(&inner))
                .take_from(&reviews_at(&library.data, &old_place.join(inner)))?;
        }
    }
    Ok(library.follow_folder(&earlier, top)?)
}

/// Brings a record's notes on code and its viewed texts to `folder`, from the worktree that it was last open in.
pub fn bring_to(library: &Library, record: &mut Record, folder: &Path) -> Result<(), Error> {
    if let Some(earlier) = record.folder.as_ref().filter(|earlier| *earlier != folder) {
        for path in record.noted.iter().chain(record.marks.keys()).map(PathBuf::as_path).chain([folder]) {
            let from: PathBuf = earlier.join(path.strip_prefix(folder).unwrap_or(path)).components().collect();
            library.take_to_worktree(&from, path, &name_of_texts(record.id))?;
        }
    }
    record.folder = folder.to_str().map(PathBuf::from);
    Ok(())
}
