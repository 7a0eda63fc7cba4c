//! Which repository on GitHub a clone is of, and which pull request a person means.

use std::fmt;

use mindle_git::Repository;
use url::Url;

use crate::error::Error;
use crate::gh;

/// As `gh` prefers them. A fork's pull requests are in the first.
const REMOTES: [&str; 3] = ["upstream", "github", "origin"];

#[derive(Clone, Debug, PartialEq)]
pub struct RepositoryName {
    pub host: String,
    pub owner: String,
    pub name: String,
}

/// A pull request, as it is typed.
#[derive(Clone, Debug, PartialEq)]
pub struct PullRequestName {
    /// `None` for that of the clone at hand.
    pub(crate) repository: Option<RepositoryName>,
    pub number: u32,
}

/// One of a clone's, on GitHub.
pub struct Remote {
    pub repository: RepositoryName,
    pub url: String,
}

impl fmt::Display for RepositoryName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.owner, self.name)
    }
}

impl RepositoryName {
    /// Its parts go into requests and into the name of a folder, so each must be only a name.
    pub fn new(host: &str, owner_and_name: &str) -> Option<Self> {
        let (owner, name) = owner_and_name.trim_matches('/').trim_end_matches(".git").split_once('/')?;
        let is_name = |part: &str| {
            part.contains(|letter: char| letter.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        let host = match host.to_ascii_lowercase() {
            own if own.ends_with(".github.com") => gh::GITHUB.to_owned(),
            other => other,
        };
        ([&*host, owner, name].into_iter().all(is_name) && !host.starts_with('-')).then(|| Self {
            host,
            owner: owner.to_owned(),
            name: name.to_owned(),
        })
    }

    /// As `https://host/owner/name` or `git@host:owner/name`.
    fn of_remote(url: &str) -> Option<Self> {
        if url.contains("://") {
            let url = Url::parse(url).ok()?;
            return Self::new(url.host_str()?, url.path());
        }
        let (host, path) = url.split_once(':')?;
        Self::new(host.rsplit('@').next()?, path)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.host == other.host && self.to_string().eq_ignore_ascii_case(&other.to_string())
    }
}

impl PullRequestName {
    pub fn parse(typed: &str) -> Result<Self, Error> {
        let number = typed.trim().trim_start_matches('#').parse().ok().map(|number| Self { repository: None, number });
        number.or_else(|| Self::at(typed.trim())).ok_or_else(|| Error::BadAddress(typed.to_owned()))
    }

    /// `None` unless it is the address of a pull request, or of one of its pages.
    pub fn at(address: &str) -> Option<Self> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "https" | "http"))?;
        let [owner, name, "pull", number, ..] = url.path_segments()?.collect::<Vec<_>>()[..] else { return None };
        Some(Self {
            repository: Some(RepositoryName::new(url.host_str()?, &format!("{owner}/{name}"))?),
            number: number.parse().ok()?,
        })
    }
}

/// The likeliest to have its pull requests first. There is at least one.
pub fn remotes_of(clone: &Repository) -> Result<Vec<Remote>, Error> {
    let mut all = clone.remotes()?;
    all.sort_by_key(|remote| REMOTES.iter().position(|name| *name == remote.name).unwrap_or(REMOTES.len()));
    let (mut known, mut unknown) = (Vec::new(), None);
    for remote in &all {
        let names = [&remote.written, &remote.url].into_iter().filter_map(|url| RepositoryName::of_remote(url));
        for repository in names.flat_map(|name| [Some(name.clone()), behind_ssh_alias(name, &remote.url)]).flatten() {
            if gh::knows(&repository.host)? {
                known.push(Remote { repository, url: remote.url.clone() });
                break;
            }
            unknown.get_or_insert(repository.host);
        }
    }
    if let Some(repository) = named_for_gh() {
        let url = known.iter().find(|remote| remote.repository.is(&repository)).map(|remote| remote.url.clone());
        let url = url.or(all.first().filter(|_| known.is_empty()).map(|remote| remote.url.clone()));
        known.insert(0, Remote { url: url.unwrap_or_else(|| url_of(&repository)), repository });
    }
    if known.is_empty() { Err(unknown.map_or(Error::NoRemote, Error::UnknownHost)) } else { Ok(known) }
}

pub fn url_of(repository: &RepositoryName) -> String {
    format!("https://{}/{repository}.git", repository.host)
}

/// `GH_REPO` is `owner/name`, with or without a host before it.
fn named_for_gh() -> Option<RepositoryName> {
    let named = mindle_shell::variable("GH_REPO")?.into_string().ok()?;
    let host = mindle_shell::variable("GH_HOST").and_then(|host| host.into_string().ok());
    RepositoryName::new(host.as_deref().unwrap_or(gh::GITHUB), &named).or_else(|| {
        let (host, rest) = named.split_once('/')?;
        RepositoryName::new(host, rest)
    })
}

/// People with two accounts name a host such as `github-work` in their SSH settings. Asking for those connects to nothing.
fn behind_ssh_alias(name: RepositoryName, url: &str) -> Option<RepositoryName> {
    if name.host == gh::GITHUB || url.starts_with("http") {
        return None;
    }
    let settings = mindle_shell::command("ssh").args(["-G", &name.host]).output().ok()?.stdout;
    let host =
        String::from_utf8(settings).ok()?.lines().find_map(|line| Some(line.strip_prefix("hostname ")?.to_owned()))?;
    RepositoryName::new(&host, &name.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_is_read_however_it_is_written() {
        for url in [
            "https://token@github.com/owner/name.git",
            "git@github.com:owner/name",
            "ssh://git@ssh.github.com:443/owner/name.git/",
        ] {
            assert_eq!(RepositoryName::of_remote(url), RepositoryName::new("github.com", "owner/name"), "{url}");
        }
        for url in ["/srv/owner/name.git", "https://github.com/owner", "git@github.com:../..", "git@-oProxyCommand:a/b"]
        {
            assert_eq!(RepositoryName::of_remote(url), None, "{url}");
        }
    }

    #[test]
    fn a_pull_request_is_a_number_or_any_of_its_pages() {
        assert_eq!(PullRequestName::parse(" #12 ").unwrap(), PullRequestName { repository: None, number: 12 });
        assert_eq!(PullRequestName::parse("https://github.com/owner/name/pull/12/files#r3").unwrap().number, 12);
        assert_eq!(PullRequestName::at("https://github.com/owner/name/blob/pull/12.md"), None);
    }
}
