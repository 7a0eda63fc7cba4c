//! From a file's bytes to text, and back.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

pub struct Decoded<'a> {
    /// Without a BOM, and with the file's own line ends.
    pub text: Cow<'a, str>,
    /// Some bytes were not valid and stand as U+FFFD, so this text must never be written back.
    pub is_lossy: bool,
}

impl Decoded<'_> {
    pub fn into_owned(self) -> Decoded<'static> {
        Decoded { text: Cow::Owned(self.text.into_owned()), is_lossy: self.is_lossy }
    }
}

/// `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<Decoded<'_>> {
    let (text, _, is_lossy) = UTF_8.decode(bytes);
    (!text.contains('\0')).then_some(Decoded { text, is_lossy })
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
