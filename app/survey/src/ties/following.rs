//! The ties that go by what a change has in common with a fix: the same edit, a name, or being its test or its comment.

use std::ops::Range;

use mindle_document::{Difference, Pair, Side, meet};
use mindle_sidecar::{Id, Timestamp};
use mindle_syntax::DefinitionKind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clues::{self, Clue, LEAST_WORDS_COMPARED, Reading};
use super::guard;
use crate::Surveyed;
use crate::text::ChangedText;
use crate::tokens::{is_compound, likeness, words};
use crate::told::{Change, Kind, Reason, Tie, Told};

/// A clue that more fixes have leads to the first few.
const MOST_LEADS_OF_A_CLUE: usize = 6;
/// A rare name or a comment counts within so many lines of a fix.
const NEAR_LINES: usize = 12;
const SAME_EDIT_LIKENESS: f32 = 0.5;
/// A helper may bring an import, and that is as far as it goes.
const STEPS: usize = 2;

/// Where a clue was found.
#[derive(Clone)]
struct Lead {
    note: Id,
    file: usize,
    /// In the later source.
    place: Option<Range<usize>>,
    /// It answers for nothing in a file whose earlier text is newer than this.
    until: Option<Timestamp>,
}

#[derive(Default)]
pub struct Leads {
    by_clue: FxHashMap<Clue, Vec<Lead>>,
    bags: Vec<(Vec<u64>, Lead)>,
    bags_by_word: FxHashMap<u64, Vec<usize>>,
    /// The functions that hold a fix, outside tests.
    tested: std::collections::BTreeSet<String>,
    /// For each file, the passages and the fixes in it, from the top.
    places: FxHashMap<usize, Vec<Lead>>,
    closed_at: FxHashMap<Id, Option<Timestamp>>,
    /// Those of the fixes at notes. They are known at every step.
    edits: FxHashSet<Clue>,
}

/// What is found for one change.
#[derive(Default)]
struct Found<'a> {
    ties: Vec<Tie>,
    /// The names and the parts that account for those.
    names: FxHashSet<&'a str>,
    same_parts: Vec<Difference>,
}

