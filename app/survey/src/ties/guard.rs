//! The edits that nearness and a shared name do not account for, because a reader must not miss them.

use mindle_document::{Difference, Pair, Side};
use mindle_syntax::DefinitionKind;

use crate::text::ChangedText;
use crate::tokens::{bag_of, edits_between, is_name, tokens, words};
use crate::told::{Change, Kind, Told};

/// Among more, two that come and go may have nothing to do with each other.
const MOST_NAMES_BESIDE_A_RENAME: usize = 2;

/// A part of a change, with its two texts.
pub struct Part<'a> {
    pub source: Difference,
    pub sides: Pair<&'a str>,
}

pub fn parts_of<'a>(told: &Told, change: &'a Change, text: &'a ChangedText) -> Vec<Part<'a>> {
    if let Kind::InMove(moved, edit) = &change.kind {
        let [before, after] = moved.sides_of(*edit);
        return vec![Part { source: change.source.clone(), sides: Pair::new(before, after) }];
    }
    let whole = Change { apart: Vec::new(), ..Change::new(change.source.clone(), change.kind.clone(), change.index) };
    told.parts_of(&whole, text).into_iter().map(|source| Part { sides: text.sides(&source), source }).collect()
}

/// The parts that change a value, an operator or one word, or only take something out.
///
/// Where lines have been written anew, words come and go all the time, and only a value or an operator stands out.
pub fn quiet_parts<'a>(told: &Told, change: &'a Change, text: &'a ChangedText) -> Vec<Part<'a>> {
    if change.is_move() {
        return Vec::new();
    }
    let lines = match told.lines {
        Some(_) => text.sides(&change.source).map(|side| side.lines().count()),
        None => run_at(text, &change.source).map_or(Pair::default(), |run| Pair::from_fn(|side| run[side].len())),
    };
    let is_rewrite = matches!(change.kind, Kind::Edit) && lines.after > 0 && lines.before != lines.after;
    let mut parts = parts_of(told, change, text);
    parts.retain(|part| match is_rewrite {
        _ if is_quiet_beside_a_rename(part.sides, |edit| is_renamed_in(text, edit)) => true,
        _ if takes_code_out(text, change, part) => {
            !is_rewrite || part.source == change.source || has_no_code(text, Side::After, &change.source)
        }
        true => is_quiet(part.sides) && is_of_a_value(part.sides),
        false => is_quiet(part.sides) && !only_shortens_a_comment(text, change, part),
    });
    parts
}

/// Names have gone from the code and none has come, as when a check is commented out or replaced by `pass`.
fn takes_code_out(text: &ChangedText, change: &Change, part: &Part<'_>) -> bool {
    let has_names =
        |side: Side| text.outline(side).map(|outline| !outline.references_in(&part.source[side]).is_empty());
    matches!(change.kind, Kind::Edit) && has_names(Side::Before) == Some(true) && has_names(Side::After) == Some(false)
}

fn has_no_code(text: &ChangedText, side: Side, source: &Difference) -> bool {
    text.outline(side).is_some_and(|outline| outline.references_in(&source[side]).is_empty())
}

fn only_shortens_a_comment(text: &ChangedText, change: &Change, part: &Part<'_>) -> bool {
    let ends = [part.source.before.start, part.source.before.end.saturating_sub(1)];
    let is_comment =
        || text.outline(Side::Before).is_some_and(|outline| ends.iter().all(|&end| outline.is_in_comment(end)));
    matches!(change.kind, Kind::Edit)
        && part.sides.after.is_empty()
        && !part.sides.before.contains('\n')
        && is_comment()
}

/// The run of a plain diff that has the words of a change.
pub fn run_at<'a>(text: &'a ChangedText, source: &Difference) -> Option<&'a Difference> {
    let sides = text.sides(source);
    let side = if sides.after.trim().is_empty() && !sides.before.is_empty() { Side::Before } else { Side::After };
    let lead = if sides[side].trim().is_empty() { 0 } else { sides[side].len() - sides[side].trim_start().len() };
    let line = text.line_at(side, source[side].start + lead);
    text.run_at(side, line).map(|index| &text.lines().runs[index])
}

/// A number, a literal or an operator has been put for another.
fn is_of_a_value(sides: Pair<&str>) -> bool {
    sides.iter().all(|side| {
        !words(side).any(is_name) && (words(side).count() == 1 || side.contains(['=', '!', '<', '>', '&', '|']))
    })
}

