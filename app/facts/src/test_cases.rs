//! The tests of one text, each with its assertions and with what keeps it from running.

use std::ops::Range;
use std::sync::LazyLock;

use mindle_document::Side;
use mindle_survey::{ChangedText, bag_of, words};
use mindle_syntax::{Definition, DefinitionKind, Outline};
use regex::Regex;

use crate::code::{Context, context_at};
use crate::sightings::pattern_of;

/// A helper that checks something counts too, so that moving assertions into one loses none.
static ASSERTIONS: LazyLock<Regex> = LazyLock::new(|| {
    pattern_of(concat!(
        r"(?m-u)\b(?:assert\b|_?(?:\w+_)?assert\w*!?\(|XCT(?:Assert\w*|Fail|Unwrap)\(|(?:ASSERT|EXPECT)_\w+\(|require\.\w+\(",
        r"|(?:t|tb|b)\.(?:Error|Errorf|Fatal|Fatalf|Fail|FailNow)\(|pytest\.(?:raises|warns|fail)\(|#(?:expect|require)\(",
        r"|_?(?:check|verify|require|expect|ensure|must)[A-Z_]\w*\()|(?:^|(?u:[^.0-9A-Za-z_]))(?:expect|Expect|verify|panic!)[(.<]"
    ))
});

static SKIPS: LazyLock<Regex> = LazyLock::new(|| {
    pattern_of(concat!(
        r"(?-u)\b(?:(?:pytest\.)?mark\.(?:skip|skipif|xfail)|pytest\.(?:skip|xfail|importorskip)|unittest\.(?:skip\w*|expectedFailure)",
        r"|self\.skipTest|(?:t|tb|b)\.Skip(?:f|Now)?|XCT(?:Skip\w*|ExpectFailure)|GTEST_SKIP|xit|xtest|xdescribe",
        r"|(?:it|test|describe|suite)(?:\.concurrent|\.serial)?\.(?:skip|skipIf|runIf|todo|fails|failing|fixme)|(?:this|t|ctx|context)\.skip)\b",
        r"|#\[(?:cfg_attr\((?u:.)*?, *)?ignore\b|@(?:Disabled\w*|Ignore|skip\w*|expectedFailure)\b|\.disabled\("
    ))
});

/// A text with none of these has no test, and is not parsed.
static TEST_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern_of(
        r"(?:def|func|void|int) (?:test|Test|Benchmark|Fuzz|Example)|test[\](]|@\w*Test|(?-u:\b)x?(?:it|test)[(.]",
    )
});

/// That two tests have these in common says nothing.
const IN_EVERY_TEST: [&str; 26] = [
    "test", "testing", "it", "t", "def", "fn", "func", "void", "self", "async", "await", "let", "const", "if", "err",
    "nil", "assert", "eq", "expect", "to", "be", "require", "should", "a", "the", "is",
];

pub struct TestCase<'a> {
    pub file: usize,
    pub name: &'a str,
    /// The names of the classes and suites around it.
    pub holders: Vec<&'a str>,
    /// The one that names it, from 0.
    pub line: usize,
    pub source: &'a str,
    /// The line of each.
    pub assertions: Vec<usize>,
    pub skips: Vec<usize>,
}

pub fn may_have_tests(source: &str) -> bool {
    TEST_WORDS.is_match(source)
}

pub fn tests_of(text: &ChangedText, side: Side, file: usize) -> Vec<TestCase<'_>> {
    let source = text.sources()[side];
    let Some(outline) = may_have_tests(source).then(|| text.outline(side)).flatten() else { return Vec::new() };
    let in_code = |pattern: &Regex| -> Vec<_> {
        let ends = pattern.find_iter(source).map(|found| found.end() - 1);
        ends.filter(|&offset| context_at(text, side, offset) == Context::Code).collect()
    };
    let (assertions, skips) = (in_code(&ASSERTIONS), in_code(&SKIPS));
    let lines_in = |offsets: &[usize], range: Range<usize>| -> Vec<_> {
        let inside = offsets[offsets.partition_point(|&own| own < range.start)..].iter();
        inside.take_while(|&&own| own < range.end).map(|&own| text.line_at(side, own)).collect()
    };
    let of_file = lines_in(&skips, 0..source.len()).into_iter().filter(|&line| is_for_whole_file(text, side, line));
    let of_file: Vec<_> = of_file.collect();
    let tests = outline.definitions.iter().filter(|own| own.kind == DefinitionKind::Test);
    tests
        .map(|test| {
            let heads = holders_of(outline, test).map(|holder| holder.range.start..holder.signature.end);
            let skips = heads.chain([test.range.clone()]).flat_map(|range| lines_in(&skips, range));
            let mut assertions = lines_in(&assertions, test.signature.end..test.range.end);
            assertions.dedup();
            TestCase {
                file,
                name: &test.name,
                holders: holders_of(outline, test).map(|holder| &*holder.name).collect(),
                line: text.line_at(side, test.signature.start),
                source: &source[test.range.clone()],
                assertions,
                skips: of_file.iter().copied().chain(skips).collect(),
            }
        })
        .collect()
}

fn holders_of<'a>(outline: &'a Outline, test: &'a Definition) -> impl Iterator<Item = &'a Definition> {
    std::iter::successors(Some(test), |inner| Some(&outline.definitions[inner.parent?])).skip(1)
}

/// It is in Python's `pytestmark`, which may be a list of several lines.
fn is_for_whole_file(text: &ChangedText, side: Side, line: usize) -> bool {
    let mut upwards = (0..=line).rev().take(5).map(|line| text.line(side, line));
    upwards.find(|own| !own.starts_with(char::is_whitespace)).is_some_and(|own| own.starts_with("pytestmark"))
}

impl TestCase<'_> {
    /// Its words, with each name also cut into its parts, since a renamed test keeps most of those.
    pub fn bag(&self) -> Vec<u64> {
        bag_of(words(self.source).flat_map(parts_of).filter(|part| !IN_EVERY_TEST.contains(&&**part)))
    }

    pub fn bag_of_name(&self) -> Vec<u64> {
        bag_of(words(self.name).flat_map(parts_of).filter(|part| !IN_EVERY_TEST.contains(&&**part)))
    }
}

fn parts_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = '_';
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && previous.is_lowercase()).then_some('_'));
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    spaced.split('_').filter(|part| !part.is_empty()).map(str::to_owned).collect()
}
