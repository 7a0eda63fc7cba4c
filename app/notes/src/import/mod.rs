//! Putting a colleague's comments on the document as it is now.

mod recognise;
mod returned;
mod suggesting;
mod untracked;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use mindle_document::{Document, Form, Passage, Retyper};
use mindle_sidecar::{AGENT, Anchor, Annotation, Author, Extras, Id, Message, Sidecar, Status};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::recognise::{Known, squeezed};
pub use self::returned::{Comment, Returned, ReturnedThread, plain_words, revised};
use self::returned::{TextEdit, as_markdown};
use self::suggesting::{Proposal, proposal};
use self::untracked::untracked_in_words;
use crate::MAX_NOTE_BYTES;
use crate::anchors::{anchor_of, anchor_of_quote, succeeding};
use crate::error::Error;

const MAX_NAME_CHARS: usize = 60;

/// What is to be stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Additions {
    pub notes: Vec<Annotation>,
    /// Each with the note that it joins.
    pub replies: Vec<(Id, Message)>,
    /// The notes that a new reply opens again, since its author does not take them for settled.
    #[serde(default)]
    pub reopened: Vec<Id>,
}

/// What was found, for the person to see first.
#[derive(Clone, Default)]
pub struct Import {
    pub additions: Additions,
    /// The comments that the sidecar has already.
    pub known: usize,
    /// The new notes whose passages are not in the document.
    pub orphans: HashSet<Id>,
    /// Almost no comment fits, and the two texts have little in common.
    pub is_of_another_document: bool,
    /// What to tell the person, if its text differs from the document by more than its tracked changes.
    pub untracked: Option<String>,
}

impl Additions {
    /// Notes and replies.
    pub fn count(&self) -> usize {
        self.notes.iter().map(|note| 1 + note.thread.len()).sum::<usize>() + self.replies.len()
    }

    pub fn ids(&self) -> Vec<Id> {
        let mut ids: Vec<_> =
            self.notes.iter().map(|note| note.id).chain(self.replies.iter().map(|reply| reply.0)).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    pub fn keep_for_people(&mut self) {
        for note in &mut self.notes {
            note.unknown.set_for_people(true);
        }
        self.replies.iter_mut().for_each(|(_, reply)| reply.unknown.set_for_people(true));
    }

    /// All that an agent could see are held, so that a stranger's words reach none before the person sends them.
    pub fn add_to(&self, sidecar: &mut Sidecar) -> Result<(), Error> {
        let present: HashSet<_> = sidecar.annotations.iter().map(|note| note.id).collect();
        for note in self.notes.iter().filter(|note| !present.contains(&note.id)) {
            sidecar.annotations.push(Annotation { held: !note.unknown.is_for_people(), ..note.clone() });
        }
        for (id, reply) in &self.replies {
            let note = sidecar.annotation_mut(*id).ok_or_else(|| Error::UnknownNote(id.to_string()))?;
            if note.message(reply.id).is_none() {
                note.thread.push(Message { held: !reply.unknown.is_for_people(), ..reply.clone() });
                if self.reopened.contains(id) {
                    note.resolution.status = None;
                }
            }
        }
        Ok(())
    }
}

impl Import {
    pub fn plan(returned: &Returned, document: &Document, sidecar: &Sidecar) -> Result<Self, Error> {
        let threads = &returned.threads;
        let ids = ids_of(threads);
        let owners = owners_of(threads, &ids, sidecar);
        let is_new = |index: usize| owners[index].iter().all(Option::is_none);
        let retyper = LazyLock::new(|| Retyper::of(document));
        let place = |(index, thread): (usize, &ReturnedThread)| {
            let passage = thread.quote.as_ref().filter(|_| is_new(index)).and_then(|quote| document.locate(quote));
            let edit = thread.edit.as_ref().filter(|_| is_new(index));
            (edit.map(|edit| proposal(edit, passage.as_ref(), document, &retyper)), passage)
        };
        let placed: Vec<_> = threads.par_iter().enumerate().map(place).collect();

        let mut import = Self::default();
        for (index, thread) in threads.iter().enumerate() {
            let (proposal, passage) = &placed[index];
            if let Some(Proposal::Nothing) = proposal
                && returned.is_editable
            {
                continue;
            }
            let mut owner = owners[index].iter().flatten().next().copied();
            let mut note = None;
            for ((comment, &id), known) in thread.comments.iter().zip(&ids[index]).zip(&owners[index]) {
                if known.is_some() {
                    import.known += 1;
                    owner = *known;
                    continue;
                }
                let message = message(comment, id, &returned.name)?;
                match (owner, &mut note) {
                    (None, None) => {
                        note = Some(new_note(thread, message, passage.as_ref(), proposal.as_ref(), document))
                    }
                    _ if message.text.is_empty() => {}
                    (Some(owner), _) => import.additions.replies.push((owner, message)),
                    (None, Some(Annotation { thread, .. })) => thread.push(message),
                }
            }
            if let Some(own) = owner.filter(|_| thread.is_resolved).and_then(|id| sidecar.annotation(id)) {
                import.additions.replies.extend(word_of_resolution(own, &returned.name)?.map(|reply| (own.id, reply)));
            }
            if let Some(note) = note {
                if thread.quote.is_some() && passage.is_none() {
                    import.orphans.insert(note.id);
                }
                import.additions.notes.push(note);
            }
        }
        let quoted = threads.iter().filter(|thread| thread.quote.is_some()).count();
        import.is_of_another_document =
            5 * import.orphans.len() >= 4 * quoted.max(1) && !is_akin(&returned.text, document);
        import.untracked = returned.is_editable.then(|| untracked_in_words(&returned.text, document)).flatten();
        Ok(import)
    }
}

/// The same in a second import of the file.
fn ids_of(threads: &[ReturnedThread]) -> Vec<Vec<Id>> {
    let (mut repeats, mut taken, mut all) = (HashMap::<String, usize>::new(), HashSet::new(), Vec::new());
    for thread in threads {
        let quote = thread.quote.as_ref().map(|quote| squeezed(&quote.text));
        let replacement = thread.edit.as_ref().map(TextEdit::replacement);
        let mut ids = Vec::new();
        for comment in &thread.comments {
            // With the time, since the same remark on the same word may be made elsewhere in a later round.
            let minute = comment.at.map(|at| at.utc().timestamp() / 60);
            let key =
                format!("{quote:?} {replacement:?} {minute:?} {:?} {:?}", comment.author, squeezed(&comment.text));
            let count = repeats.entry(key.clone()).or_default();
            *count += 1;
            // A viewer that copies an annotation copies its name too.
            let exported = comment.id.filter(|id| taken.insert(*id));
            ids.push(exported.unwrap_or_else(|| Id::of_words(&format!("{key} {count}"))));
        }
        all.push(ids);
    }
    all
}

/// For each comment, the note that has it already.
fn owners_of(threads: &[ReturnedThread], ids: &[Vec<Id>], sidecar: &Sidecar) -> Vec<Vec<Option<Id>>> {
    let mut known = Known::of(sidecar);
    let mut owners: Vec<_> = ids.iter().map(|ids| vec![None; ids.len()]).collect();
    for pass in 0..3 {
        for (index, thread) in threads.iter().enumerate() {
            for ((comment, &id), owner) in thread.comments.iter().zip(&ids[index]).zip(&mut owners[index]) {
                *owner = owner.or_else(|| match pass {
                    0 => known.by_id(comment, id),
                    1 => known.by_words(thread, comment),
                    _ => known.by_date(thread, comment).filter(|_| thread.edit.is_none()),
                });
            }
        }
    }
    owners
}

/// A name in a file is only a claim, so none may be the one that marks an agent's words.
pub fn alias_of(author: &str) -> String {
    let name: String = author.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_CHARS).collect();
    match name.as_str() {
        "" => "someone".to_owned(),
        AGENT => "an agent".to_owned(),
        _ => name,
    }
}

