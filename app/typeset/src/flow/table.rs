//! Tables: cells wrap, and only a table that is still too wide scrolls.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use egui::{Align, Context, Vec2, vec2};
use mindle_document::Alignment;

use super::{BlockLayout, Figure, Flow, Medium};
use crate::text::Paragraph;

/// Columns are sized from this many rows, so that a long table costs no more to open than a short one.
const SAMPLED_ROWS: usize = 60;
/// A longer word, such as a URL, is cut rather than widening its column.
const LONGEST_WORD_EMS: f32 = 16.0;
/// A column of sentences is not squeezed below this.
const READABLE_EMS: f32 = 8.0;

impl Flow {
    pub(super) fn lay_out_row(&mut self, ctx: &Context, index: usize, table: usize, layout: &mut BlockLayout) {
        let document = self.document.clone();
        let padding = self.cell_padding();
        let room = self.typography.width - layout.indent;
        let widths = match self.column_widths.get(&table) {
            Some(widths) => widths.clone(),
            None => self.size_columns(ctx, table, room),
        };
        let mut lefts = vec![layout.indent];
        for width in widths.iter() {
            lefts.push(lefts[lefts.len() - 1] + width);
        }
        let mut tallest = 0.0f32;
        for (columns, cell, figures) in self.cells(ctx, index, table) {
            layout.figures.extend(figures);
            if columns.len() > 1 {
                layout.wide_cells.push((lefts[columns.start]..=lefts[columns.end]).into());
            }
            let text = self.set_text(ctx, cell, lefts[columns.end] - lefts[columns.start] - 2.0 * padding.x);
            tallest = tallest.max(text.size.y);
            layout.texts.push((vec2(lefts[columns.start], layout.gap) + padding, text));
        }
        for below in document.table(table).merged_in(index + 1).iter().filter(|cell| cell.is_with_above) {
            layout.rule_gaps.push((lefts[below.column]..=lefts[below.column + 1]).into());
        }
        layout.height += tallest + 2.0 * padding.y;
        layout.excess = widths.iter().sum::<f32>() - room;
        layout.group = Some(document.table(table).blocks.start);
        self.column_widths.insert(table, widths);
    }

    fn cell_padding(&self) -> Vec2 {
        vec2(self.typography.em(0.65), self.typography.em(0.42))
    }

    /// Each with the columns that it takes.
    fn cells(&self, ctx: &Context, index: usize, table: usize) -> Vec<(Range<usize>, Paragraph<'_>, Vec<Figure>)> {
        let block = &self.document.blocks()[index];
        let table = self.document.table(table);
        let mut look = self.base_look(block);
        if index == table.blocks.start && table.has_header {
            look.face.weight = 620.0;
        }
        let merged = table.merged_in(index).iter().filter(|cell| !cell.is_with_above);
        let merged: HashSet<_> = merged.map(|cell| cell.column).collect();
        let mut cells = Vec::new();
        for (column, (range, alignment)) in self.document.cells(block).zip(&table.columns).enumerate() {
            if merged.contains(&column) {
                continue;
            }
            let count = 1 + (column + 1..).take_while(|next| merged.contains(next)).count();
            let align = match alignment {
                Alignment::None => None,
                Alignment::Left => Some(Align::Min),
                Alignment::Center => Some(Align::Center),
                Alignment::Right => Some(Align::Max),
            };
            let (paragraph, figures) = self.prose(ctx, block, range, look);
            cells.push((column..column + count, Paragraph { align, ..paragraph }, figures));
        }
        cells
    }

    /// Each column gets what it needs at least, and a share of the rest by how much more it could use.
    fn size_columns(&self, ctx: &Context, table: usize, room: f32) -> Arc<[f32]> {
        let rows = self.document.table(table).blocks.clone();
        let padding = 2.0 * self.cell_padding().x + 1.0;
        let mut needs = vec![(padding, padding); self.document.table(table).columns.len()];
        let spread = rows.clone().step_by(rows.len().div_ceil(SAMPLED_ROWS).max(1));
        for row in spread.chain(rows.last()) {
            for (columns, cell, _) in self.cells(ctx, row, table) {
                let text = self.set_text(ctx, cell, f32::INFINITY);
                // Pictures can shrink.
                let longest = if text.insets().next().is_some() { READABLE_EMS } else { LONGEST_WORD_EMS };
                let word = text.min_width.min(self.typography.em(longest));
                let narrowest = word.max((text.size.x / 4.0).min(self.typography.em(READABLE_EMS)));
                let count = columns.len() as f32;
                for (least, most) in &mut needs[columns] {
                    *least = least.max(narrowest / count + padding);
                    *most = most.max(text.size.x / count + padding);
                }
            }
        }
        let (least, most) = needs.iter().fold((0.0, 0.0), |sum, need| (sum.0 + need.0, sum.1 + need.1));
        if least > room && matches!(self.typography.medium, Medium::Print { .. }) {
            return needs.iter().map(|need| need.0 * room / least).collect();
        } else if most <= room {
            return needs.iter().map(|need| need.1 * room / most).collect();
        }
        // The root favours short columns, which read worse when they wrap.
        let mut spare = (room - least).max(0.0);
        let mut appetite = needs.iter().map(hunger).sum::<f32>();
        let mut order: Vec<_> = (0..needs.len()).collect();
        order.sort_by(|&one, &other| hunger(&needs[one]).total_cmp(&hunger(&needs[other])));
        for index in order {
            let need = needs[index];
            let share = hunger(&needs[index]);
            let given = (spare * share / appetite.max(0.01)).min(need.1 - need.0).max(0.0);
            (spare, appetite, needs[index].0) = (spare - given, appetite - share, need.0 + given);
        }
        needs.iter().map(|need| need.0).collect()
    }
}

fn hunger((least, most): &(f32, f32)) -> f32 {
    (most - least).max(0.0).sqrt()
}
