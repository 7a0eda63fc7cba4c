//! What is fenced off from the prose: front matter, and the line that opens some code.

use std::ops::Range;

pub struct FrontMatter {
    pub language: &'static str,
    pub fields: Range<usize>,
    /// Where the body begins.
    pub end: usize,
}

/// The fields between two lines of `---` or `+++` at the very start.
pub fn front_matter(source: &str) -> Option<FrontMatter> {
    let mut lines = source.split_inclusive('\n');
    let fence = lines.next()?;
    let (language, signs, closers): (_, &[char], &[&str]) = match fence.trim_end() {
        "---" => ("yaml", &[':'], &["---", "..."]),
        "+++" => ("toml", &['=', '['], &["+++"]),
        _ => return None,
    };
    // Without a first key, the dashes are a rule.
    let first = lines.clone().find(|line| !line.starts_with('#') && !line.trim().is_empty())?;
    let (key, _) = first.split_once(signs)?;
    // A rule has a blank line after it too, and a sentence may have a colon.
    let is_field = |line: &str| {
        let key = line.split_once(signs).map(|(key, _)| key.trim_end());
        line.trim().is_empty()
            || line.starts_with([' ', '\t', '#', '-', ']'])
            || key.is_some_and(|key| key.chars().all(|sign| sign.is_alphanumeric() || "_-.\"".contains(sign)))
    };
    let mut fields = lines.clone().take_while(|line| !closers.contains(&line.trim_end()));
    let starts_apart = lines.clone().take_while(|line| line != &first).any(|line| line.trim().is_empty());
    if starts_apart && (key.starts_with([' ', '-']) || !fields.all(is_field)) {
        return None;
    }
    let mut end = fence.len();
    for line in lines {
        if closers.contains(&line.trim_end()) {
            return Some(FrontMatter { language, fields: fence.len()..end, end: end + line.len() });
        }
        end += line.len();
    }
    None
}

/// The language in `rust`, `ts:src/app.ts`, `12:14:src/app.py` or `{.c title="a"}`, and whatever else the line says.
pub fn language_and_caption(info: &str) -> (&str, &str) {
    let info = info.trim();
    let first = info.trim_start_matches(['{', '.']).split([' ', ',', '{', '}']).next().unwrap_or_default();
    let name = match first.split_once(':') {
        Some((name, _)) if name.starts_with(char::is_alphabetic) && !name.contains(['.', '/']) => name,
        Some(_) => first.split(':').find(|part| part.contains(['.', '/'])).unwrap_or(first),
        None => first,
    };
    let language = name.rsplit(['.', '/']).next().unwrap_or(name);
    let caption = if language == name { info.strip_prefix(name).unwrap_or(info) } else { info };
    (language, caption.trim_start_matches([':', ',', ' ']))
}
