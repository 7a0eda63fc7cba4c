//! `mindle open-in-editor`.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Error, Result, ensure};

use crate::launch::{App, absolute_path};

pub fn open(app: &App, place: &Path) -> Result<()> {
    let with_line = place.to_str().filter(|_| !place.exists()).and_then(|place| {
        let (path, line) = place.rsplit_once(':')?;
        Some((Path::new(path), Some(line.parse().ok()?)))
    });
    let (path, line) = with_line.unwrap_or((place, None));
    ensure!(path.is_file(), "There is no file {path:?}. Give its path, and a line after a colon if you like.");
    let editor = app.host.session.settings().editor;
    mindle_shell::editor::open(&editor, &absolute_path(path)?, line, std::io::stdin().is_terminal()).map_err(Error::msg)
}
