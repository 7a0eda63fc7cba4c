//! The best local alignment of two rows of tokens.

use super::words::Token;

/// Dearer than a common word is worth, so that a stray "the" is not matched.
const GAP_OPENING: f32 = 0.55;
/// One word put for another costs less, as the words after it stay in step.
const SUBSTITUTION: f32 = 0.25;
/// Cheap, because edits insert and remove whole sentences.
const GAP_PER_TOKEN: f32 = 0.02;

/// A token of the pattern and the token of the text that it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub pattern: usize,
    pub text: usize,
}

/// The best scores of alignments that end at a cell in a pair of tokens, and in a gap.
#[derive(Clone, Copy, Default)]
struct Cell {
    paired: f32,
    gap: f32,
}

/// Smith-Waterman with one gap state, so that a rewording opens one gap and not two.
pub fn align(pattern: &[Token], gains: &[f32], text: &[Token]) -> (f32, Vec<Link>) {
    let width = text.len() + 1;
    let mut cells = vec![Cell::default(); (pattern.len() + 1) * width];
    let into_gap = |cell: Cell| greater(cell.paired - GAP_OPENING, cell.gap) - GAP_PER_TOKEN;
    let keys = Vec::from_iter(text.iter().map(|token| token.key));
    let mut score = 0.0;
    let mut end = 0;
    for (row, (wanted, gain)) in pattern.iter().zip(gains).enumerate() {
        let (above, own) = cells[row * width..(row + 2) * width].split_at_mut(width);
        // Only the second loop depends on the cell before, so the compiler can do the first several cells at once.
        for ((cell, [diagonal, up]), found) in own[1..].iter_mut().zip(above.array_windows()).zip(&keys) {
            let paired =
                greater(diagonal.paired, diagonal.gap) + if wanted.key == *found { *gain } else { -SUBSTITUTION };
            *cell = Cell { paired, gap: greater(into_gap(*up), 0.0) };
        }
        let mut left = Cell::default();
        for (column, cell) in own.iter_mut().enumerate().skip(1) {
            cell.gap = greater(cell.gap, into_gap(left));
            left = *cell;
            if cell.paired > score {
                score = cell.paired;
                end = (row + 1) * width + column;
            }
        }
    }

    let mut links = Vec::new();
    let mut at = end;
    let mut is_pair = true;
    while (if is_pair { cells[at].paired } else { cells[at].gap }) > 0.0 {
        if is_pair {
            let link = Link { pattern: at / width - 1, text: at % width - 1 };
            links.extend((pattern[link.pattern].key == text[link.text].key).then_some(link));
            at -= width + 1;
            is_pair = cells[at].paired >= cells[at].gap;
        } else {
            at -= if into_gap(cells[at - width]) >= into_gap(cells[at - 1]) { width } else { 1 };
            is_pair = cells[at].paired - GAP_OPENING >= cells[at].gap;
        }
    }
    links.reverse();
    (score, links)
}

/// Quicker than `f32::max`, which must look for NaN.
fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}
