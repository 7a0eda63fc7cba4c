//! Hands input to the window a step at a time.
//!
//! A quick typist's keys can all arrive in one frame: ⌘⇧N, the note, Return. Text would then be
//! sent to a field that does not exist yet, so whatever changes who has the keyboard gets a frame of its own.

use std::collections::VecDeque;

use egui::{Context, Event, FullOutput, Id, ImeEvent, Key, Plugin, PointerButton, RawInput, Ui, ViewportIdMap};

use crate::actions::UiAction;

/// One for a dialog to close, and one for what it has opened to be measured.
const FRAMES_FOR_A_FIELD: u8 = 3;

#[derive(Default)]
pub struct Pacer {
    queues: ViewportIdMap<VecDeque<Event>>,
    is_composing: bool,
    is_after_return: bool,
    is_control_click: bool,
    is_typing: bool,
    /// Until then, a letter may be meant for a field that does not have the keyboard yet.
    frames_to_wait: u8,
    /// In this frame.
    page_with_caret: Option<Id>,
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

/// A screen reader follows the caret only of what has the focus, and the page takes its keys while egui gives that to nothing.
pub fn set_page_with_caret(ctx: &Context, page: Id) {
    ctx.with_plugin(|pacer: &mut Pacer| pacer.page_with_caret = Some(page));
}

/// For a field that is about to open.
pub fn hold_letters(ctx: &Context) {
    ctx.with_plugin(|pacer: &mut Pacer| pacer.frames_to_wait = FRAMES_FOR_A_FIELD);
    ctx.request_repaint();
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
        let may_follow = usize::from(self.frames_to_wait == 0);
        let count = first_letter.filter(|_| !self.is_typing).map_or(count, |at| count.min(at + may_follow));
        let may_open = queue.iter().take(count).any(|event| may_open_a_field(event, self.is_typing));
        self.frames_to_wait = if may_open { FRAMES_FOR_A_FIELD } else { self.frames_to_wait.saturating_sub(1) };
        input.events.extend(queue.drain(..count));
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let page = self.page_with_caret.take().map(|page| page.accesskit_id());
        let Some((page, tree)) = page.zip(output.platform_output.accesskit_update.as_mut()) else {
            return;
        };
        if tree.focus == egui::accesskit_root_id().accesskit_id() && tree.nodes.iter().any(|(id, _)| *id == page) {
            tree.focus = page;
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if ui.input(|input| input.focused) {
            self.is_typing = ui.text_edit_focused();
        }
        if self.frames_to_wait > 0 || self.queues.get(&ui.viewport_id()).is_some_and(|queue| !queue.is_empty()) {
            ui.request_repaint();
        }
    }
}

fn may_open_a_field(event: &Event, is_typing: bool) -> bool {
    match event {
        Event::Text(text) => {
            !is_typing && text.parse().ok().and_then(UiAction::of_letter).is_some_and(|own| !own.only_steps())
        }
        _ => is_turning_point(event),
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
