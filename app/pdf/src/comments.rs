//! The highlights and comments that a PDF has.

use std::collections::HashMap;
use std::ops::Range;

use chrono::{DateTime, Utc};
use hayro::hayro_syntax::object::{Dict, ObjectIdentifier};
use hayro::hayro_syntax::page::Page as Source;

use crate::annotate::{CONTINUED, ON_DOCUMENT};
use crate::area::Area;
use crate::objects::{annotations, date, name, shown_area, text};
use crate::text::Page;

const HIDDEN: u32 = 2;
/// A reply to a reply belongs to the same thread.
const MAX_REPLY_DEPTH: usize = 100;

pub struct Comment {
    /// What its maker called it.
    pub name: String,
    pub author: String,
    pub at: Option<DateTime<Utc>>,
    pub text: String,
}

#[derive(Default)]
pub struct Thread {
    /// Each is a page with a range of its text. There are none if it is on the whole document.
    pub places: Vec<(usize, Range<usize>)>,
    /// What was drawn around, on the first of those pages.
    pub region: Option<Area>,
    /// What should stand in the passage's place.
    pub replacement: Option<String>,
    pub comments: Vec<Comment>,
    pub is_resolved: bool,
    /// The page of its first annotation, and that object, which a reply refers to.
    pub(crate) root: Option<(usize, ObjectIdentifier)>,
    /// All its annotations.
    pub(crate) objects: Vec<ObjectIdentifier>,
}

struct Found<'a> {
    dict: Dict<'a>,
    page: usize,
    kind: String,
    parent: Option<ObjectIdentifier>,
    /// It is the part of one of our highlights that is on a later page.
    is_continuation: bool,
}

pub fn has_any(sources: &[Source<'_>]) -> bool {
    sources.iter().flat_map(annotations).any(|dict| is_remark(&name(&dict, "Subtype")))
}

pub(crate) fn is_remark(kind: &str) -> bool {
    !matches!(kind, "Link" | "Popup" | "Widget")
}

pub fn threads(sources: &[Source<'_>], pages: &[Page]) -> Vec<Thread> {
    let mut all = Vec::new();
    let mut by_name = HashMap::new();
    for (page, source) in sources.iter().enumerate() {
        for dict in annotations(source) {
            let kind = name(&dict, "Subtype");
            let own_name = text(&dict, "NM");
            let continued = own_name.split_once(CONTINUED).and_then(|(first, _)| *by_name.get(first)?);
            let parent = continued.or(dict.get_ref("IRT").map(Into::into));
            if is_remark(&kind) {
                by_name.insert(own_name, dict.obj_id());
                all.push(Found { dict, page, kind, parent, is_continuation: continued.is_some() });
            }
        }
    }
    let by_id: HashMap<_, _> =
        all.iter().enumerate().filter_map(|(index, found)| Some((found.dict.obj_id()?, index))).collect();
    let root_of = |index: usize| {
        let ancestors = std::iter::successors(Some(index), |&child| by_id.get(&all[child].parent?).copied());
        ancestors.take(MAX_REPLY_DEPTH).last().unwrap_or(index)
    };
    let mut families = vec![Vec::new(); all.len()];
    for (index, found) in all.iter().enumerate() {
        let root = root_of(index);
        let place = if root == index { 0 } else { families[root].len() };
        families[root].insert(place, found);
    }
    let is_shown = |family: &&Vec<&Found<'_>>| {
        family.first().is_some_and(|found| found.dict.get("F").unwrap_or(0u32) & HIDDEN == 0)
    };
    families.iter().filter(is_shown).filter_map(|family| thread(family, sources, pages)).collect()
}

fn thread(family: &[&Found<'_>], sources: &[Source<'_>], pages: &[Page]) -> Option<Thread> {
    let mut thread = Thread { root: family[0].dict.obj_id().map(|id| (family[0].page, id)), ..Thread::default() };
    thread.objects = family.iter().filter_map(|found| found.dict.obj_id()).collect();
    let mut caret = None;
    for (index, found) in family.iter().enumerate() {
        let dict = &found.dict;
        let page = &pages[found.page];
        let areas = areas_of(dict, &sources[found.page]);
        let author = text(dict, "T");
        let at = date(dict, "CreationDate").or(date(dict, "M"));
        let mut comment = Comment { name: text(dict, "NM"), author, at, text: text(dict, "Contents") };
        if dict.contains_key("State") {
            let state = text(dict, "State") + &name(dict, "State");
            // A checkmark is another matter than the state of a review.
            if !matches!(state.as_str(), "Marked" | "Unmarked") {
                thread.is_resolved = matches!(state.as_str(), "Completed" | "Accepted" | "Cancelled" | "Rejected");
            }
            continue;
        }
        let is_part = index == 0 || found.is_continuation || name(dict, "RT") == "Group";
        match found.kind.as_str() {
            _ if !is_part => {}
            "Highlight" | "Underline" | "Squiggly" => {
                thread.places.extend(page.text_in(&areas).map(|range| (found.page, range)))
            }
            "StrikeOut" if let Some(range) = page.text_in(&areas) => {
                thread.places.push((found.page, range));
                thread.replacement.get_or_insert_default();
            }
            "Caret" => {
                thread.replacement = Some(std::mem::take(&mut comment.text));
                caret = areas.first().and_then(|&area| page.gap_at(area)).map(|gap| (found.page, gap..gap));
            }
            "Square" | "Circle" | "Ink" | "Polygon" => thread.region = areas.first().copied(),
            _ => {}
        }
        if index == 0 || !is_part || (found.is_continuation && !comment.text.trim().is_empty()) {
            thread.comments.push(comment);
        }
    }
    let root = family[0];
    if thread.places.is_empty() {
        let page = &pages[root.page];
        let area = *areas_of(&root.dict, &sources[root.page]).first()?;
        let is_on_document = text(&root.dict, "Subj") == ON_DOCUMENT;
        let line = page.nearest_line(area).map_or(0..0, |line| line.range());
        thread.places.extend(caret.or((!is_on_document).then_some((root.page, line))));
        // A stamp or a stroke with no words says nothing that a note could.
        if thread.replacement.is_none() && thread.comments.iter().all(|comment| comment.text.trim().is_empty()) {
            return None;
        }
    }
    thread.places.sort_by_key(|(page, range)| (*page, range.start));
    (!thread.comments.is_empty()).then_some(thread)
}

fn areas_of(dict: &Dict<'_>, page: &Source<'_>) -> Vec<Area> {
    let mut areas = Vec::new();
    // Programs differ in the order of the corners.
    for quad in dict.get::<Vec<f64>>("QuadPoints").unwrap_or_default().as_chunks::<8>().0 {
        let extreme =
            |first: usize, pick: fn(f64, f64) -> f64| quad[first..].iter().step_by(2).copied().fold(quad[first], pick);
        areas.push(shown_area(
            page,
            [extreme(0, f64::min), extreme(1, f64::min), extreme(0, f64::max), extreme(1, f64::max)],
        ));
    }
    if areas.is_empty() {
        areas.extend(dict.get::<[f64; 4]>("Rect").map(|rect| shown_area(page, rect)));
    }
    areas
}
