//! Each note's passage in the last text that had it, from which it is carried into the next.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mindle_document::{Document, Edit, Layer, Passage, same_words};
use mindle_sidecar::{Anchor, Annotation, Id, Sidecar, fingerprint};
use mindle_storage::{DataFolder, Keep};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::anchors::{anchor_of, locate, quote_of, resolve, succeeding};
use crate::command::Target;
use crate::error::Error;
use crate::view::Place;

const FILE: &str = "pins.json";
const TEXT_SUFFIX: &str = ".text";
/// How many earlier texts are kept for orphans. Older ones go by their quote alone.
const MAX_EARLIER_TEXTS: usize = 4;
/// Fewer are placed sooner than another thread wakes.
const NOTES_A_THREAD: usize = 32;

#[derive(Clone)]
pub struct Pins {
    current: Text,
    pins: HashMap<Id, Pin>,
    is_saved: bool,
}

#[derive(Clone)]
struct Text {
    document: Arc<Document>,
    /// From 1. Texts met later have greater numbers.
    number: u64,
}

impl Text {
    fn new(document: Arc<Document>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self { document, number: NEXT.fetch_add(1, Ordering::Relaxed) }
    }
}

#[derive(Clone)]
struct Pin {
    anchor: AnchorPrint,
    last_seen: Option<(Text, Passage)>,
    /// The number of the last text that was searched.
    searched: u64,
}

/// Tells whether someone else has changed an anchor, which makes its pin void.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct AnchorPrint {
    near: u64,
    /// Absent once the Swift app has stripped the wider context, which moves nothing.
    wide: Option<u64>,
}

impl AnchorPrint {
    fn of(anchor: &Anchor) -> Self {
        let print = |parts: [&str; 3]| fingerprint(parts.join("\0").as_bytes());
        let wide = [&anchor.outer_prefix, &anchor.outer_suffix, &format!("{:?}", anchor.occurrence)];
        let has_wide = !(anchor.outer_prefix.is_empty() && anchor.outer_suffix.is_empty());
        let wide = has_wide.then(|| print(wide.map(String::as_str)));
        Self { near: print([&anchor.prefix, &anchor.text, &anchor.suffix]), wide }
    }

    fn still_holds_for(self, now: Self) -> bool {
        self.near == now.near && (now.wide.is_none() || self.wide == now.wide)
    }
}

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

impl Pins {
    pub fn load(data: &DataFolder, document: Arc<Document>) -> Self {
        let stored: Vec<StoredPin> = data.read_cache(FILE).unwrap_or_default();
        let current = Text::new(document);
        let mut texts = HashMap::new();
        if !stored.is_empty() {
            texts.insert(fingerprint(current.document.source().as_bytes()), Some(current.clone()));
        }
        let mut pins = HashMap::new();
        for pin in stored {
            let text = texts.entry(pin.text).or_insert_with(|| {
                let source =
                    data.read(&text_name(pin.text)).ok().flatten().filter(|source| fingerprint(source) == pin.text)?;
                Some(Text::new(Arc::new(current.document.with_source(String::from_utf8(source).ok()?))))
            });
            let passage =
                Passage { layer: if pin.in_source { Layer::Source } else { Layer::Reading }, range: pin.range };
            if let Some(text) = text.clone().filter(|text| words_print(&text.document, &passage) == Some(pin.words)) {
                pins.insert(
                    pin.id,
                    Pin { anchor: pin.anchor, searched: text.number, last_seen: Some((text, passage)) },
                );
            }
        }
        Self { current, pins, is_saved: true }
    }

