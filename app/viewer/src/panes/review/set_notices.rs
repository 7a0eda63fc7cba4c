//! What is said above a set: what it cannot list or leaves out, and what to look at if it is empty.

use egui::Ui;
use mindle_library::Action;
use mindle_review::{Ends, NotShown, Omission, ReviewAction, SetView};

use super::{count_of_files, some_names};
use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::file::header::name_in;
use crate::shared::Shared;
use crate::widgets::{Button, Tone, empty_state, notice};

const COMMITS_OFFERED: usize = 5;

pub fn show(ui: &mut Ui, set: &SetView, shared: &Shared) -> Option<Intent> {
    if let Some(problem) = set.problem.as_ref().filter(|_| !set.rows.is_empty()) {
        notice(ui, Tone::Problem, &format!("This is the last list that could be made. {problem}"), &[]);
    }
    for alike in set.listing.not_shown().chunk_by(|one, next| one.why == next.why) {
        let names = names_of(set, alike);
        match alike[0].why {
            Omission::SelfIgnoring => None,
            Omission::Sidecar => notice(
                ui,
                Tone::Information,
                &format!("Notes are staged or committed here, and are not shown as changes: {names}."),
                &[],
            ),
            why => notice(ui, Tone::Problem, &format!("Not shown: {names}. {why}"), &[]),
        };
    }
    for view in set.rows.iter().filter_map(|row| row.view()) {
        let Some(offer) = &view.offer else { continue };
        if let Some(choice) =
            notice(ui, Tone::Information, &format!("{}: {offer}", name_in(set, &view.path)), &["Bring back", "Let go"])
        {
            shared.run(view, if choice == 0 { Action::Recover } else { Action::DeclineRecovery });
        }
    }
    // Otherwise the overview says it.
    let text = never_viewed(set).filter(|_| set.rows.is_empty())?;
    notice(ui, Tone::Information, &text, &["Show everything"]).map(|_| Intent::Act(UiAction::CompareBranch))
}

pub fn never_viewed(set: &SetView) -> Option<String> {
    let names: Vec<_> = set.never_viewed.iter().map(|path| name_in(set, path)).collect();
    let (count, names) = (Some(names.len()).filter(|count| *count > 0)?, some_names(&names));
    Some(format!("This leaves out earlier changes that you have never viewed, in {}: {names}.", count_of_files(count)))
}

pub fn names_of(set: &SetView, left_out: &[NotShown]) -> String {
    some_names(&left_out.iter().map(|left_out| name_in(set, &left_out.path)).collect::<Vec<_>>())
}

pub fn show_empty(ui: &mut Ui, set: &SetView, shared: &Shared) {
    if let Some(problem) = &set.problem {
        return empty_state(ui, "These changes cannot be shown", problem);
    }
    let is_hiding = set.listing.not_shown().iter().any(|left_out| left_out.why.is_grave());
    let title = if is_hiding { "No change can be shown" } else { "No file differs" };
    if set.listing.ends != Ends::default() {
        return empty_state(ui, title, "Choose another scope above to see more.");
    } else if set.commits.is_empty() {
        return empty_state(ui, title, "Changes will appear here as they are saved.");
    }
    empty_state(ui, title, "Changes will appear here as they are saved. Or review one of the latest commits:");
    ui.vertical_centered(|ui| {
        for commit in set.commits.iter().take(COMMITS_OFFERED) {
            let name = format!("{}  {:.70}", commit.id.short(), commit.subject);
            if ui.add(Button::quiet(&name).color(shared.theme.accent)).clicked() {
                shared.act_on_review(set.whole.id, ReviewAction::Compare(Ends::of_commit(commit)));
            }
        }
    });
}
