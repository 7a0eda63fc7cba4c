//! From a file's bytes to text.

pub struct Decoded {
    /// Without a BOM, and with the file's own line ends.
    pub text: String,
    /// Some bytes were not valid and stand as U+FFFD, so this text must never be written back.
    pub is_lossy: bool,
}

#[derive(Debug, PartialEq)]
pub struct NotText;

pub fn decode(bytes: &[u8]) -> Result<Decoded, NotText> {
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(NotText);
    }
    Ok(Decoded { text: text.into_owned(), is_lossy })
}
