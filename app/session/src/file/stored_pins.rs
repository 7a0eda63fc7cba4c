//! Pins on disk. A failure costs only precision: notes are then placed from their quotes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Document, Layer, Passage};
use mindle_notes::{AnchorPrint, PinRecord, Pins};
use mindle_sidecar::{Id, fingerprint};
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

const FILE: &str = "pins.json";
const TEXT_SUFFIX: &str = ".text";

#[derive(Serialize, Deserialize)]
struct StoredPin {
    id: Id,
    anchor: AnchorPrint,
    text: u64,
    in_source: bool,
    range: Range<usize>,
    /// Of the passage's words, as another release may read the same source differently.
    words: u64,
}

pub fn load(data: &DataFolder, current: Arc<Document>) -> Pins {
    let mut texts = HashMap::from([(fingerprint(current.source().as_bytes()), Some(current.clone()))]);
    let mut records = Vec::new();
    for pin in data.read_cache::<Vec<StoredPin>>(FILE).unwrap_or_default() {
        let text = texts.entry(pin.text).or_insert_with(|| {
            let source = data.read(&text_name(pin.text)).ok()?.filter(|source| fingerprint(source) == pin.text)?;
            Some(Arc::new(current.with_source(String::from_utf8(source).ok()?)))
        });
        let passage = Passage { layer: if pin.in_source { Layer::Source } else { Layer::Reading }, range: pin.range };
        if let Some(document) = text.clone().filter(|text| words_print(text, &passage) == Some(pin.words)) {
            records.push(PinRecord { note: pin.id, anchor: pin.anchor, document, passage });
        }
    }
    Pins::restored(current, records)
}

pub fn save(data: &DataFolder, pins: &Pins) {
    let present: HashSet<_> = data.names().into_iter().filter(|name| name.ends_with(TEXT_SUFFIX)).collect();
    let (mut prints, mut stored) = (HashMap::new(), Vec::new());
    for PinRecord { note, anchor, document, passage } in pins.records() {
        let text = *prints.entry(Arc::as_ptr(&document)).or_insert_with(|| {
            let print = fingerprint(document.source().as_bytes());
            if !present.contains(&text_name(print)) {
                let _ = data.write(&text_name(print), document.source().as_bytes(), Keep::AsCache);
            }
            print
        });
        let (in_source, words) = (passage.layer == Layer::Source, words_print(&document, &passage).unwrap_or_default());
        stored.push(StoredPin { id: note, anchor, text, in_source, range: passage.range, words });
    }
    if data.write_json(FILE, &stored, Keep::AsCache).is_ok() {
        let used: HashSet<_> = prints.into_values().map(text_name).collect();
        present.difference(&used).for_each(|name| data.discard(name));
    }
}

fn text_name(print: u64) -> String {
    format!("{print:016x}{TEXT_SUFFIX}")
}

fn words_print(document: &Document, passage: &Passage) -> Option<u64> {
    document.text(passage).map(|words| fingerprint(words.as_bytes()))
}
