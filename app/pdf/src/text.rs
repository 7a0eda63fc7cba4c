//! A page's text, with the place of each letter.

use crate::glyphs::Stretch;

pub struct Page {
    pub size: [f32; 2],
    /// Paragraphs are on one line each, and words that a line end divided are whole. Empty for a scan.
    pub text: String,
    /// In reading order.
    pub lines: Vec<Line>,
}

pub struct Line {
    pub top: f32,
    pub bottom: f32,
    /// Never empty.
    pub letters: Vec<Letter>,
    /// Where its last letter ends in the page's text.
    pub end: u32,
}

#[derive(Clone, Copy)]
pub struct Letter {
    /// In the page's text.
    pub start: u32,
    pub left: f32,
    pub right: f32,
}

enum Joint {
    SameLine,
    NextLine,
    /// The word goes on after a hyphen.
    Hyphen,
    Paragraph,
}

impl Page {
    pub(crate) fn new(size: [f32; 2], stretches: Vec<Stretch>) -> Self {
        let mut page = Self { size: size.map(|side| side.max(1.0)), text: String::new(), lines: Vec::new() };
        for (index, stretch) in stretches.iter().enumerate() {
            let joint = index.checked_sub(1).map(|previous| joint(&stretches[previous], stretch));
            match joint {
                Some(Joint::NextLine) if page.text.ends_with(is_unspaced) && stretch.text.starts_with(is_unspaced) => {}
                Some(Joint::SameLine | Joint::NextLine) => page.text.push(' '),
                Some(Joint::Paragraph) => page.text.push('\n'),
                Some(Joint::Hyphen) => page.drop_hyphen(),
                None => {}
            }
            let start = page.text.len() as u32;
            let letters = stretch.letters.iter().map(|letter| Letter { start: start + letter.start, ..*letter });
            page.text.push_str(&stretch.text);
            let top = stretch.rect.y0 as f32;
            let bottom = stretch.rect.y1 as f32;
            let end = page.text.len() as u32;
            match (joint, page.lines.last_mut()) {
                (Some(Joint::SameLine), Some(line)) => {
                    let left = line.letters.last().map_or(0.0, |letter| letter.right);
                    line.letters.push(Letter { start: start - 1, left, right: stretch.rect.x0 as f32 });
                    line.letters.extend(letters);
                    line.top = line.top.min(top);
                    line.bottom = line.bottom.max(bottom);
                    line.end = end;
                }
                _ => page.lines.push(Line { top, bottom, letters: letters.collect(), end }),
            }
        }
        page
    }

    /// The hyphen's room goes to the letter before it, so that a highlight covers both.
    fn drop_hyphen(&mut self) {
        let Some(line) = self.lines.last_mut() else { return };
        if let [.., before, hyphen] = &mut line.letters[..] {
            before.right = hyphen.right;
            line.end = hyphen.start;
            self.text.truncate(line.end as usize);
            line.letters.pop();
        }
    }
}

/// Chinese and Japanese, where a line may end inside a word.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{9FFF}' | '\u{FF01}'..='\u{FF9F}')
}

fn joint(before: &Stretch, after: &Stretch) -> Joint {
    let em = before.size.max(after.size);
    let drop = after.rect.center().y - before.rect.center().y;
    let goes_on = after.text.starts_with(char::is_lowercase);
    let is_divided = before.text.strip_suffix(['-', '‐']).is_some_and(|word| word.ends_with(char::is_alphabetic));
    let is_short = before.rect.x1 < after.rect.x1 - 6.0 * em;
    let is_alike = (before.size - after.size).abs() < 0.1 * em;
    let is_close_below = (0.0..1.7 * em).contains(&drop) && !is_short;
    let is_next_column = drop < 0.0 && goes_on;
    if drop.abs() < 0.5 * em && after.rect.x0 >= before.rect.x1 {
        Joint::SameLine
    } else if is_divided && goes_on {
        Joint::Hyphen
    } else if is_alike && (is_close_below || is_next_column) {
        Joint::NextLine
    } else {
        Joint::Paragraph
    }
}
