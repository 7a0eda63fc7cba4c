//! The rows in which the lines of two texts are shown.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Difference, Document, LineChanges, Passage, SourceByte};

/// A longer line takes several rows, so that only the part in view is laid out.
const MAX_CELL_BYTES: usize = 2000;

pub struct Row {
    /// Of the earlier text and the later.
    pub cells: [Option<Cell>; 2],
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

#[derive(Default)]
pub struct Rows {
    pub all: Vec<Row>,
    pub of_runs: Vec<Range<usize>>,
    /// For each text, where each of its cells starts, and in which row that is.
    starts: [Vec<(usize, usize)>; 2],
}

impl Rows {
    pub fn new(documents: &[Arc<Document>; 2], lines: &LineChanges, is_side_by_side: bool) -> Self {
        let mut rows = Self::default();
        let [mut old, mut new] = [0, 0];
        for (run, changed) in lines.runs.iter().enumerate() {
            rows.add(
                documents,
                Difference { before: old..changed.before.start, after: new..changed.after.start },
                None,
            );
            let first = rows.all.len();
            if is_side_by_side {
                rows.add(documents, changed.clone(), Some(run));
            } else {
                rows.add(documents, Difference { before: changed.before.clone(), after: 0..0 }, Some(run));
                rows.add(documents, Difference { before: 0..0, after: changed.after.clone() }, Some(run));
            }
            rows.of_runs.push(first..rows.all.len());
            [old, new] = [changed.before.end, changed.after.end];
        }
        let [old_count, new_count] = lines.line_counts();
        rows.add(documents, Difference { before: old..old_count, after: new..new_count }, None);
        rows
    }

    /// The row with an offset of one of the reading texts.
    pub fn at(&self, side: usize, offset: usize) -> usize {
        let starts = &self.starts[side];
        let count = starts.partition_point(|(start, _)| *start <= offset);
        starts.get(count.saturating_sub(1)).map_or(0, |(_, row)| *row)
    }

    fn add(&mut self, documents: &[Arc<Document>; 2], mut lines: Difference, run: Option<usize>) {
        while !lines.before.is_empty() || !lines.after.is_empty() {
            let mut old = lines.before.next().map(|index| cells_of(&documents[0], index + 1)).unwrap_or_default();
            let mut new = lines.after.next().map(|index| cells_of(&documents[1], index + 1)).unwrap_or_default();
            old.reverse();
            new.reverse();
            while !old.is_empty() || !new.is_empty() {
                self.push(Row { cells: [old.pop(), new.pop()], run });
            }
        }
    }

    fn push(&mut self, row: Row) {
        for (starts, cell) in self.starts.iter_mut().zip(&row.cells) {
            if let Some(cell) = cell {
                starts.push((cell.text.start, self.all.len()));
            }
        }
        self.all.push(row);
    }
}

fn cells_of(document: &Document, line: usize) -> Vec<Cell> {
    let source = document.lines(line, line);
    let content = document.source_text(&source).trim_end_matches(['\r', '\n']);
    let whole = document.reading_range(&Passage::source(source.start..SourceByte(source.start.0 + content.len())));
    let mut cells = Vec::new();
    let mut start = whole.start;
    loop {
        let end = document.reading().floor_char_boundary(whole.end.min(start + MAX_CELL_BYTES));
        cells.push(Cell { line, text: start..end, goes_on: !cells.is_empty() });
        if end == whole.end {
            return cells;
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use mindle_document::{Decoded, Form};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = "([aé \t]{0,3}\r?\n){0,90}(é{1500})?";

    fn code(text: &str) -> Arc<Document> {
        let form = Form::Code { language: String::new() };
        Arc::new(Document::from_decoded(form, Decoded { text: text.into(), is_lossy: false }))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn the_rows_hold_every_line_of_both_texts_in_order(before in TEXT, after in TEXT, is_side_by_side: bool) {
            let documents = [code(&before), code(&after)];
            let rows = Rows::new(&documents, &LineChanges::new(&before, &after, false), is_side_by_side);

            for (side, document) in documents.iter().enumerate() {
                let mut lines: Vec<String> = Vec::new();
                for (index, row) in rows.all.iter().enumerate() {
                    let Some(cell) = &row.cells[side] else { continue };
                    lines.resize(cell.line, String::new());
                    lines[cell.line - 1] += &document.reading()[cell.text.clone()].replace('\n', "");
                    prop_assert!(cell.text.is_empty() || rows.at(side, cell.text.start) == index);
                }
                prop_assert_eq!(lines, document.source().lines().collect::<Vec<_>>());
            }
        }
    }
}
