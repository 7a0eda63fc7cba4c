//! Appends blocks and runs to a document, keeping its two texts in step.

use std::ops::Range;

use crate::block::{
    Alignment, Block, BlockKind, Container, ContainerKind, Image, Listing, Object, ObjectKind, Run, Style, Table,
};
use crate::document::Document;

/// Long code is cut into blocks, so that only the part in view is laid out.
pub const LINES_PER_CODE_BLOCK: usize = 40;
/// So is a very long line or paragraph, into blocks of about this size.
const LONGEST_BLOCK: usize = 8 << 10;
/// Deeper containers would leave no room for text, so their content joins the last one.
const MAX_DEPTH: usize = 16;

pub struct Builder<'a> {
    source: &'a str,
    document: Document,
    is_block_open: bool,
    /// The next paragraph stands apart, unlike the text of a tight list item.
    is_next_loose: bool,
    pub is_centred: bool,
    pub is_right_to_left: bool,
    container: Option<usize>,
    depth: usize,
    /// How often each style is open, since bold can nest in bold.
    style_depths: [u32; u16::BITS as usize],
    style: Style,
    link: Option<u32>,
    cells_in_row: usize,
    lines_in_block: usize,
    lines_in_listing: u32,
    /// A line end in code, held back because the last one is not shown.
    pending_line_end: Option<Range<usize>>,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut document = Document::default();
        document.reading.reserve(source.len());
        Self {
            source,
            document,
            is_block_open: false,
            is_next_loose: true,
            is_centred: false,
            is_right_to_left: false,
            container: None,
            depth: 0,
            style_depths: Default::default(),
            style: Style::empty(),
            link: None,
            cells_in_row: 0,
            lines_in_block: 0,
            lines_in_listing: 0,
            pending_line_end: None,
        }
    }

    pub fn finish(mut self) -> Document {
        self.close_block();
        self.document.runs.shrink_to_fit();
        self.document.blocks.shrink_to_fit();
        self.document
    }

    /// A paragraph opens with its first text, so one that holds only a comment takes no room.
    pub fn expect_paragraph(&mut self) {
        self.close_block();
        self.loosen_next();
    }

    pub fn loosen_next(&mut self) {
        self.is_next_loose = true;
    }

    pub fn open_block(&mut self, kind: BlockKind) {
        self.close_block();
        let document = &mut self.document;
        let index = document.blocks.len();
        let is_tight = match kind {
            BlockKind::Paragraph => !self.is_next_loose,
            BlockKind::Code(listing) => extend(&mut document.listings[listing].blocks, index),
            BlockKind::Row(table) => extend(&mut document.tables[table].blocks, index),
            BlockKind::Heading(_) => {
                document.headings.push(index);
                false
            }
            BlockKind::Rule | BlockKind::Page => false,
        };
        if index > 0 {
            document.reading.push_str(if is_tight || kind == BlockKind::Rule { "\n" } else { "\n\n" });
        }
        let start = document.reading.len();
        document.blocks.push(Block {
            kind,
            text: start..start,
            container: self.container,
            is_tight,
            is_centred: self.is_centred,
            lines_before: self.lines_in_listing,
            is_right_to_left: self.is_right_to_left,
        });
        self.is_block_open = true;
        self.is_next_loose = kind != BlockKind::Paragraph;
        self.cells_in_row = 0;
        self.lines_in_block = 0;
    }

    pub fn close_block(&mut self) {
        if matches!(self.open_kind(), Some(BlockKind::Row(_))) {
            self.drop_trailing_space();
        }
        if let Some(block) = self.document.blocks.last_mut().filter(|_| self.is_block_open) {
            block.text.end = self.document.reading.len();
        }
        self.is_block_open = false;
        self.pending_line_end = None;
    }

    pub fn open_kind(&self) -> Option<BlockKind> {
        self.document.blocks.last().filter(|_| self.is_block_open).map(|block| block.kind)
    }

    pub fn is_in_listing(&self) -> bool {
        matches!(self.open_kind(), Some(BlockKind::Code(_)))
    }

    pub fn is_in_quote(&self) -> bool {
        let containers = &self.document.containers;
        let mut around = std::iter::successors(self.container, |&index| containers[index].parent);
        around.any(|index| matches!(containers[index].kind, ContainerKind::Quote(_)))
    }

    pub fn open_container(&mut self, kind: ContainerKind) {
        self.close_block();
        self.depth += 1;
        if self.depth <= MAX_DEPTH {
            let first = self.document.blocks.len();
            self.document.containers.push(Container {
                kind,
                label: None,
                parent: self.container,
                blocks: first..first,
            });
            self.container = Some(self.document.containers.len() - 1);
        }
    }

    pub fn label_container(&mut self, label: String) {
        if let Some(index) = self.container {
            self.document.containers[index].label = Some(label);
        }
    }

    pub fn close_container(&mut self) {
        if let Some(index) = self.container.filter(|_| self.depth <= MAX_DEPTH) {
            // An empty item still shows its bullet.
            if self.document.containers[index].blocks.start == self.document.blocks.len() {
                self.open_block(BlockKind::Paragraph);
            }
            self.document.containers[index].blocks.end = self.document.blocks.len();
            self.container = self.document.containers[index].parent;
        }
        self.close_block();
        self.depth = self.depth.saturating_sub(1);
    }

    pub fn open_fold(&mut self, is_open: bool, title: &'static str) {
        self.loosen_next();
        self.open_container(ContainerKind::Fold { is_open, title });
        self.open_block(BlockKind::Paragraph);
        self.expect_paragraph();
    }

    /// Goes back into the summary of the fold that has just been opened. Returns whether there is one.
    pub fn open_summary(&mut self) -> bool {
        self.close_block();
        let is_new = |container: &Container| {
            matches!(container.kind, ContainerKind::Fold { .. })
                && container.blocks.start + 1 == self.document.blocks.len()
        };
        let is_there = self.container.is_some_and(|index| is_new(&self.document.containers[index]));
        self.is_block_open |= is_there;
        is_there
    }

    /// Lets links lead to the open block, or else the next one.
    pub fn name_block(&mut self, name: String) {
        self.document.named_blocks.push((name, self.document.blocks.len() - usize::from(self.is_block_open)));
    }

    pub fn check_item(&mut self, is_checked: bool) {
        let kind = self.container.map(|index| &mut self.document.containers[index].kind);
        if let Some(ContainerKind::Item { checked, .. }) = kind {
            *checked = Some(is_checked);
        }
    }

    pub fn open_listing(&mut self, language: &str) {
        self.open_captioned_listing(language, "");
    }

    pub fn open_captioned_listing(&mut self, language: &str, caption: &str) {
        self.lines_in_listing = 0;
        let first = self.document.blocks.len();
        self.document.listings.push(Listing {
            language: language.to_lowercase(),
            caption: caption.to_owned(),
            blocks: first..first,
        });
        self.open_block(BlockKind::Code(self.document.listings.len() - 1));
    }

    pub fn open_table(&mut self, columns: Vec<Alignment>, has_header: bool) {
        let first = self.document.blocks.len();
        self.document.tables.push(Table { has_header, columns, blocks: first..first, merged: Vec::new() });
    }

    /// The table that a row would join, unless something else has come since its last one.
    pub fn table_in_progress(&mut self) -> Option<&mut Table> {
        self.document.tables.last_mut().filter(|table| table.blocks.end == self.document.blocks.len())
    }

    pub fn open_row(&mut self) {
        self.open_block(BlockKind::Row(self.document.tables.len() - 1));
    }

    /// Returns its column.
    pub fn open_cell(&mut self) -> usize {
        if self.cells_in_row > 0 {
            self.drop_trailing_space();
            self.document.reading.push('\t');
        }
        self.cells_in_row += 1;
        self.cells_in_row - 1
    }

    /// The space between HTML cells is not part of either.
    fn drop_trailing_space(&mut self) {
        let Document { reading, runs, objects, .. } = &mut self.document;
        let is_in_object = objects.last().is_some_and(|object| object.text.end == reading.len());
        if let Some(run) = runs.last_mut().filter(|run| reading.ends_with(' ') && run.is_verbatim && !is_in_object) {
            reading.pop();
            run.text.end -= 1;
            run.source.end -= 1;
            runs.pop_if(|run| run.text.is_empty());
        }
    }

    pub fn push_style(&mut self, style: Style) {
        self.style_depths[style.bits().trailing_zeros() as usize] += 1;
        self.style.insert(style);
    }

    pub fn pop_style(&mut self, style: Style) {
        let depth = &mut self.style_depths[style.bits().trailing_zeros() as usize];
        *depth = depth.saturating_sub(1);
        self.style.set(style, *depth > 0);
    }

    pub fn styled(&mut self, style: Style, write: impl FnOnce(&mut Self)) {
        self.push_style(style);
        write(self);
        self.pop_style(style);
    }

    pub fn open_link(&mut self, target: String) {
        self.link = Some(self.document.links.len() as u32);
        self.document.links.push(target);
    }

    pub fn close_link(&mut self) {
        self.link = None;
    }

    pub fn image(&mut self, image: Image, description: &str, source: Range<usize>) {
        let description = Some(description.trim()).filter(|text| !text.is_empty()).unwrap_or("image");
        self.styled(Style::IMAGE, |out| out.object(ObjectKind::Image(image), description, source));
    }

    pub fn hidden(&mut self, name: &'static str, text: &str, source: Range<usize>) {
        let text = text.replace("\r\n", "\n");
        self.styled(Style::HIDDEN, |out| out.object(ObjectKind::Hidden(name), &text, source));
    }

    pub fn tag_as_text(&mut self, text: &str, source: Range<usize>) {
        self.styled(Style::TAG, |out| out.text(text, source));
    }

    pub fn object(&mut self, kind: ObjectKind, text: &str, source: Range<usize>) {
        match kind {
            // A line end also ends a comment in TeX, so it is kept.
            ObjectKind::Math { is_display: true } | ObjectKind::Hidden(_) => {
                self.push_run(&text.replace(['\t', '\r'], " "), source)
            }
            _ => self.push_run(&text.replace(['\t', '\n', '\r'], " "), source),
        }
        let end = self.document.reading.len();
        self.document.objects.push(Object { text: end - text.len()..end, kind });
    }

    pub fn line_break(&mut self, source: Range<usize>) {
        self.push_run("\n", source);
    }

    /// A line break, unless a line or a cell has just begun.
    pub fn new_line(&mut self, source: Range<usize>) {
        if self.is_block_open && !self.is_block_empty() && !self.written().ends_with(['\n', '\t']) {
            self.line_break(source);
        }
    }

    /// Prose. Tabs and line ends in it are spaces, as those characters separate cells and lines.
    pub fn text(&mut self, text: &str, source: Range<usize>) {
        if memchr::memchr3(b'\t', b'\n', b'\r', text.as_bytes()).is_some() {
            self.push_words(&text.replace(['\t', '\n', '\r'], " "), source);
        } else {
            self.push_words(text, source);
        }
    }

    pub fn code(&mut self, text: &str, source: Range<usize>) {
        let is_verbatim = self.source[source.clone()] == *text;
        let mut at = source.start;
        for line in text.split_inclusive('\n') {
            self.end_code_line();
            let content = line.trim_end_matches(['\r', '\n']);
            let content_end = at + content.len();
            let line_end = at + line.len();
            let within = |range| if is_verbatim { range } else { source.clone() };
            self.push_words(content, within(at..content_end));
            self.pending_line_end = line.ends_with('\n').then(|| within(content_end..line_end));
            at = line_end;
        }
    }

    fn end_code_line(&mut self) {
        let Some(line_end) = self.pending_line_end.take() else { return };
        self.lines_in_block += 1;
        self.lines_in_listing += 1;
        match self.open_kind() {
            Some(kind @ BlockKind::Code(listing))
                if self.lines_in_block == LINES_PER_CODE_BLOCK && !self.document.listings[listing].is_picture() =>
            {
                self.open_block(kind)
            }
            _ => self.line_break(line_end),
        }
    }

    /// Whether the open block is empty so far, or ends in white space.
    pub fn is_after_space(&self) -> bool {
        !self.is_block_open || self.document.reading.chars().next_back().is_none_or(char::is_whitespace)
    }

    pub fn written(&self) -> &str {
        &self.document.reading
    }

    pub fn is_block_empty(&self) -> bool {
        self.document.blocks.last().is_none_or(|block| block.text.start == self.document.reading.len())
    }

    /// Where the source that has been mapped so far ends.
    pub fn source_end(&self) -> usize {
        self.document.runs.last().map_or(0, |run| run.source().end)
    }

    /// Goes on in a new block wherever the open one is full, after a space or a comma if there is one near.
    fn push_words(&mut self, mut text: &str, mut source: Range<usize>) {
        while text.len() == source.len()
            && let Some(room) = self.room_in_block().filter(|&room| room < text.len())
        {
            let near = text.floor_char_boundary(room)..text.floor_char_boundary(room + 200);
            let cut = text[near.clone()].find([' ', ',']).map_or(near.end, |at| near.start + at + 1);

            self.push_run(&text[..cut], source.start..source.start + cut);
            text = &text[cut..];
            source.start += cut;
            if text.is_empty() {
                return;
            }
            self.continue_in_new_block();
        }
        self.push_run(text, source);
    }

    /// `None` for a block that cannot be cut.
    fn room_in_block(&self) -> Option<usize> {
        let Some(block) = self.document.blocks.last().filter(|_| self.is_block_open) else {
            return Some(LONGEST_BLOCK);
        };
        let can_cut = match block.kind {
            BlockKind::Code(listing) => !self.document.listings[listing].is_picture(),
            kind => kind == BlockKind::Paragraph,
        };
        can_cut.then(|| LONGEST_BLOCK.saturating_sub(self.document.reading.len() - block.text.start))
    }

    /// Nothing stands between the two in the reading text.
    fn continue_in_new_block(&mut self) {
        let Document { blocks, reading, listings, .. } = &mut self.document;
        let Some(last) = blocks.last_mut() else { return };
        last.text.end = reading.len();
        let next =
            Block { text: reading.len()..reading.len(), is_tight: true, lines_before: self.lines_in_listing, ..*last };
        if let BlockKind::Code(listing) = next.kind {
            extend(&mut listings[listing].blocks, blocks.len());
        }
        blocks.push(next);
        self.lines_in_block = 0;
    }

    fn push_run(&mut self, text: &str, source: Range<usize>) {
        if text.is_empty() {
            return;
        }
        if !self.is_block_open {
            self.open_block(BlockKind::Paragraph);
        }
        // The map is searched in both directions, so its source ranges must never step back.
        let source = source.start.max(self.source_end())..source.end.max(self.source_end());
        let typed = &self.source[source.clone()];
        let is_verbatim = typed.len() == text.len()
            && !self.style.contains(Style::IMAGE)
            && (typed == text || typed.bytes().zip(text.bytes()).all(|(a, b)| a == b || (a.is_ascii() && b == b' ')));
        let start = self.document.reading.len() as u32;
        self.document.reading.push_str(text);
        let run = Run {
            text: start..start + text.len() as u32,
            source: source.start as u32..source.end as u32,
            is_verbatim,
            link: self.link,
            style: self.style,
        };
        match self.document.runs.last_mut() {
            Some(last) if continues(last, &run) => (last.text.end, last.source.end) = (run.text.end, run.source.end),
            _ => self.document.runs.push(run),
        }
    }
}

/// Adds a block to a listing or table. Returns whether it had one already.
fn extend(blocks: &mut Range<usize>, index: usize) -> bool {
    blocks.end = index + 1;
    blocks.start < index
}

fn continues(last: &Run, next: &Run) -> bool {
    (last.is_verbatim && next.is_verbatim)
        && (last.text.end, last.source.end) == (next.text.start, next.source.start)
        && (last.style, last.link) == (next.style, next.link)
}
