//! What the programs have left on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use super::Home;

/// Every file and folder at any depth. Links are not followed.
pub fn paths_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        paths.push(entry.path());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            paths.extend(paths_under(&entry.path()));
        }
    }
    paths.sort();
    paths
}

/// When each file and folder was last written.
pub fn write_times(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let mut times = BTreeMap::new();
    for path in paths_under(folder) {
        let modified = path.symlink_metadata().unwrap().modified().unwrap();
        times.insert(path, modified);
    }
    times
}

/// A file's text, unpacked if it is compressed. It is empty for what is no file, or no longer there.
pub fn unpacked(path: &Path) -> String {
    let mut bytes = fs::read(path).unwrap_or_default();
    if bytes.starts_with(b"\x1f\x8b") {
        bytes = Command::new("gzip").arg("-dc").arg(path).output().unwrap().stdout;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Home {
    /// The files in the data folder that hold `text`.
    pub fn files_holding(&self, text: &str) -> Vec<PathBuf> {
        let mut files = paths_under(&self.data());
        files.retain(|file| unpacked(file).contains(text));
        files
    }

    /// Shows that an open file was reloaded. Asking the app would not, since it reads the file in order to answer.
    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn wait_for_version(&self, text: &str) {
        super::eventually(&format!("a version with {text:?} is stored"), || !self.files_holding(text).is_empty());
    }

    #[cfg(target_os = "linux")]
    pub fn has_draft(&self, text: &str) -> bool {
        self.files_holding(text).iter().any(|file| file.ends_with("drafts.json"))
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.data().join("mindle.log")).unwrap_or_default()
    }

    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn wait_for_log(&self, word: &str) {
        super::eventually(&format!("the log says {word:?}"), || self.log().contains(word));
    }
}
