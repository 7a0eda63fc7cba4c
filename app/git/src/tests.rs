mod bases;
mod hidden;
mod moments;
mod rounds;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use mindle_storage::DataFolder;
use tempfile::TempDir;

use crate::{ChangeSet, End, Error, ForkHints, KeptTree, Kind, MAX_BLOB_BYTES, Omission, Repository, Status, Wanted};

const LONG: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n";

struct Project {
    root: PathBuf,
    data: DataFolder,
    _folder: TempDir,
}

impl Project {
    fn empty(options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("the project");
        fs::create_dir(&root).unwrap();
        let project = Self { root, data: DataFolder::new(folder.path().join("data")), _folder: folder };
        project.git(&[&["init", "--initial-branch=main"], options].concat());
        project
    }

    /// On a branch, with three files from the trunk.
    fn new(options: &[&str]) -> Self {
        let project = Self::empty(options);
        project.write("plan.md", "Plan\n");
        project.write("src/old name.py", LONG);
        project.write("gone.txt", "Gone\n");
        project.commit();
        project.git(&["checkout", "-b", "work"]);
        project
    }

    fn try_git(&self, arguments: &[&str]) -> std::process::Output {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").current_dir(&self.root);
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments).output().unwrap()
    }

    fn git(&self, arguments: &[&str]) {
        let output = self.try_git(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message=Step"]);
    }

    fn clone_to(&self, options: &[&str]) -> PathBuf {
        let url = format!("file://{}", self.root.display());
        self.git(&[&["clone"], options, &[&url, "../clone"]].concat());
        self.root.with_file_name("clone")
    }

    /// Each of the space-separated words is an argument.
    fn run(&self, commands: &[&str]) {
        for command in commands {
            self.git(&command.split(' ').collect::<Vec<_>>());
        }
    }

    /// A commit that adds a file of that name.
    fn add(&self, name: &str) {
        self.write(name, name);
        self.commit();
    }

    /// Another repository beside it, or a worktree.
    fn beside(&self, name: &str) -> Self {
        Self { root: self.root.with_file_name(name), data: self.data.clone(), _folder: tempfile::tempdir().unwrap() }
    }

    fn set_in(&self, folder: &Path, base: Option<&str>, head: Option<&str>) -> Result<ChangeSet, Error> {
        ChangeSet::of(
            &self.data,
            folder,
            &Wanted { base: base.map(End::Named), head: head.map(End::Named), ..Wanted::default() },
            None,
        )
    }

    fn branch(&self) -> ChangeSet {
        self.set_in(&self.root, None, None).unwrap()
    }

    fn listed(&self, base: Option<&str>, head: Option<&str>) -> Vec<String> {
        listed(&self.set_in(&self.root, base, head).unwrap())
    }

    fn refusal(&self, base: Option<&str>, head: Option<&str>) -> Error {
        self.set_in(&self.root, base, head).err().expect("it is refused")
    }
}

/// The scope's name, and then the paths.
fn listed(set: &ChangeSet) -> Vec<String> {
    let name = |path: &Path| path.strip_prefix(&set.repository.root).unwrap().display().to_string();
    let mut lines = vec![set.scope.name.clone()];
    for changed in &set.paths {
        let mark = match &changed.status {
            Status::Added => "+".to_owned(),
            Status::Modified => "~".to_owned(),
            Status::Deleted => "-".to_owned(),
            Status::Renamed { from } => format!("{} > ", name(from)),
        };
        lines.push(mark + &name(&changed.path) + if changed.problem.is_some() { "!" } else { "" });
    }
    lines
}

fn bytes_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(bytes_under(&path));
        } else {
            files.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    files
}

