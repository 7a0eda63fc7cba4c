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
