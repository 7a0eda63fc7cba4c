//! The real window under Xvfb, driven by keyboard and mouse.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

#[test]
fn a_note_typed_in_the_window_wakes_the_agent_and_the_conversation_is_stored() {
    let (home, screen, plan, _app) = Screen::reading();
    let mut agent = home.agent("claude-code");
    let wait = agent.listen();

    screen.draft("allows 100 requests a", "Per user,");
    screen.press("shift+Return");
    screen.write("or per IP?");
    screen.press("Return");

    let note = agent.heard(&wait)[0]["annotation"].take();
    assert_eq!([&note["note"], &note["author"]], ["Per user,\nor per IP?", "reader"]);
    assert_eq!(note["location"]["source"], "allows **100 requests** a");
    agent.call("comment_on_annotation", json!({"path": plan, "id": note["id"], "text": "Per user."}));
    let wait = agent.listen();
    screen.press("ctrl+r");
    screen.write("Thanks");
    screen.press("Return");
    assert_eq!(column(&agent.heard(&wait), "/type"), ["thread_reply"]);
    let thread = &Home::new().notes(&plan)[0]["thread"];
    assert_eq!([column(thread, "/text"), column(thread, "/agent_tag")], [["Per user.", "Thanks"], ["claude-code", ""]]);
}

#[test]
fn a_drag_with_the_mouse_selects_across_blocks() {
    let (home, screen, plan, _app) = Screen::reading();

    let drag = "getactivewindow mousemove --window %1 10 50 mousedown 1 mousemove --window %1 700 700 mouseup 1";
    screen.xdotool(&drag.split(' ').collect::<Vec<_>>()).unwrap();
    screen.press("ctrl+shift+h");

    eventually("the highlight is stored", || sidecar_of(&plan).exists());
    assert_eq!(home.notes(&plan)[0]["location"]["source"], PLAN["# ".len()..].trim_end());
}

#[test]
fn a_minimised_window_still_serves_agents() {
    let (home, screen, plan, _app) = Screen::reading();
    let mut agent = home.agent("x");
    screen.xdotool(&["getactivewindow", "windowminimize", "--sync"]).unwrap();
    let wait = agent.listen();

    let id = home.annotate(&plan, "Redis", "Anyone?");

    assert_eq!(column(&agent.heard(&wait), "/annotation_id"), [&id]);
    agent.call("clear_annotation", json!({"path": plan, "id": id, "summary": "Here."}));
    assert_eq!(home.notes(&plan)[0]["status"], "resolved");
}

#[test]
fn a_second_app_hands_its_file_to_the_first() {
    let (home, screen, plan, _app) = Screen::reading();
    let other = home.write("other.md", "Another file.");

    home.run(&["other.md"]);

    screen.wait_for_title("other.md");
    let files = home.agent("x").call("list_open_files", json!({}))["files"].take();
    assert_eq!(column(&files, "/path"), [&plan, &other].map(|path| path.to_str().unwrap()));
    screen.press("ctrl+w");
    screen.wait_for_title("plan.md");
}

#[test]
fn a_half_typed_note_is_back_after_a_crash_and_after_a_quit() {
    let (home, screen, plan, app) = Screen::reading();
    screen.draft("Redis", "Why not");
    eventually("the draft is on disk", || home.has_draft("Why not"));
    app.stop(Signal::KILL);

    let mut app = screen.open(&home, home.mindle().arg(&plan), "plan.md");
    screen.draft("Redis", " Postgres");
    screen.press("ctrl+q");
    assert!(app.0.wait().unwrap().success() && !home.socket().exists());
    home.write("plan.md", format!("A new first line.\n\n{PLAN}"));
    let _app = screen.open(&home, home.mindle().arg(&plan), "plan.md");
    screen.draft("Redis", "?");
    screen.press("Return");

    eventually("the draft has become a note", || !home.has_draft("Why not"));
    let notes = home.notes(&plan);
    assert_eq!([column(&notes, "/note"), column(&notes, "/text")], [["Why not Postgres?"], ["Redis"]]);
}

#[test]
fn text_refused_by_a_full_disk_is_kept_and_can_be_sent_again() {
    let home = Home::new();
    let screen = Screen::new();
    home.write("plan.md", PLAN);
    let app = screen.open(&home, &mut home.with_own_disk("cp plan.md disk", &["disk/plan.md"]), "plan.md");
    fs::write(home.inside(&app, "disk/filler"), vec![0; 64 << 10]).unwrap_err();
    screen.draft("Redis", "Typed once");
    screen.press("Return");
    home.wait_for_log("add note");
    screen.draft("Backups", "Queued behind it");
    eventually("the window has had time to hear of that", || home.has_draft("Queued behind it"));
    assert!(home.has_draft("Typed once"));

    fs::remove_file(home.inside(&app, "disk/filler")).unwrap();
    screen.draft("Redis", "!");
    screen.press("Return");

    eventually("the note is stored", || column(&home.notes(&home.path("disk/plan.md")), "/note") == ["Typed once!"]);
}

