//! What the bar says of the current change. Each is a fact about the text, and claims nothing about whether it is right.

use std::collections::BTreeSet;

use egui::Ui;
use lucide_icons::Icon;
use mindle_document::{Alert, Side, Task};
use mindle_library::Stop;
use mindle_survey::{Kind, Move, Reason, Standing};
use mindle_typeset::look::{Face, Theme};

use super::change_bar::BarIntent;
use super::count_of_files;
use crate::actions::UiAction;
use crate::cards::first_words;
use crate::panes::file::FilePane;
use crate::panes::file::stops::hunk_of;
use crate::panes::page::Page;
use crate::widgets::{Button, label};

const FACE: Face = Face::UI.size(12.5);
const MOST_NOTES: usize = 3;

pub fn reason(ui: &mut Ui, page: &Page, file: &FilePane, index: usize) -> Option<BarIntent> {
    let theme = Theme::of(ui);
    let text = file.shown_text()?;
    let stop = &text.stops.all[index];
    let mut chosen = None;
    ui.add_space(8.0);
    let tells_unasked = page.files.tells_unasked(file);
    if stop.standing == Standing::Unasked && (tells_unasked || page.files.is_alone()) {
        let what = if stop.ties.is_empty() { "this change" } else { "part of this change" };
        let ink = if tells_unasked { theme.alert(Alert::Warning) } else { theme.muted };
        label(ui, &format!("No note asked for {what}."), FACE, ink);
        ui.add_space(12.0);
    }
    let is_spacing = hunk_of(&text.body, index).is_some_and(|hunk| hunk.is_spacing);
    if let Some(fact) =
        is_spacing.then(|| "Only spacing or line breaks differ here.".to_owned()).or_else(|| fact_of(stop))
    {
        label(ui, &fact, FACE, theme.muted);
        ui.add_space(12.0);
    }
    if let Some(group) = stop.change().and_then(|change| change.repeat.as_ref()).map(|repeat| &repeat.group) {
        let files =
            if group.edits.len() > 1 { format!(" of {}", count_of_files(group.edits.len())) } else { String::new() };
        let sign = if page.open_group == Some(group.key) { Icon::ChevronDown } else { Icon::ChevronRight };
        let words = format!("The same edit in {} places{files}", group.count);
        if ui.add(Button::quiet(&words).icon(sign).color(theme.text)).clicked() {
            chosen = Some(BarIntent::Act(UiAction::ToggleGroup));
        }
    }
    let Some(surest) = stop.ties.first() else {
        if let Some(words) = turn_of(file, stop) {
            label(ui, &words, FACE, theme.muted);
        }
        return chosen;
    };
    match surest.reason {
        Reason::Agent => label(ui, "Only the agent says that this is for", FACE, theme.alert(Alert::Warning)),
        _ if stop.standing == Standing::Claimed => {
            label(ui, "Only the agent says that all of this is for", FACE, theme.alert(Alert::Warning))
        }
        _ => label(ui, "Changed for", FACE, theme.muted),
    };
    for id in stop.notes().take(MOST_NOTES) {
        let here = page.files.views().find_map(|view| Some((first_words(view.note(id)?.annotation), &*view.path)));
        let elsewhere =
            || file.row.comparison()?.file_of(id).map(|path| (format!("a note in {}", page.files.name_of(path)), path));
        if let Some((words, path)) = here.or_else(elsewhere)
            && ui.add(Button::quiet(&words).icon(Icon::MessageSquareText).color(theme.text)).clicked()
        {
            chosen = Some(BarIntent::ShowNote(path.to_owned(), id));
        }
    }
    if let Some(evidence) = evidence_of(&surest.reason) {
        label(ui, &evidence, FACE, theme.muted);
    }
    // The note is the prompt of a turn that it began.
    if let Some(words) = turn_of(file, stop).filter(|_| stop.changes.iter().any(|change| change.is_prompted)) {
        label(ui, &words, FACE, theme.muted);
    }
    chosen
}

/// `None` if no recorded turn has touched the file.
fn turn_of(file: &FilePane, stop: &Stop) -> Option<String> {
    let prompts = &file.row.comparison()?.told().authorship.as_ref()?.prompts;
    let turns: BTreeSet<_> = stop.changes.iter().flat_map(|change| &change.turns).collect();
    Some(match Vec::from_iter(turns)[..] {
        [] => "Who made this is not known.".to_owned(),
        [id] => format!("From turn {id}: “{}”", prompts.get(id)?),
        ref ids => format!("From turns {}.", ids.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
    })
}

fn fact_of(stop: &Stop) -> Option<String> {
    let end = |moved: &Move, side: Side| {
        let line = moved.lines[side].start + 1;
        match moved.paths[side].file_name().filter(|_| !moved.is_within_file()) {
            Some(name) => format!("{}:{line}", name.display()),
            None => format!("line {line}"),
        }
    };
    let whole = |moved: &Move, way: &str, side: Side| {
        let indented = if moved.is_indented_anew() { ", indented anew" } else { "" };
        let edits = match moved.edits.len() {
            0 => String::new(),
            1 => ", with 1 edit".to_owned(),
            count => format!(", with {count} edits"),
        };
        format!("Moved {way} {}{indented}{edits}.", end(moved, side))
    };
    let Some(change) = stop.change() else {
        let has_move = stop.changes.iter().any(|change| change.moved().is_some());
        return has_move.then(|| "Part of this has only moved.".to_owned());
    };
    Some(match (&change.kind, change.task) {
        (Kind::Left(moved), _) => whole(moved, "to", Side::After),
        (Kind::Arrived(moved), _) => whole(moved, "from", Side::Before),
        (Kind::InMove(moved, _), _) => format!("Edited on its way from {}.", end(moved, Side::Before)),
        (_, Some(Task::Done)) => "A task is ticked.".to_owned(),
        (_, Some(Task::Reopened)) => "A task is no longer ticked.".to_owned(),
        _ => return None,
    })
}

/// `None` where the page itself shows it.
fn evidence_of(reason: &Reason) -> Option<String> {
    Some(match reason {
        Reason::AtPassage | Reason::Agent => return None,
        Reason::MovesPassage => "It moves the noted text.".to_owned(),
        Reason::Beside => "It is right beside the note.".to_owned(),
        Reason::BesideFollower => "It is right beside another part of that fix.".to_owned(),
        Reason::Nearest => "It is the nearest change to the note.".to_owned(),
        Reason::WholeFile => "The note is on this whole file.".to_owned(),
        Reason::SameEdit => "It is like the edit at the note.".to_owned(),
        Reason::Renumbers => "It numbers a heading anew, after the move.".to_owned(),
        Reason::SameName(name) => format!("It shares “{name}” with that fix."),
        Reason::Tests(name) => format!("It is a test that names “{name}”."),
        Reason::CommentIn(name) => format!("It is a comment in “{name}”."),
    })
}
