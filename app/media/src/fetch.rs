//! The only code that touches the network. It goes through the system's `curl`, so that the
//! person's certificates and proxy apply.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::Result;
use crate::picture::MAX_IMAGE_BYTES;

/// Only ever to be called because the person asked for this URL.
pub fn fetch(url: &str) -> Result<Vec<u8>> {
    let mut curl = Command::new("curl");
    curl.args(["--disable", "--silent", "--show-error", "--fail", "--location", "--globoff", "--max-time", "30"]);
    curl.args(["--proto", "=http,https", "--proto-redir", "=http,https", "--url", url]);
    let curl = curl.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = curl.spawn().map_err(|error| format!("curl cannot be run ({error}); install it"))?;

    let mut bytes = Vec::new();
    // Closing the pipe at the limit ends the transfer.
    child.stdout.take().map(|pipe| pipe.take(MAX_IMAGE_BYTES + 1).read_to_end(&mut bytes));
    let output = child.wait_with_output().map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MAX_IMAGE_BYTES {
        return Err(format!("it is past the limit of {} MB", MAX_IMAGE_BYTES >> 20));
    }
    let message = String::from_utf8_lossy(&output.stderr);
    let cause = message.split_once(") ").map_or(&*message, |(_, cause)| cause).trim();
    if output.status.success() { Ok(bytes) } else { Err(cause.to_owned()) }
}
