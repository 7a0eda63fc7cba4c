//! Pages that are hard to draw: one enormous line, a large diagram, and one that is saved again and again.
//!
//! The JSON is a fenced listing under a title, with a space or a line end between its records. The flowchart is a tree.

use std::time::Duration;

use anyhow::{Error, Result};
use mindle_media::{Cancel, Palette, Picture};

use crate::frames::Window;
use crate::lab::{Lab, MB};
use crate::report::{Goal, Samples, row, timed};
use crate::screen::{Screen, TITLE_ROWS};

const ROUNDS: usize = 5;
const NODES: usize = 200;

pub fn run(lab: &Lab) -> Result<()> {
    long_line(lab)?;
    diagram()?;
    burst(lab, "a diagram", |version| format!("```mermaid\n{}  V[Version {version}]\n```\n", flowchart(NODES / 2)))?;
    let code: String = (0..3000).map(|line| format!("let value_{line} = lookup(\"key\", {line})?;\n")).collect();
    burst(lab, "3,000 lines of code", |version| format!("```rust\n// Version {version}\n{code}```\n"))
}

fn burst(lab: &Lab, what: &str, text_of: impl Fn(usize) -> String) -> Result<()> {
    let path = lab.document(&text_of(0), 0)?;
    let mut window = Window::open(lab, &path)?;
    window.run_until_drawn(&text_of(0));
    let mut version = 0;
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..6 {
        for _ in 0..[60, 1][round % 2] {
            window.run_for(Duration::from_millis(50));
            version += 1;
            std::fs::write(&path, text_of(version))?;
        }
        times[round % 2].push(timed(|| window.run_until_drawn(&text_of(version))).0);
    }
    let [last, alone] = times.map(Samples::times);
    row(&format!("the last of 60 saves in 3 s is drawn, {what}; one save"), &last, Some(&alone), Goal::Times(1.5));
    Ok(())
}

fn flowchart(nodes: usize) -> String {
    let mut source = "flowchart TD\n".to_owned();
    for node in 1..nodes {
        source += &format!("  N{} --> N{node}[Step {node}]\n", (node - 1) / 3);
    }
    source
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
    let source = flowchart(NODES);
    let [page, text, line, node, group] = ["#ffffff", "#000000", "#888888", "#eeeeee", "#dddddd"].map(str::to_owned);
    let palette = Palette { is_dark: false, page, text, line, node, group, series: Vec::new(), inks: Vec::new() };
    let mut times = Vec::new();
    for _ in 0..3 {
        let (time, pixels) = timed(|| Picture::from_mermaid(&source, &palette, &Cancel::default())?.pixels(4096, 4096));
        pixels.map_err(Error::msg)?;
        times.push(time);
    }
    row("a flowchart of 200 nodes, from its source to pixels", &Samples::times(times), None, Goal::Under(1000.0));
    Ok(())
}
