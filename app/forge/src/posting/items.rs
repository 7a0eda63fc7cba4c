//! Each note, reply and resolved state that a pull request does not have yet, with where it would go.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use mindle_document::Document;
use mindle_library::FileView;
use mindle_notes::{Note, Place, Post, posts};
use mindle_sidecar::{Extras, Id, Suggestion, USER};
use serde_json::{Value, json};

use super::posted_in;
use crate::error::Error;
use crate::marks;
use crate::patch::Patch;
use crate::pull_request::{DiffSide, PullRequest, Thread};
use crate::reviewed::Reviewed;

/// Of a quote in the review's own text.
const QUOTED_LINES: usize = 12;

#[derive(Clone)]
pub struct Item {
    /// Of the note or the reply. A resolved state has one of its own.
    pub id: Id,
    pub note: Id,
    /// As `src/a.py:12`.
    pub place: String,
    /// As it is to be posted.
    pub words: String,
    /// Whose words they are, unless they are the person's own.
    pub by: Option<String>,
    pub is_by_agent: bool,
    pub is_chosen: bool,
    pub(super) destination: Destination,
}

#[derive(Clone, PartialEq)]
pub enum Destination {
    Lines(Lines),
    File(String),
    /// In the review's own text, under this heading.
    Body(String),
    /// To the comment with this number.
    Reply(u64),
    Resolution {
        thread: String,
        is_resolved: bool,
    },
}

#[derive(Clone, PartialEq)]
pub struct Lines {
    pub name: String,
    pub side: DiffSide,
    pub numbers: [usize; 2],
}

impl Lines {
    pub fn comment(&self, body: &str) -> Value {
        let [first, last] = self.numbers;
        let mut comment = json!({"path": self.name, "side": self.side, "line": last, "body": body});
        if first < last {
            (comment["start_line"], comment["start_side"]) = (json!(first), json!(self.side));
        }
        comment
    }

    pub fn place(&self) -> String {
        format!("{}{}", place_of(&self.name, self.numbers), if self.side == DiffSide::Left { ", removed" } else { "" })
    }
}

impl Item {
    /// What stands above its words in the review's own text.
    pub fn heading(&self) -> &str {
        if let Destination::Body(heading) = &self.destination { heading } else { "" }
    }

    /// Where it goes, in a few words.
    pub fn kind(&self) -> &'static str {
        match self.destination {
            Destination::Lines(_) => "on its lines",
            Destination::File(_) => "on the file",
            Destination::Body(_) => "in the review’s text",
            Destination::Reply(_) => "reply",
            Destination::Resolution { .. } => "status",
        }
    }
}

/// The places of the person's notes and replies that GitHub has with other words than are here.
pub fn reworded(views: &[Arc<FileView>], pull: &PullRequest) -> Vec<String> {
    let mut posted = HashMap::new();
    for thread in &pull.review_threads.nodes {
        for comment in thread.comments.nodes.iter().filter(|comment| comment.viewer_did_author) {
            posted
                .extend(marks::found_in(&comment.body).into_iter().map(|id| (id, (comment, place_of_thread(thread)))));
        }
    }
    for review in pull.reviews.nodes.iter().filter(|review| review.viewer_did_author) {
        posted
            .extend(marks::found_in(&review.body).into_iter().map(|id| (id, (review, "an earlier review".to_owned()))));
    }
    let mut places = Vec::new();
    for annotation in views.iter().flat_map(|view| &view.sidecar.annotations) {
        for post in posts(annotation).filter(|post| post.imported_from.is_none() && !post.text.trim().is_empty()) {
            let Some((comment, place)) = posted.get(&post.message.unwrap_or(annotation.id)) else { continue };
            if !marks::has_paragraphs(&comment.body, post.text) && !places.contains(place) {
                places.push(place.clone());
            }
        }
    }
    places
}

