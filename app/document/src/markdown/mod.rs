//! Fills the text model from Markdown.

mod cells;
mod definitions;
mod fences;
mod footnotes;
mod html;
mod lines;
mod obsidian;
mod repair;
pub(crate) mod spans;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use self::cells::Flattener;
use self::html::Html;
use self::lines::Joint;
pub use self::obsidian::BY_NAME;
use self::obsidian::Callout;
use crate::block::{BlockKind, ContainerKind, Image, ObjectKind, Style};
use crate::builder::Builder;
use crate::document::Document;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

impl Document {
    pub fn from_markdown(source: String) -> Self {
        let mut document = Reader::new(&source, false).read();
        document.source = source;
        document
    }

    /// A note or a reply. As in any chat, a new line stays a new line, and `Vec<T>` is not a tag.
    pub fn from_message(source: String) -> Self {
        let mut document = Reader::new(&source, true).read();
        document.source = source;
        document
    }
}

pub(crate) fn front_matter_end(source: &str) -> Option<usize> {
    Some(fences::front_matter(source)?.end)
}

struct Reader<'a> {
    source: &'a str,
    is_message: bool,
    out: Builder<'a>,
    html: Html<'a>,
    flattener: Flattener,
    /// Where the paragraph, heading, cell or item that is being read ends.
    block_end: usize,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    /// The image being read, its description so far, and how many images deep that is.
    image: Option<(Image, String, usize)>,
    footnotes: Option<HashMap<String, usize>>,
    /// The callout whose first line is being read.
    callout: Option<Callout>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a str, is_message: bool) -> Self {
        Self {
            source,
            is_message,
            out: Builder::new(source),
            html: Html::new(source),
            flattener: Flattener::default(),
            block_end: 0,
            lists: Vec::new(),
            image: None,
            footnotes: None,
            callout: None,
        }
    }

    fn read(mut self) -> Document {
        let mut body = 0;
        if let Some(fences::FrontMatter { language, fields, end }) =
            fences::front_matter(self.source).filter(|_| !self.is_message)
        {
            self.out.open_fold(false, "Front matter");
            self.out.open_listing(language);
            self.out.code(&self.source[fields.clone()], fields);
            self.out.close_container();
            body = end;
        }
        let repaired = repair::repaired(&self.source[body..]);
        let typed = &self.source[body..];
        let is_repaired = matches!(repaired, Cow::Owned(_));
        let parser = Parser::new_ext(&repaired, OPTIONS);
        let mut unused = definitions::unused(&repaired, parser.reference_definitions());
        for (event, range) in parser.into_offset_iter() {
            let reached = if matches!(event, Event::End(_)) { range.end } else { range.start };
            while let Some(span) = unused.pop_if(|span| span.end <= reached) {
                self.unused_definition(body + span.start..body + span.end);
            }
            let event = if is_repaired { restored(event, &range, &repaired, typed) } else { event };
            let range = body + range.start..body + range.end;
            if self.image.is_some() {
                self.describe_image(event, range);
            } else {
                self.event(event, range);
            }
        }
        while let Some(span) = unused.pop() {
            self.unused_definition(body + span.start..body + span.end);
        }
        self.html.leave_container(&mut self.out);
        self.out.finish()
    }

    fn unused_definition(&mut self, range: Range<usize>) {
        self.end_block();
        self.out.hidden("unused link", &self.source[range.clone()], range);
        self.end_block();
    }

    fn event(&mut self, event: Event<'_>, range: Range<usize>) {
        if let Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::TableCell | Tag::Item) = event {
            self.block_end = range.end;
        }
        if self.flattener.take(&event, &range, self.html.is_in_cell(), &mut self.out) {
            return;
        }
        if self.callout.is_some() && self.take_callout_line(&event, &range) {
            return;
        }
        match event {
            Event::Start(Tag::BlockQuote(None)) if let Some(callout) = Callout::at(self.source, range.start) => {
                self.open_container(ContainerKind::Quote(Some(callout.alert)));
                self.out.label_container(callout.label.clone());
                if self.callout.replace(callout).is_none() {
                    self.out.push_style(Style::BOLD);
                }
            }
            Event::Start(Tag::Strikethrough) if !is_struck(self.source, &range) => {
                self.out.text("~", range.start..range.start + 1);
            }
            Event::End(TagEnd::Strikethrough) if !is_struck(self.source, &range) => {
                self.out.text("~", range.end - 1..range.end);
            }
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if self.out.is_in_listing() => self.out.code(&text, range),
            Event::Text(text) => self.text(&text, range),
            Event::Code(text) => self.code_span(&text, range),
            Event::Html(text) if self.is_message => self.out.code(&text, range),
            Event::InlineHtml(text) if self.is_message => self.out.text(&text.replace(['\r', '\n'], " "), range),
            Event::Html(text) => self.html.gather(&text, range.start),
            Event::InlineHtml(text) => self.html.inline(&text, range, self.block_end, &mut self.out),
            Event::SoftBreak if !self.is_message => match lines::joint(self.source, &range, self.out.written()) {
                Joint::Space => self.out.text(" ", range),
                Joint::Nothing => {}
                Joint::NewLine => self.out.line_break(range),
            },
            Event::SoftBreak | Event::HardBreak => self.out.line_break(range),
            Event::Rule => {
                self.out.open_block(BlockKind::Rule);
                self.out.close_block();
            }
            Event::TaskListMarker(checked) => self.out.check_item(checked),
            Event::FootnoteReference(label) => {
                let number = self.footnote_number(&label);
                self.out.name_block(format!("fnref-{number}"));
                self.out.open_link(format!("#fn-{number}"));
                self.out.styled(Style::SUPERSCRIPT, |out| out.text(&number.to_string(), range));
                self.out.close_link();
            }
            Event::InlineMath(tex) if repair::is_opaque(&tex) => match &self.source[range.clone()] {
                tag if tag.starts_with('<') => self.out.tag_as_text(tag, range),
                _ => obsidian::write_wikilink(self.source, range, &mut self.out),
            },
            Event::InlineMath(_) => self.math(false, range),
            Event::DisplayMath(_) => self.math(true, range),
        }
    }

    /// Leaves out the marker, and gives the title a line of its own. Returns whether it has dealt with the event.
    fn take_callout_line(&mut self, event: &Event<'_>, range: &Range<usize>) -> bool {
        let Some(Callout { marker_end, line_end, .. }) = self.callout else { return false };
        let is_break = matches!(event, Event::SoftBreak | Event::HardBreak);
        if is_break || range.start >= line_end || matches!(event, Event::End(TagEnd::Paragraph | TagEnd::BlockQuote(_)))
        {
            self.callout = None;
            self.out.pop_style(Style::BOLD);
            if is_break {
                self.out.new_line(range.clone());
            }
            return is_break;
        }
        let is_marker = matches!(event, Event::Text(_)) && range.start < marker_end;
        if is_marker && marker_end < range.end {
            self.text(&self.source[marker_end..range.end], marker_end..range.end);
        }
        is_marker
    }

    fn math(&mut self, is_display: bool, range: Range<usize>) {
        let is_in_quote = self.out.is_in_quote();
        let mut lines = Vec::new();
        for line in self.source[range.clone()].lines() {
            lines.push(if is_in_quote { repair::unquoted(line) } else { line.trim_start() });
        }
        let mut typed = lines.join("\n");
        if matches!(self.out.open_kind(), Some(BlockKind::Row(_))) {
            typed = typed.replace("\\|", "|");
        }
        self.out.object(ObjectKind::Math { is_display }, &typed, range);
    }

    fn footnote_number(&mut self, label: &str) -> usize {
        let numbers = self.footnotes.get_or_insert_with(|| footnotes::numbers(self.source));
        let next = numbers.len() + 1;
        *numbers.entry(label.to_lowercase()).or_insert(next)
    }

    fn open_container(&mut self, kind: ContainerKind) {
        self.html.enter_container();
        self.out.open_container(kind);
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Paragraph => self.out.expect_paragraph(),
            Tag::HtmlBlock if self.is_message => self.out.open_listing(""),
            Tag::HtmlBlock if self.html.is_in_cell() => {}
            Tag::HtmlBlock => self.out.expect_paragraph(),
            Tag::Heading { level, .. } => self.out.open_block(BlockKind::Heading(level as u8)),
            Tag::BlockQuote(alert) => self.open_container(ContainerKind::Quote(alert)),
            Tag::CodeBlock(CodeBlockKind::Indented) => self.out.open_listing(""),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let (language, caption) = fences::language_and_caption(&info);
                self.out.open_captioned_listing(language, caption);
            }
            Tag::List(first_number) => {
                if self.lists.is_empty() {
                    self.out.loosen_next();
                }
                self.lists.push(first_number);
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                self.open_container(ContainerKind::Item { number, checked: None });
            }
            Tag::FootnoteDefinition(label) => {
                let number = self.footnote_number(&label);
                self.open_container(ContainerKind::Footnote(number));
                self.out.name_block(format!("fn-{number}"));
            }
            Tag::Table(columns) => self.out.open_table(columns, true),
            Tag::TableHead | Tag::TableRow => self.out.open_row(),
            Tag::TableCell => {
                self.out.open_cell();
            }
            Tag::Emphasis => self.out.push_style(Style::ITALIC),
            Tag::Strong => self.out.push_style(Style::BOLD),
            Tag::Strikethrough => self.out.push_style(Style::STRUCK),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => self.out.open_link(format!("mailto:{dest_url}")),
            Tag::Link { dest_url, .. } => self.out.open_link(dest_url.to_string()),
            Tag::Image { dest_url, .. } => {
                self.image = Some((Image { target: dest_url.to_string(), ..Image::default() }, String::new(), 1));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::HtmlBlock => {
                self.html.flush(&mut self.out);
                self.end_block();
            }
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::TableHead | TagEnd::TableRow => {
                self.html.end_of_block(&mut self.out);
                self.end_block();
            }
            TagEnd::TableCell => self.html.end_of_block(&mut self.out),
            TagEnd::BlockQuote(_) | TagEnd::Item | TagEnd::FootnoteDefinition => {
                self.html.leave_container(&mut self.out);
                self.out.close_container();
            }
            TagEnd::List(_) => {
                self.lists.pop();
            }
            TagEnd::Emphasis => self.out.pop_style(Style::ITALIC),
            TagEnd::Strong => self.out.pop_style(Style::BOLD),
            TagEnd::Strikethrough => self.out.pop_style(Style::STRUCK),
            TagEnd::Link => self.out.close_link(),
            _ => {}
        }
    }

    /// The row of an HTML table outlasts the Markdown blocks in it.
    fn end_block(&mut self) {
        if !self.html.is_in_cell() {
            self.out.close_block();
        }
    }

    fn text(&mut self, text: &str, mut range: Range<usize>) {
        let typed = &self.source[range.clone()];

        let is_escaped = text.starts_with(|first: char| first.is_ascii_punctuation())
            && self.source[self.out.source_end().min(range.start)..range.start].ends_with('\\');
        if is_escaped && text == typed {
            self.out.text(&text[..1], range.start - 1..range.start + 1);
            range.start += 1;
            self.out.text(&text[1..], range);
        } else if text == typed {
            self.text_with_emoji(range);
        } else {
            self.out.text(text, range);
        }
    }

    fn text_with_emoji(&mut self, range: Range<usize>) {
        let mut written = range.start;
        let mut previous = None;
        for colon in memchr::memchr_iter(b':', self.source[range.clone()].as_bytes()).map(|at| range.start + at) {
            let Some(start) = previous.replace(colon) else { continue };
            // Not in `12:100:5` or `a::b::c`.
            let stands_alone = !self.source[..start].ends_with(|character: char| {
                character.is_ascii_alphanumeric() || (character == ':' && written < start)
            });
            if let Some(emoji) = emojis::get_by_shortcode(&self.source[start + 1..colon]).filter(|_| stands_alone) {
                self.out.text(&self.source[written..start], written..start);
                self.out.text(emoji.as_str(), start..colon + 1);
                written = colon + 1;
                previous = None;
            }
        }
        self.out.text(&self.source[written..range.end], written..range.end);
    }

    /// The source of a code span also holds backticks, padding, line starts and a table's `\|`.
    fn code_span(&mut self, text: &str, range: Range<usize>) {
        let typed = &self.source[range.clone()];
        let mut rest = typed.trim_start_matches('`');
        self.out.styled(Style::CODE, |out| {
            if let Some(at) = rest.find(text) {
                let start = range.end - rest.len() + at;
                out.text(text, start..start + text.len());
                return;
            }
            for (index, character) in text.char_indices() {
                let is_match = |typed: char| typed == character || (character == ' ' && typed.is_ascii_whitespace());
                let Some(at) = rest.find(is_match) else { break };
                let start = range.end - rest.len() + at;
                let length = character.len_utf8();
                out.text(&text[index..index + length], start..start + length);
                rest = &rest[at + length..];
            }
        });
    }

    fn describe_image(&mut self, event: Event<'_>, range: Range<usize>) {
        let Some((image, description, depth)) = &mut self.image else { return };
        match event {
            Event::Text(text) | Event::Code(text) => description.push_str(&text),
            Event::InlineHtml(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {
                description.push_str(&self.source[range])
            }
            Event::SoftBreak | Event::HardBreak => description.push(' '),
            Event::Start(Tag::Image { .. }) => *depth += 1,
            Event::End(TagEnd::Image) if *depth > 1 => *depth -= 1,
            Event::End(TagEnd::Image) => {
                self.out.image(std::mem::take(image), description, range);
                self.image = None;
            }
            _ => {}
        }
    }
}

