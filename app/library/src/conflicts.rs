//! The second sidecar that iCloud, Dropbox, OneDrive or Syncthing leaves when two machines have changed it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::VersionId;
use mindle_sidecar::{Sidecar, Store, document_of, path_beside};
use mindle_storage::{DataFolder, Error, Keep};

/// The contents of those whose notes were taken or declined. The copies are the person's, and stay.
const SETTLED: &str = "settled-conflicts.json";

#[derive(Clone, PartialEq)]
pub struct ConflictCopy {
    pub path: PathBuf,
    pub sidecar: Arc<Sidecar>,
}

impl ConflictCopy {
    /// Each service puts its own mark before the extension, as in `.plan.md.mindle 2.json`.
    pub fn find(data: &DataFolder, document: &Path) -> Vec<Self> {
        let own = path_beside(document);
        let stem = own.file_stem().unwrap_or_default().as_encoded_bytes();
        let mut copies = Vec::new();
        for entry in own.with_file_name("").read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            if !name.as_encoded_bytes().starts_with(stem) || !name.as_encoded_bytes().ends_with(b".json") {
                continue;
            }
            let path = entry.path();
            if document_of(&path).is_none()
                && !path.is_symlink()
                && let Ok(sidecar) = Store::at(path.clone()).load()
            {
                copies.push(Self { path, sidecar: Arc::new(sidecar) });
            }
        }
        copies.retain(|copy| !settled(data).contains(&copy.content()));
        copies.sort_by(|one, other| one.path.cmp(&other.path));
        copies
    }

    pub fn settle(&self, data: &DataFolder) -> Result<(), Error> {
        let mut contents = settled(data);
        contents.push(self.content());
        data.write_json(SETTLED, &contents, Keep::AsCache)
    }

    fn content(&self) -> VersionId {
        VersionId::of(&self.sidecar.to_bytes())
    }
}

fn settled(data: &DataFolder) -> Vec<VersionId> {
    data.read_cache(SETTLED).unwrap_or_default()
}
