//! From a file's bytes to text, and back.

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

pub struct Decoded {
    /// Without a BOM, and with the file's own line ends.
    pub text: String,
    /// Some bytes were not valid and stand as U+FFFD, so this text must never be written back.
    pub is_lossy: bool,
}

#[derive(Debug, PartialEq)]
pub struct NotText;

pub fn decode(bytes: &[u8]) -> Result<Decoded, NotText> {
    let (text, _, is_lossy) = UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(NotText);
    }
    Ok(Decoded { text: text.into_owned(), is_lossy })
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
