//! Three-way merging by id, down to messages and reactions. Git, undo and recovery all use it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use serde::Serialize;

use crate::values::{List, Unknown};
use crate::{Annotation, Message, Reaction, Sidecar};

/// Keeps both sides' additions and honours deletions, except that a note which the other side
/// replied to stays. Swapping `ours` and `theirs` gives the same result.
pub fn merge(base: &Sidecar, ours: &Sidecar, theirs: &Sidecar) -> Sidecar {
    let merger = Merger::Even;
    let collaborators = |sidecar: &Sidecar| sidecar.collaborators.clone().unwrap_or_default();
    let merged = merger.map(&collaborators(base), &collaborators(ours), &collaborators(theirs));
    let is_written = !merged.is_empty() || (ours.collaborators.is_some() && theirs.collaborators.is_some());
    Sidecar {
        annotations: merger.items(&base.annotations, &ours.annotations, &theirs.annotations),
        collaborators: is_written.then_some(merged),
        unknown: merger.unknown(&base.unknown, &ours.unknown, &theirs.unknown),
    }
}

/// Takes back the step from `before` to `after`, and leaves whatever has happened to the note since.
pub fn revert(
    before: Option<&Annotation>,
    after: Option<&Annotation>,
    current: Option<&Annotation>,
) -> Option<Annotation> {
    Merger::OursWins.item(after, current, before)
}

/// Everything that either copy of one note holds.
pub(crate) fn unite(one: &Annotation, other: &Annotation) -> Annotation {
    Annotation::merge(Merger::Even, None, one, other)
}

/// How to settle a value that both sides changed.
#[derive(Clone, Copy, PartialEq)]
enum Merger {
    Even,
    OursWins,
}

/// A member of a list that is merged by identity.
trait Item: Clone {
    type Key: Eq + Hash + Clone;

    fn key(&self) -> Self::Key;
    /// Orders additions made on different sides.
    fn rank(&self) -> impl Ord;
    fn merge(merger: Merger, base: Option<&Self>, ours: &Self, theirs: &Self) -> Self;
    fn outlives_deletion(&self, _base: &Self) -> bool {
        false
    }
}

impl Merger {
    fn value<T: Clone + PartialEq + Serialize>(self, base: Option<&T>, ours: &T, theirs: &T) -> T {
        self.value_by(base, ours, theirs, |value| serde_json::to_string(value).ok())
    }

    /// When both sides changed it, the value with the greater `claim` wins.
    fn value_by<T: Clone + PartialEq, C: Ord>(
        self,
        base: Option<&T>,
        ours: &T,
        theirs: &T,
        claim: impl Fn(&T) -> C,
    ) -> T {
        let contested = base != Some(theirs) && ours != theirs;
        let take_theirs = contested && (base == Some(ours) || (self == Self::Even && claim(theirs) > claim(ours)));
        if take_theirs { theirs } else { ours }.clone()
    }

    /// Words that people typed are never dropped: two rewordings are both kept.
    fn text(self, base: Option<&String>, ours: &String, theirs: &String) -> String {
        let longer = self.value_by(base, ours, theirs, |text| (text.len(), text.clone()));
        let both_changed = self == Self::Even && base != Some(ours) && base != Some(theirs);
        if both_changed && !(longer.contains(ours.as_str()) && longer.contains(theirs.as_str())) {
            return format!("{}\n\n{}", ours.min(theirs), ours.max(theirs));
        }
        longer
    }

    fn map<V: Clone + PartialEq + Serialize>(
        self,
        base: &BTreeMap<String, V>,
        ours: &BTreeMap<String, V>,
        theirs: &BTreeMap<String, V>,
    ) -> BTreeMap<String, V> {
        let keys: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
        let merged = |key| self.value(Some(&base.get(key)), &ours.get(key), &theirs.get(key));
        keys.into_iter().filter_map(|key| Some((key.clone(), merged(key)?.clone()))).collect()
    }

    fn unknown(self, base: &Unknown, ours: &Unknown, theirs: &Unknown) -> Unknown {
        let sorted = |keys: &Unknown| keys.clone().into_iter().collect();
        self.map(&sorted(base), &sorted(ours), &sorted(theirs)).into_iter().collect()
    }

    fn item<T: Item>(self, base: Option<&T>, ours: Option<&T>, theirs: Option<&T>) -> Option<T> {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) => Some(T::merge(self, base, ours, theirs)),
            (Some(only), None) | (None, Some(only)) => {
                base.is_none_or(|base| only.outlives_deletion(base)).then(|| only.clone())
            }
            (None, None) => None,
        }
    }

    fn list<T: Item>(self, base: Option<&List<T>>, ours: &List<T>, theirs: &List<T>) -> List<T> {
        let mut merged = ours.clone();
        *merged = self.items(base.map_or(&[], |base| base), ours, theirs);
        merged
    }

    /// Each side's order is kept, since a thread's times are too coarse to sort by.
    fn items<T: Item>(self, base: &[T], ours: &[T], theirs: &[T]) -> Vec<T> {
        let [in_base, in_ours, in_theirs] =
            [base, ours, theirs].map(|items| items.iter().map(|item| (item.key(), item)).collect::<HashMap<_, _>>());
        let mut ours = ours.iter().peekable();
        let mut theirs = theirs.iter().peekable();
        let mut merged = Vec::new();
        let mut taken = HashSet::new();
        loop {
            while ours.next_if(|item| taken.contains(&item.key())).is_some() {}
            while theirs.next_if(|item| taken.contains(&item.key())).is_some() {}
            let is_shared = |key| in_ours.contains_key(&key) && in_theirs.contains_key(&key);
            let heads = [ours.peek().copied(), theirs.peek().copied()];
            let next = heads.into_iter().flatten().min_by_key(|item| (is_shared(item.key()), item.rank()));
            let Some(key) = next.map(Item::key) else { return merged };
            let [base, ours, theirs] = [&in_base, &in_ours, &in_theirs].map(|side| side.get(&key).copied());
            merged.extend(self.item(base, ours, theirs));
            taken.insert(key);
        }
    }
}

