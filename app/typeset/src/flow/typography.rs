//! Sizes and spacing, all in proportion to the body text.

use std::ops::Range;

use egui::Color32;
use mindle_document::{Block, BlockKind, ContainerKind, Document, Form, Run, Style};
use unicode_segmentation::UnicodeSegmentation;

use crate::look::{Face, Family, Theme};
use crate::text::{Look, Paragraph, Span};

/// How someone likes to read.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// Before `zoom`.
    pub body: Face,
    /// The most that a column of prose takes.
    pub column: f32,
    pub zoom: f32,
    pub is_bionic: bool,
}

/// Everything that a layout depends on besides the document.
#[derive(Clone, Copy, PartialEq)]
pub struct Typography {
    pub theme: &'static Theme,
    pub body: Face,
    pub leading: f32,
    pub width: f32,
    pub pixels_per_point: f32,
    /// Of a PDF's pages, which scroll sideways if that is more than `width`.
    pub paper_width: f32,
    pub medium: Medium,
    pub is_bionic: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Page,
    /// A note's body: small headings, close blocks, and code that wraps.
    Card,
    /// Nothing can scroll, and no picture is taller than `height`.
    Print {
        height: f32,
    },
}

const PAGE_GAP: f32 = 12.0;
pub(super) const CHECKBOX_EMS: f32 = 1.2;
const BOLD: f32 = 650.0;

impl Typography {
    /// What a style comes to in a view that is `page_width` wide.
    pub fn of_page(
        style: TextStyle,
        theme: &'static Theme,
        form: &Form,
        page_width: f32,
        pixels_per_point: f32,
    ) -> Self {
        let TextStyle { body, column, zoom, is_bionic } = style;
        let (column, side) = match form {
            Form::Markdown => (column, (page_width * 0.06).clamp(22.0, 48.0)),
            // Code has long lines, and paper has margins of its own.
            Form::Code { .. } => (page_width, 22.0),
            Form::Pages => (column + 240.0, 22.0),
        };
        let room = (page_width - 2.0 * side).max(120.0).floor();
        let paper_width = (column.min(room) * zoom).floor();
        let width = if *form == Form::Pages { paper_width } else { column }.min(room);
        let body = body.size(body.size * zoom);
        Self { theme, body, leading: 1.65, width, pixels_per_point, paper_width, medium: Medium::Page, is_bionic }
    }

    pub fn is_compact(&self) -> bool {
        self.medium == Medium::Card
    }

    pub fn em(&self, count: f32) -> f32 {
        (self.body.size * count).round()
    }

    pub fn face(&self, kind: BlockKind) -> Face {
        let scaled = |factor: f32| self.body.size((self.body.size * factor * 2.0).round() / 2.0);
        match kind {
            BlockKind::Heading(_) if self.is_compact() => self.body.weight(BOLD),
            BlockKind::Heading(level) => {
                scaled([1.9, 1.42, 1.18, 1.04, 0.95, 0.88][usize::from(level.clamp(1, 6)) - 1]).weight(620.0)
            }
            BlockKind::Code(_) => Face::new(Family::Mono, scaled(if self.is_compact() { 0.88 } else { 0.76 }).size),
            BlockKind::Row(_) => scaled(if self.is_compact() { 0.95 } else { 0.89 }),
            BlockKind::Paragraph | BlockKind::Rule | BlockKind::Page => self.body,
        }
    }

    pub fn line_height(&self, kind: BlockKind) -> f32 {
        let leading = match kind {
            BlockKind::Heading(_) if !self.is_compact() => 1.27,
            BlockKind::Code(_) => 1.6,
            BlockKind::Row(_) => 1.45,
            _ => self.leading,
        };
        (self.face(kind).size * leading).round()
    }

    pub fn gap(&self, previous: &Block, block: &Block) -> f32 {
        let ems = match (previous.kind, block.kind) {
            (_, BlockKind::Code(_) | BlockKind::Row(_)) if block.is_tight => 0.0,
            (_, BlockKind::Page) => return PAGE_GAP,
            _ if block.is_tight => 0.22,
            _ if self.is_compact() => 0.55,
            (BlockKind::Heading(_), BlockKind::Heading(_)) => 0.9,
            (_, BlockKind::Heading(level)) => [2.2, 1.9, 1.5].get(usize::from(level) - 1).copied().unwrap_or(1.3),
            (BlockKind::Heading(1), _) => 0.9,
            (BlockKind::Heading(_), BlockKind::Paragraph) => 0.5,
            (BlockKind::Code(_) | BlockKind::Row(_), _) => 1.1,
            _ => 0.85,
        };
        self.em(ems)
    }

