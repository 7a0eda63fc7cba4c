//! Find as you type, in all the files and both their sides. The current match is simply the selection.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use egui::Context;
use mindle_document::{Form, Pair, Side};
use mindle_library::Grain;
use mindle_typeset::controls::wake;

use super::set_texts::Texts;
use super::{Aim, Page};
use crate::panes::file::{Folding, matches};
use crate::shared::Shared;
use crate::worker::Lane;

/// A longer selection is a passage, not something to look for.
const MAX_SEED_BYTES: usize = 80;

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    pub(super) query: String,
    pub(super) wants_keyboard: bool,
    /// Where the reader was when the search began.
    start: (PathBuf, usize),
    /// For the files of a set that are not on the page.
    counts: Option<Counts>,
    /// The next match is in another file than this one, forwards or not, once they have been counted.
    seeking: Option<(PathBuf, bool)>,
    /// The match was reached by typing, and not by a step.
    is_typed: bool,
    /// The file of such a match, as it was before that was shown.
    passed: Option<(PathBuf, Folding)>,
}

struct Counts {
    query: String,
    by_path: Arc<OnceLock<HashMap<PathBuf, usize>>>,
}

impl Find {
    pub(super) fn forget_counts(&mut self) {
        self.counts = None;
    }

    fn counted(&self) -> Option<&HashMap<PathBuf, usize>> {
        self.counts.as_ref().filter(|counts| counts.query == self.query)?.by_path.get()
    }
}

impl Page {
    pub fn open_find(&mut self) {
        let Some(index) = self.current_file() else { return };
        let file = &self.files.all[index];
        self.find.start = (file.path().to_owned(), self.shown_top(index));
        if let Some(text) = file.shown_text().filter(|text| text.current_match().is_none())
            && let Some((side, range)) =
                text.selection.get(&text.body).filter(|(_, range)| range.len() <= MAX_SEED_BYTES)
        {
            text.body.document(side).reading()[range].clone_into(&mut self.find.query);
        }
        self.find.passed = None;
        self.find.is_open = true;
        self.find.wants_keyboard = true;
    }

    /// To the first match from where the search began.
    pub(super) fn search_anew(&mut self) {
        self.search_loaded();
        self.clear_selection();
        self.find.is_typed = true;
        let (path, offset) = &self.find.start;
        let Some(index) = self.files.near(path) else { return };
        let ahead = self.files.all[index]
            .text
            .as_ref()
            .map_or(0, |text| text.matches().partition_point(|found| found.at < *offset));
        self.go_to_match(index, Some(ahead), true);
    }

    /// To be called before a match in that file is shown. What was unfolded for a half-typed word is folded again.
    pub(super) fn leave_typed_match(&mut self, ctx: &Context, index: usize) {
        if let Some((path, folding)) = self.find.passed.take().filter(|_| self.find.is_typed)
            && let Some(passed) = self.files.index_of(&path)
        {
            self.files.all[passed].fold_as(folding);
            self.files.all[passed].prepare(ctx, &self.style);
        }
        let file = &self.files.all[index];
        self.find.passed = self.find.is_typed.then(|| (file.path().to_owned(), file.folding()));
    }

    pub fn step_to_match(&mut self, is_forward: bool) {
        self.find.is_typed = false;
        self.search_loaded();
        let Some(index) = self.current_file() else { return };
        if self.find.query.is_empty() || (self.is_counted() && self.match_counts().all(|count| count == 0)) {
            return self.open_find();
        }
        let next = self.files.all[index].text.as_ref().map_or(is_forward.then_some(0), |text| {
            let (side, range) = text.selection.whole();
            let from = if range.is_empty() || side == Side::Before { self.shown_top(index) } else { range.start };
            let ahead = text.matches().partition_point(|found| found.at < from);
            match text.current_match() {
                current if is_forward => Some(current.map_or(ahead, |current| current + 1)),
                current => current.unwrap_or(ahead).checked_sub(1),
            }
        });
        self.go_to_match(index, next, is_forward);
    }

    /// If the file has no such match, to the nearest in the others.
    fn go_to_match(&mut self, index: usize, number: Option<usize>, is_forward: bool) {
        self.find.seeking = None;
        match number.filter(|&number| self.match_counts().nth(index).is_some_and(|count| number < count)) {
            Some(number) => self.go_to(index, Aim::Match(number)),
            None if self.find.query.is_empty() => {}
            None => self.find.seeking = Some((self.files.all[index].path().to_owned(), is_forward)),
        }
    }

    /// To be called in each frame before the page is arranged.
    pub(super) fn follow_search(&mut self, ctx: &Context, shared: &Shared) {
        if !self.find.is_open && self.find.seeking.is_none() {
            return;
        }
        self.search_loaded();
        if let Some(set) = &self.files.set
            && let Some(texts) = self.set_texts.get(ctx, set, shared).filter(|_| self.set_texts.are_current())
            && self.find.counts.as_ref().is_none_or(|counts| counts.query != self.find.query)
        {
            self.find.counts = Some(count(ctx, texts, &self.find.query, shared));
        }
        let is_counted = self.is_counted();
        let Some((path, is_forward)) = self.find.seeking.take_if(|_| is_counted) else { return };
        let Some(own) = self.files.near(&path) else { return };
        let counts: Vec<_> = self.match_counts().collect();
        if let Some(index) = self.other_files(own, is_forward).chain([own]).find(|&index| counts[index] > 0) {
            self.go_to(index, Aim::Match(if is_forward { 0 } else { usize::MAX }));
        }
    }

    fn search_loaded(&mut self) {
        for text in self.files.all.iter_mut().filter_map(|file| file.text.as_mut()) {
            text.search(&self.find.query);
        }
    }

    /// Every file has been searched.
    pub(super) fn is_counted(&self) -> bool {
        self.files.is_alone() || self.find.counted().is_some()
    }

    /// One for each file.
    pub fn match_counts(&self) -> impl Iterator<Item = usize> {
        let counted = self.find.counted();
        self.files.all.iter().map(move |file| match &file.text {
            Some(text) => text.matches().len(),
            None => counted.and_then(|counted| counted.get(file.path())).copied().unwrap_or(0),
        })
    }

    /// As [`Page::top_offset`], in the text as it is shown.
    fn shown_top(&self, index: usize) -> usize {
        let top = self.top_offset(index);
        self.files.all[index].body().map_or(0, |body| body.as_shown(body.shape.side, top..top).start)
    }
}

fn count(ctx: &Context, texts: Texts, query: &str, shared: &Shared) -> Counts {
    let counts = Counts { query: query.to_owned(), by_path: Arc::default() };
    let (ctx, query, by_path) = (ctx.clone(), query.to_owned(), Arc::downgrade(&counts.by_path));
    let of_code = if shared.settings().folds_white_space { Grain::LinesIgnoringSpace } else { Grain::Lines };
    shared.worker.run(Lane::Search, move || {
        let mut found = HashMap::new();
        // The next letter that is typed makes it needless.
        for (path, changes) in texts.iter().take_while(|_| by_path.strong_count() > 0) {
            let grain = if *changes.after.form() == Form::Markdown { Grain::Words } else { of_code };
            found.insert(
                path.clone(),
                matches::find(&query, Pair::new(&changes.before, &changes.after), Some(changes), grain).len(),
            );
        }
        by_path.upgrade()?.get_or_init(|| found);
        wake(&ctx);
        None
    });
    counts
}
