//! `mindle merge`, git's merge driver for sidecars, and its installation in a repository.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use mindle_sidecar::{Error, Sidecar, Store};

use crate::terminal;

const ATTRIBUTE: &str = "*.mindle.json merge=mindle";

/// On a failure OURS is left as it is, and git reports a conflict.
pub fn run(base: &Path, ours: &Path, theirs: &Path) -> Result<()> {
    let size = |path: &Path| path.metadata().map(|file| file.len()).with_context(|| format!("Cannot read {path:?}"));
    size(ours).and(size(theirs))?;
    // Git gives an empty base when both sides added the file.
    let base = if size(base)? == 0 { Sidecar::default() } else { Store::at(base.to_owned()).load()? };
    let theirs = Store::at(theirs.to_owned()).load()?;
    Store::at(ours.to_owned()).update(|ours| {
        *ours = mindle_sidecar::merge(&base, ours, &theirs);
        Ok::<_, Error>(())
    })?;
    Ok(())
}

pub fn install() -> Result<()> {
    let top = git(&["rev-parse", "--show-toplevel"]).context("Run this inside a git repository")?;
    let program = std::env::current_exe()?;
    let program = program.to_str().context("The path of mindle is not UTF-8; install it somewhere else")?;
    // Git expands `%` in a driver, and then hands it to a shell.
    let driver = format!("{} merge %O %A %B", shlex::try_quote(program)?.replace('%', "%%"));
    git(&["config", "merge.mindle.name", "Mindle notes"])?;
    git(&["config", "merge.mindle.driver", &driver])?;

    let attributes = PathBuf::from(top).join(".gitattributes");
    add_line(&attributes).with_context(|| format!("Cannot add `{ATTRIBUTE}` to {attributes:?}"))?;
    terminal::tell("Git now merges sidecars here. Commit .gitattributes, and run this once in each other clone.");
    Ok(())
}

fn add_line(attributes: &Path) -> std::io::Result<()> {
    let mut file = File::options().append(true).create(true).open(attributes)?;
    let existing = fs::read(attributes)?;
    if existing.split(|&byte| byte == b'\n').any(|line| line.trim_ascii() == ATTRIBUTE.as_bytes()) {
        return Ok(());
    }
    writeln!(file, "{}{ATTRIBUTE}", if existing.is_empty() || existing.ends_with(b"\n") { "" } else { "\n" })
}

fn git(arguments: &[&str]) -> Result<String> {
    let output = Command::new("git").args(arguments).output().context("Cannot run git; install it")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8(output.stdout)?.trim_end_matches('\n').to_owned())
}
