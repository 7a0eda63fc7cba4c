//! Text that has been typed and not yet committed. It outlives a crash.

use std::sync::Arc;

use mindle_document::{Document, Passage, SourceByte, VersionId};
use mindle_notes::{Change, MessageBody, Target, anchor_of, anchor_of_removed, locate};
use mindle_sidecar::{Anchor, Id, Region, Sidecar};
use mindle_storage::{Damaged, DataFolder, Keep};
use serde::{Deserialize, Serialize};

use crate::action::{Action, DocumentEdit, Settlement, Typed};
use crate::baseline::version_with;
use crate::versions::Versions;

const FILE: &str = "drafts.json";

#[derive(Clone, Debug)]
pub struct Draft {
    /// The id that the note or reply will have.
    pub id: Id,
    pub purpose: Purpose,
    pub text: String,
    /// `text` is source to replace the passage with.
    pub is_suggestion: bool,
    /// Agents will not be shown it.
    pub is_for_people: bool,
    pub region: Option<Region>,
}

#[derive(Clone, Debug)]
pub enum Purpose {
    Note(Target),
    Reply {
        note: Id,
    },
    Edit {
        note: Id,
        message: Option<Id>,
    },
    /// An edit of the document, as in [`Typed`].
    Source {
        original: String,
        start: Option<SourceByte>,
        base: Option<Arc<Document>>,
        settlement: Option<Settlement>,
    },
}

impl Draft {
    pub fn new(purpose: Purpose, text: String) -> Self {
        Self { id: Id::random(), purpose, text, is_suggestion: false, is_for_people: false, region: None }
    }

    /// It is an edit of the document in which nothing has been changed.
    pub fn is_untouched(&self) -> bool {
        matches!(&self.purpose, Purpose::Source { original, .. } if self.text == mindle_document::with_plain_line_ends(original))
    }

    /// The existing note that this draft belongs to.
    pub fn note(&self) -> Option<Id> {
        match self.purpose {
            Purpose::Note(_) | Purpose::Source { .. } => None,
            Purpose::Reply { note } | Purpose::Edit { note, .. } => Some(note),
        }
    }

    /// The text that an edit of the document began on.
    pub(crate) fn base(&self) -> Option<&Arc<Document>> {
        let Purpose::Source { base, .. } = &self.purpose else { return None };
        base.as_ref()
    }

    pub(crate) fn without_earlier_text(&self) -> Self {
        let mut draft = self.clone();
        if let Purpose::Source { base, .. } = &mut draft.purpose {
            *base = None;
        }
        draft
    }

    /// `shown` gives the version on screen, which only an edit of the document needs.
    pub fn action(&self, is_held: bool, shown: impl FnOnce() -> VersionId) -> Action {
        let text = if self.is_suggestion {
            MessageBody { suggestion: Some(self.text.clone()), is_held, ..MessageBody::default() }
        } else {
            MessageBody {
                is_held,
                is_for_people: self.is_for_people,
                region: self.region.clone(),
                ..self.text.trim().into()
            }
        };
        match self.purpose.clone() {
            Purpose::Source { original, start, base, settlement } => {
                let edit = DocumentEdit::Replace(Typed { original, start, text: self.text.clone(), base, settlement });
                Action::EditDocument { shown: shown(), edit }
            }
            Purpose::Note(target) => Action::Annotate { id: self.id, target, note: text },
            Purpose::Reply { note } => Action::change(note, Change::Reply { message: self.id, text }),
            Purpose::Edit { note, message } => Action::change(note, Change::Edit { message, text }),
        }
    }

