//! What a file is made of from top to bottom, with its unchanged runs folded.

use std::ops::Range;

use mindle_document::BlockKind;

use super::body::{Body, Kind};
use super::stops::Stops;

pub const FOLD_HEIGHT: f32 = 30.0;
/// How many unchanged rows are shown on each side of a change, and how many blocks.
const ROWS_AROUND: usize = 3;
const BLOCKS_AROUND: usize = 1;

/// In their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// Of the whole set. The page draws it, and no file has it.
    Overview,
    Header,
    /// Says that only what is new is shown.
    Narrowed,
    Remark(usize),
    Pictures,
    /// The room above the first unit.
    Lead,
    Loading,
    /// A block or a row, or the fold that starts with it.
    Unit(usize),
    End,
}

/// Units are not listed, since there may be a million.
#[derive(Default)]
pub struct Items {
    /// All but the units.
    pub fixed: Vec<Item>,
    /// The units that are folded away, in order.
    pub folds: Vec<Range<usize>>,
    /// Those whose source is being typed. They are one item, as a fold's are.
    pub edited: Option<Range<usize>>,
}

impl Items {
    pub fn fold_at(&self, unit: usize) -> Option<Range<usize>> {
        let fold = self.folds.get(self.folds.partition_point(|fold| fold.end <= unit));
        self.edited.iter().chain(fold).find(|units| units.contains(&unit)).cloned()
    }

    pub fn is_edited(&self, unit: usize) -> bool {
        self.edited.as_ref().is_some_and(|units| units.contains(&unit))
    }

    /// The item itself, or the one that has taken it in.
    pub fn nearest(&self, item: Item, body: Option<&Body>) -> Item {
        match (item, body.filter(|body| body.unit_count() > 0)) {
            (Item::Unit(unit), Some(body)) => {
                let unit = body.in_sight(unit.min(body.unit_count() - 1));
                Item::Unit(self.fold_at(unit).map_or(unit, |fold| fold.start))
            }
            _ => self.fixed[self.fixed.partition_point(|own| *own <= item).saturating_sub(1)],
        }
    }

    pub fn next(&self, item: Item, body: Option<&Body>) -> Option<Item> {
        let unit = match (item, body) {
            (Item::Lead, Some(_)) => 0,
            (Item::Unit(unit), Some(body)) => self.fold_at(unit).map_or_else(|| body.after(unit), |fold| fold.end),
            _ => usize::MAX,
        };
        if body.is_some_and(|body| unit < body.unit_count()) {
            return Some(Item::Unit(unit));
        }
        self.fixed.iter().copied().find(|own| *own > item)
    }

    pub fn previous(&self, item: Item, body: Option<&Body>) -> Option<Item> {
        let above = match (item, body) {
            (Item::Unit(unit), _) => unit,
            (Item::End, Some(body)) => body.unit_count(),
            _ => 0,
        };
        match above.checked_sub(1) {
            Some(unit) => Some(self.nearest(Item::Unit(unit), body)),
            None => self.fixed.iter().copied().rfind(|own| *own < item),
        }
    }

    /// Of all that is shown above a unit, roughly.
    pub fn estimated_top(&self, body: &Body, unit: usize) -> f32 {
        let saved =
            |fold: &Range<usize>| body.estimated_top(fold.end.min(unit)) - body.estimated_top(fold.start) - FOLD_HEIGHT;
        body.estimated_top(unit) - self.folds.iter().take_while(|fold| fold.start < unit).map(saved).sum::<f32>()
    }

    /// The opposite, with how far into the unit that is.
    pub fn estimated_unit(&self, body: &Body, mut y: f32) -> (usize, f32) {
        for fold in &self.folds {
            let top = body.estimated_top(fold.start);
            if y < top {
                break;
            } else if y < top + FOLD_HEIGHT {
                return (fold.start, 0.0);
            }
            y += body.estimated_top(fold.end) - top - FOLD_HEIGHT;
        }
        body.estimated_unit(y)
    }
}

