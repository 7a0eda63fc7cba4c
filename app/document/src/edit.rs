//! A reload as a difference, through which notes, the selection and the reader's place are carried.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::alignment::Alignment;
use crate::anchor::{Candidate, Original, Pattern, Quote, overlap};
use crate::diff::Difference;
use crate::document::{Document, Layer, Passage};
use crate::fold::contains_words;
use crate::form::Form;
use crate::new_words::NewWords;
use crate::pair::Pair;
use crate::runs::{Sliding, runs_between};
use crate::sections::Rearrangement;
use crate::source_map::SourceByte;

/// More than this is not read again for each quote.
const MAX_NEARBY_BYTES: usize = 32 << 10;

pub struct Edit {
    before: Arc<Document>,
    after: Arc<Document>,
    unchanged: [OnceLock<Vec<Stretch>>; 2],
    alignments: [OnceLock<Alignment>; 2],
    new_words: OnceLock<NewWords>,
    rearrangement: OnceLock<Option<Rearrangement>>,
}

/// Whole lines that both texts have.
type Stretch = Difference;

impl Edit {
    pub fn new(before: Arc<Document>, after: Arc<Document>) -> Self {
        Self {
            before,
            after,
            unchanged: Default::default(),
            alignments: Default::default(),
            new_words: OnceLock::new(),
            rearrangement: OnceLock::new(),
        }
    }

    pub fn before(&self) -> &Arc<Document> {
        &self.before
    }

    pub fn after(&self) -> &Arc<Document> {
        &self.after
    }

    /// Makes the comparison that [`Edit::carry`] needs, so that a later caller does not wait for it.
    pub fn prepare(&self) {
        self.unchanged(Layer::Reading);
    }

    /// Those on the lines that have changed, in either text.
    pub fn new_words(&self) -> &NewWords {
        self.new_words.get_or_init(|| {
            let mut words = NewWords::default();
            for layer in [Layer::Reading, Layer::Source] {
                let text = self.after.layer(layer);
                let mut start = 0;
                for stretch in self.unchanged(layer) {
                    words.add(&text[start..stretch.after.start]);
                    start = stretch.after.end;
                }
                words.add(&text[start..]);
            }
            words
        })
    }

    /// Whether a quote with its context can have come to be in the new text. It errs towards yes.
    ///
    /// After a small edit this spares the index of the whole text that looking for the quote takes.
    pub fn may_have_brought(&self, layer: Layer, quote: &Quote) -> bool {
        let text = self.after.layer(layer);
        // Folding drops white space, so the quote may be longer in the text.
        let reach = 4 * (quote.before.len() + quote.text.len() + quote.after.len());
        let Some(changed) = self.few_changes(layer, reach).filter(|_| quote.occurrence.is_none()) else { return true };
        changed.iter().any(|Difference { after, .. }| {
            let start = text.floor_char_boundary(after.start.saturating_sub(reach));
            contains_words(&text[start..text.ceil_char_boundary(after.end + reach)], &quote.text)
        })
    }

    /// What lies between the unchanged lines, unless that is too much to read for each passage, `reach` included.
    fn few_changes(&self, layer: Layer, reach: usize) -> Option<Vec<Difference>> {
        let before_end = self.before.layer(layer).len();
        let after_end = self.after.layer(layer).len();
        let ends = Stretch { before: before_end..before_end, after: after_end..after_end };
        let mut changed = Vec::new();
        let mut bytes = 0;
        let mut above = &Stretch::default();
        for below in self.unchanged(layer).iter().chain([&ends]) {
            let before = above.before.end..below.before.start;
            let after = above.after.end..below.after.start;
            bytes += before.len() + after.len() + 2 * reach;
            if bytes > MAX_NEARBY_BYTES {
                return None;
            }
            changed.push(Difference { before, after });
            above = below;
        }
        Some(changed)
    }

    /// Where a reading offset is now. One in changed text stays about as far into that text.
    pub fn carry(&self, offset: usize) -> usize {
        self.carry_in(Layer::Reading, offset)
    }

