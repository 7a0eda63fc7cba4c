use proptest::prelude::*;

use super::*;

/// Each file is new.
fn ordered(files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::of(&Vec::from_iter(files.iter().map(|&(name, text)| (name, "", text))));
    let all =
        project.files.iter().map(|(name, text, _)| (Path::new(name), Some(text), has_generated_name(Path::new(name))));
    reading_order(&all.collect::<Vec<_>>()).into_iter().map(|index| files[index].0.to_owned()).collect()
}

#[test]
fn a_definition_comes_before_its_use_a_test_after_its_subject_and_what_is_generated_last() {
    let files = [
        ("Cargo.lock", "a\n"),
        ("api.py", "def serve():\n    return backoff(1)\n"),
        ("retry.py", "def backoff(tries):\n    return 2**tries\n"),
        ("tests/all_of_it.py", "serve()\n"),
        ("tests/test_retry.py", "assert backoff(1) == 2\n"),
        ("zones.py", "ZONES = []\n"),
    ];

    assert_eq!(
        ordered(&files),
        ["retry.py", "tests/test_retry.py", "api.py", "zones.py", "tests/all_of_it.py", "Cargo.lock"]
    );
}

#[test]
fn a_spec_comes_before_its_plan_and_a_document_after_one_that_it_names() {
    let files = [
        ("a.md", "See [b](./b.md).\n"),
        ("b.md", "B\n"),
        ("plan.md", "P\n"),
        ("spec.md", "Next: plan.md\n"),
        ("tasks.md", "T\n"),
    ];

    assert_eq!(ordered(&files), ["b.md", "a.md", "spec.md", "plan.md", "tasks.md"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_file_appears_once(files in prop::collection::btree_map(
        "(tests/|a/|)(test_|)(x|y|plan)(_test|)\\.(py|md|lock)",
        "((def |)name[a-d]\\(\\)\n|(x|y|plan)\\.md\n){0,4}",
        0..14,
    )) {
        let mut names = ordered(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))));

        names.sort();
        prop_assert_eq!(names, Vec::from_iter(files.into_keys()));
    }
}
