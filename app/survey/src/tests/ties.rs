use mindle_sidecar::{Id, Timestamp};

use super::*;

impl Project {
    /// A cleared note on some words of a file's earlier text, which read as `now` in its later one.
    fn noting(mut self, file: usize, quote: &str, now: &str) -> Self {
        let (_, text, claims) = &mut self.files[file];
        let find =
            |source: &str, words: &str| source.find(words).filter(|_| !words.is_empty()).map(|at| at..at + words.len());
        let is_edited = quote != now;
        claims.notes.push(Claim {
            note: Id::random(),
            words: "Mend this".to_owned(),
            quote: quote.to_owned(),
            passage: Pair::new(
                find(text.sources().before, quote).filter(|_| is_edited),
                find(text.sources().after, now),
            ),
            is_on_whole_file: quote.is_empty(),
            is_edited,
            has_moved_here: false,
            closed_at: Some(Timestamp::now()),
            was_unchanged: !is_edited,
            stood: None,
        });
        self
    }

    fn ties(&self) -> Vec<String> {
        self.listed(|listed| listed.ties().first().map_or("UNASKED".to_owned(), |tie| format!("{:?}", tie.reason)))
    }
}

const PADDING: &str = "\n\ndef idle():\n    wait()\n    listen()\n    wait_again()\n\n\n";

#[test]
fn a_fix_brings_its_import_its_helper_its_test_and_the_same_edit_elsewhere() {
    let before = format!(
        "import os\n{PADDING}def read_plan(path):\n    return open(path).read()\n{PADDING}def stop():\n    exit(0)\n"
    );
    let after = before
        .replace("import os\n", "import os\nimport codecs\n")
        .replace("open(path).read()", "read_text(path)")
        .replace("exit(0)\n", "exit(1)\n\n\ndef shout():\n    print('hey')\n")
        .replacen(PADDING, &format!("{PADDING}def read_text(path):\n    return codecs.open(path).read()\n\n\ndef phone_home():\n    send()\n\n\n"), 1);
    let project = Project::of(&[
        ("plan.py", &before, &after),
        ("other.py", "notes = open(path).read()\n", "notes = read_text(path)\n"),
        ("test_plan.py", "", "def test_reads():\n    assert read_plan('a') == 'b'\n"),
    ]);

    let ties = project.noting(0, "return open(path).read()", "return read_text(path)").ties();

    let reasons: Vec<_> = ties.iter().map(|tie| tie.rsplit(' ').next().unwrap()).collect();
    let wanted = [
        "SameName(\"codecs\")",
        "SameName(\"read_text\")",
        "UNASKED",
        "AtPassage",
        "UNASKED",
        "UNASKED",
        "SameEdit",
        "Tests(\"read_plan\")",
    ];
    assert_eq!(reasons, wanted, "{ties:#?}");
}

#[test]
fn a_line_that_is_added_just_above_or_below_the_noted_one_is_tied() {
    for (name, text) in [
        ("a.py", "one()\nsend(job)\ntwo()\n"),
        ("a.md", "- One.\n- send(job)\n- Two.\n"),
        ("a.md", "One.\n\nsend(job)\n\nTwo.\n"),
    ] {
        let line = text.split_inclusive('\n').find(|line| line.contains("send")).unwrap().to_owned()
            + if text.contains("\n\n") { "\n" } else { "" };
        let new = line.replace("send(job)", "Check the size first");
        for after in [text.replace(&line, &format!("{new}{line}")), text.replace(&line, &format!("{line}{new}"))] {
            let project = Project::of(&[(name, text, &after)]).noting(0, "send(job)", "send(job)");

            assert!(project.ties().iter().all(|tie| tie.ends_with("Beside")), "{:?}", project.ties());
            assert_eq!(project.told()[0].cleared_without_change, []);
        }
    }
}

