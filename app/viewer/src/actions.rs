//! Everything that the window can be told to do. The keys and the menus come from this one table.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};
use mindle_session::ColumnWidth;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    NewWindow,
    Open,
    OpenFolder,
    OpenUrl,
    OpenClipboard,
    OpenRemote,
    ExportPdf,
    ExportPlainPdf,
    CloseWindow,
    MoveTabToWindow,
    Settings,
    Agents,
    Palette,
    Welcome,
    Back,
    Forward,
    OpenSelection,
    LoadImages,
    ToggleFiles,
    ToggleOutline,
    CloseTab,
    NextTab,
    PreviousTab,
    Quit,
    Undo,
    Redo,
    Copy,
    SelectAll,
    Find,
    FindNext,
    FindPrevious,
    Note,
    Highlight,
    Suggest,
    AcceptSuggestion,
    EditSource,
    HoldNotes,
    CopyNotes,
    CopyNotesAsJson,
    ExportNotes,
    NextChange,
    PreviousChange,
    KeepChange,
    RevertChange,
    KeepAll,
    RevertAll,
    ToggleChanges,
    Approve,
    RequestChanges,
    NextNote,
    PreviousNote,
    Reply,
    Resolve,
    Reattach,
    DeleteNote,
    ToggleNotes,
    ToggleList,
    NextTheme,
    LargerText,
    SmallerText,
    NormalText,
    Column(ColumnWidth),
}

pub struct Entry {
    pub action: Action,
    pub name: &'static str,
    /// The first is the one that a Mac's menus show.
    pub shortcuts: &'static [KeyboardShortcut],
    shown_on_linux: usize,
}

impl Entry {
    const fn second_on_linux(self) -> Self {
        Self { shown_on_linux: 1, ..self }
    }

    fn keys(&self, is_mac: bool) -> Option<String> {
        self.shortcuts.get(if is_mac { 0 } else { self.shown_on_linux }).map(|shortcut| spell(shortcut, is_mac))
    }
}

/// A menu's items, in the groups that rules divide.
pub struct Menu {
    pub title: &'static str,
    pub groups: &'static [&'static [Entry]],
}

