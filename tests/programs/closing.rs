//! `mindle close`, and what agents lose by it.

use serde_json::json;

use crate::support::*;

#[test]
fn a_closed_tab_is_out_of_an_agents_reach_and_no_longer_watched() {
    let home = Home::new();
    let closed = home.write("closed.md", PLAN);
    let kept = home.write("kept.md", PLAN);
    let _app = home.start(home.mindle().arg("serve").args([&closed, &kept]));
    let mut agent = home.agent("x");
    assert_eq!(agent.notes(&closed), json!([]));
    let wait = agent.listen();

    home.run(&["close", "closed.md"]);

    assert_eq!(column(&agent.call("list_open_files", json!({}))["files"], "/path"), [kept.to_str().unwrap()]);
    assert_says(&agent.fail("get_annotations", json!({"path": closed})), &["not open"]);
    // From outside, since a note that is written through the app is passed on wherever it is.
    Home::new().annotate(&closed, "Redis", "Unheard");
    home.annotate(&kept, "Redis", "Heard");
    assert_eq!(column(&agent.heard(&wait), "/annotation/note"), ["Heard"]);
}

#[test]
fn a_closed_folder_leaves_agents_only_its_tabs() {
    let home = Home::new();
    let tab = home.write("docs/README.md", PLAN);
    let inner = home.write("docs/deep/inner.md", PLAN);
    let _app = home.serve(&home.path("docs"));
    home.annotate(&inner, "Redis", "Unanswered");
    let mut agent = home.agent("x");
    assert_eq!(column(&agent.notes(&inner), "/note"), ["Unanswered"]);

    home.run(&["close", "docs"]);

    assert_says(&agent.fail("get_annotations", json!({"path": inner})), &["not open"]);
    let note = json!({"path": inner, "text": "Backups", "note": "?"});
    assert_says(&agent.fail("create_annotation", note), &["not open"]);
    Home::new().annotate(&inner, "Backups", "Unheard");
    home.annotate(&tab, "Redis", "Heard");
    assert_eq!(column(&agent.events(), "/annotation/note"), ["Heard"]);
}

#[test]
fn closing_what_is_not_open_is_an_error() {
    let (home, _, _app) = Home::serving();
    home.write("docs/other.md", PLAN);
    home.run(&["close", "plan.md"]);

    for name in ["plan.md", "docs", "docs/other.md", "absent.md"] {
        assert_says(&home.fail(&["close", name]), &[name, "nothing to close"]);
    }
}
