//! Git replaces a sidecar by removing it and then writing it. What an agent had before that gap is not news after it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mindle_sidecar::Sidecar;

use crate::hub::Receipts;

/// Notes that were away for longer, as on another branch, may have been given up on, and are told again.
pub const LONGEST_GAP: Duration = Duration::from_secs(3);

/// For each document whose notes have just all gone: when, and what they were.
#[derive(Default)]
pub struct Gaps(HashMap<PathBuf, (Instant, Arc<Sidecar>)>);

impl Gaps {
    /// The notes that `new` is to be compared with, when another program has put them in the place of `known`.
    pub fn bridge(
        &mut self,
        path: &Path,
        known: Arc<Sidecar>,
        new: &Sidecar,
        receipts: &Receipts,
        now: Instant,
    ) -> Arc<Sidecar> {
        self.0.retain(|_, (began, _)| now < *began + LONGEST_GAP);
        if new.annotations.is_empty() {
            if !known.annotations.is_empty() {
                self.0.insert(path.to_owned(), (now, known.clone()));
            }
            return known;
        }
        let Some((_, before)) = self.0.remove(path).filter(|_| known.annotations.is_empty()) else { return known };
        let mut heard_of = Arc::unwrap_or_clone(before);
        heard_of.annotations.retain(|note| receipts.contains_key(&note.id));
        Arc::new(heard_of)
    }
}
