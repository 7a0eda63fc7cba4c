//! Each action's name, menu and keys. The menus, the palette and the manual's list come from this one table.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};
use mindle_session::ColumnWidth;

use super::UiAction;

pub struct Entry {
    pub action: UiAction,
    pub name: &'static str,
    /// The first is the one that a Mac's menus show.
    pub shortcuts: &'static [KeyboardShortcut],
    shown_on_linux: usize,
}

impl Entry {
    const fn second_on_linux(self) -> Self {
        Self { shown_on_linux: 1, ..self }
    }

    pub fn is_offered(&self, is_mac: bool) -> bool {
        is_mac || self.action != UiAction::InstallCommands
    }

    pub fn name_on(&self, is_mac: bool) -> &'static str {
        if self.action == UiAction::RevealFile { name_of_reveal(is_mac) } else { self.name }
    }

    fn keys(&self, is_mac: bool) -> Option<String> {
        self.shortcuts.get(if is_mac { 0 } else { self.shown_on_linux }).map(|shortcut| spell(shortcut, is_mac))
    }
}

pub const fn name_of_reveal(is_mac: bool) -> &'static str {
    if is_mac { "Reveal in Finder" } else { "Show in Folder" }
}

/// A menu's items, in the groups that rules divide.
pub struct Menu {
    pub title: &'static str,
    pub groups: &'static [&'static [Entry]],
}

