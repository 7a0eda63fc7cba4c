//! A file of a set as it is shown: compared with its base, or with what the person has viewed of it.

use std::sync::Arc;

use mindle_document::{Changes, Decoded, Document, Form, LineChanges, Pair, with_plain_line_ends};
use mindle_library::{Comparison, DocumentHandle, DocumentId, FileView};
use mindle_sidecar::Timestamp;
use mindle_survey::{ChangedText, Told};

use crate::entry::{Entry, Reader, Status};
use crate::listing::Listing;
use crate::page_images::{self, PageImages};
use crate::surveying::MAX_FILE_BYTES;
use crate::texts::{Counts, Texts, checked_out};
use crate::viewed::{FileMarks, InTab, Viewed};

/// A file's texts before they are parsed.
pub(crate) struct Compared {
    pub texts: Texts,
    /// What is compared with in place of the base, and when it was viewed.
    viewed_text: Option<(String, Option<Timestamp>)>,
    pub viewed: Viewed,
    /// As it was when it had its say.
    pub in_tab: InTab,
    is_rebased: bool,
}

#[derive(Clone, Default)]
pub struct Detail {
    /// With its notes placed in the later text. `None` for a symlink, and if they cannot be loaded.
    pub view: Option<Arc<FileView>>,
    /// `None` if it is no text.
    pub comparison: Option<Arc<Comparison>>,
    pub pictures: Pair<Option<Arc<[u8]>>>,
    /// For a page whose later text is not on disk.
    pub images: Option<PageImages>,
    pub remarks: Vec<String>,
    /// The changes are only those that the person has not viewed or kept.
    pub is_narrowed: bool,
    /// What its base has changed since it was viewed is left out too.
    pub is_rebased: bool,
    /// The later text is the one in the file, so its changes can be reverted.
    pub is_in_file: bool,
    pub(crate) since: Option<Timestamp>,
}

impl Compared {
    pub fn of(entry: &Entry, marks: &FileMarks<'_>, listing: &Listing, reader: &mut Reader) -> Self {
        let texts = if entry.status == Status::Unchanged { Texts::default() } else { Texts::of(entry, reader) };
        let in_tab = InTab::of(marks.library, &entry.path);
        let viewed = Viewed::by_content(entry, marks.mark, listing);
        let sources = texts.sources.as_ref().filter(|_| matches!(entry.status, Status::Added | Status::Modified));
        let approved = sources.filter(|_| viewed != Viewed::Yes).and_then(|own| marks.approved_in(in_tab, &own.before));
        let is_approved = approved.is_some();
        let mut compared = Self { texts, viewed_text: None, viewed, in_tab, is_rebased: false };
        let has_viewed_some =
            is_approved || viewed == Viewed::InPart || (viewed == Viewed::No && in_tab.accepted.is_some());
        if let Some(sources) = compared.texts.sources.as_ref().filter(|_| has_viewed_some)
            && let Some(seen) =
                marks.viewed_text(sources.as_ref().map(String::as_str), approved, &compared.texts.form, listing)
        {
            compared.is_rebased = seen.is_rebased;
            compared.viewed = Viewed::InPart;
            // A file's own tab does not show that it is new or renamed.
            let is_all_shown = is_approved
                || entry.status == Status::Modified
                || (viewed == Viewed::InPart && entry.status != Status::Deleted);
            if seen.text != sources.after {
                compared.viewed_text = Some((seen.text, marks.mark.and_then(|mark| mark.at)));
            } else if compared.texts.remarks.is_empty() && is_all_shown {
                compared.viewed = Viewed::Yes;
            }
        } else if viewed == Viewed::InPart && compared.texts.sources.is_some() {
            // What was viewed in another scope takes nothing off this one.
            compared.viewed = Viewed::No;
        }
        compared
    }

    pub fn is_narrowed(&self) -> bool {
        self.viewed_text.is_some()
    }

    pub fn counts(&self, shows_all: bool) -> Option<Counts> {
        let Pair { before: base, after: now } = self.texts.sources.as_ref()?;
        let before = self.viewed_text.as_ref().filter(|_| !shows_all).map_or(base, |(text, _)| text);
        let lines = LineChanges::new(before, now, false);
        Some(Counts { added: lines.added(), removed: lines.removed() })
    }

    /// What is shown of it, for a survey. `None` if that is no text, or too much.
    pub fn text(&self, shows_all: bool) -> Option<ChangedText> {
        let Pair { before: base, after: now } = self.texts.sources.as_ref()?;
        let before = self.viewed_text.as_ref().filter(|_| !shows_all).map_or(base, |(text, _)| text);
        (before.len() + now.len() <= MAX_FILE_BYTES)
            .then(|| ChangedText::of_sources(self.texts.form.clone(), Pair::new(before.clone(), now.clone())))
    }

