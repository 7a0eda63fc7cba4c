//! What `git status` and the index say of a working tree. Paths are from the repository's root.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::changed_path::{Kind, Side};
use crate::command::{both, path_from, records};
use crate::error::Error;
use crate::filters::untouched_among_filtered;
use crate::location::is_inner_worktree;
use crate::repository::{ObjectId, Repository};
use crate::settings::Ignore;

/// Submodules are looked into by us, since git would run their filters.
const STATUS_OPTIONS: [&str; 8] = [
    "--porcelain=v2",
    "--branch",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignored=matching",
    "--ignore-submodules=dirty",
    "--no-ahead-behind",
];

#[derive(Default)]
pub struct TreeStatus {
    /// `None` before the first commit.
    pub commit: Option<ObjectId>,
    /// `None` if `HEAD` is detached.
    pub branch: Option<String>,
    pub dirty: Vec<Dirty>,
    /// What the index has otherwise than the last commit.
    pub staged: BTreeMap<PathBuf, Option<Side>>,
    /// git has been told not to look at them, and they differ.
    pub unwatched: Vec<PathBuf>,
    /// Folders that hide all they hold, their own `.gitignore` too.
    pub self_ignoring: Vec<PathBuf>,
    pub has_conflicts: bool,
    /// As `git ls-files --stage -v` has it.
    index: Vec<u8>,
}

/// A path at which the working tree differs from the index.
pub struct Dirty {
    pub path: PathBuf,
    pub state: State,
    /// For a tracked file, the kind that git takes it for now, with the id that it has in the index.
    pub tracked: Option<Side>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Untracked,
    Changed,
    Deleted,
    SubmoduleWithEdits,
}

impl TreeStatus {
    pub fn of(repository: &Repository, within: &[&Path]) -> Result<Self, Error> {
        let (status, index) = both(
            || Self::without_index(repository, within),
            || repository.git("ls-files").with(["-z", "--stage", "-v", "--"]).with(within).bytes(),
        );
        let mut status = Self { index: index?, ..status? };
        status.look_into_submodules(repository);
        status.unwatched = status.unwatched_that_differ(repository);
        Ok(status)
    }

    /// Without what only a list of the whole index tells: edits in submodules, and files that git does not watch.
    pub fn without_index(repository: &Repository, within: &[&Path]) -> Result<Self, Error> {
        // Unlike `git diff`, this leaves the index as it is.
        let output = repository.git("status").with(STATUS_OPTIONS).with(["--"]).with(within).bytes()?;
        let mut status = Self::default();
        for record in records(&output) {
            status.add(record);
        }
        status.dirty.retain(|dirty| {
            !(dirty.path.as_os_str().as_encoded_bytes().ends_with(b"/")
                && is_inner_worktree(&repository.root.join(dirty.path.components().as_path())))
        });
        if repository.settings.has_filters {
            let changed = status.dirty.iter().filter(|dirty| dirty.state == State::Changed);
            let untouched = untouched_among_filtered(repository, changed.map(|dirty| dirty.path.as_path()).collect())?;
            status.dirty.retain(|dirty| !untouched.contains(&dirty.path));
        }
        Ok(status)
    }

    /// What is staged, without the sides of conflicts.
    pub fn tracked(&self) -> impl Iterator<Item = (&Path, Side)> {
        self.entries(|_| true)
    }

    /// `is_wanted` is given each record, which starts with a letter for its flags, a space and its mode.
    fn entries(&self, is_wanted: impl Fn(&[u8]) -> bool) -> impl Iterator<Item = (&Path, Side)> {
        let entries = records(&self.index)
            .filter(move |record| is_wanted(record))
            .filter_map(|record| Side::parse_entry(record.get(2..)?));
        entries.filter(|(_, stage, _)| *stage == 0).map(|(side, _, path)| (path, side))
    }

