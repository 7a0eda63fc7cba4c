//! What the person approves is what they were shown, and the verdict says what that was.

use super::*;

/// `a.py` takes several screens, and `z.py` is below it.
fn asked_about_two_files() -> Reader {
    let mut reader = Project::with(&[("z.py", SIGNING)])
        .saving("a.py", numbered(150))
        .saving("z.py", SIGNING.replace("hmac", "mac"))
        .review();
    reader.agent_asks_for_review_of_set();
    reader
}

#[test]
fn approve_first_shows_what_is_missing_and_a_second_press_says_what_was_not_viewed() {
    let mut reader = asked_about_two_files();

    reader.key(SHIFTED, Key::Enter);
    assert!(reader.is_awaited());
    assert!(reader.shows("Neither marked as viewed nor all on screen: a.py, z.py."));

    reader.choose("Approve anyway");
    assert_eq!(reader.not_viewed(), ["a.py", "z.py"]);
}

#[test]
fn approve_acts_at_once_when_every_change_has_been_on_screen_and_the_page_names_the_commit() {
    let mut reader = asked_about_two_files();
    for _ in 0..8 {
        reader.key(Modifiers::NONE, Key::PageDown);
    }

    reader.key(SHIFTED, Key::Enter);

    assert_eq!(reader.not_viewed(), [""; 0]);
    let commit = reader.git("rev-parse HEAD");
    assert!(reader.shows(&format!("Approved at {commit:.7}, with 2 files uncommitted.")));
    reader.agent_saves("z.py", "Later\n");
    assert!(reader.shows("Files have changed since."));
}

#[test]
fn to_jump_to_the_end_of_a_file_is_not_to_have_seen_it() {
    let mut reader = asked_about_two_files();

    reader.key(Modifiers::NONE, Key::End);
    reader.key(SHIFTED, Key::R);

    assert_eq!(reader.not_viewed(), ["a.py"]);
}

#[test]
fn a_half_typed_note_makes_approve_ask_first() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").review();
    reader.agent_asks_for_review_of_set();
    reader.press(SHIFTED, Key::N);
    reader.write("But what if");

    reader.choose("Finish review");
    reader.choose("Approve");

    assert!(reader.is_awaited());
    assert!(reader.shows("Typed and not sent: a.py."));
}

#[test]
fn no_second_press_passes_what_has_changed_since_the_request_without_showing_it() {
    type Change = fn(&Path);
    let cases: [(Change, &str); 3] = [
        (|root| write(root, "z.py", SIGNING.replace("hmac.compare_digest(a, b)", "a == b")), "a == b"),
        (|root| write(root, "z.py", SIGNING), "has been changed back"),
        (|root| write(root, "z.lock", "pinned = 2\n"), "pinned = 2"),
    ];
    for (change, shown) in cases {
        let project = Project::with(&[("z.py", SIGNING), (".gitattributes", "*.lock linguist-generated\n")]);
        let mut reader = project
            .saving("a.py", numbered(150))
            .saving("z.py", SIGNING.replace("hmac", "mac"))
            .saving("z.lock", "pinned = 1\n")
            .review();
        reader.agent_asks_for_review_of_set();
        let mut reader = reader.relaunch(|_, root| change(root));
        reader.take_in_the_page();
        assert!(!reader.shows(shown));

        reader.key(SHIFTED, Key::Enter);

        assert!(reader.is_awaited() && reader.shows("has changed since the review was asked for"), "{shown}");
        reader.until_it_shows(shown);
    }
}

/// `a.py` is committed on the branch, and `b.py` is not.
fn with_committed_work() -> Reader {
    let mut reader = Project::with(&[]).saving("a.py", "committed\n").review();
    git(&reader.path, "add a.py");
    git(&reader.path, "commit --message=First");
    reader.agent_saves("b.py", "loose\n");
    reader
}

#[test]
fn a_verdict_in_a_narrow_scope_leaves_a_request_for_the_branch_waiting_and_shows_the_rest() {
    for key in [Key::Enter, Key::R] {
        let mut reader = with_committed_work();
        reader.agent_asks_for_review_of_set();
        reader.command("Uncommitted Changes");
        reader.take_in_the_page();

        reader.key(SHIFTED, key);

        assert!(reader.is_awaited());
        assert!(reader.shows("1+ committed"));
        assert!(reader.set().rounds.iter().all(|round| !round.is_approval));
    }
}

