//! Which text of each document the person has had in front of them. Only that may be approved or written over.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::Context;
use mindle_library::{DocumentId, FileView, Text};
use mindle_review::ReviewFile;
use mindle_session::{Outcome, RequestId, Snapshot};

/// Nobody answers what they see faster than this, so an earlier key was meant for the text before.
pub const REACTION_SECONDS: f64 = 0.2;

#[derive(Default)]
pub struct ShownTexts {
    documents: HashMap<Key, Shown>,
    /// In the frame that is being made.
    painted: Vec<(Key, Text)>,
    /// The requests under way by which the person changes a text.
    own_edits: HashSet<RequestId>,
}

/// A document, and the change set that shows it, which may be with another text than its own tab.
type Key = (DocumentId, Option<DocumentId>);

struct Shown {
    settled: Text,
    /// What has taken its place, and the time of the first frame that began with it on screen.
    newer: Option<(Text, Option<f64>)>,
    /// What the person's own last edit came to. That needs no time to take in.
    own: Option<Text>,
}

impl ShownTexts {
    pub fn get(&self, view: &FileView) -> Option<&Text> {
        self.documents.get(&(view.id, view.in_set)).map(|shown| &shown.settled)
    }

    pub fn begin_frame(&mut self, ctx: &Context) {
        let now = ctx.input(|input| input.time);
        for shown in self.documents.values_mut() {
            let Some((text, since)) = &mut shown.newer else { continue };
            let is_own = shown.own.as_ref().is_some_and(|own| is_same(own, text));
            if is_own || now - *since.get_or_insert(now) >= REACTION_SECONDS {
                shown.settled = text.clone();
                shown.newer = None;
            }
        }
    }

    pub fn painted(&mut self, view: &FileView) {
        self.painted.push(((view.id, view.in_set), view.text()));
    }

    pub fn end_frame(&mut self, ctx: &Context) {
        for (key, text) in self.painted.drain(..) {
            let shown = self.documents.entry(key).or_insert(Shown { settled: text.clone(), newer: None, own: None });
            let on_screen = shown.newer.as_ref().map_or(&shown.settled, |(newer, _)| newer);
            if !is_same(on_screen, &text) {
                shown.newer = Some((text, None));
                ctx.request_repaint();
            }
        }
    }

    pub fn edit_began(&mut self, request: RequestId) {
        self.own_edits.insert(request);
    }

    pub fn request_ended(&mut self, request: RequestId, outcome: Option<&Outcome>) {
        if self.own_edits.remove(&request)
            && let Some(view) = outcome.and_then(|outcome| outcome.view.as_ref())
        {
            for (_, shown) in self.documents.iter_mut().filter(|((document, _), _)| *document == view.id) {
                shown.own = Some(view.text());
            }
        }
    }

    pub fn keep_only_those_of(&mut self, snapshot: &Snapshot) {
        let views = snapshot
            .tabs
            .iter()
            .flat_map(|review| review.files().iter().filter_map(ReviewFile::view).chain([&review.subject]));
        let open: HashSet<_> = views.map(|view| (view.id, view.in_set)).collect();
        self.documents.retain(|key, _| open.contains(key));
    }
}

fn is_same(one: &Text, other: &Text) -> bool {
    Arc::ptr_eq(&one.document, &other.document)
}
