//! The colour that marks each author's notes.

use mindle_sidecar::{AGENT, Sidecar, fingerprint};

/// None is red or green, which mean removed and added.
pub const PEOPLE_COLORS: [&str; 7] = ["#D9962B", "#3F7FBF", "#C2559E", "#2E9AA6", "#5F66C9", "#B8A619", "#96704F"];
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
