//! A Word text as it was before its tracked changes, with those changes and the ranges of its comments.
//!
//! As in the text model, a tab parts two cells, and there are no empty paragraphs.

use std::collections::HashMap;
use std::ops::Range;

use mindle_document::{ParagraphKind, Retyping, Shape, Typed};
use mindle_notes::Comment;

use super::properties::{Look, Properties, Tracking, shape_of};
use super::symbols::Font;
use super::xml::{Element, Event};

pub struct Change {
    pub retyping: Retyping,
    pub by: Comment,
}

#[derive(Default)]
struct Row {
    cells: usize,
    is_first: bool,
    /// The text of each cell, if the row is new.
    typed: Vec<String>,
    /// The end of the paragraph above in this cell, which is a break only if another follows.
    pending_end: Option<Tracking>,
}

#[derive(Default)]
pub struct Text {
    pub original: String,
    /// By each comment's id.
    pub ranges: HashMap<String, Range<usize>>,
    pub changes: Vec<Change>,
    /// Tracked changes of formatting, each as a comment that says it.
    pub reformatted: Vec<(Range<usize>, Comment)>,
    /// Of links, by the ids that the part refers to them with.
    pub targets: HashMap<String, String>,
    /// The names of styles, by their ids.
    pub styles: HashMap<String, String>,
    /// As in a comment, which is plain text.
    pub spells_out_links: bool,
    tracking: Tracking,
    properties: Properties,
    /// Of each paragraph that has ended.
    looks: Vec<Look>,
    /// The paragraph that each new break ends.
    broken: Vec<usize>,
    rows: Vec<Row>,
    has_table_begun: bool,
    /// Its target, and the words that it has had so far.
    link: Option<(String, String)>,
    /// The instruction of the field that is being read.
    field: Option<String>,
    is_in_words: bool,
    /// Who has last changed the paragraph as it will be, and whether that has any words.
    last_editor: Option<Comment>,
    has_words: bool,
    footnotes: usize,
}

impl Text {
    pub fn take(&mut self, event: &Event<'_>) {
        match event {
            _ if self.properties.take(event) => {}
            Event::Open(element) if self.tracking.take(element) => {}
            Event::Open(element) => self.open(element),
            Event::Close("t" | "delText") => self.is_in_words = false,
            Event::Close("ins" | "moveTo") => self.tracking.inserter = None,
            Event::Close("del" | "moveFrom") => self.tracking.deleter = None,
            Event::Close("r") => self.properties.run = Default::default(),
            Event::Close("hyperlink" | "fldSimple") => self.end_link(),
            Event::Close("p") => self.end_paragraph(),
            Event::Close("tr") => self.end_row(),
            Event::Text(words) if self.is_in_words => match self.properties.run.font {
                Font::Letters => self.push(words),
                font => self.push(&words.chars().map(|stored| font.sign_of(stored)).collect::<String>()),
            },
            Event::Text(words) if let Some(instruction) = &mut self.field => *instruction += words,
            Event::Close(_) | Event::Text(_) => {}
        }
    }

