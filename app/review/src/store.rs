//! Finding the record of what is checked out in a folder, and storing it. Finding writes nothing.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_git::{ChangeSet, Checkouts, End, Wanted};
use mindle_library::Library;
use mindle_sidecar::{Id, Timestamp};
use mindle_storage::{DataFolder, Keep};
use serde::{Deserialize, Serialize};

use crate::entry::Entry;
use crate::error::Error;
use crate::past::Past;
use crate::record::{Record, Round};
use crate::second_layout;
use crate::subject::{Subject, reviews_of};

const INDEX: &str = "branches.json";
const RECORD: &str = "record.json";

/// By [`Subject::key`].
type Index = BTreeMap<String, Indexed>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Indexed {
    id: Id,
    /// As [`Branch::birth`]. It tells a branch from an earlier one of the same name.
    birth: Option<(i64, String)>,
}

pub struct RecordStore {
    library: Arc<Library>,
    folder: PathBuf,
    reviews: DataFolder,
    pub subject: Subject,
    checkouts: OnceCell<Checkouts>,
}

impl RecordStore {
    pub fn of(library: &Arc<Library>, folder: &Path) -> Result<Self, Error> {
        Ok(Self {
            library: library.clone(),
            folder: folder.to_owned(),
            reviews: reviews_of(&library.data, folder),
            subject: Subject::of_folder(folder)?,
            checkouts: OnceCell::new(),
        })
    }

    /// Without a record the whole branch is shown, which hides nothing, so a damaged one is passed over.
    pub fn load(&self) -> Record {
        let index = read_index(&self.reviews);
        let own = self.own_in(&index).and_then(|id| read_record(&self.reviews, &self.folder, id));
        own.or_else(|| self.taken_over(&index))
            .unwrap_or_else(|| second_layout::record(&self.library, &self.folder, |at| self.was_checked_out(at)))
    }

    pub fn save(&self, record: &Record) -> Result<(), Error> {
        let relative = record.clone().with_paths(|path| path.strip_prefix(&self.folder).unwrap_or(path).to_owned());
        self.reviews.child(&record.id.to_string()).write_json(RECORD, &relative, Keep::Durably)?;
        let own = Indexed { id: record.id, birth: self.subject.branch().and_then(|branch| branch.birth.clone()) };
        let _lock = self.reviews.lock()?;
        let mut index = read_index(&self.reviews);
        if index.get(&self.subject.key()) != Some(&own) {
            index.retain(|_, other| other.id != record.id);
            index.insert(self.subject.key(), own);
            self.reviews.write_json(INDEX, &index, Keep::Durably)?;
        }
        Ok(())
    }

    /// Whether `save` would have nothing to add to the index.
    pub(crate) fn lists(&self, record: &Record) -> bool {
        read_index(&self.reviews).get(&self.subject.key()).is_some_and(|own| own.id == record.id)
    }

    pub(crate) fn past_of(&self, record: &Record) -> Past {
        Past::of(record, record.rounds.iter().map(|round| self.objects_of(record, round).path().to_owned()).collect())
    }
    pub(crate) fn objects_of(&self, record: &Record, round: &Round) -> DataFolder {
        let name = format!("objects-{}", round.id);
        let earlier = second_layout::folder_of(&self.library.data, &self.folder).child(&name);
        if earlier.path().is_dir() { earlier } else { self.reviews.child(&record.id.to_string()).child(&name) }
    }

    /// Whether the subject was what the folder had checked out at a time. `None` if that cannot be told.
    pub(crate) fn was_checked_out(&self, at: Timestamp) -> Option<bool> {
        if self.subject == Subject::Folder {
            return Some(true);
        }
        self.checkouts().was_on(self.subject.branch(), at.utc().timestamp())
    }

    fn checkouts(&self) -> &Checkouts {
        self.checkouts.get_or_init(|| Checkouts::of(&self.folder))
    }

