//! All that a running Mindle holds, and reading from it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Instant;

use mindle_agents::{Agents, Awaiting, KNOWN_TAGS, Presence, Receipts, Sendings, WaitingNotes};
use mindle_library::{DocumentHandle, DocumentId, Event, FileView, Library, Maker, Queues, Timeline, Traced};
use mindle_notes::{Actor, Agent, EditContext};
use mindle_review::{Ends, FolderChanges, OpenChangeSet, Paging, ReviewView, SetView};
use mindle_sidecar::Annotation;
use mindle_sources::{Copies, Hosts, LinkStates};
use mindle_storage::{DataFolder, ScratchFolder};
use parking_lot::{Mutex, RwLock};
use tokio::sync::watch;

use crate::crash_guard::CrashGuard;
use crate::error::Error;
use crate::glimpse::{Glimpse, Glimpses};
use crate::inbox::{self, Inbox, Tracker};
use crate::layout::{LayoutSaver, SavedLayout};
use crate::notice::{Notice, Outbox};
use crate::open::{OpenSet, is_in_a_worktree_of};
use crate::settings::{Settings, SettingsStore};

/// Who is reading. Agents reach only open files and those under an open folder.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    Person,
    Agent(&'a Agent),
}

impl<'a> Access<'a> {
    pub(crate) fn of(actor: &'a Actor) -> Self {
        match actor {
            Actor::Agent(agent) => Self::Agent(agent),
            Actor::Window(_) | Actor::Shell(_) => Self::Person,
        }
    }

    /// The view as this reader may have it. It is checked as it was read, since a link can be swapped at any time.
    pub fn admit(self, view: &Arc<FileView>) -> Result<Arc<FileView>, Error> {
        let Self::Agent(agent) = self else { return Ok(view.clone()) };
        if !agent.may_see_notes(&view.path, view.sidecar_link.as_deref()) {
            return Err(Error::OutsideGrant { path: view.path.clone() });
        }
        Ok(view.for_agents().clone())
    }
}

#[derive(Clone, Default)]
pub struct Snapshot {
    pub tabs: Vec<Arc<ReviewView>>,
    /// The tab in front.
    pub active: Option<DocumentId>,
    /// In the order that they were opened.
    pub folders: Vec<PathBuf>,
    pub settings: Settings,
    pub agents: Vec<Presence>,
    pub reviews: Vec<Awaiting>,
    pub receipts: Arc<Receipts>,
    pub sendings: Sendings,
    pub waiting_notes: Arc<WaitingNotes>,
    pub inbox: Arc<Inbox>,
    /// Paths and addresses that are still being opened.
    pub arriving: Vec<PathBuf>,
    /// The tabs that an agent has opened outside its project, and may not read yet.
    pub withheld: Vec<PathBuf>,
    pub glimpses: Vec<Arc<Glimpse>>,
    pub serving: Serving,
    pub links_to_hosts: LinkStates,
}

impl Snapshot {
    /// Those of the tabs that are a folder's.
    pub fn sets(&self) -> impl Iterator<Item = &Arc<SetView>> {
        self.tabs.iter().filter_map(|tab| tab.set.as_ref())
    }

    /// The files of all the tabs, as far as they are loaded.
    pub fn loaded_files(&self) -> impl Iterator<Item = &Arc<FileView>> {
        self.tabs.iter().flat_map(|tab| tab.files()).filter_map(|file| file.view())
    }
}

/// Where agents can connect.
#[derive(Clone, Default)]
pub struct Serving {
    pub socket: Option<PathBuf>,
    /// The address, or why there is none although HTTP was asked for.
    pub http: Option<Result<String, String>>,
}

/// Jobs in one lane run in the order that they were submitted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    /// All that is done to the file or the folder at a path, in its tab or not.
    Path(PathBuf),
    /// Typed text is stored, and scrolling goes on, even while that tab's own lane waits for another program.
    Drafts(DocumentId),
    Transfer(String),
    Settings,
    Refresh,
    Inbox,
    Other,
}

/// But for `asking`, its locks are taken after any of the library's, and `open` before those of `agents`.
pub struct Session {
    pub library: Arc<Library>,
    pub agents: Agents,
    pub copies: Copies,
    pub inbox: Tracker,
    pub glimpses: Glimpses,
    pub(crate) me: Weak<Self>,
    pub(crate) data: DataFolder,
    pub(crate) hosts: Arc<Hosts>,
    pub(crate) open: Mutex<OpenSet>,
    /// Read from when a review's tab opens until the review is stored, so that a withdrawal can wait for that.
    pub(crate) asking: RwLock<()>,
    /// A hash of each agent with each of the person's edits that it has been told of.
    pub(crate) told_edits: Mutex<std::collections::HashSet<u64>>,
    pub(crate) settings: SettingsStore,
    pub(crate) layout: LayoutSaver,
    pub(crate) crash_guard: CrashGuard,
    pub(crate) outbox: Arc<Outbox>,
    serving: Mutex<Serving>,
    /// So that nothing is read of a project while what is stored of it is on its way.
    following_move: Mutex<()>,
    /// Of the folder whose changes an agent is reading page by page.
    pub paging: Mutex<Option<Paging>>,
    pub(crate) queues: Queues<Lane>,
}

