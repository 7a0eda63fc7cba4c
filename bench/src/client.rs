//! An MCP client that does no more than it must, so that it adds little to what is measured.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::Process;

pub struct Client {
    input: Box<dyn Write + Send>,
    output: BufReader<Box<dyn Read + Send>>,
    last_id: u64,
}

impl Client {
    pub fn on_socket(socket: &Path) -> Result<Self> {
        let stream = UnixStream::connect(socket)?;
        Self::greet(Box::new(stream.try_clone()?), Box::new(stream))
    }

    pub fn through(server: &mut Command) -> Result<(Self, Process)> {
        let mut server = Process::start(server.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let (input, output) = server.0.stdin.take().zip(server.0.stdout.take()).context("no pipes")?;
        Ok((Self::greet(Box::new(input), Box::new(output))?, server))
    }

    fn greet(input: Box<dyn Write + Send>, output: Box<dyn Read + Send>) -> Result<Self> {
        let mut client = Self { input, output: BufReader::new(output), last_id: 0 };
        let info = json!({"name": "bench", "version": "1"});
        client.send("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info}))?;
        client.answer()?;
        client.input.write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        Ok(client)
    }

    pub fn send(&mut self, method: &str, params: Value) -> Result<()> {
        self.last_id += 1;
        let message = json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        Ok(self.input.write_all(format!("{message}\n").as_bytes())?)
    }

    pub fn answer(&mut self) -> Result<Value> {
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        let mut answer: Value = serde_json::from_str(&line)?;
        ensure!(answer["result"].is_object() && answer["result"]["isError"] != true, "A call failed: {line}");
        Ok(answer["result"].take())
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))?;
        Ok(self.answer()?["structuredContent"].take())
    }

    /// Returns the events.
    pub fn wait(&mut self, seconds: u32) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(
            self.call("wait_for_annotation_event", json!({"timeout_seconds": seconds}))?["events"].take(),
        )?)
    }
}
