//! Reading a run's outcome from its output. An exit code tells little, since most runs are piped.
//!
//! Any sign of a failure counts. A pass counts only if no failure can have been cut out of the output.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::command::TestCommand;
use super::shell::Simple;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    Unknown,
}

#[derive(Debug)]
pub struct Reading {
    pub outcome: Outcome,
    /// What the output says, or why it tells nothing, as in `11 passed, 1 failed`.
    pub summary: String,
    /// The output says that a filter has left tests out.
    pub is_filtered: bool,
    /// The output as text, without colours.
    pub plain: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runner {
    Cargo,
    Nextest,
    Pytest,
    Unittest,
    Go,
    /// Jest or Vitest.
    Jest,
    Node,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    passed: u64,
    failed: u64,
    skipped: u64,
    filtered: u64,
    /// The line that would tell of a failure has been seen.
    is_whole: bool,
}

#[derive(Default)]
struct Signs {
    tallies: BTreeMap<Runner, Tally>,
    /// A line that tells of a failure, and counts no test.
    failure: Option<String>,
    does_not_compile: bool,
    /// A line of no runner's summary tells of a failure or an interruption.
    has_trouble: bool,
    /// Node counts a file in which no test has run as a test that passes.
    node_files: u64,
    /// Node has named a test that has really passed.
    has_node_test: bool,
}

impl TestCommand {
    /// With `has_failed`, the client has said that the whole line ended with an error.
    pub fn read(&self, output: &str, has_failed: bool) -> Reading {
        let plain = without_escapes(output);
        let mut signs = Signs::default();
        for line in plain.lines() {
            signs.add(line.trim());
        }
        // It shows the output of a test that fails, which has a summary in cargo's own form.
        if signs.tallies.contains_key(&Runner::Nextest)
            && signs.tallies.get(&Runner::Cargo).is_some_and(|own| own.failed > 0)
        {
            signs.tallies.remove(&Runner::Cargo);
        }
        if let Some(node) = signs.tallies.get_mut(&Runner::Node) {
            node.passed = node.passed.saturating_sub(signs.node_files);
        }
        let (outcome, summary) = self.judge(&signs, has_failed);
        Reading { outcome, summary, is_filtered: signs.tallies.values().any(|tally| tally.filtered > 0), plain }
    }

    fn judge(
        &self,
        Signs { tallies, failure, does_not_compile, has_trouble, has_node_test, .. }: &Signs,
        has_failed: bool,
    ) -> (Outcome, String) {
        let counts: Vec<_> = tallies.iter().map(|(runner, tally)| tally.in_words(*runner)).collect();
        let is_cut = tallies.contains_key(&Runner::Cargo) || tallies.contains_key(&Runner::Go);
        let is_cut = is_cut && self.later.iter().any(|command| command.name() == "tail");
        let counts = counts.join("; ") + if is_cut { " in its last lines" } else { "" };
        let may_hide = |(runner, tally): (&Runner, &Tally)| {
            self.later.iter().any(|command| hides_failures(command, *runner, tally))
        };
        let doubt = match failure {
            _ if tallies.values().any(|tally| tally.failed > 0) => return (Outcome::Failed, counts),
            Some(line) => return (Outcome::Failed, line.clone()),
            None if tallies.is_empty() && *does_not_compile => {
                return (Outcome::Failed, "the tests do not compile".to_owned());
            }
            None if tallies.is_empty() => return (Outcome::Unknown, "no summary that Mindle can read".to_owned()),
            None if tallies.values().all(|tally| tally.passed == 0) => "so no test is known to have run",
            None if self.has_node_filter && !has_node_test => "but those may be files in which no test has run",
            None if has_failed || *does_not_compile => "but the command ended with an error",
            None if *has_trouble => "but the output also tells of a failure or an interruption",
            None if tallies.len() < self.runners => "and nothing from its other tests",
            None if tallies.iter().any(may_hide) => "but a filter may have hidden a failure",
            None => return (Outcome::Passed, counts),
        };
        (Outcome::Unknown, format!("{counts}, {doubt}"))
    }
}

fn hides_failures(command: &Simple, runner: Runner, tally: &Tally) -> bool {
    let pattern = command.arguments.join(" ").to_lowercase();
    // Cargo and Go sum up each binary or package by itself.
    let has_many_summaries = matches!(runner, Runner::Cargo | Runner::Go);
    match command.name() {
        "tail" => !tally.is_whole,
        "head" | "sed" | "awk" => has_many_summaries || !tally.is_whole,
        "grep" | "egrep" | "rg" if command.arguments.iter().any(|word| word.starts_with("-v")) => {
            pattern.contains("fail")
        }
        "grep" | "egrep" | "rg" => match runner {
            Runner::Cargo => {
                !pattern.contains("fail")
                    && (!pattern.contains("result") || pattern.contains("ok"))
                    && !pattern.contains("passed")
            }
            Runner::Go | Runner::Jest => !pattern.contains("fail"),
            _ => !tally.is_whole,
        },
        _ => false,
    }
}

fn is_script(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| ["js", "mjs", "cjs", "ts", "mts", "cts", "jsx", "tsx"].contains(&ending))
}

