//! The command palette: any action, heading or file, by a few of its letters.

use std::collections::HashSet;
use std::path::PathBuf;

use egui::{Frame, Key, Modifiers, Ui};
use lucide_icons::Icon;
use mindle_typeset::look::Face;

use super::Window;
use crate::actions::{UiAction, entries};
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
    effect: Effect,
}

#[derive(Clone)]
enum Effect {
    Act(UiAction),
    Heading(usize),
    Open(PathBuf),
}

impl Window {
    pub(super) fn open_palette(&mut self, shared: &Shared) {
        let actions = entries().filter(|entry| entry.action != UiAction::Palette);
        let actions = actions.map(|it| Choice {
            name: it.name.to_owned(),
            detail: it.action.keys(),
            effect: Effect::Act(it.action),
        });
        let document = self.active_tab().map(|tab| &tab.view.document);
        let headings = document.into_iter().flat_map(|document| {
            let choice = |&block: &usize| Choice {
                name: document.title_of(block),
                detail: None,
                effect: Effect::Heading(block),
            };
            document.headings().iter().map(choice)
        });
        let mut seen: HashSet<_> = self.active_tab().map(|tab| tab.view.path.clone()).into_iter().collect();
        let paths = shared.layout.visits.iter().map(|visit| visit.path.clone()).chain(self.sidebar.known_files());
        let files: Vec<_> = (paths.filter(|path| seen.insert(path.clone())))
            .filter_map(|path| {
                let detail = path.parent()?.file_name().map(|folder| folder.display().to_string());
                Some(Choice { name: path.file_name()?.display().to_string(), detail, effect: Effect::Open(path) })
            })
            .collect();
        let mut files = files.into_iter();
        let choices: Vec<_> = files
            .by_ref()
            .take(3)
            .collect::<Vec<_>>()
            .into_iter()
            .chain(actions)
            .chain(headings)
            .chain(files)
            .collect();
        self.palette =
            Some(Palette { query: String::new(), matches: (0..choices.len()).collect(), choices, current: 0 });
    }

    pub(super) fn show_palette(&mut self, ui: &Ui, shared: &Shared) {
        let Some(mut palette) = self.palette.take() else { return };
        let shown = dialog(ui, "palette", 6).show(ui, |ui| palette.show(ui, shared));
        match shown.inner {
            (Some(Effect::Act(action)), _) => self.chosen.push(action),
            (Some(Effect::Heading(block)), _) => self.go_to_heading(block),
            (Some(Effect::Open(path)), _) => shared.open(path),
            (None, false) if !shown.should_close() => return self.palette = Some(palette),
            (None, _) => {}
        }
        ui.memory_mut(|memory| memory.stop_text_input());
        ui.request_repaint();
    }
}

impl Palette {
    /// Returns what was chosen, and whether Escape was pressed.
    fn show(&mut self, ui: &mut Ui, shared: &Shared) -> (Option<Effect>, bool) {
        let (theme, id, room) = (shared.theme, ui.scope_id().with("query"), ui.content_rect().size());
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
            let icon = match choice.effect {
                Effect::Act(_) => Icon::ChevronRight,
                Effect::Heading(_) => Icon::Hash,
                Effect::Open(_) => Icon::FileText,
            };
            if ui
                .add(MenuItem::new(&choice.name).icon(icon).detail(choice.detail.clone()).lit(rank == self.current))
                .clicked()
            {
                chosen = Some(index);
            }
        }
        (chosen.map(|index| self.choices[index].effect.clone()), typed.is_escaped)
    }

    fn search(&mut self) {
        let query = self.query.trim().to_lowercase();
        let ranked = self
            .choices
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((rank(&it.name.to_lowercase(), &query)?, index)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        (self.matches, self.current) = (ranked.into_iter().map(|(_, index)| index).collect(), 0);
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
