//! The scrolling page. It holds its place as a block and a distance into it, and lays out only what is near the view.

mod estimate;
mod glide;
pub mod scrollbar;

use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, Context, Id, Rect, Ui, accesskit, pos2};
use mindle_document::{Changes, Document};

use self::estimate::Estimates;
pub use self::glide::Glide;
use crate::flow::{Flow, Paper, Sheet, Typography};
use crate::links::Base;

const TOP_MARGIN: f32 = 44.0;
/// Above a heading that a link has led to.
const HEADING_MARGIN: f32 = 28.0;
const BOTTOM_MARGIN: f32 = 140.0;
/// Blocks this far above the view are placed too, as their notes' cards may hang into it.
const OVERSCAN: f32 = 500.0;
const DESCRIBED_BLOCKS: usize = 300;

/// Where the page should be, once it is known where things are.
#[derive(Clone)]
enum Goal {
    /// The line with this offset, this far below the top of the view.
    Pin(usize, f32),
    Reveal(Range<usize>),
    /// The block with this offset, at the top.
    Top(usize),
    Fraction(f32),
    /// That many of its own points down a PDF's page, this far below the top of the view.
    OnPaper(usize, f32, f32),
}

pub struct Page {
    pub flow: Flow,
    pub sheet: Sheet,
    /// The removed text that is in view, in the earlier document's offsets.
    pub removed: Sheet,
    pub viewport: Rect,
    block: usize,
    /// How far the top of `block` is above the top of the view.
    into: f32,
    goal: Option<Goal>,
    glide: Glide,
    estimates: Estimates,
}

impl Page {
    pub fn new(document: Arc<Document>, base: Base, typography: Typography) -> Self {
        let flow = Flow::new(document, base, typography);
        let sheet = Sheet::default();
        let estimates = Estimates::default();
        let removed = Sheet::default();
        Self {
            flow,
            sheet,
            removed,
            viewport: Rect::NOTHING,
            block: 0,
            into: -TOP_MARGIN,
            goal: None,
            glide: Glide::default(),
            estimates,
        }
    }

    /// Takes another text, keeping the line at the top of the view where it is.
    pub fn replace(&mut self, document: Arc<Document>, base: Base, carry: impl Fn(usize) -> usize) {
        self.goal = match self.goal.take().or_else(|| self.place().map(|(offset, y)| Goal::Pin(offset, y))) {
            Some(Goal::Pin(offset, y)) => Some(Goal::Pin(carry(offset), y)),
            Some(Goal::Reveal(range)) => Some(Goal::Reveal(carry(range.start)..carry(range.end))),
            Some(Goal::Top(offset)) => Some(Goal::Top(carry(offset))),
            other => other,
        };
        let flow = Flow::new(document, base, self.flow.typography);
        let old = std::mem::replace(&mut self.flow, flow);
        if Arc::ptr_eq(&old.document, &self.flow.document) {
            self.flow.papers = old.papers;
        }
        for start in &old.opened {
            self.flow.open_hidden(carry(*start));
        }
        for summary in &old.toggled {
            self.flow.toggle_fold(self.flow.document.block_at(carry(old.document.blocks()[*summary].text.start)));
        }
        (self.sheet, self.removed, self.estimates, self.block) = Default::default();
    }

    /// The first line in view and its distance from the top, or `None` at the top of the document.
    pub fn place(&self) -> Option<(usize, f32)> {
        if let Some(Goal::Pin(offset, y)) = self.goal {
            return Some((offset, y));
        } else if self.block == 0 && self.into <= 0.0 {
            return None;
        }
        let placed = self.sheet.blocks.iter().find(|placed| placed.rect.bottom() > self.viewport.top())?;
        let (corner, text) = &placed.layout.texts[0];
        let text_top = placed.rect.top() + corner.y - self.viewport.top();
        let line = text.line_at(-text_top);
        Some((line.range.start, text_top + line.top))
    }

    /// The PDF's pages that are in or just above the view.
    pub fn papers(&self) -> impl Iterator<Item = Paper> {
        self.sheet.blocks.iter().filter_map(|placed| self.flow.paper(placed))
    }

    /// The PDF's page at the top of the view, and how many of its points are above that.
    pub fn place_on_paper(&self) -> Option<(usize, f32)> {
        let paper = self.papers().find(|paper| paper.rect.bottom() > self.viewport.top())?;
        Some((paper.page, (self.viewport.top() - paper.rect.top()) / paper.scale))
    }

    pub fn return_to_paper(&mut self, (page, top): (usize, f32)) {
        self.goal = Some(Goal::OnPaper(page, top, 0.0));
    }

    pub fn go_to_paper(&mut self, page: usize, top: f32) {
        // Right above a page stands the number of the one before it.
        self.goal = Some(Goal::OnPaper(page, top, if top < HEADING_MARGIN { 6.0 } else { HEADING_MARGIN }));
    }

    pub fn scroll_by(&mut self, distance: f32) {
        self.into += distance;
    }

