//! A parsed document, and the questions asked of it.

use std::ops::Range;
use std::sync::OnceLock;

use unicode_segmentation::UnicodeSegmentation;

use crate::alignment::sentences;
use crate::anchor::{Samples, WordIndex};
use crate::block::{Block, BlockKind, Container, Listing, Object, Run, Style, Table};
use crate::fold::{Case, Folded};
use crate::form::Form;
use crate::source_map::SourceByte;
use crate::version::VersionId;

/// One of a document's two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// What a person sees and copies.
    Reading,
    /// What is in the file.
    Source,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub layer: Layer,
    pub range: Range<usize>,
}

impl Passage {
    pub fn reading(range: Range<usize>) -> Self {
        Self { layer: Layer::Reading, range }
    }

    pub fn source(range: Range<SourceByte>) -> Self {
        Self { layer: Layer::Source, range: range.start.0..range.end.0 }
    }
}

#[derive(Default)]
pub struct Document {
    pub(crate) form: Form,

    pub(crate) is_lossy: bool,
    pub(crate) source: String,
    pub(crate) reading: String,
    pub(crate) blocks: Vec<Block>,
    pub(crate) runs: Vec<Run>,
    pub(crate) containers: Vec<Container>,
    pub(crate) listings: Vec<Listing>,
    pub(crate) tables: Vec<Table>,
    pub(crate) links: Vec<String>,
    pub(crate) objects: Vec<Object>,
    pub(crate) headings: Vec<usize>,
    /// The blocks that HTML ids and footnotes name.
    pub(crate) named_blocks: Vec<(String, usize)>,
    /// Those and the headings.
    pub(crate) blocks_by_name: OnceLock<std::collections::HashMap<String, usize>>,
    pub(crate) bare: OnceLock<Option<Box<Document>>>,
    /// After a first entry of zeros, each task's block, and how many are ticked up to and with it.
    pub(crate) ticks: OnceLock<Vec<(usize, usize)>>,
    version: OnceLock<VersionId>,
    line_starts: OnceLock<Vec<u32>>,
    folded: [[OnceLock<Folded>; 3]; 2],
    samples: [OnceLock<Samples>; 2],
    words: [OnceLock<WordIndex>; 2],
}

impl std::fmt::Debug for Document {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Document({} bytes)", self.source.len())
    }
}

impl Document {
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// Some of the file's bytes were not valid, and stand as U+FFFD.
    pub fn is_lossy(&self) -> bool {
        self.is_lossy
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Of the source.
    pub fn version(&self) -> VersionId {
        *self.version.get_or_init(|| VersionId::of(self.source.as_bytes()))
    }

    pub fn reading(&self) -> &str {
        &self.reading
    }

    pub fn layer(&self, layer: Layer) -> &str {
        match layer {
            Layer::Reading => &self.reading,
            Layer::Source => &self.source,
        }
    }

    /// A passage's words, or `None` if it is not a range of this document.
    pub fn text(&self, passage: &Passage) -> Option<&str> {
        self.layer(passage.layer).get(passage.range.clone())
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn listing(&self, index: usize) -> &Listing {
        &self.listings[index]
    }

    pub fn table(&self, index: usize) -> &Table {
        &self.tables[index]
    }

    /// The containers around a block, from the innermost outwards.
    pub fn containers(&self, block: &Block) -> impl Iterator<Item = &Container> {
        let container = |index: Option<usize>| index.map(|index| &self.containers[index]);
        std::iter::successors(container(block.container), move |inner| container(inner.parent))
    }

    /// The block that holds `offset`, or the one before it when `offset` is between two.
    pub fn block_at(&self, offset: usize) -> usize {
        self.blocks.partition_point(|block| block.text.start <= offset).saturating_sub(1)
    }

    /// The runs that overlap `range`.
    pub fn runs(&self, range: &Range<usize>) -> &[Run] {
        let first = self.runs.partition_point(|run| run.text().end <= range.start);
        let count = self.runs[first..].partition_point(|run| run.text().start < range.end);
        &self.runs[first..first + count]
    }

    /// The images and formulas that overlap `range`.
    pub fn objects(&self, range: &Range<usize>) -> &[Object] {
        let objects = &self.objects[self.objects.partition_point(|object| object.text.end <= range.start)..];
        &objects[..objects.partition_point(|object| object.text.start < range.end)]
    }

    /// A formula without its delimiters, which read as they were typed.
    pub fn tex_of(&self, formula: &Object) -> &str {
        let typed = &self.reading[formula.text.clone()];
        let delimiter = if ["$$", "$`", "\\(", "\\["].iter().any(|start| typed.starts_with(start)) { 2 } else { 1 };
        typed.get(delimiter..typed.len().saturating_sub(delimiter)).unwrap_or_default()
    }

    /// The blocks that are headings.
    pub fn headings(&self) -> &[usize] {
        &self.headings
    }

    /// A heading's words on one line, without its badges if it has other words.
    pub fn title_of(&self, heading: usize) -> String {
        let range = &self.blocks[heading].text;
        let runs = self.runs(range).iter().filter(|run| !run.style.intersects(Style::IMAGE | Style::HIDDEN));
        let words: String = runs.map(|run| &self.reading[run.text()]).collect();
        let words = if words.trim().is_empty() { &self.reading[range.clone()] } else { &words };
        words.split_whitespace().take(40).collect::<Vec<_>>().join(" ")
    }

    pub fn listing_text(&self, listing: &Listing) -> Range<usize> {
        self.blocks[listing.blocks.start].text.start..self.blocks[listing.blocks.end - 1].text.end
    }

    pub fn cells(&self, row: &Block) -> impl Iterator<Item = Range<usize>> {
        self.pieces(row.text.clone(), '\t')
    }

    /// The ranges between each `separator` in `range`.
    pub fn pieces(&self, range: Range<usize>, separator: char) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        self.reading[range].split(separator).map(move |piece| {
            let range = start..start + piece.len();
            start = range.end + separator.len_utf8();
            range
        })
    }

    /// The heading of the section that holds `offset`.
    pub fn heading_above(&self, offset: usize) -> Option<&str> {
        let count = self.headings.partition_point(|&block| self.blocks[block].text.start <= offset);
        Some(&self.reading[self.blocks[*self.headings[..count].last()?].text.clone()])
    }

    /// What a triple click takes: a paragraph, a cell or a line of code.
    pub fn paragraph_at(&self, offset: usize) -> Range<usize> {
        let Some(block) = self.blocks.get(self.block_at(offset)) else { return 0..0 };
        let piece = |separator| self.pieces(block.text.clone(), separator).find(|piece| offset <= piece.end);
        match block.kind {
            BlockKind::Row(_) => piece('\t'),
            BlockKind::Code(_) | BlockKind::Page => piece('\n'),
            _ => None,
        }
        .unwrap_or(block.text.clone())
    }

    /// The whole sentences, cells or lines of code that a range touches.
    pub fn sentences_around(&self, range: &Range<usize>) -> Range<usize> {
        let [top, bottom] = [range.start, range.end].map(|offset| self.paragraph_at(offset));
        let mut all = sentences(&self.reading, top.clone());
        let first = all.iter().rfind(|sentence| sentence.start <= range.start).cloned();
        if bottom != top {
            all = sentences(&self.reading, bottom);
        }
        let last = all.into_iter().find(|sentence| range.end <= sentence.end);
        first.map_or(range.start, |first| first.start)..last.map_or(range.end, |last| last.end)
    }

    /// What a double click on the character at `offset` takes.
    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let paragraph = self.paragraph_at(offset);
        let words = self.reading[paragraph.clone()].split_word_bound_indices();
        let ranges = words.map(|(start, word)| paragraph.start + start..paragraph.start + start + word.len());
        ranges.take_while(|word| word.start <= offset).last().unwrap_or(paragraph.clone())
    }

