//! The start of a long text, or the pages of a long PDF, for the window to show while the rest is being read.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use mindle_library::Text;
use parking_lot::{Condvar, Mutex};

use crate::layout::LayoutSaver;
use crate::notice::Outbox;

/// Reading a PDF takes every core, so it lets the first page be drawn. A hidden window never draws one.
const TIME_TO_DRAW: Duration = Duration::from_millis(600);

pub struct Glimpse {
    pub path: PathBuf,
    pub text: Text,
    is_drawn: Mutex<bool>,
    drawing: Condvar,
}

impl Glimpse {
    pub fn set_drawn(&self) {
        *self.is_drawn.lock() = true;
        self.drawing.notify_all();
    }
}

pub struct Glimpses {
    outbox: Arc<Outbox>,
    all: Mutex<Vec<Arc<Glimpse>>>,
    on_offer: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

/// The snapshot has the glimpse until this is dropped.
pub struct Offer<'a>(&'a Glimpses, PathBuf);

impl Glimpses {
    pub(crate) fn new(outbox: Arc<Outbox>) -> Self {
        Self { outbox, all: Mutex::default(), on_offer: OnceLock::new() }
    }

    /// None is made before this has been called, since only a window has a use for them.
    pub fn listen(&self, on_offer: impl Fn() + Send + Sync + 'static) {
        self.on_offer.get_or_init(|| Box::new(on_offer));
    }

    pub(crate) fn all(&self) -> Vec<Arc<Glimpse>> {
        self.all.lock().clone()
    }

    /// `None` if the file is short, or has one already. `layout` tells whether the person will be at a text's start.
    pub(crate) fn offer(&self, path: &Path, layout: &LayoutSaver) -> Option<Offer<'_>> {
        let on_offer = self.on_offer.get().filter(|_| self.all().iter().all(|known| known.path != path))?;
        let has_place = layout
            .saved()
            .iter()
            .flat_map(|saved| &saved.visits)
            .any(|visit| visit.path == path && visit.bookmark.is_some());
        let text = Text::pages_of(path).or_else(|| if has_place { None } else { Text::start_of(path) })?;
        let glimpse = Glimpse { path: path.to_owned(), text, is_drawn: Mutex::new(false), drawing: Condvar::new() };
        self.all.lock().push(glimpse.into());
        on_offer();
        self.outbox.announce();
        Some(Offer(self, path.to_owned()))
    }

    pub(crate) fn wait_until_drawn(&self, path: &Path) {
        let deadline = Instant::now() + TIME_TO_DRAW;
        for glimpse in self.all().iter().filter(|glimpse| glimpse.path == path && glimpse.text.pdf.is_some()) {
            glimpse.drawing.wait_while_until(&mut glimpse.is_drawn.lock(), |is_drawn| !*is_drawn, deadline);
        }
    }
}

impl Drop for Offer<'_> {
    fn drop(&mut self) {
        self.0.all.lock().retain(|glimpse| glimpse.path != self.1);
        self.0.outbox.announce();
    }
}
