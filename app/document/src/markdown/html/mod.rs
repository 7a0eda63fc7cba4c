//! The HTML in a Markdown file. What only looks like HTML is text, and a comment or a script leaves a mark.

mod blocks;
mod table;
pub mod tags;
mod text;

use std::cell::OnceCell;
use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use self::blocks::Blocks;
use self::tags::{Kind, Pairs, TagStart, kind_of};
use self::text::Gathered;
use crate::block::{BlockKind, Image, Length, Style};
use crate::builder::Builder;

pub struct Html<'a> {
    source: &'a str,
    pairs: OnceCell<Pairs>,
    gathered: Gathered,
    blocks: Blocks,
    open_styles: Vec<Style>,
    /// Where the end tags are of the elements that are open in this sentence.
    awaited_ends: Vec<usize>,
    is_in_link: bool,
    /// What the open `<picture>` has for a light page and for a dark one.
    light_source: Option<String>,
    dark_source: Option<String>,
}

impl<'a> Html<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            pairs: OnceCell::new(),
            gathered: Gathered::default(),
            blocks: Blocks::default(),
            open_styles: Vec::new(),
            awaited_ends: Vec::new(),
            is_in_link: false,
            light_source: None,
            dark_source: None,
        }
    }

    fn end_of(&self, start: usize) -> Option<usize> {
        self.pairs.get_or_init(|| Pairs::of(self.source)).end_of(start)
    }

    pub fn is_in_cell(&self) -> bool {
        self.blocks.is_in_cell()
    }

    /// A Markdown quote, item or footnote begins.
    pub fn enter_container(&mut self) {
        self.blocks.enter();
    }

    pub fn leave_container(&mut self, out: &mut Builder<'_>) {
        self.end_of_block(out);
        self.blocks.leave(out);
    }

    pub fn gather(&mut self, line: &str, source_start: usize) {
        self.gathered.push(line, source_start);
    }

    /// A tag or a comment in a paragraph, a heading or a cell, which ends at `block_end`.
    pub fn inline(&mut self, html: &str, source: Range<usize>, block_end: usize, out: &mut Builder<'_>) {
        if html.starts_with("<!--") {
            out.hidden("comment", html, source);
        } else if self.accepts_inline(html, source.start, block_end, out) {
            for token in tokens(html) {
                self.tag(&token, source.clone(), out);
            }
        } else {
            out.tag_as_text(&html.replace("\r\n", "\n"), source);
        }
    }

    fn accepts_inline(&mut self, html: &str, at: usize, block_end: usize, out: &Builder<'_>) -> bool {
        let Some(tag) = TagStart::of(html) else { return false };
        let Some(kind) = tag.kind() else { return false };
        let is_in_cell = matches!(out.open_kind(), Some(BlockKind::Row(_)));
        if self.blocks.is_open("table") && matches!(&*tag.name, "tr" | "td" | "th") {
            return true;
        } else if tag.is_end {
            let awaited = self.awaited_ends.iter().rposition(|&end| end == at);
            return awaited.map(|index| self.awaited_ends.remove(index)).is_some()
                || self.blocks.is_open(&tag.name)
                || tag.name == "br";
        }
        let end = self.end_of(at).filter(|&end| end < block_end);
        let is_html = match kind {
            Kind::Empty => matches!(&*tag.name, "br" | "wbr") || !tag.is_bare,
            Kind::Inline => end.is_some() || (tag.name == "a" && (html.contains("name=") || html.contains("id="))),
            Kind::Block => is_in_cell && end.is_some(),
            Kind::OpenEnded => is_in_cell && (end.is_some() || !self.awaited_ends.is_empty()),
            Kind::Hidden => false,
        };
        if is_html && self.awaited_ends.len() < blocks::MAX_OPEN {
            self.awaited_ends.extend(end);
        }
        is_html
    }

    pub fn flush(&mut self, out: &mut Builder<'_>) {
        let gathered = std::mem::take(&mut self.gathered);
        let html = &gathered.html;
        let tokens: Vec<_> = tokens(html).filter_map(|token| Some((span_of(&token)?, token))).collect();
        let keeps_lines = tokens.iter().any(|(_, token)| name_of(token).is_some_and(|name| kind_of(name).is_none()))
            && TagStart::of(html.trim_start()).is_none_or(|first| first.name != "table");

        let mut done = 0;
        for (index, (span, token)) in tokens.iter().enumerate() {
            if span.start < done || html.get(span.clone()).is_none() {
                continue;
            }
            gathered.write(done..span.start, keeps_lines || self.blocks.is_in_flat_code(), out);
            let hidden = hidden_part(html, &tokens[index..]).filter(|_| !out.is_in_listing());
            let span = span.start..hidden.map_or(span.end, |(_, end)| end);
            let source = gathered.in_source(span.clone());
            match hidden {
                Some((name, _)) => out.hidden(name, &html[span.clone()], source),
                None if self.accepts_in_block(token) => self.tag(token, source, out),
                None if out.is_in_listing() => out.code(&html[span.clone()], source),
                None => out.tag_as_text(&html[span.clone()].replace("\r\n", "\n"), source),
            }
            done = span.end;
        }
        gathered.write(done..html.len(), keeps_lines, out);
        self.end_of_block(out);
    }

    fn accepts_in_block(&self, token: &Token<usize>) -> bool {
        match (name_of(token), token) {
            (Some("summary"), _) => self.blocks.is_open("details"),
            (Some("source"), Token::StartTag(tag)) => attribute(tag, "srcset").is_some(),
            (Some("source"), _) => false,
            // As in `a <b and c`, which runs on to the next `>`.
            (_, Token::StartTag(tag)) if tag.attributes.values().filter(|value| value.is_empty()).count() > 2 => false,
            (name, _) => name.and_then(kind_of).is_some_and(|kind| kind != Kind::Hidden),
        }
    }

    /// A tag that is never closed must not style the rest of the document.
    pub fn end_of_block(&mut self, out: &mut Builder<'_>) {
        for style in self.open_styles.drain(..) {
            out.pop_style(style);
        }
        self.awaited_ends.clear();
        self.blocks.end_of_block(out);
        if std::mem::take(&mut self.is_in_link) {
            out.close_link();
        }
    }

    fn tag(&mut self, token: &Token<usize>, source: Range<usize>, out: &mut Builder<'_>) {
        match token {
            Token::StartTag(tag) => self.start(tag, source, out),
            Token::EndTag(tag) => self.end(&String::from_utf8_lossy(&tag.name), out),
            _ => {}
        }
    }

    fn start(&mut self, tag: &StartTag<usize>, source: Range<usize>, out: &mut Builder<'_>) {
        let name = String::from_utf8_lossy(&tag.name);
        let attribute = |key| attribute(tag, key);
        match &*name {
            "br" if out.open_kind().is_some() => out.line_break(source),
            "img" => {
                let [width, height] = ["width", "height"].map(|name| length(&attribute(name)?));
                let own = attribute("src").unwrap_or_default();
                let dark_target = self.dark_source.take().or(self.light_source.is_some().then(|| own.clone()));
                let image = Image { target: self.light_source.take().unwrap_or(own), dark_target, width, height };
                out.image(image, &attribute("alt").unwrap_or_default(), source);
            }
            "source" => {
                let first = attribute("srcset").and_then(|set| Some(set.split([' ', ',']).next()?.to_owned()));
                match attribute("media") {
                    Some(media) if media.contains("dark") => self.dark_source = first,
                    Some(media) if media.contains("light") => self.light_source = first,
                    _ => {}
                }
            }
            "a" => {
                if let Some(target) = attribute("href") {
                    out.open_link(target);
                    self.is_in_link = true;
                }
            }

            name => match style_of(name).filter(|_| !out.is_in_listing()) {
                Some(style) => {
                    self.open_styles.push(style);
                    out.push_style(style);
                }
                None => {
                    let is_closed = name == "table" && self.end_of(source.start).is_some();
                    self.blocks.start(name, tag, is_closed, source, out);
                }
            },
        }
        if let Some(id) = attribute("id").or_else(|| attribute("name")) {
            out.name_block(id);
        }
    }

    fn end(&mut self, name: &str, out: &mut Builder<'_>) {
        if name == "a" && std::mem::take(&mut self.is_in_link) {
            out.close_link();
        } else if let Some(style) = self.open_styles.pop_if(|open| style_of(name) == Some(*open)) {
            out.pop_style(style);
        } else {
            self.blocks.end(name, out);
        }
    }
}

