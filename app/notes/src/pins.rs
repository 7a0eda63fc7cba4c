//! Each note's passage in the last text that had it, from which it is carried into the next.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mindle_document::{Document, Edit, NewWords, Passage, same_words};
use mindle_sidecar::{Anchor, Annotation, Id, Sidecar, fingerprint};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::anchors::{anchor_of, anchor_of_removed, locate, quote_of, resolve, succeeding};
use crate::error::Error;
use crate::{Place, Target};

/// How many earlier texts are kept for orphans. Older ones go by their quote alone.
const MAX_EARLIER_TEXTS: usize = 4;
/// Fewer are placed sooner than another thread wakes.
const NOTES_A_THREAD: usize = 32;

#[derive(Clone)]
pub struct Pins {
    current: Text,
    previous: Option<Text>,
    pins: HashMap<Id, Pin>,
    /// Notes on another branch's text of the file. They are not looked for in this one, and their anchors stay as they are.
    pub set_aside: HashSet<Id>,
    revision: PinsRevision,
}

/// The same for as long as the pins are.
#[derive(Clone, Copy, PartialEq)]
pub struct PinsRevision(u64);

impl PinsRevision {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What there is to remember of one pin.
pub struct PinRecord {
    pub note: Id,
    pub anchor: AnchorPrint,
    pub document: Arc<Document>,
    pub passage: Passage,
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

    fn is(&self, document: &Arc<Document>) -> bool {
        Arc::ptr_eq(&self.document, document)
    }
}

#[derive(Clone)]
struct Pin {
    anchor: AnchorPrint,
    /// The last anchor that the print was found to hold for. To compare it is far cheaper than to take a print.
    checked: Option<Arc<Anchor>>,
    last_seen: Option<(Text, Passage)>,
    /// The number of the last text that was searched.
    searched: u64,
    /// For a note on removed text, where that was, in the reading text that was last searched.
    trace: Option<usize>,
}

impl Pin {
    fn new(anchor: AnchorPrint, last_seen: Option<(Text, Passage)>) -> Self {
        let searched = last_seen.as_ref().map_or(0, |(text, _)| text.number);
        Self { anchor, checked: None, last_seen, searched, trace: None }
    }

    /// The `known` one, unless someone else has changed the anchor since.
    fn for_anchor(anchor: &Anchor, known: Option<Self>) -> Self {
        match known {
            Some(pin) if pin.checked.as_deref() == Some(anchor) => pin,
            known => {
                let print = AnchorPrint::of(anchor);
                let pin = known.filter(|pin| pin.anchor.still_holds_for(print)).unwrap_or(Self::new(print, None));
                Self { checked: Some(Arc::new(anchor.clone())), ..pin }
            }
        }
    }

    /// Its note is on removed text, and that has not been put back since.
    fn is_on_removed(&self, anchor: &Anchor) -> bool {
        let Some(removed) = &anchor.removed else { return false };
        self.last_seen.as_ref().is_none_or(|(text, _)| text.document.version().to_string() == removed.version)
    }

    fn is_orphan_in(&self, text: &Text) -> bool {
        self.searched == text.number && self.last_seen.as_ref().is_none_or(|(seen_in, _)| seen_in.number != text.number)
    }

    /// As it was quoted, or as it was last seen.
    fn may_be_among(&self, words: &NewWords, anchor: &Anchor) -> bool {
        let last_seen = self.last_seen.as_ref().and_then(|(text, passage)| text.document.text(passage));
        words.may_hold(&anchor.text) || last_seen.is_some_and(|text| text != anchor.text && words.may_hold(text))
    }
}

fn edit_from<'a>(edits: &'a [Arc<Edit>], text: &Text) -> Option<&'a Arc<Edit>> {
    edits.iter().find(|edit| text.is(edit.before()))
}

/// Tells whether someone else has changed an anchor, which makes its pin void.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct AnchorPrint {
    pub near: u64,
    /// Absent once the Swift app has stripped the wider context, which moves nothing.
    pub wide: Option<u64>,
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

impl Pins {
    /// A note with no record is placed from its quote.
    pub fn restored(document: Arc<Document>, records: Vec<PinRecord>) -> Self {
        let current = Text::new(document);
        let mut texts = vec![current.clone()];
        let mut pins = HashMap::new();
        for PinRecord { note, anchor, document, passage } in records {
            let known = texts.iter().find(|text| Arc::ptr_eq(&text.document, &document)).cloned();
            let text = known.unwrap_or_else(|| texts.push_mut(Text::new(document)).clone());
            pins.insert(note, Pin::new(anchor, Some((text, passage))));
        }
        Self { current, previous: None, pins, set_aside: HashSet::new(), revision: PinsRevision::next() }
    }

    /// Those in earlier texts first.
    pub fn records(&self) -> Vec<PinRecord> {
        let mut records = Vec::new();
        for (&note, pin) in &self.pins {
            let Some((text, passage)) = pin.last_seen.clone() else { continue };
            records.push((text.number, PinRecord { note, anchor: pin.anchor, document: text.document, passage }));
        }
        records.sort_by_key(|(number, record)| (*number, record.note));
        records.into_iter().map(|(_, record)| record).collect()
    }

    pub fn revision(&self) -> PinsRevision {
        self.revision
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.current.document
    }

    pub fn set_document(&mut self, document: Arc<Document>) {
        self.previous = Some(std::mem::replace(&mut self.current, Text::new(document)));
    }

