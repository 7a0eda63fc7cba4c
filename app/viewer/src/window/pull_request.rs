//! Opening a pull request, and taking in what is new on GitHub.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Ui;
use mindle_forge::{Fetching, PullRequest, PullRequestName, Pulled, Reviewed};
use mindle_notes::Actor;
use mindle_session::{Request, Session};
use mindle_typeset::look::Face;

use crate::shared::Shared;
use crate::widgets::{Button, Field, dialog, label, prompt, row, wrapped};
use crate::worker::{Awaited, Report};

type Failure = Box<dyn std::error::Error + Send + Sync>;

pub struct PullRequestDialog {
    /// A path in the clone whose pull request a number means.
    near: Option<PathBuf>,
    typed: String,
    problem: Option<String>,
    /// Gives the folder to review.
    fetching: Option<Awaited<Result<PathBuf, Failure>>>,
}

impl PullRequestDialog {
    pub fn new(near: Option<PathBuf>) -> Self {
        Self { near, typed: String::new(), problem: None, fetching: None }
    }

    pub fn opening(address: String, shared: &Shared) -> Self {
        let mut dialog = Self { typed: address, ..Self::new(None) };
        dialog.start(shared);
        dialog
    }

    fn start(&mut self, shared: &Shared) {
        let (session, actor, near, typed) =
            (shared.session.clone(), shared.actor(), self.near.clone(), self.typed.clone());
        let fetch = move || {
            let near = near.as_deref().and_then(|path| path.ancestors().find(|above| above.is_dir()));
            let (folder, pull) =
                mindle_forge::fetch(&session, &PullRequestName::parse(&typed)?, near, Fetching::Latest)?;
            take_threads(&session, actor, &folder, &pull)?;
            Ok(folder)
        };
        (self.problem, self.fetching) = (None, Some(shared.worker.awaiting(fetch, |_| None)));
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared) -> bool {
        match self.fetching.as_ref().and_then(Awaited::take) {
            Some(Ok(folder)) => {
                shared.open(folder);
                return false;
            }
            Some(Err(problem)) => (self.problem, self.fetching) = (Some(problem.to_string()), None),
            None => {}
        }
        let (theme, id, is_busy) = (shared.theme, ui.scope_id().with("pull request field"), self.fetching.is_some());
        let shown = dialog(ui, "pull request", 20).show(ui, |ui| {
            let typed =
                prompt(ui, "Open a pull request", Field::line(id, &mut self.typed, "Its number, or its address"));
            match &self.problem {
                Some(problem) => wrapped(ui, problem, Face::UI, theme.danger),
                None => wrapped(
                    ui,
                    "It is fetched with your gh login. Nothing is checked out or run.",
                    Face::UI,
                    theme.muted,
                ),
            };
            let can_open = !is_busy && !self.typed.trim().is_empty();
            let buttons = |ui: &mut Ui| {
                (ui.add_enabled(can_open, Button::primary("Open")).clicked(), ui.add(Button::quiet("Cancel")).clicked())
            };
            let (opens, cancels) =
                row(ui, 30.0, buttons, |ui| is_busy.then(|| label(ui, "Fetching…", Face::UI, theme.muted)));
            if opens || (can_open && typed.is_submitted) {
                self.start(shared);
            }
            cancels || typed.is_escaped
        });
        !shown.inner && !shown.should_close()
    }
}

/// Brings the threads for a review's folder, and for a pull request with no checkout its pushes too.
pub fn pull(folder: PathBuf, shared: &Shared) {
    let (session, actor) = (shared.session.clone(), shared.actor());
    let pull = move || -> Result<String, Failure> {
        let reviewed = Reviewed::at(&session, &folder)?;
        let pull = match &reviewed.wanted {
            Some(wanted) => mindle_forge::fetch(&session, wanted, None, Fetching::Latest)?.1,
            None => reviewed.pull_request()?,
        };
        let is_pushed = reviewed.wanted.is_some() && reviewed.head.as_ref() != Some(&pull.head_ref_oid);
        let added = take_threads(&session, actor.clone(), &folder, &pull)?;
        if is_pushed {
            session.handle(actor, Request::Open(folder))?;
        }
        let held = if added > 0 && reviewed.wanted.is_none() { ", held from agents" } else { "" };
        let comments = match added {
            0 => "no new comments".to_owned(),
            1 => format!("1 new comment{held}"),
            count => format!("{count} new comments{held}"),
        };
        Ok(format!("{} has {}{comments}.", pull.name(), if is_pushed { "been pushed to, and has " } else { "" }))
    };
    shared.worker.apart(move |worker| {
        worker.report(pull().map_or_else(|problem| Report::Failed(problem.to_string()), Report::Said))
    });
}

/// Returns how many comments were new.
fn take_threads(session: &Arc<Session>, actor: Actor, folder: &Path, pull: &PullRequest) -> Result<usize, Failure> {
    let pulled = Pulled::of(&mut Reviewed::at(session, folder)?, pull)?;
    let added = pulled.added();
    session.handle(actor, Request::ImportIntoReview(pulled.files.into_iter().collect()))?;
    Ok(added)
}
