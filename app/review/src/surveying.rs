//! What the window's set and the tools share in surveying a folder's files together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::{Comparison, FileView, Library};
use mindle_survey::{Authorship, ChangedText, Claims, Surveyed, Told, survey};

/// A larger file is told by itself, and so is each that comes after so much text in all.
pub const MAX_FILE_BYTES: usize = 4_000_000;
pub const MAX_TOTAL_BYTES: usize = 64_000_000;

pub struct Member {
    pub path: PathBuf,
    pub text: Arc<ChangedText>,
    pub claims: Claims,
    pub authorship: Option<Arc<Authorship>>,
    pub is_generated: bool,
}

impl Member {
    pub fn new(path: &Path, text: Arc<ChangedText>, claims: Claims, is_generated: bool) -> Self {
        Self { path: path.to_owned(), text, claims, authorship: None, is_generated }
    }

    pub fn find_authors(&mut self, authors: &mut mindle_turns::Authors) {
        self.authorship = authors.of(&self.path, &self.text);
    }
}

pub fn size_of(text: &ChangedText) -> usize {
    text.sources().iter().map(|source| source.len()).sum()
}

pub fn survey_all<'a>(members: impl Iterator<Item = &'a Member>) -> impl Iterator<Item = Arc<Told>> {
    let surveyed = |Member { path, text, claims, authorship, is_generated }: &'a Member| Surveyed {
        authorship: authorship.as_ref(),
        path,
        text,
        claims,
        is_generated: *is_generated,
    };
    survey(&members.map(surveyed).collect::<Vec<_>>()).into_iter().map(Arc::new)
}

/// Whether the changes of these files have come about since their notes were written, and one of those has been closed.
///
/// In a branch's first round they have not, and there is no use in saying that no note asked for them.
pub fn are_noted_on_base<'a>(library: &Library, files: impl Iterator<Item = (&'a FileView, &'a Comparison)>) -> bool {
    let noted: Vec<_> = files.filter(|(_, comparison)| !comparison.claims().notes.is_empty()).collect();
    let has_closed =
        noted.iter().flat_map(|(_, comparison)| &comparison.claims().notes).any(|claim| claim.closed_at.is_some());
    let mut changed =
        noted.into_iter().filter(|(_, own)| own.texts.before.source() != own.texts.after.source()).peekable();
    has_closed
        && changed.peek().is_some()
        && changed.all(|(view, comparison)| has_held(library, &view.path, view, comparison.texts.before.version()))
}

/// Mindle has seen the file hold that text. It keeps versions from the first note on.
fn has_held(library: &Library, path: &Path, view: &FileView, version: mindle_document::VersionId) -> bool {
    let is_stored =
        || library.history_of(path).is_some_and(|history| history.versions.iter().any(|own| own.id == version));
    view.committed != Some(version) && (view.baselines.accepted().document.version() == version || is_stored())
}