impl Session {
    pub(crate) fn with_listener(data_folder: PathBuf, listener: fn(&Self, Event<'_>)) -> Arc<Self> {
        let data = DataFolder::new(data_folder);
        let outbox = Arc::new(Outbox::default());
        let announcer = |outbox: Arc<Outbox>| move || outbox.announce();
        let reporter = outbox.clone();
        let hosts = Arc::new(Hosts::new(data.clone(), announcer(outbox.clone())));
        let library_of = |session: &Weak<Self>| {
            let (asked, told) = (session.clone(), session.clone());
            let maker_of = move |path: &Path| {
                let agent = asked.upgrade().and_then(|session| session.agents.working_on(path));
                agent.map_or(Maker::Outside, |agent| Maker::Agent(agent.tag))
            };
            let listener = move |event: Event<'_>| {
                if let Some(session) = told.upgrade() {
                    listener(&session, event);
                }
            };
            Library::new(data.clone(), hosts.clone(), Box::new(maker_of), Arc::new(listener))
        };
        Arc::new_cyclic(|session| Self {
            library: library_of(session),
            agents: Agents::new(data.clone(), Arc::new(Instant::now), announcer(outbox.clone())),
            copies: Copies::new(data.clone()),
            inbox: Tracker::default(),
            glimpses: Glimpses::new(outbox.clone()),
            me: session.clone(),
            hosts: hosts.clone(),
            open: Mutex::default(),
            asking: RwLock::default(),
            told_edits: Default::default(),
            settings: SettingsStore::load(data.clone()),
            layout: LayoutSaver::new(data.clone()),
            crash_guard: CrashGuard::new(data.clone()),
            serving: Mutex::default(),
            following_move: Mutex::default(),
            paging: Mutex::default(),
            queues: Queues::new(move || reporter.post(Notice::Failed(mindle_library::Error::Panicked.to_string()))),
            outbox,
            data: data.clone(),
        })
    }

    /// For the app, as against a passing command: takes up what the last run left, and sets aside what is damaged.
    pub fn take_over(&self) {
        let scratch = ScratchFolder::clear_abandoned(&self.data).err().map(|error| error.to_string());
        let scratch = scratch.or(mindle_turns::remove_old(&self.data).err().map(|error| error.to_string()));
        let problems =
            [self.settings.set_aside_damaged(), self.layout.set_aside_damaged(), self.agents.reviews.load(), scratch];
        for problem in problems.into_iter().flatten() {
            self.outbox.post(Notice::Failed(problem));
        }
        for (file, whole) in mindle_files::interrupted_writes() {
            self.tell(format!(
                "Mindle ended while it was writing {file:?}, which may now hold part of each text. \
         All that it was to hold is in {whole:?}. Compare the two, and copy that over it."
            ));
        }
        self.agents.sent.load();
        for review in self.agents.reviews.pending() {
            self.inbox.locate(&review.path);
        }
    }

    pub(crate) fn is_the_app(&self) -> bool {
        self.agents.reviews.is_loaded()
    }

    /// Finds out, on another thread, what has become of the files there that the person has looked at.
    pub(crate) fn look_at_seen(&self, paths: &[PathBuf]) {
        let seen = self.inbox.seen_among(paths);
        let Some(session) = self.me.upgrade().filter(|_| !seen.is_empty()) else { return };
        self.queues.push(Lane::Inbox, move || {
            for path in seen.iter().filter(|path| session.open.lock().tab_at(path).is_none()) {
                let present =
                    inbox::present_of(&session.library, path).filter(|_| session.open.lock().is_open_to_agents(path));
                session.inbox.set_present(path, present);
            }
            session.outbox.announce();
        });
    }

    /// Stores which notes have been sent, and who has them. The notes themselves are safe if this fails.
    pub fn save_sendings(&self) {
        if let Err(error) = self.agents.sent.save() {
            self.tell(format!("After a restart, some notes will have to be sent again. {error}"));
        }
    }

    /// Tells the person of a failure that no request of theirs is waiting for.
    pub fn tell(&self, problem: String) {
        self.outbox.post(Notice::Failed(problem));
    }

