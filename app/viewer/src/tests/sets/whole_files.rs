//! What a revert must not lose: bytes that git or Mindle knows only in another form, and all else that a file has.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use super::*;

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12\n";

/// Reverts the first change, and then the whole file.
fn revert_in_both_ways(reader: &mut Reader) {
    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);
    reader.key(SHIFTED, Key::Backspace);
}

#[test]
fn the_form_in_which_a_filter_stores_a_file_is_never_written_over_it() {
    for (stored, attributes_now) in [(POINTER, "*.csv filter=lfs\n"), (POINTER, ""), ("sealed:1f8b\n", "")] {
        let project = Project::with(&[("data/.gitattributes", "*.csv filter=lfs\n"), ("data/-a.csv", stored)]);
        let mut reader = project.saving("data/.gitattributes", attributes_now).saving("data/-a.csv", "1,2\n").review();

        revert_in_both_ways(&mut reader);

        assert_eq!(reader.file("data/-a.csv").unwrap(), "1,2\n", "{stored:?}, {attributes_now:?}");
        assert!(reader.shows("filter"));
    }
}

#[test]
fn a_files_own_tab_is_not_compared_with_the_form_that_a_filter_stored() {
    let project = Project::with(&[(".gitattributes", "*.md filter=seal\n"), ("plan.md", "sealed:1f8b\n")]);
    let mut reader = project.saving("plan.md", PLAN).review();
    reader.path.push("plan.md");
    reader.agent_asks_for_review();
    reader.take_in_the_page();

    reader.key(SHIFTED, Key::Backspace);

    assert_eq!(reader.on_disk(), PLAN);
}

#[test]
fn letters_of_another_encoding_come_back_as_their_bytes_or_not_at_all() {
    let latin: &[u8] = b"name = 'Caf\xe9'\n";
    let project = Project::with(&[]).saving("a.py", latin);
    git(&project.root, "add --all");
    git(&project.root, "commit --message=Latin");
    git(&project.root, "branch --force main");
    let mut reader = project.saving("a.py", "name = 'Café'\n").review();

    reader.key(COMMAND, Key::J);
    reader.key(COMMAND, Key::U);
    assert_eq!(reader.file("a.py").unwrap(), "name = 'Café'\n");
    assert!(reader.shows("was not valid UTF-8"));

    reader.key(SHIFTED, Key::Backspace);
    assert_eq!(fs::read(reader.path.join("a.py")).unwrap(), latin);
}

#[test]
fn a_version_that_was_not_utf_8_is_neither_reverted_to_nor_restored() {
    let mut reader = Reader::open("Café\n");
    fs::write(&reader.path, b"Caf\xe9\n").unwrap();
    reader.look_at_disk();
    reader.command("Keep All Changes");
    reader.rewrite("Café au lait\n");

    reader.command("Revert All Changes");
    assert_eq!(reader.on_disk(), "Café au lait\n");

    reader.key(SHIFTED, Key::U);
    reader.command("Earlier Version");
    reader.choose("Restore");
    assert_eq!(reader.on_disk(), "Café au lait\n");
}

#[test]
fn contents_that_git_does_not_list_are_not_overwritten() {
    let hidings = [
        &["rm --cached a.env"][..],
        &["update-index --chmod=+x a.env", "update-index --assume-unchanged a.env"],
        &["update-index --chmod=+x a.env", "update-index --skip-worktree a.env"],
    ];
    for hiding in hidings {
        let project = Project::with(&[("a.env", "KEY=sample\n")]).saving(".git/info/exclude", "a.env\n");
        for command in hiding {
            git(&project.root, command);
        }
        let mut reader = project.saving("a.env", "KEY=the only copy\n").review();

        reader.key(SHIFTED, Key::Backspace);

        assert_eq!(reader.file("a.env").unwrap(), "KEY=the only copy\n", "{hiding:?}");
        assert!(reader.shows("holds something that is not shown"));
    }
}

#[test]
fn a_file_that_is_put_back_whole_keeps_its_links_permissions_and_attributes() {
    for name in ["a.py", "renamed.py"] {
        let project = Project::with(&[("a.py", SIGNING)]).removing("a.py").saving(name, format!("{SIGNING}x = 1\n"));
        let link = project.root.with_file_name("link");
        fs::set_permissions(project.root.join(name), Permissions::from_mode(0o700)).unwrap();
        fs::hard_link(project.root.join(name), &link).unwrap();
        let mut reader = project.review();

        reader.key(SHIFTED, Key::Backspace);
        assert_eq!(fs::read_to_string(&link).unwrap(), SIGNING);
        assert_eq!(reader.path.join("a.py").metadata().unwrap().mode() & 0o777, 0o600);

        reader.key(COMMAND, Key::Z);
        assert_eq!(reader.path.join(name).metadata().unwrap().ino(), link.metadata().unwrap().ino());
        assert_eq!(link.metadata().unwrap().mode() & 0o777, 0o700);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn undo_brings_a_removed_file_back_with_its_permissions_and_attributes() {
    let project = Project::with(&[]).saving("a.env", "KEY=1\n");
    let path = project.root.join("a.env");
    let run = |program: &str, options: &[&str]| Command::new(program).args(options).arg(&path).output().unwrap().stdout;
    fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
    run("setfattr", &["--name=user.tag", "--value=red"]);
    let mut reader = project.review();

    reader.key(SHIFTED, Key::Backspace);
    assert!(!path.exists());
    reader.key(COMMAND, Key::Z);

    assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
    assert_eq!(run("getfattr", &["--only-values", "--name=user.tag"]), b"red");
}
