//! The window. It draws the session's snapshots and sends it commands, and no frame waits for the disk.

mod actions;
mod flow;
mod input;
mod look;
mod notes;
mod page;
mod shared;
mod tab;
#[cfg(test)]
mod tests;
mod text;
mod viewer;
mod widgets;
mod window;
mod worker;

use std::sync::Arc;

use mindle_session::Session;

use crate::viewer::Viewer;

pub struct Launch {
    pub session: Arc<Session>,
    /// The display name for this run, which overrides the one in the settings.
    pub user: Option<String>,
    /// What went wrong while starting, to be shown in the window.
    pub problems: Vec<String>,
}

/// Returns when the window has closed, or with the reason that it could not open.
pub fn run(launch: Launch) -> Result<(), String> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("mindle")
        .with_inner_size([1180.0, 820.0])
        .with_min_inner_size([480.0, 360.0])
        .with_fullsize_content_view(true)
        .with_titlebar_shown(false)
        .with_title_shown(false);
    let create = |creation: &eframe::CreationContext<'_>| {
        Viewer::prepare(&creation.egui_ctx);
        Ok(Box::new(Viewer::new(&creation.egui_ctx, launch)) as Box<dyn eframe::App>)
    };
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native("Mindle", options, Box::new(create)).map_err(|error| error.to_string())
}
