//! All the notes and lines of the project that have a phrase.

use egui::{Frame, Ui};
use lucide_icons::Icon;
use mindle_typeset::look::Face;
use mindle_typeset::text::Look;

use super::ListIntent;
use super::rows::{self, Rows};
use crate::shared::{Destination, Shared};
use crate::widgets::{Field, excerpt, icon, label, one_marked_line};
use crate::window::search::{Results, Scope, Search};

const ROW_HEIGHT: f32 = 27.0;
const TITLE_HEIGHT: f32 = 28.0;

pub struct MatchList {
    query: String,
    scope: Scope,
    search: Option<Search>,
    /// Among the notes, and after them the lines.
    current: Option<usize>,
    wants_keyboard: bool,
}

impl MatchList {
    pub fn new(query: String, shared: &Shared) -> Self {
        Self { wants_keyboard: query.is_empty(), query, scope: Scope::of(shared), search: None, current: None }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) -> Option<ListIntent> {
        let theme = shared.theme;
        if self.search.as_ref().is_none_or(|search| search.query != self.query.trim()) {
            self.search = Some(Search::start(ui, self.query.trim(), &self.scope, shared));
            self.current = None;
        }
        let search = self.search.take()?;
        let found = search.results();
        let closes = rows::head(ui, &title(&found, &self.query), |_| ());
        let is_submitted = self.show_field(ui);
        let count = found.notes.len() + found.hits.len();
        let mut chosen = rows::step(ui, self.current, count).or((is_submitted && count > 0).then_some(0));
        self.current = chosen.or(self.current);

        let file_of = |index: usize| index.checked_sub(found.notes.len()).map(|index| &found.hits[index].name);
        let lead = |index: usize| if index == 0 || file_of(index) != file_of(index - 1) { TITLE_HEIGHT } else { 0.0 };
        let rows =
            Rows { count, height: ROW_HEIGHT, lead: &lead, current: self.current, reveals_current: chosen.is_some() };
        let clicked = rows.show(ui, |ui, index, is_above| {
            if !is_above {
                return show_match(ui, &found, index, shared);
            }
            label(ui, file_of(index).map_or("Notes", String::as_str), Face::SMALL.weight(600.0), theme.muted);
            String::new()
        });
        chosen = clicked.or(chosen);
        self.current = chosen.or(self.current);
        let intent = chosen.map(|index| match found.notes.get(index) {
            Some(note) => ListIntent::Show(note.path.clone(), Destination::Note(note.id)),
            None => {
                let hit = &found.hits[index - found.notes.len()];
                ListIntent::Show(hit.path.clone(), Destination::Source { line: hit.line, source: hit.source.clone() })
            }
        });
        drop(found);
        self.search = Some(search);
        if closes { Some(ListIntent::Close) } else { intent }
    }

    /// Returns whether the person has gone on from it to the matches.
    fn show_field(&mut self, ui: &mut Ui) -> bool {
        let id = ui.scope_id().with("phrase");
        if Field::can_focus(ui) && std::mem::take(&mut self.wants_keyboard) {
            Field::focus(ui, id, &self.query, true);
        }
        let goes_down = ui.memory(|memory| memory.has_focus(id)) && rows::take(ui, egui::Key::ArrowDown) > 0;
        let margin = egui::Margin { left: 12, right: 12, top: 0, bottom: 4 };
        let field = Field::line(id, &mut self.query, "A phrase, in any file of the open folders");
        let typed = Frame::new().inner_margin(margin).show(ui, |ui| field.boxed(ui)).inner;
        if typed.is_submitted || typed.is_escaped || goes_down {
            typed.response.surrender_focus();
        }
        if typed.response.changed() {
            ui.request_repaint();
        }
        typed.is_submitted || goes_down
    }
}

fn title(found: &Results, query: &str) -> String {
    match found.notes.len() + found.hits.len() {
        _ if query.trim().len() < 3 => "Find in project".to_owned(),
        _ if !found.is_done => "Searching…".to_owned(),
        count if found.is_cut => format!("The first {count} matches"),
        0 => "No matches".to_owned(),
        1 => "1 match".to_owned(),
        count => format!("{count} matches"),
    }
}

fn show_match(ui: &mut Ui, found: &Results, index: usize, shared: &Shared) -> String {
    let theme = shared.theme;
    let Some(note) = found.notes.get(index) else {
        let hit = &found.hits[index - found.notes.len()];
        one_marked_line(ui, &hit.excerpt, hit.within.clone());
        return format!("{}:{}: {}", hit.name, hit.line, hit.excerpt);
    };
    ui.horizontal(|ui| {
        icon(ui, if note.is_open { Icon::MessageSquareText } else { Icon::CircleCheck }, 13.0, theme.muted);
        excerpt(ui, &note.words, Look::plain(Face::UI, theme.text), 1)
    });
    format!("Note: {}", note.words)
}
