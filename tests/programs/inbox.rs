//! What waits on whom in a project, and questions with choices.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// Each item as its kind, whom it waits on and its file's name, in an order that does not depend on the clock.
fn inbox(home: &Home, arguments: &[&str]) -> Vec<String> {
    let inbox: Value = serde_json::from_str(&home.run(&[&["inbox", "--json"], arguments].concat())).unwrap();
    let mut items = Vec::new();
    for item in inbox["items"].as_array().unwrap() {
        assert!(item["at"].is_string());
        let [kind, who, path] = ["kind", "waits_on", "path"].map(|name| item[name].as_str().unwrap());
        assert_eq!(item["annotation_id"].is_string(), !["review", "changed", "problem"].contains(&kind));
        items.push(format!("{kind} {who} {}", path.rsplit('/').next().unwrap()));
    }
    items.sort();
    items
}

#[cfg(target_os = "linux")]
#[test]
fn the_inbox_tells_whose_turn_it_is_in_each_file_with_or_without_the_app() {
    let home = Home::new();
    let names = ["asked.md", "sub/replied.md", "suggested.md", "code.py", "done.md", "reviewed.md"];
    let [asked, replied, suggested, code, done, reviewed] = names.map(|name| home.write(name, PLAN));
    let screen = Screen::new();
    let app = screen.open(&home, home.mindle().arg(".").arg(home.write("front.md", PLAN)), "front.md");
    let mut agent = home.agent("codex");
    agent.call("create_annotation", json!({"path": asked, "text": "Redis", "note": "Keep it?"}));
    let ids = [&replied, &suggested, &done, &code].map(|path| home.annotate(path, "Redis", "Why?"));
    agent.call("comment_on_annotation", json!({"path": replied, "id": ids[0], "text": "For speed."}));
    agent.call("comment_on_annotation", json!({"path": suggested, "id": ids[1], "text": "So?", "suggestion": "RAM"}));
    agent.call("clear_annotation", json!({"path": done, "id": ids[2], "summary": "Said."}));
    agent.call("request_review", json!({"path": reviewed}));

    let expected = [
        "question person asked.md",
        "reply person replied.md",
        "review person reviewed.md",
        "suggestion person suggested.md",
        "unanswered agent code.py",
    ];
    assert_eq!(inbox(&home, &[]), expected);
    assert_eq!(inbox(&home, &["sub"]), ["reply person replied.md"]);
    assert_says(&home.run(&["inbox"]), &["Waiting on you: 4", "Keep it?", "Waiting on an agent: 1"]);
    screen.quit(app);
    assert_eq!(inbox(&home, &[]), expected);
}

#[test]
fn a_folder_lists_its_notes_with_their_paths_and_a_broken_sidecar_hides_none() {
    let home = Home::new();
    let [one, two, broken, ignored] = ["a.md", "sub/b.rs", "c.md", "build/d.md"].map(|name| home.write(name, PLAN));
    home.write(".gitignore", "build/\n*.mindle.json\n");
    for path in [&one, &two, &ignored] {
        home.annotate(path, "Redis", "Why?");
    }
    fs::write(sidecar_of(&broken), "<<<<<<< HEAD\n").unwrap();

    let list: Value = serde_json::from_str(&home.run(&["list", ".", "--json"])).unwrap();

    assert_eq!(column(&list["annotations"], "/path"), [&one, &two].map(|path| path.to_str().unwrap()));
    assert_says(list["notices"][0].as_str().unwrap(), &["c.md", "conflict"]);
    assert_eq!(inbox(&home, &["."]), ["problem person c.md", "unanswered agent a.md", "unanswered agent b.rs"]);
    assert_says(&home.run(&["inbox", "."]), &["conflict"]);
    assert_says(&home.fail(&["inbox", "nowhere"]), &["nowhere"]);
    assert_says(&home.fail(&["inbox", "a.md"]), &["a.md", "folder"]);
}

#[test]
fn choices_go_with_a_question_in_keys_that_older_readers_keep() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("codex");
    let question = json!({"path": plan, "text": "Redis", "note": "Keep it?", "choices": ["Yes", " Not\n yet "]});

    agent.call("create_annotation", question);
    let id = agent.notes(&plan)[0]["id"].take();
    agent.call("comment_on_annotation", json!({"path": plan, "id": id, "text": "Or?", "choices": ["A", "B", "C"]}));

    let note = agent.notes(&plan)[0].take();
    assert_eq!(
        [&note["choices"], &note["thread"][0]["choices"]],
        [&json!(["Yes", "Not yet"]), &json!(["A", "B", "C"])]
    );
    let stored: Value = serde_json::from_slice(&fs::read(sidecar_of(&plan)).unwrap()).unwrap();
    assert_eq!([&stored["annotations"][0]["note"], &stored["annotations"][0]["choices"][0]], ["Keep it?", "Yes"]);
}

#[test]
fn choices_that_no_digit_could_send_are_refused_and_nothing_is_stored() {
    let (home, plan, _app) = Home::serving();
    let mut agent = home.agent("codex");
    let ten = Vec::from_iter((0..10).map(|number| number.to_string()));

    for choices in [json!(["Only"]), json!(ten), json!(["A", ""]), json!(["A", "A"]), json!(["A", "long ".repeat(40)])]
    {
        let question = json!({"path": plan, "text": "Redis", "note": "?", "choices": choices});
        assert_says(&agent.fail("create_annotation", question), &["choices"]);
    }

    assert!(!sidecar_of(&plan).exists());
}

#[test]
fn what_is_kept_for_people_reaches_no_agent() {
    let home = Home::new();
    let plan = home.write("plan.md", PLAN);
    let [kept, open] = [home.annotate(&plan, "Redis", "@legal secret"), home.annotate(&plan, "Backups", "When?")];
    home.run(&["reply", "plan.md", &open, "@legal secret too"]);
    let mut stored: Value = serde_json::from_slice(&fs::read(sidecar_of(&plan)).unwrap()).unwrap();
    stored["annotations"][0]["forPeople"] = true.into();
    stored["annotations"][1]["thread"][0]["forPeople"] = true.into();
    fs::write(sidecar_of(&plan), stored.to_string()).unwrap();
    let _app = home.serve(&home.path(""));
    let mut agent = home.agent("codex");

    let heard = [agent.events(), agent.notes(&plan), agent.call("search_annotations", json!({"query": "e"}))];

    for answer in heard.map(|answer| answer.to_string()) {
        assert!(answer.contains("When?") && !answer.contains("secret"), "{answer}");
    }
    agent.fail("comment_on_annotation", json!({"path": plan, "id": kept, "text": "Seen"}));
    assert_eq!(home.notes(&plan)[0]["for_people"], true);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_file_watches_is_said_once_and_the_inbox_stays_right() {
    let home = Home::new();
    let paths = Vec::from_iter((0..12).map(|number| home.write(&format!("part-{number}/plan.md"), PLAN)));
    let mut command = home.program("unshare");
    let script = "echo 4 > /proc/sys/user/max_inotify_watches && exec \"$0\" serve . 2> ../said";
    command.args(["--map-root-user", "sh", "-c", script, env!("CARGO_BIN_EXE_mindle")]);
    let _app = home.start(&mut command);
    let count = || fs::read_to_string(home.path("../said")).unwrap().matches("run out of file watches").count();
    eventually("it is said", || count() > 0);

    home.write("later/plan.md", PLAN);
    for path in &paths {
        Home::new().annotate(path, "Redis", "Why?");
    }

    assert_eq!((inbox(&home, &[]).len(), count()), (12, 1));
}
