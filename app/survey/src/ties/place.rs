//! The ties that go by where a change is: at a note's passage, beside it, nearest to it, or in its file.

use std::ops::Range;

use mindle_document::{Difference, Side, meet};
use mindle_sidecar::Id;
use rustc_hash::FxHashMap;

use super::{guard, prose};
use crate::Surveyed;
use crate::claim::Claim;
use crate::text::ChangedText;
use crate::tokens::letters_in;
use crate::told::{Change, Departure, Kind, Reason, Standing, Tie, Told};

/// So many lines with words may lie between a fix and what stands beside it.
const BESIDE: usize = 2;
/// And so many between a note and the change that is taken for its answer because there is no other.
const NEAREST: usize = 6;

/// An item's number or a task's tick is no part of its words.
const LIST_MARK_LETTERS: usize = 2;

pub fn tie_at_passages(file: &Surveyed<'_>, told: &mut Told) {
    let mut fixes = Vec::new();
    for claim in &file.claims.notes {
        let mut own = match file.text.prose().filter(|_| told.lines.is_none()) {
            Some(changes) => prose::at_passage(changes, claim),
            None => on_lines(file.text, told, claim),
        };
        if own.is_empty() && claim.is_closed() && told.lines.is_some() {
            own = holding_quote(file.text, told, claim);
        }
        own.retain(|&index| was_there(file.text, told, claim, index));
        for &index in &own {
            let change = &mut told.changes[index];
            change.tie(claim.note, if change.is_move() { Reason::MovesPassage } else { Reason::AtPassage });
            if let (Kind::Left(moved), Some(passage)) = (&change.kind, claim.passage.before.clone())
                && moved.source.before.start <= passage.start
                && passage.end <= moved.source.before.end
            {
                told.departures.push(Departure { note: claim.note, moved: moved.clone(), passage });
            }
        }
        fixes.push(own);
    }
    let is_taken: Vec<_> = told.changes.iter().map(|change| !change.ties.is_empty()).collect();
    for (claim, own) in file.claims.notes.iter().zip(fixes) {
        let mut in_sentence = Vec::new();
        let mut beside = match file.text.prose().filter(|_| told.lines.is_none()) {
            _ if !claim.is_closed() && own.is_empty() => continue,
            Some(changes) => {
                in_sentence = if own.is_empty() { prose::in_sentence(changes, claim) } else { Vec::new() };
                [prose::added_beside(changes, claim), in_run_of_lines(file.text, told, claim, &own)].concat()
            }
            None => beside_lines(file.text, told, claim, &own),
        };
        for found in [&mut in_sentence, &mut beside] {
            found.retain(|&index| !is_taken[index] && was_there(file.text, told, claim, index));
        }
        for index in in_sentence {
            let change = &mut told.changes[index];
            change.tie(claim.note, if change.is_move() { Reason::MovesPassage } else { Reason::Beside });
        }
        for index in beside {
            tie_with_guard(file.text, told, index, claim.note, Reason::Beside);
        }
    }
}

/// For a note that was closed with nothing else to show for it. Returns whether there is such a change.
pub fn tie_nearest(file: &Surveyed<'_>, told: &mut Told, claim: &Claim) -> bool {
    let text = file.text;
    let Some(passage) = claim.passage.after.as_ref().filter(|_| claim.is_closed()) else { return false };
    let is_free = |index: &usize| told.changes[*index].ties.is_empty() && was_there(text, told, claim, *index);
    let nearest = match text.prose() {
        Some(changes) => prose::added_below(changes, claim).filter(|_| told.lines.is_none()).filter(is_free),
        None => {
            let function = text.function_at(passage.start).map(|function| &function.range);
            let is_in_function =
                |index: &usize| function.is_none_or(|own| meet(own, &told.changes[*index].source.after));
            let near = around(text, told, passage, NEAREST).filter(is_free).filter(is_in_function);
            near.min_by_key(|&index| told.changes[index].source.after.start.abs_diff(passage.start))
        }
    };
    nearest.is_some_and(|index| tie_with_guard(text, told, index, claim.note, Reason::Nearest))
}

