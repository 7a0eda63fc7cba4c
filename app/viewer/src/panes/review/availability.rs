//! Why an action cannot apply to a review as it is now. The menus dim by it, and a key says it.

use std::borrow::Cow;

use mindle_document::Form;
use mindle_library::Basis;
use mindle_review::Status;

use super::ReviewPane;
use super::scope::ends_for;
use crate::actions::UiAction;
use crate::panes::Advice;
use crate::panes::file::style::has_room_for_two_columns;
use crate::panes::file::verbs::NO_CHANGES;
use crate::shared::Shared;

const NO_FILES: Advice = "No file differs here.";
const ONLY_READ: Advice = "This is an earlier version. Press Escape to go back to the file as it is.";

impl ReviewPane {
    pub fn why_not(&self, action: UiAction, shared: &Shared) -> Option<Cow<'static, str>> {
        let writes = matches!(action, UiAction::EditSource | UiAction::AcceptSuggestion | UiAction::AcceptAll);
        let of_edit = self.file_view().filter(|_| writes).and_then(|view| view.why_not_editable());
        let advice = self
            .why_not_in_past(action)
            .or_else(|| self.why_not_for_kind(action))
            .or_else(|| self.why_not_now(action, shared));
        let is_fetched = self.set().is_some_and(|set| set.listing.fetched.is_some());
        of_edit.filter(|_| !is_fetched).map(Cow::Owned).or(advice.map(Cow::Borrowed))
    }

    fn why_not_in_past(&self, action: UiAction) -> Option<Advice> {
        use UiAction::*;
        match (action, self.history.past.is_some()) {
            (BackToNow | LaterVersion, false) => Some("This is the file as it is now."),
            (RestoreVersion, false) => Some("Open a version from the history first."),
            (_, false) | (BackToNow | LaterVersion | EarlierVersion | RestoreVersion, true) => None,
            (_, true) => (!action.only_reads()).then_some(ONLY_READ),
        }
    }

    /// It is one of the actions that choose what the page is compared with, and that is its choice now.
    pub fn is_compared_by(&self, action: UiAction) -> bool {
        match (self.set(), self.review.baselines.basis()) {
            (Some(set), _) => ends_for(action).is_some_and(|ends| ends == set.listing.ends),
            (None, Basis::Accepted) => action == UiAction::CompareWithAccepted,
            (None, Basis::Verdict) => action == UiAction::CompareWithVerdict,
            (None, Basis::Chosen) => false,
        }
    }

    /// By what is being reviewed.
    fn why_not_for_kind(&self, action: UiAction) -> Option<Advice> {
        use UiAction::*;
        if self.is_compared_by(action) {
            return Some("That is what is shown now.");
        }
        let Some(set) = self.set() else {
            let is_pdf = self.review.pdf.is_some();
            return match action {
                CompareBranch | CompareUncommitted | CompareStaged | CompareLastTurn | TakeTurnBack | Commit
                | PullThreads | PostReview | NextFile | PreviousFile | ToggleViewed | NoteOnSet | FoldFile
                | ShowViewedChanges | OpenInTab => {
                    Some("That works in a folder’s changes. Choose Review Changes first.")
                }
                CompareWithVerdict if self.review.verdict_count() == 0 => {
                    Some("You have given no verdict on this file.")
                }
                ExportPlainPdf | ExportDocx | ExportHtml if is_pdf => Some(mindle_exchange::ONLY_AS_PDF),
                EarlierVersion if is_pdf => Some("Of a PDF’s earlier versions, Mindle has only the text."),
                GoToPage if !is_pdf => Some("Only a PDF has pages."),
                _ => None,
            };
        };
        match action {
            CompareUncommitted | CompareStaged | Commit | RevertChange | RevertAll | EditSource | OpenInTab
            | OpenInEditor | OpenInDefaultApp | AcceptSuggestion | AcceptAll | EarlierVersion | ImportComments
                if set.listing.fetched.is_some() =>
            {
                Some("This is a pull request with no checkout. Check its branch out to work on its files.")
            }
            CompareUncommitted | CompareStaged | Commit | PullThreads | PostReview if !set.is_repository => {
                Some("This folder is in no git repository.")
            }
            CompareWithVerdict if set.rounds.is_empty() => Some("You have given no verdict on these changes."),
            CompareLastTurn | TakeTurnBack if set.listing.turns.of_branch().next().is_none() => {
                Some("No turn of an agent’s has been recorded on this branch.")
            }
            FinishReview | Approve | RequestChanges | KeepChange | KeepAll | ToggleViewed
                if set.listing.is_preview() =>
            {
                Some("This is what taking the turn back would write. Do that, or cancel, first.")
            }
            CompareWithAccepted => Some("Here each file is compared with what you have viewed of it."),
            ToggleChanges => Some("To read a file without its changes, open it in a tab."),
            GoToPage => Some("Only a PDF in a tab of its own has pages."),
            RevertChange | RevertAll if !set.listing.is_of_working_tree() => {
                Some("Only the working tree can be reverted. Choose a scope that ends there.")
            }
            _ => None,
        }
    }

    /// By what is selected, and by what the current file holds.
    fn why_not_now(&self, action: UiAction, shared: &Shared) -> Option<Advice> {
        use UiAction::*;
        let page = self.shown_page();
        let files = &page.files;
        let unless = |holds: bool, advice| (!holds).then_some(advice);
        match action {
            FinishReview | Approve | RequestChanges => {
                let is_asked = shared.reviews_of(self.view()).next().is_some();
                return match self.set() {
                    Some(set) => {
                        unless(set.problem.is_none(), "These changes cannot be listed now, so they take no verdict.")
                    }
                    None => unless(
                        is_asked || !self.review.is_copy,
                        "Nobody has asked for a review of this, and it is in no project.",
                    ),
                };
            }
            Reply | AskAgent | Resolve | DeleteNote | AcceptSuggestion | AcceptAnswer => {
                return unless(files.focused().is_some(), "Choose a note first.");
            }
            NextNote | PreviousNote | CopyNotes | CopyNotesAsJson | ExportNotes | AcceptAll => {
                return unless(self.page.files.views().any(|view| view.notes().len() > 0), "There are no notes here.");
            }
            Save => {
                return unless(
                    page.edited_file().is_some(),
                    "Nothing is being edited. Notes are saved as you send them.",
                );
            }
            _ if !action.needs_file() => return None,
            _ => {}
        }
        let Some(file) = page.file() else { return Some(NO_FILES) };
        let form = file.document().map(|document| document.form());
        let has_selection = || file.shown_text().is_some_and(|text| text.has_selection());
        let has_changes = !files.is_alone() || file.changes().is_some();
        let has_rows = !files.is_alone()
            || (file.changes().is_some() && (file.shows_source || matches!(form, Some(Form::Code { .. }))));
        match action {
            Highlight | Suggest => {
                unless(file.subject_of_note().is_some() || has_selection(), "Select some text first.")
            }
            Reattach if files.focused().is_none() => Some("Choose a note first."),
            Reattach => unless(has_selection(), "Select some text first."),
            OpenSelection => unless(
                has_selection() || !files.is_alone() || page.edited_file().is_some(),
                "Select a link or a picture first.",
            ),
            NextChange | PreviousChange | FirstChange | KeepChange | RevertChange | KeepAll | RevertAll
            | UnfoldLines => unless(has_changes, NO_CHANGES),
            ToggleGroup => unless(
                page.file().is_some_and(|file| file.current_group().is_some()) || page.open_group.is_some(),
                "Go to an edit that is made many times over first.",
            ),
            SideBySide | FoldWhiteSpace if !has_rows => {
                Some("That applies to changes of code, and of Markdown as source.")
            }
            SideBySide if !shared.settings().is_side_by_side => unless(
                has_room_for_two_columns(page.scroll.viewport.width()),
                "The page is too narrow for two columns.",
            ),
            ShowSource => {
                unless(form == Some(&Form::Markdown), "Only Markdown has a source that differs from its page.")
            }
            EditSource | EarlierVersion | ImportComments if file.row.entry.status == Status::Deleted => {
                Some("This file is deleted.")
            }
            EditSource | EarlierVersion | ImportComments => unless(
                file.row.is_in_file() || self.history.past.is_some(),
                "This is not the text that the file holds now. Open the file in a tab.",
            ),
            ShowDefinition => unless(file.selected_name().is_some(), "Click a name in the code first."),
            OpenInEditor if self.review.is_copy || form == Some(&Form::Pages) => {
                Some("That is for a text file of your own.")
            }
            OpenInTab | OpenInEditor | OpenInDefaultApp => {
                unless(file.row.entry.is_file() || file.row.is_in_file(), "There is no such file now.")
            }
            _ => None,
        }
    }
}
