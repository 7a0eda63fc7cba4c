//! One verdict on all the files of a set.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mindle_document::{Pair, VersionId};
use mindle_git::ObjectId;
use mindle_library::{Action, DocumentHandle, Verdict};
use mindle_sidecar::Id;

use crate::acting::Acting;
use crate::detail::Compared;
use crate::ends::Ends;
use crate::entry::{Entry, Reader, Status, read_file};
use crate::error::Error;
use crate::files::Files;
use crate::listing::Listing;
use crate::own_versions::files_under;
use crate::record::{Round, Snapshot, can_be_stored};
use crate::standing::Standing;
use crate::store::RecordStore;
use crate::viewed::{FileMarks, Viewed};

const FILES_IN_SAMPLE: usize = 50;

pub struct Judge<'a> {
    pub by: Acting<'a>,
    pub verdict: &'a Verdict,
    /// The files of which every change has been on screen.
    pub on_screen: &'a BTreeSet<PathBuf>,
    /// All that the branch changes, whatever the scope.
    pub branch: &'a Listing,
}

pub struct Judged {
    /// The files whose notes the verdict carries.
    pub noted: Vec<PathBuf>,
    pub standing: Standing,
}

impl Judge<'_> {
    /// Stores what the files hold as a new round, and sends their held notes.
    pub fn give(&self, files: &mut Files, store: &RecordStore) -> Result<Judged, Error> {
        let not_viewed = self.not_viewed(files);
        let (mut round, still_noted) = self.round_on(files, &not_viewed);
        let standing =
            Standing { not_viewed: not_viewed.into_iter().collect(), ..Standing::of_listing(&files.listing) };
        match &files.listing.git {
            Some(set) => {
                let objects = store.objects_of(&files.record, &round);
                objects.create()?;
                let before =
                    files.record.last_round().and_then(|round| ObjectId::parse(round.snapshot.tree.as_deref()?));
                round.snapshot = Snapshot {
                    fork: files.listing.fork_id(),
                    commit: standing.commit.clone(),
                    fingerprint: Some(self.branch.fingerprint(&files.folder)),
                    tree: Some(set.keep(objects.path(), before.as_ref())?.as_str().to_owned()),
                    sample: files.listing.contents().into_iter().take(FILES_IN_SAMPLE).collect(),
                    ..Snapshot::default()
                };
                self.judge_noted(files)?;
            }
            None => self.judge_all(files, &mut round.snapshot)?,
        }
        self.send_held(&files.whole)?;
        let noted = round.noted.iter().cloned().collect();
        let mut record = files.record.clone();
        // Only the next round needs these.
        if let Some(earlier) = record.rounds.last_mut() {
            earlier.not_viewed.clear();
            earlier.viewed = None;
            earlier.snapshot.sample.clear();
            earlier.snapshot.files.clear();
        }
        record.asked.take_if(|asked| round.requests.contains(&asked.request) || files.listing.covers_branch);
        record.rounds.push(round);
        record.noted = still_noted;
        record.reverted.clear();
        store.save(&record)?;
        files.record = record;
        Ok(Judged { noted, standing })
    }

    /// Of the whole branch, so a narrow scope does not pass for more than it showed.
    fn not_viewed(&self, files: &Files) -> BTreeSet<PathBuf> {
        let Files { record, listing, by_path, .. } = files;
        let is_missed =
            |path: &PathBuf| !self.on_screen.contains(path) && by_path[path].viewed(record, listing) != Viewed::Yes;
        let mut missed: BTreeSet<_> =
            listing.entries.iter().map(|entry| entry.path.clone()).filter(is_missed).collect();
        let last = record.last_round().filter(|_| listing.ends == Ends::since_verdict());
        let was_viewed = |path: &Path| {
            last.is_some_and(|round| {
                round.viewed.as_ref().map_or(!round.not_viewed.contains(path), |viewed| viewed.contains_key(path))
            })
        };
        let mut reader = Reader::default();
        let mut is_marked = |entry: &Entry| {
            let marks = FileMarks {
                library: &files.library,
                review: record.id,
                path: &entry.path,
                mark: record.marks.get(&entry.path),
            };
            marks.mark.is_some() && Compared::of(entry, &marks, self.branch, &mut reader).viewed == Viewed::Yes
        };
        for entry in &self.branch.entries {
            let own = by_path.get(&entry.path).map(|file| &file.entry).filter(|own| own.status != Status::Unchanged);
            let is_in_scope = own.is_some_and(|own| own.key() == entry.key());
            let earlier_path = own.and_then(|own| own.old_path()).unwrap_or(&entry.path);
            if !is_in_scope && !was_viewed(earlier_path) && !is_marked(entry) {
                missed.insert(entry.path.clone());
            }
        }
        // In any scope, the very change that was on screen in the last round has been viewed.
        let viewed_before = record.last_round().and_then(|round| round.viewed.as_ref());
        for entry in &self.branch.entries {
            let is_same_in_scope = by_path.get(&entry.path).is_none_or(|file| file.entry.key() == entry.key());
            if is_same_in_scope && viewed_before.and_then(|viewed| viewed.get(&entry.path)) == Some(&sides_of(entry)) {
                missed.remove(&entry.path);
            }
        }
        missed
    }

    /// With no snapshot yet, and with the files that stay in the review after it.
    fn round_on(&self, files: &Files, not_viewed: &BTreeSet<PathBuf>) -> (Round, BTreeSet<PathBuf>) {
        let record = &files.record;
        let viewed =
            self.branch.entries.iter().filter(|entry| can_be_stored(&entry.path) && !not_viewed.contains(&entry.path));
        let mut round = Round {
            id: Id::random(),
            at: self.verdict.at,
            is_approval: self.verdict.is_approval,
            message: self.verdict.message.clone(),
            requests: self.verdict.reviews.clone(),
            scope: files.listing.scope.clone(),
            noted: record.noted.clone(),
            reverted: record.reverted.clone(),
            not_viewed: not_viewed.iter().filter(|path| can_be_stored(path)).cloned().collect(),
            viewed: Some(viewed.map(|entry| (entry.path.clone(), sides_of(entry))).collect()),
            is_narrow: !files.listing.covers_branch,
            uncommitted: files.listing.uncommitted().count(),
            snapshot: Snapshot::default(),
        };
        let mut still_noted = record.noted.clone();
        for (path, file) in files.by_path.iter().filter(|(path, _)| can_be_stored(path)) {
            if file.has_open_notes() {
                round.noted.insert(path.clone());
                still_noted.insert(path.clone());
            } else {
                still_noted.remove(path);
            }
        }
        (round, still_noted)
    }

    fn judge_noted(&self, files: &Files) -> Result<(), Error> {
        for file in files.by_path.values().filter(|file| file.is_noted) {
            let (Some(handle), Some(detail)) = (&file.handle, &file.detail) else { continue };
            match &detail.view {
                Some(view) if detail.is_in_file => self.judge(handle, &view.text())?,
                _ => self.send_held(handle)?,
            }
        }
        Ok(())
    }

    /// With no git to ask, Mindle needs a version of each file to tell what changes next.
    fn judge_all(&self, files: &Files, snapshot: &mut Snapshot) -> Result<(), Error> {
        for path in files_under(&files.library, &files.folder)?.into_iter().filter(|path| can_be_stored(path)) {
            let Ok(bytes) = read_file(&path) else { continue };
            let hash = VersionId::of(&bytes);
            let listed = files.by_path.get(&path).and_then(|file| file.entry.after.as_ref());
            if listed.is_some_and(|side| side.id != hash.to_string()) {
                return Err(Error::Moved);
            }
            match files.library.load(&path) {
                Ok(handle) if !handle.view().is_blank => self.judge(&handle, &handle.view().text())?,
                // Its hash is all that is kept of a file that is no text.
                _ => {}
            }
            snapshot.files.insert(path, hash);
        }
        files.by_path.values().filter_map(|file| file.handle.as_ref()).try_for_each(|handle| self.send_held(handle))
    }

    fn judge(&self, handle: &DocumentHandle, text: &mindle_library::Text) -> Result<(), Error> {
        let verdict = Verdict { version: text.document.version(), ..self.verdict.clone() };
        Ok(handle.judge(self.by.actor, self.by.context, text, &verdict, verdict.is_approval)?)
    }

    fn send_held(&self, handle: &DocumentHandle) -> Result<(), Error> {
        Ok(handle.act(self.by.actor, &Action::SendOwnHeld, self.by.context, &drop).map(drop)?)
    }
}

fn sides_of(entry: &Entry) -> Pair<String> {
    Pair::new(entry.base(), entry.content.clone())
}