    /// Where a passage is now, or `None` if it is gone.
    pub fn follow(&self, passage: &Passage) -> Option<Passage> {
        if let Some(with_its_section) = self.follow_section(passage) {
            return Some(with_its_section);
        }
        let layer = passage.layer;
        let range = &passage.range;
        let home = self.stretch_around(layer, range);
        let start = self.carry_in(layer, range.start);
        let unmoved = home.map(|_| Passage { layer, range: start..start + range.len() });
        if home.is_some_and(|stretch| self.has_neighbours(layer, stretch, range) || !self.may_have_twin(passage)) {
            return unmoved;
        }

        let alignment = self.alignment(layer);
        let carried = alignment.carry(self.before.layer(layer), self.after.layer(layer), range);
        let original = Original { text: self.before.layer(layer), range: range.clone() };
        // An edit inside a passage needs no search, which would take an index of each whole text.
        if let Some(carried) = carried.as_ref().filter(|carried| home.is_none() && carried.is_beyond_doubt())
            && has_same_ends(original.words(), &self.after.layer(layer)[carried.range.clone()])
        {
            return Some(self.after.in_one_piece(Passage { layer, range: carried.range.clone() }, &original));
        }
        let quote = self.before.quote(passage);
        if let Some(moved) = self.after.locate_moved(&quote) {
            return Some(moved);
        }
        let is_free = |found: &Candidate| {
            let is_taken = home.is_none() && alignment.is_taken(&found.range, range);
            let is_likely =
                || self.is_in_place_of(passage, &found.range) || self.after.is_borne_out(&quote, &found.range);
            !is_taken && is_likely() && !self.came_from_elsewhere(passage, found)
        };
        let expected = start..self.carry_in(layer, range.end).max(start + 1);
        let searched = Pattern::new(&quote).find(&self.after, &is_free, Some(expected));
        let searched = searched.map(|found| found.range).or(unmoved.map(|passage| passage.range));
        self.after.choose(layer, &original, searched, carried)
    }

    /// Where sections have changed places, the diff may have paired a passage with its twin in another.
    fn follow_section(&self, passage: &Passage) -> Option<Passage> {
        let bodies = &self.rearrangement()?.same_bodies;
        let source = self.before.source_range(passage);
        let body = bodies.get(bodies.partition_point(|body| body.before.end < source.end.0))?;
        let start = SourceByte(body.after.start + source.start.0.checked_sub(body.before.start)?);
        let mut found = Passage::source(start.spanning(self.before.source_text(&source)));
        if passage.layer == Layer::Reading {
            found = Passage::reading(self.after.reading_range(&found));
        }
        (self.after.text(&found) == self.before.text(passage)).then_some(found)
    }

    pub(crate) fn rearrangement(&self) -> Option<&Rearrangement> {
        let sources = Pair::new(self.before.source(), self.after.source());
        let is_markdown = *self.after.form() == Form::Markdown;
        self.rearrangement.get_or_init(|| is_markdown.then(|| Rearrangement::between(sources)).flatten()).as_ref()
    }

    pub(crate) fn alignment(&self, layer: Layer) -> &Alignment {
        let before = self.before.layer(layer);
        let after = self.after.layer(layer);
        self.alignments[layer as usize].get_or_init(|| Alignment::of_versions(before, after, self.unchanged(layer)))
    }

    fn stretch_around(&self, layer: Layer, before: &Range<usize>) -> Option<&Stretch> {
        let stretches = self.unchanged(layer);
        let stretch = stretches.get(stretches.partition_point(|stretch| stretch.before.end < before.end));
        stretch.filter(|stretch| stretch.before.start <= before.start)
    }

    /// Whether a range of the new text lies between the same unchanged lines as the passage did.
    fn is_in_place_of(&self, passage: &Passage, found: &Range<usize>) -> bool {
        let stretches = self.unchanged(passage.layer);
        let above = stretches.partition_point(|stretch| stretch.before.end <= passage.range.start);
        above.abs_diff(stretches.partition_point(|stretch| stretch.after.end <= found.start)) <= 1
    }

