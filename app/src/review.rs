//! `mindle review`: blocks until the person has given a verdict.

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use mindle_agents::Decision;
use mindle_mcp_shim::{CallError, Caller, Client};
use mindle_server::private::{Ends, Judgement, Request};
use mindle_session::Access;
use mindle_sidecar::Id;
use mindle_turns::Speaker;

use crate::launch::{App, has_display};
use crate::{detach, recording, terminal};

impl App {
    pub fn review(&self, file: &Path, ends: Ends, message: String) -> Result<ExitCode> {
        let path = self.file_or_stdin(file)?;
        let client = match self.connect() {
            Ok(client) => client,
            Err(_) => self.start_window(&path)?,
        };
        let (name, is_own) = ("mindle review".to_owned(), std::io::stdout().is_terminal());
        let request = Request::Review { id: Id::random(), path, ends, name, is_plan: false, is_own, message };
        let Judgement { decision, message, standing, notes, .. } = self.await_verdict(client, &request)?;
        let code = match decision {
            Decision::Approved => 0,
            Decision::ChangesRequested => 3,
            Decision::Dismissed => 4,
        };
        if !is_own {
            let speaker = Speaker { session: Caller::session_in_environment(), ..Speaker::default() };
            recording::record_verdict(self, None, speaker, decision, &message);
        }
        let parts: Vec<_> = [decision.headline().to_owned(), message]
            .into_iter()
            .chain(standing)
            .chain(notes)
            .filter(|part| !part.is_empty())
            .collect();
        // The code is the verdict, so a closed pipe must not turn it into success.
        if let Err(error) = terminal::print(&parts.join("\n\n"))
            && !terminal::is_closed_pipe(&error)
        {
            terminal::tell(&format!("The notes could not be printed: {error}."));
        }
        Ok(ExitCode::from(code))
    }

    /// Rides out a restart of the app. One that stays away has dismissed the review.
    pub fn await_verdict(&self, mut client: Client, request: &Request) -> Result<Judgement> {
        loop {
            match self.send(&client, request) {
                Err(CallError::Disconnected) => match detach::connect_soon(self, || false) {
                    Ok(again) => client = again,
                    Err(_) => return Ok(Judgement::dismissed()),
                },
                answer => return Ok(serde_json::from_value(answer?)?),
            }
        }
    }

    fn start_window(&self, path: &Path) -> Result<Client> {
        if !path.is_dir() {
            self.host.session.read(path, Access::Person)?;
        }
        if !has_display() {
            bail!(
                "A review needs a window, and there is no display to open one on. Run this where Mindle can be seen."
            );
        }
        detach::start(self, true)
    }
}
