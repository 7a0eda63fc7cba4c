//! A document's notes and the people who wrote them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::annotation::Annotation;
use crate::values::{AGENT, Id, USER, Unknown};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sidecar {
    pub annotations: Vec<Annotation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collaborators: Option<BTreeMap<String, Collaborator>>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Collaborator {
    pub display_name: String,
    /// `#RRGGBB`
    pub color: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

impl Collaborator {
    pub fn new(alias: &str, color: String) -> Self {
        let kind = if alias == AGENT { "agent" } else { "human" };
        Self { display_name: alias.to_owned(), color, kind: Some(kind.to_owned()), unknown: Unknown::new() }
    }
}

impl Sidecar {
    pub fn annotation(&self, id: Id) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.id == id)
    }

    pub fn annotation_mut(&mut self, id: Id) -> Option<&mut Annotation> {
        self.annotations.iter_mut().find(|annotation| annotation.id == id)
    }

    /// Without what is held back.
    pub fn sent(&self) -> Cow<'_, Self> {
        if !self.annotations.iter().any(Annotation::has_unsent) {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self { annotations: self.annotations.iter().filter_map(Annotation::sent).collect(), ..self.clone() })
    }

    pub fn collaborator(&self, alias: &str) -> Option<&Collaborator> {
        self.collaborators.as_ref()?.get(alias)
    }

    pub fn collaborators(&self) -> impl Iterator<Item = (&String, &Collaborator)> {
        self.collaborators.iter().flatten()
    }

    /// The alias of every person who is a collaborator or has written here.
    pub fn people(&self) -> BTreeSet<&str> {
        let listed = self.collaborators().filter(|(_, collaborator)| collaborator.kind.as_deref() != Some("agent"));
        let aliases = listed.map(|(alias, _)| alias.as_str()).chain(self.authors().map(|(alias, _)| alias));
        aliases.filter(|&alias| alias != AGENT).collect()
    }

    /// The tag of every agent that has written here.
    pub fn agent_tags(&self) -> BTreeSet<&str> {
        self.authors().filter_map(|(_, tag)| tag).collect()
    }

    fn authors(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.annotations.iter().flat_map(|note| {
            let replies = note.thread.iter().map(|reply| (reply.author.alias.as_str(), reply.author.tag.as_deref()));
            replies.chain([(note.alias(), note.agent_tag.as_deref())])
        })
    }

    /// The agent that a note is assigned to. Tags are not collaborators, so a name that belongs
    /// to no person is an agent's.
    pub fn assigned_agent<'a>(&self, annotation: &'a Annotation) -> Option<&'a str> {
        let assignee = annotation.assignee()?;
        let is_person = match self.collaborator(assignee) {
            Some(collaborator) => collaborator.kind.as_deref() != Some("agent"),
            None => assignee == USER || assignee == annotation.alias(),
        };
        (assignee == AGENT || !is_person).then_some(assignee)
    }
}
