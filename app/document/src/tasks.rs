//! The boxes of a task list: how many are ticked, and whether a change only ticks one.

use std::fmt;
use std::ops::Range;

use crate::block::ContainerKind;
use crate::document::Document;

/// What a change has done to a task's box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    Done,
    Reopened,
}

/// It reads as `5/27`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.done, self.total)
    }
}

impl Document {
    /// Of the tasks that begin in some blocks. `None` if there are none.
    pub fn progress_in(&self, blocks: Range<usize>) -> Option<Progress> {
        let counts = self.ticks.get_or_init(|| {
            let mut counts = vec![(0, 0)];
            for container in &self.containers {
                if let ContainerKind::Item { checked: Some(is_ticked), .. } = container.kind {
                    let done = counts[counts.len() - 1].1 + usize::from(is_ticked);
                    counts.push((container.blocks.start, done));
                }
            }
            counts
        });
        let [first, last] = [blocks.start, blocks.end].map(|block| counts[1..].partition_point(|task| task.0 < block));
        (first < last).then(|| Progress { done: counts[last].1 - counts[first].1, total: last - first })
    }

    pub fn progress(&self) -> Option<Progress> {
        self.progress_in(0..self.blocks.len())
    }

    /// Whether a range of the source is what stands in the box of the task that starts a block.
    pub(crate) fn is_task_box(&self, source: &Range<usize>, block: usize) -> bool {
        let line = self.source[..source.start].rsplit(['\n', '\r']).next().unwrap_or_default();
        let is_bullet = |lead: &str| !lead.contains(|sign: char| sign.is_alphabetic() || sign == ']');
        line.strip_suffix('[').is_some_and(is_bullet)
            && self.source[source.end..].starts_with(']')
            && self.progress_in(block..block + 1).is_some()
    }
}
