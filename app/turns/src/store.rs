//! Where the turns of a working tree are stored, which projects are recorded, and for how long.
//!
//! Turns lie in batches, each with the objects that its snapshots need. So old ones go with their folder, and nothing is counted.

use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use mindle_git::{private_folder_of, root_of, shared_folder_of};
use mindle_sidecar::Timestamp;
use mindle_storage::{DataFolder, Error, Keep};
use serde::{Deserialize, Serialize};

use crate::turn::Turn;

const TURNS: &str = "turns";
const OPENED: &str = "opened";
const STATE: &str = "state.json";
const BATCH: &str = "from-";
const TURNS_IN_BATCH: u64 = 50;
const BYTES_IN_BATCH: u64 = 64 << 20;
const MAX_BATCHES: usize = 5;
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 3600);

/// The names of empty files, which can be made on a full disk, and what each says.
pub const UNREADABLE: (&str, &str) = ("gap-unreadable", "A hook’s message could not be read.");
pub const UNWRITTEN: (&str, &str) =
    ("gap-unwritten", "A turn could not be stored. Check that the data folder has room, and that its disk answers.");

/// The last time that something was missed, and no turn could say so.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub at: Timestamp,
    pub reason: &'static str,
}

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub last_id: u64,
    /// The turns that may still go on.
    pub open: Vec<u64>,
}

/// Differs after each write.
pub type Stamp = [Option<(u64, SystemTime)>; 2];

#[derive(Clone)]
pub struct Store {
    pub folder: DataFolder,
}

/// From now on, turns are recorded in that folder of every worktree of its repository.
pub fn record_in(data: &DataFolder, folder: &Path) -> Result<(), Error> {
    let marker =
        root_of(folder).and_then(|root| Some(marker_of(&of_repository(data, &shared_folder_of(root)?), root, folder)));
    marker.map_or(Ok(()), |marker| marker.create())
}

/// The top of the working tree around a real path, and the outermost folder that is recorded there.
pub fn recorded_around<'a>(data: &DataFolder, path: &'a Path) -> Option<(&'a Path, &'a Path)> {
    let root = root_of(path)?;
    let stored = of_repository(data, &shared_folder_of(root)?);
    let inside = path.ancestors().take_while(|folder| folder.starts_with(root));
    Some((root, inside.filter(|folder| marker_of(&stored, root, folder).path().is_dir()).last()?))
}

/// Removes the turns of all the worktrees around a folder, and records no more until it is opened again.
pub fn forget(data: &DataFolder, folder: &Path) -> Result<(), Error> {
    mindle_git::repository_of(folder).map_or(Ok(()), |shared| of_repository(data, &shared).remove_all())
}

/// Each is the folder that a repository's worktrees share.
pub fn follow_move(data: &DataFolder, earlier: &Path, now: &Path) -> Result<(), Error> {
    of_repository(data, now).take_from(&of_repository(data, earlier))
}

/// In every project, also one in which no agent works any more.
pub fn remove_old(data: &DataFolder) -> Result<(), Error> {
    let children = |folder: &DataFolder| folder.names().iter().map(|name| folder.child(name)).collect::<Vec<_>>();
    let stores = children(&data.child(TURNS)).into_iter().flat_map(|repository| children(&repository));
    stores.into_iter().try_for_each(|folder| Store { folder }.remove_old())
}

fn of_repository(data: &DataFolder, shared: &Path) -> DataFolder {
    data.of_key(TURNS, shared.as_os_str().as_bytes())
}

fn marker_of(repository: &DataFolder, root: &Path, folder: &Path) -> DataFolder {
    repository.child(OPENED).child(&name_for(folder.strip_prefix(root).unwrap_or(folder)))
}

fn name_for(path: &Path) -> String {
    format!("{:016x}", mindle_sidecar::fingerprint(path.as_os_str().as_bytes()))
}

impl Store {
    /// It goes by git's own name for the worktree, which stays when that is moved.
    pub fn of(data: &DataFolder, root: &Path) -> Option<Self> {
        let shared = shared_folder_of(root)?;
        let name = name_for(private_folder_of(root).strip_prefix(&shared).ok()?);
        Some(Self { folder: of_repository(data, &shared).child(&name) })
    }

    pub fn stamp(&self) -> Stamp {
        let of = |path: PathBuf| path.metadata().and_then(|file| Ok((file.ino(), file.modified()?))).ok();
        [self.folder.path().to_owned(), self.folder.path().join(STATE)].map(of)
    }