    /// Under its name or an earlier one. A reflog that has expired no longer tells of the birth.
    fn own_in(&self, index: &Index) -> Option<Id> {
        let Some(branch) = self.subject.branch() else { return Some(index.get(&self.subject.key())?.id) };
        let mut named = [&branch.name].into_iter().chain(&branch.earlier_names).filter_map(|name| index.get(name));
        Some(named.find(|indexed| branch.birth.is_none() || indexed.birth == branch.birth)?.id)
    }

    /// The review of the uncommitted work that the branch was made on, if some of that work is still as it was reviewed.
    fn taken_over(&self, index: &Index) -> Option<Record> {
        let branch = self.subject.branch().filter(|_| !index.is_empty())?;
        let (_, made_on) = branch.birth.as_ref()?;
        let from = branch.made_from.as_deref()?;
        let detached = Subject::Worktree(mindle_git::root_of(&self.folder)?.to_owned()).key();
        let indexed = index.get(if from == made_on { detached.as_str() } else { from })?;
        let record = read_record(&self.reviews, &self.folder, indexed.id)?;
        // With commits of its own, the other branch is a piece of work by itself, and keeps its review.
        let last_fork = record.last_round().and_then(|round| round.snapshot.fork.as_ref());
        let mut forks = last_fork.into_iter().chain(record.marks.values().filter_map(|mark| mark.fork.as_ref()));
        if !forks.any(|fork| fork == made_on) {
            return None;
        }
        let wanted = Wanted { base: Some(End::Named(made_on)), ..Wanted::default() };
        let work = Arc::new(ChangeSet::of(&self.library.data, &self.folder, &wanted, None).ok()?);
        let was_reviewed = |entry: Entry| {
            let viewed = record.marks.get(&entry.path).and_then(|mark| Some(&mark.whole.as_ref()?.after));
            let judged = record.last_round().and_then(|round| round.snapshot.sample.get(&entry.path));
            viewed.into_iter().chain(judged).any(|content| *content == entry.content)
        };
        let is_same_work = work.paths.iter().map(|changed| Entry::of_git(&work, changed)).any(was_reviewed);
        is_same_work.then_some(record)
    }
}

/// The round that answered a request, on whichever branch it was, with the files that its review has noted since.
pub fn round_answering(library: &Library, folder: &Path, request: Id, at: Timestamp) -> Option<Round> {
    let reviews = reviews_of(&library.data, folder);
    let records = reviews.names().into_iter().filter_map(|name| read_record(&reviews, folder, name.parse().ok()?));
    let with_noted = |record: Record| {
        let is_it = |round: &Round| round.requests.contains(&request) || (round.requests.is_empty() && round.at == at);
        let mut round = record.rounds.into_iter().rfind(is_it)?;
        round.noted.extend(record.noted);
        Some(round)
    };
    records.filter_map(with_noted).next().or_else(|| with_noted(second_layout::record(library, folder, |_| Some(true))))
}

/// Whether what is checked out around a file has been opened as a review, now or before.
pub fn is_under_review(data: &DataFolder, file: &Path) -> bool {
    let root = mindle_git::root_of(file);
    let folders = file.ancestors().skip(1).take_while(|folder| root.is_none_or(|root| folder.starts_with(root)));
    let keys: Vec<_> = folders.flat_map(|folder| read_index(&reviews_of(data, folder)).into_keys()).collect();
    let Some(root) = root.filter(|_| !keys.is_empty()) else { return !keys.is_empty() };
    Subject::of_folder(root).is_ok_and(|subject| keys.contains(&subject.key()))
}

/// Removes the rounds and the marks of every branch of a folder.
pub fn forget_reviews(data: &DataFolder, folder: &Path) -> Result<(), Error> {
    Ok(reviews_of(data, folder).remove_all()?)
}

fn read_index(reviews: &DataFolder) -> Index {
    reviews.read_cache(INDEX).unwrap_or_default()
}

fn read_record(reviews: &DataFolder, folder: &Path, id: Id) -> Option<Record> {
    Some(reviews.child(&id.to_string()).read_cache::<Record>(RECORD)?.with_paths(|path| folder.join(path)))
}
