//! What a shell line says of the tests that it runs.

use std::path::{Path, PathBuf};

use super::shell::{Simple, commands_in};

const RUNNERS: [&str; 15] = [
    "pytest",
    "py.test",
    "unittest",
    "tox",
    "nox",
    "jest",
    "vitest",
    "mocha",
    "ava",
    "rspec",
    "phpunit",
    "ctest",
    "gotestsum",
    "bats",
    "cargo-nextest",
];
/// These run tests with `test` as their verb or task.
const BUILD_TOOLS: [&str; 20] = [
    "cargo",
    "go",
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "deno",
    "make",
    "just",
    "task",
    "rake",
    "swift",
    "dotnet",
    "mix",
    "mvn",
    "gradle",
    "gradlew",
    "bazel",
    "hatch",
    "playwright",
];
/// With one of these, a runner runs nothing.
const NOT_RUNNING: [&str; 10] =
    ["--no-run", "--list", "-list", "--listTests", "--collect-only", "--co", "--help", "-h", "--version", "--dry-run"];
/// Each picks some of the tests.
const FILTERS: [&str; 26] = [
    "-k",
    "-m",
    "-t",
    "-E",
    "-g",
    "-run",
    "-skip",
    "-short",
    "--lf",
    "--last-failed",
    "--deselect",
    "--ignore",
    "--lib",
    "--doc",
    "--test",
    "--bin",
    "--package",
    "--exclude",
    "--skip",
    "--filter",
    "--grep",
    "--changed",
    "--onlyChanged",
    "--shard",
    "--testNamePattern",
    "--testPathPattern",
];
/// The word after one of these is its value, and no name of a test.
const WITH_VALUE: [&str; 24] = [
    "-n",
    "-j",
    "-p",
    "-c",
    "-o",
    "-W",
    "-F",
    "-count",
    "-timeout",
    "-tags",
    "--tb",
    "--maxfail",
    "--timeout",
    "--color",
    "--cov",
    "--features",
    "--profile",
    "--target",
    "--jobs",
    "--test-threads",
    "--reporter",
    "--test-reporter",
    "--config",
    "--durations",
];
/// With one of these, node may run no test of a file, and then counts the file as a test that passes.
const NODE_FILTERS: [&str; 3] = ["--test-name-pattern", "--test-skip-pattern", "--test-only"];
/// As arguments, these mean all the tests.
const EVERYTHING: [&str; 7] = ["run", "discover", ".", "./...", "tests", "test", "--"];
/// These change no file, unless their output is sent to one.
const HARMLESS: [&str; 26] = [
    "tail", "head", "grep", "egrep", "rg", "cat", "tee", "wc", "sort", "uniq", "cut", "tr", "awk", "echo", "printf",
    "ls", "cd", "pwd", "true", "exit", "date", "sleep", "done", "fi", "}", "[",
];
const HARMLESS_VERBS: [&str; 13] =
    ["status", "diff", "log", "show", "add", "commit", "push", "clippy", "check", "build", "vet", "lint", "typecheck"];

/// A line that runs tests.
#[derive(Debug)]
pub struct TestCommand {
    /// Where its first tests are run.
    pub folder: PathBuf,
    /// It names some tests, files or packages.
    pub has_filter: bool,
    /// Something after the tests may change files, as in `git stash; cargo test; git stash pop`.
    pub may_write_afterwards: bool,
    pub(super) has_node_filter: bool,
    /// How many different runners it starts.
    pub(super) runners: usize,
    /// What comes after the first tests, and may have cut their output.
    pub(super) later: Vec<Simple>,
}

impl TestCommand {
    /// `None` if it runs no tests. `folder` is where it starts.
    pub fn of(line: &str, folder: &Path) -> Option<Self> {
        let mut commands = commands_in(line);
        let first = commands.iter().position(|command| arguments_of_tests(command).is_some())?;
        let mut folder = folder.to_owned();
        for command in commands[..first].iter().filter(|command| command.program == "cd") {
            folder.extend(command.arguments.first());
        }
        let tests: Vec<_> =
            commands.iter().filter_map(|command| Some((command.name(), arguments_of_tests(command)?))).collect();
        let has_filter = tests.iter().all(|(name, arguments)| picks_some(name, arguments));
        let has_node_filter = tests.iter().flat_map(|(_, arguments)| *arguments).any(|word| is_node_filter(word));
        let runners = tests.iter().map(|(name, _)| name).collect::<std::collections::HashSet<_>>().len();
        let later = commands.split_off(first + 1);
        let may_write_afterwards =
            later.iter().any(|command| arguments_of_tests(command).is_none() && may_write(command));
        Some(Self { folder, has_filter, may_write_afterwards, has_node_filter, runners, later })
    }
}

