//! What a fix shows of itself, by which its other parts are known.

use std::ops::Range;

use mindle_document::{Pair, Side, hash_of};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::guard::{self, Part};
use crate::text::ChangedText;
use crate::tokens::{bag_of, edits_between, is_compound, is_name, letters_in, tokens, words};
use crate::told::{Change, Kind, Told};

/// A name that its function has more often than this says nothing by being in two changes.
const MOST_USES_OF_A_LOCAL: usize = 6;
/// Fewer words than this are alike by chance.
pub const LEAST_WORDS_COMPARED: usize = 5;
const LEAST_TESTED_LETTERS: usize = 6;
const LEAST_REMOVED_LETTERS: usize = 8;
const MOST_SHAPE_BYTES: usize = 400;
const MOST_FUNCTION_BYTES: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Clue {
    /// Of some words and what they have become.
    Edit(u64),
    /// Of some words that have gone, whatever they have become.
    Removed(u64),
    /// Of what some words have become, whatever they were.
    Became(u64),
    /// Of a change with its names left out.
    Shape(u64),
    /// The words that a change removes and adds.
    Words(Vec<u64>),
    /// A name that its file did not have.
    Brought(String),
    /// A name that its file no longer has.
    Retired(String),
    /// A rare name, which counts in the lines around.
    Local(String),
    /// A name that has come or gone at the fix, which counts in its file's imports.
    Used(String),
    /// A function that is called in another way now.
    Signature(String),
    /// What a test of the fix would name.
    Tested(String),
}

/// A change, read for what it has in common with others.
pub struct Reading<'a> {
    pub sides: Pair<&'a str>,
    pub parts: Vec<Part<'a>>,
    /// The words that only one of its sides has.
    pub words: Pair<FxHashSet<&'a str>>,
}

impl<'a> Reading<'a> {
    pub fn of(told: &Told, change: &'a Change, text: &'a ChangedText) -> Self {
        let parts = guard::parts_of(told, change, text);
        let sides = if matches!(change.kind, Kind::InMove(..)) { parts[0].sides } else { text.sides(&change.source) };
        let all = sides.map(|side| words(side).collect::<FxHashSet<_>>());
        let words = Pair::from_fn(|side| all[side].difference(&all[side.other()]).copied().collect());
        Self { sides, parts, words }
    }

    pub fn bag(&self) -> Vec<u64> {
        bag_of(Side::BOTH.into_iter().flat_map(|side| self.words[side].iter().map(move |word| (side, word))))
    }

    /// `None` if nothing but names differ.
    pub fn shape(&self) -> Option<Clue> {
        if self.sides.iter().any(|side| side.is_empty() || side.len() > MOST_SHAPE_BYTES) {
            return None;
        }
        let mut names = Vec::new();
        let shapes = self.sides.map(|side| {
            let shape_of = |token: &'a str| match names.iter().position(|known| *known == token) {
                _ if !is_name(token) => hash_of(token),
                Some(known) => known as u64,
                None => {
                    names.push(token);
                    names.len() as u64 - 1
                }
            };
            tokens(side).filter(|token| !token.trim().is_empty()).map(shape_of).collect::<Vec<_>>()
        });
        (shapes.before.len() != shapes.after.len() && shapes.after.len() >= LEAST_WORDS_COMPARED)
            .then(|| Clue::Shape(hash_of(&[shapes.before, shapes.after])))
    }
}

fn print_of(words: &str) -> u64 {
    hash_of(&Vec::from_iter(words.split_whitespace()))
}

pub fn clue_of_edit(edit: Pair<&str>) -> Clue {
    Clue::Edit(hash_of(&[print_of(edit.before), print_of(edit.after)]))
}

/// The edits of one part, each with the clues that it would be known by, and with its size.
pub fn edits_of(part: &Part<'_>) -> Vec<(Vec<Clue>, usize)> {
    let edits = edits_between(part.sides).into_iter().filter(|edit| guard::has_meaning(*edit));
    let is_replaced_by_phrase = words(part.sides.before).next().is_some() && words(part.sides.after).nth(1).is_some();
    let became = is_replaced_by_phrase.then(|| Clue::Became(hash_of(part.sides.after.trim())));
    let known_by = |edit: Pair<&str>| {
        let mut clues = vec![clue_of_edit(edit)];
        // Part of a name, or one word, says little of why it went.
        let is_a_phrase = letters_in(edit.before) >= LEAST_REMOVED_LETTERS && words(edit.before).nth(1).is_some();
        clues.extend(is_a_phrase.then_some(Clue::Removed(print_of(edit.before))));
        clues.extend(became.clone());
        (clues, edit.iter().map(|side| side.trim().len()).sum())
    };
    edits.map(known_by).collect()
}

