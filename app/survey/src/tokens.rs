//! Source text as names, numbers, marks and white space, and the edits between two texts in those.

use mindle_document::{Difference, Pair, Sliding, hash_of, runs_between};

/// Longer texts are taken to be replaced whole.
const MAX_COMPARED_BYTES: usize = 20_000;
/// They are values or operators, though they are spelled with letters.
const LITERALS: [&str; 12] =
    ["true", "false", "nil", "null", "none", "undefined", "not", "and", "or", "if", "is", "in"];

fn is_word_letter(sign: char) -> bool {
    sign.is_alphanumeric() || sign == '_'
}

/// Together they are the whole text.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let end = match first {
            _ if is_word_letter(first) => rest.find(|sign| !is_word_letter(sign)),
            ' ' | '\t' => rest.find(|sign| sign != ' ' && sign != '\t'),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(token)
    })
}

/// Names and numbers.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign| !is_word_letter(sign)).filter(|word| !word.is_empty())
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !LITERALS.iter().any(|literal| word.eq_ignore_ascii_case(literal))
}

/// It is made of several words, as `max_age` and `maxAge` are, or is a code such as `E501`, so prose or another project would hardly have it.
pub fn is_compound(word: &str) -> bool {
    let has_hump =
        word.as_bytes().array_windows().any(|[one, next]| one.is_ascii_lowercase() && next.is_ascii_uppercase());
    let is_a_code = word.len() >= 4 && word.starts_with(char::is_uppercase) && word.ends_with(char::is_numeric);
    is_name(word) && (is_a_code || (word.len() >= 5 && (has_hump || word.trim_matches('_').contains('_'))))
}

pub fn letters_in(text: &str) -> usize {
    text.chars().filter(|sign| sign.is_alphanumeric()).count()
}

/// What is removed and what is put in its place, at each place where the two differ.
pub fn edits_between(texts: Pair<&str>) -> Vec<Pair<&str>> {
    if texts.iter().any(|text| text.is_empty() || text.len() > MAX_COMPARED_BYTES) {
        return vec![texts];
    }
    let all = texts.map(|text| tokens(text).collect::<Vec<_>>());
    let starts = all.as_ref().map(|own| {
        let ends = own.iter().scan(0, |end, token| Some(*end + token.len()).inspect(|next| *end = *next));
        std::iter::once(0).chain(ends).collect::<Vec<_>>()
    });
    let mut runs: Vec<Difference> = Vec::new();
    for run in runs_between(&all.before, &all.after, Sliding::Down) {
        // A space that both have between two changed words is there by chance.
        let is_joined = |last: &&mut Difference| all.after[last.until(&run).after] == [" "];
        match runs.last_mut().filter(is_joined) {
            Some(last) => *last = last.through(&run),
            None => runs.push(run),
        }
    }
    let text_of = |run: &Difference| {
        Pair::from_fn(|side| &texts[side][starts[side][run[side].start]..starts[side][run[side].end]])
    };
    runs.iter().map(text_of).collect()
}

/// The share of their words that two texts have in common, each word counted once.
pub fn likeness(one: &[u64], other: &[u64]) -> f32 {
    let shared = one.iter().filter(|word| other.binary_search(word).is_ok()).count();
    2.0 * shared as f32 / (one.len() + other.len()).max(1) as f32
}

/// For [`likeness`].
pub fn bag_of(words: impl Iterator<Item = impl std::hash::Hash>) -> Vec<u64> {
    let mut bag: Vec<_> = words.map(|word| hash_of(&word)).collect();
    bag.sort_unstable();
    bag.dedup();
    bag
}

pub fn indentation_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