    /// A crash can come between the write of a note and the removal of its draft.
    pub(crate) fn is_committed(&self, sidecar: &Sidecar) -> bool {
        let Some(note) = sidecar.annotation(self.note().unwrap_or(self.id)) else { return false };
        let text = self.text.trim();
        match self.purpose {
            Purpose::Note(_) | Purpose::Source { .. } => true,
            Purpose::Reply { .. } => note.message(self.id).is_some(),
            Purpose::Edit { message: None, .. } => note.note == text,
            Purpose::Edit { message: Some(id), .. } => note.message(id).is_some_and(|message| message.text == text),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDraft {
    id: Id,
    purpose: StoredPurpose,
    text: String,
    #[serde(default)]
    is_suggestion: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_for_people: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    region: Option<Region>,
}

#[derive(Serialize, Deserialize)]
enum StoredPurpose {
    Note(StoredTarget),
    Reply { note: Id },
    Edit { note: Id, message: Option<Id> },
    Source { shown: String, start: Option<usize>, base: Option<VersionId> },
}

#[derive(Serialize, Deserialize)]
enum StoredTarget {
    Anchor(Anchor),
}

pub fn load(data: &DataFolder, document: &Arc<Document>, sidecar: &Sidecar) -> Result<Vec<Draft>, Damaged> {
    let text_of = |id| {
        if id == document.version() {
            return Some(document.clone());
        }
        Some(version_with(document, Versions::of(data).text(id).ok()?))
    };
    let mut drafts = Vec::new();
    for stored in data.read_json::<Vec<StoredDraft>>(FILE)?.unwrap_or_default() {
        let purpose = match stored.purpose {
            StoredPurpose::Note(StoredTarget::Anchor(anchor)) => Purpose::Note(target_in(document, anchor)),
            StoredPurpose::Reply { note } => Purpose::Reply { note },
            StoredPurpose::Edit { note, message } => Purpose::Edit { note, message },
            StoredPurpose::Source { shown, start, base } => {
                let base = base.and_then(text_of);
                Purpose::Source { original: shown, start: start.map(SourceByte), base, settlement: None }
            }
        };
        let draft = Draft {
            id: stored.id,
            purpose,
            text: stored.text,
            is_suggestion: stored.is_suggestion,
            is_for_people: stored.is_for_people,
            region: stored.region,
        };
        if !draft.is_committed(sidecar) {
            drafts.push(draft);
        }
    }
    Ok(drafts)
}

/// They quote what stands around their passages in `current`, and no earlier text.
pub fn save(data: &DataFolder, drafts: &[Draft], current: &Arc<Document>) -> Result<(), mindle_storage::Error> {
    let mut stored = Vec::new();
    for draft in drafts.iter().filter(|draft| !draft.text.trim().is_empty() && !draft.is_untouched()) {
        let purpose = match draft.purpose.clone() {
            Purpose::Note(target) => StoredPurpose::Note(StoredTarget::Anchor(anchor_in(current, target))),
            Purpose::Reply { note } => StoredPurpose::Reply { note },
            Purpose::Edit { note, message } => StoredPurpose::Edit { note, message },
            Purpose::Source { original, start, base, .. } => {
                let base = base.map(|base| base.version());
                StoredPurpose::Source { shown: original, start: start.map(|start| start.0), base }
            }
        };
        stored.push(StoredDraft {
            id: draft.id,
            purpose,
            text: draft.text.clone(),
            is_suggestion: draft.is_suggestion,
            is_for_people: draft.is_for_people,
            region: draft.region.clone(),
        });
    }
    if stored.is_empty() { data.remove(FILE) } else { data.write_json(FILE, &stored, Keep::Durably) }
}

fn target_in(document: &Arc<Document>, anchor: Anchor) -> Target {
    match locate(document, &anchor).filter(|_| anchor.removed.is_none()) {
        Some(passage) => Target::Selection { document: document.clone(), range: document.reading_range(&passage) },
        None => Target::Anchor(anchor),
    }
}

fn anchor_in(current: &Arc<Document>, target: Target) -> Anchor {
    if let Target::Selection { document, range } = &target
        && Arc::ptr_eq(document, current)
    {
        return anchor_of(current, &Passage::reading(range.clone()));
    }
    let earlier = anchor_for(target);
    match locate(current, &earlier).filter(|_| earlier.removed.is_none()) {
        Some(passage) => anchor_of(current, &passage),
        // Its passage may come back, and then the words around it tell it from its like.
        None => earlier,
    }
}

fn anchor_for(target: Target) -> Anchor {
    match target {
        Target::Anchor(anchor) => anchor,
        Target::Selection { document, range } => anchor_of(&document, &Passage::reading(range)),
        Target::Removed { document, passage } => anchor_of_removed(&document, &passage),
        Target::Quote { text, prefix, suffix } | Target::QuoteBefore { text, prefix, suffix } => {
            Anchor { text, prefix, suffix, ..Anchor::default() }
        }
    }
}
