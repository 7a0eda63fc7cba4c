//! An order in which changed files are worth reading: each after those that it builds on.

use std::path::Path;
use std::sync::LazyLock;

use mindle_document::Side;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::text::ChangedText;
use crate::tokens::words;

/// Its group is the name. Only what is not indented, or is a method, can be used from another file.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m-u)(?:^(?:[\w()]+ )*(?:class|struct|enum|trait|interface|type|const|function|protocol)|\b(?:def|fn|func(?: \((?u:[^)\n])*\))?)) ((?u:\w){4,})";
    Regex::new(pattern).expect("the pattern is fixed, and tested")
});
/// Documents that do not name each other go by these, as the usual tools for plans name them.
const STAGES: [&str; 8] = ["readme", "proposal", "requirements", "spec", "research", "design", "plan", "tasks"];

/// Each file is its path, its texts if it has any, and whether it is generated. They come by path, which settles all ties.
///
/// Returns each index once.
pub fn reading_order(files: &[(&Path, Option<&ChangedText>, bool)]) -> Vec<usize> {
    let needs = needs_of(files);
    let (mut tests_of, mut starts) = (vec![Vec::new(); files.len()], Vec::new());
    let mut by_stem = FxHashMap::<_, Vec<_>>::default();
    for (index, (path, ..)) in files.iter().enumerate().filter(|(_, file)| subject_of(file.0).is_none() && !file.2) {
        by_stem.entry((stem_of(path), path.extension())).or_default().push(index);
    }
    for (index, &(path, _, is_generated)) in files.iter().enumerate() {
        let subject = subject_of(path).filter(|_| !is_generated).map(|stem| by_stem.get(&(stem, path.extension())));
        match subject {
            Some(Some(subjects)) => {
                let shared =
                    |other: &&usize| files[**other].0.iter().zip(path).take_while(|(one, own)| one == own).count();
                tests_of[*subjects.iter().take(100).max_by_key(shared).unwrap_or(&index)].push(index);
            }
            _ => starts.push((is_generated, subject.is_some(), index)),
        }
    }
    starts.sort_by_key(|&(is_generated, is_test, _)| (is_generated, is_test));
    let mut starts: Vec<_> = starts.into_iter().map(|(.., index)| index).collect();
    let stage_of = |index: &usize| {
        let stem = stem_of(files[*index].0).to_lowercase();
        files[*index].1.and_then(ChangedText::prose).and_then(|_| STAGES.iter().position(|stage| *stage == stem))
    };
    for in_folder in starts.chunk_by_mut(|one, next| files[*one].0.parent() == files[*next].0.parent()) {
        let places: Vec<_> = (0..in_folder.len()).filter(|&at| stage_of(&in_folder[at]).is_some()).collect();
        let mut staged: Vec<_> = places.iter().map(|&at| in_folder[at]).collect();
        staged.sort_by_key(stage_of);
        for (at, index) in places.into_iter().zip(staged) {
            in_folder[at] = index;
        }
    }
    with_needs_first(&starts, &needs)
        .into_iter()
        .flat_map(|index| std::iter::once(index).chain(tests_of[index].clone()))
        .collect()
}

/// Where files need each other, the one that comes first among `starts` goes last.
fn with_needs_first(starts: &[usize], needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_met) = (Vec::new(), vec![false; needs.len()]);
    let mut path = vec![(None, starts.iter())];
    while let Some((own, rest)) = path.last_mut() {
        match rest.find(|&&next| !std::mem::replace(&mut is_met[next], true)) {
            Some(&next) => path.push((Some(next), needs[next].iter())),
            None => {
                order.extend(*own);
                path.pop();
            }
        }
    }
    order
}

/// For code, the files that alone define a name which its new lines use. For a document, the documents that it names.
fn needs_of(files: &[(&Path, Option<&ChangedText>, bool)]) -> Vec<Vec<usize>> {
    let mut owners = FxHashMap::<_, Option<usize>>::default();
    for (index, &(path, text, is_generated)) in files.iter().enumerate() {
        let Some(text) = text.filter(|_| !is_generated && subject_of(path).is_none()) else { continue };
        let keys: Vec<_> = match text.prose() {
            Some(_) => {
                Vec::from_iter(path.file_name().and_then(|name| name.to_str()).map(|name| (path.parent(), name)))
            }
            None => new_lines(text)
                .flat_map(|lines| DEFINITION.captures_iter(lines))
                .filter_map(|found| Some((None, found.get(1)?.as_str())))
                .collect(),
        };
        for key in keys {
            owners.entry(key).and_modify(|owner| *owner = owner.filter(|own| *own == index)).or_insert(Some(index));
        }
    }
    let needs = |&(path, text, is_generated): &(&Path, Option<&ChangedText>, bool)| {
        let Some(text) = text.filter(|_| !is_generated) else { return Vec::new() };
        let owner_of = |key| *owners.get(&key)?;
        let mut own: Vec<_> = match text.prose() {
            // It is the table of contents, and names all the others.
            Some(_) if stem_of(path).eq_ignore_ascii_case("readme") => Vec::new(),
            Some(_) => {
                let names = text.sources().after.split(|sign: char| !sign.is_alphanumeric() && !"._-".contains(sign));
                let named = names
                    .filter(|name| name.contains('.'))
                    .filter_map(|name| owner_of((path.parent(), name.trim_end_matches('.'))));
                let stage_of = |path: &Path| STAGES.iter().position(|stage| stem_of(path).eq_ignore_ascii_case(stage));
                named
                    .filter(|&other| {
                        stage_of(path).zip(stage_of(files[other].0)).is_none_or(|(own, other)| other < own)
                    })
                    .collect()
            }
            None => new_lines(text).flat_map(words).filter_map(|word| owner_of((None, word))).collect(),
        };
        own.sort_unstable();
        own.dedup();
        own
    };
    files.par_iter().map(needs).collect()
}

fn new_lines(text: &ChangedText) -> impl Iterator<Item = &str> {
    text.lines().runs.iter().map(move |run| text.text_of_lines(Side::After, run.after.clone()))
}

fn stem_of(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// For a file of tests, the stem of the file that it would be about.
fn subject_of(path: &Path) -> Option<&str> {
    let stem = stem_of(path);
    let is_among_tests = || {
        path.iter().rev().skip(1).take(2).any(|folder| ["test", "tests", "__tests__"].iter().any(|own| folder == *own))
    };
    let without_ending =
        || ["_test", ".test", ".spec", "_spec", "Test", "Tests"].iter().find_map(|ending| stem.strip_suffix(ending));
    stem.strip_prefix("test_").or_else(without_ending).or_else(|| is_among_tests().then_some(stem))
}
