//! A folder to work in, the programs under test, and documents with notes on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use mindle_document::{Document, Passage};
use mindle_library::FileView;
use mindle_notes::Actor;
use mindle_session::{Request, Session};
use mindle_sidecar::{Annotation, Id, Sidecar, path_beside};
use serde_json::json;
use tempfile::TempDir;

use crate::corpus::{self, Dice};

pub const MB: usize = 1 << 20;
pub const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub struct Lab {
    folder: TempDir,
    programs: PathBuf,
    /// Two megabytes of each kind, with its name.
    pub texts: [(&'static str, String); 2],
}

impl Lab {
    pub fn new() -> Result<Self> {
        let texts =
            [("generated", corpus::generated(2 * MB)), ("real", corpus::of_dependencies(PROJECT.as_ref(), 2 * MB)?)];
        // /tmp may be in memory, where a durable write costs nothing.
        Ok(Self {
            folder: tempfile::tempdir_in("/var/tmp")?,
            programs: std::env::current_exe()?.with_file_name(""),
            texts,
        })
    }

    pub fn new_folder(&self) -> Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.folder)?.keep())
    }

    /// One of the project's programs, with `home` for all that it stores.
    pub fn program(&self, name: &str, home: &Path) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.env("MINDLE_HOME", home).env("MINDLE_USER", "reader");
        command
    }

    pub fn document(&self, text: &str, notes: usize) -> Result<PathBuf> {
        let path = self.new_folder()?.join("plan.md");
        fs::write(&path, text)?;
        if notes > 0 {
            fs::write(path_beside(&path), sidecar(text, notes)?.to_bytes())?;
        }
        Ok(path)
    }
}

pub fn reader() -> Actor {
    Actor::Window("reader".into())
}

/// Opens a file or a folder, as the person does.
pub fn open(session: &Session, path: &Path) -> Result<Option<Arc<FileView>>> {
    Ok(session.handle(reader(), Request::Open(path.to_owned()))?.view)
}

/// Every third note has an agent's reply.
pub fn sidecar(text: &str, notes: usize) -> Result<Sidecar> {
    let document = Document::from_markdown(text.to_owned());
    let dice = &mut Dice(11);
    let at = "2026-03-01T09:30:00Z";
    let annotations = corpus::passages(&document, notes).into_iter().enumerate().map(|(index, range)| {
        let reply = json!({"id": Id::random(), "author": "agent", "agentTag": "claude-code", "text": dice.words(10, 40), "createdAt": at});
        let note = json!({"id": Id::random(), "text": "", "prefix": "", "suffix": "", "note": dice.words(5, 20), "createdAt": at,
            "author": "reader", "thread": Vec::from_iter((index % 3 == 0).then_some(reply))});
        Ok(Annotation { anchor: mindle_notes::anchor_of(&document, &Passage::reading(range)), ..serde_json::from_value(note)? })
    });
    Ok(Sidecar { annotations: annotations.collect::<Result<_>>()?, ..Sidecar::default() })
}

/// As the Swift app writes it: each quote is one word, with 48 characters on each side and nothing else.
pub fn write_swift_sidecar(path: &Path, text: &str, notes: usize) -> Result<()> {
    let mut annotations = Vec::new();
    for index in 1..=notes {
        let middle = index * (text.len() - 200) / (notes + 1) + 100;
        let start = middle + text[middle..].find(' ').unwrap_or(0) + 1;
        let end = start + text[start..].find([' ', '.']).unwrap_or(0);
        annotations.push(json!({"id": Id::random(), "text": text[start..end], "prefix": text[start - 48..start],
            "suffix": text[end..end + 48], "note": "Why?", "createdAt": "2026-03-01T09:30:00Z"}));
    }
    Ok(fs::write(path_beside(path), json!({"annotations": annotations}).to_string())?)
}

#[cfg(test)]
mod tests {
    use mindle_notes::Place;
    use mindle_session::Access;

    use super::*;

    #[test]
    fn every_generated_note_has_a_passage_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let text = corpus::generated(40_000);
        let path = folder.path().join("plan.md");
        fs::write(&path, &text).unwrap();
        fs::write(path_beside(&path), sidecar(&text, 30).unwrap().to_bytes()).unwrap();

        let view = Session::new(folder.path().join("data")).read(&path, Access::Person).unwrap();

        assert!(view.notes().all(|note| matches!(note.place, Place::Passage { is_edited: false, .. })));
        assert_eq!(
            Vec::from_iter(view.notes().filter_map(|note| note.reading())),
            corpus::passages(&view.document, 30)
        );
    }
}
