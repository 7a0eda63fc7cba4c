//! Writes a paragraph's words, and closes and opens its emphasis, links and code wherever it has been cut.

use std::ops::Range;

use super::paragraphs::Part;
use super::{Piece, Retyper};
use crate::markdown::spans::Span;

/// Which of the typed characters get a backslash.
#[derive(Clone, Copy, PartialEq)]
pub enum Escaping {
    /// Those that could pair with one anywhere in the paragraph.
    Marks,
    Punctuation,
}

pub struct Setting {
    /// What a typed line end becomes.
    line_break: String,
}

impl Setting {
    pub fn of_prose(new_line: &str, is_heading: bool) -> Self {
        if is_heading { Self::of_cell() } else { Self { line_break: format!("\\{new_line}") } }
    }

    pub fn of_cell() -> Self {
        Self { line_break: "<br>".to_owned() }
    }
}

/// The indices of the spans around a place, from the outermost.
type Stack = Vec<usize>;

/// Words or the space between them, with no cut in it.
struct Atom<'a> {
    part: Part<'a>,
    /// At its start and at its end. `None` until that is decided by its neighbours.
    stacks: Option<[Stack; 2]>,
    is_space: bool,
}

pub struct Inline<'a> {
    pub pieces: Vec<Piece>,
    retyper: &'a Retyper<'a>,
    spans: &'a [Span],
    escaping: Escaping,
    open: Stack,
    /// The tags in the source before this have been written, or have gone with their paragraph.
    written: usize,
}

impl<'a> Inline<'a> {
    pub fn new(retyper: &'a Retyper<'a>, spans: &'a [Span], escaping: Escaping) -> Self {
        Self { pieces: Vec::new(), retyper, spans, escaping, open: Stack::new(), written: 0 }
    }

    /// `content` is the source that these parts take the place of, if they are a paragraph or a cell that was there.
    pub fn write(&mut self, parts: &[Part<'_>], setting: &Setting, content: Option<Range<usize>>) {
        let mut atoms: Vec<_> =
            parts.iter().flat_map(|part| self.atoms_of(part)).skip_while(|atom| atom.is_space).collect();
        while atoms.pop_if(|atom| atom.is_space).is_some() {}
        decide_stacks(&mut atoms);
        self.written = self.written.max(content.as_ref().map_or(0, |content| content.start));
        for Atom { part, stacks, is_space } in atoms {
            let [first, last] = stacks.unwrap_or_default();
            match part {
                Part::Kept(range) => {
                    let source = if is_space { self.source_of_space(range) } else { self.retyper.source_of(range) };
                    self.write_marks(&first, source.start);
                    self.written = source.end;
                    self.pieces.push(Piece::Kept(source));
                }
                Part::Typed { text, link, .. } => {
                    self.write_marks(&first, self.written);
                    let text = self.typed(text, link.filter(|_| !is_space));
                    self.pieces.push(Piece::New(text.replace('\n', &setting.line_break)));
                }
            }
            self.open = last;
        }
        self.write_marks(&[], content.map_or(0, |content| content.end));
    }

    pub fn escaped(&self, text: &str) -> String {
        if self.escaping == Escaping::Punctuation {
            return escaped_markdown(text);
        }
        let mut escaped = String::new();
        for (at, letter) in text.char_indices() {
            let is_in_word =
                || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
            if "\\`*~<|".contains(letter) || (letter == '_' && !is_in_word()) {
                escaped.push('\\');
            }
            escaped.push(letter);
        }
        escaped
    }

    fn typed(&self, text: &str, link: Option<&str>) -> String {
        let mut around = self.open.iter().map(|&span| &self.spans[span]);
        match link {
            _ if around.clone().any(|span| span.is_code) => text.to_owned(),
            Some(target) if target != text && !around.any(|span| span.is_link) => {
                let target = target.replace(' ', "%20").replace('(', "%28").replace(')', "%29").replace('|', "%7C");
                format!("[{}]({target})", self.escaped(text))
            }
            _ => self.escaped(text),
        }
    }

    /// Goes from the spans that are open to those `wanted`, with the tags before `until`.
    fn write_marks(&mut self, wanted: &[usize], until: usize) {
        let shared = shared_start(&self.open, wanted).len();
        let closing =
            self.open[shared..].iter().rev().map(|&span| self.spans[span].inner.end..self.spans[span].outer.end);
        let opening = wanted[shared..].iter().map(|&span| self.spans[span].outer.start..self.spans[span].inner.start);
        let tags = &self.retyper.markup.tags;
        let tags =
            tags[tags.partition_point(|tag| tag.start < self.written)..].iter().take_while(|tag| tag.end <= until);
        let mut marks: Vec<_> = closing.chain(tags.cloned()).chain(opening).collect();
        if marks.iter().all(|mark| self.written <= mark.start && mark.end <= until) {
            marks.sort_by_key(|mark| mark.start);
        }
        self.pieces.extend(marks.into_iter().map(Piece::Kept));
        self.written = self.written.max(until.min(self.last_tag_end(until)));
        self.open = wanted.to_owned();
    }

    fn last_tag_end(&self, until: usize) -> usize {
        let tags = &self.retyper.markup.tags;
        tags[..tags.partition_point(|tag| tag.end <= until)].last().map_or(0, |tag| tag.end)
    }

    /// A line end goes with the quote marks and the indentation after it.
    fn source_of_space(&self, space: Range<usize>) -> Range<usize> {
        let all = &self.retyper.document.source;
        let mut source = self.retyper.source_of(space.clone());
        if all[source.clone()].contains(['[', ']', '`']) {
            source =
                self.retyper.source_of(space.start..self.retyper.document.reading.ceil_char_boundary(space.start + 1));
        }
        if all[source.clone()].ends_with(['\r', '\n']) {
            source.end = all.len() - all[source.end..].trim_start_matches([' ', '\t', '>']).len();
        }
        source
    }

    /// The space at its ends stands by itself, since no emphasis may start or end with one.
    fn atoms_of<'p>(&self, part: &Part<'p>) -> Vec<Atom<'p>> {
        let document = self.retyper.document;
        let text = match part {
            Part::Kept(range) => &document.reading[range.clone()],
            Part::Typed { text, .. } => text,
        };
        let start = text.len() - text.trim_start().len();
        let end = start + text.trim().len();
        let atom = |(within, is_space): (Range<usize>, bool)| {
            let (part, stacks) = match part {
                Part::Kept(range) => {
                    let own = range.start + within.start..range.start + within.end;
                    (Part::Kept(own.clone()), self.stacks_of(own))
                }
                Part::Typed { text, link, replaced } => {
                    let limit = |offset: usize| offset.min(document.reading.len());
                    let stacks = self.stacks_of(document.trimmed(limit(replaced.start)..limit(replaced.end)));
                    let part = Part::Typed { text: &text[within], link: *link, replaced: replaced.clone() };
                    (part, stacks.map(|[first, last]| std::array::from_fn(|_| shared_start(&first, &last).to_owned())))
                }
            };
            Atom { part, stacks: stacks.filter(|_| !is_space), is_space }
        };
        [(0..start, true), (start..end, false), (end..text.len(), true)]
            .into_iter()
            .filter(|(within, _)| !within.is_empty())
            .map(atom)
            .collect()
    }

    fn stacks_of(&self, words: Range<usize>) -> Option<[Stack; 2]> {
        let source = Some(words).filter(|words| !words.is_empty()).map(|words| self.retyper.source_of(words))?;
        let around =
            |byte: usize| (0..self.spans.len()).filter(|&span| self.spans[span].inner.contains(&byte)).collect();
        Some([around(source.start), around(source.end.saturating_sub(1))])
    }
}

