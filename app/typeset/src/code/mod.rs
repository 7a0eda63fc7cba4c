//! Two versions of a source text, line by line: in one column, or side by side.

mod paint;
mod rows;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use egui::{Context, Pos2, Rect, vec2};
use mindle_document::{BlockKind, Decoded, Difference, Document, Form, LineChanges, exact_differences};

pub use self::rows::{Cell, Row, Rows};
use crate::flow::{BlockLayout, Placed, Typography};
use crate::look::Face;
use crate::media::{Media, Tokens};
use crate::text::{Look, Paragraph, Span, TextLayout};

/// Indexes of the pairs that hold something of each text.
pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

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

pub struct CodeChanges {
    /// As code, also if they are Markdown.
    pub documents: [Arc<Document>; 2],
    pub lines: LineChanges,
    pub rows: Rows,
    pub ignores_space: bool,
    is_side_by_side: bool,
    typography: Typography,
    tokens: [Option<Tokens>; 2],
    /// How many of the two texts had their colours when the layouts were made.
    colored: usize,
    layouts: HashMap<usize, RowLayout>,
    /// For each run, the words that differ in each reading text.
    words: HashMap<usize, [Vec<Range<usize>>; 2]>,
}

type RowLayout = [Option<Arc<BlockLayout>>; 2];

impl CodeChanges {
    pub fn new(documents: [&Arc<Document>; 2], options: CodeOptions, typography: Typography) -> Self {
        let documents = documents.map(as_code);
        let lines = LineChanges::new(documents[BEFORE].source(), documents[AFTER].source(), options.ignores_space);
        Self {
            rows: Rows::new(&documents, &lines, options.is_side_by_side),
            documents,
            lines,
            ignores_space: options.ignores_space,
            is_side_by_side: options.is_side_by_side,
            typography,
            tokens: [None, None],
            colored: 0,
            layouts: HashMap::new(),
            words: HashMap::new(),
        }
    }

    /// To be called in each frame before any layout is asked for.
    pub fn catch_up(&mut self, typography: Typography) {
        let colored = self.tokens.iter().flatten().filter(|tokens| tokens.get().is_some()).count();
        if colored != self.colored || typography != self.typography || self.layouts.len() > MAX_LAYOUTS {
            self.layouts.clear();
        }
        self.colored = colored;
        self.typography = typography;
    }

    /// Its two lines count as the same only because white space is ignored.
    pub fn is_respaced(&self, row: &Row) -> bool {
        let text =
            |side: usize| row.cells[side].as_ref().map(|cell| &self.documents[side].reading()[cell.text.clone()]);
        row.run.is_none() && text(BEFORE) != text(AFTER)
    }

    /// The reading text of a run's lines in one of the texts.
    pub fn text_of_run(&self, side: usize, run: usize) -> Option<Range<usize>> {
        let mut cells = self.rows.all[self.rows.of_runs[run].clone()].iter().filter_map(|row| row.cells[side].as_ref());
        let first = cells.next()?;
        Some(first.text.start..cells.next_back().unwrap_or(first).text.end)
    }

    pub fn height(&mut self, ctx: &Context, row: usize) -> f32 {
        let least = self.line_height();
        self.layout(ctx, row).iter().flatten().map(|layout| layout.height).fold(least, f32::max)
    }

    /// What a row shows of each text.
    pub fn place(&mut self, ctx: &Context, row: usize, corner: Pos2) -> [Option<Placed>; 2] {
        let size = vec2(self.column_width(), self.height(ctx, row));
        let [old, new] = self.layout(ctx, row).clone();
        let beside = if self.is_side_by_side { vec2(size.x, 0.0) } else { vec2(0.0, 0.0) };
        [
            old.map(|layout| Placed::at(row, Rect::from_min_size(corner, size), layout)),
            new.map(|layout| Placed::at(row, Rect::from_min_size(corner + beside, size), layout)),
        ]
    }

    fn layout(&mut self, ctx: &Context, row: usize) -> &RowLayout {
        if !self.layouts.contains_key(&row) {
            let shows_once = !self.is_side_by_side && self.rows.all[row].run.is_none();
            let old = if shows_once { None } else { self.lay_out(ctx, row, BEFORE) };
            let new = self.lay_out(ctx, row, AFTER);
            self.layouts.insert(row, [old, new]);
        }
        &self.layouts[&row]
    }

    fn lay_out(&mut self, ctx: &Context, row: usize, side: usize) -> Option<Arc<BlockLayout>> {
        let range = self.rows.all[row].cells[side].as_ref()?.text.clone();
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
            let start = || Media::of(ctx).tokens(ctx, language, document.reading());
            let tokens = self.tokens[side].get_or_insert_with(start).get().map_or(&[][..], Vec::as_slice);
            let tokens = &tokens[tokens.partition_point(|(token, _)| token.end <= range.start)..];
            let own = tokens.iter().take_while(|(token, _)| token.start < range.end);
            paragraph.restyle(own.cloned().collect(), |span, token| span.look.color = theme.token(*token));
        }
        if let Some(run) = self.rows.all[row].run {
            self.find_words_once(run);
        }
        let indent = self.gutter();
        let text = TextLayout::new(ctx, &paragraph, (self.column_width() - indent - 8.0).max(40.0));
        let height = text.size.y;
        Some(Arc::new(BlockLayout { height, indent, texts: vec![(vec2(indent, 0.0), text)], ..BlockLayout::default() }))
    }

    fn find_words_once(&mut self, run: usize) {
        if !self.words.contains_key(&run) {
            let words = self.find_words(run).unwrap_or_default();
            self.words.insert(run, words);
        }
    }

    fn find_words(&self, run: usize) -> Option<[Vec<Range<usize>>; 2]> {
        let old = self.text_of_run(BEFORE, run)?;
        let new = self.text_of_run(AFTER, run)?;
        if old.len().max(new.len()) > MAX_MARKED_BYTES {
            return None;
        }
        let old_text = self.documents[BEFORE].reading();
        let new_text = self.documents[AFTER].reading();
        let mut words = [Vec::new(), Vec::new()];
        let mut kept = old_text[old.clone()].split_whitespace().map(str::len).sum::<usize>();
        for Difference { before, after } in exact_differences(&old_text[old.clone()], &new_text[new.clone()]) {
            let before = old.start + before.start..old.start + before.end;
            kept -= old_text[before.clone()].split_whitespace().map(str::len).sum::<usize>();
            words[BEFORE].push(before);
            words[AFTER].push(new.start + after.start..new.start + after.end);
        }
        // Where next to nothing is kept, the marks would cover the lines and say no more than their ground.
        (kept * 6 >= old.len().min(new.len())).then_some(words)
    }

    fn face(&self) -> Face {
        let face = self.typography.face(BlockKind::Code(0));
        face.size(face.size - 0.5)
    }

    pub fn line_height(&self) -> f32 {
        (self.face().size * 1.6).round()
    }

    fn column_width(&self) -> f32 {
        if self.is_side_by_side { (self.typography.width / 2.0).floor() } else { self.typography.width }
    }

    /// The room for a line's number and its sign.
    fn gutter(&self) -> f32 {
        let [old, new] = self.lines.line_counts();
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
