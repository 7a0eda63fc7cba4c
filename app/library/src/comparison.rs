//! Two texts of a file, what differs between them, and which notes that answers.
//!
//! The window, the tools, the command line and exports all read this one answer.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use mindle_document::{Changes, Document, Form, Pair};
use mindle_notes::{PlacedNotes, Since, claims_of};
use mindle_sidecar::Id;
use mindle_storage::DataFolder;
use mindle_survey::{ChangedText, Claims, Surveyed, Told, survey};
use mindle_turns::{Authors, Turns};

use crate::round::Round;
use crate::stops::{Grain, Stop, stops_of};

/// It never changes. Its parts are worked out when they are first wanted, or ahead by [`Comparison::prepare`].
pub struct Comparison {
    pub texts: Pair<Arc<Document>>,
    /// `None` for a text that is compared with nothing but itself.
    pub changes: Option<Arc<Changes>>,
    /// Placed in the later text.
    notes: Arc<PlacedNotes>,
    round: Arc<Round>,
    since: Since,
    /// For a file that is told by itself, where to ask which turns wrote its changes.
    place: Option<(DataFolder, PathBuf)>,
    text: OnceLock<Arc<ChangedText>>,
    claims: OnceLock<Claims>,
    told: OnceLock<Arc<Told>>,
    /// By [`Grain`].
    stops: [OnceLock<Arc<[Stop]>>; 3],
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
        place: Option<(DataFolder, PathBuf)>,
    ) -> Arc<Self> {
        Arc::new(Self {
            texts: Pair::new(changes.as_ref().map_or(later, |changes| &changes.before).clone(), later.clone()),
            changes,
            notes,
            round,
            since,
            place,
            text: OnceLock::new(),
            claims: OnceLock::new(),
            told: OnceLock::new(),
            stops: Default::default(),
        })
    }

    /// Of a text with no notes and nothing to compare it with.
    pub fn of_one(text: &Arc<Document>) -> Arc<Self> {
        Self::new(text, None, no_notes_on(text), Arc::default(), Since::default(), None)
    }

    /// Of a file whose notes cannot be had.
    pub fn without_notes(changes: Arc<Changes>) -> Arc<Self> {
        let later = changes.after.clone();
        Self::new(&later, Some(changes), no_notes_on(&later), Arc::default(), Since::default(), None)
    }

    /// The same with other notes.
    pub(crate) fn with_notes(&self, notes: Arc<PlacedNotes>) -> Arc<Self> {
        Self::new(&self.texts.after, self.changes.clone(), notes, self.round.clone(), self.since, self.place.clone())
    }

    /// Gives a new one what a survey of several files has found in its two texts. Otherwise it surveys itself alone.
    pub fn take_from_survey(&self, told: &Arc<Told>) {
        self.told.get_or_init(|| told.clone());
    }

    /// Does now what the window's thread would otherwise have to.
    pub fn prepare(&self) {
        self.stops(self.usual_grain());
        self.told();
    }

    pub fn usual_grain(&self) -> Grain {
        if matches!(self.texts.after.form(), Form::Code { .. }) { Grain::Lines } else { Grain::Words }
    }

    pub fn text(&self) -> &Arc<ChangedText> {
        self.text.get_or_init(|| {
            let unchanged = || Arc::new(Changes::new(self.texts.before.clone(), self.texts.after.clone()));
            Arc::new(ChangedText::of_changes(self.changes.clone().unwrap_or_else(unchanged)))
        })
    }

    pub fn claims(&self) -> &Claims {
        self.claims.get_or_init(|| {
            let answers = self.round.named.iter().map(|named| &named.answer).chain(&self.round.answers);
            let mut claims =
                claims_of(&self.texts.after, self.changes.as_deref(), self.notes.iter(), answers, self.since);
            for claim in &mut claims.notes {
                claim.has_moved_here = self.round.other_file_of(claim.note).is_some();
            }
            let remembered = self.round.remembered.iter().filter(|kept| self.notes.rank(kept.note).is_some());
            Claims { remembered: remembered.cloned().collect(), ..claims }
        })
    }

    pub fn told(&self) -> &Arc<Told> {
        self.told.get_or_init(|| {
            let claims = self.claims();
            if self.changes.is_none() {
                let cleared = claims.notes.iter().filter(|claim| claim.was_unchanged).map(|claim| claim.note);
                return Arc::new(Told { cleared_without_change: cleared.collect(), ..Told::default() });
            }
            let text = self.text();
            let authorship =
                self.place.as_ref().and_then(|(data, path)| Authors::new(Turns::around(data, path)).of(path, text));
            let file =
                Surveyed { path: Path::new(""), text, claims, authorship: authorship.as_ref(), is_generated: false };
            Arc::new(survey(&[file]).remove(0))
        })
    }

    /// There is a note that may have asked for a change, whenever that was.
    pub fn has_notes(&self) -> bool {
        self.notes.iter().any(|note| !note.annotation.is_plain_highlight())
    }

    pub fn cleared_without_change(&self) -> &[Id] {
        &self.told().cleared_without_change
    }

    /// The file that has a note which named lines of this one.
    pub fn file_of(&self, note: Id) -> Option<&Path> {
        self.round.named.iter().find(|named| named.answer.note == note).map(|named| &*named.file)
    }

    /// From the top.
    pub fn stops(&self, grain: Grain) -> &Arc<[Stop]> {
        self.stops[grain as usize].get_or_init(|| match &self.changes {
            Some(changes) => stops_of(changes, self.told(), grain),
            None => Arc::new([]),
        })
    }

    /// All the changes as one, as in a file that is new or gone.
    pub fn whole(&self) -> Stop {
        Stop::of_all(self.told())
    }
}

pub(crate) fn no_notes_on(text: &Arc<Document>) -> Arc<PlacedNotes> {
    Arc::new(PlacedNotes::new(Arc::default(), &mindle_notes::Pins::restored(text.clone(), Vec::new())))
}
