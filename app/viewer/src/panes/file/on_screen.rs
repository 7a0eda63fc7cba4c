//! Whether every change of a file has been on screen.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use mindle_document::Side;

use super::body::{Body, Kind};
use super::items::{Item, Items};

use super::text::Text;

/// Of the text that a change has removed, enough to tell it from another at the same place.
const MAX_REMOVED_BYTES: usize = 400;

/// Whether an item's first line is in view, and its last. A sliver at the edge of the view cannot be read.
pub type Ends = [bool; 2];

#[derive(Default)]
pub struct OnScreen {
    /// A print of each unit that has been. After a save, only the units that it has changed are new.
    units: HashSet<u64>,
    /// Of those that have not been whole, whether the first and the last line have been.
    ends: HashMap<u64, Ends>,
    remarks: BTreeSet<Item>,
    /// All the units of all the changes before this change and unit have been.
    next: (usize, usize),
    pub is_complete: bool,
}

impl OnScreen {
    /// The file holds another text, or is compared with another.
    pub fn reset(&mut self) {
        *self = Self { units: std::mem::take(&mut self.units), ..Self::default() };
    }

    /// Its units are numbered anew.
    pub fn rewind(&mut self) {
        self.next = (0, 0);
    }

    /// To be called in each frame that has the file loaded, unfolded and in view.
    pub fn add(&mut self, in_view: impl Iterator<Item = (Item, Ends)>, items: &Items, text: Option<&Text>) {
        let marked = text.filter(|text| !text.stops.all.is_empty() || is_picture(&text.body));
        for (item, [first, last]) in in_view {
            match (item, marked) {
                (Item::Unit(unit), Some(text)) if items.fold_at(unit).is_none() => {
                    let print = print_of(&text.body, unit);
                    let [had_first, had_last] = self.ends.remove(&print).unwrap_or_default();
                    match [first || had_first, last || had_last] {
                        [true, true] => _ = self.units.insert(print),
                        ends => _ = self.ends.insert(print, ends),
                    }
                }
                (Item::Remark(_) | Item::Pictures, _) if last => {
                    self.remarks.insert(item);
                }
                _ => {}
            }
        }
        self.is_complete = self.is_complete || self.first_missing(items, text).is_none();
    }

    pub fn first_missing(&mut self, items: &Items, text: Option<&Text>) -> Option<Item> {
        let is_missing =
            |item: &&Item| matches!(item, Item::Remark(_) | Item::Pictures) && !self.remarks.contains(item);
        if let Some(remark) = items.fixed.iter().find(is_missing) {
            return Some(*remark);
        }
        let Text { body, stops, .. } = text?;
        if is_picture(body) && !self.units.contains(&print_of(body, 0)) {
            return Some(Item::Unit(0));
        }
        while self.next.0 < stops.all.len() {
            let mut units = stops.units_to_read(body, self.next.0);
            units.start = units.start.max(self.next.1);
            if let Some(unit) = units.find(|&unit| !self.units.contains(&print_of(body, unit))) {
                self.next.1 = unit;
                return Some(Item::Unit(unit));
            }
            self.next = (self.next.0 + 1, 0);
        }
        None
    }
}

fn is_picture(body: &Body) -> bool {
    body.flow().and_then(|flow| flow.base.pdf.as_ref()).is_some_and(|pdf| pdf.is_picture())
}

/// What a unit and the one above it show, and where in the earlier text that is.
fn print_of(body: &Body, unit: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    for unit in unit.saturating_sub(1)..=unit {
        match &body.kind {
            Kind::Rows(code) => {
                let row = code.rows.get(unit);
                let text = |side: Side| {
                    row.cells[side].as_ref().map(|cell| &code.documents[side].reading()[cell.text.clone()])
                };
                (Side::BOTH.map(text), row.run.is_some(), code.rows.lines_above(Side::Before, unit)).hash(&mut hasher);
            }
            Kind::Flow(flow, _) => {
                let Some(block) = flow.document.blocks().get(unit) else { continue };
                let source = flow.document.source_range(&mindle_document::Passage::reading(block.text.clone()));
                flow.document.source_text(&source).hash(&mut hasher);
                if let Some(changes) = &body.shape.changes {
                    for hunk in changes.near(&(block.text.start.saturating_sub(2)..block.text.end + 2)).1 {
                        let removed = &changes.before.source().as_bytes()[hunk.source.before.clone()];
                        (&hunk.source.before, &removed[..removed.len().min(MAX_REMOVED_BYTES)]).hash(&mut hasher);
                    }
                }
            }
        }
    }
    hasher.finish()
}
