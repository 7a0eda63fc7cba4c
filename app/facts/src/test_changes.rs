//! What has become of each test: whether it is gone, is skipped, or asserts less.

use mindle_document::{Pair, Side};
use mindle_survey::{ChangedText, bag_of, likeness, words};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fact::{Fact, Facts, Kind};
use crate::file::{Examined, changed_bytes};
use crate::sightings::quote_of;
use crate::test_cases::{TestCase, may_have_tests, tests_of};

/// A new test is a gone one under another name if they have so much in common, with rare words counting for more.
const RENAMED_LIKENESS: f32 = 0.5;
/// Less will do where one stands in the other's place, or their names are alike.
const REWRITTEN_LIKENESS: f32 = 0.25;
const NAME_LIKENESS: f32 = 0.6;
/// A word that more new tests have leads to none of them.
const MOST_TESTS_OF_A_WORD: usize = 100;
const MOST_ASSERTIONS_COMPARED: usize = 200;

pub fn add(files: &[Examined<'_>], facts: &mut Facts) {
    let has_tests = |file: &Examined<'_>| file.code().is_some_and(|text| may_have_tests(text.sources().before));
    if !files.iter().any(has_tests) {
        return;
    }
    let read =
        |index: usize| Pair::from_fn(|side| files[index].code().map_or(Vec::new(), |text| tests_of(text, side, index)));
    let mut pairs = Vec::new();
    let mut unpaired = Pair::<Vec<_>>::default();
    let earlier: Vec<_> =
        (0..files.len()).into_par_iter().filter(|&index| has_tests(&files[index])).map(read).collect();
    for tests in earlier {
        pair_by_name(tests, &mut pairs, &mut unpaired);
    }
    for (file, text) in files.iter().filter(|file| has_tests(file)).filter_map(|file| Some((file, file.code()?))) {
        if text.has_grammar() && Side::BOTH.into_iter().any(|side| text.outline(side).is_none()) {
            facts.unexamined.push(file.unexamined("It is too large to parse, so its tests were not compared."));
        }
    }
    unpaired.before.retain(|test| {
        let is_in_doubt = files[test.file].text.is_some_and(|text| may_be_unparsed(text, test));
        facts.unexamined.extend(
            is_in_doubt
                .then(|| files[test.file].unexamined("It does not parse, so not all of its tests were compared.")),
        );
        !is_in_doubt
    });
    // Only a test that has lost its name can have gone to a file that had none.
    if !unpaired.before.is_empty() {
        let others = (0..files.len()).into_par_iter().filter(|&index| !has_tests(&files[index]));
        unpaired.after.par_extend(others.flat_map_iter(|index| read(index).after));
    }
    let heirs = Heirs::among(files, &unpaired);
    let mut all_pairs: Vec<_> = pairs.iter().map(Pair::as_ref).collect();
    for test in &unpaired.before {
        match heirs.of(test) {
            // One that was rewritten, or merged with others, cannot be compared line by line.
            Some(heir) => all_pairs.extend((heir.name == test.name).then_some(Pair::new(test, heir))),
            None => {
                let text = format!("The test “{}” is removed.", quote_of(test.name));
                facts.all.push(files[test.file].fact(
                    Kind::TestRemoved,
                    Some((Side::Before, test.line)),
                    test.name,
                    text,
                ));
            }
        }
    }
    facts.all.extend(newly_skipped(files, &all_pairs));
    let added = added_lines(files);
    facts.all.extend(all_pairs.iter().filter_map(|&tests| fewer_assertions(files, tests, &added)));
}

/// Its name is still written in a text that the parser has given up on in places.
fn may_be_unparsed(text: &ChangedText, test: &TestCase<'_>) -> bool {
    text.outline(Side::After).is_none_or(|outline| outline.has_errors) && text.sources().after.contains(test.name)
}

fn pair_by_name<'a>(
    tests: Pair<Vec<TestCase<'a>>>,
    pairs: &mut Vec<Pair<TestCase<'a>>>,
    unpaired: &mut Pair<Vec<TestCase<'a>>>,
) {
    let mut later: FxHashMap<_, Vec<TestCase<'_>>> = FxHashMap::default();
    for test in tests.after.into_iter().rev() {
        later.entry((test.name, test.holders.clone())).or_default().push(test);
    }
    for old in tests.before {
        let namesakes = later.get_mut(&(old.name, old.holders.clone()));
        let same = |own: &mut Vec<TestCase<'a>>| {
            let index = own.iter().rposition(|new| new.source == old.source).or(own.len().checked_sub(1))?;
            Some(own.remove(index))
        };
        match namesakes.and_then(same) {
            Some(new) => pairs.push(Pair::new(old, new)),
            None => unpaired.before.push(old),
        }
    }
    let mut rest: Vec<_> = later.into_values().flatten().collect();
    rest.sort_by_key(|test| test.line);
    unpaired.after.extend(rest);
}

