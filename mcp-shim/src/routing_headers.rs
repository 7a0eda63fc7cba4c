//! What the stateless protocol repeats of a message in HTTP headers, so that a gateway need not read its body.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hyper::header::HeaderMap;
use serde_json::Value;

pub const VERSION: &str = "mcp-protocol-version";
const VERSION_IN_META: &str = "io.modelcontextprotocol/protocolVersion";

#[derive(Default)]
pub struct RoutingHeaders {
    /// Of each tool's input, by its name. They say which arguments go into headers.
    schemas: HashMap<String, Value>,
}

impl RoutingHeaders {
    /// Takes in the result of `tools/list`.
    pub fn learn(&mut self, result: &Value) {
        for tool in result["tools"].as_array().into_iter().flatten() {
            self.schemas.extend(tool["name"].as_str().map(|name| (name.to_owned(), tool["inputSchema"].clone())));
        }
    }

    pub fn of(&self, message: &Value) -> HeaderMap {
        let (params, mut headers) = (&message["params"], HeaderMap::new());
        let Some(version) = params["_meta"].get(VERSION_IN_META) else { return headers };
        let name = ["name", "uri", "taskId"].into_iter().find_map(|key| params.get(key)).unwrap_or(&Value::Null);
        for (header, value) in [(VERSION, version), ("mcp-method", &message["method"]), ("mcp-name", name)] {
            add(&mut headers, header, value);
        }
        if let Some(schema) =
            name.as_str().and_then(|name| self.schemas.get(name)).filter(|_| message["method"] == "tools/call")
        {
            add_arguments(&mut headers, schema, &params["arguments"]);
        }
        headers
    }
}

fn add_arguments(headers: &mut HeaderMap, schema: &Value, arguments: &Value) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        match property["x-mcp-header"].as_str() {
            Some(header) => add(headers, &format!("mcp-param-{header}"), &arguments[name]),
            None => add_arguments(headers, property, &arguments[name]),
        }
    }
}

/// A value that a header cannot hold as it is goes in Base64.
fn add(headers: &mut HeaderMap, name: &str, value: &Value) {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return,
    };
    let is_plain =
        text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && text.trim() == text && !text.starts_with("=?base64?");
    let text = if is_plain { text } else { format!("=?base64?{}?=", STANDARD.encode(text)) };
    headers.extend(name.parse::<hyper::header::HeaderName>().ok().zip(text.parse().ok()));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_task_is_named_by_its_id_and_marked_arguments_are_repeated() {
        let mut routing = RoutingHeaders::default();
        let place = json!({"properties": {"city": {"x-mcp-header": "City"}}});
        let schema = json!({"properties": {"place": place, "size": {"x-mcp-header": "Size"}, "note": {}}});
        routing.learn(&json!({"tools": [{"name": "deploy", "inputSchema": schema}]}));
        let meta = json!({VERSION_IN_META: "2026-07-28"});

        let task = routing.of(&json!({"method": "tasks/get", "params": {"taskId": "t1", "_meta": meta}}));
        let arguments = json!({"place": {"city": "Köln"}, "size": 3, "note": "private"});
        let call = routing
            .of(&json!({"method": "tools/call", "params": {"name": "deploy", "arguments": arguments, "_meta": meta}}));

        assert_eq!(task["mcp-name"], "t1");
        assert_eq!([&call["mcp-param-city"], &call["mcp-param-size"]], ["=?base64?S8O2bG4=?=", "3"]);
        assert_eq!(call.len(), 5);
    }
}
