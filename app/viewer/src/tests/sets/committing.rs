//! Committing from a review, with the repository's own hooks and filters.

use std::os::unix::fs::PermissionsExt;

use super::*;

impl Reader {
    fn open_commit_dialog(&mut self) {
        self.command("Commit…");
        self.until(|reader| reader.shows("Viewed files") && !reader.shows("One moment"));
        self.settle();
    }

    /// Returns once the window shows `outcome`.
    fn commit_with(&mut self, message: &str, outcome: &str) {
        self.write(message);
        self.press(COMMAND, Key::Enter);
        self.until_it_shows(outcome);
    }

    fn approve(&mut self) {
        self.key(SHIFTED, Key::Enter);
        assert_eq!(self.set().rounds.len(), 1);
    }

    fn add_hook(&self, script: &str) {
        write(&self.path, ".git/hooks/pre-commit", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(self.path.join(".git/hooks/pre-commit"), PermissionsExt::from_mode(0o755)).unwrap();
    }
}

fn project() -> Project {
    let project = Project::with(&[("a.py", "a = 1\n"), ("b.py", "b = 1\n"), ("gone.py", "gone = 1\n")]);
    for setting in
        ["user.name test", "user.email test@example.com", "commit.gpgsign false", "core.hooksPath .git/hooks"]
    {
        git(&project.root, &format!("config {setting}"));
    }
    project.saving("a.py", "a = 2\n")
}

/// One file has changed again since.
pub fn approved_and_ready_to_commit() -> Reader {
    let mut reader = project().saving("new.py", "new = 1\n").removing("gone.py").review();
    reader.approve();
    reader.agent_saves("a.py", "a = 3\n");
    reader.agent_saves("b.py", "b = 2\n");
    reader.git("add b.py");
    reader.open_commit_dialog();
    reader
}

#[test]
fn the_commit_has_what_was_approved_and_later_and_staged_work_stays_as_it_is() {
    let mut reader = approved_and_ready_to_commit();
    assert!(reader.shows("later edits stay uncommitted"));

    reader.commit_with("Raise a", "Committed 3 files");

    assert_eq!(reader.git("show --name-status --format=%s"), "Raise a\n\nM\ta.py\nD\tgone.py\nA\tnew.py\n");
    assert_eq!(reader.git("show HEAD:a.py"), "a = 2\n");
    assert_eq!(reader.git("status --short"), " M a.py\nM  b.py\n");
    assert_eq!(reader.git("fsck --no-dangling"), "");
}

#[test]
fn only_the_viewed_files_are_committed_each_as_it_was_viewed() {
    let mut reader = project().saving("b.py", "b = 2\n").review();
    reader.key(COMMAND, Key::B);
    reader.agent_saves("a.py", "a = 2\nunseen = 1\n");
    reader.open_commit_dialog();

    reader.commit_with("Raise a", "Committed 1 file");

    assert_eq!(reader.git("show HEAD:a.py HEAD:b.py"), "a = 2\nb = 1\n");
}

#[test]
fn nothing_is_committed_once_head_has_moved() {
    let mut reader = approved_and_ready_to_commit();
    git(&reader.path, "commit --message=Theirs");

    reader.commit_with("Raise a", "HEAD has moved");
    reader.press(Modifiers::NONE, Key::Escape);
    reader.open_commit_dialog();

    assert!(reader.shows("HEAD has moved"));
    assert_eq!(reader.git("log --format=%s"), "Theirs\nStart\n");
}

#[test]
fn a_hooks_refusal_and_what_a_hook_has_changed_are_shown() {
    let mut reader = approved_and_ready_to_commit();
    reader.add_hook("echo 'a.py has no docstring'; exit 1");
    reader.commit_with("Raise a", "a.py has no docstring");
    assert_eq!(reader.git("log --format=%s"), "Start\n");

    reader.add_hook("echo 'new = 2' > new.py; git add new.py");
    reader.click_on("Commit");
    reader.until_it_shows("text that you have not seen, in new.py");

    assert_eq!(reader.git("status --short"), " M a.py\nM  b.py\n");
}

#[test]
fn each_file_goes_through_its_filter_once_whether_or_not_it_was_staged() {
    let project = project()
        .saving(".gitattributes", "*.txt filter=shout\n")
        .saving("staged.txt", "one\n")
        .saving("loose.txt", "two\n");
    git(&project.root, "config filter.shout.clean sed\ts/$/!/");
    git(&project.root, "add staged.txt");
    let mut reader = project.review();
    reader.approve();
    reader.open_commit_dialog();

    reader.commit_with("Shout", "Committed 4 files");

    assert_eq!(reader.git("show HEAD:staged.txt HEAD:loose.txt"), "one!\ntwo!\n");
    assert_eq!(reader.git("status --short"), "");
}
