//! The text of one file: a page as it is read, or rows of changed source. Its units are blocks or rows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use egui::{Context, Id, Rect, Ui, pos2, vec2};
use mindle_document::{Changes, Document, Form, LineChanges, Pair, Passage, Side};
use mindle_library::{Comparison, Grain};
use mindle_review::Status;
use mindle_survey::Told;
use mindle_typeset::code::{CodeChanges, CodeOptions, MovedEdit, Runs};
use mindle_typeset::flow::{Flow, Mark, Paper, Sheet};
use mindle_typeset::links::Base;
use mindle_typeset::look::Theme;
use mindle_typeset::page::Estimates;

use super::style::Style;

/// All that decides what a body is made of.
#[derive(Clone)]
pub struct Shape {
    /// As they are in the file.
    pub texts: Pair<Arc<Document>>,
    /// `None` if none are marked.
    pub changes: Option<Arc<Changes>>,
    /// All of it is new, or gone.
    pub is_whole: bool,
    /// The text whose units it has.
    pub side: Side,
    /// `None` for a flow.
    rows: Option<CodeOptions>,
    /// For the rows of a text whose changes are marked.
    runs: Option<Runs>,
}

pub struct Body {
    pub shape: Shape,
    pub kind: Kind,
    /// What is on screen of each text.
    pub sheets: Pair<Sheet>,
}

pub enum Kind {
    Flow(Box<Flow>, Estimates),
    Rows(Box<CodeChanges>),
}

impl Shape {
    pub fn of(comparison: &Comparison, status: &Status, is_narrowed: bool, shows_source: bool, style: &Style) -> Self {
        let side = if *status == Status::Deleted { Side::Before } else { Side::After };
        let is_whole = side == Side::Before || (matches!(status, Status::Added | Status::Unknown) && !is_narrowed);
        let changes = comparison.changes.clone().filter(|_| !style.hides_changes);
        let own = &comparison.texts[side];
        let has_rows = match own.form() {
            Form::Markdown => shows_source || (own.blocks().is_empty() && changes.is_some() && !style.is_alone),
            Form::Code { .. } => changes.is_some(),
            Form::Pages => false,
        };
        let is_unknown = is_whole && *status == Status::Unknown;
        let runs = changes
            .as_ref()
            .filter(|_| has_rows && !is_unknown)
            .map(|changes| runs_of(changes, comparison.told(), style));
        // What has only moved into a new file, or out of a deleted one, is folded like any other move.
        let is_whole = is_whole && runs.as_ref().is_none_or(|runs| runs.moved.is_empty());
        let has_two_sides = comparison.texts.iter().all(|text| !text.source().is_empty());
        let is_side_by_side = style.options.is_side_by_side && has_two_sides && !is_whole && changes.is_some();
        let rows = has_rows.then_some(CodeOptions { is_side_by_side, ..style.options });
        Self { texts: comparison.texts.clone(), changes, is_whole, side, rows, runs }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.has_flow_like(other)
            && self.changes.as_ref().map(Arc::as_ptr) == other.changes.as_ref().map(Arc::as_ptr)
            && self.runs == other.runs
    }

    fn has_flow_like(&self, other: &Self) -> bool {
        (self.rows, self.is_whole, self.side) == (other.rows, other.is_whole, other.side)
            && Arc::ptr_eq(&self.texts[self.side], &other.texts[other.side])
    }

    pub fn grain(&self) -> Grain {
        match self.rows {
            None => Grain::Words,
            Some(options) if options.ignores_space => Grain::LinesIgnoringSpace,
            Some(_) => Grain::Lines,
        }
    }
}

impl Body {
    /// `base` is where its pictures are.
    pub fn new(shape: Shape, base: Base, style: &Style) -> Self {
        let own = &shape.texts[shape.side];
        let kind = match shape.rows {
            None => Kind::Flow(Box::new(Flow::new(own.clone(), base, style.flow(own.form()))), Estimates::default()),
            Some(options) => {
                // With nothing known of what the file held, none of its lines is marked as new.
                let unmarked = || Runs {
                    lines: Arc::new(LineChanges::new(own.source(), own.source(), false)),
                    moved: BTreeMap::new(),
                };
                let texts = if shape.runs.is_some() { shape.texts.as_ref() } else { Pair::new(own, own) };
                Kind::Rows(Box::new(CodeChanges::new(
                    texts,
                    shape.runs.clone().unwrap_or_else(unmarked),
                    options,
                    style.code,
                )))
            }
        };
        let mut body = Self { shape, kind, sheets: Pair::default() };
        body.mark_changes();
        body
    }

