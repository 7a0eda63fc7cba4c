//! Stdio to any server's Streamable HTTP, through the system's `curl`, so that the person's certificates and proxy apply.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use hyper::Uri;
use hyper::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::client::hello;
use crate::registry::{Registry, RegistryError, Remote};

use crate::routing_headers::{RoutingHeaders, VERSION};

const SESSION: &str = "mcp-session-id";

pub struct Bridge {
    /// As it is stored, so that messages show no secret.
    name: String,
    url: Uri,
    /// With the session and the protocol's version, once the server has named them.
    headers: Mutex<HeaderMap>,
    routing: Mutex<RoutingHeaders>,
}

struct Head {
    status: u16,
    headers: HeaderMap,
}

impl Bridge {
    pub fn new(remote: &Remote, registry: &Registry) -> Result<Self, RegistryError> {
        let (url, headers) = remote.resolve(registry)?;
        Ok(Self { name: remote.url.clone(), url, headers: Mutex::new(headers), routing: Mutex::default() })
    }

    /// Until stdin closes, and what was asked has been answered.
    pub fn run(&self) -> io::Result<()> {
        std::thread::scope(|scope| {
            for line in io::stdin().lock().lines() {
                match serde_json::from_str::<Value>(&line?) {
                    // A call may be long. Anything else keeps its place, since later messages depend on it.
                    Ok(call)
                        if call.get("id").is_some() && call["method"].is_string() && call["method"] != "initialize" =>
                    {
                        scope.spawn(move || self.pass_on(&call));
                    }
                    Ok(message) => self.pass_on(&message),
                    Err(error) => print(&failure(&Value::Null, -32700, &format!("That line is not JSON: {error}."))),
                }
            }
            Ok(())
        })
    }

    /// Whether it answers a client's first message.
    pub fn greet(&self) -> Result<(), String> {
        self.ask(&json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello("mindle-check")}), |_| ())
    }

    fn pass_on(&self, message: &Value) {
        match self.ask(message, print) {
            Err(cause) if is_request(message) => print(&failure(&message["id"], -32603, &cause)),
            Err(cause) => eprintln!("mindle: {cause}"),
            Ok(()) => {}
        }
    }

    fn ask(&self, message: &Value, hear: impl Fn(&Value)) -> Result<(), String> {
        let mut is_answered = !is_request(message);
        let status = self.post(message, |heard| {
            if heard["jsonrpc"] != "2.0" || (heard["id"].is_null() && heard.get("method").is_none()) {
                return;
            }
            if let Some(version) = heard["result"]["protocolVersion"].as_str().and_then(|version| version.parse().ok())
            {
                self.headers.lock().insert(VERSION, version);
            }
            if message["method"] == "tools/list" {
                self.routing.lock().learn(&heard["result"]);
            }
            is_answered |= heard["id"] == message["id"] && heard.get("method").is_none();
            hear(&heard);
        });
        let status = status.map_err(|cause| format!("{} cannot be reached: {cause}", self.name))?;
        let advice = match status {
            200..300 if is_answered => return Ok(()),
            _ if is_answered && is_request(message) => return Ok(()),
            401 | 403 => "Its secret is wrong or has been revoked. Store it again with `mindle mcp secret`.",
            _ => "That is no answer of an MCP server. Check the address, or start the client again.",
        };
        Err(format!("{} answered {status}. {advice}", self.name))
    }

    /// Returns the status.
    fn post(&self, message: &Value, hear: impl FnMut(Value)) -> io::Result<u16> {
        let mut curl = Command::new("curl");
        curl.args(["--disable", "--silent", "--show-error", "--no-buffer", "--include", "--suppress-connect-headers"]);
        // The rest goes through stdin, since any user can read a command line.
        curl.args(["--globoff", "--connect-timeout", "15", "--proto", "=http,https", "--config", "-"]);
        let curl = curl.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            curl.spawn().map_err(|error| io::Error::other(format!("curl cannot be run ({error}). Install it.")))?;
        let (Some(mut input), Some(output)) = (child.stdin.take(), child.stdout.take()) else {
            unreachable!("both are piped")
        };
        let written = input.write_all(self.config(message).as_bytes());
        drop(input);
        let status = self.read(BufReader::new(output), hear);
        let ended = child.wait_with_output()?;
        if !ended.status.success() {
            return Err(io::Error::other(
                String::from_utf8_lossy(&ended.stderr).lines().next().unwrap_or("curl has failed.").to_owned(),
            ));
        }
        written.and(status)
    }

    fn config(&self, message: &Value) -> String {
        let mut headers = self.headers.lock().clone();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert("accept", HeaderValue::from_static("application/json, text/event-stream"));
        headers.extend(self.routing.lock().of(message));
        let mut options =
            vec![("url", self.url.to_string()), ("header", "Expect:".into()), ("data-raw", message.to_string())];
        for (name, value) in &headers {
            options.push(("header", format!("{name}: {}", String::from_utf8_lossy(value.as_bytes()))));
        }
        let line = |(name, value): (&str, String)| {
            format!("{name} = \"{}\"\n", value.replace('\\', "\\\\").replace('"', "\\\""))
        };
        options.into_iter().map(line).collect()
    }

    fn read(&self, mut response: impl BufRead, mut hear: impl FnMut(Value)) -> io::Result<u16> {
        let Head { status, headers } = read_head(&mut response)?;
        if let Some(session) = headers.get(SESSION) {
            self.headers.lock().insert(SESSION, session.clone());
        }
        let mut hear_text = |text: &str| serde_json::from_str(text).map(&mut hear).unwrap_or_default();
        if !headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
            hear_text(&io::read_to_string(response)?);
            return Ok(status);
        }
        let mut event = String::new();
        for line in response.lines() {
            let line = line?;
            if let Some(data) = line.strip_prefix("data:") {
                event += data;
            } else if line.is_empty() {
                hear_text(&std::mem::take(&mut event));
            }
        }
        Ok(status)
    }
}

fn read_head(response: &mut impl BufRead) -> io::Result<Head> {
    let mut head = Head { status: 0, headers: HeaderMap::new() };
    for line in response.lines() {
        let line = line?;
        if line.is_empty() && head.status >= 200 {
            break;
        } else if line.starts_with("HTTP/") {
            head.status = line.split(' ').nth(1).and_then(|status| status.parse().ok()).unwrap_or_default();
        } else if let Some((name, value)) = line.split_once(':') {
            head.headers.extend(name.parse::<HeaderName>().ok().zip(value.trim().parse().ok()));
        }
    }
    Ok(head)
}

fn is_request(message: &Value) -> bool {
    message.get("id").is_some() && message.get("method").is_some()
}

fn failure(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

fn print(message: &Value) {
    // With stdout closed, the client has gone.
    if writeln!(io::stdout().lock(), "{message}").is_err() {
        std::process::exit(0);
    }
}
