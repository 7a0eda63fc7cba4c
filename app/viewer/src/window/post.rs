//! The dialog that shows what a pull request is to get, lets the person leave things out, and posts it.

use std::path::PathBuf;

use egui::{Key, Modifiers, ScrollArea, Ui};
use mindle_document::Alert;
use mindle_forge::{Error, Item, Post, ReviewEvent, Reviewed};
use mindle_typeset::look::{Face, Theme};

use crate::intent::Intent;
use crate::shared::Shared;
use crate::widgets::{Button, Field, dialog, label, row, segments, switch, wrapped};
use crate::worker::{Awaited, Report};

const EVENTS: [(ReviewEvent, &str); 3] = [
    (ReviewEvent::Comment, "Comment"),
    (ReviewEvent::Approve, "Approve"),
    (ReviewEvent::RequestChanges, "Request changes"),
];

pub struct PostDialog {
    folder: PathBuf,
    planning: Option<Awaited<Result<Post, Error>>>,
    post: Option<Post>,
    /// Of `post`, as it is chosen now. `None` if nothing is new.
    summary: Option<String>,
    /// Gives the pull request's name.
    sending: Option<Awaited<Result<String, Error>>>,
    problem: Option<String>,
}

impl PostDialog {
    pub fn new(folder: PathBuf, shared: &Shared) -> Self {
        let mut dialog = Self { folder, planning: None, post: None, summary: None, sending: None, problem: None };
        dialog.plan(shared);
        dialog
    }

    fn plan(&mut self, shared: &Shared) {
        let (session, folder, name) = (shared.session.clone(), self.folder.clone(), shared.name().to_owned());
        let plan = move || Post::plan(&mut Reviewed::at(&session, &folder)?, &session.own_names(Some(&name)));
        self.planning = Some(shared.worker.awaiting(plan, |_| None));
    }

    fn send(&mut self, post: Post, shared: &Shared) {
        let send = move || post.send().map(|()| post.pull.name());
        let unseen = |outcome: Result<String, Error>| {
            Some(outcome.map_or_else(|error| Report::Failed(error.to_string()), |name| Report::Said(posted_to(&name))))
        };
        (self.sending, self.problem) = (Some(shared.worker.awaiting(send, unseen)), None);
    }

