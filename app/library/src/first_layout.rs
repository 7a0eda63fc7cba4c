//! The data folder's first layout, where the accepted text and the pins' texts were plain copies.
//!
//! They are read where there is nothing newer, and removed once they have been stored as versions.

use std::sync::Arc;

use mindle_document::Document;
use mindle_notes::PinRecord;
use mindle_sidecar::fingerprint;
use mindle_storage::{Damaged, DataFolder, Error};

use crate::baseline::version_with;
use crate::stored_pins;

const BASELINE: &str = "baseline.txt";
const PINS: &str = "pins.json";
const TEXT_SUFFIX: &str = ".text";

/// It was never synced and has no checksum. A power cut leaves such a file empty, or full of zeros.
pub fn accepted(data: &DataFolder, current: &Arc<Document>) -> Result<Option<Arc<Document>>, Damaged> {
    let Some(bytes) = data.read(BASELINE)? else { return Ok(None) };
    let source = String::from_utf8(bytes).map_err(|error| data.damaged(BASELINE, error))?;
    if source.contains('\0') || (source.is_empty() && !current.source().is_empty()) {
        return Err(data.damaged(BASELINE, "it has lost its text"));
    }
    Ok(Some(version_with(current, source)))
}

pub fn pins(data: &DataFolder, current: &Arc<Document>) -> Vec<PinRecord> {
    let text_of = |print: u64| {
        if fingerprint(current.source().as_bytes()) == print {
            return Some(current.clone());
        }
        let source = data.read(&format!("{print:016x}{TEXT_SUFFIX}")).ok()??;
        if fingerprint(&source) != print {
            return None;
        }
        Some(version_with(current, String::from_utf8(source).ok()?))
    };
    stored_pins::records(data.read_cache(PINS).unwrap_or_default(), text_of)
}

pub fn remove(data: &DataFolder) -> Result<(), Error> {
    for name in data.names() {
        if name.starts_with(BASELINE) || name == PINS || name.ends_with(TEXT_SUFFIX) {
            data.remove(&name)?;
        }
    }
    Ok(())
}
