//! Killed processes, and disks that are full or read-only.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

/// Writes numbered replies until told to stop. Returns those that `write` says were acknowledged.
fn keep_writing(name: &str, is_over: &AtomicBool, mut write: impl FnMut(&str) -> bool) -> Vec<String> {
    let texts = (0..).map(|number| format!("{name} {number}")).take_while(|_| !is_over.load(Ordering::Relaxed));
    texts.inspect(|_| std::thread::sleep(Duration::from_millis(10))).filter(|text| write(text)).collect()
}

#[test]
fn every_acknowledged_write_is_there_once_however_the_app_is_killed() {
    let home = Home::new();
    let other_home = Home::new();
    let screen = Screen::new();
    let is_over = AtomicBool::new(false);
    let plan = home.write("plan.md", PLAN);
    let id = home.annotate(&plan, "Redis", "Count here");
    let stored = || serde_json::from_slice::<Value>(&fs::read(sidecar_of(&plan)).unwrap()).expect("the sidecar parses");
    let by_shell = |home: &Home, text: &str| {
        home.mindle().arg("reply").arg(&plan).args([&id, text]).output().unwrap().status.success()
    };
    let by_agent = |name| {
        let mut agent = home.agent(name);
        keep_writing(name, &is_over, |text| {
            agent.attempt("comment_on_annotation", json!({"path": plan, "id": id, "text": text})).is_ok()
        })
    };

    let acknowledged = std::thread::scope(|scope| {
        let writers = [
            scope.spawn(|| by_agent("one")),
            scope.spawn(|| by_agent("two")),
            scope.spawn(|| keep_writing("shell", &is_over, |text| by_shell(&home, text))),
            scope.spawn(|| keep_writing("stranger", &is_over, |text| by_shell(&other_home, text))),
        ];
        let killer = scope.spawn(|| {
            let mut seed = 7u64;
            let mut typed = Vec::new();
            for round in 0..10 {
                seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let app = if round % 3 == 0 {
                    let app = screen.open(&home, home.mindle().arg(&plan), "plan.md");
                    typed.push(format!("window {round}"));
                    screen.draft("Backups", &typed[typed.len() - 1]);
                    screen.press("Return");
                    eventually("the window's note is stored", || {
                        stored().to_string().contains(&typed[typed.len() - 1])
                    });
                    app
                } else {
                    home.serve(&plan)
                };
                std::thread::sleep(Duration::from_millis(50 + (seed >> 56)));
                app.stop(Signal::KILL);
                stored();
            }
            typed
        });
        let typed = killer.join();
        is_over.store(true, Ordering::Relaxed);
        writers.map(|writer| writer.join().unwrap()).into_iter().chain([typed.unwrap()]).collect::<Vec<_>>()
    });

    let notes = stored()["annotations"].take();
    let mut present = [column(&notes, "/note"), column(&notes[0]["thread"], "/text")].concat();
    present.sort_unstable();
    assert!(present.windows(2).all(|pair| pair[0] != pair[1]), "nothing is there twice");
    for (writer, texts) in acknowledged.iter().enumerate() {
        assert!(!texts.is_empty(), "writer {writer} never got through");
        let lost: Vec<_> = texts.iter().filter(|text| present.binary_search(&text.as_str()).is_err()).collect();
        assert!(lost.is_empty(), "lost: {lost:?}, among {:?}", column(&notes, "/note"));
    }
}

#[test]
fn a_full_disk_is_named_and_the_earlier_notes_stay() {
    let home = Home::new();
    home.annotate(&home.write("plan.md", PLAN), "Redis", "Earlier");
    let app = home.start(&mut home.with_own_disk("cp plan.md .plan* disk", &["serve", "disk/plan.md"]));
    let mut agent = home.agent("x");
    let plan = home.path("disk/plan.md");
    let note = json!({"path": plan, "text": "Backups", "note": "Later"});
    fs::write(home.inside(&app, "disk/filler"), vec![0; 64 << 10]).unwrap_err();

    assert_says(&agent.fail("create_annotation", note.clone()), &["No space left", "Free some space"]);

    assert_eq!(column(&agent.notes(&plan), "/note"), ["Earlier"]);
    fs::remove_file(home.inside(&app, "disk/filler")).unwrap();
    agent.call("create_annotation", note);
    assert_eq!(fs::read_dir(home.inside(&app, "disk")).unwrap().count(), 2);
}

#[test]
fn a_read_only_folder_offers_the_data_folder() {
    let home = Home::new();
    home.annotate(&home.write("plan.md", PLAN), "Redis", "Earlier");
    let script = "cp plan.md .plan* disk && mount -o remount,ro disk";
    let _app = home.start(&mut home.with_own_disk(script, &["serve", "disk/plan.md"]));
    let plan = home.path("disk/plan.md");

    assert_says(&home.fail(&["annotate", "disk/plan.md", "--text", "Backups"]), &["read-only", "mindle keep"]);
    home.run(&["keep", "disk/plan.md"]);
    home.annotate(&plan, "Backups", "Later");

    assert_eq!(column(&home.agent("x").notes(&plan), "/note"), ["Earlier", "Later"]);
}

/// `mindle connect cursor`, which is killed at the first of these calls on that file, or else on any.
#[cfg(target_os = "linux")]
fn connect_and_be_killed(home: &Home, calls: &str, file: Option<&std::path::Path>, nth: usize) {
    let mut strace = home.program("strace");
    strace.args(["--follow-forks", "--output=/dev/null", "--trace", calls]);
    strace.args(file.into_iter().flat_map(|file| ["--trace-path".as_ref(), file.as_os_str()]));
    strace.arg(format!("--inject={calls}:signal=KILL:when={nth}")).arg(env!("CARGO_BIN_EXE_mindle"));
    assert!(!strace.args(["connect", "cursor", "--yes"]).output().unwrap().status.success());
}

#[test]
#[cfg(target_os = "linux")]
fn the_copy_that_a_kill_leaves_beside_a_file_is_cleared_at_the_next_start() {
    let home = Home::new();
    let settings = home.write("../.cursor/mcp.json", "{}\n");
    let files_there = || settings.parent().unwrap().read_dir().unwrap().count();
    // The first rename is that of the record, in the data folder.
    connect_and_be_killed(&home, "rename,renameat,renameat2", None, 2);
    assert_eq!(files_there(), 2);

    home.run(&["inbox"]);

    assert_eq!(files_there(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_linked_file_that_a_kill_has_torn_is_named_at_the_next_start_with_its_whole_text() {
    let home = Home::new();
    let settings = home.write("../.cursor/mcp.json", "{\"mcpServers\": {}}\n").canonicalize().unwrap();
    fs::hard_link(&settings, home.path("link.json")).unwrap();
    connect_and_be_killed(&home, "pwrite64", Some(&settings), 2);
    assert!(serde_json::from_slice::<serde_json::Value>(&fs::read(&settings).unwrap()).is_err());

    let errors = home.path("errors");
    let _app = home
        .start(home.mindle().arg("serve").arg(home.write("plan.md", PLAN)).stderr(fs::File::create(&errors).unwrap()));

    eventually("it is told", || fs::read_to_string(&errors).unwrap().contains("part of each text"));
    let whole = fs::read(fs::read_to_string(&errors).unwrap().split('"').nth(3).unwrap()).unwrap();
    assert!(serde_json::from_slice::<serde_json::Value>(&whole).unwrap()["mcpServers"]["mindle"].is_object());
}
