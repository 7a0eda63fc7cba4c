//! A document's blocks as HTML. All of its text is escaped, and no tag of its own gets through.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use mindle_document::{Alignment, Block, BlockKind, Container, ContainerKind, Document, Style};

use crate::figures::Figure;
use crate::pieces::{Link, inner_links, is_centred, pieces, xml_escaped};

const TAGS: [(Style, &str); 9] = [
    (Style::BOLD, "strong"),
    (Style::ITALIC, "em"),
    (Style::STRUCK, "s"),
    (Style::CODE, "code"),
    (Style::KEY, "kbd"),
    (Style::SUPERSCRIPT, "sup"),
    (Style::SUBSCRIPT, "sub"),
    (Style::UNDERLINED, "u"),
    (Style::HIDDEN.union(Style::IMAGE), "small"),
];

pub struct Blocks<'a> {
    document: &'a Document,
    pub figures: HashMap<usize, Figure>,
    /// Of the passages that are marked, each in order.
    mark_starts: Vec<usize>,
    mark_ends: Vec<usize>,
    cuts: Vec<usize>,
    /// Each goes before the block that has its offset. The last is first.
    pub asides: Vec<(usize, String)>,
    targets: HashSet<usize>,
    open: Vec<&'a Container>,
    html: String,
}

impl<'a> Blocks<'a> {
    pub fn new(document: &'a Document, marked: &[Range<usize>]) -> Self {
        let mut mark_starts: Vec<_> = marked.iter().map(|range| range.start).collect();
        mark_starts.sort_unstable();
        let mut mark_ends: Vec<_> = marked.iter().map(|range| range.end).collect();
        mark_ends.sort_unstable();
        let mut cuts = [&mark_starts[..], &mark_ends].concat();
        cuts.sort_unstable();
        Self {
            document,
            figures: HashMap::new(),
            mark_starts,
            mark_ends,
            cuts,
            asides: Vec::new(),
            targets: inner_links(document).into_iter().map(|(_, block)| block).collect(),
            open: Vec::new(),
            html: String::new(),
        }
    }

    pub fn into_html(mut self) -> String {
        let document = self.document;
        let mut index = 0;
        while let Some(block) = document.blocks().get(index) {
            let end = match block.kind {
                BlockKind::Code(listing) => document.listing(listing).blocks.end,
                BlockKind::Row(table) => document.table(table).blocks.end,
                _ => index + 1,
            };
            let mut path: Vec<_> = document.containers(block).collect();
            path.reverse();
            self.enter(&path);
            while let Some((_, aside)) =
                self.asides.pop_if(|(offset, _)| *offset <= document.blocks()[end - 1].text.end)
            {
                self.html += &aside;
            }
            self.block(index, block);
            index = end;
        }
        self.enter(&[]);
        self.html.extend(self.asides.into_iter().rev().map(|(_, aside)| aside));
        self.html
    }

