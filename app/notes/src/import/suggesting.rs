//! From a tracked change to a suggestion on the source.

use std::ops::Range;

use mindle_document::{Document, Layer, Passage, Retyper, Retyping, SourceByte, Typed, shortened};
use mindle_sidecar::Suggestion;

use super::returned::{TextEdit, as_markdown, whole_words};

/// Escaped, it still fits into a note.
const MAX_SAID_BYTES: usize = crate::MAX_NOTE_BYTES / 6;

pub enum Proposal {
    /// On that passage, if it is not the one that was quoted.
    Suggestion(Option<Passage>, Suggestion),
    /// It cannot be made as a suggestion, so this says it.
    Words(String),
    /// It changes nothing that Markdown has, as an empty paragraph does not.
    Nothing,
}

/// `passage` is where its quote is now.
pub fn proposal(edit: &TextEdit, passage: Option<&Passage>, document: &Document, retyper: &Retyper<'_>) -> Proposal {
    let quote = edit.text.trim();
    let unchanged = passage.filter(|passage| document.is_quoted_by(passage, quote));
    let Some(words) = unchanged.map(|passage| document.reading_range(passage)) else {
        if edit.replacement() == quote {
            return Proposal::Nothing;
        } else if edit.changes_paragraphs() {
            return Proposal::Words(in_words(edit));
        }
        let text = as_markdown(&edit.replacement());
        return Proposal::Suggestion(None, Suggestion { text, replaces: quote.to_owned(), ..Suggestion::default() });
    };
    let Some(splice) = carried(edit, document.reading(), &words).and_then(|changes| retyper.splice(&changes)) else {
        return Proposal::Words(in_words(edit));
    };
    let source = document.source();
    if source[splice.range.clone()] == splice.text {
        return Proposal::Nothing;
    }
    let quoted = document.source_range(&Passage::reading(words));
    let all = with_solid_ends(source, quoted.start.0.min(splice.range.start)..quoted.end.0.max(splice.range.end));
    let text = [&source[all.start..splice.range.start], &splice.text, &source[splice.range.end..all.end]].concat();
    let suggestion = Suggestion { text, replaces: source[all.clone()].to_owned(), ..Suggestion::default() };
    let in_source = Passage { layer: Layer::Source, range: all.clone() };
    let as_read = Passage::reading(document.trimmed(document.reading_range(&in_source)));
    let is_all_read = document.source_range(&as_read) == (SourceByte(all.start)..SourceByte(all.end));
    Proposal::Suggestion(Some(if is_all_read { as_read } else { in_source }), suggestion)
}

/// An anchor holds no white space at its ends, so it goes on to the next word or mark.
fn with_solid_ends(source: &str, range: Range<usize>) -> Range<usize> {
    let (own, mut all) = (&source[range.clone()], range.clone());
    if own.starts_with(char::is_whitespace) {
        let end = source[..range.start].trim_end().len();
        all.start = whole_words(source, end..end).start.min(all.start);
    }
    if own.ends_with(char::is_whitespace) {
        let start = source.len() - source[range.end..].trim_start().len();
        all.end = whole_words(source, start..start).end.max(all.end);
    }
    all
}

/// Its changes in terms of the reading text, in which `words` have the same letters as its quote.
fn carried(edit: &TextEdit, reading: &str, words: &Range<usize>) -> Option<Vec<Retyping>> {
    let start = reading[..words.start].trim_end().len();
    let end = reading.len() - reading[words.end..].trim_start().len();
    let (theirs, ours) = (gaps_of(&edit.text, 0), gaps_of(&reading[start..end], start));
    if theirs.len() != ours.len() {
        return None;
    }
    let carry = |offset: usize| {
        let index = theirs.partition_point(|gap| gap.end < offset);
        let (gap, own) = (&theirs[index], &ours[index]);
        let passed = &edit.text[gap.start..offset];
        if own.end == reading.len() && passed.ends_with('\n') && offset == gap.end {
            return reading.len() + 1;
        }
        own.start + within_gap(&edit.text[gap.clone()], passed, &reading[own.clone()])
    };
    let carried = |change: &Retyping| Retyping {
        range: carry(change.range.start)..carry(change.range.end),
        typed: change.typed.clone(),
    };
    Some(edit.changes.iter().map(carried).collect())
}

/// The white space before each letter and after the last, which is mostly empty. `text` starts at `base`.
fn gaps_of(text: &str, base: usize) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut start = base;
    for (at, letter) in text.char_indices().filter(|(_, letter)| !letter.is_whitespace()) {
        gaps.push(start..base + at);
        start = base + at + letter.len_utf8();
    }
    gaps.push(start..base + text.len());
    gaps
}

/// The place in `ours` that is like the one after `passed` in `theirs`. Empty cells lie between their breaks.
fn within_gap(theirs: &str, passed: &str, ours: &str) -> usize {
    let breaks = passed.matches(['\n', '\t']).count();
    if theirs == ours {
        passed.len()
    } else if passed.len() == theirs.len() && !passed.is_empty() {
        ours.len()
    } else if breaks == 0 {
        ours.floor_char_boundary(passed.len().min(ours.find(['\n', '\t']).unwrap_or(ours.len())))
    } else {
        let ends = ours.match_indices(['\n', '\t']).map(|(at, _)| at + 1);
        let mut starts = ends.filter(|&end| !ours[end - 1..].starts_with("\n\n"));
        starts.nth(breaks - 1).unwrap_or(ours.len())
    }
}

fn in_words(edit: &TextEdit) -> String {
    let shown = |text: &str| {
        text.split('\n').filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ¶ ").replace('\t', " | ")
    };
    let mut said = Vec::new();
    for changes in edit.changes.chunk_by(|one, next| one.range.end == next.range.start) {
        let typed: String = changes.iter().flat_map(|change| &change.typed).map(Typed::as_text).collect();
        let removed = &edit.text[changes[0].range.start..changes[changes.len() - 1].range.end];
        for (verb, text) in [("Deleted", removed), ("Inserted", &typed)] {
            match shown(text) {
                words if !words.trim().is_empty() => said.push(format!("{verb} “{}”.", words.trim())),
                _ if text.contains('\n') => said.push(format!("{verb} the end of a paragraph.")),
                _ => said.extend((!text.is_empty()).then(|| format!("{verb} a space."))),
            }
        }
    }
    as_markdown(&shortened(&said.join(" "), MAX_SAID_BYTES))
}
