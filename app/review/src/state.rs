//! What an open set knows, and keeping its record in step with the data folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use mindle_git::Commit;
use mindle_library::{DocumentHandle, FileSwap, FileView, Library};
use mindle_turns::Turns;

use crate::ends::Ends;
use crate::entry::Reader;
use crate::error::Error;
use crate::evidence::Evidence;
use crate::files::Files;
use crate::listing::Listing;
use crate::moves;
use crate::name::ReviewName;
use crate::record::{Mark, Record, RevertedFile, can_be_stored};
use crate::second_layout;
use crate::set_survey::SurveyState;
use crate::store::RecordStore;
use crate::ties::tie_other_files;
use crate::undo::Inverse;
use crate::view::SetView;
use crate::viewed::{InTab, MarkWithTexts};

const COMMITS_IN_MENU: usize = 12;

pub struct SetState {
    pub files: Files,
    pub store: RecordStore,
    pub problem: Option<String>,
    /// What nobody has been told yet.
    pub failures: Vec<Error>,
    /// Another review has taken the place of the one that was open, since this was last reset.
    pub has_switched: bool,
    /// Another branch may be checked out, though git has written nothing since the last listing, which failed.
    pub is_subject_in_doubt: bool,
    pub survey: SurveyState,
    whole_view: Arc<FileView>,
    /// As the data folder has it, if it does.
    saved: Option<Record>,
    commits: Arc<[Commit]>,
    /// When git had last written its own files, as of the last listing.
    git_writes: Option<[Option<SystemTime>; 5]>,
    project: String,
    /// The top of its working tree, if it is in one.
    root: Option<PathBuf>,
    /// Of the listing.
    fingerprint: u64,
    evidence: Option<Arc<Evidence>>,
}

impl SetState {
    pub fn new(
        library: Arc<Library>,
        whole: DocumentHandle,
        store: RecordStore,
        record: Record,
        listing: Listing,
    ) -> Self {
        let folder = whole.view().path.clone();
        let mut state = Self {
            project: ReviewName::project_of(&folder),
            root: mindle_git::root_of(&folder).map(Path::to_owned),
            fingerprint: 0,
            evidence: None,
            whole_view: view_of_whole(&whole),
            saved: store.lists(&record).then(|| record.clone()),
            files: Files {
                library,
                folder,
                whole,
                listing: Arc::new(listing.clone()),
                absorbed: Arc::default(),
                record,
                by_path: Default::default(),
                wanted: None,
                reader: Reader::default(),
            },
            store,
            problem: None,
            failures: Vec::new(),
            has_switched: false,
            survey: SurveyState::default(),
            is_subject_in_doubt: false,
            commits: Arc::new([]),
            git_writes: None,
        };
        state.set_listing(listing);
        state
    }

    /// Another branch is checked out, or this one has another name.
    pub fn switch(&mut self, store: RecordStore, record: Record) {
        self.saved = store.lists(&record).then(|| record.clone());
        self.store = store;
        if record.id != self.files.record.id {
            self.has_switched = true;
            self.survey.overview = Arc::default();
            self.survey.is_outdated = true;
            self.files.record = record;
            self.files.by_path.clear();
            self.files.whole.refresh();
            self.whole_view = view_of_whole(&self.files.whole);
        }
    }

    /// Its folder is no longer there, or no longer the working tree that it was.
    pub fn is_gone(&self) -> bool {
        let folder = &self.files.folder;
        !folder.is_dir() || self.root.as_deref().is_some_and(|root| mindle_git::root_of(folder) != Some(root))
    }

    pub fn set_listing(&mut self, listing: Listing) {
        self.problem = None;
        if self.files.record.folder.as_ref() != Some(&self.files.folder) {
            let Files { library, record, folder, .. } = &mut self.files;
            self.failures
                .extend(moves::bring_to(library, record, folder).and_then(|()| moves::remember(library, folder)).err());
            self.files.whole.refresh();
            self.whole_view = view_of_whole(&self.files.whole);
        }
        let earlier = std::mem::replace(&mut self.fingerprint, listing.fingerprint(&self.files.folder));
        if listing.ends != self.files.listing.ends {
            self.survey.overview = Arc::default();
        }
        self.survey.is_outdated |= earlier != self.fingerprint
            || listing.ends != self.files.listing.ends
            || listing.commit() != self.files.listing.commit()
            || !Arc::ptr_eq(&listing.turns, &self.files.listing.turns);
        self.evidence = listing.evidence(&self.files.folder).map(Arc::new);
        // A turn is a passing look, from which the review goes back to the scope that it had.
        if listing.turn.is_none() {
            self.files.record.ends = listing.ends.clone();
        }
        let known: BTreeSet<_> = self.files.by_path.keys().cloned().collect();
        self.failures.extend(self.files.set_listing(Arc::new(listing)));
        let new: Vec<_> = self.files.by_path.keys().filter(|path| !known.contains(*path)).cloned().collect();
        self.survey.is_outdated |= known.len() + new.len() != self.files.by_path.len();
        let migrated = self.migrate(&new);
        self.failures.extend(migrated.err());
    }