impl Signs {
    fn add(&mut self, line: &str) {
        let words: Vec<_> = line.split_whitespace().collect();
        let number = |word: &str| word.parse::<u64>().ok();
        let is_time = |word: &str| word.strip_suffix('s').is_some_and(|seconds| seconds.parse::<f64>().is_ok());
        match words[..] {
            ["test", "result:", ..] => self.count(Runner::Cargo, &words).is_whole = true,
            ["Summary", ..] if line.contains(" run: ") => self.count(Runner::Nextest, &words).is_whole = true,
            ["error:", "could", "not", "compile", ..] => self.does_not_compile = true,
            ["error:", "test" | "doctest", "failed,", ..]
            | ["error:", "test", "run", "failed"]
            | ["error:", _, "target" | "targets", "failed:"] => self.fail(line),
            ["Ran", count, "test" | "tests", "in", _] => {
                self.tally(Runner::Unittest).passed += number(count).unwrap_or(0)
            }
            ["OK", ..] if self.tallies.contains_key(&Runner::Unittest) => self.tally(Runner::Unittest).is_whole = true,
            ["FAILED", details, ..] if details.starts_with('(') && details.contains('=') => self.fail(line),
            ["ok", _, time, ..] if is_time(time) || time == "(cached)" => {
                let tally = self.tally(Runner::Go);
                (tally.passed, tally.is_whole) = (tally.passed + u64::from(!line.contains("[no tests to run]")), true);
            }
            ["ok", _, "-", name] | ["✔", name, _] if is_script(name) => self.node_files += 1,
            ["ok", _, "-", ..] | ["✔", ..] => self.has_node_test |= !line.contains("# SKIP"),
            ["FAIL", _, end, ..] if is_time(end) || matches!(end, "[build" | "[setup") => {
                self.tally(Runner::Go).failed += 1
            }
            ["FAIL"] | ["---", "FAIL:", ..] | ["ERROR", "at", "teardown", ..] => self.fail(line),
            ["Tests:" | "Tests", count, ..] if number(count).is_some() => drop(self.count(Runner::Jest, &words)),
            ["Test", "Suites:" | "Files", count, ..] if number(count).is_some() => {
                self.tally(Runner::Jest).is_whole = true;
                if line.contains("failed") {
                    self.fail(line);
                }
            }
            ["Errors", _, "error" | "errors"] => self.fail(line),
            ["#" | "ℹ", name @ ("pass" | "fail" | "cancelled" | "skipped"), count]
                if let Some(count) = number(count) =>
            {
                let tally = self.tally(Runner::Node);
                tally.add(count, name);
                tally.is_whole |= name == "fail";
            }
            _ => {
                let counts_failures = |[count, name]: &[&str; 2]| {
                    number(count).is_some_and(|count| count > 0) && name.starts_with("fail")
                };
                self.has_trouble |= matches!(words[..], ["FAIL" | "FAILED" | "FAIL:", ..])
                    || (line.starts_with('!') && line.contains("Interrupt"))
                    || words.array_windows().any(counts_failures);
                let inner: Vec<_> = words.iter().copied().filter(|word| !word.starts_with(['=', '('])).collect();
                if matches!(inner[..], [first, _, .., "in", time] if is_time(time) && (number(first).is_some() || first == "no"))
                    && inner.iter().any(|word| {
                        ["passed", "failed", "error", "errors", "skipped", "deselected", "ran"]
                            .contains(&word.trim_end_matches(','))
                    })
                {
                    self.count(Runner::Pytest, &inner).is_whole = true;
                }
            }
        }
    }

    fn tally(&mut self, runner: Runner) -> &mut Tally {
        self.tallies.entry(runner).or_default()
    }

    /// Takes in each number with the word after it.
    fn count(&mut self, runner: Runner, words: &[&str]) -> &mut Tally {
        let tally = self.tally(runner);
        for [count, name] in words.array_windows() {
            if let Ok(count) = count.parse() {
                tally.add(count, name.trim_end_matches([',', ';']));
            }
        }
        tally
    }

    fn fail(&mut self, line: &str) {
        let words = line.split_whitespace().take(12).collect::<Vec<_>>().join(" ");
        self.failure.get_or_insert(words[..words.floor_char_boundary(120)].to_owned());
    }
}

impl Tally {
    fn add(&mut self, count: u64, name: &str) {
        let sum = match name {
            "passed" | "pass" => &mut self.passed,
            "failed" | "fail" | "error" | "errors" | "cancelled" | "timed" => &mut self.failed,
            "skipped" | "ignored" => &mut self.skipped,
            "filtered" | "deselected" => &mut self.filtered,
            _ => return,
        };
        *sum = sum.saturating_add(count);
    }

    fn in_words(&self, runner: Runner) -> String {
        let unit = match (runner, self.passed) {
            (Runner::Go, 1) => "package ",
            (Runner::Go, _) => "packages ",
            _ => "",
        };
        let others = [(self.failed, "failed"), (self.skipped, "skipped"), (self.filtered, "filtered out")];
        let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, name)| format!(", {count} {name}"));
        format!("{} {unit}passed{}", self.passed, others.collect::<String>())
    }
}

/// Each of a terminal's sequences starts with Escape, and ends with a letter.
fn without_escapes(output: &str) -> String {
    let mut parts = output.split('\x1b');
    let first = parts.next().unwrap_or_default();
    let rest =
        parts.map(|part| part.split_once(|letter: char| letter.is_ascii_alphabetic()).map_or("", |(_, text)| text));
    [first].into_iter().chain(rest).collect::<String>().replace("\r\n", "\n").replace('\r', "\n")
}
