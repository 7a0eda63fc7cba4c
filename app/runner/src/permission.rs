//! An agent's request for permission, as a question for the person.

use agent_client_protocol::v1::schema::{
    ContentBlock, Meta, PermissionOption, PermissionOptionKind, ToolCall, ToolCallContent,
};
use mindle_mcp_shim::tools::SERVER_NAME;
use serde_json::Value;

use crate::board::{Answer, Detail};

/// Where Claude's adapter and Gemini name a tool's server. The model cannot write there, as it can in a title.
const SERVER_POINTERS: [&str; 2] = ["/claudeCode/mcpServer/name", "/gemini-cli/mcp/server_name"];
/// What is longer cannot be read on a card, and so cannot be allowed there.
const MAX_SHOWN_BYTES: usize = 100_000;

/// To ask the agent was to allow these.
pub fn is_for_mindles_tool(meta: Option<&Meta>) -> bool {
    let meta = Value::from(meta.cloned().unwrap_or_default());
    SERVER_POINTERS.iter().any(|pointer| meta.pointer(pointer).is_some_and(|name| name == SERVER_NAME))
}

pub fn allows(option: &PermissionOption) -> bool {
    matches!(option.kind, PermissionOptionKind::AllowOnce | PermissionOptionKind::AllowAlways)
}

pub fn answer(option: &PermissionOption) -> Answer {
    let kind = match option.kind {
        PermissionOptionKind::AllowOnce => "Allow",
        PermissionOptionKind::AllowAlways => "Always allow",
        PermissionOptionKind::RejectAlways => "Never allow",
        _ => "Reject",
    };
    Answer { name: option.name.clone(), kind, allows: allows(option) }
}

/// All that the call would do, or `None` if that is too long to show.
pub fn details(call: &ToolCall) -> Option<Vec<Detail>> {
    let mut details = Vec::new();
    for content in &call.content {
        match content {
            ToolCallContent::Diff(diff) => {
                details.push(Detail::Text(diff.path.display().to_string()));
                details.push(edit(diff.old_text.as_deref().unwrap_or_default(), &diff.new_text));
            }
            ToolCallContent::Content(part) if let ContentBlock::Text(text) = &part.content => {
                details.push(Detail::Text(text.text.clone()));
            }
            _ => {}
        }
    }
    // A diff does not tell of such arguments as `replace_all`.
    let is_in_diff = |value: &Value| {
        call.content.iter().any(|content| match (content, value.as_str()) {
            (ToolCallContent::Diff(diff), Some(text)) => {
                diff.path.as_os_str() == text || diff.new_text == text || diff.old_text.as_deref() == Some(text)
            }
            _ => false,
        })
    };
    let arguments = call.raw_input.as_ref().map(|arguments| input(arguments, is_in_diff));
    details.extend(arguments.filter(|text| !text.is_empty()).map(Detail::Text));
    let size = |detail: &Detail| match detail {
        Detail::Text(text) => text.len(),
        Detail::Edit { before, after } => before.len() + after.len(),
    };
    (details.iter().map(size).sum::<usize>() <= MAX_SHOWN_BYTES).then_some(details)
}

/// Some agents send the whole file, twice.
fn edit(before: &str, after: &str) -> Detail {
    let [before, after]: [Vec<_>; 2] = [before, after].map(|text| text.split_inclusive('\n').collect());
    let same = |(one, other): &(&&str, &&str)| one == other;
    let start = before.iter().zip(&after).take_while(same).count();
    let end = before[start..].iter().rev().zip(after[start..].iter().rev()).take_while(same).count();
    Detail::Edit { before: before[start..before.len() - end].concat(), after: after[start..after.len() - end].concat() }
}

fn input(input: &Value, is_shown: impl Fn(&Value) -> bool) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match input.as_object() {
        Some(fields) => fields
            .iter()
            .filter(|(_, value)| !is_shown(value))
            .map(|(name, value)| format!("{name}: {}", plain(value)))
            .collect::<Vec<_>>()
            .join("\n"),
        None => plain(input),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_arguments_that_a_diff_does_not_show_are_shown_beside_it() {
        let diff = json!({"type": "diff", "path": "/a.py", "oldText": "one", "newText": "two"});
        let input = json!({"file_path": "/a.py", "old_string": "one", "new_string": "two", "replace_all": true});
        let call = json!({"toolCallId": "t", "title": "Edit", "content": [diff], "rawInput": input});

        let details = details(&serde_json::from_value(call).unwrap()).unwrap();

        assert!(matches!(&details[..], [_, Detail::Edit { .. }, Detail::Text(rest)] if rest == "replace_all: true"));
    }
}
