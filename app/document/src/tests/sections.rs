use std::sync::Arc;

use proptest::prelude::*;

use super::changes::changes;
use crate::*;

const BOILERPLATE: [&str; 6] = [
    "- [ ] Write the failing test\n- [ ] Run it\n\n",
    "```sh\n# Run the tests\nmake test\n```\n\n",
    "### Commit\n\n```sh\ngit commit -a\n```\n\n",
    "````md\n## Example\n\n```\ntext\n```\n````\n\n",
    "| file | change |\n|---|---|\n| a.rs | new |\n\n",
    "---\n\n",
];
const NAMES: [&str; 8] = ["alder", "birch", "cedar", "damson", "elder", "fir", "gorse", "hazel"];

/// The bodies of a plan's sections, each of one sentence of its own among much that they share.
fn bodies() -> impl Strategy<Value = Vec<String>> {
    let shared = || prop::collection::vec(prop::sample::select(BOILERPLATE.to_vec()), 0..4);
    prop::collection::vec((shared(), shared()), 3..NAMES.len()).prop_map(|sections| {
        let body = |(name, (above, below)): (&&str, (Vec<&str>, Vec<&str>))| {
            format!(": The {name}\n\n{}Plant the {name} where it is damp.\n\n{}", above.concat(), below.concat())
        };
        NAMES.iter().zip(sections).map(body).collect()
    })
}

fn plan(bodies: &[String], number_of: impl Fn(usize) -> usize) -> String {
    let sections = bodies.iter().enumerate().map(|(index, body)| format!("## Task {}{body}", number_of(index)));
    format!("# Plan\n\n{}", sections.collect::<String>())
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn moving_any_section_of_a_plan_is_exactly_one_change(
        bodies in bodies(),
        places in any::<[prop::sample::Index; 2]>(),
        ends_with_one_line_end: bool,
    ) {
        let [from, to] = places.map(|place| place.index(bodies.len()));
        prop_assume!(from != to);
        let mut moved = bodies.clone();
        let body = moved.remove(from);
        moved.insert(to, body);
        let saved = |text: String| if ends_with_one_line_end { text.trim_end().to_owned() + "\n" } else { text };
        let [before, after] = [&bodies, &moved].map(|bodies| saved(plan(bodies, |_| 1)));

        let plain = changes(&before, &after);
        let renumbered = changes(&saved(plan(&bodies, |index| index)), &saved(plan(&moved, |index| index)));
        let reworded = changes(&before, &after.replace(&format!("{} where", NAMES[from]), &format!("{} when", NAMES[from])));

        prop_assert_eq!(plain.hunks().iter().map(|hunk| hunk.kind).collect::<Vec<_>>(), [HunkKind::Moved]);
        prop_assert_eq!((&plain.reverted(&plain.hunks()[0]), &plain.kept(&plain.hunks()[0])), (&before, &after));
        let edits = |changes: &Changes| -> Vec<String> {
            changes.hunks().iter().filter(|hunk| hunk.kind != HunkKind::Moved).map(|hunk| changes.sides(hunk).join(">")).collect()
        };
        prop_assert_eq!((renumbered.moves().count(), edits(&renumbered).len()), (1, from.abs_diff(to) + 1));
        prop_assert_eq!((reworded.moves().count(), edits(&reworded)), (1, vec!["where>when".to_owned()]));
    }
}

#[test]
fn a_note_on_boilerplate_goes_with_its_section() {
    let section = |name: &str| format!("## The {name}\n\nRun it.\n\nRun the tests.\n\nCommit it.\n\n");
    let marked = section("birch").replace("Run the tests", "«Run the tests»");
    let (before, passage) = super::marked(&[section("alder"), marked.clone(), section("cedar")].concat());
    let after = Arc::new(super::parse(&[section("birch"), section("alder"), section("cedar")].concat()));

    let followed = Edit::new(Arc::new(before), after.clone()).follow(&passage);

    assert_eq!(super::with_marks(&after, followed.as_ref()), [marked, section("alder"), section("cedar")].concat());
}
