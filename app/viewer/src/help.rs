//! The manual, as pages that open in tabs.

use mindle_mcp_shim::manual::PAGES;
use mindle_session::Request;

pub const CONTENTS: &str = "Help.md";

pub fn request(page: &'static str) -> Request {
    let mut contents = "# Mindle Help\n\n".to_owned();
    let mut pages = Vec::new();
    for &(name, about, text) in PAGES {
        let title = text.lines().next().unwrap_or(name).trim_start_matches("# ");
        contents += &format!("- [{title}]({name}): {about}\n");
        // The program does not carry the screenshots.
        let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("![")).collect();
        pages.push((name.to_owned(), lines.join("\n")));
    }
    pages.push((CONTENTS.to_owned(), contents));
    Request::OpenManual(pages, page)
}