fn span_of(token: &Token<usize>) -> Option<Range<usize>> {
    let span = match token {
        Token::StartTag(tag) => &tag.span,
        Token::EndTag(tag) => &tag.span,
        Token::Comment(comment) => &comment.span,
        _ => return None,
    };
    Some(span.start..span.end)
}

fn name_of(token: &Token<usize>) -> Option<&str> {
    match token {
        Token::StartTag(tag) => str::from_utf8(&tag.name).ok(),
        Token::EndTag(tag) => str::from_utf8(&tag.name).ok(),
        _ => None,
    }
}

/// If the first of `tokens` begins something that is hidden: the word for its mark, and where it ends.
fn hidden_part(html: &str, tokens: &[(Range<usize>, Token<usize>)]) -> Option<(&'static str, usize)> {
    let ((span, first), rest) = tokens.split_first()?;
    if html[span.clone()].starts_with("<!--") && html[span.clone()].ends_with("-->") {
        return Some(("comment", span.end));
    }
    let Token::StartTag(_) = first else { return None };
    let name = tags::HIDDEN.into_iter().find(|name| Some(*name) == name_of(first))?;
    let (end, next) = rest.iter().find(|(_, token)| name_of(token) == Some(name))?;
    matches!(next, Token::EndTag(_)).then_some((name, end.end))
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).into_owned())
}

fn length(text: &str) -> Option<Length> {
    let number =
        text.trim().trim_end_matches(['p', 'x', '%']).parse().ok().filter(|number| (1.0..1e5).contains(number))?;
    Some(if text.contains('%') { Length::Percent(number) } else { Length::Pixels(number) })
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
        "u" | "ins" => Style::UNDERLINED,
        "code" | "tt" | "samp" => Style::CODE,
        "kbd" => Style::KEY,
        "sub" => Style::SUBSCRIPT,
        "sup" => Style::SUPERSCRIPT,
        _ => return None,
    })
}
