use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use super::{PATIENCE, Process};

/// An MCP client that can have several calls pending.
pub struct Agent {
    input: Box<dyn Write + Send>,
    messages: Receiver<Value>,
    early: HashMap<String, Value>,
    last_id: u64,
    /// What goes with each request.
    pub meta: Option<Value>,
    _helper: Option<Process>,
}

impl Agent {
    pub fn through(helper: &mut Command, name: &str) -> Self {
        let mut child = helper.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = child.stdin.take().unwrap();
        let output = child.stdout.take().unwrap();
        Self::greet(input, output, Some(Process(child)), name)
    }

    /// A client that declares the tasks extension.
    pub fn with_tasks(helper: &mut Command) -> Self {
        let mut child = helper.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = child.stdin.take().unwrap();
        let output = child.stdout.take().unwrap();
        let mut agent = Self::on(input, output, Some(Process(child)));
        agent.meta = Some(json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "claude-code", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {"extensions": {"io.modelcontextprotocol/tasks": {}}},
        }));
        agent
    }

    pub fn on_socket(socket: &Path) -> Self {
        let stream = UnixStream::connect(socket).unwrap();
        Self::greet(stream.try_clone().unwrap(), stream, None, "direct")
    }

    fn greet(
        input: impl Write + Send + 'static,
        output: impl Read + Send + 'static,
        helper: Option<Process>,
        name: &str,
    ) -> Self {
        let mut agent = Self::on(input, output, helper);
        let client = json!({"name": name, "version": "1"});
        agent.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
        agent.notify("notifications/initialized", json!({}));
        agent
    }

    fn on(input: impl Write + Send + 'static, output: impl Read + Send + 'static, helper: Option<Process>) -> Self {
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(serde_json::from_str(&line).expect("only protocol on stdout")))
        });
        Self { input: Box::new(input), messages, early: HashMap::new(), last_id: 0, meta: None, _helper: helper }
    }

    pub fn send_line(&mut self, line: &str) {
        self.input.write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    fn send(&mut self, method: &str, mut params: Value) -> Value {
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.last_id += 1;
        self.send_line(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string());
        self.last_id.into()
    }

    /// The whole response with this id.
    #[track_caller]
    pub fn response(&mut self, id: &Value) -> Value {
        while !self.early.contains_key(&id.to_string()) {
            let message = self.messages.recv_timeout(PATIENCE).expect("an answer");
            self.early.insert(message["id"].to_string(), message);
        }
        self.early.remove(&id.to_string()).unwrap()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(&id)
    }

    pub fn tools(&mut self) -> Vec<String> {
        super::column(&self.request("tools/list", json!({}))["result"]["tools"], "/name")
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> Value {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn outcome(&mut self, id: &Value) -> Result<Value, String> {
        let mut response = self.response(id);
        let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}")).to_owned();
        if response["result"]["isError"] == true {
            assert_eq!(response["result"].get("structuredContent"), None);
            return Err(text);
        }
        assert!(response.to_string().len() < 30_000);
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), response["result"]["structuredContent"]);
        Ok(response["result"]["structuredContent"].take())
    }

    #[track_caller]
    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let id = self.begin(tool, arguments);
        self.outcome(&id)
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.attempt(tool, arguments).unwrap()
    }

    #[track_caller]
    pub fn fail(&mut self, tool: &str, arguments: Value) -> String {
        self.attempt(tool, arguments).unwrap_err()
    }

    /// Starts a long wait, and returns after a later call has gone through the same connection.
    pub fn listen(&mut self) -> Value {
        let id = self.begin("wait_for_annotation_event", json!({"timeout_seconds": 35}));
        // A refusal has gone through as well.
        self.request("tools/call", json!({"name": "list_open_files", "arguments": {}}));
        id
    }

    #[track_caller]
    pub fn heard(&mut self, wait: &Value) -> Value {
        self.outcome(wait).unwrap()["events"].take()
    }

    /// The events that are ready, or that come within a second.
    #[track_caller]
    pub fn events(&mut self) -> Value {
        self.call("wait_for_annotation_event", json!({"timeout_seconds": 1}))["events"].take()
    }

    #[track_caller]
    /// The next verdict that reaches it. Other events are passed over.
    #[cfg(target_os = "linux")]
    pub fn next_verdict(&mut self) -> Value {
        let mut verdict = None;
        super::eventually("a verdict arrives", || {
            verdict =
                self.events().as_array().unwrap().iter().find(|event| event["type"] == "review_submitted").cloned();
            verdict.is_some()
        });
        verdict.unwrap()
    }

    pub fn notes(&mut self, path: &Path) -> Value {
        self.call("get_annotations", json!({"path": path, "status": "all"}))["annotations"].take()
    }
}
