//! One verdict on all the files of a set.

use std::collections::BTreeSet;
use std::path::PathBuf;

use mindle_document::VersionId;
use mindle_git::Head;
use mindle_library::{Action, DocumentHandle, Verdict};
use mindle_sidecar::Id;

use crate::acting::Acting;
use crate::ends::Ends;
use crate::entry::{Status, read_file};
use crate::error::Error;
use crate::files::Files;
use crate::own_versions::files_under;
use crate::record::{Round, Snapshot, can_be_stored};
use crate::store::RecordStore;
use crate::viewed::Viewed;

const FILES_IN_SAMPLE: usize = 50;

pub struct Judge<'a> {
    pub by: Acting<'a>,
    pub verdict: &'a Verdict,
}

impl Judge<'_> {
    /// Stores what the files hold as a new round, and sends their held notes. Returns the files whose notes it carries.
    pub fn give(&self, files: &mut Files, store: &RecordStore) -> Result<BTreeSet<PathBuf>, Error> {
        let (mut round, still_noted) = self.round_on(files);
        match &files.listing.git {
            Some(set) => {
                let objects = store.objects_of(&files.record, &round);
                objects.create()?;
                let commit = match &set.scope.head {
                    Head::Commit(commit) => Some(commit.clone()),
                    Head::WorkingTree | Head::Staged => set.repository.find_commit("HEAD")?,
                };
                let sample =
                    files.listing.entries.iter().filter(|entry| can_be_stored(&entry.path)).take(FILES_IN_SAMPLE);
                round.snapshot = Snapshot {
                    base: Some(set.scope.base.as_str().to_owned()),
                    commit: commit.map(|commit| commit.as_str().to_owned()),
                    tree: Some(set.keep(objects.path())?.as_str().to_owned()),
                    sample: sample.map(|entry| (entry.path.clone(), entry.content.clone())).collect(),
                    ..Snapshot::default()
                };
                self.judge_noted(files)?;
            }
            None => self.judge_all(files, &mut round.snapshot)?,
        }
        self.send_held(&files.whole)?;
        let carried = round.noted.clone();
        let mut record = files.record.clone();
        let replaced = store.last_round_of(&record);
        // Only the last round is compared with, so only it needs to say what each file held.
        if let Some(earlier) = record.rounds.last_mut() {
            earlier.not_viewed.clear();
            earlier.snapshot = Snapshot {
                base: earlier.snapshot.base.take(),
                commit: earlier.snapshot.commit.take(),
                ..Snapshot::default()
            };
        }
        record.rounds.push(round);
        record.noted = still_noted;
        record.reverted.clear();
        store.save(&record)?;
        files.record = record;
        if let Some((_, objects)) = replaced {
            objects.remove_all()?;
        }
        Ok(carried)
    }

    /// With no snapshot yet, and with the files that stay in the review after it.
    fn round_on(&self, files: &Files) -> (Round, BTreeSet<PathBuf>) {
        let record = &files.record;
        let mut round = Round {
            id: Id::random(),
            at: self.verdict.at,
            is_approval: self.verdict.is_approval,
            message: self.verdict.message.clone(),
            requests: self.verdict.reviews.clone(),
            scope: files.listing.scope.clone(),
            noted: record.noted.clone(),
            reverted: record.reverted.clone(),
            not_viewed: BTreeSet::new(),
            snapshot: Snapshot::default(),
        };
        if let Some(earlier) = record.last_round().filter(|_| files.listing.ends == Ends::since_verdict()) {
            round.not_viewed.clone_from(&earlier.not_viewed);
        }
        let mut still_noted = record.noted.clone();
        for (path, file) in files.by_path.iter().filter(|(path, _)| can_be_stored(path)) {
            if file.viewed(record, &files.listing.ends) == Viewed::Yes {
                round.not_viewed.remove(path);
            } else if file.entry.status != Status::Unchanged {
                round.not_viewed.insert(path.clone());
            }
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
        Ok(handle.act(self.by.actor, &Action::SendHeld, self.by.context, &drop).map(drop)?)
    }
}
