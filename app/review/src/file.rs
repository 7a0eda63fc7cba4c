//! All that an open set holds of one of its files.

use std::sync::Arc;

use mindle_document::Pair;
use mindle_library::{DocumentHandle, DocumentId, FollowedDocument, Library};
use mindle_survey::{ChangedText, Told, has_generated_header};

use crate::detail::{Compared, Detail};
use crate::entry::{Entry, Reader, Status};
use crate::listing::Listing;
use crate::record::Record;
use crate::texts::Counts;
use crate::view::{ReviewFile, SetView};
use crate::viewed::{FileMarks, InTab, Viewed};

pub struct File {
    pub entry: Arc<Entry>,
    /// The person wants to see also what they have viewed.
    pub shows_all: bool,
    /// It stays loaded, for its notes or its undo.
    pub is_noted: bool,
    /// The texts that the person's edits in this set have made of one that was no news to them.
    own_texts: Vec<mindle_document::VersionId>,
    /// It was as the last commit has it when they first edited it.
    was_committed: bool,
    pub handle: Option<DocumentHandle>,
    pub summary: Option<Summary>,
    pub detail: Option<Arc<Detail>>,
    followed: Option<FollowedDocument>,
    /// They stand in while it is counted again, so that the totals stay still.
    last_counts: Option<Counts>,
}

#[derive(Clone)]
pub struct Summary {
    /// `None` if it is not surveyed with the others.
    pub text: Option<Arc<ChangedText>>,
    /// With what has been viewed, if `text` leaves that out.
    pub whole_text: Option<Arc<ChangedText>>,
    /// What the last survey has found in `text`.
    pub told: Option<Arc<Told>>,
    /// As [`Compared::viewed_at`].
    pub viewed_at: Option<mindle_sidecar::Timestamp>,
    has_generated_header: bool,
    pub viewed: Viewed,
    pub counts: Option<Counts>,
    pub all_counts: Option<Counts>,
    /// As [`Compared::in_tab`].
    pub in_tab: InTab,
}

impl Summary {
    pub fn of(compared: &Compared, shows_all: bool) -> Self {
        let text = compared.text(shows_all).map(Arc::new);
        let of_text = |text: &Arc<ChangedText>| Counts { added: text.lines().added(), removed: text.lines().removed() };
        let counts = text.as_ref().map(of_text).or_else(|| compared.counts(shows_all));
        let sources = compared.texts.sources.as_ref().map(|sources| sources.as_ref().map(String::as_str));
        let is_narrowed = compared.is_narrowed() && !shows_all;
        Self {
            text,
            whole_text: is_narrowed.then(|| compared.text(true)).flatten().map(Arc::new),
            told: None,
            viewed_at: compared.viewed_at(shows_all),
            has_generated_header: sources.is_some_and(has_generated_header),
            viewed: compared.viewed,
            counts,
            all_counts: if is_narrowed { compared.counts(true) } else { counts },
            in_tab: compared.in_tab,
        }
    }
}

impl File {
    pub fn new(entry: Arc<Entry>, library: &Library) -> Self {
        Self {
            is_noted: !entry.is_symlink() && library.may_have_ties(&entry.path),
            entry,
            shows_all: false,
            own_texts: Vec::new(),
            was_committed: false,
            handle: None,
            summary: None,
            detail: None,
            followed: None,
            last_counts: None,
        }
    }

    pub fn set_entry(&mut self, entry: Arc<Entry>) {
        // One that is listed only for its notes has nothing by which to tell that it is the same.
        if !Arc::ptr_eq(&self.entry, &entry) && (entry.status == Status::Unchanged || self.entry.key() != entry.key()) {
            self.outdate();
        }
        self.entry = entry;
    }

    pub fn outdate(&mut self) {
        self.last_counts = self.summary.take().map_or(self.last_counts, |summary| summary.all_counts);
        self.detail = None;
    }

