//! Running git so that the person's settings and environment change neither its answers nor the repository.

use std::ffi::{OsStr, OsString};
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::error::Error;

/// Set when Mindle is started from a git hook, and about that hook's repository.
const INHERITED: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];
const ENVIRONMENT: [(&str, &str); 5] = [
    ("LC_ALL", "C"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_LITERAL_PATHSPECS", "1"),
    // A partial clone fetches what it lacks. Older versions of git know only the second of these.
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", "none"),
];
const SETTINGS: [&str; 8] = [
    "core.ignoreStat=false",
    "merge.renormalize=false",
    "merge.directoryRenames=false",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.fsync=none",
];

pub struct Git {
    name: &'static str,
    pub command: Command,
}

impl Git {
    pub fn new(folder: &Path, name: &'static str) -> Self {
        let mut command = git_in(folder);
        command.envs(ENVIRONMENT);
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        command.arg(name);
        Self { name, command }.with_settings(&[("core.looseCompression".into(), "0")])
    }

    /// With the person's own hooks, filters, signing and remotes, for what they have asked for.
    pub fn as_the_person(folder: &Path, name: &'static str) -> Self {
        let mut command = git_in(folder);
        command.env("GIT_TERMINAL_PROMPT", "0").arg(name);
        Self { name, command }
    }

    pub fn with(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    /// For thousands of new objects, this takes less than half as long as a file for each.
    pub fn writing_one_pack(mut self) -> Self {
        // Otherwise glibc gives zlib's buffers back to the system after each object.
        self.command.envs(["MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"].map(|name| (name, "16777216")));
        self.with_settings(&[("core.bigFileThreshold".into(), "1")])
    }

    /// For objects that are kept. Scratch ones are not worth the time.
    pub fn compressing(self) -> Self {
        self.with_settings(&[("core.looseCompression".into(), "1")])
    }

    /// With these names on its input, each ended by NUL.
    pub fn fed<'a>(self, names: impl IntoIterator<Item = &'a Path>) -> Result<Self, Error> {
        let mut list = Vec::new();
        for name in names {
            list.extend(name.as_os_str().as_bytes());
            list.push(0);
        }
        self.reading(&list)
    }

    pub fn reading(mut self, input: &[u8]) -> Result<Self, Error> {
        let mut file = tempfile::tempfile()?;
        file.write_all(input)?;
        file.rewind()?;
        self.command.stdin(file);
        Ok(self)
    }

    /// They go in the environment, since a key may have `=` in it, and after those that are there.
    pub fn with_settings(mut self, settings: &[(OsString, &str)]) -> Self {
        let own = self.command.get_envs().find(|(name, _)| *name == "GIT_CONFIG_COUNT").and_then(|(_, count)| count);
        let count = own.map(OsStr::to_owned).or_else(|| std::env::var_os("GIT_CONFIG_COUNT"));
        let inherited = count.and_then(|count| count.to_str()?.parse().ok()).unwrap_or(0);
        for (index, (key, value)) in (inherited..).zip(settings) {
            self.command.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        self.command.env("GIT_CONFIG_COUNT", (inherited + settings.len()).to_string());
        self
    }

    pub fn bytes(mut self) -> Result<Vec<u8>, Error> {
        let output = self.command.output().map_err(Error::NoGit)?;
        if output.status.success() { Ok(output.stdout) } else { Err(self.failure(&output)) }
    }

    /// For a command whose status 1 is an answer too, such as that nothing matches.
    pub fn bytes_either_way(mut self) -> Result<Vec<u8>, Error> {
        let output = self.command.output().map_err(Error::NoGit)?;
        if matches!(output.status.code(), Some(0 | 1)) { Ok(output.stdout) } else { Err(self.failure(&output)) }
    }

    pub fn text(self) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.bytes()?).trim_end().to_owned())
    }

    /// For a question that git answers with one line, or with no and the status 1.
    pub fn answer(mut self) -> Result<Option<String>, Error> {
        let output = self.command.output().map_err(Error::NoGit)?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())),
            Some(1) => Ok(None),
            _ => Err(self.failure(&output)),
        }
    }

    fn failure(&self, output: &Output) -> Error {
        Error::Failed { command: self.name, message: String::from_utf8_lossy(&output.stderr).trim().to_owned() }
    }
}

fn git_in(folder: &Path) -> Command {
    let mut command = mindle_shell::command("git");
    for variable in INHERITED {
        command.env_remove(variable);
    }
    command.stdin(Stdio::null()).arg("-C").arg(folder);
    command
}

/// The records of an output that was asked for with `-z`.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

pub fn path_from(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}

/// Runs two jobs side by side, each of which waits for git.
pub fn both<A: Send, B>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|threads| {
        let one = threads.spawn(one);
        let other = other();
        (one.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), other)
    })
}
