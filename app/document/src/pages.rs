//! Fills the text model from a PDF. Its source is the text of its pages, and reads as it is.

use crate::block::{Block, BlockKind, Run, Style};
use crate::document::Document;
use crate::form::Form;

/// With line ends around it, so that pages are compared line by line.
const PAGE_BREAK: &str = "\n\u{C}\n";

impl Document {
    pub fn from_page_texts(pages: &[String]) -> Self {
        Self::from_pages(pages.join(PAGE_BREAK))
    }

    pub(crate) fn from_pages(source: String) -> Self {
        let (mut document, mut start) = (Self::default(), 0);
        for page in source.split(PAGE_BREAK) {
            let text = start..start + page.len();
            start = text.end + PAGE_BREAK.len();
            document.blocks.push(Block {
                kind: BlockKind::Page,
                text,
                container: None,
                is_tight: false,
                is_centred: false,
                lines_before: 0,
                is_right_to_left: false,
            });
        }
        let whole = 0..source.len() as u32;
        document.runs =
            vec![Run { text: whole.clone(), source: whole, is_verbatim: true, link: None, style: Style::empty() }];
        (document.reading, document.source, document.form) = (source.replace('\u{C}', "\n"), source, Form::Pages);
        document
    }

    /// The page, from 0, that an offset in either text is on, if the document has pages.
    pub fn page_at(&self, offset: usize) -> Option<usize> {
        (self.form == Form::Pages).then(|| self.block_at(offset))
    }
}
