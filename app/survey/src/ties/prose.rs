//! The hunks of a page that lie at a note's passage or beside it. Prose goes by words, since one line is a paragraph.

use std::ops::Range;

use mindle_document::{BlockKind, Changes, Document, Hunk, HunkKind, Passage, Side, SourceByte, meet};

use crate::Surveyed;
use crate::claim::Claim;
use crate::told::{Reason, Told};

/// So many blocks may lie between a note and new text that is the only thing to have come of it.
const NEAREST_BLOCKS: usize = 4;

/// The note's passage in the later reading text.
fn reading_of(changes: &Changes, claim: &Claim) -> Option<Range<usize>> {
    let source = claim.passage.after.as_ref()?;
    Some(changes.after.reading_range(&Passage::source(SourceByte(source.start)..SourceByte(source.end))))
}

fn near(changes: &Changes, range: &Range<usize>, is_wanted: impl Fn(&Hunk) -> bool) -> Vec<usize> {
    let (first, hunks) = changes.near(&(range.start.saturating_sub(2)..range.end + 2));
    (first..).zip(hunks).filter(|(_, hunk)| is_wanted(hunk)).map(|(index, _)| index).collect()
}

pub fn at_passage(changes: &Changes, claim: &Claim) -> Vec<usize> {
    let took_it = |hunk: &Hunk| {
        let removed = &hunk.source.before;
        let overlaps = |earlier: &Range<usize>| earlier.start < removed.end && removed.start < earlier.end;
        hunk.kind != HunkKind::Moved && claim.passage.before.as_ref().is_some_and(overlaps)
    };
    let Some(passage) = reading_of(changes, claim) else {
        let all = 0..if claim.passage.before.is_some() { changes.hunks().len() } else { 0 };
        return all.filter(|&index| took_it(&changes.hunks()[index])).collect();
    };
    near(changes, &passage, |hunk| {
        let is_inside = passage.start < hunk.reading.end && hunk.reading.start < passage.end;
        let took_its_words =
            || changes.before.overlapping(&Passage::reading(hunk.earlier.clone()), &claim.quote).is_some();
        let is_unseen = hunk.is_spacing || (hunk.insertions.is_empty() && hunk.deletions.is_empty());
        // A passage that reads as it was quoted held the change before the note was written.
        let is_own = (claim.is_edited && (is_inside || took_it(hunk) || took_its_words()))
            || (is_unseen && meet(&passage, &hunk.reading));
        is_own && hunk.kind != HunkKind::Moved
    })
}

/// For a note whose own words have stayed: their move, or else the changes in their sentence.
pub fn in_sentence(changes: &Changes, claim: &Claim) -> Vec<usize> {
    let Some(passage) = reading_of(changes, claim) else { return Vec::new() };
    let sentence = changes.after.sentences_around(&passage);
    let moves = near(changes, &passage, |hunk| hunk.kind == HunkKind::Moved && meet(&passage, &hunk.reading));
    if !moves.is_empty() {
        return moves;
    }
    near(changes, &sentence, |hunk| hunk.kind != HunkKind::Moved && sentence.contains(&hunk.reading.start))
}

/// New sentences right before or after the passage's own, and new blocks right above or below its block.
pub fn added_beside(changes: &Changes, claim: &Claim) -> Vec<usize> {
    let Some(passage) = reading_of(changes, claim) else { return Vec::new() };
    let document = &changes.after;
    let blocks = document.paragraph_at(passage.start).start..document.paragraph_at(passage.end).end;
    let mut found = Vec::new();
    for around in [document.sentences_around(&passage), blocks] {
        let mut reach = around.clone();
        // One addition is several hunks where the diff has found a blank line or a bullet in it.
        while let more = near(changes, &reach, |hunk| is_new_text(document, hunk) && !meet(&hunk.reading, &reach))
            && !more.is_empty()
        {
            for hunk in more.iter().map(|&index| &changes.hunks()[index]) {
                reach = reach.start.min(hunk.reading.start)..reach.end.max(hunk.reading.end);
            }
            found.extend(more);
        }
    }
    found
}

/// The new text that comes first after the passage, within its section.
pub fn added_below(changes: &Changes, claim: &Claim) -> Option<usize> {
    let (document, passage) = (&changes.after, reading_of(changes, claim)?);
    let own = document.block_at(passage.end);
    let heading = document.headings().get(document.headings().partition_point(|&heading| heading <= own));
    let last = heading
        .map_or(usize::MAX, |heading| heading - 1)
        .min(own + NEAREST_BLOCKS + 1)
        .min(document.blocks().len() - 1);
    let below = passage.end..document.blocks()[last].text.end;
    near(changes, &below, |hunk| is_new_text(document, hunk) && below.contains(&hunk.reading.start)).first().copied()
}

/// Headings that have only swapped their numbers among themselves go with the move that has made them do so.
pub fn tie_renumbering(file: &Surveyed<'_>, told: &mut Told) {
    let Some(changes) = file.text.prose().filter(|_| told.lines.is_none()) else { return };
    let Some(note) = changes.moves().find_map(|(index, _)| Some(told.changes[index].ties.first()?.note)) else {
        return;
    };
    let numbers_of = |hunk: &Hunk| file.text.sides(&hunk.source).map(|side| side.trim_matches([' ', ':', '.', ')']));
    let is_renumbering = |(_, hunk): &(usize, &Hunk)| {
        let is_number = |side: &&str| !side.is_empty() && side.chars().all(|sign| sign.is_ascii_digit() || sign == '.');
        numbers_of(hunk).iter().all(is_number)
            && matches!(changes.after.blocks()[changes.after.block_at(hunk.reading.start)].kind, BlockKind::Heading(_))
    };
    let hunks: Vec<_> = changes.hunks().iter().enumerate().filter(is_renumbering).collect();
    let [old, new] = Side::BOTH
        .map(|side| hunks.iter().map(|(_, hunk)| numbers_of(hunk)[side]).collect::<rustc_hash::FxHashSet<_>>());
    for (index, hunk) in hunks {
        if told.changes[index].ties.is_empty()
            && old.contains(numbers_of(hunk).after)
            && new.contains(numbers_of(hunk).before)
        {
            told.changes[index].tie(note, Reason::Renumbers);
        }
    }
}

/// As opposed to a few words in a sentence or a diagram that was there already.
fn is_new_text(document: &Document, hunk: &Hunk) -> bool {
    if hunk.kind != HunkKind::Inserted || hunk.reading.is_empty() || hunk.is_spacing || !hunk.deletions.is_empty() {
        return false;
    }
    let start = hunk.reading.start;
    let first = document.sentences_around(&(start..document.reading().ceil_char_boundary(start + 1)));
    start <= first.start && first.end <= hunk.reading.end
}
