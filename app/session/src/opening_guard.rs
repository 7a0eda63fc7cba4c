//! Something that is being opened and may take long, which the window can say meanwhile.

use std::path::{Path, PathBuf};
use std::sync::Weak;

use crate::session::Session;

/// The snapshot lists its path until this is dropped.
pub struct OpeningGuard {
    session: Weak<Session>,
    path: PathBuf,
}

impl OpeningGuard {
    pub fn new(session: &Session, path: &Path) -> Self {
        session.open.lock().arriving.push(path.to_owned());
        session.outbox.announce();
        Self { session: session.me.clone(), path: path.to_owned() }
    }
}

impl Drop for OpeningGuard {
    fn drop(&mut self) {
        let Some(session) = self.session.upgrade() else { return };
        let mut open = session.open.lock();
        if let Some(index) = open.arriving.iter().position(|path| *path == self.path) {
            open.arriving.remove(index);
        }
        drop(open);
        session.outbox.announce();
    }
}
