//! Lines of styled text, in any direction. egui shapes and draws the pieces; where they go is decided here,
//! because it has no right-to-left layout and no caret position inside a ligature.

mod ghosts;
mod lines;
mod overlay;
mod pieces;
mod query;
mod signs;

use std::ops::Range;

use egui::{Align, Color32, Vec2};

pub use self::ghosts::Ghost;
pub use self::signs::leave_out_signs;
use crate::look::Face;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub face: Face,
    pub color: Color32,
    pub is_struck: bool,
    pub is_underlined: bool,
    /// A rounded box behind it, as for code.
    pub fill: Option<Color32>,
    /// How far it stands above the baseline.
    pub rise: f32,
    /// Its box has an edge, as a key has.
    pub edge: Option<Color32>,
    /// As a highlight, with no padding.
    pub ground: Option<Color32>,
    /// The system's fonts come in one weight, so their bold is drawn twice. In a PDF it would be read twice too.
    pub may_overprint: bool,
    /// Its text is one character that draws nothing, and a sign is drawn for it.
    pub is_sign: bool,
}

impl Look {
    pub fn plain(face: Face, color: Color32) -> Self {
        Self {
            face,
            color,
            is_struck: false,
            is_underlined: false,
            fill: None,
            rise: 0.0,
            edge: None,
            ground: None,
            may_overprint: false,
            is_sign: false,
        }
    }

    fn padding(&self) -> f32 {
        self.fill.map_or(0.0, |_| (self.face.size * 0.24).round())
    }
}

#[derive(Clone)]
pub struct Span {
    pub range: Range<usize>,
    pub look: Look,
    pub inset: Option<Inset>,
}

/// Room kept for a picture, which stands for its whole span as if it were one character.
#[derive(Clone, Copy)]
pub struct Inset {
    pub size: Vec2,
    /// How far it hangs below the baseline.
    pub depth: f32,
    /// It has a line to itself, and is centred there.
    pub is_display: bool,
}

/// What to lay out. `spans` cover `range` of `text` in order, and offsets stay those of `text`.
#[derive(Clone)]
pub struct Paragraph<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    pub spans: Vec<Span>,
    pub font_size: f32,
    pub line_height: f32,
    /// `None` for the side that its language starts on.
    pub align: Option<Align>,
    /// A line that wraps keeps its indent, as code needs.
    pub keeps_indent: bool,
    /// Whatever its first letter.
    pub is_right_to_left: bool,
}

impl<'a> Paragraph<'a> {
    pub fn plain(text: &'a str, look: Look, line_height: f32) -> Self {
        let range = 0..text.len();
        let font_size = look.face.size;
        Self {
            text,
            spans: vec![Span { range: range.clone(), look, inset: None }],
            range,
            font_size,
            line_height,
            align: None,
            keeps_indent: false,
            is_right_to_left: false,
        }
    }

    fn is_code(&self) -> bool {
        self.spans.iter().all(|span| span.look.face.family == crate::look::Family::Mono)
    }

    /// Applies `change` to the text in each of `ranges`, which are in order. Spans are cut where they must be.
    pub fn restyle<T>(&mut self, ranges: Vec<(Range<usize>, T)>, change: impl Fn(&mut Span, &T)) {
        let mut ranges = ranges.into_iter().peekable();
        if ranges.peek().is_none() {
            return;
        }
        for mut rest in std::mem::take(&mut self.spans) {
            while !rest.range.is_empty() {
                while ranges.next_if(|(range, _)| range.end <= rest.range.start).is_some() {}
                let next = ranges.peek().filter(|_| rest.inset.is_none());
                let inside = next.filter(|(range, _)| range.start <= rest.range.start);
                let end = inside
                    .map(|span| span.0.end)
                    .or(next.map(|span| span.0.start))
                    .unwrap_or(usize::MAX)
                    .min(rest.range.end);
                let mut span = Span { range: rest.range.start..end, ..rest };
                if let Some((_, value)) = inside {
                    change(&mut span, value);
                }
                self.spans.push(span);
                rest.range.start = end;
            }
        }
    }
}

pub struct TextLayout {
    pub range: Range<usize>,
    pub size: Vec2,
    pub lines: Vec<Line>,
    /// The width of the widest word, below which words would have to be cut.
    pub min_width: f32,
    pub is_right_to_left: bool,
    /// Its ghosts alone, with the offsets of the text that they are from. It is not drawn.
    pub ghosts: Option<Box<TextLayout>>,
    font_size: f32,
    clusters: Vec<Cluster>,
    /// What is drawn, if that is not the paragraph's text.
    own_text: Option<String>,
    /// It lies over a picture of the text. Its lines may be anywhere, and are not drawn.
    is_overlay: bool,
}

pub struct Line {
    pub range: Range<usize>,
    pub top: f32,
    pub bottom: f32,
    pub baseline: f32,
    /// From left to right.
    fragments: Vec<Fragment>,
}

/// As much of a piece as is on one line.
#[derive(Clone)]
struct Fragment {
    clusters: Range<usize>,
    words: Range<usize>,
    left: f32,
    right: f32,
    /// The padding before its first glyph.
    lead: f32,
    look: Look,
    is_right_to_left: bool,
    inset: Option<Inset>,
}

/// What a reader takes for one character.
#[derive(Clone)]
struct Cluster {
    range: Range<usize>,
    piece: usize,
    left: f32,
    width: f32,
    is_space: bool,
}