    pub fn glide_by(&mut self, distance: f32) {
        self.glide.add(distance);
    }

    pub fn go_to_fraction(&mut self, fraction: f32) {
        self.goal = Some(Goal::Fraction(fraction));
    }

    /// Goes back to what [`Page::place`] gave.
    pub fn return_to(&mut self, place: Option<(usize, f32)>) {
        self.goal = Some(place.map_or(Goal::Fraction(0.0), |(offset, y)| Goal::Pin(offset, y)));
    }

    pub fn go_to_block(&mut self, index: usize) {
        self.goal = self.flow.document.blocks().get(index).map(|block| Goal::Top(block.text.start));
    }

    /// Scrolls the wide listings and tables that are in view.
    pub fn scroll_sideways(&mut self, distance: f32) {
        for group in self.sheet.blocks.chunk_by(|one, other| one.layout.group == other.layout.group) {
            self.flow.shift(&group[0].layout, distance);
        }
    }

    /// Brings a passage into view, unless it is there already.
    pub fn reveal(&mut self, range: Range<usize>) {
        self.goal = Some(Goal::Reveal(range));
    }

    pub fn arrange(&mut self, ctx: &Context, viewport: Rect, typography: Typography, changes: Option<&Arc<Changes>>) {
        if typography != self.flow.typography {
            self.flow.typography = typography;
            let estimates = std::mem::take(&mut self.estimates);
            self.replace(self.flow.document.clone(), self.flow.base.clone(), |offset| offset);
            self.estimates = estimates.outdated(ctx);
        }
        self.flow.set_changes(changes);
        self.viewport = viewport;
        self.flow.catch_up(ctx);
        if let Some(Goal::Reveal(Range { start: offset, .. }) | Goal::Top(offset)) = self.goal {
            self.flow.unfold(self.flow.document.block_at(offset));
            self.flow.open_hidden(offset);
        }
        if std::mem::take(&mut self.flow.has_folded) {
            self.estimates = Estimates::default();
            self.block = self.flow.shown(self.block);
        }
        self.estimates.update(ctx, &self.flow);
        if self.flow.block_count() == 0 {
            self.goal = None;
            return;
        }
        self.into += self.glide.advance(ctx);
        self.fill(ctx);
        if let Some(goal) = self.goal.take() {
            self.pursue(ctx, goal);
            self.fill(ctx);
        }
        self.removed = self.flow.removed_on(&self.sheet);
        self.flow.forget_far_from(self.block);
        self.flow.keep_papers(self.block..=self.sheet.blocks.last().map_or(self.block, |last| last.index));
    }

    fn pursue(&mut self, ctx: &Context, goal: Goal) {
        match goal {
            Goal::Pin(offset, y) => {
                self.block = self.block_of(offset);
                self.into = self.flow.layout(ctx, self.block).y_of(offset) - y;
                self.glide = Glide::default();
            }
            Goal::Top(offset) => self.pursue(ctx, Goal::Pin(offset, HEADING_MARGIN)),
            Goal::OnPaper(page, top, y) => {
                let Some(size) = self.flow.base.pdf.as_ref().and_then(|pdf| Some(pdf.pages().get(page)?.size)) else {
                    return;
                };
                self.block = page;
                self.into = self.flow.layout(ctx, page).gap + top.min(size[1]) * self.flow.scale_of(size) - y;
                self.glide = Glide::default();
            }
            Goal::Reveal(range) => {
                let comfortable = self.viewport.top() + 8.0..=self.viewport.bottom() - 90.0;
                if !self.exact_y_of(range.start).is_some_and(|y| comfortable.contains(&y)) {
                    self.pursue(ctx, Goal::Pin(range.start, (self.viewport.height() * 0.3).round()));
                    self.fill(ctx);
                }
                if let Some(placed) = self.sheet.find(self.flow.document.block_at(range.start)) {
                    self.flow.reveal_sideways(placed, &range);
                }
            }
            Goal::Fraction(fraction) => {
                let (block, share) = match fraction {
                    1.0.. => (self.flow.block_count() - 1, 1.0),
                    _ => self.estimates.block_at(fraction * (self.estimates.total() - self.viewport.height()).max(0.0)),
                };
                let block = self.flow.shown(block);
                let into = if fraction <= 0.0 { -TOP_MARGIN } else { share * self.flow.layout(ctx, block).height };
                self.block = block;
                self.into = into;
                self.glide = Glide::default();
            }
        }
    }