/// The new tests, among which a gone one may live on.
struct Heirs<'a> {
    files: &'a [Examined<'a>],
    tests: Vec<(&'a TestCase<'a>, Vec<u64>)>,
    by_word: FxHashMap<u64, Vec<usize>>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// How many of the new and the gone tests have each word, and how many those are.
    counts: FxHashMap<u64, usize>,
    total: usize,
}

impl<'a> Heirs<'a> {
    fn among(files: &'a [Examined<'a>], unpaired: &'a Pair<Vec<TestCase<'a>>>) -> Self {
        let new = if unpaired.before.is_empty() { &[] } else { &unpaired.after[..] };
        let tests: Vec<_> = new.iter().map(|test| (test, test.bag())).collect();
        let (mut by_word, mut by_name) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, (test, bag)) in tests.iter().enumerate() {
            by_name.entry(test.name).or_default().push(index);
            for &word in bag {
                by_word.entry(word).or_default().push(index);
            }
        }
        let mut counts: FxHashMap<_, _> = by_word.iter().map(|(&word, tests)| (word, tests.len())).collect();
        for word in unpaired.before.iter().flat_map(TestCase::bag) {
            *counts.entry(word).or_default() += 1;
        }
        Self { files, total: tests.len() + unpaired.before.len(), tests, by_word, by_name, counts }
    }

    fn of(&self, gone: &TestCase<'_>) -> Option<&'a TestCase<'a>> {
        let (bag, name) = (gone.bag(), gone.bag_of_name());
        let leads = bag.iter().filter_map(|word| self.by_word.get(word)).chain(self.by_name.get(gone.name));
        let mut others: Vec<_> = leads.filter(|own| own.len() <= MOST_TESTS_OF_A_WORD).flatten().collect();
        others.sort_unstable();
        others.dedup();
        let scored = others.into_iter().map(|&index| &self.tests[index]).filter_map(|(test, own)| {
            let is_akin = self.is_in_place_of(gone, test) || likeness(&name, &test.bag_of_name()) >= NAME_LIKENESS;
            let score = self.likeness(&bag, own) + if test.name == gone.name { 1.0 } else { 0.0 };
            (score >= if is_akin { REWRITTEN_LIKENESS } else { RENAMED_LIKENESS }).then_some((*test, score))
        });
        Some(scored.max_by(|one, other| one.1.total_cmp(&other.1))?.0)
    }

    fn is_in_place_of(&self, gone: &TestCase<'_>, new: &TestCase<'_>) -> bool {
        self.files[gone.file].text.filter(|_| gone.file == new.file).is_some_and(|text| {
            text.run_at(Side::Before, gone.line).is_some_and(|run| text.run_at(Side::After, new.line) == Some(run))
        })
    }

    /// A word that two tests have, and no other, counts as much as one that only one of them has.
    fn likeness(&self, one: &[u64], other: &[u64]) -> f32 {
        let weight = |word: &u64| (1.0 + self.total as f32 / self.counts[word].max(2) as f32).ln();
        let shared: f32 = one.iter().filter(|word| other.binary_search(word).is_ok()).map(weight).sum();
        2.0 * shared / one.iter().chain(other).map(weight).sum::<f32>()
    }
}

