//! The images of a Markdown page as a commit has them, since those on disk may be later ones.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Changes, ObjectKind};
use mindle_git::ChangeSet;
use percent_encoding::percent_decode_str;

const MAX_IMAGES: usize = 50;

/// By their targets, as they are written.
pub type PageImages = Arc<HashMap<String, Arc<[u8]>>>;

/// One that only the earlier text has is taken from the base.
pub fn of(set: &ChangeSet, page: &Path, changes: &Changes) -> PageImages {
    let mut images = HashMap::new();
    for (document, at_base) in [(&changes.after, false), (&changes.before, true)] {
        for object in document.objects(&(0..usize::MAX)) {
            if let ObjectKind::Image(image) = &object.kind
                && images.len() < MAX_IMAGES
                && !images.contains_key(&image.target)
                && !image.target.contains(':')
                && let Some(bytes) = set.contents_of(&path_of(&image.target, page, &set.repository.root), at_base)
            {
                images.insert(image.target.clone(), bytes.into());
            }
        }
    }
    Arc::new(images)
}

/// By its spelling alone, since the disk may no longer have its folders.
fn path_of(target: &str, page: &Path, root: &Path) -> PathBuf {
    let name = percent_decode_str(target.split(['#', '?']).next().unwrap_or_default()).decode_utf8_lossy();
    let mut path = page.with_file_name("");
    for part in Path::new(&*name).components() {
        match part {
            Component::RootDir => path = root.to_owned(),
            Component::ParentDir => drop(path.pop()),
            Component::Normal(name) => path.push(name),
            Component::CurDir | Component::Prefix(_) => {}
        }
    }
    path
}
