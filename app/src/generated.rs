//! Files that are made from the program itself, for shells and packages.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::arguments::Arguments;

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "mindle", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub fn package_files(folder: &Path) -> Result<()> {
    clap_mangen::generate_to(Arguments::command(), folder)?;
    Ok(std::fs::write(folder.join("grammars.md"), mindle_media::grammar_licences())?)
}
