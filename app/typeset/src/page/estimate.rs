//! Rough heights of all blocks, from their length alone. Only the scrollbar and far-off cards use them.

use egui::Context;
use mindle_document::BlockKind;

use crate::flow::Flow;

/// The average width of a character of prose, in ems.
const CHARACTER_WIDTH: f32 = 0.47;
const MANY_BLOCKS: usize = 10_000;
const QUIET_SECONDS: f64 = 0.25;

#[derive(Default)]
pub struct Estimates {
    /// One for each block, and one for the end.
    tops: Vec<f32>,
    /// When to make them again.
    due: Option<f64>,
}

impl Estimates {
    /// Those of a long document serve on until the window has stopped changing.
    pub fn outdated(self, ctx: &Context) -> Self {
        let due = Some(ctx.input(|input| input.time) + QUIET_SECONDS);
        if self.tops.len() > MANY_BLOCKS { Self { due, ..self } } else { Self::default() }
    }

    pub fn update(&mut self, ctx: &Context, flow: &Flow) {
        match self.due.map(|due| due - ctx.input(|input| input.time)) {
            Some(left @ 0.0..) => return ctx.request_repaint_after_secs(left as f32),
            None if !self.tops.is_empty() => return,
            _ => *self = Self::default(),
        }
        let typography = &flow.typography;
        let blocks = flow.document.blocks();
        let mut top = 0.0f64;
        self.tops = vec![0.0];
        for (index, block) in blocks.iter().enumerate() {
            let wrapped =
                block.text.len() as f32 * typography.face(block.kind).size * CHARACTER_WIDTH / typography.width;
            let lines = match block.kind {
                BlockKind::Code(_) => flow.document.reading()[block.text.clone()].lines().count() as f32 + 1.0,
                BlockKind::Row(_) => (wrapped * 1.5).ceil().max(1.0) + 0.6,
                BlockKind::Page => {
                    let [width, height] = flow.base.pdf.as_ref().map_or([1.0; 2], |pdf| pdf.pages()[index].size);
                    typography.paper_width * (height / width).min(4.0) / typography.line_height(block.kind)
                }
                _ => wrapped.ceil().max(1.0),
            };
            let gap = index.checked_sub(1).map_or(0.0, |previous| typography.gap(&blocks[previous], block));
            if flow.shown(index) == index {
                top += f64::from(gap + lines * typography.line_height(block.kind));
            }
            self.tops.push(top as f32);
        }
    }

    pub fn top(&self, block: usize) -> f32 {
        self.tops.get(block).copied().unwrap_or(self.total())
    }

    pub fn total(&self) -> f32 {
        self.tops.last().copied().unwrap_or(0.0)
    }

    /// The block at a height, and how far into it that is, from 0 to 1.
    pub fn block_at(&self, y: f32) -> (usize, f32) {
        let block = self.tops.partition_point(|&top| top <= y).clamp(1, self.tops.len() - 1) - 1;
        (block, ((y - self.top(block)) / (self.top(block + 1) - self.top(block)).max(1.0)).clamp(0.0, 1.0))
    }
}
