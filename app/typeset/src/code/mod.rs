//! Two versions of a source text, line by line: in one column, or side by side.

mod paint;
mod rows;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use egui::{Context, Pos2, Rect, vec2};
use mindle_document::{
    BlockKind, Decoded, Difference, Document, Form, LineChanges, Pair, Passage, Side, SourceByte, exact_differences,
};

pub use self::rows::{Cell, Row, Rows};
use crate::flow::{BlockLayout, Placed, Typography};
use crate::look::Face;

use crate::media::Colors;
use crate::text::{Ghost, Look, Paragraph, Span, TextLayout};

const MAX_LAYOUTS: usize = 1000;
/// In a longer run, marks on words tell nothing.
const MAX_MARKED_BYTES: usize = 20_000;
/// The width of a digit of the code's font, in its ems.
const DIGIT: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub struct CodeOptions {
    pub is_side_by_side: bool,
    pub ignores_space: bool,
}

/// The runs that two texts are shown in.
#[derive(Clone)]
pub struct Runs {
    pub lines: Arc<LineChanges>,
    /// Those that have only moved here or away, each with what was edited on the way.
    pub moved: BTreeMap<usize, Vec<MovedEdit>>,
}

#[derive(Clone, PartialEq)]
pub struct MovedEdit {
    /// In the later source.
    pub place: Range<usize>,
    pub removed: String,
}

impl PartialEq for Runs {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.lines, &other.lines) || self.lines.runs == other.lines.runs) && self.moved == other.moved
    }
}

pub struct CodeChanges {
    /// As code, also if they are Markdown.
    pub documents: Pair<Arc<Document>>,
    pub rows: Rows,
    pub options: CodeOptions,
    pub typography: Typography,
    runs: Runs,
    colors: Pair<Colors>,
    /// How far those had come when the layouts were made.
    colored: Pair<usize>,
    layouts: HashMap<usize, RowLayout>,
    /// For each run, the words that differ in each reading text.
    words: HashMap<usize, Pair<Vec<Range<usize>>>>,
}

type RowLayout = Pair<Option<Arc<BlockLayout>>>;

impl CodeChanges {
    pub fn new(texts: Pair<&Arc<Document>>, runs: Runs, options: CodeOptions, typography: Typography) -> Self {
        let documents = texts.map(as_code);
        Self {
            rows: Rows::new(documents.clone(), &runs.lines, options.is_side_by_side),
            documents,
            options,
            typography,
            runs,
            colors: Pair::default(),
            colored: Pair::default(),
            layouts: HashMap::new(),
            words: HashMap::new(),
        }
    }

    pub fn lines(&self) -> &LineChanges {
        &self.runs.lines
    }

    pub fn is_moved(&self, run: usize) -> bool {
        self.runs.moved.contains_key(&run)
    }

    pub fn moved_rows_in(&self, rows: &Range<usize>) -> usize {
        let moved = self.runs.moved.keys().map(|&run| &self.rows.of_runs[run]);
        moved.map(|own| own.end.min(rows.end).saturating_sub(own.start.max(rows.start))).sum()
    }

    /// The edits in a row of moved lines, each with its range of the later reading text and what it has removed.
    fn edits_in(&self, row: &Row) -> Vec<(Range<usize>, Cow<'_, str>)> {
        let Some((run, cell)) = row.run.zip(row.cells.after.as_ref()) else { return Vec::new() };
        let document = &self.documents.after;
        let source = document.source_range(&Passage::reading(cell.text.clone()));
        let is_last = cell.line == self.lines().runs[run].after.end;
        let edits = self.runs.moved.get(&run).map_or(&[][..], Vec::as_slice);
        let mut own = Vec::new();
        for MovedEdit { place, removed } in &edits[edits.partition_point(|edit| edit.place.end < source.start.0)..] {
            let reading = document.reading_range(&Passage::source(SourceByte(place.start)..SourceByte(place.end)));
            if place.start > source.end.0 {
                // Lines that stood at the very end of the move have no row below them.
                own.extend(is_last.then(|| (cell.text.end..cell.text.end, format!("\n{}", removed.trim_end()).into())));
                break;
            } else if place.start >= source.start.0 {
                let start = reading.start.clamp(cell.text.start, cell.text.end);
                own.push((start..if place.is_empty() { start } else { reading.end }, removed.replace('\r', "").into()));
            } else if place.end > source.start.0 {
                own.push((reading, "".into()));
            }
        }
        own
    }

