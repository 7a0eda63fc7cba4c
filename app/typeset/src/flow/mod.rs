//! A document set in a column: the page, and the body of each note. Blocks are laid out when first asked for.

mod block;
mod changes;
mod controls;
mod earlier;
mod folds;
mod hidden;
mod listing;
mod ornaments;
mod paper;
mod pictures;
mod select;
mod sheet;
mod spoken;
mod table;
mod typography;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::Context;
use mindle_document::{Changes, Document};

pub use self::block::BlockLayout;
pub use self::changes::Proposal;
pub use self::controls::FigureIntent;
pub use self::earlier::{Extra, ExtraKind};
pub use self::paper::Paper;
pub use self::pictures::Figure;
pub use self::select::{Gesture, Selector};
pub use self::sheet::{Mark, Placed, Sheet};
pub use self::typography::{Medium, TextStyle, Typography};
use crate::links::Base;
use crate::media::{Colors, Media, Slot};

/// How many laid-out blocks are kept. A few screens are in use at any time.
const MAX_LAYOUTS: usize = 600;

pub struct Flow {
    pub document: Arc<Document>,
    pub typography: Typography,
    pub base: Base,
    /// The summaries of the folds that are not as the document has them.
    pub toggled: HashSet<usize>,
    /// Where each comment or script starts that has been opened.
    pub opened: HashSet<usize>,
    /// A fold has opened or closed since this was last reset.
    pub has_folded: bool,

    changes: Option<Arc<Changes>>,
    /// From the top.
    proposals: Vec<Proposal>,
    /// Sets the blocks that the changes have removed.
    earlier: Option<Box<Flow>>,
    /// This is that flow.
    is_removed: bool,
    /// How often more has been asked for of the removed text that starts at each offset.
    unfolded: HashMap<usize, usize>,
    layouts: HashMap<usize, Arc<BlockLayout>>,
    colors: HashMap<usize, Colors>,
    /// The pictures of the PDF pages that are in or near the view.
    pub papers: HashMap<usize, Arc<Slot>>,
    /// That of the media when layouts first used any.
    generation: Cell<Option<u64>>,
    column_widths: HashMap<usize, Arc<[f32]>>,
    spoken: spoken::Spoken,
    /// For each listing or table that is too wide, by its first block.
    sideways: HashMap<usize, Sideways>,
}

#[derive(Clone, Copy, Default)]
struct Sideways {
    offset: f32,
    /// How much wider than the column the widest part seen so far is.
    excess: f32,
}

impl Flow {
    pub fn new(document: Arc<Document>, base: Base, typography: Typography) -> Self {
        Self {
            document,
            typography,
            base,
            toggled: HashSet::new(),
            opened: HashSet::new(),
            has_folded: false,
            changes: None,
            proposals: Vec::new(),
            earlier: None,
            is_removed: false,
            unfolded: HashMap::new(),
            layouts: HashMap::new(),
            colors: HashMap::new(),
            papers: HashMap::new(),
            generation: Cell::new(None),
            column_widths: HashMap::new(),
            spoken: Default::default(),
            sideways: HashMap::new(),
        }
    }

    /// Takes over what the reader had opened in an earlier text. `carry` leads from its offsets to this one's.
    pub fn take_over(&mut self, old: Self, carry: impl Fn(usize) -> usize) {
        for start in &old.opened {
            self.open_hidden(carry(*start));
        }
        for summary in &old.toggled {
            self.toggle_fold(self.document.block_at(carry(old.document.blocks()[*summary].text.start)));
        }
        if Arc::ptr_eq(&old.document, &self.document) {
            self.papers = old.papers;
        }
    }

    /// To be called in each frame before any layout is asked for.
    pub fn catch_up(&mut self, ctx: &Context) {
        if self.generation.get().is_some_and(|known| known != Media::of(ctx).generation()) {
            self.forget_layouts();
        }
    }

    pub fn set_typography(&mut self, typography: Typography) {
        if typography != self.typography {
            self.typography = typography;
            self.sideways.clear();
            self.forget_layouts();
        }
        if let Some(earlier) = &mut self.earlier {
            earlier.set_typography(typography);
        }
    }

    fn forget_layouts(&mut self) {
        self.generation.set(None);
        self.layouts.clear();
        self.column_widths.clear();
    }

    pub fn block_count(&self) -> usize {
        self.document.blocks().len()
    }

    pub fn layout(&mut self, ctx: &Context, index: usize) -> Arc<BlockLayout> {
        if let Some(layout) = self.layouts.get(&index) {
            return layout.clone();
        }
        let layout = Arc::new(self.lay_out(ctx, index));
        if let Some((group, excess)) = layout.group.zip(Some(layout.excess).filter(|excess| *excess > 0.5)) {
            // A page that is wider than the view starts centred, since its margins are what is cut off.
            let offset = if self.base.pdf.as_ref().is_some() { excess / 2.0 } else { 0.0 };
            let sideways = self.sideways.entry(group).or_insert(Sideways { offset, excess });
            sideways.excess = sideways.excess.max(excess);
        }
        self.layouts.insert(index, layout.clone());
        layout
    }

    pub fn forget_far_from(&mut self, index: usize) {
        if self.layouts.len() > MAX_LAYOUTS {
            self.layouts.retain(|other, _| other.abs_diff(index) < MAX_LAYOUTS / 3);
            self.colors.clear();
            if let Some(earlier) = &mut self.earlier {
                earlier.forget_layouts();
            }
        }
    }

    fn shift_of(&self, layout: &BlockLayout) -> f32 {
        layout.group.and_then(|group| self.sideways.get(&group)).map_or(0.0, |sideways| sideways.offset)
    }

    pub fn shift(&mut self, layout: &BlockLayout, by: f32) {
        if let Some(sideways) = layout.group.and_then(|group| self.sideways.get_mut(&group)) {
            sideways.offset = (sideways.offset + by).clamp(0.0, sideways.excess);
        }
    }
}
