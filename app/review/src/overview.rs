//! What a reader wants to know of a set before its files: its facts, its flagged changes and its commits.

use std::path::{Path, PathBuf};

use mindle_document::{Difference, Pair, Side, VersionId, shortened_to_line};
use mindle_facts::{Examined, Facts, examine};
use mindle_git::Commit;
use mindle_library::Comparison;
use mindle_survey::{ChangedText, Kind, Listed, Standing, Told};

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
    /// `Asked` if only a prompt in the agent's terminal accounts for it.
    pub standing: Standing,
    pub turn: Option<u64>,
    /// From 1, in the text that has its words.
    pub line: (Side, usize),
    /// The function, the type or the heading that holds it.
    pub within: Option<String>,
    /// The start of each side, on one line.
    pub words: Pair<String>,
    pub is_move: bool,
    /// How often the same edit is made, which is listed only once.
    pub count: usize,
    /// The two texts, and the change's bytes of them, if `words` have all that it does.
    pub whole: Option<(Pair<VersionId>, Difference)>,
}

impl Overview {
    /// Of a file that is reviewed by itself.
    pub fn of_file(path: &Path, comparison: &Comparison) -> Self {
        let mut overview = Self::default();
        if comparison.changes.is_some() {
            let text = comparison.text();
            add_flagged(&mut overview.flagged, path, text, comparison.told());
            overview.facts = facts_of(path.parent().unwrap_or(path), [(path, Some(&**text), false)].into_iter());
        }
        overview
    }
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
        let is_only_prompted = part.author.is_prompted && part.ties().is_empty() && part.change.task.is_none();
        (part.standing() != Standing::Asked || is_only_prompted)
            && part.change.repeat.as_ref().is_none_or(|repeat| !repeat.is_folded)
    };
    let listed: Vec<_> = told.list(text).filter(is_flagged).collect();
    for parts in listed.chunk_by(|one, next| {
        std::ptr::eq(one.change, next.change) && (one.standing(), one.author) == (next.standing(), next.author)
    }) {
        let (first, last, change) = (&parts[0], &parts[parts.len() - 1], parts[0].change);
        let side = if text.sides(&first.source).after.is_empty() { Side::Before } else { Side::After };
        let is_edit = matches!(change.kind, Kind::Edit) && change.apart.is_empty();
        let words = if is_edit && parts.len() > 1 {
            text.sides(&first.source.start().until(&last.source.end())).map(str::trim)
        } else {
            first.words()
        };
        let is_one_authors =
            told.authorship.is_none() || told.list_of(change, text).all(|part| part.author == first.author);
        let is_whole =
            is_edit && is_one_authors && change.repeat.is_none() && words.iter().all(|own| own.len() <= OPENING_BYTES);
        all.push(Flagged {
            path: path.to_owned(),
            standing: first.standing(),
            turn: first.author.turn,
            line: (side, first.lines(text, side)[0]),
            within: (all.len() < MAX_NAMED_PLACES).then(|| text.within(&first.source)).flatten(),
            words: words.map(|words| shortened_to_line(words, OPENING_BYTES)),
            is_move: change.is_move(),
            count: change.repeat.as_ref().map_or(1, |repeat| repeat.group.count),
            whole: is_whole.then(|| (text.versions(), change.source.clone())),
        });
    }
}
