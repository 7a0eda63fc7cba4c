//! From starting the program to text on screen, and the memory that it then holds.
//!
//! The programs take turns. Unlike Mindle, the bare window lists the system's fonts during its first frame, which costs
//! it up to 4 ms. The PDFs are Mindle's own export, with pages left out or repeated by qpdf; their first page counts,
//! and not the reading of the text that follows it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::corpus::{generated, repetitive};
use crate::lab::{Lab, MB, write_swift_sidecar};
use crate::report::{Goal, Samples, row};
use crate::screen::{Screen, TITLE_ROWS};

/// After one that is not counted, which fills the system's caches.
const ROUNDS: usize = 9;
const PAGE_ROWS: std::ops::Range<usize> = 180..420;

/// Starts each in turn, so that whatever slows the machine slows them all. Returns their times and memory.
fn race(
    screen: &Screen,
    rows: std::ops::Range<usize>,
    commands: &[&dyn Fn() -> Result<Command>],
) -> Result<Vec<[Samples; 2]>> {
    let mut runs: Vec<Vec<(Duration, f64)>> = vec![Vec::new(); commands.len()];
    for _ in 0..=ROUNDS {
        for (command, runs) in commands.iter().zip(&mut runs) {
            let (time, process) = screen.launch(&mut command()?, rows.clone())?;
            process.settle()?;
            runs.push((time, process.memory()?));
        }
    }
    let summary = |runs: &[(Duration, f64)]| {
        [Samples::times(runs.iter().map(|run| run.0)), Samples::new(runs.iter().map(|run| run.1), "MB")]
    };
    Ok(runs.iter().map(|runs| summary(&runs[1..])).collect())
}

/// With an empty data folder, so that nothing is remembered from the round before.
fn mindle(lab: &Lab, document: &Path) -> Result<Command> {
    let mut command = lab.program("mindle", &lab.new_folder()?);
    command.arg(document);
    Ok(command)
}

pub fn run(lab: &Lab) -> Result<()> {
    let (screen, [(_, made), (_, real)]) = (Screen::new(lab)?, &lab.texts);
    let small = lab.document(&generated(200 << 10), 0)?;
    let plain = lab.document(made, 0)?;
    let noted = lab.document(made, 1000)?;
    let real = lab.document(real, 1000)?;
    let large = lab.document(&generated(20 * MB), 1000)?;
    let tiny = lab.document(&generated(5 << 10), 0)?;
    let prose = repetitive(20 * MB);
    let swift = lab.document(&prose, 0)?;
    write_swift_sidecar(&swift, &prose, 1000)?;
    let page = plain.with_extension("html");
    let profile = lab.new_folder()?;
    let mut html = "<meta charset=utf-8><body style='margin:88px 80px;font:18px serif'>".to_owned();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new_ext(made, pulldown_cmark::Options::ENABLE_TABLES),
    );
    std::fs::write(&page, html)?;
    let chromium = || {
        let mut command = Command::new("chromium");
        // No name resolves, so it reaches nothing but the file.
        command.args([
            "--no-sandbox",
            "--test-type",
            "--no-first-run",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--window-position=0,0",
        ]);
        command.args([
            "--window-size=1180,820",
            &format!("--user-data-dir={}", profile.display()),
            &format!("--app=file://{}", page.display()),
        ]);
        Ok(command)
    };

    let results = race(
        &screen,
        TITLE_ROWS,
        &[
            &|| Ok(lab.program("bare-window", &profile)),
            &|| mindle(lab, &small),
            &|| mindle(lab, &plain),
            &|| mindle(lab, &noted),
            &|| mindle(lab, &real),
            &|| mindle(lab, &large),
            &|| mindle(lab, &tiny),
            &|| mindle(lab, &swift),
            &chromium,
        ],
    )?;
    let [bare, small, plain, noted, real, large, tiny, swift, chromium] = &results[..] else {
        unreachable!("one for each command")
    };
    row("launch, 200 KB; a bare window", &small[0], Some(&bare[0]), Goal::Times(1.35));
    row("launch, 2 MB with 1,000 notes, generated", &noted[0], Some(&bare[0]), Goal::Times(1.35));
    row("the same, real", &real[0], Some(&bare[0]), Goal::Times(1.35));
    row("launch, 20 MB with 1,000 notes", &large[0], Some(&bare[0]), Goal::Times(1.5));
    row("the same, one-word quotes in repetitive prose; 5 KB", &swift[0], Some(&tiny[0]), Goal::Times(1.5));
    row("launch, 2 MB; Chromium", &plain[0], Some(&chromium[0]), Goal::TimesFaster(5.0));
    row("memory, 2 MB with 1,000 notes, generated; a bare window", &noted[1], Some(&bare[1]), Goal::More(35.0));
    row("the same, real", &real[1], Some(&bare[1]), Goal::More(35.0));
    row(
        "memory above a bare window, 20 MB; 2 MB",
        &large[1].less(&bare[1]),
        Some(&noted[1].less(&bare[1])),
        Goal::Times(10.0),
    );
    Ok(())
}