    /// Takes in what other threads have finished. Returns the pull request's name once all is posted.
    fn catch_up(&mut self, shared: &Shared) -> Option<String> {
        if let Some(planned) = self.planning.as_ref().and_then(Awaited::take) {
            self.planning = None;
            match planned {
                Ok(mut post) => {
                    if let Some(earlier) = self.post.take() {
                        post.keep_choices_of(&earlier);
                    }
                    (self.summary, self.post) = (post.summary(), Some(post));
                }
                Err(error) => self.problem = Some(error.to_string()),
            }
        }
        let sent = self.sending.as_ref().and_then(Awaited::take)?;
        self.sending = None;
        if matches!(sent, Err(Error::Pushed | Error::Partly { .. })) {
            self.plan(shared);
        }
        sent.inspect_err(|error| self.problem = Some(error.to_string())).ok()
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, shared: &Shared, intents: &mut Vec<Intent>) -> bool {
        if let Some(name) = self.catch_up(shared) {
            intents.push(Intent::Say(posted_to(&name)));
            return false;
        }
        let (theme, room) = (shared.theme, ui.content_rect().size());
        let is_busy = self.planning.is_some() || self.sending.is_some();
        let is_submitted = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
        let shown = dialog(ui, "post", 20).show(ui, |ui| {
            ui.set_width((room.x - 72.0).min(600.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            let title = self.post.as_ref().map(|post| format!("{}: {}", post.pull.name(), post.pull.title));
            label(
                ui,
                &format!("Post to {}", title.as_deref().unwrap_or("GitHub")),
                Face::STRONG.size(15.0),
                theme.text,
            );
            if let Some(post) = &mut self.post
                && ui.add_enabled_ui(!is_busy, |ui| show_choices(ui, post, room.y)).inner
            {
                self.summary = post.summary();
            }
            if let Some(problem) = &self.problem {
                wrapped(ui, problem, Face::UI, theme.danger);
            }
            self.show_buttons(ui, [is_busy, is_submitted], shared)
        });
        !shown.inner && !shown.should_close()
    }

    /// Returns whether the dialog is to close.
    fn show_buttons(&mut self, ui: &mut Ui, [is_busy, is_submitted]: [bool; 2], shared: &Shared) -> bool {
        let state = match (&self.summary, &self.post) {
            _ if self.sending.is_some() => "Posting…".to_owned(),
            _ if self.planning.is_some() => "Asking GitHub…".to_owned(),
            (Some(summary), _) => format!("Posts {summary}"),
            (None, Some(_)) => "Nothing is new.".to_owned(),
            (None, None) => String::new(),
        };
        let can_go_on = !is_busy && (self.summary.is_some() || self.post.is_none());
        let name = if self.post.is_none() && !is_busy { "Try Again" } else { "Post" };
        let leaves = if self.sending.is_some() { "Close" } else { "Cancel" };
        let buttons = |ui: &mut Ui| {
            (ui.add_enabled(can_go_on, Button::primary(name)).clicked(), ui.add(Button::quiet(leaves)).clicked())
        };
        let (goes_on, cancels) = row(ui, 30.0, buttons, |ui| label(ui, &state, Face::SMALL, shared.theme.muted));
        let goes_on = goes_on || (can_go_on && is_submitted);
        match &self.post {
            Some(post) if goes_on => self.send(post.clone(), shared),
            None if goes_on => {
                self.problem = None;
                self.plan(shared);
            }
            _ => {}
        }
        cancels
    }
}

fn posted_to(name: &str) -> String {
    format!("Posted to {name}.")
}

/// Returns whether anything has been changed.
fn show_choices(ui: &mut Ui, post: &mut Post, window_height: f32) -> bool {
    let theme = Theme::of(ui);
    let chosen = ui.allocate_ui([340.0, 28.0].into(), |ui| segments(ui, post.event, &EVENTS)).inner;
    post.event = chosen.unwrap_or(post.event);
    let scroll = |name, share: f32| ScrollArea::vertical().id_salt(name).max_height(window_height * share);
    let id = ui.scope_id().with("review text");
    let field =
        Field { rows: Some(2), is_editor: true, ..Field::line(id, &mut post.message, "The review’s own text") };
    let mut has_changed =
        scroll("message", 0.12).show(ui, |ui| field.boxed(ui)).inner.response.changed() || chosen.is_some();
    for remark in post.remarks() {
        wrapped(ui, &remark, Face::UI, theme.alert(Alert::Warning));
    }
    let height = (window_height * 0.5).min(post.items.len() as f32 * 70.0);
    // That there is more below must show before the pointer comes near.
    ui.spacing_mut().scroll.dormant_handle_opacity = ui.spacing().scroll.active_handle_opacity;
    ui.spacing_mut().scroll.floating_width = ui.spacing().scroll.bar_width;
    scroll("items", 0.5).min_scrolled_height(height).show(ui, |ui| {
        for index in 0..post.items.len() {
            let goes_on =
                index > 0 && post.items[index - 1].note == post.items[index].note && post.items[index - 1].is_chosen;
            has_changed |= show_item(ui, &mut post.items[index], goes_on);
        }
    });
    has_changed
}

/// `goes_on` says that it follows another of the same note. Returns whether it has been switched.
fn show_item(ui: &mut Ui, item: &mut Item, goes_on: bool) -> bool {
    let theme = Theme::of(ui);
    let by = item.by.as_ref().map(|name| format!(", by {name}")).unwrap_or_default();
    let about = format!("{}{by}", item.kind());
    let name = format!("Post {}, {about}", item.place);
    let place = |ui: &mut Ui| {
        // The folders would leave no room for what kind of thing it is.
        let (_, short) = item.place.rsplit_once('/').unwrap_or(("", &item.place));
        label(ui, short, Face::STRONG, if item.is_chosen { theme.text } else { theme.muted })
            .on_hover_text(&item.place);
        label(ui, &about, Face::SMALL, theme.muted)
    };
    ui.spacing_mut().item_spacing.y = 2.0;
    let switch = |ui: &mut Ui| {
        // The scroll bar lies over the edge.
        ui.add_space(12.0);
        switch(ui, &name, item.is_chosen)
    };
    let switched = ui.push_id(item.id, |ui| row(ui, 24.0, switch, place)).inner;
    let heading = if goes_on { "" } else { item.heading() };
    wrapped(
        ui,
        format!("{heading}\n\n{}", item.words).trim(),
        Face::UI,
        if item.is_chosen { theme.text } else { theme.muted },
    );
    ui.add_space(8.0);
    item.is_chosen = switched.unwrap_or(item.is_chosen);
    switched.is_some()
}
