//! One thing that waits, and all of them in order.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use mindle_agents::Awaiting;
use mindle_library::StoredNotes;
use mindle_notes::{Turn, open_choices, opening_words};
use mindle_sidecar::{Id, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Review,
    /// Its notes cannot be read.
    Problem,
    Question,
    Suggestion,
    Reply,
    /// Since the person looked at it.
    Changed,
    Unanswered,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Review => "review",
            Self::Problem => "problem",
            Self::Question => "question",
            Self::Suggestion => "suggestion",
            Self::Reply => "reply",
            Self::Changed => "changed",
            Self::Unanswered => "unanswered",
        }
    }

    pub fn waits_on_person(self) -> bool {
        self != Self::Unanswered
    }

    /// An agent is held up by a review, and nobody by a change.
    fn urgency(self) -> u8 {
        match self {
            Self::Review => 0,
            Self::Problem => 1,
            Self::Question | Self::Suggestion | Self::Reply => 2,
            Self::Changed => 3,
            Self::Unanswered => 4,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub kind: Kind,
    pub path: PathBuf,
    pub at: Timestamp,
    /// Of its note, or its request for review.
    pub id: Option<Id>,
    /// The note's last message, if that is a reply.
    pub message: Option<Id>,
    pub by: String,
    /// The start of what was said, on one line, or the whole cause of a problem.
    pub words: String,
    pub choices: Vec<String>,
}

impl Item {
    pub fn note(&self) -> Option<Id> {
        self.id.filter(|_| self.kind != Kind::Review)
    }

    fn new(kind: Kind, path: &Path, at: Timestamp) -> Self {
        Self {
            kind,
            path: path.to_owned(),
            at,
            id: None,
            message: None,
            by: Default::default(),
            words: String::new(),
            choices: Vec::new(),
        }
    }

    pub(crate) fn of_review(review: &Awaiting) -> Self {
        let id = Some(review.id);
        let by = review.name.clone();
        let words = opening_words(&review.message);
        Self { id, by, words, ..Self::new(Kind::Review, &review.path, review.at) }
    }

    pub(crate) fn of_change(path: &Path) -> Self {
        Self::new(Kind::Changed, path, time_of(path))
    }

    pub(crate) fn of_notes(path: &Path, notes: &StoredNotes) -> Vec<Self> {
        if let Some(problem) = &notes.problem {
            let at = time_of(&mindle_sidecar::path_beside(path));
            return vec![Self { words: problem.clone(), ..Self::new(Kind::Problem, path, at) }];
        }
        let mut items = Vec::new();
        for note in &notes.sidecar.annotations {
            let Some((turn, last)) = Turn::of(&notes.sidecar, note) else { continue };
            let kind = match turn {
                Turn::Question => Kind::Question,
                Turn::Reply => Kind::Reply,
                Turn::Suggestion => Kind::Suggestion,
                Turn::Unanswered => Kind::Unanswered,
            };
            let words = if last.text.is_empty() {
                last.suggestion.map_or("", |suggestion| &suggestion.text)
            } else {
                last.text
            };
            items.push(Self {
                id: Some(note.id),
                message: last.message,
                by: last.name().to_owned(),
                words: opening_words(words),
                choices: open_choices(note).into_iter().map(str::to_owned).collect(),
                ..Self::new(kind, path, last.at)
            });
        }
        items
    }
}

fn time_of(file: &Path) -> Timestamp {
    file.metadata().and_then(|file| file.modified()).map_or_else(|_| Timestamp::now(), Into::into)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Without the changed files.
    pub on_person: usize,
    pub on_agent: usize,
    pub changed: usize,
}

#[derive(Default)]
pub struct Inbox {
    /// What waits on the person first, and the newest first among the equally urgent.
    pub items: Vec<Item>,
    /// Of each file, and in total of each folder above it.
    counts: HashMap<PathBuf, Counts>,
}

impl Inbox {
    pub fn new(mut items: Vec<Item>) -> Self {
        items.sort_by_key(|item| (item.kind.urgency(), Reverse(item.at)));
        let mut counts = HashMap::<&Path, Counts>::new();
        for item in &items {
            for path in item.path.ancestors() {
                let counts = counts.entry(path).or_default();
                match item.kind {
                    Kind::Unanswered => counts.on_agent += 1,
                    Kind::Changed => counts.changed += 1,
                    _ => counts.on_person += 1,
                }
            }
        }
        let counts = counts.into_iter().map(|(path, counts)| (path.to_owned(), counts)).collect();
        Self { items, counts }
    }

    pub fn of_notes(files: &[(PathBuf, StoredNotes)]) -> Self {
        Self::new(files.iter().flat_map(|(path, notes)| Item::of_notes(path, notes)).collect())
    }

    pub fn counts(&self, path: &Path) -> Counts {
        self.counts.get(path).copied().unwrap_or_default()
    }

    pub fn count_on_person(&self) -> usize {
        self.items.partition_point(|item| item.kind.waits_on_person())
    }
}