impl Leads {
    /// Of the changes that are tied for one of these reasons.
    pub fn of(files: &[Surveyed<'_>], all: &mut [Told], reasons: &[Reason]) -> Self {
        let claims = files.iter().flat_map(|file| &file.claims.notes);
        let mut leads =
            Self { closed_at: claims.map(|claim| (claim.note, claim.closed_at)).collect(), ..Self::default() };
        if !all.iter().flat_map(|told| &told.changes).any(is_open_to_ties) {
            return leads;
        }
        for (index, (file, told)) in files.iter().zip(all).enumerate() {
            let mut found = Vec::new();
            for change in &told.changes {
                let mut notes = change.ties.iter().filter(|tie| reasons.contains(&tie.reason)).peekable();
                if notes.peek().is_some() && !change.is_move() {
                    let clues = clues::clues_of(told, change, file.text, true);
                    for note in notes.map(|tie| tie.note) {
                        leads.add_all(note, index, &change.source.after, &clues);
                        found.extend(clues.iter().map(|clue| (note, clue.clone())));
                    }
                }
            }
            told.clues.extend(found);
            let fixes =
                told.changes.iter().filter(|change| change.ties.iter().any(|tie| reasons.contains(&tie.reason)));
            let holders = fixes.filter_map(|change| file.text.function_at(first_word(file.text, &change.source.after)));
            leads.tested.extend(holders.filter(|own| own.kind == DefinitionKind::Function).map(|own| own.name.clone()));
            if reasons.contains(&Reason::AtPassage) {
                leads.add_of_notes(file, index);
            }
        }
        for places in leads.places.values_mut() {
            places.sort_by_key(|lead| lead.place.as_ref().map(|place| place.start));
        }
        leads
    }

    fn add_of_notes(&mut self, file: &Surveyed<'_>, index: usize) {
        for claim in file.claims.notes.iter().filter(|claim| claim.is_closed()) {
            let Some(passage) = &claim.passage.after else { continue };
            let mut clues = if file.text.prose().is_none() { clues::tested_at(file.text, passage) } else { Vec::new() };
            let names = words(&claim.words).filter(|word| is_compound(word));
            clues.extend(names.flat_map(|name| [Clue::Brought(name.to_owned()), Clue::Retired(name.to_owned())]));
            self.add_all(claim.note, index, passage, &clues);
        }
        for kept in &file.claims.remembered {
            let claim = file.claims.notes.iter().find(|claim| claim.note == kept.note);
            let place = claim.and_then(|claim| claim.passage.after.clone());
            self.add(kept.clue.clone(), Lead { note: kept.note, file: index, place, until: Some(kept.at) });
        }
    }

    fn add_all(&mut self, note: Id, file: usize, place: &Range<usize>, clues: &[Clue]) {
        let lead = Lead { note, file, place: Some(place.clone()), until: self.closed_at.get(&note).copied().flatten() };
        for clue in clues {
            self.add(clue.clone(), lead.clone());
        }
        self.places.entry(file).or_default().push(lead);
    }

    fn add(&mut self, clue: Clue, lead: Lead) {
        self.edits.extend(matches!(clue, Clue::Edit(_)).then(|| clue.clone()));
        let Clue::Words(bag) = clue else { return push_few(self.by_clue.entry(clue).or_default(), lead) };
        for &word in &bag {
            push_few(self.bags_by_word.entry(word).or_default(), self.bags.len());
        }
        self.bags.push((bag, lead));
    }

    pub fn follow(mut self, files: &[Surveyed<'_>], all: &mut [Told]) {
        for step in 1..=STEPS {
            if self.by_clue.is_empty() && self.places.is_empty() {
                return;
            }
            let tied: Vec<_> = files
                .par_iter()
                .zip(&mut *all)
                .enumerate()
                .map(|(index, (file, told))| self.tie_in(file, index, told))
                .collect();
            self = Self { closed_at: self.closed_at, edits: self.edits, ..Self::default() };
            for (index, changes) in tied.into_iter().enumerate().filter(|_| step < STEPS) {
                for change in changes.into_iter().map(|change| &all[index].changes[change]) {
                    let mut clues = clues::clues_of(&all[index], change, files[index].text, false);
                    if !change.apart.is_empty() {
                        let apart = |part| files[index].text.sides(part).after;
                        let stray: FxHashSet<_> = change.apart.iter().map(apart).flat_map(words).collect();
                        clues.retain(|clue| !matches!(clue, Clue::Brought(name) if stray.contains(&**name)));
                    }
                    for tie in &change.ties {
                        self.add_all(tie.note, index, &change.source.after, &clues);
                    }
                }
            }
            self.places.clear();
        }
    }

    /// Returns the changes that had no tie, and have one now.
    fn tie_in(&self, file: &Surveyed<'_>, index: usize, told: &mut Told) -> Vec<usize> {
        let mut tied = Vec::new();
        for at in 0..told.changes.len() {
            let change = &told.changes[at];
            if !is_open_to_ties(change) {
                continue;
            }
            let reading = Reading::of(told, change, file.text);
            let mut search = Search { leads: self, file, index, change, reading: &reading, found: Found::default() };
            search.for_names();
            if !change.is_move() {
                search.for_same_edit();
                search.for_comment();
                search.for_edited_test();
            }
            let Some((ties, apart)) = search.settle(told) else { continue };
            let change = &mut told.changes[at];
            if change.ties.is_empty() {
                tied.extend((!change.is_move()).then_some(at));
                change.apart = apart;
            } else if !ties.is_empty() || !change.source.before.is_empty() {
                change.apart.retain(|part| apart.contains(part));
            }
            for Tie { note, reason } in ties {
                change.tie(note, reason);
            }
        }
        tied
    }
}

fn push_few<T>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_LEADS_OF_A_CLUE {
        list.push(item);
    }
}

/// What lies at one note's passage is that note's, whatever it has in common with another's.
fn is_open_to_ties(change: &Change) -> bool {
    change.task.is_none()
        && !matches!(change.kind, Kind::MovedHunk)
        && change.ties.iter().all(|tie| tie.reason > Reason::MovesPassage)
}

struct Search<'a, 'r> {
    leads: &'a Leads,
    file: &'a Surveyed<'a>,
    /// Of the file.
    index: usize,
    change: &'a Change,
    reading: &'r Reading<'r>,
    found: Found<'r>,
}

impl<'a, 'r> Search<'a, 'r> {
    fn is_in_time(&self, lead: &Lead) -> bool {
        let is_own = lead.file == self.index && lead.place.as_ref() == Some(&self.change.source.after);
        !is_own && lead.until.is_none_or(|until| Some(until) >= self.file.claims.since)
    }