/// An event of the repaired text with the words that were typed. `range` is in both.
fn restored<'a>(mut event: Event<'a>, range: &Range<usize>, repaired: &str, typed: &'a str) -> Event<'a> {
    let (Event::Text(words)
    | Event::Code(words)
    | Event::Html(words)
    | Event::InlineHtml(words)
    | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words)))
    | Event::Start(Tag::Link { dest_url: words, .. } | Tag::Image { dest_url: words, .. })) = &mut event
    else {
        return event;
    };
    if repaired[range.clone()] != typed[range.clone()] {
        if let Some(at) = repaired[range.clone()].find(&**words) {
            *words = typed[range.start + at..][..words.len()].into();
        } else if let Event::Code(words) = &mut event {
            // It spans lines, or holds an escaped pipe.
            let lines = typed[range.clone()].trim_matches('`').lines().map(str::trim);
            *words = lines.collect::<Vec<_>>().join(" ").replace("\\|", "|").into();
        }
    } else if words.contains(repair::HARMLESS)
        && !repaired[range.clone()].contains(repair::HARMLESS)
        && let Some(at) = repaired.find(&**words)
    {
        // An address that is defined elsewhere.
        *words = typed[at..][..words.len()].into();
    }
    event
}

/// A single tilde more often means "about", or a home folder.
fn is_struck(source: &str, with_tildes: &Range<usize>) -> bool {
    let words = &source[with_tildes.start + 1..with_tildes.end - 1];
    let is_about_something =
        source[with_tildes.end..].starts_with(|next: char| next.is_alphanumeric() || "$/€£".contains(next));
    words.starts_with('~') || (words.starts_with(char::is_alphabetic) && !is_about_something)
}
