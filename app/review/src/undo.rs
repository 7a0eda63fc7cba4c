//! The person's steps in one review, in one order across its files.

use std::path::PathBuf;

use mindle_library::{DocumentHandle, Error as LibraryError, FileSwap, Step};

use crate::error::Error;
use crate::record::RevertedFile;
use crate::viewed::MarkWithTexts;

const MAX_STEPS: usize = 200;

/// What would take back a part of a step. Each holds all that it needs, so no other review's step can be taken for it.
#[derive(Clone)]
pub enum Inverse {
    Document(DocumentHandle, Box<Step>),
    Mark(PathBuf, Option<MarkWithTexts>),
    /// All of them or none.
    WholeFiles(Vec<(FileSwap, RevertedFile)>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

struct UndoStep {
    parts: Vec<Inverse>,
    /// The person has been told that it cannot be taken back.
    has_failed: bool,
}

#[derive(Default)]
pub struct UndoOrder {
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
}

impl UndoOrder {
    pub fn record(&mut self, parts: Vec<Inverse>) {
        if parts.is_empty() {
            return;
        }
        self.redo.clear();
        self.undo.push(UndoStep { parts, has_failed: false });
        self.undo.drain(..self.undo.len().saturating_sub(MAX_STEPS));
    }

    /// Takes back the next step, and returns the parts that would do it again.
    ///
    /// A step that fails is kept. One that fails again because the file has moved on is passed over, so that those
    /// before it stay within reach.
    pub fn take_back(
        &mut self,
        direction: Direction,
        apply: impl Fn(&Inverse) -> Result<Inverse, Error>,
    ) -> Result<Vec<Inverse>, Error> {
        let (from, to, name) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo, "undo"),
            Direction::Redo => (&mut self.redo, &mut self.undo, "redo"),
        };
        loop {
            let step = from.last_mut().ok_or(LibraryError::NothingTo(name))?;
            match apply_all(&step.parts, &apply) {
                Ok(parts) => {
                    from.pop();
                    to.push(UndoStep { parts: parts.clone(), has_failed: false });
                    return Ok(parts);
                }
                Err(error) if step.has_failed && is_overtaken(&error) => drop(from.pop()),
                Err(error) => {
                    step.has_failed = is_overtaken(&error);
                    return Err(error);
                }
            }
        }
    }

    pub fn drop_steps(&mut self, is_gone: impl Fn(&Inverse) -> bool) {
        for steps in [&mut self.undo, &mut self.redo] {
            steps.retain(|step| !step.parts.iter().any(&is_gone));
        }
    }
}

/// A viewed mark is taken off though the file's own tab has moved on.
fn apply_all(parts: &[Inverse], apply: impl Fn(&Inverse) -> Result<Inverse, Error>) -> Result<Vec<Inverse>, Error> {
    let mut opposites = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match apply(part) {
            Err(error) if is_overtaken(&error) && index + 1 < parts.len() => {}
            result => opposites.push(result?),
        }
    }
    Ok(opposites)
}

fn is_overtaken(error: &Error) -> bool {
    use LibraryError::{DamagedVersion, Moved, NotShown, Overtaken, UnknownVersion};
    matches!(error, Error::Library(Overtaken | Moved | NotShown { .. } | UnknownVersion(_) | DamagedVersion(_)))
}