    fn leads_of(&self, clue: &Clue) -> Vec<&'a Lead> {
        self.leads.by_clue.get(clue).into_iter().flatten().filter(|lead| self.is_in_time(lead)).collect()
    }

    fn add(&mut self, leads: impl IntoIterator<Item = &'a Lead>, reason: &Reason) -> bool {
        let known = self.found.ties.len();
        self.found.ties.extend(leads.into_iter().map(|lead| Tie { note: lead.note, reason: reason.clone() }));
        self.found.ties.len() > known
    }

    /// Most of it is edits that a fix has too, or it has that fix's shape or most of its words.
    fn for_same_edit(&mut self) {
        let mut leads = Vec::new();
        let (mut same, mut all) = (0, 0);
        for part in &self.reading.parts {
            let mut is_same = true;
            for (clues, size) in clues::edits_of(part) {
                let own: Vec<_> = clues.iter().flat_map(|clue| self.leads_of(clue)).collect();
                is_same &= !own.is_empty();
                same += if own.is_empty() { 0 } else { size };
                all += size;
                leads.extend(own);
            }
            self.found.same_parts.extend(is_same.then(|| part.source.clone()));
        }
        leads.retain(|_| 2 * same >= all);
        let shaped = self.reading.shape().map(|shape| self.leads_of(&shape)).unwrap_or_default();
        if !shaped.is_empty() {
            self.found.same_parts = self.reading.parts.iter().map(|part| part.source.clone()).collect();
        }
        leads.extend(shaped);
        let bag = self.reading.bag();
        let mut others: Vec<_> = bag.iter().filter_map(|word| self.leads.bags_by_word.get(word)).flatten().collect();
        others.sort_unstable();
        others.dedup();
        for (other, lead) in others.into_iter().map(|&other| &self.leads.bags[other]) {
            let is_alike = bag.len() >= LEAST_WORDS_COMPARED && likeness(&bag, other) >= SAME_EDIT_LIKENESS;
            leads.extend((is_alike && self.is_in_time(lead)).then_some(lead));
        }
        self.add(leads, &Reason::SameEdit);
    }

    fn for_names(&mut self) {
        let text = self.file.text;
        for side in Side::BOTH {
            let mut names: Vec<_> = words(self.reading.sides[side]).collect();
            names.sort_unstable();
            names.dedup();
            for name in names {
                let is_own =
                    self.reading.words[side].contains(name) && (!self.change.is_move() || self.defines(side, name));
                let owned = name.to_owned();
                let clue =
                    if side == Side::After { Clue::Brought(owned.clone()) } else { Clue::Retired(owned.clone()) };
                let mut leads = if is_own { self.leads_of(&clue) } else { Vec::new() };
                leads.retain(|lead| {
                    let is_new_here_too = || text.count_of(side.other(), name) == 0;
                    (lead.file == self.index || is_compound(name) || self.defines(side, name))
                        && (is_compound(name) || self.is_in_code(side, name))
                        && (is_new_here_too() || lead.file != self.index)
                });
                if !self.change.is_move() {
                    let mut local = self.leads_of(&Clue::Local(owned.clone()));
                    local.retain(|lead| self.is_near(lead) && (text.prose().is_some() || self.is_in_code(side, name)));
                    leads.extend(local);
                    let mut used = if is_own { self.leads_of(&Clue::Used(owned.clone())) } else { Vec::new() };
                    used.retain(|lead| lead.file == self.index && self.is_in_imports(side));
                    leads.extend(used);
                    let calls = |_: &&Lead| self.reading.sides.iter().all(|own| own.contains(&format!("{name}(")));
                    leads.extend(self.leads_of(&Clue::Signature(owned.clone())).into_iter().filter(calls));
                }
                let mut is_found = self.add(leads, &Reason::SameName(owned.clone()));
                let tested = if side == Side::After { self.leads_of(&Clue::Tested(owned.clone())) } else { Vec::new() };
                if !tested.is_empty() && self.is_new_test() {
                    is_found |= self.add(tested, &Reason::Tests(owned));
                }
                self.found.names.extend(is_found.then_some(name));
            }
        }
    }

