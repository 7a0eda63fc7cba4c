//! Finding installed programs as the person's shell would. An app that is started from the Dock has no such `PATH`.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

/// What launchd gives every app.
const BARE_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";
/// Start-up files may print anything before it.
const MARK: &str = "mindle-path";
const PATIENCE: Duration = Duration::from_secs(5);

static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    if inherited != BARE_PATH {
        return inherited;
    }
    ask_login_shell().unwrap_or_else(|| {
        tracing::warn!("the login shell did not tell its PATH");
        let home = std::env::home_dir().unwrap_or_default();
        format!("{BARE_PATH}:/opt/homebrew/bin:/usr/local/bin:{}", home.join(".local/bin").display()).into()
    })
});

/// So that whoever first needs a program does not wait for the shell.
pub fn ask_in_background() {
    std::thread::spawn(|| LazyLock::force(&PATH));
}

/// The program is looked for on that path, and passes it on.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    // Given a bare name with a `PATH` of its own, `Command` forks, which stalls every thread of a large process.
    let found = program.as_ref().to_str().and_then(find_program);
    let mut command = Command::new(found.as_deref().map_or(program.as_ref(), Path::as_os_str));
    if !PATH.is_empty() {
        command.env("PATH", &*PATH);
    }
    command
}

/// Not in a relative folder of the path, which a repository could fill.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = std::env::join_paths(std::env::split_paths(&*PATH).filter(|folder| folder.is_absolute())).ok();
    which::which_in(name, folders, std::env::current_dir().unwrap_or_default()).ok()
}

fn ask_login_shell() -> Option<OsString> {
    let mut shell = Command::new(std::env::var_os("SHELL")?);
    // Interactive too, since version managers add to the path in `.zshrc`.
    shell.args(["-i", "-l", "-c", &format!("echo; echo {MARK}; /usr/bin/printenv PATH")]);
    let mut shell = shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let output = BufReader::new(shell.stdout.take()?);
    let (sender, answer) = mpsc::channel();
    // It reads no further than it must, since something that the shell has started may hold the pipe open.
    std::thread::spawn(move || {
        let lines = output.split(b'\n').map_while(Result::ok);
        sender.send(lines.skip_while(|line| line != MARK.as_bytes()).nth(1)).ok();
    });
    let path = answer.recv_timeout(PATIENCE).ok().flatten();
    shell.kill().ok();
    shell.wait().ok();
    path.map(OsString::from_vec)
}
