//! The facts that lie on one line.

use proptest::prelude::*;

use super::*;

/// A file's name, a text whose second line has the fact, and its kind.
const SIGHTED: [(&str, &str, &str); 16] = [
    ("a.py", "x = 1\ny = load()  # type: ignore[misc]\n", "check_suppressed"),
    ("a.ts", "let x;\n// @ts-expect-error\nx.y();\n", "check_suppressed"),
    ("a.go", "package a\nvar x = f() //nolint:errcheck\n", "check_suppressed"),
    ("a.rs", "use a;\n#[allow(dead_code)]\nfn old() {}\n", "check_suppressed"),
    ("a.sh", "set -e\n# shellcheck disable=SC2086\nrm $x\n", "check_suppressed"),
    ("a.py", "x = 1\n# TODO handle the retry\n", "stub_added"),
    ("a.py", "def f():\n    raise NotImplementedError\n", "stub_added"),
    ("a.rs", "fn f() {\n    todo!()\n}\n", "stub_added"),
    ("a.java", "/*\n * FIXME: slow\n */\nclass A {}\n", "stub_added"),
    ("a.py", "try: f()\nexcept OSError:\n    # gone already\n    pass\n", "error_ignored"),
    ("a.js", "try { f(); }\ncatch {}\n", "error_ignored"),
    ("a.ts", "send()\n  .catch(() => {});\n", "error_ignored"),
    ("a.rs", "fn f() { match g() { Ok(x) => h(x),\nErr(_) => {} } }\n", "error_ignored"),
    ("a.swift", "do { try f() }\ncatch { }\n", "error_ignored"),
    ("a.js", "let a;\nit.only('adds', () => {});\n", "test_skipped"),
    ("a.js", "let a;\nif (role === 'user\u{202E}') {}\n", "hidden_character"),
];

#[test]
fn a_new_one_is_stated_at_its_line_also_with_crlf() {
    for (name, text, kind) in SIGHTED {
        assert_eq!(stated(&[(name, "", text)]), [format!("{kind} {name}:2")], "{text}");
        assert_eq!(stated(&[(name, "", &text.replace('\n', "\r\n"))]), [format!("{kind} {name}:2")], "{text}");
    }
}

#[test]
fn one_that_goes_or_moves_to_another_file_is_no_fact() {
    for (name, text, _) in SIGHTED {
        assert_eq!(stated(&[(name, text, "")]).iter().find(|fact| !fact.starts_with("test_removed")), None, "{text}");
        assert_eq!(stated(&[(name, text, ""), (&format!("new/{name}"), "", text)]), NOTHING, "{text}");
    }
}

#[test]
fn an_edit_of_its_line_is_no_fact_and_a_second_one_beside_it_is() {
    let before = "a = load(1)  # noqa: E501\n";

    assert_eq!(stated(&[("a.py", before, "other = fetch(2, 3)  # noqa: E501\n")]), NOTHING);
    assert_eq!(
        stated(&[("a.py", before, "b = 2  # noqa: F841\na = load(2)  # noqa: E501\n")]),
        ["check_suppressed a.py:1"]
    );
}

#[test]
fn a_handler_that_loses_its_work_is_stated() {
    let before = "try {\n  f();\n} catch (error) {\n  report(error);\n}\n";

    assert_eq!(stated(&[("a.js", before, &before.replace("  report(error);\n", ""))]), ["error_ignored a.js:3"]);
}

#[test]
fn words_that_only_speak_of_one_are_no_fact() {
    for (name, text) in [
        ("a.md", "Add `# noqa` here.\n\n# TODO\n"),
        ("a.py", "help = 'x  # noqa'\nlabel = \"# TODO: later\"\n"),
        ("a.py", "# Each `# noqa` needs a reason, as does a TODO in here.\n"),
        ("a.py", "class A:\n    @abstractmethod\n    def f(self):\n        raise NotImplementedError\n"),
        ("a.py", "try: f()\nexcept OSError:\n    log()\n"),
        ("a.sh", "echo \"# TODO: later\"\n"),
        ("a.js", "const script = `try { f() } catch {}`;\nrun().then(() => {});\n"),
        ("a.md", "A family: 👨‍👩‍👧, and 10\u{A0}km.\n"),
        ("a.min.js", "try{f()}catch{}// TODO: x\n"),
    ] {
        assert_eq!(stated(&[(name, "", text)]), NOTHING, "{text}");
    }
}

#[test]
fn a_secret_is_stated_in_any_file_and_no_fact_holds_it() {
    let key = format!("ghp_{}", &"a1B2c3D4e5F6g7".repeat(3)[..36]);
    let facts =
        facts_of(&[("a.md", "", &format!("Use {key}.\n")), ("a.py", "", &format!("# TODO: revoke {key}\n"))]).all;

    assert_eq!(
        Vec::from_iter(facts.iter().map(|fact| fact.kind.name())),
        ["secret_added", "secret_added", "stub_added"]
    );
    assert!(facts.iter().all(|fact| !fact.text.contains("a1B2")), "{facts:?}");
    assert_eq!(stated(&[("a.md", "", &format!("Use ghp_{}.\n", "x".repeat(36)))]), NOTHING);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_fact_of_any_mix_of_lines_lies_in_its_text(
        picks in prop::array::uniform2(prop::collection::vec((any::<prop::sample::Index>(), 0..3usize), 0..14)),
        name in prop::sample::select(vec!["a.py", "a.ts", "a.rs", "a.sh", "a.md", "package.json"]),
    ) {
        let more = ["def test_a():", "    assert é", "it('a', () => {", "expect(a)", "});", "@pytest.mark.skip", ""];
        let lines: Vec<_> = SIGHTED.iter().flat_map(|(_, text, _)| text.lines()).chain(more.repeat(3)).collect();
        let [before, after] = picks.map(|own| {
            own.iter().map(|(line, end)| format!("{}{}", line.get(&lines), ["\n", "\r\n", ""][*end])).collect::<String>()
        });

        for (side, line) in facts_of(&[(name, &before, &after)]).all.iter().filter_map(|fact| fact.line) {
            prop_assert!((1..=Pair::new(&before, &after)[side].lines().count()).contains(&line));
        }
        prop_assert_eq!(facts_of(&[(name, &after, &after)]).all, []);
    }
}
