//! The dialog that commits what was approved, or the files that are viewed.

use std::sync::Arc;

use egui::{ScrollArea, Ui};
use mindle_document::Alert;
use mindle_review::{CommitPlan, Committed, OpenChangeSet, PlannedFile};
use mindle_typeset::look::{Face, Family, Theme};
use mindle_typeset::text::Look;

use crate::intent::Intent;
use crate::panes::review::{count_of_files, some_names};
use crate::shared::Shared;
use crate::widgets::{Button, Field, dialog, excerpt, label, row, segments, wrapped};
use crate::worker::{Awaited, Report};

const ROW_HEIGHT: f32 = 20.0;

/// What was approved, and what is viewed, or why each cannot be committed.
type Plans = [Result<Arc<CommitPlan>, String>; 2];

/// What to tell the person, and whether it is more than they expect.
type Outcome = Result<(String, bool), String>;

pub struct CommitDialog {
    set: Arc<OpenChangeSet>,
    /// With whether that of the viewed files comes first.
    planning: Awaited<(Plans, bool)>,
    plans: Option<Plans>,
    is_of_viewed: bool,
    message: String,
    wants_keyboard: bool,
    committing: Option<Awaited<Outcome>>,
    outcome: Option<Outcome>,
}

impl CommitDialog {
    pub fn new(set: Arc<OpenChangeSet>, message: String, shared: &Shared) -> Self {
        let own = set.clone();
        let plan = move || match own.commit_plans() {
            Ok(plans) => {
                let has_no_approval = matches!(plans[0], Err(mindle_review::Error::NothingToCommit(_)));
                (plans.map(|plan| plan.map(Arc::new).map_err(|error| error.to_string())), has_no_approval)
            }
            Err(error) => ([Err(error.to_string()), Err(error.to_string())], false),
        };
        let planning = shared.worker.awaiting(plan, |_| None);
        Self {
            set,
            planning,
            plans: None,
            is_of_viewed: false,
            message,
            wants_keyboard: true,
            committing: None,
            outcome: None,
        }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared, intents: &mut Vec<Intent>) -> bool {
        if let Some((plans, is_of_viewed)) = self.planning.take() {
            (self.plans, self.is_of_viewed) = (Some(plans), is_of_viewed);
        }
        if let Some(outcome) = self.committing.as_ref().and_then(Awaited::take) {
            if let Ok((words, false)) = outcome {
                intents.push(Intent::Say(words));
                return false;
            }
            (self.committing, self.outcome) = (None, Some(outcome));
        }
        let (theme, room) = (shared.theme, ui.content_rect().size());
        let shown = dialog(ui, "commit", 20).show(ui, |ui| {
            ui.set_width((room.x - 72.0).min(540.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            let plan = self.plans.as_ref().map(|plans| plans[usize::from(self.is_of_viewed)].clone());
            let branch = plan.as_ref().and_then(|plan| Some(format!(" on {}", plan.as_ref().ok()?.branch()?)));
            label(ui, &format!("Commit{}", branch.unwrap_or_default()), Face::STRONG.size(15.0), theme.text);
            if let Some(Ok((words, _))) = &self.outcome {
                wrapped(ui, words, Face::UI, theme.text);
                return row(ui, 30.0, |ui| ui.add(Button::primary("Close")).clicked(), |_| ());
            }
            let choices =
                |ui: &mut Ui| segments(ui, self.is_of_viewed, &[(false, "What you approved"), (true, "Viewed files")]);
            if let Some(is_of_viewed) = ui.allocate_ui([300.0, 28.0].into(), choices).inner {
                self.is_of_viewed = is_of_viewed;
            }
            match &plan {
                None => drop(label(ui, "One moment…", Face::UI, theme.muted)),
                Some(Err(reason)) => drop(wrapped(ui, reason, Face::UI, theme.text)),
                Some(Ok(plan)) => self.show_files(ui, plan, room.y * 0.3),
            }
            self.show_message(ui, plan.and_then(Result::ok), room.y * 0.25, shared)
        });
        !shown.inner && !shown.should_close()
    }

    fn show_files(&self, ui: &mut Ui, plan: &CommitPlan, height: f32) {
        let theme = Theme::of(ui);
        let height = height.min(plan.files.len() as f32 * (ROW_HEIGHT + 8.0));
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show_rows(
            ui,
            ROW_HEIGHT,
            plan.files.len(),
            |ui, rows| {
                for file in &plan.files[rows] {
                    let (remark, is_grave) = remark_on(file);
                    let ink = if is_grave { theme.alert(Alert::Warning) } else { theme.muted };
                    let name = file.path().strip_prefix(&self.set.folder).unwrap_or(file.path()).to_string_lossy();
                    row(
                        ui,
                        ROW_HEIGHT,
                        |ui| drop(label(ui, remark, Face::SMALL, ink)),
                        |ui| label(ui, &name, Face::UI, theme.text),
                    );
                }
            },
        );
        let others = (plan.left_out > 0).then(|| format!(" Left uncommitted: {}.", count_of_files(plan.left_out)));
        let words = format!(
            "{}, as you saw them. Nothing is pushed.{}",
            count_of_files(plan.files.len()),
            others.unwrap_or_default()
        );
        wrapped(ui, &words.replace("1 file, as you saw them", "1 file, as you saw it"), Face::SMALL, theme.muted);
    }

    /// Returns whether the dialog is to close.
    fn show_message(&mut self, ui: &mut Ui, plan: Option<Arc<CommitPlan>>, height: f32, shared: &Shared) -> bool {
        let (theme, id) = (shared.theme, ui.scope_id().with("commit message"));
        if Field::can_focus(ui) && std::mem::take(&mut self.wants_keyboard) {
            Field::focus(ui, id, &self.message, true);
        }
        let field =
            Field { rows: Some(4), is_editor: true, ..Field::line(id, &mut self.message, "The commit’s message") };
        let typed = ScrollArea::vertical()
            .id_salt("message")
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| field.boxed(ui))
            .inner;
        if let Some(Err(said)) = &self.outcome {
            let said = |ui: &mut Ui| excerpt(ui, said, Look::plain(Face::new(Family::Mono, 11.5), theme.danger), 500);
            ScrollArea::vertical().id_salt("refusal").max_height(height).min_scrolled_height(height).show(ui, said);
        }
        let plan = plan.filter(|_| self.committing.is_none() && !self.message.trim().is_empty());
        let buttons = |ui: &mut Ui| {
            let leaves = if self.committing.is_some() { "Close" } else { "Cancel" };
            (
                ui.add_enabled(plan.is_some(), Button::primary("Commit")).clicked(),
                ui.add(Button::quiet(leaves)).clicked(),
            )
        };
        let state = |ui: &mut Ui| {
            self.committing.is_some().then(|| label(ui, "Running git and its hooks…", Face::UI, theme.muted))
        };
        let (commits, cancels) = row(ui, 30.0, buttons, state);
        if let Some(plan) = plan.filter(|_| commits || typed.is_submitted) {
            let (set, message) = (self.set.clone(), self.message.clone());
            let commit = move || {
                let committed = plan.commit(&message).map_err(|error| error.to_string());
                set.list_again();
                committed.map(|committed| describe(&committed, &plan, &message, &set))
            };
            let unseen = |outcome: Outcome| {
                Some(match outcome {
                    Ok((words, false)) => Report::Said(words),
                    Ok((words, true)) | Err(words) => Report::Failed(words),
                })
            };
            (self.committing, self.outcome) = (Some(shared.worker.awaiting(commit, unseen)), None);
        }
        cancels || typed.is_escaped
    }
}

/// With whether it calls for a look.
fn remark_on(file: &PlannedFile) -> (&'static str, bool) {
    match file {
        PlannedFile { is_not_viewed: true, .. } => ("not viewed", true),
        PlannedFile { has_changed_since: true, .. } => ("later edits stay uncommitted", true),
        _ => (file.status(), false),
    }
}

fn describe(committed: &Committed, plan: &CommitPlan, message: &str, set: &OpenChangeSet) -> (String, bool) {
    let mut parts = vec![format!("Committed {} as {}.", count_of_files(plan.files.len()), committed.id.short())];
    let name = |path: &std::path::PathBuf| path.strip_prefix(&set.folder).unwrap_or(path).display().to_string();
    let names: Vec<_> = committed.changed_by_hook.iter().map(name).collect();
    if !names.is_empty() {
        parts.push(format!("A hook has changed it, so it has text that you have not seen, in {}. Choose that commit as the scope to read it.", some_names(&names)));
    }
    if !committed.message.split_whitespace().eq(message.split_whitespace()) {
        parts.push(format!("A hook has changed its message to:\n{}", committed.message));
    }
    if let Some(problem) = &committed.index_problem {
        parts.push(format!("git’s index still has these files as they were, so your next commit would undo this one. Run `git reset` on them. {problem}"));
    }
    (parts.join("\n\n"), parts.len() > 1)
}