    fn is_in_imports(&self, side: Side) -> bool {
        let start = self.change.source[side].start + self.reading.sides[side].find(char::is_alphanumeric).unwrap_or(0);
        self.file.text.outline(side).is_some_and(|outline| outline.is_in_import(start))
    }

    /// It is an edit in a test that names what the fix has changed.
    fn for_edited_test(&mut self) {
        let text = self.file.text;
        let is_named = |name: &String| text.count_of(Side::After, name) > 0;
        let has_words = self.reading.words.iter().any(|words| !words.is_empty());
        if !self.found.ties.is_empty()
            || !has_words
            || text.prose().is_some()
            || !self.leads.tested.iter().any(is_named)
        {
            return;
        }
        let test = text
            .function_at(first_word(text, &self.change.source.after))
            .filter(|own| own.kind == DefinitionKind::Test);
        let names: FxHashSet<_> =
            test.iter().flat_map(|test| words(&text.sources().after[test.range.clone()])).collect();
        for name in self
            .leads
            .tested
            .iter()
            .filter(|name| names.contains(&***name) && test.is_some_and(|test| test.name != **name))
        {
            self.add(self.leads_of(&Clue::Tested(name.clone())), &Reason::Tests(name.clone()));
        }
    }

    fn defines(&self, side: Side, name: &str) -> bool {
        let outline = self.file.text.outline(side);
        outline
            .is_some_and(|outline| outline.definitions_in(&self.change.source[side]).iter().any(|own| own.name == name))
    }

    /// As opposed to a comment, a string or prose, where it is a mere word.
    fn is_in_code(&self, side: Side, name: &str) -> bool {
        let (text, range) = (self.file.text, &self.change.source[side]);
        let Some(outline) = text.outline(side) else { return text.prose().is_none() };
        let mut quoted = text.sources()[side][range.clone()].match_indices(name);
        outline.references_in(range).iter().any(|own| &text.sources()[side][own.clone()] == name)
            || quoted.any(|(at, _)| outline.is_in_import(range.start + at))
    }

    fn is_near(&self, lead: &Lead) -> bool {
        let (text, own) = (self.file.text, &self.change.source.after);
        let Some(place) = lead.place.as_ref().filter(|_| lead.file == self.index) else { return false };
        let function = |range: &Range<usize>| text.function_at(first_word(text, range)).map(|own| own.range.start);
        lines_between(text, own, place) <= NEAR_LINES && function(own) == function(place)
    }

    /// It adds a test, or lines to one.
    fn is_new_test(&self) -> bool {
        let (text, source) = (self.file.text, &self.change.source);
        let Some(outline) = text.outline(Side::After) else {
            let is_of_tests = self.file.path.iter().rev().take(3).any(|part| {
                words(&part.to_string_lossy().to_lowercase().replace('_', " "))
                    .any(|word| ["test", "tests", "spec"].contains(&word))
            });
            return is_of_tests && text.prose().is_none() && source.before.is_empty();
        };
        let is_test = |own: &mindle_syntax::Definition| own.kind == DefinitionKind::Test;
        !self.change.is_move()
            && (outline.definitions_in(&source.after).iter().any(is_test)
                || (source.before.is_empty() && outline.around(first_word(text, &source.after)).any(is_test)))
    }

