//! What documents leave behind: in the app once they have been read, and in the data folder once they have changed.
//!
//! The agent reads 5,000 hard links to one text, a tenth of them with notes. Each save is stored before the next, and
//! every fiftieth is approved. The folder's size is the sum of its files' lengths.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mindle_agents::{Decision, Requester};
use mindle_library::{Action, DocumentEdit, FileView, Typed};
use mindle_session::{Access, Recipient, Request, Session};
use mindle_sidecar::{Id, path_beside};
use serde_json::json;

use crate::client::Client;
use crate::corpus::generated;
use crate::lab::{Lab, MB, open, reader, sidecar};
use crate::process::Process;
use crate::report::{Goal, Samples, row};

const FILES: usize = 5000;
const SAVES: usize = 1000;
const VERDICTS: usize = 20;

pub fn reading(lab: &Lab) -> Result<()> {
    let project = lab.new_folder()?;
    let text = generated(200 << 10);
    let original = lab.document(&text, 0)?;
    let notes = sidecar(&text, 3)?.to_bytes();
    let paths: Vec<_> = (0..FILES).map(|number| project.join(format!("{number}.md"))).collect();
    for (number, path) in paths.iter().enumerate() {
        fs::hard_link(&original, path)?;
        if number % 10 == 0 {
            fs::write(path_beside(path), &notes)?;
        }
    }
    let home = lab.new_folder()?;
    let app = Process::start(lab.program("mindle", &home).arg("serve").arg(&project))?;
    let state = || -> Result<_> {
        app.settle()?;
        Ok([Samples::new([app.memory()?], "MB"), Samples::new([app.descriptors()?], "open")])
    };
    std::thread::sleep(Duration::from_secs(1));
    let before = state()?;

    let (mut agent, helper) = Client::through(&mut lab.program("mindle-mcp", &home))?;
    let mut found = 0;
    for path in &paths {
        found += agent.call("get_annotations", json!({"path": path}))?["annotations"].as_array().map_or(0, Vec::len);
    }
    ensure!(found == FILES / 10 * 3, "The agent missed notes.");
    drop(helper);

    let after = state()?;
    row(
        "memory after an agent has read 5,000 files of 200 KB and left; before",
        &after[0],
        Some(&before[0]),
        Goal::More(20.0),
    );
    row("descriptors, the same", &after[1], Some(&before[1]), Goal::More(0.0));
    Ok(())
}

/// Adds words to the end of one block.
type Save = fn(&Session, &FileView, usize, &str) -> Result<()>;

pub fn versions(lab: &Lab) -> Result<()> {
    let outside = size_after(lab, save_from_outside)?;
    row(
        "the data folder after 1,000 one-paragraph saves of 200 KB, with 20 verdicts",
        &outside,
        None,
        Goal::Under(10.0),
    );
    let inside = size_after(lab, save_in_the_window)?;
    row("the same, if they are edits in the window, which are no burst", &inside, None, Goal::Under(10.0));
    Ok(())
}

fn save_from_outside(_: &Session, view: &FileView, block: usize, words: &str) -> Result<()> {
    let mut source = view.document.source().to_owned();
    let paragraph = view.document.source_of_blocks(&view.document.blocks()[block].text);
    source.insert_str(paragraph.end.0, words);
    Ok(fs::write(&view.path, source)?)
}

fn save_in_the_window(session: &Session, view: &FileView, block: usize, words: &str) -> Result<()> {
    let paragraph = view.document.source_of_blocks(&view.document.blocks()[block].text);
    let original = view.document.source_text(&paragraph).to_owned();
    let text = format!("{original}{words}");
    let edit =
        DocumentEdit::Replace(Typed { text, original, start: Some(paragraph.start), base: None, settlement: None });
    let action = Action::EditDocument { shown: view.document.version(), edit };
    session.handle(reader(), Request::Act(Recipient::Tab(view.id), action))?;
    Ok(())
}

fn size_after(lab: &Lab, save: Save) -> Result<Samples> {
    let data = lab.new_folder()?;
    let session = Session::new(data.clone());
    let mut view = open(&session, &lab.document(&generated(200 << 10), 20)?)?.context("The file was not opened.")?;
    for number in 1..=SAVES {
        let blocks = view.document.blocks().iter().enumerate();
        let paragraphs: Vec<_> =
            blocks.filter(|(_, block)| block.kind == mindle_document::BlockKind::Paragraph).collect();
        save(&session, &view, paragraphs[number * 37 % paragraphs.len()].0, &format!(" Save {number}."))?;
        view = session.read(&view.path, Access::Person)?;
        session.flush();
        if number % (SAVES / VERDICTS) == 0 {
            approve(&session, &view)?;
        }
    }
    let history = session.library.load(&view.path)?.history()?;
    ensure!(history.verdicts.len() == VERDICTS, "Verdicts were lost.");
    session.flush();
    Ok(Samples::new([bytes_under(&data)? as f64 / MB as f64], "MB"))
}

fn approve(session: &Session, view: &FileView) -> Result<()> {
    let id = Id::random();
    let requester = Requester::Agent(mindle_notes::Agent::default());
    session.handle(
        reader(),
        Request::AskForReview {
            id,
            path: view.path.clone(),
            ends: Default::default(),
            requester,
            message: String::new(),
        },
    )?;
    let decision = Decision::Approved;
    let message = String::new();
    let verdict = Request::GiveVerdict {
        document: view.id,
        reviews: vec![id],
        shown: mindle_review::Shown::Text { text: view.text(), has_changes_not_viewed: false },
        decision,
        message,
    };
    session.handle(reader(), verdict)?;
    Ok(())
}

fn bytes_under(folder: &Path) -> Result<u64> {
    let mut total = 0;
    for entry in folder.read_dir()? {
        let entry = entry?;
        total += if entry.path().is_dir() { bytes_under(&entry.path())? } else { entry.metadata()?.len() };
    }
    Ok(total)
}
