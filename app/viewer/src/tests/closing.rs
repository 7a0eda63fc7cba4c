//! Letting go of a folder, a review or a file's history, and reading the log.

use super::*;

#[test]
fn each_open_folder_is_listed_and_closing_one_takes_it_from_agents() {
    let mut reader = Reader::open(PLAN);
    let hidden = ["one", "two"].map(|folder| {
        reader.put(&format!("{folder}/README.md"), "Opened with its folder");
        reader.put(&format!("{folder}/unopened.md"), "In no tab")
    });
    for file in &hidden {
        reader.session.handle(person(), Request::Open(file.parent().unwrap().to_owned())).unwrap();
    }
    reader.settle();
    let mut reader = reader.relaunch(|_, _| ());
    let reach =
        |reader: &Reader| hidden.each_ref().map(|file| reader.session.read(file, Access::Agent(&agent())).is_ok());
    assert_eq!(reach(&reader), [true, true]);

    reader.choose("Close the folder one");
    assert_eq!(reach(&reader), [false, true]);
    reader.command("Close Folder");

    assert_eq!(reach(&reader), [false, false]);
    assert_eq!(reach(&reader.relaunch(|_, _| ())), [false, false]);
}

#[test]
fn forgetting_history_asks_first() {
    let mut reader = Reader::open(PLAN);
    reader.rewrite(&PLAN.replace("100", "60"));

    reader.command("Forget History");
    reader.choose("Cancel");
    assert!(reader.shows("1 change"));
    reader.command("Forget History");
    reader.choose("Forget history");

    assert!(!reader.relaunch(|_, _| ()).shows("1 change"));
}

#[test]
fn the_window_says_when_a_shell_has_cleared_the_marks_of_changes() {
    let mut reader = Reader::open(PLAN);
    reader.rewrite(&PLAN.replace("100", "60"));

    act(&reader.session, person(), &reader.path, Action::ForgetHistory);
    reader.settle();

    assert!(reader.shows("no longer marked") && !reader.shows("1 change"));
}

#[test]
fn the_log_opens_in_a_tab_and_its_growth_is_no_change() {
    let mut reader = Reader::open(PLAN);
    reader.path = reader.put("data/mindle.log", "started\n");

    reader.command("Show Log");
    reader.rewrite("started\nopened\n");

    assert!(reader.is_in_view("opened") && !reader.shows("1 change"));
}

#[test]
fn a_file_that_never_reached_the_screen_is_left_closed_at_the_next_launch_and_named() {
    let mut reader = Reader::open(PLAN);
    let fatal = reader.put("fatal.md", "It ends the app.");
    open_in(&reader.session, &fatal);
    reader.settle();
    reader.viewer().finish();
    let Reader { path, folder, .. } = reader;
    let launch = || {
        let session = Session::new(folder.path().join("data"));
        session.handle(person(), Request::Restore).unwrap();
        session
    };

    // This launch ends before its first frame.
    assert_eq!(launch().snapshot().tabs.len(), 2);
    let reader = Reader::start(launch(), path, folder, Some("reader"));

    assert!(reader.shows("fatal.md\", so that file has been left closed"));
    assert_eq!(reader.session.snapshot().tabs.len(), 1);
    let reader = reader.relaunch(|_, _| ());
    assert!(reader.tab().view().name() == "plan.md" && !reader.shows("left closed"));
}

#[test]
fn forgetting_takes_the_words_at_the_readers_place_out_of_the_data_folder() {
    let mut reader = Reader::open(&long_document().replace("Paragraph", "Hunter2"));
    reader.press(Modifiers::NONE, Key::End);
    reader.press(COMMAND, Key::W);
    let desk = reader.folder.path().join("data/desk.json");
    assert!(std::fs::read_to_string(&desk).unwrap().contains("Hunter2"));

    act(&reader.session, person(), &reader.path, Action::ForgetHistory);
    open_in(&reader.session, &reader.put("other.md", "Another file"));
    reader.settle();

    assert!(!std::fs::read_to_string(&desk).unwrap().contains("Hunter2"));
}

#[test]
fn a_review_that_is_closed_or_withdrawn_the_moment_that_its_tab_opens_ends() {
    for ending in [Request::Close, Request::WithdrawReview] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap().join("plan.md");
        std::fs::write(&path, "# Plan\n").unwrap();
        let session = Session::new(folder.path().join("data"));
        // A slow listener holds the request between its tab and its review.
        session.listen(|| std::thread::sleep(Duration::from_millis(30)));
        let shell = || Actor::Shell("reader".into());
        let asking = Request::AskForReview {
            id: Id::random(),
            path: path.clone(),
            ends: Default::default(),
            requester: mindle_agents::Requester::Command { name: "claude-code".into(), is_plan: true },
            message: String::new(),
        };

        std::thread::scope(|scope| {
            let asker = scope.spawn(|| session.handle(shell(), asking).unwrap());
            while session.snapshot().tabs.is_empty() && !asker.is_finished() {
                std::thread::yield_now();
            }
            session.handle(shell(), ending(path.clone())).unwrap();
        });

        let snapshot = session.snapshot();
        assert_eq!([snapshot.tabs.len(), snapshot.reviews.len()], [0, 0]);
    }
}
