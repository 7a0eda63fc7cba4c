//! Marking a file as viewed, and keeping one of its changes. Both are also told to the file's own tab.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use mindle_document::{Pair, VersionId, with_plain_line_ends};
use mindle_library::{Action, Comparison, DocumentEdit, Stop};

use crate::acting::Acting;
use crate::ends::Ends;
use crate::entry::Status;
use crate::error::Error;
use crate::files::Files;
use crate::record::can_be_stored;
use crate::texts::{Texts, checked_out};
use crate::undo::Inverse;
use crate::viewed::MarkWithTexts;

impl Files {
    pub fn mark_viewed(&mut self, by: Acting<'_>, path: &Path, shown: &str) -> Result<Vec<Inverse>, Error> {
        let entry = self.as_shown(path, shown)?.entry.clone();
        let seen = Texts::of(&entry, &mut self.reader).sources.filter(|_| entry.status != Status::Unknown);
        let comparison = self.loaded(path).and_then(|file| file.detail.as_ref()?.comparison.clone());
        let mut parts = Vec::new();
        if let Some((handle, comparison)) = self.by_path[path].handle.as_ref().zip(comparison.as_ref()) {
            handle.remember_fixes(comparison);
        }
        // With no git, the accepted text is the base, and the file would leave the list.
        if let Some(comparison) = comparison.filter(|_| self.listing.git.is_some() && entry.status != Status::Unchanged)
        {
            parts = self.tell_own_tab(by, path, &comparison, &comparison.whole(), seen.as_ref())?;
        }
        let mark = self.by_path[path].marks(&self.library, &self.record).adding(&entry, seen, true, &self.listing);
        parts.push(self.set_mark(path, Some(mark))?);
        Ok(parts)
    }

    pub fn mark_not_viewed(&mut self, path: &Path, shown: &str) -> Result<Inverse, Error> {
        let cleared = self.as_shown(path, shown)?.marks(&self.library, &self.record).cleared();
        self.set_mark(path, cleared)
    }

    /// `comparison` must be what the file is still shown with, and `shown` its later text.
    pub fn keep(
        &mut self,
        by: Acting<'_>,
        path: &Path,
        shown: VersionId,
        comparison: &Arc<Comparison>,
        stop: &Stop,
    ) -> Result<Vec<Inverse>, Error> {
        let file = self.loaded(path).ok_or(Error::Moved)?;
        let entry = file.entry.clone();
        let current = file.detail.as_ref().and_then(|detail| detail.comparison.as_ref()).ok_or(Error::Moved)?;
        let [then, now] = [comparison, current].map(|own| own.texts.as_ref().map(|text| text.version()));
        let changes = comparison.changes.as_ref().filter(|_| then == now && now.after == shown).ok_or(Error::Moved)?;
        let Pair { before: base, after: stored } = Texts::of(&entry, &mut self.reader).sources.ok_or(Error::Moved)?;
        let kept = changes.with_kept(&stop.pick);
        let kept = if stored.contains('\r') { kept } else { with_plain_line_ends(&kept) };
        let is_whole = kept == stored;
        let seen = Pair::new(base, kept);
        let mut parts = self.tell_own_tab(by, path, comparison, stop, Some(&seen))?;
        if self.listing.git.is_some() || parts.is_empty() {
            let marks = self.by_path[path].marks(&self.library, &self.record);
            let mark = marks.adding(&entry, Some(seen), is_whole, &self.listing);
            parts.push(self.set_mark(path, Some(mark))?);
        }
        Ok(parts)
    }

    /// The mark is stored with the record.
    pub fn set_mark(&mut self, path: &Path, next: Option<MarkWithTexts>) -> Result<Inverse, Error> {
        let file = self.by_path.get_mut(path).ok_or(mindle_library::Error::Overtaken)?;
        if !can_be_stored(path) {
            return Err(Error::NameNotText);
        }
        let marks = file.marks(&self.library, &self.record);
        let earlier = marks.with_texts();
        marks.store_texts_of(next.as_ref())?;
        match next {
            Some(next) => self.record.marks.insert(path.to_owned(), next.mark),
            None => self.record.marks.remove(path),
        };
        file.shows_all = false;
        file.outdate();
        Ok(Inverse::Mark(path.to_owned(), earlier))
    }

    fn tell_own_tab(
        &self,
        by: Acting<'_>,
        path: &Path,
        comparison: &Arc<Comparison>,
        stop: &Stop,
        seen: Option<&Pair<String>>,
    ) -> Result<Vec<Inverse>, Error> {
        let file = &self.by_path[path];
        let is_in_file = file.detail.as_ref().is_some_and(|detail| detail.is_in_file);
        let Some((document, seen)) = file.handle.as_ref().zip(seen).filter(|_| is_in_file) else {
            return Ok(Vec::new());
        };
        if document.view().baselines.iter().all(|(_, baseline)| baseline.changes.is_none()) {
            return Ok(Vec::new());
        }
        // A narrower scope has not shown all that lies between the tab's baseline and the file.
        let edit = if self.listing.ends == Ends::default() || self.listing.git.is_none() {
            DocumentEdit::Keep(comparison.clone(), stop.clone())
        } else {
            DocumentEdit::Viewed(
                seen.as_ref().map(|text| checked_out(&comparison.texts.after, text).source().to_owned()),
            )
        };
        let parts = RefCell::new(Vec::new());
        let record = |step| parts.borrow_mut().push(Inverse::Document(document.clone(), Box::new(step)));
        document.act(
            by.actor,
            &Action::EditDocument { shown: comparison.texts.after.version(), edit },
            by.context,
            &record,
        )?;
        Ok(parts.into_inner())
    }
}
