//! A project of 50,000 files, 2,000 of them with notes: finding things in it, its inbox, and resting with it open.
//!
//! The keys are the first ten letters of one name, and `fzf` has to start and read the names for each. A note counts
//! from the write of its sidecar until the frame that has it, with no window.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use mindle_finder::{Files, Phrase};
use mindle_sidecar::path_beside;

use crate::corpus::Dice;
use crate::frames::Window;
use crate::lab::{Lab, sidecar};
use crate::report::{Goal, Samples, row, timed};
use crate::screen::{Screen, TITLE_ROWS};

const FILES: usize = 50_000;
const WITH_NOTES: usize = 2_000;
const WITH_PHRASE: usize = 200;
const ROUNDS: usize = 7;
const PHRASE: &str = "lease ends at noon";
/// Near the foot of the window, where only a full inbox has text.
const INBOX_ROWS: std::ops::Range<usize> = 620..780;

fn name_of(number: usize) -> String {
    let dice = &mut Dice(number as u64 + 1);
    let stem = dice.words(2, 3).to_lowercase().replace(|letter: char| !letter.is_ascii_alphabetic(), "_");
    format!("area_{:02}/part_{:02}/{stem}_{number}.md", number / 2500, number / 100 % 25)
}

fn text_of(number: usize) -> String {
    let dice = &mut Dice(number as u64 + 1);
    let mut text = format!("# {}\n\n", dice.words(2, 5));
    for _ in 0..6 {
        text += &format!("{}.\n\n", dice.words(30, 60));
    }
    if number % (FILES / WITH_PHRASE) == 7 {
        text += &format!("The {PHRASE}.\n");
    }
    text
}

fn project(lab: &Lab) -> Result<PathBuf> {
    let folder = lab.new_folder()?.canonicalize()?;
    fs::write(folder.join("README.md"), "# A title of several words\n")?;
    for number in 0..FILES {
        let path = folder.join(name_of(number));
        let text = text_of(number);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(&path, &text)?;
        if number % (FILES / WITH_NOTES) == 0 {
            fs::write(path_beside(&path), sidecar(&text, 2)?.to_bytes())?;
        }
    }
    Ok(folder)
}

pub fn run(lab: &Lab) -> Result<()> {
    let folder = project(lab)?;
    phrase(&folder)?;
    names(lab, &folder)?;
    inbox_from_launch(lab, &folder)?;
    arrival(lab, &folder)?;
    resting(lab, &folder)
}

fn phrase(folder: &Path) -> Result<()> {
    let mut whole = Vec::new();
    let mut first = Vec::new();
    let mut ripgrep = Vec::new();
    for _ in 0..ROUNDS {
        let (time, output) = timed(|| Command::new("rg").args(["-i", "-n", PHRASE]).arg(folder).output());
        ensure!(output.context("rg")?.stdout.split(|&byte| byte == b'\n').count() == WITH_PHRASE + 1);
        ripgrep.push(time);

        let (listing, files) = timed(|| Files::under(&[folder.to_owned()]));
        let start = Instant::now();
        let first_at = OnceLock::new();
        let count = AtomicUsize::new(0);
        Phrase::new(PHRASE).context("no phrase")?.search(&files, &AtomicBool::new(false), |hits| {
            first_at.get_or_init(|| start.elapsed());
            count.fetch_add(hits.len(), Ordering::Relaxed);
        });
        whole.push(listing + start.elapsed());
        first.extend(first_at.get());
        ensure!(count.into_inner() == WITH_PHRASE, "Not all matches were found.");
    }
    let what = "all matches of a phrase in 50,000 files, with listing them; `rg`";
    row(what, &Samples::times(whole), Some(&Samples::times(ripgrep)), Goal::Times(1.5));
    row("the first match, with the files listed since ⌘K", &Samples::times(first), None, Goal::Under(50.0));
    Ok(())
}

