//! Running `gh api`, and telling from what it prints why it has failed.

use std::io::{Seek, Write};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::error::Error;

pub const GITHUB: &str = "github.com";
/// It would otherwise ask questions, colour its JSON, and connect for things that nobody has asked for.
const ENVIRONMENT: [(&str, &str); 5] = [
    ("GH_PROMPT_DISABLED", "1"),
    ("GH_NO_UPDATE_NOTIFIER", "1"),
    ("GH_TELEMETRY", "false"),
    ("NO_COLOR", "1"),
    ("GH_PAGER", ""),
];
const NOT_LOGGED_IN: i32 = 4;

pub struct Gh<'a> {
    pub host: &'a str,
}

fn command() -> Result<Command, Error> {
    let mut command = mindle_shell::command(mindle_shell::find_program("gh").ok_or(Error::NoGh)?);
    command.envs(ENVIRONMENT).env_remove("GH_FORCE_TTY").env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
    Ok(command)
}

/// `gh` sends its enterprise token to whichever host it is given, so a remote's must be one that the person has set it up for.
pub fn knows(host: &str) -> Result<bool, Error> {
    let mut config = command()?;
    let is_named = host == GITHUB || mindle_shell::variable("GH_HOST").is_some_and(|named| named == host);
    let has_login = |output: Output| !output.stdout.trim_ascii().is_empty();
    Ok(is_named || config.args(["config", "get", "user", "--host", host]).output().is_ok_and(has_login))
}

/// For git, so that a private repository is fetched with the same login.
pub fn credential_helper() -> Result<String, Error> {
    let program = mindle_shell::find_program("gh").ok_or(Error::NoGh)?;
    Ok(format!("!{} auth git-credential", shlex::try_quote(&program.to_string_lossy()).map_err(|_| Error::NoGh)?))
}

impl Gh<'_> {
    pub fn graphql(&self, query: &str, variables: Value) -> Result<Value, Error> {
        Ok(self.post("graphql", &json!({"query": query, "variables": variables}))?["data"].take())
    }

    /// The body goes in as it is, so none of its text is ever an argument.
    pub fn post(&self, path: &str, body: &Value) -> Result<Value, Error> {
        let input = tempfile::tempfile().and_then(|mut file| {
            file.write_all(body.to_string().as_bytes()).and_then(|()| file.rewind()).map(|()| file)
        });
        let input = input.map_err(|cause| self.no_answer(&cause.to_string()))?;
        let output = self.run(command()?.stdin(input), &["--method", "POST", "--input", "-", path])?;
        serde_json::from_slice(&output).map_err(|cause| self.no_answer(&cause.to_string()))
    }

    /// The items of every page.
    pub fn list(&self, path: &str) -> Result<Vec<Value>, Error> {
        let output = self.run(&mut command()?, &["--paginate", &format!("{path}?per_page=100")])?;
        let pages: Result<Vec<Vec<Value>>, _> = serde_json::Deserializer::from_slice(&output).into_iter().collect();
        Ok(pages.map_err(|cause| self.no_answer(&cause.to_string()))?.concat())
    }

    fn run(&self, command: &mut Command, arguments: &[&str]) -> Result<Vec<u8>, Error> {
        let output =
            command.args(["api", "--hostname", self.host]).args(arguments).output().map_err(|_| Error::NoGh)?;
        if output.status.success() { Ok(output.stdout) } else { Err(self.failure(&output)) }
    }

    fn failure(&self, output: &Output) -> Error {
        let said = String::from_utf8_lossy(&output.stderr);
        let said = said.trim().trim_start_matches("gh: ");
        let body = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Value>()
            .flatten()
            .last()
            .unwrap_or_default();
        let errors = body["errors"].as_array().cloned().unwrap_or_default();
        let reasons: Vec<_> = errors.iter().filter_map(|error| error.as_str().or(error["message"].as_str())).collect();
        let words = sentence(&if reasons.is_empty() { said.to_owned() } else { reasons.join(" ") });
        let has_status = |start: &str| said.contains(&format!("HTTP {start}"));
        match errors.first().and_then(|error| error["type"].as_str()) {
            _ if output.status.code() == Some(NOT_LOGGED_IN) || has_status("401") => {
                Error::NoLogin(self.host.to_owned())
            }
            kind if kind == Some("RATE_LIMITED") || said.contains("rate limit") || has_status("429") => {
                Error::RateLimited(words)
            }
            kind if kind == Some("NOT_FOUND") || has_status("404") => Error::NotFound(words),
            _ if has_status("4") || !errors.is_empty() => Error::Refused(words),
            _ => self.no_answer(said),
        }
    }

    pub fn no_answer(&self, cause: &str) -> Error {
        Error::NoAnswer { host: self.host.to_owned(), cause: sentence(cause) }
    }
}

fn sentence(words: &str) -> String {
    format!("{}.", words.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.'))
}
