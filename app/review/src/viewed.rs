//! What the person has viewed of a file: in this review, and by keeping or writing in the file's own tab.

use std::path::Path;

use mindle_document::{Form, Pair, VersionId, with_plain_line_ends, with_seen_changes};
use mindle_library::{Library, TextStore};
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::Keep;

use crate::ends::Ends;
use crate::entry::{Entry, Status};
use crate::error::Error;
use crate::listing::Listing;
use crate::record::Mark;

/// One for each scope that the file was viewed in, and more than anyone moves between.
const MAX_PAIRS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viewed {
    No,
    /// It has changed since, or only some of its changes have been kept.
    InPart,
    Yes,
}

/// A mark with every text that it names, as undo needs it.
#[derive(Clone)]
pub struct MarkWithTexts {
    pub mark: Mark,
    pub texts: Vec<String>,
}

/// One file's mark in one review.
pub struct FileMarks<'a> {
    pub library: &'a Library,
    pub review: Id,
    pub path: &'a Path,
    pub mark: Option<&'a Mark>,
}

/// The text from which all that differs is new to the person.
pub struct ViewedText {
    pub text: String,
    /// It has taken in what a new base has brought.
    pub is_rebased: bool,
}

/// What the person has done with a file in its own tab.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct InTab {
    /// The accepted text, if they have kept or written anything.
    pub accepted: Option<VersionId>,
    /// The text of their last verdict there, if that was an approval.
    approved: Option<VersionId>,
}

impl InTab {
    pub fn of(library: &Library, path: &Path) -> Self {
        let verdicts = library.history_of(path).map(|history| history.verdicts).unwrap_or_default();
        let last = verdicts.iter().rfind(|verdict| verdict.is_on_file_alone);
        Self {
            accepted: library.accepted_of(path).map(|accepted| accepted.now),
            approved: last.filter(|verdict| verdict.is_approval).map(|verdict| verdict.version),
        }
    }
}

impl Viewed {
    /// As far as it can be told without reading the file.
    pub(crate) fn by_content(entry: &Entry, mark: Option<&Mark>, listing: &Listing) -> Self {
        let Some(mark) = mark.filter(|_| entry.status != Status::Unchanged) else { return Self::No };
        // Against another base, the same contents may undo what that base has brought.
        let is_within = || mark.is_of_branch && listing.ends.is_within_branch() && mark.fork == listing.fork_id();
        let covers =
            |whole: &Pair<String>| whole.after == entry.content && (whole.before == entry.base() || is_within());
        match &mark.whole {
            Some(whole) if covers(whole) => Self::Yes,
            None if mark.pairs.is_empty() => Self::No,
            _ => Self::InPart,
        }
    }
}

