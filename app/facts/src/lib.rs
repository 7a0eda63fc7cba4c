//! Plain statements about some changed files, which a reviewer must not miss. Nothing here touches the disk.
//!
//! Noise would make them useless, so all files are looked at together: what has only moved, or been renamed, is no fact.

mod code;
mod dependencies;
mod fact;
mod file;
mod manifests;
mod paths;
mod sightings;
mod test_cases;
mod test_changes;
#[cfg(test)]
mod tests;

pub use fact::{Fact, Facts, Kind, Unexamined};
pub use file::Examined;

pub fn examine(files: &[Examined<'_>]) -> Facts {
    let mut facts = Facts::default();
    test_changes::add(files, &mut facts);
    sightings::add(files, &mut facts);
    dependencies::add(files, &mut facts);
    facts.all.extend(files.iter().filter_map(paths::fact_of));
    facts.settle();
    facts
}
