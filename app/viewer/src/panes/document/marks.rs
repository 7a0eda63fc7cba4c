//! The highlights on the page, and the ticks along its scrollbar.

use egui::Ui;
use mindle_library::Purpose;
use mindle_notes::Place;
use mindle_typeset::flow::Mark;

use super::Reading;
use super::find::Find;
use crate::panes::notes::{MAX_TICKS, NotesPanel};
use crate::shared::Shared;

/// Later ones cover earlier ones.
pub fn on_page(
    Reading { view, page, selector, .. }: &Reading,
    notes: &NotesPanel,
    find: &Find,
    shared: &Shared,
) -> Vec<Mark> {
    let theme = if view.pdf.is_some() { shared.theme.on_paper() } else { shared.theme };
    let in_view = page.sheet.range();
    let highlight = |range, alias: &str, is_focused: bool| {
        let color = shared.color_of(view, alias);
        Mark { range, fill: theme.highlight_fill(color), underline: is_focused.then_some(color) }
    };
    let mut marks = Vec::new();
    for note in view.notes() {
        let Some(range) = note.reading() else { continue };
        let is_in_view = range.start < in_view.end && in_view.start < range.end;
        if is_in_view && notes.shows(view, note) && view.region_of(note).is_none() {
            marks.push(highlight(range, note.annotation.alias(), notes.attention.focused == Some(note.annotation.id)));
        }
    }
    for entry in notes.cards.drafts.iter() {
        if matches!(entry.draft.purpose, Purpose::Note(_)) && entry.draft.region.is_none() {
            marks.push(highlight(entry.range.clone(), &shared.me().alias, true));
        }
    }
    marks.sort_by_key(|mark| mark.underline.is_some());

    for range in find.matches_in(&in_view) {
        marks.push(Mark { range: range.clone(), fill: theme.match_fill, underline: None });
    }
    let is_match = find.is_open && find.index_of(&selector.range).is_some();
    marks.push(Mark {
        range: selector.range.clone(),
        fill: theme.selection,
        underline: is_match.then_some(theme.accent),
    });
    if view.pdf.is_none() {
        return marks;
    }
    // What is marked is what is quoted, which has no running heads.
    let mut parts = Vec::new();
    for mark in marks {
        let range = mark.range.start.max(in_view.start)..mark.range.end.min(in_view.end);
        if !range.is_empty() {
            parts.extend(view.document.quoted_parts(range).into_iter().map(|range| Mark { range, ..mark }));
        }
    }
    parts
}

/// Those on removed text, in the offsets of the text that the changes are from.
pub fn on_removed(reading: &Reading, notes: &NotesPanel, shared: &Shared) -> Vec<Mark> {
    let mut marks = Vec::new();
    let view = &reading.view;
    let theme = shared.theme;
    let Some(changes) = view.changes().filter(|_| !reading.page.removed.blocks.is_empty()) else { return marks };
    let in_view = reading.page.sheet.range();
    for note in view.notes() {
        let Place::Removed { at: Some(at) } = *note.place else { continue };
        if !(in_view.start.saturating_sub(2)..=in_view.end + 2).contains(&at) || !notes.shows(view, note) {
            continue;
        }
        let quote = &note.annotation.anchor.text;
        let near = changes.near(&(at..at)).1.first().map_or(at, |hunk| hunk.earlier.start);
        if let Some(start) = changes.before.nearest(quote, near) {
            let color = shared.color_of(view, note.annotation.alias());
            let underline = (notes.attention.focused == Some(note.annotation.id)).then_some(color);
            marks.push(Mark { range: start..start + quote.len(), fill: theme.highlight_fill(color), underline });
        }
    }
    marks.extend(reading.removed_selection().map(|(_, range)| Mark { range, fill: theme.selection, underline: None }));
    marks
}

pub fn show_scrollbar(
    ui: &Ui,
    Reading { view, page, .. }: &mut Reading,
    notes: &mut NotesPanel,
    find: &Find,
    shared: &Shared,
) {
    let mut ticks = Vec::new();
    for (alias, offsets) in &notes.census(view).ticks {
        let color = shared.color_of(view, alias);
        ticks.extend(offsets.iter().map(|&offset| (offset, color)));
    }
    for note in thinned(&notes.exceptions(view)) {
        ticks.extend(note.reading().map(|range| (range.start, shared.color_of(view, note.annotation.alias()))));
    }
    if let Some(changes) = view.changes()
        && !shared.settings().hides_changes
    {
        ticks.extend(thinned(changes.hunks()).map(|hunk| (hunk.reading.start, shared.theme.success)));
    }
    ticks.extend(thinned(find.matches_in(&(0..usize::MAX))).map(|found| (found.start, shared.theme.text)));
    page.show_scrollbar(ui, ticks.into_iter());
}

fn thinned<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(MAX_TICKS).max(1))
}
