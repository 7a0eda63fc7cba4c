//! The stored turns of one working tree, for reading.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use mindle_document::{Pair, VersionId};
use mindle_git::{Branch, MomentStore, root_of};
use mindle_storage::DataFolder;
use mindle_survey::Authorship;
use parking_lot::Mutex;

use crate::store::{Gap, Stamp, Store};
use crate::turn::Turn;

/// By the top of the working tree. Each save of a file asks for them.
static KNOWN: LazyLock<Mutex<HashMap<PathBuf, Arc<Turns>>>> = LazyLock::new(Mutex::default);

/// For a file, its two texts and who wrote their differences.
type Authorships = HashMap<PathBuf, (Pair<VersionId>, Option<Arc<Authorship>>)>;

/// It never changes.
#[derive(Default)]
pub struct Turns {
    /// The oldest first.
    pub all: Vec<Turn>,
    pub gaps: Vec<Gap>,
    pub root: PathBuf,
    pub(crate) store: Option<Store>,
    pub(crate) authorships: Mutex<Authorships>,
    branch: Option<Branch>,
    stamp: Stamp,
}

impl Turns {
    /// Those of the working tree around a real path. It is the same value until a turn is stored, or a branch checked out.
    pub fn around(data: &DataFolder, path: &Path) -> Arc<Self> {
        static NONE: LazyLock<Arc<Turns>> = LazyLock::new(Arc::default);
        let Some((root, store)) = root_of(path).and_then(|root| Some((root, Store::of(data, root)?))) else {
            return NONE.clone();
        };
        let stamp = store.stamp();
        if stamp == Stamp::default() {
            KNOWN.lock().remove(root);
            return NONE.clone();
        }
        let branch = Branch::at(root).unwrap_or_default();
        if let Some(known) = KNOWN.lock().get(root).filter(|known| known.stamp == stamp && known.branch == branch) {
            return known.clone();
        }
        let (all, gaps, root) = (store.turns(), store.gaps(), root.to_owned());
        let turns =
            Arc::new(Self { all, gaps, root, store: Some(store), authorships: Mutex::default(), branch, stamp });
        KNOWN.lock().insert(turns.root.clone(), turns.clone());
        turns
    }

    pub fn get(&self, id: u64) -> Option<&Turn> {
        self.all.iter().find(|turn| turn.id == id)
    }

    /// Those on what is checked out, and on the uncommitted work that it was made from. The oldest first.
    pub fn of_branch(&self) -> impl DoubleEndedIterator<Item = &Turn> + Clone {
        self.all.iter().filter(|turn| {
            let Some(moment) = turn.end.as_ref().or(turn.start.as_ref()) else { return true };
            let (Some(branch), Some(name)) = (&self.branch, &moment.branch) else {
                return self.branch.is_none() && moment.branch.is_none();
            };
            let Some((born, made_on)) = &branch.birth else { return branch.has_had_name(name) };
            let ended = turn.ended_at.map_or(i64::MAX, |at| at.utc().timestamp());
            let is_on_same_commit = moment.commit.as_ref().is_some_and(|commit| commit.as_str() == made_on);
            let is_taken_over = is_on_same_commit
                && branch.made_from.as_ref() == Some(name)
                && turn.started_at.utc().timestamp() <= *born;
            (branch.has_had_name(name) && ended >= *born) || is_taken_over
        })
    }

    /// Those of the branch that have ended, and can be taken back. The oldest first.
    pub fn with_changes(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.of_branch().filter(|turn| !turn.files.is_empty())
    }

    /// The folders that git needs to read their trees.
    pub fn objects(&self) -> Vec<PathBuf> {
        self.store.iter().flat_map(Store::batches).map(|(_, batch)| MomentStore::objects_in(&batch)).collect()
    }
}
