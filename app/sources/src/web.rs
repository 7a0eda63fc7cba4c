//! Fetching through the system's `curl`, so that the person's certificates and proxy apply.

use std::process::Stdio;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::error::CANCELLED;
use crate::{MAX_DOCUMENT_BYTES, Progress};

const GLANCE: Duration = Duration::from_millis(10);
const TIMEOUTS: [&str; 8] =
    ["--connect-timeout", "15", "--speed-limit", "1", "--speed-time", "20", "--max-time", "300"];
/// What curl exits with when the server announces more than `--max-filesize`.
const TOO_LARGE: i32 = 63;

pub struct Fetched {
    pub bytes: Vec<u8>,
    media_type: String,
}

/// Returns a name for it, and its bytes.
pub(crate) fn fetch_document(url: &Url, progress: &Progress) -> Result<(String, Vec<u8>), String> {
    let page = page_of(url);
    let Fetched { bytes, media_type } = fetch(page.as_str(), MAX_DOCUMENT_BYTES, progress)?;
    if media_type.starts_with("text/html") {
        return Err("it is a web page. Give the address of the Markdown, text or PDF file itself.".to_owned());
    }
    Ok((name_of(&page, bytes.starts_with(b"%PDF-")), bytes))
}

/// A failure is a sentence that goes on from a colon.
pub fn fetch(url: &str, limit: u64, progress: &Progress) -> Result<Fetched, String> {
    let url = Url::parse(url).map_err(|error| format!("{error}."))?;
    let too_large = || format!("it is past the limit of {} MB.", limit >> 20);
    let body = tempfile::NamedTempFile::new().map_err(|error| format!("{error}."))?;
    let mut curl = mindle_shell::command("curl");
    curl.args(["--disable", "--silent", "--show-error", "--fail", "--location", "--globoff", "--no-buffer"])
        .args(TIMEOUTS);
    curl.args(["--proto", "=http,https", "--proto-redir", "=http,https", "--max-filesize", &limit.to_string()]);
    curl.args(["--write-out", "%{content_type}", "--url", raw(&url).as_str(), "--output"]).arg(body.path());
    let curl = curl.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = curl.spawn().map_err(|error| format!("curl cannot be run ({error}). Install it."))?;

    let received = || body.as_file().metadata().map_or(0, |file| file.len());
    while matches!(child.try_wait(), Ok(None)) && received() <= limit && !progress.is_cancelled() {
        progress.reach(received());
        std::thread::sleep(GLANCE);
    }
    child.kill().map_err(|error| format!("curl cannot be stopped ({error})."))?;
    let output = child.wait_with_output().map_err(|error| format!("{error}."))?;
    if progress.is_cancelled() {
        return Err(CANCELLED.to_owned());
    } else if received() > limit || output.status.code() == Some(TOO_LARGE) {
        return Err(too_large());
    } else if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        let cause = message.lines().next().unwrap_or_default();
        let cause = cause.split_once(") ").map_or(cause, |(_, cause)| cause).trim_end_matches(['.', ' ']);
        return Err(format!("{cause}. Check the address and the connection."));
    }
    let bytes = std::fs::read(body.path()).map_err(|error| format!("{error}."))?;
    Ok(Fetched { bytes, media_type: String::from_utf8_lossy(&output.stdout).to_lowercase() })
}

fn on_github(url: &Url) -> Option<Vec<&str>> {
    let segments = url.path_segments().filter(|_| matches!(url.host_str(), Some("github.com" | "www.github.com")))?;
    Some(segments.filter(|segment| !segment.is_empty()).collect())
}

/// A GitHub repository stands for its README.
pub(crate) fn page_of(url: &Url) -> Url {
    let readme = match on_github(url).as_deref() {
        Some([owner, repository]) => url.join(&format!("/{owner}/{repository}/blob/HEAD/README.md")).ok(),
        _ => None,
    };
    readme.unwrap_or_else(|| url.clone())
}

/// The file that a page on GitHub shows.
fn raw(url: &Url) -> Url {
    let raw = match on_github(url).as_deref() {
        Some([owner, repository, "blob", rest @ ..]) => {
            Url::parse(&format!("https://raw.githubusercontent.com/{owner}/{repository}/{}", rest.join("/"))).ok()
        }
        _ => None,
    };
    raw.unwrap_or_else(|| url.clone())
}

fn name_of(url: &Url, is_pdf: bool) -> String {
    let last = url.path().rsplit('/').find(|segment| !segment.is_empty()).unwrap_or("Document.md");
    let name = percent_decode_str(last)
        .decode_utf8_lossy()
        .replace(|character: char| character == '/' || character.is_control(), " ");
    // The end is kept, since it tells the file's kind.
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(120))..].trim_start_matches('.');
    match name {
        "" => "Document.md".to_owned(),
        _ if is_pdf && !name.to_lowercase().ends_with(".pdf") => format!("{name}.pdf"),
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn github_pages_stand_for_their_files() {
        for (typed, file) in [
            (
                "https://github.com/o/r/blob/main/docs/a%20b.md?plain=1",
                "https://raw.githubusercontent.com/o/r/main/docs/a%20b.md",
            ),
            ("https://www.github.com/o/r/", "https://raw.githubusercontent.com/o/r/HEAD/README.md"),
            ("https://github.com/o/r/issues/1", "https://github.com/o/r/issues/1"),
            ("https://example.com/o/r/blob/main/a.md", "https://example.com/o/r/blob/main/a.md"),
        ] {
            assert_eq!(raw(&page_of(&Url::parse(typed).unwrap())).as_str(), file);
        }
    }

    #[test]
    fn a_copy_is_named_within_its_folder() {
        let name = |url: &str, is_pdf| name_of(&Url::parse(url).unwrap(), is_pdf);
        assert_eq!(name("https://example.com/..%2F..%2Fa.md", false), " .. a.md");
        assert_eq!(name("https://example.com/pdf/2401.12345v2", true), "2401.12345v2.pdf");
        assert_eq!(name("https://example.com", false), "Document.md");
    }
}
