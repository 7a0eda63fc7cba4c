//! Judging a branch in a large repository of real code: its facts, a name's definition, and the colours of a long file.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use mindle_session::Request;

use crate::corpus::folders_of_dependencies;
use crate::frames::Window;
use crate::lab::{Lab, PROJECT};
use crate::report::{Goal, Samples, row, timed};
use crate::sets::git;
use crate::survey::{between_releases, output_of};

const OTHER_FILES: usize = 5_000;
const RUNS: usize = 7;
/// Functions and types of the changed files.
const NAMES: [&str; 7] = ["Annotation", "Session", "FileView", "locate", "Theme", "path_beside", "DocumentId"];

/// Five hundred changed files of this project, beside the committed sources of its dependencies, which are returned too.
fn repository(lab: &Lab) -> Result<(PathBuf, Vec<PathBuf>)> {
    let (folder, mut copies) = (between_releases(lab, 500)?, Vec::new());
    for package in folders_of_dependencies(Path::new(PROJECT))? {
        let found = output_of(Command::new("find").arg(&package).args(["-name", "*.rs"]))?;
        // A few packages are thousands of generated bindings.
        for path in BTreeSet::from_iter(found.lines().map(Path::new)).into_iter().take(100) {
            let copy = folder.join("others").join(path.strip_prefix(package.with_file_name(""))?);
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::copy(path, &copy)?;
            copies.push(copy);
        }
        if copies.len() >= OTHER_FILES {
            break;
        }
    }
    ensure!(copies.len() >= OTHER_FILES, "The dependencies have too few files. Run `cargo fetch`.");
    git(&folder, &["add", "--force", "others"])?;
    git(&folder, &["commit", "--message=Add others"])?;
    Ok((folder, copies))
}

pub fn run(lab: &Lab) -> Result<()> {
    let (folder, others) = repository(lab)?;
    colors(lab, &others)?;
    let mut times = [const { Vec::new() }; 4];
    for name in NAMES {
        let mut window = Window::after(lab, Request::OpenChanges(folder.clone()))?;
        window.run_until(|session, _| session.snapshot().sets().any(|set| !set.rows.is_empty()));
        let until_facts =
            || window.run_until(|session, _| session.snapshot().sets().all(|set| set.overview.order.is_some()));
        times[0].push(timed(until_facts).0);
        window.run_for(Duration::from_millis(500));

        let start = Instant::now();
        window.headless.show_name(name);
        window.run_until(|_, window| matches!(window.found_of_name(), (1.., _) | (_, Some(_))));
        times[1].push(start.elapsed());
        window.run_until(|_, window| window.found_of_name().1.is_some());
        times[2].push(start.elapsed());
        ensure!(window.headless.found_of_name().0 > 0, "No definition of {name} was found.");
        window.session.finish();

        let (time, output) = timed(|| output_of(Command::new("rg").args(["-w", "-n", name]).arg(&folder)));
        output?;
        times[3].push(time);
    }
    let [facts, definition, references, ripgrep] = times.map(Samples::times);
    row("the facts of those 500 files, after the list", &facts, None, Goal::Under(1000.0));
    row("a definition in another file is shown", &definition, None, Goal::Under(50.0));
    row("all of that name's references; `rg -w`", &references, Some(&ripgrep), Goal::Times(1.5));
    Ok(())
}

/// Only the first pays for reading the grammar.
fn colors(lab: &Lab, files: &[PathBuf]) -> Result<()> {
    let texts = files.iter().filter_map(|path| Some((path, fs::read_to_string(path).ok()?)));
    let mut times = Vec::new();
    for (path, text) in texts.filter(|(_, text)| (3_000..5_000).contains(&text.lines().count())).take(RUNS + 1) {
        let mut window = Window::after(lab, Request::Open(path.clone()))?;
        window.run_until(|_, window| window.shows(&text));
        times.push(timed(|| window.run_until(|_, window| window.has_first_colors(&text))).0);
        window.run_until_drawn(&text);
        window.session.finish();
    }
    ensure!(times.len() > 1, "The dependencies have too few long files.");
    let (later, first) = (Samples::times(times.split_off(1)), Samples::times(times));
    row("the first screen of a 3,000-line file is coloured, once it is shown", &later, None, Goal::Under(50.0));
    row("the same, as the first code since launch", &first, None, Goal::Under(50.0));
    Ok(())
}
