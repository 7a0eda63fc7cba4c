//! `mindle watch --wake`: a line for each piece of work, each of which starts a turn in the client that runs it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use mindle_mcp_shim::{Caller, Sleeper};
use mindle_sidecar::Id;
use rustix::event::{PollFd, PollFlags, poll};

use crate::launch::App;
use crate::terminal;

/// It goes on for as long as anything reads its output, since a monitor that ends is not started again.
pub fn run(app: &App, workspace: Option<PathBuf>, tag: Option<String>, connection: Option<String>) -> Result<()> {
    let folder = workspace.map_or_else(std::env::current_dir, Ok)?;
    let real = folder.canonicalize().ok().filter(|real| real.is_dir() && real.to_str().is_some());
    let workspace = real.with_context(|| format!("{folder:?} is not a folder. Name one with --workspace."))?;
    let caller = Caller {
        instance: Some(Id::random().to_string()),
        client_name: tag,
        directory: Some(workspace.clone()),
        workspace: Some(workspace),
        session: Caller::session_in_environment(),
        connection,
        ..Caller::default()
    };
    std::thread::spawn(exit_when_unread);
    let mut sleeper = Sleeper::new(app.home.socket()?, caller);
    loop {
        for line in app.runtime.block_on(sleeper.lines()) {
            terminal::print(&line)?;
        }
    }
}

/// A client that is killed leaves its monitor behind, which would take notes that nobody hears of.
fn exit_when_unread() {
    let stdout = std::io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::HUP)];
    if poll(&mut watched, None).is_ok() && watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
        std::process::exit(0);
    }
}
