//! The facts that lie on one changed line. Each is sighted in both texts, and counts only if the earlier had none like it.

use std::ops::Range;
use std::sync::LazyLock;

use mindle_document::{Pair, Side, invisible_in};
use mindle_survey::{ChangedText, bag_of, likeness, words};
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Context, context_at, line_before};
use crate::fact::{Facts, Kind};
use crate::file::{Examined, changed_bytes};

/// With this share of the words around them in common, two sightings are one that has moved.
const MOVED_LIKENESS: f32 = 0.5;
/// A new sighting is compared with so many earlier ones.
const MOST_COMPARED: usize = 200;
const MOST_QUOTED_BYTES: usize = 80;
/// A placeholder, such as a row of `x`, has fewer.
const LEAST_LETTERS_OF_A_SECRET: usize = 12;

/// Its first group is what a sighting is named by.
struct Rule {
    kind: Kind,
    context: Context,
    pattern: Regex,
}

static RULES: LazyLock<[Rule; 5]> = LazyLock::new(|| {
    let directives = concat!(
        r"(?:#|//|/\*|<!--|--)[ \t]*(noqa|NOQA|(?:type|pyright|ty|pyre|mypy): ?ignore|(?:ruff|flake8): ?noqa|pylint: ?disable",
        r"|(?:es|ox|style|t[sf])lint[-:]disable|biome-ignore|deno-lint-ignore|@ts-(?:ignore|expect-error|nocheck)",
        r"|nolint|NOLINT|lint:ignore|nosec|nosemgrep|NOSONAR|swiftlint:disable|rubocop:disable|shellcheck disable)"
    );
    let attributes = r"(#!?\[(?:cfg_attr\([^\n]*?, *)?(?:allow|expect)|@Suppress(?:Warnings)?)\(";
    // A sentence that only speaks of a TODO has it in its middle, with no colon.
    let reminders = r"(?m)(?:^|[#/*!-])[ \t]*(TODO|FIXME)\b|\b(TODO|FIXME)[:(]";
    let stubs = r"\b(todo!|unimplemented!)[ ]?[(\[{]|\b(?:raise|throw new) (NotImplemented(?:Error|Exception))\b";
    [
        (Kind::CheckSuppressed, Context::Comment, directives),
        (Kind::CheckSuppressed, Context::Code, attributes),
        (Kind::StubAdded, Context::Comment, reminders),
        (Kind::StubAdded, Context::Code, stubs),
        (
            Kind::TestSkipped,
            Context::Code,
            r"\b((?:it|test|describe|suite)\.only|fit|fdescribe)(?:\.each\b|\(['\x22`])",
        ),
    ]
    .map(|(kind, context, pattern)| Rule { kind, context, pattern: pattern_of(pattern) })
});

/// The name of each group says whose key it is.
static SECRETS: LazyLock<Regex> = LazyLock::new(|| {
    pattern_of(concat!(
        r"(?-u:\b)(?:(?<AWS>(?:AKIA|ASIA)[0-9A-Z]{16})|(?<GitHub>gh[pousr]_[0-9A-Za-z]{36}|github_pat_[0-9A-Za-z_]{60,})",
        r"|(?<Anthropic>sk-ant-[0-9A-Za-z_-]{60,})|(?<OpenAI>sk-(?:proj|svcacct|admin)-[0-9A-Za-z_-]{60,}|sk-[0-9A-Za-z]{48})",
        r"|(?<Slack>xox[abeprs]-[0-9]{8,}-[0-9A-Za-z-]{20,})|(?<Google>AIza[0-9A-Za-z_-]{35})|(?<Stripe>[sr]k_live_[0-9A-Za-z]{24,})",
        r"|(?<GitLab>glpat-[0-9A-Za-z_-]{20,})|(?<npm>npm_[0-9A-Za-z]{36})|(?<PyPI>pypi-AgE[0-9A-Za-z_-]{50,}))",
        r"|-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)+(?<private>[0-9A-Za-z+/]{40,})"
    ))
});

/// Only a text with one of these in its changed lines is parsed for its handlers.
static HANDLER_WORDS: LazyLock<Regex> = LazyLock::new(|| pattern_of(r"except|catch|pass\b|Err\(_|err != nil"));

struct Sighting {
    kind: Kind,
    /// Two that have other names are never the same.
    name: String,
    file: usize,
    run: usize,
    /// From 0.
    line: usize,
    /// Of its line and those beside it.
    bag: Vec<u64>,
    text: String,
}

pub fn pattern_of(source: &str) -> Regex {
    Regex::new(source).expect("the patterns are fixed, and tested")
}

