//! The HTML in a Markdown file. Unknown tags give way to their text; comments and scripts are hidden.

mod blocks;

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use self::blocks::Blocks;
use crate::block::{Image, Length, Style};
use crate::builder::Builder;

const HIDDEN: [&str; 4] = ["script", "style", "template", "title"];

#[derive(Default)]
pub struct Html {
    /// The lines of an HTML block, without the markers of the quote or list around it.
    gathered: String,
    /// For each gathered line, where it starts in `gathered` and in the source.
    line_starts: Vec<(usize, usize)>,
    blocks: Blocks,
    open_styles: Vec<Style>,
    is_hiding: bool,
    is_in_link: bool,
}

impl Html {
    pub fn is_hiding(&self) -> bool {
        self.is_hiding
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
        self.blocks.look_ahead(&html);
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
        for style in self.open_styles.drain(..) {
            out.pop_style(style);
        }
        self.is_hiding = false;
        self.blocks.end_of_block(out);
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
        let (name, attribute) = (String::from_utf8_lossy(&tag.name), |name| attribute(tag, name));
        match &*name {
            _ if self.is_hiding => {}
            "br" if out.open_kind().is_some() => out.line_break(source),
            "img" => {
                let [width, height] = ["width", "height"].map(|name| length(&attribute(name)?));
                let image = Image { target: attribute("src").unwrap_or_default(), width, height };
                out.image(image, &attribute("alt").unwrap_or_default(), source);
            }
            "a" => {
                if let Some(target) = attribute("href") {
                    out.open_link(target);
                    self.is_in_link = true;
                }
            }
            name if HIDDEN.contains(&name) => self.is_hiding = true,
            name => match style_of(name).filter(|_| !out.is_in_listing()) {
                Some(style) => {
                    self.open_styles.push(style);
                    out.push_style(style);
                }
                None => self.blocks.start(name, tag, source, out),
            },
        }
        if let Some(id) = attribute("id").or_else(|| attribute("name")) {
            out.name_block(id);
        }
    }

    fn end(&mut self, name: &str, out: &mut Builder<'_>) {
        if HIDDEN.contains(&name) {
            self.is_hiding = false;
        } else if name == "a" && std::mem::take(&mut self.is_in_link) {
            out.close_link();
        } else if let Some(style) = self.open_styles.pop_if(|open| style_of(name) == Some(*open)) {
            out.pop_style(style);
        } else if !self.is_hiding {
            self.blocks.end(name, out);
        }
    }
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).into_owned())
}

fn length(text: &str) -> Option<Length> {
    let number = text.trim().trim_end_matches(['p', 'x', '%']).parse().ok().filter(|it| (1.0..1e5).contains(it))?;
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

/// Writes text as a browser shows it, with white space collapsed and entities decoded.
fn write_text(text: &str, start: usize, in_source: &impl Fn(Range<usize>) -> Range<usize>, out: &mut Builder<'_>) {
    let mut at = start;
    for piece in text.split_inclusive(|character: char| character.is_ascii_whitespace() || character == ';') {
        let word = piece.trim_ascii_end();
        let (plain, entity) = word.split_at(word.rfind('&').unwrap_or(word.len()));
        for part in [plain, entity].into_iter().filter(|part| !part.is_empty()) {
            let (decoded, source) = (html_escape::decode_html_entities(part), in_source(at..at + part.len()));
            if out.is_in_listing() {
                out.code(&decoded, source)
            } else {
                out.text(&decoded, source)
            }
            at += part.len();
        }
        if let Some(space) = piece.get(word.len()..).filter(|space| !space.is_empty()) {
            if out.is_in_listing() && !(out.is_block_empty() && space == "\n") {
                out.code(space, in_source(at..at + 1));
            } else if !out.is_after_space() {
                out.text(" ", in_source(at..at + 1));
            }
            at += 1;
        }
    }
}
