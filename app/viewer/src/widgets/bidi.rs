//! Right-to-left text in a field. egui lays every row out from the left, so its words are moved afterwards.

use std::ops::Range;
use std::sync::Arc;

use egui::epaint::text::{ByteIndex, LayoutSection, Row};
use egui::text::LayoutJob;
use egui::{Galley, Painter};
use unicode_bidi::{BidiInfo, Level};

/// Characters that are shaped together: a right-to-left word, a space or mark beside one, or left-to-right text.
#[derive(Clone)]
struct Piece {
    bytes: Range<usize>,
    level: Level,
}

/// `job` has one section.
pub fn layout(painter: &Painter, mut job: LayoutJob) -> Arc<Galley> {
    let text = job.text.clone();
    if text.is_ascii() {
        return painter.layout_job(job);
    }
    let bidi = BidiInfo::new(&text, None);
    if !bidi.has_rtl() {
        return painter.layout_job(job);
    }
    let format = job.sections[0].format.clone();
    job.sections.clear();
    for Piece { bytes, .. } in pieces(&bidi, 0) {
        job.sections.push(LayoutSection::new(ByteIndex(bytes.start)..ByteIndex(bytes.end), format.clone()));
    }
    let laid_out = painter.layout_job(job);
    let mut galley = Galley::clone(&laid_out);
    let mut start = 0;
    for placed in &mut galley.rows {
        let row = Arc::make_mut(&mut placed.row);
        let on_row = match_glyphs(row, &text, pieces(&bidi, start));
        reorder(row, &text, &on_row);
        start = on_row.last().map_or(start, |(piece, _)| piece.bytes.end) + usize::from(placed.ends_with_newline);
        // A right-to-left word that is longer than a row cannot be followed.
        if !text.is_char_boundary(start) {
            return laid_out;
        }
    }
    Arc::new(galley)
}

fn pieces<'a>(bidi: &'a BidiInfo<'_>, mut start: usize) -> impl Iterator<Item = Piece> + 'a {
    let is_in_word = |character: char| !character.is_whitespace() && !character.is_ascii_punctuation();
    std::iter::from_fn(move || {
        let first = bidi.text[start..].chars().next()?;
        let level = bidi.levels[start];
        let mut end = start + first.len_utf8();
        for next in bidi.text[end..].chars() {
            if bidi.levels[end] != level || (level.is_rtl() && !(is_in_word(first) && is_in_word(next))) {
                break;
            }
            end += next.len_utf8();
        }
        Some(Piece { bytes: std::mem::replace(&mut start, end)..end, level })
    })
}

/// The pieces on a row, each with its glyphs. egui gives a right-to-left word more glyphs than it has characters.
fn match_glyphs(row: &Row, text: &str, pieces: impl Iterator<Item = Piece>) -> Vec<(Piece, Range<usize>)> {
    let mut on_row = Vec::new();
    let mut first = 0;
    for mut piece in pieces {
        let rest = &row.glyphs[first..];
        let words = &text[piece.bytes.clone()];
        let mut count = words.chars().count().min(rest.len());
        if piece.level.is_rtl() && count > 1 {
            count = rest.iter().take_while(|glyph| words.contains(glyph.chr)).count();
        } else {
            piece.bytes.end = piece.bytes.start + words.chars().take(count).map(char::len_utf8).sum::<usize>();
        }
        if count == 0 {
            break;
        }
        on_row.push((piece, first..first + count));
        first += count;
    }
    on_row
}

/// Moves each piece to where it is read, and leaves one glyph for each character, since the caret counts them.
fn reorder(row: &mut Row, text: &str, on_row: &[(Piece, Range<usize>)]) {
    let levels: Vec<_> = on_row.iter().map(|(piece, _)| piece.level).collect();
    let mut edges: Vec<f32> = on_row.iter().map(|(_, glyphs)| row.glyphs[glyphs.start].pos.x).collect();
    edges.push(row.size.x);
    let mut moved = vec![Vec::new(); on_row.len()];
    let mut left = edges[0];
    for index in BidiInfo::reorder_visual(&levels) {
        let (piece, glyphs) = &on_row[index];
        let width = edges[index + 1] - edges[index];
        let shift = (left - edges[index]).round();
        let vertices = first_vertex(row, glyphs.start)..first_vertex(row, glyphs.end);
        for vertex in &mut row.visuals.mesh.vertices[vertices] {
            vertex.pos.x += shift;
        }
        let count = text[piece.bytes.clone()].chars().count();
        for number in 0..count {
            let mut glyph = row.glyphs[(glyphs.start + number).min(glyphs.end - 1)];
            // The caret is drawn at a glyph's position, which in a right-to-left word is its right side.
            if piece.level.is_rtl() {
                glyph.pos.x = left + width * (1.0 - number as f32 / count as f32);
            } else {
                glyph.pos.x += shift;
            }
            moved[index].push(glyph);
        }
        if index + 1 == on_row.len() {
            row.size.x = if piece.level.is_rtl() { left } else { left + width };
        }
        left += width;
    }
    row.glyphs = moved.concat();
}

fn first_vertex(row: &Row, glyph: usize) -> usize {
    row.glyphs.get(glyph).map_or(row.visuals.glyph_vertex_range.end, |glyph| glyph.first_vertex as usize)
}