/// A note on the whole file takes what no other has, unless its agent has said which lines it meant.
pub fn tie_to_whole_file(file: &Surveyed<'_>, told: &mut Told) {
    let is_free: Vec<_> = told.changes.iter().map(|change| change.ties.is_empty()).collect();
    for claim in file.claims.notes.iter().filter(|claim| claim.is_on_whole_file && claim.is_closed()) {
        let has_named = told.changes.iter().any(|change| change.named_for.contains(&claim.note));
        for index in (0..told.changes.len()).filter(|&index| is_free[index]) {
            let is_meant = !has_named || told.changes[index].named_for.contains(&claim.note);
            if is_meant && was_there(file.text, told, claim, index) {
                told.changes[index].tie(claim.note, Reason::WholeFile);
            }
        }
    }
}

/// Returns whether any of it is tied.
fn tie_with_guard(text: &ChangedText, told: &mut Told, index: usize, note: Id, reason: Reason) -> bool {
    let change = &told.changes[index];
    if change.ties.is_empty() {
        let apart: Vec<_> = guard::quiet_parts(told, change, text).into_iter().map(|part| part.source).collect();
        let is_own = |part: &guard::Part<'_>| guard::has_meaning(part.sides) && !apart.contains(&part.source);
        if !apart.is_empty() && !guard::parts_of(told, change, text).iter().any(is_own) {
            return false;
        }
        told.changes[index].apart = apart;
    }
    told.changes[index].tie(note, reason);
    true
}

fn was_there(text: &ChangedText, told: &Told, claim: &Claim, index: usize) -> bool {
    let change = &told.changes[index];
    let saw = |source: &Difference| claim.saw(text.sources().after, &source.after);
    saw(&change.source) || told.parts_of(change, text).iter().any(saw)
}

/// The runs that have changed or moved the lines of a passage.
fn on_lines(text: &ChangedText, told: &Told, claim: &Claim) -> Vec<usize> {
    let overlaps = |one: &Range<usize>, other: &Range<usize>| one.start < other.end && other.start < one.end;
    let took_it = |lost: &Range<usize>| -> Vec<_> {
        let is_own = |change: &Change| {
            matches!(change.kind, Kind::Edit | Kind::Left(_)) && overlaps(&change.source.before, lost)
        };
        (0..told.changes.len()).filter(|&index| is_own(&told.changes[index])).collect()
    };
    // Where its words have gone from is surer than where the note has gone to, which may be a line that looks like them.
    let earlier = claim.passage.before.as_ref().map(took_it).unwrap_or_default();
    let Some(passage) = claim.passage.after.as_ref().filter(|_| earlier.is_empty()) else { return earlier };
    let is_own = |index: &usize| {
        let change = &told.changes[*index];
        match change.kind {
            Kind::Arrived(_) => (claim.is_closed() || claim.has_moved_here) && overlaps(&change.source.after, passage),
            Kind::InMove(..) => claim.is_edited && meet(&change.source.after, passage),
            // Unless the lines held the passage before, a change that has left it as it was quoted is older than the note.
            _ => {
                overlaps(&change.source.after, passage)
                    && (claim.is_edited || text.sides(&change.source).before.contains(&claim.quote))
            }
        }
    };
    let mut own: Vec<_> = around(text, told, passage, 0).filter(is_own).collect();
    if claim.is_edited && own.is_empty() {
        // Only a line at one of its ends has gone.
        own.extend(around(text, told, passage, 0).filter(|&index| told.changes[index].source.after.is_empty()));
    }
    own
}

/// Those right beside a note that have taken away a twin of its words. The diff could as well have taken its own.
fn holding_quote(text: &ChangedText, told: &Told, claim: &Claim) -> Vec<usize> {
    let holds = |index: &usize| {
        let change = &told.changes[*index];
        matches!(change.kind, Kind::Edit) && text.sides(&change.source).before.contains(&claim.quote)
    };
    claim.passage.after.iter().flat_map(|passage| around(text, told, passage, 0)).filter(holds).collect()
}

