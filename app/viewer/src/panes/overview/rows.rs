//! The headings and the rows that the overview is made of.

use std::collections::HashSet;

use egui::accesskit::Role;
use egui::{Align, Color32, CursorIcon, Frame, Layout, Margin, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use mindle_typeset::look::{Face, Family, Theme};
use mindle_typeset::text::Look;

use crate::widgets::{Button, excerpt, icon, label, paint_focus, region, row};

pub const HEIGHT: f32 = 26.0;
/// A longer section shows so many until it is opened.
const FIRST_ROWS: usize = 6;
const FIRST_TURNS: usize = 4;
const MAX_ROWS: usize = 1_000;
const MAX_LINES_OF_A_BODY: usize = 40;
const FACE: Face = Face::UI.size(12.5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    /// The one line of a folded overview, which has no heading.
    Summary,
    Unasked,
    Claimed,
    Facts,
    Dismissed,
    Notes,
    Turns,
    /// These two have their rows among the turns'.
    Prompted,
    Gaps,
    Commits,
}

pub struct Row<'a> {
    pub id: (Section, usize),
    pub sign: Icon,
    pub ink: Color32,
    pub place: &'a str,
    /// What stands between the place and the words.
    pub within: Option<&'a str>,
    pub words: &'a str,
    pub is_code: bool,
}

pub struct Click {
    /// Its index, if the click was on one.
    pub button: Option<usize>,
    /// The row had room for all its words.
    pub is_whole: bool,
}

impl Section {
    /// Returns how many of its `count` rows are to be shown below it.
    pub fn show_heading(self, ui: &mut Ui, count: usize, opened: &mut HashSet<Self>) -> usize {
        let (title, at_first) = match self {
            _ if count == 0 => return 0,
            Self::Summary | Self::Prompted | Self::Gaps => return count,
            Self::Turns => ("Turns", FIRST_TURNS),
            Self::Unasked => ("Not asked for", FIRST_ROWS),
            Self::Claimed => ("Tied only by the agent’s word", FIRST_ROWS),
            Self::Facts => ("Facts", FIRST_ROWS),
            Self::Dismissed => ("Dismissed facts", 0),
            Self::Notes => ("Your notes", FIRST_ROWS),
            Self::Commits => ("Commits", 0),
        };
        let (theme, is_open) = (Theme::of(ui), opened.contains(&self));
        ui.add_space(4.0);
        let mut is_clicked = false;
        let title_and_button = |ui: &mut Ui| {
            ui.add_space(6.0);
            label(ui, title, FACE.weight(560.0), theme.text);
            let words = match count {
                _ if is_open && count > MAX_ROWS => format!("The first {MAX_ROWS} of {count}"),
                _ if is_open => "Show fewer".to_owned(),
                _ if at_first == 0 => format!("Show {count}"),
                _ if self == Self::Turns => "Show all".to_owned(),
                _ => format!("Show all {count}"),
            };
            is_clicked = count > at_first && ui.add(Button::quiet(&words).color(theme.muted)).clicked();
        };
        ui.push_id(self, |ui| row(ui, HEIGHT + 4.0, |_| (), title_and_button));
        if is_clicked && !opened.remove(&self) {
            opened.insert(self);
        }
        count.min(if opened.contains(&self) { MAX_ROWS } else { at_first })
    }
}

impl Row<'_> {
    /// `buttons` are from the right.
    pub fn show(&self, ui: &mut Ui, buttons: &[&str]) -> Option<Click> {
        self.show_as(ui, &format!("Go to {}", self.place), buttons)
    }

    /// `name` says what a click does.
    pub fn show_as(&self, ui: &mut Ui, name: &str, buttons: &[&str]) -> Option<Click> {
        let theme = Theme::of(ui);
        let rect = ui.allocate_space(vec2(ui.available_width(), HEIGHT)).1;
        if !ui.is_rect_visible(rect) {
            return None;
        }
        let response = ui.interact(rect, ui.scope_id().with(self.id), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Link, true, name));
        if response.contains_pointer() {
            ui.painter().rect_filled(rect, 6.0, theme.wash.gamma_multiply(0.55));
        }
        paint_focus(ui, &response, 6.0);
        let ui = &mut region(ui, &format!("{:?}", self.id), rect.shrink2(vec2(6.0, 0.0)), Layout::top_down(Align::Min));
        let right = |ui: &mut Ui| {
            let clicks: Vec<_> =
                buttons.iter().map(|name| ui.add(Button::quiet(name).color(theme.muted)).clicked()).collect();
            clicks.iter().position(|is_clicked| *is_clicked)
        };
        let mut is_whole = true;
        let button = row(ui, HEIGHT, right, |ui| {
            icon(ui, self.sign, 13.0, self.ink);
            // The end of a path says the most.
            let most = (rect.width() / 22.0) as usize;
            let start = self.place.char_indices().nth_back(most).map(|(at, _)| at);
            if !self.place.is_empty() {
                let place = start.map_or(self.place.to_owned(), |at| format!("…{}", &self.place[at..]));
                label(ui, &place, FACE, theme.accent);
            }
            if let Some(within) = self.within {
                label(ui, &mindle_document::shortened(within, most), FACE, theme.muted);
            }
            let face = if self.is_code { Face::new(Family::Mono, 11.5) } else { FACE };
            let words = with_signs(self.words);
            is_whole = ui.painter().layout_job(face.job(&words, theme.text)).size().x <= ui.available_width();
            label(ui, &words, face, theme.text);
        });
        let is_clicked = response.on_hover_cursor(CursorIcon::PointingHand).clicked() || button.is_some();
        is_clicked.then_some(Click { button, is_whole })
    }
}

/// A commit's, as plain text.
pub fn show_body(ui: &mut Ui, body: &str) {
    if !body.trim().is_empty() {
        let look = Look::plain(FACE, Theme::of(ui).muted);
        let margin = Margin { left: 27, bottom: 6, ..Margin::ZERO };
        Frame::new().inner_margin(margin).show(ui, |ui| excerpt(ui, body.trim(), look, MAX_LINES_OF_A_BODY));
    }
}

/// With a sign for each character that would draw nothing.
fn with_signs(words: &str) -> String {
    let mut shown = words.to_owned();
    for at in mindle_document::invisible_in(words, false).into_iter().rev() {
        shown.replace_range(at.clone(), &words[at].chars().map(mindle_document::sign_of).collect::<String>());
    }
    shown
}
