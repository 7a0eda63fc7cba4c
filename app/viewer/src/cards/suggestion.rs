//! A suggestion on a card, as a difference from the passage as it is now.

use egui::{Frame, Ui};
use lucide_icons::Icon;
use mindle_library::{DocumentEdit, FileView};
use mindle_notes::{Change, Place};
use mindle_sidecar::{Annotation, Id, Suggestion};
use mindle_typeset::look::{Face, Family};

use crate::panes::document::notes::Panel;
use crate::widgets::{Button, label, word_diff, wrapped};

pub const SOURCE_FACE: Face = Face::new(Family::Mono, 12.0);

impl Panel<'_> {
    pub fn suggestion(&mut self, ui: &mut Ui, note: &Annotation, message: Option<Id>, suggestion: &Suggestion) {
        let (theme, is_pending) = (self.shared.theme, suggestion.outcome.is_none() && note.is_open());
        let now = source_of(self.view, note.id).filter(|_| is_pending);
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.add_space(2.0);
        Frame::new()
            .stroke(theme.line())
            .corner_radius(6)
            .inner_margin([8, 6])
            .show(ui, |ui| word_diff(ui, now.unwrap_or(&suggestion.replaces), &suggestion.text, SOURCE_FACE));
        match (suggestion.outcome.as_deref(), now) {
            (Some(Suggestion::ACCEPTED), _) => drop(label(ui, "Accepted", Face::SMALL, theme.success)),
            (Some(_), _) => drop(label(ui, "Declined", Face::SMALL, theme.muted)),
            (None, None) => {}
            (None, Some(now)) => {
                if now != suggestion.replaces {
                    wrapped(ui, "The passage has changed since this was suggested.", Face::SMALL, theme.danger);
                }
                ui.horizontal(|ui| {
                    if ui.add(Button::outlined("Accept").icon(Icon::Check).color(theme.success)).clicked() {
                        let (passage, text) = (now.to_owned(), suggestion.text.clone());
                        self.shared
                            .edit_document(self.view, DocumentEdit::Accept { note: note.id, message, passage, text });
                    }
                    if ui.add(Button::quiet("Decline")).clicked() {
                        let (reply, is_held) = (Id::random(), self.board.drafts.is_holding);
                        self.shared.change(self.view, note.id, Change::Decline { message, reply, is_held });
                    }
                });
            }
        }
    }
}

/// What accepts the latest suggestion on a note.
pub fn acceptance(view: &FileView, note: &Annotation) -> Option<DocumentEdit> {
    let all = [(None, &note.suggestion)].into_iter().chain(note.thread.iter().map(|it| (Some(it.id), &it.suggestion)));
    let (message, suggestion) =
        all.filter_map(|(id, it)| Some((id, it.as_ref()?))).rfind(|it| it.1.outcome.is_none() && note.is_open())?;
    Some(DocumentEdit::Accept {
        note: note.id,
        message,
        passage: source_of(view, note.id)?.to_owned(),
        text: suggestion.text.clone(),
    })
}

fn source_of(view: &FileView, note: Id) -> Option<&str> {
    let Place::Passage { source, .. } = view.note(note)?.place else { return None };
    Some(&view.document.source()[source.clone()])
}