/// Whether a line prints the person's notes with Mindle's own command.
pub fn reads_notes(line: &str) -> bool {
    let prints_notes = |verb: &String| matches!(&**verb, "list" | "export" | "inbox");
    commands_in(line)
        .iter()
        .any(|command| command.name() == "mindle" && command.arguments.first().is_some_and(prints_notes))
}

/// Those that are for the runner, if it is one.
fn arguments_of_tests(command: &Simple) -> Option<&[String]> {
    let (name, arguments) = (command.name(), &command.arguments[..]);
    let after = |is_it: &dyn Fn(&str) -> bool| Some(&arguments[arguments.iter().position(|word| is_it(word))? + 1..]);
    let verb = arguments.iter().find(|word| !word.starts_with(['-', '+'])).map(String::as_str);
    match name {
        _ if arguments.iter().any(|word| NOT_RUNNING.contains(&&**word)) => None,
        _ if RUNNERS.contains(&name) => Some(arguments),
        "node" | "tsx" => arguments.iter().any(|word| word == "--test").then_some(arguments),
        "cargo" if verb == Some("nextest") => after(&|word| matches!(word, "run" | "r")),
        "cargo" | "go" => after(&|word| Some(word) == verb && matches!(word, "test" | "t")),
        _ if matches!(verb, Some("install" | "add" | "i" | "remove" | "uninstall" | "why" | "view" | "ls")) => None,
        _ if BUILD_TOOLS.contains(&name) => after(&|word| is_task_of_tests(word) || RUNNERS.contains(&word)),
        _ if name.starts_with("python") => match arguments {
            [script, verb, rest @ ..] if script.ends_with("manage.py") && verb == "test" => Some(rest),
            _ if arguments.iter().any(|word| word == "-m") => after(&|word| RUNNERS.contains(&word)),
            _ => None,
        },
        "sh" | "bash" => after(&|word| Some(word) == verb && is_script_of_tests(word)),
        _ => (command.program.contains('/') && is_script_of_tests(&command.program)).then_some(arguments),
    }
}

fn is_task_of_tests(word: &str) -> bool {
    word.split([':', '-', '_']).next().is_some_and(|first| matches!(first, "test" | "tests"))
}

/// As `tests/run` and `./run_tests.sh`.
fn is_script_of_tests(path: &str) -> bool {
    let path = Path::new(path);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_in_tests = path.parent().is_some_and(|folder| folder.ends_with("tests") || folder.ends_with("test"));
    (is_in_tests && name == "run") || name.split(['-', '_']).any(|word| matches!(word, "test" | "tests" | "runtests"))
}

fn picks_some(name: &str, arguments: &[String]) -> bool {
    // By itself it tests one package.
    if name == "go" && !arguments.iter().any(|word| word == "./...") {
        return true;
    }
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let option = word.split('=').next().unwrap_or_default();
        let is_filter = FILTERS.contains(&option) && !(option == "--test" && name != "cargo");
        if is_filter || is_node_filter(word) || (option == "-p" && name == "cargo") {
            return true;
        } else if WITH_VALUE.contains(&&**word) {
            words.next();
        } else if !word.starts_with('-') && !EVERYTHING.contains(&word.trim_end_matches('/')) {
            return true;
        }
    }
    false
}

fn is_node_filter(word: &str) -> bool {
    word.split('=').next().is_some_and(|option| NODE_FILTERS.contains(&option))
}

fn may_write(command: &Simple) -> bool {
    let has = |word: &str| command.arguments.iter().any(|own| own == word);
    let verb = command.arguments.iter().find(|word| !word.starts_with('-') && *word != "run");
    let only_looks = HARMLESS.contains(&command.name())
        || (command.name() == "sed" && !command.arguments.iter().any(|word| word.starts_with("-i")))
        || verb.is_some_and(|verb| {
            HARMLESS_VERBS.contains(&&**verb)
                && (command.name() == "git" || BUILD_TOOLS.contains(&command.name()) || command.name() == "ruff")
        })
        || matches!(command.name(), "mypy" | "tsc" | "eslint")
        || has("--check");
    command.writes_a_file || has("--fix") || !only_looks
}
