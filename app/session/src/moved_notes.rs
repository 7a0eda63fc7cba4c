//! A note goes with its passage when that moves to another file, and comes back when the move is taken back.

use std::path::Path;
use std::sync::Arc;

use mindle_document::{Document, Edit, Layer, Passage};
use mindle_library::{DocumentHandle, FileView};
use mindle_notes::Place;
use mindle_review::SetView;
use mindle_sidecar::Id;
use mindle_survey::Departure;

use crate::error::Error;
use crate::session::Session;

impl Session {
    /// For what a survey has found that ends in the files as they are.
    pub fn follow_departures<'a>(&self, departures: impl Iterator<Item = &'a Departure>) {
        for departure in departures {
            if let Err(error) = self.follow_departure(departure) {
                self.tell(format!("A note has not followed its passage to {:?}. {error}", departure.moved.paths.after));
            }
        }
    }

    fn follow_departure(&self, Departure { note, moved, passage }: &Departure) -> Result<(), Error> {
        let [from, to] = [&moved.paths.before, &moved.paths.after].map(|path| self.library.load_for_notes(path));
        let (from, to) = (from?, to?);
        let text = to.refresh().document.clone();
        let [old, new] = [&moved.texts.before, &moved.texts.after].map(|part| Arc::new(text.with_source(part.clone())));
        let start = moved.source.before.start;
        let within = Edit::new(old, new)
            .follow(&Passage { layer: Layer::Source, range: passage.start - start..passage.end - start });
        let Some(Passage { range, .. }) = within.filter(|_| text.version() == moved.versions.after.after) else {
            return Ok(());
        };
        let source = Passage {
            layer: Layer::Source,
            range: moved.source.after.start + range.start..moved.source.after.start + range.end,
        };
        self.hand_note_over(*note, [&from, &to], &text, &Passage::reading(text.reading_range(&source)))
    }

    /// Follows what the last survey of a set has found, and takes back the notes whose move has been undone.
    pub(crate) fn follow_moves_in(&self, set: &SetView) {
        if set.is_being_surveyed || !set.listing.is_of_working_tree() {
            return;
        }
        self.follow_departures(set.rows.iter().filter_map(|row| row.told.as_ref()).flat_map(|told| &told.departures));
        for (view, note, home) in stranded_in(set) {
            let go_home = || -> Result<(), Error> {
                let [from, to] = [self.library.load_for_notes(&view.path)?, self.library.load_for_notes(home)?];
                let text = to.refresh().document.clone();
                let anchor = view.note(note).map(|note| &note.annotation.anchor);
                let found = anchor.and_then(|anchor| {
                    mindle_notes::locate(&text, anchor).filter(|found| text.is_quoted_by(found, &anchor.text))
                });
                found.map_or(Ok(()), |passage| self.hand_note_over(note, [&from, &to], &text, &passage))
            };
            go_home().unwrap_or_else(|error| {
                self.tell(format!("A note has not followed its passage back to {home:?}. {error}"))
            });
        }
    }

    fn hand_note_over(
        &self,
        note: Id,
        [from, to]: [&DocumentHandle; 2],
        text: &Document,
        passage: &Passage,
    ) -> Result<(), Error> {
        let (here, there) = (from.view(), to.view());
        // Notes on code are kept from git, and a sidecar of prose is meant for it.
        if (!here.is_blank && here.is_prose() != there.is_prose()) || passage.range.is_empty() {
            return Ok(());
        }
        if !there.is_prose() {
            self.library.set_reviewed(&there.path)?;
        }
        from.hand_note_over(note, to, text, passage)?;
        self.agents.move_note(note, &here.path, &there.path);
        self.save_sendings();

        Ok(())
    }
}

/// The orphans that have come from another file, each with its file's view and that other file.
fn stranded_in(set: &SetView) -> impl Iterator<Item = (&Arc<FileView>, Id, &Path)> {
    set.rows.iter().filter_map(|row| row.view()).flat_map(|view| {
        let orphans =
            view.notes().rev().take_while(|note| matches!(note.place, Place::Orphaned | Place::Removed { .. }));
        orphans.filter_map(move |note| Some((view, note.annotation.id, view.other_file_of(note.annotation.id)?)))
    })
}
