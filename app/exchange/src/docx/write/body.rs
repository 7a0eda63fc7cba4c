//! A document's blocks as Word's paragraphs and tables.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use mindle_document::{Alignment, Block, BlockKind, ContainerKind, Document, Style, Table};

use super::numbering::INDENT;
use super::package::Package;
use super::runs::{HIGHLIGHTED, Look, linked, run};
use super::threads::Mark;
use crate::pieces::{Piece, inner_links, is_centred, pieces};

const TEXT_WIDTH: usize = 9000;
/// A column's share of the width goes by its longest cell, within these.
const MIN_COLUMN_LETTERS: usize = 10;
const MAX_COLUMN_LETTERS: usize = 45;

/// One that the text refers to. Any other stays where it was written.
pub struct Footnote {
    pub blocks: Range<usize>,
    /// Its first number in the text.
    pub reference: Range<usize>,
}

pub fn footnotes_of(document: &Document) -> Vec<Footnote> {
    let around = |block: usize| {
        document
            .containers(&document.blocks()[block])
            .find(|container| matches!(container.kind, ContainerKind::Footnote(_)))
    };
    let mut footnotes = Vec::new();
    let mut taken = HashSet::new();
    for (offset, target) in inner_links(document) {
        let run = &document.runs(&(offset..offset + 1))[0];
        if let Some(container) = around(target).filter(|_| around(document.block_at(offset)).is_none())
            && run.style.contains(Style::SUPERSCRIPT)
            && taken.insert(container.blocks.start)
        {
            footnotes.push(Footnote { blocks: container.blocks.clone(), reference: run.text() });
        }
    }
    footnotes
}

pub struct Body<'a> {
    document: &'a Document,
    package: &'a mut Package,
    footnotes: &'a [Footnote],
    targets: HashSet<usize>,
    marks: VecDeque<(usize, Mark)>,
    cuts: Vec<usize>,
    highlights: isize,
    /// By whom, while the text is being deleted.
    deletion: Option<String>,
}

