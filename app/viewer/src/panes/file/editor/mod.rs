//! Typing in the page. Some blocks or lines show their source where they stand, which is a draft until they are left.

mod conflicts;
mod field;

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{BlockKind, Document, Form, Passage, Side, SourceByte, with_line_ends_of, with_plain_line_ends};
use mindle_library::{DocumentEdit, Draft, FileView, Purpose, Typed};

pub use self::field::{Outcome, leave};
use super::body::Body;
use crate::cards::Drafts;
use crate::shared::Shared;
use crate::widgets::marks::cells_of;

/// The field lays out all its text.
const MAX_BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct SourceEditor {
    wants_keyboard: bool,
    /// The characters to select when it opens.
    selection: Option<Range<usize>>,
    /// The character that was clicked to open it, and when. Its marks have moved the words since.
    opened_at: Option<(usize, f64)>,
    /// Of the field and whatever is below it, when they were last drawn.
    height: Option<f32>,
    /// The characters that were selected then.
    caret: Option<Range<usize>>,
    /// What is being saved, and where it starts, if the typing is to go on in it afterwards.
    saved: Option<(String, Option<SourceByte>)>,
}

impl SourceEditor {
    pub fn take_keyboard(&mut self) {
        self.wants_keyboard = true;
    }

    /// Opens on `place`, which is of the later text as `body` shows it.
    ///
    /// Fails with the reason that the text cannot be edited.
    pub fn start(
        &mut self,
        (view, body): (&FileView, &Body),
        place: Range<usize>,
        drafts: &mut Drafts,
    ) -> Result<(), String> {
        if let Some(reason) = view.why_not_editable() {
            return Err(reason);
        }
        // One that was left from earlier, or was refused, comes first.
        if drafts.source_edit().is_some() {
            self.take_keyboard();
            return Ok(());
        }
        let (document, shown) = (&view.document, body.document(Side::After));
        let range = lines_around(body, &place);
        let original = range.as_ref().map_or(document.source(), |range| document.source_text(range));
        if original.len() > MAX_BYTES {
            let limit = MAX_BYTES >> 10;
            return Err(format!(
                "Up to {limit} KB can be edited at a time. Select the passage that you want to change."
            ));
        }
        let start = range.as_ref().map(|range| range.start);
        let in_cell = start.and_then(|start| Some(SourceByte(start.0 + in_empty_cell(shown, &place, original)?)));
        let ends = in_cell.map_or_else(|| source_ends(shown, &place), |at| [at; 2]);
        let [first, last] = ends.map(|end| characters_before(document, start, end));
        *self = Self { wants_keyboard: true, selection: Some(first..last), ..Self::default() };
        add_draft(document, range, drafts);
        Ok(())
    }

    /// Saves what has been typed. [`Self::go_on`] then opens it again.
    pub fn save(&mut self, view: &FileView, drafts: &mut Drafts, shared: &Shared) {
        if let Some(Draft { text, purpose: Purpose::Source { start, .. }, .. }) =
            drafts.source_edit().map(|own| &own.draft)
        {
            self.saved = Some((text.clone(), *start));
            leave(view, drafts, shared);
        }
    }

    /// Returns whether the save is still under way. Text that a merge has changed is not opened again.
    pub fn go_on(&mut self, view: &FileView, drafts: &mut Drafts) -> bool {
        let is_sending = drafts.iter().any(|entry| entry.is_sending);
        let Some((text, start)) = self.saved.take_if(|_| !is_sending) else { return self.saved.is_some() };
        let source = view.document.source();
        let near = |start: SourceByte| {
            let at = source.floor_char_boundary(start.0);
            let written = with_line_ends_of(source, &(at..at), &text);
            let found = source.match_indices(&written).map(|(own, _)| own).min_by_key(|own| own.abs_diff(at))?;
            Some(SourceByte(found).spanning(&written))
        };
        let range = start.and_then(near);
        if drafts.source_edit().is_none() && (range.is_some() || start.is_none()) {
            (self.wants_keyboard, self.selection) = (true, self.caret.take());
            add_draft(&view.document, range, drafts);
        }
        false
    }

    /// With the gap above its first unit. Until it has been drawn, it is as tall as what it stands for.
    pub fn height(&self, ctx: &egui::Context, body: &mut Body, units: Range<usize>) -> f32 {
        match self.height {
            Some(height) => gap_above(ctx, body, units.start) + height,
            None => units.take(50).map(|unit| body.height(ctx, unit)).sum(),
        }
    }
}

