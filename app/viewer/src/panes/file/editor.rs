//! Editing the source of some blocks where they stand, or of the whole file. The text is a draft until it is saved.

use std::ops::Range;

use egui::{Area, Frame, Rect, ScrollArea, Ui, pos2};
use mindle_document::{Conflict, Document, Passage, SourceByte, VersionId, with_plain_line_ends, word_differences};
use mindle_library::{DocumentEdit, Draft, FileView, Purpose, Settlement, Typed};
use mindle_session::Error;
use mindle_typeset::look::{Face, Family, Theme};

use crate::actions::UiAction;
use crate::cards::{Drafts, SOURCE_FACE};
use crate::panes::Advice;
use crate::shared::Shared;
use crate::widgets::{Button, Field, floating, label, marked, row, wrapped};

/// The field lays out all its text.
const MAX_BYTES: usize = 512 << 10;
const FACE: Face = Face::new(Family::Mono, 13.5);
const CONFLICTS_HEIGHT: f32 = 190.0;

#[derive(Default)]
pub struct SourceEditor {
    wants_keyboard: bool,
    /// The characters to select when it opens.
    selection: Option<Range<usize>>,
}

impl SourceEditor {
    pub fn take_keyboard(&mut self) {
        self.wants_keyboard = true;
    }

    /// An edit that is open elsewhere is saved. Fails with the reason that the text cannot be edited.
    ///
    /// With no `selection` it edits the whole file, from `top`, which is where the person is reading.
    pub fn start(
        &mut self,
        view: &FileView,
        selection: Option<Range<usize>>,
        top: usize,
        drafts: &mut Drafts,
        shared: &Shared,
    ) -> Result<(), String> {
        if let Some(reason) = view.why_not_editable() {
            return Err(reason);
        }
        self.take_keyboard();
        if let Some(open) = drafts.source_edit() {
            if selection.as_ref().is_none_or(|selection| open.range.contains(&selection.start)) {
                return Ok(());
            }
            save(view, drafts, shared)?;
        }
        let document = &view.document;
        let range = selection.as_ref().map(|selection| document.source_of_blocks(selection));
        let original = range.as_ref().map_or(document.source(), |range| document.source_text(range));
        if original.len() > MAX_BYTES {
            let limit = MAX_BYTES >> 10;
            return Err(format!(
                "The editor takes up to {limit} KB at a time. Select the passage that you want to change."
            ));
        }
        let start = range.map(|range| range.start);
        let wanted = document.source_range(&Passage::reading(selection.clone().unwrap_or(top..top + 1)));
        let [first, last] = [wanted.start, wanted.end].map(|end| characters_before(document, start, end));
        self.selection = Some(if selection.is_some() { first..last } else { first..first });

        let base = Some(document.clone());
        let purpose = Purpose::Source { original: original.to_owned(), start, base, settlement: None };
        let id = drafts.add(Draft::new(purpose, with_plain_line_ends(original)));
        if let (Some(entry), Some(selection)) = (drafts.get_mut(id), selection) {
            entry.range = document.blocks()[document.block_at(selection.start)].text.clone();
        }
        Ok(())
    }

    /// `column` is the width of the text, and `top` the height on screen of the passage that is being edited.
    pub fn show(&mut self, ui: &Ui, view: &FileView, column: f32, top: f32, drafts: &mut Drafts, shared: &Shared) {
        let Some(entry) = drafts.source_edit() else { return };
        let Purpose::Source { original, start, .. } = &entry.draft.purpose else { return };
        let theme = shared.theme;
        let id = entry.draft.id;
        let failure = &entry.failure;
        let conflict = failure.as_ref().and_then(conflict_in);
        let mut text = entry.draft.text.clone();
        let is_whole = start.is_none();
        let is_untouched = text == with_plain_line_ends(original);
        let viewport = ui.max_rect().shrink(10.0);
        let width = if is_whole { viewport.width() } else { (column + 28.0).min(viewport.width()) };
        let top = if is_whole { viewport.top() } else { top - 10.0 };
        let below = if failure.is_some() { 110.0 } else { 66.0 } + conflict.map_or(0.0, |_| CONFLICTS_HEIGHT);
        let room = (viewport.height() - below).max(60.0);

        let field_id = egui::Id::unique(("source", id));
        let area =
            Area::new(field_id.with("area")).fixed_pos(pos2(viewport.center().x - width / 2.0, top)).fade_in(false);
        let content = |ui: &mut Ui| {
            ui.set_width(width - 28.0);
            let mut scroll =
                ScrollArea::vertical().max_height(room).min_scrolled_height(room).auto_shrink([false, !is_whole]);
            if ui.is_sizing_pass() {
                ui.request_discard("the editor must have the keyboard before the next key");
            } else if Field::can_focus(ui) && std::mem::take(&mut self.wants_keyboard) {
                ui.memory_mut(|memory| memory.request_focus(field_id));
                if let Some(selection) = self.selection.take() {
                    scroll = scroll.vertical_scroll_offset(height_above(ui, &text, selection.start));
                    Field::select(ui, field_id, selection);
                }
            }
            let field =
                Field { face: FACE, rows: Some(2), is_editor: true, ..Field::line(field_id, &mut text, "Source") };
            let typed = scroll.show(ui, |ui| field.show(ui)).inner;
            if let Some(failure) = failure {
                wrapped(ui, &format!("{failure} Your text is kept here."), Face::SMALL, theme.danger);
            }
            if let Some((_, conflicts)) = conflict {
                show_conflicts(ui, conflicts);
            }
            let hint = match conflict {
                Some(_) => "All other changes stay either way.".to_owned(),
                None if view.in_set.is_some() => {
                    format!("{} saves {}", UiAction::Save.keys().unwrap_or_default(), view.name())
                }
                None => format!("{} saves", UiAction::Save.keys().unwrap_or_default()),
            };
            let names = if conflict.is_some() { ["Save mine", "Discard mine"] } else { ["Save", "Discard"] };
            let buttons = |ui: &mut Ui| {
                [Button::primary(names[0]), Button::quiet(names[1])].map(|button| ui.add(button).clicked())
            };
            (row(ui, 28.0, buttons, |ui| label(ui, &hint, Face::SMALL, theme.muted)), typed)
        };
        let bounds = Rect::from_x_y_ranges(ui.max_rect().x_range(), viewport.y_range());
        let ([saves, discards], typed) =
            area.constrain_to(bounds).show(ui, |ui| floating(theme, 13).show(ui, content).inner).inner;
        // Only the button replaces their words, since a key may have been pressed before the conflict was seen.
        let chosen =
            conflict.filter(|_| saves || discards).map(|(version, _)| Settlement { version, keeps_mine: saves });
        if let Some(Purpose::Source { settlement, .. }) = drafts.get_mut(id).map(|entry| &mut entry.draft.purpose) {
            *settlement = chosen;
        }
        if typed.response.changed() {
            drafts.set_text(id, text);
        }
        if saves || chosen.is_some() || typed.is_submitted {
            drafts.commit(id, view, shared);
        } else if discards || (typed.is_escaped && is_untouched) {
            drafts.remove(id);
        } else if !typed.is_escaped {
            return;
        }
        typed.response.surrender_focus();
        ui.request_repaint();
    }
}

