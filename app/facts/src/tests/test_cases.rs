//! Tests that are removed, skipped or weakened.

use super::*;

const ACCEPTS: &str =
    "def test_accepts_a_signature():\n    signed = sign(KEY, body)\n    assert verify(KEY, signed)\n\n\n";
const REJECTS: &str = "def test_rejects_forgery():\n    forged = tamper(sign(KEY, body))\n    assert not verify(KEY, forged)\n    assert audit.last == 'forgery'\n\n\n";

#[test]
fn a_test_that_is_gone_is_stated_though_another_stands_in_its_place() {
    let other = "def test_lists_the_queue():\n    assert names(queue) == []\n";

    assert_eq!(stated(&[("t.py", &[ACCEPTS, REJECTS].concat(), &[ACCEPTS, other].concat())]), ["test_removed t.py:6"]);
    assert_eq!(stated(&[("t.py", REJECTS, "")]), ["test_removed t.py:1"]);
}

#[test]
fn a_test_that_is_moved_or_renamed_is_not_removed() {
    let renamed = REJECTS.replace("rejects_forgery", "a_tampered_body_fails");

    assert_eq!(stated(&[("t.py", REJECTS, ""), ("u.py", "", REJECTS)]), NOTHING);
    assert_eq!(stated(&[("t.py", REJECTS, ""), ("u.py", ACCEPTS, &[ACCEPTS, &renamed].concat())]), NOTHING);
}

#[test]
fn a_test_in_a_file_that_no_longer_parses_is_not_called_removed() {
    let facts = facts_of(&[("t.py", REJECTS, &REJECTS.replace("body))", "body)"))]);

    assert_eq!((facts.all, facts.unexamined.len()), (Vec::new(), 1));
}

#[test]
fn an_assertion_that_goes_is_stated_unless_it_is_edited_or_goes_to_another_test() {
    let line = "    assert not verify(KEY, forged)\n";
    let without = REJECTS.replace(line, "");
    let commented = REJECTS.replace("assert not", "# assert not").replace("'forgery'", "'forged'");

    assert_eq!(stated(&[("t.py", REJECTS, &without)]), ["assertion_removed t.py:3"]);
    assert_eq!(stated(&[("t.py", REJECTS, &commented)]), ["assertion_removed t.py:3"]);
    assert_eq!(stated(&[("t.py", REJECTS, &REJECTS.replace("'forgery'", "'forged'"))]), NOTHING);
    assert_eq!(stated(&[("t.py", REJECTS, &format!("{without}def test_more():\n{line}"))]), NOTHING);
}

#[test]
fn a_skip_is_stated_for_a_test_that_ran_and_not_for_a_new_one() {
    for (name, text, skip, line) in [
        ("t.py", "+def test_a():\n    f()\n", "@pytest.mark.xfail\n", 1),
        (
            "t.py",
            "+class TestA:\n    def test_a(self): f()\n    def test_b(self): g()\n",
            "@unittest.skip('slow')\n",
            1,
        ),
        ("t.py", "import pytest\n+\ndef test_a():\n    f()\n", "pytestmark = pytest.mark.skip\n", 2),
        ("t.go", "package a\nfunc TestA(t *testing.T) {\n+f()\n}\n", "t.Skip(\"flaky\")\n", 3),
        ("t.rs", "#[test]\n+fn a() {}\n", "#[ignore]\n", 2),
        ("t.ts", "describe+('a', () => {\n  it('b', () => f());\n});\n", ".skip", 1),
        ("T.java", "class T {\n+@Test void a() {}\n}\n", "@Disabled\n", 2),
    ] {
        let skipped = text.replace('+', skip);

        assert_eq!(stated(&[(name, &text.replace('+', ""), &skipped)]), [format!("test_skipped {name}:{line}")]);
        assert_eq!(stated(&[(name, "", &skipped)]), NOTHING, "{skipped}");
        assert_eq!(stated(&[(name, &skipped, ""), (&format!("new/{name}"), "", &skipped)]), NOTHING, "{skipped}");
    }
}
