//! Hands input to the window a step at a time.
//!
//! A quick typist's keys can all arrive in one frame: ⌘⇧N, the note, Return. Text would then be
//! sent to a field that does not exist yet, so whatever changes who has the keyboard gets a frame of its own.

use std::collections::VecDeque;

use egui::{Context, Event, ImeEvent, Key, Plugin, PointerButton, RawInput, Ui, ViewportIdMap};

#[derive(Default)]
pub struct Pacer {
    queues: ViewportIdMap<VecDeque<Event>>,
    is_composing: bool,
    is_after_return: bool,
    is_control_click: bool,
    is_typing: bool,
}

impl Pacer {
    /// On a Mac, a click with Control is a right-click.
    fn turn_control_clicks(&mut self, events: &mut [Event]) {
        for event in events {
            let Event::PointerButton { button: button @ PointerButton::Primary, pressed, modifiers, .. } = event else {
                continue;
            };
            if *pressed {
                self.is_control_click = modifiers.ctrl;
            }
            if self.is_control_click {
                *button = PointerButton::Secondary;
            }
        }
    }

    /// The Return or Escape that ends a composition belongs to the input method.
    fn drop_composition_keys(&mut self, events: &mut Vec<Event>) {
        let mut was_composing = self.is_composing;
        events.retain(|event| {
            match event {
                Event::Ime(ImeEvent::Preedit { text, .. }) => self.is_composing = !text.is_empty(),
                Event::Ime(ImeEvent::Commit(_)) | Event::WindowFocused(false) | Event::PointerButton { .. } => {
                    self.is_composing = false;
                }
                _ => {}
            }
            was_composing |= self.is_composing;
            !(was_composing && matches!(event, Event::Key { key: Key::Enter | Key::Escape, .. }))
        });
    }
}

impl Plugin for Pacer {
    fn debug_name(&self) -> &'static str {
        "pacer"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.drop_composition_keys(&mut input.events);
        if cfg!(target_os = "macos") {
            self.turn_control_clicks(&mut input.events);
        }
        let queue = self.queues.entry(input.viewport_id).or_default();
        queue.extend(input.events.drain(..));
        let count = match queue.front() {
            // A dialog that Return has closed keeps the keyboard from all else for one more frame.
            _ if std::mem::take(&mut self.is_after_return) => 0,
            Some(Event::Key { key: Key::Enter, pressed: true, .. }) => {
                self.is_after_return = queue.len() > 1;
                1
            }
            _ => queue.iter().position(is_turning_point).map_or(queue.len(), |before| before.max(1)),
        };
        // Outside a field, each letter is an action.
        let first_letter = queue.iter().position(|event| matches!(event, Event::Text(_)));
        let count = first_letter.filter(|_| !self.is_typing).map_or(count, |at| count.min(at + 1));
        input.events.extend(queue.drain(..count));
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if ui.input(|input| input.focused) {
            self.is_typing = ui.text_edit_focused();
        }
        if self.queues.get(&ui.viewport_id()).is_some_and(|queue| !queue.is_empty()) {
            ui.request_repaint();
        }
    }
}

fn is_turning_point(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed: true, modifiers, .. } => {
            modifiers.command || modifiers.ctrl || matches!(key, Key::Enter | Key::Escape | Key::Tab)
        }
        Event::PointerButton { .. } => true,
        _ => false,
    }
}
