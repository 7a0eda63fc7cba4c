//! Between rectangles on a page and ranges of its text.

use std::ops::Range;

use crate::text::{Line, Page};

/// Left, top, right and bottom.
pub type Area = [f32; 4];

impl Line {
    pub fn range(&self) -> Range<usize> {
        self.letters[0].start as usize..self.end as usize
    }

    pub fn area(&self) -> Area {
        let first = self.letters[0];
        let last = self.letters[self.letters.len() - 1];
        [first.left.min(last.left), self.top, first.right.max(last.right), self.bottom]
    }

    /// Across and down. Both are nothing where they overlap.
    pub fn distance_to(&self, [left, top, right, bottom]: Area) -> [f32; 2] {
        let own = self.area();
        [(own[0] - right).max(left - own[2]).max(0.0), (own[1] - bottom).max(top - own[3]).max(0.0)]
    }

    fn letters_with_ranges(&self) -> impl Iterator<Item = (Range<usize>, f32, f32)> {
        let ends = self.letters[1..].iter().map(|next| next.start).chain([self.end]);
        self.letters
            .iter()
            .zip(ends)
            .map(|(letter, end)| (letter.start as usize..end as usize, letter.left, letter.right))
    }
}

impl Page {
    /// From the first letter whose middle is in one of the areas to the last.
    pub fn text_in(&self, areas: &[Area]) -> Option<Range<usize>> {
        let mut found: Option<Range<usize>> = None;
        for &[left, top, right, bottom] in areas {
            for line in self.lines.iter().filter(|line| (top..=bottom).contains(&line.top.midpoint(line.bottom))) {
                for (range, from, to) in line.letters_with_ranges() {
                    if (left..=right).contains(&from.midpoint(to)) {
                        let known = found.unwrap_or(range.clone());
                        found = Some(known.start.min(range.start)..known.end.max(range.end));
                    }
                }
            }
        }
        found
    }

    /// One for each line.
    pub fn areas_of(&self, wanted: &Range<usize>) -> Vec<Area> {
        let mut areas = Vec::new();
        for line in self.lines.iter().filter(|line| line.range().start < wanted.end && wanted.start < line.range().end)
        {
            let mut area = [f32::INFINITY, line.top, f32::NEG_INFINITY, line.bottom];
            for (_, left, right) in line.letters_with_ranges().filter(|(range, ..)| wanted.contains(&range.start)) {
                area[0] = area[0].min(left);
                area[2] = area[2].max(right);
            }
            if area[0] < area[2] {
                areas.push(area);
            }
        }
        areas
    }

    /// A line that is long enough to be found again is preferred, as a caption is to a number on an axis.
    pub fn nearest_line(&self, area: Area) -> Option<&Line> {
        self.line_nearest_to(area, 400.0)
    }

    fn line_nearest_to(&self, area: Area, cost_of_short: f32) -> Option<&Line> {
        let distance = |line: &&Line| {
            let [across, down] = line.distance_to(area);
            across + 4.0 * down + if line.letters.len() < 12 { cost_of_short } else { 0.0 }
        };
        self.lines.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    /// The line that a link to that corner leads to.
    pub fn line_after(&self, left: Option<f32>, top: Option<f32>) -> Option<&Line> {
        let left = left.unwrap_or(0.0);
        let top = top.unwrap_or(0.0);
        let distance = |line: &&Line| (line.area()[0] - left).abs() / 4.0 + (line.top - top).abs();
        let below = self.lines.iter().filter(|line| line.bottom > top + 1.0);
        below.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    pub fn line_at(&self, offset: usize) -> Option<&Line> {
        self.lines.iter().find(|line| offset < line.range().end)
    }

    /// The gap between two letters that is nearest to the middle of an area.
    pub fn gap_at(&self, area: Area) -> Option<usize> {
        let middle = area[0].midpoint(area[2]);
        let line = self.line_nearest_to(area, 0.0)?;
        let after = line.letters_with_ranges().find(|(_, left, right)| middle < left.midpoint(*right));
        Some(after.map_or(line.range().end, |(range, ..)| range.start))
    }
}
