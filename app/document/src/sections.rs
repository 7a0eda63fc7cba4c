//! Which sections of a Markdown source have changed places.
//!
//! This is settled before any line is compared, because a diff pairs the fences and the boilerplate of a moved
//! section with those of its neighbours. Headings are told from the lines alone: one fence that is left open would
//! have the parser read the two texts differently.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diff::{Difference, line_starts, lines_of};
use crate::pair::{Pair, Side};
use crate::runs::{hash_of, heaviest_in_order, unique_pairs};

/// Less text than this, or text less alike, reads better as removed in one place and written in another.
pub const MIN_MOVED_BYTES: usize = 24;
pub const MIN_MOVED_LIKENESS: f32 = 0.5;

/// What looks like a heading inside a fence has no section under it.
const FENCED_LEVEL: usize = 7;

/// All are ranges of the two sources.
pub struct Rearrangement {
    /// Each is one or more sections that have moved together.
    pub moved: Vec<Difference>,
    /// The stretches between the places that those have left or come to.
    pub in_place: Vec<Difference>,
    /// What stands under a heading and is the same in both, in the old order.
    pub same_bodies: Vec<Difference>,
}

/// From one heading to the next, of any level.
struct Section {
    source: Range<usize>,
    body: Range<usize>,
    /// 0 for what stands above the first heading.
    level: usize,
    /// Of its heading without the digits, which change when sections are numbered anew.
    title: u64,
}

impl Rearrangement {
    /// `None` if every section is in its place.
    pub fn between(sources: Pair<&str>) -> Option<Self> {
        let middle = Difference::with_margin(sources.before, sources.after);
        let sections = Pair::from_fn(|side| sections_of(sources[side], &middle[side]));
        if sections.iter().any(|own| own.len() < 2) {
            return None;
        }
        let partners = sections.as_ref().map(|own| vec![None; own.len()]);
        let mut pairing = Pairing { sources, sections, partners };
        pairing.pair_all();
        pairing.rearrangement()
    }
}

fn sections_of(source: &str, within: &Range<usize>) -> Vec<Section> {
    let starts = line_starts(&source[within.clone()]);
    let lines = lines_of(&source[within.clone()], &starts);
    let mut sections: Vec<Section> = Vec::new();
    let mut open_fence = None;
    for (index, line) in lines.iter().enumerate() {
        let mut level = level_of(&lines, index);
        if level > 0 && open_fence.is_some() {
            level = FENCED_LEVEL;
        }
        let words = line.trim();
        let fence = &words[..words.len() - words.trim_start_matches(['`', '~']).len()];
        open_fence = match open_fence {
            Some(open) => Some(open).filter(|&open| !(fence == words && fence.starts_with(open))),
            None => Some(fence).filter(|fence| fence.len() >= 3 && !words[fence.len()..].contains('`')),
        };
        let line_range = within.start + starts[index]..within.start + starts[index + 1];
        match sections.last_mut().filter(|_| level == 0) {
            Some(open) => (open.source.end, open.body.end) = (line_range.end, line_range.end),
            None if level == 0 => {
                sections.push(Section { source: line_range.clone(), body: line_range, level, title: 0 })
            }
            None => {
                let title = hash_of(&line.trim().replace(|sign: char| sign.is_ascii_digit(), ""));
                sections.push(Section { body: line_range.end..line_range.end, source: line_range, level, title });
            }
        }
    }
    sections
}

/// 0 for a line that is no heading.
fn level_of(lines: &[&str], index: usize) -> usize {
    let line = lines[index];
    let signs = line.len() - line.trim_start_matches('#').len();
    if (1..=6).contains(&signs) && line[signs..].starts_with(' ') {
        return signs;
    }
    let stands_alone = line.starts_with(char::is_alphanumeric) && (index == 0 || lines[index - 1].trim().is_empty());
    let below = lines.get(index + 1).filter(|_| stands_alone).map_or("", |below| below.trim_end());
    let is_made_of = |sign: char| below.len() >= 3 && below.chars().all(|own| own == sign);
    if is_made_of('=') { 1 } else { 2 * usize::from(is_made_of('-')) }
}

struct Pairing<'a> {
    sources: Pair<&'a str>,
    sections: Pair<Vec<Section>>,
    partners: Pair<Vec<Option<usize>>>,
}

