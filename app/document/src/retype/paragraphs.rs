//! Which paragraphs there will be after some changes, and what each is made of.

use std::ops::Range;

use super::unit::Unit;
use super::{ParagraphKind, Retyper, Retyping, Shape, Typed};
use crate::form::Form;

#[derive(Clone, PartialEq)]
pub enum Part<'a> {
    /// Of the reading text.
    Kept(Range<usize>),
    Typed {
        text: &'a str,
        link: Option<&'a str>,
        replaced: Range<usize>,
    },
}

#[derive(Default)]
pub struct Paragraph<'a> {
    pub parts: Vec<Part<'a>>,
    /// The unit that it still is, whose markers it keeps.
    pub own: Option<usize>,
    /// The first and the last unit in which it has words. `None` while it has none.
    pub homes: Option<[usize; 2]>,
    /// It has one if a new break starts or ends it.
    pub shape: Option<Shape>,
    /// It is a new row, with whether that starts a table.
    pub row: Option<(&'a [String], bool)>,
}

pub struct Plan<'a> {
    /// Those that the changes touch, and a neighbour on each side.
    pub units: Vec<Unit>,
    touched: Range<usize>,
    pub paragraphs: Vec<Paragraph<'a>>,
    open: Paragraph<'a>,
}

impl<'a> Plan<'a> {
    pub fn of(retyper: &Retyper<'_>, changes: &'a [Retyping]) -> Option<Self> {
        let (units, touched) = units_around(retyper, changes.first()?.range.start..changes.last()?.range.end)?;
        let mut plan = Self { units, touched, paragraphs: Vec::new(), open: Paragraph::default() };
        let mut changes = changes.iter().peekable();
        let mut removed_until = 0;
        for index in 0..plan.units.len() {
            let text = plan.units[index].text.clone();
            let next_start = plan.units.get(index + 1).map_or(usize::MAX, |next| next.text.start);
            let mut has_ended = false;
            loop {
                let change = changes.next_if(|change| change.range.start < next_start);
                let until = change.map_or(usize::MAX, |change| change.range.start);
                plan.keep(retyper, index, text.start.max(removed_until)..until.min(text.end))?;
                if until > text.end && removed_until <= text.end && !std::mem::replace(&mut has_ended, true) {
                    plan.end_unit(index);
                }
                let Some(change) = change else { break };
                for typed in &change.typed {
                    plan.add(retyper, index, typed, &change.range);
                }
                removed_until = change.range.end;
            }
        }
        plan.end_paragraph();
        Some(plan)
    }

    /// Of the source, for all its units.
    pub fn lines(&self) -> Range<usize> {
        self.units[0].lines.start..self.units[self.units.len() - 1].lines.end
    }

    pub fn touched_lines(&self) -> Range<usize> {
        self.units[self.touched.start].lines.start..self.units[self.touched.end - 1].lines.end
    }

    /// Some of the touched text stays as code, in which nothing can be taken for a mark.
    pub fn has_verbatim_text(&self) -> bool {
        self.touched.clone().any(|index| self.units[index].is_verbatim() && self.has(index))
    }

    /// Whether a unit is still there.
    pub fn has(&self, unit: usize) -> bool {
        let earlier = self.paragraphs.partition_point(|paragraph| paragraph.homes.is_some_and(|homes| homes[1] < unit));
        let mut near = self.paragraphs[earlier..]
            .iter()
            .take_while(|paragraph| paragraph.homes.is_some_and(|homes| homes[0] <= unit));
        near.any(|paragraph| paragraph.own == Some(unit))
    }

    /// Only prose can be split or joined.
    fn keep(&mut self, retyper: &Retyper<'_>, index: usize, range: Range<usize>) -> Option<()> {
        if range.is_empty() {
            return Some(());
        }
        if !retyper.document.reading[range.clone()].trim().is_empty() {
            if self.open.own.is_none() && !self.has(index) {
                self.open.own = Some(index);
            }
            let is_prose = self.units[index].is_prose() && self.open.own.is_none_or(|own| self.units[own].is_prose());
            if self.open.own != Some(index) && !is_prose {
                return None;
            }
            self.settle_in(index);
        }
        self.open.parts.push(Part::Kept(range));
        Some(())
    }

    fn add(&mut self, retyper: &Retyper<'_>, index: usize, typed: &'a Typed, replaced: &Range<usize>) {
        let unit = &self.units[index];
        let is_in_code = |shapes: [&Shape; 2]| {
            let is_inside = unit.text.start < replaced.start && replaced.end < unit.text.end;
            let is_code =
                shapes.iter().all(|shape| shape.kind == ParagraphKind::Code) && replaced.start <= unit.text.end;
            unit.is_verbatim() && (is_inside || is_code || retyper.document.form != Form::Markdown)
        };
        match typed {
            Typed::Words { text, link } => {
                if !text.trim().is_empty() {
                    self.settle_in(index);
                }
                self.open.parts.push(Part::Typed { text, link: link.as_deref(), replaced: replaced.clone() });
            }
            Typed::Break { ended, begun } if is_in_code([ended, begun]) => {
                self.open.parts.push(Part::Typed { text: "\n", link: None, replaced: replaced.clone() });
            }
            Typed::Break { ended, begun } => {
                self.open.shape = Some(*ended);
                self.end_paragraph();
                self.open.shape = Some(*begun);
            }
            Typed::Row { cells, starts_table } => {
                self.end_paragraph();
                self.open.row = Some((cells, *starts_table));
                self.settle_in(index);
                self.end_paragraph();
            }
        }
    }

    fn settle_in(&mut self, unit: usize) {
        self.open.homes.get_or_insert([unit; 2])[1] = unit;
    }

    /// One whose words have all been replaced is still what it was, and a row is one even with none.
    fn end_unit(&mut self, index: usize) {
        let is_retyped = self.open.homes.is_some() && self.open.shape.is_none();
        if self.open.own.is_none() && !self.has(index) && (is_retyped || self.units[index].is_row()) {
            self.open.own = Some(index);
            self.settle_in(index);
        }
        self.end_paragraph();
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.open);
        if paragraph.homes.is_some() {
            self.paragraphs.push(paragraph);
        }
    }
}

/// With which of them the range touches.
fn units_around(retyper: &Retyper<'_>, range: Range<usize>) -> Option<(Vec<Unit>, Range<usize>)> {
    let document = retyper.document;
    let before = |block: usize| (0..block).rev().find_map(|index| retyper.unit(index));
    let after = |unit: &Unit| (unit.blocks.end..document.blocks.len()).find_map(|index| retyper.unit(index));
    let mut units = vec![before(document.block_at(range.start) + 1)?];
    let mut below = after(&units[0]);
    while let Some(unit) = below.take_if(|unit| unit.text.start <= range.end) {
        below = after(&unit);
        units.push(unit);
    }
    // A very long paragraph is several blocks, and a row of HTML may share its line.
    if units.array_windows().any(|[one, next]| next.lines.start <= one.lines.end) {
        return None;
    }
    let above = before(units[0].blocks.start).filter(|above| above.lines.end < units[0].lines.start);
    let below = below.filter(|below| units[units.len() - 1].lines.end < below.lines.start);
    let touched = usize::from(above.is_some())..usize::from(above.is_some()) + units.len();
    Some((above.into_iter().chain(units).chain(below).collect(), touched))
}
