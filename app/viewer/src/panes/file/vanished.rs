//! Changed lines that were on screen, and that a later save has undone. A diff has no trace of those, so they are told in words.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use mindle_document::{Difference, Pair, Side, Sliding, VersionId, hash_of, meet, runs_between, shortened};
use mindle_library::Comparison;
use mindle_survey::ChangedText;

const MAX_QUOTED_LINES: usize = 12;
const MAX_QUOTED_BYTES: usize = 200;

#[derive(Default)]
pub struct Vanished {
    /// From when the file was first on screen, the latest that it has been loaded with.
    patch: Option<Patch>,
    /// Lines of the earlier text that are back, and lines of the later one that have gone.
    lines: Pair<Vec<String>>,
}

/// Only the changed lines, so that it can be kept for every file of a set.
struct Patch {
    versions: Pair<VersionId>,
    /// Each with its lines in the earlier text.
    runs: Vec<(Range<usize>, Pair<String>)>,
    /// How often the later text has each of those lines, by its hash.
    counts: HashMap<u64, usize>,
}

struct Line<'a> {
    text: &'a str,
    /// Of its run.
    place: &'a Range<usize>,
}

impl Vanished {
    /// To be called while the file is on screen.
    pub fn watch(&mut self, comparison: &Comparison) {
        self.patch.get_or_insert_with(|| Patch::of(comparison));
    }

    /// `is_own` says that the person has made the later text what it is.
    pub fn catch_up(&mut self, comparison: &Comparison, is_own: bool) {
        let Some(old) = self.patch.take_if(|old| old.versions != versions_of(comparison)) else { return };
        let new = self.patch.insert(Patch::of(comparison));
        let has_base_moved = old.versions.before != new.versions.before;
        let counts = has_base_moved.then(|| counts_in(comparison, old.counts.keys().copied()));
        for side in Side::BOTH {
            let (mut gone, fresh) = gone_and_fresh(&old.lines(side), &new.lines(side), side);
            // A line also leaves the diff when a new base takes it in, and a diff from that base may show its fate.
            if let Some(counts) = &counts {
                let shown: HashSet<_> = new.lines(side.other()).iter().map(|line| line.text).collect();
                let if_undone = if side == Side::After { Ordering::Less } else { Ordering::Greater };
                let is_undone = |key: u64| counts[&key].cmp(&old.counts[&key]) == if_undone;
                gone.retain(|line| is_undone(hash_of(line)) && !shown.contains(line));
            }
            self.lines[side].extend(gone.into_iter().filter(|_| !is_own).map(str::to_owned));
            // It has only moved, or has been done again.
            self.lines[side].retain(|line| !fresh.contains(&**line));
        }
    }

    /// It goes on watching for what vanishes next.
    pub fn take_as_read(&mut self) {
        self.lines = Pair::default();
    }

    /// What it has to tell, in at most two remarks.
    pub fn remarks(&self) -> Vec<String> {
        let headings =
            Pair::new("Since you saw it, this has been put back:", "Since you saw it, this has been taken out again:");
        let sides = [Side::After, Side::Before].into_iter().filter(|side| !self.lines[*side].is_empty());
        sides.map(|side| format!("{}{}", headings[side], quoted(&self.lines[side]))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.iter().all(Vec::is_empty)
    }

    /// The file had changes when it was last loaded, after it had been on screen.
    pub fn has_shown_changes(&self) -> bool {
        self.patch.as_ref().is_some_and(|patch| !patch.runs.is_empty())
    }

    /// The start of each line that it has to tell of.
    pub fn openings(&self) -> Vec<String> {
        let told = |side: Side, fate: &'static str| {
            self.lines[side].iter().map(move |line| format!("“{}” {fate}", shortened(line, MAX_QUOTED_BYTES / 4)))
        };
        told(Side::After, "has gone").chain(told(Side::Before, "is back")).collect()
    }
}

impl Patch {
    fn of(comparison: &Comparison) -> Self {
        let run_of = |text: &ChangedText, run: &Difference| {
            (run.before.clone(), Pair::from_fn(|side| text.text_of_lines(side, run[side].clone()).to_owned()))
        };
        let text = comparison.changes.is_some().then(|| comparison.text());
        let runs = text.iter().flat_map(|text| text.lines().runs.iter().map(|run| run_of(text, run)));
        let runs: Vec<_> = runs.collect();
        let lines = runs.iter().flat_map(|(_, texts)| texts.before.lines().chain(texts.after.lines()));
        let counts = counts_in(comparison, lines.map(|line| hash_of(line.trim())));
        Self { versions: versions_of(comparison), runs, counts }
    }

    /// Those with words in them. A diff may as well have taken any other blank line or bracket.
    fn lines(&self, side: Side) -> Vec<Line<'_>> {
        let all = self
            .runs
            .iter()
            .flat_map(|(place, texts)| texts[side].lines().map(move |line| Line { text: line.trim(), place }));
        all.filter(|line| line.text.contains(char::is_alphanumeric)).collect()
    }
}

/// An added line has not gone if another stands in its place, which the diff then shows.
fn gone_and_fresh<'a>(old: &[Line<'a>], new: &[Line<'a>], side: Side) -> (Vec<&'a str>, HashSet<&'a str>) {
    let [old_texts, new_texts] = [old, new].map(|lines| lines.iter().map(|line| line.text).collect::<Vec<_>>());
    let (mut gone, mut fresh) = (Vec::new(), HashSet::new());
    for run in runs_between(&old_texts, &new_texts, Sliding::ByIndentation) {
        let instead = &new[run.after];
        let is_rewritten = |line: &Line<'_>| {
            let nearest = instead.get(instead.partition_point(|other| other.place.end < line.place.start));
            side == Side::After && nearest.is_some_and(|other| meet(other.place, line.place))
        };
        gone.extend(old[run.before].iter().filter(|line| !is_rewritten(line)).map(|line| line.text));
        fresh.extend(instead.iter().map(|line| line.text));
    }
    (gone, fresh)
}

/// How often the later text has the lines with these hashes.
fn counts_in(comparison: &Comparison, hashes: impl Iterator<Item = u64>) -> HashMap<u64, usize> {
    let mut counts: HashMap<_, _> = hashes.map(|hash| (hash, 0)).collect();
    if !counts.is_empty() {
        for line in comparison.texts.after.source().lines() {
            counts.entry(hash_of(line.trim())).and_modify(|count| *count += 1);
        }
    }
    counts
}

fn versions_of(comparison: &Comparison) -> Pair<VersionId> {
    comparison.texts.as_ref().map(|text| text.version())
}

fn quoted(lines: &[String]) -> String {
    let own = lines.iter().take(MAX_QUOTED_LINES).map(|line| format!("\n    {}", shortened(line, MAX_QUOTED_BYTES)));
    let more = lines.len().checked_sub(MAX_QUOTED_LINES).filter(|more| *more > 0);
    own.chain(more.map(|more| format!("\nand {more} more"))).collect()
}