#[test]
fn a_weakened_check_is_flagged_right_beside_a_fix_and_on_a_line_with_the_same_edit() {
    let before = "def serve(user):\n    name = load(user)\n    log(name)\n    if user.age < 18:\n        refuse()\n    check(user)\n    done()\n\n\
                  def other():\n    a()\n    b()\n    c()\n    return load(x) == 1\n";
    for (check, weakened) in [
        ("< 18", "< 0"),
        ("if user.age < 18:", "if False:"),
        ("    if user.age < 18:\n        refuse()\n", ""),
        ("if user", "# if user"),
    ] {
        let after = before.replace("load", "fetch_user").replace(check, weakened).replace("== 1", "!= 1");

        let ties =
            Project::of(&[("a.py", before, &after)]).noting(0, "name = load(user)", "name = fetch_user(user)").ties();

        let flagged: Vec<_> = ties.iter().map(|tie| tie.ends_with("UNASKED")).collect();
        assert_eq!(flagged, [false, true, false, true], "{ties:#?}");
    }
}

#[test]
fn a_word_that_changes_inside_a_move_which_a_note_asked_for_is_flagged() {
    let moved = function("birch").replace("limit", "100");
    let project =
        Project::of(&[("a.go", &(function("alder") + &function("birch")), &function("alder")), ("b.go", "", &moved)]);

    let project = project.noting(0, "func birch(queue Queue) error {", "");

    let reasons: Vec<_> = project.ties().iter().map(|tie| tie.rsplit(' ').next().unwrap().to_owned()).collect();
    assert_eq!(reasons, ["MovesPassage", "MovesPassage", "UNASKED"]);
    assert_eq!(project.told()[0].departures.len(), 1);
}

#[test]
fn a_note_on_the_whole_file_takes_its_changes_and_none_of_another() {
    let project = Project::of(&[("a.py", "a = 1\n", "a = 2\n"), ("b.py", "b = 3\n", "b = 4\n")]).noting(0, "", "");

    assert_eq!(project.ties(), ["a.py replaced 1 > 2 WholeFile", "b.py replaced 3 > 4 UNASKED"]);
}

#[test]
fn a_check_that_is_weakened_right_beside_a_renamed_name_stays_flagged() {
    let check = "    return wrap(comment_elm) if comment_elm is not None else None\n";
    for between in [String::new(), format!("{PADDING}def get():\n    comment_elm = find()\n")] {
        let before = format!("def add():\n    comment_elm = new()\n    wait()\n{between}{check}");
        let after = before.replace("comment_elm", "ct_comment").replace(" is not None", "");

        let ties =
            Project::of(&[("a.py", &before, &after)]).noting(0, "comment_elm = new()", "ct_comment = new()").ties();

        let flagged: Vec<_> = ties.iter().filter(|tie| tie.ends_with("UNASKED")).collect();
        assert_eq!(flagged, ["a.py replaced comment_elm is not None > ct_comment UNASKED"], "{ties:#?}");
    }
}

#[test]
fn headings_that_swap_their_numbers_go_with_the_move_and_another_number_does_not() {
    let [build, ship] = [
        "Build the queue, with all of its workers.",
        "Ship it to every region at once, on a Friday, and then watch it closely.",
    ];
    let before = format!(
        "## Task 1: Build\n\n{build}\n\n## Task 2: Ship\n\n{ship}\n\n## Wait 30 days\n\nThen remove the old one.\n"
    );
    let after = format!(
        "## Task 1: Ship\n\n{ship}\n\n## Task 2: Build\n\n{build}\n\n## Wait 3 days\n\nThen remove the old one.\n"
    );

    let ties = Project::of(&[("plan.md", &before, &after)]).noting(0, build, build).ties();

    let flagged: Vec<_> = ties.iter().filter(|tie| tie.ends_with("UNASKED")).collect();
    assert_eq!(flagged, ["plan.md replaced 30 > 3 UNASKED"], "{ties:#?}");
}
