//! Opening documents that are somewhere else.

use std::path::PathBuf;
use std::sync::Arc;

use mindle_sources::{Origin, Progress, Remote};

use crate::error::Error;
use crate::session::{Opener, Session};

impl Session {
    /// Opens what the command line named, and returns a message for each that failed.
    pub fn open_all(self: &Arc<Self>, paths: &[PathBuf], remotes: &[Remote]) -> Vec<String> {
        let here = paths.iter().filter_map(|path| self.open_path(path).err());
        let there =
            remotes.iter().filter_map(|it| self.open_origin(&Origin::Remote(it.clone()), &Arc::default()).err());
        here.chain(there).map(|error| error.to_string()).collect()
    }

    /// Opens a tab. A file on another host is kept in step for as long as it has one.
    pub fn open_origin(self: &Arc<Self>, origin: &Origin, progress: &Arc<Progress>) -> Result<(), Error> {
        let copy = match origin {
            Origin::Web(url) => self.copies.download(url, progress)?,
            Origin::Remote(remote) => self.hosts.connect(remote, progress)?,
        };
        self.open(&copy, Opener::Person).map(drop).inspect_err(|_| self.hosts.release(&copy))
    }

    pub fn open_own_page(&self, name: &str, text: &str) -> Result<(), Error> {
        self.open(&self.copies.of_own_page(name, text)?, Opener::Person).map(drop)
    }

    pub fn finish_sending(&self) {
        self.hosts.finish();
    }
}
