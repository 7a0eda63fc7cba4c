//! What Return, Tab, ⌘B and ⌘I do to Markdown that is being typed. Each takes the selected bytes, and returns the new ones.

use std::ops::Range;

/// Puts a mark on both sides of the selection, or takes it away from there.
pub fn toggle(text: &mut String, selection: Range<usize>, mark: &str) -> Range<usize> {
    let words = &text[selection.clone()];
    let start = selection.start + words.len() - words.trim_start().len();
    let end = start + words.trim().len();
    let stars = |side: &mut dyn Iterator<Item = char>| side.take_while(|sign| *sign == '*').count();
    // Two stars are bold, one is italic, and three are both.
    let has_it = match stars(&mut text[..start].chars().rev()).min(stars(&mut text[end..].chars())) {
        count if mark.len() == 1 => count % 2 == 1,
        count => count >= 2,
    };
    if has_it {
        text.replace_range(end..end + mark.len(), "");
        text.replace_range(start - mark.len()..start, "");
        start - mark.len()..end - mark.len()
    } else {
        text.insert_str(end, mark);
        text.insert_str(start, mark);
        start + mark.len()..end + mark.len()
    }
}

/// Starts the next item of the list that the caret is in, or ends the list from an empty one. `None` outside a list.
pub fn continue_list(text: &mut String, selection: Range<usize>) -> Option<Range<usize>> {
    let line_start = text[..selection.start].rfind('\n').map_or(0, |at| at + 1);
    // An item that is wrapped by hand goes on in indented lines.
    let mut lines = text[..selection.start].rsplit('\n');
    let item = lines.find(|line| marker_of(line).is_some() || !line.starts_with(' '))?;
    let (next, words) = marker_of(item)?;
    let is_empty = words.is_empty() && text[selection.end..].lines().next().is_none_or(|rest| rest.trim().is_empty());
    let (range, new) = match is_empty && line_start + item.len() == selection.start {
        true => (line_start..selection.end, "\n".to_owned()),
        false => (selection, format!("\n{next}")),
    };
    text.replace_range(range.clone(), &new);
    Some(range.start + new.len()..range.start + new.len())
}

/// Selects the next cell of a table's row, or nests a list's item one level deeper; or the opposite. Elsewhere it does nothing.
pub fn tab(text: &mut String, selection: Range<usize>, is_back: bool) -> Range<usize> {
    let start = text[..selection.start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let item = line.trim_start_matches([' ', '\t', '>']);
    if item.starts_with('|') {
        let mut cells = cells_of(line).into_iter().map(|cell| start + cell.start..start + cell.end);
        let next = match is_back {
            true => cells.rfind(|cell| cell.end < selection.start),
            false => cells.find(|cell| cell.start > selection.end),
        };
        return next.unwrap_or(selection);
    }
    let Some((mark, _)) = item.split_once(' ').filter(|_| marker_of(line).is_some()) else { return selection };
    let (lead, level) = (&line[..line.len() - item.len()], mark.len() + 1);
    let at = start + lead.len();
    let (range, new) = if is_back {
        // The space after a quote's mark is no indentation.
        let spaces = (lead.len() - lead.trim_end().len()).saturating_sub(usize::from(lead.contains('>')));
        (at - spaces.min(level)..at, String::new())
    } else {
        // Only a list that starts at 1 can follow a line of text.
        let digits = mark.len() - 1;
        (at..at + digits, " ".repeat(level) + if digits > 0 { "1" } else { "" })
    };
    text.replace_range(range.clone(), &new);
    let moved = |own: usize| if own < range.end { own.min(range.start) } else { own + new.len() - range.len() };
    moved(selection.start)..moved(selection.end)
}

/// The words of each cell in a row of a table. Those of an empty one stand after its first space.
pub fn cells_of(row: &str) -> Vec<Range<usize>> {
    let (mut edges, mut is_in_code) = (Vec::new(), false);
    for (at, sign) in row.match_indices(['|', '`']).filter(|(at, _)| !row[..*at].ends_with('\\')) {
        match sign {
            "`" => is_in_code = !is_in_code && row[at + 1..].contains('`'),
            _ if !is_in_code => edges.push(at),
            _ => {}
        }
    }
    let starts = std::iter::once(0).chain(edges.iter().map(|at| at + 1));
    let cells = starts.zip(edges.iter().copied().chain([row.len()]));
    let is_outside = |&(start, end): &(usize, usize)| {
        (start == 0 || end == row.len()) && row[start..end].trim_matches([' ', '\t', '>']).is_empty()
    };
    let words = |(start, end): (usize, usize)| {
        let (cell, words) = (&row[start..end], row[start..end].trim_matches([' ', '\t']));
        let lead = cell.len() - cell.trim_start_matches([' ', '\t']).len();
        let start = start + if words.is_empty() { lead.min(1) } else { lead };
        start..start + words.len()
    };
    cells.filter(|cell| !is_outside(cell)).map(words).collect()
}

/// How the item after this line's starts, and this one's words.
fn marker_of(line: &str) -> Option<(String, &str)> {
    let item = line.trim_start_matches([' ', '\t', '>']);
    let (mark, rest) = item.split_once(' ')?;
    let next = match mark.split_at_checked(mark.len().checked_sub(1)?)? {
        ("", "-" | "*" | "+") => mark.to_owned(),
        (number, end @ ("." | ")")) => format!("{}{end}", number.parse::<u32>().ok()?.checked_add(1)?),
        _ => return None,
    };
    let task = ["[ ] ", "[x] ", "[X] "].iter().find_map(|own| rest.strip_prefix(own));
    let lead = &line[..line.len() - item.len()];
    Some((format!("{lead}{next} {}", if task.is_some() { "[ ] " } else { "" }), task.unwrap_or(rest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn return_starts_the_next_item_or_ends_the_list() {
        for (typed, wanted) in [
            ("- one", Some("- one\n- ")),
            ("  9) nine", Some("  9) nine\n  10) ")),
            ("> * [x] done", Some("> * [x] done\n> * [ ] ")),
            ("- one that\n  goes on", Some("- one that\n  goes on\n- ")),
            ("- one\n- ", Some("- one\n\n")),
            ("**Not** a list", None),
            ("- one\n\né", None),
        ] {
            let mut text = typed.to_owned();
            let caret = continue_list(&mut text, typed.len()..typed.len());
            assert_eq!(caret.map(|caret| (caret.start, &*text)), wanted.map(|own| (own.len(), own)), "{typed}");
        }
    }

    #[test]
    fn shift_tab_takes_an_item_out_one_level_and_keeps_its_quote() {
        for (typed, wanted) in [("    - é", "  - é"), ("- é", "- é"), (">   - é", "> - é"), ("> 1. é", "> 1. é")]
        {
            let mut text = typed.to_owned();
            let caret = tab(&mut text, typed.len()..typed.len(), true);
            assert_eq!((&*text, caret.start), (wanted, wanted.len()));
        }
    }

    #[test]
    fn bold_and_italic_go_on_and_off_apart() {
        let (mut text, mut selection) = ("a né b".to_owned(), 2..6);
        for (mark, wanted) in [("**", "a **né** b"), ("*", "a ***né*** b"), ("**", "a *né* b"), ("*", "a né b")] {
            selection = toggle(&mut text, selection, mark);
            assert_eq!((&*text, &text[selection.clone()]), (wanted, "né"));
        }
    }
}
