//! The HTML in a Markdown file. Tags give way to their text; comments and scripts are hidden.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::builder::Builder;
use crate::block::{BlockKind, Style};

const HIDDEN: [&str; 4] = ["script", "style", "template", "title"];
const BLOCKS: [&str; 16] = [
    "blockquote",
    "center",
    "dd",
    "details",
    "div",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "li",
    "p",
    "summary",
    "tr",
];

#[derive(Default)]
pub struct Html {
    /// The lines of an HTML block, without the markers of the quote or list around it.
    gathered: String,
    /// For each gathered line, where it starts in `gathered` and in the source.
    line_starts: Vec<(usize, usize)>,
    open_styles: Vec<Style>,
    is_hiding: bool,
    is_in_link: bool,
}

impl Html {
    pub fn is_hiding(&self) -> bool {
        self.is_hiding
    }

    pub fn gather(&mut self, line: &str, source_start: usize) {
        self.line_starts.push((self.gathered.len(), source_start));
        self.gathered.push_str(line);
    }

    pub fn inline(&mut self, html: &str, source: Range<usize>, out: &mut Builder<'_>) {
        for token in tokens(html) {
            self.tag(token, source.clone(), out);
        }
    }

    pub fn flush(&mut self, out: &mut Builder<'_>) {
        let (html, line_starts) = (std::mem::take(&mut self.gathered), std::mem::take(&mut self.line_starts));
        let in_source = |range: Range<usize>| {
            let offset = |at: usize, line: usize| line_starts[line].1 + at - line_starts[line].0;
            let first = line_starts.partition_point(|line| line.0 <= range.start).saturating_sub(1);
            let last = line_starts.partition_point(|line| line.0 < range.end).saturating_sub(1);
            offset(range.start, first)..offset(range.end, last)
        };
        for token in tokens(&html) {
            match &token {
                Token::String(text) if !self.is_hiding => {
                    let range = text.span.start..text.span.end;
                    write_text(html.get(range.clone()).unwrap_or_default(), range.start, &in_source, out);
                }
                Token::StartTag(tag) => self.tag(token.clone(), in_source(tag.span.start..tag.span.end), out),
                Token::EndTag(tag) => self.tag(token.clone(), in_source(tag.span.start..tag.span.end), out),
                _ => {}
            }
        }
        self.end_of_block(out);
    }

    /// A tag that is never closed must not style or hide the rest of the document.
    pub fn end_of_block(&mut self, out: &mut Builder<'_>) {
        self.open_styles.drain(..).for_each(|style| out.pop_style(style));
        self.is_hiding = false;
        if std::mem::take(&mut self.is_in_link) {
            out.close_link();
        }
    }

    fn tag(&mut self, token: Token<usize>, source: Range<usize>, out: &mut Builder<'_>) {
        match token {
            Token::StartTag(tag) => self.start(&tag, source, out),
            Token::EndTag(tag) => self.end(&String::from_utf8_lossy(&tag.name), out),
            _ => {}
        }
    }

    fn start(&mut self, tag: &StartTag<usize>, source: Range<usize>, out: &mut Builder<'_>) {
        let attribute = |name: &str| Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).into_owned());
        match &*String::from_utf8_lossy(&tag.name) {
            "br" if out.open_kind().is_some() => out.line_break(source),
            "img" => out.image(&attribute("alt").unwrap_or_default(), source),
            "td" | "th" if !out.is_after_space() => out.text(" ", source),
            "a" => {
                if let Some(target) = attribute("href") {
                    out.open_link(target);
                    self.is_in_link = true;
                }
            }
            name if HIDDEN.contains(&name) => self.is_hiding = true,
            name if BLOCKS.contains(&name) => break_paragraph(out),
            name => {
                if let Some(style) = style_of(name) {
                    self.open_styles.push(style);
                    out.push_style(style);
                }
            }
        }
    }

    fn end(&mut self, name: &str, out: &mut Builder<'_>) {
        if HIDDEN.contains(&name) {
            self.is_hiding = false;
        } else if BLOCKS.contains(&name) {
            break_paragraph(out);
        } else if name == "a" && std::mem::take(&mut self.is_in_link) {
            out.close_link();
        } else if let Some(style) = self.open_styles.pop_if(|open| style_of(name) == Some(*open)) {
            out.pop_style(style);
        }
    }
}

fn tokens(html: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn style_of(tag: &str) -> Option<Style> {
    Some(match tag {
        "b" | "strong" => Style::BOLD,
        "i" | "em" => Style::ITALIC,
        "s" | "del" | "strike" => Style::STRUCK,
        "code" | "tt" | "kbd" | "samp" => Style::CODE,
        "sup" => Style::SUPERSCRIPT,
        _ => return None,
    })
}

/// A cell or a heading cannot be split, so there the tag does nothing.
fn break_paragraph(out: &mut Builder<'_>) {
    if matches!(out.open_kind(), None | Some(BlockKind::Paragraph)) {
        out.expect_paragraph();
    }
}

/// Writes text as a browser shows it, with white space collapsed and entities decoded.
fn write_text(text: &str, start: usize, in_source: &impl Fn(Range<usize>) -> Range<usize>, out: &mut Builder<'_>) {
    let mut at = start;
    for piece in text.split_inclusive(|character: char| character.is_ascii_whitespace() || character == ';') {
        let word = piece.trim_ascii_end();
        let (plain, entity) = word.split_at(word.rfind('&').unwrap_or(word.len()));
        for part in [plain, entity].into_iter().filter(|part| !part.is_empty()) {
            out.text(&html_escape::decode_html_entities(part), in_source(at..at + part.len()));
            at += part.len();
        }
        if word.len() < piece.len() {
            if !out.is_after_space() {
                out.text(" ", in_source(at..at + 1));
            }
            at += 1;
        }
    }
}
