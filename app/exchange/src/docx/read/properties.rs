//! How Word sets a paragraph, a run and a row, and who has tracked a change to that.

use std::collections::HashMap;

use chrono::{DateTime, NaiveDateTime};
use mindle_document::{ParagraphKind, Shape};
use mindle_notes::Comment;
use mindle_sidecar::Timestamp;

use super::symbols::Font;
use super::xml::{Element, Event};

#[derive(Clone, Default)]
pub struct Tracking {
    pub inserter: Option<Comment>,
    pub deleter: Option<Comment>,
}

/// Two paragraphs that are set alike have the same.
#[derive(Clone, Default, PartialEq)]
pub struct Look {
    style: String,
    list: String,
    level: usize,
}

#[derive(Default)]
pub struct ParagraphProperties {
    pub look: Look,
    /// Of its end.
    pub end: Tracking,
    pub reformatter: Option<Comment>,
}

#[derive(Default)]
pub struct RunProperties {
    pub font: Font,
    now: Vec<&'static str>,
    earlier: Vec<&'static str>,
    pub reformatter: Option<Comment>,
}

/// Within these, the names of elements mean other things than in the text.
#[derive(Clone, Copy, PartialEq)]
enum Of {
    Paragraph,
    Numbering,
    Run,
    Row,
    /// What they were before a tracked change.
    Earlier,
    Other,
}

#[derive(Default)]
pub struct Properties {
    pub paragraph: ParagraphProperties,
    pub run: RunProperties,
    pub row: Tracking,
    open: Vec<Of>,
}

impl Tracking {
    /// Returns whether the element is one that tracks.
    pub fn take(&mut self, element: &Element<'_>) -> bool {
        match element.name {
            "ins" | "moveTo" => self.inserter = Some(signature(element)),
            "del" | "moveFrom" => self.deleter = Some(signature(element)),
            _ => return false,
        }
        true
    }
}

impl Properties {
    /// Returns whether the event is part of some.
    pub fn take(&mut self, event: &Event<'_>) -> bool {
        match event {
            Event::Open(element) => {
                self.read(element);
                self.open.extend(kind_of(element.name));
            }
            Event::Close(name) if kind_of(name).is_some() => return self.open.pop().is_some(),
            Event::Close(_) | Event::Text(_) => {}
        }
        !self.open.is_empty()
    }

    fn read(&mut self, element: &Element<'_>) {
        let value = || element.get("val");
        let emphasis = || {
            let names = [
                ("b", "bold"),
                ("i", "italic"),
                ("strike", "struck through"),
                ("u", "underlined"),
                ("highlight", "highlighted"),
            ];
            let found = names.into_iter().find(|(name, _)| *name == element.name);
            found.map(|(_, word)| word).filter(|_| !matches!(value().as_str(), "0" | "false" | "none"))
        };
        match (&self.open[..], element.name) {
            ([Of::Paragraph], "pStyle") => self.paragraph.look.style = value(),
            ([Of::Paragraph], "pPrChange") => self.paragraph.reformatter = Some(signature(element)),
            ([Of::Paragraph, Of::Numbering], "numId") if value() != "0" => self.paragraph.look.list = value(),
            ([Of::Paragraph, Of::Numbering], "ilvl") => self.paragraph.look.level = value().parse().unwrap_or(0),
            ([Of::Paragraph, Of::Run], _) => drop(self.paragraph.end.take(element)),
            ([Of::Row], _) => drop(self.row.take(element)),
            ([Of::Run], "rFonts") => self.run.font = Font::named(&element.get("ascii")),
            ([Of::Run], "rPrChange") => self.run.reformatter = Some(signature(element)),
            ([Of::Run], _) => self.run.now.extend(emphasis()),
            ([Of::Run, Of::Earlier, Of::Run], _) => self.run.earlier.extend(emphasis()),
            _ => {}
        }
    }
}

impl RunProperties {
    /// What has been changed, as a note says it.
    pub fn change_in_words(&self) -> String {
        let gained = self.now.iter().filter(|word| !self.earlier.contains(word)).map(|word| (*word).to_owned());
        let lost = self.earlier.iter().filter(|word| !self.now.contains(word)).map(|word| format!("not {word}"));
        match gained.chain(lost).collect::<Vec<_>>().join(", ") {
            words if words.is_empty() => "Changed the formatting of these words.".to_owned(),
            words => format!("Changed the formatting: {words}."),
        }
    }
}

fn kind_of(name: &str) -> Option<Of> {
    Some(match name {
        "pPr" => Of::Paragraph,
        "numPr" => Of::Numbering,
        "rPr" => Of::Run,
        "trPr" => Of::Row,
        "docPr" => return None,
        _ if name.ends_with("PrChange") => Of::Earlier,
        _ if name.ends_with("Pr") => Of::Other,
        _ => return None,
    })
}

impl Look {
    /// A style's id is in the writer's language, and its name is not. `names` has those by id.
    pub fn kind(&self, names: &HashMap<String, String>) -> ParagraphKind {
        let name = names.get(&self.style).unwrap_or(&self.style).to_lowercase().replace(' ', "");
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number: u8 = name[stem.len()..].parse().unwrap_or(1);
        match stem {
            "heading" | "title" => ParagraphKind::Heading(number),
            _ if !self.list.is_empty() => ParagraphKind::Item(self.level),
            "listbullet" | "listnumber" => ParagraphKind::Item(number.saturating_sub(1).into()),
            "quote" | "intensequote" | "blocktext" | "quotations" => ParagraphKind::Quote,
            "sourcecode" | "htmlpreformatted" | "preformattedtext" => ParagraphKind::Code,
            _ => ParagraphKind::Body,
        }
    }
}

/// Of the paragraph with that index among all.
pub fn shape_of(looks: &[Look], index: usize, names: &HashMap<String, String>) -> Shape {
    let Some(look) = looks.get(index) else { return Shape::default() };
    Shape {
        kind: look.kind(names),
        is_like_above: looks[..index].last() == Some(look),
        is_like_below: looks.get(index + 1) == Some(look),
    }
}

/// Who made a comment or a change, and when. Word's `date` is the writer's local time, whatever its `Z` says.
pub fn signature(element: &Element<'_>) -> Comment {
    let at = time_of(&element.get("dateUtc")).or_else(|| time_of(&element.get("date")));
    Comment { author: element.get("author"), at, ..Comment::default() }
}

pub fn time_of(date: &str) -> Option<Timestamp> {
    let at = DateTime::parse_from_rfc3339(date).map(|at| at.to_utc());
    at.or_else(|_| date.parse::<NaiveDateTime>().map(|at| at.and_utc())).ok().map(Into::into)
}