    /// Places every note in the current text. `latest` is the edit that made that text, if known.
    pub fn place(&mut self, sidecar: &Sidecar, latest: Option<&Arc<Edit>>) {
        let latest = latest.filter(|edit| Arc::ptr_eq(edit.after(), self.document())).cloned();
        let mut unplaced = self.take_unplaced(sidecar, latest.as_deref());
        if unplaced.is_empty() {
            return;
        }
        let mut edits = Vec::from_iter(latest);
        for (text, _) in unplaced.iter().filter_map(|(_, pin)| pin.last_seen.as_ref()) {
            if edit_from(&edits, text).is_none() {
                edits.push(Arc::new(Edit::new(text.document.clone(), self.document().clone())));
            }
        }
        unplaced.par_iter_mut().with_min_len(NOTES_A_THREAD).for_each(|(annotation, pin)| {
            let mut found = match &pin.last_seen {
                None => locate(self.document(), &annotation.anchor),
                Some((text, passage)) => {
                    edit_from(&edits, text).and_then(|edit| self.follow(edit, passage, &annotation.anchor))
                }
            };
            if pin.is_on_removed(&annotation.anchor) {
                pin.trace = found.as_ref().map(|passage| self.document().reading_range(passage).start).or_else(|| {
                    let (text, passage) = pin.last_seen.as_ref()?;
                    Some(edit_from(&edits, text)?.carry(text.document.reading_range(passage).start))
                });
                // The note is about the old words, and not about what has taken their place.
                found.take_if(|passage| !self.document().is_quoted_by(passage, &annotation.anchor.text));
            }
            if let Some(passage) = found {
                pin.last_seen = Some((self.current.clone(), passage));
            }
            pin.searched = self.current.number;
        });
        self.pins.extend(unplaced.into_iter().map(|(annotation, pin)| (annotation.id, pin)));
        self.revision = PinsRevision::next();
        self.forget_oldest_texts();
    }

    /// Takes out the pins that have to be looked for in the current text, and drops those whose note is gone.
    fn take_unplaced<'a>(&mut self, sidecar: &'a Sidecar, latest: Option<&Edit>) -> Vec<(&'a Annotation, Pin)> {
        let previous = self.previous.as_ref().zip(latest).filter(|(text, edit)| text.is(edit.before()));
        let mut earlier = std::mem::take(&mut self.pins);
        self.pins.reserve(earlier.len());
        let mut unplaced = Vec::new();
        let own = sidecar.annotations.iter().filter(|annotation| !self.set_aside.contains(&annotation.id));
        for annotation in own.filter(|annotation| !annotation.anchor.is_whole_document()) {
            let mut pin = Pin::for_anchor(&annotation.anchor, earlier.remove(&annotation.id));
            // What was not in the previous text can only be in what has been added to it.
            if let Some((text, edit)) = previous
                && pin.is_orphan_in(text)
                && annotation.anchor.removed.is_none()
                && !pin.may_be_among(edit.new_words(), &annotation.anchor)
            {
                pin.searched = self.current.number;
            }
            if pin.searched == self.current.number {
                self.pins.insert(annotation.id, pin);
            } else {
                unplaced.push((annotation, pin));
            }
        }
        if !earlier.is_empty() {
            self.revision = PinsRevision::next();
        }
        unplaced
    }

    /// Orphans go by their quote alone from now on.
    pub fn forget_earlier_texts(&mut self) {
        for pin in self.pins.values_mut() {
            pin.last_seen.take_if(|(text, _)| text.number != self.current.number);
        }
        self.previous = None;
        self.revision = PinsRevision::next();
    }

    fn follow(&self, edit: &Edit, passage: &Passage, anchor: &Anchor) -> Option<Passage> {
        let document = self.document();
        let quote = quote_of(anchor);
        let followed = edit.follow(passage);
        if followed.as_ref().is_some_and(|passage| document.fits(&quote, passage)) {
            return followed;
        }
        // The text that the anchor was taken from has come back, as after an undo or a switch of branch.
        let has_returned = |_: &Passage| edit.before().locate_unchanged(&quote).is_none();
        if !edit.before().fits(&quote, passage)
            && edit.may_have_brought(passage.layer, &quote)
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
            None if annotation.anchor.removed.is_some() => {
                Place::Removed { at: self.pins.get(&annotation.id).and_then(|pin| pin.trace) }
            }
            None => Place::Orphaned,
            Some(passage) => Place::Passage {
                reading: document.reading_range(passage),
                source: document.source_range(passage),
                is_edited: !document.is_quoted_by(passage, annotation.anchor.first_quote()),
            },
        }
    }

    /// Pins a note to `target`, and returns the anchor to store.
    pub fn attach(&mut self, id: Id, target: &Target, predecessor: Option<&Anchor>) -> Result<Anchor, Error> {
        let (anchor, last_seen) = match target {
            Target::Anchor(anchor) => (anchor.clone(), None),
            Target::QuoteBefore { .. } => return Err(Error::NothingRemoved),
            Target::Removed { document, passage } => {
                (anchor_of_removed(document, passage), Some((Text::new(document.clone()), passage.clone())))
            }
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
        self.pins.insert(id, Pin::new(AnchorPrint::of(&anchor), last_seen));
        self.revision = PinsRevision::next();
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
                self.pins
                    .entry(annotation.id)
                    .and_modify(|pin| (pin.anchor, pin.checked) = (AnchorPrint::of(anchor), None));
                self.revision = PinsRevision::next();
            }
        }
    }
}
