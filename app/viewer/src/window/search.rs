//! One search of the open folders, on other threads. Its results grow as they come.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use egui::Context;
use mindle_finder::{Files, Hit, NameMatch, Phrase};
use mindle_session::FoundNote;
use mindle_typeset::controls::wake;
use parking_lot::{Mutex, MutexGuard};

use crate::shared::Shared;

pub const MAX_HITS: usize = 20_000;
const MAX_NAMES: usize = 30;
/// Fewer letters would be in every file.
const MIN_PHRASE_BYTES: usize = 3;

/// The files of the open folders and tabs, listed once, while the first letters are typed.
#[derive(Clone)]
pub struct Scope(Arc<OnceLock<Files>>);

#[derive(Default)]
pub struct Results {
    /// `None` until the files are listed.
    pub names: Option<Vec<NameMatch>>,
    pub notes: Vec<FoundNote>,
    /// Each file's are together, and once it is done the files are in order.
    pub hits: Vec<Hit>,
    pub is_done: bool,
    /// There are more files or more hits than are looked at.
    pub is_cut: bool,
}

pub struct Search {
    pub query: String,
    results: Arc<Mutex<Results>>,
    is_unwanted: Arc<AtomicBool>,
}

impl Scope {
    pub fn of(shared: &Shared) -> Self {
        let mut folders = shared.snapshot.folders.clone();
        folders.extend(shared.snapshot.sets().map(|set| set.folder.clone()));
        folders.sort();
        folders.dedup();
        let tabs = shared.snapshot.tabs.iter().map(|view| view.path.clone());
        let loose: Vec<PathBuf> = tabs.filter(|path| !folders.iter().any(|folder| path.starts_with(folder))).collect();
        let scope = Self(Arc::default());
        let listed = scope.0.clone();
        std::thread::spawn(move || {
            listed.get_or_init(|| {
                let mut files = Files::under(&folders);
                for path in &loose {
                    files.add(path);
                }
                files
            });
        });
        scope
    }
    /// It waits until they are listed.
    pub fn files(&self) -> &Files {
        self.0.wait()
    }
}

impl Search {
    pub fn start(ctx: &Context, query: &str, scope: &Scope, shared: &Shared) -> Self {
        let search = Self { query: query.to_owned(), results: Arc::default(), is_unwanted: Arc::default() };
        let query = query.to_owned();
        let results = search.results.clone();
        let is_unwanted = search.is_unwanted.clone();
        let ctx = ctx.clone();
        let scope = scope.clone();
        let session = shared.session.clone();
        std::thread::spawn(move || {
            let publish = |change: &mut dyn FnMut(&mut Results)| {
                change(&mut results.lock());
                wake(&ctx);
            };
            let files = scope.files();
            let mut names = Some(files.named(&query, MAX_NAMES));
            publish(&mut |results| results.names = names.take());
            if let Some(phrase) = Phrase::new(&query).filter(|_| query.len() >= MIN_PHRASE_BYTES) {
                std::thread::scope(|threads| {
                    threads.spawn(|| {
                        let mut notes = session.inbox.notes_with(&query);
                        publish(&mut |results| results.notes = std::mem::take(&mut notes));
                    });
                    phrase.search(files, &is_unwanted, |mut hits| {
                        publish(&mut |results| {
                            results.hits.append(&mut hits);
                            is_unwanted.fetch_or(results.hits.len() > MAX_HITS, Ordering::Relaxed);
                        });
                    });
                });
            }
            publish(&mut |results| {
                results.hits.sort_by(|one, other| one.name.cmp(&other.name));
                results.is_cut = files.is_cut || results.hits.len() > MAX_HITS;
                results.is_done = true;
            });
        });
        search
    }

    pub fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock()
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.is_unwanted.store(true, Ordering::Relaxed);
    }
}
