//! Which files under a folder differ between two ends, from git or else from Mindle's own versions.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_git::{ChangeSet, Commit, Fork, Head, NotShown};
use mindle_library::Library;
use mindle_sidecar::{Annotation, Timestamp, fingerprint};
use mindle_turns::{Authors, Turns};

use crate::asked::Contents;
use crate::ends::Ends;
use crate::entry::{Entry, Fate, Status, name_of_content};
use crate::error::Error;
use crate::evidence::{Evidence, Tested};
use crate::fetched::FetchedBranch;
use crate::own_versions;
use crate::past::{Past, VERDICT_NAME};
use crate::record::can_be_stored;
use crate::store::RecordStore;
use crate::turn_scopes::{self, ListedTurn};

#[derive(Clone)]
pub struct Listing {
    pub ends: Ends,
    /// For the person, as in `main → working tree`.
    pub scope: String,
    /// Notes that were closed before this answer none of its changes.
    pub base_time: Option<Timestamp>,
    /// By path.
    pub entries: Vec<Arc<Entry>>,
    /// With the verdicts before it, it shows all that the branch does.
    pub covers_branch: bool,
    /// Of its working tree, as they were when it was listed.
    pub turns: Arc<Turns>,
    /// It is someone else's branch, whose files are not on disk.
    pub fetched: Option<Arc<FetchedBranch>>,
    /// The one that its scope is about.
    pub turn: Option<ListedTurn>,
    pub(crate) tested: Option<Arc<Tested>>,
    /// It follows each save, which `git` does not.
    pub(crate) uncommitted: BTreeSet<PathBuf>,
    pub(crate) git: Option<Arc<ChangeSet>>,
}

impl Listing {
    /// `folder` is a real path.
    pub fn take(library: &Arc<Library>, folder: &Path, ends: &Ends) -> Result<Self, Error> {
        let store = RecordStore::of(library, folder)?;
        Self::take_after(library, folder, ends, &store.past_of(&store.load()), None)
    }

    /// The files that have not changed since an `earlier` listing are not read again.
    pub(crate) fn take_after(
        library: &Library,
        folder: &Path,
        ends: &Ends,
        past: &Past,
        earlier: Option<&Self>,
    ) -> Result<Self, Error> {
        let is_since_verdict = *ends == Ends::since_verdict();
        if (is_since_verdict || *ends == Ends::default()) && mindle_git::root_of(folder).is_none() {
            let verdict = is_since_verdict.then(|| past.last.as_ref().ok_or(Error::NoVerdict)).transpose()?;
            return Ok(Self {
                ends: ends.clone(),
                scope: format!("{} → the files", if is_since_verdict { VERDICT_NAME } else { "Mindle’s versions" }),
                base_time: verdict.map(|round| round.at),
                entries: own_versions::entries(library, folder, past.last.as_ref(), is_since_verdict)?,
                covers_branch: true,
                turns: Turns::around(&library.data, folder),
                turn: None,
                fetched: None,
                tested: None,
                uncommitted: BTreeSet::new(),
                git: None,
            });
        }
        let turns = Turns::around(&library.data, folder);
        let earlier = earlier.and_then(|listing| listing.git.as_deref());
        let (mut wanted, mut since) = past.wanted(ends)?;
        wanted.kept_objects.extend(turns.objects());
        let fetched = FetchedBranch::around(&library.data, folder).map(Arc::new);
        wanted.hints.chosen = fetched.as_ref().map(|fetched| fetched.base.clone()).or(wanted.hints.chosen);
        let (set, turn) = match ends.turn() {
            Some(_) if ends.head.is_some() => return Err(Error::NoSuchTurn),
            Some(scope) => {
                let (set, turn) = turn_scopes::list(&library.data, folder, (&turns, scope), &wanted, earlier)?;
                since = turns.get(turn.id).map(|turn| turn.started_at);
                (Arc::new(set), Some(turn))
            }
            None => (Arc::new(ChangeSet::of(&library.data, folder, &wanted, earlier)?), None),
        };
        let up_to_end = turns.of_branch().filter(|own| turn.as_ref().is_none_or(|listed| own.id <= listed.id));
        let has_evidence = !turns.all.is_empty() && !turn.as_ref().is_some_and(|turn| turn.is_preview);
        let is_from_fork = set.scope.fork.as_ref().is_some_and(|fork| fork.commit == set.scope.base);
        let goes_on_from_branch = is_since_verdict && past.last.as_ref().is_some_and(|round| !round.is_narrow);
        Ok(Self {
            ends: ends.clone(),
            scope: match (&turn, set.scope.branch.as_ref().filter(|_| fetched.is_some())) {
                (Some(turn), _) => turn.scope_name(),
                (None, Some(branch)) => set.scope.name.replace("→ working tree", &format!("→ {}", branch.name)),
                (None, None) => set.scope.name.clone(),
            },
            fetched,
            tested: has_evidence.then(|| Arc::new(Tested::of(up_to_end, &turns.root, &set, folder))),
            turn,
            turns,
            uncommitted: set.uncommitted.clone(),
            base_time: match since {
                None => set.repository.time_of(&set.scope.base)?.map(Timestamp::from),
                since => since,
            },
            entries: entries_of(&set),
            covers_branch: set.scope.head == Head::WorkingTree && (is_from_fork || goes_on_from_branch),
            git: Some(set),
        })
    }

