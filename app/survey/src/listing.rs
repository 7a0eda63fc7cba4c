//! A file's changes as agents and scripts get them: code too word by word, so that an edit is as small as it can be read.

use mindle_document::{Difference, Pair, Side, readable_differences};

use crate::authorship::Author;
use crate::pieces::paired_lines;
use crate::text::ChangedText;
use crate::told::{Change, Kind, Standing, Tie, Told};

pub struct Listed<'a> {
    pub change: &'a Change,
    /// Of the file's own two texts.
    pub source: Difference,
    pub sides: Pair<&'a str>,
    pub author: Author,
    is_apart: bool,
}

impl Told {
    pub fn list<'a>(&'a self, text: &'a ChangedText) -> impl Iterator<Item = Listed<'a>> {
        self.changes.iter().flat_map(move |change| self.list_of(change, text))
    }

    pub fn list_of<'a>(&'a self, change: &'a Change, text: &'a ChangedText) -> impl Iterator<Item = Listed<'a>> {
        let listed = move |(source, is_apart): (Difference, bool)| Listed {
            sides: match &change.kind {
                Kind::Edit | Kind::MovedHunk => text.sides(&source),
                Kind::Left(moved) => Pair::new(&*moved.texts.before, ""),
                Kind::Arrived(moved) => moved.texts.as_ref().map(String::as_str),
                Kind::InMove(moved, edit) => Pair::new(moved.sides_of(*edit)[0], moved.sides_of(*edit)[1]),
            },
            author: self
                .authorship
                .as_ref()
                .map(|all| all.of_parts(text, std::slice::from_ref(&source)))
                .unwrap_or_default(),
            is_apart,
            change,
            source,
        };
        let by_author = move |part: Difference| {
            let is_apart = change.apart.contains(&part);
            let authorship = self.authorship.as_ref().filter(|_| matches!(change.kind, Kind::Edit));
            let parts = authorship.map_or_else(|| vec![part.clone()], |authorship| authorship.cut(text, part.clone()));
            parts.into_iter().map(move |part| (part, is_apart))
        };
        self.parts_of(change, text).into_iter().flat_map(by_author).map(listed)
    }

    pub(crate) fn parts_of(&self, change: &Change, text: &ChangedText) -> Vec<Difference> {
        let whole = &change.source;
        let Some(lines) = self.lines.as_ref().filter(|_| matches!(change.kind, Kind::Edit)) else {
            return vec![whole.clone()];
        };
        if whole.before.is_empty() {
            let mut parts = Vec::new();
            let mut last = whole.start();
            for next in change.apart.iter().chain([&whole.end()]) {
                parts.extend([last.until(next), next.clone()].into_iter().filter(|part| !part.after.is_empty()));
                last = next.clone();
            }
            return parts;
        }
        let run = &lines.runs[change.index];
        let sides = text.sides(whole);
        // Lines that are only wrapped anew have no partners.
        let is_rewrapped = run.before.len() != run.after.len()
            && crate::tokens::words(sides.before).eq(crate::tokens::words(sides.after));
        let stretches = if is_rewrapped { vec![run.clone()] } else { paired_lines(text, run, false) };
        let words_of = |source: Difference| {
            let sides = text.sides(&source);
            readable_differences(sides.before, sides.after).into_iter().map(move |part| part.shifted(&source))
        };
        stretches.iter().map(|stretch| lines.bytes_of(stretch)).flat_map(words_of).collect()
    }
}

impl Listed<'_> {
    pub fn kind(&self) -> &'static str {
        match self.sides.map(str::is_empty) {
            _ if self.change.is_move() => "moved",
            Pair { before: true, .. } => "inserted",
            Pair { after: true, .. } => "deleted",
            _ => "replaced",
        }
    }

    /// Without the white space around them, unless nothing else differs.
    pub fn words(&self) -> Pair<&str> {
        let is_spacing =
            !self.change.is_move() && self.sides.before.split_whitespace().eq(self.sides.after.split_whitespace());
        if is_spacing { self.sides } else { self.sides.map(str::trim) }
    }

    /// The first and the last line, from 1, that it is on in one of the file's texts, without the blank ones around it.
    pub fn lines(&self, text: &ChangedText, side: Side) -> [usize; 2] {
        let own = text.sides(&self.source)[side];
        let start =
            self.source[side].start + if own.trim().is_empty() { 0 } else { own.len() - own.trim_start().len() };
        let lines = text.lines_of(side, &(start..start + own.trim().len()));
        [lines.start + 1, lines.end]
    }

    pub fn ties(&self) -> Vec<Tie> {
        self.change.all_ties(self.is_apart)
    }

    pub fn standing(&self) -> Standing {
        let is_asked = self.author.is_prompted || !(self.is_apart || self.change.apart.is_empty());
        if is_asked { Standing::Asked } else { self.change.standing() }
    }
}
