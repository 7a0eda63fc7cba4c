//! Text that has been typed and not yet committed. It outlives a crash.

use std::sync::Arc;

use mindle_document::Document;
use mindle_notes::{Change, MessageBody, Target, anchor_of, locate};
use mindle_sidecar::{Id, Sidecar};
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

use crate::command::{Action, Revision};
use crate::error::Error;

const FILE: &str = "drafts.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    /// The id that the note or reply will have.
    pub id: Id,
    pub purpose: Purpose,
    pub text: String,
    /// `text` is source to replace the passage with.
    #[serde(default)]
    pub is_suggestion: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Purpose {
    Note(Target),
    Reply {
        note: Id,
    },
    Edit {
        note: Id,
        message: Option<Id>,
    },
    /// An edit of the document, as in [`Revision::Edit`].
    Source {
        shown: String,
        start: Option<usize>,
    },
}

impl Draft {
    pub fn new(purpose: Purpose, text: String) -> Self {
        Self { id: Id::random(), purpose, text, is_suggestion: false }
    }

    /// The existing note that this draft belongs to.
    pub fn note(&self) -> Option<Id> {
        match self.purpose {
            Purpose::Note(_) | Purpose::Source { .. } => None,
            Purpose::Reply { note } | Purpose::Edit { note, .. } => Some(note),
        }
    }

    pub fn action(&self, is_held: bool) -> Action {
        let text = match self.is_suggestion {
            true => MessageBody { text: String::new(), suggestion: Some(self.text.clone()), is_held },
            false => MessageBody { is_held, ..self.text.trim().into() },
        };
        match &self.purpose {
            Purpose::Source { shown, start } => {
                Action::Revise(Revision::Edit { shown: shown.clone(), start: *start, text: self.text.clone() })
            }
            Purpose::Note(target) => Action::Annotate { id: self.id, target: target.clone(), note: text },
            Purpose::Reply { note } => Action::change(*note, Change::Reply { message: self.id, text }),
            Purpose::Edit { note, message } => Action::change(*note, Change::Edit { message: *message, text }),
        }
    }

    /// A crash can come between the write of a note and the removal of its draft.
    fn is_committed(&self, sidecar: &Sidecar) -> bool {
        sidecar.annotation(self.note().unwrap_or(self.id)).is_some_and(|note| match self.purpose {
            Purpose::Note(_) | Purpose::Source { .. } => true,
            Purpose::Reply { .. } => note.message(self.id).is_some(),
            Purpose::Edit { message: None, .. } => note.note == self.text.trim(),
            Purpose::Edit { message: Some(id), .. } => note.message(id).is_some_and(|it| it.text == self.text.trim()),
        })
    }
}

pub fn load(data: &DataFolder, document: &Arc<Document>, sidecar: &Sidecar) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = data.read_cache(FILE).unwrap_or_default();
    drafts.retain(|draft| !draft.is_committed(sidecar));
    for draft in &mut drafts {
        if let Purpose::Note(Target::Anchor(anchor)) = &draft.purpose
            && let Some(passage) = locate(document, anchor)
        {
            let range = document.reading_range(&passage);
            draft.purpose = Purpose::Note(Target::Selection { document: document.clone(), range });
        }
    }
    drafts
}

pub fn save(data: &DataFolder, drafts: &[Draft]) -> Result<(), Error> {
    let mut drafts: Vec<_> = drafts.iter().filter(|draft| !draft.text.trim().is_empty()).cloned().collect();
    if drafts.is_empty() {
        data.discard(FILE);
        return Ok(());
    }
    for draft in &mut drafts {
        if let Purpose::Note(Target::Selection { document, range }) = &draft.purpose {
            let anchor = anchor_of(document, &mindle_document::Passage::reading(range.clone()));
            draft.purpose = Purpose::Note(Target::Anchor(anchor));
        }
    }
    Ok(data.write_json(FILE, &drafts, Keep::Durably)?)
}
