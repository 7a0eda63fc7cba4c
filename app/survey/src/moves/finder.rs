//! Finding moves: a rare line that is removed here and added there is followed up and down, across small edits.

use std::cmp::Reverse;

use mindle_document::{Difference, Pair, Side};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Block;
use super::lines::Lines;
use crate::Surveyed;
use crate::tokens::{bag_of, indentation_of, letters_in, likeness, words};

/// Less than this is the same by chance as often as not: so many lines with words, and so many letters in them.
const LEAST: Size = Size { lines: 2, letters: 40 };
/// A line that is removed in more places is boilerplate, and starts no move.
const MOST_TWINS: usize = 12;
/// A move goes on across so many lines that were edited, or that the diff took for unchanged.
const REACH: usize = 10;
/// So much of a move is words that were removed in one place and added in the other.
const LEAST_SHARE: f32 = 0.6;
const EDITED_LINE_LIKENESS: f32 = 0.6;
const UP: isize = -1;
const DOWN: isize = 1;

#[derive(Clone, Copy, Default)]
struct Size {
    lines: usize,
    letters: usize,
}

#[derive(Clone)]
struct Stretch {
    files: Pair<usize>,
    lines: Difference,
}

struct Finder<'a> {
    /// `None` for a file that nothing can move to or from.
    files: Vec<Option<Lines<'a>>>,
    /// Each line of a move, by its file, with the index of the move.
    owners: Pair<FxHashMap<(usize, usize), usize>>,
    /// One that has been joined to another, or given up, is `None`.
    moves: Vec<Option<Stretch>>,
}

