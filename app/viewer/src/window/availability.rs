//! Why an action cannot apply, which dims its menu item, and which items are ticked.

use std::borrow::Cow;

use egui::Ui;
use mindle_session::SidebarPage;

use super::Window;
use crate::actions::{UiAction, entries};
use crate::desktop::{ItemState, MenuState};
use crate::shared::Shared;

pub fn menu_state(window: &Window, ui: &Ui, shared: &Shared) -> MenuState {
    let has_file_dialog = shared.worker.has_file_dialog();
    let is_typing = ui.text_edit_focused();
    let mut items = Vec::new();
    for action in entries().map(|entry| entry.action) {
        let can_act = (is_typing && action.is_for_text()) || why_not(action, window, shared).is_none();
        items.push(ItemState {
            is_enabled: can_act && !has_file_dialog,
            is_checked: is_checked(action, window, shared),
        });
    }
    MenuState { items, recent: shared.recent_files(), has_file_dialog }
}

pub fn why_not(action: UiAction, window: &Window, shared: &Shared) -> Option<Cow<'static, str>> {
    use UiAction::*;
    let tab = window.tabs.front();
    let has_file = tab.is_some_and(|tab| !tab.view().is_copy);
    let has_folder = !window.sidebar.folders().is_empty();
    let (holds, advice) = match action {
        Back => (window.trail.can_go_back(), "There is no place to go back to."),
        Forward => (window.trail.can_go_forward(), "There is no place to go forward to."),
        NextTab | PreviousTab | MoveTabToWindow => (window.tabs.iter().count() > 1, "This window has no other tab."),
        CloseFolder => (has_folder, "No folder is open in this window."),
        ReviewChanges => (has_file || has_folder, "Open a folder, or a file in it, first."),
        RevealFile => (has_file, "That works on a file of your own, in its tab."),
        CopyLink => (tab.is_some(), "Open a file first."),
        _ if !action.needs_tab() => return None,
        _ if let Some(tab) = tab => return tab.why_not(action, shared),
        _ if window.tabs.glimpse.is_some() => (false, "That will work once this file has been read."),
        _ => (false, "Open a file first."),
    };
    (!holds).then_some(advice.into())
}

/// `None` for one that is never ticked.
pub fn is_checked(action: UiAction, window: &Window, shared: &Shared) -> Option<bool> {
    let settings = shared.settings();
    let panels = window.panels_now();
    let shows = |side| panels.shows_sidebar && panels.side() == side && !window.has_list();
    Some(match action {
        UiAction::Inbox => panels.shows_inbox,
        UiAction::ToggleFiles => shows(SidebarPage::Files),
        UiAction::ToggleOutline => shows(SidebarPage::Outline),
        UiAction::ToggleHistory => shows(SidebarPage::History),
        UiAction::ToggleNotes => panels.shows_notes,
        UiAction::ToggleList => window.tabs.front().is_some_and(|pane| pane.notes.is_list),
        UiAction::CompareBranch
        | UiAction::CompareUncommitted
        | UiAction::CompareStaged
        | UiAction::CompareWithVerdict
        | UiAction::CompareLastTurn
        | UiAction::CompareWithAccepted => window.tabs.front().is_some_and(|pane| pane.is_compared_by(action)),
        UiAction::CompactList => settings.has_compact_list,
        UiAction::ToggleChanges => !settings.hides_changes,
        UiAction::SideBySide => settings.is_side_by_side,
        UiAction::SortByName => settings.sorts_by_name,
        UiAction::FoldWhiteSpace => settings.folds_white_space,
        UiAction::Column(width) => settings.column == width,
        _ => return None,
    })
}
