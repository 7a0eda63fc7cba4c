//! What git calls the person.

use std::path::Path;

use crate::command::Git;

/// From their own settings, and not from any repository's.
pub fn persons_name() -> Option<String> {
    Git::new(Path::new("/"), "config").with(["--global", "--includes", "user.name"]).answer().ok()?
}