    pub fn marks<'a>(&'a self, library: &'a Library, record: &'a Record) -> FileMarks<'a> {
        FileMarks { library, review: record.id, path: &self.entry.path, mark: record.marks.get(&self.entry.path) }
    }

    pub fn viewed(&self, record: &Record, listing: &Listing) -> Viewed {
        self.summary.as_ref().map_or_else(
            || Viewed::by_content(&self.entry, record.marks.get(&self.entry.path), listing),
            |summary| summary.viewed,
        )
    }

    pub fn load(
        &mut self,
        set: DocumentId,
        library: &Arc<Library>,
        record: &Record,
        listing: &Listing,
        reader: &mut Reader,
    ) {
        let mut problem = None;
        if self.entry.is_symlink() {
            self.unload_document();
        } else if self.handle.is_none() {
            match library.load_for_notes(&self.entry.path) {
                Ok(handle) => self.handle = Some(handle),
                Err(error) => problem = Some(format!("It cannot take notes. {error}")),
            }
        }
        if let Some(handle) = self.handle.as_ref().filter(|_| self.is_noted && self.followed.is_none()) {
            self.followed = Some(handle.clone().follow(None));
            handle.announce();
        }
        if self.detail.is_none() {
            let mut compared = Compared::of(&self.entry, &self.marks(library, record), listing, reader);
            compared.texts.remarks.extend(problem);
            let summary = Summary::of(&compared, self.shows_all);
            let detail = compared.into_detail(&self.entry, listing, self.handle.as_ref(), self.shows_all);
            let known = self.summary.replace(summary);
            if let Some((summary, changes)) = self.summary.as_mut().zip(detail.changes()) {
                // The file itself may have other line ends than git gives it.
                let shown = Pair::new(changes.before.source(), changes.after.source());
                let is_of_shown = |text: &Arc<ChangedText>| text.sources() == shown;
                if let Some(known) = known.filter(|known| known.text.as_ref().is_some_and(is_of_shown)) {
                    (summary.text, summary.told) = (known.text, known.told);
                } else if self.entry.status == Status::Unchanged
                    || summary.text.as_ref().is_some_and(|text| !is_of_shown(text))
                {
                    summary.text = Some(Arc::new(ChangedText::of_changes(changes.clone())));
                }
            }
            self.detail = Some(Arc::new(detail.with_notes_of(set, self.handle.as_ref(), self.told())));
        }
    }

    pub fn told(&self) -> Option<&Arc<Told>> {
        self.summary.as_ref()?.told.as_ref()
    }

    /// It has a text that no survey has seen.
    pub fn awaits_survey(&self) -> bool {
        self.summary.as_ref().is_none_or(|summary| summary.text.is_some() && summary.told.is_none())
    }

    pub fn is_generated(&self) -> bool {
        self.entry.is_generated || self.summary.as_ref().is_some_and(|summary| summary.has_generated_header)
    }

    pub fn unload(&mut self) {
        self.detail = None;
        self.unload_document();
    }

    fn unload_document(&mut self) {
        self.handle = None;
        self.followed = None;
    }

    pub fn take_in_notes(&mut self, set: DocumentId) {
        let with_notes = |detail: &Arc<Detail>| Arc::new(detail.with_notes_of(set, self.handle.as_ref(), self.told()));
        self.detail = self.detail.as_ref().map(with_notes);
    }

    pub fn has_open_notes(&self) -> bool {
        self.handle.as_ref().is_some_and(|handle| handle.view().open_count() > 0)
    }

    fn has_own_text(&self) -> bool {
        let now =
            self.detail.as_ref().and_then(|detail| detail.comparison.as_ref()).map(|own| own.texts.after.version());
        now.is_some_and(|now| self.own_texts.contains(&now))
    }

    pub fn is_newer_than_request(&self, record: &Record) -> bool {
        let is_newer = record.asked.as_ref().is_some_and(|asked| asked.is_older_than(&self.entry));
        is_newer && (self.own_texts.is_empty() || !self.has_own_text())
    }

    /// `before` is the set from before the edit.
    pub fn take_own_edit(&mut self, before: &SetView, made: mindle_document::VersionId) {
        let path = &self.entry.path;
        self.was_committed |= before.listing.commit().is_some() && !before.listing.is_uncommitted(path);
        let was_news = before.rows.iter().any(|row| row.entry.path == *path && row.is_newer_than_request);
        self.own_texts.extend((!was_news).then_some(made));
    }

    fn author(&self, listing: &Listing) -> Option<mindle_survey::Author> {
        let has_no_text = self.summary.is_some() && self.told().is_none_or(|told| told.changes.is_empty());
        let id = self.entry.after.as_ref().map(|side| side.id.as_str());
        has_no_text.then(|| listing.turns.author_of_file(&self.entry.path, id))?
    }

    pub fn row(&self, record: &Record, listing: &Listing) -> ReviewFile {
        ReviewFile {
            entry: self.entry.clone(),
            viewed: self.viewed(record, listing),
            is_newer_than_request: self.is_newer_than_request(record),
            has_own_text: !self.own_texts.is_empty() && self.has_own_text(),
            is_edited_over_commit: self.was_committed && listing.is_uncommitted(&self.entry.path),
            all_counts: self.summary.as_ref().map_or(self.last_counts, |summary| summary.all_counts),
            counts: self.summary.as_ref().and_then(|summary| summary.counts),
            is_generated: self.is_generated(),
            author: self.author(listing).unwrap_or_default(),
            told: self.told().cloned(),
            awaits_survey: self.awaits_survey(),
            detail: self.detail.clone(),
        }
    }
}
