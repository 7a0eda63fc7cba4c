//! A block's text in pieces that each have one style, which is how Word and HTML want it.

use std::ops::Range;

use mindle_document::{Block, Document, Object, ObjectKind, Style};
use mindle_typeset::links;

pub struct Piece<'a> {
    pub range: Range<usize>,
    pub style: Style,
    pub link: Option<Link>,
    /// An image or a formula, which is never cut.
    pub object: Option<&'a Object>,
}

/// A link to another file would lead nowhere, and one to a script somewhere worse, so neither is one.
pub enum Link {
    Outside(String),
    Block(usize),
}

/// `cuts` are more offsets at which a piece must end, in order.
pub fn pieces<'a>(document: &'a Document, range: Range<usize>, cuts: &[usize]) -> Vec<Piece<'a>> {
    let objects = document.objects(&range).iter().filter(|object| !matches!(object.kind, ObjectKind::Hidden(_)));
    let objects: Vec<_> = objects.collect();
    let urls = document.bare_urls(range.clone());
    let parts = document.runs(&range).iter().map(|run| run.text()).chain(urls.iter().cloned());
    let mut edges: Vec<_> =
        parts.chain(objects.iter().map(|object| object.text.clone())).flat_map(|part| [part.start, part.end]).collect();
    edges.extend(&cuts[cuts.partition_point(|&cut| cut <= range.start)..cuts.partition_point(|&cut| cut <= range.end)]);
    edges.extend([range.start, range.end]);
    let object_at = |offset: usize| {
        objects
            .get(objects.partition_point(|object| object.text.end <= offset))
            .copied()
            .filter(|object| object.text.start <= offset)
    };
    edges.retain(|&edge| {
        (range.start..=range.end).contains(&edge) && object_at(edge).is_none_or(|object| object.text.start == edge)
    });
    edges.sort_unstable();
    edges.dedup();

    let mut pieces = Vec::new();
    for &[start, end] in edges.array_windows() {
        let run = document.runs(&(start..start + 1)).first();
        let url = urls.get(urls.partition_point(|url| url.end <= start)).filter(|url| url.start <= start);
        let is_link = run.is_some_and(|run| run.is_link()) || url.is_some();
        let link = if is_link { link_at(document, start) } else { None };
        pieces.push(Piece {
            range: start..end,
            style: run.map_or(Style::empty(), |run| run.style),
            link,
            object: object_at(start),
        });
    }
    pieces
}

pub fn link_at(document: &Document, offset: usize) -> Option<Link> {
    let target = document.link_at(offset)?;
    match links::scheme(&target).as_deref() {
        Some("http" | "https" | "mailto") => Some(Link::Outside(links::web_url(&target))),
        None if target.starts_with('#') => document.block_named(&links::fragment(&target)?).map(Link::Block),
        _ => None,
    }
}

/// Each link within the document: where it starts, and the block that it leads to.
pub fn inner_links(document: &Document) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for run in document.runs(&(0..usize::MAX)).iter().filter(|run| run.is_link()) {
        if let Some(Link::Block(block)) = link_at(document, run.text().start) {
            found.push((run.text().start, block));
        }
    }
    found
}

/// Fit for an attribute too. XML cannot hold most control characters at all.
pub fn xml_escaped(text: &str) -> String {
    let is_forbidden = |character: char| {
        (character < ' ' && character != '\n' && character != '\t') || matches!(character, '\u{FFFE}' | '\u{FFFF}')
    };
    html_escape::encode_double_quoted_attribute(&text.replace(is_forbidden, "\u{FFFD}")).into_owned()
}

/// By its own wish, or as a formula that stands alone.
pub fn is_centred(document: &Document, block: &Block) -> bool {
    let is_formula = |object: &Object| {
        let is_display = matches!(object.kind, ObjectKind::Math { is_display: true });
        is_display && document.trimmed(object.text.clone()) == document.trimmed(block.text.clone())
    };
    block.is_centred || document.objects(&block.text).iter().any(is_formula)
}
