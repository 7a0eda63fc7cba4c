//! Breaks measured text into lines, and puts each line's fragments in the order that they are seen.

use std::ops::Range;

use egui::{Align, Context, vec2};
use unicode_bidi::BidiInfo;

use super::pieces::{Measured, measure};
use super::{Cluster, Fragment, Line, Paragraph, TextLayout};

impl TextLayout {
    /// `width` may be infinite.
    pub fn new(ctx: &Context, paragraph: &Paragraph<'_>, width: f32) -> Self {
        let paragraph = &*super::signs::with_signs(ctx, paragraph);
        let mut measured = measure(ctx, paragraph, width);
        let (rows, min_width) = break_lines(paragraph, &measured, width);
        let natural = if measured.is_right_to_left { Align::Max } else { Align::Min };
        let align = if width.is_finite() { paragraph.align.unwrap_or(natural) } else { Align::Min };

        let mut lines = Vec::with_capacity(rows.len());
        let mut size = vec2(0.0, 0.0);
        for (row, indent) in rows {
            let start_of =
                |index: usize| measured.clusters.get(index).map_or(paragraph.range.end, |cluster| cluster.range.start);
            let hanging = measured.clusters[row.clone()].iter().rev().take_while(|cluster| cluster.is_space).count();
            let range = start_of(row.start)..start_of(row.end - hanging);
            let shown = row.start..row.end - hanging;
            let used: f32 = measured.clusters[shown.clone()].iter().map(|cluster| cluster.width).sum();
            let is_display = width.is_finite() && shown.clone().any(|index| measured.is_display(index));
            let align = if is_display { Align::Center } else { align };
            let left = if align == Align::Min { indent } else { (width - used).max(0.0) * align.to_factor() };
            let fragments = place(&mut measured, shown, left);

            let mut above = (paragraph.line_height / 2.0 + paragraph.font_size * 0.33).round();
            let mut below = paragraph.line_height - above;
            for inset in fragments.iter().filter_map(|fragment| fragment.inset) {
                let air = paragraph.font_size * if is_display { 0.35 } else { 0.1 };
                above = above.max((inset.size.y - inset.depth + air).round());
                below = below.max((inset.depth + air).round());
            }
            let top = size.y;
            let bottom = size.y + above + below;
            lines.push(Line { range, top, bottom, baseline: top + above, fragments });
            size = vec2(size.x.max(used), bottom);
        }
        let range = paragraph.range.clone();
        let font_size = paragraph.font_size;
        Self {
            range,
            size,
            lines,
            min_width,
            is_right_to_left: measured.is_right_to_left,
            font_size,
            clusters: measured.clusters,
            ghosts: None,
            own_text: None,
            is_overlay: false,
        }
    }
}

/// The clusters of each line with its indent, and the width of the widest word.
fn break_lines(paragraph: &Paragraph<'_>, measured: &Measured, width: f32) -> (Vec<(Range<usize>, f32)>, f32) {
    let own = &paragraph.text[paragraph.range.clone()];
    let clusters = &measured.clusters;
    let indent_at = |start: usize| {
        let is_blank =
            |cluster: &&Cluster| paragraph.keeps_indent && matches!(&paragraph.text[cluster.range.clone()], " " | "\t");
        clusters[start..].iter().take_while(is_blank).map(|cluster| cluster.width).sum::<f32>().min(width / 2.0)
    };
    let mut is_after_display = false;
    let mut rows = Vec::new();
    let mut widest = 0.0f32;
    let mut row_start = 0;
    let mut word_start = 0;
    let mut used = 0.0;
    // That of the row being filled, and that of the rows that it wraps into.
    let mut indent = 0.0;
    let mut kept_indent = indent_at(0);
    for (at, _) in unicode_linebreak::linebreaks(own) {
        let end = paragraph.range.start + at;
        let word = word_start
            ..word_start + clusters[word_start..].iter().take_while(|cluster| cluster.range.end <= end).count();
        if clusters.get(word.end).is_some_and(|next| next.range.start < end) {
            continue;
        }
        let visible: f32 =
            clusters[word.clone()].iter().filter(|cluster| !cluster.is_space).map(|cluster| cluster.width).sum();
        widest = widest.max(visible);
        if used + visible > width && word.start > row_start && (visible <= width - kept_indent || used > width / 2.0) {
            rows.push((row_start..word.start, indent));
            row_start = word.start;
            used = kept_indent;
            indent = kept_indent;
        }
        for index in word.clone() {
            let is_full = used + clusters[index].width > width + 0.01 || is_after_display || measured.is_display(index);
            if !clusters[index].is_space && is_full && index > row_start {
                rows.push((row_start..index, indent));
                row_start = index;
                used = kept_indent;
                indent = kept_indent;
            }
            is_after_display = measured.is_display(index) || (is_after_display && clusters[index].is_space);
            used += clusters[index].width;
        }
        if own[..at].ends_with('\n') && !is_after_display {
            rows.push((row_start..word.end, indent));
            row_start = word.end;
            used = 0.0;
            indent = 0.0;
            kept_indent = indent_at(word.end);
        }
        word_start = word.end;
    }
    rows.push((row_start..clusters.len(), indent));
    (rows, widest)
}

fn place(measured: &mut Measured, row: Range<usize>, mut x: f32) -> Vec<Fragment> {
    let mut start = row.start;
    let logical: Vec<_> = (measured.clusters[row].chunk_by(|one, other| one.piece == other.piece))
        .map(|chunk| {
            start += chunk.len();
            (start - chunk.len()..start, &measured.pieces[chunk[0].piece])
        })
        .collect();
    let levels: Vec<_> = logical.iter().map(|(_, piece)| piece.level).collect();
    let fragments = BidiInfo::reorder_visual(&levels).into_iter().map(|index| {
        let ((clusters, piece), left) = (logical[index].clone(), x);
        let is_right_to_left = piece.level.is_rtl();
        for step in 0..clusters.len() {
            let index = if is_right_to_left { clusters.end - 1 - step } else { clusters.start + step };
            measured.clusters[index].left = x;
            x += measured.clusters[index].width;
        }
        let lead = if clusters.start == piece.first_cluster { piece.lead } else { 0.0 };
        let words = measured.clusters[clusters.start].range.start..measured.clusters[clusters.end - 1].range.end;
        Fragment { clusters, words, left, right: x, lead, look: piece.look, is_right_to_left, inset: piece.inset }
    });
    fragments.collect()
}
