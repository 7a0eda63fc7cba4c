//! The files that have changed under a folder, each compared only when it is asked for.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{Document, Form, decode};
use mindle_git::{Blobs, ChangeSet, ChangedPath, Head, Kind, Side, Status};
use mindle_library::Comparison;
use mindle_sidecar::Timestamp;

use crate::comparing::checked_out;
use crate::error::Error;
use crate::session::{Access, Session};

pub struct FolderChanges<'a> {
    session: &'a Session,
    access: Access<'a>,
    set: ChangeSet,
    blobs: Blobs,
    base_time: Option<Timestamp>,
}

pub struct ChangedFile {
    pub path: PathBuf,
    pub old_path: Option<PathBuf>,
    pub status: &'static str,
    pub comparison: Option<Comparison>,
    /// What happened to it that no change of its text shows.
    pub remarks: Vec<String>,
}

impl<'a> FolderChanges<'a> {
    /// An agent gets them only for a folder that the person has opened, since git runs that repository's filters.
    pub fn of(
        session: &'a Session,
        access: Access<'a>,
        folder: &Path,
        [base, head]: [Option<&str>; 2],
    ) -> Result<Self, Error> {
        let folder = match session.reachable_path(folder, access) {
            Err(Error::NotOpen { path }) => return Err(Error::FolderNotOpen { path }),
            result => result?,
        };
        if [base, head].contains(&Some("verdict")) {
            return Err(Error::VerdictOfFolder);
        }
        let set = ChangeSet::of(&folder, base, head)?;
        let base_time = set.repository.time_of(&set.scope.base)?.map(Timestamp::from);
        Ok(Self { session, access, blobs: set.blobs()?, set, base_time })
    }

    pub fn scope(&self) -> &str {
        &self.set.scope.name
    }

    pub fn count(&self) -> usize {
        self.set.paths.len()
    }

    /// The same for as long as the files and their contents are.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.set.paths.hash(&mut hasher);
        hasher.finish()
    }

    /// A file that cannot be compared says why, and spoils no other.
    pub fn file(&mut self, index: usize) -> ChangedFile {
        let changed = self.set.paths[index].clone();
        let (status, old_path) = match &changed.status {
            Status::Added => ("added", None),
            Status::Modified => ("modified", None),
            Status::Deleted => ("deleted", None),
            Status::Renamed { from } => ("renamed", Some(from.clone())),
        };
        let mut remarks = Vec::from_iter(changed.problem.clone());
        remarks.extend(remark_on_kinds(&changed));
        let mut comparison = None;
        if changed.problem.is_none() {
            match self.compare(&changed, &mut remarks) {
                Ok(compared) => comparison = compared,
                Err(error) => remarks.push(error.to_string()),
            }
        }
        ChangedFile { path: changed.path, old_path, status, comparison, remarks }
    }

    fn compare(&mut self, changed: &ChangedPath, remarks: &mut Vec<String>) -> Result<Option<Comparison>, Error> {
        let (before, after) = (self.contents(&changed.before)?, self.contents(&changed.after)?);
        let is_file = |side: &Side| matches!(side.kind, Kind::File | Kind::Executable);
        let mut form = Form::Code { language: String::new() };
        if changed.before.iter().chain(&changed.after).all(is_file) {
            form = Form::of(&changed.path, if after.is_empty() { &before } else { &after });
        }
        let Some((old, new)) = decode(&before).zip(decode(&after)).filter(|_| form != Form::Pages) else {
            remarks.push(format!("It is not text. It had {} bytes, and has {}.", before.len(), after.len()));
            return Ok(None);
        };
        let has_other_line_ends =
            !before.is_empty() && !after.is_empty() && old.text.contains('\r') != new.text.contains('\r');
        let mut with_notes = None;
        if self.set.scope.head == Head::WorkingTree && changed.after.as_ref().is_some_and(is_file) {
            match self.compare_with_notes(&changed.path, &before) {
                Ok(comparison) => with_notes = comparison,
                Err(error) => remarks.push(format!("Its changes are not tied to notes. {error}")),
            }
        }
        let comparison = with_notes.unwrap_or_else(|| {
            let [old, new] = [old, new].map(|text| Arc::new(Document::from_decoded(form.clone(), text)));
            Comparison::of_texts(old, new)
        });
        if has_other_line_ends {
            remarks.push("Its line ends have changed.".to_owned());
        } else if comparison.makers.is_empty() && before != after {
            remarks.push("Only its line ends or its encoding have changed.".to_owned());
        }
        Ok(Some(comparison))
    }

    fn compare_with_notes(&self, path: &Path, before: &[u8]) -> Result<Option<Comparison>, Error> {
        let (view, mut timeline) = self.session.read_history(path, self.access)?;
        let Some(before) = checked_out(&view.document, before) else { return Ok(None) };
        let base = timeline.add_foreign(before, self.base_time);
        Ok(Some(timeline.compare(&view, base, timeline.latest())?))
    }

    /// A submodule reads as its commit, and a symlink as its target.
    fn contents(&mut self, side: &Option<Side>) -> Result<Vec<u8>, Error> {
        match side {
            None => Ok(Vec::new()),
            Some(Side { kind: Kind::Submodule, id }) => Ok(id.as_str().into()),
            Some(Side { id, .. }) => Ok(self.blobs.read(id)?),
        }
    }
}

fn remark_on_kinds(changed: &ChangedPath) -> Option<String> {
    let name = |kind| match kind {
        Kind::File => "a plain file",
        Kind::Executable => "an executable file",
        Kind::Symlink => "a symlink",
        Kind::Submodule => "a submodule",
    };
    match [&changed.before, &changed.after].map(|side| Some(side.as_ref()?.kind)) {
        [Some(old), Some(new)] if old != new => Some(format!("It was {}, and is {}.", name(old), name(new))),
        [_, Some(kind @ (Kind::Symlink | Kind::Submodule))] | [None, Some(kind @ Kind::Executable)] => {
            Some(format!("It is {}.", name(kind)))
        }
        [Some(kind @ (Kind::Symlink | Kind::Submodule)), None] => Some(format!("It was {}.", name(kind))),
        _ => None,
    }
}
