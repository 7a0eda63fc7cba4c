//! Which notes the panel shows.

use mindle_notes::{Note, Place};
use mindle_session::FileView;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Showing {
    #[default]
    Open,
    Resolved,
    Orphaned,
    All,
}

impl Showing {
    pub const ALL: [Self; 4] = [Self::Open, Self::Resolved, Self::Orphaned, Self::All];

    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Resolved => "Resolved",
            Self::Orphaned => "Orphaned",
            Self::All => "All",
        }
    }

    pub fn admits(self, note: Note<'_>) -> bool {
        match self {
            Self::Open => note.annotation.is_open(),
            Self::Resolved => !note.annotation.is_open(),
            Self::Orphaned => *note.place == Place::Orphaned && note.annotation.is_open(),
            Self::All => true,
        }
    }
}

#[derive(Default, PartialEq)]
pub struct Filter {
    pub showing: Showing,
    pub author: Option<String>,
    pub assignee: Option<String>,
    pub label: Option<String>,
    pub query: String,
}

impl Filter {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn admits(&self, view: &FileView, note: Note<'_>) -> bool {
        let annotation = note.annotation;
        self.showing.admits(note)
            && self.author.as_deref().is_none_or(|author| annotation.alias() == author)
            && self.assignee.as_deref().is_none_or(|assignee| annotation.assignee() == Some(assignee))
            && self.label.as_ref().is_none_or(|label| annotation.labels.contains(label))
            && (self.query.trim().is_empty() || view.mentions(note, &self.query))
    }
}
