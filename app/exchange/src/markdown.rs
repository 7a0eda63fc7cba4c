//! Notes as Markdown that can be pasted into any chat.

use std::path::Path;
use std::sync::Arc;

use mindle_library::{ChangeRecord, FileView, Verdict};
use mindle_notes::{Note, Place, Post, Showing, posts};

pub fn markdown<'a>(view: &FileView, notes: impl Iterator<Item = Note<'a>>) -> String {
    let sections = sections(view, notes);
    let body = if sections.is_empty() { "There are none.".to_owned() } else { sections.join("\n\n") };
    format!("# Notes on {}\n\n{body}\n", code(&view.address()))
}

/// Each file's notes under its name. `views` may have the folder's own.
pub fn markdown_of_folder(folder: &Path, views: &[Arc<FileView>], showing: Showing) -> String {
    let of_file = |view: &Arc<FileView>| {
        let notes = view.notes().filter(|note| showing.admits(*note));
        notes.clone().next().map(|_| markdown(view, notes))
    };
    let files: Vec<_> = views.iter().filter_map(of_file).collect();
    if files.is_empty() {
        format!("# Notes on {}\n\nThere are none.\n", code(&folder.to_string_lossy()))
    } else {
        files.join("\n")
    }
}

/// One for each note.
pub fn sections<'a>(view: &FileView, notes: impl Iterator<Item = Note<'a>>) -> Vec<String> {
    notes.map(|note| section(view, note)).collect()
}

/// What the person reverted and wrote before a verdict, with a section for each of the two that there is.
pub fn user_edits(verdict: &Verdict) -> Vec<String> {
    let mut sections = Vec::new();
    for (title, records) in
        [("Changes that were reverted", &verdict.reverted), ("The reviewer's own edits", &verdict.edited)]
    {
        let side = |text: &str| if text.trim().is_empty() { "nothing".to_owned() } else { code(text) };
        let line = |change: &ChangeRecord| {
            format!("- Line {}: {} → {}", change.lines[0], side(&change.before), side(&change.after))
        };
        if !records.is_empty() {
            sections.push(format!("## {title}\n\n{}", records.iter().map(line).collect::<Vec<_>>().join("\n")));
        }
    }
    sections
}

fn section(view: &FileView, Note { annotation, place }: Note<'_>) -> String {
    let document = &view.document;
    let (title, passage) = match place {
        Place::WholeDocument if view.path.is_dir() => ("All the changes".to_owned(), None),
        Place::WholeDocument => ("The whole document".to_owned(), None),
        Place::Removed { .. } => {
            let line = annotation.anchor.removed.as_ref().map_or(0, |removed| removed.lines[0]);
            (format!("Text that was removed from line {line}"), Some(annotation.anchor.text.as_str()))
        }
        Place::Orphaned => ("A passage that is gone".to_owned(), Some(annotation.anchor.text.as_str())),
        Place::Passage { reading, source, .. } => {
            let [first, last] = document.lines_of(source);
            let lines = if first == last { format!("Line {first}") } else { format!("Lines {first}–{last}") };
            let title = document.page_at(reading.start).map_or(lines, |page| format!("Page {}", page + 1));
            (title, Some(document.source_text(source)))
        }
    };
    let status = (!annotation.is_open()).then(|| annotation.status().as_str());
    let highlight = annotation.is_plain_highlight().then_some("highlight");
    let facts = annotation
        .labels
        .iter()
        .map(String::as_str)
        .chain(status)
        .chain(highlight)
        .chain(annotation.has_held_import().then_some("imported, not sent"))
        .map(|fact| format!(" {}", code(fact)));
    let mut parts = vec![format!("## {title}{}", facts.collect::<String>())];
    parts.extend(passage.map(fenced));
    parts.extend(posts(annotation).flat_map(said));
    parts.join("\n\n")
}

/// Quoted, so that a heading or an open fence in it ends with it.
fn said(post: Post<'_>) -> Vec<String> {
    let name = code(post.name());
    let lines = post.text.trim().lines().flat_map(|line| line.split('\r'));
    let lines: Vec<_> = lines.map(|line| format!("> {line}")).collect();
    let mut parts = Vec::new();
    if !lines.is_empty() {
        parts.push(format!("{name} wrote:\n\n{}", lines.join("\n")));
    }
    if let Some(suggestion) = post.suggestion {
        let outcome = suggestion.outcome.as_ref().map(|outcome| format!(" ({})", code(outcome))).unwrap_or_default();
        parts.push(format!("{name} suggested in its place{outcome}:\n\n{}", fenced(&suggestion.text)));
    }
    parts
}

fn fenced(text: &str) -> String {
    let fence = "`".repeat((longest_ticks(text) + 1).max(3));
    format!("{fence}\n{}\n{fence}", text.replace("\r\n", "\n"))
}

/// Any text as one span of code.
pub fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_ticks(text) + 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", text.replace(['\r', '\n'], " "))
}

pub(crate) fn longest_ticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
