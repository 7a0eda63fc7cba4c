//! The strips above the page that say what is wrong with a file, and offer the way out.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use mindle_library::{Action, DocumentEdit, FileView};
use mindle_session::{Error, Request};
use mindle_sources::Origin;

use crate::actions::UiAction;
use crate::intent::Intent;
use crate::panes::page::files::{Files, Noted};
use crate::shared::Shared;
use crate::widgets::{Tone, notice};

#[derive(Default)]
pub struct Notices {
    /// A write was refused because the document's folder is read-only.
    is_read_only: bool,
    /// Why the last approval or edit was not made: the file had moved on.
    refusal: Option<Refusal>,
    /// Why the last action on this file failed otherwise.
    problem: Option<String>,
    is_asking_to_forget: bool,
}

struct Refusal {
    reason: String,
    /// It says that this file is shown, so it goes when the file does.
    file: Option<PathBuf>,
}

impl Notices {
    pub fn catch_up(&mut self, old: &FileView, new: &FileView) {
        if new.is_kept_in_data_folder || !Arc::ptr_eq(&old.sidecar, &new.sidecar) {
            self.is_read_only = false;
        }
    }

    /// Returns the error, unless it is shown here.
    pub fn action_ended(&mut self, failure: Option<Error>) -> Option<Error> {
        self.refusal = None;
        match failure {
            Some(error) if error.is_moved() => self.refuse(error.to_string(), None),
            Some(error) if error.is_read_only_folder() => self.is_read_only = true,
            Some(error) if !error.is_remark() => self.problem = Some(error.to_string()),
            other => return other,
        }
        None
    }

    pub fn refuse(&mut self, reason: String, file: Option<PathBuf>) {
        self.refusal = Some(Refusal { reason, file });
    }

    pub fn drop_refusal(&mut self) {
        self.refusal = None;
    }

    pub fn draft_failed(&mut self, error: &Error) {
        self.is_read_only |= error.is_read_only_folder();
    }

    pub fn ask_to_forget(&mut self) {
        self.is_asking_to_forget = true;
    }

    pub fn show(&mut self, ui: &mut Ui, view: &FileView, files: &mut Files, shared: &Shared) -> Option<Intent> {
        for problem in [&view.document_problem, &view.sidecar_problem, &view.storage_problem].into_iter().flatten() {
            notice(ui, Tone::Problem, problem, &[]);
        }
        let text = "An agent has opened this file from outside its project. It can read none of it until you allow that, or write a note.";
        if shared.snapshot.withheld.contains(&view.path) && notice(ui, Tone::Information, text, &["Allow"]).is_some() {
            shared.submit(Request::OpenFile(view.path.clone()));
        }
        if let Some(text) = view.encoding_notice() {
            notice(ui, Tone::Information, &text, &[]);
        }
        if let Some(offer) = &view.offer
            && let Some(choice) = notice(ui, Tone::Information, &offer.to_string(), &["Bring back", "Let go"])
        {
            shared.run(view, if choice == 0 { Action::Recover } else { Action::DeclineRecovery });
        }
        for own in files.views().filter(|own| own.undone.is_some()) {
            show_undone_edits(ui, own, &files.name_of(&own.path), shared);
        }
        if let Some(problem) = &self.problem
            && notice(ui, Tone::Problem, problem, &["Dismiss"]).is_some()
        {
            self.problem = None;
        }
        self.show_read_only(ui, files, shared);
        self.show_forget_question(ui, view, shared);
        self.refusal.take_if(|refusal| refusal.file.as_ref().is_some_and(|path| files.index_of(path).is_none()));
        let after_refusal = self.show_refusal(ui, view);
        show_link_to_host(ui, view, shared).or(after_refusal)
    }

    fn show_read_only(&mut self, ui: &mut Ui, files: &mut Files, shared: &Shared) {
        if !self.is_read_only {
            return;
        }
        let text = "This folder is read-only. Mindle can keep this file’s notes in its own data folder instead.";
        let choice = notice(ui, Tone::Problem, text, &["Keep notes there", "Not now"]);
        if choice == Some(0) {
            let is_alone = files.is_alone();
            for Noted { view, notes, .. } in files.noted() {
                let drafts = &mut notes.cards.drafts;
                if is_alone || drafts.iter().any(|entry| entry.failure.as_ref().is_some_and(Error::is_read_only_folder))
                {
                    shared.run(view, Action::KeepInDataFolder(true));
                    drafts.retry_refused(view, shared);
                }
            }
        }
        self.is_read_only = choice.is_none();
    }

    fn show_forget_question(&mut self, ui: &mut Ui, view: &FileView, shared: &Shared) {
        if !self.is_asking_to_forget {
            return;
        }
        let text = if view.in_set.is_some() {
            "Remove the rounds and the viewed marks of every branch that you have reviewed here? Notes stay, and so does each file’s own history."
        } else {
            "Remove every earlier text of this file that Mindle has stored? Its changes can then no longer be \
             reverted."
        };
        let (text, buttons): (_, &[_]) = match view.notes_quoting_the_past().count() {
            0 => (text.to_owned(), &["Forget history", "Cancel"]),
            _ => (
                format!("{text} Some notes quote text that has gone."),
                &["Forget history", "Cancel", "Forget the quotes too"],
            ),
        };
        let choice = notice(ui, Tone::Problem, &text, buttons);
        if matches!(choice, Some(0 | 2)) {
            shared.run(view, Action::ForgetHistory);
        }
        if choice == Some(2) {
            shared.run(view, Action::ForgetQuotes);
        }
        self.is_asking_to_forget = choice.is_none();
    }

    fn show_refusal(&mut self, ui: &mut Ui, view: &FileView) -> Option<Intent> {
        let buttons: &[&str] = if view.changes().is_some() { &["Go to changes", "Dismiss"] } else { &["Dismiss"] };
        let choice = notice(ui, Tone::Problem, &self.refusal.as_ref()?.reason, buttons)?;
        self.refusal = None;
        if choice + 1 == buttons.len() { None } else { Some(Intent::Act(UiAction::NextChange)) }
    }
}

fn show_undone_edits(ui: &mut Ui, view: &FileView, name: &str, shared: &Shared) {
    let edits = match view.undone.as_ref().map_or(0, |undone| undone.count) {
        1 => "one of your edits".to_owned(),
        count => format!("{count} of your edits"),
    };
    match notice(
        ui,
        Tone::Problem,
        &format!("A save from outside has undone {edits} in {name}."),
        &["Bring back", "Let go"],
    ) {
        // It writes only the person's own words, so it need not wait for the file to be on screen.
        Some(0) => shared
            .run(view, Action::EditDocument { shown: view.document.version(), edit: DocumentEdit::BringBackUndone }),
        Some(_) => shared.run(view, Action::LetUndoneEditsGo),
        None => {}
    }
}

fn show_link_to_host(ui: &mut Ui, view: &FileView, shared: &Shared) -> Option<Intent> {
    let Some(origin @ Origin::Remote(_)) = &view.origin else { return None };
    let Some(state) = shared.snapshot.links_to_hosts.get(&view.path) else {
        let text = format!("This is {origin} as it last was. Your notes are kept here until you connect.");
        return notice(ui, Tone::Information, &text, &["Connect"]).map(|_| Intent::Connect(origin.clone()));
    };
    if let Some(cause) = state {
        let text = format!("Out of step with {origin}: {cause} Your notes are kept here, and Mindle keeps trying.");
        notice(ui, Tone::Problem, &text, &[]);
    }
    None
}
