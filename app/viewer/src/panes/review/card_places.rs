//! The height on screen of what each card in the margin is about.

use mindle_document::Side;
use mindle_library::FileView;
use mindle_sidecar::Id;

use crate::panes::file::items::Item;
use crate::panes::file::{FilePane, regions};
use crate::panes::notes::region_of;
use crate::panes::page::Page;

/// The card of a passage this far from the view cannot reach into it.
const REACH_BYTES: usize = 10_000;
/// Stands for the distance of a file's start that is not near the view.
const FAR: f32 = 5000.0;

pub struct CardPlace {
    /// `None` for a note on the whole set.
    pub file: Option<usize>,
    pub id: Id,
    pub y: f32,
    /// That is its passage, and not only its file.
    pub is_beside: bool,
}

/// Of each card that may be in view, or that is being typed in.
pub fn places_of_cards(page: &Page) -> Vec<CardPlace> {
    let mut places = Vec::new();
    // A draft with no passage is typed where the reader is, so that it pulls no cards down from above.
    let at_start = |index, view: &FileView, id| {
        let start = start_of(page, index);
        if view.note(id).is_some() { start } else { start.max(page.scroll.viewport.top() + 10.0) }
    };
    if let Some(set) = &page.files.set {
        let cards = page.files.whole.cards(&set.whole, false, 0..usize::MAX);
        places.extend(cards.into_iter().map(|(id, _)| CardPlace {
            file: None,
            id,
            y: at_start(0, &set.whole, id),
            is_beside: false,
        }));
    }
    let slots = &page.scroll.slots;
    let near = slots.first().zip(slots.last()).map_or(0..0, |(first, last)| first.key.0..last.key.0 + 1);
    for (index, file) in page.files.all.iter().enumerate() {
        let keyboard = &file.notes.cards.keyboard;
        let Some(view) =
            file.view().filter(|_| near.contains(&index) || keyboard.held_by.or(keyboard.wanted_by).is_some())
        else {
            continue;
        };
        let body = file.body().filter(|body| page.files.is_alone() && !body.sheet().blocks.is_empty());
        let in_view = body.map_or(0..usize::MAX, |body| body.as_in_file(Side::After, body.sheet().range()));
        for (id, offset) in file.notes.cards(
            view,
            false,
            in_view.start.saturating_sub(REACH_BYTES)..in_view.end.saturating_add(REACH_BYTES),
        ) {
            // In a file's own tab, an orphan is only in the list.
            let without_passage = || (offset.is_some() || !page.files.is_alone()).then(|| at_start(index, view, id));
            let in_text = y_in_text(file, view, id, offset);
            places.extend(in_text.or_else(without_passage).map(|y| CardPlace {
                is_beside: in_text.is_some() && !file.is_folded(),
                file: Some(index),
                id,
                y,
            }));
        }
    }
    places
}

fn y_in_text(file: &FilePane, view: &FileView, id: Id, offset: Option<usize>) -> Option<f32> {
    let body = file.body()?;
    if let Some(rect) =
        region_of(view, &file.notes.cards.drafts, id).and_then(|region| regions::on_screen(body, region))
    {
        return Some(rect.top());
    }
    let is_in_later_text = view.note(id).is_some_and(|note| note.reading().is_some());
    match (!is_in_later_text).then(|| file.passages().find(|passage| passage.id == id)).flatten() {
        Some(passage) => body.y_of(passage.side, passage.range.start),
        None => {
            let offset = offset.filter(|&offset| is_in_later_text || offset > 0)?;
            body.y_of(Side::After, body.as_shown(Side::After, offset..offset).start)
        }
    }
}

/// Of a file's header, or of its first line if it is alone.
fn start_of(page: &Page, index: usize) -> f32 {
    let viewport = page.scroll.viewport;
    match (page.scroll.find((index, Item::Header)), page.scroll.find((index, Item::Lead))) {
        _ if page.files.all.is_empty() => viewport.top() + 10.0,
        // Beside the message, which the notes on the whole may be about.
        _ if index == 0
            && let Some(depth) = page.depth_in_overview() =>
        {
            viewport.top() + 10.0 - depth
        }
        (Some(header), _) => header.rect.top() + 10.0,
        (None, Some(lead)) => lead.rect.bottom(),
        _ if index <= page.scroll.top.0 => viewport.top() - FAR,
        _ => viewport.bottom() + FAR,
    }
}
