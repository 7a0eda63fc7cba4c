//! The lines that GitHub's diff of a file has, which are the only ones that take a comment.

use mindle_document::{Difference, LineChanges, Side};

/// A line that is not one of a kind counts as found only among so many that are the same.
const LEAST_RUN: usize = 3;

pub struct Patch<'a> {
    lines: Vec<Line<'a>>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    hunk: usize,
    /// From 1, on each side that has it.
    numbers: [Option<usize>; 2],
    pub text: &'a str,
}

impl Line<'_> {
    pub fn number(&self, side: Side) -> Option<usize> {
        self.numbers[side as usize]
    }
}

impl<'a> Patch<'a> {
    pub fn parse(patch: &'a str) -> Self {
        let (mut lines, mut hunk, mut next) = (Vec::new(), 0, [0, 0]);
        for line in patch.lines() {
            if let Some(header) = line.strip_prefix("@@ ") {
                let mut starts = header.split(' ').map(|range| range.get(1..)?.split(',').next()?.parse().ok());
                next = [(); 2].map(|()| starts.next().flatten().unwrap_or(0));
                hunk += 1;
            } else if !line.starts_with('\\') {
                let has = [!line.starts_with('+'), !line.starts_with('-')];
                let numbers = [0, 1].map(|side| has[side].then_some(next[side]));
                next = [0, 1].map(|side| next[side] + usize::from(has[side]));
                lines.push(Line { hunk, numbers, text: line.get(1..).unwrap_or_default() });
            }
        }
        Self { lines }
    }

    pub fn side(&self, side: Side) -> Vec<Line<'a>> {
        self.lines.iter().filter(|line| line.number(side).is_some()).copied().collect()
    }

    /// GitHub's numbers for some lines of a text, which may differ from its own. `None` unless one hunk has all of them.
    pub fn place(&self, text: &str, [first, last]: [usize; 2]) -> Option<[usize; 2]> {
        let (theirs, ours): (_, Vec<_>) = (self.side(Side::After), text.lines().collect());
        let is_same = |line: &Line<'_>| {
            line.number(Side::After).and_then(|number| ours.get(number.checked_sub(1)?)) == Some(&line.text)
        };
        if theirs.iter().all(is_same) {
            let index_of = |number| theirs.iter().position(|line| line.number(Side::After) == Some(number));
            return span(&theirs[index_of(first)?..=index_of(last)?], Side::After);
        }
        let whole = |lines: &mut dyn Iterator<Item = &str>| lines.flat_map(|line| [line, "\n"]).collect::<String>();
        let runs = LineChanges::new(
            &whole(&mut theirs.iter().map(|line| line.text)),
            &whole(&mut ours.iter().copied()),
            false,
        )
        .runs;
        let (start, end) =
            (Difference::default(), Difference { before: theirs.len()..theirs.len(), after: ours.len()..ours.len() });
        let mut same =
            [&start].into_iter().chain(&runs).zip(runs.iter().chain([&end])).map(|(last, next)| last.until(next));
        let same = same.find(|same| same.after.start < first && last <= same.after.end)?;
        let is_alone = |line: &&str| ours.iter().filter(|other| *other == line).count() == 1;
        let index = same.before.start + (first - 1 - same.after.start);
        let is_sure = same.after.len() >= LEAST_RUN || ours[first - 1..last].iter().any(is_alone);
        span(&theirs[index..=index + (last - first)], Side::After).filter(|_| is_sure)
    }

    /// The same for words that were removed, and stood on those lines of some earlier text.
    pub fn place_removed(&self, words: &str, [first, last]: [usize; 2]) -> Option<[usize; 2]> {
        let (theirs, words) = (self.side(Side::Before), mindle_document::with_plain_line_ends(words));
        let has_them = |lines: &&[Line<'_>]| {
            lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n").contains(words.trim())
        };
        let is_removed = |lines: &&[Line<'_>]| lines.iter().any(|line| line.number(Side::After).is_none());
        let found: Vec<_> = theirs.windows(last.checked_sub(first)? + 1).filter(has_them).filter(is_removed).collect();
        let in_place = found.iter().find(|lines| lines[0].number(Side::Before) == Some(first));
        span(in_place.or(found.first().filter(|_| found.len() == 1))?, Side::Before)
    }
}

fn span(lines: &[Line<'_>], side: Side) -> Option<[usize; 2]> {
    let (first, last) = lines.first().zip(lines.last()).filter(|(first, last)| first.hunk == last.hunk)?;
    Some([first.number(side)?, last.number(side)?])
}

#[cfg(test)]
mod tests {
    use super::Patch;

    const PATCH: &str =
        "@@ -1,3 +1,3 @@\n a\n-b\n+B\n }\n@@ -8,2 +8,3 @@ def f():\n h\n+new\n }\n\\ No newline at end of file";
    const TEXT: &str = "a\nB\n}\nd\ne\n}\ng\nh\nnew\n}";

    #[test]
    fn only_lines_of_one_hunk_have_a_place() {
        let place = |lines| Patch::parse(PATCH).place(TEXT, lines);

        assert_eq!([[2, 2], [8, 10], [6, 6], [3, 8]].map(place), [Some([2, 2]), Some([8, 10]), None, None]);
    }

    #[test]
    fn in_a_text_that_differs_a_line_has_githubs_number_or_none() {
        let local = format!("one\ntwo\n{}", TEXT.replace('B', "not pushed"));
        let place = |lines| Patch::parse(PATCH).place(&local, lines);

        assert_eq!([[11, 11], [4, 4], [8, 8], [1, 1]].map(place), [Some([9, 9]), None, None, None]);
    }

    #[test]
    fn removed_words_are_on_the_left() {
        let place = |words| Patch::parse(PATCH).place_removed(words, [7, 7]);

        assert_eq!(["b", "h", "x"].map(place), [Some([2, 2]), None, None]);
    }
}
