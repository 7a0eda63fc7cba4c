//! The rows in which the lines of two texts are shown. A row is worked out when it is asked for.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Document, LineChanges, Pair, Passage, Side, SourceByte};

/// A longer line takes several rows, so that only the part in view is laid out.
const MAX_CELL_BYTES: usize = 2000;

pub struct Row {
    pub cells: Pair<Option<Cell>>,
    /// The run of changed lines that it is in.
    pub run: Option<usize>,
}

pub struct Cell {
    /// From 1.
    pub line: usize,
    /// In the reading text.
    pub text: Range<usize>,
    /// Its line began in an earlier row.
    pub goes_on: bool,
}

/// Rows that each have the next line of both texts, or else the next piece of one long line of each.
struct Stretch {
    first_row: usize,
    /// From 0.
    lines: Pair<Range<usize>>,
    run: Option<usize>,
    is_in_pieces: bool,
}

pub struct Rows {
    documents: Pair<Arc<Document>>,
    stretches: Vec<Stretch>,
    count: usize,
    pub of_runs: Vec<Range<usize>>,
}

impl Rows {
    pub fn new(documents: Pair<Arc<Document>>, lines: &LineChanges, is_side_by_side: bool) -> Self {
        let mut rows = Self { documents, stretches: Vec::new(), count: 0, of_runs: Vec::new() };
        let mut next = Pair::new(0, 0);
        for (run, changed) in lines.runs.iter().enumerate() {
            let (old, new) = (changed.before.clone(), changed.after.clone());
            rows.add(lines, Pair::new(next.before..old.start, next.after..new.start), None);
            let first = rows.count;
            next = Pair::new(old.end, new.end);
            if is_side_by_side {
                rows.add(lines, Pair::new(old, new), Some(run));
            } else {
                rows.add(lines, Pair::new(old, new.start..new.start), Some(run));
                rows.add(lines, Pair::new(next.before..next.before, new), Some(run));
            }
            rows.of_runs.push(first..rows.count);
        }
        rows.add(lines, Pair::from_fn(|side| next[side]..lines.line_counts()[side]), None);
        rows
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn get(&self, row: usize) -> Row {
        let stretch = self.stretch_of(row);
        let index = row - stretch.first_row;
        let cell = |side: Side| {
            let (skipped, piece) = if stretch.is_in_pieces { (0, index) } else { (index, 0) };
            let line = stretch.lines[side].clone().nth(skipped)?;
            let whole = self.text_of(side, line..line + 1);
            let edge = |piece: usize| {
                self.documents[side].reading().floor_char_boundary(whole.end.min(whole.start + piece * MAX_CELL_BYTES))
            };
            let text = if stretch.is_in_pieces { edge(piece)..edge(piece + 1) } else { whole.clone() };
            (piece == 0 || !text.is_empty()).then_some(Cell { line: line + 1, text, goes_on: piece > 0 })
        };
        Row { cells: Pair::from_fn(cell), run: stretch.run }
    }

    pub fn run_of(&self, row: usize) -> Option<usize> {
        self.stretch_of(row).run
    }

    /// The row with an offset of one of the reading texts.
    pub fn at(&self, side: Side, offset: usize) -> usize {
        let document = &self.documents[side];
        let line = document.line_of(document.source_range(&Passage::reading(offset..offset)).start) - 1;
        let index = self.stretches.partition_point(|stretch| stretch.lines[side].end <= line);
        match self.stretches.get(index) {
            Some(stretch) if stretch.is_in_pieces => {
                let whole = self.text_of(side, line..line + 1);
                stretch.first_row + offset.min(whole.end.saturating_sub(1)).saturating_sub(whole.start) / MAX_CELL_BYTES
            }
            Some(stretch) => stretch.first_row + line - stretch.lines[side].start,
            None => self.count.saturating_sub(1),
        }
    }

    /// How many of a text's lines have begun above a row.
    pub fn lines_above(&self, side: Side, row: usize) -> usize {
        let Some(stretch) = (self.count > 0).then(|| self.stretch_of(row)) else { return 0 };
        stretch.lines[side].end.min(stretch.lines[side].start + row - stretch.first_row)
    }

    /// The reading text of some lines, counted from 0, without the end of the last.
    pub fn text_of(&self, side: Side, lines: Range<usize>) -> Range<usize> {
        let document = &self.documents[side];
        let last = document.lines(lines.end, lines.end);
        let end = last.start.0 + document.source_text(&last).trim_end_matches(['\r', '\n']).len();
        document
            .reading_range(&Passage::source(document.lines(lines.start + 1, lines.start + 1).start..SourceByte(end)))
    }

    fn stretch_of(&self, row: usize) -> &Stretch {
        &self.stretches[self.stretches.partition_point(|stretch| stretch.first_row <= row) - 1]
    }

    fn add(&mut self, changes: &LineChanges, lines: Pair<Range<usize>>, run: Option<usize>) {
        let count = lines.before.len().max(lines.after.len());
        let part = |rows: Range<usize>| {
            lines.as_ref().map(|own| own.end.min(own.start + rows.start)..own.end.min(own.start + rows.end))
        };
        let mut start = 0;
        for index in 0..count {
            let is_long = |side: Side| {
                lines[side].clone().nth(index).is_some_and(|line| changes.length_of(side, line) > MAX_CELL_BYTES)
            };
            if is_long(Side::Before) || is_long(Side::After) {
                self.push(part(start..index), run, index - start, false);
                let own = part(index..index + 1);
                let length =
                    |side: Side| if own[side].is_empty() { 0 } else { self.text_of(side, own[side].clone()).len() };
                let pieces = length(Side::Before).max(length(Side::After)).div_ceil(MAX_CELL_BYTES).max(1);
                self.push(own, run, pieces, true);
                start = index + 1;
            }
        }
        self.push(part(start..count), run, count - start, false);
    }

    fn push(&mut self, lines: Pair<Range<usize>>, run: Option<usize>, rows: usize, is_in_pieces: bool) {
        if rows > 0 {
            self.stretches.push(Stretch { first_row: self.count, lines, run, is_in_pieces });
            self.count += rows;
        }
    }
}