/// `is_at_note` is false for a change that itself only follows, as a helper does. Only its names lead further.
pub fn clues_of(told: &Told, change: &Change, text: &ChangedText, is_at_note: bool) -> Vec<Clue> {
    let reading = Reading::of(told, change, text);
    let function = text.function_at(change.source.after.start).map(|own| &text.sources().after[own.range.clone()]);
    let uses_around = |name: &str| match function.filter(|source| source.len() <= MOST_FUNCTION_BYTES) {
        Some(source) => words(source).filter(|word| *word == name).count(),
        None => text.count_of(Side::After, name),
    };
    let mut clues = Vec::new();
    for side in Side::BOTH {
        let range = if matches!(change.kind, Kind::InMove(..)) && side == Side::Before {
            0..0
        } else {
            change.source[side].clone()
        };
        for name in names_in(text, side, &range) {
            let is_its_own = reading.words[side].contains(name);
            let is_edited = || reading.parts.iter().any(|part| words(part.sides[side]).any(|word| word == name));
            clues.extend(is_its_own.then(|| Clue::Used(name.to_owned())));
            if is_its_own && text.count_of(side.other(), name) == 0 {
                clues.push(if side == Side::After {
                    Clue::Brought(name.to_owned())
                } else {
                    Clue::Retired(name.to_owned())
                });
            } else if (is_its_own || (is_at_note && is_edited())) && uses_around(name) <= MOST_USES_OF_A_LOCAL {
                clues.push(Clue::Local(name.to_owned()));
            }
        }
    }
    let outline = text.outline(Side::After).filter(|_| !change.source.before.is_empty());
    for definition in outline.iter().flat_map(|outline| {
        outline.around(change.source.after.start).chain(outline.definitions_in(&change.source.after))
    }) {
        let is_changed = |part: &Part<'_>| mindle_document::meet(&part.source.after, &definition.signature);
        if reading.parts.iter().any(is_changed) {
            clues.push(Clue::Signature(definition.name.clone()));
        }
    }
    if is_at_note {
        let parts = reading.parts.iter().filter(|part| !change.apart.contains(&part.source));
        clues.extend(parts.flat_map(edits_of).flat_map(|(clues, _)| clues));
        clues.extend(reading.shape().filter(|_| text.prose().is_none()));
        clues.extend(Some(reading.bag()).filter(|bag| bag.len() >= LEAST_WORDS_COMPARED).map(Clue::Words));
        if text.prose().is_none() {
            clues.extend(tested_at(text, &change.source.after));
        }
    }
    clues
}

/// The function that holds a range of the later source, and the telling names in that range.
pub fn tested_at(text: &ChangedText, range: &Range<usize>) -> Vec<Clue> {
    let holder = text.outline(Side::After).and_then(|outline| outline.around(range.start).next());
    let holder = holder.map(|own| &*own.name).filter(|name| is_compound(name) || name.len() >= LEAST_TESTED_LETTERS);
    let names = names_in(text, Side::After, range).into_iter().filter(|name| is_compound(name));
    holder.into_iter().chain(names).map(|name| Clue::Tested(name.to_owned())).collect()
}

/// In comments, strings and prose, only a word that looks like one counts as a name.
fn names_in<'a>(text: &'a ChangedText, side: Side, range: &Range<usize>) -> Vec<&'a str> {
    let source = text.sources()[side];
    let own = &source[range.clone()];
    let mut names: Vec<_> = match (text.outline(side), text.prose()) {
        (Some(outline), _) => outline.references_in(range).iter().map(|name| &source[name.clone()]).collect(),
        (None, Some(_)) => Vec::new(),
        (None, None) => {
            own.lines().filter(|line| !is_comment(line)).flat_map(words).filter(|word| word.len() > 3).collect()
        }
    };
    names.extend(words(own).filter(|word| is_compound(word)));
    names.retain(|name| is_name(name));
    names.sort_unstable();
    names.dedup();
    names
}

/// By its looks, for a language that has no grammar.
fn is_comment(line: &str) -> bool {
    ["//", "#", "/*", "* ", "--", "<!--"].iter().any(|sign| line.trim_start().starts_with(sign))
}
