//! What has become of a suggestion that nobody has accepted or declined.

use mindle_document::Document;
use mindle_sidecar::Suggestion;

use crate::place::Place;

/// A shorter text may be anywhere by chance.
const TELLING_BYTES: usize = 12;

/// Whether the document already reads as it suggests, as when an agent has made the edit itself.
pub fn is_applied(document: &Document, place: &Place, suggestion: &Suggestion) -> bool {
    let new = suggestion.text.trim();
    let old = suggestion.replaces.trim();
    if suggestion.outcome.is_some() || new == old {
        return false;
    }
    let whole = document.source();
    let source = match place {
        Place::Passage { source, .. } => source.start.0..source.end.0,
        Place::Orphaned => return new.is_empty() || (new.len() >= TELLING_BYTES && whole.matches(new).count() == 1),
        Place::WholeDocument | Place::Removed { .. } => return false,
    };
    let overlaps = |text: &str| {
        let reach = text.len().saturating_sub(1);
        let near =
            whole.ceil_char_boundary(source.start.saturating_sub(reach))..whole.floor_char_boundary(source.end + reach);
        !text.is_empty() && whole[near].contains(text)
    };
    // A suggestion that only shortens its passage is in the old text too.
    overlaps(new) && !(old.contains(new) && overlaps(old))
}