    /// A line by itself may have been paired with its twin in another section.
    fn has_neighbours(&self, layer: Layer, stretch: &Stretch, range: &Range<usize>) -> bool {
        let text = self.before.layer(layer);
        let above = text[stretch.before.start..range.start].trim_start();
        let below = text[range.end..stretch.before.end].trim_end();
        let is_last = stretch.before.end == text.len() && stretch.after.end == self.after.layer(layer).len();
        let is_first = stretch.before.start == 0 && stretch.after.start == 0;
        (is_first || above.contains('\n')) && (is_last || below.contains('\n'))
    }

    /// Whether the passage's words may also be among the changed lines of either text, or on a line beside them.
    fn may_have_twin(&self, passage: &Passage) -> bool {
        let before = self.before.layer(passage.layer);
        let after = self.after.layer(passage.layer);
        let words = &before[passage.range.clone()];
        let Some(changed) = self.few_changes(passage.layer, 0) else { return true };
        let is_beside = |lines: &Range<usize>| {
            let start = before[..lines.start].trim_end().rfind('\n').map_or(0, |at| at + 1);
            let below = before[lines.end..].trim_start();
            let end = before.len() - below.len() + below.find('\n').unwrap_or(below.len());
            before[start..end].match_indices(words).any(|(at, _)| start + at != passage.range.start)
        };
        let mut changed =
            changed.into_iter().filter(|difference| !difference.before.is_empty() || !difference.after.is_empty());
        changed.any(|difference| is_beside(&difference.before) || after[difference.after].contains(words))
    }

    /// Whether `found` is a lookalike that the earlier text already had beside the passage itself.
    fn came_from_elsewhere(&self, passage: &Passage, found: &Candidate) -> bool {
        let quote = self.after.surroundings(&Passage { layer: passage.layer, range: found.range.clone() });
        // Text that is still there unchanged, in another place, is the origin of nothing here.
        let is_free = |origin: &Candidate| {
            let now = self.carry_in(passage.layer, origin.range.start);
            self.stretch_around(passage.layer, &origin.range).is_none()
                || overlap(&(now..now + origin.range.len()), &found.range)
        };
        let origin = Pattern::new(&quote).find(&self.before, &is_free, Some(passage.range.clone()));
        origin.is_some_and(|origin| !overlap(&origin.range, &passage.range))
    }

    fn carry_in(&self, layer: Layer, offset: usize) -> usize {
        let stretches = self.unchanged(layer);
        let text = self.after.layer(layer);
        let count = stretches.partition_point(|stretch| stretch.before.start <= offset);
        let above = stretches[..count].last().cloned().unwrap_or_default();
        let limit = stretches.get(count).map_or(text.len(), |below| below.after.start);
        text.floor_char_boundary((above.after.start + offset - above.before.start).min(limit))
    }

    fn unchanged(&self, layer: Layer) -> &[Stretch] {
        self.unchanged[layer as usize]
            .get_or_init(|| unchanged_lines(self.before.layer(layer), self.after.layer(layer)))
    }
}

fn has_same_ends(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| [text.split(' ').next(), text.split(' ').next_back()]);
    one == other
}

fn unchanged_lines(before: &str, after: &str) -> Vec<Stretch> {
    let middle = Difference::with_margin(before, after);
    let old = &before[middle.before.clone()];
    let new = &after[middle.after];
    let [old_lines, new_lines] = [old, new].map(|text| text.split('\n').collect::<Vec<_>>());
    let runs = runs_between(&old_lines, &new_lines, Sliding::Down);

    // What was left out joins the first line and the last, which are unchanged if anything was.
    let [before_starts, after_starts] = [(old, before), (new, after)].map(|(part, whole)| {
        let starts = memchr::memchr_iter(b'\n', part.as_bytes()).map(|at| middle.before.start + at + 1);
        std::iter::once(0).chain(starts).chain([whole.len() + 1]).collect::<Vec<_>>()
    });
    let mut stretches = Vec::new();
    let mut last = Difference::default();
    let ends = Difference { before: 0..old_lines.len(), after: 0..new_lines.len() }.end();
    for run in runs.into_iter().chain([ends]) {
        let Difference { before, after } = last.until(&run);
        if !before.is_empty() {
            stretches.push(Stretch {
                before: before_starts[before.start]..before_starts[before.end] - 1,
                after: after_starts[after.start]..after_starts[after.end] - 1,
            });
        }
        last = run;
    }
    stretches
}
