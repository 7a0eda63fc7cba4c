//! The names that manifests have gained.

use std::collections::BTreeSet;

use mindle_document::{Pair, Side};
use mindle_survey::ChangedText;

use crate::fact::{Facts, Kind};
use crate::file::{Examined, changed_bytes};
use crate::manifests::{Format, same_spelling};
use crate::sightings::quote_of;

pub fn add(files: &[Examined<'_>], facts: &mut Facts) {
    let mut manifests = Vec::new();
    for (file, text, format) in files.iter().filter_map(|file| Some((file, file.text?, Format::of(file.name)?))) {
        let names = text
            .sources()
            .map(|source| if source.trim().is_empty() { Some(BTreeSet::new()) } else { format.names_in(source) });
        match names.before.zip(names.after) {
            Some((before, after)) => manifests.push((file, text, Pair::new(before, after))),
            None => facts.unexamined.push(file.unexamined("It does not parse, so its dependencies were not compared.")),
        }
    }
    // One that the project had already, in another of its changed manifests, is not new to it.
    let known: BTreeSet<_> =
        manifests.iter().flat_map(|(_, _, names)| &names.before).map(|name| same_spelling(name)).collect();
    for (file, text, names) in &manifests {
        let new: Vec<_> = names.after.iter().filter(|name| !known.contains(&same_spelling(name))).collect();
        let lines = if new.is_empty() { Default::default() } else { first_lines_of_names(text) };
        for name in new {
            let line = lines.get(name.rsplit(':').next().unwrap_or(name)).map(|&line| (Side::After, line));
            facts.all.push(file.fact(
                Kind::DependencyAdded,
                line,
                name,
                format!("{} is a new dependency.", quote_of(name)),
            ));
        }
    }
}

/// Each name that an added line has outside a comment, with the first such line.
fn first_lines_of_names(text: &ChangedText) -> rustc_hash::FxHashMap<&str, usize> {
    let mut lines = rustc_hash::FxHashMap::default();
    for line in changed_bytes(text, Side::After).flat_map(|(_, bytes)| text.lines_of(Side::After, &bytes)) {
        let code = text.line(Side::After, line).split('#').next().unwrap_or_default();
        let names = code.split(|sign: char| !sign.is_alphanumeric() && !"@/._-".contains(sign));
        // A table's head and a dotted key have the name as one of their parts, and an address as its last.
        for name in names.flat_map(|name| name.split(['.', '/']).chain(name.rsplit('/').next()).chain([name])) {
            lines.entry(name).or_insert(line);
        }
    }
    lines
}
