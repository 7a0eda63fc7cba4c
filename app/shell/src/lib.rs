//! Running installed programs as the person's shell would. An app that is started from the Dock lacks its environment.

pub mod editor;
pub mod programs;

use std::collections::HashMap;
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
const MARK: &str = "mindle-environment";
/// These are about the shell itself.
const OF_THE_SHELL: [&str; 4] = ["PWD", "OLDPWD", "SHLVL", "_"];
const PATIENCE: Duration = Duration::from_secs(5);

type Variables = HashMap<OsString, OsString>;

/// Empty, unless this process lacks it. It may hold keys, so none of it is ever logged.
static OF_LOGIN_SHELL: LazyLock<Variables> = LazyLock::new(|| {
    if std::env::var_os("PATH").is_none_or(|path| path != BARE_PATH) {
        return Variables::new();
    }
    ask_login_shell().unwrap_or_else(|| {
        tracing::warn!("the login shell did not tell its environment");
        let home = std::env::home_dir().unwrap_or_default();
        let path = format!("{BARE_PATH}:/opt/homebrew/bin:/usr/local/bin:{}", home.join(".local/bin").display());
        [("PATH".into(), path.into())].into()
    })
});

/// As the person's shell has it.
pub fn variable(name: &str) -> Option<OsString> {
    OF_LOGIN_SHELL.get(OsStr::new(name)).cloned().or_else(|| std::env::var_os(name))
}

/// So that whoever first needs a program does not wait for the shell.
pub fn ask_in_background() {
    std::thread::spawn(|| LazyLock::force(&OF_LOGIN_SHELL));
}

/// The program is looked for on the shell's path, and gets its environment.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    // Given a bare name with a `PATH` of its own, `Command` forks, which stalls every thread of a large process.
    let found = program.as_ref().to_str().and_then(find_program);
    let mut command = Command::new(found.as_deref().map_or(program.as_ref(), Path::as_os_str));
    command.envs(&*OF_LOGIN_SHELL);
    command
}

/// Not in a relative folder of the path, which a repository could fill.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let path = variable("PATH").unwrap_or_default();
    let folders = std::env::join_paths(std::env::split_paths(&path).filter(|folder| folder.is_absolute())).ok();
    which::which_in(name, folders, std::env::current_dir().unwrap_or_default()).ok()
}

fn ask_login_shell() -> Option<Variables> {
    let mut shell = Command::new(std::env::var_os("SHELL")?);
    // Interactive too, since version managers add to the path in `.zshrc`.
    shell.args(["-i", "-l", "-c", &format!("echo; echo {MARK}; /usr/bin/env; echo {MARK}")]);
    let mut shell = shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let output = BufReader::new(shell.stdout.take()?);
    let (sender, answer) = mpsc::channel();
    // It reads no further than it must, since something that the shell has started may hold the pipe open.
    std::thread::spawn(move || {
        let lines = output.split(b'\n').map_while(Result::ok);
        let is_no_mark = |line: &Vec<u8>| line != MARK.as_bytes();
        sender.send(variables_in(lines.skip_while(is_no_mark).skip(1).take_while(is_no_mark))).ok();
    });
    let variables = answer.recv_timeout(PATIENCE).ok();
    shell.kill().ok();
    shell.wait().ok();
    variables.filter(|variables| variables.contains_key(OsStr::new("PATH")))
}

/// A line that starts with no name goes on with the value above it.
fn variables_in(lines: impl Iterator<Item = Vec<u8>>) -> Variables {
    let mut all: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
    for line in lines {
        let name_length = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        match (line.split_at(name_length), all.last_mut()) {
            ((name @ [_, ..], [b'=', value @ ..]), _) => all.push((name.into(), value.into())),
            (_, Some((_, value))) => value.extend([b"\n", &line[..]].concat()),
            (_, None) => {}
        }
    }
    all.retain(|(name, _)| OF_THE_SHELL.iter().all(|own| own.as_bytes() != name));
    all.into_iter().map(|(name, value)| (OsString::from_vec(name), OsString::from_vec(value))).collect()
}
