//! Which notes the person is looking at, has yet to see, or has filtered out.

use std::collections::{BTreeSet, HashMap, HashSet};

use mindle_library::FileView;
use mindle_notes::{Note, Place, Query};
use mindle_session::Visit;
use mindle_sidecar::{Annotation, Author, Id, Message, Timestamp};

use crate::position_map::PositionMap;

/// A card that is only scrolled past has not been read.
const READING_SECONDS: f64 = 2.0;

#[derive(Default)]
pub struct Attention {
    /// A note, or the draft of one.
    pub focused: Option<Id>,
    pub unread: BTreeSet<Id>,
    /// The time of the newest note or reply.
    pub seen_until: Option<Timestamp>,
    /// The same for all the files of a review.
    pub filter: Query,
    pub to_scroll_to: Option<Id>,
    /// Resolved by someone else while open here. They stay until the person has seen how.
    lingering: HashSet<Id>,
    /// The time at which each unread card came on screen, and the last pass that had it there.
    glimpses: HashMap<Id, (f64, u64)>,
    /// Where notes were before an edit orphaned them, so that their cards do not vanish.
    resting: HashMap<Id, usize>,
}

impl Attention {
    pub fn new(view: &FileView) -> Self {
        Self { seen_until: newest(view), ..Self::default() }
    }

    /// What others have written since the last visit is unread.
    pub fn resume(&mut self, view: &FileView, visit: &Visit, me: &Author) {
        for note in view.notes().map(|note| note.annotation).filter(|note| !note.is_plain_highlight()) {
            let (author, time) = match note.thread.last() {
                Some(reply) => (reply.author.clone(), reply.created_at),
                None => (note.written_by(), note.created_at),
            };
            if visit.unread.contains(&note.id) || (author != *me && Some(time) > visit.seen_until) {
                self.unread.insert(note.id);
            }
        }
    }

    pub fn catch_up(&mut self, old: &FileView, new: &FileView, positions: &PositionMap, me: &Author) {
        for offset in self.resting.values_mut() {
            *offset = positions.offset(*offset);
        }
        for note in new.notes() {
            let id = note.annotation.id;
            let before = old.note(id);
            if has_news(before.map(|before| before.annotation), note.annotation, me) {
                self.unread.insert(id);
            }
            let Some(before) = before else { continue };
            if before.annotation.is_open() && !note.annotation.is_open() {
                let resolution = &note.annotation.resolution;
                if resolution.resolved_by.as_ref() == Some(&me.alias) && resolution.resolved_by_tag.is_none() {
                    self.put_away(id);
                } else {
                    self.lingering.insert(id);
                }
            }
            if *note.place == Place::Orphaned
                && let Some(range) = before.reading()
            {
                self.resting.insert(id, positions.offset(range.start));
            }
        }
        self.unread.retain(|&id| new.note(id).is_some());
        // Its branch is no longer checked out.
        let is_listed = |view: &FileView, id: Id| view.notes().any(|note| note.annotation.id == id);
        self.focused.take_if(|id| is_listed(old, *id) && !is_listed(new, *id));
        self.seen_until = newest(new);
        if new.verdict_count() > old.verdict_count() {
            self.read_all();
        }
    }

    pub fn read_all(&mut self) {
        self.unread.clear();
        self.lingering.clear();
    }

    /// To be called in each frame that has the card on screen.
    pub(super) fn glimpse(&mut self, ctx: &egui::Context, id: Id) {
        let now = ctx.input(|input| input.time);
        let pass = ctx.cumulative_pass_nr();
        if !self.unread.contains(&id) || !ctx.input(|input| input.focused) {
            self.glimpses.remove(&id);
            return;
        }
        let (since, last_pass) = self.glimpses.entry(id).or_insert((now, pass));
        if *last_pass + 1 != pass {
            *since = now;
        }
        *last_pass = pass;
        let left = *since + READING_SECONDS - now;
        if left > 0.0 {
            ctx.request_repaint_after_secs(left as f32);
            return;
        }
        self.unread.remove(&id);
        // One that is resolved stays until it is put away.
        self.lingering.insert(id);
        ctx.request_repaint();
    }

    pub fn focus(&mut self, id: Option<Id>) {
        if let Some(left) = self.focused
            && Some(left) != id
            && !self.unread.contains(&left)
        {
            self.lingering.remove(&left);
        }
        self.unread.retain(|unread| Some(*unread) != id);
        self.focused = id;
        self.to_scroll_to = id;
    }

    pub(super) fn put_away(&mut self, id: Id) {
        self.lingering.remove(&id);
        self.unread.remove(&id);
        if self.focused == Some(id) {
            self.focused = None;
        }
    }

    pub(super) fn admits(&self, view: &FileView, note: Note<'_>) -> bool {
        let id = note.annotation.id;
        self.focused == Some(id)
            || self.filter.admits(&view.document, note)
            || (self.filter.is_default() && (self.lingering.contains(&id) || self.unread.contains(&id)))
    }

    /// Where on the page a note's card belongs.
    pub fn offset_of(&self, note: Note<'_>) -> Option<usize> {
        match note.place {
            Place::WholeDocument => Some(0),
            Place::Passage { reading, .. } => Some(reading.start),
            Place::Removed { at } => *at,
            Place::Orphaned => self.resting.get(&note.annotation.id).copied(),
        }
    }
}

fn newest(view: &FileView) -> Option<Timestamp> {
    let latest = |note: &Annotation| note.thread.last().map_or(note.created_at, |reply| reply.created_at);
    view.sidecar.annotations.iter().map(latest).max()
}

/// Whether someone else has written something in `note` that `before` lacked.
fn has_news(before: Option<&Annotation>, note: &Annotation, me: &Author) -> bool {
    let Some(before) = before else {
        return note.is_open() && !note.is_plain_highlight() && note.written_by() != *me;
    };
    let is_new = |reply: &Message| before.message(reply.id).is_none() && reply.author != *me;
    note.thread.last().is_some_and(is_new)
}
