//! The invisible mark by which a posted text is known again.
//!
//! It travels with the text. An id that was stored here afterwards would be missing after a connection that drops half way.

use mindle_sidecar::Id;

const START: &str = "<!-- mindle:";
const END: &str = " -->";
/// It stands above a suggestion that GitHub cannot take as one.
pub const SUGGESTION_HEADING: &str = "Suggested in its place:";

/// `text` may be an agent's, so no mark of its own stays one.
pub fn with_mark(text: &str, id: Id) -> String {
    format!("{}\n\n{START}{id}{END}", defused(text)).trim_start().to_owned()
}

fn defused(text: &str) -> String {
    text.replace(START, "<!-- ")
}

/// Whether a `posted` text has all of `text` between a byline or a quote, if any, and a suggestion or its mark.
pub fn has_paragraphs(posted: &str, text: &str) -> bool {
    let [posted, text] = [posted, &defused(text.trim())].map(|own| format!("\n\n{}\n\n", own.replace("\r\n", "\n")));
    let ends_there = |rest: &str| [START, "```", SUGGESTION_HEADING].iter().any(|next| rest.starts_with(next));
    posted.match_indices(&text).any(|(at, _)| ends_there(&posted[at + text.len()..]))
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
