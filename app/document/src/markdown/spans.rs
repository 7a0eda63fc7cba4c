//! The markup within a paragraph that is not read, which an edit of its words must keep whole.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{OPTIONS, front_matter_end, is_struck, repair};

/// Emphasis, a link or code. Its ranges are in the source.
pub struct Span {
    /// With its marks.
    pub outer: Range<usize>,
    pub inner: Range<usize>,
    pub is_code: bool,
    pub is_link: bool,
}

#[derive(Default)]
pub struct InlineMarkup {
    /// In order, and the outer before the inner.
    pub spans: Vec<Span>,
    /// Of HTML.
    pub tags: Vec<Range<usize>>,
}

impl InlineMarkup {
    pub fn of(source: &str) -> Self {
        let body = front_matter_end(source).unwrap_or(0);
        let mut markup = Self::default();
        let mut open_links = Vec::new();
        let mut reached = 0;
        for (event, range) in Parser::new_ext(&repair::repaired(&source[body..]), OPTIONS).into_offset_iter() {
            let outer = body + range.start..body + range.end;
            let leading = |mark: char| source[outer.clone()].chars().take_while(|&own| own == mark).count();
            let mark_length = match event {
                Event::Start(Tag::Emphasis | Tag::Link { .. }) => 1,
                Event::Start(Tag::Strong) => 2,
                Event::Start(Tag::Strikethrough) if is_struck(source, &outer) => leading('~'),
                Event::Code(_) => leading('`'),
                _ => 0,
            };
            let is_link = matches!(event, Event::Start(Tag::Link { .. }));
            if is_link {
                open_links.push(markup.spans.len());
            } else if let Event::End(TagEnd::Link) = event {
                let link = &mut markup.spans[open_links.pop().unwrap_or_default()];
                link.inner.end = reached.max(link.inner.start);
            } else if let Event::InlineHtml(_) = event {
                markup.tags.push(outer.clone());
            }
            reached = if let Event::Start(_) = event { outer.start } else { outer.end };
            if mark_length > 0 {
                let inner = outer.start + mark_length..outer.end - mark_length;
                markup.spans.push(Span { outer, inner, is_code: matches!(event, Event::Code(_)), is_link });
            }
        }
        markup
    }
}