/// `files` asks GitHub for its diff, and is called only if a note needs a place.
pub fn of(
    reviewed: &mut Reviewed,
    views: &[Arc<FileView>],
    pull: &PullRequest,
    own_names: &[String],
    files: impl FnOnce() -> Result<Vec<Value>, Error>,
) -> Result<Vec<Item>, Error> {
    let (posted, origin) = (posted_in(pull), pull.name());
    let threads =
        pull.review_threads.nodes.iter().filter_map(|thread| Some((thread.comments.nodes.first()?.ids(), thread)));
    let threads: HashMap<_, _> =
        threads.flat_map(|(ids, thread)| ids.into_iter().map(move |id| (id, thread))).collect();
    let is_due = |note: &Note<'_>| !threads.contains_key(&note.annotation.id) && note.annotation.is_open();
    let files = if views.iter().any(|view| view.notes().any(|note| is_due(&note))) { files()? } else { Vec::new() };
    let patches =
        files.iter().filter_map(|file| Some((file["filename"].as_str()?, file["patch"].as_str().unwrap_or_default())));
    let patches: HashMap<_, _> = patches.collect();

    let mut items = Vec::new();
    for view in views {
        let name = reviewed.name_of(&view.path);
        let patch = name.as_deref().and_then(|name| patches.get(name)).map(|patch| Patch::parse(patch));
        for note in view.notes() {
            let (annotation, thread) = (note.annotation, threads.get(&note.annotation.id));
            // One that was settled before it was ever posted was between the person and their agent.
            if thread.is_none() && !is_due(&note) {
                continue;
            }
            let is_in_a_body = thread.is_none() && posted.contains(&annotation.id);
            let (destination, place) = match thread
                .and_then(|thread| Some((thread.comments.nodes.first()?.number()?, thread)))
            {
                Some((number, thread)) => (Destination::Reply(number), place_of_thread(thread)),
                None if is_in_a_body => (Destination::Body(quoted(&annotation.note)), "an earlier review".to_owned()),
                None => destination_of(note, &view.document, name.as_deref(), patch.as_ref()),
            };
            let was_for_agent = thread.is_none() && annotation.thread.iter().any(|reply| reply.author.is_agent());
            let item = |id, words, by: Option<String>, is_by_agent, destination| {
                let place = place.clone();
                Item {
                    id,
                    note: annotation.id,
                    place,
                    words,
                    is_chosen: by.is_none() && !was_for_agent,
                    by,
                    is_by_agent,
                    destination,
                }
            };
            let is_new = |post: &Post<'_>| {
                !posted.contains(&post.message.unwrap_or(annotation.id)) && post.imported_from != Some(&origin)
            };
            for post in
                posts(annotation).filter(is_new).filter(|post| !post.text.is_empty() || post.suggestion.is_some())
            {
                let is_own = post.imported_from.is_none()
                    && (post.author.alias == USER || own_names.contains(&post.author.alias));
                let by = (!is_own).then(|| post.name().to_owned());
                let is_on_its_lines = matches!(&destination, Destination::Lines(Lines { side: DiffSide::Right, .. }));
                let words = words_of(&post, is_own, Some((note, &*view.document)).filter(|_| is_on_its_lines));
                items.push(item(
                    post.message.unwrap_or(annotation.id),
                    words,
                    by,
                    post.author.is_agent(),
                    destination.clone(),
                ));
            }
            // One that a colleague has resolved is open here until the person says otherwise, and that is no reopening.
            let resolution = &annotation.resolution;
            let differs = |thread: &&&Thread| {
                if thread.is_resolved {
                    resolution.reopened.is_some()
                } else {
                    resolution.resolved_at.is_some() && !annotation.is_open()
                }
            };
            if let Some(thread) = thread.filter(differs) {
                let is_accepted = annotation.unknown.accepted().is_some();
                let agent = resolution.resolved_by_tag.clone().filter(|_| !is_accepted);
                let destination =
                    Destination::Resolution { thread: thread.id.clone(), is_resolved: !thread.is_resolved };
                let words = if thread.is_resolved { "Reopens the thread." } else { "Resolves the thread." }.to_owned();
                items.push(item(
                    Id::of_words(&format!("resolution {}", annotation.id)),
                    words,
                    agent.clone(),
                    agent.is_some(),
                    destination,
                ));
            }
        }
    }
    // What is going to be posted must not hide below what is not.
    let with_chosen: HashSet<_> = items.iter().filter(|item| item.is_chosen).map(|item| item.note).collect();
    items.sort_by_key(|item| !with_chosen.contains(&item.note));
    Ok(items)
}

