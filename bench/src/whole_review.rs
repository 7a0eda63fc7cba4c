//! A review of real changes from launch to verdict: its first view, its longest frame, and the memory that it leaves.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use egui::{Event, Key, Modifiers};

use crate::frames::Window;
use crate::lab::Lab;
use crate::report::{Goal, Samples, row};
use crate::screen::{Screen, TITLE_ROWS};
use crate::sets::{CODE_ROWS, git, review, running_app, time_of_git};
use crate::survey::between_releases;

const LAUNCHES: usize = 9;
const REVIEWS: usize = 3;
const NOTES: usize = 10;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

enum Step {
    /// With xdotool's name for it.
    Press(Modifiers, Key, &'static str),
    Type(&'static str),
}

/// `MINDLE_BENCH_FOLDERS` names other working trees with uncommitted changes, as `PATH` does. They are copied first.
pub fn run(lab: &Lab) -> Result<()> {
    let Some(named) = std::env::var_os("MINDLE_BENCH_FOLDERS") else {
        return [30, 500].into_iter().try_for_each(|files| measure(lab, &between_releases(lab, files)?));
    };
    std::env::split_paths(&named).try_for_each(|folder| measure(lab, &copy_of(lab, &folder)?))
}

fn copy_of(lab: &Lab, folder: &Path) -> Result<PathBuf> {
    let copy = lab.new_folder()?.canonicalize()?;
    ensure!(std::process::Command::new("cp").arg("-a").arg(folder.join(".")).arg(&copy).status()?.success());
    Ok(copy)
}

fn measure(lab: &Lab, folder: &Path) -> Result<()> {
    // git reads every file that is as young as its index.
    std::thread::sleep(Duration::from_secs(2));
    git(folder, &["status"])?;
    let listed = |window: Window| window.session.snapshot().sets().map(|set| set.rows.len()).sum::<usize>();
    let files = listed(Window::on_changes(lab, folder)?);
    let screen = Screen::new(lab)?;
    let (mut times, mut bare_memory) = ([const { Vec::new() }; 2], 0.0);
    for _ in 0..=LAUNCHES {
        let (time, bare) = screen.launch(&mut lab.program("bare-window", &lab.new_folder()?), TITLE_ROWS)?;
        bare.settle()?;
        bare_memory = bare.memory()?;
        drop(bare);
        times[0].push(time + time_of_git(folder)?);
        // The app that it starts is in a process group of its own.
        let (time, _review) = screen.launch(&mut review(lab, &lab.new_folder()?, folder), CODE_ROWS)?;
        times[1].push(time);
        screen.quit()?;
        std::thread::sleep(Duration::from_secs(1));
    }
    let [baseline, shown] = times.map(|times| Samples::times(times.into_iter().skip(1)));
    let what =
        format!("{files} changed real files are on screen, from launch; a bare window, `git status` and `git diff`");
    row(&what, &shown, Some(&baseline), Goal::Times(1.35));

    let frames = (0..REVIEWS).map(|_| longest_frame(lab, folder, files)).collect::<Result<Vec<_>>>()?;
    row("the longest frame of a whole review of them", &Samples::times(frames), None, Goal::Under(16.0));
    let [used, bare] = [memory(lab, &screen, folder, files)?, bare_memory].map(|used| Samples::new([used], "MB"));
    row("memory after it; a bare window", &used, Some(&bare), Goal::More(75.0));
    Ok(())
}

/// Finds a word and writes notes on it, and then unfolds, pages through and marks each file. It ends with a verdict.
fn steps(files: usize) -> Vec<Step> {
    use Step::*;
    let plain = |key, name| Press(Modifiers::NONE, key, name);
    let mut steps = vec![Press(Modifiers::COMMAND, Key::F, "ctrl+f"), Type("the"), plain(Key::Escape, "Escape")];
    for _ in 0..NOTES {
        steps.extend([Press(Modifiers::COMMAND, Key::G, "ctrl+g"), Press(SHIFTED, Key::N, "ctrl+shift+n")]);
        steps.extend([Type("Is this right?"), plain(Key::Enter, "Return"), plain(Key::Escape, "Escape")]);
    }
    steps.push(plain(Key::Home, "Home"));
    for _ in 0..files {
        steps.extend([
            Type("j"),
            Press(Modifiers::COMMAND, Key::Semicolon, "ctrl+semicolon"),
            plain(Key::PageDown, "Next"),
            Type("v"),
        ]);
    }
    steps.push(Press(SHIFTED, Key::R, "ctrl+shift+r"));
    steps
}

fn longest_frame(lab: &Lab, folder: &Path, files: usize) -> Result<Duration> {
    remove_sidecars(folder)?;
    let mut window = Window::on_changes(lab, folder)?;
    let mut longest = Duration::ZERO;
    for step in steps(files) {
        let time = match step {
            Step::Press(modifiers, key, _) => window.press(modifiers, key),
            Step::Type(text) => text.chars().map(|letter| window.frame(typed(letter))).max().unwrap_or_default(),
        };
        longest = (0..3).map(|_| window.frame(Vec::new())).fold(longest.max(time), Duration::max);
    }
    let start = std::time::Instant::now();
    let is_judged = |session: &mindle_session::Session| session.snapshot().sets().all(|set| !set.rounds.is_empty());
    longest = longest.max(window.run_until(|session, _| is_judged(session) || start.elapsed().as_secs() > 20));
    ensure!(is_judged(&window.session), "The review came to no verdict.");
    window.session.finish();
    Ok(longest)
}

fn typed(letter: char) -> Vec<Event> {
    let event =
        |key, pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    let key = Key::from_name(&letter.to_string());
    let [down, up] = [true, false].map(|pressed| key.map(|key| event(key, pressed)));
    [down, Some(Event::Text(letter.into())), up].into_iter().flatten().collect()
}

fn memory(lab: &Lab, screen: &Screen, folder: &Path, files: usize) -> Result<f64> {
    remove_sidecars(folder)?;
    let (app, home) = running_app(lab, screen)?;
    let (_, mut review) = screen.launch(&mut review(lab, &home, folder), CODE_ROWS)?;
    screen.focus()?;
    app.settle()?;
    for step in steps(files) {
        match step {
            Step::Press(.., name) => screen.xdotool(&["key", name])?,
            Step::Type(text) => screen.xdotool(&["type", text])?,
        }
    }
    app.settle()?;
    // Freed memory is given back once the window has been still for two seconds.
    std::thread::sleep(Duration::from_secs(3));
    ensure!(review.0.try_wait()?.is_some(), "The review came to no verdict.");
    app.memory()
}

/// Notes on Markdown are beside it, and would be there for the next run.
fn remove_sidecars(folder: &Path) -> Result<()> {
    let found =
        crate::survey::output_of(std::process::Command::new("find").arg(folder).args(["-name", ".*.mindle.json"]))?;
    Ok(found.lines().try_for_each(fs::remove_file)?)
}
