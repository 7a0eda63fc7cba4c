//! Insertions and deletions inside a block's text.

use std::ops::Range;
use std::sync::Arc;

use egui::Context;
use mindle_document::{Changes, Hunk, HunkKind};

use super::Flow;
use crate::text::{Ghost, Look, Paragraph, TextLayout};

/// A part of a suggestion: some words of the text, and what is proposed in their place.
#[derive(PartialEq)]
pub struct Proposal {
    pub range: Range<usize>,
    pub words: String,
}

impl Flow {
    pub fn set_proposals(&mut self, mut proposals: Vec<Proposal>) {
        proposals.sort_by_key(|proposal| proposal.range.start);
        proposals.dedup_by(|next, first| next.range.start < first.range.end);
        if proposals != self.proposals {
            self.proposals = proposals;
            self.forget_layouts();
        }
    }
    pub fn set_changes(&mut self, changes: Option<&Arc<Changes>>) {
        let is_same = self.changes.as_ref().map(Arc::as_ptr) == changes.map(Arc::as_ptr);
        if is_same {
            return;
        }
        self.changes = changes.cloned();
        self.earlier = changes.map(|changes| {
            Box::new(Self { is_removed: true, ..Self::new(changes.before.clone(), self.base.clone(), self.typography) })
        });
        self.forget_layouts();
        // A change in a closed fold would be approved unseen.
        for hunk in changes.iter().flat_map(|changes| changes.hunks()).filter(|hunk| !hunk.is_spacing) {
            self.unfold(self.document.block_at(hunk.reading.start));
        }
    }

    /// With the index of the first.
    pub fn hunks_near(&self, range: &Range<usize>) -> (usize, &[Hunk]) {
        self.changes.as_ref().map_or((0, &[]), |changes| changes.near(range))
    }

    /// Lays out a paragraph, a cell or some code with what has changed in it.
    pub(super) fn set_text(&self, ctx: &Context, mut paragraph: Paragraph<'_>, width: f32) -> TextLayout {
        let theme = self.typography.theme;
        let range = paragraph.range.clone();
        if self.is_removed {
            for span in &mut paragraph.spans {
                span.look.color = theme.danger;
                span.look.is_struck = true;
            }
        }
        let hunks = self.hunks_near(&range).1;
        // A sentence that has moved would not be told from its neighbours by the label above its paragraph.
        let is_moved_part = |hunk: &&Hunk| hunk.kind == HunkKind::Moved && hunk.reading.len() < range.len();
        let moved = hunks.iter().filter(is_moved_part).map(|hunk| (hunk.reading.clone(), ()));
        paragraph.restyle(moved.collect(), |span, ()| span.look.ground = Some(theme.tint(theme.accent)));
        let insertions = hunks.iter().flat_map(|hunk| hunk.insertions.iter().map(|new| (new.clone(), hunk.is_rewrite)));
        paragraph.restyle(insertions.collect(), |span, is_rewrite| {
            // A whole paragraph in green is hard to read.
            if !is_rewrite {
                span.look.color = theme.success;
            }
            span.look.ground = Some(theme.tint(theme.success));
        });

        let earlier = self.changes.as_ref().map_or("", |changes| changes.before.reading());
        let mut ghosts = Vec::new();
        for deletion in hunks.iter().flat_map(|hunk| &hunk.deletions) {
            if !deletion.is_whole && (range.start..=range.end).contains(&deletion.at) {
                let neighbour =
                    paragraph.spans.iter().find(|span| deletion.at < span.range.end).or(paragraph.spans.last());
                let look = theme.deleted(neighbour.map_or(self.typography.body, |span| span.look.face));
                let origin = Some(deletion.text.start);
                ghosts.push(Ghost { at: deletion.at, text: &earlier[deletion.text.clone()], look, origin });
            }
        }
        // In neither red nor green, since nothing has been removed or added yet.
        let near = &self.proposals[self.proposals.partition_point(|own| own.range.end < range.start)..];
        let near = &near[..near.partition_point(|own| own.range.start <= range.end)];
        paragraph
            .restyle(near.iter().map(|own| (own.range.clone(), ())).collect(), |span, ()| span.look.is_struck = true);
        for Proposal { range: own, words } in
            near.iter().filter(|own| !own.words.is_empty() && own.range.end <= range.end)
        {
            let neighbour = paragraph.spans.iter().find(|span| own.end <= span.range.end);
            let face = neighbour.map_or(self.typography.body, |span| span.look.face);
            let look = Look { ground: Some(theme.tint(theme.accent)), ..Look::plain(face, theme.accent) };
            ghosts.push(Ghost { at: own.end, text: words, look, origin: None });
        }
        ghosts.sort_by_key(|ghost| ghost.at);
        TextLayout::with_ghosts(ctx, paragraph, &ghosts, width)
    }
}
