//! The order of a set's files: the chapters of the agent's message, or else as they are best read, or by name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mindle_document::{BlockKind, Document};
use mindle_review::SetView;
use mindle_sidecar::Id;

use super::Page;
use crate::panes::overview::message::requests;
use crate::shared::Shared;

const NOT_MENTIONED: &str = "Not mentioned in the message";

#[derive(Default)]
pub struct Order {
    ranks: HashMap<PathBuf, usize>,
    chapters: HashMap<PathBuf, Arc<str>>,
    made_for: Occasion,
}

/// The order changes only with these, so that no file moves while it is being read.
#[derive(Clone, Copy, Default, PartialEq)]
struct Occasion {
    is_by_name: bool,
    request: Option<Id>,
    is_surveyed: bool,
}

impl Order {
    /// Files that it does not know come last.
    pub fn rank_of(&self, path: &Path) -> usize {
        self.ranks.get(path).copied().unwrap_or(usize::MAX)
    }

    /// `None` if there are no chapters.
    pub fn chapter_of(&self, path: &Path) -> Option<&str> {
        (!self.chapters.is_empty()).then(|| self.chapters.get(path).map_or(NOT_MENTIONED, |title| title))
    }

    fn of(set: &SetView, message: &str, made_for: Occasion) -> Self {
        let mut order = Self { made_for, ..Self::default() };
        if made_for.is_by_name {
            return order;
        }
        let is_in_set = |path: &PathBuf| set.rows.binary_search_by(|row| row.entry.path.cmp(path)).is_ok();
        let named = named_in(message, &set.folder, is_in_set);
        if named.iter().any(|(title, _)| title.is_some()) {
            for (title, path) in named {
                order.chapters.entry(path.clone()).or_insert_with(|| title.unwrap_or_else(|| "Mentioned first".into()));
                order.add(path);
            }
        }
        for path in set.overview.order.iter().flatten() {
            order.add(path.clone());
        }
        order
    }

    fn add(&mut self, path: PathBuf) {
        let rank = self.ranks.len();
        self.ranks.entry(path).or_insert(rank);
    }
}

/// Each file that a message names or links to, with the heading that it does so under. A file's first under one comes first.
fn named_in(message: &str, folder: &Path, is_in_set: impl Fn(&PathBuf) -> bool) -> Vec<(Option<Arc<str>>, PathBuf)> {
    let document = Document::from_message(message.to_owned());
    let (mut named, mut title) = (Vec::new(), None);
    for (index, block) in document.blocks().iter().enumerate() {
        if matches!(block.kind, BlockKind::Heading(_)) {
            title = Some(document.title_of(index).into());
        }
        let source = document.source_text(&document.source_of_blocks(&block.text));
        let words = source.split(|sign: char| sign.is_whitespace() || "[]()<>`*|,;:#".contains(sign));
        let paths = words
            .filter(|word| !word.is_empty())
            .map(|word| folder.join(word.trim_start_matches("./").trim_end_matches('.')));
        named.extend(paths.filter(&is_in_set).map(|path| (title.clone(), path)));
    }
    named.sort_by_key(|(title, _)| title.is_none());
    named
}

impl Page {
    /// To be called in each frame before the files are drawn.
    pub(super) fn follow_order(&mut self, shared: &Shared) {
        let Some(set) = self.files.set.clone() else { return };
        let (request, known) = (requests(&self.files, shared).last(), self.files.order.made_for);
        let made_for = Occasion {
            is_by_name: shared.settings().sorts_by_name,
            // The chapters stay once the request has been answered.
            request: request.map(|request| request.id).or(known.request),
            is_surveyed: if self.is_at_start { set.overview.order.is_some() } else { known.is_surveyed },
        };
        if made_for == known {
            return;
        }
        let (top, order) = (self.top_path(), Order::of(&set, request.map_or("", |request| &request.message), made_for));
        self.files.set_order(order);
        self.ticks = None;
        self.scroll.slots.clear();
        if self.is_at_start {
            self.cursor = Default::default();
        } else if self.scroll.top != super::walk::OVERVIEW {
            self.scroll.top.0 = self.files.index_of(&top).unwrap_or(0);
        }
    }
}