    /// How far a container sets in what it holds.
    pub fn indent(&self, kind: &ContainerKind) -> f32 {
        match kind {
            ContainerKind::Quote(_) | ContainerKind::Fold { .. } => self.em(1.1),
            ContainerKind::Item { number: Some(number), checked: Some(_) } => {
                self.indent(&ContainerKind::Item { number: Some(*number), checked: None }) + self.em(CHECKBOX_EMS)
            }
            ContainerKind::Item { number: Some(number @ 100..), .. } => self.em(1.1 + 0.55 * number.ilog10() as f32),
            ContainerKind::Item { .. } | ContainerKind::Footnote(_) => self.em(1.6),
        }
    }

    /// Part of a block's text in its styles.
    pub fn paragraph<'a>(
        &self,
        document: &'a Document,
        block: &Block,
        range: Range<usize>,
        base: Look,
    ) -> Paragraph<'a> {
        let mut spans: Vec<Span> = Vec::new();
        for run in document.runs(&range) {
            let look = self.look(run, base);
            let end = run.text().end.min(range.end);
            match spans.last_mut() {
                Some(last) if last.look == look => last.range.end = end,
                last => {
                    let start = last.map_or(range.start, |last| last.range.end);
                    spans.push(Span { range: start..end, look, inset: None });
                }
            }
        }
        let font_size = base.face.size;
        let line_height = self.line_height(block.kind);
        let keeps_indent = matches!(block.kind, BlockKind::Code(_));
        let is_right_to_left = block.is_right_to_left && !keeps_indent;
        Paragraph {
            text: document.reading(),
            range,
            spans,
            font_size,
            line_height,
            align: None,
            keeps_indent,
            is_right_to_left,
        }
    }

    /// Bionic reading. Scripts that join or stack their letters are left alone.
    pub fn embolden_word_starts(&self, paragraph: &mut Paragraph<'_>) {
        let words = paragraph.text[paragraph.range.clone()].unicode_word_indices();
        let starts =
            words.filter(|(_, word)| word.starts_with(|first: char| first.is_alphabetic() && first < '\u{590}'));
        let starts = starts.map(|(at, word)| {
            let length: usize =
                word.graphemes(true).take((word.graphemes(true).count() * 2).div_ceil(5)).map(str::len).sum();
            (paragraph.range.start + at..paragraph.range.start + at + length, BOLD)
        });
        paragraph.restyle(starts.collect(), |span, weight| {
            if span.look.fill.is_none() {
                span.look.face.weight = span.look.face.weight.max(*weight);
            }
        });
    }

    fn look(&self, run: &Run, base: Look) -> Look {
        let mut look = base;
        let has = |style| run.style.contains(style);
        if has(Style::BOLD) {
            look.face.weight = BOLD.max(base.face.weight + 100.0);
        }
        look.face.is_italic |= has(Style::ITALIC) || has(Style::IMAGE);
        if has(Style::CODE) {
            let factor = if self.body.family == Family::Serif { 0.82 } else { 0.9 };
            look.face = Face { family: Family::Mono, size: (base.face.size * factor * 2.0).round() / 2.0, ..look.face };
            look.fill = Some(self.theme.wash);
        }
        if has(Style::SUPERSCRIPT) {
            look.face.size *= 0.72;
            look.rise = (base.face.size * 0.36).round();
        }
        if has(Style::SUBSCRIPT) {
            look.face.size *= 0.76;
            look.rise = -(base.face.size * 0.16).round();
        }
        if has(Style::KEY) {
            look.face = Face::new(Family::Sans, (base.face.size * 0.72).round()).weight(500.0);
            look.fill = Some(self.theme.raised);
            look.edge = Some(self.theme.muted.gamma_multiply(0.4));
            look.rise = 1.0;
        }
        look.may_overprint = look.face.weight > 550.0 && !matches!(self.medium, Medium::Print { .. });
        look.is_struck = has(Style::STRUCK);
        look.is_underlined = has(Style::UNDERLINED) || (run.is_link() && !has(Style::SUPERSCRIPT) && !has(Style::CODE));
        look.color = self.ink(run, base.color);
        look
    }

    fn ink(&self, run: &Run, base: Color32) -> Color32 {
        match run.style {
            _ if run.is_link() => self.theme.accent,
            style if style.intersects(Style::STRUCK | Style::IMAGE | Style::HIDDEN) => self.theme.muted,
            _ => base,
        }
    }
}
