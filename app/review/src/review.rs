//! What a tab holds. A file's tab is a review of one file.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{Action, DocumentEdit, DocumentHandle, DocumentId, FollowedDocument, Stop, Text, Verdict};
use mindle_sidecar::Id;
use mindle_survey::FileEdit;
use parking_lot::Mutex;

use crate::across_files;
use crate::acting::Acting;
use crate::ends::Ends;
use crate::error::Error;
use crate::open_set::{OpenChangeSet, ShownFiles};
use crate::standing::Standing;
use crate::undo::{Direction, Inverse, UndoOrder};
use crate::verdict::Judged;
use crate::view::ReviewView;

/// What the person does to a review. `shown` is the [`crate::Entry::content`] that they had in front of them.
pub enum ReviewAction {
    Compare(Ends),
    /// The branch that this one is compared with from now on. With `None`, that is found again.
    ChooseBase(Option<String>),
    /// Loads these files, which are near the view, and lets go of others.
    Want(Vec<PathBuf>),
    MarkViewed {
        path: PathBuf,
        shown: String,
        is_viewed: bool,
    },
    ShowAll {
        path: PathBuf,
        shows_all: bool,
    },
    RevertFile {
        path: PathBuf,
        shown: String,
    },
    /// Writes what this preview has shown.
    TakeTurnBack(Arc<crate::Listing>),
    /// Keeps or reverts a move or a group, which is `stop` where the person meets it, in all of its files.
    ActAcrossFiles {
        stop: Box<Stop>,
        /// The file that it was met in, and what was shown of that.
        shown_in: (PathBuf, String),
        edits: Vec<FileEdit>,
        is_revert: bool,
    },
    /// For this round and all later ones, or no longer.
    DismissFact {
        key: mindle_document::VersionId,
        is_dismissed: bool,
    },
    TakeBack(Direction),
}

/// What the person had in front of them when they gave a verdict.
pub enum Shown {
    Text { text: Text, has_changes_not_viewed: bool },
    Files(ShownFiles),
}

/// A document that an action has changed, with the note if it was one.
pub type Touched = Option<(DocumentHandle, Option<Id>)>;

pub struct Review {
    /// The file, or else the folder, which has the notes on the whole.
    pub document: FollowedDocument,
    /// The folder's files.
    pub set: Option<Arc<OpenChangeSet>>,
    undo: Mutex<UndoOrder>,
    last_view: Mutex<Option<Arc<ReviewView>>>,
}

impl Review {
    pub fn of_file(document: FollowedDocument) -> Arc<Self> {
        Arc::new(Self { document, set: None, undo: Mutex::default(), last_view: Mutex::default() })
    }

    pub fn of_folder(set: Arc<OpenChangeSet>) -> Arc<Self> {
        Arc::new(Self {
            document: set.whole.clone().follow(None),
            set: Some(set),
            undo: Mutex::default(),
            last_view: Mutex::default(),
        })
    }

    pub fn id(&self) -> DocumentId {
        self.document.id()
    }

    pub fn path(&self) -> PathBuf {
        self.document.view().path.clone()
    }

    /// It never waits, and is the same for as long as nothing changes.
    pub fn view(&self) -> Arc<ReviewView> {
        let (file, set) = (self.document.view(), self.set.as_ref().map(|set| set.view()));
        let mut last = self.last_view.lock();
        last.take_if(|last| match (&last.set, &set) {
            (Some(old), Some(new)) => !Arc::ptr_eq(old, new),
            _ => !Arc::ptr_eq(&last.subject, &file),
        });
        last.get_or_insert_with(|| Arc::new(set.map_or_else(|| ReviewView::of_file(file), ReviewView::of_set))).clone()
    }

    /// It is a change set that lists the path now, or whose folder that is.
    pub fn lists(&self, path: &Path) -> bool {
        self.set.as_ref().is_some_and(|set| set.lists(path))
    }

    /// Acts on one of its documents, as a step to undo here. Returns the note that was acted on.
    pub fn act_on(&self, by: Acting<'_>, document: &DocumentHandle, action: &Action) -> Result<Option<Id>, Error> {
        let path = document.view().path.clone();
        if let Action::EditDocument { edit: DocumentEdit::Keep(comparison, _), .. } = action {
            document.remember_fixes(comparison);
        }
        match (&self.set, action) {
            (Some(set), Action::EditDocument { shown, edit: DocumentEdit::Keep(comparison, stop) }) => {
                self.record(set.keep(by, &path, *shown, comparison, stop)?);
                return Ok(None);
            }
            (Some(set), Action::EditDocument { edit: DocumentEdit::Revert(..), .. }) => {
                set.view().listing.check_revertible(&path)?
            }
            _ => {}
        }
        let (steps, before) = (RefCell::new(Vec::new()), self.set.as_ref().map(|set| (set, set.view())));
        let acted_on = document.act(by.actor, action, by.context, &|step| steps.borrow_mut().push(step));
        if let Some((set, before)) =
            before.filter(|_| acted_on.is_ok() && matches!(action, Action::EditDocument { .. }))
        {
            set.take_own_edit(&before, document);
        }
        for step in steps.into_inner() {
            self.record(vec![Inverse::Document(document.clone(), step.into())]);
            if let Some(set) = &self.set {
                set.hold(&path);
            }
        }
        Ok(acted_on?)
    }

