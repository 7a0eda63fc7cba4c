//! A document's versions in order, and the changes between any two of them. Nothing here writes.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Changes, Difference, Document, VersionId, exact_differences};
use mindle_notes::Since;
use mindle_sidecar::Timestamp;

use crate::baseline::{Basis, version_with};
use crate::comparison::Comparison;
use crate::error::Error;
use crate::loaded::LoadedDocument;
use crate::versions::{Cause, Maker, Verdict, Version};
use crate::view::FileView;

/// The start of an id is enough, from this many digits on.
const SHORTEST_ID: usize = 7;

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: VersionId,
    pub at: Timestamp,
    pub cause: Cause,
    pub by: Maker,
    /// The oldest first.
    pub verdicts: Vec<Verdict>,
}

pub struct Timeline {
    document: Arc<LoadedDocument>,
    /// The oldest first. The last is the file as it is.
    pub entries: Vec<Entry>,
    foreign: Vec<Foreign>,
}

/// A text of this document that is none of its versions here, such as a commit's.
struct Foreign {
    document: Arc<Document>,
    at: Option<Timestamp>,
}

/// One end of a comparison.
#[derive(Clone, Copy, PartialEq)]
pub enum Point {
    Accepted,
    /// An index into the entries.
    Entry(usize),
    /// From [`Timeline::add_foreign`].
    Foreign(usize),
}

/// A comparison, with who made each hunk.
pub struct Traced {
    pub comparison: Arc<Comparison>,
    pub changes: Arc<Changes>,
    pub makers: Vec<Maker>,
}

impl Traced {
    /// Of a file that has neither notes nor versions.
    pub fn of_texts(before: Arc<Document>, after: Arc<Document>) -> Self {
        let changes = Arc::new(Changes::new(before, after));
        Self {
            makers: vec![Maker::Outside; changes.hunks().len()],
            comparison: Comparison::without_notes(changes.clone()),
            changes,
        }
    }
}

impl Timeline {
    pub(crate) fn of(document: &Arc<LoadedDocument>) -> Result<Self, Error> {
        let unsaved_versions = document.state().unsaved_versions.clone();
        let mut history = document.history()?;
        for unsaved in unsaved_versions {
            // One that has been stored meanwhile is not listed again.
            let version =
                Version { id: unsaved.document.version(), at: unsaved.at, cause: unsaved.cause, by: unsaved.by };
            if !history.versions.contains(&version) {
                history.add(version);
            }
        }
        let mut entries = Vec::new();
        for (index, Version { id, at, cause, by }) in history.versions.into_iter().enumerate() {
            // A text with only some changes kept was never in the file.
            if cause != Cause::Accepted || index == 0 || history.verdicts.iter().any(|verdict| verdict.version == id) {
                entries.push(Entry { id, at, cause, by, verdicts: Vec::new() });
            }
        }
        let current = document.view().document.version();
        if let Some(index) = entries.iter().rposition(|entry| entry.id == current) {
            entries[index..].rotate_left(1);
        } else {
            let cause = Cause::Found;
            let by = Maker::Outside;
            entries.push(Entry { id: current, at: Timestamp::now(), cause, by, verdicts: Vec::new() });
        }
        for verdict in history.verdicts {
            let by_then = entries.iter().rposition(|entry| entry.id == verdict.version && entry.at <= verdict.at);
            if let Some(index) = by_then.or_else(|| entries.iter().position(|entry| entry.id == verdict.version)) {
                entries[index].verdicts.push(verdict);
            }
        }
        Ok(Self { document: document.clone(), entries, foreign: Vec::new() })
    }

    /// Notes that were closed before `at` answer no change from it.
    pub fn add_foreign(&mut self, document: Arc<Document>, at: Option<Timestamp>) -> Point {
        self.foreign.push(Foreign { document, at });
        Point::Foreign(self.foreign.len() - 1)
    }

    pub fn latest(&self) -> Point {
        Point::Entry(self.entries.len() - 1)
    }

    /// `name` is `accepted`, `verdict`, or a version's id.
    pub fn point(&self, name: &str) -> Result<Point, Error> {
        let name = name.trim().to_ascii_lowercase();
        let is_named = |entry: &Entry| name.len() >= SHORTEST_ID && entry.id.to_string().starts_with(&name);
        let index = match name.as_str() {
            "accepted" => return Ok(Point::Accepted),
            "verdict" => self.entries.iter().rposition(|entry| !entry.verdicts.is_empty()).ok_or(Error::NoVerdict)?,
            _ => self.entries.iter().rposition(is_named).ok_or_else(|| Error::NoSuchVersion(name.clone()))?,
        };
        Ok(Point::Entry(index))
    }

