//! What a file of a set is made of from top to bottom, with its unchanged runs folded.

use std::ops::Range;

use mindle_document::BlockKind;

use super::body::{Body, Kind};

/// How many unchanged rows are shown on each side of a change, and how many blocks.
const ROWS_AROUND: usize = 3;
const BLOCKS_AROUND: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Header,
    /// Says that only what is new is shown.
    Narrowed,
    Remark(usize),
    Pictures,
    /// The room above the first unit.
    Lead,
    Loading,
    Unit(usize),
    Fold {
        start: usize,
        end: usize,
    },
    End,
}

impl Item {
    fn rank(self) -> (u8, usize) {
        match self {
            Self::Header => (0, 0),
            Self::Narrowed => (1, 0),
            Self::Remark(index) => (2, index),
            Self::Pictures => (3, 0),
            Self::Lead | Self::Loading => (4, 0),
            Self::Unit(start) | Self::Fold { start, .. } => (5, start),
            Self::End => (6, 0),
        }
    }

    /// The index of this item, or of the one that has taken it in.
    pub fn index_in(self, items: &[Self]) -> usize {
        items.partition_point(|item| item.rank() <= self.rank()).saturating_sub(1)
    }

    pub fn unit(self) -> Option<usize> {
        match self {
            Self::Unit(start) | Self::Fold { start, .. } => Some(start),
            _ => None,
        }
    }
}

/// `changed` units are shown with some around them, and `opened` ones as they are.
pub fn of_body(
    body: &Body,
    changed: impl Iterator<Item = Range<usize>>,
    opened: impl Iterator<Item = Range<usize>>,
) -> Vec<Item> {
    let count = body.unit_count();
    let around = if matches!(body.kind, Kind::Prose(_)) { BLOCKS_AROUND } else { ROWS_AROUND };
    let mut is_shown = vec![false; count];
    let mut show = |units: Range<usize>| is_shown[units.start.min(count)..units.end.min(count)].fill(true);
    for units in changed.chain(moved_from(body)) {
        // The head of a table below would show no row. It stays if something was removed above it.
        let is_before_table = table_head(body, units.end) == Some(units.end..units.end + 1);
        let below = if is_before_table && !has_removed_above(body, units.end) { 0 } else { around };
        show(units.start.saturating_sub(around)..units.end + below);
        show(table_head(body, units.start).unwrap_or_default());
    }
    for units in opened {
        show(units);
    }
    let mut items = Vec::new();
    let mut start = 0;
    for run in is_shown.chunk_by(|one, next| one == next) {
        let end = start + run.len();
        // A fold of so few would take as much room as they do.
        if run[0] || run.len() <= around {
            items.extend((start..end).filter(|&unit| is_in_sight(body, unit)).map(Item::Unit));
        } else {
            items.push(Item::Fold { start, end });
        }
        start = end;
    }
    items
}

/// The places that moved prose has left, which have a label.
fn moved_from(body: &Body) -> Vec<Range<usize>> {
    if body.is_whole || !matches!(body.kind, Kind::Prose(_)) {
        return Vec::new();
    }
    let places = body.changes.moves().filter_map(|(_, hunk)| body.changes.left_by(hunk));
    places.map(|at| body.units_of(body.side, &(at..at))).collect()
}

/// A changed cell says little without its column's name.
fn table_head(body: &Body, unit: usize) -> Option<Range<usize>> {
    let Kind::Prose(flow) = &body.kind else { return None };
    let BlockKind::Row(table) = flow.document.blocks().get(unit)?.kind else { return None };
    let first = flow.document.table(table).blocks.start;
    Some(first..first + 1)
}

fn has_removed_above(body: &Body, unit: usize) -> bool {
    let blocks = body.changes.after.blocks();
    let Some([above, own]) = blocks.get(unit.saturating_sub(1)..=unit) else { return false };
    let hunks = body.changes.near(&(above.text.start..own.text.start + 1)).1;
    hunks.iter().any(|hunk| hunk.deletions.iter().any(|deletion| deletion.is_whole))
        || body.changes.moves().next().is_some()
}

/// It is not under a closed summary of the document's own.
fn is_in_sight(body: &Body, unit: usize) -> bool {
    match &body.kind {
        Kind::Prose(flow) => flow.shown(unit) == unit,
        Kind::Code(_) => true,
    }
}

pub fn name_of_fold(body: &Body, units: Range<usize>) -> String {
    match &body.kind {
        Kind::Prose(flow) => {
            let document = &flow.document;
            let next = document.blocks().get(units.end).filter(|block| !matches!(block.kind, BlockKind::Heading(_)));
            match next.and_then(|block| document.heading_above(block.text.start)) {
                Some(heading) => format!("{} unchanged paragraphs · {heading}", units.len()),
                None => format!("{} unchanged paragraphs", units.len()),
            }
        }
        Kind::Code(code) => {
            let rows = &code.rows.all[units];
            let count =
                rows.iter().filter(|row| row.cells[body.side].as_ref().is_some_and(|cell| !cell.goes_on)).count();
            match rows.iter().filter(|row| code.is_respaced(row)).count() {
                0 => format!("{count} unchanged lines"),
                respaced => format!("{count} lines, of which {respaced} changed only in white space"),
            }
        }
    }
}
