//! Tables: cells wrap, and only a table that is still too wide scrolls.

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
        let (document, padding) = (self.document.clone(), self.cell_padding());
        let room = self.typography.width - layout.indent;
        let widths = match self.column_widths.get(&table) {
            Some(widths) => widths.clone(),
            None => self.size_columns(ctx, table, room),
        };
        let (mut x, mut tallest) = (layout.indent, 0.0f32);
        for ((cell, figures), width) in self.cells(ctx, index, table).zip(widths.iter()) {
            layout.figures.extend(figures);
            let text = self.set_text(ctx, cell, width - 2.0 * padding.x);
            tallest = tallest.max(text.size.y);
            layout.texts.push((vec2(x, layout.gap) + padding, text));
            x += width;
        }
        layout.height += tallest + 2.0 * padding.y;
        layout.excess = widths.iter().sum::<f32>() - room;
        layout.group = Some(document.table(table).blocks.start);
        self.column_widths.insert(table, widths);
    }

    fn cell_padding(&self) -> Vec2 {
        vec2(self.typography.em(0.65), self.typography.em(0.42))
    }

    fn cells(&self, ctx: &Context, index: usize, table: usize) -> impl Iterator<Item = (Paragraph<'_>, Vec<Figure>)> {
        let (block, table) = (&self.document.blocks()[index], self.document.table(table));
        let mut look = self.base_look(block);
        if index == table.blocks.start && table.has_header {
            look.face.weight = 620.0;
        }
        self.document.cells(block).zip(&table.columns).map(move |(range, alignment)| {
            let align = match alignment {
                Alignment::None => None,
                Alignment::Left => Some(Align::Min),
                Alignment::Center => Some(Align::Center),
                Alignment::Right => Some(Align::Max),
            };
            let (paragraph, figures) = self.prose(ctx, block, range, look);
            (Paragraph { align, ..paragraph }, figures)
        })
    }

    /// Each column gets what it needs at least, and a share of the rest by how much more it could use.
    fn size_columns(&self, ctx: &Context, table: usize, room: f32) -> Arc<[f32]> {
        let (rows, padding) = (self.document.table(table).blocks.clone(), 2.0 * self.cell_padding().x + 1.0);
        let mut needs = vec![(padding, padding); self.document.table(table).columns.len()];
        let spread = rows.clone().step_by(rows.len().div_ceil(SAMPLED_ROWS).max(1));
        for row in spread.chain(rows.last()) {
            for ((cell, _), (least, most)) in self.cells(ctx, row, table).zip(&mut needs) {
                let text = self.set_text(ctx, cell, f32::INFINITY);
                // Pictures can shrink.
                let longest = if text.insets().next().is_some() { READABLE_EMS } else { LONGEST_WORD_EMS };
                let word = text.min_width.min(self.typography.em(longest));
                *least = least.max(word.max((text.size.x / 4.0).min(self.typography.em(READABLE_EMS))) + padding);
                *most = most.max(text.size.x + padding);
            }
        }
        let (least, most) = needs.iter().fold((0.0, 0.0), |sum, need| (sum.0 + need.0, sum.1 + need.1));
        if least > room && matches!(self.typography.medium, Medium::Print { .. }) {
            return needs.iter().map(|need| need.0 * room / least).collect();
        } else if most <= room {
            return needs.iter().map(|need| need.1 * room / most).collect();
        }
        // The root favours short columns, which read worse when they wrap.
        let (mut spare, mut appetite) = ((room - least).max(0.0), needs.iter().map(hunger).sum::<f32>());
        let mut order: Vec<_> = (0..needs.len()).collect();
        order.sort_by(|&one, &other| hunger(&needs[one]).total_cmp(&hunger(&needs[other])));
        for index in order {
            let (need, share) = (needs[index], hunger(&needs[index]));
            let given = (spare * share / appetite.max(0.01)).min(need.1 - need.0).max(0.0);
            (spare, appetite, needs[index].0) = (spare - given, appetite - share, need.0 + given);
        }
        needs.iter().map(|need| need.0).collect()
    }
}

fn hunger((least, most): &(f32, f32)) -> f32 {
    (most - least).max(0.0).sqrt()
}
