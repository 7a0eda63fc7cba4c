//! Everything that the window can be told to do, and what kind of thing each is.

mod table;

use mindle_session::ColumnWidth;

pub use self::table::{Entry, LETTERS, MENUS, entries, name_of_reveal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UiAction {
    NewWindow,
    Open,
    OpenFolder,
    OpenUrl,
    OpenClipboard,
    OpenRemote,
    OpenPullRequest,
    ExportPdf,
    ExportPlainPdf,
    ExportDocx,
    ExportHtml,
    ImportComments,
    GoToPage,
    CloseWindow,
    MoveTabToWindow,
    Settings,
    Connect,
    Agents,
    Palette,
    Welcome,
    ShowLog,
    Help,
    ShowKeys,
    InstallCommands,
    RevealFile,
    OpenInDefaultApp,
    CopyLink,
    CloseFolder,
    ForgetHistory,
    Back,
    Forward,
    OpenSelection,
    OpenInTab,
    LoadImages,
    Inbox,
    FindInProject,
    CompactList,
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
    AcceptAll,
    EditSource,
    Save,
    HoldNotes,
    CopyNotes,
    CopyNotesAsJson,
    ExportNotes,
    ToggleHistory,
    EarlierVersion,
    LaterVersion,
    BackToNow,
    RestoreVersion,
    FirstChange,
    CompareWithVerdict,
    CompareWithAccepted,
    CompareLastTurn,
    TakeTurnBack,
    NextChange,
    PreviousChange,
    KeepChange,
    RevertChange,
    AcceptAnswer,
    ToggleGroup,
    ShowDefinition,
    OpenInEditor,
    SortByName,
    KeepAll,
    RevertAll,
    ToggleChanges,
    ReviewChanges,
    CompareBranch,
    CompareUncommitted,
    CompareStaged,
    NextFile,
    PreviousFile,
    ToggleViewed,
    FoldFile,
    UnfoldLines,
    ShowViewedChanges,
    ShowSource,
    SideBySide,
    FoldWhiteSpace,
    NoteOnFile,
    NoteOnSet,
    FinishReview,
    Approve,
    RequestChanges,
    Commit,
    PullThreads,
    PostReview,
    NextNote,
    PreviousNote,
    Reply,
    AskAgent,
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
    /// Puts the preset note with that index on the selection.
    Preset(usize),
    ToggleCaret,
    NextPart,
    PreviousPart,
    ShowLetters,
}

impl UiAction {
    /// Its letter may be held down.
    pub fn only_steps(self) -> bool {
        use UiAction::*;
        matches!(self, NextChange | PreviousChange | NextFile | PreviousFile | NextNote | PreviousNote)
    }

    /// While a text field has the keyboard, these keys are the field's.
    pub fn is_for_text(self) -> bool {
        use UiAction::*;
        let edits = matches!(self, Undo | Redo | Copy | SelectAll | DeleteNote | RevertAll | OpenSelection);
        // The keys of the first two make text bold and italic.
        edits || matches!(self, ToggleViewed | ToggleOutline | Back | Forward | NextFile | PreviousFile | Preset(_))
    }

    /// It reads the page, or changes how that looks, so it works on an earlier version too.
    pub fn only_reads(self) -> bool {
        use UiAction::*;
        matches!(
            self,
            Copy | SelectAll
                | Find
                | FindNext
                | FindPrevious
                | NextChange
                | PreviousChange
                | ShowSource
                | UnfoldLines
                | SideBySide
                | FoldWhiteSpace
                | ToggleChanges
                | ToggleCaret
        )
    }

    /// It concerns the review that is in front.
    pub fn needs_tab(self) -> bool {
        use UiAction::*;
        let is_for_notes = matches!(
            self,
            NextNote
                | PreviousNote
                | Reply
                | AskAgent
                | Resolve
                | DeleteNote
                | AcceptAnswer
                | AcceptSuggestion
                | NoteOnSet
                | HoldNotes
                | ToggleList
        );
        let exports = matches!(
            self,
            ExportPdf | ExportPlainPdf | ExportDocx | ExportHtml | ExportNotes | CopyNotes | CopyNotesAsJson
        );
        let compares = matches!(
            self,
            CompareBranch
                | CompareUncommitted
                | CompareStaged
                | CompareWithVerdict
                | CompareWithAccepted
                | CompareLastTurn
                | TakeTurnBack
        );
        let is_for_history = matches!(self, LaterVersion | BackToNow | ForgetHistory | Undo | Redo);
        let is_other = matches!(self, Copy | Save | GoToPage | FinishReview | Approve | RequestChanges);
        let follows_verdict = matches!(self, Commit | PullThreads | PostReview);
        self.needs_file() || follows_verdict || is_for_notes || exports || compares || is_for_history || is_other
    }

    /// It concerns the current file of a review.
    pub fn needs_file(self) -> bool {
        use UiAction::*;
        let is_for_notes =
            matches!(self, Note | Preset(_) | NoteOnFile | Highlight | Suggest | Reattach | ImportComments);
        let is_for_files = matches!(
            self,
            NextFile | PreviousFile | FoldFile | ShowViewedChanges | OpenInTab | FirstChange | ToggleGroup
        );
        let is_for_text = matches!(
            self,
            EditSource | EarlierVersion | OpenSelection | LoadImages | ShowDefinition | OpenInEditor | OpenInDefaultApp
        );
        is_for_notes
            || is_for_files
            || is_for_text
            || (self.only_reads() && self != Copy)
            || (self.settles_text() && self != AcceptSuggestion)
    }

    /// It writes a file or accepts its text, which a slip of the hand while typing must not do.
    pub fn settles_text(self) -> bool {
        use UiAction::*;
        matches!(
            self,
            KeepChange
                | RevertChange
                | KeepAll
                | RevertAll
                | AcceptSuggestion
                | AcceptAll
                | RestoreVersion
                | ToggleViewed
        )
    }
}
