//! What differs between the text that a person last accepted and the text now, as it shows on the page.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::diff::{Difference, Splice, line_differences, line_starts, word_differences};
use crate::document::{Document, Layer, Passage};

/// Deleted text is cut after this much.
const MAX_DELETION_BYTES: usize = 6000;

pub struct Changes {
    pub before: Arc<Document>,
    pub after: Arc<Document>,
    hunks: OnceLock<Vec<Hunk>>,
}

/// Lines of source that are kept or reverted together.
#[derive(Debug)]
pub struct Hunk {
    pub source: Difference,
    /// In the reading text now, as are the other offsets.
    pub reading: Range<usize>,
    pub insertions: Vec<Range<usize>>,
    pub deletions: Vec<Deletion>,
}

#[derive(Debug, PartialEq)]
pub struct Deletion {
    pub at: usize,
    pub text: String,
    /// It was blocks of its own, and stood above the first block that starts at or after `at`.
    pub is_whole: bool,
}

impl std::fmt::Debug for Changes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Changes({:?} to {:?})", self.before, self.after)
    }
}

impl Changes {
    pub fn new(before: Arc<Document>, after: Arc<Document>) -> Self {
        Self { before, after, hunks: OnceLock::new() }
    }

    pub fn hunks(&self) -> &[Hunk] {
        self.hunks.get_or_init(|| {
            let differences = line_differences(self.before.source(), self.after.source());
            differences.into_iter().flat_map(|it| self.split(it)).map(|it| self.hunk(it)).collect()
        })
    }

    /// The hunks that touch a range of the reading text, with the index of the first.
    pub fn near(&self, range: &Range<usize>) -> (usize, &[Hunk]) {
        let first = self.hunks().partition_point(|hunk| hunk.reading.end < range.start);
        let rest = &self.hunks()[first..];
        (first, &rest[..rest.partition_point(|hunk| hunk.reading.start <= range.end)])
    }

    /// The source of a hunk as it was and as it is.
    pub fn sides(&self, hunk: &Hunk) -> [&str; 2] {
        [&self.before.source()[hunk.source.before.clone()], &self.after.source()[hunk.source.after.clone()]]
    }

    /// The accepted source with one hunk, or all, taken in.
    pub fn kept(&self, hunk: Option<&Hunk>) -> String {
        let splice = hunk.map(|it| Splice { range: it.source.before.clone(), text: self.sides(it)[1].to_owned() });
        splice.map_or_else(|| self.after.source().to_owned(), |splice| splice.applied_to(self.before.source()))
    }

    /// The source now with one hunk, or all, taken back.
    pub fn reverted(&self, hunk: Option<&Hunk>) -> String {
        let splice = hunk.map(|it| Splice { range: it.source.after.clone(), text: self.sides(it)[0].to_owned() });
        splice.map_or_else(|| self.before.source().to_owned(), |splice| splice.applied_to(self.after.source()))
    }

    /// Neighbouring items or rows that were each edited are changes of their own.
    fn split(&self, whole: Difference) -> Vec<Difference> {
        let lines = |document: &Document, range: &Range<usize>| -> Vec<_> {
            let starts = line_starts(&document.source()[range.clone()]);
            starts.windows(2).map(|line| range.start + line[0]..range.start + line[1]).collect()
        };
        let are_blocks = |document: &Document, lines: &[Range<usize>]| {
            lines
                .iter()
                .map(|line| reading_of(document, line))
                .all(|it| document.blocks().get(document.block_at(it.start)).is_some_and(|block| block.text == it))
        };
        let (old, new) = (lines(&self.before, &whole.before), lines(&self.after, &whole.after));
        if old.len() != new.len() || !are_blocks(&self.before, &old) || !are_blocks(&self.after, &new) {
            return vec![whole];
        }
        old.into_iter().zip(new).map(|(before, after)| Difference { before, after }).collect()
    }

    fn hunk(&self, source: Difference) -> Hunk {
        let (old, new) = (reading_of(&self.before, &source.before), reading_of(&self.after, &source.after));
        let mut hunk = Hunk { source, reading: new.clone(), insertions: Vec::new(), deletions: Vec::new() };
        for words in word_differences(&self.before.reading()[old.clone()], &self.after.reading()[new.clone()]) {
            let deleted = old.start + words.before.start..old.start + words.before.end;
            let inserted = new.start + words.after.start..new.start + words.after.end;
            if !deleted.is_empty() {
                hunk.deletions.extend(self.deletions(deleted, &inserted));
            }
            hunk.insertions.extend(Some(inserted).filter(|range| !range.is_empty()));
        }
        hunk.reading.start = hunk.deletions.iter().map(|it| it.at).fold(new.start, usize::min);
        hunk
    }

    /// The end of a block, whole blocks, and the start of a block: any of the three may be there.
    fn deletions(&self, deleted: Range<usize>, inserted: &Range<usize>) -> Vec<Deletion> {
        let (old, blocks) = (self.before.reading(), self.before.blocks());
        let (first, last) = (self.before.block_at(deleted.start), self.before.block_at(deleted.end - 1));
        let is_cut = |block: usize| {
            let words = self.before.trimmed(blocks[block].text.clone());
            words.start < deleted.start || deleted.end < words.end
        };
        let after_previous = self.after.reading()[..inserted.start].trim_end().len();
        let spacing = &old[old[..deleted.start].trim_end().len()..deleted.start];
        let follows_words =
            self.before.trimmed(blocks[first].text.clone()).start < deleted.start && !spacing.contains('\t');
        let deletion = |at, text: &str, is_whole| {
            let end = text.floor_char_boundary(MAX_DELETION_BYTES);
            Deletion { at, text: format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" }), is_whole }
        };

        let (mut deletions, mut whole) = (Vec::new(), deleted.clone());
        if follows_words {
            whole.start = deleted.end.min(blocks[first].text.end);
            deletions.push(match inserted.is_empty() {
                true => deletion(after_previous, &old[deleted.start - spacing.len()..whole.start], false),
                false => deletion(inserted.start, &old[deleted.start..whole.start], false),
            });
        }
        let tail =
            (whole.start < whole.end && is_cut(last)).then(|| whole.start.max(blocks[last].text.start)..whole.end);
        whole.end = tail.as_ref().map_or(whole.end, |tail| tail.start);
        if !old[whole.clone()].trim().is_empty() {
            deletions.push(deletion(inserted.start, old[whole].trim(), true));
        }
        deletions.extend(tail.map(|tail| deletion(inserted.start, &old[tail], false)));
        deletions
    }
}

fn reading_of(document: &Document, source: &Range<usize>) -> Range<usize> {
    let range = document.reading_range(&Passage { layer: Layer::Source, range: source.clone() });
    if source.is_empty() { range.start..range.start } else { range }
}
