//! A Mac, through AppKit. None of this has been run on one.

mod hooks;
mod menu;
mod notification;
mod services;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui::{Context, Pos2};
use objc2::MainThreadMarker;
use objc2_app_kit::{NSApplication, NSWindow};
use objc2_foundation::NSString;
use parking_lot::Mutex;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::macos::EventLoopBuilderExtMacOS;
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::WindowId;

pub use self::notification::is_clicked as is_notification_clicked;
use super::{Desktop, DesktopEvent, MenuState};

/// Finder names its files just after the launch.
const TIME_FOR_FINDER: Duration = Duration::from_millis(500);

/// Finder's request comes before the first window when it is what started the app.
static EVENTS: Mutex<Vec<DesktopEvent>> = Mutex::new(Vec::new());
static CONTEXT: OnceLock<Context> = OnceLock::new();

pub fn run(options: eframe::NativeOptions, create: eframe::AppCreator<'_>) -> Result<(), String> {
    let event_loop = event_loop()?;
    let mut app = eframe::create_native("Mindle", options, create, &event_loop);
    event_loop.run_app(&mut app).map_err(|error| error.to_string())?;
    // eframe keeps its own errors to itself when it is run this way.
    CONTEXT.get().map(drop).ok_or_else(|| "the system gave no window with OpenGL".to_owned())
}

/// The files and links that Finder has started this process for, when it is about to hand over to another.
pub fn named_by_the_system() -> Vec<PathBuf> {
    struct Idle;
    impl ApplicationHandler<eframe::UserEvent> for Idle {
        fn resumed(&mut self, _: &ActiveEventLoop) {}
        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }
    let mut names = Vec::new();
    let is_from_launchd = std::os::unix::process::parent_id() == 1;
    if is_from_launchd && let Ok(mut event_loop) = event_loop() {
        let deadline = Instant::now() + TIME_FOR_FINDER;
        while EVENTS.lock().is_empty() && Instant::now() < deadline {
            event_loop.pump_app_events(Some(TIME_FOR_FINDER / 20), &mut Idle);
        }
    }
    for event in EVENTS.lock().drain(..) {
        match event {
            DesktopEvent::Open(path) => names.push(path),
            DesktopEvent::Link(link) => names.push(link.into()),
            _ => {}
        }
    }
    names
}

/// A bundle has its own, in all sizes.
pub fn takes_icon() -> bool {
    !std::env::current_exe().is_ok_and(|program| program.with_file_name("").ends_with("Contents/MacOS"))
}

fn event_loop() -> Result<EventLoop<eframe::UserEvent>, String> {
    services::register_defaults();
    let event_loop =
        EventLoop::with_user_event().with_default_menu(false).build().map_err(|error| error.to_string())?;
    hooks::extend_delegate();
    Ok(event_loop)
}

fn post(event: DesktopEvent) {
    EVENTS.lock().push(event);
    if let Some(ctx) = CONTEXT.get() {
        mindle_typeset::controls::wake(ctx);
    }
}

fn application() -> Option<objc2::rc::Retained<NSApplication>> {
    MainThreadMarker::new().map(NSApplication::sharedApplication)
}

#[derive(Default)]
pub struct System {
    /// The last text that was checked, since each frame asks.
    checked: Mutex<(String, Vec<Range<usize>>)>,
    is_on_tab: AtomicBool,
}

impl System {
    /// To be called once there is a window.
    pub fn new(ctx: &Context) -> Self {
        CONTEXT.get_or_init(|| ctx.clone());
        if let Some(main) = MainThreadMarker::new() {
            NSWindow::setAllowsAutomaticWindowTabbing(false, main);
            hooks::mend_text_input();
            hooks::outlast_the_touch_bar();
            menu::install();
        }
        Self::default()
    }
}

impl Desktop for System {
    fn is_mac(&self) -> bool {
        true
    }

    fn take_events(&self) -> Vec<DesktopEvent> {
        std::mem::take(&mut EVENTS.lock())
    }

    fn ask_for_preferences(&self) {
        post(DesktopEvent::Preferences(services::preferences()));
    }

    fn show_menus(&self, state: &MenuState) {
        menu::show(state);
    }

    fn unhide(&self) {
        if let Some(application) = application().filter(|application| application.isHidden()) {
            application.unhide(None);
        }
    }

    fn keep_windows_still(&self, is_on_tab: bool) {
        let Some(application) =
            application().filter(|_| self.is_on_tab.swap(is_on_tab, Ordering::Relaxed) != is_on_tab)
        else {
            return;
        };
        for window in application.windows() {
            window.setMovable(!is_on_tab);
        }
    }

    fn set_badge(&self, count: usize) {
        let Some(application) = application() else { return };
        let label = (count > 0).then(|| NSString::from_str(&count.to_string()));
        application.dockTile().setBadgeLabel(label.as_deref());
    }

    fn reveal(&self, path: &Path) -> Result<(), String> {
        services::reveal(path)
    }

    fn look_up(&self, words: &str, baseline: Pos2) -> Result<(), String> {
        services::look_up(words, baseline)
    }

    fn install_commands(&self) -> Result<String, String> {
        services::install_commands()
    }

    fn misspellings(&self, text: &str) -> Vec<Range<usize>> {
        let mut checked = self.checked.lock();
        if checked.0 != text {
            *checked = (text.to_owned(), services::misspellings(text));
        }
        checked.1.clone()
    }

    fn guesses(&self, text: &str, word: Range<usize>) -> Vec<String> {
        services::guesses(text, word)
    }
}
