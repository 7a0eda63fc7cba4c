//! From a file's bytes to text, and back.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

pub struct Decoded<'a> {
    /// Without a BOM, and with the file's own line ends.
    pub text: Cow<'a, str>,
    /// Some bytes were not valid and stand as escapes, so this text must never be written back.
    pub is_lossy: bool,
}

impl Decoded<'_> {
    pub fn into_owned(self) -> Decoded<'static> {
        Decoded { text: Cow::Owned(self.text.into_owned()), is_lossy: self.is_lossy }
    }
}

/// `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<Decoded<'_>> {
    let (text, encoding, is_lossy) = UTF_8.decode(bytes);
    if text.contains('\0') {
        return None;
    }
    Some(Decoded { text: if is_lossy && encoding == UTF_8 { with_escapes(bytes).into() } else { text }, is_lossy })
}

/// Each byte that is no text becomes U+FFFD and its value, so that two files that differ never read the same.
fn with_escapes(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\u{FFFD}{byte:02X}")));
    }
    text
}

/// Whether a text starts with what [`decode`] makes of a byte that is no text.
pub fn starts_with_escape(text: &str) -> bool {
    let digits = text.strip_prefix(char::REPLACEMENT_CHARACTER).and_then(|rest| rest.as_bytes().first_chunk());
    matches!(digits, Some([b'8' | b'9' | b'A'..=b'F', b'0'..=b'9' | b'A'..=b'F']))
}

/// The encoding that the mark at the start of a file names, if it has one.
pub fn byte_order_mark(bytes: &[u8]) -> Option<&'static str> {
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding.name())
}

/// `text` in the encoding of `original`, with its BOM.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, bom_length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let bom = original[..bom_length].iter().copied();
    // encoding_rs has no encoder for UTF-16.
    let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    if encoding == UTF_8 {
        bom.chain(text.bytes()).collect()
    } else {
        bom.chain(text.encode_utf16().flat_map(unit)).collect()
    }
}
