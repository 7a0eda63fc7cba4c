//! Cuts a paragraph into pieces that egui can shape alone, and measures each character in them.

use std::borrow::Cow;
use std::ops::Range;

use egui::epaint::text::has_emoji_presentation;
use egui::{Color32, Context};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Cluster, Inset, Look, Paragraph};
use crate::look::{Face, Family};

/// A longer piece would be shaped and drawn whole though most of it is out of view.
const MAX_PIECE_BYTES: usize = 1500;
/// From one tab stop to the next, in code.
const TAB_CELLS: usize = 4;

pub struct Piece {
    pub look: Look,
    pub level: Level,
    /// The padding before its first character, which is part of that character's width.
    pub lead: f32,
    pub first_cluster: usize,
    pub inset: Option<Inset>,
}

pub struct Measured {
    pub pieces: Vec<Piece>,
    pub clusters: Vec<Cluster>,
    pub is_right_to_left: bool,
}

impl Measured {
    pub fn is_display(&self, cluster: usize) -> bool {
        self.pieces[self.clusters[cluster].piece].inset.is_some_and(|inset| inset.is_display)
    }
}

/// Neighbouring characters of one kind are shaped together.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    /// Bold in a script that only the system has a font for.
    Overprinted,
    Emoji,
    LineEnd,
    /// A space or mark among right-to-left words. egui would put it on the wrong side of them.
    Alone(usize),
}

pub fn measure(ctx: &Context, paragraph: &Paragraph<'_>, width: f32) -> Measured {
    let own = &*super::signs::without_signed(paragraph);
    let is_code = paragraph.is_code();
    let base = if paragraph.is_right_to_left { Some(Level::rtl()) } else { is_code.then(Level::ltr) };
    let bidi = (!own.is_ascii()).then(|| ParagraphBidiInfo::new(own, base)).filter(|bidi| bidi.has_rtl());
    let level_at = |at: usize| bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.levels[at - paragraph.range.start]);
    let is_right_to_left =
        paragraph.is_right_to_left || bidi.as_ref().is_some_and(|bidi| bidi.paragraph_level.is_rtl());

    let mut measured = Measured { pieces: Vec::new(), clusters: Vec::with_capacity(own.len()), is_right_to_left };
    for span in paragraph.spans.iter().filter(|span| !span.range.is_empty()) {
        let first_piece = measured.pieces.len();
        if let Some(inset) = span.inset {
            let fit = (width / inset.size.x.max(1.0)).clamp(0.0, 1.0);
            let inset = Inset { size: inset.size * fit, depth: inset.depth * fit, ..inset };
            let look = span.look;
            let level = level_at(span.range.start);
            let first_cluster = measured.clusters.len();
            measured.pieces.push(Piece { look, level, lead: 0.0, first_cluster, inset: Some(inset) });
            let range = span.range.clone();
            let width = inset.size.x;
            measured.clusters.push(Cluster { range, piece: first_piece, left: 0.0, width, is_space: false });
            continue;
        }
        let mut open: Option<(Kind, Level, usize)> = None;
        for (at, grapheme) in paragraph.text[span.range.clone()].grapheme_indices(true) {
            let at = span.range.start + at;
            let is_space = grapheme.starts_with([' ', '\n', '\u{3000}']);
            let level = level_at(at);
            let kind = kind_of(grapheme, at, level_at(at));
            let is_overprinted = span.look.may_overprint && grapheme.starts_with(is_in_no_bundled_font);
            let kind = if kind == Kind::Text && is_overprinted { Kind::Overprinted } else { kind };
            let is_off_grid = paragraph.keeps_indent && cells_of(grapheme).is_some();
            if is_off_grid
                || !open.is_some_and(|open| (open.0, open.1) == (kind, level) && at - open.2 < MAX_PIECE_BYTES)
            {
                let mut look = span.look;
                if kind == Kind::Emoji {
                    look.face = emoji_face(ctx, look.face);
                }
                measured.pieces.push(Piece {
                    look,
                    level,
                    lead: 0.0,
                    first_cluster: measured.clusters.len(),
                    inset: None,
                });
                open = if is_off_grid { None } else { Some((kind, level, at)) };
            }
            let range = at..at + grapheme.len();
            let piece = measured.pieces.len() - 1;
            measured.clusters.push(Cluster { range, piece, left: 0.0, width: 0.0, is_space });
        }
        for index in first_piece..measured.pieces.len() {
            let end = measured.pieces.get(index + 1).map_or(measured.clusters.len(), |next| next.first_cluster);
            let piece = &measured.pieces[index];
            let clusters = &mut measured.clusters[piece.first_cluster..end];
            match cells_of(&paragraph.text[clusters[0].range.clone()])
                .filter(|_| paragraph.keeps_indent && !span.look.is_sign)
            {
                Some(cells) => clusters[0].width = cells as f32 * cell_width(ctx, span.look.face),
                None => set_widths(ctx, paragraph.text, piece, clusters),
            }
        }
        let padding = span.look.padding();
        let first = &mut measured.pieces[first_piece];
        let last = measured.clusters.len();
        first.lead = padding;
        measured.clusters[first.first_cluster].width += padding;
        measured.clusters[last - 1].width += padding;
    }
    if paragraph.keeps_indent && own.contains('\t') {
        end_tabs_at_stops(paragraph.text, &mut measured.clusters);
    }
    measured
}

