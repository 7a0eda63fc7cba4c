//! The `mindle` program: the window, the server without one, and the subcommands.

mod agent;
mod arguments;
mod connect;
mod detach;
mod documents;
mod editor;
mod export;
mod generated;
mod history;
mod hook;
mod inbox;
mod last;
mod launch;
mod mcp;
mod merge;
mod notes;
mod pr;
mod recording;
mod requests;
mod review;
mod signals;
mod terminal;
mod turns;
mod wake;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use mindle_library::Action;
use mindle_mcp_shim::Home;
use mindle_notes::{Change, Target};
use mindle_server::private::Documents;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::arguments::{Arguments, Command};
use crate::launch::App;

fn main() -> ExitCode {
    // macOS may add a process serial number at an app's first launch.
    let words = std::env::args_os().filter(|word| !word.as_encoded_bytes().starts_with(b"-psn_"));
    raise_limit_of_open_files();
    let arguments = Arguments::parse_from(words);
    // A client shows a hook's failure to the person, or stops the agent for it.
    let never_fails = matches!(arguments.command, Some(Command::Hook { install: false, wake: false, .. }));
    match run(arguments) {
        Ok(code) => code,
        Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::tell(&format!("{error:#}"));
            if never_fails { ExitCode::SUCCESS } else { ExitCode::FAILURE }
        }
    }
}

/// A Mac starts a program with 256, of which each noted file takes one, and it allows a twelfth as many watches.
fn raise_limit_of_open_files() {
    /// A Mac refuses more, whatever its hard limit says.
    const WANTED: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < WANTED) {
        let current = Some(limit.maximum.map_or(WANTED, |maximum| maximum.min(WANTED)));
        setrlimit(Resource::Nofile, Rlimit { current, ..limit }).ok();
    }
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let app = App::new(Home::from_environment(arguments.socket)?, arguments.max_wait)?;
    mindle_files::keep_journal_in(&app.home.data);
    let Some(command) = arguments.command else {
        if arguments.detached {
            detach::leave_terminal();
            app.open_window(Documents::default(), false)?;
        } else {
            app.open(&arguments.paths, arguments.wait)?;
        }
        return Ok(ExitCode::SUCCESS);
    };
    let done = match command {
        Command::Serve { files, http } => app.serve(&files, http),
        Command::Mcp(command) => app.mcp(command),
        Command::Annotate { file, text, prefix, suffix, side, note } => {
            let [prefix, suffix] = [prefix, suffix].map(Option::unwrap_or_default);
            let target = match side.as_str() {
                "before" => Target::QuoteBefore { text, prefix, suffix },
                _ => Target::Quote { text, prefix, suffix },
            };
            app.annotate(&file, target, note.unwrap_or_default())
        }
        Command::Reply { note, text } => app.reply(&note, text),
        Command::Resolve(note) => app.change(&note, Change::Resolve { on_behalf_of: None }),
        Command::Delete(note) => app.change(&note, Change::Delete { message: None }),
        Command::List { file, json, status } => app.list(&file, status, json),
        Command::Inbox { folder, json } => inbox::run(&app, folder.as_deref(), json),
        Command::History { file, json, show } => app.history(&file, show, json),
        Command::Changes { path, base, head, json } => app.changes(&path, base, head, json),
        Command::Turns { folder, json } => turns::run(&app, folder.as_deref(), json),
        Command::Export(arguments) => app.export(arguments),
        Command::Import { file, from, force, json } => app.import(&file, &from, force, json),
        Command::Pr(command) => app.pr(command),
        Command::Review { file, pr, base, head, message } => {
            let file = match pr {
                Some(typed) => {
                    app.fetch_pull_request(&mindle_forge::PullRequestName::parse(&typed)?, file.as_deref())?
                }
                None => file.unwrap_or_default(),
            };
            return app.review(&file, mindle_server::private::Ends { base, head }, message.unwrap_or_default());
        }
        Command::Hook { wake: true, connection, .. } => return wake::run_as_hook(&app, connection),
        Command::Hook { client, install: true, .. } => hook::install(client),
        Command::Hook { client, .. } => hook::run(&app, client),
        Command::Connect { clients, yes } => connect::connect(&app.home, clients, yes),
        Command::Disconnect { clients } => connect::disconnect(&app.home, clients),
        Command::Agent(command) => agent::run(&app, command),
        Command::Last => last::copy(&app).and_then(|reply| app.open(&[reply], false)),
        Command::Completions { shell } => generated::completions(shell),
        Command::PackageFiles { folder } => generated::package_files(&folder),
        Command::Watch { wake: true, workspace, tag, connection } => wake::run(&app, workspace, tag, connection),
        Command::Watch { .. } => app.watch(),
        Command::Recover { file, decline } => {
            app.act(&file, if decline { Action::DeclineRecovery } else { Action::Recover })
        }
        Command::Keep { file, beside } => app.act(&file, Action::KeepInDataFolder(!beside)),
        Command::OpenInEditor { place } => editor::open(&app, &place),
        Command::Close { path } => app.close(&path),
        Command::Forget { file, quotes } => app.forget(&file, quotes),
        Command::Merge { files, .. } => match &files[..] {
            [base, ours, theirs] => merge::run(base, ours, theirs),
            _ => merge::install(),
        },
    };
    done.map(|()| ExitCode::SUCCESS)
}
