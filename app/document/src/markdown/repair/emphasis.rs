//! Emphasis in Chinese, Japanese and Korean, where no space stands between punctuation and the next word.

use super::Repair;
use crate::fold::is_cjk;

/// Markdown lets no stars with punctuation on their inner side touch a letter on the outer. Making both neighbours
/// one kind lifts that rule.
pub(super) fn find(text: &str) -> Vec<Repair> {
    let mut repairs = Vec::new();
    let mut done = 0;
    for start in memchr::memchr2_iter(b'*', b'~', text.as_bytes()) {
        if start < done {
            continue;
        }
        done = text.len() - text[start..].trim_start_matches(['*', '~']).len();
        let (Some(before), Some(after)) = (text[..start].chars().next_back(), text[done..].chars().next()) else {
            continue;
        };
        if before.is_whitespace() || after.is_whitespace() || before.is_alphanumeric() == after.is_alphanumeric() {
            continue;
        }
        let neighbours = [(start - before.len_utf8(), before), (done, after)];
        let is_eastern = |character: char| is_cjk(character) || ('가'..='힣').contains(&character);
        if let Some((at, character)) =
            neighbours.into_iter().find(|&(_, character)| is_eastern(character) && character.len_utf8() == 3)
        {
            repairs.push(Repair::new(at, if character.is_alphanumeric() { "。" } else { "中" }));
        }
    }
    repairs
}
