//! Finds a long string without reading the whole text, which a thousand notes would each do.
//!
//! The text is cut into pieces of one length. Any string of nearly twice that length covers one of them whole.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::chains::Chains;

const PIECE: usize = 16;
pub const SHORTEST: usize = 2 * PIECE - 1;

pub struct Samples(Chains);

impl Samples {
    pub fn new(text: &str) -> Self {
        Self(Chains::new(text.as_bytes().as_chunks().0.iter().map(key)))
    }

    /// In order, every place where `needle` may start, and perhaps others. It must have at least [`SHORTEST`] bytes.
    pub fn candidates(&self, needle: &str) -> Vec<usize> {
        // The middle is the least likely to be shared with other lines.
        let first = (needle.len() - SHORTEST) / 2;
        let pieces = needle.as_bytes()[first..first + SHORTEST].array_windows().zip(first..);
        let starts = pieces.flat_map(|(piece, at)| {
            self.0.positions(key(piece)).filter_map(move |position| (position * PIECE).checked_sub(at))
        });
        let mut starts: Vec<_> = starts.collect();
        starts.sort_unstable();
        starts
    }
}

fn key(piece: &[u8; PIECE]) -> u32 {
    FxBuildHasher.hash_one(u128::from_le_bytes(*piece)) as u32
}
