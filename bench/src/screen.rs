//! An X server whose pixels are a file, so that text on screen is seen from outside the program.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::lab::Lab;
use crate::process::Process;

const SIZE: [usize; 2] = [1280, 900];
/// Left of the notes panel.
const PAGE_WIDTH: usize = 800;
/// Where a document's title is.
pub const TITLE_ROWS: Range<usize> = 92..128;

pub struct Screen {
    display: String,
    pixels: File,
    _server: Process,
}

impl Screen {
    pub fn new(lab: &Lab) -> Result<Self> {
        let folder = lab.new_folder()?;
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-wr",
            "-nocursor",
            "-screen",
            "0",
            &format!("{}x{}x24", SIZE[0], SIZE[1]),
        ]);
        let mut server = Process::start(server.arg("-fbdir").arg(&folder).stdout(Stdio::piped()))?;
        let number =
            BufReader::new(server.0.stdout.take().context("no pipe")?).lines().next().context("Xvfb failed")??;
        Ok(Self { display: format!(":{number}"), pixels: File::open(folder.join("Xvfb_screen0"))?, _server: server })
    }

    /// Returns the time until there is text in `rows`.
    pub fn launch(&self, command: &mut Command, rows: Range<usize>) -> Result<(Duration, Process)> {
        self.wait_until(false, &rows)?;
        let start = Instant::now();
        let process = Process::start(command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY"))?;
        self.wait_until(true, &rows).map(|()| (start.elapsed(), process))
    }

    pub fn xdotool(&self, arguments: &[&str]) -> Result<()> {
        let status = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments).status()?;
        ensure!(status.success(), "xdotool {arguments:?} failed");
        Ok(())
    }

    /// There is no window manager to do it.
    pub fn focus(&self) -> Result<()> {
        self.xdotool(&["search", "--sync", "--name", "Mindle", "windowfocus", "--sync"])
    }

    pub fn quit(&self) -> Result<()> {
        self.focus()?;
        self.xdotool(&["key", "ctrl+q"])
    }

    fn wait_until(&self, has_text: bool, rows: &Range<usize>) -> Result<()> {
        let start = Instant::now();
        let row_bytes = 4 * SIZE[0];
        let header = self.pixels.metadata()?.len() as usize - row_bytes * SIZE[1];
        let mut row = vec![0; 4 * PAGE_WIDTH];
        loop {
            let mut strokes = 0;
            for y in rows.clone().step_by(4) {
                self.pixels.read_exact_at(&mut row, (header + y * row_bytes) as u64)?;
                strokes += row.as_chunks::<4>().0.chunk_by(|one, other| (one[1] < 128) == (other[1] < 128)).count() / 2;
            }
            // An empty window, light or dark, has a few edges at most.
            if (strokes > 2 * rows.len() / 4 + 20) == has_text {
                return Ok(());
            }
            ensure!(start.elapsed() < Duration::from_secs(60), "The screen did not change in a minute.");
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
