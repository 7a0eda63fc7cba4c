//! Pull requests, with the real `gh` against the mock in `tests/forge`, and a bare repository as the remote.

mod failures;
#[cfg(target_os = "linux")]
mod in_the_window;
mod posting;
mod pulling;

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;

const REMOTE: &str = "https://github.com/owner/project.git";

/// The branch `work` is checked out in `project`, and is pull request 7. It changes lines 10 and 30 of `a.py`.
struct Project {
    home: Home,
    file: PathBuf,
    _mock: Process,
}

fn steps() -> String {
    (1..=40).map(|number| format!("step_{number} = {number}\n")).collect()
}

fn thread(line: usize, words: &str) -> Value {
    json!({"path": "a.py", "line": line, "comments": [{"author": "colleague", "body": words}]})
}

impl Project {
    fn new() -> Self {
        Self::with(json!({}))
    }

    /// `pull` has what differs from the usual pull request.
    fn with(mut pull: Value) -> Self {
        let home = Home::new();
        let (bare, socket) = (home.path("../remote.git"), home.path("../github.sock"));
        let file = home.write("project/a.py", steps());
        home.write("project/b.py", "untouched = 1\n");
        let settings = format!(
            "[user]\nname = test\nemail = test@example.com\n[url \"{}\"]\ninsteadOf = {REMOTE}\n",
            bare.display()
        );
        home.write("../.gitconfig", settings);
        home.write("../.config/git/ignore", ".*.mindle.json\n");
        home.write("../.config/gh/config.yml", format!("version: \"1\"\nhttp_unix_socket: {}\n", socket.display()));
        home.tool("git", &["init", "--bare", bare.to_str().unwrap()]);
        let project = Self { _mock: start_mock(&socket, &bare), home, file };
        project.log_in("github.com", "mock-token");
        for command in ["init --initial-branch=main", "add --all", "commit --message=Start", "checkout -b work"] {
            project.git(command);
        }
        project.git(&format!("remote add origin {REMOTE}"));
        project.edit("step_10 = 10", "step_10 = ten()");
        project.edit("step_30 = 30", "step_30 = thirty()");
        project.git("commit --all --message=Call");
        project.git("push origin main work");
        project.control("repository", json!({}));
        (pull["number"], pull["head"]) = (json!(7), json!("work"));
        project.control("pull", pull);
        project
    }

    fn log_in(&self, host: &str, token: &str) {
        let login = format!(
            "{host}:\n  user: reviewer\n  oauth_token: {token}\n  users:\n    reviewer:\n      oauth_token: {token}\n"
        );
        self.home.write("../.config/gh/hosts.yml", login);
    }

    fn git(&self, command: &str) -> String {
        self.home.tool("git", &[&["-C", "project"][..], &command.split(' ').collect::<Vec<_>>()].concat())
    }

    fn edit(&self, from: &str, to: &str) {
        let text = std::fs::read_to_string(&self.file).unwrap();
        assert!(text.contains(from));
        std::fs::write(&self.file, text.replacen(from, to, 1)).unwrap();
    }

    fn force_push(&self) {
        self.git("commit --all --amend --no-edit");
        self.git("push --force origin work");
    }

    /// A null body reads.
    fn control(&self, name: &str, body: Value) -> Value {
        let (method, body) = if body.is_null() { ("GET", String::new()) } else { ("POST", body.to_string()) };
        let mut stream = UnixStream::connect(self.home.path("../github.sock")).unwrap();
        write!(stream, "{method} /_mock/{name} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        assert!(head.contains(" 200 "), "{answer}");
        serde_json::from_str(body).unwrap()
    }

    /// Returns their ids.
    fn add_threads(&self, threads: Value) -> Vec<Value> {
        let added = self.control("threads", json!({"number": 7, "threads": threads}));
        added["threads"].as_array().unwrap().iter().map(|thread| thread["id"].clone()).collect()
    }

    fn on_github(&self) -> Value {
        self.control("state", Value::Null)["pulls"][0].take()
    }

    fn request_count(&self) -> usize {
        self.control("requests", Value::Null)["requests"].as_array().unwrap().len()
    }

    /// Returns how many comments were added, known and orphaned.
    fn pull(&self) -> [u64; 3] {
        let counts: Value = serde_json::from_str(&self.home.run(&["pr", "pull", "project", "--json"])).unwrap();
        ["added", "known", "orphaned"].map(|name| counts[name].as_u64().unwrap())
    }

    fn post(&self, options: &[&str]) -> String {
        self.home.run(&[&["pr", "post", "project", "--yes"], options].concat())
    }

    fn fail_to_post(&self) -> String {
        let output = self.home.mindle().args(["pr", "post", "project", "--yes"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    fn annotate(&self, quote: &str, note: &str) -> String {
        self.home.annotate(&self.file, quote, note)
    }

    fn notes(&self) -> Value {
        self.home.notes(&self.file)
    }

    /// Each thread on GitHub as its place, and then the text of each comment.
    fn threads(&self) -> Vec<Vec<String>> {
        let described = |thread: &Value| {
            let start = thread["start_line"].as_u64().map(|line| format!("{line}-")).unwrap_or_default();
            let place = format!("{} {start}{}", thread["side"].as_str().unwrap(), thread["line"]);
            [place].into_iter().chain(column(&thread["comments"], "/body").into_iter().map(visible)).collect()
        };
        self.on_github()["threads"].as_array().unwrap().iter().map(described).collect()
    }

    /// The state and the text of each of the person's own that says something.
    fn reviews(&self) -> Vec<[String; 2]> {
        let reviews = self.on_github()["reviews"].take();
        let own =
            reviews.as_array().unwrap().iter().filter(|review| review["author"] == "reviewer" && review["body"] != "");
        own.map(|review| [review["state"].as_str().unwrap().to_owned(), visible(review["body"].as_str().unwrap())])
            .collect()
    }
}

/// As GitHub shows it.
fn visible(text: &str) -> String {
    text.split("\n\n").filter(|part| !part.starts_with("<!--")).collect::<Vec<_>>().join("\n\n")
}

/// It ends when its input is closed.
fn start_mock(socket: &Path, bare: &Path) -> Process {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let installed = |variable, usual| std::env::var_os(variable).map_or(root.join(usual), PathBuf::from);
    let mut mock = Command::new(installed("MINDLE_TEST_PYTHON", "target/python/bin/python"));
    mock.arg("-B").args([&root.join("tests/forge/github.py"), socket, bare]);
    mock.arg(installed("MINDLE_TEST_GITHUB_SCHEMA", "target/github/schema.graphql"));
    let mut mock = Process(mock.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("tests/run installs it"));
    let greeting = BufReader::new(mock.0.stdout.take().unwrap()).lines().next();
    assert_eq!(greeting.unwrap().unwrap(), "listening");
    mock
}
