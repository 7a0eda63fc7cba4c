//! `mindle review`: blocks until the person has given a verdict.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use mindle_mcp_shim::{CallError, Client};
use mindle_server::private::{Judgement, Request};
use mindle_session::{Access, Decision, MAX_DOCUMENT_BYTES, Requester};
use mindle_sidecar::Id;

use crate::launch::{App, absolute_path, has_display};
use crate::terminal;

/// How long the app is given to start, or to come back after quitting.
const START_TIME: Duration = Duration::from_secs(15);

impl App {
    pub fn review(&self, file: &Path, message: String) -> Result<ExitCode> {
        let path = if file == Path::new("-") { self.store_stdin()? } else { absolute_path(file)? };
        let client = match self.connect() {
            Ok(client) => client,
            Err(_) => self.start_window(&path)?,
        };
        let requester = Requester::Command { name: "mindle review".into(), is_plan: false };
        let Judgement { decision, message, notes } = self.await_verdict(client, path, requester, message)?;
        let (headline, code) = match decision {
            Decision::Approved => ("Approved.", 0),
            Decision::ChangesRequested => ("Changes requested.", 3),
            Decision::Dismissed => ("Dismissed.", 4),
        };
        let parts: Vec<_> =
            [headline.to_owned(), message].into_iter().chain(notes).filter(|part| !part.is_empty()).collect();
        // The code is the verdict, so a closed pipe must not turn it into success.
        let _ = terminal::print(&parts.join("\n\n"));
        Ok(ExitCode::from(code))
    }

    /// Rides out a restart of the app. One that stays away has dismissed the review.
    pub fn await_verdict(
        &self,
        mut client: Client,
        path: PathBuf,
        requester: Requester,
        message: String,
    ) -> Result<Judgement> {
        let request = Request::Review { id: Id::random(), path, requester, message };
        loop {
            match self.send(&client, &request) {
                Err(CallError::Disconnected) => match self.connect_soon() {
                    Ok(again) => client = again,
                    Err(_) => return Ok(Judgement::dismissed()),
                },
                answer => return Ok(serde_json::from_value(answer?)?),
            }
        }
    }

    pub fn store_stdin(&self) -> Result<PathBuf> {
        let bytes = read_stdin()?;
        if bytes.trim_ascii().is_empty() {
            bail!("Nothing came in on stdin. Pipe some text in, or name a file.");
        }
        Ok(self.host.session.hold_copy("clipboard", &String::from_utf8_lossy(&bytes), "Pasted.md", &bytes)?)
    }

    fn start_window(&self, path: &Path) -> Result<Client> {
        self.host.session.read(path, Access::Person)?;
        if !has_display() {
            bail!(
                "A review needs a window, and there is no display to open one on. Run this where Mindle can be seen."
            );
        }
        let mut app = Command::new(std::env::current_exe()?);
        if !self.home.owns_socket_folder {
            app.arg("--socket").arg(self.home.socket()?);
        }
        // In a group of its own, so that it outlives this command and its Ctrl+C.
        app.arg(path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()?;
        self.connect_soon().context("Mindle did not start. Run `mindle` to see why")
    }

    fn connect_soon(&self) -> Result<Client> {
        let deadline = Instant::now() + START_TIME;
        loop {
            match self.connect() {
                Err(_) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(25)),
                client => return client,
            }
        }
    }
}

pub fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if std::io::stdin().take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_DOCUMENT_BYTES {
        bail!("The text on stdin is past the limit of {} MB. Split it.", MAX_DOCUMENT_BYTES >> 20);
    }
    Ok(bytes)
}
