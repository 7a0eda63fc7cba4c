//! A viewed mark: what a file held when the person viewed it, or as much of that as they have kept.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use mindle_document::{Changes, Decoded, Document, Form};
use mindle_sidecar::Timestamp;
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::listing::Ends;
use crate::record::folder_of;

const MARK: &str = "viewed.json";
const TEXTS: &str = "viewed-texts.json.gz";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// As [`crate::Entry::content`]. `None` if only some changes were kept.
    pub content: Option<String>,
    pub ends: Ends,
    pub at: Timestamp,
}

/// A mark with its texts: the one that the file was compared with, and the one that was viewed.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredMark {
    pub mark: Mark,
    pub sources: Option<[String; 2]>,
}

impl Mark {
    /// A damaged one is as none, which hides nothing.
    pub fn load(data: &DataFolder, path: &Path) -> Option<Self> {
        folder_of(data, path).read_cache(MARK)
    }

    pub fn with_texts(&self, data: &DataFolder, path: &Path) -> StoredMark {
        let packed = folder_of(data, path).read(TEXTS).ok().flatten().unwrap_or_default();
        let stored = serde_json::from_reader::<_, StoredMark>(std::io::BufReader::new(GzDecoder::new(&packed[..])));
        let sources = stored.ok().filter(|stored| stored.mark == *self).and_then(|stored| stored.sources);
        StoredMark { mark: self.clone(), sources }
    }
}

pub fn store(data: &DataFolder, path: &Path, stored: Option<&StoredMark>) -> Result<(), Error> {
    let folder = folder_of(data, path);
    let Some(stored) = stored else {
        folder.remove(MARK)?;
        return Ok(folder.remove(TEXTS)?);
    };
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    let json = serde_json::to_vec(stored).map_err(|cause| folder.error(cause.into()))?;
    let packed = encoder.write_all(&json).and_then(|()| encoder.finish()).map_err(|cause| folder.error(cause))?;
    folder.write(TEXTS, &packed, Keep::AsCache)?;
    Ok(folder.write_json(MARK, &stored.mark, Keep::Durably)?)
}

impl StoredMark {
    /// The text from which all that differs is new to the person, and whether it has taken in changes of the base.
    ///
    /// After a rebase the file has what the new base brought, which is none of this set's doing.
    pub fn text_on(self, base: &str, ends: &Ends) -> Option<(String, bool)> {
        let [old_base, viewed] = self.sources?;
        if old_base == base || viewed == base || self.mark.ends != *ends || *ends == Ends::since_verdict() {
            return Some((viewed, false));
        }
        let [old_base, base] = [old_base.into(), base.into()].map(|text| {
            Arc::new(Document::from_decoded(Form::Code { language: String::new() }, Decoded { text, is_lossy: false }))
        });
        let merged = Changes::new(old_base, base).merge(&viewed);
        Some(if merged.conflicts.is_empty() { (merged.text, true) } else { (viewed, false) })
    }
}
