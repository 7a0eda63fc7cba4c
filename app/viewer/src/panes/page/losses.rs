//! The files of a set that have ceased to differ after the person had seen their changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use mindle_review::{Ends, ReviewFile, SetView, Status};
use mindle_sidecar::Id;

use crate::panes::file::{FilePane, Vanished};

#[derive(Default)]
pub struct Losses {
    /// Each with the content that it was seen with.
    files: BTreeMap<PathBuf, String>,
    /// By review. An agent may check out another branch and come back.
    aside: HashMap<Id, Aside>,
}

struct Aside {
    ends: Ends,
    rounds: usize,
    files: BTreeMap<PathBuf, String>,
    lines: HashMap<PathBuf, Vanished>,
}

impl Losses {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// To be called before these files give way to a new list, which then has to [`Losses::sift`] them.
    pub fn note_seen(&mut self, files: &[FilePane]) {
        let seen = files.iter().filter(|file| file.would_be_missed());
        self.files.extend(seen.map(|file| (file.path().to_owned(), file.row.entry.content.clone())));
    }

    /// Leaves out the files that still differ under any name, and those that the person or a new base has made the same.
    pub fn sift(&mut self, rows: &[ReviewFile], set: &SetView) {
        if self.files.is_empty() {
            return;
        }
        let entries = rows.iter().filter(|row| row.entry.status != Status::Unchanged || row.is_last_save_own());
        let entries = entries.map(|row| &*row.entry);
        let listed: HashSet<_> = entries.clone().flat_map(|own| [Some(&*own.path), own.old_path()]).flatten().collect();
        let added: HashSet<_> = entries.filter(|own| own.status == Status::Added).map(|own| &own.content).collect();
        self.files.retain(|path, content| {
            let is_explained = set.reverted.contains(path) || set.absorbed.contains(path);
            !listed.contains(&**path) && !added.contains(content) && !is_explained
        });
    }

    pub fn clear(&mut self) {
        self.files.clear();
    }

    /// For when another branch takes the place of `set`, which has these files.
    pub fn put_aside(&mut self, set: &SetView, files: &mut [FilePane]) {
        let lines = files.iter_mut().map(|file| (file.path().to_owned(), file.swap_vanished(Vanished::default())));
        let (ends, rounds) = (set.listing.ends.clone(), set.rounds.len());
        let aside = Aside { ends, rounds, files: std::mem::take(&mut self.files), lines: lines.collect() };
        self.aside.insert(set.review, aside);
    }

    pub fn bring_back(&mut self, set: &SetView, files: &mut [FilePane]) {
        let is_same_round = |aside: &Aside| aside.ends == set.listing.ends && aside.rounds == set.rounds.len();
        let Some(mut aside) = self.aside.remove(&set.review).filter(is_same_round) else { return };
        self.files = aside.files;
        for file in files {
            file.swap_vanished(aside.lines.remove(file.path()).unwrap_or_default());
        }
    }
}
