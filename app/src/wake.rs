//! Waking an idle client: with a line for each piece of work, or by the end of a hook that has waited for some.

use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use mindle_connections::Client;
use mindle_mcp_shim::{Caller, Sleeper};
use mindle_sidecar::Id;
use rustix::event::{PollFd, PollFlags, poll};

use crate::launch::App;
use crate::terminal;

const STARTS_A_TURN: u8 = 2;

/// It goes on for as long as anything reads its output, since a monitor that ends is not started again.
pub fn run(app: &App, workspace: Option<PathBuf>, tag: Option<String>, connection: Option<String>) -> Result<()> {
    let caller =
        Caller { instance: Some(Id::random().to_string()), client_name: tag, connection, ..caller_in(workspace)? };
    std::thread::spawn(|| exit_when_closed(None));
    let mut sleeper = Sleeper::new(app.home.socket()?, caller);
    loop {
        for line in app.runtime.block_on(sleeper.lines()) {
            terminal::print(&line)?;
        }
    }
}

/// Claude Code starts no monitor when an editor or an app runs it. It does start a turn when such a hook ends with 2.
pub fn run_as_hook(app: &App, connection: Option<String>) -> Result<ExitCode> {
    // The session may have moved into another folder.
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    let caller = Caller { client_name: Some(Client::ClaudeCode.name().to_owned()), connection, ..caller_in(project)? };
    let client =
        std::env::var("CLAUDE_PID").ok().filter(|pid| pid.parse::<u32>().is_ok() && is_driven_by_a_program(pid));
    let Some((client, session)) = client.zip(caller.session.clone()) else { return Ok(ExitCode::SUCCESS) };
    // Each turn starts another, and one is enough.
    let Some(_only_one) = app.host.session.library.data.child("waking").claim(&client)? else {
        return Ok(ExitCode::SUCCESS);
    };
    // Once its input has ended, the client waits half a minute for its hooks. Only Linux lets that be seen from here.
    let input = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(format!("/proc/{client}/fd/0")).ok();
    if input.as_ref().is_some_and(|input| input.metadata().is_ok_and(|input| input.is_file())) {
        return Ok(ExitCode::SUCCESS);
    }
    std::thread::spawn(|| exit_when_closed(input));
    // Under its session's name, what an earlier hook has handed over is not handed over again.
    let mut sleeper = Sleeper::new(app.home.socket()?, Caller { instance: Some(session), ..caller });
    eprintln!("{}", app.runtime.block_on(sleeper.lines()).join("\n"));
    Ok(ExitCode::from(STARTS_A_TURN))
}

fn caller_in(workspace: Option<PathBuf>) -> Result<Caller> {
    let folder = workspace.map_or_else(std::env::current_dir, Ok)?;
    let real = folder.canonicalize().ok().filter(|real| real.is_dir() && real.to_str().is_some());
    let workspace = real.with_context(|| format!("{folder:?} is not a folder. Name one with --workspace."))?;
    Ok(Caller {
        directory: Some(workspace.clone()),
        workspace: Some(workspace),
        session: Caller::session_in_environment(),
        ..Caller::default()
    })
}

fn is_driven_by_a_program(pid: &str) -> bool {
    let arguments = Command::new("ps").args(["-ww", "-o", "args=", "-p", pid]).output();
    arguments
        .is_ok_and(|ps| String::from_utf8_lossy(&ps.stdout).replace('=', " ").contains("--input-format stream-json"))
}

/// A client that is killed leaves this behind, which would take notes that nobody hears of.
fn exit_when_closed(clients_input: Option<File>) {
    let stdout = std::io::stdout();
    let mut watched = vec![PollFd::new(&stdout, PollFlags::HUP)];
    watched.extend(clients_input.iter().map(|input| PollFd::new(input, PollFlags::HUP)));
    let is_closed = |end: &PollFd<'_>| end.revents().intersects(PollFlags::HUP | PollFlags::ERR);
    if poll(&mut watched, None).is_ok() && watched.iter().any(is_closed) {
        std::process::exit(0);
    }
}
