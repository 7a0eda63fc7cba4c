//! The viewer in the system's windows. The first is eframe's own; the others are viewports of it.

use std::sync::Arc;

use egui::{Context, IconData, Ui, ViewportBuilder};
use mindle_session::WindowState;
use parking_lot::Mutex;

use crate::Launch;
use crate::viewer::Viewer;

struct App(Arc<Mutex<Viewer>>);

/// Returns when the last window has closed, or with the reason that none could open.
///
/// `launch` is called once the window has been made. If it gives nothing, the window is never shown.
pub fn run(first: &WindowState, launch: impl FnOnce() -> Option<Launch>) -> Result<(), String> {
    let viewport = frame_of(first);
    let create = |creation: &eframe::CreationContext<'_>| {
        Viewer::prepare(&creation.egui_ctx);
        let viewer = Viewer::new(&creation.egui_ctx, launch().ok_or("there is nothing to show")?);
        #[cfg(target_os = "macos")]
        crate::macos::attach(&creation.egui_ctx);
        Ok(Box::new(App(Arc::new(Mutex::new(viewer)))) as Box<dyn eframe::App>)
    };
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    #[cfg(target_os = "macos")]
    return crate::macos::run(options, Box::new(create));
    #[cfg(not(target_os = "macos"))]
    eframe::run_native("Mindle", options, Box::new(create)).map_err(|error| error.to_string())
}

pub fn frame_of(state: &WindowState) -> ViewportBuilder {
    let frame = ViewportBuilder::default()
        .with_app_id("mindle")
        .with_icon(icon())
        .with_inner_size(state.size.unwrap_or([1180.0, 820.0]))
        .with_min_inner_size([480.0, 360.0])
        .with_fullsize_content_view(true)
        .with_titlebar_shown(false)
        .with_title_shown(false);
    ViewportBuilder { position: state.position.map(Into::into), ..frame }
}

/// On a Mac it is the bundle's. An empty one keeps eframe from putting its own there.
fn icon() -> IconData {
    let drawn = eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/icon/64.png"));
    drawn.ok().filter(|_| !cfg!(target_os = "macos")).unwrap_or_default()
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.0.lock().catch_up(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        frame.set_traffic_lights_position(ui, (0.0..=crate::window::BAR_HEIGHT).into(), 14.0);
        self.0.lock().show(ui);
        let others: Vec<_> =
            self.0.lock().windows[1..].iter().map(|window| (window.id, window.frame.clone())).collect();
        for (id, frame) in others {
            let viewer = self.0.clone();
            ui.show_viewport_deferred(id, frame, move |ui, _| {
                let viewer = &mut viewer.lock();
                viewer.catch_up(ui);
                viewer.show(ui);
            });
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        self.0.lock().shared.theme.page.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.0.lock().finish();
    }
}
