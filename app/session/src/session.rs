//! The way in: opens files, runs commands, and publishes what comes of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use mindle_notes::{Actor, Agent, EditContext};
use mindle_storage::DataFolder;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use crate::command::{Command, Outcome};
use crate::draft::Draft;
use crate::error::Error;
use crate::events::{Activity, KNOWN_TAGS};
use crate::file::{TrackedFile, read_error};
use crate::folder::first_document;
use crate::settings::Settings;
use crate::state::State;
use crate::view::{FileView, Serving, Snapshot};
use crate::watch::Watcher;

/// Who is asking. Agents reach only open files and those under an opened folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Person,
    Agent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Opener {
    Person,
    /// It never takes the tab that the person is typing in.
    Agent,
}

type SharedFile = Arc<Mutex<TrackedFile>>;

/// Locks are taken in this order: one file, `files`, `state`.
pub struct Session {
    pub(crate) data: DataFolder,
    pub copies: mindle_sources::Copies,
    pub(crate) hosts: mindle_sources::Hosts,
    settings: watch::Sender<Settings>,
    pub(crate) review_writer: Mutex<()>,
    files: Mutex<HashMap<u64, SharedFile>>,
    state: Mutex<State>,
    changes: watch::Sender<()>,
    window: OnceLock<Box<dyn Fn() + Send + Sync>>,
    watcher: OnceLock<Watcher>,
    is_in_a_hurry: AtomicBool,
}

impl Session {
    pub fn new(data_folder: PathBuf) -> Arc<Self> {
        let (files, changes, window, watcher) = Default::default();
        let data = DataFolder::new(data_folder);
        Arc::new_cyclic(|session: &std::sync::Weak<Self>| Self {
            copies: mindle_sources::Copies::new(data.clone()),
            hosts: mindle_sources::Hosts::new(data.clone(), {
                let session = session.clone();
                move || {
                    if let Some(session) = session.upgrade() {
                        session.announce();
                    }
                }
            }),
            settings: watch::Sender::new(Settings::load(&data)),
            review_writer: Mutex::default(),
            state: Mutex::new(State::new(data.read_cache(crate::review::FILE).unwrap_or_default())),
            data,
            files,
            changes,
            window,
            watcher,
            is_in_a_hurry: AtomicBool::new(false),
        })
    }

