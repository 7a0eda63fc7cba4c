//! Finding programs: Mindle's own two, and those that are installed.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

/// The real, absolute path of one of Mindle's two programs.
pub fn own_program(name: &str) -> Result<String> {
    let path = std::env::current_exe()?.canonicalize()?.with_file_name(name);
    if !path.is_file() {
        bail!("{path:?} is missing. Install Mindle again, so that both its programs are in one folder.");
    }
    path.into_os_string().into_string().map_err(|path| anyhow!("{path:?} is not UTF-8. Move Mindle to another folder."))
}

/// `PATH`. An app that is started from the Dock has one without the folders that agents are installed in.
pub fn search_path() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<_> = std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
    if cfg!(target_os = "macos") && path == "/usr/bin:/bin:/usr/sbin:/sbin" {
        folders.extend(["/opt/homebrew/bin", "/usr/local/bin"].map(PathBuf::from));
        folders.extend(std::env::home_dir().map(|home| home.join(".local/bin")));
    }
    folders
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    if name.contains('/') {
        return std::path::absolute(Path::new(name)).ok().filter(is_program);
    }
    search_path().into_iter().map(|folder| folder.join(name)).find(is_program)
}