    /// Its later end is the files themselves.
    pub fn is_of_working_tree(&self) -> bool {
        self.fetched.is_none() && self.git.as_ref().is_none_or(|set| set.scope.head == Head::WorkingTree)
    }

    /// It shows what taking a turn back would write.
    pub fn is_preview(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.is_preview)
    }

    /// `folder` is its own.
    pub fn evidence(&self, folder: &Path) -> Option<Evidence> {
        self.tested.as_ref()?.evidence(&self.entries, folder)
    }

    /// Those of a preview are no turn's work.
    pub(crate) fn authors(&self) -> Authors {
        Authors::new(if self.is_preview() { Arc::default() } else { self.turns.clone() })
    }

    /// The oldest first. Those of the branch say nothing of one turn.
    pub(crate) fn commits(&self, limit: usize) -> Result<Option<Vec<Commit>>, Error> {
        let commits = |set: &Arc<ChangeSet>| if self.turn.is_some() { Ok(Vec::new()) } else { set.commits(limit) };
        Ok(self.git.as_ref().map(commits).transpose()?)
    }

    /// A verdict on it answers a request for these ends.
    pub fn covers(&self, ends: &Ends) -> bool {
        self.ends == *ends || (self.covers_branch && ends.is_within_branch())
    }

    /// What differs and is not among the entries, the gravest first.
    pub fn not_shown(&self) -> &[NotShown] {
        self.git.as_ref().map_or(&[], |set| &set.not_shown)
    }

    /// Where the branch began.
    pub fn fork(&self) -> Option<&Fork> {
        self.git.as_ref()?.scope.fork.as_ref()
    }

    pub(crate) fn fork_id(&self) -> Option<String> {
        self.fork().map(|fork| fork.commit.as_str().to_owned())
    }

    /// The start of the id of the commit that its later end is, or stands on.
    pub fn commit(&self) -> Option<&str> {
        Some(self.git.as_ref()?.commit()?.short())
    }

    /// The files that its later end has otherwise than that commit.
    pub fn uncommitted(&self) -> impl Iterator<Item = &Path> {
        self.uncommitted.iter().map(PathBuf::as_path)
    }

    pub(crate) fn is_uncommitted(&self, path: &Path) -> bool {
        self.uncommitted.contains(path)
    }

    /// Fails if a file's earlier side is nothing to go back to.
    pub fn check_revertible(&self, path: &Path) -> Result<(), Error> {
        let entry = self.entries.iter().find(|entry| entry.path == path);
        if entry.is_some_and(|entry| entry.conflict.is_some()) {
            return Err(Error::NotRevertible(
                "The last round and the new base conflict in this file, so there is no earlier text to go back to. Edit it, or leave a note.",
            ));
        }
        let old_path = entry.and_then(|entry| entry.old_path());
        Ok(self.git.as_ref().map_or(Ok(()), |set| set.refuse_filtered(&[path, old_path.unwrap_or(path)]))?)
    }

    /// With only these paths looked at again, which is quick. `None` if that would not do.
    pub(crate) fn again_for(&self, paths: &[PathBuf]) -> Option<Self> {
        let (stale, mut entries): (Vec<_>, Vec<_>) =
            self.entries.iter().cloned().partition(|entry| entry.is_within(paths));
        let mut within: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
        for entry in &stale {
            if let Status::Renamed { from } = &entry.status {
                within.extend([from.as_path(), &entry.path]);
            }
        }
        let part = Arc::new(self.git.as_ref().filter(|_| !self.is_preview())?.again_for(&within).ok()?);
        let known =
            self.not_shown().iter().filter(|left_out| within.iter().any(|path| left_out.path.starts_with(path)));
        if !known.eq(&part.not_shown) {
            return None;
        }
        entries.extend(entries_of(&part));
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        let mut listing = Self { entries, ..self.clone() };
        listing.uncommitted.retain(|own| !within.iter().any(|path| own.starts_with(path)));
        listing.uncommitted.extend(part.uncommitted.iter().cloned());
        Some(listing)
    }

    pub(crate) fn lists(&self, path: &Path) -> bool {
        self.entries.binary_search_by(|entry| (*entry.path).cmp(path)).is_ok()
    }

    /// Of files that it does not list, each with the [`Entry::content`] that it once had.
    pub(crate) fn fates_of(&self, files: &[(&Path, &str)]) -> Vec<Fate> {
        let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
        let sides = self.git.as_ref().map(|set| set.sides_at_base(&paths));
        let fate_of = |&(path, then): &(&Path, &str)| {
            let now = match &sides {
                Some(Ok(sides)) => sides.get(path).map(|side| name_of_content(Some((side.kind, side.id.as_str())))),
                // No change may pass for one that the base has.
                Some(Err(_)) => return Fate::Changed,
                None => own_versions::content_of(path),
            };
            match now {
                Some(now) if now != then => Fate::Changed,
                None if then != name_of_content(None) => Fate::Removed,
                _ => Fate::Absorbed,
            }
        };
        files.iter().map(fate_of).collect()
    }

    /// The files of an `earlier` listing that have left this one with their changes intact.
    pub(crate) fn absorbed_from(&self, earlier: &Self) -> Vec<PathBuf> {
        let bases = self.git.as_ref().zip(earlier.git.as_ref());
        let has_moved = bases.is_none_or(|(set, old)| set.scope.base != old.scope.base);
        let left = earlier.entries.iter().filter(|entry| has_moved && !self.lists(&entry.path));
        let left: Vec<_> = left.map(|entry| (&*entry.path, &*entry.content)).collect();
        let absorbed = left.iter().zip(self.fates_of(&left)).filter(|(_, fate)| *fate == Fate::Absorbed);
        absorbed.map(|((path, _), _)| path.to_path_buf()).collect()
    }

    /// One of its changes may be the answer to that note.
    pub fn may_answer(&self, note: &Annotation) -> bool {
        note.is_open() || note.resolution.resolved_at >= self.base_time
    }

    /// It would be shown the same.
    pub fn is_like(&self, other: &Self) -> bool {
        let grave = |listing: &Self| {
            listing.not_shown().iter().filter(|left_out| left_out.why.is_grave()).cloned().collect::<Vec<_>>()
        };
        self.ends == other.ends
            && self.turn == other.turn
            && self.has_same_entries(other)
            && grave(self) == grave(other)
    }

    pub(crate) fn has_same_entries(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Arc<Entry>, &Arc<Entry>)| Arc::ptr_eq(one, other) || one.key() == other.key();
        self.entries.len() == other.entries.len() && self.entries.iter().zip(&other.entries).all(is_same)
    }

    /// The same for as long as both sides of its files are, wherever its `folder` lies.
    pub(crate) fn fingerprint(&self, folder: &Path) -> u64 {
        let mut bytes = Vec::new();
        for entry in &self.entries {
            let name = entry.path.strip_prefix(folder).unwrap_or(&entry.path);
            bytes.extend([name.as_os_str().as_bytes(), entry.base().as_bytes(), entry.content.as_bytes()].concat());
        }
        fingerprint(&bytes)
    }

    pub(crate) fn contents(&self) -> Contents {
        let entries = self.entries.iter().filter(|entry| can_be_stored(&entry.path));
        entries.map(|entry| (entry.path.clone(), entry.content.clone())).collect()
    }
}

fn entries_of(set: &Arc<ChangeSet>) -> Vec<Arc<Entry>> {
    set.paths.iter().map(|changed| Arc::new(Entry::of_git(set, changed))).collect()
}
