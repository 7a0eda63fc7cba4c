//! What a change shows between blocks: removed blocks as they were set, a move's label, and source that differs.

use std::ops::Range;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Context, CursorIcon, Id, Rangef, Rect, Sense, Ui, WidgetInfo, vec2};
use mindle_document::{Changes, Deletion, Hunk, HunkKind};

use super::{BlockLayout, Flow, Mark, Placed, Sheet};
use crate::look::{Face, Family};
use crate::text::{Look, Paragraph, TextLayout};

/// More removed blocks than this wait behind a line that shows as many again.
const BLOCKS_AT_ONCE: usize = 60;
const MAX_LABEL_BYTES: usize = 70;
const MAX_SOURCE_BYTES: usize = 2000;

/// What one change has put above a block.
pub struct Extra {
    pub hunk: usize,
    pub heights: Rangef,
    pub kind: ExtraKind,
}

pub enum ExtraKind {
    /// A block of the earlier text, with its index there.
    Removed(usize, Arc<BlockLayout>),
    /// A line that shows more of the removed text which starts at this offset of the earlier one.
    More(usize),
    Label,
}

impl Flow {
    /// The blocks that stood above the block `index`, or at the very end if that is past the last.
    pub(super) fn lay_out_removed(&mut self, ctx: &Context, index: usize, layout: &mut BlockLayout) {
        let Some(changes) = self.changes.clone() else { return };
        let places = self.places_above(index);
        let (first, hunks) = changes.near(&places);
        for (number, hunk) in (first..).zip(hunks).filter(|(_, hunk)| !hunk.is_rewrite) {
            for deletion in hunk.deletions.iter().filter(|deletion| deletion.is_whole && places.contains(&deletion.at))
            {
                self.add_removed(ctx, &changes, number, deletion, layout);
            }
        }
        for (number, hunk) in changes.moves_from(&places) {
            let start = start_of(&changes.before.reading()[hunk.earlier.clone()]);
            let (arrow, way) = if has_moved_down(&changes, hunk) { ('↓', "down") } else { ('↑', "up") };
            layout.height += self.typography.em(0.7);
            self.add_label(
                ctx,
                number,
                &format!("{arrow} “{start}” has moved {way} from here"),
                ExtraKind::Label,
                layout,
            );
        }
    }

    /// What belongs right above the block itself.
    pub(super) fn lay_out_remarks(&mut self, ctx: &Context, index: usize, layout: &mut BlockLayout) {
        let Some(changes) = self.changes.clone() else { return };
        let block = self.document.blocks()[index].text.clone();
        let end = self.document.blocks().get(index + 1).map_or(usize::MAX, |next| next.text.start);
        let own = if index == 0 { 0..end } else { block.start..end };
        let (first, hunks) = changes.near(&own);
        for (number, hunk) in (first..).zip(hunks).filter(|(_, hunk)| own.contains(&hunk.reading.start)) {
            if hunk.kind == HunkKind::Moved {
                let (arrow, side) = if has_moved_down(&changes, hunk) { ('↓', "above") } else { ('↑', "below") };
                let edits = match changes.inside(number) {
                    0 => String::new(),
                    1 => ", with 1 edit".to_owned(),
                    count => format!(", with {count} edits"),
                };
                self.add_label(
                    ctx,
                    number,
                    &format!("{arrow} Moved here from {side}{edits}"),
                    ExtraKind::Label,
                    layout,
                );
            } else if let Some(old) = hunk.deletions.first().filter(|_| hunk.is_rewrite) {
                self.add_rewritten(ctx, &changes, number, old, layout);
            }
            if hunk.shows_source {
                self.add_source(ctx, &changes, number, layout);
            }
        }
    }

    fn places_above(&self, index: usize) -> Range<usize> {
        let blocks = self.document.blocks();
        let first = index.checked_sub(1).map_or(0, |previous| blocks[previous].text.start + 1);
        first..blocks.get(index).map_or(usize::MAX, |block| block.text.start + 1)
    }