const fn entry(action: UiAction, name: &'static str, shortcuts: &'static [KeyboardShortcut]) -> Entry {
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
                entry(UiAction::NewWindow, "New Window", &[command(Key::N)]),
                entry(UiAction::Open, "Open…", &[command(Key::O)]),
                entry(UiAction::OpenFolder, "Open Folder…", &[]),
                entry(UiAction::OpenUrl, "Open URL…", &[shifted(Key::L)]),
                entry(UiAction::OpenClipboard, "Open Clipboard", &[shifted(Key::V)]),
                entry(UiAction::OpenRemote, "Open over SSH…", &[shifted(Key::O)]),
                entry(UiAction::OpenPullRequest, "Open Pull Request…", &[]),
            ],
            &[
                entry(UiAction::OpenInDefaultApp, "Open in Default App", &[]),
                entry(UiAction::RevealFile, name_of_reveal(true), &[]),
                entry(UiAction::CopyLink, "Copy Link to This File", &[]),
            ],
            &[
                entry(UiAction::ExportPdf, "Export PDF…", &[command(Key::P)]),
                entry(UiAction::ExportPlainPdf, "Export PDF without Notes…", &[]),
                entry(UiAction::ExportDocx, "Export for Word…", &[]),
                entry(UiAction::ExportHtml, "Export HTML…", &[]),
                entry(UiAction::ImportComments, "Import Comments…", &[]),
            ],
            &[
                entry(UiAction::Settings, "Settings…", &[command(Key::Comma)]),
                entry(UiAction::Connect, "Connect Agents…", &[]),
                entry(UiAction::Agents, "Agent Settings…", &[]),
                entry(UiAction::InstallCommands, "Install the mindle Command…", &[]),
            ],
            &[
                entry(UiAction::CloseTab, "Close Tab", &[command(Key::W)]),
                entry(UiAction::CloseFolder, "Close Folder", &[]),
                entry(UiAction::CloseWindow, "Close Window", &[shifted(Key::W)]),
                entry(UiAction::Quit, "Quit", &[command(Key::Q)]),
            ],
        ],
    },
    Menu {
        title: "Edit",
        groups: &[
            &[entry(UiAction::Undo, "Undo", &[command(Key::Z)]), entry(UiAction::Redo, "Redo", &[shifted(Key::Z)])],
            &[
                entry(UiAction::Copy, "Copy", &[command(Key::C)]),
                entry(UiAction::SelectAll, "Select All", &[command(Key::A)]),
                entry(UiAction::ToggleCaret, "Select with a Caret", &[keys(Modifiers::NONE, Key::F7)]),
                entry(UiAction::EditSource, "Edit", &[command(Key::E)]),
                entry(UiAction::Save, "Save Edit", &[command(Key::S)]),
                entry(
                    UiAction::OpenInEditor,
                    "Open in Editor",
                    &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::E)],
                ),
            ],
            &[
                entry(UiAction::Find, "Find…", &[command(Key::F)]),
                entry(UiAction::FindNext, "Find Next", &[command(Key::G)]),
                entry(UiAction::FindPrevious, "Find Previous", &[shifted(Key::G)]),
                entry(UiAction::FindInProject, "Find in Project…", &[]),
                entry(
                    UiAction::ShowDefinition,
                    "Show Definition and References",
                    &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::J)],
                ),
            ],
        ],
    },
    Menu {
        title: "Notes",
        groups: &[
            &[
                entry(UiAction::Note, "Add Note", &[shifted(Key::N), shifted(Key::K)]),
                entry(UiAction::NoteOnFile, "Add Note on the Whole File", &[]),
                entry(UiAction::Highlight, "Highlight", &[shifted(Key::H)]),
                entry(UiAction::Suggest, "Suggest a Replacement", &[shifted(Key::S)]),
            ],
            &[
                entry(UiAction::NextNote, "Next Note", &[command(Key::CloseBracket)]),
                entry(UiAction::PreviousNote, "Previous Note", &[command(Key::OpenBracket)]),
            ],
            &[
                entry(UiAction::Reply, "Reply", &[command(Key::R)]),
                entry(UiAction::AskAgent, "Ask an Agent, or Stop It", &[command(Key::T)]),
                entry(UiAction::Resolve, "Resolve or Reopen", &[command(Key::D)]),
                entry(
                    UiAction::AcceptAnswer,
                    "Accept Answer and Go On",
                    &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::Y)],
                ),
                entry(UiAction::AcceptSuggestion, "Accept Suggestion", &[shifted(Key::Y)]),
                entry(UiAction::AcceptAll, "Accept All Suggestions", &[]),
                entry(UiAction::Reattach, "Move Note to Selection", &[shifted(Key::M)]),
                entry(UiAction::DeleteNote, "Delete Note", &[command(Key::Backspace)]),
            ],
            &[
                entry(UiAction::CopyNotes, "Copy Notes as Markdown", &[shifted(Key::E)]),
                entry(UiAction::CopyNotesAsJson, "Copy Notes as JSON", &[]),
                entry(UiAction::ExportNotes, "Export Notes…", &[]),
            ],
        ],
    },
    Menu {
        title: "Review",
        groups: &[
            &[
                entry(UiAction::NextChange, "Next Change", &[command(Key::J)]),
                entry(UiAction::PreviousChange, "Previous Change", &[shifted(Key::J)]),
                entry(UiAction::FirstChange, "First Change That No Note Asked For", &[]),
                entry(UiAction::ToggleChanges, "Show Changes", &[shifted(Key::D)]),
            ],
            &[
                entry(UiAction::CompareWithVerdict, "Compare with Last Verdict", &[]),
                entry(UiAction::CompareWithAccepted, "Compare with Accepted Text", &[]),
            ],
            &[
                entry(UiAction::ToggleGroup, "Open or Close Repeated Edits", &[]),
                entry(UiAction::KeepChange, "Keep Change", &[command(Key::Y)]),
                entry(UiAction::RevertChange, "Revert Change", &[command(Key::U)]),
                entry(
                    UiAction::KeepAll,
                    "Keep All Changes",
                    &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::Enter)],
                ),
                entry(
                    UiAction::RevertAll,
                    "Revert All Changes",
                    &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::Backspace), shifted(Key::Backspace)],
                )
                .second_on_linux(),
            ],
            &[
                entry(UiAction::HoldNotes, "Hold or Send Notes", &[shifted(Key::B)]),
                entry(UiAction::FinishReview, "Finish Review…", &[]),
                entry(UiAction::Approve, "Approve", &[shifted(Key::Enter)]),
                entry(UiAction::RequestChanges, "Request Changes", &[shifted(Key::R)]),
            ],
            &[
                entry(UiAction::Commit, "Commit…", &[]),
                entry(UiAction::PullThreads, "Pull from GitHub", &[]),
                entry(UiAction::PostReview, "Post to GitHub…", &[]),
            ],
            &[
                entry(UiAction::ToggleHistory, "History", &[shifted(Key::U)]),
                entry(UiAction::EarlierVersion, "Earlier Version", &[]),
                entry(UiAction::LaterVersion, "Later Version", &[]),
                entry(UiAction::BackToNow, "Back to Now", &[]),
                entry(UiAction::RestoreVersion, "Restore This Version", &[]),
                entry(UiAction::ForgetHistory, "Forget History…", &[]),
            ],
        ],
    },
    Menu {
        title: "Changes",
        groups: &[
            &[entry(UiAction::ReviewChanges, "Review Changes", &[shifted(Key::P)])],
            &[
                entry(UiAction::CompareBranch, "Changes of the Branch", &[]),
                entry(UiAction::CompareUncommitted, "Uncommitted Changes", &[]),
                entry(UiAction::CompareStaged, "Staged Changes", &[]),
                entry(UiAction::CompareLastTurn, "Changes of the Last Turn", &[]),
                entry(UiAction::TakeTurnBack, "Take Turn Back…", &[]),
            ],
            &[
                entry(UiAction::NextFile, "Next File", &[keys(Modifiers::ALT, Key::ArrowDown)]),
                entry(UiAction::PreviousFile, "Previous File", &[keys(Modifiers::ALT, Key::ArrowUp)]),
                entry(UiAction::ToggleViewed, "Mark File as Viewed or Not", &[command(Key::B)]),
                entry(UiAction::OpenInTab, "Open File in a Tab", &[]),
                entry(UiAction::NoteOnSet, "Add Note on the Whole Set", &[]),
            ],
            &[
                entry(UiAction::FoldFile, "Fold or Unfold File", &[command(Key::Period)]),
                entry(UiAction::UnfoldLines, "Show or Fold Unchanged Lines", &[command(Key::Semicolon)]),
                entry(UiAction::ShowViewedChanges, "Show or Leave Out Viewed Changes", &[]),
            ],
            &[
                entry(UiAction::ShowSource, "Markdown as Source", &[command(Key::Slash)]),
                entry(UiAction::SideBySide, "Side by Side", &[command(Key::Backslash)]),
                entry(UiAction::FoldWhiteSpace, "Fold Changes of White Space", &[]),
                entry(UiAction::SortByName, "Sort Files by Name", &[]),
            ],
        ],
    },
    Menu {
        title: "View",
        groups: &[
            &[
                entry(UiAction::Inbox, "Inbox", &[shifted(Key::X)]),
                entry(UiAction::ToggleFiles, "Files Panel", &[shifted(Key::F)]),
                entry(UiAction::ToggleOutline, "Outline", &[command(Key::I)]),
                entry(UiAction::ToggleNotes, "Notes Panel", &[shifted(Key::A)]),
                entry(UiAction::ToggleList, "Notes as a List", &[command(Key::L)]),
                entry(UiAction::CompactList, "One Line for Each Note in the List", &[]),
            ],
            &[
                entry(
                    UiAction::LargerText,
                    "Larger Text",
                    &[command(Key::Plus), command(Key::Equals), shifted(Key::Plus), shifted(Key::Equals)],
                ),
                entry(UiAction::SmallerText, "Smaller Text", &[command(Key::Minus)]),
                entry(UiAction::NormalText, "Normal Text", &[command(Key::Num0)]),
            ],
            &[
                entry(UiAction::Column(ColumnWidth::Narrow), "Narrow Column", &[command(Key::Num1)]),
                entry(UiAction::Column(ColumnWidth::Medium), "Medium Column", &[command(Key::Num2)]),
                entry(UiAction::Column(ColumnWidth::Wide), "Wide Column", &[command(Key::Num3)]),
            ],
            &[
                entry(UiAction::NextTheme, "Next Theme", &[shifted(Key::T)]),
                entry(UiAction::LoadImages, "Load Images from the Web", &[shifted(Key::I)]),
            ],
        ],
    },
    Menu {
        title: "Go",
        groups: &[
            &[entry(UiAction::Palette, "Command Palette…", &[command(Key::K)])],
            &[
                entry(UiAction::NextPart, "Next Part of the Window", &[keys(Modifiers::NONE, Key::F6)]),
                entry(UiAction::PreviousPart, "Previous Part of the Window", &[keys(Modifiers::SHIFT, Key::F6)]),
            ],
            &[
                entry(UiAction::OpenSelection, "Open Selected Link or Picture", &[command(Key::Enter)]),
                entry(UiAction::GoToPage, "Go to Page…", &[keys(Modifiers::COMMAND.plus(Modifiers::ALT), Key::G)]),
                entry(UiAction::Back, "Back", &[command(Key::ArrowLeft), keys(Modifiers::ALT, Key::ArrowLeft)])
                    .second_on_linux(),
                entry(UiAction::Forward, "Forward", &[command(Key::ArrowRight), keys(Modifiers::ALT, Key::ArrowRight)])
                    .second_on_linux(),
            ],
            &[
                // With Shift, most keyboards report a brace.
                entry(
                    UiAction::NextTab,
                    "Next Tab",
                    &[shifted(Key::CloseBracket), keys(Modifiers::CTRL, Key::Tab), shifted(Key::CloseCurlyBracket)],
                )
                .second_on_linux(),
                entry(
                    UiAction::PreviousTab,
                    "Previous Tab",
                    &[
                        shifted(Key::OpenBracket),
                        keys(Modifiers::CTRL.plus(Modifiers::SHIFT), Key::Tab),
                        shifted(Key::OpenCurlyBracket),
                    ],
                )
                .second_on_linux(),
                entry(UiAction::MoveTabToWindow, "Move Tab to New Window", &[]),
            ],
        ],
    },
    Menu {
        title: "Help",
        groups: &[
            &[
                entry(UiAction::Help, "Mindle Help", &[]),
                entry(UiAction::ShowLetters, "Keys for Reviewing", &[]),
                entry(UiAction::ShowKeys, "Keyboard Shortcuts", &[]),
                entry(UiAction::Welcome, "Welcome Page", &[]),
            ],
            &[entry(UiAction::ShowLog, "Show Log", &[])],
        ],
    },
];

