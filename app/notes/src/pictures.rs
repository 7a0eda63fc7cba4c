//! A picture in a note is Markdown that names its file, so every reader of the note has its path.

use std::path::Path;

const START: &str = "![picture](<";
const END: &str = ">)";

pub fn with_picture(text: &str, path: &Path) -> String {
    let gap = if text.trim().is_empty() { "" } else { "\n\n" };
    format!("{}{gap}{START}{}{END}\n", text.trim_end(), path.display())
}

pub fn pictures_in(text: &str) -> Vec<&str> {
    text.split(START).skip(1).filter_map(|rest| Some(rest.split_once(END)?.0)).collect()
}