    /// If that is damaged, the turns themselves tell which number comes next.
    pub fn state(&self) -> State {
        let from_turns = || State { last_id: self.turns().last().map_or(0, |turn| turn.id), open: Vec::new() };
        self.folder.read_cache(STATE).unwrap_or_else(from_turns)
    }

    /// To be called after the turns have been saved, since it tells readers to look again.
    pub fn save_state(&self, state: &State) -> Result<(), Error> {
        self.folder.write_json(STATE, state, Keep::AsCache)
    }

    /// The oldest first, each with the id of its first turn.
    pub fn batches(&self) -> Vec<(u64, DataFolder)> {
        let named = |name: String| Some((name.strip_prefix(BATCH)?.parse().ok()?, self.folder.child(&name)));
        let mut batches: Vec<_> = self.folder.names().into_iter().filter_map(named).collect();
        batches.sort_by_key(|(first, _)| *first);
        batches
    }

    pub fn batch_of(&self, id: u64) -> DataFolder {
        let known = self.batches().into_iter().rfind(|(first, _)| *first <= id);
        known.map_or_else(|| self.folder.child(&format!("{BATCH}{id}")), |(_, batch)| batch)
    }

    /// Starts a batch for a new turn if the last is full, and removes those that are too many or too old.
    pub fn make_room_for(&self, id: u64) -> Result<(), Error> {
        let has_room =
            |(first, batch): (u64, DataFolder)| id < first + TURNS_IN_BATCH && size_of(batch.path()) < BYTES_IN_BATCH;
        self.remove_old()?;
        if self.batches().pop().is_some_and(has_room) {
            return Ok(());
        }
        self.folder.child(&format!("{BATCH}{id}")).create()?;
        self.batches().iter().rev().skip(MAX_BATCHES).try_for_each(|(_, batch)| batch.remove_all())
    }

    fn remove_old(&self) -> Result<(), Error> {
        let mut old = self.batches().into_iter().filter(|(_, batch)| age_of(batch.path()) > MAX_AGE);
        old.try_for_each(|(_, batch)| batch.remove_all())
    }

    pub fn turn(&self, id: u64) -> Option<Turn> {
        self.batch_of(id).read_cache(&file_of(id))
    }

    /// The oldest first.
    pub fn turns(&self) -> Vec<Turn> {
        let mut all: Vec<Turn> = Vec::new();
        for (_, batch) in self.batches() {
            all.extend(
                batch.names().iter().filter(|name| name.starts_with("turn-")).filter_map(|name| batch.read_cache(name)),
            );
        }
        all.sort_by_key(|turn| turn.id);
        all
    }

    pub fn save(&self, turn: &Turn) -> Result<(), Error> {
        self.batch_of(turn.id).write_json(&file_of(turn.id), turn, Keep::AsCache)
    }

    /// Its agent is still at work. That is told by the file's time alone, so no reader looks again.
    pub fn touch(&self, id: u64) {
        // A turn whose file has gone is over.
        File::open(self.batch_of(id).path().join(file_of(id)))
            .and_then(|file| file.set_modified(SystemTime::now()))
            .ok();
    }

    pub fn silence_of(&self, id: u64) -> Duration {
        age_of(&self.batch_of(id).path().join(file_of(id)))
    }

    pub fn mark_gap(&self, (name, _): (&str, &str)) {
        let mark = || File::create(self.folder.path().join(name))?.set_modified(SystemTime::now());
        if self.folder.create().is_err() || self.folder.remove(name).is_err() || mark().is_err() {
            tracing::warn!("a gap in the turns could not be marked");
        }
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let gap = |(name, reason): (&str, &'static str)| {
            let at = self.folder.path().join(name).metadata().ok()?.modified().ok()?;
            at.elapsed().is_ok_and(|age| age < MAX_AGE).then(|| Gap { at: at.into(), reason })
        };
        [UNREADABLE, UNWRITTEN].into_iter().filter_map(gap).collect()
    }
}

fn file_of(id: u64) -> String {
    format!("turn-{id}.json")
}

fn age_of(path: &Path) -> Duration {
    path.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

fn size_of(folder: &Path) -> u64 {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let size = |entry: std::fs::DirEntry| {
        Some(if entry.file_type().ok()?.is_dir() { size_of(&entry.path()) } else { entry.metadata().ok()?.len() })
    };
    entries.filter_map(size).sum()
}
