//! An agent that Mindle has started for a note: what it is doing, what it asks, and Stop.

use std::sync::Arc;

use egui::{Frame, Ui};
use lucide_icons::Icon;
use mindle_library::FileView;
use mindle_runner::{Detail, Profile, Question, Run, Stage};
use mindle_sidecar::Id;
use mindle_typeset::look::{Face, Family};
use mindle_typeset::text::Look;

use crate::shared::Shared;
use crate::shown::REACTION_SECONDS;
use crate::widgets::{Button, MenuItem, excerpt, icon, label, row, word_diff, wrapped};
use crate::worker::{Lane, Report};

const CODE: Face = Face::new(Family::Mono, 11.5);
/// How long the list of agents that can be started is believed.
const OFFERS_SECONDS: f64 = 3.0;

/// A longer answer stands beside its button.
const MAX_BUTTON_CHARS: usize = 22;

type Offers = Arc<Result<Vec<Profile>, String>>;

pub fn offers(ui: &Ui, shared: &Shared) -> Offers {
    let id = egui::Id::unique("offers");
    let now = ui.input(|input| input.time);
    match ui.data(|data| data.get_temp::<(f64, Offers)>(id)) {
        Some((at, offers)) if now < at + OFFERS_SECONDS => offers,
        _ => {
            let offers = Arc::new(shared.runner.profiles.all().map_err(|error| error.to_string()));
            ui.data_mut(|data| data.insert_temp(id, (now, offers.clone())));
            offers
        }
    }
}

/// An item of a menu for each.
pub fn offer(ui: &mut Ui, profiles: &[Profile], view: &FileView, note: Id, shared: &Shared) {
    for profile in profiles {
        if MenuItem::new(&format!("Start {}", profile.name)).icon(Icon::Play).chosen(ui) {
            start(profile.clone(), view, note, shared);
        }
    }
}

pub fn start(profile: Profile, view: &FileView, note: Id, shared: &Shared) {
    let runner = shared.runner.clone();
    let path = view.path.clone();
    shared.worker.run(Lane::Agents, move || Some(Report::Failed(runner.ask(profile, &path, note).err()?.to_string())));
}

pub fn headline(run: &Run) -> String {
    let doing = match &run.stage {
        _ if run.is_stopping() => "is stopping",
        _ if !run.questions.is_empty() => "asks for permission",
        Stage::Queued => "will take this next",
        Stage::Starting => "is starting",
        Stage::Working(_) => "is working",
        Stage::Failed(_) => "has not answered",
    };
    format!("{} {doing}", run.agent)
}

pub fn show(ui: &mut Ui, run: &Run, shared: &Shared) {
    let theme = shared.theme;
    if let Stage::Failed(cause) = &run.stage {
        wrapped(ui, cause, Face::SMALL, theme.danger);
        return;
    }
    let stop = |ui: &mut Ui| ui.add_enabled(!run.is_stopping(), Button::quiet("Stop").icon(Icon::CircleStop)).clicked();
    let stops = row(ui, 24.0, stop, |ui| {
        icon(ui, if run.questions.is_empty() { Icon::Sparkles } else { Icon::Hand }, 12.0, theme.accent);
        label(ui, &headline(run), Face::SMALL.weight(510.0), theme.accent);
    });
    if stops {
        run.stop();
        ui.request_repaint();
    }
    if !run.words.trim().is_empty() {
        wrapped(ui, &run.words.split_whitespace().collect::<Vec<_>>().join(" "), Face::UI.size(12.5), theme.muted);
    }
    match (run.questions.first(), &run.stage) {
        (Some(question), _) => ask(ui, question, shared),
        (None, Stage::Working(Some(tool))) => {
            excerpt(ui, tool, Look::plain(CODE, theme.muted), 2);
        }
        _ => {}
    }
}

fn ask(ui: &mut Ui, question: &Arc<Question>, shared: &Shared) {
    let theme = shared.theme;
    Frame::new().fill(theme.code_fill).corner_radius(6).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        wrapped(ui, &question.title, Face::STRONG.size(12.5), theme.text);
        for detail in &question.details {
            match detail {
                Detail::Text(text) => wrapped(ui, text, CODE, theme.text),
                Detail::Edit { before, after } => word_diff(ui, before.trim_end(), after.trim_end(), CODE),
            };
        }
    });
    let id = ui.scope_id().with("question");
    let now = ui.input(|input| input.time);
    let known =
        ui.data(|data| data.get_temp::<(Arc<Question>, f64)>(id)).filter(|(known, _)| Arc::ptr_eq(known, question));
    let since = known.map_or(now, |(_, since)| since);
    ui.data_mut(|data| data.insert_temp(id, (question.clone(), since)));
    // A click that was meant for what stood there before must not answer it.
    let is_read = now >= since + REACTION_SECONDS;
    if !is_read {
        ui.request_repaint_after_secs(REACTION_SECONDS as f32);
    }
    let offer = |ui: &mut Ui, index: usize, text: &str| {
        let color = if question.answers[index].allows { theme.text } else { theme.danger };
        if ui.add_enabled(is_read, Button::outlined(text).color(color)).clicked() {
            question.answer(index);
        }
    };
    let (short, long): (Vec<_>, Vec<_>) =
        question.answers.iter().enumerate().partition(|(_, answer)| answer.name.chars().count() <= MAX_BUTTON_CHARS);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [6.0, 6.0].into();
        for (index, answer) in short {
            offer(ui, index, &answer.name);
        }
    });
    for (index, answer) in long {
        ui.horizontal_top(|ui| {
            offer(ui, index, answer.kind);
            wrapped(ui, &answer.name, Face::SMALL, theme.muted);
        });
    }
}
