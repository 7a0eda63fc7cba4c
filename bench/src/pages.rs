//! Pages that are hard to draw: one enormous line, and a large diagram.

use anyhow::{Error, Result};
use mindle_media::{Palette, Picture};

use crate::lab::{Lab, MB};
use crate::report::{Goal, Samples, row, timed};
use crate::screen::{Screen, TITLE_ROWS};

const ROUNDS: usize = 5;
const NODES: usize = 200;

pub fn run(lab: &Lab) -> Result<()> {
    long_line(lab)?;
    diagram()
}

fn long_line(lab: &Lab) -> Result<()> {
    let screen = Screen::new(lab)?;
    let record = r#"{"id": 12345, "name": "a gateway", "limit": 100},"#;
    let mut times = [Vec::new(), Vec::new()];
    let mut memory = [Vec::new(), Vec::new()];
    for round in 0..2 * ROUNDS {
        let json = format!("{record}{}", [" ", "\n"][round % 2]).repeat(4 * MB / record.len());
        let path = lab.document(&format!("# The records of the gateway\n\n```json\n{json}\n```\n"), 0)?;
        let (time, app) = screen.launch(lab.program("mindle", &lab.new_folder()?).arg(path), TITLE_ROWS)?;
        app.settle()?;
        times[round % 2].push(time);
        memory[round % 2].push(app.memory()?);
    }
    let [one, many] = times.map(Samples::times);
    row("launch, 4 MB of JSON on one line; on many", &one, Some(&many), Goal::Times(1.5));
    let [one, many] = memory.map(|sizes| Samples::new(sizes, "MB"));
    row("memory, the same", &one, Some(&many), Goal::Times(1.5));
    Ok(())
}

fn diagram() -> Result<()> {
    let mut source = "flowchart TD\n".to_owned();
    for node in 1..NODES {
        source += &format!("  N{} --> N{node}[Step {node}]\n", (node - 1) / 3);
    }
    let [page, text, line, node, group] = ["#ffffff", "#000000", "#888888", "#eeeeee", "#dddddd"].map(str::to_owned);
    let palette = Palette { is_dark: false, page, text, line, node, group, series: Vec::new(), inks: Vec::new() };
    let mut times = Vec::new();
    for _ in 0..3 {
        let (time, pixels) = timed(|| Picture::from_mermaid(&source, &palette)?.pixels(4096, 4096));
        pixels.map_err(Error::msg)?;
        times.push(time);
    }
    row("a flowchart of 200 nodes, from its source to pixels", &Samples::times(times), None, Goal::Under(1000.0));
    Ok(())
}
