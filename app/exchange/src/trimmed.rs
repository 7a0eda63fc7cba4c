//! A document without what was not written for its readers, and the places of notes in that.

use std::ops::Range;
use std::sync::Arc;

use mindle_document::{Document, Passage, SourceByte};
use mindle_library::{Comparison, FileView};
use mindle_notes::Place;

/// What an export has besides the body.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub front_matter: bool,
    /// With the scripts and unused links that the page also folds away.
    pub comments: bool,
}

pub struct Trimmed {
    pub view: FileView,
    /// In the whole source, each with the bytes that all up to its end have taken.
    cuts: Vec<(Range<SourceByte>, usize)>,
    left_out: Vec<&'static str>,
}

impl Trimmed {
    pub fn of(view: &FileView, extras: Extras) -> Self {
        let document = &view.document;
        let front_matter = document.front_matter().filter(|_| !extras.front_matter);
        let hidden: Vec<_> = document.hidden_parts().filter(|_| !extras.comments).collect();
        let names = [(front_matter.is_some(), "the front matter"), (!hidden.is_empty(), "the <!-- comments -->")];
        let left_out: Vec<_> = names.into_iter().filter_map(|(is_cut, name)| is_cut.then_some(name)).collect();
        if left_out.is_empty() {
            return Self { view: view.clone(), cuts: Vec::new(), left_out };
        }
        let (mut source, mut cuts, mut copied) = (String::new(), Vec::new(), SourceByte(0));
        for cut in front_matter.into_iter().chain(hidden) {
            source += document.source_text(&(copied..cut.start));
            // What follows at the start of a line would otherwise be taken for code.
            let rest = &document.source()[cut.end.0..];
            let is_first =
                source.trim_end_matches(' ').is_empty() || source.trim_end_matches(' ').ends_with(['\r', '\n']);
            let spaces = if is_first && cut.start.0 > 0 { rest.len() - rest.trim_start_matches(' ').len() } else { 0 };
            copied = SourceByte(cut.end.0 + spaces);
            cuts.push((cut.start..copied, copied.0 - source.len()));
        }
        source += &document.source()[copied.0..];
        let trimmed = Arc::new(Document::from_markdown(source));
        let mut own = view.with_only(Comparison::of_one(&trimmed));
        own.sidecar = view.sidecar.clone();
        Self { view: own, cuts, left_out }
    }

    /// `None` for a note that is on nothing but what is left out.
    pub fn place(&self, place: &Place) -> Option<Place> {
        match place {
            _ if self.cuts.is_empty() => Some(place.clone()),
            Place::Passage { source, is_edited, .. } => {
                let source = self.carried(source.start)..self.carried(source.end);
                let document = &self.view.document;
                let reading = document.trimmed(document.reading_range(&Passage::source(source.clone())));
                (!document.source_text(&source).trim().is_empty()).then_some(Place::Passage {
                    reading,
                    source,
                    is_edited: *is_edited,
                })
            }
            Place::Removed { .. } => Some(Place::Removed { at: None }),
            Place::WholeDocument | Place::Orphaned => Some(place.clone()),
        }
    }

    /// Whether a passage takes in something that is left out, which its quote or a suggestion for it would give away.
    pub fn cuts_into(&self, place: &Place) -> bool {
        matches!(place, Place::Passage { source, .. } if self.carried(source.end).0 - self.carried(source.start).0 < source.end.0 - source.start.0)
    }

    fn carried(&self, byte: SourceByte) -> SourceByte {
        match self.cuts[..self.cuts.partition_point(|(cut, _)| cut.start < byte)].last() {
            Some((cut, taken)) => SourceByte(byte.max(cut.end).0 - taken),
            None => byte,
        }
    }

    pub fn summary(&self) -> Option<String> {
        (!self.left_out.is_empty()).then(|| format!("It leaves out {}.", self.left_out.join(" and ")))
    }
}
