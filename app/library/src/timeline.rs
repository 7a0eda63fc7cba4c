//! A document's versions in order, and the changes between any two of them. Nothing here writes.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Changes, Difference, Document, VersionId, exact_differences};
use mindle_notes::Since;
use mindle_sidecar::Timestamp;
use mindle_survey::{ChangedText, Listed, Standing, Told};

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

/// A file's changes as they are listed for agents and scripts.
#[derive(Clone)]
pub struct Traced {
    pub text: Arc<ChangedText>,
    pub told: Arc<Told>,
    /// For each of [`Told::list`]. `None` if Mindle has seen no save of the file.
    pub makers: Option<Arc<[Maker]>>,
    /// There is a use in saying that no note asked for a change.
    pub flags_unasked: bool,
}

impl Traced {
    pub fn is_flagged(&self, listed: &Listed<'_>) -> bool {
        self.flags_unasked && listed.standing() == Standing::Unasked
    }

    /// Those that are flagged, but for the person's own.
    pub fn unasked(&self) -> impl Iterator<Item = Listed<'_>> {
        let is_the_persons = |index: usize| self.makers.as_ref().is_some_and(|makers| makers[index] == Maker::Person);
        let all = self.told.list(&self.text).enumerate();
        all.filter(move |(index, listed)| self.is_flagged(listed) && !is_the_persons(*index)).map(|(_, listed)| listed)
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

    pub(crate) fn changes(&self, view: &FileView, base: Point, head: Point) -> Result<Arc<Changes>, Error> {
        let before = self.text(base)?;
        let after = self.text(head)?;
        let is_known =
            |changes: &Arc<Changes>| Arc::ptr_eq(&changes.before, &before) && Arc::ptr_eq(&changes.after, &after);
        let known = view.baselines.accepted().changes.clone().filter(is_known);
        Ok(known.unwrap_or_else(|| Arc::new(Changes::new(before, after))))
    }

    /// The notes are those of `view`.
    pub fn compare(&self, view: &FileView, base: Point, head: Point) -> Result<Arc<Comparison>, Error> {
        let changes = self.changes(view, base, head)?;
        let notes = self.document.notes_in(view, &changes.after);
        let place = (self.document.state().data.clone(), view.path.clone());
        Ok(Comparison::new(
            &changes.after,
            Some(changes.clone()),
            notes,
            view.round.clone(),
            self.since(view, base),
            Some(place),
        ))
    }

    /// `comparison` is between these `ends`.
    pub fn trace(&self, comparison: &Comparison, ends: [Point; 2]) -> Traced {
        let (text, told) = (comparison.text().clone(), comparison.told().clone());
        let places = told.list(&text).map(|listed| listed.source.after);
        let makers = comparison.changes.as_ref().map(|changes| self.makers(changes, ends, places).into());
        Traced { text, told, makers, flags_unasked: comparison.has_notes() }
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

    /// Goes back from the head, and gives each of some places in its source to whoever last wrote there.
    pub fn makers(
        &self,
        changes: &Changes,
        [base, head]: [Point; 2],
        places: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Maker> {
        let mut open: Vec<_> = places.enumerate().collect();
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
        let mut makers = vec![fallback.clone(); open.len()];
        if steps.iter().filter(counts).all(|entry| entry.by == fallback) {
            return makers;
        }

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