    /// To be called in each frame before any layout is asked for.
    pub fn catch_up(&mut self, typography: Typography) {
        let colored = self.colors.as_ref().map(Colors::progress);
        if colored != self.colored || typography != self.typography || self.layouts.len() > MAX_LAYOUTS {
            self.layouts.clear();
        }
        self.colored = colored;
        self.typography = typography;
    }

    /// Its two lines count as the same only because white space is ignored.
    pub fn is_respaced(&self, row: &Row) -> bool {
        let text = |side: Side| row.cells[side].as_ref().map(|cell| &self.documents[side].reading()[cell.text.clone()]);
        row.run.is_none() && text(Side::Before) != text(Side::After)
    }

    /// The reading text of a run's lines in one of the texts.
    pub fn text_of_run(&self, side: Side, run: usize) -> Option<Range<usize>> {
        let Difference { before, after } = self.lines().runs[run].clone();
        let lines = Pair::new(before, after)[side].clone();
        (!lines.is_empty()).then(|| self.rows.text_of(side, lines))
    }

    pub fn height(&mut self, ctx: &Context, row: usize) -> f32 {
        let least = self.line_height();
        self.layout(ctx, row).iter().flatten().map(|layout| layout.height).fold(least, f32::max)
    }

    /// What a row shows of each text.
    pub fn place(&mut self, ctx: &Context, row: usize, corner: Pos2) -> Pair<Option<Placed>> {
        let size = vec2(self.column_width(), self.height(ctx, row));
        let layouts = self.layout(ctx, row).clone();
        let beside =
            |side| if self.options.is_side_by_side && side == Side::After { vec2(size.x, 0.0) } else { vec2(0.0, 0.0) };
        Pair::from_fn(|side| {
            Some(Placed::at(row, Rect::from_min_size(corner + beside(side), size), layouts[side].clone()?))
        })
    }

    pub fn layout(&mut self, ctx: &Context, row: usize) -> &RowLayout {
        if !self.layouts.contains_key(&row) {
            let shows_once = !self.options.is_side_by_side && self.rows.get(row).run.is_none();
            let old = if shows_once { None } else { self.lay_out(ctx, row, Side::Before) };
            let new = self.lay_out(ctx, row, Side::After);
            self.layouts.insert(row, Pair::new(old, new));
        }
        &self.layouts[&row]
    }

    fn lay_out(&mut self, ctx: &Context, row: usize, side: Side) -> Option<Arc<BlockLayout>> {
        let range = self.rows.get(row).cells[side].as_ref()?.text.clone();
        let document = self.documents[side].clone();
        let theme = self.typography.theme;
        let look = Look::plain(self.face(), theme.text);
        let mut paragraph = Paragraph {
            spans: vec![Span { range: range.clone(), look, inset: None }],
            range: range.clone(),
            keeps_indent: true,
            ..Paragraph::plain(document.reading(), look, self.line_height())
        };
        if let Form::Code { language } = document.form()
            && !language.is_empty()
        {
            let tokens = self.colors[side].of_lines(ctx, language, document.reading(), &range);
            paragraph.restyle(tokens, |span, token| span.look.color = theme.token(*token));
        }
        if let Some(run) = self.rows.get(row).run {
            self.find_words_once(run);
        }
        let indent = self.gutter();
        let end = self.odd_line_end(row, side).map(|text| Ghost {
            at: range.end,
            text,
            look: Look::plain(self.face().size(self.face().size * 0.78), theme.alert(mindle_document::Alert::Warning)),
            origin: None,
        });
        let edits = if side == Side::After { self.edits_in(&self.rows.get(row)) } else { Vec::new() };
        let removed = edits.iter().filter(|(_, removed)| !removed.is_empty());
        let struck = theme.deleted(self.face());
        let ghosts: Vec<_> = removed
            .map(|(range, text)| Ghost { at: range.start, text, look: struck, origin: None })
            .chain(end)
            .collect();
        let text = TextLayout::with_ghosts(ctx, paragraph, &ghosts, (self.column_width() - indent - 8.0).max(40.0));
        let height = text.size.y;
        Some(Arc::new(BlockLayout { height, indent, texts: vec![(vec2(indent, 0.0), text)], ..BlockLayout::default() }))
    }

