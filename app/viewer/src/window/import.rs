//! A file that has come back with comments: looking into it, and showing what was found before it is stored.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Align, Layout, ScrollArea, Ui, vec2};
use mindle_document::Alert;
use mindle_exchange::{find_comments, is_commented_pdf};
use mindle_library::{Action, FileView};
use mindle_notes::{Post, plain_words};
use mindle_session::Request;
use mindle_sidecar::Annotation;
use mindle_typeset::look::{Face, Theme};
use mindle_typeset::text::Look;

use super::file_dialog;
use crate::cards::quote;
use crate::intent::Intent;
use crate::shared::{Shared, folder_for_dialogs};
use crate::widgets::{Button, dialog, excerpt, label, row, wrapped};
use crate::worker::{Errand, Found, Kind, Lane, Report};

const ENTRY_HEIGHT: f32 = 96.0;

pub fn choose(view: Arc<FileView>, shared: &Shared) {
    let errand = Errand::new(Kind::Import, folder_for_dialogs(&view), move |path, worker| {
        let view = view.clone();
        worker.run(Lane::Exports, move || Some(report(look_into(view, path))));
    });
    file_dialog::ask(errand, &shared.worker);
}

/// A PDF may be a paper to read, so it is opened unless it has comments that fit the document.
pub fn take_dropped(view: &Arc<FileView>, path: PathBuf, shared: &Shared) {
    let view = view.clone();
    if has_extension(&path, "docx") || has_extension(&path, "doc") {
        shared.worker.run(Lane::Exports, move || Some(report(look_into(view, path))));
    } else if has_extension(&path, "pdf") && path != view.path {
        shared.worker.run(Lane::Exports, move || {
            let found = if is_commented_pdf(&path) { look_into(view, path.clone()).ok() } else { None };
            match found.filter(|found| !found.import.is_of_another_document) {
                Some(found) => Some(Report::Found(found.into())),
                None => Some(Report::Submit(Request::Open(path).into(), None)),
            }
        });
    } else {
        shared.open(path);
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn look_into(view: Arc<FileView>, path: PathBuf) -> Result<Found, String> {
    Ok(Found { import: find_comments(&view, &path)?, view, path })
}

fn report(found: Result<Found, String>) -> Report {
    found.map_or_else(Report::Failed, |found| Report::Found(found.into()))
}

/// Returns whether it stays open.
pub fn show(ui: &Ui, found: &Found, shared: &Shared, intents: &mut Vec<Intent>) -> bool {
    let theme = shared.theme;
    let room = ui.content_rect().size();
    let import = &found.import;
    let count = import.additions.count();
    let shown = dialog(ui, "import", 20).show(ui, |ui| {
        ui.set_width((room.x - 72.0).min(560.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        let name = found.path.file_name().unwrap_or_default().display();
        label(ui, &format!("Comments in {name}"), Face::STRONG.size(15.0), theme.text);
        wrapped(ui, &summary(found), Face::UI, theme.muted);
        if import.is_of_another_document {
            let doubt = format!("Almost none of them fit {}, so this is probably another document.", found.view.name());
            wrapped(ui, &doubt, Face::UI.weight(520.0), theme.danger);
        }
        if let Some(untracked) = import.untracked.as_ref().filter(|_| !import.is_of_another_document) {
            excerpt(ui, untracked, Look::plain(Face::UI, theme.text), 5);
        }
        if count > 0 {
            show_entries(ui, found, (room.y * 0.88 - 250.0).max(ENTRY_HEIGHT));
            let advice = "They will be held, so no agent sees them until you send them. Undo takes the import back.";
            wrapped(ui, advice, Face::SMALL, theme.muted);
        }
        let buttons = |ui: &mut Ui| {
            let verb =
                if import.is_of_another_document { "Import anyway".to_owned() } else { format!("Import {count}") };
            let imports = count > 0 && ui.add(Button::primary(&verb)).clicked();
            let cancels = ui.add(Button::quiet(if count > 0 { "Cancel" } else { "Close" })).clicked();
            let opens = has_extension(&found.path, "pdf") && ui.add(Button::quiet("Open it instead")).clicked();
            [imports, cancels, opens]
        };
        row(ui, 30.0, buttons, |_| ())
    });
    let [imports, cancels, opens] = shown.inner;
    if imports {
        shared.run(&found.view, Action::Import(import.additions.clone()));
        intents.push(Intent::ShowNotes);
    } else if opens {
        intents.push(Intent::Open(found.path.clone()));
    }
    !(imports || cancels || opens || shown.should_close())
}

fn summary(Found { import, .. }: &Found) -> String {
    let mut parts = match (import.additions.count(), import.known) {
        (0, 0) => return "It has no comments and no tracked changes.".to_owned(),
        (0, _) => return "Nothing is new. This document has all of them already.".to_owned(),
        (new, _) => vec![format!("{new} new")],
    };
    if !import.orphans.is_empty() {
        parts.push(format!("{} of them orphaned", import.orphans.len()));
    }
    if import.known > 0 {
        parts.push(format!("{} known already", import.known));
    }
    parts.join("  ·  ")
}

fn show_entries(ui: &mut Ui, found: &Found, max_height: f32) {
    let additions = &found.import.additions;
    let mut entries = Vec::new();
    for note in &additions.notes {
        entries.push((note, Post::of_note(note)));
        entries.extend(note.thread.iter().map(|reply| (note, Post::of_reply(reply))));
    }
    for (id, reply) in &additions.replies {
        entries.extend(found.view.note(*id).map(|note| (note.annotation, Post::of_reply(reply))));
    }
    let height = max_height.min(entries.len() as f32 * ENTRY_HEIGHT);
    let across = ui.max_rect().x_range();
    let line = Theme::of(ui).line();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
        let list = area.show_rows(ui, ENTRY_HEIGHT, entries.len(), |ui, rows| {
            for (note, post) in &entries[rows] {
                let size = vec2(ui.available_width() - 12.0, ENTRY_HEIGHT);
                ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                    ui.set_min_size(size);
                    ui.painter().hline(across, ui.max_rect().top(), line);
                    ui.add_space(6.0);
                    show_entry(ui, note, post, found.import.orphans.contains(&note.id));
                });
            }
        });
        for y in [list.inner_rect.top(), list.inner_rect.bottom()] {
            ui.painter().hline(across, y, line);
        }
    });
}