impl Item for Annotation {
    type Key = crate::Id;

    fn key(&self) -> Self::Key {
        self.id
    }

    fn rank(&self) -> impl Ord {
        (self.created_at, self.id)
    }

    fn merge(merger: Merger, base: Option<&Self>, ours: &Self, theirs: &Self) -> Self {
        let latest_resolution = |resolution: &crate::Resolution| {
            let time = resolution.resolved_at.max(resolution.reopened.as_ref().map(|stamp| stamp.at));
            (time, serde_json::to_string(resolution).ok())
        };
        let latest_assignment = |assignment: &crate::Assignment| {
            (assignment.assigned.as_ref().map(|stamp| stamp.at), serde_json::to_string(assignment).ok())
        };
        // An anchor that the Swift app has stripped says less than one with its first quote and context.
        let fullest_anchor =
            |anchor: &crate::Anchor| (anchor.first_text.is_some(), !anchor.outer_prefix.is_empty(), anchor.clone());
        Self {
            id: ours.id,
            anchor: merger.value_by(base.map(|base| &base.anchor), &ours.anchor, &theirs.anchor, fullest_anchor),
            note: merger.text(base.map(|base| &base.note), &ours.note, &theirs.note),
            created_at: ours.created_at.min(theirs.created_at),
            author: merger.value(base.map(|base| &base.author), &ours.author, &theirs.author),
            agent_tag: merger.value(base.map(|base| &base.agent_tag), &ours.agent_tag, &theirs.agent_tag),
            thread: merger.list(base.map(|base| &base.thread), &ours.thread, &theirs.thread),
            resolution: merger.value_by(
                base.map(|base| &base.resolution),
                &ours.resolution,
                &theirs.resolution,
                latest_resolution,
            ),
            assignment: merger.value_by(
                base.map(|base| &base.assignment),
                &ours.assignment,
                &theirs.assignment,
                latest_assignment,
            ),
            labels: merger.list(base.map(|base| &base.labels), &ours.labels, &theirs.labels),
            suggestion: merger.value(base.map(|base| &base.suggestion), &ours.suggestion, &theirs.suggestion),
            held: merger.value_by(base.map(|base| &base.held), &ours.held, &theirs.held, |held| !held),
            sent_text: merger.value(base.map(|base| &base.sent_text), &ours.sent_text, &theirs.sent_text),
            reactions: merger.list(base.map(|base| &base.reactions), &ours.reactions, &theirs.reactions),
            unknown: merger.unknown(base.map_or(&Unknown::new(), |base| &base.unknown), &ours.unknown, &theirs.unknown),
        }
    }

    fn outlives_deletion(&self, base: &Self) -> bool {
        self.thread.iter().any(|message| base.message(message.id).is_none())
    }
}

impl Item for Message {
    type Key = crate::Id;

    fn key(&self) -> Self::Key {
        self.id
    }

    fn rank(&self) -> impl Ord {
        (self.created_at, self.id)
    }

    fn merge(merger: Merger, base: Option<&Self>, ours: &Self, theirs: &Self) -> Self {
        Self {
            id: ours.id,
            author: merger.value(base.map(|base| &base.author), &ours.author, &theirs.author),
            text: merger.text(base.map(|base| &base.text), &ours.text, &theirs.text),
            created_at: ours.created_at.min(theirs.created_at),
            suggestion: merger.value(base.map(|base| &base.suggestion), &ours.suggestion, &theirs.suggestion),
            held: merger.value_by(base.map(|base| &base.held), &ours.held, &theirs.held, |held| !held),
            sent_text: merger.value(base.map(|base| &base.sent_text), &ours.sent_text, &theirs.sent_text),
            reactions: merger.list(base.map(|base| &base.reactions), &ours.reactions, &theirs.reactions),
            unknown: merger.unknown(base.map_or(&Unknown::new(), |base| &base.unknown), &ours.unknown, &theirs.unknown),
        }
    }
}

impl Item for Reaction {
    type Key = (crate::Author, String);

    fn key(&self) -> Self::Key {
        (self.author.clone(), self.kind.clone())
    }

    fn rank(&self) -> impl Ord {
        (self.created_at, self.key())
    }

    fn merge(merger: Merger, base: Option<&Self>, ours: &Self, theirs: &Self) -> Self {
        merger.value(base, ours, theirs)
    }
}

/// A label.
impl Item for String {
    type Key = Self;

    fn key(&self) -> Self {
        self.clone()
    }

    fn rank(&self) -> impl Ord {
        self
    }

    fn merge(_: Merger, _: Option<&Self>, ours: &Self, _: &Self) -> Self {
        ours.clone()
    }
}
