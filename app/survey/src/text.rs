//! The two texts of one file, and what is worked out from them alone. It outlives a survey, so a save costs only its own file.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use mindle_document::{Changes, Difference, Form, LineChanges, Pair, Passage, Side, SourceByte, VersionId, hash_of};
use mindle_syntax::{Definition, DefinitionKind, Outline};
use rustc_hash::FxHashMap;

use crate::tokens::words;

pub struct ChangedText {
    sources: Sources,
    lines: OnceLock<Arc<LineChanges>>,
    versions: OnceLock<Pair<VersionId>>,
    outlines: Pair<OnceLock<Option<Outline>>>,
    word_counts: Pair<OnceLock<FxHashMap<u64, usize>>>,
}

enum Sources {
    Parsed(Arc<Changes>),
    /// Code needs no document, which would double what is held.
    Code {
        language: String,
        texts: Pair<String>,
    },
}

impl ChangedText {
    pub fn of_changes(changes: Arc<Changes>) -> Self {
        Self::new(Sources::Parsed(changes))
    }

    pub fn of_sources(form: Form, texts: Pair<String>) -> Self {
        if let Form::Code { language } = form {
            return Self::new(Sources::Code { language, texts });
        }
        let Pair { before, after } = texts.map(|text| Arc::new(mindle_document::Document::from_markdown(text)));
        Self::of_changes(Arc::new(Changes::new(before, after)))
    }

    fn new(sources: Sources) -> Self {
        Self {
            sources,
            lines: OnceLock::new(),
            versions: OnceLock::new(),
            outlines: Pair::default(),
            word_counts: Pair::default(),
        }
    }

    pub fn sources(&self) -> Pair<&str> {
        match &self.sources {
            Sources::Parsed(changes) => Pair::new(changes.before.source(), changes.after.source()),
            Sources::Code { texts, .. } => texts.as_ref().map(String::as_str),
        }
    }

    pub fn sides(&self, of: &Difference) -> Pair<&str> {
        Pair::from_fn(|side| &self.sources()[side][of[side].clone()])
    }

    pub fn versions(&self) -> Pair<VersionId> {
        *self.versions.get_or_init(|| match &self.sources {
            Sources::Parsed(changes) => Pair::new(changes.before.version(), changes.after.version()),
            Sources::Code { texts, .. } => texts.as_ref().map(|text| VersionId::of(text.as_bytes())),
        })
    }

    /// `None` for code.
    pub fn prose(&self) -> Option<&Changes> {
        match &self.sources {
            Sources::Parsed(changes) if !matches!(changes.after.form(), Form::Code { .. }) => Some(changes),
            _ => None,
        }
    }

    /// As a plain diff has them.
    pub fn lines(&self) -> &Arc<LineChanges> {
        self.lines.get_or_init(|| match &self.sources {
            Sources::Parsed(changes) => changes.lines(false).clone(),
            Sources::Code { texts, .. } => Arc::new(LineChanges::new(&texts.before, &texts.after, false)),
        })
    }

    /// Lines are counted from 0, and have their ends.
    pub fn text_of_lines(&self, side: Side, lines: Range<usize>) -> &str {
        let starts = self.lines().starts(side);
        &self.sources()[side][starts[lines.start]..starts[lines.end]]
    }

    pub fn line(&self, side: Side, line: usize) -> &str {
        self.text_of_lines(side, line..line + 1)
    }

    pub fn line_count(&self, side: Side) -> usize {
        self.lines().line_counts()[side]
    }

    /// The index of the run that has changed a line.
    pub fn run_at(&self, side: Side, line: usize) -> Option<usize> {
        let runs = &self.lines().runs;
        let index = runs.partition_point(|run| run[side].end <= line);
        runs.get(index).is_some_and(|run| run[side].start <= line).then_some(index)
    }

    /// From 0.
    pub fn line_at(&self, side: Side, offset: usize) -> usize {
        match self.prose() {
            Some(changes) => Pair::new(&changes.before, &changes.after)[side].line_of(SourceByte(offset)) - 1,
            None => self.lines().starts(side).partition_point(|&start| start <= offset) - 1,
        }
    }

    /// The lines that hold any of a range that is not empty.
    pub fn lines_of(&self, side: Side, range: &Range<usize>) -> Range<usize> {
        self.line_at(side, range.start)..self.line_at(side, range.end.saturating_sub(1).max(range.start)) + 1
    }

    fn language(&self) -> Option<&str> {
        match &self.sources {
            Sources::Parsed(changes) if let Form::Code { language } = changes.after.form() => Some(language),
            Sources::Parsed(_) => None,
            Sources::Code { language, .. } => Some(language),
        }
    }

    pub(crate) fn is_indentation_syntax(&self) -> bool {
        self.language().is_none_or(|own| own.starts_with("py") || ["yaml", "yml", "makefile"].contains(&own))
    }

    pub fn has_grammar(&self) -> bool {
        self.language().is_some_and(mindle_syntax::has_grammar)
    }

    /// It parses the text if nobody has yet.
    pub fn outline(&self, side: Side) -> Option<&Outline> {
        let language = self.language()?;
        self.outlines[side].get_or_init(|| Outline::of(language, self.sources()[side])).as_ref()
    }

    /// The innermost function or test around an offset of the later text.
    pub(crate) fn function_at(&self, offset: usize) -> Option<&Definition> {
        let is_function = |own: &&Definition| matches!(own.kind, DefinitionKind::Function | DefinitionKind::Test);
        self.outline(Side::After)?.around(offset).find(is_function)
    }

    /// The name of the function, the type or the heading that holds a change.
    pub fn within(&self, source: &Difference) -> Option<String> {
        let sides = self.sides(source);
        let side =
            if sides.after.trim().is_empty() && !sides.before.trim().is_empty() { Side::Before } else { Side::After };
        let start = source[side].start + sides[side].len() - sides[side].trim_start().len();
        let Some(changes) = self.prose() else {
            let last = start + sides[side].trim().len().saturating_sub(1);
            let holder = self.outline(side)?.around(start).find(|own| last <= own.range.end)?;
            return Some(holder.name.clone());
        };
        let document = Pair::new(&changes.before, &changes.after)[side];
        let at = document.reading_range(&Passage::source(SourceByte(start)..SourceByte(start))).start;
        let above = document.headings().partition_point(|&block| document.blocks()[block].text.start <= at);
        Some(document.title_of(*document.headings()[..above].last()?))
    }

    pub(crate) fn count_of(&self, side: Side, word: &str) -> usize {
        let counts = self.word_counts[side].get_or_init(|| {
            let mut counts = FxHashMap::default();
            for word in words(self.sources()[side]) {
                *counts.entry(hash_of(word)).or_default() += 1;
            }
            counts
        });
        counts.get(&hash_of(word)).copied().unwrap_or(0)
    }
}