    /// Settles the place within the document's ends, and places the blocks around it.
    fn fill(&mut self, ctx: &Context) {
        self.settle(ctx);
        let wanted = self.viewport.height() - BOTTOM_MARGIN;
        let mut index = self.block;
        let mut bottom = -self.into;
        while index < self.flow.block_count() && bottom < wanted {
            bottom += self.flow.layout(ctx, index).height;
            index = self.flow.after(index);
        }
        if bottom < wanted {
            self.into -= wanted - bottom;
            self.settle(ctx);
        }

        let mut index = self.block;
        let mut y = self.viewport.top() - self.into;
        y = (y * ctx.pixels_per_point()).round() / ctx.pixels_per_point();
        while index > 0 && y > self.viewport.top() - OVERSCAN {
            index = self.flow.before(index);
            y -= self.flow.layout(ctx, index).height;
        }
        let left = (self.viewport.center().x - self.flow.typography.width / 2.0).round();
        self.sheet.blocks.clear();
        while index < self.flow.block_count() && y < self.viewport.bottom() {
            let layout = self.flow.layout(ctx, index);
            let placed = self.flow.place(index, layout, pos2(left, y));
            index = self.flow.after(index);
            y = placed.rect.bottom();
            self.sheet.blocks.push(placed);
        }
    }

    /// Makes `block` the one at the top of the view.
    fn settle(&mut self, ctx: &Context) {
        while self.into < 0.0 && self.block > 0 {
            self.block = self.flow.before(self.block);
            self.into += self.flow.layout(ctx, self.block).height;
        }
        self.into = self.into.max(-TOP_MARGIN);
        while self.flow.after(self.block) < self.flow.block_count()
            && self.into >= self.flow.layout(ctx, self.block).height
        {
            self.into -= self.flow.layout(ctx, self.block).height;
            self.block = self.flow.after(self.block);
        }
    }

    fn block_of(&self, offset: usize) -> usize {
        self.flow.shown(self.flow.document.block_at(offset))
    }

    fn exact_y_of(&self, offset: usize) -> Option<f32> {
        let placed = self.sheet.find(self.block_of(offset))?;
        Some(placed.rect.top() + placed.layout.y_of(offset))
    }

    /// The top of the line with `offset` on screen; an estimate if it is far from the view.
    pub fn y_of(&self, offset: usize) -> f32 {
        self.exact_y_of(offset).unwrap_or_else(|| {
            let index = self.flow.document.block_at(offset);
            match (self.sheet.blocks.first(), self.sheet.blocks.last()) {
                (Some(first), _) if index < first.index => {
                    first.rect.top() - (self.estimates.top(first.index) - self.estimates.top(index))
                }
                (_, Some(last)) => last.rect.bottom() + self.estimates.top(index) - self.estimates.top(last.index + 1),
                _ => self.viewport.top() + TOP_MARGIN,
            }
        })
    }

    /// Puts the blocks above or below the view in the accessibility tree, as far as a reader can get
    /// before it asks for one of them to be scrolled to.
    pub fn describe_unseen(&mut self, ui: &Ui, id: Id, is_above: bool) {
        let mut seen =
            self.sheet.blocks.iter().filter(|placed| ui.is_rect_visible(placed.rect)).map(|placed| placed.index);
        let edge = if is_above { seen.next() } else { seen.next_back() };
        let Some(edge) = edge.filter(|_| ui.accesskit_node_builder(id, |_| ()).is_some()) else { return };
        let blocks = if is_above {
            edge.saturating_sub(DESCRIBED_BLOCKS)..edge
        } else {
            edge + 1..self.flow.block_count().min(edge + DESCRIBED_BLOCKS)
        };
        for index in blocks.filter(|&index| self.flow.shown(index) == index).collect::<Vec<_>>() {
            let top = self.y_of(self.flow.document.blocks()[index].text.start);
            let node =
                self.flow.describe(ui, id, index, Rect::from_x_y_ranges(self.viewport.x_range(), top..=top + 1.0));
            ui.accesskit_node_builder(node, |node| node.add_action(accesskit::Action::ScrollIntoView));
            if ui.input(|input| input.has_accesskit_action_request(node, accesskit::Action::ScrollIntoView)) {
                self.go_to_block(index);
                ui.request_repaint();
            }
        }
    }

    /// `ticks` are offsets to point out along the bar.
    pub fn show_scrollbar(&mut self, ui: &Ui, ticks: impl Iterator<Item = (usize, Color32)>) {
        let estimate_at = |y: f32| {
            let placed =
                self.sheet.blocks.iter().find(|placed| y < placed.rect.bottom()).or(self.sheet.blocks.last())?;
            let share = ((y - placed.rect.top()) / placed.rect.height().max(1.0)).clamp(0.0, 1.0);
            Some(egui::lerp(self.estimates.top(placed.index)..=self.estimates.top(placed.index + 1), share))
        };
        let (Some(above), Some(end)) = (estimate_at(self.viewport.top()), estimate_at(self.viewport.bottom())) else {
            return;
        };
        let total = self.estimates.total();
        if above + total - end > 0.5 {
            let ticks = ticks.map(|(offset, color)| (self.estimates.top_at(offset) / total, color));
            let fraction = above / (above + total - end);
            let share = self.viewport.height() / total;
            if let Some(fraction) = scrollbar::show(ui, self.viewport, fraction, share, ticks) {
                self.go_to_fraction(fraction);
                ui.ctx().request_repaint();
            }
        }
    }
}