impl FileMarks<'_> {
    /// `None` if nothing that differs between `texts` has been viewed.
    pub fn viewed_text(
        &self,
        texts: Pair<&str>,
        approved: Option<String>,
        form: &Form,
        listing: &Listing,
    ) -> Option<ViewedText> {
        let take_in = |seen: Pair<String>, changed: Pair<&str>| {
            // git may store other line ends than the file has.
            let seen = seen.map(|text| if texts.after.contains('\r') { text } else { with_plain_line_ends(&text) });
            with_seen_changes(seen.as_ref().map(String::as_str), changed, form)
        };
        let carry = |seen: Pair<String>, onto: &str| take_in(seen, Pair::new(onto, texts.after));
        let pairs = self.mark.map_or(&[][..], |mark| &mark.pairs);
        let base = (!pairs.is_empty()).then(|| id_of(texts.before));
        let first = pairs.iter().rposition(|pair| Some(pair.before) == base);
        let store = self.store();
        let mut text = texts.before.to_owned();
        for pair in &pairs[first.unwrap_or(0)..] {
            // A text that was lost counts as not viewed, which hides nothing.
            let Ok((before, after)) = store.text(pair.before).and_then(|before| Ok((before, store.text(pair.after)?)))
            else {
                continue;
            };
            // The files as they are come after all that was viewed. A commit may be older.
            text = if before == text && listing.is_of_working_tree() {
                after
            } else {
                carry(Pair::new(before, after), &text)
            };
        }
        let is_of_branch = self.mark.is_some_and(|mark| mark.is_of_branch) && listing.ends == Ends::default();
        let is_rebased = is_of_branch && first.is_none() && text != texts.before;
        if let Some(approved) = approved {
            let approved = if texts.after.contains('\r') { approved } else { with_plain_line_ends(&approved) };
            text = if text == texts.before && listing.is_of_working_tree() {
                approved
            } else {
                carry(Pair::new(texts.before.to_owned(), approved), &text)
            };
        }
        // With no git, the accepted text is the base already.
        if listing.git.is_some()
            && let Some(kept) = self.kept_in_tab(texts.before)
        {
            let has_marks = text != texts.before;
            text = carry(kept.clone(), &text);
            if has_marks {
                // Where the person has kept or written something over what they had viewed, the tab's change starts further back.
                let in_tab = carry(kept.clone(), texts.before);
                let with_tab = carry(Pair::new(text.clone(), in_tab), &text);
                text = take_in(Pair::new(text.clone(), kept.after), Pair::new(&text, &with_tab));
            }
        }
        (text != texts.before).then_some(ViewedText { text, is_rebased })
    }

    /// The text that was approved in the file's tab, if that had known `base` by then, and so has marked what differs.
    pub fn approved_in(&self, tab: InTab, base: &str) -> Option<String> {
        let is_taken_off = self.mark.is_some_and(|mark| mark.accepted_from.is_some() && mark.pairs.is_empty());
        let approved = tab.approved.filter(|_| !is_taken_off)?;
        // git may store other line ends than the file has.
        let ids = [id_of(base), id_of(&base.replace('\n', "\r\n"))];
        let versions = self.library.history_of(self.path)?.versions;
        let mut earlier = versions.iter().map(|version| version.id).take_while(|id| *id != approved);
        let knows_base = base.is_empty() || earlier.any(|id| ids.contains(&id));
        knows_base.then(|| self.library.text_of(self.path, approved).ok())?
    }

    /// From an earlier accepted text, which is `base` if that was one, to the present one.
    fn kept_in_tab(&self, base: &str) -> Option<Pair<String>> {
        let accepted = self.library.accepted_of(self.path)?;
        let is_base = |text: &String| accepted.earlier.contains(&id_of(text));
        let before = match self.mark.and_then(|mark| mark.accepted_from) {
            Some(from) => self.store().text(from).ok()?,
            None if let Some(base) = [base.to_owned(), base.replace('\n', "\r\n")].into_iter().find(is_base) => base,
            None => self.library.text_of(self.path, accepted.earlier[0]).ok()?,
        };
        Some(Pair::new(before, self.library.text_of(self.path, accepted.now).ok()?))
    }

    pub fn with_texts(&self) -> Option<MarkWithTexts> {
        let mark = self.mark?.clone();
        let texts = ids_in(&mark).filter_map(|id| self.store().text(id).ok()).collect();
        Some(MarkWithTexts { mark, texts })
    }

    /// With one more pair, if the file is text. `is_whole` says that all of the entry has been viewed.
    pub fn adding(
        &self,
        entry: &Entry,
        seen: Option<Pair<String>>,
        is_whole: bool,
        listing: &Listing,
    ) -> MarkWithTexts {
        let mut mark = Mark {
            whole: is_whole.then(|| Pair::new(entry.base(), entry.content.clone())),
            is_of_branch: listing.ends == Ends::default(),
            fork: listing.fork_id(),
            pairs: self.mark.map(|mark| mark.pairs.clone()).unwrap_or_default(),
            accepted_from: self.mark.and_then(|mark| mark.accepted_from),
            // The notes that answer the other changes still do.
            at: if is_whole { Some(Timestamp::now()) } else { self.mark.and_then(|mark| mark.at) },
        };
        let Some(seen) = seen else { return MarkWithTexts { mark, texts: Vec::new() } };
        let pair = seen.as_ref().map(|text| id_of(text));
        mark.pairs.retain(|other| other.before != pair.before);
        mark.pairs.push(pair);
        mark.pairs.drain(..mark.pairs.len().saturating_sub(MAX_PAIRS));
        MarkWithTexts { mark, texts: vec![seen.before, seen.after] }
    }

    /// The mark that says that nothing has been viewed, if it takes one to say so.
    pub fn cleared(&self) -> Option<MarkWithTexts> {
        let InTab { accepted, approved } = InTab::of(self.library, self.path);
        let now = accepted.or(approved)?;
        let mark = Mark {
            whole: None,
            is_of_branch: false,
            fork: None,
            pairs: Vec::new(),
            accepted_from: Some(now),
            at: None,
        };
        Some(MarkWithTexts { mark, texts: Vec::from_iter(self.library.text_of(self.path, now).ok()) })
    }

    /// Stores the texts of the mark that takes this one's place, and drops the others.
    pub fn store_texts_of(&self, next: Option<&MarkWithTexts>) -> Result<(), Error> {
        let store = self.store();
        for text in next.iter().flat_map(|next| &next.texts) {
            store.store(id_of(text), text, Keep::AsCache)?;
        }
        store.keep_only(|id| next.is_some_and(|next| ids_in(&next.mark).any(|own| own == id)));
        Ok(())
    }

    fn store(&self) -> TextStore {
        self.library.texts_held_for(self.path, &name_of_texts(self.review))
    }
}

/// Under which the library holds a review's texts of each file.
pub(crate) fn name_of_texts(review: Id) -> String {
    format!("viewed-{review}")
}

fn ids_in(mark: &Mark) -> impl Iterator<Item = VersionId> {
    mark.pairs.iter().flat_map(Pair::iter).copied().chain(mark.accepted_from)
}

fn id_of(text: &str) -> VersionId {
    VersionId::of(text.as_bytes())
}
