//! One verdict on all the files of a set.

use std::collections::BTreeMap;

use mindle_document::VersionId;
use mindle_library::{Action, DocumentHandle, Verdict};
use mindle_notes::{Actor, EditContext};
use mindle_sidecar::Id;

use crate::entry::{Status, read_file};
use crate::error::Error;
use crate::files::Files;
use crate::listing::Ends;
use crate::own_versions::files_under;
use crate::record::{LastVerdict, Record, can_be_stored};
use crate::view::Viewed;

pub struct Judge<'a> {
    pub actor: &'a Actor,
    pub context: &'a EditContext,
    pub verdict: &'a Verdict,
}

impl Judge<'_> {
    /// Stores what the files hold, sends their held notes, and returns the record as it is afterwards.
    pub fn give(&self, files: &Files, record: &Record) -> Result<Record, Error> {
        let data = &files.library.data;
        let folder = &files.folder;
        let mut last = LastVerdict {
            id: Id::random(),
            at: self.verdict.at,
            is_approval: self.verdict.is_approval,
            scope: files.listing.scope.clone(),
            noted: record.noted.clone(),
            reverted: record.reverted.clone(),
            not_viewed: Default::default(),
            tree: None,
            files: BTreeMap::new(),
        };
        if let Some(earlier) = record.verdict.as_ref().filter(|_| files.listing.ends == Ends::since_verdict()) {
            last.not_viewed.extend(earlier.not_viewed.iter().cloned());
        }
        let mut noted = record.noted.clone();
        for (path, file) in files.by_path.iter().filter(|(path, _)| can_be_stored(path)) {
            if file.viewed() == Viewed::Yes {
                last.not_viewed.remove(path);
            } else if file.entry.status != Status::Unchanged {
                last.not_viewed.insert(path.clone());
            }
            if file.has_open_notes() {
                last.noted.insert(path.clone());
                noted.insert(path.clone());
            } else {
                noted.remove(path);
            }
        }
        match &files.listing.git {
            Some(set) => {
                let objects = last.objects(data, folder);
                objects.create()?;
                last.tree = Some(set.keep(objects.path())?.as_str().to_owned());
                self.judge_noted(files)?;
            }
            None => self.judge_all(files, &mut last)?,
        }
        self.judge(&files.whole)?;
        let after = Record { ends: record.ends.clone(), noted, reverted: Vec::new(), verdict: Some(last) };
        after.save(data, folder)?;
        if let Some(earlier) = &record.verdict {
            earlier.objects(data, folder).remove_all()?;
        }
        Ok(after)
    }

    fn judge_noted(&self, files: &Files) -> Result<(), Error> {
        for file in files.by_path.values().filter(|file| file.is_noted) {
            let (Some(handle), Some(detail)) = (&file.handle, &file.detail) else { continue };
            match &detail.view {
                Some(view) if detail.is_in_file => {
                    let verdict = Verdict { version: view.document.version(), ..self.verdict.clone() };
                    handle.judge(self.actor, self.context, &view.text(), &verdict, verdict.is_approval)?;
                }
                _ => {
                    handle.act(self.actor, &Action::SendHeld, self.context)?;
                }
            }
        }
        Ok(())
    }

    /// With no git to ask, Mindle needs a version of each file to tell what changes next.
    fn judge_all(&self, files: &Files, last: &mut LastVerdict) -> Result<(), Error> {
        for path in files_under(&files.library, &files.folder)?.into_iter().filter(|path| can_be_stored(path)) {
            let Ok(bytes) = read_file(&path) else { continue };
            let hash = VersionId::of(&bytes);
            let listed = files.by_path.get(&path).and_then(|file| file.entry.after.as_ref());
            if listed.is_some_and(|side| side.id != hash.to_string()) {
                return Err(Error::Moved);
            }
            match files.library.load(&path) {
                Ok(handle) if !handle.view().is_blank => self.judge(&handle)?,
                // Its hash is all that is kept of a file that is no text.
                _ => {}
            }
            last.files.insert(path, hash);
        }
        for handle in files.by_path.values().filter_map(|file| file.handle.as_ref()) {
            handle.act(self.actor, &Action::SendHeld, self.context)?;
        }
        Ok(())
    }

    fn judge(&self, handle: &DocumentHandle) -> Result<(), Error> {
        let text = handle.view().text();
        let verdict = Verdict { version: text.document.version(), ..self.verdict.clone() };
        Ok(handle.judge(self.actor, self.context, &text, &verdict, verdict.is_approval)?)
    }
}