    /// Takes another shape, and what the reader had opened along. `carry` leads from its own text's offsets to the new one's.
    pub fn reshape(&mut self, shape: Shape, base: Base, style: &Style, carry: impl Fn(usize) -> usize) {
        if self.shape.has_flow_like(&shape)
            && self
                .flow()
                .is_some_and(|flow| flow.base.folder == base.folder && flow.base.stored_images == base.stored_images)
        {
            self.shape = shape;
            self.sheets.before = Sheet::default();
        } else if let (Kind::Flow(old, _), Some(flow)) =
            (std::mem::replace(self, Self::new(shape, base, style)).kind, self.flow_mut())
        {
            flow.set_changes(None);
            flow.toggled.clear();
            flow.take_over(*old, carry);
        }
        self.mark_changes();
    }

    fn mark_changes(&mut self) {
        if let Kind::Flow(flow, _) = &mut self.kind {
            flow.set_changes(self.shape.changes.as_ref().filter(|_| !self.shape.is_whole));
        }
    }

    pub fn flow(&self) -> Option<&Flow> {
        if let Kind::Flow(flow, _) = &self.kind { Some(flow) } else { None }
    }

    pub fn flow_mut(&mut self) -> Option<&mut Flow> {
        if let Kind::Flow(flow, _) = &mut self.kind { Some(flow) } else { None }
    }

    /// Those of the text whose units it has.
    pub fn sheet(&self) -> &Sheet {
        &self.sheets[self.shape.side]
    }

    pub fn width(&self) -> f32 {
        match &self.kind {
            Kind::Flow(flow, _) => flow.typography.width,
            Kind::Rows(code) => code.typography.width,
        }
    }

    /// To be called in each frame before any height is asked for.
    pub fn catch_up(&mut self, ctx: &Context, style: &Style) {
        match &mut self.kind {
            Kind::Flow(flow, estimates) => {
                let typography = style.flow(flow.document.form());
                if typography != flow.typography {
                    flow.set_typography(typography);
                    *estimates = std::mem::take(estimates).outdated(ctx);
                }
                if std::mem::take(&mut flow.has_folded) {
                    *estimates = Estimates::default();
                }
                flow.catch_up(ctx);
                estimates.update(ctx, flow);
            }
            Kind::Rows(code) => code.catch_up(style.code),
        }
    }

    pub fn unit_count(&self) -> usize {
        match &self.kind {
            Kind::Flow(flow, _) => flow.block_count(),
            Kind::Rows(code) => code.rows.count(),
        }
    }

    /// The unit itself, or the summary of the document's own that it is folded under.
    pub fn in_sight(&self, unit: usize) -> usize {
        self.flow().map_or(unit, |flow| flow.shown(unit))
    }

    /// The next that is in sight.
    pub fn after(&self, unit: usize) -> usize {
        self.flow().map_or(unit + 1, |flow| flow.after(unit))
    }

    pub fn height(&mut self, ctx: &Context, unit: usize) -> f32 {
        match &mut self.kind {
            Kind::Flow(flow, _) => flow.layout(ctx, unit).height,
            Kind::Rows(code) => code.height(ctx, unit),
        }
    }

    /// From the top of a unit to that of the line with an offset of the text as it is shown.
    pub fn depth_of(&mut self, ctx: &Context, unit: usize, side: Side, offset: usize) -> f32 {
        match &mut self.kind {
            Kind::Flow(flow, _) if side == self.shape.side => flow.layout(ctx, unit).y_of(offset),
            Kind::Flow(..) => 0.0,
            Kind::Rows(code) => code.layout(ctx, unit)[side].as_ref().map_or(0.0, |layout| layout.y_of(offset)),
        }
    }

    /// From the top of a PDF's page to a height in its own points.
    pub fn depth_on_paper(&mut self, ctx: &Context, page: usize, top: f32) -> Option<f32> {
        let flow = self.flow_mut()?;
        let size = flow.base.pdf.as_ref()?.pages().get(page)?.size;
        Some(flow.layout(ctx, page).gap + top.min(size[1]) * flow.scale_of(size))
    }

    /// Scrolls the wide listings and tables that are in view.
    pub fn scroll_sideways(&mut self, distance: f32) {
        let Kind::Flow(flow, _) = &mut self.kind else { return };
        for group in self.sheets[self.shape.side].blocks.chunk_by(|one, other| one.layout.group == other.layout.group) {
            flow.shift(&group[0].layout, distance);
        }
    }