/// They act while nothing is being typed. None writes a file or gives a verdict.
pub const LETTERS: [(char, UiAction); 14] = [
    ('j', UiAction::NextChange),
    ('k', UiAction::PreviousChange),
    ('n', UiAction::NextFile),
    ('p', UiAction::PreviousFile),
    ('v', UiAction::ToggleViewed),
    ('c', UiAction::Note),
    (']', UiAction::NextNote),
    ('[', UiAction::PreviousNote),
    ('r', UiAction::Reply),
    ('d', UiAction::ShowDefinition),
    ('s', UiAction::ToggleCaret),
    ('/', UiAction::Find),
    ('f', UiAction::FinishReview),
    ('?', UiAction::ShowLetters),
];

const DIGITS: [Key; mindle_notes::MAX_CHOICES] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|menu| menu.groups).flat_map(|group| *group)
}

impl UiAction {
    /// Its keys as this system writes them.
    pub fn keys(self) -> Option<String> {
        if let Self::Preset(index) = self {
            return Some(spell(&keys(Modifiers::ALT, *DIGITS.get(index)?), cfg!(target_os = "macos")));
        }
        entries().find(|entry| entry.action == self)?.keys(cfg!(target_os = "macos"))
    }

    pub fn name(self) -> &'static str {
        entries().find(|entry| entry.action == self).map_or("", |entry| entry.name)
    }

    pub fn of_letter(letter: char) -> Option<Self> {
        LETTERS.iter().find(|(own, _)| *own == letter).map(|(_, action)| *action)
    }

    /// Takes this frame's shortcuts out of the input.
    pub fn pressed(ctx: &Context) -> Vec<Self> {
        let is_typing = ctx.text_edit_focused();
        let mut actions = Vec::new();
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
        let Event::Key { key, physical_key, pressed: true, modifiers, repeat } = event else {
            return matches!(event, Event::Copy).then_some(Self::Copy);
        };
        // By its place, since with ⌥ a digit's key types another character.
        let digit = DIGITS.iter().position(|digit| *digit == physical_key.unwrap_or(*key));
        if let Some(index) = digit.filter(|_| modifiers.matches_exact(Modifiers::ALT) && !repeat) {
            return Some(Self::Preset(index));
        }
        let is_pressed =
            |shortcut: &KeyboardShortcut| shortcut.logical_key == *key && modifiers.matches_exact(shortcut.modifiers);
        entries().find(|entry| entry.shortcuts.iter().any(is_pressed)).map(|entry| entry.action)
    }
}

