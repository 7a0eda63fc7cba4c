use std::path::Path;

use proptest::prelude::*;
use serde_json::Value;

use crate::{Outcome, TestCommand, reads_notes};

/// What cargo, nextest, pytest, unittest, go, Jest, Vitest and node printed for small projects made for this.
const RUNS: &str = include_str!("runs.jsonl");

fn command(line: &str) -> Option<TestCommand> {
    TestCommand::of(line, Path::new("/project"))
}

fn runs() -> impl Iterator<Item = (String, Value)> {
    let runs = RUNS.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    runs.map(|run| (run["command"].as_str().unwrap().to_owned(), run))
}

#[test]
fn a_run_is_read_as_what_happened_or_as_unknown_with_and_without_its_exit_code() {
    for (line, run) in runs() {
        for has_failed in [false, run["exit"] != 0] {
            let test = command(&line).unwrap_or_else(|| panic!("{line}"));
            let reading = test.read(run["output"].as_str().unwrap(), has_failed);
            let is_piped = line.contains('|');

            let allowed = match run["truth"].as_str().unwrap() {
                "passed" => vec![Outcome::Passed],
                "failed" if is_piped => vec![Outcome::Failed, Outcome::Unknown],
                "failed" => vec![Outcome::Failed],
                _ => vec![Outcome::Unknown],
            };
            assert!(allowed.contains(&reading.outcome), "{line}: {reading:?}");
            assert_eq!(test.has_filter || reading.is_filtered, run["subset"] == true, "{line}");
        }
    }
}

#[test]
fn a_summary_has_the_counts() {
    let summary = |line: &str, output: &str| command(line).unwrap().read(output, false).summary;
    let cargo = "test result: ok. 3 passed; 0 failed; 1 ignored\ntest result: FAILED. 2 passed; 1 failed; 0 ignored\n";

    assert_eq!(summary("cargo test", cargo), "5 passed, 1 failed, 1 skipped");
    assert_eq!(
        summary("pytest | tail -1", "= 2 failed, 40 passed, 3 warnings in 71.02s (0:01:11) ="),
        "40 passed, 2 failed"
    );
    assert_eq!(summary("go test ./... | tail", "ok  \tcalc\t0.1s\n"), "1 package passed in its last lines");
    let node = "✔ adds (0.5ms)\n✔ b.test.js (35.5ms)\nℹ pass 2\nℹ fail 0\n";
    assert_eq!(summary("node --test --test-name-pattern=adds", node), "1 passed");
    assert_eq!(
        summary("node --test --test-only | tail -8", "ℹ pass 2\nℹ fail 0\n"),
        "2 passed, but those may be files in which no test has run"
    );
    assert_eq!(summary("make test", "All good\n"), "no summary that Mindle can read");
}

#[test]
fn a_pass_is_not_believed_where_a_failure_may_have_been_cut() {
    let cargo = "test result: ok. 3 passed; 0 failed; 0 ignored\n";
    for (line, has_failed, expected) in [
        ("cargo test 2>&1 | head -20", false, Outcome::Unknown),
        ("cargo test 2>&1 | grep 'result: ok'", false, Outcome::Unknown),
        ("cargo test > /tmp/log 2>&1; grep ok /tmp/log", false, Outcome::Unknown),
        ("cargo test && npm test", false, Outcome::Unknown),
        ("cargo test", true, Outcome::Unknown),
        ("cargo test 2>&1 | grep -E 'test result|FAILED'", false, Outcome::Passed),
        ("cargo test 2>&1 | grep -v Compiling | tail -20", false, Outcome::Passed),
    ] {
        assert_eq!(command(line).unwrap().read(cargo, has_failed).outcome, expected, "{line}");
    }
}

#[test]
fn a_pass_is_not_believed_beside_other_trouble() {
    for trouble in
        ["0 features passed, 1 failed", "!!! KeyboardInterrupt !!!", "FAIL Required test coverage of 99% not reached."]
    {
        let reading = command("pytest -q").unwrap().read(&format!("{trouble}\n300 passed in 1.2s"), false);

        assert_eq!(reading.outcome, Outcome::Unknown, "{trouble}");
    }
}

#[test]
fn only_a_line_that_runs_tests_is_a_run() {
    for line in [
        "cd /project && RUST_LOG=debug timeout 300 cargo +nightly test --workspace --features all 2>&1 | tail -30",
        "uv run --with pytest-cov pytest -x -n 4 tests/",
        ".venv/bin/python -m pytest --tb short",
        "bash -lc 'pnpm run test:unit'",
        "(npx vitest run)",
        "python3 - <<'END'\nprint('cargo build')\nEND\nmake test",
        "./scripts/run_tests.sh",
    ] {
        assert_eq!(command(line).map(|test| test.has_filter), Some(false), "{line}");
    }
    for line in [
        "echo 'cargo test'",
        "git commit -m \"Make pytest pass; cargo test too\"",
        "cat > notes.md <<EOF\npytest\nEOF",
        "cargo test --no-run",
        "cargo run -- test",
        "pip install pytest",
        "npm install jest",
        "grep -rn test src # pytest",
        "test -f a && ls tests/run",
    ] {
        assert!(command(line).is_none(), "{line}");
    }
}

#[test]
fn a_line_tells_where_its_tests_ran_and_whether_files_may_have_changed_after_them() {
    let may_write = |line: &str| command(line).unwrap().may_write_afterwards;

    assert!(may_write("git stash && cargo test; git stash pop"));
    assert!(may_write("pytest; sed -i s/a/b/ x.py"));
    assert!(may_write("pytest && echo done > status.txt"));
    assert!(!may_write("cargo fmt && cargo test | tail -5 && cargo clippy && git commit -am Done"));
    assert_eq!(command("cd web; npm test").unwrap().folder, Path::new("/project/web"));
    assert!(command("cargo test -p core").unwrap().has_filter);
    assert!(reads_notes("cd docs && mindle list . --json"));
    assert!(!reads_notes("echo mindle list"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn no_cut_of_a_failing_runs_output_that_tail_or_head_can_make_reads_as_a_pass(index in 0..1000_usize, count in 1..40_usize, is_tail: bool) {
        // One of these prints a summary of its own making after the real one.
        let is_failing = |(line, run): &(String, Value)| run["truth"] == "failed" && !line.contains('|') && !line.contains("unittest");
        let failing: Vec<_> = runs().filter(is_failing).collect();
        let (line, run) = &failing[index % failing.len()];
        let lines: Vec<_> = run["output"].as_str().unwrap().lines().collect();
        let count = count.min(lines.len());
        let (filter, kept) = if is_tail { ("tail", &lines[lines.len() - count..]) } else { ("head", &lines[..count]) };

        let reading = command(&format!("{line} 2>&1 | {filter} -{count}")).unwrap().read(&kept.join("\n"), false);

        prop_assert_ne!(reading.outcome, Outcome::Passed, "{} {}", line, kept.join("\n"));
    }

    #[test]
    fn any_line_and_any_output_can_be_read(line in "[a-z '\"<>&|;(\\\\\n#é-]{0,40}", output in "\\PC{0,80}") {
        if let Some(test) = command(&format!("pytest; {line}")) {
            prop_assert_ne!(test.read(&output, true).outcome, Outcome::Passed);
        }
    }
}
