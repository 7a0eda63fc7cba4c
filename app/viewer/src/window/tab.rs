//! What one tab holds.

use std::sync::Arc;

use egui::Context;
use mindle_library::{DocumentId, FileView};
use mindle_session::Snapshot;

use crate::panes::document::DocumentPane;
use crate::panes::notes::Attention;
use crate::panes::set::SetPane;
use crate::shared::Shared;

pub enum Tab {
    Document(Box<DocumentPane>),
    Set(Box<SetPane>),
}

impl Tab {
    pub fn new(view: &Arc<FileView>, snapshot: &Snapshot, shared: &Shared) -> Self {
        match snapshot.sets.iter().find(|set| set.whole.id == view.id) {
            Some(set) => Self::Set(Box::new(SetPane::new(set.clone()))),
            None => Self::Document(Box::new(DocumentPane::new(view.clone(), shared))),
        }
    }

    pub fn id(&self) -> DocumentId {
        self.view().id
    }

    pub fn view(&self) -> &Arc<FileView> {
        match self {
            Self::Document(pane) => pane.view(),
            Self::Set(pane) => pane.view(),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Document(pane) => pane.view().name(),
            Self::Set(pane) => format!("Changes in {}", pane.view().name()),
        }
    }

    pub fn document(&self) -> Option<&DocumentPane> {
        if let Self::Document(pane) = self { Some(pane) } else { None }
    }

    /// Returns whether the session still has it.
    pub fn catch_up(&mut self, ctx: &Context, snapshot: &Snapshot, shared: &Shared) -> bool {
        let id = self.id();
        match self {
            Self::Document(pane) if let Some(view) = snapshot.tabs.iter().find(|view| view.id == id) => {
                pane.catch_up(ctx, view, shared);
            }
            Self::Set(pane) if let Some(set) = snapshot.sets.iter().find(|set| set.whole.id == id) => {
                pane.catch_up(set, snapshot, shared);
            }
            _ => return false,
        }
        true
    }

    /// Of each of its files that has notes which are unread.
    pub fn news(&self) -> Vec<&Attention> {
        let has_news = |attention: &&Attention| !attention.unread.is_empty();
        match self {
            Self::Document(pane) => Some(&pane.notes.attention).filter(has_news).into_iter().collect(),
            Self::Set(pane) => pane.files.panels().map(|notes| &notes.attention).filter(has_news).collect(),
        }
    }

    pub fn save_drafts(&mut self, shared: &Shared) {
        match self {
            Self::Document(pane) => pane.save_drafts(shared),
            Self::Set(pane) => pane.save_drafts(shared),
        }
    }

    pub fn press_digit(&mut self, index: usize, shared: &Shared) {
        match self {
            Self::Document(pane) => pane.press_digit(index, shared),
            Self::Set(pane) => pane.press_digit(index, shared),
        }
    }

    pub fn escape(&mut self) {
        match self {
            Self::Document(pane) => pane.escape(),
            Self::Set(pane) => pane.escape(),
        }
    }
}
