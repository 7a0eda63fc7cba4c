//! Which of an agent's turns wrote each change of a file.
//!
//! Each turn's own differences are carried into the file's two texts. What happened between turns is carried too, with no
//! author, so that it never passes for a turn's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mindle_document::{Difference, Pair, Side, exact_differences};

use crate::text::ChangedText;
use crate::told::Told;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Author {
    /// `None` if it is not known.
    pub turn: Option<u64>,
    /// The person has asked for it in the agent's terminal.
    pub is_prompted: bool,
}

/// What one turn made of a file.
pub struct Step {
    pub author: Author,
    /// The start of its prompt.
    pub prompt: String,
    pub texts: Pair<String>,
}

pub struct Authorship {
    /// For each side, who last took out or put in each stretch of it, from the top.
    stretches: Pair<Vec<(Range<usize>, Author)>>,
    /// By turn.
    pub prompts: BTreeMap<u64, String>,
}

impl Authorship {
    /// `steps` are the oldest first, and may go beyond either of the `sources`.
    pub fn of(sources: Pair<&str>, steps: &[Step]) -> Self {
        let last = steps.iter().rposition(|step| step.texts.after == sources.after);
        let steps = &steps[..last.map_or(steps.len(), |last| last + 1)];
        let first = steps.iter().rposition(|step| step.texts.before == sources.before);
        let first = first.or_else(|| Some(steps.iter().rposition(|step| step.texts.after == sources.before)? + 1));
        let mut chain = Vec::new();
        let mut text = sources.before;
        for Step { author, texts, .. } in &steps[first.unwrap_or(0)..] {
            chain.extend([
                (Author::default(), Pair::new(text, &*texts.before)),
                (*author, texts.as_ref().map(String::as_str)),
            ]);
            text = &texts.after;
        }
        chain.push((Author::default(), Pair::new(text, sources.after)));
        chain.retain(|(_, texts)| texts.before != texts.after);

        // For each byte, its place in the chain, from 1.
        let mut owners = sources.map(|source| vec![0_u16; source.len()]);
        for (owner, (_, texts)) in (1..).zip(&chain) {
            let own = exact_differences(texts.before, texts.after);
            for side in Side::BOTH {
                let written = own.iter().map(|own| own[side].clone());
                for range in carried(written, texts[side], sources[side]) {
                    owners[side][range].fill(owner);
                }
            }
        }
        let stretches = owners.map(|owners| {
            let mut start = 0;
            let stretches = owners.chunk_by(u16::eq).filter_map(|same| {
                start += same.len();
                Some((start - same.len()..start, chain[usize::from(same[0]).checked_sub(1)?].0))
            });
            stretches.collect()
        });
        Self {
            stretches,
            prompts: steps.iter().filter_map(|step| Some((step.author.turn?, step.prompt.clone()))).collect(),
        }
    }

    /// It is the turn that wrote the most of it, and is prompted only if all of it is.
    ///
    /// Brackets and white space have no say beside words, since a diff may pair them with any of their like.
    pub fn of_parts(&self, text: &ChangedText, parts: &[Difference]) -> Author {
        let tests: [fn(&u8) -> bool; 3] =
            [|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii(), |byte| !byte.is_ascii_whitespace(), |_| true];
        let shares_of = |part: &Difference| {
            let by = |counts| {
                Side::BOTH.into_iter().flat_map(move |side| self.shares(text, part, side, counts)).collect::<Vec<_>>()
            };
            let found = tests.into_iter().map(by).find(|shares| !shares.is_empty());
            found.unwrap_or_else(|| vec![(Side::Before, Author::default(), 0)])
        };
        let shares: Vec<_> = parts.iter().flat_map(shares_of).collect();
        let mut totals = BTreeMap::<_, usize>::new();
        let side = shares.iter().map(|(side, ..)| *side).max();
        for (_, author, count) in shares.iter().filter(|(own, ..)| Some(*own) == side) {
            *totals.entry(author.turn).or_default() += count;
        }
        Author {
            turn: totals.into_iter().max_by_key(|(_, count)| *count).and_then(|(turn, _)| turn),
            is_prompted: !shares.is_empty() && shares.iter().all(|(_, author, _)| author.is_prompted),
        }
    }

