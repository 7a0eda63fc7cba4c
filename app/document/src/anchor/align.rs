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
    let into_gap = |cell: Cell| (cell.paired - GAP_OPENING).max(cell.gap) - GAP_PER_TOKEN;
    let (mut score, mut end) = (0.0, 0);
    for (row, (wanted, gain)) in pattern.iter().zip(gains).enumerate() {
        for (column, found) in text.iter().enumerate() {
            let at = (row + 1) * width + column + 1;
            let diagonal = cells[at - width - 1];
            let paired =
                diagonal.paired.max(diagonal.gap) + if wanted.key == found.key { *gain } else { -SUBSTITUTION };
            cells[at] = Cell { paired, gap: into_gap(cells[at - width]).max(into_gap(cells[at - 1])).max(0.0) };
            if paired > score {
                (score, end) = (paired, at);
            }
        }
    }

    let (mut links, mut at, mut is_pair) = (Vec::new(), end, true);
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
