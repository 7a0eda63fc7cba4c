//! An HTML table. Cells that a span covers are kept as empty ones, so that every value stays under its heading.

use html5gum::StartTag;

use super::attribute;
use crate::block::{Alignment, Merged};
use crate::builder::Builder;

const WIDEST_SPAN: usize = 64;

#[derive(Default)]
pub struct Grid {
    /// From 1. It is 0 before the first cell.
    row: usize,
    is_row_over: bool,
    /// The first column that no cell of this row has taken.
    next_column: usize,
    /// For each column, the last row that a cell reaches down to.
    covered_until: Vec<usize>,
}

impl Grid {
    /// The row stays open until the next begins, so that nothing between them can split the table.
    pub fn end_row(&mut self) {
        self.is_row_over = true;
    }

    pub fn is_in_cell(&self) -> bool {
        self.row > 0
    }

    pub fn open_cell(&mut self, is_heading: bool, tag: &StartTag<usize>, out: &mut Builder<'_>) {
        if self.row == 0 || self.is_row_over {
            self.open_row(is_heading, out);
        }
        while self.covered_until.get(self.next_column).is_some_and(|&last| last >= self.row) {
            self.next_column += 1;
        }
        let column = self.next_column;
        while out.open_cell() < column {}
        let span = |name| attribute(tag, name).and_then(|count| count.trim().parse::<usize>().ok()).unwrap_or(1).max(1);
        self.next_column += span("colspan").min(WIDEST_SPAN);
        self.covered_until.resize(self.covered_until.len().max(self.next_column), 0);
        self.covered_until[column..self.next_column].fill(self.row.saturating_add(span("rowspan") - 1));

        let Some(table) = out.table_in_progress() else { return };
        table.columns.resize(self.covered_until.len(), Alignment::None);
        for column in column + 1..self.next_column {
            table.merged.push(Merged { row: table.blocks.end - 1, column, is_with_above: false });
        }
        match attribute(tag, "align").unwrap_or_default().to_ascii_lowercase().as_str() {
            "center" => table.columns[column] = Alignment::Center,
            "right" => table.columns[column] = Alignment::Right,
            _ => {}
        }
    }

    fn open_row(&mut self, is_heading: bool, out: &mut Builder<'_>) {
        out.close_block();
        if self.row == 0 || out.table_in_progress().is_none() {
            out.open_table(Vec::new(), is_heading);
        }
        out.open_row();
        self.row += 1;
        self.is_row_over = false;
        self.next_column = 0;
        let Some(table) = out.table_in_progress() else { return };
        for (column, _) in self.covered_until.iter().enumerate().filter(|(_, last)| **last >= self.row) {
            table.merged.push(Merged { row: table.blocks.end - 1, column, is_with_above: true });
        }
    }
}
