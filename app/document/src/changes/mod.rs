//! What differs between two texts of a document, as changes that can each be read, kept and reverted.

mod compare;
mod counterparts;
mod grouping;
mod marks;
mod merge;
mod moves;
mod picks;
mod words;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use self::grouping::Grouping;
pub use self::marks::Deletion;
pub use self::merge::{Conflict, Merged};
use self::moves::Move;
pub use self::picks::{Pick, Splices};
pub use self::words::readable_differences;
use crate::diff::{Difference, Splice};
use crate::document::Document;
use crate::edit::Edit;
use crate::line_changes::LineChanges;
use crate::new_words::NewWords;
use crate::source_map::SourceByte;
use crate::tasks::Task;

pub struct Changes {
    pub before: Arc<Document>,
    pub after: Arc<Document>,
    edit: Arc<Edit>,
    found: OnceLock<Found>,
    /// As they are, and with white space ignored.
    lines: [OnceLock<Arc<LineChanges>>; 2],
    removed_words: OnceLock<NewWords>,
}

struct Found {
    hunks: Vec<Hunk>,
    /// For each hunk, the furthest that it or any before it reaches. A move holds the changes inside it.
    reaches: Vec<usize>,
    moves: Vec<usize>,
    /// Each move's [`Changes::left_by`] and its index, in that order.
    departures: Vec<(usize, usize)>,
    same: Vec<Difference>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HunkKind {
    Inserted,
    Deleted,
    Replaced,
    Moved,
}

/// One change.
#[derive(Debug)]
pub struct Hunk {
    pub kind: HunkKind,
    pub source: Difference,
    /// Where it is in the new reading text, and where it was in the old.
    pub reading: Range<usize>,
    pub earlier: Range<usize>,
    pub insertions: Vec<Range<usize>>,
    pub deletions: Vec<Deletion>,
    /// Only white space or a table's padding differs.
    pub is_spacing: bool,
    /// Most of a paragraph differs, so it is shown whole.
    pub is_rewrite: bool,
    /// The page alone does not tell what differs, as with a link's target.
    pub shows_source: bool,
    /// It only ticks a task's box, or clears it.
    pub task: Option<Task>,
    /// Wraps and item numbers that follow from it, and are kept or reverted with it.
    incidental: Vec<Difference>,
    moved: Option<Move>,
}

impl Hunk {
    fn of(source: Difference) -> Self {
        let kind = match (source.before.is_empty(), source.after.is_empty()) {
            (true, _) => HunkKind::Inserted,
            (_, true) => HunkKind::Deleted,
            _ => HunkKind::Replaced,
        };
        Self {
            kind,
            source,
            reading: 0..0,
            earlier: 0..0,
            insertions: Vec::new(),
            deletions: Vec::new(),
            is_spacing: false,
            is_rewrite: false,
            shows_source: false,
            task: None,
            incidental: Vec::new(),
            moved: None,
        }
    }
}

impl std::fmt::Debug for Changes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Changes({:?} to {:?})", self.before, self.after)
    }
}

impl Changes {
    pub fn new(before: Arc<Document>, after: Arc<Document>) -> Self {
        let edit = Arc::new(Edit::new(before.clone(), after.clone()));
        Self { before, after, edit, found: OnceLock::new(), lines: Default::default(), removed_words: OnceLock::new() }
    }

    /// In the order of the new text. A move comes before the changes inside it.
    pub fn hunks(&self) -> &[Hunk] {
        &self.found().hunks
    }

    /// The hunks that may touch a range of the reading text, with the index of the first.
    pub fn near(&self, range: &Range<usize>) -> (usize, &[Hunk]) {
        let first = self.found().reaches.partition_point(|&reach| reach < range.start);
        let rest = &self.hunks()[first..];
        (first, &rest[..rest.partition_point(|hunk| hunk.reading.start <= range.end)])
    }

    /// The source of a hunk as it was and as it is.
    pub fn sides(&self, hunk: &Hunk) -> [&str; 2] {
        [&self.before.source()[hunk.source.before.clone()], &self.after.source()[hunk.source.after.clone()]]
    }

    /// The same as far as the white space around it, or for a picture the whole of its lines.
    pub fn sides_in_words(&self, hunk: &Hunk) -> [&str; 2] {
        let is_picture = hunk.deletions.iter().any(|deletion| deletion.is_whole);
        let sides = self.sides(hunk);
        if !is_picture && sides.iter().any(|side| side.ends_with(char::is_whitespace)) {
            return sides;
        }
        let edges: &[char] = if is_picture { &['\r', '\n'] } else { &['\r', '\n', ' '] };
        [(&self.before, &hunk.source.before), (&self.after, &hunk.source.after)].map(|(document, range)| {
            let source = document.source();
            let mut start = source[..range.start].rfind(edges).map_or(0, |at| at + 1);
            let end = source[range.end..].find(edges).map_or(source.len(), |at| range.end + at);
            // A link is shown from its first word.
            if source[start..end].contains("](") && !source[start..end].contains('[') {
                start = source[..start].rfind(['[', '\n']).unwrap_or(start);
            }
            &source[start..end]
        })
    }

    /// Each with its index.
    pub fn moves(&self) -> impl Iterator<Item = (usize, &Hunk)> {
        self.found().moves.iter().map(|&index| (index, &self.hunks()[index]))
    }

    /// The moves that have left some places of the new reading text, each with its index.
    pub fn moves_from(&self, places: &Range<usize>) -> impl Iterator<Item = (usize, &Hunk)> {
        let all = &self.found().departures;
        let [first, end] = [places.start, places.end].map(|place| all.partition_point(|(at, _)| *at < place));
        all[first..end.max(first)].iter().map(|&(_, index)| (index, &self.hunks()[index]))
    }