    /// Scrolls the wide listing or table that has a range of its own text.
    pub fn reveal_sideways(&mut self, range: &Range<usize>) {
        if let Kind::Flow(flow, _) = &mut self.kind
            && let Some(placed) = self.sheets[self.shape.side].find(flow.document.block_at(range.start))
        {
            flow.reveal_sideways(placed, range);
        }
    }

    /// Of all the units above one, roughly.
    pub fn estimated_top(&self, unit: usize) -> f32 {
        match &self.kind {
            Kind::Flow(_, estimates) => estimates.top(unit),
            Kind::Rows(code) => unit as f32 * code.line_height(),
        }
    }

    /// The unit at an estimated height, and how far into it that is, from 0 to 1.
    pub fn estimated_unit(&self, y: f32) -> (usize, f32) {
        match &self.kind {
            Kind::Flow(_, estimates) => estimates.block_at(y),
            Kind::Rows(code) => {
                (((y / code.line_height()) as usize).min(self.unit_count() - 1), (y / code.line_height()).fract())
            }
        }
    }

    /// As it is shown. Its offsets are the file's, unless that is Markdown shown as source.
    pub fn document(&self, side: Side) -> &Arc<Document> {
        match &self.kind {
            Kind::Flow(..) => &self.shape.texts[side],
            Kind::Rows(code) => &code.documents[side],
        }
    }

    /// From a range of the file's reading text, to one of the text as it is shown.
    pub fn as_shown(&self, side: Side, range: Range<usize>) -> Range<usize> {
        translate(&self.shape.texts[side], self.document(side), range)
    }

    pub fn as_in_file(&self, side: Side, range: Range<usize>) -> Range<usize> {
        translate(self.document(side), &self.shape.texts[side], range)
    }

    /// The units that hold a range of a text as it is shown.
    pub fn units_of(&self, side: Side, range: &Range<usize>) -> Range<usize> {
        let last = range.end.saturating_sub(1).max(range.start);
        let [first, last] = [self.unit_at(side, range.start), self.unit_at(side, last)];
        first.min(last)..(first.max(last) + 1).min(self.unit_count())
    }

    pub fn unit_at(&self, side: Side, offset: usize) -> usize {
        match (&self.kind, &self.shape.changes) {
            (Kind::Rows(code), _) => code.rows.at(side, offset),
            (Kind::Flow(flow, _), _) if side == self.shape.side => flow.document.block_at(offset),
            (Kind::Flow(flow, _), Some(changes)) if !self.shape.is_whole => {
                let hunk = changes
                    .hunks()
                    .iter()
                    .filter(|hunk| hunk.earlier.start <= offset)
                    .max_by_key(|hunk| hunk.earlier.start);
                flow.document.block_at(hunk.map_or(0, |hunk| hunk.reading.start))
            }
            (Kind::Flow(..), _) => 0,
        }
    }

    /// Where a unit starts in the file's own reading text, or the end of that.
    pub fn start_of(&self, unit: usize) -> usize {
        let side = self.shape.side;
        let own = &self.shape.texts[side];
        match &self.kind {
            Kind::Flow(..) => own.blocks().get(unit).map_or(own.reading().len(), |block| block.text.start),
            Kind::Rows(code) => {
                let line = code.rows.lines_above(side, unit) + 1;
                own.reading_range(&Passage::source(own.lines(line, line))).start
            }
        }
    }

    /// The top of the line with an offset of the text as it is shown. It is an estimate if that is not on screen.
    pub fn y_of(&self, side: Side, offset: usize) -> Option<f32> {
        let unit = self.in_sight(self.unit_at(side, offset));
        if self.flow().is_some() && side != self.shape.side {
            let removed = self.sheets[side].rects(&(offset..offset + 1), egui::Rangef::EVERYTHING).next();
            return removed.map(|rect| rect.top()).or_else(|| self.y_of(self.shape.side, self.start_of(unit)));
        }
        if let Some(placed) = self.sheets[side].find(unit) {
            return Some(placed.rect.top() + placed.layout.y_of(offset));
        }
        let placed = || {
            self.sheets.iter().filter(|_| self.flow().is_none()).chain([self.sheet()]).flat_map(|sheet| &sheet.blocks)
        };
        let nearest = placed().min_by_key(|placed| placed.index.abs_diff(unit))?;
        Some(if unit <= nearest.index {
            nearest.rect.top() - (self.estimated_top(nearest.index) - self.estimated_top(unit))
        } else {
            nearest.rect.bottom() + self.estimated_top(unit) - self.estimated_top(nearest.index + 1)
        })
    }