    /// `on_change` is called, from any thread, whenever there is a notice or a new snapshot.
    pub fn listen(&self, on_change: impl Fn() + Send + Sync + 'static) {
        self.outbox.listen(on_change);
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.outbox.take()
    }

    pub fn snapshot(&self) -> Snapshot {
        let open = self.open.lock();
        let (reviews, waiting_notes) = (self.agents.reviews.awaiting(), self.agents.waiting_notes());
        Snapshot {
            inbox: self.inbox.inbox(&reviews, &waiting_notes),
            tabs: open.tabs.iter().map(|tab| tab.view()).collect(),
            active: open.focus.document,
            folders: open.folders.clone(),
            arriving: open.arriving.clone(),
            withheld: self.layout.withheld(),
            glimpses: self.glimpses.all(),
            settings: self.settings.get(),
            agents: self.agents.presences(),
            reviews,
            receipts: self.agents.receipts(),
            sendings: self.agents.sent.all(),
            waiting_notes,
            serving: self.serving.lock().clone(),
            links_to_hosts: self.hosts.states(),
        }
    }

    pub fn set_in(&self, tab: DocumentId) -> Option<Arc<OpenChangeSet>> {
        self.open.lock().tab(tab)?.set.clone()
    }

    pub fn settings(&self) -> Settings {
        self.settings.get()
    }

    /// All that the person's own notes may carry. `given` is the one for this run.
    pub fn own_names(&self, given: Option<&str>) -> Vec<String> {
        given
            .map(str::to_owned)
            .into_iter()
            .chain(self.settings().name)
            .chain([crate::settings::guess_name()])
            .collect()
    }

    pub fn watch_settings(&self) -> watch::Receiver<Settings> {
        self.settings.subscribe()
    }

    /// `None` before the first window has been opened.
    pub fn saved_layout(&self) -> Option<SavedLayout> {
        self.layout.saved()
    }

    pub fn set_serving(&self, change: impl FnOnce(&mut Serving)) {
        change(&mut self.serving.lock());
        self.outbox.announce();
    }

    /// A file and its notes as they are on disk now. Nothing is written, and nobody is woken for a closed file.
    pub fn read(&self, path: &Path, access: Access<'_>) -> Result<Arc<FileView>, Error> {
        Ok(self.load(path, access)?.1)
    }

    /// The same with its versions.
    pub fn read_history(&self, path: &Path, access: Access<'_>) -> Result<(Arc<FileView>, Timeline), Error> {
        let (document, view) = self.load(path, access)?;
        Ok((view, document.timeline()?))
    }

    /// Each end is one of the file's versions or a git revision. Without them it is from the accepted text to the file.
    pub fn compare_file(
        &self,
        path: &Path,
        access: Access<'_>,
        ends: [Option<&str>; 2],
    ) -> Result<(Arc<FileView>, Traced), Error> {
        let (view, timeline) = self.read_history(path, access)?;
        // git may have what was taken out of the file before Mindle ever saw it.
        if let Access::Agent(agent) = access
            && ends.into_iter().flatten().any(|name| timeline.point(name).is_err())
            && !self.is_business_of(agent, &view.path)
        {
            return Err(Error::OnlyVersions { path: path.to_owned() });
        }
        let traced = mindle_review::compare_file(&view, timeline, ends)?;
        Ok((view, traced))
    }