/// One for each mark, however many tests it is over.
fn newly_skipped(files: &[Examined<'_>], pairs: &[Pair<&TestCase<'_>>]) -> Vec<Fact> {
    let mut marks = std::collections::BTreeMap::<_, Vec<_>>::new();
    for tests in pairs.iter().filter(|tests| tests.after.skips.len() > tests.before.skips.len()) {
        let is_new =
            |line: &&usize| files[tests.after.file].text.is_some_and(|text| text.run_at(Side::After, **line).is_some());
        if let Some(&line) = tests.after.skips.iter().rfind(is_new).or(tests.after.skips.last()) {
            marks.entry((tests.after.file, line)).or_default().push(tests.after.name);
        }
    }
    let fact = |((file, line), names): ((usize, usize), Vec<&str>)| {
        let text = match names[..] {
            [name] => format!("The test “{}” may now be skipped, or fail unnoticed.", quote_of(name)),
            _ => format!("{} tests may now be skipped, or fail unnoticed.", names.len()),
        };
        files[file].fact(Kind::TestSkipped, Some((Side::After, line)), names[0], text)
    };
    marks.into_iter().map(fact).collect()
}

fn added_lines<'a>(files: &[Examined<'a>]) -> FxHashSet<&'a str> {
    let of_text = |text: &'a ChangedText| {
        changed_bytes(text, Side::After).flat_map(|(_, bytes)| text.sources().after[bytes].lines()).map(str::trim)
    };
    files.iter().filter_map(Examined::code).flat_map(of_text).collect()
}

/// An assertion that has gone to another test, or to a helper, is not lost.
fn fewer_assertions(files: &[Examined<'_>], tests: Pair<&TestCase<'_>>, added: &FxHashSet<&str>) -> Option<Fact> {
    let counts = tests.map(|test| test.assertions.len());
    let lost = counts.before.checked_sub(counts.after).filter(|lost| *lost > 0)?;
    let texts = Pair::new(files[tests.before.file].text?, files[tests.after.file].text?);
    let words_at = |side: Side, line: usize| texts[side].line(side, line).trim();
    let mut kept: Vec<_> = tests.after.assertions.iter().map(|&line| words_at(Side::After, line)).collect();
    let mut gone = tests.before.assertions.clone();
    // Of lines that are alike, the diff knows which is the one that went.
    gone.sort_by_key(|&line| texts.before.run_at(Side::Before, line).is_some());
    gone.retain(|&line| {
        let same = kept.iter().take(MOST_ASSERTIONS_COMPARED).position(|own| *own == words_at(Side::Before, line));
        same.map(|index| kept.remove(index)).is_none()
    });
    let has_moved = |line: &mut usize| {
        let own = words_at(Side::Before, *line);
        added.contains(own) && !own.ends_with(['(', '{']) && !tests.after.source.contains(own)
    };
    if gone.extract_if(.., has_moved).count() >= lost {
        return None;
    }
    // The rest of those that are kept have been edited, each from the gone one that it is most like.
    for edited in kept.iter().take(MOST_ASSERTIONS_COMPARED).map(|line| bag_of(words(line))) {
        let score = |index: &usize| likeness(&edited, &bag_of(words(words_at(Side::Before, gone[*index]))));
        let best = (0..gone.len()).rev().max_by(|one, other| score(one).total_cmp(&score(other)));
        best.filter(|_| gone.len() > 1).map(|index| gone.remove(index));
    }
    let name = tests.before.name;
    let text = format!(
        "The test “{}” has fewer assertions: {}, where it had {}.",
        quote_of(name),
        counts.after,
        counts.before
    );
    let subject = format!("{name} {}", counts.after);
    Some(files[tests.before.file].fact(
        Kind::AssertionRemoved,
        Some((Side::Before, *gone.iter().min()?)),
        &subject,
        text,
    ))
}
