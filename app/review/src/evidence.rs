//! Whether the agent ran tests on the files that a listing has, and what their output said.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mindle_document::Form;
use mindle_git::{ChangeSet, Kind};
use mindle_turns::{Outcome, Run, Turn};

use crate::entry::Entry;

const NAMED_FILES: usize = 3;
const COMMAND_BYTES: usize = 100;

/// The id of what each path that differs from the base holds. `None` where it is gone.
type Contents = BTreeMap<PathBuf, Option<String>>;

/// What a listing keeps, so that it can tell again after each save with no word from git.
pub struct Tested {
    last: Option<Run>,
    /// The files that it ran on, if those are known.
    contents: Option<Contents>,
    /// Another command that failed on the same files, and has not been run again.
    also_failed: Option<String>,
    /// The code that turns have changed.
    code: BTreeSet<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// All of it, in a few sentences.
    pub words: String,
    pub command: Option<String>,
    /// The whole of the tests passed on these very files.
    pub is_sound: bool,
    /// Each with its kind, as agents and scripts get it.
    pub facts: Vec<(&'static str, String)>,
}

impl Tested {
    /// `turns` are the oldest first, and their paths are from `root`.
    pub fn of<'a>(
        turns: impl DoubleEndedIterator<Item = &'a Turn> + Clone,
        root: &Path,
        set: &ChangeSet,
        folder: &Path,
    ) -> Self {
        let mut runs = turns.clone().flat_map(|turn| &turn.runs).collect::<Vec<_>>();
        // Those of agents that work side by side are not in the order of their turns.
        runs.sort_by_key(|run| run.at);
        let last = runs.last().copied();
        let tree = last.and_then(|run| run.tree.as_ref());
        let mut seen = BTreeSet::new();
        let on_same_files = runs.iter().rev().filter(|run| tree.is_some() && run.tree.as_ref() == tree);
        let mut latest_of_each = on_same_files.filter(|run| seen.insert(&run.command)).skip(1);
        let also_failed =
            latest_of_each.find(|run| run.outcome == Outcome::Failed).filter(|_| last.is_some_and(|run| run.is_subset));
        let contents = tree.and_then(|tree| set.differences_to(tree, folder).ok()).map(|changed| {
            let mut contents: Contents = changed.iter().map(|own| (own.earlier_path().to_owned(), None)).collect();
            contents.extend(
                changed
                    .iter()
                    .map(|own| (own.path.clone(), own.after.as_ref().map(|side| side.id.as_str().to_owned()))),
            );
            contents
        });
        // Only a hook tells of a run.
        let paths =
            turns.filter(|turn| turn.speaker.has_hooks).flat_map(|turn| &turn.files).map(|file| root.join(&file.path));
        let code = paths
            .filter(|path| {
                last.is_none() && matches!(Form::of(path, b""), Form::Code { language } if language != "txt")
            })
            .collect();
        Self { last: last.cloned(), contents, also_failed: also_failed.map(|run| short(&run.command)), code }
    }

    /// `None` if there is nothing to say.
    pub fn evidence(&self, entries: &[std::sync::Arc<Entry>], folder: &Path) -> Option<Evidence> {
        let Some(run) = self.last.as_ref().filter(|_| !entries.is_empty()) else {
            let words = "The recorded turns changed code, and ran no tests.".to_owned();
            let evidence =
                Evidence { facts: vec![("tests_not_run", words.clone())], words, command: None, is_sound: false };
            return entries.iter().any(|entry| self.code.contains(&entry.path)).then_some(evidence);
        };
        let command = short(&run.command);
        let subject = if run.is_subset { "A subset of the tests" } else { "The tests" };
        let outcome = match run.outcome {
            Outcome::Passed => format!("{subject} passed: {}.", run.summary),
            Outcome::Failed => format!("{subject} failed: {}.", run.summary),
            Outcome::Unknown => format!("{subject} ran, and the result is unknown: {}.", run.summary),
        };
        let stale = match self.contents.as_ref().map(|contents| changed_since(contents, entries)) {
            None => Some("It is not known which files the last test run was on.".to_owned()),
            Some(changed) if changed.is_empty() => None,
            Some(changed) => Some(format!("Changed since the last test run: {}.", names_of(&changed, folder))),
        };
        let mut facts = Vec::new();
        facts.extend(
            (run.outcome == Outcome::Failed).then(|| ("tests_failed", format!("{outcome} The command was: {command}"))),
        );
        let also_failed = self.also_failed.as_ref().filter(|_| facts.is_empty());
        facts.extend(also_failed.map(|other| {
            ("tests_failed", format!("The tests failed, and only a subset has run since. The command was: {other}"))
        }));
        facts.extend(stale.clone().map(|words| ("tests_stale", words)));
        let also = self
            .also_failed
            .iter()
            .map(|other| format!(" Another run failed on the same files: {other}"))
            .collect::<String>();
        Some(Evidence {
            is_sound: run.outcome == Outcome::Passed && !run.is_subset && stale.is_none(),
            words: format!("{outcome} {}{also}", stale.as_deref().unwrap_or("That was on these very files.")),
            command: Some(command),
            facts,
        })
    }
}

/// A snapshot has no submodule's state, no sidecar, and no file that cannot be read.
fn changed_since(tested: &Contents, entries: &[std::sync::Arc<Entry>]) -> BTreeSet<PathBuf> {
    let mut now: Contents = entries.iter().filter_map(|entry| Some((entry.old_path()?.to_owned(), None))).collect();
    now.extend(entries.iter().map(|entry| (entry.path.clone(), entry.after.as_ref().map(|side| side.id.clone()))));
    let mut changed: BTreeSet<_> =
        now.keys().chain(tested.keys()).filter(|path| now.get(*path) != tested.get(*path)).cloned().collect();
    for entry in entries {
        let is_submodule = entry.after.as_ref().is_some_and(|side| side.kind == Kind::Submodule);
        if entry.problem.is_some() || is_submodule || mindle_sidecar::document_of(&entry.path).is_some() {
            changed.remove(&entry.path);
        }
    }
    changed
}

fn names_of(paths: &BTreeSet<PathBuf>, folder: &Path) -> String {
    let names = paths.iter().take(NAMED_FILES).map(|path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
    let more = paths.len().checked_sub(NAMED_FILES).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
    names.collect::<Vec<_>>().join(", ") + &more.unwrap_or_default()
}

/// On one line. Of a long one, the end has the tests more often than the start.
fn short(command: &str) -> String {
    let line = command.split_whitespace().collect::<Vec<_>>().join(" ");
    let start = line.ceil_char_boundary(line.len().saturating_sub(COMMAND_BYTES));
    format!("{}{}", if start > 0 { "…" } else { "" }, &line[start..])
}
