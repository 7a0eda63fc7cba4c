//! Fetching a pull request into the data folder, so that the person's own clone stays as it is.

use std::path::{Path, PathBuf};

use mindle_git::{Fetch, Repository};
use mindle_review::{FETCHED_BRANCHES, FetchedBranch};
use mindle_session::Session;

use crate::address::{PullRequestName, remotes_of, url_of};
use crate::error::Error;
use crate::gh;
use crate::pull_request::PullRequest;

/// Has where the pull request was last fetched from, unless that holds a password.
const URL: &str = "url.json";

#[derive(Clone, Copy, PartialEq)]
pub enum Fetching {
    /// With what has been pushed since the last time.
    Latest,
    /// What the person is reviewing stays as it is.
    OnlyIfNew,
}

/// Returns the folder to review. `near` is a folder of the clone at hand, if there is one.
pub fn fetch(
    session: &Session,
    wanted: &PullRequestName,
    near: Option<&Path>,
    fetching: Fetching,
) -> Result<(PathBuf, PullRequest), Error> {
    // Beside one pull request, a number means another of its repository.
    let beside =
        near.and_then(|near| PullRequestName::at(&FetchedBranch::around(&session.library.data, near)?.address));
    let repository = wanted.repository.clone().or(beside.and_then(|beside| beside.repository));
    let wanted = &PullRequestName { repository, number: wanted.number };
    let clone = near.map(Repository::holding).transpose();
    let (clone, remotes) = match &wanted.repository {
        // An address needs no clone.
        Some(_) => clone
            .ok()
            .flatten()
            .map_or((None, Vec::new()), |clone| (Some(clone.clone()), remotes_of(&clone).unwrap_or_default())),
        None => {
            let clone = clone?.ok_or(Error::NoRemote)?;
            (Some(clone.clone()), remotes_of(&clone)?)
        }
    };
    let repository = wanted.repository.clone().unwrap_or_else(|| remotes[0].repository.clone());
    if wanted.repository.is_some() && !gh::knows(&repository.host)? {
        return Err(Error::UnknownHost(repository.host));
    }
    let (repository, pull) = match repository.pull_request(wanted.number) {
        Err(Error::NotFound(_))
            if wanted.repository.is_none()
                && let Some(parent) = repository.parent()? =>
        {
            (parent.clone(), parent.pull_request(wanted.number)?)
        }
        pull => (repository, pull?),
    };
    let key = format!("{}/{repository}#{}", repository.host, pull.number).to_lowercase();
    let stored = session.library.data.of_key(FETCHED_BRANCHES, key.as_bytes());
    let root = stored.child(&repository.name.to_lowercase());
    root.create()?;
    let _lock = stored.lock()?;
    let folder = session.library.real_path(root.path())?;
    if fetching == Fetching::OnlyIfNew && FetchedBranch::around(&session.library.data, &folder).is_some() {
        return Ok((folder, pull));
    }
    let remote = remotes.iter().find(|remote| remote.repository.is(&repository));
    // A later fetch may be asked for far from the clone, whose way in is the one that works.
    let url = remote
        .map(|remote| remote.url.clone())
        .or_else(|| stored.read_cache(URL))
        .unwrap_or_else(|| url_of(&repository));
    let fetch = Fetch {
        url: &url,
        credential_helper: &gh::credential_helper()?,
        head: &format!("refs/pull/{}/head", pull.number),
        branch: &format!("#{}", pull.number),
        base_branch: &pull.base_ref_name,
        base: &pull.base_ref_oid,
        lender: clone.as_ref().filter(|_| remote.is_some() || wanted.repository.is_none()),
    };
    fetch.into_folder(root.path()).map_err(Error::Fetch)?;
    if url::Url::parse(&url)
        .ok()
        .is_none_or(|url| url.scheme() == "ssh" || url.authority() == url.host_str().unwrap_or_default())
    {
        stored.write_json(URL, &url, mindle_storage::Keep::AsCache)?;
    }
    let fetched = FetchedBranch {
        address: pull.url.clone(),
        title: pull.title.clone(),
        description: without_hidden_advice(&pull.body),
        author: pull.author.as_ref().map_or("ghost", |author| &author.login).to_owned(),
        base: pull.base_ref_name.clone(),
    };
    fetched.store_in(&root)?;
    Ok((folder, pull))
}

/// A template leaves its advice in HTML comments at the starts of lines, which GitHub does not show.
fn without_hidden_advice(description: &str) -> String {
    let (mut shown, mut is_fenced, mut is_hidden) = (String::new(), false, false);
    for line in description.split_inclusive('\n') {
        is_fenced ^= !is_hidden && line.trim_start().starts_with("```");
        is_hidden |= !is_fenced && line.trim_start().starts_with("<!--");
        match line.split_once("-->") {
            _ if !is_hidden => shown += line,
            Some((_, rest)) => (is_hidden, shown) = (false, shown + rest),
            None => {}
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_templates_advice_is_left_out_but_not_a_comment_in_code() {
        let description = "<!-- Say why.\nBe brief. -->Because.\n```html\n<!-- kept -->\n```\n";

        assert_eq!(super::without_hidden_advice(description), "Because.\n```html\n<!-- kept -->\n```\n");
    }
}
