//! What a note is about: its quote, and what has become of it.

use std::ops::Range;

use egui::{Color32, Frame, Ui};
use lucide_icons::Icon;
use mindle_document::{Alert, BlockKind, Document, Form, same_words};
use mindle_library::FileView;
use mindle_notes::{Note, Place};
use mindle_typeset::look::{Face, Family, Theme};
use mindle_typeset::text::Look;

use super::{CardState, FileContext, SOURCE_FACE};
use crate::widgets::{excerpt, icon, label, word_diff, wrapped};

const QUOTE_FACE: Face = Face::new(Family::Serif, 13.5);

pub fn show(ui: &mut Ui, FileContext { view, shared }: FileContext<'_>, note: Note<'_>, state: CardState) {
    let is_focused = state.is_focused;
    let theme = shared.theme;
    let anchor = &note.annotation.anchor;
    let color = shared.color_of(view, note.annotation.alias());
    let lines = if is_focused { 5 } else { 2 };
    let is_cleared = note.annotation.resolution.resolved_by_tag.is_some();
    let now = note.reading().map_or("", |range| &view.document.reading()[range]);
    let when_cleared = if is_cleared { view.passage_when_closed(note.annotation.id) } else { None };
    let face = if matches!(view.document.form(), Form::Code { .. }) { SOURCE_FACE } else { QUOTE_FACE };
    let before_and_after = |ui: &mut Ui, before: &str, after: &str| {
        barred(ui, color, |ui| word_diff(ui, &one_line(before), &one_line(after), face));
    };
    if let Some((page, _)) = view.region_of(note) {
        region(ui, view, page);
        return;
    }
    match note.place {
        // The suggestion shows the passage itself.
        Place::Passage { .. } if note.annotation.suggestion.is_some() => {}
        // The agent's summary speaks of the passage as it left it.
        Place::Passage { .. } | Place::Orphaned
            if !anchor.in_source
                && let Some(then) = when_cleared.filter(|then| !same_words(then, now)) =>
        {
            before_and_after(ui, anchor.first_quote(), then);
            let since =
                if now.is_empty() { "Removed since".to_owned() } else { format!("Changed since: {}", one_line(now)) };
            excerpt(ui, &since, Look::plain(Face::SMALL.weight(520.0), theme.alert(Alert::Warning)), lines);
        }
        Place::Passage { reading, is_edited, .. }
            if state.is_beside && !reading.is_empty() && !(*is_edited && is_focused) => {}
        Place::Passage { is_edited: true, .. } if is_cleared && !anchor.in_source => {
            before_and_after(ui, anchor.first_quote(), now);
        }
        Place::Orphaned if is_cleared => before_and_after(ui, anchor.first_quote(), ""),
        Place::WholeDocument => whole_document(ui, view),
        Place::Removed { .. } => removed(ui, &anchor.text, color, lines),
        Place::Passage { reading, source, is_edited } => {
            if reading.is_empty() {
                quote(ui, view.document.source_text(source), color, lines);
            } else {
                quote_from(ui, &view.document, reading.clone(), color, lines);
            }
            if *is_edited {
                let was = format!("Was: {}", one_line(anchor.first_quote()));
                excerpt(ui, &was, Look::plain(Face::SMALL, theme.muted), lines);
            }
        }
        Place::Orphaned if view.rank(note.annotation.id).is_none() => {
            quote(ui, &anchor.text, theme.hairline, lines);
            let branch = mindle_sidecar::Extras::branch(&note.annotation.unknown).unwrap_or_default();
            wrapped(ui, &format!("On the branch {branch}, which is not checked out"), Face::SMALL, theme.muted);
        }
        Place::Orphaned => {
            quote(ui, &anchor.text, theme.hairline, lines);
            ui.horizontal(|ui| {
                icon(ui, Icon::Unlink, 12.0, theme.alert(Alert::Warning));
                label(
                    ui,
                    "Orphaned: its passage is no longer there",
                    Face::SMALL.weight(520.0),
                    theme.alert(Alert::Warning),
                );
            });
            if note.annotation.is_open() && is_focused {
                wrapped(ui, "Select the text that replaced it, and choose Move note here.", Face::SMALL, theme.muted);
            }
        }
    }
}

pub fn removed(ui: &mut Ui, text: &str, color: Color32, lines: usize) {
    let theme = Theme::of(ui);
    let look = Look { is_struck: true, ..Look::plain(QUOTE_FACE, theme.muted) };
    barred(ui, color, |ui| excerpt(ui, &one_line(text), look, lines));
    label(ui, "On removed text", Face::SMALL, theme.muted);
}

pub fn region(ui: &mut Ui, view: &FileView, page: usize) {
    if view.pdf.as_ref().is_some_and(|pdf| pdf.is_picture()) {
        return caption(ui, Icon::SquareDashed, "On a region of the picture");
    }
    let label_of_page = view.pdf.as_ref().and_then(|pdf| pdf.navigation().labels.get(page).cloned());
    let text = format!("On a region of page {}", label_of_page.unwrap_or((page + 1).to_string()));
    caption(ui, Icon::SquareDashed, &text);
}

pub fn whole_document(ui: &mut Ui, view: &FileView) {
    let (sign, text) = match view.in_set {
        None => (Icon::FileText, "On the whole document".to_owned()),
        Some(set) if set == view.id => (Icon::Files, "On the whole set".to_owned()),
        Some(_) => (Icon::FileText, format!("On all of {}", view.name())),
    };
    caption(ui, sign, &text);
}

pub fn caption(ui: &mut Ui, sign: Icon, text: &str) {
    let theme = Theme::of(ui);
    ui.horizontal(|ui| {
        icon(ui, sign, 12.0, theme.muted);
        label(ui, text, Face::SMALL, theme.muted);
    });
}

pub fn quote(ui: &mut Ui, text: &str, color: Color32, lines: usize) {
    let look = Look::plain(QUOTE_FACE, Theme::of(ui).muted);
    barred(ui, color, |ui| excerpt(ui, &one_line(text), look, lines));
}

/// Code is quoted as code, with its lines.
pub fn quote_from(ui: &mut Ui, document: &Document, range: Range<usize>, color: Color32, lines: usize) {
    let is_code = |offset| matches!(document.blocks()[document.block_at(offset)].kind, BlockKind::Code(_));
    let text = &document.quoted_words(range.clone());
    if text.is_empty() || !is_code(range.start) || !is_code(range.end - 1) {
        quote(ui, text, color, lines);
        return;
    }
    let look = Look::plain(SOURCE_FACE, Theme::of(ui).muted);
    barred(ui, color, |ui| excerpt(ui, text.trim_end(), look, lines + 1));
}

/// The start of a passage with its white space collapsed.
fn one_line(text: &str) -> String {
    text[..text.floor_char_boundary(2000)].split_whitespace().collect::<Vec<_>>().join(" ")
}

fn barred(ui: &mut Ui, color: Color32, content: impl FnOnce(&mut Ui) -> egui::Response) {
    let inset = Frame::new().inner_margin(egui::Margin { left: 11, ..egui::Margin::ZERO });
    let rect = inset.show(ui, content).response.rect;
    ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 1.5, color);
}
