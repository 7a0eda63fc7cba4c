//! The one virtual list. It holds its place as an item and a distance into it, and asks only for what is near the view.

use egui::{Context, Rect};

use super::glide::Glide;

const BOTTOM_MARGIN: f32 = 140.0;
/// Items this far above the view are placed too, as their notes' cards may hang into it.
const OVERSCAN: f32 = 500.0;

/// Items from top to bottom, each known by a key.
pub trait Content {
    type Key: Copy + Ord;

    fn height(&mut self, key: Self::Key) -> f32;
    fn next(&mut self, key: Self::Key) -> Option<Self::Key>;
    fn previous(&mut self, key: Self::Key) -> Option<Self::Key>;
}

/// An item that is in or just above the view.
#[derive(Clone, Copy)]
pub struct Slot<Key> {
    pub key: Key,
    pub rect: Rect,
}

pub struct Scroll<Key> {
    pub slots: Vec<Slot<Key>>,
    pub viewport: Rect,
    /// The item at the top of the view.
    pub top: Key,
    /// How far the top of that item is above the top of the view.
    into: f32,
    glide: Glide,
}

impl<Key: Copy + Ord> Scroll<Key> {
    pub fn new(top: Key) -> Self {
        Self { slots: Vec::new(), viewport: Rect::NOTHING, top, into: 0.0, glide: Glide::default() }
    }

    pub fn scroll_by(&mut self, distance: f32) {
        self.into += distance;
    }

    pub fn glide_by(&mut self, distance: f32) {
        self.glide.add(distance);
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_moving()
    }

    /// To be called once in each frame.
    pub fn glide_on(&mut self, ctx: &Context) {
        self.into += self.glide.advance(ctx);
    }

    /// Puts the top of the view that far below the top of an item.
    pub fn go_to(&mut self, key: Key, into: f32) {
        self.top = key;
        self.into = into;
        self.glide = Glide::default();
    }

    /// Settles the place within the content's ends, and places the items around it.
    pub fn fill(&mut self, ctx: &Context, content: &mut impl Content<Key = Key>, viewport: Rect) {
        self.viewport = viewport;
        self.settle(content);
        let mut next = Some(self.top);
        let mut missing = viewport.height() - BOTTOM_MARGIN + self.into;
        while let Some(key) = next.filter(|_| missing > 0.0) {
            missing -= content.height(key);
            next = content.next(key);
        }
        if missing > 0.0 {
            self.into -= missing;
            self.settle(content);
        }

        let scale = ctx.pixels_per_point();
        let mut first = self.top;
        let mut y = ((viewport.top() - self.into) * scale).round() / scale;
        while y > viewport.top() - OVERSCAN
            && let Some(previous) = content.previous(first)
        {
            first = previous;
            y -= content.height(first);
        }
        self.slots.clear();
        let mut next = Some(first);
        while let Some(key) = next.filter(|_| y < viewport.bottom()) {
            let rect = Rect::from_x_y_ranges(viewport.x_range(), y..=y + content.height(key));
            self.slots.push(Slot { key, rect });
            y = rect.bottom();
            next = content.next(key);
        }
    }

    /// The slot at a height, or the last.
    pub fn slot_at(&self, y: f32) -> Option<&Slot<Key>> {
        self.slots.iter().find(|slot| y < slot.rect.bottom()).or(self.slots.last())
    }

    pub fn find(&self, key: Key) -> Option<&Slot<Key>> {
        self.slots.binary_search_by_key(&key, |slot| slot.key).ok().map(|at| &self.slots[at])
    }

    /// Makes `top` the item that the top of the view is in.
    fn settle(&mut self, content: &mut impl Content<Key = Key>) {
        while self.into < 0.0
            && let Some(previous) = content.previous(self.top)
        {
            self.top = previous;
            self.into += content.height(previous);
        }
        self.into = self.into.max(0.0);
        while self.into >= content.height(self.top)
            && let Some(next) = content.next(self.top)
        {
            self.into -= content.height(self.top);
            self.top = next;
        }
    }
}