    fn open(&mut self, element: &Element<'_>) {
        let here = self.original.len();
        match element.name {
            "t" | "delText" => self.is_in_words = true,
            "br" if element.get("type") == "page" => {}
            "br" | "cr" => self.push("\n"),
            "tab" => self.push("\t"),
            "noBreakHyphen" => self.push("-"),
            "sym" | "symEx" => {
                let stored = u32::from_str_radix(&element.get("char"), 16).ok().and_then(char::from_u32);
                let sign = Font::named(&element.get("font")).sign_of(stored.unwrap_or(char::REPLACEMENT_CHARACTER));
                self.push(sign.encode_utf8(&mut [0; 4]));
            }
            // A picture reads as its description.
            "docPr" => self.push(&element.get("descr")),
            "footnoteReference" => {
                self.footnotes += 1;
                self.push(&self.footnotes.to_string());
            }
            "hyperlink" => {
                self.link = self.targets.get(&element.get("id")).map(|target| (target.clone(), String::new()))
            }
            "fldSimple" => self.begin_field(&element.get("instr")),
            "fldChar" => match (element.get("fldCharType").as_str(), self.field.take()) {
                ("begin", _) => self.field = Some(String::new()),
                ("separate", Some(instruction)) => self.begin_field(&instruction),
                _ => self.end_link(),
            },
            "tbl" => self.has_table_begun = true,
            "tr" => self.rows.push(Row { is_first: std::mem::take(&mut self.has_table_begun), ..Row::default() }),
            "tc" => self.begin_cell(),
            "p" if let Some(end) = self.rows.last_mut().and_then(|row| row.pending_end.take()) => {
                self.push_as(end, "\n")
            }
            "commentRangeStart" | "commentReference" => {
                self.ranges.entry(element.get("id")).or_insert(here..here);
            }
            "commentRangeEnd" => self.ranges.entry(element.get("id")).or_insert(here..here).end = here,
            _ => {}
        }
    }

    fn begin_field(&mut self, instruction: &str) {
        let target = instruction
            .trim()
            .strip_prefix("HYPERLINK")
            .and_then(|rest| rest.trim().strip_prefix('"')?.split('"').next());
        self.link = target.map(|target| (target.to_owned(), String::new()));
    }

    fn end_link(&mut self) {
        if let Some((target, words)) = self.link.take().filter(|_| self.spells_out_links)
            && !words.is_empty()
            && !target.trim_end_matches('/').ends_with(words.trim().trim_end_matches('/'))
        {
            self.push(&format!(" ({target})"));
        }
    }

    fn begin_cell(&mut self) {
        let Some(row) = self.rows.last_mut() else { return };
        (row.cells, row.pending_end) = (row.cells + 1, None);
        if self.properties.row.inserter.is_some() {
            row.typed.push(String::new());
        } else if row.cells > 1 {
            self.push_as(Tracking::default(), "\t");
        }
    }