fn message(comment: &Comment, id: Id, file_name: &str) -> Result<Message, Error> {
    if comment.text.len() > MAX_NOTE_BYTES {
        return Err(Error::CommentTooLong(alias_of(&comment.author)));
    }
    let mut message = Message::new(id, Author::person(alias_of(&comment.author)), as_markdown(comment.text.trim()));
    message.created_at = comment.at.unwrap_or(message.created_at);
    message.unknown.set_imported_from(file_name);
    Ok(message)
}

/// It is for the person to resolve their own thread, and no format says who else has.
pub fn word_of_resolution(note: &Annotation, file_name: &str) -> Result<Option<Message>, Error> {
    let id = Id::of_words(&format!("resolved {}", note.id));
    let comment = Comment { text: "Marked this thread as resolved.".to_owned(), ..Comment::default() };
    (note.is_open() && note.message(id).is_none()).then(|| message(&comment, id, file_name)).transpose()
}

fn new_note(
    thread: &ReturnedThread,
    first: Message,
    passage: Option<&Passage>,
    proposal: Option<&Proposal>,
    document: &Document,
) -> Annotation {
    let quoted = thread.quote.clone().map_or_else(Anchor::default, anchor_of_quote);
    let anchor = match (proposal, passage) {
        (Some(Proposal::Suggestion(Some(replaced), _)), _) => anchor_of(document, replaced),
        (_, Some(passage)) => succeeding(&quoted, anchor_of(document, passage)),
        (_, None) => quoted,
    };
    let mut note = Annotation::new(first.id, first.author, anchor, first.text);
    note.created_at = first.created_at;
    note.unknown = first.unknown;
    note.unknown.set_region(thread.region.as_ref().filter(|_| *document.form() == Form::Pages));
    match proposal {
        Some(Proposal::Suggestion(_, suggestion)) => note.suggestion = Some(suggestion.clone()),
        Some(Proposal::Words(words)) => note.note = format!("{words}\n\n{}", note.note).trim().to_owned(),
        Some(Proposal::Nothing) | None => {}
    }
    note.resolution.status = thread.is_resolved.then_some(Status::Resolved);
    note
}

/// Whether a third of the runs of three words in `text` are in the document.
fn is_akin(text: &str, document: &Document) -> bool {
    let (theirs, ours): (Vec<_>, Vec<_>) =
        (text.split_whitespace().collect(), document.reading().split_whitespace().collect());
    let ours: HashSet<_> = ours.windows(3).collect();
    3 * theirs.windows(3).filter(|run| ours.contains(run)).count() >= theirs.len().saturating_sub(2).max(1)
}
