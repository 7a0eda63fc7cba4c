//! A phrase as it reads, whatever markup and line ends stand between its words in the source.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::sinks::Bytes;
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder};

use crate::Files;
use crate::files::File;

/// A larger file is passed over.
pub const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_QUERY_BYTES: usize = 300;
/// Of the line on each side of a match.
const CONTEXT_BYTES: [usize; 2] = [40, 160];

/// What takes no room on the page: emphasis, code and link marks, a link's target, a tag, an escape.
const MARK: &str = r"(?:\]\([^)\n]*\)|</?[a-z]+>|[*_`~\[\]\\])";
/// What reads as a space, with the marks that start a quote's line or part a table's cells.
const SPACE: &str = r"(?:\s[>|]*|&nbsp;|<br */?>)";

pub struct Phrase(RegexMatcher);

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub path: PathBuf,
    pub name: String,
    /// Where it starts, from 1.
    pub line: usize,
    /// As the file has it.
    pub source: String,
    /// The text around it, on one line, and where it is in that.
    pub excerpt: String,
    pub within: Range<usize>,
    pub is_heading: bool,
}

impl Phrase {
    /// `None` if there are no words, or far too many.
    pub fn new(query: &str) -> Option<Self> {
        let words: Vec<_> = query.split_whitespace().map(pattern_of_word).collect();
        if words.is_empty() || query.len() > MAX_QUERY_BYTES {
            return None;
        }
        let pattern = words.join(&format!("{MARK}*{SPACE}(?:{MARK}|{SPACE})*"));
        RegexMatcherBuilder::new().case_insensitive(true).build(&pattern).ok().map(Self)
    }

    /// Exactly that word, and no longer one that holds it.
    pub fn word(word: &str) -> Option<Self> {
        RegexMatcherBuilder::new()
            .line_terminator(Some(b'\n'))
            .word(true)
            .build(&regex_syntax::escape(word))
            .ok()
            .map(Self)
    }

    /// Tells of each file's hits as they are found, from several threads, until `is_unwanted` is set.
    pub fn search(&self, files: &Files, is_unwanted: &AtomicBool, found: impl Fn(Vec<Hit>) + Sync) {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut builder = SearcherBuilder::new();
            builder.multi_line(true).binary_detection(BinaryDetection::quit(0)).heap_limit(Some(MAX_FILE_BYTES));
            let mut searcher = builder.build();
            let phrase = Self(self.0.clone());
            while let Some(file) = files.all.get(next.fetch_add(1, Ordering::Relaxed))
                && !is_unwanted.load(Ordering::Relaxed)
            {
                // One that is gone, too large or not ours to read has nothing that could be opened.
                let hits = phrase.hits_in(&mut searcher, file).unwrap_or_default();
                if !hits.is_empty() {
                    found(hits);
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().map_or(2, usize::from) {
                scope.spawn(work);
            }
        });
    }

    fn hits_in(&self, searcher: &mut Searcher, file: &File) -> io::Result<Vec<Hit>> {
        let mut hits = Vec::new();
        let sink = Bytes(|first_line, lines: &[u8]| {
            let mut line = first_line as usize;
            let mut counted = 0;
            let mut last_line = 0;
            self.0.find_iter(lines, |found| {
                line += lines[counted..found.start()].iter().filter(|&&byte| byte == b'\n').count();
                counted = found.start();
                if line != last_line {
                    last_line = line;
                    hits.push(hit(file, line, lines, found.start()..found.end()));
                }
                true
            })?;
            Ok(true)
        });
        searcher.search_path(&self.0, &file.path, sink)?;
        Ok(hits)
    }
}

/// Marks may also stand between a word and the punctuation on it.
fn pattern_of_word(word: &str) -> String {
    let mut pattern = String::new();
    let mut last: Option<char> = None;
    for character in word.chars() {
        if last.is_some_and(|last| !last.is_alphanumeric() || !character.is_alphanumeric()) {
            pattern += &format!("{MARK}*");
        }
        last = Some(character);
        match character {
            '\'' | '‘' | '’' => pattern += "['‘’]",
            '"' | '“' | '”' => pattern += "[\"“”]",
            other => pattern += &regex_syntax::escape(other.encode_utf8(&mut [0; 4])),
        }
    }
    pattern
}

fn hit(file: &File, line: usize, lines: &[u8], found: Range<usize>) -> Hit {
    let before = &lines[found.start.saturating_sub(4 * CONTEXT_BYTES[0])..found.start];
    let before = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
    let after = &lines[found.end..lines.len().min(found.end + CONTEXT_BYTES[1])];
    let after = String::from_utf8_lossy(after.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let source = String::from_utf8_lossy(&lines[found]).into_owned();

    let is_markdown = file.name.to_lowercase().ends_with(".md");
    let is_heading = is_markdown && before.starts_with('#') && before.trim_start_matches('#').starts_with(' ');
    let whole = if is_heading { before.trim_start_matches('#') } else { &before }.trim_start();
    let mut excerpt = match whole.len().checked_sub(CONTEXT_BYTES[0]) {
        Some(excess @ 1..) => {
            let end = &whole[whole.ceil_char_boundary(excess)..];
            format!("…{}", end.split_once(' ').map_or(end, |(_, rest)| rest))
        }
        _ => whole.to_owned(),
    };
    let start = excerpt.len();
    excerpt += &source.split_whitespace().collect::<Vec<_>>().join(" ");
    let within = start..excerpt.len();
    excerpt += after.trim_end_matches(|last: char| last.is_whitespace() || last == '\u{FFFD}');
    Hit { path: file.path.clone(), name: file.name.clone(), line, source, excerpt, within, is_heading }
}
