//! The card of one note, wherever it stands.

mod body;
mod byline;
mod card;
mod choices;
mod composer;
mod delivery;
mod drafts;
mod mentions;
mod note_menu;
mod passage;
mod pictures;
mod reactions;
pub mod spelling;
mod suggestion;

use mindle_library::FileView;
use mindle_notes::Change;
use mindle_sidecar::{Annotation, Id};

pub use self::body::Bodies;
pub use self::byline::age;
pub use self::card::{Card, CardState};
pub use self::choices::choose;
pub use self::delivery::ask_or_stop;
pub use self::drafts::Drafts;
pub use self::passage::quote;
pub use self::pictures::is_picture;
pub use self::suggestion::{SOURCE_FACE, acceptance, acceptances, next_suggestion, proposal};
use crate::shared::Shared;

/// The file that a card belongs to.
#[derive(Clone, Copy)]
pub struct FileContext<'a> {
    pub view: &'a FileView,
    pub shared: &'a Shared,
}

impl FileContext<'_> {
    fn change(self, note: Id, change: Change) {
        self.shared.change(self.view, note, change);
    }
}

/// What the cards of one file keep from frame to frame.
#[derive(Default)]
pub struct CardMemory {
    pub drafts: Drafts,
    pub bodies: Bodies,
    pub keyboard: Keyboard,
}

#[derive(Default)]
pub struct Keyboard {
    /// The card whose field is to take it.
    pub wanted_by: Option<Id>,
    /// The card whose field has it.
    pub held_by: Option<Id>,
}

/// What a card asks of whatever holds it.
pub enum CardIntent {
    Focus,
    /// Focus it, and show its passage.
    GoTo,
    /// Go to the next of the changes that answer it.
    ShowChange,
    MarkRead,
    Hide,
    FollowLink(String),
}

/// What stands for a note where there is no room for its card.
pub fn first_words(note: &Annotation) -> String {
    let own = note.note.lines().skip_while(|line| line.starts_with("> "));
    let words = own.flat_map(str::split_whitespace).take(12).collect::<Vec<_>>().join(" ");
    if words.is_empty() {
        if note.note.trim().is_empty() { "a suggestion" } else { "a quotation" }.to_owned()
    } else {
        format!("“{}”", &words[..words.floor_char_boundary(90)])
    }
}
