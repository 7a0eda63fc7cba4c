//! What a reader wants to know of a set before its files: its facts, its flagged changes and its commits.

use std::path::{Path, PathBuf};

use mindle_document::{Pair, Side};
use mindle_facts::{Examined, Facts, examine};
use mindle_git::Commit;
use mindle_survey::{ChangedText, Listed, Standing, Told};

pub const MAX_COMMITS: usize = 1_000;
/// No more files are parsed only to name the function of a change.
const MAX_NAMED_PLACES: usize = 200;
const OPENING_BYTES: usize = 120;

#[derive(Default)]
pub struct Overview {
    pub facts: Facts,
    /// By path, and then from the top. It is empty in a set with no notes.
    pub flagged: Vec<Flagged>,
    /// The files that differ, as they are best read. `None` until they have been surveyed.
    pub order: Option<Vec<PathBuf>>,
    /// The branch's own, the oldest first.
    pub commits: Vec<Commit>,
}

/// A change that no note accounts for, or only by an agent's word.
pub struct Flagged {
    pub path: PathBuf,
    pub standing: Standing,
    /// From 1, in the text that has its words.
    pub line: (Side, usize),
    /// The function, the type or the heading that holds it.
    pub within: Option<String>,
    /// The start of each side, on one line.
    pub words: Pair<String>,
    pub is_move: bool,
    /// How often the same edit is made, which is listed only once.
    pub count: usize,
}

/// Each of `files` has its path, its two texts if it has any, and whether it is generated.
pub fn facts_of<'a>(folder: &Path, files: impl Iterator<Item = (&'a Path, Option<&'a ChangedText>, bool)>) -> Facts {
    let root = mindle_git::root_of(folder).unwrap_or(folder);
    let examined = |(path, text, is_generated): (&'a Path, _, _)| Examined {
        path,
        name: path.strip_prefix(root).unwrap_or(path),
        text,
        is_generated,
    };
    examine(&files.map(examined).collect::<Vec<_>>())
}

pub fn add_flagged(all: &mut Vec<Flagged>, path: &Path, text: &ChangedText, told: &Told) {
    let is_flagged = |part: &Listed<'_>| {
        part.standing() != Standing::Asked && part.change.repeat.as_ref().is_none_or(|repeat| !repeat.is_folded)
    };
    let mut parts: Vec<_> = told.list(text).filter(is_flagged).collect();
    parts.dedup_by(|next, first| std::ptr::eq(next.change, first.change));
    for part in parts {
        let side = if text.sides(&part.source).after.is_empty() { Side::Before } else { Side::After };
        let opening = |words: &str| {
            let start = words[..words.floor_char_boundary(OPENING_BYTES)].split_whitespace();
            start.collect::<Vec<_>>().join(" ") + if words.len() > OPENING_BYTES { "…" } else { "" }
        };
        all.push(Flagged {
            path: path.to_owned(),
            standing: part.standing(),
            line: (side, part.lines(text, side)[0]),
            within: (all.len() < MAX_NAMED_PLACES).then(|| text.within(&part.source)).flatten(),
            words: part.words().map(opening),
            is_move: part.change.is_move(),
            count: part.change.repeat.as_ref().map_or(1, |repeat| repeat.group.count),
        });
    }
}
