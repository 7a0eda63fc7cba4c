//! The files that have changed under a folder, for the tools and the command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use mindle_document::Pair;
use mindle_git::{Commit, NotShown};
use mindle_library::{Comparison, FileView, Library, Point, Timeline, Traced};
use mindle_survey::{ChangedText, Claims, has_generated_header};
use mindle_turns::{Authors, Turns};

use crate::detail::has_text;
use crate::ends::Ends;
use crate::entry::{Entry, Reader, Status};
use crate::error::Error;
use crate::listing::Listing;
use crate::overview::facts_of;
use crate::standing::Standing;
use crate::store::RecordStore;
use crate::surveying::{self, MAX_FILE_BYTES, MAX_TOTAL_BYTES, Member, are_noted_on_base, survey_all};
use crate::texts::{Texts, checked_out};

/// A file's time can be this far behind the clock.
const CLOCK_TICK: std::time::Duration = std::time::Duration::from_millis(20);

/// So many files that have notes and no changes are read for what those notes ask of other files.
const MAX_UNCHANGED: usize = 200;

/// Gives a file's notes and versions as the reader may have them, or why not.
type ReadHistory<'a> = Box<dyn Fn(&Path) -> Result<(Arc<FileView>, Timeline), String> + 'a>;

pub struct FolderChanges<'a> {
    library: &'a Arc<Library>,
    read_history: ReadHistory<'a>,
    pub paging: Paging,
    /// It goes on from an earlier page, and git has not been asked again.
    pub is_resumed: bool,
}

/// What is kept from one page of a folder's changes to the next, so that all of them cost what one listing does.
pub struct Paging {
    folder: PathBuf,
    listing: Listing,
    reader: Reader,
    authors: Authors,
    /// What has been surveyed together, by the index of its entry. `None` until a file is asked for.
    surveyed: Option<Vec<Option<ChangedFile>>>,
    flags_unasked: Option<bool>,
    /// The same for as long as the files and their contents are.
    pub fingerprint: u64,
    /// In a folder that is no repository, the files that there is nothing to compare with.
    pub without_versions: Vec<PathBuf>,
    /// From just before it was listed.
    began: SystemTime,
}

impl Paging {
    /// Whether none of its files has been saved, as far as their times tell.
    fn still_holds(&self) -> bool {
        let is_older = |time: Option<SystemTime>| time.is_none_or(|time| time + CLOCK_TICK < self.began);
        let is_untouched =
            |entry: &Arc<Entry>| is_older(entry.path.symlink_metadata().and_then(|file| file.modified()).ok());
        self.listing.git.as_ref().is_some_and(|set| set.repository.last_writes().into_iter().all(is_older))
            && self.listing.entries.iter().all(is_untouched)
    }
}

#[derive(Clone)]
pub struct ChangedFile {
    pub path: PathBuf,
    pub old_path: Option<PathBuf>,
    pub status: &'static str,
    pub comparison: Option<Traced>,
    /// What happened to it that no change of its text shows.
    pub remarks: Vec<String>,
    pub is_generated: bool,
}

/// A file that has been read, and is still to be told.
struct ReadFile {
    file: ChangedFile,
    /// `None` if it is no text.
    member: Option<Member>,
    known: Option<Known>,
}

/// Of a file that Mindle has notes or versions of.
struct Known {
    view: Arc<FileView>,
    comparison: Arc<Comparison>,
    timeline: Timeline,
    ends: [Point; 2],
}

impl<'a> FolderChanges<'a> {
    /// `folder` is a real path. `earlier` is from the last page that anyone has read.
    pub fn of(
        library: &'a Arc<Library>,
        folder: &Path,
        ends: &Ends,
        earlier: Option<Paging>,
        read_history: ReadHistory<'a>,
    ) -> Result<Self, Error> {
        if let Some(paging) =
            earlier.filter(|own| own.folder == folder && own.listing.ends == *ends && own.still_holds())
        {
            return Ok(Self { library, read_history, paging, is_resumed: true });
        }
        let began = SystemTime::now();
        let mut listing = Listing::take(library, folder, ends)?;
        let unknown = listing.entries.extract_if(.., |entry| entry.status == Status::Unknown);
        let without_versions = unknown.map(|entry| entry.path.clone()).collect();
        let fingerprint = listing.fingerprint(folder);
        let paging = Paging {
            folder: folder.to_owned(),
            authors: listing.authors(),
            listing,
            reader: Reader::default(),
            surveyed: None,
            flags_unasked: None,
            fingerprint,
            without_versions,
            began,
        };
        Ok(Self { library, read_history, paging, is_resumed: false })
    }

    pub fn scope(&self) -> &str {
        &self.paging.listing.scope
    }

    pub fn not_shown(&self) -> &[NotShown] {
        self.paging.listing.not_shown()
    }

