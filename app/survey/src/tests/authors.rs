use mindle_document::{Form, Pair};
use proptest::prelude::*;

use crate::{Author, Authorship, ChangedText, Claims, Step, Surveyed, survey};

/// The words of each change from the first text to the last, with its turn. `None` stands for an edit between turns.
fn authors(name: &str, first: &str, edits: &[(Option<u64>, String)]) -> Vec<(String, Option<u64>)> {
    let (mut steps, mut last) = (Vec::new(), first.to_owned());
    for (turn, text) in edits {
        let texts = Pair::new(std::mem::replace(&mut last, text.clone()), text.clone());
        steps.extend(turn.map(|_| Step {
            author: Author { turn: *turn, is_prompted: true },
            prompt: String::new(),
            texts,
        }));
    }
    let text = ChangedText::of_sources(Form::of(name.as_ref(), b""), Pair::new(first.to_owned(), last));
    let authorship = Authorship::of(text.sources(), &steps).into();
    let file = Surveyed {
        path: name.as_ref(),
        text: &text,
        claims: &Claims::default(),
        authorship: Some(&authorship),
        is_generated: false,
    };
    let told = survey(&[file]).remove(0);
    let words = |words: Pair<&str>| if words.after.is_empty() { words.before } else { words.after }.to_owned();
    told.list(&text).map(|listed| (words(listed.words()), listed.author.turn)).collect()
}

#[test]
fn two_turns_in_one_paragraph_each_have_their_own_words() {
    let first = "The client retries three times, and then it tells the caller that the request is lost.\n";
    let second = first.replace("three", "five");
    let third = second.replace("lost", "queued");

    let found = authors("plan.md", first, &[(Some(1), second), (Some(2), third)]);

    assert_eq!(found, [("five".to_owned(), Some(1)), ("queued".to_owned(), Some(2))]);
}

#[test]
fn lines_that_two_turns_have_added_together_are_two_changes() {
    let edits = [(Some(1), "a = 1\nx = 1\n\n".to_owned()), (Some(2), "a = 1\nx = 1\n\ny = 2\n".to_owned())];

    assert_eq!(authors("a.py", "a = 1\n", &edits), [("x = 1".to_owned(), Some(1)), ("y = 2".to_owned(), Some(2))]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..ProptestConfig::default() })]

    /// Each edit has every fourth line to itself, so none runs into another.
    #[test]
    fn each_change_is_of_whoever_last_wrote_there(edits in prop::collection::vec((0..12_usize, 0..3_u8, any::<bool>()), 1..10)) {
        let original: Vec<_> = (0..48).map(|line| format!("line{line}()\n")).collect();
        let (mut lines, mut texts, mut expected) = (original.clone(), Vec::new(), std::collections::BTreeMap::new());
        for (id, (place, kind, is_turn)) in (1..).zip(edits) {
            let (line, turn) = (place * 4, is_turn.then_some(id));
            let new = [format!("made{id}()\n"), format!("{}made{id}()\n", original[line]), String::new()][usize::from(kind)].clone();
            let is_first_edit = !expected.contains_key(&line);
            if is_first_edit || kind == 0 {
                lines[line] = new;
                expected.insert(line, turn);
                texts.push((turn, lines.concat()));
            }
        }

        let found = authors("a.py", &original.concat(), &texts);

        prop_assert_eq!(Vec::from_iter(found.into_iter().map(|(_, turn)| turn)), Vec::from_iter(expected.into_values()));
    }
}
