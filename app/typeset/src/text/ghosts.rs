//! Words that are shown in a paragraph without being part of its text, as deleted ones are.

use std::ops::Range;

use egui::Context;

use super::{Look, Paragraph, Span, TextLayout};

pub struct Ghost<'a> {
    pub at: usize,
    pub text: &'a str,
    pub look: Look,
}

impl TextLayout {
    /// The ghosts are in order. Each stands for the empty range at its place, so no selection holds it.
    pub fn with_ghosts(ctx: &Context, mut paragraph: Paragraph<'_>, ghosts: &[Ghost<'_>], width: f32) -> Self {
        if ghosts.is_empty() {
            return Self::new(ctx, &paragraph, width);
        }
        paragraph.restyle(ghosts.iter().map(|ghost| (ghost.at..ghost.at, ())).collect(), |_, ()| ());
        let (mut text, mut spans, mut waiting) = (String::new(), Vec::new(), ghosts.iter().peekable());
        // Where each span is in `text`, and in the paragraph's own.
        let mut origins: Vec<(usize, Range<usize>)> = Vec::new();
        for span in paragraph.spans.iter().map(Some).chain([None]) {
            let start = span.map_or(paragraph.range.end, |span| span.range.start);
            let before = std::iter::from_fn(|| waiting.next_if(|ghost| ghost.at <= start || span.is_none()));
            let before = before.flat_map(|&Ghost { text, look, .. }| {
                // A little room, or 100 replaced by 60 would read as 10060.
                let gap =
                    (!text.starts_with(char::is_whitespace)).then(|| ("\u{2009}", Look::plain(look.face, look.color)));
                [(text, look)]
                    .into_iter()
                    .chain(gap)
                    .map(|(text, look)| (text, Span { range: start..start, look, inset: None }))
            });
            for (words, span) in before
                .chain(span.map(|it| (&paragraph.text[it.range.clone()], Span { range: it.range.clone(), ..*it })))
            {
                origins.push((text.len(), span.range.clone()));
                spans.push(Span { range: text.len()..text.len() + words.len(), ..span });
                text.push_str(words);
            }
        }
        let mut layout = Self::new(ctx, &Paragraph { text: &text, range: 0..text.len(), spans, ..paragraph }, width);
        let own = |offset: usize| {
            let (start, range) = &origins[origins.partition_point(|origin| origin.0 <= offset).saturating_sub(1)];
            (range.start + offset - start).min(range.end)
        };
        let ranges =
            layout.clusters.iter_mut().map(|it| &mut it.range).chain(layout.lines.iter_mut().map(|it| &mut it.range));
        for range in ranges {
            *range = own(range.start)..own(range.end);
        }
        Self { range: paragraph.range, own_text: Some(text), ..layout }
    }
}
