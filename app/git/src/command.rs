//! Running git so that the person's settings and environment change neither its answers nor the repository.

use std::ffi::OsStr;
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
const SETTINGS: [&str; 6] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.looseCompression=0",
    "core.fsync=none",
];

pub struct Git {
    name: &'static str,
    pub command: Command,
}

impl Git {
    pub fn new(folder: &Path, name: &'static str) -> Self {
        let mut command = mindle_shell::command("git");
        for variable in INHERITED {
            command.env_remove(variable);
        }
        command.envs(ENVIRONMENT).stdin(Stdio::null()).arg("-C").arg(folder);
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        command.arg(name);
        Self { name, command }
    }

    pub fn with(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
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

    /// With another folder of objects beside the repository's.
    pub fn also_reading(mut self, objects: &Path) -> Self {
        // In quotes, since a colon would end the path.
        let mut quoted = vec![b'"'];
        for &byte in objects.as_os_str().as_bytes() {
            if matches!(byte, b'"' | b'\\') {
                quoted.push(b'\\');
            }
            quoted.push(byte);
        }
        quoted.push(b'"');
        self.command.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", OsStr::from_bytes(&quoted));
        self
    }

    pub fn bytes(mut self) -> Result<Vec<u8>, Error> {
        let output = self.command.output().map_err(Error::NoGit)?;
        if output.status.success() { Ok(output.stdout) } else { Err(self.failure(&output)) }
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
