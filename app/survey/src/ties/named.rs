//! The lines that an agent names as `edits`. They count only if they hold one run of changes and little else.

use std::ops::Range;

use mindle_document::{Difference, Side, meet};

use crate::Surveyed;
use crate::claim::Named;
use crate::told::{Kind, Told};

/// So many unchanged lines may be named above the run, and as many below it.
const SPARE_LINES: usize = 3;

pub fn mark(file: &Surveyed<'_>, told: &mut Told) {
    for named in &file.claims.named {
        let lines = file.text.lines_of(Side::After, &named.source);
        let lines = lines.start..lines.end.min(file.text.line_count(Side::After));
        let lines = lines.start.min(lines.end)..lines.end;
        let Some(runs) = tight_runs(file, named, &lines) else {
            told.too_wide.push((named.note, named.as_named));
            continue;
        };
        let Some((first, last)) = runs.first().zip(runs.last()) else { continue };
        let run = file.text.lines().bytes_of(&first.through(last));
        let starts = file.text.lines().starts(Side::After);
        let own = starts[lines.start]..starts[lines.end];
        for change in &mut told.changes {
            let Difference { before, after } = &change.source;
            let is_named = match change.kind {
                // The lines may mean an edit inside it.
                Kind::MovedHunk => own.contains(&after.start) || after.start == own.end,
                Kind::Edit | Kind::Left(_) if after.is_empty() => meet(before, &run.before) && !before.is_empty(),
                Kind::Edit if file.text.sides(&change.source).after.trim().is_empty() => meet(after, &run.after),
                _ => meet(after, &own),
            };
            if is_named && !change.named_for.contains(&named.note) {
                change.named_for.push(named.note);
            }
        }
    }
}

/// The runs on some lines. `None` if lines of other words lie between them, or too many around them.
fn tight_runs<'a>(file: &Surveyed<'a>, named: &Named, lines: &Range<usize>) -> Option<&'a [Difference]> {
    let all = &file.text.lines().runs;
    let rest = &all[all.partition_point(|run| run.after.end < lines.start)..];
    let mut runs = &rest[..rest.partition_point(|run| run.after.start <= lines.end)];
    // What has gone stood between two lines, and either may be named for it.
    let lies_outside = |run: &Difference, runs: &[Difference]| {
        let is_beside = run.after.end <= lines.start || lines.end <= run.after.start;
        is_beside && (!run.after.is_empty() || runs.len() > 1)
    };
    if let [first, others @ ..] = runs
        && lies_outside(first, runs)
    {
        runs = others;
    }
    if let [others @ .., last] = runs
        && lies_outside(last, runs)
    {
        runs = others;
    }
    let Some((first, last)) = runs.first().zip(runs.last()) else { return Some(runs) };
    let has_nothing_between = |[one, next]: &[Difference; 2]| {
        let between = file.text.text_of_lines(Side::After, one.until(next).after);
        // In prose a blank line parts two paragraphs, each of which may have been edited for another reason.
        let are_paragraphs = file.text.prose().is_some() && [one, next].iter().all(|run| !run.before.is_empty());
        !between.contains(char::is_alphanumeric) && !are_paragraphs
    };
    let named_end = lines.start.saturating_add(named.as_named[1] - named.as_named[0] + 1);
    let is_tight = first.after.start <= lines.start + SPARE_LINES
        && named_end <= last.after.end + SPARE_LINES
        && runs.array_windows().all(has_nothing_between);
    is_tight.then_some(runs)
}