    /// Leaves the data folder's copies of documents until `work` is done, so that a launch does not wait for them.
    pub fn in_a_hurry<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_in_a_hurry.store(true, Ordering::Release);
        let done = work();
        self.is_in_a_hurry.store(false, Ordering::Release);
        let files: Vec<_> = self.files.lock().values().cloned().collect();
        files.iter().for_each(|file| file.lock().remember());
        done
    }

    /// From now on, changes on disk are noticed without being asked for.
    pub fn watch_files(self: &Arc<Self>) {
        self.watcher.get_or_init(|| Watcher::start(Arc::downgrade(self))).rewatch();
    }

    /// `redraw` is called, from any thread, whenever there is a new snapshot.
    pub fn attach_window(&self, redraw: impl Fn() + Send + Sync + 'static) {
        let _ = self.window.set(Box::new(redraw));
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { links_to_hosts: self.hosts.states(), ..self.state().snapshot() }
    }

    pub fn settings(&self) -> Settings {
        self.settings.borrow().clone()
    }

    pub fn watch_settings(&self) -> watch::Receiver<Settings> {
        self.settings.subscribe()
    }

    pub fn set_serving(&self, change: impl FnOnce(&mut Serving)) {
        self.change_state(|state| change(&mut state.serving));
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<(), Error> {
        self.settings.send_replace(settings.clone());
        settings.save(&self.data)
    }

    /// Opens a file in a tab, or brings its tab forward.
    pub fn open(&self, path: &Path, opener: Opener) -> Result<Arc<FileView>, Error> {
        let file = self.track(self.real_path(path)?)?;
        let view = self.refreshed(&mut file.lock());
        if let Some(problem) = view.document_problem.clone() {
            return Err(Error::Unavailable(problem));
        }
        let is_link = path.is_symlink();
        self.change_state(|state| {
            state.add_tab(view.serial, opener == Opener::Person || !state.is_typing);
            if is_link {
                state.links.insert(view.serial, path.to_owned());
            }
        });
        self.rewatch();
        Ok(view)
    }

    /// Opens a file, or a folder with the first Markdown file in it.
    pub fn open_path(&self, path: &Path) -> Result<Option<Arc<FileView>>, Error> {
        if !path.is_dir() {
            return self.open(path, Opener::Person).map(Some);
        }
        let folder = self.real_path(path)?;
        let first = first_document(&folder).map_err(|cause| read_error(path, cause))?;
        self.change_state(|state| state.folders.push(folder));
        first.map(|path| self.open(&path, Opener::Person)).transpose()
    }

    pub fn activate(&self, serial: u64) {
        let mut state = self.state();
        state.active = Some(serial).filter(|tab| state.tabs.contains(tab)).or(state.active);
    }

    pub fn close_tab(&self, serial: u64) {
        self.change_state(|state| state.remove_tab(serial));
    }

    /// Stops following a file, unless it has a tab. Whoever awaits a verdict on it hears that it was dismissed.
    pub fn release(&self, serial: u64) -> Result<(), Error> {
        let closed = Some(self.state())
            .filter(|state| !state.tabs.contains(&serial))
            .and_then(|it| it.views.get(&serial).cloned());
        if let Some(view) = &closed {
            self.hosts.release(&view.path);
        }
        let dismissed = closed.map_or(Ok(()), |view| self.dismiss_reviews(&view.path));
        let (mut files, mut state) = (self.files.lock(), self.state());
        if !state.tabs.contains(&serial) {
            files.remove(&serial);
            state.views.remove(&serial);
            state.links.remove(&serial);
            self.rewatch();
        }
        dismissed
    }

    pub fn raise_window(&self) {
        self.change_state(|state| state.raises += 1);
    }

    pub fn set_typing(&self, is_typing: bool) {
        self.state().is_typing = is_typing;
    }

    /// A file and its notes as they are on disk now.
    pub fn read(&self, path: &Path, access: Access) -> Result<Arc<FileView>, Error> {
        let path = self.reachable_path(path, access)?;
        let view = if access == Access::Person && self.tracked(&path).is_none() {
            // Only looking at a closed file's notes wakes nobody.
            let mut file = TrackedFile::load(path, &self.data)?;
            file.remember();
            Arc::new(file.view())
        } else {
            self.refreshed(&mut self.track(path)?.lock())
        };
        match view.document_problem.as_ref().or(view.sidecar_problem.as_ref()) {
            Some(problem) => Err(Error::Unavailable(problem.clone())),
            None if access == Access::Agent => Ok(view.for_agents().clone()),
            None => Ok(view),
        }
    }

    /// Returns once the change is on disk.
    pub fn run(&self, command: &Command) -> Result<Outcome, Error> {
        let access = if matches!(command.actor, Actor::Agent { .. }) { Access::Agent } else { Access::Person };
        let file = self.track(self.reachable_path(&command.path, access)?)?;
        let connected = self.state().listeners.presences().into_iter().filter_map(|agent| agent.tag);
        let agent_tags = connected.chain(KNOWN_TAGS.map(str::to_owned)).collect();
        let color = self.settings().color.filter(|_| matches!(command.actor, Actor::Window(_)));

        let file = &mut file.lock();
        file.sync();
        let note = file.run(&command.actor, &command.action, &EditContext { agent_tags, color });
        let view = self.publish(file);
        Ok(Outcome { view: if access == Access::Agent { view.for_agents().clone() } else { view }, note: note? })
    }

    pub fn save_drafts(&self, serial: u64, drafts: &[Draft]) -> Result<(), Error> {
        self.file(serial).map_or(Ok(()), |file| file.lock().save_drafts(drafts))
    }

    pub fn greet(&self, connection: u64, agent: &Agent) {
        let is_news = self.state().listeners.greet(connection, agent);
        if is_news {
            self.announce();
        }
    }

    pub fn disconnect(&self, connection: u64) {
        let is_news = self.state().listeners.disconnect(connection);
        if is_news {
            self.announce();
        }
    }

    /// Drops the agents of a connection for whose instance and activity `is_gone` holds.
    pub fn forget_agents(&self, connection: u64, is_gone: impl Fn(&str, Activity) -> bool) {
        let is_news = self.state().listeners.forget(connection, is_gone);
        if is_news {
            self.announce();
        }
    }

    pub fn sync_all(&self) {
        let serials: Vec<_> = self.files.lock().keys().copied().collect();
        serials.into_iter().for_each(|serial| self.sync(serial));
    }

    /// Catches up with one file, following it if it has been renamed or its symlink now leads elsewhere.
    pub(crate) fn sync(&self, serial: u64) {
        let Some(file) = self.file(serial) else { return };
        let (path, renamed_to) = {
            let file = &mut file.lock();
            (self.refreshed(file).path.clone(), file.renamed_to())
        };
        let link = self.state().links.get(&serial).cloned();
        if let Some(target) = link.as_ref().and_then(|link| link.canonicalize().ok()).filter(|target| *target != path) {
            self.hand_over(serial, target, link);
        } else if let Some(new_path) = renamed_to {
            let is_open_already = self.tracked(&new_path).is_some();
            // If the sidecar cannot be moved the tab stays, saying that its file is missing.
            let moved = file.lock().move_to(new_path.clone(), &self.data);
            if moved.is_ok() && is_open_already {
                self.hand_over(serial, new_path, None);
            } else {
                self.publish(&mut file.lock());
            }
        }
    }

    fn hand_over(&self, serial: u64, path: PathBuf, link: Option<PathBuf>) {
        let Ok(successor) = self.track(path) else { return };
        let successor = self.refreshed(&mut successor.lock()).serial;
        self.change_state(|state| {
            state.hand_over_tab(serial, successor);
            state.links.extend(link.map(|link| (successor, link)));
        });
        self.close_tab(serial);
        let _ = self.release(serial);
    }

    fn real_path(&self, path: &Path) -> Result<PathBuf, Error> {
        if path.is_relative() {
            return Err(Error::Relative { path: path.to_owned() });
        }
        // An open file that has gone missing is still known by its last path.
        path.canonicalize()
            .or_else(|cause| self.tracked(path).map(|_| path.to_owned()).ok_or_else(|| read_error(path, cause)))
    }

    fn reachable_path(&self, path: &Path, access: Access) -> Result<PathBuf, Error> {
        let real = self.real_path(path)?;
        if access == Access::Agent && !self.state().is_open_to_agents(&real) {
            return Err(Error::NotOpen { path: path.to_owned() });
        }
        Ok(real)
    }

    fn file(&self, serial: u64) -> Option<SharedFile> {
        self.files.lock().get(&serial).cloned()
    }

    pub(crate) fn with_file(&self, serial: u64, work: impl FnOnce(&mut TrackedFile)) {
        if let Some(file) = self.file(serial) {
            let file = &mut file.lock();
            work(file);
            self.publish(file);
        }
    }

    fn tracked(&self, path: &Path) -> Option<SharedFile> {
        let serial = self.state().serial_of(path)?;
        self.file(serial)
    }

    fn track(&self, path: PathBuf) -> Result<SharedFile, Error> {
        if let Some(file) = self.tracked(&path) {
            return Ok(file);
        }
        let file = TrackedFile::load(path, &self.data)?;
        let view = Arc::new(file.view());
        let (mut files, mut state) = (self.files.lock(), self.state());
        // Another thread may have loaded the same file meanwhile.
        let serial = state.serial_of(&view.path).filter(|serial| files.contains_key(serial)).unwrap_or(view.serial);
        state.views.entry(serial).or_insert(view);
        self.rewatch();
        Ok(files.entry(serial).or_insert_with(|| Arc::new(Mutex::new(file))).clone())
    }

    fn refreshed(&self, file: &mut TrackedFile) -> Arc<FileView> {
        file.sync();
        self.publish(file)
    }

    fn publish(&self, file: &mut TrackedFile) -> Arc<FileView> {
        let Some(happenings) = file.take_news() else {
            let known = self.state().views.get(&file.serial()).cloned();
            return known.unwrap_or_else(|| Arc::new(file.view()));
        };
        let view = Arc::new(file.view());
        if self.window.get().is_some() {
            // Makes the diffs here, so that the window's thread does not have to.
            view.edit.as_ref().map(|edit| edit.carry(0));
            view.changes.as_ref().map(|changes| changes.hunks());
        }
        self.change_state(|state| {
            if let Some(known) = state.views.get_mut(&view.serial) {
                let old = std::mem::replace(known, view.clone());
                state.reviews.iter_mut().filter(|it| it.path == old.path).for_each(|it| it.path.clone_from(&view.path));
            }
            happenings.iter().for_each(|happening| drop(Arc::make_mut(&mut state.receipts).remove(&happening.note)));
            state.log.append(view.serial, happenings);
        });
        self.hosts.nudge(&view.path, &view.sidecar);
        if !self.is_in_a_hurry.load(Ordering::Acquire) {
            file.remember();
        }
        view
    }

    fn rewatch(&self) {
        self.watcher.get().inspect(|watcher| watcher.rewatch());
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub(crate) fn change_state<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.announce();
        result
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    fn announce(&self) {
        self.changes.send_replace(());
        self.window.get().inspect(|redraw| redraw());
    }
}