/// Typed letters join the word that they touch. Anything else is in the spans that go on past it.
fn decide_stacks(atoms: &mut [Atom<'_>]) {
    for spaces in [false, true] {
        for index in 0..atoms.len() {
            let (before, [atom, after @ ..]) = atoms.split_at_mut(index) else { continue };
            if atom.stacks.is_some() || atom.is_space != spaces {
                continue;
            }
            let is_known = |other: &&Atom<'_>| !other.is_space && other.stacks.is_some();
            let edge = |other: Option<&Atom<'_>>, side: usize| {
                other.and_then(|other| other.stacks.as_ref()).map_or(Stack::new(), |stacks| stacks[side].clone())
            };
            let (left, right) = (edge(before.iter().rfind(is_known), 1), edge(after.iter().find(is_known), 0));
            let stack = match atom.part {
                Part::Typed { text, .. }
                    if text.starts_with(char::is_alphanumeric) && before.last().is_some_and(|last| !last.is_space) =>
                {
                    left
                }
                Part::Typed { text, .. }
                    if text.ends_with(char::is_alphanumeric) && after.first().is_some_and(|next| !next.is_space) =>
                {
                    right
                }
                _ => shared_start(&left, &right).to_owned(),
            };
            atom.stacks = Some([stack.clone(), stack]);
        }
    }
}

fn shared_start<'a>(one: &'a [usize], other: &[usize]) -> &'a [usize] {
    &one[..one.iter().zip(other).take_while(|(one, other)| one == other).count()]
}

/// Markdown that reads as this text wherever it stands. A backslash before a bracket would start a formula.
pub fn escaped_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_~[]<>#$|&!-+.):=".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped.replace("\\[", "&#91;").replace("\\]", "&#93;").replace("\\)", "&#41;")
}