    /// `range` without the white space at its ends.
    pub fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let text = &self.reading[range.clone()];
        let start = range.end - text.trim_start().len();
        start..start + text.trim().len()
    }

    /// Every place where `query` is read, whatever its case, spacing and typography.
    pub fn find(&self, query: &str) -> Vec<Range<usize>> {
        let case = self.loosest_case();
        let folded = self.folded(Layer::Reading, case);
        let needle = Folded::new(query, case);
        let needle = needle.text();
        if needle.trim().is_empty() {
            return Vec::new();
        }
        let starts = memchr::memmem::find_iter(folded.text().as_bytes(), needle);
        starts.map(|start| folded.unfold(start..start + needle.len())).collect()
    }

    /// The place nearest to `offset` where exactly `words` are read.
    pub fn nearest(&self, words: &str, offset: usize) -> Option<usize> {
        let split = self.reading.floor_char_boundary(offset);
        let after = self.reading[split..].find(words).map(|at| split + at);
        let before = self.reading[..self.reading.ceil_char_boundary(split + words.len())].rfind(words);
        [after, before].into_iter().flatten().min_by_key(|at| at.abs_diff(offset))
    }

    /// The line, from 1, that holds a byte of the source.
    pub fn line_of(&self, byte: SourceByte) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= byte.0)
    }

    /// The first and the last line that hold any of a range.
    pub fn lines_of(&self, range: &Range<SourceByte>) -> [usize; 2] {
        let last_byte = SourceByte(range.end.0.saturating_sub(1)).max(range.start);
        [self.line_of(range.start), self.line_of(last_byte)]
    }

    /// The source of lines `first` to `last`, as far as they exist.
    pub fn lines(&self, first: usize, last: usize) -> Range<SourceByte> {
        let start_of = |index| self.line_starts().get(index).map_or(self.source.len(), |&start| start as usize);
        SourceByte(start_of(first.saturating_sub(1)))..SourceByte(start_of(last))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.source.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    pub(crate) fn loosest_case(&self) -> Case {
        if self.form == Form::Pages { Case::IgnoreWithHyphens } else { Case::Ignore }
    }

    pub(crate) fn folded(&self, layer: Layer, case: Case) -> &Folded {
        self.folded[layer as usize][case as usize].get_or_init(|| Folded::new(self.layer(layer), case))
    }

    /// Of the text as it is folded in its exact case.
    pub(crate) fn samples(&self, layer: Layer) -> &Samples {
        self.samples[layer as usize].get_or_init(|| Samples::new(self.folded(layer, Case::Exact).text()))
    }

    pub(crate) fn words(&self, layer: Layer) -> &WordIndex {
        self.words[layer as usize].get_or_init(|| WordIndex::new(self.layer(layer)))
    }
}
