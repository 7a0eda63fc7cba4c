//! Addresses as people type them.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use crate::error::Error;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Web(Url),
    #[serde(rename = "ssh")]
    Remote(Remote),
}

/// A file on a host that `ssh` reaches. A relative path starts at the home folder there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Remote {
    host: String,
    path: String,
}

impl Origin {
    /// `https://` may be left out.
    pub fn web(typed: &str) -> Result<Self, Error> {
        let typed = typed.trim();
        let url = Url::parse(&if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") });
        let url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| Error::Address(typed.to_owned()))?;
        url.set_fragment(None);
        Ok(Self::Web(url))
    }

    pub fn remote(typed: &str) -> Result<Self, Error> {
        Remote::try_from(typed.trim().to_owned()).map(Self::Remote)
    }

    /// `None` for a path on this machine. As with `scp`, a slash before the colon makes it one.
    pub fn of_argument(argument: &Path) -> Result<Option<Self>, Error> {
        let Some((typed, (before, after))) = argument.to_str().and_then(|typed| Some((typed, typed.split_once(':')?)))
        else {
            return Ok(None);
        };
        // `plan.md:12:…`, as grep and compilers print it, is no reason to look for a host.
        let is_line = after.split([':', '-']).next().is_some_and(|number| number.parse::<u32>().is_ok())
            && !after.contains(['.', '/']);
        if before.contains('/') || is_line || Path::new(before).is_file() || argument.symlink_metadata().is_ok() {
            return Ok(None);
        }
        if after.starts_with("//") { Self::web(typed) } else { Self::remote(typed) }.map(Some)
    }

    pub fn without_credentials(&self) -> Self {
        match self {
            Self::Web(url) => Self::Web(without_credentials(url)),
            Self::Remote(_) => self.clone(),
        }
    }

    pub fn host(&self) -> &str {
        match self {
            Self::Web(url) => url.host_str().unwrap_or_default(),
            Self::Remote(remote) => &remote.host,
        }
    }

    /// Where a relative link or image in this document leads.
    pub fn join(&self, target: &str) -> Option<Self> {
        match self {
            Self::Web(url) => {
                Self::web(crate::web::page_of(&without_credentials(url)).join(target).ok()?.as_str()).ok()
            }
            Self::Remote(Remote { host, path }) => {
                let target =
                    percent_encoding::percent_decode_str(target.split(['#', '?']).next()?).decode_utf8().ok()?;
                Self::remote(&format!("{host}:{}", joined(path.as_ref(), Path::new(&*target)).to_str()?)).ok()
            }
        }
    }
}

impl Remote {
    /// As `ssh` takes it.
    pub(crate) fn destination(&self) -> String {
        self.host.replace(['[', ']'], "")
    }

    pub(crate) fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

impl TryFrom<String> for Remote {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self, Error> {
        // An IPv6 address is in brackets.
        let is_bracketed = typed.split(':').next().is_some_and(|start| start.contains('['));
        let colon = if is_bracketed { typed.find("]:").map(|at| at + 1) } else { typed.find(':') };
        let remote = colon
            .map(|at| Self { host: typed[..at].to_owned(), path: typed[at + 1..].trim_start_matches("~/").to_owned() });
        // A ProxyCommand hands the host and the user to a shell.
        let is_plain = |name: &str| {
            let is_allowed = |character: char| character.is_alphanumeric() || "._-:%+".contains(character);
            !name.is_empty() && !name.starts_with('-') && name.chars().all(is_allowed)
        };
        let is_sound = |remote: &Self| {
            remote.destination().split('@').all(is_plain)
                && !matches!(remote.name(), "" | "." | "..")
                && !remote.path.contains('\0')
        };
        remote.filter(is_sound).ok_or(Error::Address(typed))
    }
}

impl From<Remote> for String {
    fn from(Remote { host, path }: Remote) -> Self {
        format!("{host}:{path}")
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Web(url) => without_credentials(url).fmt(f),
            Self::Remote(remote) => String::from(remote.clone()).fmt(f),
        }
    }
}

/// For whatever agents, exports and the browser see.
fn without_credentials(url: &Url) -> Url {
    let mut shown = url.clone();
    // These fail only for a URL with no host, which has no credentials either.
    shown.set_username("").and_then(|()| shown.set_password(None)).unwrap_or_default();
    shown
}

/// A file has one address however links lead to it, and so one copy.
fn joined(document: &Path, target: &Path) -> PathBuf {
    let mut path = document.with_file_name("");
    for part in target.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => {
                path.pop();
            }
            part => path.push(part),
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_leads_to_one_address_with_no_credentials() {
        let join =
            |origin: Result<Origin, Error>, target| serde_json::to_string(&origin.unwrap().join(target)).unwrap();
        assert_eq!(join(Origin::remote("box:docs/a.md"), "./../b%20c.md#top"), r#"{"ssh":"box:b c.md"}"#);
        assert_eq!(join(Origin::remote("box:a.md"), "../b.md"), r#"{"ssh":"box:../b.md"}"#);
        assert_eq!(
            join(Origin::web("https://me:secret@example.com/a.md"), "b.md"),
            r#"{"web":"https://example.com/b.md"}"#
        );
    }
}
