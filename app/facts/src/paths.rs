//! The files that matter whatever has changed in them: those that CI runs, and those that instruct agents.

use crate::fact::{Fact, Kind};
use crate::file::Examined;

/// From the top of the repository. Each is a file, or a folder with all that it holds.
const CI: [&str; 16] = [
    ".github/workflows",
    ".github/actions",
    ".gitea/workflows",
    ".forgejo/workflows",
    ".gitlab-ci.yml",
    ".gitlab/ci",
    ".circleci",
    ".buildkite",
    ".ci",
    ".travis.yml",
    ".drone.yml",
    ".woodpecker",
    ".woodpecker.yml",
    "Jenkinsfile",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
];
const AGENT_SETTINGS: [&str; 18] = [
    ".claude",
    ".mcp.json",
    ".agents",
    ".codex",
    ".gemini",
    ".cursor",
    ".cursorrules",
    ".windsurf",
    ".windsurfrules",
    ".clinerules",
    ".opencode",
    "opencode.json",
    "opencode.jsonc",
    ".aider.conf.yml",
    ".vscode/mcp.json",
    ".github/copilot-instructions.md",
    ".github/instructions",
    ".github/agents",
];
/// An agent reads these in any folder that it works in.
const AGENT_INSTRUCTIONS: [&str; 5] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md"];
/// What lies in one of these is the product's own data.
const SAMPLE_FOLDERS: [&str; 6] = ["templates", "template", "fixtures", "__fixtures__", "testdata", "snapshots"];

pub fn fact_of(file: &Examined<'_>) -> Option<Fact> {
    let is_under = |places: &[&str]| places.iter().any(|place| file.name.starts_with(place));
    let is_sample = file.name.iter().any(|part| SAMPLE_FOLDERS.iter().any(|folder| part == *folder));
    let is_instructions = AGENT_INSTRUCTIONS.iter().any(|name| file.name.ends_with(name)) && !is_sample;
    let (kind, text) = if is_instructions || is_under(&AGENT_SETTINGS) {
        (Kind::AgentConfigChanged, "Instructions or settings for agents have changed.")
    } else if is_under(&CI) && file.text.is_none_or(|text| text.prose().is_none()) {
        (Kind::CiChanged, "What CI runs has changed.")
    } else {
        return None;
    };
    // Having dismissed one change of such a file says nothing of the next.
    let version = file.text.map(|text| text.versions().after.to_string()).unwrap_or_default();
    Some(file.fact(kind, None, &version, text.to_owned()))
}
