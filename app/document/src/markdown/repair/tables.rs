//! Keeps every cell of a table, under its own heading.

use std::ops::Range;

use memchr::memmem;

use super::{HARMLESS, Repair, is_escaped, line_after, line_around, unquoted};

pub(super) fn find(text: &str) -> Vec<Repair> {
    let mut repairs = Vec::new();
    let mut done = 0;
    for at in memchr::memchr_iter(b'|', text.as_bytes()) {
        if at < done {
            continue;
        }
        let header = line_around(text, at);
        done = header.end;
        let Some(rule) = line_after(text, &header).filter(|line| is_rule(&text[line.clone()])) else { continue };
        let columns = dividers(text, &rule).len() + 1;
        repairs.extend(pipes_in_code(text, &header, columns).into_iter().map(|at| Repair::new(at, HARMLESS)));
        let mut above = rule;
        while let Some(row) = next_row(text, &above, columns, &mut repairs) {
            let in_code = pipes_in_code(text, &row, columns);
            let mut pipes = dividers(text, &row);
            pipes.retain(|pipe| in_code.binary_search(pipe).is_err());
            // The parser drops the cells past the last column, so they stay in that one.
            for at in pipes.into_iter().skip(columns - 1).chain(in_code) {
                repairs.push(Repair::new(at, HARMLESS));
            }
            above = row;
        }
        done = above.end;
    }
    repairs
}

fn is_rule(line: &str) -> bool {
    let line = unquoted(line);
    line.bytes().all(|byte| b"|-: \t".contains(&byte)) && line.contains('|') && line.contains('-')
}

/// A row may follow a blank line, if it has the table's columns and heads no table of its own.
fn next_row(text: &str, above: &Range<usize>, columns: usize, repairs: &mut Vec<Repair>) -> Option<Range<usize>> {
    let line = line_after(text, above)?;
    if !unquoted(&text[line.clone()]).is_empty() {
        return Some(line);
    }
    let row = line_after(text, &line)?;
    let is_row = text[row.clone()].trim_start().starts_with('|')
        && text[line.clone()].trim().is_empty()
        && dividers(text, &row).len() + 1 == columns
        && line_after(text, &row).is_none_or(|below| !is_rule(&text[below]));
    if !is_row {
        return None;
    }
    repairs.push(Repair::joining(above.end..line.start));
    Some(row)
}

/// The pipes between a row's cells.
fn dividers(text: &str, row: &Range<usize>) -> Vec<usize> {
    let words = unquoted(&text[row.clone()]);
    let start = row.end - words.len();
    let last = start + words.trim_end().len().saturating_sub(1);
    let pipes = memchr::memchr_iter(b'|', words.as_bytes()).map(|at| start + at);
    pipes.filter(|&at| at != start && at != last && !is_escaped(text, at)).collect()
}

/// Those in code spans, unless the row needs them to fill its columns.
fn pipes_in_code(text: &str, row: &Range<usize>, columns: usize) -> Vec<usize> {
    let line = &text[row.clone()];
    if !line.contains('`') {
        return Vec::new();
    }
    let all = dividers(text, row);
    let mut inside = Vec::new();
    let mut at = 0;
    while let Some(start) = line[at..].find('`').map(|found| at + found) {
        at = line.len() - line[start..].trim_start_matches('`').len();
        let Some(length) = memmem::find(&line.as_bytes()[at..], &line.as_bytes()[start..at]) else { break };
        let span = row.start + at..row.start + at + length;
        inside
            .extend(&all[all.partition_point(|&pipe| pipe < span.start)..all.partition_point(|&pipe| pipe < span.end)]);
        at += length + at - start;
    }
    if all.len() - inside.len() + 1 < columns { Vec::new() } else { inside }
}