pub fn add(files: &[Examined<'_>], facts: &mut Facts) {
    let sighted = |side: Side| -> Vec<_> {
        let search = |(index, file): (usize, &Examined<'_>)| {
            file.text.map_or(Vec::new(), |text| Search { text, file: index, side, found: Vec::new() }.run(file))
        };
        files.par_iter().enumerate().flat_map_iter(search).collect()
    };
    let new = sighted(Side::After);
    let old = if new.is_empty() { Vec::new() } else { sighted(Side::Before) };
    for Sighting { kind, name, file, line, text, .. } in without_earlier(Pair::new(old, new)) {
        let file = &files[file];
        let subject = format!("{name}\n{}", file.text.map_or("", |text| text.line(Side::After, line).trim()));
        facts.all.push(file.fact(kind, Some((Side::After, line)), &subject, text));
    }
}

/// Each earlier one accounts for one later: first for one in its own place, and then for one that is like it.
fn without_earlier(Pair { before, mut after }: Pair<Vec<Sighting>>) -> Vec<Sighting> {
    let mut in_place: FxHashMap<_, Vec<&Sighting>> = FxHashMap::default();
    for old in &before {
        in_place.entry((old.name.clone(), old.file, old.run)).or_default().push(old);
    }
    let is_paired = |earlier: Option<&mut Vec<&Sighting>>, new: &Sighting, least: f32| {
        let Some(earlier) = earlier else { return false };
        let all = earlier.iter().map(|old| likeness(&old.bag, &new.bag)).enumerate().take(MOST_COMPARED);
        let best = all.filter(|(_, own)| *own >= least).max_by(|one, other| one.1.total_cmp(&other.1));
        best.map(|(index, _)| earlier.remove(index)).is_some()
    };
    for least in [MOVED_LIKENESS, 0.0] {
        after.retain(|new| !is_paired(in_place.get_mut(&(new.name.clone(), new.file, new.run)), new, least));
    }
    let mut rest: Vec<_> = in_place.into_values().flatten().collect();
    rest.sort_by_key(|old| (old.file, old.line));
    let mut elsewhere: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for old in rest {
        elsewhere.entry(&old.name).or_default().push(old);
    }
    for least in [1.0, MOVED_LIKENESS] {
        after.retain(|new| !is_paired(elsewhere.get_mut(&new.name), new, least));
    }
    after
}

struct Search<'a> {
    text: &'a ChangedText,
    file: usize,
    side: Side,
    found: Vec<Sighting>,
}

