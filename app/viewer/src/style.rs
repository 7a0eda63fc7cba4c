//! What the person's settings come to on the page.

use egui::{Color32, Context, Id};
use mindle_session::{ColumnWidth, FontChoice, Settings, ThemeChoice};
use mindle_typeset::flow::TextStyle;
use mindle_typeset::look::{Face, Family, Theme};

/// Sepia keeps its own accent, which is part of its paper.
pub fn theme_of(settings: &Settings, accent: Option<Color32>, ctx: &Context) -> &'static Theme {
    let theme = match settings.theme {
        ThemeChoice::Sepia => return &Theme::SEPIA,
        ThemeChoice::Dark => &Theme::DARK,
        ThemeChoice::System if ctx.system_theme() == Some(egui::Theme::Dark) => &Theme::DARK,
        ThemeChoice::Light | ThemeChoice::System => &Theme::LIGHT,
    };
    let Some(accent) = accent else { return theme };
    // Themes live for ever, so each is made once.
    let id = Id::unique(("accented", theme.is_dark, accent));
    ctx.data_mut(|data| *data.get_temp_mut_or_insert_with(id, || &*Box::leak(Box::new(theme.with_accent(accent)))))
}

/// The next size of text that way.
pub fn step_text(percent: u16, is_larger: bool) -> u16 {
    let mut steps = [75, 85, 92, 100, 110, 120, 132, 145, 160].into_iter();
    let next = if is_larger { steps.find(|&step| step > percent) } else { steps.rfind(|&step| step < percent) };
    next.unwrap_or(percent)
}

/// At the sizes at which the three look alike.
pub fn body_face(settings: &Settings) -> Face {
    match settings.font {
        FontChoice::Serif => Face::new(Family::Serif, 18.0),
        FontChoice::Sans => Face::new(Family::Sans, 17.0),
        FontChoice::OpenDyslexic => Face::new(Family::Dyslexic, 16.0),
    }
}

pub fn text_style(settings: &Settings) -> TextStyle {
    let column = match settings.column {
        ColumnWidth::Narrow => 680.0,
        ColumnWidth::Medium => 920.0,
        ColumnWidth::Wide => 1240.0,
    };
    let zoom = f32::from(settings.text_percent) / 100.0;
    TextStyle { body: body_face(settings), column, zoom, is_bionic: settings.is_bionic }
}
