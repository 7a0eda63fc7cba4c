//! What differs between two texts in whole lines, which is how changes to code are read.

use std::borrow::Cow;

use crate::diff::{Difference, line_starts};
use crate::pair::{Pair, Side};
use crate::runs::{Sliding, runs_between};

pub struct LineChanges {
    /// Of the earlier text and the later, each with its end after them.
    starts: Pair<Vec<usize>>,
    /// The lines that differ, counted from 0.
    pub runs: Vec<Difference>,
}

impl LineChanges {
    /// With `ignores_space`, lines that differ in nothing else are the same.
    pub fn new(before: &str, after: &str, ignores_space: bool) -> Self {
        let starts = Pair::new(before, after).map(line_starts);
        let old: Vec<_> = comparable_lines(before, &starts.before, ignores_space).collect();
        let new: Vec<_> = comparable_lines(after, &starts.after, ignores_space).collect();
        Self { runs: runs_between(&old, &new, Sliding::ByIndentation), starts }
    }

    /// The same texts, with their differences cut otherwise. These runs may follow one another with no line between.
    pub fn with_runs(&self, runs: Vec<Difference>) -> Self {
        Self { starts: self.starts.clone(), runs }
    }

    /// Of one text's lines, with its end after them.
    pub fn starts(&self, side: Side) -> &[usize] {
        &self.starts[side]
    }

    /// How many lines the earlier text and the later have.
    pub fn line_counts(&self) -> Pair<usize> {
        self.starts.as_ref().map(|starts| starts.len() - 1)
    }

    /// Of a line that is counted from 0, with its end.
    pub fn length_of(&self, side: Side, line: usize) -> usize {
        self.starts[side][line + 1] - self.starts[side][line]
    }

    pub fn added(&self) -> usize {
        self.runs.iter().map(|run| run.after.len()).sum()
    }

    pub fn removed(&self) -> usize {
        self.runs.iter().map(|run| run.before.len()).sum()
    }

    /// The source of some lines of each text, with their ends.
    pub fn bytes_of(&self, lines: &Difference) -> Difference {
        let Pair { before: old, after: new } = &self.starts;
        Difference {
            before: old[lines.before.start]..old[lines.before.end],
            after: new[lines.after.start]..new[lines.after.end],
        }
    }
}

fn comparable_lines<'a>(text: &'a str, starts: &[usize], ignores_space: bool) -> impl Iterator<Item = Cow<'a, [u8]>> {
    starts.array_windows().map(move |&[start, end]| {
        let line = &text[start..end];
        if !ignores_space {
            return line.as_bytes().into();
        }
        // The end stays, or a line that is put back after a last one without any would join it.
        let end = if line.ends_with(['\r', '\n']) { "\n" } else { "" };
        line.split_whitespace().chain([end]).collect::<String>().into_bytes().into()
    })
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn lines_that_differ_only_in_space_can_count_as_the_same() {
        let before = "if a:\n  run(1,2)\nstop()\n";
        let after = "if a:\n\trun(1, 2)\nhalt()\n";

        assert_eq!(LineChanges::new(before, after, false).runs, [Difference { before: 1..3, after: 1..3 }]);
        assert_eq!(LineChanges::new(before, after, true).runs, [Difference { before: 2..3, after: 2..3 }]);
    }
}