/// Lines that were moved and the lines that touch them at either end are one piece of work, as in a new function
/// that is made of old lines. So the ties of one go to the other.
pub fn tie_around_moves(file: &Surveyed<'_>, told: &mut Told) {
    let moves: Vec<_> = (0..told.changes.len()).filter(|&index| told.changes[index].moved().is_some()).collect();
    for index in moves {
        let own = told.changes[index].clone();
        let Some(moved) = own.moved() else { continue };
        let touches = |other: &Change| {
            let at_end = |side: Side, end: &Range<usize>| {
                let other = &other.source[side];
                let between = other.end.min(end.end)..other.start.max(end.start);
                let source = file.text.sources()[side];
                source.get(between).is_none_or(|between| !between.contains(char::is_alphanumeric))
            };
            let has_left = matches!(own.kind, Kind::Left(_)) || moved.is_within_file();
            (has_left && at_end(Side::Before, &moved.source.before))
                || (matches!(own.kind, Kind::Arrived(_)) && at_end(Side::After, &moved.source.after))
        };
        let neighbours: Vec<_> = (0..told.changes.len())
            .filter(|&other| matches!(told.changes[other].kind, Kind::Edit) && touches(&told.changes[other]))
            .collect();
        for other in neighbours {
            let beside = |tie: &Tie| (tie.note, tie.reason.clone().max(Reason::Beside));
            if own.ties.is_empty() {
                for (note, reason) in told.changes[other].ties.iter().map(beside).collect::<Vec<_>>() {
                    told.changes[index].tie(note, reason);
                }
            } else if told.changes[other].ties.is_empty() {
                for (note, reason) in own.ties.iter().map(beside) {
                    tie_with_guard(file.text, told, other, note, reason);
                }
            }
        }
    }
}

