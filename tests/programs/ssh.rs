//! Files on another host, against OpenSSH's own server on loopback.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::*;

/// A host that `ssh box` reaches. Its files are in a home of their own.
struct Host {
    home: Home,
    port: u16,
    server: Option<Process>,
}

impl Host {
    fn new() -> Self {
        let home = Home::new();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let folder = home.path("").display().to_string();
        assert!(
            home.program("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f", "key"]).status().unwrap().success()
        );
        home.write("sshd_config", format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {folder}key\nAuthorizedKeysFile {folder}key.pub\nStrictModes no\n\
             PidFile none\nUsePAM yes\nSubsystem sftp internal-sftp -d {folder}\n"
        ));
        home.write(
            "ssh_config",
            format!(
                "Host box\nHostName 127.0.0.1\nPort {port}\nIdentityFile {folder}key\nIdentityAgent none\n\
             UserKnownHostsFile {folder}known\nStrictHostKeyChecking accept-new\nHost * !box\nProxyCommand false\n"
            ),
        );
        // ssh takes its config from the account's home folder, whatever HOME says.
        let wrapper = home.write(
            "bin/ssh",
            format!("#!/bin/sh\necho $$ >>{folder}clients\nexec /usr/bin/ssh -F {folder}ssh_config \"$@\"\n"),
        );
        fs::set_permissions(wrapper, fs::Permissions::from_mode(0o755)).unwrap();
        // The server wants this folder when it runs as root.
        if rustix::process::geteuid().is_root() {
            fs::create_dir_all("/run/sshd").unwrap();
        }
        let mut host = Self { home, port, server: None };
        host.start();
        host
    }

    fn start(&mut self) {
        let mut server = Command::new("/usr/sbin/sshd");
        server.args(["-D", "-q", "-f"]).arg(self.home.path("sshd_config"));
        self.server = Some(Process(server.spawn().expect("sshd; tests/run installs it")));
        eventually("sshd listens", || TcpStream::connect(("127.0.0.1", self.port)).is_ok());
    }

    fn clients(&self) -> Vec<Pid> {
        let pids = fs::read_to_string(self.home.path("clients")).unwrap_or_default();
        pids.lines().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
    }

    fn cut_link(&mut self) {
        self.server = None;
        kill_process(*self.clients().last().unwrap(), Signal::KILL).unwrap();
    }

    fn mindle(&self, home: &Home) -> Command {
        let mut command = home.mindle();
        command.env("PATH", format!("{}:{}", self.home.path("bin").display(), std::env::var("PATH").unwrap()));
        command
    }

    /// The app, and the path of its copy.
    fn serve(&self, home: &Home, address: &str) -> (Process, PathBuf) {
        let app = home.start(self.mindle(home).args(["serve", address]));
        let file = home.agent("claude-code").call("list_open_files", json!({}))["files"][0].take();
        assert_eq!(file["origin"], address.replace("~/", ""));
        (app, file["path"].as_str().unwrap().into())
    }
}

fn texts(home: &Home, file: &Path) -> Vec<String> {
    let notes = home.notes(file);
    let threads = notes.as_array().unwrap().iter().flat_map(|note| column(&note["thread"], "/text"));
    column(&notes, "/note").into_iter().chain(threads).map(str::to_owned).collect()
}

#[test]
fn notes_live_beside_the_remote_file_and_its_edits_reload() {
    let host = Host::new();
    let home = Home::new();
    let name = "-o it's $(touch x); `a` *.md";
    let original = host.home.write(name, PLAN);
    fs::set_permissions(&original, fs::Permissions::from_mode(0o640)).unwrap();
    let (_app, copy) = host.serve(&home, &format!("box:~/{name}"));

    let id = home.annotate(&copy, "live in Redis", "Why?");
    eventually("the note is on the host", || texts(&host.home, &original) == ["Why?"]);
    assert_eq!(sidecar_of(&original).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_to_string(&original).unwrap(), PLAN);

    // The same length, and most likely the same second.
    for store in ["Mongo", "MySQL"] {
        host.home.write(name, PLAN.replace("Redis", store));
        eventually("the edit is here", || fs::read_to_string(&copy).unwrap().contains(store));
    }
    let mut agent = home.agent("claude-code");
    agent.events();
    let wait = agent.listen();
    host.home.run(&["reply", original.to_str().unwrap(), &id, "From the host"]);
    let event = agent.heard(&wait)[0].take();
    assert_eq!([&event["type"], &event["origin"]], ["thread_reply", &format!("box:{name}")]);
    assert!(!host.home.path("x").exists() && !home.path("x").exists());
}

