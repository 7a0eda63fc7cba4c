use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use super::{Agent, PLAN, eventually};

pub const MINDLE: &str = env!("CARGO_BIN_EXE_mindle");

pub struct Home {
    root: PathBuf,
    _folder: TempDir,
}

/// Killed when it is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn stop(mut self, signal: Signal) -> ExitStatus {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
        self.0.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A panic here, in a test that is already failing, would end the whole run.
        if let Err(error) = self.0.kill().and_then(|()| self.0.wait()) {
            eprintln!("process {} was not stopped: {error}", self.0.id());
        }
    }
}

pub fn sidecar_of(document: &Path) -> PathBuf {
    mindle_sidecar::path_beside(document)
}

impl Home {
    pub fn new() -> Self {
        // The usual temporary folder on macOS is too long for a socket's path.
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let home = Self { root: folder.path().canonicalize().unwrap(), _folder: folder };
        fs::create_dir(home.path("")).unwrap();
        home
    }

    /// A home with `plan.md` open in `mindle serve`.
    pub fn serving() -> (Self, PathBuf, Process) {
        let home = Self::new();
        let plan = home.write("plan.md", PLAN);
        let app = home.serve(&plan);
        (home, plan, app)
    }

    pub fn data(&self) -> PathBuf {
        self.root.join("home")
    }

    pub fn socket(&self) -> PathBuf {
        self.data().join("mcp.sock")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A shell script in the folder `bin`, which [`Home::with_bin`] puts on the path.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let source = self.write(&format!("../bin/{name}.sh"), format!("#!/bin/sh\n{body}\n"));
        let path = self.root.join("bin").join(name);
        // Were it written here, another test's child could inherit it open, and it could not be run.
        assert!(Command::new("install").args([&source, &path]).status().unwrap().success());
        path
    }

    /// With nothing else on the path, so that no real client is run.
    pub fn with_bin(&self, mut command: Command) -> Command {
        command.env("PATH", self.root.join("bin"));
        command
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.path(""));
        command.env("HOME", &self.root).env("MINDLE_HOME", self.data()).env("MINDLE_USER", "reader");
        command
    }

    pub fn mindle(&self) -> Command {
        self.program(MINDLE)
    }

    pub fn helper(&self) -> Command {
        self.program(env!("CARGO_BIN_EXE_mindle-mcp"))
    }

    /// The output of someone else's program, which must succeed.
    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.program(program).args(arguments).output().expect("tests/run installs it");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The output of a subcommand that succeeds.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        let output = self.mindle().args(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    /// The message of a subcommand that fails.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str]) -> String {
        let output = self.mindle().args(arguments).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]), "{arguments:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    pub fn annotate(&self, file: &Path, quote: &str, note: &str) -> String {
        self.run(&["annotate", file.to_str().unwrap(), "--text", quote, "--note", note])
    }

    #[track_caller]
    pub fn notes(&self, file: &Path) -> Value {
        let list = self.run(&["list", file.to_str().unwrap(), "--json", "--status", "all"]);
        serde_json::from_str::<Value>(&list).unwrap()["annotations"].take()
    }

    pub fn serve(&self, path: &Path) -> Process {
        self.start(self.mindle().arg("serve").arg(path))
    }

    /// Returns once the app answers, which it does only with its files open.
    pub fn start(&self, command: &mut Command) -> Process {
        let process = Process(command.stdin(Stdio::null()).spawn().unwrap());
        eventually("the app listens", || UnixStream::connect(self.socket()).is_ok());
        Agent::on_socket(&self.socket()).request("tools/list", serde_json::json!({}));
        process
    }

    /// Serves `path`, and returns the port that HTTP is on.
    pub fn serve_http(&self, path: &Path, port: u16) -> (Process, u16) {
        let mut app =
            self.start(self.mindle().args(["serve", "--http", &port.to_string()]).arg(path).stderr(Stdio::piped()));
        let announcement = BufReader::new(app.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        (app, announcement.trim_end_matches("/mcp").rsplit(':').next().unwrap().parse().unwrap())
    }

    /// An agent under a named connection.
    pub fn launch(&self, name: &str) -> Agent {
        Agent::through(self.mindle().args(["mcp", "launch", name]), "claude-code")
    }

    pub fn agent(&self, name: &str) -> Agent {
        Agent::through(&mut self.helper(), name)
    }

    /// The app under `strace`, which writes the system calls that `calls` names to `trace`.
    #[cfg(target_os = "linux")]
    pub fn traced(&self, calls: &str, trace: &Path) -> Command {
        let mut strace = self.program("strace");
        strace.args(["--daemonize", "--follow-forks", "--seccomp-bpf", "--decode-fds", "--string-limit=0"]);
        strace.args(["--trace", calls, "--output"]).arg(trace).arg(MINDLE);
        strace
    }

    /// Runs a shell script with a small disk of its own at `disk/`, then the app with `arguments`.
    /// Returns the command, and [`Home::inside`] reaches that disk from outside.
    #[cfg(target_os = "linux")]
    pub fn with_own_disk(&self, script: &str, arguments: &[&str]) -> Command {
        fs::create_dir_all(self.path("disk")).unwrap();
        let script = format!("mount -t tmpfs -o size=64k disk disk && {script} && exec \"$0\" \"$@\"");
        let mut command = self.program("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script, MINDLE]).args(arguments);
        command
    }

    #[cfg(target_os = "linux")]
    pub fn inside(&self, app: &Process, name: &str) -> PathBuf {
        format!("/proc/{}/root{}", app.0.id(), self.path(name).display()).into()
    }
}