fn spell(shortcut: &KeyboardShortcut, is_mac: bool) -> String {
    let held = shortcut.modifiers;
    let key = match (shortcut.logical_key, is_mac) {
        (Key::Backspace, true) => "⌫",
        (Key::Enter, true) => "⏎",
        (Key::Enter, false) => "Return",
        (Key::ArrowUp, _) => "↑",
        (Key::ArrowDown, _) => "↓",
        (Key::ArrowLeft, _) => "←",
        (Key::ArrowRight, _) => "→",
        (key, _) => key.symbol_or_name(),
    };
    let parts = if is_mac {
        [(held.ctrl, "⌃"), (held.alt, "⌥"), (held.shift, "⇧"), (held.command, "⌘")]
    } else {
        [(held.ctrl, "Ctrl+"), (held.command, "Ctrl+"), (held.alt, "Alt+"), (held.shift, "Shift+")]
    };
    parts.into_iter().filter(|part| part.0).map(|part| part.1).chain([key]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_action_that_has_keys() {
        let keys = |entry: &Entry, is_mac| entry.keys(is_mac).unwrap_or_default();
        let letter =
            |entry: &Entry| LETTERS.iter().filter(|own| own.1 == entry.action).map(|own| own.0).collect::<String>();
        let row = |own: &Entry| {
            let [on_mac, on_linux] = [true, false].map(|is_mac| {
                let both = [keys(own, is_mac), letter(own)];
                both.into_iter().filter(|keys| !keys.is_empty()).collect::<Vec<_>>().join(" or ")
            });
            (!on_mac.is_empty()).then(|| format!("| {} | {on_mac} | {on_linux} |\n", own.name))
        };
        let rows = entries().filter_map(row);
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
    fn no_letter_writes_a_file_or_gives_a_verdict() {
        for (letter, action) in LETTERS {
            let writes = action.settles_text() && action != UiAction::ToggleViewed;
            assert!(
                !writes && ![UiAction::Approve, UiAction::RequestChanges, UiAction::Save].contains(&action),
                "{letter}"
            );
        }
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
