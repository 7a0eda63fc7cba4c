//! When an open file is read again, with nobody asking for it.

use std::fs;

use crate::support::*;

#[test]
fn reloads_and_wakes_go_on_when_a_folder_above_the_file_is_swapped() {
    // The file's own folder, and one further up, whose move no watch is told of.
    for name in ["plan.md", "docs/deep/plan.md"] {
        let home = Home::new();
        let plan = home.write(&format!("project/{name}"), PLAN);
        home.write(&format!("new/{name}"), PLAN.replace("every night", "after the swap"));
        let _app = home.serve(&plan);
        let mut agent = home.agent("x");
        // A watch that began only after the swap would have nothing to lose.
        fs::write(&plan, PLAN.replace("every night", "while watched")).unwrap();
        home.wait_for_version("while watched");
        let wait = agent.listen();

        fs::rename(home.path("project"), home.path("old")).unwrap();
        fs::rename(home.path("new"), home.path("project")).unwrap();

        home.wait_for_version("after the swap");
        fs::write(&plan, PLAN.replace("every night", "once more")).unwrap();
        home.wait_for_version("once more");
        Home::new().annotate(&plan, "once more", "Heard?");
        let events = agent.heard(&wait);
        assert_eq!(column(&events, "/annotation/location/source"), ["once more"]);
        assert_eq!(column(&events, "/path"), [plan.to_str().unwrap()]);
    }
}

#[test]
fn reading_a_file_does_not_reload_it() {
    let home = Home::new();
    let trace = home.path("../trace");
    let plan = home.write("plan.md", PLAN);
    let sentinel = home.write("sentinel.md", PLAN);
    let _app = home.start(home.traced("/^open", &trace).arg("serve").args([&plan, &sentinel]));
    let opens = || fs::read_to_string(&trace).unwrap().matches("/plan.md\"").count();
    // Changes are noticed in order, so all that came before this one has been.
    let pass_sentinel = |text: &str| {
        fs::write(&sentinel, text).unwrap();
        home.wait_for_version(text);
    };
    pass_sentinel("The watch has begun.");
    let at_start = opens();

    // A rename is one event, where a write in place is several.
    fs::rename(home.write("../saved", "Saved once."), &plan).unwrap();
    home.wait_for_version("Saved once.");
    assert_eq!(fs::read_to_string(&plan).unwrap(), "Saved once.");
    pass_sentinel("The reads have been seen.");

    assert_eq!(opens(), at_start + 1);
}