    pub fn standing(&self) -> Standing {
        Standing::of_listing(&self.paging.listing)
    }

    /// How many commits that no remote has lie before the base, if the scope is the branch.
    pub fn unpushed_before_base(&self) -> usize {
        let listing = &self.paging.listing;
        listing.fork().filter(|_| listing.ends == Ends::default()).map_or(0, |fork| fork.unpushed)
    }

    /// The branch's own, the oldest first. `None` outside a repository.
    pub fn commits(&self, limit: usize) -> Result<Option<Vec<Commit>>, Error> {
        self.paging.listing.commits(limit)
    }

    pub fn evidence(&self) -> Option<crate::Evidence> {
        self.paging.listing.evidence(&self.paging.folder)
    }

    pub fn turns(&self) -> &Turns {
        &self.paging.listing.turns
    }

    /// The ids of the turn that is its scope, and of those that have made the changes which are surveyed together.
    pub fn turns_of_changes(&mut self) -> std::collections::BTreeSet<u64> {
        self.survey_once();
        let all = self.paging.surveyed.iter().flatten().flatten().filter_map(|file| file.comparison.as_ref());
        let told = all.filter(|traced| traced.told.authorship.is_some());
        told.flat_map(|traced| traced.told.list(&traced.text))
            .filter_map(|listed| listed.author.turn)
            .chain(self.paging.listing.turn.as_ref().map(|turn| turn.id))
            .collect()
    }

    /// The newest first, if the branch has nothing else to show.
    pub fn latest_commits(&self, limit: usize) -> Result<Vec<Commit>, Error> {
        let listing = &self.paging.listing;
        let set = listing.git.as_ref().filter(|_| listing.entries.is_empty() && listing.ends == Ends::default());
        let Some((set, head)) = set.and_then(|set| Some((set, set.commit()?))) else { return Ok(Vec::new()) };
        Ok(set.repository.commits(head, None, limit)?)
    }

    pub fn count(&self) -> usize {
        self.paging.listing.entries.len()
    }

    pub fn facts(&mut self) -> mindle_facts::Facts {
        self.survey_once();
        let Paging { folder, listing, surveyed, .. } = &self.paging;
        let files = listing.entries.iter().enumerate().map(|(index, entry)| {
            let file = surveyed.as_ref().and_then(|all| all.get(index)?.as_ref());
            let text = file.and_then(|file| Some(&*file.comparison.as_ref()?.text));
            (&*entry.path, text, file.is_some_and(|file| file.is_generated))
        });
        facts_of(folder, files)
    }

    /// The keys of the facts that the person has dismissed on this branch.
    pub fn dismissed_facts(&self) -> Result<Vec<mindle_document::VersionId>, Error> {
        Ok(RecordStore::of(self.library, &self.paging.folder)?.load().dismissed_facts)
    }

    fn survey_once(&mut self) {
        if self.paging.surveyed.is_none() {
            self.paging.surveyed = Some(self.survey());
        }
    }

    /// A file that cannot be compared says why, and spoils no other.
    pub fn file(&mut self, index: usize) -> ChangedFile {
        self.survey_once();
        let surveyed = self.paging.surveyed.as_ref().and_then(|all| all.get(index)?.clone());
        surveyed.unwrap_or_else(|| {
            let read = self.read(index);
            let told = survey_all(read.member.iter()).next();
            read.told(told, self.flags_unasked())
        })
    }

    /// Whether there is a use in saying that no note asked for a change. It reads only the files that have notes.
    pub fn flags_unasked(&mut self) -> bool {
        if let Some(known) = self.paging.flags_unasked {
            return known;
        }
        let entries = &self.paging.listing.entries;
        let noted: Vec<_> =
            (0..entries.len()).filter(|&index| self.library.may_have_notes(&entries[index].path)).collect();
        let mut known: Vec<_> = noted.into_iter().filter_map(|index| self.read(index).known).collect();
        let is_since_verdict = self.paging.listing.ends == Ends::since_verdict();
        let listing = &self.paging.listing;
        let has_notes = |known: &Known| {
            known.view.sidecar.annotations.iter().any(|note| !note.is_plain_highlight() && listing.may_answer(note))
        };
        if is_since_verdict && !known.iter().any(has_notes) {
            known = self.unchanged_with_notes();
        }
        let flags = (is_since_verdict && known.iter().any(has_notes))
            || are_noted_on_base(self.library, known.iter().map(|known| (&*known.view, &*known.comparison)));
        *self.paging.flags_unasked.insert(flags)
    }