    /// An agent gets them only for a folder that the person has opened.
    pub fn changes_in<'a>(
        &'a self,
        folder: &Path,
        access: Access<'a>,
        ends: &Ends,
        earlier: Option<Paging>,
    ) -> Result<FolderChanges<'a>, Error> {
        let folder = match self.reachable_path(folder, access) {
            Err(Error::NotOpen { path }) => return Err(Error::FolderNotOpen { path }),
            result => result?,
        };
        let read_history = move |path: &Path| self.read_history(path, access).map_err(|error| error.to_string());
        Ok(FolderChanges::of(&self.library, &folder, ends, earlier, Box::new(read_history))?)
    }

    /// The folder in whose changes a file's are shown: that of a change set, or else the most of its project that is open.
    pub fn folder_under_review(&self, file: &Path, access: Access<'_>) -> Option<PathBuf> {
        let real = self.reachable_path(file, access).ok()?;
        let of_set = self.open.lock().tabs.iter().find(|tab| tab.lists(&real)).map(|tab| tab.path());
        let top = mindle_git::root_of(&real);
        let within_project =
            real.ancestors().skip(1).take_while(|folder| top.is_some_and(|top| folder.starts_with(top)));
        let is_reachable = |folder: &PathBuf| self.reachable_path(folder, access).is_ok();
        of_set.filter(is_reachable).or_else(|| within_project.map(Path::to_owned).take_while(is_reachable).last())
    }

    fn load(&self, path: &Path, access: Access<'_>) -> Result<(DocumentHandle, Arc<FileView>), Error> {
        let document = self.document_at(&self.reachable_path(path, access)?)?;
        let view = access.admit(&document.view())?;
        // A file that a change set has deleted still has its notes.
        let unreadable = view
            .document_problem
            .as_ref()
            .filter(|_| !self.library.is_reviewed(&view.path) && !self.is_listed(&view.path));
        match unreadable.or(view.sidecar_problem.as_ref()) {
            Some(problem) => Err(mindle_library::Error::Unavailable(problem.clone()).into()),
            None => Ok((document, view)),
        }
    }

    /// A change set lists it, or would if one were open: it has notes, and has been deleted from a working tree.
    ///
    /// A note may ask for just that, and must still be there to clear.
    pub(crate) fn is_listed(&self, real: &Path) -> bool {
        let open = self.open.lock();
        let (is_listed, has_tab) = (open.lists(real), open.tab_at(real).is_some());
        drop(open);
        let is_gone = || real.symlink_metadata().is_err() && self.library.may_have_notes(real);
        is_listed
            || (!has_tab && is_gone() && mindle_git::root_of(real).is_some() && self.library.later_path(real).is_none())
    }

    /// At a real path. What a change set lists need have no text.
    pub(crate) fn document_at(&self, real: &Path) -> Result<DocumentHandle, Error> {
        Ok(if self.is_listed(real) { self.library.load_for_notes(real) } else { self.library.load(real) }?)
    }

    /// The folder and each file under it whose notes `is_wanted`, or why that cannot be read.
    pub fn read_noted(
        &self,
        folder: &Path,
        is_wanted: impl Fn(&Annotation) -> bool,
    ) -> Result<Vec<Result<Arc<FileView>, Error>>, Error> {
        let mut noted = self.library.notes_under(&self.real_path(folder)?)?;
        noted.retain(|(_, notes)| notes.problem.is_some() || notes.sidecar.annotations.iter().any(&is_wanted));
        Ok(noted.iter().map(|(path, _)| self.read(path, Access::Person)).collect())
    }

    /// Returns once every submitted request has ended and all that they left to store has been tried.
    ///
    /// A document that could not be stored says so in its view.
    pub fn flush(&self) {
        self.queues.wait_until_idle();
        self.library.flush();
        self.layout.flush();
    }

    /// To be called before the process ends. Notes that were just made get a moment to reach their hosts.
    pub fn finish(&self) {
        self.hosts.cancel_connecting();
        self.queues.wait_until_idle();
        let sets: Vec<_> = self.open.lock().sets().cloned().collect();
        for error in self.library.flush() {
            self.outbox.post(Notice::Failed(error.to_string()));
        }
        for set in sets {
            set.close();
        }
        self.paging.lock().take();
        self.save_sendings();
        self.layout.flush();
        self.crash_guard.clear();
        self.hosts.finish();
    }

    /// With symlinks resolved. If its project has been moved, what is stored of that follows first.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf, Error> {
        if let Ok(real) = path.ancestors().find(|above| above.exists()).unwrap_or(path).canonicalize() {
            let _lock = self.following_move.lock();
            mindle_review::follow_move(&self.library, &real)?;
        }
        Ok(self.library.real_path(path)?)
    }

    /// Opening a repository covers its worktrees.
    pub(crate) fn is_open_to_agents(&self, real: &Path) -> bool {
        let open = self.open.lock();
        let (is_open, folders) = (open.is_open_to_agents(real), open.all_folders());
        drop(open);
        is_open || is_in_a_worktree_of(real, &folders)
    }

    pub fn reachable_path(&self, path: &Path, access: Access<'_>) -> Result<PathBuf, Error> {
        let real = self.real_path(path).or_else(|error| {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
            let real = folder.zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| folder.join(name));
            if self.is_listed(&real) { Ok(real) } else { Err(error) }
        })?;
        if let Access::Agent(agent) = access {
            if !agent.may_see(&real) {
                return Err(Error::OutsideGrant { path: path.to_owned() });
            } else if !self.is_open_to_agents(&real) {
                return Err(Error::NotOpen { path: path.to_owned() });
            } else if self.is_withheld_from(agent, &real) {
                return Err(Error::Withheld { path: path.to_owned() });
            }
        }
        Ok(real)
    }

    pub(crate) fn edit_context(&self, actor: &Actor) -> EditContext {
        let connected = self.agents.presences().into_iter().filter_map(|agent| agent.tag);
        let color = if matches!(actor, Actor::Window(_)) { self.settings.get().color } else { None };
        EditContext { agent_tags: connected.chain(KNOWN_TAGS.map(str::to_owned)).collect(), color }
    }
}
