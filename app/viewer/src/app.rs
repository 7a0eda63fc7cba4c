//! The viewer in the system's windows. The first is eframe's own; the others are viewports of it.

use std::sync::Arc;

use egui::{Context, Rect, Ui, pos2, vec2};
use mindle_session::WindowState;
use parking_lot::Mutex;

use crate::Launch;
use crate::desktop::{self, System};
use crate::viewer::Viewer;
use crate::window::builder_of;

struct App(Arc<Mutex<Viewer>>, Ending);

/// What must be done once before the process ends. When a Mac quits an app, [`run`] never returns.
#[derive(Clone)]
pub struct Ending(Arc<Mutex<Option<Work>>>);

type Work = Box<dyn FnOnce() + Send>;

impl Ending {
    pub fn new(work: impl FnOnce() + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Some(Box::new(work)))))
    }

    pub fn run(&self) {
        if let Some(work) = self.0.lock().take() {
            work();
        }
    }
}

/// Returns when the last window has closed, or with the reason that none could open.
///
/// `launch` is called once the window has been made. If it gives nothing, the window is never shown.
pub fn run(first: &WindowState, ending: Ending, launch: impl FnOnce() -> Option<Launch>) -> Result<(), String> {
    let viewport = builder_of(first);
    let create = |creation: &eframe::CreationContext<'_>| {
        let mut screens = creation.winit_window().into_iter().flat_map(|window| window.available_monitors()).peekable();
        let is_dense = screens.peek().is_some() && screens.all(|screen| screen.scale_factor() >= 2.0);
        Viewer::prepare(&creation.egui_ctx, is_dense);
        crate::system_fonts::add_to(&creation.egui_ctx);
        let launch = launch().ok_or("there is nothing to show")?;
        let mut viewer = Viewer::new(&creation.egui_ctx, launch, Arc::new(System::new(&creation.egui_ctx)));
        let monitors = monitors(creation);
        for window in &mut viewer.windows {
            window.frame.bring_on_screen(&creation.egui_ctx, &monitors);
        }
        Ok(Box::new(App(Arc::new(Mutex::new(viewer)), ending)) as Box<dyn eframe::App>)
    };
    let options =
        eframe::NativeOptions { viewport, dithering: false, system_font_fallback: false, ..Default::default() };
    desktop::run(options, Box::new(create))
}

/// In points, the main one first.
fn monitors(creation: &eframe::CreationContext<'_>) -> Vec<Rect> {
    let mut rects = Vec::new();
    let Some(window) = creation.winit_window() else { return rects };
    for monitor in window.primary_monitor().into_iter().chain(window.available_monitors()) {
        let corner = monitor.position().to_logical::<f32>(monitor.scale_factor());
        let size = monitor.size().to_logical::<f32>(monitor.scale_factor());
        rects.push(Rect::from_min_size(pos2(corner.x, corner.y), vec2(size.width, size.height)));
    }
    rects
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.0.lock().catch_up(ctx);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        crate::heap::trim_once_quiet();
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        frame.set_traffic_lights_position(ui, (0.0..=crate::window::BAR_HEIGHT).into(), 14.0);
        self.0.lock().show(ui);
        let others: Vec<_> =
            self.0.lock().windows[1..].iter().map(|window| (window.frame.id, window.frame.builder.clone())).collect();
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
        self.1.run();
    }
}
