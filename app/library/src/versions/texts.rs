//! A folder of texts, each compressed, named by its hash, and checked against that when it is read.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use mindle_document::VersionId;
use mindle_storage::{DataFolder, Keep};

use crate::error::Error;

const SUFFIX: &str = ".gz";
/// Higher levels take several times as long for a tenth less.
const COMPRESSION: Compression = Compression::new(3);

pub struct TextStore(pub(crate) DataFolder);

impl TextStore {
    pub fn text(&self, id: VersionId) -> Result<String, Error> {
        let packed = match self.0.read(&file_name(id)) {
            Ok(Some(packed)) => packed,
            Err(unread) if unread.may_pass => return Err(Error::StoredFileUnreadable(unread)),
            Ok(None) | Err(_) => return Err(Error::UnknownVersion(id)),
        };
        let mut text = String::new();
        if GzDecoder::new(&packed[..]).read_to_string(&mut text).is_err() || VersionId::of(text.as_bytes()) != id {
            return Err(Error::DamagedVersion(id));
        }
        Ok(text)
    }

    /// `id` is the text's.
    pub fn store(&self, id: VersionId, text: &str, keep: Keep) -> Result<(), Error> {
        let mut encoder = GzEncoder::new(Vec::new(), COMPRESSION);
        let packed = encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish());
        Ok(self.0.write(&file_name(id), &packed.map_err(|cause| self.0.error(cause))?, keep)?)
    }

    pub fn ids(&self) -> Vec<VersionId> {
        self.0.names().iter().filter_map(|name| name.strip_suffix(SUFFIX)?.parse().ok()).collect()
    }

    pub fn keep_only(&self, is_needed: impl Fn(VersionId) -> bool) {
        for id in self.ids().into_iter().filter(|&id| !is_needed(id)) {
            self.0.discard(&file_name(id));
        }
    }

    pub(super) fn metadata(&self, id: VersionId) -> Option<std::fs::Metadata> {
        self.0.path().join(file_name(id)).metadata().ok()
    }
}

pub(super) fn file_name(id: VersionId) -> String {
    format!("{id}{SUFFIX}")
}