impl Search<'_> {
    fn run(mut self, file: &Examined<'_>) -> Vec<Sighting> {
        for (_, bytes) in changed_bytes(self.text, self.side) {
            self.for_secrets(&bytes);
            self.for_hidden_characters(&bytes);
            if file.code().is_some() {
                for rule in &*RULES {
                    self.by_rule(rule, &bytes);
                }
            }
        }
        if file.code().is_some() {
            self.for_empty_handlers();
        }
        let mut known = FxHashSet::default();
        self.found.retain(|own| known.insert((own.kind, own.line)));
        self.found
    }

    fn source(&self, bytes: &Range<usize>) -> &str {
        &self.text.sources()[self.side][bytes.clone()]
    }

    fn add(&mut self, kind: Kind, offset: usize, name: &str, text: String) {
        let line = self.text.line_at(self.side, offset);
        let Some(run) = self.text.run_at(self.side, line) else { return };
        if self.found.last().is_some_and(|last| (last.kind, last.line) == (kind, line)) {
            return;
        }
        let own = self.text.line(self.side, line);
        // A mark that stands alone is known by what it is above.
        let lines = match kind {
            Kind::SecretAdded => line..line,
            _ if own.trim_start().starts_with(['#', '/', '@']) && kind == Kind::CheckSuppressed => line..line + 2,
            _ => line..line + 1,
        };
        let around = self.text.text_of_lines(self.side, lines.start..lines.end.min(self.text.line_count(self.side)));
        let bag = bag_of(words(around).chain([name]));
        self.found.push(Sighting { kind, name: name.to_owned(), file: self.file, run, line, bag, text });
    }

    fn by_rule(&mut self, rule: &Rule, bytes: &Range<usize>) {
        let source = self.text.sources()[self.side];
        for found in rule.pattern.captures_iter(&source[bytes.clone()]) {
            let Some(name) = found.iter().skip(1).flatten().next() else { continue };
            let start = bytes.start + name.start();
            let is_quoted =
                line_before(source, start).matches('`').count() % 2 == 1 && rule.context == Context::Comment;
            if is_quoted || context_at(self.text, self.side, start) != rule.context || self.is_abstract(start, rule) {
                continue;
            }
            let quote = quote_of(&source[start..]);
            let text = match rule.kind {
                Kind::CheckSuppressed => format!("A check is suppressed: {quote}"),
                Kind::TestSkipped => format!("{} keeps all other tests from running.", name.as_str()),
                _ => format!("Left to do: {quote}"),
            };
            self.add(rule.kind, start, name.as_str(), text);
        }
    }

    /// That an abstract method raises `NotImplementedError` is its whole job.
    fn is_abstract(&self, offset: usize, rule: &Rule) -> bool {
        let holder = self.text.outline(self.side).and_then(|outline| outline.around(offset).next());
        (rule.kind, rule.context) == (Kind::StubAdded, Context::Code)
            && holder.is_some_and(|own| self.source(&(own.range.start..own.signature.start)).contains("abstractmethod"))
    }

    fn for_secrets(&mut self, bytes: &Range<usize>) {
        for found in SECRETS.captures_iter(&self.text.sources()[self.side][bytes.clone()]) {
            let mut groups = SECRETS.capture_names().flatten();
            let Some((maker, key)) = groups.find_map(|maker| Some((maker, found.name(maker)?))) else { continue };
            let letters: FxHashSet<_> = key.as_str().chars().collect();
            if letters.len() >= LEAST_LETTERS_OF_A_SECRET && !key.as_str().to_lowercase().contains("example") {
                let text = match maker {
                    "private" => "This has the shape of a private key.".to_owned(),
                    _ => format!("This has the shape of a key for {maker}."),
                };
                self.add(Kind::SecretAdded, bytes.start + found.get_match().start(), key.as_str(), text);
            }
        }
    }

    fn for_hidden_characters(&mut self, bytes: &Range<usize>) {
        let mut start = bytes.start;
        for line in self.text.sources()[self.side][bytes.clone()].split_inclusive('\n') {
            let signs = invisible_in(line, self.text.prose().is_none()).into_iter().flat_map(|at| line[at].chars());
            // A space that does not break, a byte that is no text and a terminal's colour all show as something.
            let mut hidden =
                signs.filter(|sign| !sign.is_whitespace() && !matches!(sign, '\u{FFFD}' | '\u{1B}' | '\u{2800}'));
            if let Some(sign) = hidden.next() {
                let name = format!("U+{:04X}", u32::from(sign));
                let reorders = matches!(sign, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
                let does = if reorders { "reorders the text around it" } else { "draws nothing" };
                self.add(Kind::HiddenCharacter, start, &name, format!("This line has {name}, which {does}."));
            }
            start += line.len();
        }
    }

    fn for_empty_handlers(&mut self) {
        let (text, side) = (self.text, self.side);
        // A handler may also have become empty by losing its lines.
        let may_have = Side::BOTH.into_iter().any(|side| {
            changed_bytes(text, side).any(|(_, bytes)| {
                let lines = text.lines_of(side, &bytes);
                HANDLER_WORDS.is_match(text.text_of_lines(side, lines.start.saturating_sub(1)..lines.end))
            })
        });
        for handler in may_have.then(|| text.outline(side)).flatten().iter().flat_map(|own| &own.empty_handlers) {
            let lines = text.lines_of(side, handler);
            let runs = &text.lines().runs;
            let run = runs.partition_point(|run| run[side].end <= lines.start);
            if runs.get(run).is_some_and(|run| run[side].start < lines.end) {
                let around = text.text_of_lines(side, lines.start.saturating_sub(2)..lines.start + 1);
                self.found.push(Sighting {
                    kind: Kind::ErrorIgnored,
                    name: "handler".to_owned(),
                    file: self.file,
                    run,
                    line: lines.start,
                    bag: bag_of(words(around)),
                    text: format!("A handler does nothing with its error: {}", quote_of(text.line(side, lines.start))),
                });
            }
        }
    }
}

/// The start of some source, to the end of its line. It stops before anything that has the shape of a secret.
pub fn quote_of(source: &str) -> String {
    let source = source.trim_start();
    let line = source[..source.floor_char_boundary(8 * MOST_QUOTED_BYTES)].lines().next().unwrap_or_default();
    let line = line.trim_end().trim_end_matches("*/").trim_end_matches("-->").trim_end();
    let end = SECRETS.find(line).map_or(MOST_QUOTED_BYTES, |secret| secret.start().min(MOST_QUOTED_BYTES));
    if end < line.len() { format!("{}…", &line[..line.floor_char_boundary(end)]) } else { line.to_owned() }
}
