//! Where Mindle's own two programs are.

use anyhow::{Result, anyhow, bail};

/// The real, absolute path of one of them, which is fit to be written into a client's settings.
pub fn own_program(name: &str) -> Result<String> {
    let path = std::env::current_exe()?.canonicalize()?.with_file_name(name);
    if path.iter().any(|part| part == "AppTranslocation") {
        bail!(
            "macOS is running Mindle from a temporary place, which will be gone at the next launch. \
             Move Mindle to the Applications folder in Finder, and open it from there."
        );
    }
    if !path.is_file() {
        bail!("{path:?} is missing. Install Mindle again, so that both its programs are in one folder.");
    }
    path.into_os_string().into_string().map_err(|path| anyhow!("{path:?} is not UTF-8. Move Mindle to another folder."))
}