    /// The first and the last line of the new source that it is on, without the blank ones around it.
    pub fn lines_of(&self, hunk: &Hunk) -> [usize; 2] {
        let text = self.sides(hunk)[1];
        let lead = if text.trim().is_empty() { 0 } else { text.len() - text.trim_start().len() };
        self.after.lines_of(&SourceByte(hunk.source.after.start + lead).spanning(text.trim()))
    }

    /// Those of the old text's sentences that have lost any.
    pub fn removed_words(&self) -> &NewWords {
        self.removed_words.get_or_init(|| {
            let mut words = NewWords::default();
            for hunk in self.hunks().iter().filter(|hunk| !hunk.earlier.is_empty() && hunk.moved.is_none()) {
                words.add(&self.before.reading()[self.before.sentences_around(&hunk.earlier)]);
                words.add(self.sides(hunk)[0]);
            }
            words
        })
    }

    /// The place in the new reading text that a move has left.
    pub fn left_by(&self, hunk: &Hunk) -> Option<usize> {
        let home = hunk.moved.as_ref()?.home;
        Some(marks::reading_of(&self.after, &(home..home)).start)
    }

    /// How many changes lie inside a move.
    pub fn inside(&self, index: usize) -> usize {
        let moved = &self.hunks()[index].source;
        let is_inside =
            |hunk: &&Hunk| moved.before.start <= hunk.source.before.start && hunk.source.before.end <= moved.before.end;
        self.hunks()[index + 1..].iter().take_while(is_inside).count()
    }

    /// The old source with one change made.
    pub fn kept(&self, hunk: &Hunk) -> String {
        let splices = match &hunk.moved {
            Some(moved) => {
                let text = rewrapped(self.after.source(), &moved.cut.after, &hunk.source.after, self.sides(hunk)[0]);
                vec![Splice::removing(moved.cut.before.clone()), Splice { range: moved.landing..moved.landing, text }]
            }
            None => hunk
                .parts()
                .map(|part| Splice::taking(&part.before, &self.after.source()[part.after.clone()]))
                .collect(),
        };
        Splice::apply_all(splices, self.before.source())
    }

    /// The new source with one change taken back. What was changed inside moved text goes back with it.
    pub fn reverted(&self, hunk: &Hunk) -> String {
        let splices = match &hunk.moved {
            Some(moved) => {
                let text = rewrapped(self.before.source(), &moved.cut.before, &hunk.source.before, self.sides(hunk)[1]);
                vec![Splice::removing(moved.cut.after.clone()), Splice { range: moved.home..moved.home, text }]
            }
            None => self.undoing(hunk).collect(),
        };
        Splice::apply_all(splices, self.after.source())
    }

    /// The splices by which some changes that are no moves are kept and reverted together.
    pub fn splices_of<'a>(&self, hunks: impl Iterator<Item = &'a Hunk>) -> Splices {
        let sources = crate::Pair::new(self.before.source(), self.after.source());
        Splices::of(sources, hunks.flat_map(Hunk::parts))
    }

    /// The old source with all these changes made, but for any moves.
    pub fn kept_in_place<'a>(&self, hunks: impl Iterator<Item = &'a Hunk>) -> String {
        Splice::apply_all(self.splices_of(hunks.filter(|hunk| hunk.moved.is_none())).keeping, self.before.source())
    }

    fn undoing(&self, hunk: &Hunk) -> impl Iterator<Item = Splice> {
        hunk.parts().map(|part| Splice::taking(&part.after, &self.before.source()[part.before.clone()]))
    }

    fn found(&self) -> &Found {
        self.found.get_or_init(|| {
            let comparison = compare::compare(&self.edit);
            let grouping = Grouping { before: &self.before, after: &self.after };
            let mut hunks = Vec::new();
            for (source, moved) in comparison.moves {
                hunks.push(Hunk { kind: HunkKind::Moved, moved: Some(moved), ..Hunk::of(source) });
            }
            for differences in comparison.differences {
                hunks.extend(grouping.hunks(differences));
            }
            for hunk in &mut hunks {
                marks::mark(hunk, &self.before, &self.after);
            }
            hunks.sort_by_key(|hunk| (hunk.reading.start, hunk.source.after.start));
            // Several changes in one picture show the old one once.
            for index in (1..hunks.len()).rev() {
                if hunks[index].deletions == hunks[index - 1].deletions {
                    hunks[index].deletions.clear();
                }
            }
            let mut reaches = Vec::with_capacity(hunks.len());
            for hunk in &hunks {
                reaches.push(hunk.reading.end.max(reaches.last().copied().unwrap_or(0)));
            }
            let moves: Vec<_> = (0..hunks.len()).filter(|&index| hunks[index].moved.is_some()).collect();
            let mut departures: Vec<_> =
                moves.iter().filter_map(|&index| Some((self.left_by(&hunks[index])?, index))).collect();
            departures.sort_unstable();
            Found { hunks, reaches, moves, departures, same: comparison.same }
        })
    }
}

impl Hunk {
    /// All that is kept or reverted with it, if it is no move.
    pub fn parts(&self) -> impl Iterator<Item = &Difference> {
        std::iter::once(&self.source).chain(&self.incidental)
    }
}

/// `text` between the white space that `inner` has in `cut`.
fn rewrapped(source: &str, cut: &Range<usize>, inner: &Range<usize>, text: &str) -> String {
    [&source[cut.start..inner.start], text, &source[inner.end..cut.end]].concat()
}