    /// New lines are cut where their author changes. A line with no word stays with those before it.
    pub(crate) fn cut(&self, text: &ChangedText, part: Difference) -> Vec<Difference> {
        let mut parts: Vec<(Difference, Option<Author>)> = Vec::new();
        let mut start = part.after.start;
        for line in text.sides(&part).after.split_inclusive('\n').filter(|_| part.before.is_empty()) {
            let own = Difference { before: part.before.clone(), after: start..start + line.len() };
            start = own.after.end;
            let author = line.contains(char::is_alphanumeric).then(|| self.of_parts(text, std::slice::from_ref(&own)));
            match parts.last_mut() {
                Some((last, known)) if author.is_none() || known.is_none() || *known == author => {
                    (last.after.end, *known) = (own.after.end, known.or(author));
                }
                _ => parts.push((own, author)),
            }
        }
        if parts.is_empty() { vec![part] } else { parts.into_iter().map(|(part, _)| part).collect() }
    }

    /// Each author of one side of a part, with how many of its bytes count.
    fn shares<'a>(
        &'a self,
        text: &'a ChangedText,
        part: &'a Difference,
        side: Side,
        counts: fn(&u8) -> bool,
    ) -> impl Iterator<Item = (Side, Author, usize)> {
        let (all, range) = (&self.stretches[side], &part[side]);
        let near = all[all.partition_point(|(own, _)| own.end <= range.start)..]
            .iter()
            .take_while(|(own, _)| own.start < range.end);
        near.filter_map(move |(own, author)| {
            let bytes = &text.sources()[side].as_bytes()[own.start.max(range.start)..own.end.min(range.end)];
            Some((side, *author, Some(bytes.iter().filter(|byte| counts(byte)).count()).filter(|count| *count > 0)?))
        })
    }
}

/// What is left of some ranges of one text in another, both from the top.
fn carried(ranges: impl Iterator<Item = Range<usize>>, from: &str, to: &str) -> Vec<Range<usize>> {
    let differences = if from == to { Vec::new() } else { exact_differences(from, to) };
    let end = Difference { before: from.len()..from.len(), after: to.len()..to.len() };
    let start = Difference::default();
    let lasts = [&start].into_iter().chain(&differences);
    let same: Vec<_> = lasts.zip(differences.iter().chain([&end])).map(|(last, next)| last.until(next)).collect();
    let mut left = Vec::new();
    for range in ranges {
        let near = &same[same.partition_point(|same| same.before.end <= range.start)..];
        for Difference { before, after } in near.iter().take_while(|same| same.before.start < range.end) {
            let moved = |offset: usize| after.start + offset.clamp(before.start, before.end) - before.start;
            left.push(moved(range.start)..moved(range.end));
        }
    }
    left
}

impl Told {
    /// Gives each change its turns.
    pub(crate) fn attribute(&mut self, text: &ChangedText, authorship: &std::sync::Arc<Authorship>) {
        self.authorship = Some(authorship.clone());
        for index in 0..self.changes.len() {
            let change = &self.changes[index];
            let mut author = authorship.of_parts(text, &self.parts_of(change, text));
            // A note's fix may stand in one change with what a prompt has asked for.
            author.is_prompted |= !change.ties.is_empty() && authorship.of_parts(text, &change.apart).is_prompted;
            let turns: BTreeSet<_> = self.list_of(change, text).filter_map(|part| part.author.turn).collect();
            (self.changes[index].is_prompted, self.changes[index].turns) = (author.is_prompted, turns);
        }
    }
}