fn names(lab: &Lab, folder: &Path) -> Result<()> {
    let files = Files::under(&[folder.to_owned()]);
    let list = lab.new_folder()?.join("names");
    fs::write(&list, Vec::from_iter((0..FILES).map(name_of)).join("\n"))?;
    let wanted = name_of(FILES / 2);
    let typed = wanted.rsplit('/').next().unwrap_or_default();
    let mut ours = Vec::new();
    let mut fzf = Vec::new();
    for query in (1..=10).map(|length| &typed[..length]) {
        let (time, found) = timed(|| files.named(query, 30));
        ensure!(!found.is_empty(), "No name matched.");
        ours.push(time);
        let mut command = Command::new("fzf");
        command.args(["--filter", query]).stdin(fs::File::open(&list)?).stdout(Stdio::null());
        let (time, status) = timed(|| command.status());
        ensure!(status.context("fzf")?.success(), "fzf failed.");
        fzf.push(time);
    }
    let ours = Samples::times(ours);
    row("a key in the file finder, 50,000 names; `fzf --filter`", &ours, Some(&Samples::times(fzf)), Goal::Times(1.0));
    row("the slowest of those keys", &Samples::new([ours.at(1.0)], "ms"), None, Goal::Under(16.0));
    Ok(())
}

fn inbox_from_launch(lab: &Lab, folder: &Path) -> Result<()> {
    let screen = Screen::new(lab)?;
    let home = lab.new_folder()?;
    let (_, mut app) = screen.launch(lab.program("mindle", &home).arg(folder), TITLE_ROWS)?;
    screen.focus()?;
    screen.xdotool(&["key", "ctrl+shift+x"])?;
    app.settle()?;
    // The item that it has opened would have text there too.
    screen.xdotool(&["key", "ctrl+w"])?;
    app.settle()?;
    screen.quit()?;
    app.0.wait()?;
    let mut inbox = Vec::new();
    let mut small = Vec::new();
    for _ in 0..ROUNDS {
        inbox.push(screen.launch(&mut lab.program("mindle", &home), INBOX_ROWS)?.0);
        let mut command = lab.program("mindle", &lab.new_folder()?);
        small.push(screen.launch(command.arg(folder.join("README.md")), TITLE_ROWS)?.0);
    }
    let what = "from launch to the inbox, 2,000 of those files with notes; to one small file";
    row(what, &Samples::times(inbox), Some(&Samples::times(small)), Goal::Times(2.0));
    Ok(())
}

fn arrival(lab: &Lab, folder: &Path) -> Result<()> {
    let mut window = Window::open(lab, folder)?;
    window.run_until_waiting(2 * WITH_NOTES);
    let mut times = Vec::new();
    for round in 1..=15 {
        window.run_for(Duration::from_millis(500));
        let number = round * 3001;
        let notes = sidecar(&text_of(number), 1)?.to_bytes();
        let start = Instant::now();
        fs::write(path_beside(&folder.join(name_of(number))), notes)?;
        window.run_until_waiting(2 * WITH_NOTES + round);
        times.push(start.elapsed());
    }
    row("a note arrives in a closed file, until it is counted", &Samples::times(times), None, Goal::Under(100.0));
    Ok(())
}

fn resting(lab: &Lab, folder: &Path) -> Result<()> {
    let screen = Screen::new(lab)?;
    let launch = |path: &Path| -> Result<_> {
        let (_, app) = screen.launch(lab.program("mindle", &lab.new_folder()?).arg(path), TITLE_ROWS)?;
        app.settle()?;
        Ok(app)
    };
    let without = Samples::new([launch(&folder.join("README.md"))?.memory()?], "MB");
    let app = launch(folder)?;
    crate::endurance::rest(&app, "with that folder open")?;
    row("memory, the same; with no folder", &Samples::new([app.memory()?], "MB"), Some(&without), Goal::More(40.0));
    Ok(())
}