pub fn find(files: &[Surveyed<'_>]) -> Vec<Block> {
    // Within a page, prose has moves of its own.
    let takes_part = |file: &Surveyed<'_>| !file.is_generated && (files.len() > 1 || file.text.prose().is_none());
    let lines = files.par_iter().map(|file| takes_part(file).then(|| Lines::of(file.text))).collect();
    let mut finder = Finder { files: lines, owners: Pair::default(), moves: Vec::new() };
    let mut seeds = finder.seeds();
    seeds.sort_by_cached_key(|seed| Reverse(finder.size_of(seed).letters));
    // Large ones are taken first, so that none is swallowed as an edit inside its neighbour.
    let (large, small): (Vec<_>, Vec<_>) = seeds.into_iter().partition(|seed| finder.is_enough(seed));
    for seed in large {
        for part in finder.free_parts(&seed).into_iter().filter(|part| finder.is_enough(part)).collect::<Vec<_>>() {
            finder.take(part);
        }
    }
    for index in 0..finder.moves.len() {
        finder.grow(index);
    }
    for seed in small {
        if let Some(part) = finder.free_parts(&seed).pop() {
            finder.take(part);
            finder.grow(finder.moves.len() - 1);
        }
    }
    let block =
        |Stretch { files, lines }| Block { files, cut: Difference::clone(&lines), lines, places: Pair::default() };
    finder.moves.into_iter().flatten().map(block).collect()
}

impl Stretch {
    /// The pair of lines that lies so many beyond it, counted from 0.
    fn beyond(&self, direction: isize, skipped: Pair<usize>) -> Pair<usize> {
        Pair::from_fn(|side| match direction {
            DOWN => self.lines[side].end + skipped[side],
            _ => self.lines[side].start.wrapping_sub(skipped[side] + 1),
        })
    }

    fn take_in(&mut self, lines: Pair<usize>) {
        for side in Side::BOTH {
            let own = &mut self.lines[side];
            *own = own.start.min(lines[side])..own.end.max(lines[side] + 1);
        }
    }

    fn at(files: Pair<usize>, lines: Pair<usize>) -> Self {
        Self {
            files,
            lines: Difference { before: lines.before..lines.before + 1, after: lines.after..lines.after + 1 },
        }
    }
}

impl<'a> Finder<'a> {
    fn file(&self, index: usize) -> &Lines<'a> {
        self.files[index].as_ref().expect("a stretch lies in files that take part")
    }

    /// The longest stretches that are the same line for line, around each line that is both removed and added.
    fn seeds(&self) -> Vec<Stretch> {
        let changed = |side: Side| {
            let files = self.files.iter().enumerate().filter_map(|(index, file)| Some((index, file.as_ref()?)));
            files.flat_map(move |(index, file)| {
                let lines = file.changed(side).filter_map(move |line| Some((file.words(side, line)?, index, line)));
                lines.filter(|(words, ..)| words.contains(char::is_alphanumeric))
            })
        };
        let mut removed: FxHashMap<&str, Vec<(usize, usize)>> = FxHashMap::default();
        for (words, file, line) in changed(Side::Before) {
            removed.entry(words).or_default().push((file, line));
        }
        let mut seeds = Vec::new();
        let mut followed_to: FxHashMap<(usize, usize, usize), usize> = FxHashMap::default();
        for (words, to, new) in changed(Side::After) {
            for &(from, old) in removed.get(words).filter(|twins| twins.len() <= MOST_TWINS).into_iter().flatten() {
                let file = self.file(to);
                let has_stayed =
                    file.text.prose().is_some() || file.place_of(Side::Before, old) == file.place_of(Side::After, new);
                let end = followed_to.entry((from, to, new.wrapping_sub(old))).or_default();
                if (from == to && has_stayed) || new < *end {
                    continue;
                }
                let mut seed = Stretch::at(Pair::new(from, to), Pair::new(old, new));
                self.follow(&mut seed, UP);
                self.follow(&mut seed, DOWN);
                *end = seed.lines.after.end;
                seeds.push(seed);
            }
        }
        seeds
    }

    fn words_at(&self, files: Pair<usize>, lines: Pair<usize>) -> Option<Pair<&'a str>> {
        let Pair { before, after } = Pair::from_fn(|side| self.file(files[side]).words(side, lines[side]));
        Some(Pair::new(before?, after?))
    }

    fn are_same(&self, files: Pair<usize>, lines: Pair<usize>) -> bool {
        self.words_at(files, lines).is_some_and(|words| words.before == words.after)
    }

    fn are_changed(&self, files: Pair<usize>, lines: Pair<usize>) -> bool {
        Side::BOTH.into_iter().all(|side| self.file(files[side]).is_changed(side, lines[side]))
    }

    fn is_free(&self, side: Side, file: usize, line: usize) -> bool {
        self.file(file).words(side, line).is_some()
            && !self.owners[side].contains_key(&(file, line))
            && !self.file(file).has_surely_stayed(side, line)
    }

    fn are_free(&self, files: Pair<usize>, lines: Pair<usize>) -> bool {
        Side::BOTH.into_iter().all(|side| self.is_free(side, files[side], lines[side]))
    }

    /// Takes in the lines that are the same, as far as the last that is surely part of it.
    fn follow(&self, stretch: &mut Stretch, direction: isize) {
        let mut doubtful = 0;
        while doubtful < REACH {
            let next = stretch.beyond(direction, Pair::new(doubtful, doubtful));
            if !self.are_same(stretch.files, next) || !self.are_free(stretch.files, next) {
                break;
            }
            doubtful += 1;
            let words = self.words_at(stretch.files, next).unwrap_or_default().after;
            let can_end = !words.is_empty() && (direction == DOWN || !words.starts_with([')', ']', '}']));
            if can_end && self.are_changed(stretch.files, next) {
                stretch.take_in(next);
                doubtful = 0;
            }
        }
    }

    /// Of the later lines that the earlier have too. Those that the diff took for unchanged do not count.
    fn size_of(&self, stretch: &Stretch) -> Size {
        let [from, to] = [stretch.files.before, stretch.files.after].map(|file| self.file(file));
        let removed = stretch.lines.before.clone().filter(|&line| from.is_changed(Side::Before, line));
        let removed: FxHashSet<_> = removed.map(|line| from.words(Side::Before, line)).collect();
        let mut size = Size::default();
        for line in stretch.lines.after.clone().filter(|&line| to.is_changed(Side::After, line)) {
            let letters = if removed.contains(&to.words(Side::After, line)) { to.weight(Side::After, line) } else { 0 };
            size = Size { lines: size.lines + usize::from(letters > 0), letters: size.letters + letters };
        }
        size
    }

    fn is_enough(&self, stretch: &Stretch) -> bool {
        let files = stretch.files.map(|file| self.file(file));
        let changed_words = |side: Side| {
            let lines = stretch.lines[side].clone().filter(move |&line| files[side].is_changed(side, line));
            lines.flat_map(move |line| words(files[side].text.line(side, line)))
        };
        // A paragraph of prose is one line.
        if self.size_of(stretch).lines < if files.after.text.prose().is_some() { 1 } else { LEAST.lines } {
            return false;
        }
        let removed: FxHashSet<_> = changed_words(Side::Before).collect();
        let shared: usize = changed_words(Side::After).filter(|word| removed.contains(word)).map(letters_in).sum();
        let all: usize = Side::BOTH
            .iter()
            .map(|&side| letters_in(files[side].text.text_of_lines(side, stretch.lines[side].clone())))
            .sum();
        shared >= LEAST.letters && 2.0 * shared as f32 >= LEAST_SHARE * all as f32
    }

    /// What no move has taken of a seed.
    fn free_parts(&self, seed: &Stretch) -> Vec<Stretch> {
        let mut parts: Vec<Stretch> = Vec::new();
        for (old, new) in seed.lines.before.clone().zip(seed.lines.after.clone()) {
            let lines = Pair::new(old, new);
            let is_past = parts.last().is_none_or(|last| last.lines.after.end <= new);
            let has_words = self.file(seed.files.after).weight(Side::After, new) > 0;
            if is_past && has_words && self.are_changed(seed.files, lines) && self.are_free(seed.files, lines) {
                let part = parts.push_mut(Stretch::at(seed.files, lines));
                self.follow(part, UP);
                self.follow(part, DOWN);
            }
        }
        parts.dedup_by(|next, last| next.lines.after.start < last.lines.after.end);
        parts
    }

    fn take(&mut self, stretch: Stretch) {
        self.own(&stretch, Some(self.moves.len()));
        self.moves.push(Some(stretch));
    }

    fn own(&mut self, stretch: &Stretch, owner: Option<usize>) {
        for side in Side::BOTH {
            for line in stretch.lines[side].clone().map(|line| (stretch.files[side], line)) {
                match owner {
                    Some(owner) => self.owners[side].insert(line, owner),
                    None => self.owners[side].remove(&line),
                };
            }
        }
    }

    /// Lets a move go on across edits, and gives it up if it then is too little.
    fn grow(&mut self, index: usize) {
        let Some(mut stretch) = self.moves[index].take() else { return };
        let mut has_joined = false;
        for direction in [UP, DOWN] {
            while let Some(next) = self.past_edit(&stretch, direction).or_else(|| self.edited_line(&stretch, direction))
            {
                stretch.take_in(next);
                let owner = self.owners.after.get(&(stretch.files.after, next.after));
                if let Some(Stretch { lines, .. }) = owner.and_then(|&owner| self.moves[owner].take()) {
                    stretch.take_in(Pair::new(lines.before.start, lines.after.start));
                    stretch.take_in(Pair::new(lines.before.end - 1, lines.after.end - 1));
                    has_joined = true;
                }
                self.follow(&mut stretch, direction);
            }
        }
        self.close_brackets(&mut stretch);
        let is_enough = has_joined || self.is_enough(&stretch);
        self.own(&stretch, is_enough.then_some(index));
        self.moves[index] = is_enough.then_some(stretch);
    }

    /// The nearest pair of lines at which the two texts agree again, or at which another move between them begins.
    fn past_edit(&self, stretch: &Stretch, direction: isize) -> Option<Pair<usize>> {
        let files = stretch.files;
        let room = Pair::from_fn(|side| {
            let is_free = |&count: &usize| {
                self.is_free(side, files[side], stretch.beyond(direction, Pair::new(count, count))[side])
            };
            (0..REACH).take_while(is_free).count()
        });
        let joins = || {
            let next = stretch.beyond(direction, room);
            let Pair { before, after } = Pair::from_fn(|side| self.owners[side].get(&(files[side], next[side])));
            (before? == after? && self.moves[*after?].is_some()).then_some(next)
        };
        let agrees = |skipped: &Pair<usize>| {
            let next = stretch.beyond(direction, *skipped);
            if !self.are_same(files, next)
                || !self.are_changed(files, next)
                || self.file(files.after).weight(Side::After, next.after) == 0
            {
                return false;
            }
            // What agrees must outweigh what is passed over, or any two functions would agree at their `return`.
            let mut beyond = Stretch::at(files, next);
            self.follow(&mut beyond, direction);
            let size = self.size_of(&beyond);
            size.lines >= skipped.before.max(skipped.after).div_ceil(2) && size.letters >= LEAST.letters / 4
        };
        let skips = (0..room.before + room.after).flat_map(|sum| (0..=sum).map(move |old| Pair::new(old, sum - old)));
        let skipped = skips.filter(|skipped| skipped.before < room.before && skipped.after < room.after).find(agrees);
        skipped.map(|skipped| stretch.beyond(direction, skipped)).or_else(joins)
    }

    /// The next pair of lines that are not blank, if one is the other with an edit, as a function's first line often is.
    fn edited_line(&self, stretch: &Stretch, direction: isize) -> Option<Pair<usize>> {
        let pairs = (0..REACH).map(|count| stretch.beyond(direction, Pair::new(count, count)));
        let is_blank = |lines: &Pair<usize>| self.words_at(stretch.files, *lines) == Some(Pair::new("", ""));
        let next = pairs.take_while(|lines| self.are_free(stretch.files, *lines)).find(|lines| !is_blank(lines))?;
        let bags = self.words_at(stretch.files, next)?.map(|line| bag_of(words(line)));
        let is_alike = likeness(&bags.before, &bags.after) >= EDITED_LINE_LIKENESS;
        let is_head = direction == UP && self.are_heads_of(stretch, next);
        ((is_alike || is_head) && self.are_changed(stretch.files, next)).then_some(next)
    }

    /// Both lines open a function of which the stretch is the body. It belongs with that, however much it was edited.
    fn are_heads_of(&self, stretch: &Stretch, lines: Pair<usize>) -> bool {
        Side::BOTH.into_iter().all(|side| {
            let text = self.file(stretch.files[side]).text;
            let depth = |line: usize| indentation_of(text.line(side, line)).len();
            let names_function = || {
                let holder = text.outline(side)?.around(text.lines().starts(side)[stretch.lines[side].start]).next()?;
                Some(text.line_at(side, holder.signature.start) == lines[side])
            };
            depth(lines[side]) < depth(stretch.lines[side].start) && names_function() == Some(true)
        })
    }

    /// The diff often leaves a function's last brace behind, as that of the function above it.
    fn close_brackets(&self, stretch: &mut Stretch) {
        let depth_of = |text: &str| {
            text.matches(['(', '[', '{']).count() as isize - text.matches([')', ']', '}']).count() as isize
        };
        let mut depth =
            depth_of(self.file(stretch.files.after).text.text_of_lines(Side::After, stretch.lines.after.clone()));
        while depth > 0 {
            let next = stretch.beyond(DOWN, Pair::default());
            if !self.are_same(stretch.files, next) || !self.are_free(stretch.files, next) {
                break;
            }
            depth += depth_of(self.words_at(stretch.files, next).unwrap_or_default().after);
            stretch.take_in(next);
        }
    }
}
