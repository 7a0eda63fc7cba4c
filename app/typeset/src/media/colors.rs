//! The colours of one text. A long one takes a while, so until then each stretch that is looked at is coloured by itself.

use std::collections::HashMap;
use std::ops::Range;

use egui::Context;
use mindle_media::Token;

use super::{MAX_SHORT_CODE_BYTES, Media, Tokens};

/// Stretches start and end near multiples of this, so that lines beside each other share one.
const STRETCH_BYTES: usize = 1_000;

#[derive(Default)]
pub struct Colors {
    whole: Option<Tokens>,
    /// By those multiples, each with where its text starts.
    stretches: HashMap<Range<usize>, (usize, Tokens)>,
}

impl Colors {
    /// It is another number whenever some line has other colours.
    pub fn progress(&self) -> usize {
        match self.whole.as_ref().and_then(|whole| whole.get()) {
            Some(_) => usize::MAX,
            None => self.stretches.values().filter(|(_, tokens)| tokens.get().is_some()).count(),
        }
    }

    /// Those that are known by now of some `lines` of `text`, which is always the same text.
    pub fn of_lines(
        &mut self,
        ctx: &Context,
        language: &str,
        text: &str,
        lines: &Range<usize>,
    ) -> Vec<(Range<usize>, Token)> {
        let is_known = self.whole.as_ref().is_some_and(|whole| whole.get().is_some());
        let stretch = (!is_known && text.len() > MAX_SHORT_CODE_BYTES).then(|| {
            &*self.stretches.entry(multiples_around(text, lines)).or_insert_with_key(|multiples| {
                let own = stretch_of(text, multiples);
                (own.start, Media::of(ctx).tokens(ctx, language, &text[own]))
            })
        });
        let whole = self.whole.get_or_insert_with(|| Media::of(ctx).tokens(ctx, language, text));
        let known =
            whole.get().map(|tokens| (0, tokens)).or_else(|| stretch.and_then(|(at, own)| Some((*at, own.get()?))));
        let Some((start, tokens)) = known else { return Vec::new() };
        let own = tokens[tokens.partition_point(|(range, _)| start + range.end <= lines.start)..].iter();
        let own = own.map(|(range, token)| (start + range.start..start + range.end, *token));
        own.take_while(|(range, _)| range.start < lines.end).collect()
    }
}

/// It holds the start of each of the lines, and the stretch goes on to the end of the last.
fn multiples_around(text: &str, lines: &Range<usize>) -> Range<usize> {
    let last_start = lines.start + text[lines.clone()].rfind('\n').map_or(0, |at| at + 1);
    lines.start / STRETCH_BYTES..last_start / STRETCH_BYTES + 1
}

/// From an empty line above it, if one is near, since that is seldom inside a string or a comment.
fn stretch_of(text: &str, &Range { start, end }: &Range<usize>) -> Range<usize> {
    let [near, start, end, far] =
        [start.saturating_sub(1), start, end, end + 1].map(|own| text.floor_char_boundary(own * STRETCH_BYTES));
    let above = &text[near..start];
    let first = above.rfind("\n\n").or_else(|| above.rfind('\n')).map_or(start, |at| near + at + 1);
    first..text[end..far].find('\n').map_or(far, |at| end + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_starts_with_a_line_and_has_all_that_it_is_for() {
        let text: String = (0..400).map(|line| "é".repeat(line * 7 % 45) + "\n").collect();
        let ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        for ends in ends.windows(2).chain(ends.windows(40)) {
            let lines = ends[0] + 1..ends[ends.len() - 1];

            let stretch = stretch_of(&text, &multiples_around(&text, &lines));

            assert!(stretch.start <= lines.start && lines.end <= stretch.end, "{lines:?} in {stretch:?}");
            assert!(stretch.start == 0 || text[..stretch.start].ends_with('\n'));
        }
    }
}
