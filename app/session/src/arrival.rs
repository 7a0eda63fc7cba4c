//! Something that is being opened and may take long, which the window can say meanwhile.

use std::path::PathBuf;
use std::sync::Weak;

use crate::session::Session;

/// The snapshot lists it until this is dropped.
pub struct Arrival {
    pub session: Weak<Session>,
    pub path: PathBuf,
}

impl Drop for Arrival {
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
