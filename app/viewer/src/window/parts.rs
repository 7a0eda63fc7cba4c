//! Moving the keyboard from one part of the window to the next, with no need to Tab through each.

use egui::{Context, FocusDirection};

/// In the order in which they are drawn, which is the order of reading.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Part {
    Sidebar,
    #[default]
    Page,
    Notes,
    Bar,
}

#[derive(Default)]
pub struct Parts {
    /// The last that was moved to.
    current: Part,
    wanted: Option<Part>,
    /// In this frame so far.
    shown: Vec<Part>,
}

impl Parts {
    /// To be called in each frame before any part is drawn, with the way that the person has asked to go.
    pub fn begin_frame(&mut self, ctx: &Context, is_forward: Option<bool>) {
        let shown = std::mem::take(&mut self.shown);
        if ctx.memory(|memory| memory.focused().is_none()) {
            self.current = Part::Page;
        }
        let next = match is_forward {
            Some(true) => shown.iter().find(|part| **part > self.current).or(shown.first()),
            Some(false) => shown.iter().rfind(|part| **part < self.current).or(shown.last()),
            None => None,
        };
        self.wanted = next.copied();
    }

    /// To be called right before a part is drawn. The page has the keys while no control has them.
    pub fn enter(&mut self, ctx: &Context, part: Part) {
        self.shown.push(part);
        if self.wanted == Some(part) {
            self.current = part;
            ctx.memory_mut(|memory| {
                memory.stop_text_input();
                memory.move_focus(if part == Part::Page { FocusDirection::None } else { FocusDirection::Next });
            });
        }
    }
}
