//! What notes still quote of text that has gone, which may have been a secret.

use mindle_document::Document;
use mindle_sidecar::{Anchor, Annotation};

use crate::place::{Note, Place};

/// The note without those words, if it has any. One whose passage has gone is then on the whole document.
pub fn without_past_quotes(Note { annotation, place }: Note<'_>, document: &Document) -> Option<Annotation> {
    let mut note = annotation.clone();
    match place {
        Place::Orphaned | Place::Removed { .. } => note.anchor = Anchor::default(),
        Place::Passage { .. } | Place::WholeDocument => note.anchor.first_text = None,
    }
    let of_replies = note.thread.iter_mut().filter_map(|reply| reply.suggestion.as_mut());
    for suggestion in note.suggestion.as_mut().into_iter().chain(of_replies) {
        if !document.source().contains(&suggestion.replaces) {
            suggestion.replaces.clear();
        }
    }
    (note != *annotation).then_some(note)
}