    /// The name of a changed line's end, if its neighbours in either text end otherwise.
    fn odd_line_end(&self, row: usize, side: Side) -> Option<&'static str> {
        let row = self.rows.get(row);
        let (run, line) = (&self.lines().runs[row.run?], row.cells[side].as_ref()?.line);
        let end_of = |side: Side, line: usize| {
            let document = &self.documents[side];
            let text = document.source_text(&document.lines(line, line));
            [("\r\n", " CRLF"), ("\n", " LF"), ("\r", " CR")]
                .into_iter()
                .find(|(end, _)| text.ends_with(end))
                .map(|(_, name)| name)
        };
        let own = end_of(side, line)?;
        let lines = Pair::new(run.before.clone(), run.after.clone());
        let other = if side == Side::Before { Side::After } else { Side::Before };
        let counterpart =
            lines[other].clone().nth(line - 1 - lines[side].start).and_then(|line| end_of(other, line + 1));
        [counterpart, end_of(side, 1)].into_iter().flatten().any(|end| end != own).then_some(own)
    }

    fn find_words_once(&mut self, run: usize) {
        if !self.words.contains_key(&run) {
            let words = self.find_words(run).unwrap_or_default();
            self.words.insert(run, words);
        }
    }

    fn find_words(&self, run: usize) -> Option<Pair<Vec<Range<usize>>>> {
        let old = self.text_of_run(Side::Before, run)?;
        let new = self.text_of_run(Side::After, run)?;
        if old.len().max(new.len()) > MAX_MARKED_BYTES {
            return None;
        }
        let old_text = self.documents[Side::Before].reading();
        let new_text = self.documents[Side::After].reading();
        let mut words = Pair::new(Vec::new(), Vec::new());
        let mut kept = old_text[old.clone()].split_whitespace().map(str::len).sum::<usize>();
        for Difference { before, after } in exact_differences(&old_text[old.clone()], &new_text[new.clone()]) {
            let before = old.start + before.start..old.start + before.end;
            kept -= old_text[before.clone()].split_whitespace().map(str::len).sum::<usize>();
            words[Side::Before].push(before);
            words[Side::After].push(new.start + after.start..new.start + after.end);
        }
        // Beside a change of words, one of indentation or of a lone bracket would only distract from it.
        let has_words = |side: Side, range: &Range<usize>| {
            self.documents[side].reading()[range.clone()]
                .contains(|sign: char| !sign.is_whitespace() && !"()[]{}".contains(sign))
        };
        if Side::BOTH.into_iter().any(|side| words[side].iter().any(|range| has_words(side, range))) {
            for side in Side::BOTH {
                let is_indentation = |range: &Range<usize>| {
                    let mut line =
                        self.documents[side].reading()[..range.end].chars().rev().take_while(|sign| *sign != '\n');
                    !has_words(side, range) && line.all(|sign| sign.is_whitespace() || "()[]{}".contains(sign))
                };
                words[side].retain(|range| !is_indentation(range));
            }
        }
        // Where next to nothing is kept, the marks would cover the lines and say no more than their ground.
        (kept * 6 >= old.len().min(new.len())).then_some(words)
    }

    pub fn face(&self) -> Face {
        let face = self.typography.face(BlockKind::Code(0));
        face.size(face.size - 0.5)
    }

    pub fn line_height(&self) -> f32 {
        (self.face().size * 1.6).round()
    }

    fn column_width(&self) -> f32 {
        if self.options.is_side_by_side { (self.typography.width / 2.0).floor() } else { self.typography.width }
    }

    /// The room for a line's number and its sign.
    pub fn gutter(&self) -> f32 {
        let Pair { before: old, after: new } = self.lines().line_counts();
        let digits = old.max(new).max(100).ilog10() + 1;
        ((digits + 4) as f32 * DIGIT * self.face().size).round()
    }
}

fn as_code(document: &Arc<Document>) -> Arc<Document> {
    if *document.form() != Form::Markdown {
        return document.clone();
    }
    let decoded = Decoded { text: document.source().into(), is_lossy: false };
    Arc::new(Document::from_decoded(Form::Code { language: "md".to_owned() }, decoded))
}
