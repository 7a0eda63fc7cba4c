//! A pull request's threads, from what `gh` has printed to cards on screen.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use mindle_forge::{Pulled, Reviewed};
use mindle_session::Request;
use serde_json::{Value, json};

use crate::frames::Window;
use crate::lab::{Lab, reader};
use crate::report::{Goal, Samples, row};
use crate::sets::git;
use crate::survey::{between_releases, output_of};

const THREADS: usize = 300;
const FILES: usize = 60;
const RUNS: usize = 7;

pub fn run(lab: &Lab) -> Result<()> {
    let folder = between_releases(lab, FILES)?;
    for command in [&["checkout", "-b", "work"][..], &["add", "--all"], &["commit", "--message=Work"]] {
        git(&folder, command)?;
    }
    let printed = pull_request(&folder)?.to_string();
    let mut times = Vec::new();
    for _ in 0..RUNS {
        git(&folder, &["clean", "--force", "-x"])?;
        let mut window = Window::on_changes(lab, &folder)?;
        window.run_until(|session, _| session.snapshot().sets().all(|set| set.overview.order.is_some()));
        let start = Instant::now();
        let pulled = Pulled::of(&mut Reviewed::at(&window.session, &folder)?, &serde_json::from_str(&printed)?)?;
        ensure!((pulled.added(), pulled.orphaned) == (2 * THREADS, 0), "Not every thread was placed.");
        window.session.handle(reader(), Request::ImportIntoReview(pulled.files.into_iter().collect()))?;
        window.run_until_waiting(THREADS);
        times.push(start.elapsed());
        window.session.finish();
    }
    let what = "300 threads on 60 files, from `gh` returning until they are stored and shown";
    row(what, &Samples::times(times), None, Goal::Under(300.0));
    Ok(())
}

/// Each thread has a reply, and is on a line with some words.
fn pull_request(folder: &Path) -> Result<Value> {
    let ask = |arguments: &[&str]| output_of(Command::new("git").current_dir(folder).args(arguments));
    let (head, base) = (ask(&["rev-parse", "HEAD"])?, ask(&["rev-parse", "main"])?);
    let mut files = Vec::new();
    for name in ask(&["diff", "--name-only", "--diff-filter=d", "main"])?.lines() {
        let text = fs::read_to_string(folder.join(name))?;
        let lines: Vec<_> = (1..).zip(text.lines()).filter(|(_, line)| line.len() > 20).map(|(at, _)| at).collect();
        files.extend((!lines.is_empty()).then(|| (name.to_owned(), lines)));
    }
    let thread = |number: usize| {
        let (name, lines): &(_, Vec<usize>) = &files[number % files.len()];
        let comment = |index: usize| {
            json!({"id": format!("{number}.{index}"), "body": "Is this per user, or per address?", "state": "SUBMITTED",
                "author": {"login": "colleague"}, "createdAt": "2026-03-01T09:30:00Z", "viewerDidAuthor": false})
        };
        json!({"id": number.to_string(), "isResolved": false, "path": name, "line": lines[number * 7 % lines.len()],
            "diffSide": "RIGHT", "comments": {"nodes": [comment(0), comment(1)]}})
    };
    Ok(json!({"number": 7, "url": "https://github.com/owner/project/pull/7", "title": "", "body": "", "state": "OPEN",
        "viewerDidAuthor": true, "headRefOid": head.trim(), "baseRefName": "main", "baseRefOid": base.trim(),
        "reviews": {"nodes": []}, "reviewThreads": {"nodes": Vec::from_iter((0..THREADS).map(thread))}}))
}