#[test]
fn undo_takes_back_only_the_persons_own_steps() {
    let (home, screen, plan, _app) = Screen::reading();
    let mut agent = home.agent("x");
    let wait = agent.listen();
    screen.draft("Redis", "Why?");
    screen.press("Return");
    let id = agent.heard(&wait)[0]["annotation_id"].take();
    screen.press("ctrl+d");
    eventually("it is resolved", || home.notes(&plan)[0]["status"] == "resolved");
    agent.call("comment_on_annotation", json!({"path": plan, "id": id, "text": "Speed."}));

    screen.press("ctrl+z ctrl+z");
    eventually("it is open again", || home.notes(&plan)[0]["status"] == "open");
    screen.press("ctrl+shift+z");

    eventually("it is resolved again", || home.notes(&plan)[0]["status"] == "resolved");
    assert_eq!(column(&home.notes(&plan), "/thread/0/text"), ["Speed."]);
}

#[test]
fn windows_come_back_at_launch_and_closing_the_first_leaves_the_second() {
    let (home, screen, _, mut app) = Screen::reading();
    screen.press("ctrl+n");
    screen.wait_for_title("Mindle");
    home.run(&[home.write("api.md", PLAN).to_str().unwrap()]);
    screen.wait_for_title("api.md");
    screen.press("ctrl+q");
    assert!(app.0.wait().unwrap().success());

    let _app = screen.open(&home, &mut home.mindle(), "api.md");
    let open = || column(&home.agent("codex").call("list_open_files", json!({}))["files"], "/path").join(" ");
    assert_says(&open(), &["plan.md", "api.md"]);
    screen.xdotool(&["search", "--sync", "--onlyvisible", "--name", "plan.md", "windowactivate", "--sync"]).unwrap();
    screen.press("ctrl+shift+w");

    screen.wait_for_title("api.md");
    eventually("the first window's tab closes", || !open().contains("plan.md"));
    screen.draft("Backups", "Still here");
    screen.press("Return");
    eventually("the note is stored", || sidecar_of(&home.path("api.md")).exists());
}

#[test]
fn a_first_launch_with_no_file_opens_the_welcome_page() {
    let home = Home::new();
    let screen = Screen::new();

    let _app = screen.open(&home, &mut home.mindle(), "Welcome.md");

    let welcome = fs::read_to_string(home.data().join("Welcome.md")).unwrap();
    assert_says(&welcome, &["mindle connect", "<kbd>Ctrl</kbd>"]);
}

#[test]
fn a_tab_is_dragged_out_to_a_window_of_its_own_and_back() {
    let home = Home::new();
    let screen = Screen::new();
    let paths = ["one.md", "two.md"].map(|name| home.write(name, PLAN));
    let _app = screen.open(&home, home.mindle().args(&paths), "two.md");
    let run = |words: &str| screen.xdotool(&words.split(' ').collect::<Vec<_>>()).unwrap();
    let tabs = || {
        let layout = fs::read(home.data().join("desk.json")).unwrap_or_default();
        let layout: serde_json::Value = serde_json::from_slice(&layout).unwrap_or_default();
        let windows = layout["windows"].as_array().cloned().unwrap_or_default();
        (Vec::from_iter(windows.iter().map(|window| window["tabs"].clone())), layout["windows"][0]["size"][0].clone())
    };
    // The first tab, in steps that the window can follow.
    let drag_to = |window: &str, point: &str| {
        run(&format!("mousemove --window {window} 100 21 sleep 0.3 mousedown 1 sleep 0.3 mousemove_relative 0 60"));
        run(&format!("sleep 0.3 mousemove {point} sleep 0.3 mouseup 1"));
    };
    let first = run("getactivewindow");
    run(&format!("windowmove {first} 0 0 windowsize {first} 600 400"));
    eventually("it is small", || tabs().1 == 600.0);

    drag_to(&first, "800 500");
    eventually("there are two", || tabs().0 == [json!([paths[1]]), json!([paths[0]])]);
    // The first window had that title too, while the tab was being dragged.
    eventually("the second has the keyboard", || {
        screen.xdotool(&["getactivewindow"]).is_some_and(|active| active != first)
    });
    screen.wait_for_title("one.md");
    drag_to(&run("getactivewindow"), "300 200");

    eventually("it is back", || tabs().0[0] == json!([paths[1], paths[0]]));
}

#[test]
fn a_link_on_the_command_line_shows_its_file() {
    let (home, screen, _, _app) = Screen::reading();
    let other = home.write("o t.md", PLAN);

    home.run(&[&format!("mindle://open?path={}&line=3", other.display()).replace(' ', "%20")]);

    screen.wait_for_title("o t.md");
    assert_says(&home.fail(&["mindle://approve?path=/plan.md"]), &["not a link"]);
}
