//! What the target of a link or an image means.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::BY_NAME;
use mindle_pdf::Pdf;
use mindle_sources::Origin;
use percent_encoding::percent_decode_str;

use crate::media::Source;

const MAX_FOLDERS_SEARCHED: usize = 5000;

/// What a document's text refers to: where its relative links and images start, and its pages if it is a PDF's.
#[derive(Clone)]
pub struct Base {
    pub folder: PathBuf,
    /// Where the document is a copy of.
    pub origin: Option<Origin>,
    pub pdf: Option<Arc<Pdf>>,
    /// By their targets, if the text is a commit's. Those on disk are then not its own.
    pub stored_images: Option<Arc<HashMap<String, Arc<[u8]>>>>,
}

impl Base {
    pub fn of_file(path: &Path, pdf: Option<Arc<Pdf>>) -> Self {
        Self { folder: path.with_file_name(""), origin: None, pdf, stored_images: None }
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
            (None, _) if let Some(images) = &self.stored_images => {
                Source::Bytes(images.get(target).cloned().unwrap_or_default())
            }
            (Some("file") | None, _) => Source::File(self.folder.clone(), target.to_owned()),
            (Some(_), _) => Source::Web(web_url(target)),
        }
    }
}

/// In lower case. `//host/path` is on the web.
pub fn scheme(target: &str) -> Option<String> {
    let is_scheme = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte));
    let named = target.split_once(':').map(|(name, _)| name).filter(is_scheme);
    named.or(target.starts_with("//").then_some("https")).map(str::to_ascii_lowercase)
}

pub fn web_url(target: &str) -> String {
    if target.starts_with("//") { format!("https:{target}") } else { target.to_owned() }
}

pub fn fragment(target: &str) -> Option<String> {
    target.split_once('#').map(|(_, fragment)| percent_decode_str(fragment).decode_utf8_lossy().into_owned())
}

/// The target with `#L100` for the `:100` or `:100:7` that compilers and agents write.
pub fn with_line_as_fragment(target: &str) -> String {
    let name_start = target.rfind('/').map_or(0, |slash| slash + 1);
    let Some((name, place)) = target[name_start..].split_once(':') else { return target.to_owned() };
    let is_place = place.split([':', '-']).all(|number| number.parse::<u32>().is_ok());
    if !is_place || !(name.contains('.') || name_start > 0) || target.contains("://") {
        return target.to_owned();
    }
    format!("{}{name}#L{}", &target[..name_start], place.split(':').next().unwrap_or(place))
}

/// The file that a target names from `folder`. It looks at the disk, since `/docs/a.md` and an agent's `src/a.rs`
/// usually start at the top of a project, and a wikilink's file may be anywhere in it.
pub fn locate(folder: &Path, target: &str) -> PathBuf {
    let path = target.trim_start_matches("file://").split(['#', '?']).next().unwrap_or_default();
    let path = percent_decode_str(path).decode_utf8_lossy();
    if let Some(rest) = path.strip_prefix('/') {
        return folder
            .ancestors()
            .map(|top| top.join(rest))
            .find(|path| path.exists())
            .unwrap_or(PathBuf::from(&*path));
    }
    let beside = folder.join(&*path);
    if beside.exists() {
        return beside;
    }
    let is_top = |above: &&Path| above.join(".obsidian").exists() || above.join(".git").exists();
    let top = folder.ancestors().find(is_top).unwrap_or(folder);
    let found = if target.contains(BY_NAME) { find_by_name(top, Path::new(&*path)) } else { Some(top.join(&*path)) };
    found.filter(|file| file.exists()).unwrap_or(beside)
}

/// The nearest to `top`, outside hidden folders.
fn find_by_name(top: &Path, name: &Path) -> Option<PathBuf> {
    let mut folders = VecDeque::from([top.to_owned()]);
    for _ in 0..MAX_FOLDERS_SEARCHED {
        let folder = folders.pop_front()?;
        if folder.join(name).is_file() {
            return Some(folder.join(name));
        }
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir())
                && !entry.file_name().to_string_lossy().starts_with('.')
            {
                folders.push_back(entry.path());
            }
        }
    }
    None
}
