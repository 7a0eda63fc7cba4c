//! What a long branch costs: a round after a rebase, a save beside large untracked files, many files, and many pages.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use mindle_agents::{Decision, Requester};
use mindle_notes::Actor;
use mindle_review::{Ends, Shown, ShownFiles};
use mindle_session::{Request, Session};
use mindle_sidecar::Id;
use serde_json::json;

use crate::client::Client;
use crate::frames::Window;
use crate::lab::{Lab, reader};
use crate::process::Process;
use crate::report::{Goal, Samples, row, timed};
use crate::sets::{git, path_of, repository, source};

const RUNS: usize = 5;
const FILES_IN_ROUND: usize = 500;
const TRUNK_COMMITS: usize = 200;
const MANY: usize = 20_000;

pub fn run(lab: &Lab) -> Result<()> {
    round_after_rebase(lab)?;
    save_beside_untracked(lab)?;
    many_files(lab)?;
    let [few, many] = [200, 2000].map(|files| all_pages(lab, files));
    row("every page of `get_changes`, 2,000 files; 200", &many?, Some(&few?), Goal::Times(12.0));
    Ok(())
}

fn request_changes(session: &Session) -> Result<()> {
    let set = session.snapshot().sets().next().context("The set is open")?.clone();
    let shown =
        Shown::Files(ShownFiles { review: set.review, listing: set.listing.clone(), on_screen: Default::default() });
    let (decision, message) = (Decision::ChangesRequested, String::new());
    session.handle(
        Actor::Window("reader".into()),
        Request::GiveVerdict { document: set.whole.id, reviews: Vec::new(), shown, decision, message },
    )?;
    Ok(())
}

/// The trunk changes the branch's own files, so each of its commits has something to merge.
fn round_after_rebase(lab: &Lab) -> Result<()> {
    let folder = repository(lab, FILES_IN_ROUND, FILES_IN_ROUND)?.canonicalize()?;
    git(&folder, &["checkout", "-b", "first"])?;
    git(&folder, &["commit", "--all", "--message=Work"])?;
    git(&folder, &["checkout", "-b", "later", "main"])?;
    for number in 0..TRUNK_COMMITS {
        fs::write(path_of(&folder, number), source(number, false) + "TRUNK = 1\n")?;
        git(&folder, &["commit", "--all", "--message=Trunk"])?;
    }
    git(&folder, &["checkout", "-b", "second", "first"])?;
    git(&folder, &["rebase", "later"])?;
    let second_round = |number| fs::read_to_string(path_of(&folder, number)).map(|text| format!("ROUND = 2\n{text}"));
    let shown = second_round(0)?;
    for number in 0..FILES_IN_ROUND {
        fs::write(path_of(&folder, number), second_round(number)?)?;
    }
    git(&folder, &["commit", "--all", "--amend", "--message=Work"])?;
    git(&folder, &["checkout", "-b", "work", "main"])?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        git(&folder, &["branch", "--force", "main", "first~"])?;
        git(&folder, &["reset", "--hard", "first"])?;
        let mut window = Window::on_changes(lab, &folder)?;
        request_changes(&window.session)?;
        // Or it would follow the rebase before it is asked.
        window.session.handle(reader(), Request::Close(folder.clone()))?;
        git(&folder, &["branch", "--force", "main", "later"])?;
        git(&folder, &["reset", "--hard", "second"])?;
        settle_index(&folder)?;

        let start = Instant::now();
        let requester = Requester::Person;
        window.session.handle(
            reader(),
            Request::AskForReview {
                id: Id::random(),
                path: folder.clone(),
                ends: Ends::default(),
                requester,
                message: String::new(),
            },
        )?;
        window.run_until_set_shows(&shown);
        times[0].push(start.elapsed());
        window.session.finish();

        let (time, result) =
            timed(|| git(&folder, &["range-diff", "--creation-factor=999", "first~..first", "later..second"]));
        result?;
        times[1].push(time);
    }
    let [ours, theirs] = times.map(Samples::times);
    row(
        "a later round of 500 files is on screen, after a rebase over 200 commits; `git range-diff`",
        &ours,
        Some(&theirs),
        Goal::Times(1.0),
    );
    Ok(())
}