fn is_quiet(sides: Pair<&str>) -> bool {
    let unspaced = sides.map(|side| side.chars().filter(|sign| !sign.is_whitespace()));
    if !has_meaning(sides) || unspaced.before.eq(unspaced.after) {
        return false;
    }
    let edits = edits_between(sides);
    let removed = edits.iter().flat_map(|edit| words(edit.before)).count();
    let added: Vec<_> = edits.iter().flat_map(|edit| words(edit.after)).filter(|word| is_name(word)).collect();
    let only_adds_punctuation = sides.before.trim().is_empty()
        && !sides.after.contains(|sign: char| sign.is_alphanumeric() || "=!<>&|#/-".contains(sign));
    (added.is_empty() && !only_adds_punctuation) || (added.len() == 1 && removed == 1)
}

/// The file has lost the one name, and gained the other, in more than one place.
pub fn is_renamed_in(text: &ChangedText, names: Pair<&str>) -> bool {
    Side::BOTH.into_iter().all(|side| text.count_of(side, names[side]) >= text.count_of(side.other(), names[side]) + 2)
}

/// It holds a rename, and what is left without that is an edit that a reader must not miss.
pub fn is_quiet_beside_a_rename(sides: Pair<&str>, is_rename: impl Fn(Pair<&str>) -> bool) -> bool {
    let names = |side| words(side).filter(|word| is_name(word));
    if names(sides.after).nth(MOST_NAMES_BESIDE_A_RENAME).is_some() {
        return false;
    }
    let mut pairs = names(sides.before).flat_map(|old| names(sides.after).map(move |new| Pair::new(old, new)));
    pairs.find(|pair| pair.before != pair.after && is_rename(*pair)).is_some_and(|rename| {
        let renamed = |token| if token == rename.before { rename.after } else { token };
        let before: String = tokens(sides.before).map(renamed).collect();
        let marks = |side| bag_of(tokens(side).filter(|token| has_meaning(Pair::new(token, "")) && *token != "."));
        // A method that has become a function has the same words in another order.
        is_quiet(Pair::new(&before, sides.after)) && marks(&before) != marks(sides.after)
    })
}

/// There is more to it than white space and brackets.
pub fn has_meaning(sides: Pair<&str>) -> bool {
    sides.iter().any(|side| side.contains(|sign: char| !sign.is_whitespace() && !"()[]{},;".contains(sign)))
}

/// It adds a whole function or type that no function holds. Such a thing has to be used, and being near is not enough.
pub fn adds_a_definition(change: &Change, text: &ChangedText) -> bool {
    let new = &change.source.after;
    let outline = Some(text).filter(|_| change.source.before.is_empty()).and_then(|text| text.outline(Side::After));
    let is_whole = |own: &mindle_syntax::Definition| own.range.end <= new.end && own.kind != DefinitionKind::Test;
    outline.is_some_and(|outline| outline.definitions_in(new).first().is_some_and(is_whole))
        && text.function_at(new.start).is_none_or(|own| own.range.start >= new.start)
}

/// Of new lines that hold several functions or types, those which `is_wanted` refuses and which the others do not use.
pub fn stray_definitions(change: &Change, text: &ChangedText, is_wanted: impl Fn(&str) -> bool) -> Vec<Difference> {
    let whole = &change.source;
    let is_new_text = whole.before.is_empty() && matches!(change.kind, Kind::Edit);
    let Some(outline) = is_new_text.then(|| text.outline(Side::After)).flatten() else { return Vec::new() };
    let source = text.sources().after;
    let mut end = 0;
    let mut own = Vec::new();
    for definition in outline.definitions_in(&whole.after).iter().filter(|own| own.range.end <= whole.after.end) {
        if end <= definition.range.start {
            end = definition.range.end;
            own.push(definition);
        }
    }
    let is_test = |definition: &mindle_syntax::Definition| {
        outline.definitions_in(&definition.range).iter().any(|inner| inner.kind == DefinitionKind::Test)
    };
    let (mut wanted, mut stray): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|definition| words(&source[definition.range.clone()]).any(&is_wanted));
    if wanted.is_empty() {
        return Vec::new();
    }
    while let Some(user) = wanted.pop() {
        let used: rustc_hash::FxHashSet<_> = words(&source[user.range.clone()]).collect();
        wanted.extend(stray.extract_if(.., |other| used.contains(&*other.name) || (is_test(user) && is_test(other))));
    }
    // The blank lines around one would otherwise be left over as a change of their own.
    let with_blank_lines = |own: &std::ops::Range<usize>| {
        let is_first = source[whole.after.start..own.start].trim().is_empty();
        let below = source[own.end..whole.after.end].split_inclusive('\n').take_while(|line| line.trim().is_empty());
        (if is_first { whole.after.start } else { own.start })..own.end + below.map(str::len).sum::<usize>()
    };
    stray.iter().map(|own| Difference { before: whole.before.clone(), after: with_blank_lines(&own.range) }).collect()
}