    /// When the text was that it is compared with, if that is not the base.
    pub fn viewed_at(&self, shows_all: bool) -> Option<Timestamp> {
        self.viewed_text.as_ref().filter(|_| !shows_all)?.1
    }

    pub fn into_detail(
        self,
        entry: &Entry,
        listing: &Listing,
        handle: Option<&DocumentHandle>,
        shows_all: bool,
    ) -> Detail {
        let Texts { form, sources, pictures, remarks, lacks_earlier } = self.texts;
        let viewed_text = self.viewed_text.filter(|_| !shows_all);
        let mut detail = Detail {
            view: None,
            comparison: None,
            pictures,
            images: None,
            remarks,
            is_narrowed: viewed_text.is_some(),
            is_rebased: self.is_rebased && !shows_all,
            is_in_file: false,
            since: viewed_text.as_ref().and_then(|(_, at)| *at).or(listing.base_time),
        };
        let on_disk = handle.map(DocumentHandle::refresh).filter(|view| view.document_problem.is_none());
        let is_shown_picture = |view: &&Arc<FileView>| {
            let own = view.pdf.as_ref().filter(|pdf| pdf.is_picture());
            own.is_some_and(|own| detail.pictures.after.as_deref() == Some(own.own_bytes()))
        };
        // As a page, its regions take notes.
        if let Some(view) = on_disk.as_ref().filter(is_shown_picture) {
            detail.comparison = Some(Comparison::of_one(&view.document));
            detail.pictures.after.take_if(|_| detail.pictures.before.is_none());
        }
        let in_file = on_disk.filter(|view| view.pdf.is_none()).map(|view| view.document.clone());
        if let Some(Pair { before: base, after: now }) = sources {
            let in_file = in_file.filter(|document| has_text(document, &now));
            detail.is_in_file = in_file.is_some() && listing.is_of_working_tree() && !lacks_earlier;
            let stored = listing.git.as_ref().filter(|_| form == Form::Markdown && !listing.is_of_working_tree());
            let decoded = Decoded { text: now.into(), is_lossy: false };
            let after = in_file.unwrap_or_else(|| Arc::new(Document::from_decoded(form, decoded)));
            let before = checked_out(&after, &viewed_text.map_or(base, |(text, _)| text));
            let changes = Arc::new(Changes::new(before, after));
            detail.images = stored.map(|set| page_images::of(set, &entry.path, &changes));
            detail.comparison = Some(Comparison::without_notes(changes));
        } else if entry.status == Status::Unchanged {
            detail.is_in_file = in_file.is_some() && listing.is_of_working_tree();
            let fetched = || {
                let bytes =
                    listing.git.as_ref().filter(|_| listing.fetched.is_some())?.contents_of(&entry.path, false)?;
                Some(Arc::new(Document::from_decoded(Form::of(&entry.path, &bytes), mindle_document::decode(&bytes)?)))
            };
            detail.comparison = in_file
                .or_else(fetched)
                .map(|document| Comparison::without_notes(Arc::new(Changes::new(document.clone(), document))));
        }
        detail
    }
}

impl Detail {
    pub(crate) fn of(comparison: Arc<Comparison>) -> Self {
        Self { comparison: Some(comparison), ..Self::default() }
    }
    pub fn changes(&self) -> Option<&Arc<Changes>> {
        self.comparison.as_ref()?.changes.as_ref()
    }

    /// `told` is from a survey of its two texts, if there has been one.
    pub(crate) fn with_notes_of(
        &self,
        set: DocumentId,
        handle: Option<&DocumentHandle>,
        told: Option<&Arc<Told>>,
    ) -> Self {
        let mut detail = self.clone();
        detail.comparison =
            self.changes().cloned().map(Comparison::without_notes).or(detail.comparison.filter(|_| handle.is_some()));
        if let Some(handle) = handle {
            let own = handle.view();
            let text = self.changes().map_or(&own.document, |changes| &changes.after);
            let view = handle.view_in_set(set, text, self.changes().cloned(), self.since);
            detail.comparison = self.comparison.as_ref().map(|_| view.comparison.clone());
            detail.view = Some(Arc::new(view));
        }
        if let Some(comparison) = &detail.comparison {
            told.inspect(|told| comparison.take_from_survey(told));
            comparison.prepare();
        }
        detail
    }
}

/// git may store other line ends than the file has.
pub(crate) fn has_text(document: &Document, text: &str) -> bool {
    document.source() == text || with_plain_line_ends(document.source()) == text
}