    /// It is only a comment, above the function of a fix or near that fix.
    fn for_comment(&mut self) {
        let (text, source) = (self.file.text, &self.change.source);
        let Some(places) = self.leads.places.get(&self.index).filter(|_| matches!(self.change.kind, Kind::Edit)) else {
            return;
        };
        let is_comment = |side: Side| {
            let mut start = source[side].start;
            self.reading.sides[side].split_inclusive('\n').all(|line| {
                let first =
                    first_word(text, &(start..start + line.len())).min(start + line.len() - line.trim_start().len());
                start += line.len();
                line.trim().is_empty() || text.outline(side).is_some_and(|outline| outline.is_in_comment(first))
            })
        };
        let Some(function) =
            is_comment(Side::After).then(|| text.function_at(first_word(text, &source.after))).flatten()
        else {
            return;
        };
        let is_above = source.after.end <= function.signature.start;
        let inside = &places
            [places.partition_point(|lead| lead.place.as_ref().is_none_or(|own| own.start < function.range.start))..];
        let inside =
            inside.iter().take_while(|lead| lead.place.as_ref().is_some_and(|own| own.start < function.range.end));
        let leads: Vec<_> = inside.filter(|lead| self.is_in_time(lead) && (is_above || self.is_near(lead))).collect();
        if !leads.is_empty() && is_comment(Side::Before) {
            self.add(leads, &Reason::CommentIn(function.name.clone()));
        }
    }

    /// The ties, and the parts that they leave unaccounted for. `None` if that is all of them.
    fn settle(mut self, told: &Told) -> Option<(Vec<Tie>, Vec<Difference>)> {
        let Found { ties, names, same_parts } = std::mem::take(&mut self.found);
        if ties.is_empty() && same_parts.is_empty() {
            return None;
        }
        let text = self.file.text;
        let is_accounted_for = |part: &guard::Part<'_>| {
            same_parts.contains(&part.source)
                || part.sides.iter().flat_map(|side| words(side)).any(|word| names.contains(word))
        };
        let quiet = guard::quiet_parts(told, self.change, text).into_iter().filter(|part| !is_accounted_for(part));
        let mut apart: Vec<_> = quiet.map(|part| part.source).collect();
        for part in self.reading.parts.iter().filter(|part| !same_parts.contains(&part.source)) {
            let is_rename = |edit: Pair<&str>| {
                self.leads.edits.contains(&clues::clue_of_edit(edit)) || guard::is_renamed_in(text, edit)
            };
            if !apart.contains(&part.source) && guard::is_quiet_beside_a_rename(part.sides, is_rename) {
                apart.push(part.source.clone());
            }
        }
        let is_own = |part: &guard::Part<'_>| {
            guard::has_meaning(part.sides)
                && !apart.iter().any(|own| meet(&own.after, &part.source.after) && *own == part.source)
        };
        if !apart.is_empty() && !self.reading.parts.iter().any(is_own) {
            return None;
        }
        if !names.is_empty() && ties.iter().all(|tie| tie.reason != Reason::SameEdit) {
            apart.extend(guard::stray_definitions(self.change, text, |word| names.contains(word)));
        }
        Some((ties, apart))
    }
}

/// The offset of the first letter in a range of the later source, or else its start.
fn first_word(text: &ChangedText, range: &Range<usize>) -> usize {
    range.start + text.sources().after[range.clone()].find(char::is_alphanumeric).unwrap_or(0)
}

fn lines_between(text: &ChangedText, one: &Range<usize>, other: &Range<usize>) -> usize {
    let [one, other] = [one, other].map(|range| text.lines_of(Side::After, range));
    one.start.saturating_sub(other.end).max(other.start.saturating_sub(one.end))
}