    /// The first line of its own text below a height, as an offset of the file's, and its distance from there.
    pub fn first_line_below(&self, y: f32) -> Option<(usize, f32)> {
        let placed = self.sheet().blocks.iter().find(|placed| placed.rect.bottom() > y)?;
        let (corner, text) = &placed.layout.texts[0];
        let text_top = placed.rect.top() + corner.y - y;
        let line = text.line_at(-text_top);
        Some((self.as_in_file(self.shape.side, line.range.clone()).start, text_top + line.top))
    }

    /// The PDF's pages that are in or just above the view.
    pub fn papers(&self) -> impl Iterator<Item = Paper> {
        self.sheets.after.blocks.iter().filter_map(|placed| self.flow()?.paper(placed))
    }

    /// `units` are those near the view, each with its room.
    pub fn place(&mut self, ctx: &Context, style: &Style, units: impl Iterator<Item = (usize, Rect)>) {
        self.sheets = Pair::default();
        let side = self.shape.side;
        for (unit, rect) in units {
            let corner = pos2(style.left_of(rect.center().x, self.width()), rect.top());
            match &mut self.kind {
                Kind::Flow(flow, _) => {
                    let layout = flow.layout(ctx, unit);
                    self.sheets[side].blocks.push(flow.place(unit, layout, corner));
                }
                Kind::Rows(code) => {
                    let placed = code.place(ctx, unit, corner);
                    self.sheets.before.blocks.extend(placed.before);
                    self.sheets.after.blocks.extend(placed.after);
                }
            }
        }
        let Kind::Flow(flow, _) = &mut self.kind else { return };
        let blocks = &self.sheets[side].blocks;
        if let Some((first, last)) = blocks.first().zip(blocks.last()) {
            flow.forget_far_from(first.index);
            flow.keep_papers(first.index..=last.index);
        }
        if side == Side::After {
            self.sheets.before = flow.removed_on(&self.sheets.after);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, id: Id, marks: &Pair<Vec<Mark>>) {
        match &mut self.kind {
            Kind::Flow(flow, _) => {
                let side = self.shape.side;
                if side == Side::Before {
                    paint_as_deleted(ui, &self.sheets.before);
                }
                flow.show(ui, id, &self.sheets[side], &marks[side]);
                flow.show_removed(ui, id, &self.sheets.after, &self.sheets.before, &marks.before);
            }
            Kind::Rows(code) => {
                for side in Side::BOTH {
                    code.show(ui, id, side, &self.sheets[side], &marks[side]);
                }
            }
        }
    }
}

fn runs_of(changes: &Changes, told: &Told, style: &Style) -> Runs {
    let Some(lines) = told.lines.clone().filter(|_| !style.options.ignores_space) else {
        return Runs { lines: changes.lines(style.options.ignores_space).clone(), moved: BTreeMap::new() };
    };
    let mut moved = BTreeMap::new();
    for (run, own) in told.changes.iter().filter_map(|change| Some((change.index, change.moved()?))) {
        let edit = |index: usize| MovedEdit {
            place: own.edits[index].after.clone(),
            removed: own.sides_of(index)[0].to_owned(),
        };
        let has_arrived = !lines.runs[run].after.is_empty();
        moved.insert(run, (0..own.edits.len()).filter(|_| has_arrived).map(edit).collect());
    }
    moved.extend(told.left_within_file.iter().map(|&run| (run, Vec::new())));
    Runs { lines, moved }
}

/// Far below its header, a deleted document would look like one that stays.
fn paint_as_deleted(ui: &Ui, sheet: &Sheet) {
    let whole = sheet.blocks.iter().map(|placed| placed.rect).fold(Rect::NOTHING, Rect::union);
    ui.painter().rect_filled(whole.expand2(vec2(8.0, 4.0)), 4.0, Theme::of(ui).danger.gamma_multiply(0.09));
}

/// Between two readings of one source.
fn translate(from: &Arc<Document>, to: &Arc<Document>, range: Range<usize>) -> Range<usize> {
    if Arc::ptr_eq(from, to) {
        return range;
    }
    to.reading_range(&Passage::source(from.source_range(&Passage::reading(range))))
}