    fn add(&mut self, record: &[u8]) {
        let field_count = match record[0] {
            b'?' | b'!' => 2,
            b'#' => 3,
            b'1' => 9,
            b'u' => 11,
            _ => return,
        };
        let fields: Vec<_> = record.splitn(field_count, |&byte| byte == b' ').collect();
        let path = path_from(fields[fields.len() - 1]);
        let side = |mode: &[u8], id: &[u8]| Side::parse(str::from_utf8(mode).ok()?, str::from_utf8(id).ok()?);
        let mut tracked = None;
        let state = match fields[..] {
            [b"#", name, value] => return self.add_header(name, &String::from_utf8_lossy(value)),
            [b"!", _] => {
                let folder = path.parent().filter(|folder| path.ends_with(".gitignore") && *folder != Path::new(""));
                return self.self_ignoring.extend(folder.map(Path::to_owned));
            }
            [b"?", _] => Some(State::Untracked),
            [b"1", &[in_index, on_disk], _, _, mode_in_index, mode_on_disk, _, id, _] => {
                self.staged.extend((in_index != b'.').then(|| (path.to_owned(), side(mode_in_index, id))));
                tracked = side(mode_on_disk, id);
                (on_disk != b'.').then_some(if on_disk == b'D' { State::Deleted } else { State::Changed })
            }
            _ => {
                self.has_conflicts = true;
                Some(State::Changed)
            }
        };
        self.dirty.extend(state.map(|state| Dirty { path: path.to_owned(), state, tracked }));
    }

    fn add_header(&mut self, name: &[u8], value: &str) {
        match name {
            b"branch.oid" => self.commit = ObjectId::parse(value),
            b"branch.head" => self.branch = (value != "(detached)").then(|| value.to_owned()),
            _ => {}
        }
    }

    fn look_into_submodules(&mut self, repository: &Repository) {
        let is_submodule = |record: &[u8]| record.get(2..8) == Some(Kind::Submodule.mode().as_bytes());
        let submodules: Vec<_> = self.entries(is_submodule).map(|(path, _)| path.to_owned()).collect();
        if submodules.is_empty() {
            return;
        }
        let ignores = repository.settings.submodule_ignores(&repository.root);
        for path in submodules {
            let ignore = ignores.get(&path).copied().unwrap_or_default();
            let has_edits = ignore < Ignore::Dirty && has_edits(&repository.root.join(&path), ignore);
            if has_edits || ignore == Ignore::All {
                self.dirty.retain(|dirty| dirty.path != path);
            }
            self.dirty.extend(has_edits.then_some(Dirty { path, state: State::SubmoduleWithEdits, tracked: None }));
        }
    }

    /// Those that are `assume-unchanged` or `skip-worktree`. One that a sparse checkout leaves out is no change.
    fn unwatched_that_differ(&self, repository: &Repository) -> Vec<PathBuf> {
        let is_assumed = |record: &[u8]| record[0].is_ascii_lowercase() && record[0] != b's';
        let is_there = |path: &Path| repository.root.join(path).symlink_metadata().is_ok();
        let (assumed, mut differing): (Vec<_>, Vec<_>) = self.entries(is_assumed).partition(|(path, _)| is_there(path));
        let skipped = self.entries(|record| record[0].eq_ignore_ascii_case(&b's'));
        let is_plain =
            |(path, side): &(&Path, Side)| side.kind != Kind::Symlink && repository.root.join(path).is_file();
        let present: Vec<_> = assumed.into_iter().chain(skipped).filter(is_plain).collect();
        for some in present.chunks(500) {
            // One that cannot be read is named too.
            let ids = repository
                .git("hash-object")
                .with(["--"])
                .with(some.iter().map(|(path, _)| path))
                .text()
                .unwrap_or_default();
            let mut ids = ids.lines();
            differing.extend(some.iter().filter(|(_, side)| ids.next() != Some(side.id.as_str())).cloned());
        }
        differing.into_iter().map(|(path, _)| path.to_owned()).collect()
    }
}

/// One that cannot be read may have some.
fn has_edits(submodule: &Path, ignore: Ignore) -> bool {
    if !submodule.join(".git").exists() || submodule.is_symlink() {
        return false;
    }
    let own = Repository::holding(submodule).ok().filter(|repository| repository.root == submodule);
    own.and_then(|repository| TreeStatus::of(&repository, &[]).ok()).is_none_or(|status| {
        !status.staged.is_empty()
            || status.dirty.iter().any(|dirty| dirty.state != State::Untracked || ignore == Ignore::Nothing)
    })
}
