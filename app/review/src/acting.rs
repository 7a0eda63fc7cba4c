//! Who does something to a review.

use mindle_notes::{Actor, EditContext};

#[derive(Clone, Copy)]
pub struct Acting<'a> {
    pub actor: &'a Actor,
    pub context: &'a EditContext,
}
