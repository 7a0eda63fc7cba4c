//! The command that a client starts.

use std::path::Path;

use anyhow::Result;
use mindle_mcp_shim::Home;
use mindle_mcp_shim::registry::Listed;
use serde_json::Value;

use crate::own_program;

#[derive(Clone, Debug, PartialEq)]
pub struct Launcher {
    pub command: String,
    pub arguments: Vec<String>,
    /// `MINDLE_HOME`, which clients do not pass on by themselves.
    pub home: Option<String>,
}

impl Launcher {
    pub fn new(home: &Home, connection: Option<&Listed>) -> Result<Self> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let verb = |it: &Listed| if it.connection.remote.is_some() { "proxy" } else { "launch" };
        let mut arguments: Vec<_> =
            connection.iter().flat_map(|it| ["mcp", verb(it), &it.name].map(str::to_owned)).collect();
        if !home.owns_socket_folder {
            arguments.extend(["--socket".to_owned(), text(home.socket()?)]);
        }
        let home = std::env::var_os("MINDLE_HOME").filter(|it| !it.is_empty()).map(|_| text(&home.data));
        Ok(Self { command: own_program(if connection.is_some() { "mindle" } else { "mindle-mcp" })?, arguments, home })
    }

    /// From an entry in any client's shape.
    pub fn of_entry(entry: &Value) -> Self {
        let listed = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        let words = [listed(&entry["command"]), listed(&entry["args"])].concat();
        let mut words = words.iter().filter_map(Value::as_str).map(str::to_owned);
        let home = entry["env"]["MINDLE_HOME"].as_str().or(entry["environment"]["MINDLE_HOME"].as_str());
        Self { command: words.next().unwrap_or_default(), arguments: words.collect(), home: home.map(str::to_owned) }
    }

    pub fn words(&self) -> Vec<&str> {
        std::iter::once(&self.command).chain(&self.arguments).map(String::as_str).collect()
    }

    /// The connection that it names.
    pub fn connection(&self) -> Option<&str> {
        self.arguments
            .windows(2)
            .find(|pair| matches!(pair[0].as_str(), "launch" | "proxy"))
            .map(|pair| pair[1].as_str())
    }
}