/// Each tab has the width of a whole stop so far.
fn end_tabs_at_stops(text: &str, clusters: &mut [Cluster]) {
    let mut x = 0.0;
    for cluster in clusters {
        let own = &text[cluster.range.clone()];
        if own == "\t" && cluster.width > 0.0 {
            let half_cell = cluster.width / TAB_CELLS as f32 / 2.0;
            cluster.width = ((x + half_cell) / cluster.width).floor().mul_add(cluster.width, cluster.width) - x;
        }
        x = if own.ends_with('\n') { 0.0 } else { x + cluster.width };
    }
}

fn kind_of(grapheme: &str, at: usize, level: Level) -> Kind {
    if grapheme.ends_with('\n') {
        Kind::LineEnd
    } else if !grapheme.is_ascii() && has_emoji_presentation(grapheme) {
        Kind::Emoji
    } else if level.is_rtl() && !grapheme.starts_with(char::is_alphabetic) {
        Kind::Alone(at)
    } else {
        Kind::Text
    }
}

/// A letter of a script beyond Latin, Greek and Cyrillic.
pub fn is_in_no_bundled_font(letter: char) -> bool {
    letter.is_alphabetic() && matches!(letter, '\u{530}'..='\u{1CFF}' | '\u{2E80}'..='\u{D7FF}')
}

/// How many columns a terminal gives a symbol, an emoji or a CJK letter. In code they take as many, whichever font
/// draws them, so that boxes and tables stay aligned. `None` for what the code's own font has.
fn cells_of(grapheme: &str) -> Option<usize> {
    if grapheme == "\t" {
        return Some(TAB_CELLS);
    }
    let first = grapheme.chars().next().filter(|&first| first >= '\u{2100}')?;
    let is_box_drawing = ('\u{2500}'..='\u{259F}').contains(&first);
    let cells = grapheme.width();
    (!is_box_drawing && (cells == 2 || (cells == 1 && !first.is_alphabetic()))).then_some(cells)
}

fn cell_width(ctx: &Context, face: Face) -> f32 {
    let galley = ctx.fonts_mut(|fonts| fonts.layout_job(face.job("0", Color32::PLACEHOLDER)));
    galley.rows.first().and_then(|row| row.glyphs.first()).map_or(face.size * 0.6, |glyph| glyph.advance_width)
}

fn emoji_face(ctx: &Context, text: Face) -> Face {
    let face = Face::new(Family::Emoji, text.size * 0.92);
    // No text font has a unicorn, so asking for one puts the colour font first in the family.
    ctx.fonts_mut(|fonts| fonts.layout_job(face.job("🦄", Color32::PLACEHOLDER)));
    face
}

fn set_widths(ctx: &Context, text: &str, piece: &Piece, clusters: &mut [Cluster]) {
    let range: Range<usize> = clusters[0].range.start..clusters[clusters.len() - 1].range.end;
    if text[range.clone()].ends_with('\n') {
        return;
    }
    let drawn = as_drawn(&text[range.clone()], &piece.look, piece.level.is_rtl());
    let galley = ctx.fonts_mut(|fonts| fonts.layout_job(piece.look.face.job(drawn, Color32::PLACEHOLDER)));
    let glyphs = galley.rows.first().map_or(&[][..], |row| &row.glyphs);
    if piece.level.is_rtl() || glyphs.len() != text[range].chars().count() {
        let even = glyphs.iter().map(|glyph| glyph.advance_width).sum::<f32>() / clusters.len() as f32;
        for cluster in clusters.iter_mut() {
            cluster.width = even;
        }
        return;
    }
    let mut advances = glyphs.iter().map(|glyph| glyph.advance_width);
    for cluster in clusters.iter_mut() {
        cluster.width = advances.by_ref().take(text[cluster.range.clone()].chars().count()).sum();
    }
    // A ligature's whole width is on its first letter.
    for ligature in
        clusters.chunk_by_mut(|_, next| next.width == 0.0 && text[next.range.clone()].starts_with(char::is_alphabetic))
    {
        let share = ligature[0].width / ligature.len() as f32;
        for cluster in ligature.iter_mut() {
            cluster.width = share;
        }
    }
}

/// In right-to-left text a bracket faces the other way.
pub fn as_drawn<'a>(text: &'a str, look: &Look, is_right_to_left: bool) -> Cow<'a, str> {
    if look.is_sign {
        return text.chars().map(mindle_document::sign_of).collect();
    }
    const PAIRS: [[&str; 2]; 6] = [["(", ")"], ["[", "]"], ["{", "}"], ["<", ">"], ["«", "»"], ["‹", "›"]];
    let mirrored = || PAIRS.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&side| side == text)?]));
    match is_right_to_left.then(mirrored).flatten() {
        Some(mirrored) => mirrored.into(),
        None if text.contains(is_invisible) => text.replace(is_invisible, "\u{200B}").into(),
        None => text.into(),
    }
}

/// No font has a glyph for these.
fn is_invisible(character: char) -> bool {
    character.is_control() && character != '\t'
}
