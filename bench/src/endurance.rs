//! The real window with a real helper, over time.
//!
//! Every frame is drawn by the main thread, so an idle thread that never runs draws none. A round's cost is the
//! server's CPU time, as the mean of 50 rounds on 200 KB in which no change is accepted.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::client::Client;
use crate::corpus::generated;
use crate::lab::Lab;
use crate::process::Process;
use crate::report::{Goal, Samples, row};
use crate::screen::{Screen, TITLE_ROWS};

/// What an allocator may hold on to without anything having leaked.
const SLACK_MB: f64 = 10.0;

struct Desk {
    agent: Client,
    _helper: Process,
    app: Process,
    screen: Screen,
    path: PathBuf,
    text: String,
}

impl Desk {
    fn new(lab: &Lab) -> Result<Self> {
        let screen = Screen::new(lab)?;
        let home = lab.new_folder()?;
        let text = generated(200 << 10);
        let path = lab.document(&text, 20)?;
        let (_, app) = screen.launch(lab.program("mindle", &home).arg(&path), TITLE_ROWS)?;
        let (mut agent, _helper) = Client::through(lab.program("mindle-mcp", &home).args(["--max-wait", "600"]))?;
        screen.focus()?;
        while !agent.wait(1)?.is_empty() {}
        Ok(Self { agent, _helper, app, screen, path, text })
    }

    /// Compares the app after a first fifth of `count` with the app after `count` more.
    fn stays_flat(
        &mut self,
        what: &str,
        count: usize,
        mut step: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let mut after = |steps: std::ops::Range<usize>| -> Result<_> {
            steps.into_iter().try_for_each(|number| step(self, number))?;
            self.app.settle()?;
            Ok([Samples::new([self.app.memory()?], "MB"), Samples::new([self.app.descriptors()?], "open")])
        };
        let warm = after(0..count / 5)?;
        let later = after(count / 5..count / 5 + count)?;
        row(&format!("memory after {what}; before"), &later[0], Some(&warm[0]), Goal::More(SLACK_MB));
        row("descriptors, the same", &later[1], Some(&warm[1]), Goal::More(0.0));
        Ok(())
    }

    fn open_files(&mut self) -> Result<usize> {
        Ok(self.agent.call("list_open_files", json!({}))?["files"].as_array().map_or(0, Vec::len))
    }
}

pub fn return_to_wake(lab: &Lab) -> Result<()> {
    let Desk { agent, screen, app, .. } = &mut Desk::new(lab)?;
    let round = |_| {
        screen.xdotool(&["key", "Escape", "Escape", "ctrl+shift+n", "type", "Why?"])?;
        agent.send("tools/call", json!({"name": "wait_for_annotation_event", "arguments": {}}))?;
        app.settle()?;
        std::thread::scope(|scope| {
            let start = Instant::now();
            scope.spawn(|| screen.xdotool(&["key", "Return"]));
            ensure!(agent.answer()?["structuredContent"]["events"][0]["type"] == "created", "No note came.");
            Ok(start.elapsed())
        })
    };
    let times = Samples::times((0..15).map(round).collect::<Result<Vec<_>>>()?);
    row("from starting `xdotool key Return` to the agent, through the helper", &times, None, Goal::Under(50.0));
    Ok(())
}

pub fn idle(lab: &Lab) -> Result<()> {
    let desk = &mut Desk::new(lab)?;
    desk.agent
        .send("tools/call", json!({"name": "wait_for_annotation_event", "arguments": {"timeout_seconds": 600}}))?;
    rest(&desk.app, "with an agent waiting")
}

pub fn rest(app: &Process, how: &str) -> Result<()> {
    let minute = Duration::from_secs(60);
    std::thread::sleep(minute / 12);
    let runs = app.main_thread_runs()?;
    let used = app.processor_time()?;
    std::thread::sleep(minute);
    let share = 100.0 * (app.processor_time()? - used).div_duration_f64(minute);
    let runs = Samples::new([app.main_thread_runs()? - runs], "times");
    row(&format!("idle for a minute {how}: the window's thread runs"), &runs, None, Goal::Under(0.0));
    row("the same: share of a core", &Samples::new([share], "%"), None, Goal::Under(0.1));
    Ok(())
}

/// With no window, whose frames would drown what grows.
pub fn rounds(lab: &Lab) -> Result<()> {
    let home = lab.new_folder()?;
    let mut text = generated(200 << 10);
    let path = lab.document(&text, 0)?;
    let original = text.clone();
    let lines = original.lines().filter(|line| line.ends_with('.')).flat_map(|line| line.split(". "));
    let quotes = lines
        .filter_map(|sentence| sentence.get(2..26))
        .map(str::trim)
        .filter(|quote| text.matches(quote).count() == 1);
    let quotes: Vec<_> = quotes.take(800).collect();
    ensure!(quotes.len() == 800, "The document has too few passages.");
    let app = Process::start(lab.program("mindle", &home).arg("serve").arg(&path))?;
    app.settle()?;
    let (mut agent, _helper) = Client::through(&mut lab.program("mindle-mcp", &home))?;
    let mut costs = Vec::new();
    for quotes in quotes.chunks(50) {
        let before = app.processor_time()?;
        for quote in quotes {
            let mut annotate = lab.program("mindle", &home);
            let output =
                annotate.arg("annotate").arg(&path).args(["--note=Why?", &format!("--text={quote}")]).output()?;
            let id = String::from_utf8(output.stdout)?.trim().to_owned();
            agent.call("comment_on_annotation", json!({"path": path, "id": id, "text": "I will look."}))?;
            text = text.replacen(quote, &format!("{quote} indeed"), 1);
            fs::write(&path, &text)?;
            agent.call("clear_annotation", json!({"path": path, "id": id, "summary": "Done."}))?;
        }
        costs.push(Samples::times([(app.processor_time()? - before) / 50]));
    }
    let what = "CPU for a note, a reply, an edit and a clear, after 750 such rounds; in the first 50";
    row(what, &costs[15], Some(&costs[0]), Goal::Times(2.0));
    Ok(())
}

pub fn run(lab: &Lab) -> Result<()> {
    let desk = &mut Desk::new(lab)?;
    desk.stays_flat("1,000 reloads", 1000, |desk, number| {
        fs::write(&desk.path, desk.text.replacen("\n\n", &format!("\n\nVersion {number}.\n\n"), 1))?;
        desk.open_files().map(drop)
    })?;
    desk.stays_flat("10,000 tool calls", 10_000, |desk, number| {
        let notes = desk.agent.call("get_annotations", json!({"path": desk.path}))?;
        let reaction = json!({"path": desk.path, "id": notes["annotations"][0]["id"], "kind": "+1"});
        (number % 10 == 0).then(|| desk.agent.call("react_to_annotation", reaction)).transpose().map(drop)
    })?;
    desk.stays_flat("opening and closing 200 tabs", 200, |desk, _| {
        desk.agent.call("open_file", json!({"path": lab.document(&desk.text, 5)?}))?;
        std::thread::sleep(Duration::from_millis(100));
        desk.screen.xdotool(&["key", "ctrl+w"])?;
        let start = Instant::now();
        while desk.open_files()? != 1 {
            ensure!(start.elapsed() < Duration::from_secs(20), "A tab did not close.");
        }
        Ok(())
    })
}
