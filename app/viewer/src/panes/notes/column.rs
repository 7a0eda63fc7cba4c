//! The cards of a panel for the length of a frame, which the margin or the list then places.

use std::collections::HashMap;

use egui::{Align, Layout, Rect, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use mindle_notes::Query;
use mindle_sidecar::Id;
use mindle_typeset::look::{Face, Theme};

use super::{Attention, NotesIntent};
use crate::actions::UiAction;
use crate::cards::{Card, CardIntent, CardMemory, CardState, FileContext};
use crate::widgets::{icon, wrapped};

/// For a card that has not been drawn yet.
const USUAL_HEIGHT: f32 = 60.0;

/// Of each card, when it was last drawn.
pub type Heights = HashMap<Id, f32>;

pub struct Column<'a> {
    pub file: FileContext<'a>,
    pub memory: &'a mut CardMemory,
    pub attention: &'a mut Attention,
    pub heights: &'a mut Heights,
    pub max_height: f32,
    pub intents: Vec<NotesIntent>,
}

impl Column<'_> {
    pub fn height_of(&self, id: Id) -> f32 {
        self.heights.get(&id).copied().unwrap_or(USUAL_HEIGHT)
    }

    pub fn show_card(&mut self, ui: &mut Ui, id: Id, rect: Rect, is_beside: bool) {
        let state = CardState {
            id,
            rect,
            max_height: self.max_height,
            is_focused: self.attention.focused == Some(id),
            is_unread: self.attention.unread.contains(&id),
            is_beside,
            can_hide: self.attention.filter.is_default(),
        };
        let (height, intents) = Card::new(self.file, self.memory, state).show(ui);
        if ui.clip_rect().y_range().contains(rect.top() + height.min(self.max_height) - 30.0) {
            self.attention.glimpse(ui, id);
        }
        let last_height = self.heights.insert(id, height).unwrap_or(0.0);
        if (last_height - height).abs() > 0.5 {
            ui.request_discard("a card's height has changed");
            ui.request_repaint();
        }
        for intent in intents {
            match intent {
                CardIntent::Focus => self.attention.focus(Some(id)),
                CardIntent::GoTo => self.intents.push(NotesIntent::ShowPassage(id)),
                CardIntent::ShowChange => self.intents.push(NotesIntent::ShowChange(id)),
                CardIntent::MarkRead => self.attention.unread.retain(|unread| *unread != id),
                CardIntent::Hide => self.attention.put_away(id),
                CardIntent::FollowLink(link) => self.intents.push(NotesIntent::FollowLink(link)),
            }
        }
    }
}

pub fn show_empty_state(ui: &mut Ui, filter: &Query, has_notes: bool) {
    let theme = Theme::of(ui);
    let keys = UiAction::Note.keys().unwrap_or_default();
    let (title, advice) = if !filter.is_default() {
        ("No notes match", "Choose another filter above.".to_owned())
    } else if !has_notes {
        ("No notes yet", format!("Select a passage and press {keys} to ask about it."))
    } else {
        ("Nothing is waiting", format!("Select a passage and press {keys} to add a note."))
    };
    let room = ui.available_rect_before_wrap();
    let size = vec2((room.width() - 40.0).min(210.0), 130.0);
    let area = Rect::from_center_size(room.center() - vec2(0.0, 40.0), size);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center)));
    icon(ui, Icon::MessageSquareText, 24.0, theme.muted.gamma_multiply(0.6));
    wrapped(ui, title, Face::STRONG, theme.muted);
    wrapped(ui, &advice, Face::UI.size(12.5), theme.muted);
}
