//! Telling the person, through the system, that something waits on them while Mindle is not in front.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use mindle_session::{Inbox, Item, ItemKind};
use mindle_sidecar::{Id, Timestamp};

use crate::shared::Shared;
use crate::worker::{Report, Worker};

/// A burst is over after this long with nothing new, or at the latest after ten times that.
const QUIET: Duration = Duration::from_millis(1500);

pub struct Notifier {
    inbox: Arc<Inbox>,
    /// The notes, replies and requests that have been told of, or seen in the window.
    known: HashSet<Id>,
    /// What is older was there before, and has only been read from the disk since.
    started: Timestamp,
    /// Its thread starts with the first item.
    bursts: Option<Sender<Signal>>,
}

enum Signal {
    /// With the name of what it is in.
    New(Box<Item>, String),
    /// The person is back, and needs no telling.
    Forget,
}

impl Notifier {
    pub fn new(inbox: &Arc<Inbox>) -> Self {
        let known = inbox.items.iter().filter_map(key_of).collect();
        Self { inbox: inbox.clone(), known, started: Timestamp::now(), bursts: None }
    }

    pub fn catch_up(&mut self, shared: &Shared, is_in_front: bool) {
        if is_in_front && let Some(bursts) = self.bursts.take() {
            bursts.send(Signal::Forget).ok();
        }
        let inbox = &shared.snapshot.inbox;
        if Arc::ptr_eq(&self.inbox, inbox) {
            return;
        }
        self.inbox = inbox.clone();
        for item in &inbox.items[..inbox.count_on_person()] {
            let Some(key) = key_of(item) else { continue };
            let is_new = self.known.insert(key) && item.at >= self.started && !item.is_cleared;
            if is_new && !is_in_front && shared.settings().notifies {
                let bursts = self.bursts.get_or_insert_with(|| start(shared.worker.clone()));
                bursts.send(Signal::New(item.clone().into(), shared.place_of(item))).ok();
            }
        }
    }
}

/// A changed file has none, since an agent at work saves all the time.
fn key_of(item: &Item) -> Option<Id> {
    item.message.or(item.id)
}

fn start(worker: Worker) -> Sender<Signal> {
    let (sender, signals) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(mut items) = next_burst(&signals) {
            items.sort_by_key(|(item, _)| item.kind != ItemKind::Review);
            let (title, text) = describe(&items);
            let worker = worker.clone();
            let (first, _) = items.swap_remove(0);
            std::thread::spawn(move || {
                if crate::desktop::is_notification_clicked(&title, &text) {
                    worker.report(Report::ShowItem(first));
                }
            });
        }
    });
    sender
}

fn next_burst(signals: &Receiver<Signal>) -> Option<Vec<(Box<Item>, String)>> {
    let Signal::New(first, place) = signals.recv().ok()? else { return None };
    let mut items = vec![(first, place)];
    let deadline = Instant::now() + 10 * QUIET;
    while let Ok(signal) = signals.recv_timeout(QUIET.min(deadline.saturating_duration_since(Instant::now()))) {
        let Signal::New(item, place) = signal else { return None };
        items.push((item, place));
    }
    Some(items)
}

fn describe(items: &[(Box<Item>, String)]) -> (String, String) {
    let (item @ Item { kind, by, .. }, place) = (&*items[0].0, &items[0].1);
    let deed = match kind {
        ItemKind::Review => "waits for your review of",
        ItemKind::Question => "asks about",
        ItemKind::Suggestion => "suggests a change to",
        _ => "has replied in",
    };
    let first = format!("{by} {deed} {place}");
    match items.len() {
        1 => (first, item.words()),
        count => (format!("{count} things wait on you"), format!("{first}, and more.")),
    }
}