    /// Takes over what the second layout has of files that have just been listed.
    fn migrate(&mut self, paths: &[PathBuf]) -> Result<(), Error> {
        let library = self.files.library.clone();
        if self.saved.is_none() {
            for noted in
                self.files.record.noted.iter().chain([&self.files.folder]).filter_map(|path| library.load(path).ok())
            {
                for file in
                    tie_other_files(&noted.view(), None, |path| library.load(&library.real_path(path).ok()?).ok())
                {
                    if let Some(listed) = self.files.by_path.get_mut(&file.view().path) {
                        listed.is_noted = true;
                    }
                }
            }
        }
        for path in paths.iter().filter(|path| can_be_stored(path)) {
            if !self.files.record.marks.contains_key(path)
                && let Some((mark, texts)) =
                    second_layout::mark(&library.data, path, |at| self.store.was_checked_out(at))
            {
                let mark = Mark { fork: self.files.listing.fork_id(), ..mark };
                self.files.set_mark(path, Some(MarkWithTexts { mark, texts }))?;
                self.save()?;
                second_layout::remove_mark(&library.data, path);
            }
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.files.by_path.clear();
        self.files.reader = Reader::default();
        self.files.listing = Arc::new(Listing {
            entries: Vec::new(),
            uncommitted: Default::default(),
            git: None,
            ..Listing::clone(&self.files.listing)
        });
    }

    pub fn has_git_moved(&self) -> bool {
        self.git_writes != self.files.listing.git.as_ref().map(|set| set.repository.last_writes())
    }

    pub fn has_new_turns(&self) -> bool {
        !Arc::ptr_eq(&self.files.listing.turns, &Turns::around(&self.files.library.data, &self.files.folder))
    }

    /// Files that are saved after that may be another branch's.
    pub fn has_head_moved(&self) -> bool {
        let now = self.files.listing.git.as_ref().map(|set| set.repository.last_writes());
        self.git_writes
            .zip(now)
            .is_some_and(|([.., head, log], [.., head_now, log_now])| (head, log) != (head_now, log_now))
    }

    /// To be called before a listing, so that what git does meanwhile is noticed afterwards.
    pub fn note_git_writes(&mut self) {
        let Some(set) = self.files.listing.git.as_ref().filter(|_| self.has_git_moved()) else { return };
        self.git_writes = Some(set.repository.last_writes());
        // They are only offered in a menu, and the listing tells of whatever is wrong with the repository.
        let head = set.repository.find_commit("HEAD").ok().flatten();
        self.commits =
            head.and_then(|head| set.repository.commits(&head, None, COMMITS_IN_MENU).ok()).unwrap_or_default().into();
    }

    /// Takes in that a document's notes have changed, or what the person has kept of it in its own tab.
    pub fn refresh_notes(&mut self, path: &Path) {
        if path == self.files.folder {
            self.whole_view = view_of_whole(&self.files.whole);
        }
        let Some(file) = self.files.by_path.get_mut(path) else { return };
        let in_tab = InTab::of(&self.files.library, path);
        self.survey.is_outdated = true;
        if file.summary.as_ref().is_some_and(|summary| summary.in_tab != in_tab) {
            file.outdate();
        }
        file.take_in_notes(self.files.whole.id());
        file.is_noted = file.is_noted || self.files.library.may_have_ties(path);
    }

    /// The person has acted on a file here, so it stays in the set until their verdict.
    pub fn hold(&mut self, path: &Path) {
        if let Some(file) = self.files.by_path.get_mut(path).filter(|_| can_be_stored(path)) {
            file.is_noted = true;
            self.files.record.noted.insert(path.to_owned());
        }
    }

    /// Reverts some files, or takes that back. If one cannot be written, those before it are put back.
    pub fn swap(&mut self, swaps: &[(FileSwap, RevertedFile)]) -> Result<Inverse, Error> {
        let copies = second_layout::folder_of(&self.files.library.data, &self.files.folder).child("replaced");
        let mut back: Vec<(FileSwap, RevertedFile)> = Vec::new();
        for (swap, reverted) in swaps {
            match swap.make(&copies) {
                Ok(opposite) => back.push((opposite, reverted.clone())),
                Err(error) => {
                    self.failures
                        .extend(back.iter().rev().filter_map(|(swap, _)| Some(swap.make(&copies).err()?.into())));
                    return Err(error.into());
                }
            }
        }
        let known = &mut self.files.record.reverted;
        for (_, reverted) in swaps {
            match known.iter().position(|known| known == reverted) {
                Some(index) => drop(known.remove(index)),
                None => known.push(reverted.clone()),
            }
        }
        back.reverse();
        Ok(Inverse::WholeFiles(back))
    }

    /// The history of the folder, or of one of its files, has been removed.
    pub fn forget(&mut self, path: &Path) {
        let record = &mut self.files.record;
        if path == self.files.folder {
            *record = Record { id: record.id, noted: record.noted.clone(), ..Record::empty() };
            self.saved = None;
        }
        record.marks.remove(path);
        for (_, file) in self.files.by_path.iter_mut().filter(|(own, _)| own.starts_with(path)) {
            file.outdate();
        }
    }

    pub fn save(&mut self) -> Result<(), Error> {
        if self.saved.as_ref() != Some(&self.files.record) {
            // A failure is told once, and the next change tries again.
            self.saved = Some(self.files.record.clone());
            self.store.save(&self.files.record)?;
        }
        Ok(())
    }

    /// Loads what is wanted, and stores the record if that has changed.
    pub fn settle(&mut self) {
        self.files.load();
        let with_open_notes =
            self.files.by_path.iter().filter(|(path, file)| file.has_open_notes() && can_be_stored(path));
        self.files.record.noted.extend(with_open_notes.map(|(path, _)| path.clone()));
        let saved = self.save();
        self.failures.extend(saved.err());
    }

    pub fn is_survey_due(&self) -> bool {
        self.survey.is_outdated || self.files.by_path.values().any(|file| file.awaits_survey())
    }

    pub fn view(&self) -> SetView {
        let Files { folder, listing, record, .. } = &self.files;
        let last = record.last_round().filter(|_| listing.ends == Ends::since_verdict());
        let is_unmarked =
            |path: &&PathBuf| record.marks.get(*path).is_none_or(|mark| mark.whole.is_none() || !mark.is_of_branch);
        let scope = listing.git.as_ref().map(|set| &set.scope);
        let detached = || Some(format!("detached at {}", scope?.commit.as_ref()?.short()));
        let name = ReviewName {
            project: self.project.clone(),
            branch: self.store.subject.branch().map(|branch| branch.name.clone()).or_else(detached),
            base: listing.fork().map(|fork| fork.name.clone()),
            round: record.rounds.len() + 1,
            uncommitted: listing.uncommitted().count(),
        };
        let has_changed_since_verdict = match record.last_round().and_then(|round| round.snapshot.fingerprint) {
            _ if last.is_some() => Some(!listing.entries.is_empty()),
            Some(judged) if listing.ends == Ends::default() => Some(judged != self.fingerprint),
            _ => None,
        };
        SetView {
            whole: self.whole_view.clone(),
            folder: folder.clone(),
            listing: listing.clone(),
            problem: self.problem.clone(),
            rows: self.files.rows(),
            is_repository: listing.git.is_some(),
            subject: self.store.subject.clone(),
            rounds: record.rounds[..].into(),
            unplaced_rounds: record.unplaced_rounds[..].into(),
            never_viewed: last.iter().flat_map(|round| &round.not_viewed).filter(is_unmarked).cloned().collect(),
            review: record.id,
            name,
            chosen_base: record.base.clone(),
            has_changed_since_verdict,
            is_noted_on_base: self.survey.is_noted_on_base,
            is_being_surveyed: self.survey.is_running || self.is_survey_due(),
            commits: self.commits.clone(),
            evidence: self.evidence.clone(),
            reverted: record.reverted.iter().map(|file| file.path.clone()).collect(),
            absorbed: self.files.absorbed.clone(),
            taken_back: record
                .rounds
                .iter()
                .flat_map(|round| &round.reverted)
                .chain(&record.reverted)
                .filter_map(|file| file.turn)
                .collect(),
            usual_ends: record.ends.clone(),
            overview: self.survey.overview.clone(),
            dismissed_facts: record.dismissed_facts.iter().copied().collect(),
        }
    }
}

fn view_of_whole(whole: &DocumentHandle) -> Arc<FileView> {
    Arc::new(whole.view_in_set(whole.id(), &whole.view().document, None, None))
}
