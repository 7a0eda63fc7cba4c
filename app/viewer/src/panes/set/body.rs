//! The text of one file of a set: Markdown as it is read, or lines of source. Its units are blocks or rows.

use std::ops::Range;
use std::sync::Arc;

use egui::{Context, Id, Rect, Ui, pos2, vec2};
use mindle_document::{Changes, Document, Form, Passage};
use mindle_review::{Detail, Status};
use mindle_typeset::code::{AFTER, BEFORE, CodeChanges, CodeOptions};
use mindle_typeset::flow::{Flow, Mark, Sheet, Typography};
use mindle_typeset::links::Base;
use mindle_typeset::look::Theme;

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub prose: Typography,
    pub code: Typography,
    pub options: CodeOptions,
}

pub struct Body {
    pub changes: Arc<Changes>,
    /// All of it is new, or gone.
    pub is_whole: bool,
    /// The text whose units it has.
    pub side: usize,
    pub kind: Kind,
    /// What is on screen of each text.
    pub sheets: [Sheet; 2],
}

pub enum Kind {
    Prose(Box<Flow>),
    Code(Box<CodeChanges>),
}

impl Body {
    /// `base` is where its pictures are. Without one, Markdown is shown as source.
    pub fn new(status: &Status, detail: &Detail, base: Option<Base>, style: &Style) -> Option<Self> {
        let changes = detail.changes().cloned()?;
        let side = if *status == Status::Deleted { BEFORE } else { AFTER };
        let is_whole = side == BEFORE || (matches!(status, Status::Added | Status::Unknown) && !detail.is_narrowed);
        let own = if side == BEFORE { &changes.before } else { &changes.after };
        let kind = match base {
            Some(base) if *own.form() == Form::Markdown && !own.blocks().is_empty() => {
                let mut flow = Flow::new(own.clone(), base, style.prose);
                flow.set_changes(Some(&changes).filter(|_| !is_whole));
                Kind::Prose(Box::new(flow))
            }
            _ => {
                // Nothing is known of what such a file held, so none of its lines is marked as new.
                let before = if is_whole && *status == Status::Unknown { &changes.after } else { &changes.before };
                let options =
                    CodeOptions { is_side_by_side: style.options.is_side_by_side && !is_whole, ..style.options };
                Kind::Code(Box::new(CodeChanges::new([before, &changes.after], options, style.code)))
            }
        };
        Some(Self { changes, is_whole, side, kind, sheets: Default::default() })
    }

    /// To be called in each frame before any height is asked for. Returns whether other units are now in view.
    pub fn catch_up(&mut self, ctx: &Context, style: &Style) -> bool {
        match &mut self.kind {
            Kind::Prose(flow) => {
                flow.set_typography(style.prose);
                flow.catch_up(ctx);
                std::mem::take(&mut flow.has_folded)
            }
            Kind::Code(code) => {
                code.catch_up(style.code);
                false
            }
        }
    }

    pub fn unit_count(&self) -> usize {
        match &self.kind {
            Kind::Prose(flow) => flow.block_count(),
            Kind::Code(code) => code.rows.all.len(),
        }
    }

    pub fn height(&mut self, ctx: &Context, unit: usize) -> f32 {
        match &mut self.kind {
            Kind::Prose(flow) => flow.layout(ctx, unit).height,
            Kind::Code(code) => code.height(ctx, unit),
        }
    }

    /// As it is shown. Its offsets are the file's, unless that is Markdown shown as source.
    pub fn document(&self, side: usize) -> &Arc<Document> {
        match &self.kind {
            Kind::Prose(_) => self.in_file(side),
            Kind::Code(code) => &code.documents[side],
        }
    }

    pub fn in_file(&self, side: usize) -> &Arc<Document> {
        if side == BEFORE { &self.changes.before } else { &self.changes.after }
    }

    /// From a range of the file's reading text, to one of the text as it is shown.
    pub fn as_shown(&self, side: usize, range: Range<usize>) -> Range<usize> {
        translate(self.in_file(side), self.document(side), range)
    }

    pub fn as_in_file(&self, side: usize, range: Range<usize>) -> Range<usize> {
        translate(self.document(side), self.in_file(side), range)
    }

    /// The units that hold a range of a text as it is shown.
    pub fn units_of(&self, side: usize, range: &Range<usize>) -> Range<usize> {
        let last = range.end.saturating_sub(1).max(range.start);
        let [first, last] = [self.unit_at(side, range.start), self.unit_at(side, last)];
        first.min(last)..(first.max(last) + 1).min(self.unit_count())
    }

    fn unit_at(&self, side: usize, offset: usize) -> usize {
        match &self.kind {
            Kind::Code(code) => code.rows.at(side, offset),
            Kind::Prose(flow) if side == self.side => flow.document.block_at(offset),
            Kind::Prose(_) if self.is_whole => 0,
            Kind::Prose(flow) => {
                let hunk = self.changes.hunks().iter().rfind(|hunk| hunk.earlier.start <= offset);
                flow.document.block_at(hunk.map_or(0, |hunk| hunk.reading.start))
            }
        }
    }

    /// The line of the source, from 1, where a unit starts.
    pub fn line_of(&self, unit: usize) -> usize {
        match &self.kind {
            Kind::Prose(flow) => {
                let block = flow.document.blocks().get(unit).map_or(0..0, |block| block.text.clone());
                flow.document.line_of(flow.document.source_range(&Passage::reading(block)).start)
            }
            Kind::Code(code) => {
                let cell = code.rows.all.iter().skip(unit).find_map(|row| row.cells[self.side].as_ref());
                cell.map_or(code.lines.line_counts()[self.side], |cell| cell.line)
            }
        }
    }

    pub fn unit_of_line(&self, line: usize) -> usize {
        let document = self.document(self.side);
        self.unit_at(self.side, document.reading_range(&Passage::source(document.lines(line, line))).start)
    }

    /// `units` are those near the view, each with its room.
    pub fn place(&mut self, ctx: &Context, units: impl Iterator<Item = (usize, Rect)>) {
        self.sheets = Default::default();
        for (unit, rect) in units {
            match &mut self.kind {
                Kind::Prose(flow) => {
                    let corner = pos2((rect.center().x - flow.typography.width / 2.0).round(), rect.top());
                    let layout = flow.layout(ctx, unit);
                    self.sheets[self.side].blocks.push(flow.place(unit, layout, corner));
                }
                Kind::Code(code) => {
                    for (sheet, placed) in self.sheets.iter_mut().zip(code.place(ctx, unit, rect.min)) {
                        sheet.blocks.extend(placed);
                    }
                }
            }
        }
        if let Kind::Prose(flow) = &mut self.kind {
            flow.forget_far_from(self.sheets[self.side].blocks.first().map_or(0, |placed| placed.index));
            if self.side == AFTER {
                self.sheets[BEFORE] = flow.removed_on(&self.sheets[AFTER]);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, id: Id, marks: &[Vec<Mark>; 2]) {
        match &mut self.kind {
            Kind::Prose(flow) => {
                if self.side == BEFORE {
                    paint_as_deleted(ui, &self.sheets[BEFORE]);
                }
                flow.show(ui, id, &self.sheets[self.side], &marks[self.side]);
                flow.show_removed(ui, id, &self.sheets[AFTER], &self.sheets[BEFORE], &marks[BEFORE]);
            }
            Kind::Code(code) => {
                for side in [BEFORE, AFTER] {
                    code.show(ui, id, side, &self.sheets[side], &marks[side]);
                }
            }
        }
    }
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
