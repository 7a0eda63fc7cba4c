//! Waking Codex, which starts a turn for each message that `codex queue` gives it.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::process::Command;
use tokio::task::JoinHandle;

use crate::Caller;
use crate::waking::Sleeper;

/// Where Codex names its conversation, in each call's `_meta`.
pub const THREAD_KEY: &str = "threadId";
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct CodexWaker(Mutex<Option<(String, JoinHandle<()>)>>);

impl CodexWaker {
    /// To be called for each call. After a failure, the next one starts it again.
    pub fn follow(&self, socket: PathBuf, caller: &Caller, thread: &str) {
        let mut running = self.0.lock();
        if running.as_ref().is_some_and(|(known, task)| known == thread && !task.is_finished()) {
            return;
        }
        // Under a name of its own, so that its notes go to another agent if it fails although the helper stays.
        let caller = Caller { instance: Some(uuid::Uuid::new_v4().to_string()), ..caller.clone() };
        let task = tokio::spawn(wake(socket, caller, thread.to_owned()));
        // After `/new`, Codex keeps the helper and lets the old thread go.
        if let Some((_, old)) = running.replace((thread.to_owned(), task)) {
            old.abort();
        }
    }
}

/// When this returns, the agent no longer counts as listening, so the person sees that it is not.
async fn wake(socket: PathBuf, caller: Caller, thread: String) {
    let mut sleeper = Sleeper::new(&socket, caller);
    loop {
        for line in sleeper.lines().await {
            if let Err(cause) = queue(&thread, &line).await {
                eprintln!("mindle-mcp: `codex queue` has failed, so no note will wake this session: {cause}");
                return;
            }
        }
    }
}

async fn queue(thread: &str, line: &str) -> Result<(), String> {
    let mut codex = Command::new("codex");
    codex.args(["queue", "--thread", thread, "--message", line]).stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(PATIENCE, codex.output()).await.map_err(|_| "it did not end.")?;
    let output = output.map_err(|error| format!("{error}. Put codex on the path."))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()) }
}
