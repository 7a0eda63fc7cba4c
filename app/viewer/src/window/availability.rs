//! Which menu items are dimmed, and which are ticked.

use egui::Ui;
use mindle_session::Side;

use super::{Tab, Window};
use crate::actions::{UiAction, entries};
use crate::desktop::{ItemState, MenuState};
use crate::shared::Shared;

pub fn menu_state(window: &Window, ui: &Ui, shared: &Shared) -> MenuState {
    let has_file_dialog = shared.worker.has_file_dialog();
    let is_typing = ui.text_edit_focused();
    let mut items = Vec::new();
    for action in entries().map(|entry| entry.action) {
        let can_act = (is_typing && action.is_for_text()) || is_enabled(action, window, shared);
        items.push(ItemState {
            is_enabled: can_act && !has_file_dialog,
            is_checked: is_checked(action, window, shared),
        });
    }
    MenuState { items, recent: shared.recent_files(), has_file_dialog }
}

pub fn is_enabled(action: UiAction, window: &Window, shared: &Shared) -> bool {
    use UiAction::*;
    let tab = window.tabs.front();
    let document = window.tabs.active();
    let set = if let Some(Tab::Set(pane)) = tab { Some(pane) } else { None };
    let view = tab.map(Tab::view);
    let has_selection = set.is_some() || document.is_some_and(|pane| pane.reading.has_selection());
    let focused = set.and_then(|pane| pane.files.focused()).or(document.and_then(|pane| pane.notes.attention.focused));
    let has_notes = set.is_some() || view.is_some_and(|view| !view.sidecar.annotations.is_empty());
    match action {
        Back => window.trail.can_go_back(),
        Forward => window.trail.can_go_forward(),
        NextTab | PreviousTab | MoveTabToWindow => window.tabs.iter().count() > 1,
        CloseFolder => !window.sidebar.folders().is_empty(),
        ReviewChanges => view.is_some_and(|view| !view.is_copy) || !window.sidebar.folders().is_empty(),
        RevealFile => view.is_some_and(|view| !view.is_copy),
        Highlight | Suggest | OpenSelection => has_selection,
        Reply | AskAgent | Resolve | DeleteNote | AcceptSuggestion => focused.is_some(),
        Reattach => focused.is_some() && has_selection,
        NextNote | PreviousNote | AcceptAll | CopyNotes | CopyNotesAsJson | ExportNotes => has_notes,
        NextChange | PreviousChange | FirstChange | KeepChange | RevertChange | KeepAll | RevertAll => {
            set.is_some() || view.is_some_and(|view| view.changes().is_some())
        }
        Approve | RequestChanges => set.is_some() || view.is_some_and(|view| shared.reviews_of(view).next().is_some()),
        CompareWithVerdict => view.is_some_and(|view| view.verdict_count() > 0),
        EditSource => document.is_some_and(|pane| pane.view().why_not_editable().is_none()),
        Save => document.is_some_and(|pane| pane.notes.cards.drafts.source_edit().is_some()),
        BackToNow | RestoreVersion | LaterVersion => document.is_some_and(|pane| pane.history.past.is_some()),
        Find | FindNext | FindPrevious | ToggleList | LoadImages | EarlierVersion | CompareWithAccepted | ExportPdf
        | ImportComments => document.is_some(),
        ExportPlainPdf | ExportDocx | ExportHtml => document.is_some_and(|pane| pane.view().pdf.is_none()),
        GoToPage => document.is_some_and(|pane| pane.view().pdf.is_some()),
        CompareBranch | CompareUncommitted | CompareStaged | NextFile | PreviousFile | ToggleViewed | NoteOnSet
        | FoldFile | UnfoldLines | ShowViewedChanges | ShowSource | SideBySide | FoldWhiteSpace => set.is_some(),
        Undo | Redo | Copy | SelectAll | Note | NoteOnFile | HoldNotes | ForgetHistory | CopyLink => tab.is_some(),
        _ => true,
    }
}

/// `None` for one that is never ticked.
pub fn is_checked(action: UiAction, window: &Window, shared: &Shared) -> Option<bool> {
    let settings = shared.settings();
    let panels = &window.panels;
    let shows = |side| panels.shows_sidebar && panels.side() == side && !window.has_list();
    Some(match action {
        UiAction::Inbox => panels.shows_inbox,
        UiAction::ToggleFiles => shows(Side::Files),
        UiAction::ToggleOutline => shows(Side::Outline),
        UiAction::ToggleHistory => shows(Side::History),
        UiAction::ToggleNotes => panels.shows_notes,
        UiAction::ToggleList => window.tabs.active().is_some_and(|pane| pane.notes.is_list),
        UiAction::CompactList => settings.has_compact_list,
        UiAction::ToggleChanges => !settings.hides_changes,
        UiAction::SideBySide => settings.is_side_by_side,
        UiAction::FoldWhiteSpace => settings.folds_white_space,
        UiAction::Column(width) => settings.column == width,
        _ => return None,
    })
}