fn show_entry(ui: &mut Ui, note: &Annotation, post: &Post<'_>, is_orphan: bool) {
    let theme = Theme::of(ui);
    ui.spacing_mut().item_spacing = vec2(6.0, 3.0);
    let (kind, ink) = match (post.message, post.suggestion) {
        (Some(_), _) => ("reply", theme.muted),
        _ if is_orphan => ("orphaned", theme.alert(Alert::Warning)),
        (None, Some(_)) => ("suggestion", theme.muted),
        (None, None) if note.anchor.is_whole_document() => ("on the whole document", theme.muted),
        (None, None) => ("", theme.muted),
    };
    let byline = |ui: &mut Ui| {
        label(ui, &post.author.alias, Face::STRONG.size(12.5), theme.text);
        label(ui, kind, Face::SMALL, ink);
    };
    row(ui, 22.0, |_| (), byline);
    if !note.anchor.is_whole_document() {
        quote(ui, &note.anchor.text, theme.hairline, 1);
    }
    let change = post.suggestion.map(|suggestion| {
        if suggestion.text.is_empty() { "→ (removed)".into() } else { format!("→ {}", suggestion.text) }
    });
    let words = format!("{} {}", change.unwrap_or_default(), plain_words(post.text));
    let words = words.split_whitespace().take(200).collect::<Vec<_>>().join(" ");
    excerpt(ui, &words, Look::plain(Face::UI, theme.text), 2);
}
