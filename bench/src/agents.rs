//! What agents wait for: a note, the helper's start, and a search.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command as Program;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use mindle_agents::Activity;
use mindle_library::Action;
use mindle_mcp_shim::Home;
use mindle_mcp_shim::registry::Registry;
use mindle_notes::Change;
use mindle_server::{Host, Socket};
use mindle_session::{Recipient, Request, Session};
use mindle_sidecar::{Id, path_beside};
use serde_json::json;

use crate::client::Client;
use crate::corpus::generated;
use crate::lab::{Lab, PROJECT, open, reader, sidecar};
use crate::report::{Goal, Samples, row, timed};

/// A session with its server, in this process so that both ends of a wake are on one clock.
fn serve(lab: &Lab, path: &Path) -> Result<(Arc<Session>, PathBuf)> {
    let data = lab.new_folder()?;
    let socket = data.join("mcp.sock");
    let session = Session::new(data.clone());
    let host = Host {
        session: session.clone(),
        registry: Registry::in_folder(&data),
        has_window: false,
        max_wait_seconds: 600,
    };
    let mut home = Home::from_environment(Some(socket.clone()))?;
    home.data = data;
    open(&session, path)?;
    session.library.watch();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { Socket::bind(&home) })?;
    std::thread::spawn(move || runtime.block_on(async { listener.serve(host).await }));
    Ok((session, socket))
}

/// Has an agent try to write to another open file for as long as the returned lock of that file's folder is held.
fn block_another_write(lab: &Lab, session: &Session, socket: &Path) -> Result<File> {
    let other = lab.document("Another file.", 0)?;
    open(session, &other)?;
    let lock = File::open(other.with_file_name(""))?;
    lock.lock()?;
    let mut client = Client::on_socket(socket)?;
    let note = json!({"path": other, "text": "Another", "note": "Blocked"});
    // A write gives up after some seconds, and the next takes its place.
    std::thread::spawn(move || while client.call("create_annotation", note.clone()).is_err() {});
    Ok(lock)
}

/// For each new note, the time until the last of `agents` has it, and what the baseline took just before.
fn wakes(lab: &Lab, agents: usize, rounds: usize, is_another_blocked: bool) -> Result<[Samples; 2]> {
    let (path, (woken, on_woken)) = (lab.document(&generated(20 << 10), 4)?, mpsc::channel());
    let (session, socket) = serve(lab, &path)?;
    let _lock = if is_another_blocked { Some(block_another_write(lab, &session, &socket)?) } else { None };
    for _ in 0..agents {
        let mut client = Client::on_socket(&socket)?;
        let woken = woken.clone();
        std::thread::spawn(move || -> Result<()> {
            loop {
                let events = client.wait(600)?;
                woken.send((Instant::now(), events.iter().any(|event| event["annotation"]["note"] == "Why?")))?;
            }
        });
    }
    let run = |action| -> Result<_> {
        while session.snapshot().agents.iter().filter(|agent| agent.activity == Activity::Listening).count() < agents {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_millis(40));
        on_woken.try_iter().count();
        let request = Request::Act(Recipient::Tab(session.snapshot().tabs[0].id), action);
        let start = Instant::now();
        session.handle(reader(), request)?;
        Ok((start, on_woken.iter().take(agents).collect::<Vec<_>>()))
    };
    let document = session.snapshot().tabs[0].document.clone();
    let target = mindle_notes::Target::Selection { range: document.blocks()[1].text.clone(), document };
    let mut ours = Vec::new();
    let mut bare = Vec::new();
    for _ in 0..rounds {
        let id = Id::random();
        let (start, heard) = run(Action::Annotate { id, target: target.clone(), note: "Why?".into() })?;
        ensure!(heard.iter().all(|hearing| hearing.1), "An agent woke without the note.");
        ours.extend(heard.iter().map(|hearing| hearing.0 - start).max());
        bare.push(write_and_round_trip(&lab.new_folder()?, &fs::read(path_beside(&path))?)?);
        run(Action::change(id, Change::Delete { message: None }))?;
    }
    ensure!(session.snapshot().tabs[1..].iter().all(|other| other.open_count() == 0), "The write was not blocked.");
    Ok([ours, bare].map(Samples::times))
}