    fn add_rewritten(
        &mut self,
        ctx: &Context,
        changes: &Changes,
        hunk: usize,
        old: &Deletion,
        layout: &mut BlockLayout,
    ) {
        let more = ExtraKind::More(old.text.start);
        if self.unfolded.contains_key(&old.text.start) {
            self.add_label(ctx, hunk, "▾ Rewritten. It was:", more, layout);
            self.add_removed(ctx, changes, hunk, old, layout);
            layout.height += self.typography.em(0.4);
        } else {
            let start = start_of(&changes.before.reading()[old.text.clone()]);
            self.add_label(ctx, hunk, &format!("▸ Rewritten. It was: {start}"), more, layout);
        }
    }

    fn add_removed(&mut self, ctx: &Context, changes: &Changes, hunk: usize, old: &Deletion, layout: &mut BlockLayout) {
        let Some(earlier) = &mut self.earlier else { return };
        earlier.catch_up(ctx);
        let blocks = changes.before.block_at(old.text.start)..changes.before.block_at(old.text.end - 1) + 1;
        let shown = BLOCKS_AT_ONCE * (1 + self.unfolded.get(&old.text.start).unwrap_or(&0));
        for index in blocks.clone().take(shown) {
            let block = earlier.layout(ctx, index);
            // Under a label, it needs no gap of its own.
            let top = if changes.hunks()[hunk].is_rewrite { layout.height - block.gap } else { layout.height };
            layout.height = top + block.height;
            layout.extras.push(Extra {
                hunk,
                heights: (top..=layout.height).into(),
                kind: ExtraKind::Removed(index, block),
            });
        }
        // Its pictures may still be on their way, and then this layout must be made again.
        if earlier.generation.get().is_some() {
            self.media(ctx);
        }
        if blocks.len() > shown {
            let text = format!("▸ {} more removed paragraphs", blocks.len() - shown);
            self.add_label(ctx, hunk, &text, ExtraKind::More(old.text.start), layout);
        }
    }

    fn add_label(&self, ctx: &Context, hunk: usize, text: &str, kind: ExtraKind, layout: &mut BlockLayout) {
        let look =
            Look::plain(Face::new(Family::Sans, self.typography.em(0.68).max(11.0)), self.typography.theme.muted);
        self.add_aside(ctx, hunk, &Paragraph::plain(text, look, self.typography.em(1.15)), kind, layout);
    }

    /// The old source struck out and the new, each as far as the white space around the change.
    fn add_source(&self, ctx: &Context, changes: &Changes, hunk: usize, layout: &mut BlockLayout) {
        let theme = self.typography.theme;
        let [old, new] = changes.sides_in_words(&changes.hunks()[hunk]).map(|side| {
            let end = side.floor_char_boundary(MAX_SOURCE_BYTES);
            side[..end].trim().replace('\r', "") + if end < side.len() { " … (cut short)" } else { "" }
        });
        let text = format!("{old}{}{new}", if old.is_empty() || new.is_empty() { "" } else { " → " });
        let face = Face::new(Family::Mono, self.typography.em(0.64).max(11.0));
        let mut paragraph = Paragraph::plain(&text, Look::plain(face, theme.muted), self.typography.em(1.1));
        let added = Look { ground: Some(theme.tint(theme.success)), ..Look::plain(face, theme.success) };
        let looks = vec![(0..old.len(), theme.deleted(face)), (text.len() - new.len()..text.len(), added)];
        paragraph.restyle(looks, |span, look| span.look = *look);
        self.add_aside(ctx, hunk, &paragraph, ExtraKind::Label, layout);
    }

    fn add_aside(&self, ctx: &Context, hunk: usize, words: &Paragraph<'_>, kind: ExtraKind, layout: &mut BlockLayout) {
        let lines = TextLayout::new(ctx, words, self.typography.width - layout.indent);
        let corner = vec2(layout.indent, layout.height);
        layout.height += lines.size.y + self.typography.em(0.2);
        layout.extras.push(Extra { hunk, heights: (corner.y..=corner.y + lines.size.y).into(), kind });
        layout.asides.push((corner, words.text.to_owned(), lines));
    }

