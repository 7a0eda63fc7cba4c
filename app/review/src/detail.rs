//! A file of a set as it is shown: compared with its base, or with what the person has viewed of it.

use std::sync::Arc;

use mindle_document::{Changes, Decoded, Document, LineChanges, with_plain_line_ends};
use mindle_library::{Comparison, DocumentHandle, DocumentId, FileView};
use mindle_sidecar::Timestamp;
use mindle_storage::DataFolder;

use crate::entry::{Entry, Reader, Status};
use crate::listing::Listing;
use crate::texts::{Texts, checked_out};
use crate::view::{Counts, Viewed};
use crate::viewed::Mark;

/// A file's texts before they are parsed.
pub(crate) struct Compared {
    pub texts: Texts,
    /// What is compared with in place of the base, and when it was viewed.
    viewed_text: Option<(String, Timestamp)>,
    pub viewed: Viewed,
    is_rebased: bool,
}

#[derive(Clone)]
pub struct Detail {
    /// With its notes placed in the later text. `None` for a symlink, and if they cannot be loaded.
    pub view: Option<Arc<FileView>>,
    /// `None` if it is no text.
    pub comparison: Option<Arc<Comparison>>,
    pub pictures: [Option<Arc<[u8]>>; 2],
    pub remarks: Vec<String>,
    /// The changes are only those that the person has not viewed or kept.
    pub is_narrowed: bool,
    /// What its base has changed since it was viewed is left out too.
    pub is_rebased: bool,
    /// The later text is the one in the file, so its changes can be reverted.
    pub is_in_file: bool,
    since: Option<Timestamp>,
}

impl Compared {
    pub fn of(entry: &Entry, mark: Option<&Mark>, listing: &Listing, data: &DataFolder, reader: &mut Reader) -> Self {
        let texts = if entry.status == Status::Unchanged { Texts::default() } else { Texts::of(entry, reader) };
        let mut compared = Self { texts, viewed_text: None, viewed: viewed_by_content(entry, mark), is_rebased: false };
        if let (Viewed::InPart, Some(mark), Some([base, now])) = (compared.viewed, mark, &compared.texts.sources)
            && let Some((text, is_rebased)) = mark.with_texts(data, &entry.path).text_on(base, &listing.ends)
        {
            compared.is_rebased = is_rebased;
            if text != *now {
                compared.viewed_text = Some((text, mark.at));
            } else if compared.texts.remarks.is_empty() && entry.status != Status::Deleted {
                compared.viewed = Viewed::Yes;
            }
        }
        compared
    }

    pub fn counts(&self, shows_all: bool) -> Option<Counts> {
        let [base, now] = self.texts.sources.as_ref()?;
        let before = self.viewed_text.as_ref().filter(|_| !shows_all).map_or(base, |(text, _)| text);
        let lines = LineChanges::new(before, now, false);
        Some(Counts { added: lines.added(), removed: lines.removed() })
    }

    pub fn into_detail(
        self,
        entry: &Entry,
        listing: &Listing,
        handle: Option<&DocumentHandle>,
        shows_all: bool,
    ) -> Detail {
        let Texts { form, sources, pictures, remarks } = self.texts;
        let viewed_text = self.viewed_text.filter(|_| !shows_all);
        let mut detail = Detail {
            view: None,
            comparison: None,
            pictures,
            remarks,
            is_narrowed: viewed_text.is_some(),
            is_rebased: self.is_rebased && !shows_all,
            is_in_file: false,
            since: viewed_text.as_ref().map_or(listing.base_time, |(_, at)| Some(*at)),
        };
        let on_disk = handle.map(DocumentHandle::refresh).filter(|view| view.document_problem.is_none());
        let in_file = on_disk.filter(|view| view.pdf.is_none()).map(|view| view.document.clone());
        if let Some([base, now]) = sources {
            let in_file = in_file.filter(|document| has_text(document, &now));
            detail.is_in_file = in_file.is_some() && listing.is_of_working_tree();
            let decoded = Decoded { text: now.into(), is_lossy: false };
            let after = in_file.unwrap_or_else(|| Arc::new(Document::from_decoded(form, decoded)));
            let before = checked_out(&after, &viewed_text.map_or(base, |(text, _)| text));
            detail.comparison = Some(Comparison::without_notes(Arc::new(Changes::new(before, after))));
        } else if entry.status == Status::Unchanged {
            detail.is_in_file = in_file.is_some() && listing.is_of_working_tree();
            detail.comparison =
                in_file.map(|document| Comparison::without_notes(Arc::new(Changes::new(document.clone(), document))));
        }
        detail
    }
}

impl Detail {
    pub fn changes(&self) -> Option<&Arc<Changes>> {
        self.comparison.as_ref()?.changes.as_ref()
    }

    pub(crate) fn with_notes_of(&self, set: DocumentId, handle: Option<&DocumentHandle>) -> Self {
        let mut detail = self.clone();
        if let Some(handle) = handle {
            let own = handle.view();
            let text = self.changes().map_or(&own.document, |changes| &changes.after);
            let view = handle.view_in_set(set, text, self.changes().cloned(), self.since);
            detail.comparison = self.comparison.as_ref().map(|_| view.comparison.clone());
            detail.view = Some(Arc::new(view));
        }
        if let Some(comparison) = &detail.comparison {
            comparison.prepare();
        }
        detail
    }
}

pub(crate) fn viewed_by_content(entry: &Entry, mark: Option<&Mark>) -> Viewed {
    match mark {
        _ if entry.status == Status::Unchanged => Viewed::No,
        None => Viewed::No,
        Some(mark) if mark.content.as_ref() == Some(&entry.content) => Viewed::Yes,
        Some(_) => Viewed::InPart,
    }
}

/// git may store other line ends than the file has.
fn has_text(document: &Document, text: &str) -> bool {
    document.source() == text || with_plain_line_ends(document.source()) == text
}
