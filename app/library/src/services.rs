//! What all loaded documents use. It holds none of them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use mindle_sources::Hosts;
use mindle_storage::DataFolder;

use crate::events::{Event, Listener};
use crate::index::Index;
use crate::versions::Maker;

/// Who has most likely just saved the file at a path. It must not block.
pub type MakerOf = Box<dyn Fn(&Path) -> Maker + Send + Sync>;

pub struct Services {
    pub data: DataFolder,
    pub index: Index,
    /// They write the originals of copies from other machines.
    pub hosts: Arc<Hosts>,
    pub maker_of: MakerOf,
    pub listener: Listener,
    /// Tells the watcher, once there is one.
    pub on_rewatch: OnceLock<Box<dyn Fn() + Send + Sync>>,
    pub has_window: AtomicBool,
}

impl Services {
    pub fn send(&self, event: Event<'_>) {
        (self.listener)(event);
    }

    /// To be called when a file or a project has been opened or closed.
    pub fn rewatch(&self) {
        if let Some(on_rewatch) = self.on_rewatch.get() {
            on_rewatch();
        }
    }

    pub fn has_window(&self) -> bool {
        self.has_window.load(Ordering::Acquire)
    }
}
