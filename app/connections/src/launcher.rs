//! The command that a client starts.

use std::path::Path;

use anyhow::Result;
use mindle_mcp_shim::registry::Listed;
use mindle_mcp_shim::{DEFAULT_MAX_WAIT_SECONDS, Home};
use serde_json::Value;

use crate::{Client, own_program};

const MAX_WAIT: &str = "--max-wait";
const APPROVED: &str = "--approved";
pub(crate) const WAKE: &str = "--wake";

#[derive(Clone, Debug, PartialEq)]
pub struct Launcher {
    pub command: String,
    pub arguments: Vec<String>,
    /// `MINDLE_HOME`, which clients do not pass on by themselves.
    pub home: Option<String>,
    /// Those of the client's environment that it needs. Codex passes on no others.
    pub variables: Vec<String>,
}

impl Launcher {
    pub fn new(home: &Home, connection: Option<&Listed>) -> Result<Self> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let verb = |listed: &Listed| if listed.connection.remote.is_some() { "proxy" } else { "launch" };
        let mut arguments: Vec<_> =
            connection.iter().flat_map(|listed| ["mcp", verb(listed), &listed.name].map(str::to_owned)).collect();
        if !home.owns_socket_folder {
            arguments.extend(["--socket".to_owned(), text(home.socket()?)]);
        }
        let home = std::env::var_os("MINDLE_HOME").filter(|folder| !folder.is_empty()).map(|_| text(&home.data));
        let variables = connection.iter().flat_map(|listed| listed.connection.references()).collect();
        let command = own_program(if connection.is_some() { "mindle" } else { "mindle-mcp" })?;
        Ok(Self { command, arguments, home, variables })
    }

    /// With waits of up to that long.
    pub fn waiting(mut self, seconds: u32) -> Self {
        if seconds != DEFAULT_MAX_WAIT_SECONDS {
            self.arguments.extend([MAX_WAIT.to_owned(), seconds.to_string()]);
        }
        self
    }

    /// For a client that calls the tools without asking the person. Another Mindle goes by its own grant.
    pub fn approved(mut self) -> Self {
        if !self.arguments.iter().any(|word| word == APPROVED || word == "proxy") {
            self.arguments.push(APPROVED.to_owned());
        }
        self
    }

    pub fn max_wait(&self) -> Option<u32> {
        self.arguments.iter().skip_while(|word| *word != MAX_WAIT).nth(1)?.parse().ok()
    }

    /// It is `other`, or that with what `mindle connect` adds.
    pub(crate) fn does_all_of(&self, other: &Self, client: Client) -> bool {
        let mut arguments = self.arguments.clone();
        arguments.retain(|word| word != WAKE && word != APPROVED);
        if let Some(at) = arguments.iter().position(|word| word == MAX_WAIT).filter(|_| other.max_wait().is_none()) {
            arguments.drain(at..arguments.len().min(at + 2));
        }
        let has_variables = client != Client::Codex || other.variables.iter().all(|name| self.variables.contains(name));
        has_variables && (&self.command, &arguments, &self.home) == (&other.command, &other.arguments, &other.home)
    }

    /// The name of its program, without the folder.
    pub(crate) fn program(&self) -> &str {
        self.command.rsplit('/').next().unwrap_or_default()
    }

    /// From an entry in any client's shape.
    pub fn of_entry(entry: &Value) -> Self {
        let listed = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        let words = [listed(&entry["command"]), listed(&entry["args"])].concat();
        let mut words = words.iter().filter_map(Value::as_str).map(str::to_owned);
        let home = entry["env"]["MINDLE_HOME"].as_str().or(entry["environment"]["MINDLE_HOME"].as_str());
        let variables = listed(&entry["env_vars"]).iter().filter_map(Value::as_str).map(str::to_owned).collect();
        let command = words.next().unwrap_or_default();
        let home = home.map(str::to_owned);
        Self { command, arguments: words.collect(), home, variables }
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
