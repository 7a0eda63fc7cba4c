//! The command palette: any action, heading or file, by a few of its letters.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Frame, Key, Modifiers, Ui};
use lucide_icons::Icon;
use mindle_library::FileView;
use mindle_typeset::look::{Face, Theme};

use crate::actions::{UiAction, entries};
use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::{Field, ITEM_HEIGHT, MenuItem, dialog, icon, label, menu_rule};

const MAX_ROWS: usize = 12;

pub struct Palette {
    query: String,
    choices: Vec<Choice>,
    /// Indices of the choices that match, the best first.
    matches: Vec<usize>,
    current: usize,
}

struct Choice {
    name: String,
    detail: Option<String>,
    icon: Icon,
    intent: Intent,
}

impl Palette {
    /// A few recent files come first, then the actions, the headings of `active` and the other files.
    pub fn new(active: Option<&Arc<FileView>>, known_files: Vec<PathBuf>, shared: &Shared) -> Self {
        let mut seen: HashSet<_> = active.map(|view| view.path.clone()).into_iter().collect();
        let mut files = Vec::new();
        for path in shared.layout.visits.iter().map(|visit| visit.path.clone()).chain(known_files) {
            if let Some(name) = path.file_name().map(|name| name.display().to_string())
                && seen.insert(path.clone())
            {
                let detail = path.parent().and_then(|folder| folder.file_name()).map(|name| name.display().to_string());
                files.push(Choice { name, detail, icon: Icon::FileText, intent: Intent::Open(path) });
            }
        }
        let mut choices: Vec<_> = files.drain(..files.len().min(3)).collect();
        for entry in entries().filter(|entry| entry.action != UiAction::Palette) {
            let intent = Intent::Act(entry.action);
            choices.push(Choice {
                name: entry.name.to_owned(),
                detail: entry.action.keys(),
                icon: Icon::ChevronRight,
                intent,
            });
        }
        if let Some(view) = active {
            for &block in view.document.headings() {
                let name = view.document.title_of(block);
                choices.push(Choice { name, detail: None, icon: Icon::Hash, intent: Intent::GoToHeading(block) });
            }
        }
        choices.append(&mut files);
        Self { query: String::new(), matches: (0..choices.len()).collect(), choices, current: 0 }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, intents: &mut Vec<Intent>) -> bool {
        let shown = dialog(ui, "palette", 6).show(ui, |ui| self.content(ui));
        let (chosen, is_escaped) = &shown.inner;
        if chosen.is_none() && !is_escaped && !shown.should_close() {
            return true;
        }
        intents.extend(chosen.clone());
        ui.memory_mut(|memory| memory.stop_text_input());
        false
    }

    /// Returns what was chosen, and whether Escape was pressed.
    fn content(&mut self, ui: &mut Ui) -> (Option<Intent>, bool) {
        let (theme, id, room) = (Theme::of(ui), ui.scope_id().with("query"), ui.content_rect().size());
        ui.set_width((room.x - 60.0).min(520.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        if ui.is_sizing_pass() {
            ui.request_discard("the palette must have the keyboard before the next key");
        }
        ui.memory_mut(|memory| memory.request_focus(id));
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up) = (presses(Key::ArrowDown), presses(Key::ArrowUp));

        let field = Field {
            face: Face::UI.size(15.0),
            ..Field::line(id, &mut self.query, "Go to a command, a heading or a file")
        };
        let search = |ui: &mut Ui| {
            icon(ui, Icon::Search, 15.0, theme.muted);
            field.show(ui)
        };
        let typed = Frame::new().inner_margin(8).show(ui, |ui| ui.horizontal(search).inner).inner;
        if typed.response.changed() {
            self.search();
        }
        menu_rule(ui);
        if self.matches.is_empty() {
            Frame::new()
                .inner_margin(8)
                .show(ui, |ui| label(ui, "Nothing matches. Try fewer letters.", Face::UI, theme.muted));
            return (None, typed.is_escaped);
        }
        self.current = (self.current + down + up * (self.matches.len() - 1)) % self.matches.len();
        let rows = (((room.y * 0.88 - 80.0) / ITEM_HEIGHT) as usize).clamp(1, MAX_ROWS);
        let mut chosen = typed.is_submitted.then_some(self.matches[self.current]);
        for (rank, &index) in self.matches.iter().enumerate().skip((self.current + 1).saturating_sub(rows)).take(rows) {
            let choice = &self.choices[index];
            let item = MenuItem::new(&choice.name).icon(choice.icon).detail(choice.detail.clone());
            if ui.add(item.lit(rank == self.current)).clicked() {
                chosen = Some(index);
            }
        }
        (chosen.map(|index| self.choices[index].intent.clone()), typed.is_escaped)
    }

    fn search(&mut self) {
        let query = self.query.trim().to_lowercase();
        let mut ranked = Vec::new();
        for (index, choice) in self.choices.iter().enumerate() {
            if let Some(rank) = rank(&choice.name.to_lowercase(), &query) {
                ranked.push((rank, index));
            }
        }
        ranked.sort_unstable();
        self.matches = ranked.into_iter().map(|(_, index)| index).collect();
        self.current = 0;
    }
}

/// Lower is better: the name's start, then all the words anywhere, then the letters in order.
fn rank(name: &str, query: &str) -> Option<usize> {
    let mut letters = name.chars();
    let has_letters = query.chars().filter(|it| *it != ' ').all(|wanted| letters.any(|letter| letter == wanted));
    [name.starts_with(query), query.split(' ').all(|word| name.contains(word)), has_letters]
        .iter()
        .position(|&fits| fits)
}
