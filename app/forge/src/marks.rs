//! The invisible mark by which a posted text is known again.
//!
//! It travels with the text. An id that was stored here afterwards would be missing after a connection that drops half way.

use mindle_sidecar::Id;

const START: &str = "<!-- mindle:";
const END: &str = " -->";

/// `text` may be an agent's, so no mark of its own stays one.
pub fn with_mark(text: &str, id: Id) -> String {
    format!("{}\n\n{START}{id}{END}", text.replace(START, "<!-- ")).trim_start().to_owned()
}

pub fn found_in(text: &str) -> Vec<Id> {
    text.split(START).skip(1).filter_map(|rest| rest.split_once(END)?.0.parse().ok()).collect()
}

pub fn without_marks(text: &str) -> String {
    let is_mark = |line: &&str| line.starts_with(START) && line.trim_end().ends_with(END);
    let mut kept = Vec::new();
    for line in text.lines() {
        if is_mark(&line) {
            kept.pop_if(|last: &mut &str| last.is_empty());
        } else {
            kept.push(line);
        }
    }
    kept.join("\n").trim().to_owned()
}