    pub fn act(&self, by: Acting<'_>, action: ReviewAction) -> Result<Touched, Error> {
        match action {
            ReviewAction::TakeBack(direction) => return self.take_back(by, direction),
            ReviewAction::Compare(ends) => self.set()?.compare(&ends)?,
            ReviewAction::ChooseBase(branch) => self.set()?.choose_base(branch)?,
            ReviewAction::Want(paths) => self.set()?.want(paths),
            ReviewAction::MarkViewed { path, shown, is_viewed } => {
                self.record(self.set()?.mark_viewed(by, &path, &shown, is_viewed)?)
            }
            ReviewAction::DismissFact { key, is_dismissed } => self.set()?.dismiss_fact(key, is_dismissed),
            ReviewAction::ShowAll { path, shows_all } => self.set()?.show_all(&path, shows_all),
            ReviewAction::ActAcrossFiles { stop, shown_in: (path, shown), edits, is_revert } => {
                self.set()?.require_shown(&path, &shown)?;
                let mut parts = Vec::new();
                let done = across_files::act(self.set()?, by, &stop, &edits, is_revert, &mut parts);
                self.record(parts);
                done?;
            }
            ReviewAction::TakeTurnBack(shown) => {
                self.record(vec![self.set()?.take_turn_back(&shown)?]);
                self.set()?.compare(&self.set()?.view().usual_ends)?;
            }
            ReviewAction::RevertFile { path, shown } => {
                self.record(vec![self.set()?.revert_file(&path, &shown)?]);
                self.set()?.list_again();
            }
        }
        Ok(None)
    }

    /// Records a verdict, unless what was `shown` has changed.
    ///
    /// With `accepts`, a file's text becomes the accepted one though changes are requested.
    pub fn judge(
        &self,
        by: Acting<'_>,
        data: &mindle_storage::DataFolder,
        shown: &Shown,
        verdict: &Verdict,
        accepts: bool,
    ) -> Result<Judged, Error> {
        let mut judged = match shown {
            Shown::Text { text, has_changes_not_viewed } => {
                let not_viewed = Vec::from_iter(has_changes_not_viewed.then(|| self.path()));
                let standing = Standing { not_viewed, ..Standing::of_file(data, &self.path()) };
                self.document.judge(by.actor, by.context, text, verdict, verdict.is_approval || accepts)?;
                Judged { noted: Vec::new(), standing }
            }
            Shown::Files(files) => self.set()?.judge(by, files, verdict)?,
        };
        judged.noted.push(self.path());
        Ok(judged)
    }

    /// The earlier texts of the document at `path` have been removed, and the steps that hold any go too.
    pub fn forget(&self, path: &Path) {
        let is_whole = self.path() == path;
        self.undo.lock().drop_steps(|part| match part {
            _ if is_whole => true,
            Inverse::Document(document, _) => document.view().path == path,
            Inverse::Mark(own, _) => own == path,
            Inverse::WholeFiles(swaps) => swaps.iter().any(|(_, reverted)| reverted.path == path),
        });
        if let Some(set) = &self.set {
            set.forget(path);
        }
    }

    fn take_back(&self, by: Acting<'_>, direction: Direction) -> Result<Touched, Error> {
        self.drop_marks_of_other_branches();
        let parts = self.undo.lock().take_back(direction, |part| match part {
            Inverse::Document(document, step) => {
                Ok(Inverse::Document(document.clone(), document.take_back(by.actor, by.context, step)?.into()))
            }
            Inverse::Mark(path, mark) => self.set()?.set_mark(path, mark.clone()),
            Inverse::WholeFiles(swaps) => self.set()?.swap(swaps),
        })?;
        let documents = parts.iter().filter(|part| matches!(part, Inverse::Document(..))).count();
        if parts.iter().any(|part| matches!(part, Inverse::WholeFiles(_))) || (documents > 1 && self.set.is_some()) {
            self.set()?.list_again();
        }
        Ok(parts.into_iter().find_map(|part| match part {
            Inverse::Document(document, step) => Some((document, step.note())),
            _ => None,
        }))
    }

    fn record(&self, parts: Vec<Inverse>) {
        self.drop_marks_of_other_branches();
        self.undo.lock().record(parts);
    }

    /// Undoing one would mark this branch with what was viewed on another, or bring that one's files here.
    fn drop_marks_of_other_branches(&self) {
        if self.set.as_ref().is_some_and(|set| set.take_has_switched()) {
            self.undo.lock().drop_steps(|part| !matches!(part, Inverse::Document(..)));
        }
    }

    fn set(&self) -> Result<&OpenChangeSet, Error> {
        self.set.as_deref().ok_or(Error::OneFile)
    }
}