    fn survey(&mut self) -> Vec<Option<ChangedFile>> {
        let mut read = Vec::new();
        let mut room = MAX_TOTAL_BYTES;
        while read.len() < self.count() && room > 0 {
            let file = self.read(read.len());
            let size = file.member.as_ref().map_or(0, |member| surveying::size_of(&member.text));
            room -= if size <= MAX_FILE_BYTES { size.min(room) } else { 0 };
            read.push((size <= MAX_FILE_BYTES).then_some(file));
        }
        // A note that asks for a test leaves its own file as it was.
        let unchanged: Vec<_> = self.unchanged_with_notes().iter().map(|known| known.member(false)).collect();
        let members = read.iter().flatten().filter_map(|file| file.member.as_ref()).chain(&unchanged);
        let mut told = survey_all(members).collect::<Vec<_>>().into_iter();
        let flags = self.flags_unasked();
        let mut tell = |file: ReadFile| {
            let own = file.member.as_ref().and_then(|_| told.next());
            file.told(own, flags)
        };
        read.into_iter().map(|file| file.map(&mut tell)).collect()
    }

    fn unchanged_with_notes(&self) -> Vec<Known> {
        let Paging { listing, folder, .. } = &self.paging;
        if !listing.is_of_working_tree() || listing.entries.is_empty() {
            return Vec::new();
        }
        let noted = self.library.notes_under(folder).unwrap_or_default().into_iter();
        let may_answer = |note: &mindle_sidecar::Annotation| listing.may_answer(note);
        let noted =
            noted.filter(|(path, notes)| !listing.lists(path) && notes.sidecar.annotations.iter().any(may_answer));
        noted.take(MAX_UNCHANGED).filter_map(|(path, _)| self.compare_with_notes(&path, None).ok()).collect()
    }

    fn read(&mut self, index: usize) -> ReadFile {
        let entry = self.paging.listing.entries[index].clone();
        let Texts { form, sources, mut remarks, .. } = Texts::of(&entry, &mut self.paging.reader);
        let has_header = |sources: &Pair<String>| has_generated_header(sources.as_ref().map(String::as_str));
        let is_generated = entry.is_generated || sources.as_ref().is_some_and(has_header);
        let mut known = None;
        if sources.is_some() && self.may_know(&entry) {
            match self.compare_with_notes(&entry.path, sources.as_ref()) {
                Ok(own) => known = Some(own),
                Err(error) => remarks.push(format!("Its changes are not tied to notes. {error}")),
            }
        }
        let mut member = known.as_ref().map(|known| known.member(is_generated)).or_else(|| {
            let text = Arc::new(ChangedText::of_sources(form, sources?));
            let claims = Claims { since: self.paging.listing.base_time, ..Claims::default() };
            Some(Member::new(&entry.path, text, claims, is_generated))
        });
        if let Some(member) = &mut member {
            member.find_authors(&mut self.paging.authors);
        }
        let old_path = entry.old_path().map(Path::to_owned);
        let status = entry.status.name();
        let file = ChangedFile { path: entry.path.clone(), old_path, status, comparison: None, remarks, is_generated };
        ReadFile { file, member, known }
    }

    fn may_know(&self, entry: &Entry) -> bool {
        let has_text = entry.is_file() || (entry.status == Status::Deleted && self.library.may_have_notes(&entry.path));
        let listing = &self.paging.listing;
        let has_notes = listing.is_of_working_tree() || (listing.turn.is_some() && !listing.is_preview());
        has_notes && has_text && self.library.may_know(&entry.path)
    }

    /// With no `sources`, it has not changed.
    fn compare_with_notes(&self, path: &Path, sources: Option<&Pair<String>>) -> Result<Known, String> {
        let (view, mut timeline) = (self.read_history)(path)?;
        let before = sources.map_or(view.document.clone(), |sources| checked_out(&view.document, &sources.before));
        let base = timeline.add_foreign(before, self.paging.listing.base_time);
        // With `working-tree-encoding`, git has the text and the disk does not.
        let head = match sources.filter(|sources| !has_text(&view.document, &sources.after)) {
            Some(sources) => timeline.add_foreign(checked_out(&view.document, &sources.after), None),
            None => timeline.latest(),
        };
        let comparison = timeline.compare(&view, base, head).map_err(|error| error.to_string())?;
        Ok(Known { view, comparison, timeline, ends: [base, head] })
    }
}

impl Known {
    fn member(&self, is_generated: bool) -> Member {
        let (text, claims) = (self.comparison.text().clone(), self.comparison.claims().clone());
        Member::new(&self.view.path, text, claims, is_generated)
    }
}

impl ReadFile {
    fn told(self, told: Option<Arc<mindle_survey::Told>>, flags_unasked: bool) -> ChangedFile {
        let comparison = self.member.zip(told).map(|(member, told)| match self.known {
            Some(Known { comparison, timeline, ends, .. }) => {
                comparison.take_from_survey(&told);
                Traced { flags_unasked, ..timeline.trace(&comparison, ends) }
            }
            None => Traced { text: member.text, told, makers: None, flags_unasked },
        });
        ChangedFile { comparison, ..self.file }
    }
}
