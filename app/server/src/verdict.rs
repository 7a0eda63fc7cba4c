//! What a verdict carries: the open notes, and what the person reverted and wrote, in one file or in all of a set.

use std::path::Path;
use std::sync::Arc;

use mindle_agents::Review;
use mindle_exchange::{annotation, change, code};
use mindle_library::{ChangeRecord, FileView, Maker, Verdict};
use mindle_notes::Note;
use mindle_review::{RecordStore, RevertedFile, Standing, round_answering};
use mindle_session::{Access, Error, Session};
use serde_json::{Value, json};

use crate::paging::page_within;

/// A verdict leaves room for its message and for other events.
const NOTES_BUDGET: usize = 16_000;
const USER_EDITS_BUDGET: usize = 4_000;
const FILES_BUDGET: usize = 2_500;
const NOT_VIEWED_BUDGET: usize = 5_000;

#[derive(Default)]
pub struct Carried {
    /// Each with its record of the verdict. It has none after a dismissal, or once its history has been forgotten.
    files: Vec<(Arc<FileView>, Option<Verdict>)>,
    /// Of a change set.
    scope: Option<String>,
    standing: Option<Standing>,
    is_set: bool,
    has_round: bool,
    reverted_files: Vec<RevertedFile>,
    errors: Vec<String>,
}

impl Carried {
    pub fn by(session: &Session, review: &Review, access: Access<'_>) -> Self {
        let standing = review.verdict.as_ref().and_then(|verdict| verdict.standing.clone());
        let mut carried = Self { is_set: review.path.is_dir(), standing, ..Self::default() };
        if review.needs_allowing {
            return carried;
        }
        carried.add(session, review, &review.path, access);
        if carried.is_set {
            let round = review
                .verdict
                .as_ref()
                .and_then(|verdict| round_answering(&session.library, &review.path, review.id, verdict.at));
            let noted = match round {
                Some(round) => {
                    carried.scope = Some(round.scope);
                    carried.reverted_files = round.reverted;
                    carried.has_round = true;
                    round.noted
                }
                None => {
                    RecordStore::of(&session.library, &review.path).map(|store| store.load().noted).unwrap_or_default()
                }
            };
            for path in &noted {
                carried.add(session, review, path, access);
            }
        }
        carried
    }

    fn add(&mut self, session: &Session, review: &Review, path: &Path, access: Access<'_>) {
        let document = session.library.load(path).map_err(Error::from);
        match document.and_then(|document| Ok((access.admit(&document.view())?, document))) {
            Ok((view, document)) => {
                let verdicts = document.history().map(|history| history.verdicts).unwrap_or_default();
                let record = verdicts.into_iter().rfind(|verdict| verdict.reviews.contains(&review.id));
                self.files.push((view.for_agents().clone(), record));
            }
            Err(error) => self.errors.push(error.to_string()),
        }
    }

    /// Adds its fields to a `review_submitted` event.
    pub fn fill(&self, event: &mut Value) {
        let notes = self
            .files
            .iter()
            .flat_map(|(view, _)| open_notes(view).map(|note| self.with_path(annotation(view, note), &view.path)));
        event["annotations"] = page_within(notes, NOTES_BUDGET).into();
        event["open_annotations"] = self.files.iter().map(|(view, _)| view.open_count()).sum::<usize>().into();
        let mut reverted = self.user_edits(|record| &record.reverted, None);
        reverted.extend(self.reverted_files.iter().map(|file| {
            mindle_exchange::without_nulls(json!({"path": file.path, "status": file.status, "turn": file.turn}))
        }));
        for (name, user_edits) in
            [("reverted", reverted), ("edited", self.user_edits(|verdict| &verdict.edited, Some(&Maker::Person)))]
        {
            if self.has_round || self.files.iter().any(|(_, record)| record.is_some()) {
                event[format!("{name}_total")] = user_edits.len().into();
            }
            event[name] = page_within(user_edits.into_iter(), USER_EDITS_BUDGET).into();
        }
        if self.is_set {
            let noted = self.files.iter().filter(|(view, _)| view.open_count() > 0);
            let files =
                noted.map(|(view, _)| self.with_path(json!({"open_annotations": view.open_count()}), &view.path));
            event["files"] = page_within(files, FILES_BUDGET).into();
        }
        if let Some(Standing { branch, commit, uncommitted, not_viewed }) = &self.standing {
            event["branch"] = json!(branch);
            event["commit"] = json!(commit);
            event["uncommitted"] = json!(uncommitted);
            event["not_viewed"] =
                page_within(not_viewed.iter().map(|path| path.to_string_lossy().into()), NOT_VIEWED_BUDGET).into();
            event["not_viewed_total"] = not_viewed.len().into();
        }
        if let Some(scope) = &self.scope {
            event["scope"] = scope.as_str().into();
        }
        if let Some(error) = self.errors.first() {
            event["error"] = error.as_str().into();
        }
    }

    fn user_edits(&self, of_kind: fn(&Verdict) -> &Vec<ChangeRecord>, by: Option<&Maker>) -> Vec<Value> {
        let mut user_edits = Vec::new();
        for (view, record) in &self.files {
            user_edits.extend(record.iter().flat_map(of_kind).map(|edit| self.with_path(change(edit, by), &view.path)));
        }
        user_edits
    }

    fn with_path(&self, mut value: Value, path: &Path) -> Value {
        if self.is_set {
            value["path"] = path.to_string_lossy().into();
        }
        value
    }

    /// What the verdict is on, in Markdown.
    pub fn standing(&self) -> Option<String> {
        let Standing { branch, commit, uncommitted, not_viewed } = self.standing.as_ref()?;
        let mut lines = Vec::from_iter(branch.as_ref().map(|branch| format!("- branch: {}", code(branch))));
        lines.extend(commit.as_ref().map(|commit| format!("- commit: {commit}")));
        lines.extend(uncommitted.map(|count| format!("- uncommitted: {count}")));
        lines.extend(not_viewed.iter().map(|path| format!("- not_viewed: {}", code(&path.to_string_lossy()))));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// Its notes and edits as sections of Markdown.
    pub fn sections(&self) -> Vec<String> {
        let mut sections = Vec::new();
        for (view, record) in &self.files {
            let mut own = mindle_exchange::sections(view, open_notes(view));
            own.extend(record.iter().flat_map(mindle_exchange::user_edits));
            if self.is_set && !own.is_empty() {
                sections.push(format!("# {}", code(&view.address())));
            }
            sections.append(&mut own);
        }
        if !self.reverted_files.is_empty() {
            let line = |file: &RevertedFile| {
                let part =
                    file.turn.map(|id| format!(" in turn {id}. Only that turn was taken back")).unwrap_or_default();
                format!("- {}, which was {}{part}", code(&file.path.to_string_lossy()), file.status)
            };
            let lines: Vec<_> = self.reverted_files.iter().map(line).collect();
            sections.push(format!("# Files that were reverted\n\n{}", lines.join("\n")));
        }
        if self.is_set {
            sections.extend(self.errors.iter().map(|error| format!("Some notes are missing here. {error}")));
        }
        sections
    }
}

fn open_notes(view: &FileView) -> impl Iterator<Item = Note<'_>> {
    view.notes().filter(|note| note.annotation.is_open())
}
