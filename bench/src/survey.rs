//! What it costs to find the moves, groups and ties of real commits, and to compare texts that are hard to compare.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use mindle_session::Request;

use crate::corpus::Dice;
use crate::frames::Window;
use crate::lab::{Lab, PROJECT};
use crate::report::{Goal, Samples, row};
use crate::sets::git;

/// Two of this project's releases.
const COMMITS: [&str; 2] = ["4ce6d9d", "4fb4aa2"];
const FILES: usize = 500;
const NOTES: usize = 20;
const RUNS: usize = 5;

pub fn run(lab: &Lab) -> Result<()> {
    let folder = between_releases(lab, FILES)?;
    add_notes(lab, &folder)?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        let mut window = Window::after(lab, Request::OpenChanges(folder.clone()))?;
        window.run_until(|session, _| session.snapshot().sets().any(|set| !set.rows.is_empty()));
        let listed = Instant::now();
        times[1].push(window.run_until(|session, _| session.snapshot().sets().all(|set| !set.is_being_surveyed)));
        times[0].push(listed.elapsed());
        window.session.finish();
    }
    let [survey, frame] = times.map(Samples::times);
    row("moves, groups and ties of 500 real files with 20 notes, after the list", &survey, None, Goal::Under(1000.0));
    row("the longest frame meanwhile", &frame, None, Goal::Under(16.0));
    for name in ["rows.md", "rows.py"] {
        let what = format!("the longest frame while 600 KB of repeated lines are compared, {name}");
        row(&what, &repeated_lines(lab, name)?, None, Goal::Under(16.0));
    }
    Ok(())
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// The earlier release, with so many files as the later has them.
pub fn between_releases(lab: &Lab, files: usize) -> Result<PathBuf> {
    let folder = lab.new_folder()?.canonicalize()?;
    git(&folder, &["clone", "--shared", "--no-checkout", PROJECT, "."])?;
    git(&folder, &["checkout", "-B", "main", COMMITS[0]])?;
    git(&folder, &["remote", "remove", "origin"])?;
    let names = differing_in(&folder)?;
    let names: Vec<_> = names.into_iter().step_by(FILES / files).take(files).collect();
    git(
        &folder,
        &[&["restore", "--source", COMMITS[1], "--"], &Vec::from_iter(names.iter().map(String::as_str))[..]].concat(),
    )?;
    Ok(folder)
}

fn differing_in(folder: &Path) -> Result<Vec<String>> {
    let differing = ["diff", "--name-only", "--no-renames", COMMITS[0], COMMITS[1], "--", "*.rs", "*.md"];
    let names = output_of(Command::new("git").current_dir(folder).args(differing))?;
    Ok(names.lines().take(FILES).map(str::to_owned).collect())
}

fn add_notes(lab: &Lab, folder: &Path) -> Result<()> {
    let home = lab.new_folder()?;
    let paths = differing_in(folder)?.into_iter().map(|name| folder.join(name)).filter(|path| path.exists());
    paths.step_by(FILES / NOTES / 2).take(NOTES).try_for_each(|path| add_resolved_note(lab, &home, &path))
}

fn add_resolved_note(lab: &Lab, home: &Path, path: &Path) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let is_one_of_a_kind = |line: &&str| line.len() > 20 && text.matches(line).count() == 1;
    let Some(quote) = text.lines().map(str::trim).rfind(is_one_of_a_kind) else { return Ok(()) };
    let note = [&format!("--text={quote}"), "--note=Mend this"];
    let id = output_of(lab.program("mindle", home).arg("annotate").arg(path).args(note))?;
    output_of(lab.program("mindle", home).arg("resolve").arg(path).arg(id.trim())).map(drop)
}

/// Each save has the same few lines in another order.
fn repeated_lines(lab: &Lab, name: &str) -> Result<Samples> {
    let text_of = |seed: usize| {
        let mut dice = Dice(seed as u64);
        (0..60_000).map(|_| format!("- row = {}\n", dice.below(4))).collect::<String>()
    };
    let path = lab.new_folder()?.canonicalize()?.join(name);
    fs::write(&path, text_of(0))?;
    let mut window = Window::open(lab, &path)?;
    let mut times = Vec::new();
    for seed in 1..=RUNS {
        let text = text_of(seed);
        fs::write(&path, &text)?;
        let until_shown = window.run_until(|_, window| window.shows(&text));
        let start = Instant::now();
        times.push(until_shown.max(window.run_until(|_, _| start.elapsed() > Duration::from_millis(500))));
    }
    window.session.finish();
    Ok(Samples::times(times))
}
