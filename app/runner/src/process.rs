//! An agent's program, in a process group of its own, all of which ends with it.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use agent_client_protocol::{ErrorCode, is_incoming_transport_closed};
use mindle_shell::find_program;
use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, ChildStdin, Command};

use crate::failure::Failure;
use crate::profiles::Profile;
use crate::short_lines::ShortLines;

const KEPT_STDERR_BYTES: usize = 4000;
const MAX_QUOTED_BYTES: usize = 200;
/// For it to store its conversation, or for its last words to arrive.
const GRACE: Duration = Duration::from_millis(500);

/// Its input closes when Mindle ends, however that comes about, and it then ends the group that it is given.
const GUARD: &str = "read -r _; kill -s TERM -- -$0; sleep 1; kill -s KILL -- -$0";

pub struct Process {
    child: Child,
    _guard: Option<Child>,
    group: Option<Pid>,
    last_words: Arc<Mutex<Vec<u8>>>,
    has_long_line: Arc<AtomicBool>,
}

impl Process {
    pub fn start(profile: &Profile, project: &Path) -> Result<(Self, ChildStdin, ShortLines), Failure> {
        let name = profile.command.first().map_or("", String::as_str);
        let remedy = format!("Install it, or give its path with `mindle agent add {} -- COMMAND`.", profile.name);
        let program = find_program(name)
            .ok_or_else(|| Failure::CannotStart(format!("There is no program {name:?}. {remedy}")))?;
        let mut command = Command::from(mindle_shell::command(program));
        command.args(&profile.command[1..]).current_dir(project).process_group(0);

        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            command.spawn().map_err(|cause| Failure::CannotStart(format!("{name:?}: {cause}. {remedy}")))?;
        let (Some(input), Some(output), Some(errors)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let last_words = Arc::<Mutex<Vec<u8>>>::default();
        tokio::spawn(keep_end(errors, last_words.clone()));
        let group = child.id().and_then(|id| Pid::from_raw(id as i32));
        let mut guard = Command::new("/bin/sh");
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).kill_on_drop(true);
        let _guard = child.id().and_then(|id| guard.args(["-c", GUARD, &id.to_string()]).spawn().ok());
        let output = ShortLines::new(output);
        Ok((Self { child, _guard, group, last_words, has_long_line: output.is_past_limit.clone() }, input, output))
    }

    /// Returns once it has ended by itself.
    pub async fn crash(&mut self) -> Failure {
        let status = self.child.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string());
        tokio::time::sleep(GRACE / 5).await;
        let words = String::from_utf8_lossy(&self.last_words.lock()).into_owned();
        // A stack trace follows the cause.
        let cause = words.lines().rfind(|line| line.contains("rror:")).or(words.trim().lines().last());
        let cause = cause.unwrap_or_default().trim();
        Failure::Crashed(status, cause[..cause.floor_char_boundary(MAX_QUOTED_BYTES)].to_owned())
    }

    /// A broken pipe says less than the crash that is behind it, if there is one.
    pub async fn explain(&mut self, failure: Failure) -> Failure {
        match &failure {
            _ if self.has_long_line.load(Ordering::Relaxed) => Failure::LongLine,
            Failure::Refused(error)
                if is_incoming_transport_closed(error) || error.code == ErrorCode::INTERNAL_ERROR =>
            {
                tokio::time::timeout(GRACE, self.crash()).await.unwrap_or(failure)
            }
            _ => failure,
        }
    }

    pub async fn end(mut self) {
        self.signal(Signal::TERM);
        if tokio::time::timeout(GRACE, self.child.wait()).await.is_err() {
            self.signal(Signal::KILL);
            self.child.wait().await.ok();
        }
    }

    fn signal(&self, signal: Signal) {
        // It fails only if all of the group has ended.
        self.group.map(|group| kill_process_group(group, signal));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}

async fn keep_end(mut errors: ChildStderr, end: Arc<Mutex<Vec<u8>>>) {
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = errors.read(&mut buffer).await {
        let mut end = end.lock();
        end.extend(&buffer[..count]);
        let excess = end.len().saturating_sub(KEPT_STDERR_BYTES);
        end.drain(..excess);
    }
}
