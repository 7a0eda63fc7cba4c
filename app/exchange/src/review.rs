//! All of a folder's changes, with their notes, as one document that can be exported like any other.

use std::path::Path;
use std::sync::Arc;

use mindle_document::{Document, line_starts};
use mindle_library::{Comparison, FileView};
use mindle_notes::Showing;
use mindle_review::{ChangedFile, Ends};
use mindle_session::{Access, Error, Session};

use crate::markdown::{code, longest_ticks, sections};

/// Unchanged lines above and below each change.
const CONTEXT: usize = 3;

/// Each file has its changed lines and then its notes. With no `showing`, it has no notes.
pub fn review_as_document(
    session: &Session,
    folder: &Path,
    ends: &Ends,
    showing: Option<Showing>,
) -> Result<FileView, Error> {
    let folder = session.library.real_path(folder)?;
    let mut changes = session.changes_in(&folder, Access::Person, ends, None)?;
    let mut noted = session.read_noted(&folder, |_| showing.is_some())?.into_iter().collect::<Result<Vec<_>, _>>()?;
    let name_of = |path: &Path| code(&path.strip_prefix(&folder).unwrap_or(path).to_string_lossy());
    let notes_of = |view: &FileView| -> Vec<String> {
        let notes = view.notes().filter(|note| showing.is_some_and(|showing| showing.admits(*note)));
        sections(view, notes).iter().map(|section| format!("#{section}")).collect()
    };
    let mut parts = vec![
        format!("# Changes in {}", code(&folder.file_name().unwrap_or_default().to_string_lossy())),
        code(changes.scope()),
    ];
    parts.extend(noted.extract_if(.., |view| view.path == folder).flat_map(|view| notes_of(&view)));
    for index in 0..changes.count() {
        let ChangedFile { path, old_path, status, comparison, remarks, .. } = changes.file(index);
        let from = old_path.map(|old| format!(" from {}", name_of(&old))).unwrap_or_default();
        parts.push(format!("## {}", name_of(&path)));
        parts.push(format!("It is {status}{from}. {}", remarks.join(" ")));
        parts.extend(comparison.iter().flat_map(|traced| listings_of(&traced.text)));
        parts.extend(noted.extract_if(.., |view| view.path == path).flat_map(|view| notes_of(&view)));
    }
    for left_out in changes.not_shown() {
        parts.push(format!("## {}\n\nIts changes are not shown. {}", name_of(&left_out.path), left_out.why));
    }
    for path in &changes.paging.without_versions {
        parts.push(format!("## {}\n\nIts changes are not shown.", name_of(path)));
    }
    for (view, notes) in noted.iter().map(|view| (view, notes_of(view))).filter(|(_, notes)| !notes.is_empty()) {
        parts.push(format!("## {}\n\n{}", name_of(&view.path), notes.join("\n\n")));
    }
    let document = Arc::new(Document::from_markdown(parts.join("\n\n")));
    let whole = session.library.load_for_notes(&folder)?.view();
    Ok(whole.with_only(Comparison::of_one(&document)))
}

/// One for each group of runs whose contexts meet.
fn listings_of(changes: &mindle_survey::ChangedText) -> Vec<String> {
    let sources = changes.sources();
    let starts = sources.map(line_starts);
    let signed = |sign: char, source: &str, starts: &[usize], lines: std::ops::Range<usize>| -> String {
        lines
            .map(|line| format!("{sign} {}\n", source[starts[line]..starts[line + 1]].trim_end_matches(['\r', '\n'])))
            .collect()
    };
    let mut listings = Vec::new();
    for runs in changes.lines().runs.chunk_by(|one, next| next.after.start - one.after.end <= 2 * CONTEXT) {
        let first = runs[0].after.start.saturating_sub(CONTEXT);
        let mut text = String::new();
        let mut next = first;
        for run in runs {
            text += &signed(' ', sources.after, &starts.after, next..run.after.start);
            text += &signed('-', sources.before, &starts.before, run.before.clone());
            text += &signed('+', sources.after, &starts.after, run.after.clone());
            next = run.after.end;
        }
        text += &signed(' ', sources.after, &starts.after, next..(next + CONTEXT).min(starts.after.len() - 1));
        let fence = "`".repeat((longest_ticks(&text) + 1).max(3));
        listings.push(format!("From line {}:\n\n{fence}diff\n{text}{fence}", first + 1));
    }
    listings
}