    fn end_row(&mut self) {
        if self.properties.row.inserter.is_none() {
            self.push_as(Tracking::default(), "\n");
        }
        let tracking = std::mem::take(&mut self.properties.row);
        if let (Some(row), Tracking { inserter: Some(by), deleter: None }) = (self.rows.pop(), tracking) {
            self.insert(&by, Typed::Row { cells: row.typed, starts_table: row.is_first });
        }
        self.has_words = false;
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.properties.paragraph);
        let start = self.original.rfind('\n').map_or(0, |at| at + 1);
        let had_words = !self.original[start..].trim().is_empty();
        // Word also tracks the style that it gives to a new paragraph.
        if let Some(by) = paragraph.reformatter.filter(|_| had_words && self.last_editor.is_none()) {
            let text = match paragraph.look.kind(&self.styles) {
                ParagraphKind::Heading(level) => format!("Changed the formatting: a heading of level {level}."),
                ParagraphKind::Item(_) => "Changed the formatting: an item of a list.".to_owned(),
                _ => "Changed the formatting of this paragraph.".to_owned(),
            };
            self.reformatted.push((start..self.original.len(), Comment { text, ..by }));
        }
        self.looks.push(paragraph.look);
        let Tracking { inserter, deleter } = paragraph.end;
        if let Some(row) = self.rows.last_mut() {
            row.pending_end = Some(Tracking { inserter, deleter });
            self.last_editor = None;
            return;
        }
        let is_ended = deleter.is_none();
        if inserter.is_none() && had_words {
            self.push_as(Tracking { inserter: None, deleter }, "\n");
        } else if let Some(by) = inserter.or(self.last_editor.clone().filter(|_| self.has_words)).filter(|_| is_ended) {
            self.broken.push(self.looks.len() - 1);
            self.insert(&by, Typed::Break { ended: Shape::default(), begun: Shape::default() });
        }
        if is_ended {
            self.has_words = false;
            self.last_editor.take_if(|_| self.original.is_empty() || self.original.ends_with('\n'));
        }
    }

    fn push(&mut self, words: &str) {
        if let Some((_, linked)) = &mut self.link {
            *linked += words;
        }
        let start = self.original.len();
        self.push_as(self.tracking.clone(), words);
        let is_kept = self.tracking.deleter.is_none() && start < self.original.len();
        let Some(by) = self.properties.run.reformatter.as_ref().filter(|_| is_kept) else { return };
        let by = Comment { text: self.properties.run.change_in_words(), ..by.clone() };
        let goes_on = |(range, last): &&mut (Range<usize>, Comment)| {
            self.original[range.end..start].trim().is_empty() && (&last.author, &last.text) == (&by.author, &by.text)
        };
        match self.reformatted.last_mut().filter(goes_on) {
            Some((range, _)) => range.end = self.original.len(),
            None => self.reformatted.push((start..self.original.len(), by)),
        }
    }

    fn push_as(&mut self, Tracking { inserter, deleter }: Tracking, words: &str) {
        let start = self.original.len();
        let deleter = deleter.or_else(|| self.properties.row.deleter.clone());
        self.has_words |= deleter.is_none() && !words.trim().is_empty();
        if let Some(cell) = self.rows.last_mut().and_then(|row| row.typed.last_mut()) {
            *cell += if deleter.is_none() { words } else { "" };
            return;
        }
        match (inserter, deleter) {
            (None, None) => self.original += words,
            // Someone has taken back another's insertion.
            (Some(_), Some(_)) => {}
            (Some(by), None) => {
                let link = self.link.as_ref().map(|(target, _)| target.clone());
                self.insert(&by, Typed::Words { text: words.to_owned(), link });
            }
            (None, Some(by)) => {
                self.original += words;
                self.change_at(start, &by).range.end = self.original.len();
            }
        }
    }

    fn insert(&mut self, by: &Comment, new: Typed) {
        let typed = &mut self.change_at(self.original.len(), by).typed;
        match (typed.last_mut(), new) {
            (Some(Typed::Words { text, link }), Typed::Words { text: more, link: same }) if *link == same => {
                *text += &more
            }
            (_, new) => typed.push(new),
        }
    }

    /// The last one goes on, unless it has taken the end of a paragraph or a cell: what comes next belongs to another.
    fn change_at(&mut self, start: usize, by: &Comment) -> &mut Retyping {
        self.last_editor = Some(by.clone());
        let goes_on = |Change { retyping: Retyping { range, .. }, by: earlier }: &Change| {
            range.end == start && earlier.author == by.author && !self.original[range.clone()].ends_with(['\n', '\t'])
        };
        if !self.changes.last().is_some_and(goes_on) {
            self.changes.push(Change { retyping: Retyping { range: start..start, typed: Vec::new() }, by: by.clone() });
        }
        let last = self.changes.len() - 1;
        &mut self.changes[last].retyping
    }

    /// To be called once all is read, since a break's shapes depend on the paragraphs after it.
    pub fn shape_breaks(&mut self) {
        let typed = self.changes.iter_mut().flat_map(|change| &mut change.retyping.typed);
        for (typed, &paragraph) in typed.filter(|typed| matches!(typed, Typed::Break { .. })).zip(&self.broken) {
            let [ended, begun] = [paragraph, paragraph + 1].map(|index| shape_of(&self.looks, index, &self.styles));
            *typed = Typed::Break { ended, begun };
        }
    }

    /// Takes out what has been read, with every change accepted.
    pub fn take_revised(&mut self) -> String {
        let targets = std::mem::take(&mut self.targets);
        let read =
            std::mem::replace(self, Self { targets, spells_out_links: self.spells_out_links, ..Self::default() });
        mindle_notes::revised(&read.original, read.changes.iter().map(|change| &change.retyping))
    }
}