    /// Shows the old text of a paragraph that was rewritten.
    pub fn unfold_rewritten(&mut self, hunk: &Hunk) {
        if hunk.is_rewrite && self.unfolded.insert(hunk.earlier.start, 0).is_none() {
            self.forget_layouts();
        }
    }

    /// The removed text that is on a sheet, as a sheet of the earlier document.
    pub fn removed_on(&self, sheet: &Sheet) -> Sheet {
        let mut removed = Sheet::default();
        let Some(earlier) = &self.earlier else { return removed };
        for placed in &sheet.blocks {
            let first = removed.blocks.len();
            for Extra { heights, kind, .. } in &placed.layout.extras {
                if let ExtraKind::Removed(index, layout) = kind {
                    removed.blocks.push(earlier.place(
                        *index,
                        layout.clone(),
                        placed.rect.min + vec2(0.0, heights.min),
                    ));
                }
            }
            if let Some(ghosts) = &placed.layout.ghosts {
                let index = earlier.document.block_at(ghosts.texts[0].1.range.start);
                removed.blocks.push(self.place(index, ghosts.clone(), placed.rect.min));
            }
            removed.blocks[first..].sort_by(|one, other| one.rect.bottom().total_cmp(&other.rect.bottom()));
        }
        removed
    }

    /// To be called after [`Flow::show`]. `marks` are ranges of the earlier text.
    pub fn show_removed(&mut self, ui: &mut Ui, id: Id, sheet: &Sheet, removed: &Sheet, marks: &[Mark]) {
        let Some(earlier) = &mut self.earlier else { return };
        let theme = self.typography.theme;
        let (words, blocks): (Vec<_>, Vec<_>) =
            removed.blocks.iter().cloned().partition(|placed| placed.layout.is_of_ghosts);
        for placed in &blocks {
            ui.painter().rect_filled(placed.body().expand2(vec2(4.0, 1.0)), 3.0, theme.danger.gamma_multiply(0.07));
        }
        earlier.show(ui, id.with("removed"), &Sheet { blocks }, marks);
        for placed in &words {
            for mark in marks {
                for rect in placed.rects(&mark.range, ui.clip_rect().y_range()) {
                    ui.painter().rect_filled(rect, 2.5, mark.fill.gamma_multiply(0.55));
                }
            }
        }
        for placed in &sheet.blocks {
            self.show_more_lines(ui, id, placed);
        }
    }

    fn show_more_lines(&mut self, ui: &Ui, id: Id, placed: &Placed) {
        for Extra { hunk, heights, kind } in &placed.layout.extras {
            let ExtraKind::More(start) = *kind else { continue };
            let rect = Rect::from_x_y_ranges(
                placed.rect.x_range(),
                placed.rect.top() + heights.min..=placed.rect.top() + heights.max,
            );
            let response = ui.interact(rect, id.with(("more", start)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Show removed text"));
            if !response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                continue;
            }
            let is_rewrite = self.changes.as_ref().is_some_and(|changes| changes.hunks()[*hunk].is_rewrite);
            if !is_rewrite || self.unfolded.remove(&start).is_none() {
                *self.unfolded.entry(start).or_default() += 1;
            }
            self.forget_layouts();
            ui.request_repaint();
        }
    }
}

fn has_moved_down(changes: &Changes, hunk: &Hunk) -> bool {
    changes.left_by(hunk).is_some_and(|at| at <= hunk.reading.start)
}

fn start_of(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default().replace('\t', " · ");
    if line.len() <= MAX_LABEL_BYTES {
        return line;
    }
    let cut = &line[..line.floor_char_boundary(MAX_LABEL_BYTES)];
    format!("{}…", cut.rsplit_once(' ').map_or(cut, |(words, _)| words))
}