/// A change that follows from a fix brings what stands right beside it, and the other edits of its group.
pub fn tie_around_followers(files: &[Surveyed<'_>], all: &mut [Told]) {
    let mut of_groups = FxHashMap::default();
    for (file, told) in files.iter().zip(&mut *all) {
        let follows =
            |change: &&Change| change.ties.iter().all(|tie| tie.reason >= Reason::SameEdit) && !change.ties.is_empty();
        let followers: Vec<_> =
            told.changes.iter().filter(follows).filter(|change| !change.is_move()).cloned().collect();
        for change in followers {
            let beside = match guard::run_at(file.text, &change.source).filter(|_| told.lines.is_none()) {
                Some(run) if run.before.len() != run.after.len() => {
                    touching(told, file.text.lines().bytes_of(run).after)
                }
                // A rename is in so many places that anything would stand beside it.
                None if told.lines.is_some() && change.repeat.is_none() => {
                    around(file.text, told, &change.source.after, BESIDE)
                }
                _ => continue,
            };
            for index in beside {
                let other = &told.changes[index];
                let is_spacing = told.lines.is_some() && !guard::has_meaning(file.text.sides(&other.source));
                if other.ties.is_empty()
                    && matches!(other.kind, Kind::Edit)
                    && !is_spacing
                    && !guard::adds_a_definition(other, file.text)
                {
                    for tie in &change.ties {
                        tie_with_guard(file.text, told, index, tie.note, Reason::BesideFollower);
                    }
                }
            }
        }
        for change in told.changes.iter().filter(|change| change.standing() == Standing::Asked) {
            if let Some(repeat) = change.repeat.as_ref().filter(|_| !change.ties.is_empty()) {
                of_groups.entry(repeat.group.key).or_insert_with(|| change.ties.clone());
            }
        }
    }
    for change in all.iter_mut().flat_map(|told| &mut told.changes).filter(|change| change.ties.is_empty()) {
        for tie in change.repeat.as_ref().and_then(|repeat| of_groups.get(&repeat.group.key)).into_iter().flatten() {
            change.tie(tie.note, Reason::SameEdit);
        }
    }
}

/// White space that has changed on a move's way is part of that move, unless it has a meaning in the language.
pub fn tie_spacing_in_moves(file: &Surveyed<'_>, told: &mut Told) {
    let mut ties = Vec::new();
    for change in told.changes.iter_mut().filter(|_| !file.text.is_indentation_syntax()) {
        match &change.kind {
            Kind::Arrived(_) => ties.clone_from(&change.ties),
            Kind::InMove(moved, edit)
                if change.ties.is_empty() && moved.sides_of(*edit).iter().all(|side| side.trim().is_empty()) =>
            {
                change.ties.clone_from(&ties);
            }
            _ => {}
        }
    }
}

fn beside_lines(text: &ChangedText, told: &Told, claim: &Claim, own: &[usize]) -> Vec<usize> {
    let fix = own.iter().map(|&index| &told.changes[index]).filter(|change| matches!(change.kind, Kind::Edit));
    let places = fix
        .map(|change| &change.source.after)
        .chain(claim.passage.after.iter().filter(|_| own.is_empty() || claim.passage.before.is_none()));
    let mut found: Vec<_> = places.flat_map(|place| around(text, told, place, BESIDE)).collect();
    found.retain(|&index| {
        let change = &told.changes[index];
        let holds_passage =
            claim.passage.after.as_ref().is_some_and(|passage| change.source.after.contains(&passage.start));
        let is_older_than_note = holds_passage && !claim.is_closed();
        matches!(change.kind, Kind::Edit) && !is_older_than_note && !guard::adds_a_definition(change, text)
    });
    found
}

/// In prose, the other hunks on the changed lines around the note's own.
///
/// Lines that were only edited count if the note is on a whole line of them. Past a blank line, only lines count that
/// have been added or written anew, since the next paragraph may have been edited for another reason.
fn in_run_of_lines(text: &ChangedText, told: &Told, claim: &Claim, own: &[usize]) -> Vec<usize> {
    let runs = &text.lines().runs;
    let is_rewrite = |run: &Difference| run.before.len() != run.after.len() && !run.after.is_empty();
    let is_on_whole_lines = Side::BOTH.into_iter().any(|side| {
        claim.passage[side].as_ref().is_some_and(|passage| {
            let lines = text.text_of_lines(side, text.lines_of(side, passage));
            letters_in(lines)
                <= letters_in(&claim.quote).max(letters_in(&text.sources()[side][passage.clone()])) + LIST_MARK_LETTERS
        })
    });
    let mut found = Vec::new();
    let mut last_run = None;
    for run in own.iter().filter_map(|&index| guard::run_at(text, &told.changes[index].source)) {
        if last_run.replace(run) == Some(run) || !(is_on_whole_lines || is_rewrite(run)) {
            continue;
        }
        let index =
            runs.partition_point(|other| (other.after.start, other.before.start) < (run.after.start, run.before.start));
        let are_joined = |one: usize| {
            !text.text_of_lines(Side::After, runs[one].until(&runs[one + 1]).after).contains(char::is_alphanumeric)
        };
        let above = (0..index).rev().take_while(|&other| are_joined(other) && is_rewrite(&runs[other]));
        let below = (index + 1..runs.len()).take_while(|&other| are_joined(other - 1) && is_rewrite(&runs[other]));
        let [first, last] = [above.last(), below.last()].map(|end| &runs[end.unwrap_or(index)]);
        let lines = first.through(last);
        let is_inside = |other: &usize| {
            let run = guard::run_at(text, &told.changes[*other].source);
            run.is_none_or(|run| lines.after.start <= run.after.start && run.after.end <= lines.after.end)
        };
        found.extend(touching(told, text.lines().bytes_of(&lines).after).filter(is_inside));
    }
    found
}

/// The changes on the lines of a range of the later source, or with at most so many lines of words between.
fn around(text: &ChangedText, told: &Told, range: &Range<usize>, between: usize) -> Range<usize> {
    let count = text.line_count(Side::After);
    let mut lines = text.lines_of(Side::After, range);
    if range.is_empty() {
        lines.end = lines.start;
    }
    let has_words = |line: &usize| text.line(Side::After, *line).contains(char::is_alphanumeric);
    let (start, end) = (lines.start.min(count), lines.end.min(count));
    let first = (0..start).rev().filter(has_words).nth(between).map_or(0, |line| line + 1);
    let last = (end..count).filter(has_words).nth(between).unwrap_or(count);
    let starts = text.lines().starts(Side::After);
    touching(told, starts[first]..starts[last])
}

fn touching(told: &Told, range: Range<usize>) -> Range<usize> {
    let end = told.changes.partition_point(|change| change.source.after.start <= range.end);
    let mut start = end;
    // An edit inside a move ends before the move that is listed above it does.
    while start > 0
        && (told.changes[start - 1].source.after.end >= range.start
            || is_in_a_move_that_reaches(told, start - 1, range.start))
    {
        start -= 1;
    }
    let is_own = |index: &usize| told.changes[*index].source.after.end >= range.start;
    (start..end).find(is_own).unwrap_or(end)..end
}

fn is_in_a_move_that_reaches(told: &Told, index: usize, offset: usize) -> bool {
    matches!(&told.changes[index].kind, Kind::InMove(moved, _) if moved.source.after.end >= offset)
}
