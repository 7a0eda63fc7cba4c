//! Two texts of a file, what differs between them, and which notes that answers.
//!
//! The window, the tools, the command line and exports all read this one answer.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use mindle_document::{Changes, Document, Form, Pair, Pick};
use mindle_notes::{Attribution, PlacedNotes, Since};
use mindle_sidecar::Id;

use crate::round::Round;

/// It never changes. Its parts are worked out when they are first wanted, or ahead by [`Comparison::prepare`].
pub struct Comparison {
    pub texts: Pair<Arc<Document>>,
    /// `None` for a text that is compared with nothing but itself.
    pub changes: Option<Arc<Changes>>,
    /// Placed in the later text.
    notes: Arc<PlacedNotes>,
    round: Arc<Round>,
    since: Since,
    attribution: OnceLock<Attribution>,
    /// By [`Grain`].
    stops: [OnceLock<Arc<[Stop]>>; 3],
}

/// How finely changes are stepped through, kept and reverted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grain {
    Words,
    Lines,
    LinesIgnoringSpace,
}

/// One change as the person meets it.
#[derive(Clone, Debug)]
pub struct Stop {
    pub pick: Pick,
    pub notes: Vec<Id>,
    /// No note asked for some of it.
    pub is_unasked: bool,
}

impl std::fmt::Debug for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.changes.fmt(f)
    }
}

impl Comparison {
    pub(crate) fn new(
        later: &Arc<Document>,
        changes: Option<Arc<Changes>>,
        notes: Arc<PlacedNotes>,
        round: Arc<Round>,
        since: Since,
    ) -> Arc<Self> {
        let texts = Pair::new(changes.as_ref().map_or(later, |changes| &changes.before).clone(), later.clone());
        Arc::new(Self { texts, changes, notes, round, since, attribution: OnceLock::new(), stops: Default::default() })
    }

    /// Of a text with no notes and nothing to compare it with.
    pub fn of_one(text: &Arc<Document>) -> Arc<Self> {
        Self::new(text, None, no_notes_on(text), Arc::default(), Since::default())
    }

    /// Of a file whose notes cannot be had.
    pub fn without_notes(changes: Arc<Changes>) -> Arc<Self> {
        let later = changes.after.clone();
        Self::new(&later, Some(changes), no_notes_on(&later), Arc::default(), Since::default())
    }

    /// Does now what the window's thread would otherwise have to.
    pub fn prepare(&self) {
        self.stops(self.usual_grain());
        self.cleared_without_change();
    }

    pub fn usual_grain(&self) -> Grain {
        if matches!(self.texts.after.form(), Form::Code { .. }) { Grain::Lines } else { Grain::Words }
    }

    /// The notes of each hunk.
    pub fn attribution(&self) -> &Attribution {
        self.attribution.get_or_init(|| {
            let changes = self.changes.as_deref();
            let mut attribution = Attribution::of(changes, self.notes.iter(), &self.round.answers, self.since);
            if let Some(changes) = changes {
                attribution.add_named(changes, self.round.named.iter().map(|named| &named.answer), self.since);
            }
            attribution
        })
    }

    pub fn cleared_without_change(&self) -> &[Id] {
        if self.may_be_asked_for() { &self.attribution().cleared_without_change } else { &[] }
    }

    /// The file that has a note which named lines of this one.
    pub fn file_of(&self, note: Id) -> Option<&Path> {
        self.round.named.iter().find(|named| named.answer.note == note).map(|named| &*named.file)
    }

    /// From the top.
    pub fn stops(&self, grain: Grain) -> &Arc<[Stop]> {
        self.stops[grain as usize].get_or_init(|| {
            let Some(changes) = &self.changes else { return Arc::new([]) };
            if grain == Grain::Words {
                return (0..changes.hunks().len()).map(|hunk| self.stop(Pick::Hunk(hunk), [hunk])).collect();
            }
            let lines = changes.lines(grain == Grain::LinesIgnoringSpace);
            let mut hunks = if self.may_be_asked_for() { changes.hunks_by_run(lines) } else { Vec::new() }.into_iter();
            let stop = |run| self.stop(Pick::Lines(lines.bytes_of(run)), hunks.next().unwrap_or_default());
            lines.runs.iter().map(stop).collect()
        })
    }

    /// All the changes as one, as in a file that is new or gone.
    pub fn whole(&self) -> Stop {
        let count = if self.may_be_asked_for() { self.attribution().notes_of.len() } else { 0 };
        self.stop(Pick::All, 0..count)
    }

    fn stop(&self, pick: Pick, hunks: impl IntoIterator<Item = usize>) -> Stop {
        let mut stop = Stop { pick, notes: Vec::new(), is_unasked: false };
        if self.may_be_asked_for() {
            for notes in hunks.into_iter().map(|hunk| &self.attribution().notes_of[hunk]) {
                stop.is_unasked |= notes.is_empty();
                stop.notes.extend(notes);
            }
        }
        stop.notes.sort();
        stop.notes.dedup();
        stop.is_unasked |= stop.notes.is_empty();
        stop
    }

    /// Finding the hunks of code takes time, which only notes are worth.
    fn may_be_asked_for(&self) -> bool {
        self.notes.iter().len() > 0 || !self.round.named.is_empty()
    }
}

pub(crate) fn no_notes_on(text: &Arc<Document>) -> Arc<PlacedNotes> {
    Arc::new(PlacedNotes::new(Arc::default(), &mindle_notes::Pins::restored(text.clone(), Vec::new())))
}
