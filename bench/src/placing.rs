//! Reading a changed file and placing its notes, against the Markdown parser's bare pass.
//!
//! A reload counts from asking the session for the changed file until its notes are placed and its changes are worked
//! out. Placing from the sidecar includes reading and parsing both files.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mindle_document::{Document, Passage};
use mindle_library::FileView;
use mindle_notes::Place;
use mindle_session::{Access, Session};
use pulldown_cmark::{Options, Parser};

use crate::corpus::{generated, passages, reworded};
use crate::lab::{Lab, open};
use crate::report::{Goal, Samples, row, timed};

const ROUNDS: usize = 15;
const REWRITES: usize = 7;
const NOTES: usize = 1000;

fn bare_pass(text: &str) -> Duration {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    timed(|| Parser::new_ext(text, options).count()).0
}

fn unchanged(view: &FileView) -> usize {
    view.notes().filter(|note| matches!(note.place, Place::Passage { is_edited: false, .. })).count()
}

/// The source with a word put into the passages of the `edited` notes, and the paragraphs of the `gone` ones deleted.
fn changed(document: &Document, edited: impl Fn(usize) -> bool, gone: impl Fn(usize) -> bool) -> String {
    let mut source = document.source().to_owned();
    for (note, passage) in passages(document, NOTES).into_iter().enumerate().rev() {
        if gone(note) {
            let blocks = document.source_of_blocks(&passage);
            source.replace_range(blocks.start.0..blocks.end.0, "");
        } else if edited(note) {
            let second_word = document.pieces(passage, ' ').nth(1).unwrap_or_default();
            source.insert_str(document.source_range(&Passage::reading(second_word)).end.0, " rather");
        }
    }
    source
}

/// The time to read a text in which every paragraph is reworded, with a note to each 2 KB.
fn rewrite(lab: &Lab, bytes: usize) -> Result<Samples> {
    let text = generated(bytes);
    let reworded = reworded(&text);
    let mut times = Vec::new();
    for _ in 0..REWRITES {
        let path = lab.document(&text, bytes / 2000)?;
        let session = Session::new(lab.new_folder()?);
        session.library.prepare_for_window();
        open(&session, &path)?;
        fs::write(&path, &reworded)?;
        let (time, view) = timed(|| session.read(&path, Access::Person));
        let view = view?;
        let placed = view.notes().filter(|note| matches!(note.place, Place::Passage { .. })).count();
        ensure!(placed * 10 > view.notes().count() * 9, "A rewrite lost its notes.");
        times.push(time);
    }
    Ok(Samples::times(times))
}

pub fn run(lab: &Lab) -> Result<()> {
    let small = rewrite(lab, 200_000)?;
    let large = rewrite(lab, 2_000_000)?;
    row("reload and place 100 notes, 200 KB with every paragraph reworded", &small, None, Goal::Under(100.0));
    row("ten times the text and the notes; that", &large, Some(&small), Goal::Times(15.0));
    for (kind, text) in &lab.texts {
        let path = lab.document(text, NOTES)?;
        let document = Document::from_markdown(text.clone());
        let session = Session::new(lab.new_folder()?);
        let mut times = [const { Vec::new() }; 4];
        // With a window, a reload also works out the changes to show.
        session.library.prepare_for_window();
        open(&session, &path)?;
        for round in 1..=ROUNDS {
            let source = changed(&document, |note| note % 60 == 30 && note / 60 < round, |_| false);
            for (index, source) in
                [source.clone(), source.replacen("\n\n", "\n\nA new paragraph.\n\n", 1)].iter().enumerate()
            {
                fs::write(&path, source)?;
                let (time, view) = timed(|| session.read(&path, Access::Person));
                ensure!(unchanged(&*view?) == NOTES - round, "A reload misplaced notes.");
                times[index].push(time);
            }
            fs::write(&path, source)?;
            session.read(&path, Access::Person)?;
            times[3].push(bare_pass(text));
        }
        fs::write(&path, changed(&document, |note| note % 20 == 0, |note| note % 20 == 10))?;
        for _ in 0..ROUNDS {
            let session = Session::new(lab.new_folder()?);
            let (time, view) = timed(|| open(&session, &path));
            ensure!(
                unchanged(&*view?.context("The file was not opened.")?).abs_diff(NOTES * 9 / 10) < NOTES / 50,
                "Notes were misplaced."
            );
            times[2].push(time);
        }
        let [under_a_note, reload, cold, bare] = times.map(Samples::times);
        row(
            &format!("reload and place 1,000 notes, 2 MB, {kind}; the parser alone"),
            &reload,
            Some(&bare),
            Goal::Times(4.0),
        );
        row("the same, if the edit is in a note's passage", &under_a_note, Some(&bare), Goal::Times(4.0));
        row(
            "open and place them from the sidecar alone, a tenth edited or gone",
            &cold,
            Some(&bare),
            Goal::Times(20.0),
        );
    }
    Ok(())
}
