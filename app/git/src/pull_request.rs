//! A repository of Mindle's own that holds someone else's branch, with none of its files on disk.
//!
//! It is a sparse checkout of nothing. So all that a review does with a branch works there, and there is nothing to run.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use crate::command::{Git, records};
use crate::error::Error;
use crate::repository::{ObjectId, Repository};

const FETCHED: &str = "refs/pull/head";
const ALTERNATES: &str = ".git/objects/info/alternates";

pub struct Fetch<'a> {
    pub url: &'a str,
    /// It is asked after the person's own.
    pub credential_helper: &'a str,
    /// The remote's name for the head.
    pub head: &'a str,
    /// What the head and the base are called here.
    pub branch: &'a str,
    pub base_branch: &'a str,
    pub base: &'a ObjectId,
    /// A clone whose objects need not be fetched again.
    pub lender: Option<&'a Repository>,
}

/// One of a repository's remotes.
pub struct Remote {
    pub name: String,
    /// As it is written in the settings.
    pub written: String,
    /// After `insteadOf`.
    pub url: String,
}

impl Fetch<'_> {
    /// The folder `root` is there, and is private.
    pub fn into_folder(&self, root: &Path) -> Result<(), Error> {
        let lender = fs::read(root.join(ALTERNATES)).map(|path| PathBuf::from(OsString::from_vec(path)));
        if lender.is_ok_and(|objects| !objects.is_dir()) {
            fs::remove_dir_all(root.join(".git"))?;
        }
        if !root.join(".git/HEAD").exists() {
            self.create(root)?;
        }
        let settings = [("credential.helper".into(), self.credential_helper), ("core.hooksPath".into(), "/dev/null")];
        let options =
            ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--"];
        let fetch = Git::as_the_person(root, "fetch").with_settings(&settings).with(options);
        fetch.with([self.url, &format!("+{}:{FETCHED}", self.head), self.base.as_str()]).bytes()?;

        // The index is made aside, since with the marks missing every file would be listed as deleted.
        let index = root.join(".git/next-index");
        let on_index = |name| {
            let mut git = Git::new(root, name);
            git.command.env("GIT_INDEX_FILE", &index);
            git
        };
        on_index("read-tree").with([FETCHED]).bytes()?;
        let names = on_index("ls-files").with(["-z"]).bytes()?;
        on_index("update-index").with(["--skip-worktree", "-z", "--stdin"]).reading(&names)?.bytes()?;
        Git::new(root, "update-ref").with([&format!("refs/heads/{}", self.base_branch), self.base.as_str()]).bytes()?;
        Git::new(root, "update-ref").with(["HEAD", FETCHED]).bytes()?;
        Ok(fs::rename(index, root.join(".git/index"))?)
    }

    fn create(&self, root: &Path) -> Result<(), Error> {
        Git::new(root, "init").with(["--quiet", "--template=", "--initial-branch", self.branch]).bytes()?;
        for setting in [["gc.auto", "0"], ["core.logAllRefUpdates", "false"], ["core.sparseCheckout", "false"]] {
            Git::new(root, "config").with(setting).bytes()?;
        }
        // git would take a shallow or a partial clone to have all that its branches lead to.
        let is_partial = |lender: &Repository| {
            lender.git("config").with(["--get-regexp", r"\.promisor$"]).answer().is_ok_and(|found| found.is_some())
        };
        if let Some(lender) = self.lender.filter(|lender| !lender.is_shallow && !is_partial(lender)) {
            fs::create_dir_all(root.join(ALTERNATES).with_file_name(""))?;
            fs::write(root.join(ALTERNATES), lender.objects.canonicalize()?.as_os_str().as_bytes())?;
        }
        Ok(())
    }
}

impl Repository {
    pub fn remotes(&self) -> Result<Vec<Remote>, Error> {
        let listed = self.git("config").with(["-z", "--get-regexp", r"^remote\..*\.url$"]).bytes_either_way()?;
        let remote = |record: &[u8]| {
            let (key, written) = str::from_utf8(record).ok()?.split_once('\n')?;
            let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
            let url = self.git("remote").with(["get-url", "--", name]).text().ok()?;
            let here = Some(self.root.join(&url)).filter(|path| path.exists());
            Some(Remote {
                name: name.to_owned(),
                written: written.to_owned(),
                url: here.map_or(url, |path| path.display().to_string()),
            })
        };
        Ok(records(&listed).filter_map(remote).collect())
    }

    /// The remote's full name for the branch that a local one follows.
    pub fn upstream_of(&self, branch: &str) -> Option<String> {
        self.git("config").with(["--get", &format!("branch.{branch}.merge")]).answer().ok()?
    }

    /// For [`crate::Blobs::read_in`], of any commit that the repository has.
    pub fn blobs(&self) -> Result<crate::Blobs, Error> {
        crate::Blobs::start(self.git("cat-file"))
    }
}
