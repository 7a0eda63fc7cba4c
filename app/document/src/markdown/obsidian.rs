//! Wikilinks and callouts.

use std::ops::Range;

use super::repair::{line_around, unquoted};
use crate::block::{Alert, Image, Length};
use crate::builder::Builder;

/// Ends the name of a file that may be anywhere in its vault.
pub const BY_NAME: &str = "?wiki";

const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "svg"];

/// `range` has the brackets, and the `!` of one that embeds.
pub fn write_wikilink(source: &str, range: Range<usize>, out: &mut Builder<'_>) {
    let is_embedded = source[range.clone()].starts_with('!');
    let inner = range.start + 2 + usize::from(is_embedded)..range.end - 2;
    let (target, label) = source[inner.clone()].split_once('|').unwrap_or((&source[inner.clone()], ""));
    let (name, heading) = target.trim_end_matches('\\').split_once('#').unwrap_or((target.trim_end_matches('\\'), ""));
    let extension = name.rsplit_once('.').map(|(_, end)| end.to_ascii_lowercase());
    let extension = extension.filter(|end| end.len() <= 4 && end.starts_with(char::is_alphabetic));
    let mut address = name.replace('%', "%25").replace('?', "%3F");
    if !name.is_empty() {
        address += if extension.is_none() { ".md" } else { "" };
        address += BY_NAME;
    }
    if is_embedded && extension.is_some_and(|end| PICTURES.contains(&end.as_str())) {
        let width = label.split('x').next().and_then(|width| width.parse::<u16>().ok());
        let image =
            Image { target: address, width: width.map(|pixels| Length::Pixels(pixels.into())), ..Image::default() };
        out.image(image, if label.is_empty() || width.is_some() { name } else { label }, range);
        return;
    }
    if !heading.is_empty() {
        let words = heading.chars().filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter));
        address.push('#');
        address.extend(words.map(|letter| if letter == ' ' { '-' } else { letter }));
    }
    let shown = if label.is_empty() { inner } else { inner.end - label.len()..inner.end };
    out.open_link(address);
    out.text(&source[shown.clone()], shown);
    out.close_link();
}

/// The first line of a quote such as `> [!info] A title`.
pub struct Callout {
    pub alert: Alert,
    pub label: String,
    /// Where `[!info] ` ends.
    pub marker_end: usize,
    pub line_end: usize,
}

impl Callout {
    pub fn at(source: &str, quote_start: usize) -> Option<Self> {
        let after_mark = source[quote_start..].trim_start().strip_prefix('>')?.trim_start_matches(' ');
        let rest = after_mark.strip_prefix("[!")?;
        let line_end = line_around(source, source.len() - rest.len()).end;
        let (kind, title) = source[source.len() - rest.len()..line_end].split_once(']')?;
        if kind.is_empty() || !kind.chars().all(|letter| letter.is_alphabetic() || letter == '-') {
            return None;
        }
        let kind = kind.to_lowercase();
        let alert = match kind.as_str() {
            "tip" | "hint" | "success" | "check" | "done" => Alert::Tip,
            "important" | "example" | "question" | "help" | "faq" => Alert::Important,
            "warning" | "attention" | "todo" => Alert::Warning,
            "caution" | "danger" | "error" | "failure" | "fail" | "bug" | "missing" => Alert::Caution,
            _ => Alert::Note,
        };
        let mut letters = kind.chars();
        let label = letters.next()?.to_uppercase().chain(letters).collect();
        let title = unquoted(title.strip_prefix(['+', '-']).unwrap_or(title));
        Some(Self { alert, label, marker_end: line_end - title.len(), line_end })
    }
}
