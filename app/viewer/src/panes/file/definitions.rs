//! Which function or type holds a line of code. The text is parsed on another thread, once that is first asked.

use std::sync::{Arc, OnceLock};

use egui::Context;
use mindle_document::{Document, Form};
use mindle_syntax::Outline;
use mindle_typeset::controls::wake;

use crate::shared::Shared;
use crate::worker::Lane;

#[derive(Default)]
pub struct Definitions(Option<(Arc<Document>, Arc<OnceLock<Outline>>)>);

impl Definitions {
    /// The names around a line, from 1, with the outermost first. `None` also until the text has been parsed.
    pub fn around(&mut self, ctx: &Context, shared: &Shared, document: &Arc<Document>, line: usize) -> Option<String> {
        let Form::Code { language } = document.form() else { return None };
        self.0.take_if(|(known, _)| !Arc::ptr_eq(known, document));
        let (_, outline) = self.0.get_or_insert_with(|| {
            let outline = Arc::new(OnceLock::new());
            let (ctx, language, text, wanted) =
                (ctx.clone(), language.clone(), document.clone(), Arc::downgrade(&outline));
            shared.worker.run(Lane::Parsing, move || {
                // A file that has been scrolled past is no longer wanted.
                wanted.upgrade()?.set(Outline::of(&language, text.source())?).ok();
                wake(&ctx);
                None
            });
            (document.clone(), outline)
        });
        let bytes = document.lines(line, line);
        let words = document.source_text(&bytes);
        let start = bytes.start.0 + words.len() - words.trim_start().len();
        // A definition that starts on the line names itself.
        let around = outline.get()?.around(start).filter(|own| own.signature.start < bytes.start.0);
        let mut names: Vec<_> = around.map(|own| own.name.replace(char::is_control, " ")).collect();
        names.reverse();
        Some(names.join(" › ")).filter(|names| !names.is_empty())
    }
}
