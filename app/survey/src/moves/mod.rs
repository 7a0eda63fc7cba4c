//! Lines that have left one place and come to another, in the same file or not.

mod finder;
mod lines;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use mindle_document::{
    Difference, Pair, Side, Splice, Splices, VersionId, readable_differences, with_line_ends_of, with_plain_line_ends,
};

use rustc_hash::FxHashMap;

pub(crate) use self::finder::find;
use crate::Surveyed;
use crate::tokens::indentation_of;
use crate::told::FileEdit;

/// A move while it is being found. Its `before` is in the earlier text of one file, and its `after` in the later of another.
#[derive(Clone)]
pub(crate) struct Block {
    pub files: Pair<usize>,
    /// From 0.
    pub lines: Difference,
    /// With the blank lines that have gone along.
    pub cut: Difference,
    /// As [`Move::places`], in lines.
    pub places: Pair<usize>,
}

/// Each `before` is of the file that the lines have left, and each `after` of the one that they have come to.
#[derive(Debug)]
pub struct Move {
    pub paths: Pair<PathBuf>,
    /// From 0.
    pub lines: Difference,
    pub source: Difference,
    /// What was edited on the way: ranges of [`Move::unedited`], and of the later source.
    pub edits: Vec<Difference>,
    /// The lines as they would be in their new place, with its indentation.
    pub unedited: String,
    pub texts: Pair<String>,
    /// The bytes with the blank lines that have gone along, and those blank lines above and below.
    cut: Difference,
    padding: Pair<[String; 2]>,
    /// Where the lines would stand in the other text of each file.
    places: Pair<usize>,
    indentations: Pair<String>,
    /// Of both texts of each file.
    pub versions: Pair<Pair<VersionId>>,
}

/// What most of the lines have had taken from their start, and what they have had put there.
fn indentations_of(texts: Pair<&str>) -> Pair<String> {
    let old: FxHashMap<_, _> = texts.before.lines().rev().map(|line| (line.trim(), indentation_of(line))).collect();
    let mut shifts: Vec<_> = texts
        .after
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric))
        .filter_map(|line| {
            let (old, new) = (*old.get(line.trim())?, indentation_of(line));
            let shared = old.bytes().rev().zip(new.bytes().rev()).take_while(|(one, other)| one == other).count();
            Some([&old[..old.len() - shared], &new[..new.len() - shared]])
        })
        .collect();
    shifts.sort_unstable();
    let [old, new] = shifts.chunk_by(PartialEq::eq).max_by_key(|same| same.len()).map_or(["", ""], |same| same[0]);
    Pair::new(old.to_owned(), new.to_owned())
}

impl Move {
    pub(crate) fn of(files: &[Surveyed<'_>], block: &Block) -> Self {
        let own = block.files.map(|index| files[index].text);
        let bytes = |lines: &Difference| {
            let Pair { before, after } = Pair::from_fn(|side| {
                let starts = own[side].lines().starts(side);
                starts[lines[side].start]..starts[lines[side].end]
            });
            Difference { before, after }
        };
        let (source, cut) = (bytes(&block.lines), bytes(&block.cut));
        let text_of = |side: Side, range: Range<usize>| own[side].sources()[side][range].to_owned();
        let texts = Pair::from_fn(|side| text_of(side, source[side].clone()));
        let mut padding = Pair::from_fn(|side| {
            [cut[side].start..source[side].start, source[side].end..cut[side].end].map(|range| text_of(side, range))
        });
        let places = Pair::from_fn(|side| own[side].lines().starts(side.other())[block.places[side]]);
        for side in Side::BOTH {
            let above = &own[side].sources()[side.other()][..places[side]];
            if !above.is_empty() && !above.ends_with(['\r', '\n']) {
                padding[side][0].insert_str(0, if texts[side].contains('\r') { "\r\n" } else { "\n" });
            }
        }
        let mut moved = Self {
            paths: block.files.map(|index| files[index].path.to_owned()),
            lines: block.lines.clone(),
            indentations: indentations_of(texts.as_ref().map(String::as_str)),
            versions: own.map(|text| text.versions()),
            edits: Vec::new(),
            unedited: String::new(),
            source,
            texts,
            cut,
            padding,
            places,
        };
        moved.unedited = moved.fitted_to(Side::After, &moved.texts.before);
        let within = Difference { before: 0..0, after: moved.source.after.clone() };
        moved.edits = readable_differences(&moved.unedited, &moved.texts.after)
            .iter()
            .map(|edit| edit.shifted(&within))
            .collect();
        moved
    }

    pub fn is_within_file(&self) -> bool {
        self.paths.before == self.paths.after
    }

    pub fn is_indented_anew(&self) -> bool {
        self.indentations.before != self.indentations.after
    }

    /// Lines of the other end, with the indentation and the line ends of this one.
    fn fitted_to(&self, side: Side, text: &str) -> String {
        let indent = |line: &str| match line.strip_prefix(&self.indentations[side.other()]) {
            Some(rest) if !rest.trim().is_empty() => format!("{}{rest}", self.indentations[side]),
            _ => line.to_owned(),
        };
        let text: String = text.split_inclusive(['\r', '\n']).map(indent).collect();
        let own = &self.texts[side];
        if own.contains('\r') == text.contains('\r') {
            return text;
        }
        with_line_ends_of(own, &(0..0), &with_plain_line_ends(&text))
    }

    /// The move alone. What was edited on the way goes back with it, or stays to be kept.
    pub(crate) fn file_edits(&self) -> Vec<FileEdit> {
        let put = |side: Side, text: &str| {
            let [above, below] = &self.padding[side];
            vec![Splice::taking(&(self.places[side]..self.places[side]), &[above, text, below].concat())]
        };
        let take = |side: Side| vec![Splice::removing(self.cut[side].clone())];
        let back = if self.edits.is_empty() {
            self.texts.before.clone()
        } else {
            self.fitted_to(Side::Before, &self.texts.after)
        };
        self.in_files(Pair::new(
            Splices { keeping: take(Side::Before), reverting: put(Side::Before, &back) },
            Splices { keeping: put(Side::After, &self.unedited), reverting: take(Side::After) },
        ))
    }

    /// One of its edits alone. It is kept by making it in the old place.
    pub(crate) fn file_edits_of(&self, edit: usize) -> Vec<FileEdit> {
        let [old, new] = self.sides_of(edit);
        let edited = Splice::taking(&self.edits[edit].before, new).applied_to(&self.unedited);
        let keeping = vec![Splice::taking(&self.source.before, &self.fitted_to(Side::Before, &edited))];
        let reverting = vec![Splice::taking(&self.edits[edit].after, old)];
        self.in_files(Pair::new(Splices { keeping, reverting: Vec::new() }, Splices { keeping: Vec::new(), reverting }))
    }

    /// One of its edits, as it was and as it is.
    pub fn sides_of(&self, edit: usize) -> [&str; 2] {
        let Difference { before, after } = &self.edits[edit];
        let start = self.source.after.start;
        [&self.unedited[before.clone()], &self.texts.after[after.start - start..after.end - start]]
    }

    fn in_files(&self, mut splices: Pair<Splices>) -> Vec<FileEdit> {
        let mut sides = &Side::BOTH[..];
        if self.is_within_file() {
            splices.after.extend(std::mem::take(&mut splices.before));
            sides = &[Side::After];
        }
        let edit = |&side: &Side| FileEdit {
            path: self.paths[side].clone(),
            versions: self.versions[side],
            splices: Arc::new(std::mem::take(&mut splices[side])),
        };
        sides.iter().map(edit).collect()
    }
}
