//! The documents whose notes agents may hear of.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use mindle_library::{FileView, StoredNotes};
use mindle_notes::{Agent, Nearness};
use mindle_sidecar::{Annotation, Id, Sidecar};

/// A document's notes as agents may see them. Its text is at hand only while it has a tab.
pub struct Document {
    pub path: PathBuf,
    /// Without what is held back.
    pub view: Option<Arc<FileView>>,
    pub(crate) stored: StoredNotes,
    pub(crate) sent: Arc<Sidecar>,
    /// It has a tab, or lies in an open project. Any other is known only because someone wrote a note on it.
    pub(crate) is_open: bool,
    /// As [`Agent::repository`].
    pub(crate) repository: Option<PathBuf>,
    indices: OnceLock<HashMap<Id, usize>>,
}

/// The project that a document is part of.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    /// Its own path, or the folder of the agent whose words it is.
    At(&'a Path),
    /// It was pasted or fetched, so any agent may answer.
    Nowhere,
}

impl<'a> Home<'a> {
    pub fn of(view: &'a FileView) -> Self {
        if !view.is_copy {
            Self::At(&view.path)
        } else if view.link_folder() != view.folder() {
            Self::At(view.link_folder())
        } else {
            Self::Nowhere
        }
    }

    pub fn is_within(self, workspace: Option<&Path>) -> bool {
        match self {
            Self::At(path) => workspace.is_some_and(|workspace| path.starts_with(workspace)),
            Self::Nowhere => true,
        }
    }
}

impl Document {
    pub(crate) fn home(&self) -> Home<'_> {
        self.view.as_deref().map_or(Home::At(&self.path), Home::of)
    }

    /// As [`Agent::nearness`]. What was pasted or fetched is as near to one agent as to another.
    pub(crate) fn nearness_of(&self, agent: &Agent) -> Option<Nearness> {
        match self.home() {
            Home::At(path) => agent.nearness(path, self.repository.as_deref()),
            Home::Nowhere => Some(Nearness::Above(0)),
        }
    }

    /// The same file with its tab closed, or under another name.
    pub(crate) fn without_tab(&self, path: &Path, is_open: bool) -> Self {
        Self::new(path, self.stored.clone(), None, is_open, self.repository.clone())
    }

    pub(crate) fn new(
        path: &Path,
        stored: StoredNotes,
        view: Option<&Arc<FileView>>,
        is_open: bool,
        repository: Option<PathBuf>,
    ) -> Self {
        let view = view.map(|view| view.for_agents().clone());
        let sent = match &view {
            Some(view) => view.sidecar.clone(),
            None => match stored.sidecar.sent() {
                Cow::Owned(sent) => Arc::new(sent),
                Cow::Borrowed(_) => stored.sidecar.clone(),
            },
        };
        Self { path: path.to_owned(), view, stored, sent, is_open, repository, indices: OnceLock::new() }
    }

    pub fn annotation(&self, id: Id) -> Option<&Annotation> {
        let notes = &self.sent.annotations;
        let indices = self.indices.get_or_init(|| notes.iter().map(|note| note.id).zip(0..).collect());
        notes.get(*indices.get(&id)?)
    }

    pub(crate) fn is_visible_to(&self, agent: &Agent) -> bool {
        agent.may_see_notes(&self.path, self.stored.linked_to.as_deref())
    }

    /// From the top of the document down, where that is known.
    pub(crate) fn annotations(&self) -> Vec<&Annotation> {
        match &self.view {
            Some(view) => view.notes().map(|note| note.annotation).collect(),
            None => self.sent.annotations.iter().collect(),
        }
    }
}

#[derive(Default)]
pub struct Documents(BTreeMap<PathBuf, Arc<Document>>);

impl Documents {
    pub fn get(&self, path: &Path) -> Option<&Arc<Document>> {
        self.0.get(path)
    }

    pub fn insert(&mut self, document: Document) {
        self.0.insert(document.path.clone(), Arc::new(document));
    }

    pub fn remove(&mut self, path: &Path) -> Option<Arc<Document>> {
        self.0.remove(path)
    }

    pub fn forget_closed(&mut self, is_done_with: impl Fn(&Path) -> bool) {
        self.0.retain(|path, document| document.is_open || !is_done_with(path));
    }

    /// Tabs in the order that they were loaded, then the others by path.
    pub fn in_order(&self) -> Vec<&Arc<Document>> {
        let mut documents: Vec<_> = self.0.values().collect();
        documents.sort_by_key(|document| (document.view.is_none(), document.view.as_ref().map(|view| view.id)));
        documents
    }
}