    /// Closes the containers that `path` is not in, and opens the others.
    fn enter(&mut self, path: &[&'a Container]) {
        let shared = self.open.iter().zip(path).take_while(|(one, other)| std::ptr::eq(**one, **other)).count();
        let list_of = |container: &Container| match container.kind {
            ContainerKind::Item { number, .. } => Some(if number.is_some() { "ol" } else { "ul" }),
            _ => None,
        };
        let goes_on =
            self.open.get(shared).zip(path.get(shared)).is_some_and(|(one, other)| list_of(one) == list_of(other));
        for (depth, container) in self.open.drain(shared..).enumerate().rev() {
            self.html += match container.kind {
                ContainerKind::Quote(_) => "</blockquote>",
                ContainerKind::Item { .. } => "</li>",
                ContainerKind::Footnote(_) | ContainerKind::Fold { .. } => "</div>",
            };
            if let Some(list) = list_of(container).filter(|_| depth > 0 || !goes_on) {
                self.html += &format!("</{list}>");
            }
        }
        for (depth, container) in path[shared..].iter().enumerate() {
            if let Some(list) = list_of(container).filter(|_| depth > 0 || !goes_on) {
                self.html += &format!("<{list}>");
            }
            self.html += &opening_of(container);
            self.open.push(container);
        }
    }

    fn block(&mut self, index: usize, block: &Block) {
        let document = self.document;
        let id = if self.targets.contains(&index) { format!(" id=\"b{index}\"") } else { String::new() };
        let attributes =
            format!("{id} dir=\"auto\"{}", if is_centred(document, block) { " class=\"centred\"" } else { "" });
        let html = match block.kind {
            BlockKind::Heading(level) => {
                format!("<h{level}{attributes}>{}</h{level}>", self.inline(block.text.clone()))
            }
            BlockKind::Rule => format!("<hr{id}>"),
            BlockKind::Code(_) if let Some(figure) = self.figures.get(&block.text.start) => {
                format!("<p{id} class=\"centred\">{}</p>", self.marked(&block.text, self.image(figure, &block.text)))
            }
            BlockKind::Code(listing) => {
                let listing = document.listing(listing);
                let mut html = format!("<pre{id}>");
                if !listing.caption.is_empty() {
                    html += &format!("<small>{}</small>\n", xml_escaped(&listing.caption));
                }
                for piece in pieces(document, document.listing_text(listing), &self.cuts) {
                    html += &self.marked(&piece.range, xml_escaped(&document.reading()[piece.range.clone()]));
                }
                html + "</pre>"
            }
            BlockKind::Row(table) => format!("<div{id} class=\"table\"><table>{}</table></div>", self.rows(table)),
            BlockKind::Paragraph | BlockKind::Page => format!("<p{attributes}>{}</p>", self.inline(block.text.clone())),
        };
        self.html += &html;
        self.html.push('\n');
    }

    fn rows(&self, table: usize) -> String {
        let table = self.document.table(table);
        let mut html = String::new();
        for (number, row) in self.document.blocks()[table.blocks.clone()].iter().enumerate() {
            let tag = if number == 0 && table.has_header { "th" } else { "td" };
            html += "<tr>";
            for (column, cell) in self.document.cells(row).enumerate() {
                let style = match table.columns.get(column) {
                    Some(Alignment::Center) => " style=\"text-align:center\"",
                    Some(Alignment::Right) => " style=\"text-align:right\"",
                    _ => "",
                };
                html += &format!("<{tag}{style}>{}</{tag}>", self.inline(cell));
            }
            html += "</tr>\n";
        }
        html
    }

    fn inline(&self, range: Range<usize>) -> String {
        let mut all = String::new();
        for piece in pieces(self.document, range, &self.cuts) {
            let figure = piece.object.and_then(|object| self.figures.get(&object.text.start));
            let mut html = match figure {
                Some(figure) => self.image(figure, &piece.range),
                None => xml_escaped(&self.document.reading()[piece.range.clone()]).replace('\n', "<br>"),
            };
            for (_, tag) in TAGS.iter().filter(|(style, _)| piece.style.intersects(*style) && figure.is_none()) {
                html = format!("<{tag}>{html}</{tag}>");
            }
            html = match piece.link {
                Some(Link::Outside(url)) => format!("<a href=\"{}\" rel=\"noreferrer\">{html}</a>", xml_escaped(&url)),
                Some(Link::Block(block)) => format!("<a href=\"#b{block}\">{html}</a>"),
                None => html,
            };
            all += &self.marked(&piece.range, html);
        }
        all
    }

    fn image(&self, Figure { png, size, depth }: &Figure, text: &Range<usize>) -> String {
        let words = xml_escaped(&self.document.reading()[text.clone()]);
        let data = BASE64_STANDARD.encode(png);
        let style = format!("vertical-align:{:.1}px", -depth);
        format!("<img alt=\"{words}\" width=\"{:.0}\" style=\"{style}\" src=\"data:image/png;base64,{data}\">", size[0])
    }

    fn marked(&self, range: &Range<usize>, html: String) -> String {
        let begun = self.mark_starts.partition_point(|&start| start < range.end);
        let ended = self.mark_ends.partition_point(|&end| end <= range.start);
        if begun > ended { format!("<mark>{html}</mark>") } else { html }
    }
}

fn opening_of(container: &Container) -> String {
    match container.kind {
        ContainerKind::Quote(None) => "<blockquote>".to_owned(),
        ContainerKind::Quote(Some(alert)) => {
            format!(
                "<blockquote><p><b>{}</b></p>",
                xml_escaped(&container.label.clone().unwrap_or(format!("{alert:?}")))
            )
        }
        ContainerKind::Item { checked: Some(true), .. } => "<li class=\"task done\">".to_owned(),
        ContainerKind::Item { checked: Some(false), .. } => "<li class=\"task\">".to_owned(),
        ContainerKind::Item { number: Some(number), .. } => format!("<li value=\"{number}\">"),
        ContainerKind::Item { .. } => "<li>".to_owned(),
        ContainerKind::Footnote(number) => format!("<div class=\"footnote\"><b>{number}</b>"),
        ContainerKind::Fold { .. } => "<div>".to_owned(),
    }
}
