//! Whom a note can be assigned to.

use std::collections::BTreeSet;

use mindle_sidecar::{AGENT, Author, Sidecar};

use crate::Error;

const MAX_MENTIONS: usize = 20;

pub struct Assignees<'a> {
    sidecar: &'a Sidecar,
    names: BTreeSet<&'a str>,
}

impl<'a> Assignees<'a> {
    /// `agent_tags` are those that can be chosen although they have not written in this sidecar.
    pub fn new(sidecar: &'a Sidecar, author: &'a Author, agent_tags: &'a [String]) -> Self {
        let mut names = sidecar.people();
        names.extend(sidecar.collaborators().map(|(alias, _)| alias.as_str()));
        names.extend(sidecar.agent_tags());
        names.extend(agent_tags.iter().chain(&author.tag).map(String::as_str));
        names.extend([AGENT, &author.alias]);
        Self { sidecar, names }
    }

    /// By alias or tag in any case, or by display name.
    pub fn find(&self, typed: &str) -> Result<String, Error> {
        if self.names.contains(typed) {
            return Ok(typed.to_owned());
        }
        let wanted = typed.trim().trim_start_matches('@');
        if let Some(&name) = self.names.iter().find(|name| name.eq_ignore_ascii_case(wanted)) {
            return Ok(name.to_owned());
        }
        if let Some((alias, _)) = self.sidecar.collaborators().find(|(_, person)| person.display_name == wanted) {
            return Ok(alias.clone());
        }
        let known = self.names.iter().map(|&name| name.to_owned()).collect();
        Err(Error::UnknownAssignee { name: typed.chars().take(80).collect(), known })
    }
}

/// The names after each `@` that starts a word.
pub fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
    names.map(|name| name.trim_end_matches(|last: char| !last.is_alphanumeric())).take(MAX_MENTIONS)
}
