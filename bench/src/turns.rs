//! What an agent waits for in Mindle's hooks, and what its turns take on disk.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mindle_session::Session;
use serde_json::{Value, json};

use crate::lab::{Lab, MB, open};
use crate::report::{Goal, Samples, row, timed};
use crate::sets::{git, path_of, repository, source};

const FILES: usize = 20_000;
const TURNS: usize = 200;
/// So many are uncommitted at most.
const TURNS_BETWEEN_COMMITS: usize = 20;

struct Client<'a> {
    lab: &'a Lab,
    home: PathBuf,
    project: &'a Path,
}

impl Client<'_> {
    fn hook(&self, event: &str, mut payload: Value) -> Result<Duration> {
        (payload["hook_event_name"], payload["session_id"], payload["cwd"]) =
            (event.into(), "one".into(), json!(self.project));
        let (time, status) = timed(|| {
            let mut hook =
                self.lab.program("mindle", &self.home).args(["hook", "claude-code"]).stdin(Stdio::piped()).spawn()?;
            hook.stdin.take().context("It is piped")?.write_all(payload.to_string().as_bytes())?;
            anyhow::Ok(hook.wait()?)
        });
        status.map(|_| time)
    }

    fn ran(&self, command: &str) -> Result<Duration> {
        let response = json!({"stdout": "12 passed in 0.31s", "stderr": ""});
        self.hook(
            "PostToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response}),
        )
    }
}

pub fn run(lab: &Lab) -> Result<()> {
    let project = repository(lab, FILES, 1)?.canonicalize()?;
    // git reads every file that is as young as its index.
    std::thread::sleep(Duration::from_secs(2));
    git(&project, &["status"])?;
    let client = Client { lab, home: lab.new_folder()?, project: &project };
    let prompt = json!({"prompt": "Make the next step shorter."});
    let unrecorded = (0..50).map(|_| client.hook("UserPromptSubmit", prompt.clone())).collect::<Result<Vec<_>>>()?;
    let session = Session::new(client.home.clone());
    open(&session, &project)?;
    session.finish();

    let mut times: [Vec<_>; 5] = Default::default();
    for turn in 0..TURNS {
        let started = client.hook("UserPromptSubmit", prompt.clone())?;
        for number in [turn * 97 + 1, turn * 97 + 2] {
            fs::write(path_of(&project, number), source(number, true))?;
        }
        let all = [started, client.ran("ls -l src")?, client.ran("pytest | tail")?, client.hook("Stop", json!({}))?];
        let status = timed(|| Command::new("git").arg("-C").arg(&project).args(["status", "--porcelain"]).output());
        for (samples, time) in times.iter_mut().zip(all.into_iter().chain([status.1.map(|_| status.0)?])) {
            samples.push(time);
        }
        if (turn + 1) % TURNS_BETWEEN_COMMITS == 0 {
            git(&project, &["commit", "--all", "--message=Work"])?;
        }
    }
    let listed = lab.program("mindle", &client.home).args(["turns", "--json"]).arg(&project).output()?;
    let listed: Value = serde_json::from_slice(&listed.stdout)?;
    let has_its_files = |turn: &&Value| turn["files"].as_array().is_some_and(|files| files.len() == 2);
    ensure!(
        listed["turns"].as_array().into_iter().flatten().filter(has_its_files).count() == TURNS,
        "Some turns were not recorded"
    );

    let [start, other, test, stop, status] = times.map(Samples::times);
    for (name, samples) in [("a prompt", start), ("a test run", test), ("a stop", stop)] {
        row(&format!("the hook for {name}, 20,000 files; `git status`"), &samples, Some(&status), Goal::Times(1.5));
    }
    row("the hook for a command that is no test", &other, None, Goal::Under(10.0));
    row("the hook in a project that is not recorded", &Samples::times(unrecorded), None, Goal::Under(10.0));
    let used = Command::new("du").arg("-sk").arg(client.home.join("turns")).output()?.stdout;
    let kilobytes: f64 = String::from_utf8(used)?.split_whitespace().next().unwrap_or_default().parse()?;
    row("200 turns on disk", &Samples::new([kilobytes * 1024.0 / MB as f64], "MB"), None, Goal::Under(20.0));
    Ok(())
}