#[test]
fn a_branch_has_its_commits_and_its_working_tree_whatever_the_settings_and_git_stays_as_it_was() {
    for options in [&[][..], &["--object-format=sha256"]] {
        let project = Project::new(options);
        for setting in [
            "diff.mnemonicPrefix=true",
            "diff.noprefix=true",
            "diff.external=false",
            "diff.renames=false",
            "status.showUntrackedFiles=no",
            "core.splitIndex=true",
            "core.untrackedCache=true",
            "color.ui=always",
        ] {
            let (key, value) = setting.split_once('=').unwrap();
            project.git(&["config", key, value]);
        }
        project.write("plan.md", "Plan, committed\n");
        project.commit();
        project.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch .git/hook-ran\n");
        fs::set_permissions(project.root.join(".git/hooks/post-index-change"), PermissionsExt::from_mode(0o755))
            .unwrap();
        fs::remove_file(project.root.join("gone.txt")).unwrap();
        fs::remove_file(project.root.join("src/old name.py")).unwrap();
        project.write("src/né \"new\".py", &LONG.replace("two", "2"));
        project.write("--output=*", "New\n");
        project.write(".plan.md.mindle.json", r#"{"annotations": []}"#);
        let before = bytes_under(&project.root.join(".git"));

        let set = project.branch();

        let rename = "src/old name.py > src/né \"new\".py";
        assert_eq!(listed(&set), ["main → working tree", "+--output=*", "-gone.txt", "~plan.md", rename]);
        let mut blobs = set.blobs().unwrap();
        let sides =
            [&set.paths[3].before, &set.paths[3].after].map(|side| blobs.read(&side.as_ref().unwrap().id).unwrap());
        assert_eq!(sides, [LONG.as_bytes(), LONG.replace("two", "2").as_bytes()]);
        assert!(bytes_under(&project.root.join(".git")) == before);
    }
}

#[test]
fn each_scope_has_its_own_files() {
    let project = Project::new(&[]);
    project.git(&["checkout", "main"]);
    project.write("trunk.md", "Later on the trunk\n");
    project.commit();
    project.git(&["checkout", "work"]);
    for name in ["first.md", "second.md"] {
        project.write(name, name);
        project.commit();
    }
    project.write("staged.md", "Staged\n");
    project.git(&["add", "staged.md"]);
    project.write("src/loose.md", "Loose\n");

    let branch = ["main → working tree", "+first.md", "+second.md", "+src/loose.md", "+staged.md"];
    assert_eq!(project.listed(None, None), branch);
    assert_eq!(project.listed(Some("main..."), None), branch);
    assert_eq!(project.listed(Some("HEAD"), None), ["HEAD → working tree", "+src/loose.md", "+staged.md"]);
    assert_eq!(project.listed(None, Some("staged")), ["HEAD → staged", "+staged.md"]);
    assert_eq!(project.listed(Some("HEAD~^!"), None), ["HEAD~^ → HEAD~", "+first.md"]);
    assert_eq!(project.listed(Some("main...work"), None), ["main → work", "+first.md", "+second.md"]);
    assert_eq!(project.listed(Some("main..work"), None), ["main → work", "+first.md", "+second.md", "-trunk.md"]);
    assert_eq!(project.listed(Some("main~^!"), None)[0], "before the first commit → main~");
    assert_eq!(listed(&project.set_in(&project.root.join("src"), None, None).unwrap())[1..], ["+src/loose.md"]);
}

#[test]
fn the_base_is_the_remotes_trunk_or_else_the_last_commit_or_else_nothing() {
    let project = Project::empty(&["--object-format=sha256"]);
    project.write("plan.md", "Plan\n");
    assert_eq!(project.listed(None, None), ["before the first commit → working tree", "+plan.md"]);

    project.commit();
    project.git(&["branch", "--move", "prod"]);
    project.write("plan.md", "Plan B\n");
    assert_eq!(project.listed(None, None), ["HEAD (there is no main or master) → working tree", "~plan.md"]);
    assert_eq!(listed(&project.set_in(&project.clone_to(&[]), None, None).unwrap()), ["origin/prod → working tree"]);
}

#[test]
fn a_linked_working_tree_and_a_sparse_one_have_only_their_own_changes() {
    let project = Project::new(&[]);
    project.git(&["worktree", "add", "../linked"]);
    project.write("../linked/plan.md", "Linked\n");
    project.git(&["sparse-checkout", "set", "--cone", "--sparse-index", "docs"]);
    project.write("gone.txt", "Sparse\n");

    assert_eq!(listed(&project.set_in(&project.root.with_file_name("linked"), None, None).unwrap())[1..], ["~plan.md"]);
    assert_eq!(project.listed(None, None)[1..], ["~gone.txt"]);
}

#[test]
fn what_is_no_ordinary_text_gets_its_own_row_and_spoils_no_other() {
    let project = Project::new(&[]);
    project.git(&["init", "nested"]);
    fs::File::create(project.root.join("huge.bin")).unwrap().set_len(MAX_BLOB_BYTES + 1).unwrap();
    symlink("/nowhere", project.root.join("link")).unwrap();
    fs::set_permissions(project.root.join("plan.md"), PermissionsExt::from_mode(0o755)).unwrap();
    fs::remove_file(project.root.join("gone.txt")).unwrap();
    project.write("gone.txt/inner.md", "A folder where a file was\n");

    let set = project.branch();

    assert_eq!(listed(&set)[1..], ["-gone.txt", "+gone.txt/inner.md", "+huge.bin!", "+link", "+nested!", "~plan.md"]);
    assert_eq!([3, 5].map(|index| set.paths[index].after.as_ref().unwrap().kind), [Kind::Symlink, Kind::Executable]);
}

#[test]
fn a_submodule_is_listed_when_its_commit_or_its_files_change() {
    let project = Project::new(&[]);
    project.git(&["-c", "protocol.file.allow=always", "submodule", "add", "./", "inner"]);
    project.commit();
    project.git(&["config", "diff.ignoreSubmodules", "all"]);

    project.write("inner/plan.md", "Edited inside\n");
    assert_eq!(project.listed(Some("HEAD"), None)[1..], ["~inner!"]);
    project.git(&["-C", "inner", "commit", "--all", "--message=Inside"]);
    assert_eq!(project.listed(Some("HEAD"), None)[1..], ["~inner"]);
}

#[test]
fn what_cannot_be_compared_is_an_error_and_never_an_empty_list() {
    let project = Project::new(&[]);
    for revision in ["nothing", "--output=stray", "^main", "HEAD:plan.md", "", "main..nothing"] {
        assert!(matches!(project.refusal(Some(revision), None), Error::NoSuchRevision(_)), "{revision}");
    }
    assert!(matches!(project.refusal(Some("main..work"), Some("main")), Error::RangeWithHead(_)));
    assert!(matches!(Repository::holding(project.root.parent().unwrap()), Err(Error::NoRepository(_))));

    for branch in ["main", "work"] {
        project.git(&["checkout", branch]);
        project.write("plan.md", branch);
        project.commit();
    }
    let shallow = project.clone_to(&["--depth=1", "--no-single-branch"]);
    assert!(matches!(project.set_in(&shallow, Some("origin/main..."), None), Err(Error::Shallow(_))));
    for operation in ["merge", "rebase"] {
        project.try_git(&[operation, "main"]);
        assert!(matches!(project.refusal(None, None), Error::InProgress(name) if name == operation));
        project.git(&[operation, "--abort"]);
    }
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let project = Project::new(&[]);
    project.write("plan.md", "Plan B\n");
    project.commit();
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = project.clone_to(&["--filter=blob:none"]);
    let repository = Repository::holding(&clone).unwrap();

    let read = |revision| repository.contents_in(&repository.commit(revision).unwrap(), &clone.join("plan.md"));

    assert_eq!(read("HEAD").unwrap().unwrap(), b"Plan B\n");
    assert!(matches!(read("HEAD~"), Err(Error::MissingObject)));
}

#[test]
fn attributes_tell_what_is_generated_and_how_a_file_is_checked_out() {
    let project = Project::new(&[]);
    project.write(
        ".gitattributes",
        "*.lock linguist-generated\nown.lock -linguist-generated\n*.bat eol=crlf\n*.bin filter=lfs\n",
    );
    project.run(&["checkout main"]);
    project.commit();
    for name in ["a b.lock", "own.lock", "run.bat", "z.bin"] {
        project.write(name, &format!("{name}\n"));
    }
    let set = project.branch();
    let checked_out = |name: &str| {
        let changed = set.paths.iter().find(|changed| changed.path.ends_with(name)).unwrap();
        set.checked_out(&changed.after.as_ref().unwrap().id, &changed.path)
    };

    assert_eq!(set.paths.iter().map(|changed| changed.is_generated).collect::<Vec<_>>(), [true, false, false, false]);
    assert_eq!(checked_out("run.bat").unwrap(), b"run.bat\r\n");
    assert!(matches!(checked_out("z.bin"), Err(Error::Filtered(_))));
    assert_eq!(
        listed(&set.again_for(&[&project.root.join("z.bin"), &project.root.join("gone")]).unwrap())[1..],
        ["+z.bin"]
    );
}
