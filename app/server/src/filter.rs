//! Which annotations a listing holds.

use mindle_mcp_shim::Arguments;
use mindle_notes::Note;
use mindle_session::FileView;
use mindle_sidecar::Annotation;

pub const STATUSES: [&str; 4] = ["open", "resolved", "wontfix", "all"];

#[derive(Default)]
pub struct Filter {
    status: String,
    author: Option<String>,
    assignee: Option<String>,
    label: Option<String>,
    query: Option<String>,
}

impl Filter {
    pub fn with_status(status: Option<String>) -> Result<Self, String> {
        let status = status.map_or_else(|| "open".to_owned(), |status| status.trim().to_lowercase());
        if !STATUSES.contains(&status.as_str()) {
            return Err(format!("{status:?} is not a status. Choose one of: {}.", STATUSES.join(", ")));
        }
        Ok(Self { status, ..Self::default() })
    }

    pub fn from_arguments(arguments: &Arguments) -> Result<Self, String> {
        Ok(Self {
            author: arguments.optional_text("author")?,
            assignee: arguments.optional_text("assignee")?,
            label: arguments.optional_text("label")?,
            query: arguments.optional_text("query")?,
            ..Self::with_status(arguments.optional_text("status")?)?
        })
    }

    pub fn admits(&self, view: &FileView, note: Note<'_>) -> bool {
        self.admits_by(note.annotation, |query| view.mentions(note, query))
    }

    pub fn admits_by(&self, annotation: &Annotation, mentions: impl Fn(&str) -> bool) -> bool {
        let is_among = |wanted: &Option<String>, names: &[Option<&str>]| {
            wanted.as_ref().is_none_or(|wanted| names.iter().flatten().any(|name| name.eq_ignore_ascii_case(wanted)))
        };
        let labels: Vec<_> = annotation.labels.iter().map(|label| Some(label.as_str())).collect();
        (self.status == "all" || self.status == annotation.status().as_str())
            && is_among(&self.author, &[Some(annotation.alias()), annotation.agent_tag.as_deref()])
            && is_among(&self.assignee, &[annotation.assignee()])
            && is_among(&self.label, &labels)
            && self.query.as_ref().is_none_or(|query| mentions(query))
    }
}
