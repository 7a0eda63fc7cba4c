//! The work that a recorder asks of git, cut off at a deadline so that no agent is held up.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Instant;

use mindle_git::{ChangedPath, Error, Moment, MomentStore, Repository, Status};
use mindle_storage::DataFolder;

use crate::store::Store;
use crate::turn::{Turn, TurnFile};

const TOO_SLOW: &str =
    "git took too long over the files. Ignore those that are generated, or open a folder inside the project.";

#[derive(Clone)]
pub struct Snapshots {
    pub data: DataFolder,
    pub store: Store,
    pub root: PathBuf,
    pub deadline: Instant,
    pub repository: Arc<OnceLock<Repository>>,
}

impl Snapshots {
    /// The files as they are, stored with that turn. An error is the reason for a gap.
    pub fn take(&self, turn: &Turn) -> Result<Moment, String> {
        let within = self.root.join(&turn.folder);
        self.in_time(turn, move |moments| moments.take(&within))
    }

    /// Ends a turn with the files as they are, and works out what it has changed.
    pub fn end(&self, turn: &mut Turn) -> Result<(), String> {
        let Some(start) = turn.start.clone() else { return Ok(()) };
        let (data, within, started) =
            (self.data.clone(), self.root.join(&turn.folder), turn.started_at.utc().timestamp());
        let (end, before, has_conflicts, changed) = self.in_time(turn, move |moments| {
            let end = moments.take(&within)?;
            let pulled = moments.pulled(&data, [&start, &end], started)?;
            let (before, has_conflicts) =
                pulled.map_or((start.tree, false), |pulled| (pulled.tree, pulled.has_conflicts));
            let changed = moments.differences([&before, &end.tree], &within)?;
            Ok((end, before, has_conflicts, changed))
        })?;
        turn.files = changed.into_iter().map(|changed| self.file_of(changed)).collect();
        turn.has_conflicts = has_conflicts || turn.start.iter().chain([&end]).any(|moment| moment.is_rebasing);
        (turn.end, turn.before) = (Some(end), Some(before));
        Ok(())
    }

    /// A moment that is not pinned can still be read, for as long as git has its commit.
    pub fn pin(&self, turn: &Turn) {
        let Some(moment) = turn.end.clone().or_else(|| turn.start.clone()) else { return };
        if self.in_time(turn, move |moments| moments.pin(&moment)).is_err() {
            tracing::warn!("a turn's commit was not copied");
        }
    }

    /// JSON cannot hold a name that is not UTF-8.
    fn file_of(&self, changed: ChangedPath) -> TurnFile {
        let name = |path: &Path| PathBuf::from(&*path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy());
        TurnFile {
            path: name(&changed.path),
            old_path: if let Status::Renamed { from } = &changed.status { Some(name(from)) } else { None },
            before: changed.before.map(|side| side.id),
            after: changed.after.map(|side| side.id),
        }
    }

    fn in_time<T: Send + 'static>(
        &self,
        turn: &Turn,
        work: impl FnOnce(&MomentStore) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, String> {
        let (Self { root, repository, .. }, batch) = (self.clone(), self.store.batch_of(turn.id));
        let (sender, answer) = mpsc::channel();
        std::thread::spawn(move || {
            let found = repository.get().cloned().map_or_else(|| Repository::holding(&root), Ok);
            let done = found.and_then(|found| work(&MomentStore::new(repository.get_or_init(|| found).clone(), batch)));
            // Nobody waits after the deadline.
            sender.send(done).ok();
        });
        let done = answer.recv_timeout(self.deadline.saturating_duration_since(Instant::now()));
        let done = done.map_err(|_| TOO_SLOW.to_owned()).and_then(|done| done.map_err(|error| error.to_string()));
        done.inspect_err(|reason| tracing::warn!(reason, "a snapshot for a turn has failed"))
    }
}