/// Of all the file, if there is no range.
fn add_draft(document: &Arc<Document>, range: Option<Range<SourceByte>>, drafts: &mut Drafts) {
    let original = range.as_ref().map_or(document.source(), |range| document.source_text(range));
    let (start, base) = (range.as_ref().map(|range| range.start), Some(document.clone()));
    let purpose = Purpose::Source { original: original.to_owned(), start, base, settlement: None };
    let id = drafts.add(Draft::new(purpose, with_plain_line_ends(original)));
    if let Some((entry, range)) = drafts.get_mut(id).zip(range) {
        entry.range = document.reading_range(&Passage::source(range));
    }
}

/// Where in the source of its row a caret is, if its cell has no letter to stay with.
fn in_empty_cell(shown: &Document, place: &Range<usize>, row: &str) -> Option<usize> {
    let block = shown.blocks().get(shown.block_at(place.start)).filter(|_| place.is_empty())?;
    let before =
        shown.reading().get(block.text.start..place.start).filter(|_| matches!(block.kind, BlockKind::Row(_)))?;
    cells_of(row).get(before.matches('\t').count()).filter(|cell| cell.start == cell.end).map(|cell| cell.start)
}

/// The units that the open edit stands in place of.
pub fn edited_units(view: &FileView, body: &Body, drafts: &Drafts) -> Option<Range<usize>> {
    let entry = drafts.source_edit().filter(|_| body.unit_count() > 0)?;
    let Purpose::Source { original, start, base, .. } = &entry.draft.purpose else { return None };
    let Some(start) = start else { return Some(0..body.unit_count()) };
    let range = match base.as_ref().is_some_and(|base| Arc::ptr_eq(base, &view.document)) {
        true => body.document(Side::After).reading_range(&Passage::source(start.spanning(original))),
        false => body.as_shown(Side::After, entry.range.clone()),
    };
    Some(body.units_of(Side::After, &range))
}

fn gap_above(ctx: &egui::Context, body: &mut Body, unit: usize) -> f32 {
    body.flow_mut().filter(|flow| unit < flow.block_count()).map_or(0.0, |flow| flow.layout(ctx, unit).gap)
}

/// The source of the whole units that hold a place. `None` for all of the file, with what the page does not show.
fn lines_around(body: &Body, place: &Range<usize>) -> Option<Range<SourceByte>> {
    let shown = body.document(Side::After);
    if body.unit_count() == 0
        || (!place.is_empty()
            && shown.trimmed(0..shown.reading().len()) == shown.trimmed(place.clone())
            && body.unit_count() > 1)
    {
        return None;
    } else if *shown.form() == Form::Markdown {
        return Some(shown.source_of_blocks(place));
    }
    let (units, blocks) = (body.units_of(Side::After, place), shown.blocks());
    let place = if body.flow().is_some() {
        blocks[units.start].text.start..blocks[units.end - 1].text.end
    } else {
        place.clone()
    };
    let [first, last] = source_ends(shown, &place);
    let last = if place.is_empty() { first } else { SourceByte(last.0 - 1) };
    let lines = shown.lines(shown.line_of(first), shown.line_of(last));
    Some(lines.start.spanning(shown.source_text(&lines).trim_end_matches(['\r', '\n'])))
}

/// A caret stays with the letter before it if it is at the end of a block, and otherwise with the one after.
fn source_ends(shown: &Document, place: &Range<usize>) -> [SourceByte; 2] {
    let of = |range| shown.source_range(&Passage::reading(range));
    if !place.is_empty() {
        return [of(place.clone()).start, of(place.clone()).end];
    }
    let (reading, at) = (shown.reading(), place.start);
    let is_at_end =
        shown.blocks().get(shown.block_at(at)).is_some_and(|block| block.text.end == at && !block.text.is_empty());
    [if is_at_end {
        of(reading.floor_char_boundary(at - 1)..at).end
    } else {
        of(at..reading.ceil_char_boundary(at + 1)).start
    }; 2]
}

/// Ticks the box of the task that starts with a block, or clears it.
pub fn toggle_task(view: &FileView, block: usize) -> Option<DocumentEdit> {
    let document = &view.document;
    let mark = document.task_mark(block)?;
    let number = document.line_of(mark);
    let start = document.lines(number, number).start;
    let original = document.source_text(&document.lines(number, number)).trim_end_matches(['\r', '\n']).to_owned();
    let mut text = original.clone();
    let at = mark.0 - start.0;
    text.replace_range(at..=at, if original[at..].starts_with(' ') { "x" } else { " " });
    Some(DocumentEdit::Replace(Typed {
        original,
        start: Some(start),
        text,
        base: Some(document.clone()),
        settlement: None,
    }))
}

/// In the field, whose text starts at `start` and has plain line ends.
fn characters_before(document: &Document, start: Option<SourceByte>, end: SourceByte) -> usize {
    let start = start.map_or(0, |start| start.0);
    with_plain_line_ends(&document.source()[start..document.source().floor_char_boundary(end.0).max(start)])
        .chars()
        .count()
}