#[test]
fn notes_made_while_the_link_is_down_are_merged_when_it_is_back() {
    let mut host = Host::new();
    let home = Home::new();
    let original = host.home.write("plan.md", PLAN);
    let kept = host.home.annotate(&original, "The gateway", "Kept");
    let dropped = host.home.annotate(&original, "Backups", "Dropped");
    let (app, copy) = host.serve(&home, "box:plan.md");

    host.cut_link();
    home.annotate(&copy, "live in Redis", "Offline");
    home.run(&["delete", copy.to_str().unwrap(), &dropped]);
    host.home.run(&["reply", "plan.md", &kept, "Meanwhile"]);
    host.start();
    let merged = ["Kept", "Offline", "Meanwhile"];
    eventually("both sides agree", || texts(&home, &copy) == merged && texts(&host.home, &original) == merged);

    host.cut_link();
    drop(app);
    let (_app, copy) = host.serve(&home, "box:plan.md");
    home.annotate(&copy, "every night", "After a restart");
    host.start();
    eventually("the note is on the host", || texts(&host.home, &original).contains(&"After a restart".to_owned()));
}

#[test]
fn notes_from_two_machines_at_once_all_arrive_though_each_then_quits() {
    let host = Host::new();
    let homes = [Home::new(), Home::new()];
    let original = host.home.write("plan.md", PLAN);
    let apps = homes.each_ref().map(|home| host.serve(home, "box:plan.md"));

    std::thread::scope(|scope| {
        for (home, (_, copy)) in homes.iter().zip(&apps) {
            scope.spawn(|| {
                for _ in 0..4 {
                    home.annotate(copy, "live in Redis", "Why?");
                }
            });
        }
    });
    eventually("all are on the host", || texts(&host.home, &original).len() == 8);
    let [(app, copy), _] = apps;
    homes[0].annotate(&copy, "every night", "Last");
    app.stop(Signal::TERM);

    assert_eq!(texts(&host.home, &original).len(), 9);
}

#[test]
fn a_damaged_sidecar_on_the_host_is_never_overwritten() {
    let host = Host::new();
    let home = Home::new();
    let original = host.home.write("plan.md", PLAN);
    fs::write(sidecar_of(&original), "{\"annotations\": [").unwrap();
    let (_app, copy) = host.serve(&home, "box:plan.md");

    home.annotate(&copy, "live in Redis", "Waiting");
    for word in ["once", "twice"] {
        host.home.write("plan.md", format!("{PLAN}{word}"));
        eventually("another round has run", || fs::read_to_string(&copy).unwrap().ends_with(word));
    }

    assert_eq!(fs::read_to_string(sidecar_of(&original)).unwrap(), "{\"annotations\": [");
    fs::remove_file(sidecar_of(&original)).unwrap();
    eventually("the note is on the host", || texts(&host.home, &original) == ["Waiting"]);
}

#[test]
fn an_agent_on_the_host_joins_through_a_forwarded_socket() {
    let host = Host::new();
    let home = Home::new();
    host.home.write("plan.md", PLAN);
    let (_app, copy) = host.serve(&home, "box:plan.md");
    let forward = format!("{}:{}", host.home.path("far.sock").display(), home.socket().display());
    let _tunnel =
        Process(host.home.program(host.home.path("bin/ssh")).args(["-qN", "-R", &forward, "box"]).spawn().unwrap());
    eventually("the socket is forwarded", || host.home.path("far.sock").exists());
    let mut agent = Agent::through(host.home.helper().args(["--socket", "far.sock"]), "claude-code");

    home.annotate(&copy, "live in Redis", "Why?");
    let event = agent.events()[0].take();
    agent.call("comment_on_annotation", json!({"path": event["path"], "id": event["annotation_id"], "text": "Shared"}));

    assert_eq!(event["origin"], "box:plan.md");
    eventually("the reply is on the host", || texts(&host.home, &host.home.path("plan.md")) == ["Why?", "Shared"]);
}

