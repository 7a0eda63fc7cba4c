//! `[[A note]]` and `![[A picture]]`, as Obsidian and wikis write them.

use super::Repair;

const LONGEST: usize = 300;

pub(super) fn find(text: &str) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "[[") {
        let rest = &text[at + 2..text.floor_char_boundary(at + LONGEST).max(at + 2)];
        let Some((inner, after)) = rest.split_once("]]") else { continue };
        let target = inner.split('|').next().unwrap_or_default();
        // Unlike a shell's test, a matrix, an index, or a link whose words are in brackets.
        let is_link = target.trim() == target
            && target.contains(char::is_alphabetic)
            && !target.contains(['"', '=', '<', '>', '*', ':'])
            && !inner.contains(['[', ']', '\n', '\r', '`', '$', '\u{1}'])
            && !after.starts_with(['(', '['])
            && !text[..at].ends_with(|before: char| before.is_ascii_alphanumeric() || "]\\`$".contains(before));
        if is_link {
            let start = if text[..at].ends_with('!') { at - 1 } else { at };
            repairs.push(Repair::opaque(start..at + inner.len() + 4));
        }
    }
    repairs
}
