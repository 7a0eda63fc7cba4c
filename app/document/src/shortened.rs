//! Quoting the start of a long text.

/// At most `most_bytes` of it, with an ellipsis if there is more.
pub fn shortened(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(most_bytes)])
    }
}

/// The same, with one space for each run of white space.
pub fn shortened_to_line(text: &str, most_bytes: usize) -> String {
    let words: Vec<_> = text[..text.floor_char_boundary(most_bytes)].split_whitespace().collect();
    words.join(" ") + if text.len() > most_bytes { "…" } else { "" }
}
