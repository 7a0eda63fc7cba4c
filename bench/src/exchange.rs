//! A document on its way to Word, and comments on their way back.
//!
//! Whole runs of `mindle export` and `mindle import` are timed, with no app. The comments are 375 notes and 125
//! replies, and a paragraph has been added to each section.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::corpus::generated;
use crate::lab::Lab;
use crate::report::{Goal, Samples, row, timed};

const ROUNDS: usize = 7;

fn time(command: &mut Command) -> Result<(Duration, String)> {
    let (time, output) = timed(|| command.stderr(Stdio::null()).output());
    let output = output?;
    ensure!(output.status.success(), "{command:?} failed.");
    Ok((time, String::from_utf8(output.stdout)?))
}

pub fn run(lab: &Lab) -> Result<()> {
    let text = generated(200 << 10);
    // A third have a reply, which makes 500 comments.
    let plain = lab.document(&text, 0)?;
    let noted = lab.document(&text, 375)?;
    let returned = noted.with_extension("docx");
    let mindle = || anyhow::Ok(lab.program("mindle", &lab.new_folder()?));
    let export = |path: &Path| time(mindle()?.args(["export", "--format=docx", "-o"]).args([&returned, path]));
    let edited = text.replace("\n\n## ", "\n\nThis was added since.\n\n## ");

    let [mut ours, mut pandoc, mut imports] = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        ours.push(export(&plain)?.0);
        pandoc.push(time(Command::new("pandoc").args(["--from=gfm", "-o"]).args([&returned, &plain]))?.0);
        export(&noted)?;
        let (taken, counts) = time(mindle()?.arg("import").args([&lab.document(&edited, 0)?, &returned]))?;
        ensure!(counts.starts_with("500 added"), "The import gave {counts}");
        imports.push(taken);
    }
    row("DOCX export of 200 KB; pandoc", &Samples::times(ours), Some(&Samples::times(pandoc)), Goal::TimesFaster(5.0));
    row("importing 500 comments onto that text, since edited", &Samples::times(imports), None, Goal::Under(200.0));
    Ok(())
}