impl<'a> Body<'a> {
    pub fn write(
        document: &'a Document,
        marks: Vec<(usize, Mark)>,
        footnotes: &'a [Footnote],
        package: &'a mut Package,
    ) -> String {
        let targets = inner_links(document).into_iter().map(|(_, block)| block).collect();
        let cuts = marks.iter().map(|(offset, _)| *offset).collect();
        let no_marks = VecDeque::new();
        let mut body =
            Self { document, package, footnotes, targets, marks: no_marks, cuts, highlights: 0, deletion: None };
        for (index, footnote) in footnotes.iter().enumerate() {
            let sign = r#"</w:pPr><w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r><w:r><w:t xml:space="preserve"> </w:t></w:r>"#;
            let xml = body.blocks(footnote.blocks.clone(), &HashSet::new()).replacen("</w:pPr>", sign, 1);
            body.package.footnotes += &format!(r#"<w:footnote w:id="{}">{xml}</w:footnote>"#, index + 1);
        }
        body.marks = marks.into();
        let moved = footnotes.iter().flat_map(|footnote| footnote.blocks.clone()).collect();
        let xml = body.blocks(0..document.blocks().len(), &moved);
        let rest = body.marks_until(usize::MAX, true);
        if rest.is_empty() && !xml.is_empty() { xml } else { format!("{xml}<w:p>{rest}</w:p>") }
    }

    fn blocks(&mut self, indices: Range<usize>, left_out: &HashSet<usize>) -> String {
        let document = self.document;
        let mut xml = String::new();
        for index in indices.filter(|index| !left_out.contains(index)) {
            let block = &document.blocks()[index];
            match block.kind {
                BlockKind::Row(table) if document.table(table).blocks.start == index => {
                    xml += &self.table(document.table(table))
                }
                BlockKind::Code(listing) if document.listing(listing).blocks.start == index => {
                    xml += &self.listing(index, listing)
                }
                BlockKind::Row(_) | BlockKind::Code(_) => {}
                BlockKind::Rule => xml += r#"<w:p><w:pPr><w:pStyle w:val="Rule"/></w:pPr></w:p>"#,
                _ => {
                    xml += &self.title_of_alert(index, block);
                    let content = self.inline(block.text.clone(), Style::empty());
                    xml += &self.paragraph(index, None, &content);
                }
            }
        }
        xml
    }

    fn title_of_alert(&self, index: usize, block: &Block) -> String {
        let container = self.document.containers(block).next().filter(|container| container.blocks.start == index);
        let Some((ContainerKind::Quote(Some(alert)), label)) =
            container.map(|container| (&container.kind, &container.label))
        else {
            return String::new();
        };
        let title = run(&label.clone().unwrap_or(format!("{alert:?}")), Look { style: Style::BOLD, ..Look::default() });
        format!(r#"<w:p><w:pPr><w:pStyle w:val="Quote"/><w:keepNext/></w:pPr>{title}</w:p>"#)
    }

    fn paragraph(&mut self, index: usize, style: Option<&str>, content: &str) -> String {
        let block = &self.document.blocks()[index];
        let around: Vec<_> = self.document.containers(block).collect();
        let items: Vec<_> =
            around.iter().filter(|container| matches!(container.kind, ContainerKind::Item { .. })).collect();
        let is_in = |wanted: fn(&ContainerKind) -> bool| around.iter().any(|container| wanted(&container.kind));
        let own_style = match block.kind {
            BlockKind::Heading(level) => format!("Heading{level}"),
            _ if is_in(|kind| matches!(kind, ContainerKind::Footnote(_))) => "FootnoteText".into(),
            _ if is_in(|kind| matches!(kind, ContainerKind::Quote(_))) => "Quote".into(),
            _ if !items.is_empty() => "ListParagraph".into(),
            _ => "BodyText".into(),
        };
        let mut xml = format!(r#"<w:p><w:pPr><w:pStyle w:val="{}"/>"#, style.unwrap_or(&own_style));
        let direction = if block.is_right_to_left { "<w:bidi/>" } else { "" };
        match items.first().map(|item| (&item.kind, item.blocks.start == index && style.is_none())) {
            Some((&ContainerKind::Item { number, checked }, true)) => {
                xml += &self.package.numbering.item(items.len() - 1, number, checked);
                xml += direction;
            }
            Some(_) => xml += &format!(r#"{direction}<w:ind w:left="{}"/>"#, INDENT * items.len().min(9)),
            None => xml += direction,
        }
        if is_centred(self.document, block) {
            xml += r#"<w:jc w:val="center"/>"#;
        }
        xml += "</w:pPr>";
        if self.targets.remove(&index) {
            let id = self.package.next_id();
            xml += &format!(r#"<w:bookmarkStart w:id="{id}" w:name="_b{index}"/><w:bookmarkEnd w:id="{id}"/>"#);
        }
        format!("{xml}{content}</w:p>")
    }

    fn listing(&mut self, index: usize, listing: usize) -> String {
        let document = self.document;
        let mut xml = String::new();
        let listing = document.listing(listing);
        let text = document.listing_text(listing);
        if listing.is_picture()
            && let Some(drawing) = self.package.drawing(text.start, &document.reading()[text.clone()])
        {
            let content = self.starts_within(&text) + &drawing + &self.marks_until(text.end, false);
            return self.paragraph(index, Some("Figure"), &content);
        }
        if !listing.caption.is_empty() {
            xml += &self.paragraph(index, Some("Caption"), &run(&listing.caption, Look::default()));
        }
        let content = self.inline(text, Style::empty());
        xml + &self.paragraph(index, Some("SourceCode"), &content)
    }

    fn table(&mut self, table: &Table) -> String {
        let document = self.document;
        let count = table.columns.len().max(1);
        let mut lengths = vec![MIN_COLUMN_LETTERS; count];
        for row in &document.blocks()[table.blocks.clone()] {
            for (length, cell) in lengths.iter_mut().zip(document.cells(row)) {
                *length = cell.len().clamp(*length, MAX_COLUMN_LETTERS);
            }
        }
        let all: usize = lengths.iter().sum();
        let grid: String =
            lengths.iter().map(|own| format!(r#"<w:gridCol w:w="{}"/>"#, TEXT_WIDTH * own / all)).collect();
        let mut xml = format!(
            r#"<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"#
        );
        for (number, row) in document.blocks()[table.blocks.clone()].iter().enumerate() {
            let is_header = number == 0 && table.has_header;
            xml += if is_header { "<w:tr><w:trPr><w:tblHeader/></w:trPr>" } else { "<w:tr>" };
            let cells = document.cells(row).chain(std::iter::repeat(row.text.end..row.text.end));
            for (column, cell) in cells.take(count.max(document.cells(row).count())).enumerate() {
                let side = match table.columns.get(column) {
                    Some(Alignment::Center) => "center",
                    Some(Alignment::Right) => "right",
                    _ => "left",
                };
                let content = self.inline(cell, if is_header { Style::BOLD } else { Style::empty() });
                xml += &format!(
                    r#"<w:tc><w:p><w:pPr><w:pStyle w:val="TableText"/><w:jc w:val="{side}"/></w:pPr>{content}</w:p></w:tc>"#
                );
            }
            xml += "</w:tr>";
        }
        // Two tables with nothing between them would be one.
        xml + r#"</w:tbl><w:p><w:pPr><w:pStyle w:val="TableText"/></w:pPr></w:p>"#
    }

    fn inline(&mut self, range: Range<usize>, style: Style) -> String {
        let mut xml = String::new();
        for piece in pieces(self.document, range.clone(), &self.cuts) {
            xml += &if piece.object.is_some() {
                self.starts_within(&piece.range)
            } else {
                self.marks_until(piece.range.start, true)
            };
            xml += &self.piece(&piece, style);
        }
        xml + &self.marks_until(range.end, false)
    }

    fn piece(&mut self, piece: &Piece<'_>, style: Style) -> String {
        let index = self.footnotes.partition_point(|footnote| footnote.reference.end <= piece.range.start);
        if let Some(footnote) =
            self.footnotes.get(index).filter(|footnote| footnote.reference.start <= piece.range.start)
        {
            let sign = format!(
                r#"<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteReference w:id="{}"/></w:r>"#,
                index + 1
            );
            return if footnote.reference.start == piece.range.start { sign } else { String::new() };
        }
        let text = &self.document.reading()[piece.range.clone()];
        let drawing = piece.object.and_then(|object| self.package.drawing(object.text.start, text));
        let style = style | piece.style | if self.highlights > 0 { HIGHLIGHTED } else { Style::empty() };
        let look = Look { style, is_link: piece.link.is_some(), is_deleted: self.deletion.is_some() };
        let mut xml = drawing.unwrap_or_else(|| run(text, look));
        if let Some(signature) = &self.deletion {
            xml = format!(r#"<w:del w:id="{}" {signature}>{xml}</w:del>"#, self.package.next_id());
        }
        linked(xml, piece.link.as_ref(), self.package)
    }

    /// A note on some of a picture's source is on all of the picture.
    fn starts_within(&mut self, range: &Range<usize>) -> String {
        let mut xml = self.marks_until(range.start, true);
        let mut index = 0;
        while let Some((offset, mark)) = self.marks.get(index).filter(|(offset, _)| *offset < range.end) {
            if let (Mark::CommentStart(start), true) = (mark, *offset > range.start) {
                xml += start;
                self.marks.remove(index);
            } else {
                index += 1;
            }
        }
        xml
    }

    /// What starts at `offset` itself waits for the text that it is on, unless that comes next.
    fn marks_until(&mut self, offset: usize, has_text_next: bool) -> String {
        let is_due = |(at, mark): &mut (usize, Mark)| {
            *at < offset || (*at == offset && (has_text_next || *mark <= Mark::HighlightEnd))
        };
        let mut xml = String::new();
        while let Some((_, mark)) = self.marks.pop_front_if(is_due) {
            match mark {
                Mark::CommentStart(own) | Mark::CommentEnd(own) => xml += &own,
                Mark::HighlightStart => self.highlights += 1,
                Mark::HighlightEnd => self.highlights -= 1,
                Mark::DeletionStart(signature) => self.deletion = Some(signature),
                Mark::Inserted(own) => {
                    self.deletion = None;
                    xml += &own;
                }
            }
        }
        xml
    }
}
