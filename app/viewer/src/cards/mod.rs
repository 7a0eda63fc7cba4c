//! The card of one note, wherever it stands.

pub mod body;
pub mod card;
pub mod composer;
pub mod delivery;
pub mod drafts;
pub mod mentions;
pub mod message;
pub mod note_menu;
pub mod suggestion;
