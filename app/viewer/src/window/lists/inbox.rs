//! The inbox: what waits on the person, and below it what waits on an agent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, Ui};
use lucide_icons::Icon;
use mindle_session::{Inbox, Item, ItemKind, Request};
use mindle_sidecar::path_beside;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::text::Look;

use super::ListIntent;
use super::rows::{self, Rows};
use crate::cards::age;
use crate::shared::{Destination, Shared};
use crate::widgets::{Button, MenuItem, empty_state, excerpt, icon, label, menu, row};

const ROW_HEIGHT: f32 = 84.0;
const TITLE_HEIGHT: f32 = 34.0;

#[derive(Default)]
pub struct InboxList {
    /// The only folder whose items are listed.
    project: Option<PathBuf>,
    /// What `items` were taken from.
    source: Option<Arc<Inbox>>,
    items: Vec<Item>,
    current: Option<Item>,
    /// The current one is to be shown, as when the list has just been opened.
    is_due: bool,
}

impl InboxList {
    /// With that item selected, or else the first.
    pub fn open(&mut self, item: Option<Item>) {
        if item.is_some() {
            self.project = None;
        }
        self.current = item;
        self.source = None;
        self.is_due = true;
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) -> Option<ListIntent> {
        self.catch_up(ui, &shared.snapshot.inbox);
        let theme = shared.theme;
        let mut project = self.project.clone();
        let title = format!("Waiting on you {}", self.count_on_person());
        let closes = rows::head(ui, &title, |ui| choose_project(ui, &mut project, shared));
        if project != self.project {
            self.project = project;
            self.open(None);
            ui.request_repaint();
        }
        if self.items.is_empty() && !shared.session.library.has_read_projects() {
            empty_state(ui, "Looking…", "");
            ui.request_repaint_after_secs(0.1);
        } else if self.items.is_empty() {
            let advice = if shared.snapshot.folders.is_empty() {
                "Open a folder to hear of all its files."
            } else {
                "What agents ask and answer will be here."
            };
            empty_state(ui, "Nothing is waiting", advice);
        }
        let first = (self.is_due && self.current.is_none() && !self.items.is_empty()).then_some(0);
        let mut chosen = rows::step(ui, self.index(), self.items.len()).or(first);
        self.select(chosen);
        let first_on_agent = self.items.partition_point(|item| item.kind.waits_on_person());
        let lead = |index| if index == first_on_agent { TITLE_HEIGHT } else { 0.0 };
        let rows = Rows {
            count: self.items.len(),
            height: ROW_HEIGHT,
            lead: &lead,
            current: self.index(),
            reveals_current: self.is_due,
        };
        chosen = rows.show(ui, |ui, index, is_above| {
            if is_above {
                label(ui, &format!("Waiting on an agent {}", self.items.len() - index), Face::STRONG, theme.muted);
                return String::new();
            }
            show_item(ui, &self.items[index], shared)
        });
        self.select(chosen);

        let current = self.current.as_ref();
        if closes {
            Some(ListIntent::Close)
        } else if let Some(id) = current.filter(|item| item.needs_allowing).and_then(|item| item.id) {
            // To show it would be to open its folder.
            if !std::mem::take(&mut self.is_due) && rows::has_keys(ui) && rows::take(ui, Key::Enter) > 0 {
                shared.submit(Request::AllowReview { id, is_allowed: true });
            }
            None
        } else if std::mem::take(&mut self.is_due) {
            current.map(|item| ListIntent::Show(item.path.clone(), destination_of(item)))
        } else {
            let wants_reply = current.is_some_and(|item| item.note().is_some())
                && rows::has_keys(ui)
                && rows::take(ui, Key::Enter) > 0;
            wants_reply.then_some(ListIntent::Reply)
        }
    }

    fn count_on_person(&self) -> usize {
        let items = self.source.iter().flat_map(|inbox| &inbox.items[..inbox.count_on_person()]);
        items.filter(|item| self.admits(item)).count()
    }

    fn admits(&self, item: &Item) -> bool {
        self.project.as_ref().is_none_or(|folder| item.path.starts_with(folder))
    }

    fn index(&self) -> Option<usize> {
        self.items.iter().position(|item| self.current.as_ref().is_some_and(|current| is_same(item, current)))
    }

    fn select(&mut self, index: Option<usize>) {
        let Some(item) = index.map(|index| self.items[index].clone()) else { return };
        self.current = Some(item);
        self.is_due = true;
        // A change that was kept only while it was selected goes now.
        let is_gone = |item: &Item| self.source.as_ref().is_some_and(|inbox| !inbox.items.contains(item));
        if self.items.iter().filter(|item| item.kind == ItemKind::Changed || item.is_cleared).any(is_gone) {
            self.source = None;
        }
    }

