//! A PDF's own comments, and the regions that notes are on.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Document, Passage, Retyping, Typed, same_words};
use mindle_notes::{Comment, Import, MAX_NOTE_BYTES, Note, Returned, ReturnedThread};
use mindle_pdf::{Area, Pdf};
use mindle_sidecar::{Annotation, Extras, Region, Sidecar};

use crate::text::Text;

/// `document` is the PDF's text.
pub fn comments_in(pdf: &Pdf, document: &Document, name: &str) -> Returned {
    let text = document.reading();
    let in_text = |(page, range): &(usize, Range<usize>)| {
        let whole = document.blocks()[*page].text.clone();
        if pdf.pages()[*page].lines.is_empty() { whole } else { whole.start + range.start..whole.start + range.end }
    };
    let mut threads = Vec::new();
    for found in pdf.threads() {
        let range =
            found.places.first().zip(found.places.last()).map(|(first, last)| in_text(first).start..in_text(last).end);
        let mut thread = match (range, found.replacement) {
            (None, _) => ReturnedThread::default(),
            (Some(range), Some(replacement)) => {
                ReturnedThread::of_edits(text, &[Retyping { range, typed: vec![Typed::words(&replacement)] }])
            }
            (Some(range), None) => {
                let passage = Passage::reading(document.trimmed(range.clone()));
                let quote = (!passage.range.is_empty()).then(|| document.quote(&passage));
                let region = found.region.map(|area| region_at(pdf, document, passage.range.start, area));
                ReturnedThread { quote, region, ..ReturnedThread::default() }
            }
        };
        thread.is_resolved = found.is_resolved;
        for comment in found.comments {
            let id = comment.name.parse().ok();
            let at = comment.at.map(Into::into);
            thread.comments.push(Comment { id, author: comment.author, at, text: comment.text });
        }
        // Some viewers copy the passage into a highlight's comment.
        if let Some((quote, first)) = thread.quote.as_ref().zip(thread.comments.first_mut())
            && same_words(&quote.text, &first.text)
        {
            first.text.clear();
        }
        threads.push(thread);
    }
    Returned { name: name.to_owned(), text: text.to_owned(), is_editable: false, threads }
}

/// For a note whose quote starts at `offset`.
pub fn region_at(pdf: &Pdf, document: &Document, offset: usize, area: Area) -> Region {
    let whole = |side: f32| side.round() as i32;
    Region { rect: area.map(whole), line_at: line_start(pdf, document, offset).map(whole), picture: None }
}

/// Its page, and where it is on that now.
pub fn region_of(text: &Text, note: Note<'_>) -> Option<(usize, Area)> {
    let pdf = text.pdf.as_ref()?;
    let region = note.annotation.unknown.region()?;
    let offset = note.reading()?.start;
    let now = line_start(pdf, &text.document, offset);
    let moved = |side: usize| region.rect[side] as f32 + now[side % 2].round() - region.line_at[side % 2] as f32;
    Some((text.document.block_at(offset), [0, 1, 2, 3].map(moved)))
}

fn line_start(pdf: &Pdf, document: &Document, offset: usize) -> [f32; 2] {
    let page = document.block_at(offset);
    let line = pdf.pages()[page].line_at(offset - document.blocks()[page].text.start);
    line.map_or([0.0; 2], |line| [line.area()[0], line.top])
}

/// They are shown among the notes, and get into the sidecar only when the person does something to one.
#[derive(Default)]
pub struct OwnComments {
    of: Option<Arc<Document>>,
    pub notes: Arc<[Annotation]>,
    merged: Option<Merged>,
}

struct Merged {
    stored: Arc<Sidecar>,
    with_own: Arc<Sidecar>,
}

impl OwnComments {
    pub fn with(&mut self, text: &Text, name: &str, sidecar: &Arc<Sidecar>) -> Arc<Sidecar> {
        let Some(pdf) = &text.pdf else { return sidecar.clone() };
        if !self.of.as_ref().is_some_and(|known| Arc::ptr_eq(known, &text.document)) {
            let mut returned = comments_in(pdf, &text.document, name);
            // One that is too long for a note must not hide the others. The PDF still has all of it.
            for comment in returned.threads.iter_mut().flat_map(|thread| &mut thread.comments) {
                comment.text.truncate(comment.text.floor_char_boundary(MAX_NOTE_BYTES));
            }
            let mut notes =
                Import::plan(&returned, &text.document, &Sidecar::default()).unwrap_or_default().additions.notes;
            for note in &mut notes {
                // They may be a stranger's words, and a held note would go out with the next verdict.
                note.unknown.set_for_people(true);
            }
            *self = Self { of: Some(text.document.clone()), notes: notes.into(), merged: None };
        }
        if self.notes.is_empty() {
            return sidecar.clone();
        }
        if let Some(merged) = self.merged.as_ref().filter(|merged| Arc::ptr_eq(&merged.stored, sidecar)) {
            return merged.with_own.clone();
        }
        let stored: HashSet<_> = sidecar.annotations.iter().map(|note| note.id).collect();
        let mut with_own = Sidecar::clone(sidecar);
        with_own.annotations.extend(self.notes.iter().filter(|note| !stored.contains(&note.id)).cloned());
        self.merged.insert(Merged { stored: sidecar.clone(), with_own: with_own.into() }).with_own.clone()
    }
}