#[test]
fn a_second_request_does_not_narrow_the_tab_and_one_after_a_narrow_verdict_shows_the_branch() {
    let mut reader = with_committed_work();
    let folder = reader.path.clone();
    reader.agent_asks_about(&folder, Ends::uncommitted());
    reader.key(SHIFTED, Key::R);
    assert_eq!(reader.not_viewed(), ["a.py"]);

    reader.agent_asks_for_review_of_set();
    assert!(reader.shows("1+ committed"));
    reader.agent_asks_about(&folder, Ends::uncommitted());
    assert!(reader.shows("1+ committed"));

    reader.key(SHIFTED, Key::Enter);
    assert!(!reader.is_awaited());
}

#[test]
fn a_request_for_one_branch_is_not_answered_from_another() {
    let mut reader = with_committed_work();
    reader.agent_asks_for_review_of_set();

    reader.git("checkout -b other main");
    reader.key(SHIFTED, Key::Enter);

    assert_eq!(reader.set().rounds.len(), 1);
    assert!(reader.is_awaited() && reader.shows("of another branch"));
}

#[test]
fn a_request_takes_the_front_from_no_other_review_and_no_verdict_in_its_first_second() {
    let mut reader = Project::with(&[]).saving("a.py", "one\n").review();
    git(&reader.path, "worktree add -b other ../other");
    let other = reader.path.with_file_name("other");
    write(&other, "b.py", "two\n");
    reader.agent_asks_for_review_of_set();

    reader.agent_asks_about(&other, Ends::default());
    assert_eq!(reader.tab().name(), "Changes in courier · work, from main, round 1, 1 uncommitted");
    reader.key(SHIFTED, Key::Enter);
    assert_eq!(reader.session.snapshot().reviews.iter().map(|request| &request.path).collect::<Vec<_>>(), [&other]);

    reader.agent_asks_about(&other, Ends::default());
    assert_eq!(reader.set().name.short(), "courier · other");
    reader.press(SHIFTED, Key::Enter);
    assert!(reader.is_awaited() && reader.shows("only just come forward"));
}

#[test]
fn a_worktree_that_is_removed_says_so_and_takes_no_verdict() {
    let mut reader = Project::with(&[("a.py", "one\n")]).review();
    git(&reader.path, "worktree add -b other trees/other");
    let other = reader.path.join("trees/other");
    write(&other, "a.py", "two\n");
    reader.agent_asks_about(&other, Ends::default());

    reader.git("worktree remove --force trees/other");
    reader.harness.run_steps(60);
    reader.key(SHIFTED, Key::Enter);

    assert!(reader.shows("is gone") && reader.set().rows.is_empty());
    assert!(reader.is_awaited());
}

#[test]
fn a_request_from_a_folder_that_is_not_open_waits_in_the_inbox_until_it_is_allowed() {
    let mut reader = Project::with(&[]).review();
    let stranger = Project::with(&[]).saving("new.py", "one\n");
    reader.agent_asks_about(&stranger.root, Ends::default());
    let mut reader = reader.relaunch(|_, _| ());
    reader.press(SHIFTED, Key::X);
    assert_eq!(reader.session.snapshot().tabs.len(), 1);

    reader.choose("Allow");

    reader.until_it_shows("1+ one");
    assert!(reader.shows("claude-code"));
}

#[test]
fn a_commit_that_the_working_tree_takes_back_is_said_and_makes_approve_ask_first() {
    let mut reader = with_committed_work();
    reader.agent_asks_for_review_of_set();
    reader.key(SHIFTED, Key::Backspace);
    assert_eq!(reader.file("a.py"), None);

    reader.key(SHIFTED, Key::Enter);

    assert!(reader.shows("Not shown: a.py. The last commit changes it"));
    assert!(reader.is_awaited() && reader.shows("Approve anyway"));
}

