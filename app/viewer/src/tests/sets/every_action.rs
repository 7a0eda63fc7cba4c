//! In each kind of tab, an action that is enabled does something, and one that is not says why.

use mindle_notes::MessageBody;

use super::*;
use crate::actions::UiAction::{self, *};
use crate::actions::entries;

impl Reader {
    /// All that an action could have changed.
    fn state(&self) -> String {
        let page = self.tab().shown_page();
        let selection = page.file().and_then(|file| Some(file.text.as_ref()?.selection.whole()));
        let notes: Vec<_> = page.files.views().map(|view| &view.sidecar.annotations).collect();
        let place = (page.current(), page.files.focused(), selection, page.size.own_percent);
        format!("{:?} {place:?} {notes:?} {:?}", self.harness.root(), self.session.settings())
    }

    /// Returns whether it had an effect, and what was said.
    fn attempt(&mut self, action: UiAction) -> (bool, Option<String>) {
        let before = self.state();
        self.viewer().shared.asked.borrow_mut().push(action);
        self.harness.step();
        let has_copied = !self.harness.output().platform_output.commands.is_empty();
        self.until(|reader| !reader.viewer().shared.worker.has_file_dialog());
        self.settle();
        let said = self.harness.state_mut().as_mut().unwrap().windows[0].messages.take_toast();
        self.settle();
        (has_copied || self.state() != before, said)
    }

    /// With a request for review, two notes of which a suggestion has the focus, a current change, and a selection.
    fn in_mid_review(mut self, file: &Path, [noted, suggested, selected]: [&str; 3]) -> Self {
        self.agent_asks_for_review_of_set();
        ask(&self.session, file, noted, "Is this right?", &[]);
        let target = Target::Quote { text: suggested.into(), prefix: String::new(), suffix: String::new() };
        let note = MessageBody { suggestion: Some("other".into()), .."Better".into() };
        let id = Id::random();
        act(&self.session, Actor::Agent(agent()), file, Action::Annotate { id, target, note });
        self.take_in_the_page();
        while self.tab().page.files.focused() != Some(id) {
            self.press(COMMAND, Key::CloseBracket);
        }
        self.press(COMMAND, Key::J);
        self.press(COMMAND, Key::J);
        self.find(selected);
        self.harness.state_mut().as_mut().unwrap().windows[0].messages.take_toast();
        self.take_in_the_page();
        self
    }
}

