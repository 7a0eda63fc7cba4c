//! What a part of a window asks the window to do. Parts return these, and set nothing of the window's.

use std::path::PathBuf;
use std::sync::Arc;

use mindle_library::{DocumentId, FileView};
use mindle_sources::Origin;

use crate::actions::UiAction;

#[derive(Clone)]
pub enum Intent {
    Act(UiAction),
    ShowTab(DocumentId),
    CloseTab(DocumentId),
    Open(PathBuf),
    /// Opens a file in a tab of its own, so that Back returns here.
    Visit(PathBuf),
    /// To a place in a file, in the review that is in front if that has the file. Back returns here.
    GoTo(PathBuf, crate::shared::Destination),
    FindInProject(String),
    /// Its definitions and its references.
    ShowName(crate::panes::file::in_hand::Name),
    CloseFolder(PathBuf),
    /// With the file that has it.
    FollowLink(Arc<FileView>, String),
    Connect(Origin),
    /// To that place among the window's tabs.
    MoveTab(DocumentId, usize),
    /// It was dragged to that point on the screen.
    DropTab(DocumentId, egui::Pos2),
    ShowNotes,
    /// Why an action did nothing, or what it did.
    Say(String),
}

impl Intent {
    pub fn say(text: impl Into<String>) -> Self {
        Self::Say(text.into())
    }
}
