use std::ops::Range;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{Event, EventFilter, Frame, Id, Key, KeyboardShortcut, Modifiers, Response, TextBuffer, TextEdit, Ui};
use mindle_typeset::look::{Face, Theme};

use super::marks;

/// A text field with no frame of its own. Return submits it, and Shift+Return starts a new line.
pub struct Field<'a> {
    pub id: Id,
    pub text: &'a mut String,
    pub hint: &'a str,
    pub face: Face,
    /// In a field of several lines, if it is not the usual one.
    pub line_height: Option<f32>,
    /// ⌘B and ⌘I put marks around the selection, and in an editor Return continues a list and Tab nests it.
    pub is_markdown: bool,
    /// `None` for a single line.
    pub rows: Option<usize>,
    /// Return starts a new line, and only ⌘Return submits.
    pub is_editor: bool,
    /// Tab does not move on, because the caller has a use for it.
    pub keeps_tab: bool,
}

pub struct Typed {
    pub response: Response,
    pub is_submitted: bool,
    pub is_escaped: bool,
    /// Its text as it is drawn, and where.
    pub galley: std::sync::Arc<egui::Galley>,
    pub corner: egui::Pos2,
}

impl<'a> Field<'a> {
    pub fn line(id: Id, text: &'a mut String, hint: &'a str) -> Self {
        Self {
            id,
            text,
            hint,
            face: Face::UI,
            line_height: None,
            is_markdown: false,
            rows: None,
            is_editor: false,
            keeps_tab: false,
        }
    }

    /// Not under a dialog, nor in the pass after one has closed, nor in the one that only measures a popover. egui would
    /// take the keyboard away again.
    pub fn can_focus(ui: &Ui) -> bool {
        !ui.is_sizing_pass() && ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()))
    }

    /// Gives it the keyboard, with the caret at the end or everything selected.
    pub fn focus(ui: &Ui, id: Id, text: &str, selects_all: bool) {
        let end = text.chars().count();
        Self::select(ui, id, if selects_all { 0..end } else { end..end });
        ui.memory_mut(|memory| memory.request_focus(id));
    }

    pub fn select(ui: &Ui, id: Id, characters: Range<usize>) {
        let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(characters.start), CCursor::new(characters.end))));
        state.store(ui, id);
    }

    /// In characters.
    pub fn selection(ui: &Ui, id: Id) -> Option<Range<usize>> {
        let [first, last] = TextEdit::load_state(ui, id)?.cursor.char_range()?.sorted_cursors();
        Some(first.index.into()..last.index.into())
    }

    /// Returns `None` unless a key has changed the text.
    fn follow_markdown_keys(&mut self, ui: &Ui) -> Option<()> {
        let is_pressed = |key, held: Modifiers| {
            let is_it = |event: &Event| matches!(event, Event::Key { key: own, pressed: true, modifiers, .. } if *own == key && modifiers.matches_exact(held));
            ui.input(|input| input.events.iter().any(is_it)).then_some(key)
        };
        let command = || is_pressed(Key::B, Modifiers::COMMAND).or_else(|| is_pressed(Key::I, Modifiers::COMMAND));
        let is_back = is_pressed(Key::Tab, Modifiers::SHIFT).is_some();
        let plain = || is_pressed(Key::Enter, Modifiers::NONE).or_else(|| is_pressed(Key::Tab, Modifiers::NONE));
        let key = command().or_else(|| plain().or(is_back.then_some(Key::Tab)).filter(|_| self.is_editor))?;
        let byte_of = |character| self.text.char_indices().nth(character).map_or(self.text.len(), |(at, _)| at);
        let selection = Self::selection(ui, self.id).map(|own| byte_of(own.start)..byte_of(own.end))?;
        let Range { start, end } = match key {
            Key::Enter => marks::continue_list(self.text, selection)?,
            Key::Tab => marks::tab(self.text, selection, is_back),
            _ => marks::toggle(self.text, selection, if key == Key::B { "**" } else { "*" }),
        };
        take_key(ui, key, |_| true);
        Self::select(ui, self.id, self.text[..start].chars().count()..self.text[..end].chars().count());
        Some(())
    }

    /// With a frame, which lights up while it has the keyboard.
    pub fn boxed(self, ui: &mut Ui) -> Typed {
        let theme = Theme::of(ui);
        let edge =
            if ui.memory(|memory| memory.has_focus(self.id)) { (1.0, theme.accent).into() } else { theme.line() };
        Frame::new()
            .fill(theme.raised)
            .stroke(edge)
            .corner_radius(7)
            .inner_margin([9, 5])
            .show(ui, |ui| self.show(ui))
            .inner
    }

    pub fn show(mut self, ui: &mut Ui) -> Typed {
        let theme = Theme::of(ui);
        let has_focus = ui.memory(|memory| memory.has_focus(self.id));
        let is_multiline = self.rows.is_some();
        let is_submitted = has_focus
            && take_key(
                ui,
                Key::Enter,
                |held| if self.is_editor { held.command } else { !(is_multiline && held.shift) },
            );
        let is_escaped = has_focus && take_key(ui, Key::Escape, |_| true);
        let is_marked = has_focus && self.is_markdown && self.follow_markdown_keys(ui).is_some();

        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut format = self.face.format(theme.text);
            format.line_height = is_multiline.then(|| self.line_height.unwrap_or((self.face.size * 1.4).round()));
            let mut job = LayoutJob::single_section(text.as_str().to_owned(), format);
            job.break_on_newline = is_multiline;
            job.keep_trailing_whitespace = true;
            job.wrap.max_width = if is_multiline { width } else { f32::INFINITY };
            super::bidi::layout(ui.painter(), job)
        };
        let edit = match self.rows {
            Some(rows) => TextEdit::multiline(self.text).desired_rows(rows),
            None => TextEdit::singleline(self.text),
        };
        let edit = edit
            .id(self.id)
            .font(self.face.font_id())
            .frame(Frame::NONE)
            .desired_width(ui.available_width())
            .hint_text(self.face.job(self.hint, theme.muted))
            .return_key(is_multiline.then_some(KeyboardShortcut::new(
                if self.is_editor { Modifiers::NONE } else { Modifiers::SHIFT },
                Key::Enter,
            )))
            .event_filter(EventFilter {
                tab: self.keeps_tab,
                horizontal_arrows: true,
                vertical_arrows: true,
                escape: true,
            })
            .layouter(&mut layouter);
        let output = edit.show(ui);
        ui.ctx().accesskit_node_builder(self.id, |node| node.set_label(self.hint));
        let mut response = output.response.response;
        if is_marked {
            response.mark_changed();
        }
        let galley = output.galley;
        let corner = output.galley_pos;
        Typed { response, is_submitted, is_escaped, galley, corner }
    }
}

fn take_key(ui: &Ui, wanted: Key, allows: impl Fn(Modifiers) -> bool) -> bool {
    let is_wanted = |event: &mut Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && allows(*modifiers));
    ui.input_mut(|input| input.events.extract_if(.., is_wanted).count() > 0)
}
