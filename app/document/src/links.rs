//! Where links lead: those that are written as links, bare URLs, paths in code, and places in the document.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::block::{BlockKind, Style};
use crate::document::Document;

/// How far from a character a bare URL that holds it is looked for.
const LONGEST_URL: usize = 2000;

impl Document {
    pub fn link_at(&self, offset: usize) -> Option<Cow<'_, str>> {
        let run = self.runs(&(offset..offset + 1)).first()?;
        if let Some(link) = run.link {
            return Some(self.links[link as usize].as_str().into());
        } else if run.style.contains(Style::CODE) && is_path(&self.reading[run.text()]) {
            return Some(self.reading[run.text()].into());
        }
        let block = &self.blocks[self.block_at(offset)].text;
        let start = self.reading.floor_char_boundary(offset.saturating_sub(LONGEST_URL)).max(block.start);
        let end = self.reading.floor_char_boundary(offset + LONGEST_URL).min(block.end).max(start);
        let middle = self.reading.floor_char_boundary(offset).clamp(start, end);
        let start = start + self.reading[start..middle].rfind(' ').unwrap_or(0);
        let end = self.reading[middle..end].find(' ').map_or(end, |at| middle + at);
        let url = &self.reading[self.bare_urls(start..end).into_iter().find(|url| url.contains(&offset))?];
        Some(if url.starts_with("www.") { format!("https://{url}").into() } else { url.into() })
    }

    /// The web addresses in part of a block, outside code and links.
    pub fn bare_urls(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let text = &self.reading[range.clone()];
        let is_code =
            self.blocks.get(self.block_at(range.start)).is_some_and(|block| matches!(block.kind, BlockKind::Code(_)));
        if is_code || !(text.contains("://") || text.contains("www.")) {
            return Vec::new();
        }
        let mut finder = LinkFinder::new();
        let found = finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false).links(text);
        let on_the_web =
            found.filter(|url| ["http://", "https://", "www."].iter().any(|scheme| url.as_str().starts_with(scheme)));
        let ranges = on_the_web.map(|url| {
            let start = range.start + url.start();
            start..start + url.as_str().trim_end_matches(['”', '’', '…', '.', ',']).len()
        });
        let is_plain = |url: &Range<usize>| {
            self.runs(url).iter().all(|run| !run.is_link() && !run.style.intersects(Style::CODE | Style::IMAGE))
        };
        ranges.filter(is_plain).collect()
    }

    /// The block that `#fragment` names: an HTML id, a footnote, or a heading by GitHub's slug.
    pub fn block_named(&self, fragment: &str) -> Option<usize> {
        let wanted: String = fragment.trim_start_matches("user-content-").nfc().flat_map(char::to_lowercase).collect();
        let top = matches!(wanted.as_str(), "" | "top").then_some(0);
        let block = self.blocks_by_name.get_or_init(|| self.name_blocks()).get(&wanted).copied().or(top)?;
        Some(block.min(self.blocks.len().checked_sub(1)?))
    }

    fn name_blocks(&self) -> HashMap<String, usize> {
        let (mut names, mut counts) = (HashMap::new(), HashMap::<String, usize>::new());
        for (name, block) in &self.named_blocks {
            names.entry(name.to_lowercase()).or_insert(*block);
        }
        for &block in &self.headings {
            let slug = self.slug(&self.blocks[block].text);
            let repeats = counts.entry(slug.clone()).or_default();
            names.entry(if *repeats == 0 { slug } else { format!("{slug}-{repeats}") }).or_insert(block);
            *repeats += 1;
        }
        names
    }

    fn slug(&self, heading: &Range<usize>) -> String {
        let words: String =
            (self.runs(heading).iter().filter(|run| !run.style.intersects(Style::IMAGE | Style::TAG | Style::HIDDEN)))
                .map(|run| match &self.source[run.source()] {
                    shortcode if shortcode.starts_with(':') && shortcode.ends_with(':') => shortcode,
                    _ => &self.reading[run.text()],
                })
                .collect();
        let is_kept = |character: &char| {
            character.is_alphanumeric() || is_combining_mark(*character) || matches!(character, ' ' | '-' | '_')
        };
        words
            .nfc()
            .flat_map(char::to_lowercase)
            .filter(is_kept)
            .map(|character| if character == ' ' { '-' } else { character })
            .collect()
    }
}

/// A file's name with a folder or a line, as in `src/app.ts` and `app.ts:100`. A name alone may as well be `user.id`.
fn is_path(code: &str) -> bool {
    let (path, place) = code.split_once("#L").or_else(|| code.split_once(':')).unwrap_or((code, ""));
    let is_in_a_name = |character: char| character.is_alphanumeric() || "/._-@+[]()".contains(character);
    let is_in_a_place = |character: char| character.is_ascii_digit() || ":-LC".contains(character);
    let name = path.rsplit('/').next().unwrap_or(path);
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric)
    });
    let signs = [has_extension, path.contains('/'), place.starts_with(char::is_numeric)];
    path.chars().all(is_in_a_name) && place.chars().all(is_in_a_place) && signs.iter().filter(|&&is| is).count() >= 2
}
