//! Files by a few letters of their paths.

use std::cmp::Reverse;
use std::path::PathBuf;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use crate::files::{File, Files};

/// Fewer names are not worth a thread.
const MIN_SHARE: usize = 4000;

#[derive(Clone, Debug)]
pub struct NameMatch {
    pub path: PathBuf,
    pub name: String,
    /// Each typed word is in it as it was typed, and not only its letters.
    pub has_words: bool,
}

impl Files {
    /// The best first.
    pub fn named<'a>(&'a self, query: &str, limit: usize) -> Vec<NameMatch> {
        let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let threads = std::thread::available_parallelism().map_or(2, usize::from);
        let mut ranked = Vec::new();
        std::thread::scope(|scope| {
            let shares = self.all.chunks(self.all.len().div_ceil(threads).max(MIN_SHARE));
            let workers: Vec<_> = shares.map(|share| scope.spawn(|| score(&pattern, share))).collect();
            for worker in workers {
                ranked.extend(worker.join().expect("scoring does not panic"));
            }
        });
        let order = |(score, file): &(u32, &'a File)| (Reverse(*score), file.name.len(), file.name.as_str());
        if ranked.len() > limit {
            ranked.select_nth_unstable_by_key(limit, order);
            ranked.truncate(limit);
        }
        ranked.sort_unstable_by_key(order);
        let query = query.to_lowercase();
        let found = ranked.into_iter().map(|(_, file)| {
            let has_words = query.split_whitespace().all(|word| file.name.to_lowercase().contains(word));
            NameMatch { path: file.path.clone(), name: file.name.clone(), has_words }
        });
        found.collect()
    }
}

fn score<'a>(pattern: &Pattern, files: &'a [File]) -> Vec<(u32, &'a File)> {
    let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
    let mut buffer = Vec::new();
    let mut scored = Vec::new();
    for file in files {
        if let Some(score) = pattern.score(Utf32Str::new(&file.name, &mut buffer), &mut matcher) {
            scored.push((score, file));
        }
    }
    scored
}
