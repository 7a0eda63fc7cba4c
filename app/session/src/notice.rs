//! What the window must act on once.

use std::path::PathBuf;
use std::sync::OnceLock;

use mindle_library::DocumentId;
use parking_lot::Mutex;

use crate::error::Error;
use crate::request::{Outcome, RequestId};

pub enum Notice {
    ShowTab {
        document: DocumentId,
        /// The person has not asked for it, so their next key may be meant for the tab before.
        is_unasked: bool,
    },
    ShowFolder(PathBuf),
    /// Files or folders of an open project may have come or gone.
    PathsChanged(Vec<PathBuf>),
    RaiseWindow,
    FollowLink(mindle_sources::Link),
    /// This is a first launch, with nothing to open.
    Welcome,
    /// A request that was submitted has ended. A snapshot taken after this holds its effects.
    Done {
        request: RequestId,
        result: Result<Outcome, Error>,
    },
    /// Something went wrong that no request is waiting to hear of.
    Failed(String),
}

#[derive(Default)]
pub struct Outbox {
    notices: Mutex<Vec<Notice>>,
    on_change: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Outbox {
    /// A session has one listener in its life.
    pub fn listen(&self, on_change: impl Fn() + Send + Sync + 'static) {
        self.on_change.get_or_init(|| Box::new(on_change));
        self.announce();
    }

    pub fn post(&self, notice: Notice) {
        self.notices.lock().push(notice);
        self.announce();
    }

    pub fn take(&self) -> Vec<Notice> {
        std::mem::take(&mut self.notices.lock())
    }

    /// There is a notice, or a new snapshot.
    pub fn announce(&self) {
        if let Some(on_change) = self.on_change.get() {
            on_change();
        }
    }
}
