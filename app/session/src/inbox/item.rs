//! One thing that waits, and all of them in order.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_agents::{Awaiting, WaitingNotes};
use mindle_document::Progress;
use mindle_library::StoredNotes;
use mindle_notes::{Waiting, open_choices, opening_words, posts};
use mindle_sidecar::{Extras, Id, Timestamp};

use crate::layout::Visit;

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
    /// What was said, as Markdown, or the cause of a problem.
    pub(super) text: Arc<str>,
    pub choices: Vec<String>,
    /// It has one in a repository.
    pub place: Option<Place>,
    /// It is a request from a folder that is not open.
    pub needs_allowing: bool,
    /// It is an agent's answer to a note that it has cleared, and waits only to be seen.
    pub is_cleared: bool,
    /// Of the tasks in a file that has changed or waits for a verdict.
    pub progress: Option<Progress>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub project: String,
    pub branch: Option<String>,
}

impl Place {
    /// It looks at the disk.
    pub fn of(path: &Path) -> Option<Self> {
        let root = mindle_git::root_of(path)?;
        let branch = mindle_git::Branch::at(root).ok().flatten().map(|branch| branch.name);
        Some(Self { project: mindle_git::project_name(root), branch })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.project)?;
        self.branch.iter().try_for_each(|branch| write!(f, " · {branch}"))
    }
}

impl Item {
    pub fn note(&self) -> Option<Id> {
        self.id.filter(|_| self.kind != Kind::Review)
    }

    /// The start of what was said, on one line, or the whole cause of a problem.
    pub fn words(&self) -> String {
        if self.kind == Kind::Problem { self.text.to_string() } else { opening_words(&self.text) }
    }

    fn new(kind: Kind, path: &Path, at: Timestamp) -> Self {
        Self {
            kind,
            path: path.to_owned(),
            at,
            id: None,
            message: None,
            by: Default::default(),
            text: Arc::default(),
            choices: Vec::new(),
            place: None,
            needs_allowing: false,
            is_cleared: false,
            progress: None,
        }
    }

    pub(crate) fn of_review(review: &Awaiting, place: Option<Place>) -> Self {
        let id = Some(review.id);
        let by = review.name.clone();
        let text = review.message[..].into();
        Self {
            id,
            by,
            text,
            place,
            needs_allowing: review.needs_allowing,
            ..Self::new(Kind::Review, &review.path, review.at)
        }
    }

    /// A cleared note waits only in a file or a review that the person has had open, until they have seen it there.
    /// A note that goes with a verdict waits on no agent yet, and its review is listed.
    pub(crate) fn waits(&self, visits: &[Visit], with_verdict: &WaitingNotes) -> bool {
        if !self.is_cleared {
            return self.kind != Kind::Unanswered || self.id.is_none_or(|id| !with_verdict.contains_key(&id));
        }
        let mut around = visits.iter().filter(|visit| self.path.starts_with(&visit.path)).peekable();
        around.peek().is_some()
            && around
                .all(|visit| Some(self.at) > visit.seen_until || self.id.is_some_and(|id| visit.unread.contains(&id)))
    }

    pub(crate) fn of_change(path: &Path) -> Self {
        Self { place: Place::of(path), ..Self::new(Kind::Changed, path, time_of(path)) }
    }

    pub(crate) fn of_notes(path: &Path, notes: &StoredNotes) -> Vec<Self> {
        let has_any = notes.problem.is_some() || !notes.sidecar.annotations.is_empty();
        let place = has_any.then(|| Place::of(path)).flatten();
        if let Some(problem) = &notes.problem {
            let at = time_of(&mindle_sidecar::path_beside(path));
            return vec![Self { text: problem[..].into(), place, ..Self::new(Kind::Problem, path, at) }];
        }
        let mut items = Vec::new();
        for note in &notes.sidecar.annotations {
            let cleared = || {
                Some((
                    Waiting::Reply,
                    posts(note)
                        .next_back()
                        .filter(|last| !note.is_open() && last.author.is_agent() && last.message.is_some())?,
                ))
            };
            let Some((waiting, last)) = Waiting::of(&notes.sidecar, note).or_else(cleared) else { continue };
            let own_branch = note.unknown.branch().map(str::to_owned);
            let kind = match waiting {
                Waiting::Question => Kind::Question,
                Waiting::Reply => Kind::Reply,
                Waiting::Suggestion => Kind::Suggestion,
                Waiting::Unanswered => Kind::Unanswered,
            };
            let words = if last.text.is_empty() {
                last.suggestion.map_or("", |suggestion| &suggestion.text)
            } else {
                last.text
            };
            items.push(Self {
                id: Some(note.id),
                place: place.clone().map(|place| Place { branch: own_branch.or(place.branch), ..place }),
                is_cleared: !note.is_open(),
                message: last.message,
                by: last.name().to_owned(),
                text: words.into(),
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
        // A committed note is in every worktree of its project.
        let mut known = HashSet::new();
        items.retain(|item| {
            let key = item.place.as_ref().zip(item.note()).map(|(place, note)| {
                (place.project.clone(), item.path.file_name().map(ToOwned::to_owned), note, item.message)
            });
            key.is_none_or(|key| known.insert(key))
        });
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
        Self::new(
            files
                .iter()
                .flat_map(|(path, notes)| Item::of_notes(path, notes))
                .filter(|item| !item.is_cleared)
                .collect(),
        )
    }

    pub fn counts(&self, path: &Path) -> Counts {
        self.counts.get(path).copied().unwrap_or_default()
    }

    pub fn count_on_person(&self) -> usize {
        self.items.partition_point(|item| item.kind.waits_on_person())
    }
}
