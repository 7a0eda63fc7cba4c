//! What an agent is told as it clears a note or asks for a review: the changes that no note accounts for yet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mindle_exchange as export;
use mindle_library::Traced;
use mindle_review::{Ends, FolderChanges};
use mindle_session::{Access, Session};
use mindle_sidecar::Id;
use serde_json::Value;

use crate::paging::page_within;

const BUDGET: usize = 4_000;

/// The files whose changes the person is going to be shown.
pub struct Account(Vec<(PathBuf, Traced)>);

impl Account {
    /// Of the folder around a file, as far as the agent reaches that, and otherwise of the file alone.
    pub fn around(session: &Session, access: Access<'_>, file: &Path) -> Self {
        let scopes = [Ends::since_verdict(), Ends::default(), Ends::uncommitted()];
        let in_folder = session.folder_under_review(file, access).and_then(|folder| {
            let mut listed = scopes.iter().filter_map(|ends| session.changes_in(&folder, access, ends, None).ok());
            listed.find_map(|mut changes| changes.flags_unasked().then(|| Self::of_folder(changes)))
        });
        in_folder.unwrap_or_else(|| Self::of_file(session, access, file))
    }

    /// In the scope that a request has opened.
    pub fn of_request(session: &Session, access: Access<'_>, path: &Path, ends: &Ends) -> Self {
        if !path.is_dir() {
            return Self::of_file(session, access, path);
        }
        let opened =
            session.snapshot().sets().find(|set| path.canonicalize().is_ok_and(|real| real == set.folder)).cloned();
        let changes =
            session.changes_in(path, access, opened.as_ref().map_or(ends, |set| &set.listing.ends), None).ok();
        changes
            .and_then(|mut changes| changes.flags_unasked().then(|| Self::of_folder(changes)))
            .unwrap_or(Self(Vec::new()))
    }

    fn of_folder(mut changes: FolderChanges<'_>) -> Self {
        let files = (0..changes.count()).map(|index| changes.file(index));
        Self(files.filter_map(|file| Some((file.path, file.comparison?))).collect())
    }

    fn of_file(session: &Session, access: Access<'_>, path: &Path) -> Self {
        let mut compared =
            [Some("verdict"), None].into_iter().map(|base| session.compare_file(path, access, [base, None]));
        Self(Vec::from_iter(compared.find_map(Result::ok).map(|(view, traced)| (view.path.clone(), traced))))
    }

    pub fn take_notes_along(&self, session: &Session) {
        session.follow_departures(self.0.iter().flat_map(|(_, traced)| &traced.told.departures));
    }

    /// Adds `unasked`, and `notices` on undone edits, and on the `edits` that count for nothing: of one `note`, or else of all.
    pub fn add_to(&self, session: &Session, result: &mut Value, note: Option<Id>) {
        let listed = page_within(self.0.iter().flat_map(|(path, traced)| export::unasked(path, traced)), BUDGET);
        let total: usize = self.0.iter().map(|(_, traced)| traced.unasked().count()).sum();
        if listed.len() < total {
            result["total_unasked"] = total.into();
        }
        result["unasked"] = listed.into();
        let mut notices = Vec::new();
        for (path, traced) in &self.0 {
            for (_, [first, last]) in
                traced.told.too_wide.iter().filter(|(own, _)| note.is_none_or(|note| note == *own))
            {
                notices.push(Value::from(format!(
                    "The edit {}:{first}-{last} is too wide to count. Name each run of changed lines by itself.",
                    path.display()
                )));
            }
        }
        let snapshot = session.snapshot();
        let undone: BTreeSet<_> =
            snapshot.loaded_files().filter(|view| view.undone.is_some()).map(|view| &view.path).collect();
        for path in undone.into_iter().filter(|path| self.0.iter().any(|(own, _)| own == *path)) {
            notices.push(Value::from(format!(
                "A save has undone the person's own edits in {}. Read a file again before you write it. They are offered their edits back.",
                path.display()
            )));
        }
        if !notices.is_empty() {
            result["notices"] = page_within(notices.into_iter(), BUDGET).into();
        }
    }
}