const fn entry(action: Action, name: &'static str, shortcuts: &'static [KeyboardShortcut]) -> Entry {
    Entry { action, name, shortcuts, shown_on_linux: 0 }
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn keys(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

pub const MENUS: &[Menu] = &[
    Menu {
        title: "File",
        groups: &[
            &[
                entry(Action::NewWindow, "New Window", &[command(Key::N)]),
                entry(Action::Open, "Open…", &[command(Key::O)]),
                entry(Action::OpenFolder, "Open Folder…", &[]),
                entry(Action::OpenUrl, "Open URL…", &[shifted(Key::L)]),
                entry(Action::OpenClipboard, "Open Clipboard", &[shifted(Key::V)]),
                entry(Action::OpenRemote, "Open over SSH…", &[shifted(Key::O)]),
            ],
            &[
                entry(Action::ExportPdf, "Export PDF…", &[command(Key::P)]),
                entry(Action::ExportPlainPdf, "Export PDF without Notes…", &[]),
            ],
            &[
                entry(Action::Settings, "Settings…", &[command(Key::Comma)]),
                entry(Action::Agents, "Connect an Agent…", &[]),
                entry(Action::Welcome, "Welcome Page", &[]),
            ],
            &[
                entry(Action::CloseTab, "Close Tab", &[command(Key::W)]),
                entry(Action::CloseWindow, "Close Window", &[shifted(Key::W)]),
                entry(Action::Quit, "Quit", &[command(Key::Q)]),
            ],
        ],
    },
    Menu {
        title: "Edit",
        groups: &[
            &[entry(Action::Undo, "Undo", &[command(Key::Z)]), entry(Action::Redo, "Redo", &[shifted(Key::Z)])],
            &[
                entry(Action::Copy, "Copy", &[command(Key::C)]),
                entry(Action::SelectAll, "Select All", &[command(Key::A)]),
                entry(Action::EditSource, "Edit Source", &[command(Key::E)]),
            ],
            &[
                entry(Action::Find, "Find…", &[command(Key::F)]),
                entry(Action::FindNext, "Find Next", &[command(Key::G)]),
                entry(Action::FindPrevious, "Find Previous", &[shifted(Key::G)]),
            ],
        ],
    },
    Menu {
        title: "Notes",
        groups: &[
            &[
                entry(Action::Note, "Add Note", &[shifted(Key::N), shifted(Key::K)]),
                entry(Action::Highlight, "Highlight", &[shifted(Key::H)]),
                entry(Action::Suggest, "Suggest a Replacement", &[shifted(Key::S)]),
            ],
            &[
                entry(Action::NextNote, "Next Note", &[command(Key::CloseBracket)]),
                entry(Action::PreviousNote, "Previous Note", &[command(Key::OpenBracket)]),
            ],
            &[
                entry(Action::Reply, "Reply", &[command(Key::R)]),
                entry(Action::Resolve, "Resolve or Reopen", &[command(Key::D)]),
                entry(Action::AcceptSuggestion, "Accept Suggestion", &[shifted(Key::Y)]),
                entry(Action::Reattach, "Move Note to Selection", &[shifted(Key::M)]),
                entry(Action::DeleteNote, "Delete Note", &[command(Key::Backspace)]),
            ],
            &[
                entry(Action::CopyNotes, "Copy Notes as Markdown", &[shifted(Key::E)]),
                entry(Action::CopyNotesAsJson, "Copy Notes as JSON", &[]),
                entry(Action::ExportNotes, "Export Notes…", &[]),
            ],
        ],
    },
    Menu {
        title: "Review",
        groups: &[
            &[
                entry(Action::NextChange, "Next Change", &[command(Key::J)]),
                entry(Action::PreviousChange, "Previous Change", &[shifted(Key::J)]),
                entry(Action::ToggleChanges, "Show or Hide Changes", &[shifted(Key::D)]),
            ],
            &[
                entry(Action::KeepChange, "Keep Change", &[command(Key::Y)]),
                entry(Action::RevertChange, "Revert Change", &[command(Key::U)]),
                entry(
                    Action::KeepAll,
                    "Keep All Changes",
                    &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::Enter)],
                ),
                entry(
                    Action::RevertAll,
                    "Revert All Changes",
                    &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::Backspace), shifted(Key::Backspace)],
                )
                .second_on_linux(),
            ],
            &[
                entry(Action::HoldNotes, "Hold or Send Notes", &[shifted(Key::B)]),
                entry(Action::Approve, "Approve", &[shifted(Key::Enter)]),
                entry(Action::RequestChanges, "Request Changes", &[shifted(Key::R)]),
            ],
        ],
    },
    Menu {
        title: "View",
        groups: &[
            &[
                entry(Action::ToggleFiles, "Files Panel", &[shifted(Key::F)]),
                entry(Action::ToggleOutline, "Outline", &[command(Key::I)]),
                entry(Action::ToggleNotes, "Notes Panel", &[shifted(Key::A)]),
                entry(Action::ToggleList, "Notes as a List", &[command(Key::L)]),
            ],
            &[
                entry(
                    Action::LargerText,
                    "Larger Text",
                    &[command(Key::Plus), command(Key::Equals), shifted(Key::Plus), shifted(Key::Equals)],
                ),
                entry(Action::SmallerText, "Smaller Text", &[command(Key::Minus)]),
                entry(Action::NormalText, "Normal Text", &[command(Key::Num0)]),
            ],
            &[
                entry(Action::Column(ColumnWidth::Narrow), "Narrow Column", &[command(Key::Num1)]),
                entry(Action::Column(ColumnWidth::Medium), "Medium Column", &[command(Key::Num2)]),
                entry(Action::Column(ColumnWidth::Wide), "Wide Column", &[command(Key::Num3)]),
            ],
            &[
                entry(Action::NextTheme, "Next Theme", &[shifted(Key::T)]),
                entry(Action::LoadImages, "Load Images from the Web", &[shifted(Key::I)]),
            ],
        ],
    },
    Menu {
        title: "Go",
        groups: &[
            &[entry(Action::Palette, "Command Palette…", &[command(Key::K)])],
            &[
                entry(Action::OpenSelection, "Open Selected Link or Picture", &[command(Key::Enter)]),
                entry(Action::Back, "Back", &[command(Key::ArrowLeft), keys(Modifiers::ALT, Key::ArrowLeft)])
                    .second_on_linux(),
                entry(Action::Forward, "Forward", &[command(Key::ArrowRight), keys(Modifiers::ALT, Key::ArrowRight)])
                    .second_on_linux(),
            ],
            &[
                entry(Action::NextTab, "Next Tab", &[keys(Modifiers::CTRL, Key::Tab)]),
                entry(Action::PreviousTab, "Previous Tab", &[keys(Modifiers::CTRL.plus(Modifiers::SHIFT), Key::Tab)]),
                entry(Action::MoveTabToWindow, "Move Tab to New Window", &[]),
            ],
        ],
    },
];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|menu| menu.groups).flat_map(|group| *group)
}

