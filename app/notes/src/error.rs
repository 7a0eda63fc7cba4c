use mindle_sidecar::Id;

use crate::MAX_NOTE_BYTES;

/// Each message names the cause and the remedy, and reads the same in the window, a shell and a tool result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "There is no note {0} in this file; it may have been deleted. \
         List the notes (get_annotations, or `mindle list`) for their ids."
    )]
    UnknownNote(String),
    #[error("There is no message {0} in this note's thread. Read the note again for its messages' ids.")]
    UnknownMessage(String),
    #[error("{name:?} is not a known collaborator or agent. Choose one of: {}.", known.join(", "))]
    UnknownAssignee { name: String, known: Vec<String> },
    #[error("{0:?} is not a label. Choose one of: {labels}.", labels = mindle_sidecar::LABELS.join(", "))]
    UnknownLabel(String),
    #[error("{0:?} is not a status. Choose one of: {statuses}.", statuses = crate::STATUSES.join(", "))]
    UnknownStatus(String),
    #[error("The {0} is empty. Give some text.")]
    Empty(&'static str),
    #[error("The text is past the limit of {} KB for a note or reply. Shorten it, or split it.", MAX_NOTE_BYTES >> 10)]
    NoteTooLarge,
    #[error("The quote is not in the document. Copy it from the file as it is now.{nearest}")]
    QuoteAbsent { nearest: String },
    #[error("The quote is not in the text from before the changes. Copy it from a change's `before`.{nearest}")]
    QuoteAbsentBefore { nearest: String },
    #[error("This file has no changes, so no text has been removed. Leave the side out.")]
    NothingRemoved,
    #[error("The quote is ambiguous: it occurs {count} times. Add a prefix or a suffix to choose one.{matches}")]
    QuoteAmbiguous { count: usize, matches: String },
    #[error(
        "Note {id} has changed since you read it, so nothing was done. \
         Read it below, then call again with expected_revision \"{revision}\".\n{thread}"
    )]
    Stale { id: Id, revision: String, thread: String },
    #[error("{0:?} names no lines. Give each of `edits` as path:line or path:first-last, such as plan.md:12-14.")]
    BadEdit(String),
    #[error("`edits` names line {line}, and the file has {count}. Give the lines as they are after your edit.")]
    EditPastTheEnd { line: usize, count: usize },
    #[error("Only its author can edit a note or a reply. Reply to it instead.")]
    NotTheAuthor,
    #[error(
        "`choices` must be 2 to {} different answers of up to {} characters each. Put the details in the question.",
        crate::MAX_CHOICES,
        crate::editor::MAX_CHOICE_CHARS
    )]
    BadChoices,
    #[error(
        "A suggestion replaces a passage, and this note has none. Call reattach_annotation first, or leave the suggestion out."
    )]
    NoPassage,
    #[error("A comment by {0} is past the limit of 256 KB for a note. Shorten it, and import the file again.")]
    CommentTooLong(String),
    #[error("This comment is part of the PDF, which Mindle does not change. Resolve it to put it away.")]
    PartOfPdf,
    #[error("There is nothing to {0}.")]
    NothingTo(&'static str),
}
