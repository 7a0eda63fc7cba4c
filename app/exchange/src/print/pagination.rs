//! Where pages end: between lines, never under a heading, and leaving no line of a paragraph alone.

use std::sync::Arc;
use std::time::Duration;

use egui::{Context, Rangef, Rect};
use mindle_document::BlockKind;
use mindle_typeset::flow::{BlockLayout, Flow, Medium};
use mindle_typeset::media::Media;

use super::in_frame;

/// A frame keeps all the text that was laid out in it.
const BLOCKS_A_FRAME: usize = 200;
/// A heading is followed by at least this much on its page.
const UNDER_A_HEADING: f32 = 110.0;
/// Above a note, and between the messages of its thread.
const NOTE_GAP: f32 = 12.0;

/// As much of a block as is on one page.
pub struct Slice {
    pub flow: usize,
    pub block: usize,
    page: usize,
    /// Within the block.
    part: Rangef,
    /// On the page.
    top: f32,
}

impl Slice {
    pub fn heights(&self) -> Rangef {
        Rangef::new(self.top, self.top + self.part.span())
    }

    pub fn block_top(&self) -> f32 {
        self.top - self.part.min
    }
}

pub struct Pages {
    column: Rect,
    slices: Vec<Slice>,
    page: usize,
    y: f32,
}

impl Pages {
    pub fn of(ctx: &Context, flows: &mut [Flow], column: Rect) -> Self {
        let mut pages = Self { column, slices: Vec::new(), page: 0, y: column.top() };
        for (index, flow) in flows.iter_mut().enumerate() {
            match index {
                1 => pages.turn(),
                _ if pages.y > column.top() => {
                    pages.y += NOTE_GAP * if flow.typography.medium == Medium::Card { 0.5 } else { 2.0 }
                }
                _ => {}
            }
            for first in (0..flow.block_count()).step_by(BLOCKS_A_FRAME) {
                in_frame(ctx, |ctx| {
                    let blocks = first..flow.block_count().min(first + BLOCKS_A_FRAME);
                    // Asking for them all first lets their pictures be made side by side.
                    for block in blocks.clone() {
                        flow.layout(ctx, block);
                    }
                    for block in blocks {
                        let layout = finished_layout(ctx, flow, block);
                        pages.add(index, block, flow.document.blocks()[block].kind, &layout);
                    }
                });
            }
        }
        pages
    }

    pub fn len(&self) -> usize {
        self.slices.last().map_or(1, |last| last.page + 1)
    }

    pub fn slices(&self, page: usize) -> &[Slice] {
        let rest = &self.slices[self.slices.partition_point(|slice| slice.page < page)..];
        &rest[..rest.partition_point(|slice| slice.page == page)]
    }

    /// The page and the height at which a block of the document starts.
    pub fn start_of(&self, block: usize) -> (usize, f32) {
        let at = self.slices.partition_point(|slice| (slice.flow, slice.block) < (0, block));
        self.slices.get(at).map_or((0, 0.0), |slice| (slice.page, slice.top))
    }

    fn turn(&mut self) {
        if self.y > self.column.top() {
            self.page += 1;
            self.y = self.column.top();
        }
    }

    fn add(&mut self, flow: usize, block: usize, kind: BlockKind, layout: &BlockLayout) {
        let follower = if matches!(kind, BlockKind::Heading(_)) { UNDER_A_HEADING } else { 0.0 };
        let breaks = breaks(kind, layout, self.column);
        let mut from = 0.0f32;
        loop {
            let is_fresh = self.y == self.column.top();
            if is_fresh {
                from = from.max(layout.gap - layout.title_height);
            }
            let limit = from + self.column.bottom() - self.y;
            let to = match breaks.iter().rfind(|&&at| from < at && at <= limit) {
                _ if layout.height + follower <= limit => Some(layout.height),
                Some(&at) => Some(at),
                None => is_fresh.then_some(limit.min(layout.height)),
            };
            if let Some(to) = to {
                self.slices.push(Slice { flow, block, page: self.page, part: Rangef::new(from, to), top: self.y });
                self.y = self.y + to - from;
                from = to;
            }
            if from >= layout.height && to.is_some() {
                return;
            }
            self.turn();
        }
    }
}

/// The heights at which a block may be cut.
fn breaks(kind: BlockKind, layout: &BlockLayout, column: Rect) -> Vec<f32> {
    let is_kept_whole =
        matches!(kind, BlockKind::Heading(_) | BlockKind::Row(_)) && layout.height < column.height() / 2.0;
    let longest = layout.texts.iter().max_by_key(|(_, text)| text.lines.len()).filter(|_| !is_kept_whole);
    let Some((corner, text)) = longest else { return Vec::new() };
    // Pictures may part from each other anywhere.
    let together = if layout.figures.is_empty() { 2 } else { 1 };
    let lines = text.lines.get(together..text.lines.len() + 1 - together).unwrap_or_default();
    lines.iter().map(|line| corner.y + line.top).collect()
}

/// A block's layout once its pictures have their sizes and its code its colours.
pub fn finished_layout(ctx: &Context, flow: &mut Flow, block: usize) -> Arc<BlockLayout> {
    flow.forget_far_from(block);
    let _asked = flow.layout(ctx, block);
    while Media::of(ctx).is_busy() {
        std::thread::sleep(Duration::from_millis(1));
    }
    flow.catch_up(ctx);
    flow.layout(ctx, block)
}