#[test]
fn a_bad_address_says_why_and_no_host_is_read_as_an_option() {
    let mut host = Host::new();
    let home = Home::new();
    let fail = |host: &Host, address: &str| {
        let output = host.mindle(&home).args(["serve", "--", address]).stdin(Stdio::null()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    for address in ["-oProxyCommand=touch x:a.md", "me@-box:a.md", "$(touch x):a.md", "box;ls:a.md", "box:", ":a.md"] {
        assert_says(&fail(&host, address), &["not an address"]);
    }
    home.write("plan.md", PLAN);
    for address in ["absent.md:12", "absent.md:12-20", "absent.md:12:some text", "plan.md:Limits"] {
        assert_says(&fail(&host, address), &["does not exist"]);
    }
    assert_eq!(host.clients(), []);

    assert_says(&fail(&host, "box:absent.md"), &["box:absent.md", "does not exist"]);
    assert_says(&fail(&host, "box:bin"), &["not a regular file"]);
    host.server = None;
    assert_says(&fail(&host, "box:plan.md"), &["Connection refused", "sftp box"]);
}

#[test]
fn a_restored_tab_does_not_connect_by_itself() {
    let host = Host::new();
    let home = Home::new();
    let screen = Screen::new();
    host.home.write("plan.md", PLAN);
    let mut app = screen.open(&home, host.mindle(&home).arg(home.write("local.md", PLAN)), "local.md");
    screen.press("ctrl+shift+o");
    screen.write("box:plan.md");
    screen.press("Return");
    screen.wait_for_title("plan.md");
    screen.press("ctrl+q");
    app.0.wait().unwrap();

    let _app = screen.open(&home, &mut host.mindle(&home), "plan.md");
    let mut agent = home.agent("claude-code");
    let path = agent.call("list_open_files", json!({}))["files"][1]["path"].take();
    agent.call("open_file", json!({"path": path}));

    assert_eq!(host.clients().len(), 1);
}

#[test]
fn an_edit_and_its_undo_are_written_on_the_host_in_the_files_own_form() {
    let host = Host::new();
    let home = Home::new();
    let screen = Screen::new();
    let text = format!("\u{FEFF}{}", PLAN.replace('\n', "\r\n"));
    let original = host.home.write("plan.md", &text);
    fs::set_permissions(&original, fs::Permissions::from_mode(0o640)).unwrap();
    let link = host.home.path("link.md");
    fs::hard_link(&original, &link).unwrap();
    let _app = screen.open(&home, host.mindle(&home).arg("box:plan.md"), "plan.md");

    screen.edit("Backups", "No backups.");

    let edited = text.replace("Backups run every night.", "No backups.");
    eventually("the host has it", || fs::read_to_string(&original).unwrap() == edited);
    assert_eq!(original.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    home.wait_for_log("edit");
    assert_eq!(fs::read_to_string(&link).unwrap(), edited);
    assert_eq!(std::os::unix::fs::MetadataExt::nlink(&original.metadata().unwrap()), 2);
    screen.press("Escape ctrl+z");
    eventually("the host has the first text", || fs::read_to_string(&original).unwrap() == text);
}

#[test]
fn an_edit_does_not_overwrite_what_the_host_has_and_the_page_has_not_shown() {
    let host = Host::new();
    let home = Home::new();
    let screen = Screen::new();
    let original = host.home.write("plan.md", PLAN);
    // A change that keeps the length and the time is one that polling cannot see, once it has looked twice.
    let time = original.metadata().unwrap().modified().unwrap();
    let _app = screen.open(&home, host.mindle(&home).arg("box:plan.md"), "plan.md");
    std::thread::sleep(std::time::Duration::from_secs(3));
    let unseen = PLAN.replace("night", "month");
    fs::write(&original, &unseen).unwrap();
    fs::File::open(&original).unwrap().set_modified(time).unwrap();

    screen.edit("Backups", "No backups.");

    home.wait_for_log("Moved");
    assert_eq!(fs::read_to_string(&original).unwrap(), unseen);
    eventually("what was typed is kept", || home.has_draft("No backups."));
}

#[test]
fn the_window_is_there_while_the_host_has_yet_to_answer() {
    let host = Host::new();
    let home = Home::new();
    let screen = Screen::new();
    host.home.write("plan.md", PLAN);
    let server = Pid::from_child(&host.server.as_ref().unwrap().0);
    kill_process(server, Signal::STOP).unwrap();

    let _app = screen.open(&home, host.mindle(&home).arg("box:plan.md"), "Mindle");

    kill_process(server, Signal::CONT).unwrap();
    screen.wait_for_title("plan.md");
}
