mod editing;
mod holding;
mod placing;

use std::sync::Arc;

use mindle_document::{Document, Edit};
use mindle_sidecar::{Annotation, Id, Sidecar};

use crate::*;

const PLAN: &str = "# Limits\n\nThe gateway allows **100 requests** a minute.\n\nBackups run every night.\n";

/// A document with its notes, in memory.
struct Scene {
    sidecar: Sidecar,
    pins: Pins,
    /// What agents would have been woken for.
    events: Vec<EventKind>,
}

fn reader() -> Actor {
    Actor::Window("reader".into())
}

fn codex() -> Actor {
    Actor::Agent(Agent { tag: Some("codex".into()), ..Agent::default() })
}

fn held(text: &str) -> MessageBody {
    MessageBody { is_held: true, ..text.into() }
}

impl Scene {
    fn new(source: &str) -> Self {
        let pins = Pins::restored(Arc::new(Document::from_markdown(source.into())), Vec::new());
        Self { sidecar: Sidecar::default(), pins, events: Vec::new() }
    }

    fn edit(&mut self, actor: &Actor, edit: impl FnOnce(&mut Editor<'_>) -> Result<(), Error>) -> Result<(), Error> {
        let context = EditContext { agent_tags: vec!["codex".into()], color: None };
        let mut sidecar = self.sidecar.clone();
        let mut pins = self.pins.clone();
        edit(&mut Editor { sidecar: &mut sidecar, pins: &mut pins, author: actor.author(), context: &context })?;
        pins.place(&sidecar, None);
        for note in &sidecar.annotations {
            let before = self.sidecar.annotation(note.id).and_then(Annotation::sent);
            let events = events_of_write(actor, before.as_ref(), note.sent().as_ref());
            self.events.extend(events.iter().map(|event| event.kind));
        }
        self.sidecar = sidecar;
        self.pins = pins;
        Ok(())
    }

    fn annotate(&mut self, quote: &str, body: impl Into<MessageBody>) -> Id {
        let id = Id::random();
        let target = Target::Quote { text: quote.into(), prefix: String::new(), suffix: String::new() };
        self.edit(&reader(), |editor| editor.annotate(id, &target, &body.into())).unwrap();
        id
    }

    fn change(&mut self, actor: &Actor, id: Id, change: Change) -> Result<(), Error> {
        self.edit(actor, |editor| editor.change(id, &change, None))
    }

    fn reply(&mut self, actor: &Actor, id: Id, body: impl Into<MessageBody>) -> Id {
        let message = Id::random();
        self.change(actor, id, Change::Reply { message, text: body.into() }).unwrap();
        message
    }

    fn rewrite(&mut self, source: &str) {
        let document = Arc::new(Document::from_markdown(source.into()));
        let edit = Arc::new(Edit::new(self.pins.document().clone(), document.clone()));
        self.pins.set_document(document);
        self.pins.place(&self.sidecar, Some(&edit));
    }

    fn note(&self, id: Id) -> &Annotation {
        self.sidecar.annotation(id).unwrap()
    }

    /// The source of a note's passage, or `None` for an orphan.
    fn passage(&self, id: Id) -> Option<&str> {
        let Place::Passage { source, .. } = self.pins.place_of(self.note(id)) else { return None };
        Some(self.pins.document().source_text(&source))
    }
}
