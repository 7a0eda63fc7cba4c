//! Asking GitHub for a pull request. The request that finds it brings its first hundred threads too.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::address::{Remote, RepositoryName};
use crate::error::Error;
use crate::gh::Gh;
use crate::pull_request::{Page, PullRequest};

const PAGE: &str = "pageInfo { hasNextPage endCursor }";
const TEXT: &str = "id body author { login } createdAt viewerDidAuthor state";
const PARENT: &str = "parent { nameWithOwner }";
const ARGUMENTS: &str = "$owner: String!, $name: String!";
const REPOSITORY: &str = "repository(owner: $owner, name: $name)";

fn comments(after: &str) -> String {
    format!(
        "comments(first: 100, after: {after}) {{ {PAGE} nodes {{ {TEXT} fullDatabaseId diffHunk originalCommit {{ oid }} }} }}"
    )
}

fn threads(after: &str) -> String {
    let fields = "id isResolved path line startLine originalLine originalStartLine diffSide";
    format!("reviewThreads(first: 100, after: {after}) {{ {PAGE} nodes {{ {fields} {} }} }}", comments("null"))
}

fn reviews(after: &str) -> String {
    format!("reviews(first: 100, after: {after}) {{ {PAGE} nodes {{ {TEXT} }} }}")
}

fn fields() -> String {
    let own = "number url title body state author { login } viewerDidAuthor headRefOid baseRefName baseRefOid";
    format!("{own} headRepository {{ nameWithOwner }} {} {}", threads("null"), reviews("null"))
}

impl RepositoryName {
    pub(crate) fn gh(&self) -> Gh<'_> {
        Gh { host: &self.host }
    }

    /// `declared` are the `variables` besides the repository's own.
    fn ask(&self, declared: &str, selection: &str, mut variables: Value) -> Result<Value, Error> {
        (variables["owner"], variables["name"]) = (json!(self.owner), json!(self.name));
        self.gh().graphql(
            &format!("query({ARGUMENTS}, {declared}) {{ viewer {{ login }} {REPOSITORY} {{ {selection} }} }}"),
            variables,
        )
    }

    fn read<T: DeserializeOwned>(&self, value: &mut Value) -> Result<T, Error> {
        serde_json::from_value(value.take())
            .map_err(|cause| self.gh().no_answer(&format!("its answer was not understood: {cause}")))
    }

    pub(crate) fn pull_request(&self, number: u32) -> Result<PullRequest, Error> {
        let selection = format!("pullRequest(number: $number) {{ {} }}", fields());
        let mut answer = self.ask("$number: Int!", &selection, json!({"number": number}))?;
        self.with_every_page(self.read(&mut answer["repository"]["pullRequest"])?)
    }

    /// The repository that this is a fork of.
    pub(crate) fn parent(&self) -> Result<Option<Self>, Error> {
        Ok(self.parent_in(&self.ask("", PARENT, json!({}))?))
    }

    fn parent_in(&self, answer: &Value) -> Option<Self> {
        Self::new(&self.host, answer["repository"]["parent"]["nameWithOwner"].as_str()?)
    }

    /// Here or in the repository that this is a fork of. A stranger's branch may have the same name, so it must be one of `own`.
    pub(crate) fn pull_request_of(&self, branch: &str, own: &[Remote]) -> Result<Option<(Self, PullRequest)>, Error> {
        let open =
            format!("pullRequests(headRefName: $branch, states: OPEN, first: 10) {{ nodes {{ {} }} }}", fields());
        let mut answer = self.ask("$branch: String!", &format!("{PARENT} {open}"), json!({"branch": branch}))?;
        let found: Page<PullRequest> = self.read(&mut answer["repository"]["pullRequests"])?;
        let is_own = |pull: &PullRequest| {
            let head = pull.head_repository.as_ref().and_then(|head| Self::new(&self.host, &head.name_with_owner));
            head.is_some_and(|head| {
                answer["viewer"]["login"] == *head.owner || own.iter().any(|remote| remote.repository.is(&head))
            })
        };
        if let Some(pull) = found.nodes.into_iter().find(is_own) {
            return Ok(Some((self.clone(), self.with_every_page(pull)?)));
        }
        self.parent_in(&answer).map_or(Ok(None), |parent| parent.pull_request_of(branch, own))
    }

    /// Each reply is a review too, so there are as many pages of those. One request brings the next page of both.
    fn with_every_page(&self, mut pull: PullRequest) -> Result<PullRequest, Error> {
        while pull.review_threads.next().is_some() || pull.reviews.next().is_some() {
            let more_threads = pull.review_threads.next().map(|after| threads(&json!(after).to_string()));
            let more_reviews = pull.reviews.next().map(|after| reviews(&json!(after).to_string()));
            let fields = [more_threads, more_reviews].map(Option::unwrap_or_default).join(" ");
            let selection = format!("pullRequest(number: $number) {{ {fields} }}");
            let mut answer = self.ask("$number: Int!", &selection, json!({"number": pull.number}))?;
            let answer = &mut answer["repository"]["pullRequest"];
            self.add_page(&mut pull.review_threads, &mut answer["reviewThreads"])?;
            self.add_page(&mut pull.reviews, &mut answer["reviews"])?;
        }
        let selection = format!("... on PullRequestReviewThread {{ {} }}", comments("$after"));
        let query = format!("query($id: ID!, $after: String) {{ node(id: $id) {{ {selection} }} }}");
        for thread in &mut pull.review_threads.nodes {
            while let Some(after) = thread.comments.next() {
                let mut answer = self.gh().graphql(&query, json!({"id": thread.id, "after": after}))?;
                self.add_page(&mut thread.comments, &mut answer["node"]["comments"])?;
            }
        }
        Ok(pull)
    }

    /// Does nothing if `all` is complete.
    fn add_page<T: DeserializeOwned>(&self, all: &mut Page<T>, answer: &mut Value) -> Result<(), Error> {
        if all.next().is_some() {
            let page: Page<T> = self.read(answer)?;
            all.nodes.extend(page.nodes);
            all.page_info = page.page_info;
        }
        Ok(())
    }
}