    /// Once the selected item has been dealt with, the next that waits on the person is shown.
    fn catch_up(&mut self, ui: &Ui, inbox: &Arc<Inbox>) {
        if self.source.as_ref().is_some_and(|source| Arc::ptr_eq(source, inbox)) {
            return;
        }
        self.source = Some(inbox.clone());
        let was_at = self.index();
        self.items = inbox.items.iter().filter(|item| self.admits(item)).cloned().collect();
        let (Some(current), Some(was_at)) = (self.current.clone(), was_at) else { return };
        let on_person = self.items.partition_point(|item| item.kind.waits_on_person());
        match self.index() {
            // To look at it is what ends it, and the person is still looking.
            None if current.kind == ItemKind::Changed || current.is_cleared => {
                self.items.insert(was_at.min(on_person), current)
            }
            Some(index) if index < on_person || !current.kind.waits_on_person() => {
                self.current = Some(self.items[index].clone())
            }
            _ if current.kind.waits_on_person() && on_person > 0 && !ui.text_edit_focused() => {
                self.current = Some(self.items[was_at.min(on_person - 1)].clone());
                self.is_due = true;
            }
            now => self.current = now.map(|index| self.items[index].clone()),
        }
    }
}

fn is_same(one: &Item, other: &Item) -> bool {
    one.id == other.id && (one.id.is_some() || one.kind == other.kind) && one.path == other.path
}

fn destination_of(item: &Item) -> Destination {
    match item.note() {
        Some(note) => Destination::Note(note),
        None if item.kind == ItemKind::Changed => Destination::FirstChange,
        None => Destination::Fragment(None),
    }
}

fn choose_project(ui: &mut Ui, project: &mut Option<PathBuf>, shared: &Shared) {
    let folders = &shared.snapshot.folders;
    project.take_if(|chosen| !folders.contains(chosen));
    if folders.len() < 2 {
        return;
    }
    let name = |folder: Option<&PathBuf>| folder.map_or("All projects".to_owned(), |folder| name_of(folder));
    menu(&ui.add(Button::quiet(&name(project.as_ref())).trailing(Icon::ChevronDown)), 220.0, |ui| {
        for folder in std::iter::once(None).chain(folders.iter().map(Some)) {
            if MenuItem::new(&name(folder)).checked(project.as_ref() == folder).chosen(ui) {
                *project = folder.cloned();
            }
        }
    });
}

/// Returns what a screen reader says for it.
fn show_item(ui: &mut Ui, item: &Item, shared: &Shared) -> String {
    let theme = Theme::of(ui);
    let (sign, kind, ink) = match item.kind {
        ItemKind::Review => (Icon::Hourglass, "Review", theme.accent),
        ItemKind::Problem => (Icon::TriangleAlert, "Unreadable", theme.danger),
        ItemKind::Question => (Icon::MessageCircleQuestionMark, "Question", theme.accent),
        ItemKind::Suggestion => (Icon::Pencil, "Suggestion", theme.accent),
        ItemKind::Reply if item.is_cleared => (Icon::Check, "Cleared", theme.accent),
        ItemKind::Reply => (Icon::Reply, "Reply", theme.accent),
        ItemKind::Changed => (Icon::Diff, "Changed", theme.accent),
        ItemKind::Unanswered => (Icon::Clock, "Note", theme.muted),
    };
    let place = shared.place_of(item);
    let (project, name) = place
        .rsplit_once(" · ")
        .filter(|_| item.kind != ItemKind::Review || item.place.is_some())
        .unwrap_or(("", &place));
    let (title, file) = if project.is_empty() { (name, "") } else { (project, name) };
    let when = |ui: &mut Ui| label(ui, &age(item.at), Face::SMALL, theme.muted);
    row(ui, 18.0, when, |ui| label(ui, title, Face::STRONG, theme.text));
    let answers = |ui: &mut Ui| {
        let Some(id) = item.id.filter(|_| item.needs_allowing) else { return };
        for (name, is_allowed, ink) in [("Allow", true, theme.accent), ("Dismiss", false, theme.muted)] {
            if ui.add(Button::quiet(name).color(ink)).clicked() {
                shared.submit(Request::AllowReview { id, is_allowed });
            }
        }
    };
    // The file comes before the agent, so that it is the agent's name that a narrow list cuts.
    let by = if item.kind.waits_on_person() { &item.by[..] } else { "" };
    let about: Vec<_> = [file, by].into_iter().filter(|part| !part.is_empty()).collect();
    row(ui, 18.0, answers, |ui| {
        icon(ui, sign, 13.0, ink);
        label(ui, kind, Face::SMALL.weight(600.0), ink);
        label(ui, &about.join(" · "), Face::SMALL, theme.muted)
    });
    let mut words = match item.kind {
        ItemKind::Changed => "It has changed since you looked".to_owned(),
        ItemKind::Review if item.needs_allowing => "This folder is not open".to_owned(),
        ItemKind::Review if item.words().is_empty() => "It waits for your verdict".to_owned(),
        // The row has room for the cause, but not for the sidecar's path before it.
        ItemKind::Problem => item.words().replace(&format!("{:?}", path_beside(&item.path)), "Its sidecar"),
        _ => item.words(),
    };
    if let Some(progress) = item.progress {
        words = format!("{progress} · {words}");
    }
    for (index, choice) in item.choices.iter().enumerate() {
        words += &format!("  [{} {choice}]", index + 1);
    }
    excerpt(
        ui,
        &words,
        Look::plain(Face::UI.size(12.5), if item.kind.waits_on_person() { theme.text } else { theme.muted }),
        2,
    );
    format!("{kind} in {place}: {words}")
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}