    /// A failure costs only precision: notes are then placed from their quotes.
    pub fn save(&mut self, data: &DataFolder) {
        if std::mem::replace(&mut self.is_saved, true) {
            return;
        }
        let present: HashSet<_> = data.names().into_iter().filter(|name| name.ends_with(TEXT_SUFFIX)).collect();
        let mut prints = HashMap::new();
        let mut stored = Vec::new();
        for (&id, pin) in &self.pins {
            let Some((text, passage)) = &pin.last_seen else { continue };
            let print = *prints.entry(text.number).or_insert_with(|| {
                let (source, print) =
                    (text.document.source().as_bytes(), fingerprint(text.document.source().as_bytes()));
                if !present.contains(&text_name(print)) {
                    let _ = data.write(&text_name(print), source, Keep::AsCache);
                }
                print
            });
            let (in_source, range) = (passage.layer == Layer::Source, passage.range.clone());
            let words = words_print(&text.document, passage).unwrap_or_default();
            stored.push((text.number, StoredPin { id, anchor: pin.anchor, text: print, in_source, range, words }));
        }
        stored.sort_by_key(|(number, pin)| (*number, pin.id));
        let stored: Vec<_> = stored.into_iter().map(|(_, pin)| pin).collect();
        if data.write_json(FILE, &stored, Keep::AsCache).is_ok() {
            let used: HashSet<_> = prints.into_values().map(text_name).collect();
            present.difference(&used).for_each(|name| data.discard(name));
        }
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.current.document
    }

    pub fn set_document(&mut self, document: Arc<Document>) {
        self.current = Text::new(document);
    }

    /// Places every note in the current text. `latest` is the edit that made that text, if known.
    pub fn place(&mut self, sidecar: &Sidecar, latest: Option<&Arc<Edit>>) {
        let mut edits: HashMap<_, _> =
            latest.map(|edit| (Arc::as_ptr(edit.before()).addr(), edit.clone())).into_iter().collect();
        let mut earlier = std::mem::take(&mut self.pins);
        let mut unplaced = Vec::new();
        for annotation in sidecar.annotations.iter().filter(|annotation| !annotation.anchor.is_whole_document()) {
            let print = AnchorPrint::of(&annotation.anchor);
            let known = earlier.remove(&annotation.id).filter(|pin| pin.anchor.still_holds_for(print));
            let pin = known.unwrap_or(Pin { anchor: print, last_seen: None, searched: 0 });
            if pin.searched == self.current.number {
                self.pins.insert(annotation.id, pin);
                continue;
            }
            if let Some((Text { document, .. }, _)) = &pin.last_seen {
                edits
                    .entry(Arc::as_ptr(document).addr())
                    .or_insert_with(|| Arc::new(Edit::new(document.clone(), self.document().clone())));
            }
            unplaced.push((annotation, pin));
        }
        self.is_saved &= unplaced.is_empty();
        unplaced.par_iter_mut().with_min_len(NOTES_A_THREAD).for_each(|(annotation, pin)| {
            let found = match &pin.last_seen {
                None => locate(self.document(), &annotation.anchor),
                Some((text, passage)) => {
                    self.follow(&edits[&Arc::as_ptr(&text.document).addr()], passage, &annotation.anchor)
                }
            };
            pin.last_seen = found.map(|passage| (self.current.clone(), passage)).or(pin.last_seen.take());
            pin.searched = self.current.number;
        });
        self.pins.extend(unplaced.into_iter().map(|(annotation, pin)| (annotation.id, pin)));
        self.is_saved &= earlier.is_empty();
        self.forget_oldest_texts();
    }

    fn follow(&self, edit: &Edit, passage: &Passage, anchor: &Anchor) -> Option<Passage> {
        let (document, quote) = (self.document(), quote_of(anchor));
        let followed = edit.follow(passage);
        if followed.as_ref().is_some_and(|passage| document.fits(&quote, passage)) {
            return followed;
        }
        // The text that the anchor was taken from has come back, as after an undo or a switch of branch.
        let has_returned = |_: &Passage| edit.before().locate_unchanged(&quote).is_none();
        if !edit.before().fits(&quote, passage)
            && let Some(returned) = document.locate_unchanged(&quote).filter(has_returned)
        {
            return Some(returned);
        }
        let followed = followed?;
        document.overlapping(&followed, anchor.first_quote()).or(Some(followed))
    }

