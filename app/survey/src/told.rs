//! What a survey finds in one file.

use std::path::PathBuf;
use std::sync::Arc;

use mindle_document::{Difference, LineChanges, Pair, Splices, Task, VersionId};
use mindle_sidecar::Id;

use crate::authorship::Authorship;
use crate::moves::Move;
use crate::ties::Clue;

#[derive(Default)]
pub struct Told {
    /// The file's differences, cut at moves and repeated edits. `None` for prose that is told by its hunks.
    pub lines: Option<Arc<LineChanges>>,
    /// From the top. For prose that is told by its hunks, one for each.
    pub changes: Vec<Change>,
    /// The runs that lines have left for another place in this file. They are told where they have arrived.
    pub left_within_file: Vec<usize>,
    /// The file's notes that were cleared while nothing had changed for them.
    pub cleared_without_change: Vec<Id>,
    /// The `edits` in this file that count for nothing, as their notes and their first and last lines as named.
    pub too_wide: Vec<(Id, [usize; 2])>,
    /// What the changes at notes in this file lead to elsewhere.
    pub clues: Vec<(Id, Clue)>,
    pub departures: Vec<Departure>,
    pub authorship: Option<Arc<Authorship>>,
}

/// A note whose whole passage has gone with a move to another file.
#[derive(Clone)]
pub struct Departure {
    pub note: Id,
    pub moved: Arc<Move>,
    /// In the earlier source.
    pub passage: std::ops::Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Change {
    /// Bytes of this file's two texts.
    pub source: Difference,
    pub kind: Kind,
    /// Its index among the runs of [`Told::lines`], or else among the hunks.
    pub index: usize,
    pub task: Option<Task>,
    pub repeat: Option<Repeat>,
    /// The surest first, one for each note.
    pub ties: Vec<Tie>,
    /// Its parts that the ties do not account for, unless an agent has named it.
    pub apart: Vec<Difference>,
    /// The notes for which an agent says that it made this change.
    pub named_for: Vec<Id>,
    /// The turns that have made its parts.
    pub turns: std::collections::BTreeSet<u64>,
    /// The person has asked in the agent's terminal for all of it that no note accounts for.
    pub is_prompted: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Edit,
    /// A hunk of prose that has moved within its page.
    MovedHunk,
    /// Where lines have left for another file.
    Left(Arc<Move>),
    Arrived(Arc<Move>),
    /// One of [`Move::edits`], by its index.
    InMove(Arc<Move>, usize),
}

#[derive(Clone, Debug)]
pub struct Repeat {
    pub group: Arc<Group>,
    /// It is a later one of its group, and says nothing that the first does not.
    pub is_folded: bool,
}

/// One edit that is made many times over.
#[derive(Debug)]
pub struct Group {
    /// From 1, in the order of their first edits.
    pub number: usize,
    /// It stays the same from one survey to the next.
    pub key: u64,
    pub count: usize,
    pub edits: Vec<FileEdit>,
}

/// What keeping or reverting a change does to one of its files, whose texts must still be these.
#[derive(Clone, Debug)]
pub struct FileEdit {
    pub path: PathBuf,
    pub versions: Pair<VersionId>,
    pub splices: Arc<Splices>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tie {
    pub note: Id,
    pub reason: Reason,
}

/// How a tie is known, the surest first. Each is a fact about the text, and none says that the change is right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    AtPassage,
    MovesPassage,
    Beside,
    Nearest,
    WholeFile,
    SameEdit,
    /// It has a name that came or went with the change at the passage.
    SameName(String),
    /// It is a test that names this.
    Tests(String),
    /// It is a comment in this function, which holds the passage.
    CommentIn(String),
    /// It gives a heading another's number, on a page whose sections have been moved for the note.
    Renumbers,
    /// It stands right beside a change that is tied in one of those ways.
    BesideFollower,
    Agent,
}

/// In the order in which they deserve a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Unasked,
    /// Only an agent's word accounts for it, or for a part of it.
    Claimed,
    Asked,
}

impl Change {
    pub(crate) fn new(source: Difference, kind: Kind, index: usize) -> Self {
        Self {
            source,
            kind,
            index,
            task: None,
            repeat: None,
            ties: Vec::new(),
            apart: Vec::new(),
            named_for: Vec::new(),
            turns: Default::default(),
            is_prompted: false,
        }
    }

    pub fn moved(&self) -> Option<&Arc<Move>> {
        if let Kind::Left(moved) | Kind::Arrived(moved) = &self.kind { Some(moved) } else { None }
    }

    pub fn is_move(&self) -> bool {
        matches!(self.kind, Kind::MovedHunk | Kind::Left(_) | Kind::Arrived(_))
    }

    pub fn standing(&self) -> Standing {
        match () {
            () if self.task.is_some() || self.is_prompted => Standing::Asked,
            () if !self.ties.is_empty() && self.apart.is_empty() => Standing::Asked,
            () if self.named_for.is_empty() => Standing::Unasked,
            () => Standing::Claimed,
        }
    }

    /// With the agent's word, for the notes that have no other tie. For a part that is [`Change::apart`], only that.
    pub fn all_ties(&self, is_apart: bool) -> Vec<Tie> {
        let mut ties = if is_apart { Vec::new() } else { self.ties.clone() };
        for &note in &self.named_for {
            if ties.iter().all(|tie| tie.note != note) {
                ties.push(Tie { note, reason: Reason::Agent });
            }
        }
        ties
    }

    pub(crate) fn tie(&mut self, note: Id, reason: Reason) {
        match self.ties.iter_mut().find(|tie| tie.note == note) {
            Some(known) => known.reason = reason.min(known.reason.clone()),
            None => self.ties.push(Tie { note, reason }),
        }
    }

    /// What keeps or reverts it, if that is more than putting one of its own two texts for the other.
    pub fn edits(&self) -> Option<Vec<FileEdit>> {
        match &self.kind {
            Kind::Edit | Kind::MovedHunk => None,
            Kind::Left(moved) | Kind::Arrived(moved) => Some(moved.file_edits()),
            Kind::InMove(moved, edit) => Some(moved.file_edits_of(*edit)),
        }
    }
}

impl Reason {
    /// As agents and scripts get it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::AtPassage | Self::MovesPassage | Self::Beside | Self::Nearest | Self::WholeFile => "place",
            Self::SameEdit
            | Self::SameName(_)
            | Self::Tests(_)
            | Self::CommentIn(_)
            | Self::Renumbers
            | Self::BesideFollower => "follows",
            Self::Agent => "agent",
        }
    }
}

impl Told {
    pub fn answers(&self, note: Id) -> bool {
        self.changes
            .iter()
            .any(|change| change.named_for.contains(&note) || change.ties.iter().any(|tie| tie.note == note))
    }
}