impl Pairing<'_> {
    /// The surest evidence goes first. Sections that repeat word for word are told apart by their neighbours.
    fn pair_all(&mut self) {
        self.pair_unique(|section, source| hash_of(&(section.title, source[section.body.clone()].trim())));
        self.pair_unique(|section, _| section.title);
        self.pair_by_lines();
        self.pair_neighbours(-1, |pairing, old, new| {
            let Pair { before, after } = &pairing.sections;
            before[old].level == after[new].level && before[old].level < before[old + 1].level
        });
        for step in [1, -1] {
            self.pair_neighbours(step, |pairing, old, new| pairing.likeness(old, new) >= MIN_MOVED_LIKENESS);
        }
    }

    fn join(&mut self, old: usize, new: usize) {
        self.partners.before[old] = Some(new);
        self.partners.after[new] = Some(old);
    }

    fn is_free(&self, old: usize, new: usize) -> bool {
        self.partners.before.get(old) == Some(&None) && self.partners.after.get(new) == Some(&None)
    }

    fn free(&self, side: Side) -> impl Iterator<Item = (usize, &Section)> {
        self.sections[side].iter().enumerate().filter(move |(index, _)| self.partners[side][*index].is_none())
    }

    fn pair_unique(&mut self, key_of: impl Fn(&Section, &str) -> u64) {
        let keyed: Pair<(Vec<_>, Vec<_>)> = Pair::from_fn(|side| {
            self.free(side).map(|(index, section)| (index, key_of(section, self.sources[side]))).unzip()
        });
        for (old, new) in unique_pairs(&keyed.before.1, &keyed.after.1) {
            self.join(keyed.before.0[old], keyed.after.0[new]);
        }
    }

    /// For a section whose heading is new: the lines that each text has once vote for its partner.
    fn pair_by_lines(&mut self) {
        let sources = self.sources;
        let lines: Pair<(Vec<_>, Vec<_>)> = Pair::from_fn(|side| {
            let of_section = |(index, section): (usize, &Section)| {
                sources[side][section.body.clone()].lines().map(move |line| (index, line.trim()))
            };
            self.free(side).flat_map(of_section).unzip()
        });
        let mut votes: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for (old, new) in unique_pairs(&lines.before.1, &lines.after.1) {
            *votes.entry((lines.before.0[old], lines.after.0[new])).or_default() += lines.before.1[old].len();
        }
        let mut votes: Vec<_> = votes.into_iter().map(|(pair, weight)| (weight, pair)).collect();
        votes.sort_unstable();
        for (weight, (old, new)) in votes.into_iter().rev() {
            let longer = self.sections.before[old].body.len().max(self.sections.after[new].body.len());
            if self.is_free(old, new) && 3 * weight >= longer {
                self.join(old, new);
            }
        }
    }

    fn pair_neighbours(&mut self, step: isize, belong: impl Fn(&Self, usize, usize) -> bool) {
        let count = self.sections.before.len();
        for known in (0..count).map(|index| if step > 0 { index } else { count - 1 - index }) {
            let Some(partner) = self.partners.before[known] else { continue };
            let [old, new] = [known, partner].map(|index| index.wrapping_add_signed(step));
            if self.is_free(old, new) && belong(self, old, new) {
                self.join(old, new);
            }
        }
    }

    fn likeness(&self, old: usize, new: usize) -> f32 {
        let source = self.source_of(&Difference { before: old..old + 1, after: new..new + 1 });
        likeness(Pair::from_fn(|side| &self.sources[side][source[side].clone()]))
    }

    fn source_of(&self, indices: &Difference) -> Difference {
        let Pair { before, after } = Pair::from_fn(|side| {
            self.sections[side][indices[side].start].source.start..self.sections[side][indices[side].end - 1].source.end
        });
        Difference { before, after }
    }

    fn rearrangement(&self) -> Option<Rearrangement> {
        let pairs: Vec<_> =
            self.partners.before.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))).collect();
        let weighed: Vec<_> = pairs.iter().map(|&(_, new)| (new, self.sections.after[new].source.len())).collect();
        let stays = heaviest_in_order(&weighed);
        let mut ranks: Vec<_> = pairs.iter().map(|&(_, new)| new).collect();
        ranks.sort_unstable();
        let rank_of = |new: usize| ranks.partition_point(|&other| other < new);

        let mut found = Rearrangement { moved: Vec::new(), in_place: Vec::new(), same_bodies: Vec::new() };
        let pairs: Vec<_> = pairs.iter().zip(stays).map(|(&(old, new), stays)| (old, new, stays)).collect();
        for together in pairs.chunk_by(|one, next| one.2 == next.2 && rank_of(one.1) + 1 == rank_of(next.1)) {
            let [(first_old, first_new, stays), (last_old, last_new, _)] = [together[0], together[together.len() - 1]];
            let source =
                self.source_of(&Difference { before: first_old..last_old + 1, after: first_new..last_new + 1 });
            let texts = Pair::from_fn(|side| &self.sources[side][source[side].clone()]);
            if stays {
                found.in_place.push(source);
            } else if texts.before.trim().len() >= MIN_MOVED_BYTES && likeness(texts) >= MIN_MOVED_LIKENESS {
                found.moved.push(source);
            } else {
                continue;
            }
            for &(old, new, _) in together {
                let [before, after] =
                    [&self.sections.before[old], &self.sections.after[new]].map(|own| own.body.clone());
                if self.sources.before[before.clone()].trim_end() == self.sources.after[after.clone()].trim_end() {
                    found.same_bodies.extend(Difference { before, after }.trimmed(self.sources.before));
                }
            }
        }
        (!found.moved.is_empty()).then_some(found)
    }
}

/// The share of their letters that lie in words which both have.
fn likeness(texts: Pair<&str>) -> f32 {
    let mut counts: FxHashMap<&str, Pair<usize>> = FxHashMap::default();
    for side in Side::BOTH {
        for word in texts[side].split_whitespace() {
            counts.entry(word).or_default()[side] += word.len();
        }
    }
    let shared: usize = counts.values().map(|letters| letters.before.min(letters.after)).sum();
    2.0 * shared as f32 / counts.values().map(|letters| letters.before + letters.after).sum::<usize>().max(1) as f32
}
