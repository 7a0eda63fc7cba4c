//! Notes across a model's rewrites, scored on `tests/fixtures/rewrites`.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::parse;
use crate::{Document, Edit, Layer, Passage};

/// The document without its ⟦1|marks⟧, and the source between each pair of them.
fn unmarked(text: &str) -> (Arc<Document>, HashMap<&str, Range<usize>>) {
    let mut parts = text.split('⟦');
    let mut source = parts.next().unwrap().to_owned();
    let mut passages = HashMap::new();
    for part in parts {
        let (number, rest) = part.split_once('|').unwrap();
        let (passage, rest) = rest.split_once('⟧').unwrap();
        passages.insert(number, source.len()..source.len() + passage.len());
        source.extend([passage, rest]);
    }
    (Arc::new(parse(&source)), passages)
}

/// How many notes are right and how many are on a wrong passage: with the edit seen, and from the quote alone.
fn score(set: &str) -> [[usize; 2]; 2] {
    let mut counts = [[0; 2]; 2];
    let folder = format!("{}/../../tests/fixtures/rewrites/{set}", env!("CARGO_MANIFEST_DIR"));
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let (before, after) = text.split_once("\n=====\n").unwrap();
        let ((before, passages), (after, wanted)) = (unmarked(before), unmarked(after));
        let edit = Edit::new(before.clone(), after.clone());
        for (number, range) in passages {
            let passage = Passage::reading(before.reading_range(&Passage { layer: Layer::Source, range }));
            let landings = [edit.follow(&passage), after.locate(&before.quote(&passage))];
            for ([right, wrong], landing) in counts.iter_mut().zip(landings) {
                match (landing.map(|found| after.source_range(&found)), wanted.get(number)) {
                    (None, None) => *right += 1,
                    (None, Some(_)) => {}
                    (Some(found), Some(wanted)) if is_mostly(found.start.0..found.end.0, wanted) => *right += 1,
                    (Some(_), _) => *wrong += 1,
                }
            }
        }
    }
    counts
}

fn is_mostly(found: Range<usize>, wanted: &Range<usize>) -> bool {
    let shared = found.end.min(wanted.end).saturating_sub(found.start.max(wanted.start));
    2 * shared >= found.end.max(wanted.end) - found.start.min(wanted.start)
}

/// Each set has 104 passages. The bounds are the scores that `docs/limits.md` states.
#[test]
fn no_fewer_notes_survive_a_rewrite() {
    for (set, bounds) in [("tuning", [[84, 6], [84, 6]]), ("held-out", [[85, 5], [86, 5]])] {
        let counts = score(set);
        for ([right, wrong], [least, most]) in counts.into_iter().zip(bounds) {
            assert!(right >= least && wrong <= most, "{set}: {counts:?}");
        }
    }
}