/// With its place in words. `name` is `None` for a note on the whole, and `patch` for a file that is not in GitHub's diff.
fn destination_of(
    note: Note<'_>,
    document: &Document,
    name: Option<&str>,
    patch: Option<&Patch<'_>>,
) -> (Destination, String) {
    let Some(name) = name else { return (Destination::Body(String::new()), "the whole change".to_owned()) };
    let anchor = &note.annotation.anchor;
    let (own, found) = match (note.place, &anchor.removed) {
        (Place::WholeDocument, _) if patch.is_some() => return (Destination::File(name.to_owned()), name.to_owned()),
        (Place::Passage { source, .. }, _) if document.page_at(0).is_none() => {
            let lines = document.lines_of(source);
            (
                Some(lines),
                patch.and_then(|patch| patch.place(document.source(), lines)).map(|found| (DiffSide::Right, found)),
            )
        }
        (_, Some(removed)) => (
            None,
            patch
                .and_then(|patch| patch.place_removed(&removed.source, removed.lines))
                .map(|found| (DiffSide::Left, found)),
        ),
        _ => (None, None),
    };
    if let Some((side, numbers)) = found {
        let lines = Lines { name: name.to_owned(), side, numbers };
        return (Destination::Lines(lines.clone()), lines.place());
    }
    let place = own.map_or(name.to_owned(), |lines| place_of(name, lines));
    let passage = own.map_or(&*anchor.text, |[first, last]| document.source_text(&document.lines(first, last)));
    let quote = passage.lines().take(QUOTED_LINES).collect::<Vec<_>>().join("\n");
    let quote = if quote.is_empty() { quote } else { format!("\n\n{}", fenced("", &quote)) };
    (Destination::Body(format!("**{}**{quote}", code_span(&place))), place)
}

/// `on_lines` is the note in its text, if the comment is going to stand on those very lines.
fn words_of(post: &Post<'_>, is_own: bool, on_lines: Option<(Note<'_>, &Document)>) -> String {
    let name = post.name().replace(|letter: char| !letter.is_alphanumeric() && !" -.".contains(letter), "");
    let byline = match post.author.is_agent() {
        true => format!("_Written by an agent ({name}):_"),
        false if is_own => String::new(),
        false => format!("_{name} wrote:_"),
    };
    let suggestion = post.suggestion.map(|suggestion| {
        match on_lines.and_then(|(note, document)| as_lines(suggestion, note, document)) {
            Some(lines) => fenced("suggestion", &lines),
            None => format!("{}\n\n{}", marks::SUGGESTION_HEADING, fenced("", &suggestion.text)),
        }
    });
    let parts = [&byline, post.text.trim(), suggestion.as_deref().unwrap_or_default()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// GitHub's replaces whole lines. `None` if the passage is no longer what it was made for.
fn as_lines(suggestion: &Suggestion, note: Note<'_>, document: &Document) -> Option<String> {
    let Place::Passage { source, .. } = note.place else { return None };
    let [first, last] = document.lines_of(source);
    let lines = document.lines(first, last);
    let [before, after] = [lines.start..source.start, source.end..lines.end].map(|range| document.source_text(&range));
    let whole = mindle_document::with_plain_line_ends(&format!("{before}{}{after}", suggestion.text));
    (document.source_text(source) == suggestion.replaces).then(|| whole.strip_suffix('\n').unwrap_or(&whole).to_owned())
}

fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat((longest_run_of_ticks(text) + 1).max(3));
    format!("{fence}{language}\n{text}{}{fence}", if text.is_empty() { "" } else { "\n" })
}

fn code_span(text: &str) -> String {
    let ticks = "`".repeat(longest_run_of_ticks(text) + 1);
    let space = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

fn quoted(text: &str) -> String {
    text.lines().take(3).map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

fn place_of(name: &str, [first, last]: [usize; 2]) -> String {
    if first == last { format!("{name}:{first}") } else { format!("{name}:{first}-{last}") }
}

fn place_of_thread(thread: &Thread) -> String {
    thread.line.or(thread.original_line).map_or(thread.path.clone(), |line| place_of(&thread.path, [line; 2]))
}