/// `changed` units are shown with some around them, and `opened` ones as they are.
pub fn folds_of(
    body: &Body,
    changed: impl Iterator<Item = Range<usize>>,
    opened: impl Iterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let count = body.unit_count();
    let around = if body.flow().is_some() { BLOCKS_AROUND } else { ROWS_AROUND };
    let mut shown: Vec<_> = opened.collect();
    for units in changed.chain(moved_from(body)) {
        // The head of a table below would show no row. It stays if something was removed above it.
        let is_before_table = table_head(body, units.end) == Some(units.end..units.end + 1);
        let below = if is_before_table && !has_removed_above(body, units.end) { 0 } else { around };
        shown.push(units.start.saturating_sub(around)..units.end + below);
        shown.extend(table_head(body, units.start));
    }
    shown.retain(|units| !units.is_empty());
    shown.sort_by_key(|units| units.start);
    let mut folds = Vec::new();
    let mut start = 0;
    for units in shown.into_iter().chain(std::iter::once(count..count)) {
        // What is shown starts with a unit that is in sight.
        let end = if units.start < count { body.in_sight(units.start) } else { count };
        // A fold of so few would take as much room as they do.
        if end > start + around {
            folds.push(start..end);
        }
        if let Some(last) = units.end.min(count).checked_sub(1) {
            start = start.max(body.after(body.in_sight(last)));
        }
    }
    folds
}

/// The places that moved prose has left, which have a label.
fn moved_from(body: &Body) -> Vec<Range<usize>> {
    let Some(changes) = body.shape.changes.as_ref().filter(|_| !body.shape.is_whole && body.flow().is_some()) else {
        return Vec::new();
    };
    let places = changes.moves().filter_map(|(_, hunk)| changes.left_by(hunk));
    places.map(|at| body.units_of(body.shape.side, &(at..at))).collect()
}

/// A changed cell says little without its column's name.
fn table_head(body: &Body, unit: usize) -> Option<Range<usize>> {
    let document = &body.flow()?.document;
    let BlockKind::Row(table) = document.blocks().get(unit)?.kind else { return None };
    let first = document.table(table).blocks.start;
    Some(first..first + 1)
}

fn has_removed_above(body: &Body, unit: usize) -> bool {
    let Some(changes) = &body.shape.changes else { return false };
    let Some([above, own]) = changes.after.blocks().get(unit.saturating_sub(1)..=unit) else { return false };
    let hunks = changes.near(&(above.text.start..own.text.start + 1)).1;
    hunks.iter().any(|hunk| hunk.deletions.iter().any(|deletion| deletion.is_whole)) || changes.moves().next().is_some()
}

pub fn name_of_fold(body: &Body, stops: &Stops, units: Range<usize>) -> String {
    let meets = |own: Range<usize>| units.contains(&own.start) || own.contains(&units.start);
    let is_inside = |index: &usize| stops.is_folded(*index) && meets(stops.units_of(body, *index));
    let repeats = (0..stops.all.len()).filter(is_inside).count();
    let moved = match &body.kind {
        Kind::Rows(code) => code.moved_rows_in(&units),
        Kind::Flow(..) => 0,
    };
    let noun = if body.flow().is_some() { "paragraphs" } else { "lines" };
    let edits = if repeats == 1 { "1 repeated edit".to_owned() } else { format!("{repeats} repeated edits") };
    match (moved, units.len() - moved) {
        (0, _) if repeats == 0 => {}
        (0, _) => return format!("{edits} among unchanged {noun}"),
        (_, 0) => return format!("{moved} moved lines"),
        (_, others) if repeats == 0 => return format!("{moved} moved lines and {others} unchanged"),
        _ => return format!("{moved} moved lines and {edits} among unchanged lines"),
    }
    match &body.kind {
        Kind::Flow(flow, _) => {
            let document = &flow.document;
            let next = document.blocks().get(units.end).filter(|block| !matches!(block.kind, BlockKind::Heading(_)));
            match next.and_then(|block| document.heading_above(block.text.start)) {
                Some(heading) => format!("{} unchanged paragraphs · {heading}", units.len()),
                None => format!("{} unchanged paragraphs", units.len()),
            }
        }
        Kind::Rows(code) => {
            let count =
                code.rows.lines_above(body.shape.side, units.end) - code.rows.lines_above(body.shape.side, units.start);
            let may_be_respaced = if code.options.ignores_space { units } else { 0..0 };
            match may_be_respaced.filter(|&row| code.is_respaced(&code.rows.get(row))).count() {
                0 => format!("{count} unchanged lines"),
                respaced => format!("{count} lines, of which {respaced} changed only in white space"),
            }
        }
    }
}