    pub fn text(&self, point: Point) -> Result<Arc<Document>, Error> {
        let view = self.document.view();
        match point {
            Point::Accepted => Ok(view.baselines.accepted().document.clone()),
            Point::Foreign(index) => Ok(self.foreign[index].document.clone()),
            Point::Entry(index) => Ok(version_with(&view.document, self.document.text_of(self.entries[index].id)?)),
        }
    }

    /// The notes are those of `view`.
    pub fn compare(&self, view: &FileView, base: Point, head: Point) -> Result<Traced, Error> {
        let before = self.text(base)?;
        let after = self.text(head)?;
        let is_known =
            |changes: &Arc<Changes>| Arc::ptr_eq(&changes.before, &before) && Arc::ptr_eq(&changes.after, &after);
        let known = view.baselines.accepted().changes.clone().filter(is_known);
        let changes = known.unwrap_or_else(|| Arc::new(Changes::new(before, after.clone())));
        let notes = self.document.notes_in(view, &after);
        let comparison =
            Comparison::new(&after, Some(changes.clone()), notes, view.round.clone(), self.since(view, base));
        Ok(Traced { makers: self.makers(&changes, base, head), changes, comparison })
    }

    pub(crate) fn since(&self, view: &FileView, base: Point) -> Since {
        let index = match base {
            Point::Accepted => return view.milestones.since(Basis::Accepted),
            Point::Foreign(index) => return Since { round: 0, at: self.foreign[index].at },
            Point::Entry(index) => index,
        };
        let round = self.entries[..=index].iter().map(|entry| entry.verdicts.len()).sum();
        let entry = &self.entries[index];
        Since { round, at: Some(entry.verdicts.last().map_or(entry.at, |verdict| verdict.at)) }
    }

    /// Goes back from the head, and gives each change to whoever last wrote at its place.
    fn makers(&self, changes: &Changes, base: Point, head: Point) -> Vec<Maker> {
        let last = if let Point::Entry(index) = head { index } else { 0 };
        let first = match base {
            Point::Entry(index) => index,
            Point::Foreign(_) => 0,
            Point::Accepted => self.entries.iter().rposition(|entry| entry.id == changes.before.version()).unwrap_or(0),
        };
        // The accepted text has taken in whatever the person wrote.
        let counts = |entry: &&Entry| base != Point::Accepted || entry.by != Maker::Person;
        let steps = self.entries.get(first + 1..=last).unwrap_or_default();
        let latest = steps.iter().rfind(counts).map_or(Maker::Outside, |entry| entry.by.clone());
        // Against a foreign text, a change may be older than every version.
        let fallback = if matches!(base, Point::Foreign(_)) { Maker::Outside } else { latest };
        let mut makers = vec![fallback.clone(); changes.hunks().len()];
        if steps.iter().filter(counts).all(|entry| entry.by == fallback) {
            return makers;
        }
        let mut open: Vec<_> = changes.hunks().iter().map(|hunk| hunk.source.after.clone()).enumerate().collect();
        let mut text = changes.after.source().to_owned();
        for index in (first + 1..=last).rev() {
            let Ok(earlier) = self.document.text_of(self.entries[index - 1].id) else { break };
            let differences = exact_differences(&earlier, &text);
            let entry = &self.entries[index];
            open.retain_mut(|(hunk, range)| {
                let is_written = counts(&entry) && is_touched(&differences, range);
                if is_written {
                    makers[*hunk] = entry.by.clone();
                }
                *range = carried_back(&differences, range.start)..carried_back(&differences, range.end);
                !is_written
            });
            text = earlier;
            if open.is_empty() {
                break;
            }
        }
        makers
    }
}

fn is_touched(differences: &[Difference], range: &Range<usize>) -> bool {
    let from = differences.partition_point(|difference| difference.after.end < range.start);
    let near = differences[from..].iter().take_while(|difference| difference.after.start <= range.end);
    near.map(|difference| &difference.after)
        .any(|written| range.is_empty() || (written.start < range.end && range.start < written.end))
}

fn carried_back(differences: &[Difference], offset: usize) -> usize {
    let above = differences[..differences.partition_point(|difference| difference.after.start < offset)].last();
    above.map_or(offset, |above| above.before.end + offset.saturating_sub(above.after.end))
}
