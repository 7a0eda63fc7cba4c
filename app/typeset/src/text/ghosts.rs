//! Words that are shown in a paragraph without being part of its text, as deleted ones are.

use std::ops::Range;

use egui::Context;

use super::{Line, Look, Paragraph, Span, TextLayout};
use crate::look::Family;

pub struct Ghost<'a> {
    pub at: usize,
    pub text: &'a str,
    pub look: Look,
    /// Where it starts in the text that it is from, if it is to be selected there.
    pub origin: Option<usize>,
}

/// A paragraph's text with its ghosts in it.
#[derive(Default)]
struct Mixed {
    text: String,
    spans: Vec<Span>,
    /// For each span, what it stands for in the paragraph's own text, and its ghost's origin.
    sources: Vec<(Range<usize>, Option<usize>)>,
}

impl Mixed {
    fn push(&mut self, words: &str, span: &Span, origin: Option<usize>) {
        self.sources.push((span.range.clone(), origin));
        self.spans.push(Span { range: self.text.len()..self.text.len() + words.len(), ..*span });
        self.text.push_str(words);
    }

    fn push_ghost(&mut self, &Ghost { text, look, origin, .. }: &Ghost<'_>, at: usize) {
        self.push(text, &Span { range: at..at, look, inset: None }, origin);
        // A little room, or 100 replaced by 60 would read as 10060.
        if !text.starts_with(char::is_whitespace) && !text.ends_with('\n') {
            // In code, a thin space would get the sign of one that is in the file.
            self.push(
                if look.face.family == Family::Mono { " " } else { "\u{2009}\u{2009}" },
                &Span { range: at..at, look: Look::plain(look.face, look.color), inset: None },
                None,
            );
        }
    }
}

impl TextLayout {
    /// The ghosts are in order. Each stands for the empty range at its place, so no selection holds it.
    pub fn with_ghosts(ctx: &Context, mut paragraph: Paragraph<'_>, ghosts: &[Ghost<'_>], width: f32) -> Self {
        if ghosts.is_empty() {
            return Self::new(ctx, &paragraph, width);
        }
        paragraph.restyle(ghosts.iter().map(|ghost| (ghost.at..ghost.at, ())).collect(), |_, ()| ());
        let mut mixed = Mixed::default();
        let mut waiting = ghosts.iter().peekable();
        for span in &paragraph.spans {
            while let Some(ghost) = waiting.next_if(|ghost| ghost.at <= span.range.start) {
                mixed.push_ghost(ghost, span.range.start);
            }
            mixed.push(&paragraph.text[span.range.clone()], span, None);
        }
        for ghost in waiting {
            mixed.push_ghost(ghost, paragraph.range.end);
        }
        let Mixed { text, spans, sources } = mixed;
        let starts: Vec<_> = spans.iter().map(|span| span.range.start).collect();
        let mut layout = Self::new(ctx, &Paragraph { text: &text, range: 0..text.len(), spans, ..paragraph }, width);
        let span_at = |offset: usize| starts.partition_point(|&start| start <= offset).saturating_sub(1);
        let ghosts = layout.only(|offset| Some(sources[span_at(offset)].1? + offset - starts[span_at(offset)]));
        let own = |offset: usize| {
            let range = &sources[span_at(offset)].0;
            (range.start + offset - starts[span_at(offset)]).min(range.end)
        };
        let clusters = layout.clusters.iter_mut().map(|cluster| &mut cluster.range);
        for range in clusters.chain(layout.lines.iter_mut().map(|line| &mut line.range)) {
            *range = own(range.start)..own(range.end);
        }
        Self { range: paragraph.range, own_text: Some(text), ghosts, ..layout }
    }

    /// An overlay of the fragments that `origin` knows, with the offsets that it gives.
    fn only(&self, origin: impl Fn(usize) -> Option<usize>) -> Option<Box<Self>> {
        let mut clusters = self.clusters.clone();
        let mut lines = Vec::new();
        for line in &self.lines {
            for fragment in &line.fragments {
                let Some(start) = origin(fragment.words.start) else { continue };
                let moved = |offset: usize| start + offset - fragment.words.start;
                for cluster in &mut clusters[fragment.clusters.clone()] {
                    cluster.range = moved(cluster.range.start)..moved(cluster.range.end);
                }
                let top = line.baseline - self.font_size * 1.01;
                let bottom = line.baseline + self.font_size * 0.35;
                let range = start..moved(fragment.words.end);
                lines.push(Line { range, top, bottom, baseline: line.baseline, fragments: vec![fragment.clone()] });
            }
        }
        let range = lines.iter().map(|line| line.range.start).min()?..lines.iter().map(|line| line.range.end).max()?;
        Some(Box::new(Self { range, lines, clusters, ghosts: None, own_text: None, is_overlay: true, ..*self }))
    }
}