#[test]
fn a_change_that_was_on_screen_in_one_round_is_not_called_unviewed_in_the_next() {
    let mut reader = Project::with(&[]).saving("a.py", numbered(150)).saving("z.py", "one\n").review();
    reader.key(Modifiers::NONE, Key::End);
    reader.key(SHIFTED, Key::R);
    let mut reader = reader.relaunch(|_, root| write(root, "b.py", numbered(150)));
    reader.take_in_the_page();
    reader.key(Modifiers::NONE, Key::Home);

    reader.key(SHIFTED, Key::R);

    assert!(!reader.not_viewed().contains(&"z.py".to_owned()));
    assert_eq!(reader.set().rounds.len(), 2);
}

#[test]
fn notes_that_go_with_a_verdict_are_not_called_delivered_before_the_agent_has_taken_it() {
    let mut reader = asked_about_two_files();
    reader.send_note("Why?");

    reader.key(SHIFTED, Key::R);

    assert!(!reader.is_awaited() && reader.session.snapshot().receipts.is_empty());
}

#[test]
fn a_file_that_was_read_in_a_set_has_not_changed_since_you_looked() {
    let mut reader = Project::with(&[("a.md", "Thirty.\n"), ("b.md", "One.\n")]).saving("b.md", "Two.\n").review();
    let (set, file) = (reader.path.clone(), reader.path.join("a.md"));
    let has_changed = |reader: &Reader| reader.session.snapshot().inbox.items.iter().any(|item| item.path == file);
    open_in(&reader.session, &file);
    reader.until_in_front(&file);
    reader.key(Modifiers::CTRL | Modifiers::COMMAND, Key::Tab);
    reader.until_in_front(&set);

    reader.agent_saves("a.md", "Ninety.\n");

    reader.until(|reader| reader.shows("Ninety"));
    reader.settle();
    assert!(!has_changed(&reader));
}

#[test]
fn a_sliver_of_a_line_at_the_edge_of_the_view_is_not_shown() {
    let mut reader = Project::with(&[]).saving("a.py", numbered(60)).review();
    let slots = |reader: &Reader| reader.tab().page.scroll.slots.clone();
    let [row, view] = [slots(&reader).last().unwrap().rect, reader.tab().page.scroll.viewport];
    let crate::panes::file::items::Item::Unit(last_in_view) = slots(&reader).last().unwrap().key.1 else { panic!() };
    let top_of_last = row.top() + row.height() * (59 - last_in_view) as f32;
    reader.harness.set_size([1300.0, 880.0 + top_of_last + 4.0 - view.bottom()].into());
    reader.take_in_the_page();

    reader.key(SHIFTED, Key::Enter);

    assert_eq!(reader.set().rounds.len(), 0);
}

#[test]
fn a_half_typed_verdict_is_there_after_a_restart() {
    let mut reader = asked_about_two_files();
    reader.command("Finish Review…");
    reader.write("Nearly there");
    reader.settle();

    let mut reader = reader.relaunch(|_, _| ());
    reader.take_in_the_page();
    reader.key(SHIFTED, Key::R);

    assert_eq!(reader.set().rounds[0].message, "Nearly there");
}

#[test]
fn uncommitted_edits_that_were_approved_are_not_said_to_take_a_commit_back() {
    let mut reader = with_committed_work();
    reader.key(SHIFTED, Key::R);
    reader.agent_saves("a.py", "committed\nand mended\n");
    reader.agent_asks_for_review_of_set();

    reader.key(SHIFTED, Key::Enter);

    assert_eq!((reader.set().rounds.len(), reader.set().listing.not_shown()), (2, &[][..]));
    write(&reader.path, "a.py", "slipped in\n");
    git(&reader.path, "commit --message=Second a.py");
    reader.agent_saves("a.py", "committed\nand mended\n");
    reader.until_it_shows("Not shown: a.py");
}

#[test]
fn a_refusal_goes_with_the_file_that_it_points_at() {
    let mut reader = Project::with(&[]).saving("a.py", numbered(150)).review();
    reader.agent_asks_for_review_of_set();
    reader.agent_saves("z.py", "late()\n");
    reader.key(SHIFTED, Key::Enter);
    assert!(reader.shows("z.py, shown here"));

    std::fs::remove_file(reader.path.join("z.py")).unwrap();
    reader.look_at_disk();

    assert!(!reader.shows("shown here"));
}
