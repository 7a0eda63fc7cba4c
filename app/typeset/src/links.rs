//! What the target of a link or an image means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_library::FileView;
use mindle_pdf::Pdf;
use mindle_sources::Origin;
use percent_encoding::percent_decode_str;

use crate::media::Source;

/// What a document's text refers to: where its relative links and images start, and its pages if it is a PDF's.
#[derive(Clone)]
pub struct Base {
    pub folder: PathBuf,
    origin: Option<Origin>,
    pub pdf: Option<Arc<Pdf>>,
}

impl Base {
    pub fn of(view: &FileView) -> Self {
        Self { folder: view.folder().to_owned(), origin: view.origin.clone(), pdf: view.pdf.clone() }
    }

    /// For a note on that document.
    pub fn of_message(view: &FileView) -> Self {
        Self { pdf: None, ..Self::of(view) }
    }

    /// Where a relative target is, if the document is a copy.
    pub fn elsewhere(&self, target: &str) -> Option<Origin> {
        self.origin.as_ref().filter(|_| scheme(target).is_none() && !target.starts_with('#'))?.join(target)
    }

    pub fn image(&self, target: &str) -> Source {
        match (scheme(target).as_deref(), self.elsewhere(target)) {
            (_, Some(Origin::Web(url))) => Source::Web(url.into()),
            (_, Some(remote)) => Source::OnHost(remote.to_string()),
            (Some("data"), _) => Source::Data(target.to_owned()),
            (Some("file") | None, _) => Source::File(self.folder.clone(), target.to_owned()),
            (Some(_), _) => Source::Web(web_url(target)),
        }
    }
}

/// In lower case. `//host/path` is on the web.
pub fn scheme(target: &str) -> Option<String> {
    let is_scheme = |name: &&str| name.bytes().all(|it| it.is_ascii_alphanumeric() || b"+-".contains(&it));
    let named = target.split_once(':').map(|(name, _)| name).filter(is_scheme);
    named.or(target.starts_with("//").then_some("https")).map(str::to_ascii_lowercase)
}

pub fn web_url(target: &str) -> String {
    if target.starts_with("//") { format!("https:{target}") } else { target.to_owned() }
}

pub fn fragment(target: &str) -> Option<String> {
    target.split_once('#').map(|(_, fragment)| percent_decode_str(fragment).decode_utf8_lossy().into_owned())
}

/// The file that a target names from `folder`. It looks at the disk, since `/docs/a.md` usually
/// starts at the top of a project and not of the file system.
pub fn locate(folder: &Path, target: &str) -> PathBuf {
    let path = target.trim_start_matches("file://").split(['#', '?']).next().unwrap_or_default();
    let path = percent_decode_str(path).decode_utf8_lossy();
    let from_above =
        path.strip_prefix('/').and_then(|rest| folder.ancestors().map(|top| top.join(rest)).find(|it| it.exists()));
    from_above.unwrap_or_else(|| folder.join(&*path))
}
