//! The manual as MCP resources, and the loop as a prompt. The helper and the app serve the same.

use rmcp::ErrorData;
use rmcp::model::{
    GetPromptResult, ListPromptsResult, ListResourcesResult, Prompt, PromptMessage, ReadResourceResult, Resource,
    ResourceContents, Role,
};

use crate::tools::INSTRUCTIONS;

const ROOT: &str = "mindle://manual/";
const MARKDOWN: &str = "text/markdown";
const WATCH: &str = "watch";

macro_rules! pages {
    ($($name:literal: $description:literal,)*) => {
        &[$(($name, $description, include_str!(concat!("../../docs/", $name)))),*]
    };
}

/// Each with its name, what it is about, and its text.
pub const PAGES: &[(&str, &str, &str)] = pages! {
    "getting-started.md": "Guide: installing, connecting an agent, and a first note",
    "review-a-plan.md": "Guide: notes, verdicts and later rounds on one file",
    "review-a-branch.md": "Guide: the overview, the files, later rounds and the commit",
    "work-with-colleagues.md": "Guide: pull requests, shared notes, Word and PDF",
    "keys.md": "Every keyboard shortcut",
    "reading.md": "What Mindle draws, getting around, and settings",
    "notes.md": "Writing notes, how they follow edits, git, and recovery",
    "review.md": "Changes, ties, suggestions, edits, verdicts and versions",
    "change-sets.md": "Scopes, rounds and viewed marks of a branch or a folder",
    "overview.md": "A review's overview, facts, the order of files, and definitions",
    "turns.md": "What each prompt changed, taking a turn back, and whether the tests ran",
    "pull-requests.md": "What is committed, pulled and posted",
    "projects.md": "The inbox, notifications, finding, and the files panel",
    "colleagues.md": "Out to text, Word, PDF or HTML, and comments back in",
    "sources.md": "PDFs, pictures, URLs, the clipboard and SSH",
    "waking.md": "How each client is woken, and agents that Mindle starts",
    "agents.md": "The tools, events and the loop",
    "connections.md": "Installing in a client, grants, workspaces and HTTP",
    "command-line.md": "Subcommands and folders",
    "sidecar-format.md": "The file that notes live in",
    "glossary.md": "The words that the manual uses",
    "limits.md": "Sizes, how often Mindle is wrong, and what has not been run",
    "privacy.md": "What is sent, seen and stored",
    "troubleshooting.md": "What to do when something does not work",
    "mac.md": "The Dock and the command",
};

pub fn resources() -> ListResourcesResult {
    let pages =
        PAGES.iter().map(|&(name, about, _)| Resource::new(format!("{ROOT}{name}"), name).with_description(about));
    ListResourcesResult::with_all_items(pages.map(|page| page.with_mime_type(MARKDOWN)).collect())
}

pub fn resource(uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let page = PAGES.iter().find(|page| uri.strip_prefix(ROOT) == Some(page.0));
    let page =
        page.ok_or_else(|| ErrorData::resource_not_found("The manual has no such page. See resources/list.", None))?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(page.2, uri).with_mime_type(MARKDOWN)]))
}

pub fn prompts() -> ListPromptsResult {
    ListPromptsResult::with_all_items(vec![Prompt::new(
        WATCH,
        Some("Watch my Mindle annotations and answer them"),
        None,
    )])
}

pub fn prompt(name: &str) -> Result<GetPromptResult, ErrorData> {
    if name != WATCH {
        return Err(ErrorData::invalid_params("The only prompt is `watch`.", None));
    }
    let text = format!("Watch my Mindle annotations and answer them.\n\n{INSTRUCTIONS}");
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]))
}

/// The methods of `ServerHandler` that serve all this.
#[macro_export]
macro_rules! serve_manual {
    () => {
        async fn list_resources(
            &self,
            _: Option<rmcp::model::PaginatedRequestParams>,
            _: rmcp::service::RequestContext<rmcp::RoleServer>,
        ) -> Result<rmcp::model::ListResourcesResult, rmcp::ErrorData> {
            Ok($crate::manual::resources())
        }

        async fn read_resource(
            &self,
            request: rmcp::model::ReadResourceRequestParams,
            _: rmcp::service::RequestContext<rmcp::RoleServer>,
        ) -> Result<rmcp::model::ReadResourceResponse, rmcp::ErrorData> {
            $crate::manual::resource(&request.uri).map(Into::into)
        }

        async fn list_prompts(
            &self,
            _: Option<rmcp::model::PaginatedRequestParams>,
            _: rmcp::service::RequestContext<rmcp::RoleServer>,
        ) -> Result<rmcp::model::ListPromptsResult, rmcp::ErrorData> {
            Ok($crate::manual::prompts())
        }

        async fn get_prompt(
            &self,
            request: rmcp::model::GetPromptRequestParams,
            _: rmcp::service::RequestContext<rmcp::RoleServer>,
        ) -> Result<rmcp::model::GetPromptResponse, rmcp::ErrorData> {
            $crate::manual::prompt(&request.name).map(Into::into)
        }
    };
}
