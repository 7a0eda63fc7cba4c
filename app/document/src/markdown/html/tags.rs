//! Which tags are HTML. Any other is text, as in `Vec<String>`.

use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Inline,
    /// It has no content, and no end tag.
    Empty,
    Block,
    /// A block whose end tag may be left out.
    OpenEnded,
    /// Its content is not meant to be read.
    Hidden,
}

pub const HIDDEN: [&str; 7] = ["audio", "head", "iframe", "script", "style", "svg", "video"];

pub fn kind_of(name: &str) -> Option<Kind> {
    Some(match name {
        "a" | "abbr" | "b" | "bdi" | "big" | "cite" | "code" | "del" | "dfn" | "em" | "font" | "i" | "ins" | "kbd"
        | "mark" | "picture" | "q" | "rp" | "rt" | "ruby" | "s" | "samp" | "small" | "span" | "strike" | "strong"
        | "sub" | "sup" | "tt" | "u" | "var" => Kind::Inline,
        "br" | "col" | "hr" | "img" | "source" | "wbr" => Kind::Empty,
        "blockquote" | "center" | "details" | "div" | "dl" | "figcaption" | "figure" | "h1" | "h2" | "h3" | "h4"
        | "h5" | "h6" | "ol" | "pre" | "section" | "summary" | "table" | "ul" => Kind::Block,
        "body" | "caption" | "colgroup" | "dd" | "dt" | "html" | "li" | "p" | "tbody" | "td" | "tfoot" | "th"
        | "thead" | "tr" => Kind::OpenEnded,
        _ if HIDDEN.contains(&name) => Kind::Hidden,
        _ => return None,
    })
}

/// The start of something that looks like a tag.
pub struct TagStart {
    /// In lower case.
    pub name: String,
    pub is_end: bool,
    /// It has no attributes.
    pub is_bare: bool,
}

impl TagStart {
    pub fn of(text: &str) -> Option<Self> {
        let rest = text.strip_prefix('<')?;
        let is_end = rest.starts_with('/');
        let rest = rest.strip_prefix('/').unwrap_or(rest);
        let after = rest.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter));
        let name = &rest[..rest.len() - after.len()];
        let is_tag = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && after.chars().next().is_none_or(|next| next.is_ascii_whitespace() || "/>".contains(next));
        is_tag.then(|| Self { name: name.to_ascii_lowercase(), is_end, is_bare: after.starts_with('>') })
    }

    pub fn kind(&self) -> Option<Kind> {
        kind_of(&self.name)
    }
}

/// Where the end tag of each start tag is, for those that have one.
pub struct Pairs(HashMap<usize, usize>);

impl Pairs {
    pub fn of(source: &str) -> Self {
        let mut open: HashMap<String, Vec<usize>> = HashMap::new();
        let mut pairs = HashMap::new();
        for at in memchr::memchr_iter(b'<', source.as_bytes()) {
            let Some(tag) = TagStart::of(&source[at..]) else { continue };
            if tag.kind().is_none() || source[..at].ends_with(['`', '\\']) {
                continue;
            }
            let starts = open.entry(tag.name).or_default();
            if !tag.is_end {
                starts.push(at);
            } else if let Some(start) = starts.pop() {
                pairs.insert(start, at);
            }
        }
        Self(pairs)
    }

    pub fn end_of(&self, start: usize) -> Option<usize> {
        self.0.get(&start).copied()
    }
}