/// git reads every file again that is as young as its index.
fn settle_index(folder: &Path) -> Result<()> {
    std::thread::sleep(Duration::from_millis(1100));
    git(folder, &["status"])
}

fn bytes_written() -> Result<f64> {
    let counts = fs::read_to_string("/proc/self/io")?;
    Ok(counts.lines().find_map(|line| line.strip_prefix("wchar: ")).context("It has a count")?.parse()?)
}

fn save_beside_untracked(lab: &Lab) -> Result<()> {
    let saves = |megabytes: usize| -> Result<(Samples, f64)> {
        let folder = repository(lab, 5, 5)?.canonicalize()?;
        for number in 0..megabytes {
            fs::write(folder.join(format!("z_{number}.bin")), [number as u8, 0].repeat(1 << 19))?;
        }
        std::thread::sleep(Duration::from_secs(3));
        let mut window = Window::on_changes(lab, &folder)?;
        window.run_for(Duration::from_secs(1));
        let before = bytes_written()?;
        let mut times = Vec::new();
        for round in 0..RUNS {
            let text = format!("ROUND = {round}\n{}", source(0, true));
            let start = Instant::now();
            fs::write(path_of(&folder, 0), &text)?;
            window.run_until_set_shows(&text);
            times.push(start.elapsed());
            // The whole set is listed again once it has been quiet.
            window.run_for(Duration::from_millis(1500));
        }
        window.session.finish();
        Ok((Samples::times(times), (bytes_written()? - before) / 1e6 / RUNS as f64))
    };
    let ((with_none, _), (with_much, written)) = (saves(0)?, saves(80)?);
    row(
        "one small save until it is shown, with 80 MB untracked; with none",
        &with_much,
        Some(&with_none),
        Goal::Times(1.2),
    );
    row("written for each such save, by Mindle and git", &Samples::new([written], "MB"), None, Goal::Under(1.0));
    Ok(())
}

/// Each has one line changed.
fn with_small_files(lab: &Lab, files: usize) -> Result<PathBuf> {
    let folder = lab.new_folder()?.canonicalize()?;
    let write_all = |limit: usize| {
        (0..files).try_for_each(|number| {
            fs::create_dir_all(path_of(&folder, number).with_file_name(""))?;
            fs::write(
                path_of(&folder, number),
                format!("def step_{number}(job):\n    return job.retry(limit={limit})\n"),
            )
        })
    };
    write_all(1)?;
    for step in [&["init", "--initial-branch=main"][..], &["add", "--all"], &["commit", "--message=Start"]] {
        git(&folder, step)?;
    }
    write_all(20)?;
    Ok(folder)
}

fn many_files(lab: &Lab) -> Result<()> {
    let folder = with_small_files(lab, MANY)?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..3 {
        let start = Instant::now();
        let mut window = Window::after(lab, Request::OpenChanges(folder.clone()))?;
        window.run_until_set_lists(MANY);
        times[0].push(start.elapsed());
        window.session.finish();
        let (time, result) = timed(|| git(&folder, &["status"]).and_then(|()| git(&folder, &["diff", "--stat"])));
        result?;
        times[1].push(time);
    }
    let [ours, theirs] = times.map(Samples::times);
    row("20,000 changed files are listed; `git status` and `git diff --stat`", &ours, Some(&theirs), Goal::Times(1.5));
    Ok(())
}

fn all_pages(lab: &Lab, files: usize) -> Result<Samples> {
    let (folder, home) = (with_small_files(lab, files)?, lab.new_folder()?);
    let app = Process::start(lab.program("mindle", &home).arg("serve").arg(&folder))?;
    app.settle()?;
    let (mut client, _helper) = Client::through(&mut lab.program("mindle-mcp", &home))?;
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        let mut page = client.call("get_changes", json!({"path": folder}))?;
        while let Some(cursor) = page.get("next_cursor").cloned() {
            page = client.call("get_changes", json!({"path": folder, "cursor": cursor}))?;
        }
        times.push(start.elapsed());
    }
    Ok(Samples::times(times))
}
