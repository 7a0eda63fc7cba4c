//! Where a name is defined and used, by the name alone. The project is searched each time, and no index is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::Context;
use mindle_document::Form;
use mindle_finder::{Hit, Phrase};
use mindle_syntax::{MAX_PARSED_BYTES, Outline};
use mindle_typeset::controls::wake;
use parking_lot::{Mutex, MutexGuard};

use super::search::{MAX_HITS, Scope};
use crate::panes::file::in_hand::Name;
use crate::shared::Shared;
use crate::worker::Lane;

const MAX_DEFINITIONS: usize = 50;
const LINES_OF_A_DEFINITION: usize = 14;
/// A file is parsed only if the name follows one of these, or stands as a method's does.
const DEFINING_WORDS: [&str; 19] = [
    "fn",
    "def",
    "func",
    "function",
    "class",
    "struct",
    "enum",
    "union",
    "trait",
    "interface",
    "protocol",
    "record",
    "type",
    "typealias",
    "const",
    "let",
    "mod",
    "#define",
    "macro_rules!",
];

pub struct Defined {
    pub path: PathBuf,
    /// From 1.
    pub line: usize,
    /// The first, from the one that has its name, without the indentation of that.
    pub lines: Vec<String>,
}

#[derive(Default)]
pub struct Found {
    /// Those of the name's own file first.
    pub definitions: Vec<Defined>,
    pub uses: Vec<Hit>,
    pub uses_of_replaced: Vec<Hit>,
    pub is_done: bool,
    pub is_cut: bool,
}

pub struct NameSearch {
    found: Arc<Mutex<Found>>,
    is_unwanted: Arc<AtomicBool>,
}

impl NameSearch {
    pub fn start(ctx: &Context, name: Name, shared: &Shared) -> Self {
        let search = Self { found: Arc::default(), is_unwanted: Arc::default() };
        let (ctx, found, is_unwanted, scope) =
            (ctx.clone(), search.found.clone(), search.is_unwanted.clone(), Scope::of(shared));
        shared.worker.run(Lane::Search, move || {
            let own = definitions_in(&name.path, name.document.form(), name.document.source(), &name.name);
            found.lock().definitions = own;
            wake(&ctx);
            let search_for = |word: &str, take: &(dyn Fn(Vec<Hit>) -> usize + Sync)| {
                Phrase::word(word).inspect(|phrase| {
                    phrase.search(scope.files(), &is_unwanted, |hits| {
                        is_unwanted.fetch_or(take(hits) > MAX_HITS, Ordering::Relaxed);
                        wake(&ctx);
                    });
                });
            };
            search_for(&name.name, &|hits| {
                let is_wanted = hits[0].path != name.path && found.lock().definitions.len() < MAX_DEFINITIONS;
                let defined =
                    (is_wanted && hits.iter().any(may_define)).then(|| definitions_on_disk(&hits[0].path, &name.name));
                let mut found = found.lock();
                found.definitions.extend(defined.flatten().into_iter().flatten());
                found.uses.extend(hits);
                found.uses.len()
            });
            if let Some(replaced) = name.replaced.as_ref().filter(|own| **own != name.name) {
                search_for(replaced, &|hits| {
                    let mut found = found.lock();
                    found.uses_of_replaced.extend(hits);
                    found.uses_of_replaced.len()
                });
            }
            let found = &mut *found.lock();
            found.definitions.sort_by_key(|own| (own.path != name.path, own.path.clone()));
            for hits in [&mut found.uses, &mut found.uses_of_replaced] {
                hits.sort_by(|one, other| one.name.cmp(&other.name));
            }
            (found.is_done, found.is_cut) = (true, scope.files().is_cut || is_unwanted.load(Ordering::Relaxed));
            wake(&ctx);
            None
        });
        search
    }

    pub fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock()
    }
}

impl Drop for NameSearch {
    fn drop(&mut self) {
        self.is_unwanted.store(true, Ordering::Relaxed);
    }
}

fn may_define(hit: &Hit) -> bool {
    let (before, after) = (&hit.excerpt[..hit.within.start], &hit.excerpt[hit.within.end..]);
    let is_a_call = before.contains(['=', '.']) || after.ends_with(';');
    before.split_whitespace().next_back().is_some_and(|word| DEFINING_WORDS.contains(&word))
        || before.starts_with("func ")
        || (!is_a_call && (after.starts_with(['(', '<']) || after.contains("=>")))
}

fn definitions_on_disk(path: &Path, name: &str) -> Option<Vec<Defined>> {
    let bytes = mindle_files::read_at_most(&mindle_files::open_regular(path).ok()?, MAX_PARSED_BYTES as u64).ok()?;
    Some(definitions_in(path, &Form::of(path, &bytes), &String::from_utf8_lossy(&bytes), name))
}

fn definitions_in(path: &Path, form: &Form, source: &str, name: &str) -> Vec<Defined> {
    let Form::Code { language } = form else { return Vec::new() };
    let outline = Outline::of(language, source).unwrap_or_default();
    let defined = |own: &mindle_syntax::Definition| {
        let start = source[..own.signature.start].rfind('\n').map_or(0, |end| end + 1);
        let text = &source[start..own.range.end];
        let indentation = &text[..text.len() - text.trim_start().len()];
        let shown = |line: &str| {
            let line = line.strip_prefix(indentation).unwrap_or(line);
            line[..line.floor_char_boundary(200)].replace('\t', "    ")
        };
        let lines = text.lines().take(LINES_OF_A_DEFINITION).map(shown).collect();
        Defined { path: path.to_owned(), line: source[..start].matches('\n').count() + 1, lines }
    };
    // Rust's `impl` blocks have their type's name, and do not define it.
    let is_own = |own: &&mindle_syntax::Definition| {
        own.name == name
            && !source[..own.signature.start]
                .rsplit('\n')
                .next()
                .is_some_and(|line| line.trim_start().starts_with("impl"))
    };
    outline.definitions.iter().filter(is_own).take(MAX_DEFINITIONS).map(defined).collect()
}