    fn forget_oldest_texts(&mut self) {
        let numbers = self.pins.values().filter_map(|pin| Some(pin.last_seen.as_ref()?.0.number));
        let earlier: BTreeSet<_> = numbers.filter(|&number| number != self.current.number).collect();
        if let Some(&newest_dropped) = earlier.iter().nth_back(MAX_EARLIER_TEXTS) {
            for pin in self.pins.values_mut() {
                pin.last_seen.take_if(|(text, _)| text.number <= newest_dropped && text.number != self.current.number);
            }
        }
    }

    fn passage(&self, id: Id) -> Option<&Passage> {
        let (text, passage) = self.pins.get(&id)?.last_seen.as_ref()?;
        (text.number == self.current.number).then_some(passage)
    }

    pub fn place_of(&self, annotation: &Annotation) -> Place {
        let document = self.document();
        match self.passage(annotation.id) {
            None if annotation.anchor.is_whole_document() => Place::WholeDocument,
            None => Place::Orphaned,
            Some(passage) => Place::Passage {
                reading: document.reading_range(passage),
                source: document.source_range(passage),
                is_edited: !same_words(document.text(passage).unwrap_or_default(), annotation.anchor.first_quote()),
            },
        }
    }

    /// Pins a note to `target`, and returns the anchor to store.
    pub fn attach(&mut self, id: Id, target: &Target, predecessor: Option<&Anchor>) -> Result<Anchor, Error> {
        let (anchor, last_seen) = match target {
            Target::Anchor(anchor) => (anchor.clone(), None),
            Target::Quote { text, prefix, suffix } => {
                let passage = resolve(self.document(), prefix, text, suffix)?;
                let mut anchor = anchor_of(self.document(), &passage);
                if same_words(text, &anchor.text) {
                    text.trim().clone_into(&mut anchor.text);
                }
                (anchor, Some((self.current.clone(), passage)))
            }
            Target::Selection { document, range } => {
                let passage = Passage::reading(range.clone());
                document.text(&passage).filter(|text| !text.trim().is_empty()).ok_or(Error::Empty("selection"))?;
                let is_current = Arc::ptr_eq(document, self.document());
                let text = if is_current { self.current.clone() } else { Text::new(document.clone()) };
                (anchor_of(document, &passage), Some((text, passage)))
            }
        };
        let anchor = match predecessor {
            Some(predecessor) => succeeding(predecessor, anchor),
            None => anchor,
        };
        let searched = last_seen.as_ref().map_or(0, |(text, _)| text.number);
        self.pins.insert(id, Pin { anchor: AnchorPrint::of(&anchor), last_seen, searched });
        self.is_saved = false;
        Ok(anchor)
    }

    /// Rewrites the anchors that no longer describe their passage, for whoever has only the sidecar.
    pub fn refresh(&mut self, sidecar: &mut Sidecar) {
        for annotation in &mut sidecar.annotations {
            let Some(passage) = self.passage(annotation.id) else { continue };
            let anchor = &mut annotation.anchor;
            let has_changed_page = anchor.page_index != self.document().page_at(passage.range.start);
            if anchor.occurrence.is_some() || has_changed_page || !self.document().fits(&quote_of(anchor), passage) {
                *anchor = succeeding(anchor, anchor_of(self.document(), passage));
                self.pins.entry(annotation.id).and_modify(|pin| pin.anchor = AnchorPrint::of(anchor));
                self.is_saved = false;
            }
        }
    }
}

fn text_name(print: u64) -> String {
    format!("{print:016x}{TEXT_SUFFIX}")
}

fn words_print(document: &Document, passage: &Passage) -> Option<u64> {
    document.text(passage).map(|words| fingerprint(words.as_bytes()))
}