pub fn save(view: &FileView, drafts: &mut Drafts, shared: &Shared) -> Result<(), Advice> {
    let open = drafts.source_edit().ok_or("Nothing is being edited. Notes are saved as you send them.")?;
    drafts.commit(open.draft.id, view, shared);
    Ok(())
}

/// Ticks the box of the task that starts with a block, or clears it.
pub fn toggle_task(view: &FileView, block: usize) -> Option<DocumentEdit> {
    let document = &view.document;
    let mark = document.task_mark(block)?;
    let number = document.line_of(mark);
    let start = document.lines(number, number).start;
    let original = document.source_text(&document.lines(number, number)).trim_end_matches(['\r', '\n']).to_owned();
    let mut text = original.clone();
    let at = mark.0 - start.0;
    text.replace_range(at..=at, if original[at..].starts_with(' ') { "x" } else { " " });
    Some(DocumentEdit::Replace(Typed {
        original,
        start: Some(start),
        text,
        base: Some(document.clone()),
        settlement: None,
    }))
}

fn conflict_in(failure: &Error) -> Option<(VersionId, &[Conflict])> {
    let Error::Library(mindle_library::Error::Conflict { version, conflicts }) = failure else { return None };
    Some((*version, conflicts))
}

fn show_side(ui: &mut Ui, name: &str, text: &str, differing: impl Iterator<Item = Range<usize>>) {
    let theme = Theme::of(ui);
    label(ui, name, Face::SMALL.weight(560.0), theme.muted);
    Frame::new().fill(theme.wash).corner_radius(6).inner_margin([8, 6]).show(ui, |ui| {
        if text.trim().is_empty() {
            wrapped(ui, "(removed)", SOURCE_FACE, theme.muted);
        } else {
            marked(ui, text, differing, SOURCE_FACE, theme.accent);
        }
    });
}

fn show_conflicts(ui: &mut Ui, conflicts: &[Conflict]) {
    ScrollArea::vertical()
        .id_salt("conflicts")
        .max_height(CONFLICTS_HEIGHT - 10.0)
        .min_scrolled_height(CONFLICTS_HEIGHT - 10.0)
        .show(ui, |ui| {
            for Conflict { ours, theirs } in conflicts {
                let [ours, theirs] = [ours, theirs].map(|text| text.replace('\r', ""));
                let differences = word_differences(&ours, &theirs);
                ui.columns_const(|[left, right]| {
                    show_side(left, "Yours", &ours, differences.iter().map(|difference| difference.before.clone()));
                    show_side(
                        right,
                        "In the file now",
                        &theirs,
                        differences.iter().map(|difference| difference.after.clone()),
                    );
                });
            }
        });
}

/// In the field, whose text starts at `start` and has plain line ends.
fn characters_before(document: &Document, start: Option<SourceByte>, end: SourceByte) -> usize {
    let start = start.map_or(0, |start| start.0);
    with_plain_line_ends(&document.source()[start..document.source().floor_char_boundary(end.0).max(start)])
        .chars()
        .count()
}

/// Of the field's lines above the one with that character.
fn height_above(ui: &Ui, text: &str, character: usize) -> f32 {
    let line_height = Field::line_height(FACE);
    let mut job = FACE.job(text.chars().take(character).collect::<String>(), egui::Color32::PLACEHOLDER);
    job.wrap.max_width = ui.available_width();
    (ui.painter().layout_job(job).rows.len() as f32 - 2.0).max(0.0) * line_height
}
