//! A pull request with all its threads, in the shape that GitHub's GraphQL gives it.

use mindle_git::ObjectId;
use mindle_sidecar::{Id, Timestamp};
use serde::Deserialize;

use crate::address::PullRequestName;
use crate::marks;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequest {
    pub number: u32,
    pub url: String,
    pub title: String,
    pub body: String,
    /// `OPEN`, `CLOSED` or `MERGED`.
    pub state: String,
    pub author: Option<Account>,
    pub viewer_did_author: bool,
    pub head_ref_oid: ObjectId,
    pub base_ref_name: String,
    pub base_ref_oid: ObjectId,
    /// `None` if that fork has been deleted.
    pub head_repository: Option<Named>,
    pub review_threads: Page<Thread>,
    pub reviews: Page<Comment>,
}

#[derive(Clone, Deserialize)]
pub struct Account {
    pub login: String,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    pub name_with_owner: String,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub nodes: Vec<T>,
    #[serde(default)]
    pub page_info: PageInfo,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageInfo {
    pub has_next_page: bool,
    pub end_cursor: Option<String>,
}

/// Its lines count from 1. One on a whole file has none, and one that is outdated has only the original ones.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    pub id: String,
    pub is_resolved: bool,
    pub path: String,
    pub line: Option<usize>,
    pub start_line: Option<usize>,
    pub original_line: Option<usize>,
    pub original_start_line: Option<usize>,
    pub diff_side: DiffSide,
    pub comments: Page<Comment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, serde::Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum DiffSide {
    Left,
    Right,
}

/// In a thread, or a review's own text.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    pub id: String,
    /// As the REST calls know it.
    #[serde(default)]
    pub full_database_id: Option<serde_json::Value>,
    pub body: String,
    /// `None` for a deleted account.
    pub author: Option<Account>,
    pub created_at: Timestamp,
    pub viewer_did_author: bool,
    pub state: String,
    /// The patch down to its line, as it was when it was written.
    #[serde(default)]
    pub diff_hunk: String,
    #[serde(default)]
    pub original_commit: Option<Commit>,
}

#[derive(Clone, Deserialize)]
pub struct Commit {
    pub oid: ObjectId,
}

impl<T> Page<T> {
    /// The cursor to go on from, unless this is the last page.
    pub fn next(&self) -> Option<&str> {
        self.page_info.end_cursor.as_deref().filter(|_| self.page_info.has_next_page)
    }
}

impl PullRequest {
    /// As `owner/name#12`. Notes say that they have come from it.
    pub fn name(&self) -> String {
        let repository = PullRequestName::at(&self.url).and_then(|wanted| wanted.repository);
        format!("{}#{}", repository.map(|name| name.to_string()).unwrap_or_default(), self.number)
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = &Comment> {
        self.review_threads.nodes.iter().flat_map(|thread| &thread.comments.nodes).chain(&self.reviews.nodes)
    }
}

impl Comment {
    /// Only its author sees it, who has yet to submit its review.
    pub fn is_pending(&self) -> bool {
        self.state == "PENDING"
    }

    /// The ids of the notes and replies that it is. A stranger's mark could hide their words, so only the person's own count.
    pub fn ids(&self) -> Vec<Id> {
        let marked = if self.viewer_did_author { marks::found_in(&self.body) } else { Vec::new() };
        if marked.is_empty() { vec![Id::of_words(&format!("github {}", self.id))] } else { marked }
    }

    /// GitHub gives it as text, since it has outgrown 32 bits.
    pub fn number(&self) -> Option<u64> {
        let id = self.full_database_id.as_ref()?;
        id.as_u64().or_else(|| id.as_str()?.parse().ok())
    }
}
