//! The clipboard's text as a document.

use egui::{Context, Event, ViewportCommand};
use mindle_session::Request;

use super::Window;
use crate::shared::Shared;

/// The text comes as an event a frame or two later, and an empty clipboard sends none.
const FRAMES_TO_WAIT: u8 = 4;

impl Window {
    pub(super) fn ask_for_clipboard(&mut self, ctx: &Context) {
        self.clipboard_wait = Some(FRAMES_TO_WAIT);
        ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    pub(super) fn open_clipboard(&mut self, ctx: &Context, shared: &Shared) {
        let Some(frames) = self.clipboard_wait.take() else { return };
        match ctx.input_mut(|input| input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).last()) {
            Some(Event::Paste(text)) if !text.trim().is_empty() => {
                shared.submit(Request::OpenPasted(text.into_bytes()));
            }
            None if frames > 0 => self.clipboard_wait = Some(frames - 1),
            _ => self.say("There is no text on the clipboard."),
        }
        ctx.request_repaint();
    }
}
