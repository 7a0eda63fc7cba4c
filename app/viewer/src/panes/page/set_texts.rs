//! The texts of all the files of a set, loaded or not. They are read on another thread, and kept only while in use.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;
use mindle_document::Changes;
use mindle_review::SetView;
use mindle_typeset::controls::wake;
use parking_lot::Mutex;

use crate::shared::Shared;
use crate::worker::Lane;

pub type Texts = Arc<BTreeMap<PathBuf, Arc<Changes>>>;

#[derive(Default)]
pub struct SetTexts {
    /// The thread that is reading them holds it too.
    latest: Arc<Mutex<Option<Texts>>>,
    is_asked_for: bool,
    is_used: bool,
}

impl SetTexts {
    /// `None` until they have been read once. Older ones serve while they are read again.
    pub fn get(&mut self, ctx: &Context, set: &SetView, shared: &Shared) -> Option<Texts> {
        self.is_used = true;
        if !self.is_asked_for && !self.is_being_read() {
            self.is_asked_for = true;
            let (ctx, session, tab, latest) = (ctx.clone(), shared.session.clone(), set.whole.id, self.latest.clone());
            shared.worker.run(Lane::Search, move || {
                let texts = session.set_in(tab).map(|set| set.read_all()).unwrap_or_default();
                *latest.lock() = Some(Arc::new(texts));
                drop(latest);
                wake(&ctx);
                None
            });
        }
        self.latest.lock().clone()
    }

    pub fn are_current(&self) -> bool {
        self.is_asked_for && !self.is_being_read()
    }

    fn is_being_read(&self) -> bool {
        Arc::strong_count(&self.latest) > 1
    }

    pub fn outdate(&mut self) {
        self.is_asked_for = false;
    }

    /// To be called once in each frame.
    pub fn let_go_if_unused(&mut self) {
        if !std::mem::take(&mut self.is_used) {
            *self = Self::default();
        }
    }
}

/// Each file is shown with the same texts in both.
pub fn are_same(old: &SetView, new: &SetView) -> bool {
    Arc::ptr_eq(&old.listing, &new.listing)
        && old.rows.iter().map(|row| (row.viewed, row.counts)).eq(new.rows.iter().map(|row| (row.viewed, row.counts)))
}
