//! Tells the changes of some files as a person would: what has moved, what is one edit many times over, and which
//! note each change answers. A file's tab is a survey of one file. Nothing here touches the disk.

mod authorship;
mod claim;
mod excerpt;
mod generated;
mod listing;
mod moves;
mod order;
mod pieces;
mod repeats;
#[cfg(test)]
mod tests;
mod text;
mod ties;
mod tokens;
mod told;

use rayon::prelude::*;

pub use authorship::{Author, Authorship, Step};
pub use claim::{Claim, Claims, Named, Remembered};
pub use excerpt::Excerpt;
pub use generated::{has_generated_header, has_generated_name};
pub use listing::Listed;
pub use moves::Move;
pub use order::reading_order;
pub use text::ChangedText;
pub use ties::Clue;
pub use tokens::{bag_of, likeness, words};
pub use told::{Change, Departure, FileEdit, Group, Kind, Reason, Repeat, Standing, Tie, Told};

/// One of the files that are surveyed together.
#[derive(Clone, Copy)]
pub struct Surveyed<'a> {
    pub path: &'a std::path::Path,
    pub text: &'a ChangedText,
    pub claims: &'a Claims,
    /// `None` if no recorded turn has touched it.
    pub authorship: Option<&'a std::sync::Arc<Authorship>>,
    /// Nothing moves to or from it, and its edits are in no group.
    pub is_generated: bool,
}

/// What there is to tell of each file.
pub fn survey(files: &[Surveyed<'_>]) -> Vec<Told> {
    // Comparing prose is most of the work, and each file's is its own.
    files.par_iter().filter_map(|file| file.text.prose()).for_each(|changes| _ = changes.hunks());
    let mut moves = moves::find(files);
    let mut all: Vec<_> = files.iter().enumerate().map(|(index, file)| pieces::cut(file, index, &mut moves)).collect();
    let moves: Vec<_> = moves.into_par_iter().map(|block| std::sync::Arc::new(Move::of(files, &block))).collect();
    let groups = repeats::find(files, &mut all);
    let mut told: Vec<_> = files.iter().zip(all).map(|(file, own)| own.into_told(file, &moves, &groups)).collect();
    ties::tie(files, &mut told);
    for (file, told) in files.iter().zip(&mut told) {
        file.authorship.inspect(|authorship| told.attribute(file.text, authorship));
    }
    repeats::fold(&mut told);
    told
}
