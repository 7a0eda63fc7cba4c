//! Text as a row of words and marks, and an index of where each pair of words stands.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};
use unicode_normalization::UnicodeNormalization;

use crate::chains::Chains;
use crate::fold::{joins_previous, typed_form};

/// Punctuation confirms a match, but says little by itself.
pub const MARK_WEIGHT: f32 = 0.15;
/// A cut in an unbroken string of letters, such as a key or a hash, is left where it falls.
const LONGEST_WORD: usize = 40;

#[derive(Clone, Copy)]
pub struct Token {
    start: u32,
    end: u32,
    /// Equal for tokens that differ only in case, normal form or typography. Odd for a word.
    pub key: u32,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_word(self) -> bool {
        self.key & 1 == 1
    }
}

pub fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        // Most tokens are an ASCII word and one space.
        let length = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        if let [b' ', b'!'..=b'~', ..] = rest.as_bytes()[length..]
            && length > 0
        {
            let start = (text.len() - rest.len()) as u32;
            tokens.push(Token { start, end: start + length as u32, key: hash_ascii(&rest[..length]) << 1 | 1 });
            rest = &rest[length + 1..];
            continue;
        }
        let tail = &rest[first.len_utf8()..];
        let tail = match first {
            '.' | '-' => tail.trim_start_matches(first),
            _ if is_letter(first) => tail.trim_start_matches(is_letter),
            _ => tail.trim_start_matches(joins_previous),
        };
        let start = text.len() - rest.len();
        let end = text.len() - tail.len();
        let is_word = first.is_alphanumeric() || !(first.is_ascii() || typed_form(&text[start..end]).is_some());
        let key = hash(&text[start..end]) << 1 | u32::from(is_word);
        tokens.push(Token { start: start as u32, end: end as u32, key });
        rest = tail.trim_start();
    }
    tokens
}

fn hash(token: &str) -> u32 {
    let token = typed_form(token).unwrap_or(token);
    if token.is_ascii() { hash_ascii(token) } else { hash_all(token.nfc().flat_map(char::to_lowercase)) }
}

fn hash_ascii(token: &str) -> u32 {
    hash_all(token.bytes().map(|byte| byte.to_ascii_lowercase().into()))
}

fn hash_all(characters: impl Iterator<Item = char>) -> u32 {
    let mut hasher = FxHasher::default();
    for character in characters {
        hasher.write_u32(character.into());
    }
    hasher.finish() as u32
}

/// Part of a word. In scripts written without spaces, each character counts as a word of its own.
fn is_letter(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric();
    }
    let is_unspaced = matches!(character,
        '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{9FFF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}');
    joins_previous(character) || (character.is_alphanumeric() && !is_unspaced)
}

pub fn splits_a_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter)
}

pub fn whole_word_start(text: &str, at: usize) -> usize {
    let mut starts = text[at..].char_indices().map(|(offset, _)| at + offset).take(LONGEST_WORD);
    starts.find(|&start| !splits_a_word(text, start)).unwrap_or(at)
}

pub fn whole_word_end(text: &str, at: usize) -> usize {
    let ends = text[..at].char_indices().rev().map(|(offset, _)| offset);
    std::iter::once(at).chain(ends).take(LONGEST_WORD).find(|&end| !splits_a_word(text, end)).unwrap_or(at)
}

/// Each two neighbouring words as one key, with the index of the first. Marks between them are skipped.
pub fn pairs(tokens: &[Token]) -> impl Iterator<Item = (u32, usize)> {
    let words = tokens.iter().enumerate().filter(|(_, token)| token.is_word());
    let mut previous = None;
    words.filter_map(move |(at, second)| {
        let (index, first) = previous.replace((at, second.key))?;
        Some((first.wrapping_mul(0x9E37_79B1).rotate_left(13) ^ second.key, index))
    })
}

pub struct WordIndex {
    pub tokens: Vec<Token>,
    counts: FxHashMap<u32, u32>,
    pairs: Chains,
    /// For each of `pairs`, the index of its first token.
    pair_starts: Vec<u32>,
}

impl WordIndex {
    pub fn new(text: &str) -> Self {
        let tokens = tokenize(text);
        let mut counts = FxHashMap::default();
        for token in &tokens {
            *counts.entry(token.key).or_default() += 1;
        }
        let mut pair_starts = Vec::with_capacity(tokens.len());
        let pairs = Chains::new(pairs(&tokens).map(|(key, index)| {
            pair_starts.push(index as u32);
            key
        }));
        Self { tokens, counts, pairs, pair_starts }
    }

    pub fn count(&self, token: Token) -> usize {
        self.counts.get(&token.key).map_or(0, |&count| count as usize)
    }

    /// How far a token narrows down a place: 1 for a word that occurs once, about a third for "the".
    pub fn weight(&self, token: Token) -> f32 {
        if !token.is_word() {
            return MARK_WEIGHT;
        }
        let count = self.count(token).max(1) as f32;
        let total = self.tokens.len().max(100) as f32;
        (1.0 - count.ln() / total.ln()).max(MARK_WEIGHT)
    }

    pub fn places(&self, pair: u32) -> impl Iterator<Item = usize> + Clone {
        self.pairs.positions(pair).map(|position| self.pair_starts[position] as usize)
    }
}
