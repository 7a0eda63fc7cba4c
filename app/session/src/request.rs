//! Everything that changes state.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mindle_agents::{Decision, Requester};
use mindle_library::{Action, DocumentId, Draft, FileView};
use mindle_notes::Additions;
use mindle_review::{Ends, ReviewAction, Shown};
use mindle_sidecar::Id;
use mindle_sources::{Origin, Progress};

use crate::layout::SavedLayout;
use crate::settings::Settings;

pub enum Request {
    /// Opens a file in a tab, or brings its tab forward. An agent's never takes the tab that the person is typing in.
    OpenFile(PathBuf),
    /// A file, or a folder with the first Markdown file in it. Agents reach every file under an open folder.
    Open(PathBuf),
    /// A file on another host is kept in step for as long as it has a tab.
    OpenOrigin(Origin, Arc<Progress>),
    OpenPasted(Vec<u8>),
    /// The changes of a folder, or of the working tree that holds a file.
    OpenChanges(PathBuf),
    /// For the review in that tab.
    ActOnReview(DocumentId, ReviewAction),
    /// One of the app's own pages. `text` is used if there is none of that name yet.
    OpenOwnPage {
        name: &'static str,
        text: String,
    },
    /// Pages with their names, which link to each other. The one with that name is shown.
    OpenManual(Vec<(String, String)>, &'static str),
    OpenLog,
    /// The window shows the place, or asks first if it is on another machine.
    FollowLink(mindle_sources::Link),
    /// The window shows the welcome page, if there has never been a window.
    Welcome,
    /// Opens again what was open. Files that have gone are passed over, and so is one that ended the last run.
    Restore,
    /// The window has drawn a frame with this file's tab in it, so opening it has done no harm.
    Drawn(PathBuf),
    /// Whoever awaits a verdict on it hears that it was dismissed.
    CloseTab(DocumentId),
    /// Its files that have tabs stay open.
    CloseFolder(PathBuf),
    /// The tab or the folder at this path.
    Close(PathBuf),
    Focus(Focus),
    RaiseWindow,
    /// Reads again the open files that have changed, since a network volume may tell nobody.
    Refresh,
    Act(Recipient, Action),
    /// Puts others' notes on the files of a review, or on its folder, whether or not those are on disk. The paths are real.
    ImportIntoReview(Vec<(PathBuf, Additions)>),
    SaveDrafts(Recipient, Vec<Draft>),
    /// Opens the file, or the folder's changes between `ends`, with the request on it.
    AskForReview {
        id: Id,
        path: PathBuf,
        ends: Ends,
        requester: Requester,
        message: String,
    },
    /// Opens the folder that an agent has asked about, or else dismisses that request.
    AllowReview {
        id: Id,
        is_allowed: bool,
    },
    /// The review of this file has been answered elsewhere.
    WithdrawReview(PathBuf),
    /// Lets a note that awaits an answer wake an agent, though it may have come from elsewhere.
    SendNote {
        path: PathBuf,
        note: Id,
    },
    /// Answers those of these requests that it covers, after sending whatever notes were held back.
    ///
    /// If no agent or script is among them, it goes to the project's agent.
    GiveVerdict {
        document: DocumentId,
        reviews: Vec<Id>,
        shown: Shown,
        decision: Decision,
        message: String,
    },
    ChangeSettings(Settings),
    SaveLayout(SavedLayout),
}

impl Request {
    /// For the log, which must hold nothing of what a request carries.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::OpenFile(_) | Self::Open(_) | Self::OpenPasted(_) | Self::OpenOwnPage { .. } | Self::OpenLog => {
                "open"
            }
            Self::OpenManual(..) | Self::FollowLink(_) | Self::Welcome => "show",
            Self::OpenChanges(_) => "open changes",
            Self::ActOnReview(_, ReviewAction::TakeBack(_)) => "undo or redo",
            Self::ActOnReview(..) => "act on review",
            Self::OpenOrigin(..) => "fetch",
            Self::Restore | Self::Drawn(_) => "restore",
            Self::CloseTab(_) | Self::CloseFolder(_) | Self::Close(_) => "close",
            Self::Focus(_) | Self::RaiseWindow => "focus",
            Self::Refresh => "refresh",
            Self::Act(_, action) => action.name(),
            Self::ImportIntoReview(_) => "import",
            Self::SaveDrafts(..) => "save drafts",
            Self::AskForReview { .. } => "ask for review",
            Self::AllowReview { .. } => "allow review",
            Self::WithdrawReview(_) => "withdraw review",
            Self::SendNote { .. } => "send note",
            Self::GiveVerdict { .. } => "give verdict",
            Self::ChangeSettings(_) => "change settings",
            Self::SaveLayout(_) => "save layout",
        }
    }
}

/// The document that an action is for.
pub enum Recipient {
    Tab(DocumentId),
    /// A file of the change set in that tab, or its folder.
    InSet(DocumentId, PathBuf),
    /// It is loaded for as long as the action takes.
    Path(PathBuf),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Focus {
    /// The tab in front.
    pub document: Option<DocumentId>,
    pub is_typing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(u64);

impl RequestId {
    pub(crate) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Default)]
pub struct Outcome {
    /// The document that was opened or acted on, as the actor may see it.
    pub view: Option<Arc<FileView>>,
    /// The note that was acted on.
    pub note: Option<Id>,
}

impl From<Arc<FileView>> for Outcome {
    fn from(view: Arc<FileView>) -> Self {
        Self { view: Some(view), note: None }
    }
}
