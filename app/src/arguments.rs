//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use mindle_connections::Client;
use mindle_mcp_shim::DEFAULT_MAX_WAIT_SECONDS;
use mindle_notes::STATUSES;

use crate::mcp::client;

/// A Markdown reader where you mark a passage and a coding agent answers.
#[derive(Parser)]
#[command(name = "mindle", version, after_help = ENVIRONMENT)]
pub struct Arguments {
    /// Files, a folder, URLs, host:path over SSH, mindle:// links, or - for stdin; they go to the running app if there is one
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Stay until the app quits, also at a terminal
    #[arg(long)]
    pub wait: bool,
    /// It was started by a command, which will say what to open
    #[arg(long, hide = true)]
    pub detached: bool,
    /// Where the MCP socket is
    #[arg(long, global = true, value_name = "PATH")]
    pub socket: Option<PathBuf>,
    /// The longest that an agent's wait may last
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = DEFAULT_MAX_WAIT_SECONDS)]
    pub max_wait: u32,
    #[command(subcommand)]
    pub command: Option<Command>,
}

const ENVIRONMENT: &str = "\
Environment:
  MINDLE_HOME  A folder for the socket, settings and drafts, instead of the usual ones
  MINDLE_USER  Your display name for this run";

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Md,
    Json,
    Pdf,
    Docx,
    Html,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve agents with no window, until interrupted
    Serve {
        /// Files, folders, URLs or host:path to open
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Also serve Streamable HTTP on this loopback port; 0 takes any
        #[arg(long, value_name = "PORT")]
        http: Option<u16>,
    },
    /// Set your agents up so that a note wakes them: their entry, waking, permission and plan review
    Connect {
        /// By default, each one that is installed
        #[arg(value_name = "CLIENT", value_parser = client())]
        clients: Vec<Client>,
        /// Write without asking
        #[arg(long, short)]
        yes: bool,
    },
    /// Take out what `connect` has written
    Disconnect {
        /// By default, each one that is connected
        #[arg(value_name = "CLIENT", value_parser = client())]
        clients: Vec<Client>,
    },
    /// Choose the agents that Mindle can start when none is listening
    #[command(subcommand)]
    Agent(crate::agent::AgentCommand),
    /// Open the last reply of the agent in this project, for notes that go back to it
    Last,
    /// Choose what agents may do, and add other MCP servers
    #[command(subcommand)]
    Mcp(crate::mcp::McpCommand),
    /// Add a note on a passage, and print its id
    Annotate {
        file: PathBuf,
        /// The passage, as it reads or as it is in the source
        #[arg(long, value_name = "QUOTE", allow_hyphen_values = true)]
        text: String,
        /// The words before it, if it occurs more than once
        #[arg(long, allow_hyphen_values = true)]
        prefix: Option<String>,
        /// The words after it, if it occurs more than once
        #[arg(long, allow_hyphen_values = true)]
        suffix: Option<String>,
        /// `before` for a passage that a change has removed
        #[arg(long, default_value = "after", value_parser = ["before", "after"])]
        side: String,
        /// What you want to say; without it the passage is only highlighted
        #[arg(long, allow_hyphen_values = true)]
        note: Option<String>,
    },
    /// Reply to a note, and print the reply's id
    Reply {
        #[command(flatten)]
        note: NoteArguments,
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Mark a note resolved
    Resolve(NoteArguments),
    /// Delete a note with its thread
    Delete(NoteArguments),
    /// Print what waits on you, and what waits on an agent
    Inbox {
        /// By default, all that is open
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        #[arg(long)]
        json: bool,
    },
    /// Print the notes of a file, or of all the files under a folder
    List {
        file: PathBuf,
        /// Print what get_annotations returns, unpaged
        #[arg(long)]
        json: bool,
        #[arg(long, default_value = "open", value_parser = STATUSES)]
        status: String,
    },
    /// Print a file's versions, the oldest first
    History {
        file: PathBuf,
        #[arg(long)]
        json: bool,
        /// Print that version's text instead
        #[arg(long, value_name = "ID")]
        show: Option<String>,
    },
    /// Print what has changed in a file or a folder, and which note each change answers
    Changes {
        path: PathBuf,
        /// A git revision or range, `verdict`, for a folder `turn` or `turn:ID`, or for a file a version's id; by default, the text last accepted, or for a folder the trunk
        #[arg(long, value_name = "B")]
        base: Option<String>,
        /// The same, or for a folder `staged`; by default, the files as they are
        #[arg(long, value_name = "H")]
        head: Option<String>,
        /// Print what get_changes returns, unpaged
        #[arg(long)]
        json: bool,
    },
    /// Write a file's notes as Markdown or JSON, or the file with its notes as PDF, Word or HTML
    Export(ExportArguments),
    /// Put the comments of a Word file or a PDF on a file, held
    Import {
        file: PathBuf,
        from: PathBuf,
        /// Also if it seems to be another document
        #[arg(long)]
        force: bool,
        #[arg(long)]
        json: bool,
    },
    /// Wait for a verdict on a file or on a folder's changes, and print its open notes
    ///
    /// Exits with 0 if it is approved, 3 if changes are requested, and 4 if it is dismissed.
    Review {
        /// The file or the folder, or - for stdin. With --pr, a folder of the clone; by default, the current one
        #[arg(required_unless_present = "pr")]
        file: Option<PathBuf>,
        /// Review a pull request, with no checkout: its number or its address
        #[arg(long, value_name = "NUMBER")]
        pr: Option<String>,
        /// For a folder: a git revision or range, `verdict`, `turn` or `turn:ID`; by default, where the branch left the trunk
        #[arg(long, value_name = "B")]
        base: Option<String>,
        /// For a folder: a git revision or `staged`; by default, the files as they are
        #[arg(long, value_name = "H")]
        head: Option<String>,
        /// What to look at
        #[arg(long, allow_hyphen_values = true)]
        message: Option<String>,
    },
    /// Take in the threads of a pull request on GitHub, or post a review to it
    #[command(subcommand)]
    Pr(crate::pr::Command),
    /// List an agent's turns in a project: each prompt, the files that it changed, and the tests that it ran
    Turns {
        /// By default, the current folder
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Record an agent's turns, review its plans, and keep its last reply: the command that its hooks run
    Hook {
        #[arg(value_parser = client())]
        client: Client,
        /// Add the hook to the client's settings
        #[arg(long)]
        install: bool,
        /// Where an editor runs Claude Code, wait for a note, and then start a turn for it
        #[arg(long, conflicts_with = "install")]
        wake: bool,
        /// Listen under this connection's grant
        #[arg(long, requires = "wake", value_name = "NAME")]
        connection: Option<String>,
    },
    /// Print one JSON line for each unanswered note, then for each event
    Watch {
        /// Print instead one short line for each piece of work for an agent, and count as that agent
        #[arg(long)]
        wake: bool,
        /// Its project; by default, this directory
        #[arg(long, value_name = "DIR", requires = "wake")]
        workspace: Option<PathBuf>,
        /// Its tag, such as claude-code
        #[arg(long, requires = "wake")]
        tag: Option<String>,
        /// The connection whose grant it has
        #[arg(long, value_name = "NAME", requires = "wake")]
        connection: Option<String>,
    },
    /// Bring back notes that were removed from outside, or left behind by a rename
    Recover {
        file: PathBuf,
        /// Let them go, and stop offering them
        #[arg(long)]
        decline: bool,
    },
    /// Keep a file's notes in the data folder, for a folder that is read-only
    Keep {
        file: PathBuf,
        /// Move them back beside the file
        #[arg(long)]
        beside: bool,
    },
    /// Close a tab or a folder in the running app, which also ends agents' access to it
    Close { path: PathBuf },
    /// Remove every stored version of a file, as when a secret has been in it
    Forget {
        file: PathBuf,
        /// Also take out of its notes what they quote of text that has gone
        #[arg(long)]
        quotes: bool,
    },
    /// Open a file in the editor from Settings, or else in VISUAL or the system's own
    OpenInEditor {
        #[arg(value_name = "PATH[:LINE]")]
        place: PathBuf,
    },
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages and the grammars' licences into a folder
    #[command(hide = true)]
    PackageFiles { folder: PathBuf },
    /// Merge sidecars three ways, as git's merge driver; the result replaces OURS
    Merge {
        #[arg(num_args = 3, value_names = ["BASE", "OURS", "THEIRS"], required_unless_present = "install")]
        files: Vec<PathBuf>,
        /// Set the driver up in the current repository
        #[arg(long, conflicts_with = "files")]
        install: bool,
    },
}

#[derive(Args)]
pub struct NoteArguments {
    pub file: PathBuf,
    /// The note's id, as `mindle list` prints it
    pub id: String,
}

#[derive(Args)]
pub struct ExportArguments {
    pub file: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Md)]
    pub format: Format,
    /// Where to write, instead of stdout
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[arg(long, default_value = "open", value_parser = STATUSES)]
    pub status: String,
    /// What a PDF, Word or HTML file has besides the body, with commas between
    #[arg(long, value_delimiter = ',', value_parser = ["front-matter", "comments"], value_name = "PARTS")]
    pub include: Vec<String>,
    /// By default the one in Settings
    #[arg(long, value_parser = ["a4", "letter"])]
    pub paper: Option<String>,
    /// Leave the highlights and notes out of the document
    #[arg(long)]
    pub no_notes: bool,
}
