//! Pins on disk. They are a cache: without them, notes are placed from their quotes.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Document, Layer, Passage, VersionId};
use mindle_notes::{AnchorPrint, PinRecord};
use mindle_sidecar::{Id, fingerprint};
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

use crate::versions::Versions;

pub const FILE: &str = "places.json";

/// `Name` is how the text that it lies in is known.
#[derive(Serialize, Deserialize)]
pub struct StoredPin<Name> {
    id: Id,
    anchor: StoredPrint,
    text: Name,
    in_source: bool,
    range: Range<usize>,
    /// Of the passage's words, as another release may read the same source differently.
    words: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredPrint {
    near: u64,
    wide: Option<u64>,
}

/// `None` if no pins are stored.
pub fn load(data: &DataFolder, versions: &Versions, known: &[&Arc<Document>]) -> Option<Vec<PinRecord>> {
    let text_of = |id: VersionId| match known.iter().find(|document| document.version() == id) {
        Some(&document) => Some(document.clone()),
        None => Some(Arc::new(known.first()?.with_source(versions.text(id).ok()?))),
    };
    Some(records(data.read_cache(FILE)?, text_of))
}

/// Those of the pins whose text and words are still there.
pub fn records<Name: Copy + Eq + Hash>(
    stored: Vec<StoredPin<Name>>,
    text_of: impl Fn(Name) -> Option<Arc<Document>>,
) -> Vec<PinRecord> {
    let mut texts = HashMap::new();
    let mut records = Vec::new();
    for pin in stored {
        let Some(document) = texts.entry(pin.text).or_insert_with(|| text_of(pin.text)) else { continue };
        let layer = if pin.in_source { Layer::Source } else { Layer::Reading };
        let passage = Passage { layer, range: pin.range };
        if words_print(document, &passage) == Some(pin.words) {
            let anchor = AnchorPrint { near: pin.anchor.near, wide: pin.anchor.wide };
            records.push(PinRecord { note: pin.id, anchor, document: document.clone(), passage });
        }
    }
    records
}

pub fn save(data: &DataFolder, records: &[PinRecord]) -> Result<(), mindle_storage::Error> {
    let stored = records.iter().map(|record| StoredPin {
        id: record.note,
        anchor: StoredPrint { near: record.anchor.near, wide: record.anchor.wide },
        text: record.document.version(),
        in_source: record.passage.layer == Layer::Source,
        range: record.passage.range.clone(),
        words: words_print(&record.document, &record.passage).unwrap_or_default(),
    });
    data.write_json(FILE, &stored.collect::<Vec<_>>(), Keep::AsCache)
}

fn words_print(document: &Document, passage: &Passage) -> Option<u64> {
    document.text(passage).map(|words| fingerprint(words.as_bytes()))
}
