//! Some source with a little of what stood around it, by which it is known again after later edits.

use std::ops::Range;

use mindle_document::meet;
use serde::{Deserialize, Serialize};

/// How much source is kept on each side of a place, and how much of that must agree on one side.
const MARGIN: usize = 60;
const CONTEXT: usize = 32;
/// On the other side, where a neighbour may have changed since.
const EDGE: usize = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    text: String,
    inner: Range<usize>,
}

impl Excerpt {
    pub fn of(source: &str, range: Range<usize>) -> Self {
        let outer = widened(source, &range, [MARGIN; 2]);
        Self { inner: range.start - outer.start..range.end - outer.start, text: source[outer].to_owned() }
    }

    /// Whether a range of some later source stood here as it does there.
    pub(crate) fn holds(&self, source: &str, range: &Range<usize>) -> bool {
        [[CONTEXT, EDGE], [EDGE, CONTEXT]].into_iter().any(|context| {
            let outer = widened(source, range, context);
            let mut starts =
                self.text.match_indices(&source[outer.clone()]).map(|(at, _)| at + range.start - outer.start);
            starts.any(|start| meet(&(start..start + range.len()), &self.inner))
        })
    }

    /// Where it is in a later source: in the one place that has it with the most of its context.
    pub fn find_in(&self, source: &str) -> Option<Range<usize>> {
        self.text.get(self.inner.clone())?;
        let contexts = [[MARGIN; 2], [MARGIN, 0], [0, MARGIN], [CONTEXT / 2, 0], [0, CONTEXT / 2]];
        contexts.into_iter().chain([[0, 0]]).find_map(|context| {
            let outer = widened(&self.text, &self.inner, context);
            let mut places = source.match_indices(&self.text[outer.clone()]);
            let start = places.next().filter(|_| places.next().is_none())?.0 + self.inner.start - outer.start;
            Some(start..start + self.inner.len())
        })
    }
}

fn widened(source: &str, range: &Range<usize>, [before, after]: [usize; 2]) -> Range<usize> {
    source.floor_char_boundary(range.start.saturating_sub(before))..source.ceil_char_boundary(range.end + after)
}
