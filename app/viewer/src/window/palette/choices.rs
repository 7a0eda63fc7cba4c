//! What the palette offers for some letters, the best first.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use lucide_icons::Icon;
use mindle_document::{Document, Form};
use mindle_finder::{Hit, NameMatch};
use mindle_library::FileView;
use mindle_pdf::{Pdf, Target};

use crate::actions::{UiAction, entries};
use crate::intent::Intent;
use crate::shared::{Destination, Shared};
use crate::window::menus::name_of;
use crate::window::search::Results;

/// Of each kind that a search of the project finds. The pane has them all.
const MAX_OF_A_KIND: usize = 6;

#[derive(Clone)]
pub struct Choice {
    pub name: String,
    pub detail: Option<String>,
    pub icon: Icon,
    pub intent: Intent,
}

/// What a person most often wants next, in this order, as far as it can be done now.
pub const LIKELY: [UiAction; 12] = [
    UiAction::Reply,
    UiAction::Resolve,
    UiAction::Note,
    UiAction::FirstChange,
    UiAction::NextNote,
    UiAction::FinishReview,
    UiAction::EditSource,
    UiAction::ReviewChanges,
    UiAction::Open,
    UiAction::OpenFolder,
    UiAction::Inbox,
    UiAction::Connect,
];
const MAX_LIKELY: usize = 5;

impl Choice {
    pub fn group(&self) -> &'static str {
        match &self.intent {
            Intent::Act(_) => "Commands",
            Intent::GoTo(_, Destination::Note(_)) => "Notes",
            Intent::GoTo(_, Destination::Source { .. }) => "In the text",
            Intent::GoTo(_, Destination::Block(_) | Destination::Paper(_)) => "In this document",
            _ => "Files and reviews",
        }
    }
}

/// For a palette in which nothing is typed. `possible` are those of [`LIKELY`] that can be done now.
pub fn at_first(at_hand: &[Choice], possible: &[UiAction]) -> Vec<Choice> {
    let of_action =
        |action: &UiAction| at_hand.iter().find(|own| matches!(own.intent, Intent::Act(it) if it == *action));
    let places = at_hand.iter().take_while(|own| !matches!(own.intent, Intent::Act(_)));
    let headings = at_hand.iter().filter(|own| own.group() == "In this document");
    places.chain(possible.iter().filter_map(of_action).take(MAX_LIKELY)).chain(headings).cloned().collect()
}

/// The other reviews of folders and a few recent files, then the actions, the headings of `active` and the other recent files.
pub fn at_hand(active: Option<&Arc<FileView>>, shared: &Shared) -> Vec<Choice> {
    let recent = shared.layout.recent_files();
    let others = recent.filter(|path| active.is_none_or(|view| view.path != **path));
    let mut files: Vec<_> = others.map(|path| of_file(path, shared.folder_name_of(path))).collect();
    let reviews =
        shared.snapshot.sets().filter(|set| active.is_none_or(|view| view.in_set != Some(set.whole.id))).map(|set| {
            Choice {
                name: set.name.short(),
                detail: Some(set.name.details()),
                icon: Icon::GitBranch,
                intent: Intent::GoTo(set.folder.clone(), Destination::Fragment(None)),
            }
        });
    let mut choices: Vec<_> = reviews.chain(files.drain(..files.len().min(3))).collect();
    let is_mac = shared.desktop.is_mac();
    for entry in entries().filter(|entry| entry.action != UiAction::Palette && entry.is_offered(is_mac)) {
        let name = entry.name_on(is_mac).to_owned();
        let intent = Intent::Act(entry.action);
        choices.push(Choice { name, detail: entry.action.keys(), icon: Icon::ChevronRight, intent });
    }
    if let Some(view) = active {
        for &block in view.document.headings() {
            let name = view.document.title_of(block);
            choices.push(Choice {
                name,
                detail: None,
                icon: Icon::Hash,
                intent: Intent::GoTo(view.path.clone(), Destination::Block(block)),
            });
        }
    }
    if let Some(view) = active
        && let Some(pdf) = &view.pdf
    {
        for heading in &pdf.navigation().outline {
            let name = heading.title.clone();
            let intent = Intent::GoTo(view.path.clone(), Destination::Paper(heading.target));
            choices.push(Choice { name, detail: None, icon: Icon::Hash, intent });
        }
    }
    choices.append(&mut files);
    choices
}

/// The page with that printed label, and the one with that number if it is another.
pub fn pages_called(path: &Path, pdf: &Pdf, name: &str) -> Vec<Choice> {
    let navigation = pdf.navigation();
    let count = pdf.pages().len();
    let mut choices = Vec::new();
    for page in navigation.pages_called(name, count) {
        let number = (page + 1).to_string();
        let name = format!("Page {}", navigation.labels.get(page).unwrap_or(&number));
        let intent = Intent::GoTo(path.to_owned(), Destination::Paper(Target { page, left: None, top: None }));
        choices.push(Choice { name, detail: Some(format!("{number} of {count}")), icon: Icon::BookOpen, intent });
    }
    choices
}