fn write_and_round_trip(folder: &Path, bytes: &[u8]) -> Result<Duration> {
    let ((mut near, mut far), target) = (UnixStream::pair()?, folder.join("notes"));
    std::thread::spawn(move || std::io::copy(&mut far.try_clone()?, &mut far));
    let mut once = || -> Result<()> {
        let mut file = File::create(folder.join("draft"))?;
        file.write_all(bytes).and_then(|()| file.sync_all())?;
        fs::rename(folder.join("draft"), &target)?;
        File::open(folder)?.sync_all()?;
        Ok(near.write_all(&[0; 2048]).and_then(|()| near.read_exact(&mut [0; 2048]))?)
    };
    // The one that is timed replaces a file, as a sidecar's write does.
    once()?;
    std::thread::sleep(Duration::from_millis(40));
    let (time, done) = timed(once);
    done.map(|()| time)
}

pub fn wake(lab: &Lab) -> Result<()> {
    let [one, bare] = wakes(lab, 1, 60, false)?;
    let [hundred, _] = wakes(lab, 100, 15, false)?;
    let [beside_blocked, _] = wakes(lab, 1, 60, true)?;
    row("a note reaches its agent; a durable write and a round trip", &one, Some(&bare), Goal::More(2.0));
    row("it reaches the last of 100 agents; one", &hundred, Some(&one), Goal::More(50.0));
    row(
        "it reaches one while another file's write is blocked; with none",
        &beside_blocked,
        Some(&one),
        Goal::More(5.0),
    );
    Ok(())
}

pub fn helper(lab: &Lab) -> Result<()> {
    let home = lab.new_folder()?;
    let list = |server: &mut Program| -> Result<_> {
        let start = Instant::now();
        let (mut client, process) = Client::through(server)?;
        client.send("tools/list", json!({}))?;
        ensure!(client.answer()?["tools"].is_array(), "No tools were listed.");
        Ok((start.elapsed(), process.memory()?))
    };
    let round = |_| {
        Ok((
            list(&mut lab.program("mindle-mcp", &home))?,
            list(Program::new("node").arg(format!("{PROJECT}/tests/clients/empty-server.js")))?,
        ))
    };
    let (ours, node): (Vec<_>, Vec<_>) = (0..21).map(round).collect::<Result<_>>()?;
    let [time, baseline] = [&ours, &node].map(|runs| Samples::times(runs.iter().map(|run| run.0)));
    row(
        "`mindle-mcp`, spawn to `tools/list`; an empty TypeScript server",
        &time,
        Some(&baseline),
        Goal::TimesFaster(25.0),
    );
    row("its memory", &Samples::new(ours.iter().map(|run| run.1), "MB"), None, Goal::Under(10.0));
    Ok(())
}

pub fn search(lab: &Lab) -> Result<()> {
    let project = lab.new_folder()?;
    let text = generated(8 << 10);
    let notes = sidecar(&text, 3)?.to_bytes();
    for number in 0..10_000 {
        let folder = project.join(format!("{}/{}", number / 1000, number / 20));
        let path = folder.join(format!("{number}.md"));
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, &text))?;
        (number % 10 == 0).then(|| fs::write(path_beside(&path), &notes)).transpose()?;
    }
    let mut client = Client::on_socket(&serve(lab, &project)?.1)?;
    let round = |_| {
        let (time, found) = timed(|| client.call("search_annotations", json!({"workspace_path": project})));
        ensure!(found?["total"] == 3000, "The search missed notes.");
        Ok(time)
    };
    let times = Samples::times((0..9).map(round).collect::<Result<Vec<_>>>()?);
    row("`search_annotations`, 10,000 files with 1,000 sidecars", &times, None, Goal::Under(1000.0));
    Ok(())
}