/// `idle` are those that are enabled, and have nothing to work on in a review that `start` has made.
fn check(start: impl Fn() -> Reader, disabled: &[UiAction], idle: &[UiAction]) {
    let (mut found_disabled, mut found_idle, mut found_silent) = (Vec::new(), Vec::new(), Vec::new());
    let mut reader = start();
    let is_for_tab =
        |action: &UiAction| action.needs_tab() || matches!(action, LargerText | ToggleOutline | ToggleHistory);
    // It would start another program.
    for action in entries().map(|entry| entry.action).filter(|action| {
        is_for_tab(action) && ![OpenInEditor, OpenInDefaultApp, PullThreads, PostReview].contains(action)
    }) {
        let reason = reader.viewer().windows[0].why_not(action, &reader.viewer().shared);
        match (reader.attempt(action), reason) {
            (outcome, Some(reason)) => {
                assert_eq!(outcome, (false, Some(reason)), "{action:?}");
                found_disabled.push(action);
            }
            ((true, _), None) => reader = start(),
            ((false, said), None) => {
                found_silent.extend(said.is_none().then_some(action));
                found_idle.push(action);
            }
        }
    }
    let sorted = |actions: &[UiAction]| {
        actions.iter().map(|action| format!("{action:?}")).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(
        [&found_disabled, &found_idle, &found_silent].map(|found| sorted(found)),
        [disabled, idle, &[]].map(sorted)
    );
}

const OF_SETS: [UiAction; 11] = [
    Commit,
    CompareBranch,
    CompareUncommitted,
    CompareStaged,
    NextFile,
    PreviousFile,
    ToggleViewed,
    NoteOnSet,
    FoldFile,
    ShowViewedChanges,
    OpenInTab,
];
/// No verdict has been given, no turn recorded, nothing is being edited, no earlier version is open, and no edit is repeated.
const NOT_YET: [UiAction; 9] = [
    CompareWithVerdict,
    CompareWithAccepted,
    CompareLastTurn,
    TakeTurnBack,
    Save,
    LaterVersion,
    BackToNow,
    RestoreVersion,
    ToggleGroup,
];
/// The person has done nothing yet, no agent can be started or has answered, and there are no images on the web.
const IDLE: [UiAction; 5] = [Undo, Redo, AskAgent, AcceptAnswer, LoadImages];

fn prose(numbers: [&str; 2]) -> String {
    let [first, second] = numbers;
    format!(
        "# Limits\n\nAllow {first} requests.\n\nKeep {second} logs, and more logs. [Top](#limits)\n\n{}",
        "Filler.\n\n".repeat(6)
    )
}

fn code(values: [&str; 2]) -> String {
    numbered(16).replace("= 2\n", &format!("= {}\n", values[0])).replace("= 4\n", &format!("= {}\n", values[1]))
}

fn changed_file(name: &str, [before, after]: [String; 2], words: [&str; 3]) -> Reader {
    let mut reader = Reader::open_named(name, &before, Some("reader"));
    reader.rewrite(&after);
    let path = reader.path.clone();
    reader.in_mid_review(&path, words)
}

#[test]
fn in_a_markdown_file() {
    let start = || changed_file("plan.md", [prose(["ten", "old"]), prose(["nine", "new"])], ["Allow", "Keep", "logs"]);

    check(
        start,
        &[&OF_SETS[..], &NOT_YET, &[GoToPage, SideBySide, FoldWhiteSpace, ShowDefinition]].concat(),
        &[&IDLE[..], &[OpenSelection]].concat(),
    );
}

#[test]
fn in_a_source_file() {
    let start = || changed_file("a.py", [numbered(16), code(["a", "b"])], ["step_5", "step_6", "step_1"]);

    check(start, &[&OF_SETS[..], &NOT_YET, &[GoToPage, ShowSource]].concat(), &[&IDLE[..], &[OpenSelection]].concat());
}

#[test]
fn in_a_pdf() {
    let start = || {
        let reader = Reader::open_named(
            "article.pdf",
            include_str!("../../../../../tests/fixtures/article.pdf"),
            Some("reader"),
        );
        let path = reader.path.clone();
        reader.in_mid_review(&path, ["Later work", "its oldest jobs", "the"])
    };

    let on_changes = [
        NextChange,
        PreviousChange,
        FirstChange,
        KeepChange,
        RevertChange,
        KeepAll,
        RevertAll,
        UnfoldLines,
        SideBySide,
        FoldWhiteSpace,
    ];
    let on_source = [
        EditSource,
        ShowSource,
        AcceptSuggestion,
        AcceptAll,
        EarlierVersion,
        ExportDocx,
        ExportHtml,
        ExportPlainPdf,
        ShowDefinition,
    ];
    check(start, &[&OF_SETS[..], &NOT_YET, &on_changes, &on_source].concat(), &[&IDLE[..], &[OpenSelection]].concat());
}

#[test]
fn in_a_set() {
    let start = || {
        let project = Project::with(&[("a.md", &prose(["ten", "old"])), ("b.py", &numbered(16))]);
        let reader = project.saving("a.md", prose(["nine", "new"])).saving("b.py", code(["a", "b"])).review();
        let path = reader.path.join("a.md");
        reader.in_mid_review(&path, ["Allow", "Keep", "logs"])
    };

    // The current file is the first, and has one version and no viewed part.
    let idle = [&IDLE[..], &[PreviousFile, EarlierVersion, ShowViewedChanges]].concat();
    check(start, &[&NOT_YET[..], &[GoToPage, ToggleChanges, CompareBranch, ShowDefinition]].concat(), &idle);
}
