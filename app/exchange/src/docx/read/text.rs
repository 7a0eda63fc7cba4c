//! A Word text as it was before its tracked changes, with those changes and the ranges of its comments.

use std::collections::HashMap;
use std::ops::Range;

use chrono::{DateTime, NaiveDateTime};
use mindle_notes::Comment;

use super::xml::{Element, Event};

pub struct Change {
    pub range: Range<usize>,
    pub inserted: String,
    pub by: Comment,
}

#[derive(Default)]
pub struct Text {
    pub original: String,
    /// By each comment's id.
    pub ranges: HashMap<String, Range<usize>>,
    pub changes: Vec<Change>,
    inserter: Option<Comment>,
    deleter: Option<Comment>,
    /// Of the end of this paragraph.
    end_inserter: Option<Comment>,
    end_deleter: Option<Comment>,
    /// How deep it is in properties, where the same names mean other things.
    in_properties: usize,
    is_in_paragraphs_properties: bool,
    is_in_words: bool,
    footnotes: usize,
}

/// Who made a comment or a change, and when.
pub fn signature(element: &Element<'_>) -> Comment {
    let date = element.get("date");
    let at = DateTime::parse_from_rfc3339(&date).map(|at| at.to_utc());
    let at = at.or_else(|_| date.parse::<NaiveDateTime>().map(|at| at.and_utc()));
    Comment { author: element.get("author"), at: at.ok().map(Into::into), ..Comment::default() }
}

impl Text {
    pub fn take(&mut self, event: &Event<'_>) {
        match event {
            Event::Open(element) if element.name.ends_with("Pr") && element.name != "docPr" => {
                self.is_in_paragraphs_properties |= element.name == "pPr";
                self.in_properties += 1;
            }
            Event::Close(name) if name.ends_with("Pr") && *name != "docPr" => {
                self.in_properties = self.in_properties.saturating_sub(1);
                self.is_in_paragraphs_properties &= self.in_properties > 0;
            }
            Event::Open(element) if self.is_in_paragraphs_properties => match element.name {
                "ins" | "moveTo" => self.end_inserter = Some(signature(element)),
                "del" | "moveFrom" => self.end_deleter = Some(signature(element)),
                _ => {}
            },
            _ if self.in_properties > 0 => {}
            Event::Open(element) => self.open(element),
            Event::Close("t" | "delText") => self.is_in_words = false,
            Event::Close("ins" | "moveTo") => self.inserter = None,
            Event::Close("del" | "moveFrom") => self.deleter = None,
            Event::Close("p") => {
                self.inserter = self.end_inserter.take();
                self.deleter = self.end_deleter.take();
                self.push(if self.inserter.is_some() { "\n\n" } else { "\n" });
                self.inserter = None;
                self.deleter = None;
            }
            Event::Text(words) if self.is_in_words => self.push(words),
            Event::Close(_) | Event::Text(_) => {}
        }
    }

    fn open(&mut self, element: &Element<'_>) {
        let here = self.original.len();
        match element.name {
            "t" | "delText" => self.is_in_words = true,
            "ins" | "moveTo" => self.inserter = Some(signature(element)),
            "del" | "moveFrom" => self.deleter = Some(signature(element)),
            "br" | "cr" => self.push("\n"),
            "tab" => self.push("\t"),
            "noBreakHyphen" => self.push("-"),
            // A picture reads as its description.
            "docPr" => self.push(&element.get("descr")),
            "footnoteReference" => {
                self.footnotes += 1;
                self.push(&self.footnotes.to_string());
            }
            "commentRangeStart" | "commentReference" => {
                self.ranges.entry(element.get("id")).or_insert(here..here);
            }
            "commentRangeEnd" => self.ranges.entry(element.get("id")).or_insert(here..here).end = here,
            _ => {}
        }
    }

    fn push(&mut self, words: &str) {
        let start = self.original.len();
        let (by, inserted) = match (&self.inserter, &self.deleter) {
            (None, None) => {
                self.original += words;
                return;
            }
            // Someone has taken back another's insertion.
            (Some(_), Some(_)) => return,
            (Some(inserter), None) => (inserter, words),
            (None, Some(deleter)) => {
                self.original += words;
                (deleter, "")
            }
        };
        let range = start..self.original.len();
        match self.changes.last_mut().filter(|last| last.range.end == start && last.by.author == by.author) {
            Some(last) => {
                last.range.end = range.end;
                last.inserted += inserted;
            }
            None => self.changes.push(Change { range, inserted: inserted.to_owned(), by: by.clone() }),
        }
    }

    /// With every change taken.
    pub fn revised(&self) -> String {
        let mut text = String::new();
        let mut copied = 0;
        for change in &self.changes {
            text.extend([&self.original[copied..change.range.start], &change.inserted]);
            copied = change.range.end;
        }
        text + &self.original[copied..]
    }
}