impl Action {
    /// Its keys as this system writes them.
    pub fn keys(self) -> Option<String> {
        entries().find(|entry| entry.action == self)?.keys(cfg!(target_os = "macos"))
    }

    /// While a text field has the keyboard, these keys are the field's.
    pub fn is_for_text(self) -> bool {
        use Action::*;
        matches!(self, Undo | Redo | Copy | SelectAll | DeleteNote | RevertAll | Back | Forward | OpenSelection)
    }

    /// Takes this frame's shortcuts out of the input.
    pub fn pressed(ctx: &Context) -> Vec<Self> {
        let (is_typing, mut actions) = (ctx.text_edit_focused(), Vec::new());
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let action = Self::of_event(event).filter(|action| !(is_typing && action.is_for_text()));
                actions.extend(action);
                action.is_none()
            });
        });
        actions
    }

    fn of_event(event: &Event) -> Option<Self> {
        let Event::Key { key, pressed: true, modifiers, .. } = event else {
            return matches!(event, Event::Copy).then_some(Self::Copy);
        };
        let is_pressed = |it: &KeyboardShortcut| it.logical_key == *key && modifiers.matches_exact(it.modifiers);
        entries().find(|entry| entry.shortcuts.iter().any(is_pressed)).map(|entry| entry.action)
    }
}

fn spell(shortcut: &KeyboardShortcut, is_mac: bool) -> String {
    let held = shortcut.modifiers;
    let key = match (shortcut.logical_key, is_mac) {
        (Key::Backspace, true) => "⌫",
        (Key::Enter, true) => "⏎",
        (Key::Enter, false) => "Return",
        (Key::ArrowLeft, _) => "←",
        (Key::ArrowRight, _) => "→",
        (key, _) => key.symbol_or_name(),
    };
    let parts = match is_mac {
        true => [(held.ctrl, "⌃"), (held.alt, "⌥"), (held.shift, "⇧"), (held.command, "⌘")],
        false => [(held.ctrl, "Ctrl+"), (held.command, "Ctrl+"), (held.alt, "Alt+"), (held.shift, "Shift+")],
    };
    parts.into_iter().filter(|part| part.0).map(|part| part.1).chain([key]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_action_with_its_keys() {
        let keys = |entry: &Entry, is_mac| entry.keys(is_mac).unwrap_or_default();
        let rows = entries().map(|it| format!("| {} | {} | {} |\n", it.name, keys(it, true), keys(it, false)));
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/keys.md");
        let manual = std::fs::read_to_string(path).unwrap();
        let prose = manual.split("| action |").next().unwrap();
        let wanted = format!("{prose}| action | Mac | Linux |\n|---|---|---|\n{}", rows.collect::<String>());
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            return std::fs::write(path, wanted).unwrap();
        }
        assert_eq!(manual, wanted, "run with UPDATE_SNAPSHOTS=1");
    }

    #[test]
    fn no_two_actions_share_keys() {
        let mut seen = std::collections::HashMap::new();
        for entry in entries() {
            for shortcut in entry.shortcuts {
                assert_eq!(seen.insert(spell(shortcut, false), entry.name), None, "{} clashes", entry.name);
            }
        }
    }
}