/// The window that is running shows an empty file, so that any text is the new tab's.
pub fn second(lab: &Lab) -> Result<()> {
    let screen = Screen::new(lab)?;
    let home = lab.new_folder()?;
    let text = generated(200 << 10);
    let first = lab.document(&text, 0)?;
    let empty = lab.document("", 0)?;
    let (_, app) = screen.launch(lab.program("mindle", &home).args([&empty, &first]), TITLE_ROWS)?;
    let mut shown = first;
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        ensure!(lab.program("mindle", &home).arg("close").arg(&shown).status()?.success(), "The tab did not close.");
        shown = lab.document(&text, 0)?;
        app.settle()?;
        times.push(screen.launch(lab.program("mindle", &home).arg(&shown), TITLE_ROWS)?.0);
    }
    row("a second `mindle FILE`, until the running window shows it", &Samples::times(times), None, Goal::Under(50.0));
    Ok(())
}

pub fn pdf(lab: &Lab) -> Result<()> {
    let screen = Screen::new(lab)?;
    let source = lab.document(&generated(1200 << 10), 0)?;
    let pdf = source.with_extension("pdf");
    let mut export = lab.program("mindle", &lab.new_folder()?);
    ensure!(
        export.args(["export", "--format=pdf", "-o"]).args([&pdf, &source]).status()?.success(),
        "The export failed."
    );
    let [one, long, longest] = [1, 560, 10_000].map(|pages| with_pages(&pdf, pages));
    let one = one?;
    let long = long?;
    let longest = longest?;
    let results = race(&screen, PAGE_ROWS, &[&|| mindle(lab, &one), &|| mindle(lab, &long)])?;
    row("launch to the first page of a PDF of 560; of 1", &results[1][0], Some(&results[0][0]), Goal::Times(1.5));
    row("memory, the same", &results[1][1], None, Goal::Under(300.0));
    // Its text takes many seconds to read, which the next round does not wait for.
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..ROUNDS {
        for (path, times) in [&one, &longest].into_iter().zip(&mut times) {
            times.push(screen.launch(&mut mindle(lab, path)?, PAGE_ROWS)?.0);
        }
    }
    let [one, longest] = times.map(Samples::times);
    row("launch to the first page of a PDF of 10,000; of 1", &longest, Some(&one), Goal::Times(1.5));
    Ok(())
}

/// A copy that goes through the first 500 pages as often as it takes.
fn with_pages(pdf: &Path, count: usize) -> Result<PathBuf> {
    let copy = pdf.with_file_name(format!("{count}.pdf"));
    let mut qpdf = Command::new("qpdf");
    let ranges: Vec<_> = (0..count).step_by(500).map(|done| format!("1-{}", (count - done).min(500))).collect();
    qpdf.args(["--empty", "--pages"]).arg(pdf).args([&ranges.join(","), "--"]).arg(&copy);
    ensure!(qpdf.status()?.success(), "qpdf failed.");
    Ok(copy)
}
