//! Carrying a change that the person has seen in one text onto another.

use std::ops::Range;

use crate::diff::{Difference, Splice, exact_differences, line_differences};
use crate::form::Form;
use crate::pair::Pair;

/// The earlier of `texts`, with those of the `seen` changes made that also lie between `texts`, word for word.
///
/// Code goes by whole runs of lines, so that no line comes about that nobody wrote.
pub fn with_seen_changes(seen: Pair<&str>, texts: Pair<&str>, form: &Form) -> String {
    let differences = if *form == Form::Markdown { exact_differences } else { line_differences };
    let to_earlier = differences(seen.before, texts.before);
    let to_later = differences(seen.after, texts.after);
    let mut splices = Vec::new();
    for change in differences(seen.before, seen.after) {
        if let Some(place) = untouched(&change.before, &to_earlier)
            && untouched(&change.after, &to_later).is_some()
        {
            splices.push(Splice::taking(&place, &seen.after[change.after]));
        }
    }
    Splice::apply_all(splices, texts.before)
}

/// `text` with those parts of an edit made again that it has put back as they were, and how many they are.
pub fn with_undone_edit(edit: Pair<&str>, text: &str) -> (String, usize) {
    let since = exact_differences(edit.before, text);
    let mut splices = Vec::new();
    for change in exact_differences(edit.before, edit.after) {
        let Some(place) = untouched(&change.before, &since) else { continue };
        let [removed, added] = [&edit.before[change.before], &edit.after[change.after]];
        let counts = |words: &str| [text, edit.after].map(|own| own.matches(words.trim()).count());
        // Next to other edits, the diff may have found the very same lines a little further up or down.
        let has_only_slid = match (removed.trim().is_empty(), added.trim().is_empty()) {
            (true, false) => matches!(counts(added), [now, then] if now >= then),
            (false, true) => matches!(counts(removed), [now, then] if now <= then),
            _ => false,
        };
        splices.extend((!has_only_slid).then(|| Splice::taking(&place, added)));
    }
    let count = splices
        .iter()
        .filter(|splice| !(splice.text.trim().is_empty() && text[splice.range.clone()].trim().is_empty()))
        .count();
    (Splice::apply_all(splices, text), count)
}

/// Where a range has got to, unless one of the differences overlaps it. A mere place must not even lie at the edge of one.
fn untouched(range: &Range<usize>, differences: &[Difference]) -> Option<Range<usize>> {
    let margin = usize::from(range.is_empty());
    let (above, rest) =
        differences.split_at(differences.partition_point(|other| other.before.end + margin <= range.start));
    if rest.first().is_some_and(|next| next.before.start < range.end + margin) {
        return None;
    }
    let start = above.last().map_or(range.start, |last| last.after.end + range.start - last.before.end);
    Some(start..start + range.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn carried(seen: [&str; 2], texts: [&str; 2]) -> String {
        let [seen, texts] = [seen, texts].map(|pair| pair.map(|text| text.replace(' ', "\n") + "\n"));
        let form = Form::Code { language: String::new() };
        let text = with_seen_changes(Pair::new(&seen[0], &seen[1]), Pair::new(&texts[0], &texts[1]), &form);
        text.trim_end().replace('\n', " ")
    }

    #[test]
    fn a_change_is_carried_past_other_changes() {
        assert_eq!(carried(["a b c", "a B c"], ["new a b c d", "new a B c D"]), "new a B c d");
    }

    #[test]
    fn a_change_from_or_to_other_lines_was_not_seen() {
        assert_eq!(carried(["a b c", "a B c"], ["a x c", "a B c"]), "a x c");
        assert_eq!(carried(["a b c", "a B c"], ["a b c", "a y c"]), "a b c");
        assert_eq!(carried(["a b c", "a B c"], ["a b c", "a b c"]), "a b c");
    }

    #[test]
    fn an_insertion_that_is_there_already_is_not_made_twice() {
        assert_eq!(carried(["a c", "a b c"], ["a b C", "a b c"]), "a b C");
    }
}