/// Returns them, and whether the first will stay first whatever else is found.
///
/// What has the very words comes first, names before texts, and what has only the letters last.
pub fn ranked(
    at_hand: &[Choice],
    query: &str,
    found: &Results,
    active: Option<&Path>,
    shared: &Shared,
) -> (Vec<Choice>, bool) {
    let query = query.trim().to_lowercase();
    let mut by_rank = [const { Vec::new() }; 3];
    for choice in at_hand {
        if let Some(rank) = rank(&choice.name.to_lowercase(), &query) {
            by_rank[rank].push(choice.clone());
        }
    }
    let [mut choices, with_words, with_letters] = by_rank;
    choices.extend(with_words);
    let mut listed: HashSet<_> = choices
        .iter()
        .filter_map(|choice| if let Intent::Open(path) = &choice.intent { Some(path.clone()) } else { None })
        .collect();
    let names = found.names.iter().flatten().filter(|name| listed.insert(name.path.clone()));
    let (whole, loose): (Vec<_>, Vec<_>) = names.partition(|name| name.has_words);
    let of_name =
        |found: &NameMatch| of_file(&found.path, found.name.rsplit_once('/').map(|(folder, _)| folder.into()));
    choices.extend(whole.into_iter().take(MAX_OF_A_KIND).map(of_name));
    let is_settled = !choices.is_empty() || found.is_done;

    let is_here = |hit: &&Hit| Some(hit.path.as_path()) == active;
    let own_project = active.and_then(|path| shared.project_of(path));
    let other_project =
        |hit: &Hit| shared.project_of(&hit.path).filter(|own| active.is_some() && Some(*own) != own_project);
    let of_hit = |hit: &Hit| of_hit(hit, other_project(hit));
    let mut hits: Vec<_> = found.hits.iter().filter(|hit| !(hit.is_heading && is_here(hit))).collect();
    hits.sort_by_cached_key(|hit| (other_project(hit).is_some(), !hit.is_heading, !is_here(hit)));
    for note in found.notes.iter().take(MAX_OF_A_KIND) {
        let icon = if note.is_open { Icon::MessageSquareText } else { Icon::CircleCheck };
        let intent = Intent::GoTo(note.path.clone(), Destination::Note(note.id));
        choices.push(Choice { name: note.words.clone(), detail: Some(name_of(&note.path)), icon, intent });
    }
    choices.extend(hits.into_iter().take(2 * MAX_OF_A_KIND).map(of_hit));
    choices.extend(loose.into_iter().map(of_name));
    let is_listed = |choice: &Choice| matches!(&choice.intent, Intent::Open(path) if listed.contains(path));
    choices.extend(with_letters.into_iter().filter(|choice| !is_listed(choice)));
    // Each group stands where its best does.
    let groups: Vec<_> = choices.iter().map(Choice::group).collect();
    choices.sort_by_cached_key(|choice| groups.iter().position(|group| *group == choice.group()));
    (choices, is_settled)
}

fn of_file(path: &Path, detail: Option<String>) -> Choice {
    Choice { name: name_of(path), detail, icon: Icon::FileText, intent: Intent::Open(path.to_owned()) }
}

/// `project` is its own, if that is not the one in front.
fn of_hit(hit: &Hit, project: Option<&Path>) -> Choice {
    let intent = Intent::GoTo(hit.path.clone(), Destination::Source { line: hit.line, source: hit.source.clone() });
    let icon = if hit.is_heading { Icon::Hash } else { Icon::TextSearch };
    let is_markdown = Form::of(&hit.path, &[]) == Form::Markdown;
    let words =
        is_markdown.then(|| Document::from_message(hit.excerpt.clone()).reading().trim().replace(['\n', '\t'], " "));
    // What was found may be in the marks, such as a link's address.
    let name =
        words.filter(|words| words.contains(&hit.excerpt[hit.within.clone()])).unwrap_or_else(|| hit.excerpt.clone());
    let project = project.map(|folder| format!("{} · ", name_of(folder))).unwrap_or_default();
    Choice { name, detail: Some(format!("{project}{}:{}", name_of(&hit.path), hit.line)), icon, intent }
}

/// Lower is better: the name's start, then all the words anywhere, then the letters in order.
fn rank(name: &str, query: &str) -> Option<usize> {
    let mut letters = name.chars();
    let has_letters =
        query.chars().filter(|letter| *letter != ' ').all(|wanted| letters.any(|letter| letter == wanted));
    [name.starts_with(query), query.split(' ').all(|word| name.contains(word)), has_letters]
        .iter()
        .position(|&fits| fits)
}
