//! The clipboard's text as a document.

use egui::{Context, Event, ViewportCommand};
use mindle_session::Request;

use crate::intent::Intent;
use crate::shared::Shared;

/// The text comes as an event a frame or two later, and an empty clipboard sends none.
const FRAMES_TO_WAIT: u8 = 4;

#[derive(Default)]
pub struct ClipboardWait {
    frames_left: Option<u8>,
}

impl ClipboardWait {
    pub fn ask(&mut self, ctx: &Context) {
        self.frames_left = Some(FRAMES_TO_WAIT);
        ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    pub fn receive(&mut self, ctx: &Context, shared: &Shared) -> Option<Intent> {
        let frames = self.frames_left.take()?;
        ctx.request_repaint();
        match ctx.input_mut(|input| input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).last()) {
            Some(Event::Paste(text)) if !text.trim().is_empty() => {
                shared.submit(Request::OpenPasted(text.into_bytes()));
            }
            None if frames > 0 => self.frames_left = Some(frames - 1),
            _ => return Some(Intent::say("There is no text on the clipboard.")),
        }
        None
    }
}
