//! Telling a file that the system would run from one that it would show.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// What the usual program for each of these does is to run it, install it, or follow it to something else.
const RUN_WHEN_OPENED: &str = "action apk app appimage applescript bash bat cmd command csh deb desktop dmg exe fileloc fish \
    flatpakref inetloc jar jnlp js jse kext ksh lnk lua mjs mobileconfig mpkg msi php pkg pl prefpane ps1 py pyc pyw rb rpm run \
    saver scpt scptd sh shortcut snap tcl terminal tool url vbs webloc workflow wsf zsh";
/// A script, a desktop entry, and the programs of Linux, Windows and macOS.
const STARTS: [&[u8]; 7] =
    [b"#!", b"[Desktop Entry]", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// Also a folder, which may be an app, and whatever cannot be looked at. A link counts as what it leads to.
pub fn may_be_program(path: &Path) -> bool {
    let is_plain = || {
        let path = path.canonicalize().ok()?;
        let facts = path.metadata().ok().filter(|facts| facts.is_file())?;
        let mut start = Vec::new();
        std::fs::File::open(&path).ok()?.take(16).read_to_end(&mut start).ok()?;
        let extension = path.extension().unwrap_or_default();
        let has_name = RUN_WHEN_OPENED.split(' ').any(|known| extension.eq_ignore_ascii_case(known));
        Some(facts.permissions().mode() & 0o111 == 0 && !has_name && !STARTS.iter().any(|own| start.starts_with(own)))
    };
    is_plain() != Some(true)
}
