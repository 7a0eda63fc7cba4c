//! The parts of a document that are not meant for its readers.

use std::ops::Range;

use crate::block::{ContainerKind, ObjectKind};
use crate::document::{Document, Passage};
use crate::form::Form;
use crate::markdown::front_matter_end;
use crate::source_map::SourceByte;

impl Document {
    /// Empty if it has none.
    pub fn front_matter_blocks(&self) -> Range<usize> {
        let first = self.containers.first().filter(|first| matches!(first.kind, ContainerKind::Fold { .. }));
        first.filter(|_| self.front_matter().is_some()).map_or(0..0, |fold| fold.blocks.clone())
    }

    /// With its fences.
    pub fn front_matter(&self) -> Option<Range<SourceByte>> {
        let end = (self.form == Form::Markdown).then(|| front_matter_end(&self.source))??;
        Some(SourceByte(0)..SourceByte(end))
    }

    /// The source of each comment, script and unused link, which the page folds away.
    pub fn hidden_parts(&self) -> impl Iterator<Item = Range<SourceByte>> {
        let hidden = self.objects.iter().filter(|object| matches!(object.kind, ObjectKind::Hidden(_)));
        hidden.map(|object| self.source_range(&Passage::reading(object.text.clone())))
    }
}
