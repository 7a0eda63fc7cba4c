//! What an agent is called.

pub const KNOWN_TAGS: [&str; 6] = ["claude-code", "claude-desktop", "codex", "cursor", "gemini", "vscode"];
const MAX_TAG_CHARS: usize = 32;

/// The tag for a client's own name for itself. A tag labels; it grants nothing.
pub fn agent_tag(client_name: &str) -> Option<String> {
    let name = client_name.to_lowercase();
    let words: Vec<_> =
        name.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("-");
    let tag = match name.as_str() {
        "" => return None,
        "claude-ai" => "claude-desktop",
        _ if name.starts_with("local-agent-mode") => "claude-desktop",
        "cursor-vscode" => "cursor",
        "codex-mcp-client" => "codex",
        "gemini-cli-mcp-client" => "gemini",
        "visual-studio-code" => "vscode",
        other => other[..other.len().min(MAX_TAG_CHARS)].trim_end_matches('-'),
    };
    Some(tag.to_owned())
}
