//! Reading order. Most producers draw text as it is read, so that order stands unless the page has columns of prose.

use crate::glyphs::Stretch;

/// A line this many ems wide is prose, and not a table's cell.
const PROSE_EMS: f64 = 11.0;
const MIN_LINES_IN_A_COLUMN: usize = 4;
/// Of the lines of prose, how many may run across a gutter, as a title and an abstract do.
const MAX_CROSSING_SHARE: f64 = 0.4;

pub fn in_reading_order(stretches: Vec<Stretch>) -> Vec<Stretch> {
    let Some(gutter) = gutter(&stretches) else { return stretches };
    let crosses = |stretch: &Stretch| stretch.rect.x0 < gutter && gutter < stretch.rect.x1;
    let mut dividers: Vec<_> =
        stretches.iter().filter(|stretch| crosses(stretch)).map(|stretch| stretch.rect.y0..stretch.rect.y1).collect();
    dividers.sort_by(|one, other| one.start.total_cmp(&other.start));

    // From top to bottom: a left column, a right column, the line that runs across below them, and so on.
    let mut parts: Vec<[Vec<Stretch>; 3]> = (0..=dividers.len()).map(|_| Default::default()).collect();
    for stretch in stretches {
        let middle = stretch.rect.center().y;
        let above = dividers.partition_point(|divider| divider.start <= middle);
        match above.checked_sub(1).filter(|&last| crosses(&stretch) || middle < dividers[last].end) {
            Some(level_with) => parts[level_with][2].push(stretch),
            None => parts[above][usize::from(stretch.rect.x0 >= gutter)].push(stretch),
        }
    }
    let ordered = |[left, right, across]: [Vec<Stretch>; 3]| [in_reading_order(left), in_reading_order(right), across];
    parts.into_iter().flat_map(ordered).flatten().collect()
}

/// The place with prose on both sides of it that the fewest lines cross.
fn gutter(stretches: &[Stretch]) -> Option<f64> {
    let prose = stretches.iter().filter(|stretch| stretch.rect.width() > PROSE_EMS * stretch.size);
    let (mut lefts, mut rights): (Vec<_>, Vec<_>) = prose.map(|stretch| (stretch.rect.x0, stretch.rect.x1)).unzip();
    lefts.sort_by(f64::total_cmp);
    rights.sort_by(f64::total_cmp);
    let candidates = lefts.iter().map(|left| left - 0.5).filter_map(|x| {
        let before = rights.partition_point(|&edge| edge <= x);
        let after = lefts.len() - lefts.partition_point(|&edge| edge < x);
        let crossing = lefts.len() - before - after;
        let is_gutter =
            before.min(after) >= MIN_LINES_IN_A_COLUMN && (crossing as f64) < MAX_CROSSING_SHARE * lefts.len() as f64;
        is_gutter.then(|| (crossing, (rights[before - 1] + x) / 2.0))
    });
    candidates.min_by_key(|candidate| candidate.0).map(|candidate| candidate.1)
}
