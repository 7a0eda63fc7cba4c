//! What the target of a link or an image means.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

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
