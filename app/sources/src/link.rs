//! `mindle://` links. Any page can hold one, so all that one can do is name something to show.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use mindle_sidecar::Id;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Origin};

const SCHEME: &str = "mindle:";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub target: LinkTarget,
    pub line: Option<usize>,
    pub note: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LinkTarget {
    File(PathBuf),
    /// The person must agree first.
    Elsewhere(Origin),
}

impl Link {
    pub fn is_one(text: &str) -> bool {
        text.get(..SCHEME.len() + 2).is_some_and(|start| start.eq_ignore_ascii_case("mindle://"))
    }
}

impl FromStr for Link {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refusal = || Error::Link(text.chars().take(200).collect());
        let url = Url::parse(text).map_err(|_| refusal())?;
        if !Self::is_one(text) || url.host_str() != Some("open") {
            return Err(refusal());
        }
        // A plus is itself, as in `C++`, and no space.
        let value = |name: &str| {
            let mut pairs = url.query()?.split('&').filter_map(|pair| pair.split_once('='));
            let (_, value) = pairs.find(|(key, _)| *key == name)?;
            Some(percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        let target = match (value("url"), value("host"), value("path")) {
            (Some(address), None, None) => LinkTarget::Elsewhere(Origin::web(&address)?),
            (None, Some(host), Some(path)) => LinkTarget::Elsewhere(Origin::remote(&format!("{host}:{path}"))?),
            (None, None, Some(path)) if path.starts_with('/') => LinkTarget::File(path.into()),
            _ => return Err(refusal()),
        };
        let line = value("line").map(|line| line.parse()).transpose().map_err(|_| refusal())?;
        let note = value("note").map(|note| note.parse()).transpose().map_err(|_| refusal())?;
        Ok(Self { target, line, note })
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        write!(f, "{SCHEME}//open?")?;
        match &self.target {
            LinkTarget::File(path) => write!(f, "path={}", escaped(&path.to_string_lossy()))?,
            LinkTarget::Elsewhere(origin @ Origin::Web(_)) => write!(f, "url={}", escaped(&origin.to_string()))?,
            LinkTarget::Elsewhere(origin @ Origin::Remote(remote)) => {
                write!(f, "host={}&path={}", escaped(origin.host()), escaped(&remote.path().to_string_lossy()))?;
            }
        }
        if let Some(line) = self.line {
            write!(f, "&line={line}")?;
        }
        if let Some(note) = self.note {
            write!(f, "&note={note}")?;
        }
        Ok(())
    }
}

pub fn path_of_file_url(text: &str) -> Option<PathBuf> {
    Url::parse(text).ok().filter(|_| text.starts_with("file://"))?.to_file_path().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_reads_back_as_it_was_made() {
        let targets = [
            LinkTarget::File("/notes/C++ & 50% #1?/été=.md".into()),
            LinkTarget::Elsewhere(Origin::remote("me@box:a b/c&d.md").unwrap()),
            LinkTarget::Elsewhere(Origin::web("https://example.com/a.md?x=1&y=2").unwrap()),
        ];
        for target in targets {
            let link = Link { target, line: Some(12), note: Some(Id::random()) };
            assert_eq!(link.to_string().parse::<Link>().unwrap(), link);
        }
        assert_eq!("MINDLE://open?path=/C++.md".parse::<Link>().unwrap().target, LinkTarget::File("/C++.md".into()));
    }

    #[test]
    fn what_is_no_place_to_show_is_refused() {
        let rests = ["approve?path=/a.md", "open", "open?path=a.md", "open?path=/a.md&line=x", "open?path=/a&note=1"];
        let elsewhere = ["open?host=-oProxyCommand%3Dx&path=a.md", "open?url=file:///a.md", "open?url=a.com&path=/a"];
        for rest in rests.into_iter().chain(elsewhere) {
            assert!(format!("mindle://{rest}").parse::<Link>().is_err(), "{rest}");
        }
    }
}
