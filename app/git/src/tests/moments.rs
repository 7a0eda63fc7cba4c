use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::SystemTime;

use super::{LONG, Project};
use crate::{Moment, MomentStore, Repository};

impl Project {
    fn moments(&self) -> MomentStore {
        MomentStore::new(Repository::holding(&self.root).unwrap(), self.data.child("moments"))
    }

    fn moment(&self) -> Moment {
        let moment = self.moments().take(&self.root).unwrap();
        self.moments().pin(&moment).unwrap();
        moment
    }

    fn tree_of_git_add(&self) -> String {
        self.git(&["add", "--all"]);
        String::from_utf8(self.try_git(&["write-tree"]).stdout).unwrap().trim().to_owned()
    }

    /// The names of the files that `work` changes, without what it brings in.
    fn done_by(&self, work: impl Fn()) -> Vec<String> {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
        let start = self.moment();
        work();
        let end = self.moment();
        let pulled = self.moments().pulled(&self.data, [&start, &end], started).unwrap();
        let before = pulled.map_or(start.tree, |pulled| pulled.tree);
        let changed = self.moments().differences([&before, &end.tree], &self.root).unwrap();
        changed.iter().map(|changed| changed.path.strip_prefix(&self.root).unwrap().display().to_string()).collect()
    }

    fn with_trunk_ahead() -> Self {
        let project = Self::new(&[]);
        project.git(&["checkout", "main"]);
        project.write("trunk.txt", "Theirs\n");
        project.commit();
        project.git(&["checkout", "work"]);
        project.write("earlier.txt", "Earlier work\n");
        project.commit();
        project
    }
}

#[test]
fn a_moment_is_the_tree_that_git_would_stage() {
    for options in [&[][..], &["--object-format=sha256"]] {
        let project = Project::new(options);
        project.write("windows.txt", "one\r\n");
        project.write("file", "A file\n");
        project.write("folder/only.txt", "Only\n");
        project.commit();
        project.write(".gitattributes", "* text=auto\n");
        project.write(".gitignore", "*.log\n");
        project.write("secret.log", "Ignored\n");
        project.write("windows.txt", "one\r\ntwo\r\n");
        project.write("new windows.txt", "one\r\n");
        project.write("src/deep/er/line\nbreak.txt", "New\n");
        project.write("src.txt", "Sorts between src and its files\n");
        project.write("staged.txt", "Staged\n");
        project.git(&["add", "staged.txt"]);
        project.git(&["rm", "--cached", "plan.md"]);
        fs::remove_file(project.root.join("gone.txt")).unwrap();
        fs::remove_file(project.root.join("file")).unwrap();
        project.write("file/inner.txt", "Now a folder\n");
        fs::remove_dir_all(project.root.join("folder")).unwrap();
        project.write("folder", "Now a file\n");
        symlink("nowhere", project.root.join("link")).unwrap();
        fs::set_permissions(project.root.join("src/old name.py"), fs::Permissions::from_mode(0o755)).unwrap();

        let moment = project.moment();

        assert_eq!(moment.tree.as_str(), project.tree_of_git_add());
        assert_eq!(moment.branch.as_deref(), Some("work"));
    }
}

#[test]
fn a_moment_needs_no_commit_and_one_file_that_git_cannot_read_spoils_no_other() {
    let project = Project::empty(&[]);
    project.write(".gitattributes", "bad.txt working-tree-encoding=UTF-16\n");
    project.write("good.txt", "Good\n");
    project.write("bad.txt", "odd");

    let moment = project.moment();

    fs::remove_file(project.root.join("bad.txt")).unwrap();
    assert_eq!(moment.tree.as_str(), project.tree_of_git_add());
}

#[test]
fn what_a_rebase_a_merge_or_a_checkout_brings_is_not_work() {
    for way in [&["rebase", "main"][..], &["merge", "--no-edit", "main"], &["checkout", "main"]] {
        let project = Project::with_trunk_ahead();

        let done = project.done_by(|| {
            project.git(way);
            project.write("src/old name.py", &LONG.replace("two", "2"));
            project.commit();
        });

        assert_eq!(done, ["src/old name.py"], "{way:?}");
    }
}

#[test]
fn a_merge_that_stops_at_a_conflict_and_is_finished_later_brings_nothing_into_either_step() {
    let project = Project::with_trunk_ahead();
    for (branch, text) in [("main", "Their plan\n"), ("work", "Our plan\n")] {
        project.git(&["checkout", branch]);
        project.write("plan.md", text);
        project.commit();
    }

    let stopped = project.done_by(|| drop(project.try_git(&["merge", "main"])));
    let finished = project.done_by(|| {
        project.write("plan.md", "Both plans\n");
        project.commit();
    });

    assert_eq!([stopped, finished], [["plan.md"], ["plan.md"]]);
}

#[test]
fn a_commit_that_lands_on_the_trunk_and_a_reset_are_work() {
    let project = Project::new(&[]);
    let landed = project.done_by(|| {
        project.write("new.txt", "New\n");
        project.commit();
        project.git(&["checkout", "main"]);
        project.git(&["merge", "work"]);
    });
    let dropped = project.done_by(|| project.git(&["reset", "--hard", "HEAD^"]));

    assert_eq!(landed, ["new.txt"]);
    assert_eq!(dropped, ["new.txt"]);
}

#[test]
fn a_moment_outlives_the_commit_that_it_stood_on() {
    let project = Project::new(&[]);
    project.write("src/new.py", "first\n");
    project.commit();
    let start = project.moment();
    project.write("src/new.py", "second\n");
    project.git(&["commit", "--all", "--amend", "--no-edit"]);
    let end = project.moment();

    project.git(&["reflog", "expire", "--expire=now", "--all"]);
    project.git(&["gc", "--prune=now"]);

    let changed = project.moments().differences([&start.tree, &end.tree], &project.root).unwrap();
    let before = project.moments().blobs().unwrap().read(&changed[0].before.as_ref().unwrap().id).unwrap();
    assert_eq!(before, b"first\n");
}
