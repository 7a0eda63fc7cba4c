//! The colour that marks each author's notes.

use mindle_sidecar::{AGENT, Sidecar, fingerprint};

pub const PEOPLE_COLORS: [&str; 7] = ["#D9962B", "#3E9B6E", "#C9527C", "#2E9AA6", "#3F7FBF", "#8A9A2A", "#C4573F"];
const AGENT_COLOR: &str = "#8A63C7";

/// An author's colour: the one that the sidecar gives, else the one that their first write will get.
pub fn color_in<'a>(sidecar: &'a Sidecar, alias: &str) -> &'a str {
    if let Some(listed) = sidecar.collaborator(alias) {
        return &listed.color;
    } else if alias == AGENT {
        return AGENT_COLOR;
    }
    let is_free = |color: &&str| sidecar.collaborators().all(|(_, other)| other.color != *color);
    let any = PEOPLE_COLORS[(fingerprint(alias.as_bytes()) % PEOPLE_COLORS.len() as u64) as usize];
    PEOPLE_COLORS.into_iter().find(is_free).unwrap_or(any)
}
