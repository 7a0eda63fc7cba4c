//! Words as far as a rewording leaves them the same, and how much each says.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashSet, FxHasher};

use crate::anchor::tokenize;
use crate::fold::is_cjk;

/// In most languages, the forms of a word share this many letters.
const STEM_LETTERS: usize = 5;
const MARK: f32 = 0.05;
const SMALL_WORD: f32 = 0.15;
const NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

pub struct Word {
    pub range: Range<usize>,
    pub stem: u32,
    /// 1 for a word that names something.
    pub weight: f32,
}

impl Word {
    /// It is no punctuation.
    pub fn has_meaning(&self) -> bool {
        self.weight > MARK
    }

    pub fn has_content(&self) -> bool {
        self.weight > SMALL_WORD
    }
}

/// How many words of content two texts have, and how many of them are in both.
pub struct Overlap {
    pub old: usize,
    pub new: usize,
    pub shared: usize,
}

impl Overlap {
    pub fn of(old: &str, new: &str) -> Self {
        let [old, new] = [old, new].map(|text| {
            let words = words_of(text, 0..text.len()).into_iter();
            words.filter(Word::has_content).map(|word| word.stem).collect::<FxHashSet<_>>()
        });
        Self { old: old.len(), new: new.len(), shared: old.intersection(&new).count() }
    }

    pub fn share(&self) -> f32 {
        2.0 * self.shared as f32 / (self.old + self.new).max(1) as f32
    }
}

pub fn words_of(text: &str, within: Range<usize>) -> Vec<Word> {
    let mut lower = String::new();
    let tokens = tokenize(&text[within.clone()]);
    let mut words = Vec::with_capacity(tokens.len());
    for token in tokens {
        let range = within.start + token.range().start..within.start + token.range().end;
        let word = &text[range.clone()];
        lower.clear();
        lower.extend(word.chars().flat_map(char::to_lowercase));
        let (stem, weight) = match word.chars().next() {
            Some(first) if !first.is_alphanumeric() => (token.key, MARK),
            // Japanese writes its grammar in these.
            Some('\u{3040}'..='\u{309F}') => (token.key, SMALL_WORD),
            Some(first) if is_cjk(first) => (token.key, 0.55),
            _ => stem_of(&lower),
        };
        words.push(Word { range, stem, weight });
    }
    words
}

fn stem_of(word: &str) -> (u32, f32) {
    if let Some(number) = NUMBERS.iter().position(|name| *name == word) {
        return (hash(&number.to_string()), 0.7);
    } else if word.contains(|character: char| character.is_ascii_digit()) {
        return (hash(word), if word.len() > 1 { 1.0 } else { 0.7 });
    } else if is_small_word(word) {
        return (hash(word), SMALL_WORD);
    }
    let mut stem = word;
    for ending in ["s", "ing", "ed", "ly", "e", "i", "y"] {
        stem = stem.strip_suffix(ending).filter(|rest| rest.len() >= 3).unwrap_or(stem);
    }
    if let [.., one, other] = stem.as_bytes()
        && one == other
        && one.is_ascii()
    {
        stem = &stem[..stem.len() - 1];
    }
    let end = stem.char_indices().nth(STEM_LETTERS).map_or(stem.len(), |(at, _)| at);
    (hash(&stem[..end]), if word.len() > 3 { 1.0 } else { 0.6 })
}

/// Those of English. In other languages, shortness and frequency have to tell.
#[rustfmt::skip]
fn is_small_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "all" | "also" | "an" | "and" | "any" | "are" | "as" | "at" | "be" | "been" | "but" | "by"
        | "can" | "could" | "do" | "does" | "for" | "from" | "had" | "has" | "have" | "i" | "if" | "in" | "into" | "is"
        | "it" | "its" | "may" | "of" | "on" | "or" | "our" | "s" | "should" | "so" | "some" | "t" | "than" | "that"
        | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "those" | "to" | "up" | "very"
        | "was" | "we" | "were" | "what" | "when" | "which" | "will" | "with" | "would" | "you" | "your")
}

fn hash(stem: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(stem.as_bytes());
    hasher.finish() as u32
}
