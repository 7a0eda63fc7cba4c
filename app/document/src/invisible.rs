//! Characters that draw nothing, or nothing of their own, and still change what a text does.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::decode::starts_with_escape;

/// Each character of `text` that needs a sign. Joined emoji and ordinary right-to-left prose have none.
pub fn invisible_in(text: &str, is_code: bool) -> Vec<Range<usize>> {
    if !text.contains(|character: char| character == char::REPLACEMENT_CHARACTER || is_suspect(character)) {
        return Vec::new();
    }
    let is_right_to_left_prose = !is_code && text.contains(is_right_to_left);
    let mut found = Vec::new();
    let mut previous = ' ';
    for (start, grapheme) in text.grapheme_indices(true) {
        let is_emoji = !grapheme.is_ascii() && emojis::get(grapheme).is_some();
        for (at, character) in grapheme.char_indices().map(|(at, character)| (start + at, character)) {
            let is_ordinary = match character {
                _ if is_emoji => true,
                char::REPLACEMENT_CHARACTER => !starts_with_escape(&text[at..]),
                '\u{200C}' | '\u{200D}' => is_of_joining_script(previous),
                '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => !previous.is_ascii() && !is_suspect(previous),
                '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202C}' | '\u{2066}'..='\u{2069}' => {
                    is_right_to_left_prose
                }
                // In prose these are typography.
                '\u{2000}'..='\u{200A}' | '\u{205F}' => !is_code,
                _ => !is_suspect(character),
            };
            found.extend((!is_ordinary).then(|| at..at + character.len_utf8()));
            previous = character;
        }
    }
    found
}

/// What is drawn in place of one of those.
pub fn sign_of(character: char) -> String {
    match character {
        // The byte's value follows it.
        char::REPLACEMENT_CHARACTER => "\\x".to_owned(),
        '\u{A0}' | '\u{202F}' => "·".to_owned(),
        // Tags spell out ASCII, which a model reads and a person cannot see.
        '\u{E0021}'..='\u{E007E}' => char::from(character as u8).to_string(),
        _ => format!("U+{:04X}", u32::from(character)),
    }
}

fn is_suspect(character: char) -> bool {
    match character {
        '\t' | '\n' | '\r' | ' '..='~' => false,
        // Spaces that look like the ordinary one.
        '\u{A0}' | '\u{1680}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{2800}' => true,
        // Unicode's default ignorable code points, with the line and paragraph separators.
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{180E}' => true,
        '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}' => true,
        '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFB}' => true,
        '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}' => true,
        _ => character.is_control(),
    }
}

fn is_right_to_left(letter: char) -> bool {
    letter.is_alphabetic()
        && matches!(letter, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

/// Arabic and the scripts of India spell with the joiners.
fn is_of_joining_script(character: char) -> bool {
    matches!(character, '\u{600}'..='\u{DFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{18AF}')
        && !is_suspect(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signs(text: &str, is_code: bool) -> String {
        invisible_in(text, is_code).into_iter().flat_map(|range| text[range].chars().map(sign_of)).collect()
    }

    #[test]
    fn what_draws_nothing_has_a_sign_in_code_and_in_prose() {
        for (text, expected) in [
            ("is\u{200B}admin", "U+200B"),
            ("a\u{200D}b\u{AD}", "U+200DU+00AD"),
            ("Be brief.\u{E0072}\u{E006D}", "rm"),
            ("😀\u{E0072}\u{E006D}", "rm"),
            ("x\u{FE01} é\u{FE01}\u{FE02}", "U+FE01U+FE02"),
            ("/* \u{202E} } \u{2066}", "U+202EU+2066"),
            ("שלום \u{202E}abc", "U+202E"),
            ("rm -rf\u{A0}x", "·"),
            ("\u{1B}[2J\u{3164}", "U+001BU+3164"),
            ("z\u{FFFD}E4hlen \u{FFFD}", "\\x"),
        ] {
            assert_eq!([signs(text, true), signs(text, false)], [expected, expected], "{text:?}");
        }
    }

    #[test]
    fn joined_emoji_and_ordinary_prose_have_none() {
        let scotland = "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
        for text in [
            "👩\u{200D}💻 ❤\u{FE0F} 1\u{FE0F}\u{20E3}",
            scotland,
            "می\u{200C}خواهم",
            "שלום\u{200F} (abc)",
            "10\u{2009}km\n\tx",
        ] {
            assert_eq!(signs(text, false), "", "{text:?}");
        }
        assert_eq!(signs("s = \"שלום\u{200F}\"", true), "U+200F");
    }
}
