//! A large change set: opening it, scrolling through it, and following a save.
//!
//! Opening counts from the start of `mindle review` until the X server's pixels hold code. A save counts until the
//! frame that has the new text, with no window.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::corpus::Dice;
use crate::frames::Window;
use crate::lab::Lab;
use crate::process::Process;
use crate::report::{Goal, Samples, row, timed};
use crate::screen::{Screen, TITLE_ROWS};

const FILES: usize = 20_000;
const CHANGED: usize = 500;
const ROUNDS: usize = 5;
/// Below the first file's header, where the window has nothing else.
pub const CODE_ROWS: std::ops::Range<usize> = 150..290;
/// A flick, in points a frame.
const SPEED: f32 = 200.0;

pub fn git(folder: &Path, arguments: &[&str]) -> Result<()> {
    let mut git = Command::new("git");
    git.current_dir(folder).args(["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]);
    ensure!(git.args(arguments).output()?.status.success(), "git {arguments:?} failed");
    Ok(())
}

/// Of 200 lines. With `is_edited`, ten runs of five are others, which git counts as 100.
pub fn source(number: usize, is_edited: bool) -> String {
    let mut dice = Dice(number as u64 + 1);
    let mut text = String::new();
    for line in 0..200 {
        let name = dice.words(2, 3).to_lowercase().replace(|letter: char| !letter.is_ascii_alphabetic(), "_");
        let limit = if is_edited && (10..15).contains(&(line % 20)) { line + 1000 } else { line };
        text += &match line % 20 {
            0 => format!("def {name}(job):\n"),
            _ => format!("    {name} = job.retry(\"{}\", limit={limit})\n", dice.words(1, 2)),
        };
    }
    text
}

pub fn path_of(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("part_{:03}/step_{number:05}.py", number / 100))
}

pub fn repository(lab: &Lab, files: usize, changed: usize) -> Result<PathBuf> {
    let folder = lab.new_folder()?;
    for number in 0..files {
        fs::create_dir_all(path_of(&folder, number).with_file_name(""))?;
        fs::write(path_of(&folder, number), source(number, false))?;
    }
    git(&folder, &["init", "--initial-branch=main"])?;
    git(&folder, &["add", "--all"])?;
    git(&folder, &["commit", "--message=Start"])?;
    for number in (0..files).step_by(files / changed) {
        fs::write(path_of(&folder, number), source(number, true))?;
    }
    Ok(folder)
}

pub fn run(lab: &Lab) -> Result<()> {
    let large = repository(lab, FILES, CHANGED)?;
    opening(lab, &large)?;
    memory(lab, &large)
}

pub fn frames(lab: &Lab) -> Result<()> {
    let large = repository(lab, FILES, CHANGED)?;
    let small = repository(lab, 5, 5)?;
    let mut times = [Vec::new(), Vec::new()];
    times[0] = Window::on_changes(lab, &large)?.scroll_to_end_of_set(SPEED);
    for _ in 0..20 {
        times[1].extend(Window::on_changes(lab, &small)?.scroll_to_end_of_set(SPEED));
    }
    let [of_large, of_small] = times.map(|times| Samples::new([Samples::times(times).at(0.99)], "ms"));
    row("frame p99, scrolling through 500 changed files; through 5", &of_large, Some(&of_small), Goal::Times(1.5));
    row("one of them is saved, until it is shown", &saving(lab, &large)?, None, Goal::Under(100.0));
    row("the same, in a repository of 5 files", &saving(lab, &small)?, None, Goal::Under(100.0));
    Ok(())
}

pub fn review(lab: &Lab, home: &Path, folder: &Path) -> Command {
    let mut command = lab.program("mindle", home);
    command.arg("review").arg(folder).stdout(Stdio::null());
    command
}

/// The app with one short document, and the home that it runs in.
pub fn running_app(lab: &Lab, screen: &Screen) -> Result<(Process, PathBuf)> {
    let home = lab.new_folder()?;
    let document = lab.document("# A title of several words\n", 0)?;
    let (_, app) = screen.launch(lab.program("mindle", &home).arg(document), TITLE_ROWS)?;
    app.settle()?;
    Ok((app, home))
}

fn opening(lab: &Lab, folder: &Path) -> Result<()> {
    let screen = Screen::new(lab)?;
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..=ROUNDS {
        times[0].push(time_of_git(folder)?);
        let (_app, home) = running_app(lab, &screen)?;
        times[1].push(screen.launch(&mut review(lab, &home, folder), CODE_ROWS)?.0);
    }
    let [git, running] = times.map(|times| Samples::times(times.into_iter().skip(1)));
    row(
        "500 changed files of 20,000 are on screen; `git status` and `git diff`",
        &running,
        Some(&git),
        Goal::Times(1.5),
    );
    Ok(())
}

/// Of `git status` and then `git diff`.
pub fn time_of_git(folder: &Path) -> Result<Duration> {
    let (time, result) = timed(|| git(folder, &["status"]).and_then(|()| git(folder, &["diff"])));
    result.map(|()| time)
}

fn memory(lab: &Lab, folder: &Path) -> Result<()> {
    let screen = Screen::new(lab)?;
    let (_, bare) = screen.launch(&mut lab.program("bare-window", &lab.new_folder()?), TITLE_ROWS)?;
    bare.settle()?;
    let baseline = Samples::new([bare.memory()?], "MB");
    drop(bare);
    let (app, home) = running_app(lab, &screen)?;
    let _review = screen.launch(&mut review(lab, &home, folder), CODE_ROWS)?;
    screen.focus()?;
    // Each file takes about six screens.
    screen.xdotool(&["key", "--repeat", &(7 * CHANGED).to_string(), "--delay", "20", "Next"])?;
    app.settle()?;
    let used = Samples::new([app.memory()?], "MB");
    row("memory after paging through them all; a bare window", &used, Some(&baseline), Goal::More(100.0));
    Ok(())
}

fn saving(lab: &Lab, folder: &Path) -> Result<Samples> {
    let mut window = Window::on_changes(lab, folder)?;
    let path = path_of(&folder.canonicalize()?, 0);
    let mut times = Vec::new();
    for round in 0..15 {
        window.run_for(Duration::from_millis(700));
        let text = format!("ROUND = {round}\n{}", source(0, true));
        let start = Instant::now();
        fs::write(&path, &text)?;
        window.run_until_set_shows(&text);
        times.push(start.elapsed());
    }
    Ok(Samples::times(times))
}
