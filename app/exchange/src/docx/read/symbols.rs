//! The characters of the two fonts that put other signs in the place of letters.

const GREEK_CAPITALS: &str = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ";
const GREEK_SMALL: &str = "αβχδεφγηιϕκλµνοπθρστυϖωξψζ";
/// From 0xA1 on.
const SYMBOLS_ABOVE: &str = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";
/// Those that Word's own corrections and its tick boxes use.
const WINGDINGS: [(u8, char); 24] = [
    (0x43, '👍'),
    (0x44, '👎'),
    (0x4A, '☺'),
    (0x4B, '😐'),
    (0x4C, '☹'),
    (0x6C, '●'),
    (0x6E, '■'),
    (0x6F, '□'),
    (0xA7, '▪'),
    (0xA8, '☐'),
    (0xAB, '★'),
    (0xD8, '➢'),
    (0xDF, '←'),
    (0xE0, '→'),
    (0xE1, '↑'),
    (0xE2, '↓'),
    (0xE7, '⬅'),
    (0xE8, '➔'),
    (0xF0, '⇨'),
    (0xF3, '⇔'),
    (0xFB, '✗'),
    (0xFC, '✓'),
    (0xFD, '☒'),
    (0xFE, '☑'),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Font {
    #[default]
    Letters,
    Symbol,
    Wingdings,
}

impl Font {
    pub fn named(name: &str) -> Self {
        match name {
            "Symbol" => Self::Symbol,
            "Wingdings" => Self::Wingdings,
            _ => Self::Letters,
        }
    }

    /// Word stores a sign either as its byte, or as that byte in the private block at U+F000.
    pub fn sign_of(self, stored: char) -> char {
        let is_private = ('\u{F000}'..='\u{F0FF}').contains(&stored);
        let Ok(byte) = u8::try_from(u32::from(stored) - if is_private { 0xF000 } else { 0 }) else { return stored };
        let sign = match (self, byte) {
            (Self::Letters, _) if !is_private => Some(stored),
            (_, b' ') => Some(' '),
            (Self::Symbol, b'A'..=b'Z') => GREEK_CAPITALS.chars().nth((byte - b'A').into()),
            (Self::Symbol, b'a'..=b'z') => GREEK_SMALL.chars().nth((byte - b'a').into()),
            (Self::Symbol, 0xA1..) => SYMBOLS_ABOVE.chars().nth((byte - 0xA1).into()),
            (Self::Symbol, b'"') => Some('∀'),
            (Self::Symbol, b'$') => Some('∃'),
            (Self::Symbol, b'@') => Some('≅'),
            (Self::Symbol, ..0x7F) => Some(byte.into()),
            (Self::Wingdings, _) => WINGDINGS.iter().find(|(own, _)| *own == byte).map(|(_, sign)| *sign),
            _ => None,
        };
        sign.unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}
