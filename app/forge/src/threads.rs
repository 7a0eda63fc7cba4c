//! What is new in a pull request's threads, as notes and replies to store.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use mindle_notes::{Additions, alias_of, posts, word_of_resolution};
use mindle_sidecar::{Annotation, Author, Extras, Id, Message, Status, Suggestion};

use crate::error::Error;
use crate::marks;
use crate::placing::{Placed, Placer};
use crate::pull_request::{Comment, PullRequest, Thread};
use crate::reviewed::Reviewed;

const FENCE: &str = "```suggestion";

/// Nothing has been stored yet. The counts are of comments.
#[derive(Default)]
pub struct Pulled {
    pub files: BTreeMap<PathBuf, Additions>,
    pub known: usize,
    pub orphaned: usize,
}

impl Pulled {
    pub fn added(&self) -> usize {
        self.files.values().map(Additions::count).sum()
    }

    pub fn of(reviewed: &mut Reviewed, pull: &PullRequest) -> Result<Self, Error> {
        let (views, origin) = (reviewed.noted()?, pull.name());
        // A note may have gone to another file with its passage.
        let notes =
            views.iter().flat_map(|view| view.sidecar.annotations.iter().map(|note| (note.id, (&view.path, note))));
        let notes: HashMap<_, _> = notes.collect();
        let known: HashSet<_> =
            notes.values().flat_map(|(_, note)| posts(note).map(|post| post.message.unwrap_or(note.id))).collect();
        let is_known = |comment: &Comment| comment.ids().iter().any(|id| known.contains(id));
        let mut pulled = Self::default();

        // What Mindle has posted as a review's own text is made of notes and a verdict that are here already.
        let is_said = |review: &&Comment| !review.is_pending() && !review.body.trim().is_empty();
        for review in pull.reviews.nodes.iter().filter(is_said) {
            if is_known(review) || (review.viewer_did_author && !marks::found_in(&review.body).is_empty()) {
                pulled.known += 1;
            } else {
                pulled
                    .files
                    .entry(reviewed.folder.clone())
                    .or_default()
                    .notes
                    .push(note_of(message_of(review, &origin), Placed::default()));
            }
        }
        let mut placer = Placer::new(reviewed, pull);
        let mut texts = HashMap::new();
        for thread in &pull.review_threads.nodes {
            let comments: Vec<_> = thread.comments.nodes.iter().filter(|comment| !comment.is_pending()).collect();
            let Some(first) = comments.first() else { continue };
            let mut new: Vec<_> = comments
                .iter()
                .filter(|comment| !is_known(comment))
                .map(|comment| message_of(comment, &origin))
                .collect();
            pulled.known += comments.len() - new.len();
            if let Some((path, note)) = first.ids().iter().find_map(|id| notes.get(id)) {
                new.extend(thread.is_resolved.then(|| word_of_resolution(note, &origin)).transpose()?.flatten());
                if !new.is_empty() {
                    let additions = pulled.files.entry((*path).clone()).or_default();
                    additions.reopened.extend((!thread.is_resolved).then_some(note.id));
                    additions.replies.extend(new.into_iter().map(|reply| (note.id, reply)));
                }
            } else if !new.is_empty() {
                let (path, mut note) = pulled.place(thread, new.remove(0), &mut placer, &mut texts)?;
                note.thread.extend(new);
                note.resolution.status = thread.is_resolved.then_some(Status::Resolved);
                pulled.files.entry(path).or_default().notes.push(note);
            }
        }
        Ok(pulled)
    }

    fn place(
        &mut self,
        thread: &Thread,
        mut first: Message,
        placer: &mut Placer<'_>,
        texts: &mut HashMap<PathBuf, std::sync::Arc<mindle_document::Document>>,
    ) -> Result<(PathBuf, Annotation), Error> {
        let Some(path) = placer.reviewed.path_of(&thread.path).filter(|_| placer.can_show(&thread.path)) else {
            self.orphaned += 1;
            first.text = format!("On {:?}:\n\n{}", thread.path, first.text);
            return Ok((placer.reviewed.folder.clone(), note_of(first, Placed::default())));
        };
        if !texts.contains_key(&path) {
            texts.insert(path.clone(), placer.reviewed.view_of(&path)?.document.clone());
        }
        let placed = placer.place(thread, &texts[&path], first.text.contains(FENCE));
        self.orphaned += usize::from(placed.is_orphan);
        Ok((path, note_of(first, placed)))
    }
}

fn message_of(comment: &Comment, origin: &str) -> Message {
    let author = Author::person(alias_of(comment.author.as_ref().map_or("ghost", |author| &author.login)));
    let id: Id = comment.ids()[0];
    let mut message = Message::new(id, author, marks::without_marks(&comment.body));
    message.created_at = comment.created_at;
    message.unknown.set_imported_from(origin);
    message
}

fn note_of(first: Message, Placed { anchor, lines, .. }: Placed) -> Annotation {
    let suggested = suggestion_in(&first.text, &lines).filter(|_| anchor.removed.is_none());
    let mut note = Annotation::new(first.id, first.author, anchor, first.text);
    (note.created_at, note.unknown) = (first.created_at, first.unknown);
    if let Some((words, suggestion)) = suggested {
        (note.note, note.suggestion) = (words, Some(suggestion));
    }
    note
}

/// With the words around it. A passage starts after its line's indentation, so one that changes that stays a block of code.
fn suggestion_in(text: &str, lines: &str) -> Option<(String, Suggestion)> {
    let (before, rest) =
        text.split_once(&format!("{FENCE}\n")).filter(|(before, _)| before.is_empty() || before.ends_with('\n'))?;
    let (suggested, after) = rest
        .split_once("\n```")
        .filter(|(_, after)| !after.contains(FENCE) && (after.is_empty() || after.starts_with('\n')))?;
    let indentation = &lines[..lines.len() - lines.trim_start().len()];
    let text = suggested.strip_prefix(indentation).filter(|_| !lines.trim().is_empty())?.to_owned();
    Some((
        format!("{before}{after}").trim().to_owned(),
        Suggestion { text, replaces: lines.trim().to_owned(), ..Suggestion::default() },
    ))
}
