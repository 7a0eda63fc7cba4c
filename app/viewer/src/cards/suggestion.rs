//! A suggestion on a card, as a difference from the passage as it is now.

use std::ops::Range;
use std::sync::Arc;

use egui::{Frame, Ui};
use lucide_icons::Icon;
use mindle_document::Alert;
use mindle_library::{Acceptance, DocumentEdit, FileView};
use mindle_notes::{Change, Note, Place, Post, is_applied, posts};
use mindle_sidecar::{Annotation, Author, Id, Suggestion};
use mindle_typeset::look::{Face, Family};

use super::FileContext;
use crate::widgets::{Button, label, word_diff, wrapped};

pub const SOURCE_FACE: Face = Face::new(Family::Mono, 12.0);

pub fn show(
    ui: &mut Ui,
    file: FileContext<'_>,
    note: &Annotation,
    post: &Post<'_>,
    is_holding: bool,
    is_focused: bool,
) {
    let Some(suggestion) = post.suggestion else { return };
    let theme = file.shared.theme;
    let is_applied = is_applied_in(file.view, note.id, suggestion);
    let is_pending = suggestion.outcome.is_none() && note.is_open() && !is_applied;
    let passage = if is_pending { source_of(file.view, note.id) } else { None };
    ui.spacing_mut().item_spacing.y = 6.0;
    ui.add_space(2.0);
    let frame = Frame::new().stroke(theme.line()).corner_radius(6).inner_margin([8, 6]);
    frame.show(ui, |ui| word_diff(ui, passage.unwrap_or(&suggestion.replaces), &suggestion.text, SOURCE_FACE));
    if let Some(outcome) = &suggestion.outcome {
        let is_accepted = outcome == Suggestion::ACCEPTED;
        let (text, color) = if is_accepted { ("Accepted", theme.accent) } else { ("Declined", theme.muted) };
        label(ui, text, Face::SMALL, color);
    } else if is_applied {
        label(ui, "Applied in the file", Face::SMALL, theme.accent);
    }
    let Some(passage) = passage else { return };
    if passage != suggestion.replaces {
        wrapped(ui, "The passage has changed since this was suggested.", Face::SMALL, theme.alert(Alert::Warning));
    }
    // One's own is for the agent to take up.
    if post.author == file.shared.me() || file.shared.is_fetched(&file.view.path) {
        return;
    }
    ui.horizontal(|ui| {
        if ui.add(Button::outlined("Accept").icon(Icon::Check)).clicked()
            && let Some(acceptance) = acceptance_of(file.view, note, post)
        {
            file.shared.edit_document(file.view, DocumentEdit::Accept(vec![acceptance]));
        }
        if ui.add(Button::quiet("Decline")).clicked() {
            file.change(note.id, Change::Decline { message: post.message, reply: Id::random(), is_held: is_holding });
        }
        let all = if is_focused { acceptances(file.view) } else { Vec::new() };
        if all.len() > 1 && ui.add(Button::quiet(&format!("Accept all {}", all.len()))).clicked() {
            file.shared.edit_document(file.view, DocumentEdit::Accept(all));
        }
    });
}

/// The passage of a note whose latest suggestion waits, as a range of the reading text, with the source that is proposed.
pub fn proposal(view: &FileView, note: Note<'_>) -> Option<(Range<usize>, String)> {
    Some((note.reading()?, acceptance(view, note.annotation)?.text))
}

/// What accepts the latest suggestion on a note.
pub fn acceptance(view: &FileView, note: &Annotation) -> Option<Acceptance> {
    posts(note).filter_map(|post| acceptance_of(view, note, &post)).next_back()
}

/// Those of all the notes, but for any whose passage has changed since it was suggested.
pub fn acceptances(view: &FileView) -> Vec<Acceptance> {
    let mut all = Vec::new();
    for note in view.notes().map(|note| note.annotation) {
        let Some(acceptance) = acceptance(view, note) else { continue };
        let suggestion = posts(note).find(|post| post.message == acceptance.message).and_then(|post| post.suggestion);
        if suggestion.is_some_and(|suggestion| suggestion.replaces == acceptance.passage) {
            all.push(acceptance);
        }
    }
    all
}

/// The one whose turn it is, if the person has just accepted another.
pub fn next_suggestion(old: &FileView, new: &FileView, me: &Author) -> Option<Id> {
    if Arc::ptr_eq(&old.sidecar, &new.sidecar) {
        return None;
    }
    let accepted = |note: &Annotation| {
        posts(note)
            .filter(|post| {
                post.suggestion.is_some_and(|suggestion| suggestion.outcome.as_deref() == Some(Suggestion::ACCEPTED))
            })
            .count()
    };
    let rank = new.notes().map(|note| note.annotation).position(|note| {
        let is_mine = !note.is_open() && note.resolution.resolved_by.as_ref() == Some(&me.alias);
        is_mine && old.note(note.id).is_some_and(|before| accepted(before.annotation) < accepted(note))
    })?;
    let mut from_there = new.notes().skip(rank).chain(new.notes().take(rank));
    from_there.find_map(|note| Some(acceptance(new, note.annotation)?.note))
}

fn acceptance_of(view: &FileView, note: &Annotation, post: &Post<'_>) -> Option<Acceptance> {
    let suggestion = post.suggestion?;
    if suggestion.outcome.is_some() || !note.is_open() || is_applied_in(view, note.id, suggestion) {
        return None;
    }
    let passage = source_of(view, note.id)?.to_owned();
    Some(Acceptance { note: note.id, message: post.message, passage, text: suggestion.text.clone() })
}

fn is_applied_in(view: &FileView, note: Id, suggestion: &Suggestion) -> bool {
    view.note(note).is_some_and(|note| is_applied(&view.document, note.place, suggestion))
}

fn source_of(view: &FileView, note: Id) -> Option<&str> {
    let Place::Passage { source, .. } = view.note(note)?.place else { return None };
    Some(view.document.source_text(source))
}
