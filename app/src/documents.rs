//! What the arguments name: files, stdin, URLs and files on other hosts.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, bail};
use mindle_server::private::{Documents, Request};
use mindle_sources::{Link, MAX_DOCUMENT_BYTES, Origin, Progress, path_of_file_url};

use crate::launch::{App, absolute_path};

const PROGRESS_STEP: Duration = Duration::from_millis(200);

impl App {
    pub fn gather(&self, arguments: &[PathBuf]) -> Result<Documents> {
        let mut documents = Documents::default();
        for argument in arguments {
            let text = argument.to_str().unwrap_or_default();
            if Link::is_one(text) {
                documents.links.push(text.parse::<Link>()?);
                continue;
            }
            if let Some(wanted) = mindle_forge::PullRequestName::at(text) {
                documents.paths.push(self.fetch_pull_request(&wanted, None)?);
                continue;
            }
            // As a desktop names a file.
            if let Some(path) = path_of_file_url(text) {
                documents.paths.push(path);
                continue;
            }
            match Origin::of_argument(argument)? {
                Some(Origin::Remote(remote)) => documents.remotes.push(remote),
                Some(Origin::Web(url)) => documents
                    .paths
                    .push(showing_progress(|progress| self.host.session.copies.download(&url, progress))?),
                None => documents.paths.push(self.file_or_stdin(argument)?),
            }
        }
        Ok(documents)
    }

    pub fn close(&self, path: &Path) -> Result<()> {
        self.send(&self.connect()?, &Request::Close { path: absolute_path(path)? })?;
        Ok(())
    }

    pub fn file_or_stdin(&self, argument: &Path) -> Result<PathBuf> {
        if argument != Path::new("-") {
            return absolute_path(argument);
        }
        let bytes = read_stdin()?;
        if bytes.trim_ascii().is_empty() {
            bail!("Nothing came in on stdin. Pipe some text in, or name a file.");
        }
        Ok(self.host.session.copies.of_pasted(&bytes)?)
    }
}

pub fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if std::io::stdin().take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_DOCUMENT_BYTES {
        bail!("The text on stdin is past the limit of {} MB. Split it.", MAX_DOCUMENT_BYTES >> 20);
    }
    Ok(bytes)
}

fn showing_progress<T>(transfer: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (running, on_done)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        if std::io::stderr().is_terminal() {
            scope.spawn(move || {
                while on_done.recv_timeout(PROGRESS_STEP) == Err(RecvTimeoutError::Timeout) {
                    eprint!("\r\x1b[K{progress} Ctrl+C cancels.");
                }
                eprint!("\r\x1b[K");
            });
        }
        let _running = running;
        transfer(progress)
    })
}
